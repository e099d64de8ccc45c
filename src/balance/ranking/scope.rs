//! Which of the loaded mods belong to the game whose rules apply, so that another game's content is not dealt into it.

use crate::Id;
use crate::content::{Content, Item, Kind, Meta, Registry, Ruleset, Table};
use crate::loader::{BUILTIN, Mod, Mods};

pub(super) struct Scope {
    /// The mods of other games, in load order.
    pub left_out: Vec<Id>,
}

impl Scope {
    pub fn of(content: &Registry, mods: &Mods, rules: &Item<Ruleset>, kind: Kind) -> Scope {
        let homes: Vec<&Mod> = rules.meta.history.iter().filter_map(|change| mods.named(&change.mod_id)).collect();
        let is_ours = |other: &Mod| {
            let is_tied = |home: &&Mod| home.id == other.id || home.depends_on(other) || other.depends_on(home);
            other.id == BUILTIN || homes.iter().filter(|home| home.id != BUILTIN).any(is_tied)
        };
        let has_characters = |owner: &Mod| defined_by(&content.characters, owner).next().is_some();

        let is_standalone = homes.iter().any(|home| home.is_standalone());
        // A ruleset of numbers alone is a way to try skills out, wherever they come from.
        let tries_skills = kind == Kind::Skill && rules.behavior.is_none() && !is_standalone;
        let is_a_game_apart = rules.meta.id() != "default"
            && !tries_skills
            && mods.iter().any(|owner| is_ours(owner) && has_characters(owner));
        let is_another_game = |other: &Mod| {
            let has_rules =
                defined_by(&content.rulesets, other).any(|rules| is_a_game_apart || rules.behavior.is_some());
            let is_another_base = is_a_game_apart && other.is_base() && !is_standalone;
            !is_ours(other) && (has_rules && has_characters(other) || is_another_base)
        };
        let games: Vec<&Mod> = mods.iter().filter(|other| is_another_game(other)).collect();
        let is_left_out =
            |other: &Mod| !is_ours(other) && games.iter().any(|game| game.id == other.id || other.depends_on(game));
        Scope { left_out: mods.iter().filter(|other| is_left_out(other)).map(|other| other.id.clone()).collect() }
    }

    pub fn has(&self, meta: &Meta) -> bool {
        !self.left_out.contains(&meta.span.file.mod_id)
    }
}

fn defined_by<'a, T: Content>(table: &'a Table<T>, owner: &'a Mod) -> impl Iterator<Item = &'a Item<T>> {
    table.items.iter().filter(|item| item.meta.span.file.mod_id == owner.id)
}

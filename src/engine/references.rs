//! Checks what definitions say of each other, once every mod and script is in.

mod abilities;

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::battle::ENGINE_EVENTS;
use crate::content::{Buff, ENGINE_STATS, Item, Kind, Link, Meta, Registry, Setting, Target, engine_stat};
use crate::diagnostic::{Diagnostics, near_miss, nearest};
use crate::expr::{Expr, Mention, Reading, Scope};
use crate::loader::{Mod, Suggestions};
use crate::scenario::Vocabulary;
use crate::world::{CONDITION_FUNCTIONS, STANDBY_FUNCTIONS};
use crate::{Diagnostic, Id};

pub(super) fn check(registry: &Registry, mods: &[Mod], vocabulary: &Vocabulary, diagnostics: &mut Diagnostics) {
    let mut checker = Checker {
        registry,
        stats: Stats::new(registry, mods),
        vocabulary,
        diagnostics,
        suggestions: Suggestions::default(),
    };
    for (_, table) in registry.tables() {
        for entry in table.entries() {
            for link in &entry.meta().links {
                checker.link(link);
            }
            for (expr, setting) in &entry.meta().expressions {
                checker.expression(expr, *setting);
            }
        }
    }
    for link in registry.declarations.behaviors.iter().flat_map(|declared| &declared.links) {
        checker.link(link);
    }
    for ability in &registry.abilities.items {
        checker.ability(ability);
    }
    for buff in &registry.buffs.items {
        checker.triggers(buff);
    }
    checker.collection_effects();
    for (stat, formula) in &registry.shortcuts.circular {
        let error = Diagnostic::error(format!("the formula of `{}` leads to itself, so it counts as 0", stat.code));
        checker
            .diagnostics
            .push(error.with_hint("take one of the stats in the circle out of the next").at(&formula.span));
    }
}

/// Which words are stats, and for which mods another word is an error.
pub(super) struct Stats<'a> {
    declared: FxHashSet<&'a str>,
    /// Those that some character has, or some modifier changes.
    in_use: FxHashSet<Id>,
    strict: FxHashSet<&'a Id>,
    suggestions: RefCell<Suggestions>,
}

impl<'a> Stats<'a> {
    pub fn new(registry: &'a Registry, mods: &'a [Mod]) -> Stats<'a> {
        let declared = registry
            .stats
            .items
            .iter()
            .map(|stat| stat.meta.id().as_str())
            .chain(registry.resources.items.iter().map(|resource| resource.meta.id().as_str()))
            .chain(ENGINE_STATS)
            .chain(["lvl"])
            .collect();
        let declaring: FxHashSet<&Id> = registry.stats.items.iter().map(|stat| &stat.meta.span.file.mod_id).collect();
        let declaring: Vec<&Mod> = mods.iter().filter(|owner| declaring.contains(&owner.id)).collect();
        let strict = mods
            .iter()
            .filter(|owner| declaring.iter().any(|other| owner.id == other.id || owner.depends_on(other)))
            .map(|owner| &owner.id)
            .collect();
        let links = registry.tables().flat_map(|(_, table)| table.entries()).flat_map(|entry| &entry.meta().links);
        let attributes =
            registry.characters.items.iter().flat_map(|character| character.attributes()).map(|(code, _)| code);
        Stats {
            declared,
            strict,
            suggestions: RefCell::default(),
            in_use: attributes
                .chain(links.filter(|link| link.target == Target::Stat).map(|link| link.id.clone()))
                .collect(),
        }
    }

    /// Whether a file of this mod may use the word as a stat.
    fn knows(&self, word: &str, mod_id: &Id) -> bool {
        let is_declared = self.declared.contains(word) || engine_stat(word).is_some();
        is_declared || !self.strict.contains(mod_id) && self.in_use.contains(word)
    }

    /// What is wrong with a word that a file of this mod uses as a stat.
    pub fn problem(&self, word: &str, mod_id: &Id) -> Option<Diagnostic> {
        if self.knows(word, mod_id) {
            return None;
        }
        let is_strict = self.strict.contains(mod_id);
        let known = self.declared.iter().copied().chain(self.in_use.iter().map(Id::as_str).filter(|_| !is_strict));
        let dice = word.rsplit_once('d').filter(|(count, sides)| !count.is_empty() && sides.parse::<u32>().is_ok());
        let error = match dice {
            Some(_) => Diagnostic::error(format!("unknown stat `{word}`"))
                .with_hint(format!("a stat as the count of dice needs square brackets: `[{word}]`")),
            None => Diagnostic::unknown("stat", word, self.suggestions.borrow_mut().among(known))
                .or_hint("codes are case sensitive; declare a new one with `Kind: stat`"),
        };
        Some(if is_strict { error } else { error.into_warning() })
    }
}

struct Checker<'a> {
    registry: &'a Registry,
    stats: Stats<'a>,
    vocabulary: &'a Vocabulary,
    diagnostics: &'a mut Diagnostics,
    suggestions: Suggestions,
}

impl Checker<'_> {
    fn link(&mut self, link: &Link) {
        let Link { target, id, span } = link;
        let warning = match target {
            Target::Item(Kind::Resource) => self.registry.resource(id).err(),
            Target::Item(_) | Target::AnyOf(_) if self.registry.linked(link).is_some() => None,
            Target::Item(kind) => Some(self.suggestions.unknown_item(self.registry, *kind, id)),
            Target::AnyOf(kinds) => {
                let entries = kinds.iter().flat_map(|kind| self.registry.table_of(kind).entries());
                let known = self.suggestions.among(entries.map(|entry| entry.meta().id().as_str()));
                Some(Diagnostic::unknown(&kinds.join(" or "), id, known).or_hint("no loaded mod defines it"))
            }
            Target::DamageType => self.unknown_damage_type(id),
            Target::Stat => self.stats.problem(id, &span.file.mod_id),
            Target::Behavior | Target::Picture => None,
        };
        self.diagnostics.extend(warning.map(|warning| warning.into_warning().at(span)));
    }

    fn unknown_damage_type(&self, name: &str) -> Option<Diagnostic> {
        let known = || self.registry.rulesets.items.iter().flat_map(|rules| rules.damage_types.names()).chain(["none"]);
        if known().any(|known| known.eq_ignore_ascii_case(name)) {
            return None;
        }
        let warning = Diagnostic::warning(format!("no ruleset has the damage type `{name}`"));
        Some(warning.suggest(nearest(name, known())).or_hint("add it under the ruleset's `DamageTypes`"))
    }

    fn expression(&mut self, expr: &Expr, setting: Setting) {
        for mention in expr.mentions() {
            match mention {
                Mention::Name(name, span) if name.scope == Scope::Event => {
                    if setting != Setting::Condition {
                        let warning = Diagnostic::warning(format!("`{}` is never set in a formula", name.whole));
                        self.diagnostics.push(warning.with_hint("only a buff's conditions see an event").at(&span));
                    }
                }
                Mention::Name(name, _) if name.reading == Reading::Rank => {}
                Mention::Name(name, _)
                    if name.scope == Scope::Bare
                        && self.registry.inline_formulas.contains_key(&name.whole)
                        && setting != Setting::Condition => {}
                Mention::Name(name, span)
                    if name.reading != Reading::Stat && !self.stats.knows(&name.field, &Id::default()) =>
                {
                    let resource = name.field.split_once('.').map_or("", |(_, resource)| resource);
                    self.diagnostics
                        .extend(self.registry.resource(resource).err().map(|error| error.into_warning().at(&span)));
                }
                Mention::Name(name, span) => {
                    let Some(problem) = self.stats.problem(&name.field, &span.file.mod_id) else { continue };
                    let problem = if setting == Setting::LenientFormula { problem.into_warning() } else { problem };
                    let formulas = self.registry.formulas.items.iter().map(|named| named.meta.id().as_str());
                    let meant = if self.suggestions.allow() { near_miss(&expr.text, formulas) } else { None };
                    self.diagnostics.push(expr.with_notation_hint(problem.suggest(meant), &name.whole).at(&span));
                }
                Mention::Call(function, words, _) if function == "has_buff" || function == "stacks" => {
                    for (id, span) in words.into_iter().flatten() {
                        self.link(&Link { target: Target::Item(Kind::Buff), id, span });
                    }
                }
                Mention::Call(function, _, span) => {
                    let built_in = || CONDITION_FUNCTIONS.into_iter().chain(STANDBY_FUNCTIONS);
                    if !built_in().any(|name| function == name) && !self.vocabulary.functions.contains(function) {
                        let unknown = self.vocabulary.unknown_function(function, built_in());
                        self.diagnostics.push(unknown.at(&span));
                    }
                }
            }
        }
    }

    /// Any name may be an event of the host's, so only a misspelling counts, and not a shorter or longer word.
    fn triggers(&mut self, buff: &Item<Buff>) {
        for trigger in
            [&buff.activation_triggers, &buff.deactivation_triggers, &buff.propagation_triggers].into_iter().flatten()
        {
            let is_misspelt =
                |meant: &&str| !meant.starts_with(trigger.as_str()) && !trigger.starts_with(meant) && trigger.len() > 4;
            if let Some(meant) = near_miss(trigger, ENGINE_EVENTS).filter(is_misspelt) {
                let warning =
                    Diagnostic::warning(format!("the engine sends no event `{trigger}`")).suggest(Some(meant));
                self.diagnostics.push(warning.at(&buff.meta.span.narrowed_to(&format!("\"{trigger}\""))));
            }
        }
    }

    fn collection_effects(&mut self) {
        let mut firsts: FxHashMap<&Id, (&Meta, bool)> = FxHashMap::default();
        for (skill, effect) in
            self.registry.skills.items.iter().flat_map(|skill| skill.effects.iter().map(move |effect| (skill, effect)))
        {
            let key = &effect.key;
            let (first, percent) = *firsts.entry(key).or_insert((&skill.meta, effect.percent));
            let place = || skill.meta.span.narrowed_to(&format!("\"{key}\""));
            if percent != effect.percent {
                let message = format!(
                    "`{}` and `{}` disagree on whether the effect `{key}` is a `Percent`, so they are totalled apart",
                    first.id(),
                    skill.meta.id()
                );
                self.diagnostics.push(
                    Diagnostic::warning(message)
                        .with_hint(format!("give both the same unit; the other is at {}", first.span))
                        .at(&place()),
                );
            }
            if self.stats.knows(key, &Id::default()) {
                let warning = Diagnostic::warning(format!(
                    "the effect `{key}` is only a total for the collection, and changes no stat"
                ));
                self.diagnostics
                    .push(warning.with_hint("to change the holder's attribute, use `Modifiers`").at(&place()));
            }
        }
    }
}

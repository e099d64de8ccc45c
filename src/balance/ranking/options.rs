//! The terms of a ranking.

use std::ops::ControlFlow;

use crate::balance::options::{Listener, RunProgress};
use crate::battle::Matchup;
use crate::content::{Entry, Kind, Meta, Registry, unknown_item};
use crate::diagnostic::one_of;
use crate::event::Mode;
use crate::{Diagnostic, Id, Result};

/// The kinds that can be ranked.
const KINDS: [Kind; 7] = [Kind::Skill, Kind::Ability, Kind::Item, Kind::Perk, Kind::Class, Kind::Race, Kind::Character];

/// The terms of [`Engine::balance`](crate::Engine::balance).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct BalanceOptions {
    kind: Option<Id>,
    pub(super) seed: u64,
    pub(super) matchups: Option<u64>,
    pub(super) team_size: Option<usize>,
    pub(super) mode: Option<Mode>,
    pub(super) lineups: Vec<[Vec<Id>; 2]>,
    /// The policies, in a matchup without teams.
    pub(super) terms: Matchup,
    ids: Vec<Id>,
    mods: Vec<Id>,
    pub(super) threads: usize,
    pub(super) on_progress: Listener<RunProgress>,
}

impl BalanceOptions {
    /// What to rank: `skill`, which is the default, `ability`, `item`, `perk`, `class`, `race` or `character`.
    pub fn kind(mut self, kind: &str) -> BalanceOptions {
        self.kind = Some(kind.into());
        self
    }

    /// The seed that the teams and their battles are made from. The default is 0.
    pub fn seed(mut self, seed: u64) -> BalanceOptions {
        self.seed = seed;
        self
    }

    /// How many random matchups to fight in each mode, at least 1. The default grows with the number of things to rank.
    pub fn matchups(mut self, matchups: u64) -> BalanceOptions {
        self.matchups = Some(matchups.max(1));
        self
    }

    /// The units on each side, at least 1. The default is 5 in a clash and 2 in an encounter.
    pub fn team_size(mut self, units: usize) -> BalanceOptions {
        self.team_size = Some(units.max(1));
        self
    }

    /// Measures in this mode alone. Without it, each thing is measured in the mode that it is made for.
    pub fn mode(mut self, mode: Mode) -> BalanceOptions {
        self.mode = Some(mode);
        self
    }

    /// Adds a fight between these characters to those that are fought in place of random teams, and of the ruleset's
    /// `Lineups`. Only the attackers are dealt anything.
    pub fn lineup<A: AsRef<str>, D: AsRef<str>>(
        mut self,
        attacker: impl IntoIterator<Item = A>,
        defender: impl IntoIterator<Item = D>,
    ) -> BalanceOptions {
        let attacker = attacker.into_iter().map(|id| id.as_ref().into()).collect();
        let defender = defender.into_iter().map(|id| id.as_ref().into()).collect();
        self.lineups.push([attacker, defender]);
        self
    }

    /// As [`Matchup::policy`].
    pub fn policy(mut self, name: &str) -> BalanceOptions {
        self.terms = self.terms.policy(name);
        self
    }

    /// As [`Matchup::attacker_policy`].
    pub fn attacker_policy(mut self, name: &str) -> BalanceOptions {
        self.terms = self.terms.attacker_policy(name);
        self
    }

    /// As [`Matchup::defender_policy`].
    pub fn defender_policy(mut self, name: &str) -> BalanceOptions {
        self.terms = self.terms.defender_policy(name);
        self
    }

    /// Reports only on the definitions named by this and by [`BalanceOptions::only_mod`]. All others are still dealt.
    pub fn only(mut self, id: &str) -> BalanceOptions {
        self.ids.push(id.into());
        self
    }

    /// [`BalanceOptions::only`], for a ranking of skills.
    pub fn only_skill(self, id: &str) -> BalanceOptions {
        self.only(id)
    }

    /// Like [`BalanceOptions::only`], for every definition of the kind that this mod defines or changes.
    pub fn only_mod(mut self, id: &str) -> BalanceOptions {
        self.mods.push(id.into());
        self
    }

    /// The default, 0, is one for each core. With 1, all runs on the calling thread. No result depends on it.
    pub fn threads(mut self, threads: usize) -> BalanceOptions {
        self.threads = threads;
        self
    }

    /// Is called on the calling thread, many times a second, with the matchups fought and the number expected. If it
    /// breaks, the run ends, and the report covers what was measured so far.
    pub fn on_progress(
        mut self,
        listener: impl Fn(u64, u64) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> BalanceOptions {
        self.on_progress = Listener::new(move |RunProgress { done, total }| listener(done, total));
        self
    }

    pub(super) fn ranked_kind(&self) -> Result<Kind> {
        let Some(name) = &self.kind else { return Ok(Kind::Skill) };
        Kind::named(name).filter(|kind| KINDS.contains(kind)).ok_or_else(|| {
            Diagnostic::error(format!("`{name}` is not a kind that can be ranked"))
                .with_hint(format!("write {}", one_of(KINDS.map(Kind::name))))
        })
    }

    /// Whether the report is to be on all that was measured.
    pub(super) fn chooses_all(&self) -> bool {
        self.ids.is_empty() && self.mods.is_empty()
    }

    /// The ids of the definitions to report on.
    pub(super) fn chosen(&self, content: &Registry, kind: Kind) -> Result<Vec<Id>> {
        let table = content.table(kind);
        let find = |id: &Id| table.entry(id).ok_or_else(|| unknown_item(kind.name(), id, table));
        let named: Vec<&Id> = self.ids.iter().map(|id| Ok(find(id)?.meta().id())).collect::<Result<_>>()?;
        let all = || table.entries().map(Entry::meta);
        let touches = |id: &Id, meta: &Meta| meta.history.iter().any(|change| change.mod_id == *id);
        if let Some(id) = self.mods.iter().find(|id| !all().any(|meta| touches(id, meta))) {
            let known = all().flat_map(|meta| &meta.history).map(|change| change.mod_id.as_str());
            let plural = kind.names()[1];
            return Err(Diagnostic::unknown(&format!("mod with {plural}"), id, known)
                .or_hint(format!("name a loaded mod that defines or changes {plural}")));
        }
        let is_chosen = |meta: &&Meta| {
            self.chooses_all() || named.contains(&meta.id()) || self.mods.iter().any(|id| touches(id, meta))
        };
        Ok(all().filter(is_chosen).map(|meta| meta.id().clone()).collect())
    }
}

//! Decides which mods load, and in what order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::manifest::{ModInfo, OffReason, Requirement, WhyOff};
use super::{Mod, Mods, Sources, Suggestions};
use crate::diagnostic::{Diagnostics, nearest};
use crate::{Diagnostic, Id};

/// A mod that is off already is named under each further cause too, but not in lists longer than this.
const MOST_NAMED_AGAIN: usize = 32;

/// The enabled mods in load order after `builtin`, and a description of all that were found.
pub(super) fn arrange(
    builtin: Mod,
    mut found: Vec<Mod>,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> (Mods, Vec<ModInfo>) {
    let preferred: FxHashMap<&Id, usize> = sources.order.iter().enumerate().rev().map(|(at, id)| (id, at)).collect();
    let first_of_players = found.iter().filter(|m| !m.is_base()).filter_map(|m| preferred.get(&m.id)).min().copied();
    // The game's own mods need not be listed to stay ahead of the player's. On a tie, their tier decides.
    let unlisted = |m: &Mod| first_of_players.filter(|_| m.is_base()).unwrap_or(usize::MAX);
    let preference = |m: &Mod| preferred.get(&m.id).copied().unwrap_or_else(|| unlisted(m));
    found.sort_by_cached_key(|m| (preference(m), m.tier, m.location, m.id.to_lowercase(), m.id.clone()));
    let mut plan = Plan::new(&found, sources, diagnostics);
    plan.check_requirements();
    plan.order_all();
    let Plan { order, why_off, .. } = plan;

    let off = found.iter().zip(why_off).filter(|(_, why)| why.is_some()).map(|(m, why)| m.info(why));
    let infos = order.iter().map(|&position| found[position].info(None)).chain(off).collect();
    let mut found: Vec<Option<Mod>> = found.into_iter().map(Some).collect();
    let mut mods = Mods::default();
    mods.push(builtin);
    for next in order.into_iter().filter_map(|position| found[position].take()) {
        mods.push(next);
    }
    mods.off = found.into_iter().flatten().collect();
    (mods, infos)
}

/// A mod manager's list may name a mod that has been removed since, or misspell one.
pub(super) fn warn_of_unknown_ids(found: &[Mod], sources: &Sources, diagnostics: &mut Diagnostics) {
    let known: FxHashSet<&Id> = found.iter().map(|m| &m.id).collect();
    let mut suggestions = Suggestions::default();
    for (ids, list) in [(&sources.order, "the load order"), (&sources.disabled, "the list of mods to disable")] {
        for id in ids.iter().filter(|id| !known.contains(id)) {
            let warning = Diagnostic::warning(format!("{list} has `{id}`, and no such mod was found"))
                .with_code("unknown_mod")
                .suggest(nearest(id, suggestions.among(found.iter().map(|m| m.id.as_str()))));
            diagnostics.push(warning.or_hint("take it off the list, or install that mod"));
        }
    }
}

/// Some mods that cannot load.
struct Refusal {
    culprits: Vec<usize>,
    reason: OffReason,
    /// The mods that it is about, which may include the culprits.
    about: Vec<Id>,
    error: Diagnostic,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Waiting,
    Loaded,
    Off,
}

/// One line of a manifest's `depends`, between two mods that were found.
#[derive(Clone, Copy)]
struct Edge<'a> {
    from: usize,
    to: usize,
    requirement: &'a Requirement,
}

struct Plan<'a> {
    /// Sorted by precedence.
    mods: &'a [Mod],
    positions: FxHashMap<&'a Id, usize>,
    states: Vec<State>,
    why_off: Vec<Option<WhyOff>>,
    /// For each mod, the edges that lead to it.
    dependents: Vec<Vec<Edge<'a>>>,
    /// For each mod, how many of its dependencies are still waiting.
    awaited_counts: Vec<usize>,
    /// The mods that wait for none.
    free: BinaryHeap<Reverse<usize>>,
    lenient: bool,
    diagnostics: &'a mut Diagnostics,
    order: Vec<usize>,
}

impl<'a> Plan<'a> {
    fn new(mods: &'a [Mod], sources: &Sources, diagnostics: &'a mut Diagnostics) -> Plan<'a> {
        let mut plan = Plan {
            mods,
            positions: mods.iter().enumerate().map(|(position, m)| (&m.id, position)).collect(),
            states: vec![State::Waiting; mods.len()],
            why_off: vec![None; mods.len()],
            dependents: vec![Vec::new(); mods.len()],
            awaited_counts: Vec::new(),
            free: BinaryHeap::new(),
            lenient: sources.ignore_dependencies,
            diagnostics,
            order: Vec::new(),
        };
        for position in 0..mods.len() {
            let edges: Vec<Edge<'a>> = plan.awaited(position).collect();
            plan.awaited_counts.push(edges.len());
            if edges.is_empty() {
                plan.free.push(Reverse(position));
            }
            for edge in edges {
                plan.dependents[edge.to].push(edge);
            }
        }
        for id in &sources.disabled {
            if let Some(&position) = plan.positions.get(id) {
                let message = format!("`{id}` is disabled");
                plan.switch_off(position, WhyOff { reason: OffReason::Disabled, mods: Vec::new(), message });
            }
        }
        plan
    }

    /// Loads a waiting mod or switches it off. Either way, others no longer wait for it.
    fn decide(&mut self, position: usize, state: State) {
        if self.states[position] != State::Waiting {
            return;
        }
        self.states[position] = state;
        if state == State::Loaded {
            self.order.push(position);
        }
        for edge in &self.dependents[position] {
            self.awaited_counts[edge.from] -= 1;
            if self.awaited_counts[edge.from] == 0 {
                self.free.push(Reverse(edge.from));
            }
        }
    }

    fn switch_off(&mut self, position: usize, why: WhyOff) {
        if self.states[position] == State::Waiting {
            self.why_off[position] = Some(why);
        }
        self.decide(position, State::Off);
    }

    fn check_requirements(&mut self) {
        let mut can_load: Vec<bool> = self.states.iter().map(|state| *state != State::Off).collect();
        let mut refusals = Vec::new();
        let mut suggestions = Suggestions::default();
        for (position, owner) in self.mods.iter().enumerate() {
            if can_load[position]
                && let Some((about, error)) = self.unmet_needs(owner, &mut suggestions)
            {
                // A mod that cannot load anyway is in conflict with nobody.
                can_load[position] = self.lenient;
                refusals.push(Refusal { culprits: vec![position], reason: OffReason::Dependency, about, error });
            }
        }
        let mut pairs = FxHashSet::default();
        for (position, owner) in self.mods.iter().enumerate().filter(|(at, _)| can_load[*at]) {
            for rival in &owner.manifest.conflicts {
                let is_meant = |at: &usize| *at != position && can_load[*at] && rival.accepts(self.mods[*at].version());
                let Some(at) = self.positions.get(&rival.id).copied().filter(is_meant) else { continue };
                if pairs.insert((position.min(at), position.max(at))) {
                    let error = Diagnostic::error(format!("`{}` conflicts with `{}`", owner.id, rival.id));
                    let error = error.with_hint("remove one of the two").at(&rival.span);
                    refusals.push(self.among_themselves(&[position, at], OffReason::Conflict, error));
                }
            }
        }
        for refusal in refusals {
            self.refuse(refusal);
        }
    }

    fn among_themselves(&self, culprits: &[usize], reason: OffReason, error: Diagnostic) -> Refusal {
        let about = culprits.iter().take(MOST_NAMED_AGAIN).map(|&at| self.mods[at].id.clone()).collect();
        Refusal { culprits: culprits.to_vec(), reason, about, error }
    }

    fn unmet_needs(&self, owner: &Mod, suggestions: &mut Suggestions) -> Option<(Vec<Id>, Diagnostic)> {
        let (unmet, reasons): (Vec<&Requirement>, Vec<String>) =
            owner.manifest.depends.iter().filter_map(|wanted| Some((wanted, self.problem_with(wanted)?))).unzip();
        let first = unmet.first()?;
        let similar = nearest(&first.id, suggestions.among(self.mods.iter().map(|m| m.id.as_str())));
        let error = Diagnostic::error(format!("`{}` needs {}", owner.id, reasons.join(", ")))
            .suggest(similar.filter(|id| first.id != *id))
            .or_hint("install or enable what it needs, or pass `--ignore-deps`");
        Some((unmet.iter().map(|wanted| wanted.id.clone()).collect(), error.at(&first.span)))
    }

    fn problem_with(&self, wanted: &Requirement) -> Option<String> {
        let written = wanted.written.trim_end_matches('?');
        let installed = self.positions.get(&wanted.id).copied();
        match installed.filter(|&at| self.states[at] != State::Off).map(|at| self.mods[at].version()) {
            Some(version) if wanted.accepts(version) => None,
            Some(version) => Some(format!("`{written}` (version {} is installed)", version.unwrap_or("0"))),
            None if wanted.optional => None,
            None if installed.is_some() => Some(format!("`{written}` (disabled)")),
            None => Some(format!("`{written}` (not installed)")),
        }
    }

    /// Switches off the culprits and whatever needs them, with one error for the root cause.
    fn refuse(&mut self, Refusal { culprits, reason, about, error }: Refusal) {
        if self.lenient {
            let hint = "it is loaded anyway, so what it takes from other mods may be missing";
            self.diagnostics.push(error.into_warning().with_hint(hint));
            return;
        }
        for &culprit in &culprits {
            let own = &self.mods[culprit].id;
            let mods = about.iter().filter(|id| *id != own).cloned().collect();
            // The error names a whole cycle, which may be long.
            let in_a_cycle = (reason == OffReason::Cycle).then(|| format!("`{own}` is in a cycle of dependencies"));
            let message = in_a_cycle.unwrap_or_else(|| error.message().to_owned());
            self.switch_off(culprit, WhyOff { reason, mods, message });
        }
        let mut off = culprits;
        let mut next = 0;
        while let Some(&cause) = off.get(next) {
            next += 1;
            for edge in self.dependents[cause].clone() {
                let is_worth_naming = self.states[edge.from] == State::Waiting
                    || off.len() < MOST_NAMED_AGAIN && !off.contains(&edge.from);
                if !edge.requirement.optional && is_worth_naming {
                    let needed = self.mods[cause].id.clone();
                    let message = format!("`{}` needs `{needed}` (disabled)", self.mods[edge.from].id);
                    self.switch_off(edge.from, WhyOff { reason: OffReason::Dependency, mods: vec![needed], message });
                    off.push(edge.from);
                }
            }
        }
        let names: Vec<String> = off.iter().map(|&at| format!("`{}`", self.mods[at].id)).collect();
        self.diagnostics.push(error.with_note(format!("so these mods are disabled: {}", names.join(", "))));
    }

    /// A mod's dependencies that are still waiting.
    fn awaited(&self, from: usize) -> impl Iterator<Item = Edge<'a>> + use<'a, '_> {
        let edge = move |requirement: &'a Requirement| {
            self.positions.get(&requirement.id).map(|&to| Edge { from, to, requirement })
        };
        self.mods[from].manifest.depends.iter().filter_map(edge).filter(|edge| self.states[edge.to] == State::Waiting)
    }

    fn order_all(&mut self) {
        for first in 0..self.mods.len() {
            while self.states[first] == State::Waiting {
                match self.free.pop() {
                    Some(Reverse(free)) => self.decide(free, State::Loaded),
                    None => self.break_cycle(first),
                }
            }
        }
    }

    /// Decides on at least one mod of a cycle that `start` waits for.
    fn break_cycle(&mut self, start: usize) {
        let cycle = self.cycle_from(start);
        let names: Vec<&str> = cycle.iter().chain(cycle.first()).map(|edge| self.mods[edge.from].id.as_str()).collect();
        let error = Diagnostic::error(format!("these mods depend on each other in a cycle: {}", names.join(" -> ")));
        if let Some(edge) = cycle.iter().filter(|edge| edge.requirement.optional).min_by_key(|edge| edge.from) {
            let id = &self.mods[edge.from].id;
            let hint = format!("`{id}` loads first, as its dependency is optional; remove it to say so");
            self.diagnostics.push(error.into_warning().with_hint(hint).at(&edge.requirement.span));
            self.load_with_needs(edge.from);
            return;
        }
        let members: Vec<usize> = cycle.iter().map(|edge| edge.from).collect();
        let error = error.with_hint("remove one of these dependencies").at(&cycle[0].requirement.span);
        self.refuse(self.among_themselves(&members, OffReason::Cycle, error));
        if self.lenient {
            self.decide(members.iter().copied().min().unwrap_or(start), State::Loaded);
        }
    }

    /// Loads a mod that waits only for optional ones; else goes on to the first that it truly needs.
    fn load_with_needs(&mut self, start: usize) {
        let mut path = vec![start];
        let mut depths = FxHashMap::from_iter([(start, 0)]);
        while let Some(edge) = path.last().and_then(|&at| self.awaited(at).find(|edge| !edge.requirement.optional)) {
            match depths.insert(edge.to, path.len()) {
                None => path.push(edge.to),
                Some(_) if self.lenient => break,
                Some(depth) => {
                    let error = Diagnostic::error(format!("`{}` is in a cycle of dependencies", self.mods[edge.to].id));
                    let error = error.with_hint("remove one of these dependencies").at(&edge.requirement.span);
                    self.refuse(self.among_themselves(&path[depth..], OffReason::Cycle, error));
                    return;
                }
            }
        }
        self.decide(path.last().copied().unwrap_or(start), State::Loaded);
    }

    /// Every waiting mod waits for another, so following required dependencies first must come round.
    fn cycle_from(&self, start: usize) -> Vec<Edge<'a>> {
        let mut path = Vec::new();
        let mut depths = FxHashMap::default();
        let mut at = start;
        while let Some(edge) = self.awaited(at).min_by_key(|edge| edge.requirement.optional) {
            depths.insert(at, path.len());
            path.push(edge);
            if let Some(&depth) = depths.get(&edge.to) {
                return path.split_off(depth);
            }
            at = edge.to;
        }
        path
    }
}

//! Decides which mods load, and in what order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::manifest::{ModInfo, Requirement};
use super::{Mod, Sources};
use crate::diagnostic::{Diagnostics, nearest};
use crate::{Diagnostic, Id};

/// The enabled mods in load order after `builtin`, and a description of all that were found.
pub(super) fn arrange(
    builtin: Mod,
    mut found: Vec<Mod>,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> (Vec<Mod>, Vec<ModInfo>) {
    let preferred = |id: &Id| sources.order.iter().position(|wanted| wanted == id).unwrap_or(usize::MAX);
    found.sort_by_cached_key(|m| (preferred(&m.id), m.standing, m.location, m.id.to_lowercase(), m.id.clone()));
    let positions = found.iter().enumerate().map(|(position, m)| (m.id.clone(), position)).collect();
    let states =
        found.iter().map(|m| if sources.disabled.contains(&m.id) { State::Off } else { State::Waiting }).collect();
    let mut plan =
        Plan { mods: &found, positions, states, lenient: sources.ignore_dependencies, diagnostics, order: Vec::new() };
    plan.check_requirements();
    while plan.step() {}
    let Plan { order, states, .. } = plan;

    let off = found.iter().zip(&states).filter(|(_, state)| **state == State::Off).map(|(m, _)| m.info(false));
    let infos = order.iter().map(|&position| found[position].info(true)).chain(off).collect();
    let mut found: Vec<Option<Mod>> = found.into_iter().map(Some).collect();
    let mut mods = vec![builtin];
    for mut next in order.into_iter().filter_map(|position| found[position].take()) {
        for needed in mods.iter().filter(|earlier| next.manifest.depends.iter().any(|wanted| wanted.id == earlier.id)) {
            next.reach.extend(needed.reach.iter().chain([&needed.id]).cloned());
        }
        mods.push(next);
    }
    (mods, infos)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Waiting,
    Loaded,
    Off,
}

struct Plan<'a> {
    /// Sorted by precedence.
    mods: &'a [Mod],
    positions: FxHashMap<Id, usize>,
    states: Vec<State>,
    lenient: bool,
    diagnostics: &'a mut Diagnostics,
    order: Vec<usize>,
}

impl<'a> Plan<'a> {
    fn check_requirements(&mut self) {
        let chosen = self.states.clone();
        let present = |plan: &Self, id: &Id| plan.positions.get(id).copied().filter(|&at| chosen[at] != State::Off);
        let mut unmet = Vec::new();
        for (position, owner) in self.mods.iter().enumerate().filter(|(at, _)| chosen[*at] != State::Off) {
            let problems: Vec<(&Requirement, String)> = (owner.manifest.depends.iter())
                .filter_map(|wanted| Some((wanted, self.problem_with(wanted, present(self, &wanted.id))?)))
                .collect();
            if let Some((first, _)) = problems.first() {
                let reasons: Vec<&str> = problems.iter().map(|(_, reason)| reason.as_str()).collect();
                let similar = nearest(&first.id, self.mods.iter().map(|m| m.id.as_str())).filter(|id| first.id != *id);
                let error = Diagnostic::error(format!("`{}` needs {}", owner.id, reasons.join(", "))).suggest(similar);
                unmet.push((
                    vec![position],
                    error.or_hint("install or enable what it needs, or pass `--ignore-deps`").at(&first.span),
                ));
            }
        }
        // A mod that cannot load anyway is in conflict with nobody.
        let mut can_load: Vec<bool> = chosen.iter().map(|state| *state != State::Off).collect();
        unmet.iter().for_each(|(culprits, _)| can_load[culprits[0]] = self.lenient);
        let mut pairs = FxHashSet::default();
        for (position, owner) in self.mods.iter().enumerate().filter(|(at, _)| can_load[*at]) {
            for rival in &owner.manifest.conflicts {
                let is_meant = |at: &usize| *at != position && can_load[*at] && rival.accepts(self.mods[*at].version());
                let Some(at) = self.positions.get(&rival.id).copied().filter(is_meant) else { continue };
                if pairs.insert((position.min(at), position.max(at))) {
                    let error = Diagnostic::error(format!("`{}` conflicts with `{}`", owner.id, rival.id));
                    unmet.push((vec![position, at], error.with_hint("remove one of the two").at(&rival.span)));
                }
            }
        }
        unmet.into_iter().for_each(|(culprits, error)| self.refuse(&culprits, error));
    }

    fn problem_with(&self, wanted: &Requirement, present: Option<usize>) -> Option<String> {
        let written = wanted.written.trim_end_matches('?');
        match present.map(|at| self.mods[at].version()) {
            Some(version) if wanted.accepts(version) => None,
            Some(version) => Some(format!("`{written}` (version {} is installed)", version.unwrap_or("0"))),
            None if wanted.optional => None,
            None if self.positions.contains_key(&wanted.id) => Some(format!("`{written}` (disabled)")),
            None => Some(format!("`{written}` (not installed)")),
        }
    }

    /// Switches off the culprits and whatever needs them, with one error for the root cause.
    fn refuse(&mut self, culprits: &[usize], error: Diagnostic) {
        if self.lenient {
            let hint = "it is loaded anyway, so what it takes from other mods may be missing";
            return self.diagnostics.push(error.into_warning().with_hint(hint));
        }
        let (mut off, mut next) = (culprits.to_vec(), 0);
        while let Some(&cause) = off.get(next) {
            next += 1;
            self.states[cause] = State::Off;
            let needs_it = |m: &Mod| m.manifest.depends.iter().any(|d| !d.optional && d.id == self.mods[cause].id);
            let dependents: Vec<usize> =
                (0..self.mods.len()).filter(|at| needs_it(&self.mods[*at]) && !off.contains(at)).collect();
            off.extend(dependents);
        }
        let names: Vec<String> = off.iter().map(|&at| format!("`{}`", self.mods[at].id)).collect();
        self.diagnostics.push(error.with_note(format!("so these mods are disabled: {}", names.join(", "))));
    }

    fn awaited(&self, position: usize) -> impl Iterator<Item = (&'a Requirement, usize)> + use<'a, '_> {
        let depends = self.mods[position].manifest.depends.iter();
        depends
            .filter_map(|wanted| Some((wanted, *self.positions.get(&wanted.id)?)))
            .filter(|(_, at)| self.states[*at] == State::Waiting)
    }

    fn load(&mut self, position: usize) {
        self.states[position] = State::Loaded;
        self.order.push(position);
    }

    /// Settles at least one mod, unless none is waiting.
    fn step(&mut self) -> bool {
        let waiting: Vec<usize> = (0..self.mods.len()).filter(|&at| self.states[at] == State::Waiting).collect();
        let Some(&first) = waiting.first() else { return false };
        if let Some(&free) = waiting.iter().find(|&&at| self.awaited(at).next().is_none()) {
            self.load(free);
            return true;
        }
        let cycle = self.cycle_from(first);
        let names: Vec<&str> = cycle.iter().chain(cycle.first()).map(|(at, _)| self.mods[*at].id.as_str()).collect();
        let error = Diagnostic::error(format!("these mods depend on each other in a cycle: {}", names.join(" -> ")));
        let members: Vec<usize> = cycle.iter().map(|(at, _)| *at).collect();
        match cycle.iter().filter(|(_, edge)| edge.optional).min_by_key(|(at, _)| *at) {
            Some(&(at, edge)) => {
                let hint =
                    format!("`{}` loads first, as its dependency is optional; remove it to say so", self.mods[at].id);
                self.diagnostics.push(error.into_warning().with_hint(hint).at(&edge.span));
                self.load_with_needs(at);
            }
            None => {
                self.refuse(&members, error.with_hint("remove one of these dependencies").at(&cycle[0].1.span));
                if self.lenient {
                    self.load(members.iter().copied().min().unwrap_or(first));
                }
            }
        }
        true
    }

    /// Loads a mod that waits only for optional ones; else goes on to the first that it truly needs.
    fn load_with_needs(&mut self, start: usize) {
        let mut path = vec![start];
        while let Some((edge, next)) = path.last().and_then(|&at| self.awaited(at).find(|(edge, _)| !edge.optional)) {
            if let Some(from) = path.iter().position(|&at| at == next).filter(|_| !self.lenient) {
                let error = Diagnostic::error(format!("`{}` is in a cycle of dependencies", self.mods[next].id));
                return self.refuse(&path[from..], error.with_hint("remove one of these dependencies").at(&edge.span));
            } else if path.contains(&next) {
                break;
            }
            path.push(next);
        }
        self.load(path.last().copied().unwrap_or(start));
    }

    /// Every waiting mod waits for another, so following required dependencies first must come round.
    fn cycle_from(&self, start: usize) -> Vec<(usize, &'a Requirement)> {
        let (mut path, mut at) = (Vec::<(usize, &Requirement)>::new(), start);
        while let Some((edge, next)) = self.awaited(at).min_by_key(|(edge, _)| edge.optional) {
            path.push((at, edge));
            if let Some(from) = path.iter().position(|(seen, _)| *seen == next) {
                return path.split_off(from);
            }
            at = next;
        }
        path
    }
}

//! A hook that fails is undone whole, whatever it did and whatever ran inside it.
//!
//! Each trial is held against a twin game in which the same hook fails before it has done anything. A third game, in
//! which the hook does not fail, shows that the change is one that the comparison can see.

mod changes;
mod mods;
mod settings;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use serde_json::json;
use skillforge::{Engine, Session};

use self::changes::{LUA, NATIVE, ONLY_IN_ACTIONS};
use self::mods::{Case, Language, Nesting, Party, Switches};
use self::settings::{Holder, SETTINGS, Seen};
use crate::seen::{assert_none, difference};

const ALONE: Nesting = Nesting { is_nested: false, changes: Party::Outer, fails: Party::Outer };
const AROUND_A_HEALTHY_HOOK: Nesting = Nesting { is_nested: true, changes: Party::Outer, fails: Party::Outer };
const THROUGH_A_HEALTHY_HOOK: Nesting = Nesting { is_nested: true, changes: Party::Inner, fails: Party::Outer };
const INSIDE_A_HEALTHY_HOOK: Nesting = Nesting { is_nested: true, changes: Party::Inner, fails: Party::Inner };

const ERROR: &str = "error('oops')";

#[test]
fn lua_alone() {
    try_every_change(Language::Lua, ALONE);
}

#[test]
fn lua_with_a_healthy_hook_inside_it() {
    try_every_change(Language::Lua, AROUND_A_HEALTHY_HOOK);
}

#[test]
fn lua_with_a_healthy_hook_inside_it_that_makes_the_change() {
    try_every_change(Language::Lua, THROUGH_A_HEALTHY_HOOK);
}

#[test]
fn lua_inside_a_healthy_hook() {
    try_every_change(Language::Lua, INSIDE_A_HEALTHY_HOOK);
}

#[test]
fn native_alone() {
    try_every_change(Language::Native, ALONE);
}

#[test]
fn native_with_a_healthy_hook_inside_it() {
    try_every_change(Language::Native, AROUND_A_HEALTHY_HOOK);
}

#[test]
fn native_and_healthy_inside_a_hook_that_fails() {
    try_every_change(Language::Native, THROUGH_A_HEALTHY_HOOK);
}

#[test]
fn native_inside_a_healthy_hook() {
    try_every_change(Language::Native, INSIDE_A_HEALTHY_HOOK);
}

#[test]
fn every_way_of_failing_undoes_as_an_error_does() {
    let ways = [
        "while true do end",
        "local function deeper() return 1 + deeper() end deeper()",
        "local hoard = {} for i = 1, 1e6 do hoard[i] = table.create(50000, 1) end",
        "ctx.flags.bad = 0 / 0",
        "ctx.flags.bad = print",
        "ctx.flags.bad = string.rep('x', 300000)",
        "ctx:entity('victim'):add_buff('no_such_buff')",
        "coroutine.wrap(function() error('oops') end)()",
    ];
    let damage = 1 + LUA.iter().position(|(name, _)| *name == "unit:damage").unwrap();
    let mut failures = Vec::new();
    for failure in ways {
        for nesting in [AROUND_A_HEALTHY_HOOK, INSIDE_A_HEALTHY_HOOK] {
            let setting = *SETTINGS.iter().find(|setting| setting.hook == "on_turn_start").unwrap();
            let trials = Trials::new(Case { setting, nesting, language: Language::Lua, failure });
            let flaw = trials.flaw(&trials.play(damage, true), &trials.play(0, true));
            failures.extend(flaw.map(|flaw| format!("`{failure}`, {nesting:?}: {flaw}")));
        }
    }
    assert_none(&failures);
}

fn try_every_change(language: Language, nesting: Nesting) {
    let members: Vec<&str> = match language {
        Language::Lua => LUA.iter().map(|(name, _)| *name).collect(),
        Language::Native => NATIVE.iter().map(|(name, _)| *name).collect(),
    };
    let cannot_be_nested = |member| nesting.changes == Party::Inner && ONLY_IN_ACTIONS.contains(&member);
    let mut unseen: BTreeSet<usize> = (0..members.len()).filter(|&at| !cannot_be_nested(members[at])).collect();
    let mut failures = Vec::new();
    for &setting in SETTINGS {
        let case = Case { setting, nesting, language, failure: ERROR };
        if !case.is_possible() {
            continue;
        }
        let trials = Trials::new(case);
        let twin = trials.play(0, true);
        failures.extend(trials.flaw(&twin, &twin).map(|flaw| format!("the twin in {setting:?}: {flaw}")));
        let idle = trials.play(members.len() + 1, false);
        for (at, member) in members.iter().enumerate() {
            let flaw = trials.flaw(&trials.play(at + 1, true), &twin);
            failures.extend(flaw.map(|flaw| format!("{member} in {:?} {}: {flaw}", setting.play, setting.hook)));
            if unseen.contains(&at) {
                let kept = trials.play(at + 1, false);
                if kept.problems.is_empty() && kept.story != idle.story {
                    unseen.remove(&at);
                }
            }
        }
    }
    failures.extend(unseen.into_iter().map(|at| format!("{} changed nothing in any setting", members[at])));
    assert_none(&failures);
}

struct Trials {
    case: Case,
    engine: Engine,
    switches: Arc<Switches>,
}

impl Trials {
    fn new(case: Case) -> Trials {
        let switches = Arc::default();
        Trials { case, engine: case.engine(&switches), switches }
    }

    fn play(&self, change: usize, fails: bool) -> Seen {
        self.switches.change.store(change, Relaxed);
        self.switches.fails.store(fails, Relaxed);
        self.case.setting.play(&mut self.engine.open(&mut Session::new(1)))
    }

    /// What is wrong with a game in which the hook failed, if anything.
    fn flaw(&self, trial: &Seen, twin: &Seen) -> Option<String> {
        let fails = self.case.nesting.fails;
        let is_the_hosts_action =
            fails == Party::Outer && self.case.is_native(fails) && self.case.setting.holder == Holder::Action;
        let culprit = (!is_the_hosts_action).then_some(fails.name());
        let named: Vec<_> = trial.problems.iter().map(|problem| problem.mod_id()).collect();
        if named != [culprit] {
            let messages: Vec<_> = trial.problems.iter().map(|problem| problem.message()).collect();
            return Some(format!("{named:?} are named, by {messages:?}"));
        }
        difference(&json!(trial.story), &json!(twin.story))
    }
}

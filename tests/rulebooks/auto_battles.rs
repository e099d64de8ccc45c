//! Fights in which nobody decides: pausing them, placing units, a full grid, and striking at once.

use std::io::Write;
use std::process::Stdio;

use skillforge::{EngineBuilder, Event, Matchup, Point, Session};

use crate::support::{Folder, clean, play};
use crate::{DUEL, duel, fight, logged, rules_script};

/// Both poke at once, in a step that follows each round's start.
const CLASH: &str = "function rules:play_round(ctx) ctx:queue('clash') end
  function rules:clash(ctx)
    for _, unit in ctx:standing() do unit:use('poke', { together = true }) end
  end";

fn on_a_line_of(columns: u32, rules: &str) -> EngineBuilder {
    let patch = format!(r#"{{ "Id": "default", "Grid": {{ "Square": 1, "Columns": {columns}, "Rows": 1 }} }}"#);
    duel(rules, &[("patches/ruleset.json", &patch)])
}

#[test]
fn a_fight_pauses_at_its_start_after_what_was_named_and_at_its_end() {
    let lines = r#"action battle.start allies=ann enemies=bo play=none pause=use
        expect "fight_round() == 0 and health(bo) == 10"
        action battle.step
        expect "fight_round() == 1 and health(bo) == 9 and health(ann) == 10"
        action battle.step times=2 pause=turn
        expect "fight_round() == 1 and health(bo) == 9 and health(ann) == 9"
        action battle.step pause=round times=2
        expect "fight_round() == 2 and health(bo) == 8 and health(ann) == 8"
        action battle.step
        expect "fighting() and health(d1) == 8"
        action battle.step
        expect "not fighting() and battle.outcome == 'DRAW'""#;
    play(duel("", &[]), lines);
}

#[test]
fn a_pause_after_a_step_waits_for_what_that_queued_and_mixes_with_decisions() {
    let rules =
        CLASH.replace("ctx:queue('clash')", "ctx:ask({ unit = ctx:entity('ann'), options = { 'poke' } }, 'clash')");
    let lines = r#"action battle.start allies=ann enemies=bo pause=clash
        action battle.step times=5
        expect "asked(ann) and health(bo) == 10"
        action battle.auto
        expect "not asked(ann) and fight_round() == 1 and health(ann) == 9 and health(bo) == 9"
        action battle.finish
        expect "not fighting() and power(bo) == 8""#;
    play(duel(&rules, &[]), lines);
}

#[test]
fn two_that_strike_together_can_fell_each_other() {
    let frail = [("patches/character.json", r#"[{ "Id": "ann", "Health": 1 }, { "Id": "bo", "Health": 1 }]"#)];
    let totals = |rules: &str| {
        let report = fight(duel(rules, &frail));
        (report.attacker.total, report.defender.total)
    };
    assert_eq!(totals(CLASH), (0.0, 0.0));
    assert_eq!(totals(&CLASH.replace("together = true", "")), (1.0, 0.0));
}

#[test]
fn a_unit_that_is_placed_comes_from_nowhere_to_a_free_square() {
    let rules = "function rules:on_battle_start(ctx) ctx:entity('ann'):place(ctx:entity('bo')); ctx:finish('DRAW') end";
    let report = fight(on_a_line_of(5, rules));
    let moves = report.events.iter().filter_map(|event| match event {
        Event::Moved { from, to, .. } => Some((*from, *to)),
        _ => None,
    });
    assert_eq!(moves.collect::<Vec<_>>(), [0.0, 4.0, 3.0].map(|x| (None, Point::new(x, 0.0))));
}

#[test]
fn nobody_joins_a_full_grid() {
    let rules = "function rules:on_battle_start(ctx)
        local function summon() return ctx:summon('bo', { side = 'defender' }) end
        local benched = summon(); benched:bench()
        local fallen = summon(); fallen:kill()
        local last = summon()
        ctx:log(summon() == nil)
        benched:bring_in()
        ctx:log('%s %s', benched.benched, fallen:revive())
        last:dismiss()
        ctx:log(fallen:revive())
      end";
    let engine = clean(on_a_line_of(3, rules).load());
    let report = engine.open(&mut Session::new(1)).battle(&Matchup::new(["ann"], ["bo"])).unwrap();
    let no_room = |name| format!("there is no room for {name}");
    assert_eq!(logged(&report.events), [&no_room("Bo 5"), "true", &no_room("Bo 2"), &no_room("Bo 3"), "true 0", "10"]);
}

#[test]
fn a_played_log_has_amounts_steps_and_a_line_for_each_prompt() {
    let rules = rules_script(
        "function rules:on_battle_start(ctx)
          local ann = ctx:entity('ann')
          ann:modify('Guard', 2); ann:modify('Pace', -0.25, { op = 'percent' }); ann:damage(3, { label = 'Trap' })
        end",
    );
    let manifest = r#"{ "id": "duel", "standalone": true }"#;
    let files = [("mods/duel/manifest.json", manifest), ("mods/duel/duel.json", DUEL), ("mods/duel/rules.lua", &rules)];
    let folder = Folder::with(&files);
    let mut command = folder.command("battle --attacker ann --defender bo --play --explain");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"1\np\n").unwrap();
    let output = child.wait_with_output().unwrap();
    let [log, prompts] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    for wanted in ["Ann gains Guard up by 2\n", "Ann gains Pace down by 25%\n", " 3  Trap\n"] {
        assert!(log.contains(wanted), "`{wanted}` in {log}{prompts}");
    }
    assert!(!log.contains(" 1  1\n"), "{log}");
    assert!(prompts.contains("> 1\n> p\n"), "{prompts}");
}

#[test]
fn a_tag_is_no_die_in_the_engines_functions_and_stays_one_in_a_mods() {
    let imp = ("imp.json", r#"{ "Kind": "character", "Id": "fire-imp", "Health": 3 }"#);
    let lines = r#"action battle.start allies=ann enemies=bo,fire-imp
        expect "alive(d2) and resource(d2, Health) == 3 and resource(fire-imp, Health) == 3 and not down(d1)""#;
    play(duel("", &[imp]), lines);
    let own = ("own.lua", "return { functions = { alive = function(_, roll) return roll + 10 end } }");
    play(duel("", &[own]), r#"expect "alive(d1) == 11""#);
}

#[test]
fn a_skill_that_only_answers_a_declared_hook_is_ranked() {
    let content = r#"[{ "Kind": "hook", "Id": "on_bell" }, { "Kind": "skill", "Id": "smite" }]"#;
    let smite = "return { on_bell = function(_, ctx) for _, foe in ctx:enemies() do foe:damage(99) end end }";
    let rules = "function rules:on_round_end(ctx) ctx:call('on_bell') end";
    let engine = clean(duel(rules, &[("content.json", content), ("smite.lua", smite)]).load());
    let report = engine.balance(&skillforge::BalanceOptions::default().matchups(600)).unwrap();
    // It turns a draw into a win, which is worth half, unless another holder has decided the fight.
    assert!(report.skills[0].gain.is_some_and(|gain| gain > 0.1), "{:?}", report.skills[0]);
}

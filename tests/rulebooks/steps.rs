//! The order of steps, turns and hooks.

use skillforge::native::Behavior;
use skillforge::{Event, Fighter, Matchup, Outcome, Session};

use crate::support::clean;
use crate::{duel, fight, logged};

fn turns(events: &[Event]) -> Vec<&str> {
    events
        .iter()
        .filter_map(|event| if let Event::TurnStarted { unit, .. } = event { Some(unit.id.as_str()) } else { None })
        .collect()
}

#[test]
fn what_a_step_queues_runs_before_what_was_waiting() {
    let rules = "
        function rules:play_round(ctx) ctx:queue('outer', 1); ctx:queue('say', 'last'); ctx:log('first') end
        function rules:outer(ctx, n) ctx:queue('say', 'inner ' .. n); ctx:queue('say', 'inner again') end
        function rules:say(ctx, text) ctx:log(text) end
        function rules:on_round_end(ctx) ctx:finish('LOSS'); ctx:queue('say', 'never') end";
    let report = fight(duel(rules, &[]));
    assert_eq!(logged(&report.events), ["first", "inner 1", "inner again", "last"]);
    assert_eq!((report.outcome, turns(&report.events).len()), (Outcome::Loss, 0));
}

#[test]
fn the_rules_order_turns_and_an_extra_one_follows_the_turn_under_way() {
    let rules = "
        function rules:next_turn(ctx)
          self.state.count = (self.state.count or 0) + 1
          return ({ ctx:entity('bo'), ctx:entity('bo'), ctx:entity('ann') })[self.state.count]
        end
        function rules:on_turn_start(ctx)
          if self.state.count == 1 and self.owner.id == 'bo' then ctx:entity('ann'):take_turn() end
        end";
    let report = fight(duel(rules, &[]));
    assert_eq!(turns(&report.events), ["bo", "ann", "bo", "ann"]);
    assert_eq!((report.attacker.total, report.defender.total), (8.0, 8.0));
}

#[test]
fn what_a_skill_queues_is_done_before_the_fight_is_judged() {
    let phoenix = "return {
      on_death = function(self, ctx) ctx:queue('rise') end,
      rise = function(self) self.owner:revive(4); self.owner:use('poke', { free = true }) end }";
    let data = r#"[{ "Kind": "skill", "Id": "phoenix" }]"#;
    let engine = clean(duel("", &[("phoenix.lua", phoenix), ("data.json", data)]).load());
    let bo = Fighter::character("bo").stat("Health", 1.0).skill("phoenix");
    let report = engine.open(&mut Session::new(1)).battle(&Matchup::new(["ann"], [bo])).unwrap();
    // In each of two rounds Bo falls, rises with all 1 of his health, pokes for nothing, and then has his turn.
    assert_eq!((report.outcome, report.attacker.total, report.defender.total), (Outcome::Draw, 6.0, 1.0));
}

#[test]
fn declared_hooks_run_by_priority_and_then_skills_buffs_and_the_rules() {
    let data = r#"[
      { "Kind": "hook", "Id": "sign", "Parameters": { "text": "string" }, "Answer": "chained" },
      { "Kind": "hook", "Id": "claim", "Answer": "first", "Returns": "string" },
      { "Kind": "skill", "Items": [{ "Id": "s", "Behavior": "signer" }, { "Id": "late", "Behavior": "signer", "Priority": -1 },
        { "Id": "n", "Behavior": "hosts" }] },
      { "Kind": "buff", "Items": [{ "Id": "b", "Behavior": "signer" }, { "Id": "early", "Behavior": "signer", "Priority": 2 }] },
      { "Kind": "item", "Id": "i", "Behavior": "signer", "Priority": 1 }
    ]"#;
    let patch = r#"{ "Id": "ann", "Skills": ["late", "s", "n"], "Buffs": ["b", "early"], "Equipment": ["i"] }"#;
    let signer = "return { sign = function(self, _, text) return text .. ' ' .. self.id end,
                           claim = function(self) return self.id end }";
    let rules = "
        function rules:sign(_, text) return text .. ' rules' end
        function rules:on_battle_start(ctx)
          ctx:log(ctx:entity('ann'):call('sign', '>'))
          ctx:log(ctx:entity('bo'):call('sign', '>'))
          ctx:log(ctx:entity('ann'):call('claim'), ctx:entity('bo'):call('claim'), ctx:call('claim'))
        end";
    let hosts = Behavior::new().on("sign", |_, text: String| Ok(text + " native"));
    let files = [("data.json", data), ("patches/character.json", patch), ("signer.lua", signer)];
    let report = fight(duel(rules, &files).behavior("hosts", hosts));
    assert_eq!(logged(&report.events), ["> early i s native b rules late", "> rules", "early nil early"]);
}

#[test]
fn a_wrong_answer_to_a_declared_hook_is_the_fault_of_whoever_gave_it() {
    let data = r#"[{ "Kind": "hook", "Id": "modify_pace", "Parameters": { "pace": "number" }, "Answer": "chained" },
                   { "Kind": "skill", "Id": "odd" }]"#;
    let files = [
        ("data.json", data),
        ("patches/character.json", r#"{ "Id": "ann", "Skills": ["odd"] }"#),
        ("odd.lua", "return { modify_pace = function() return 'fast' end,\n modify_pase = function() end }"),
    ];
    let builder =
        duel("function rules:on_battle_start(ctx) ctx:log(ctx:entity('ann'):call('modify_pace', 3)) end", &files);
    let [misspelt] = &builder.clone().load().diagnostics()[..] else { panic!("one warning") };
    assert!(misspelt.hint().unwrap().contains("`modify_pace`"), "{misspelt}");
    let report = fight(builder);
    assert_eq!(logged(&report.events), ["3"]);
    assert!(report.diagnostics[0].file().unwrap().ends_with("odd.lua"), "{:?}", report.diagnostics);
}

#[test]
fn a_hook_that_a_question_leads_to_may_only_read() {
    let files = [
        ("data.json", r#"[{ "Kind": "hook", "Id": "peek" }, { "Kind": "skill", "Id": "sly" }]"#),
        ("patches/character.json", r#"{ "Id": "ann", "Skills": ["sly"] }"#),
        ("sly.lua", "return { peek = function(self) self.owner:heal(5) end }"),
    ];
    let report = fight(duel("function rules:allow_use() self.owner:call('peek') end", &files));
    assert!(report.diagnostics[0].message().contains("only being asked"), "{:?}", report.diagnostics);
    assert_eq!(report.attacker.total, 8.0);
}

#[test]
fn what_a_script_explains_follows_the_engines_own_steps() {
    let rules = "
        function rules:roll_damage(ctx, hit) return ctx:explain('tripled', rules.super.roll_damage(self, ctx, hit) * 3) end
        function rules:reduce_damage(ctx, amount) return amount - 1 end";
    let report = fight(duel(rules, &[]));
    let Some(Event::Damaged { steps, .. }) = report.events.iter().find(|event| matches!(event, Event::Damaged { .. }))
    else {
        panic!("no damage")
    };
    let steps: Vec<(&str, f64)> = steps.iter().map(|step| (step.label.as_str(), step.value)).collect();
    assert_eq!(steps, [("1", 1.0), ("tripled", 3.0), ("Default", 2.0)]);
}

#[test]
fn only_the_last_attempts_writes_reach_the_story() {
    let rules = "
        function rules:on_battle_start(ctx)
          ctx.story.gold = ctx.story.gold + ctx.attempt
          ctx.story['try' .. ctx.attempt] = true
          self.saved.fights = (self.saved.fights or 0) + 1
          ctx:log(self.saved.fights)
        end
        function rules:on_battle_end(ctx) return ctx.attempt == 1 and 'RETRY' or nil end";
    let engine = clean(duel(rules, &[]).load());
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.set_flag("gold", 10.0);
    let matchup = Matchup::new(["ann"], ["bo"]);
    game.battle(&matchup).unwrap();
    assert_eq!(
        [game.flag("gold"), game.flag("try1"), game.flag("try2")],
        [12.0.into(), skillforge::Value::Unset, true.into()]
    );
    assert_eq!(logged(&game.battle(&matchup).unwrap().events), ["2", "2"]);
}

#[test]
fn steps_and_questions_also_run_in_real_time_and_outside_a_battle() {
    let data = r#"[{ "Kind": "ability", "Id": "echo", "Targets": "others", "Team": "enemy", "Behavior": "echo" }]"#;
    let echo = "return {
      on_use = function(self, ctx, targets) ctx:ask({ unit = self.owner, options = { { label = 'x', value = 3 } } }, 'hit', targets[1]) end,
      hit = function(self, ctx, answer, target) target:damage(answer.value) end }";
    let files = [
        ("data.json", data),
        ("echo.lua", echo),
        ("patches/character.json", r#"{ "Id": "ann", "Abilities": ["echo"] }"#),
    ];
    let engine = clean(duel("", &files).load());
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.use_ability("ann", "echo", Some("bo")).unwrap();
    assert_eq!(game.health("bo").unwrap(), 7.0);
    game.start_fight(&Matchup::new(["ann"], ["bo"]).real_time()).unwrap();
    game.cast(skillforge::Place::attacker(1), "echo", &[skillforge::Place::defender(1)], None).unwrap();
    assert_eq!(game.fight().unwrap().units[1].health.current, 7.0);
}

#[test]
fn a_simulation_counts_a_skill_that_answers_only_a_declared_hook() {
    let data = r#"[
      { "Kind": "hook", "Id": "on_bell" },
      { "Kind": "skill", "Id": "chime" },
      { "Kind": "character", "Id": "cy", "Extends": "ann", "Skills": ["chime"] }
    ]"#;
    let chime = "return { on_bell = function(self, ctx) ctx:enemies()[1]:damage(1) end }";
    let rules = "function rules:on_round_start(ctx) ctx:call('on_bell') end";
    let engine = crate::support::clean(duel(rules, &[("data.json", data), ("chime.lua", chime)]).load());
    let matchup = skillforge::Matchup::new(["cy"], ["bo"]);
    let report = engine.open(&mut skillforge::Session::new(1)).simulate(&matchup, 10).unwrap();
    assert_eq!(report.skills[0].fired, Some(1.0));
}

#[test]
fn the_listeners_of_a_hook_are_the_units_on_the_field_that_hold_an_answer() {
    let data = r#"[{ "Kind": "hook", "Id": "on_bell" }, { "Kind": "buff", "Id": "ears" }]"#;
    let rules = "function rules:on_battle_start(ctx)
        local function count() ctx:log('%d %s', #ctx:listeners('on_bell'), ctx:listeners('on_bell')[1] or 'nobody') end
        count()
        ctx:entity('bo'):add_buff('ears'); count()
        ctx:entity('ann'):add_buff('ears'); count()
        ctx:entity('ann'):bench(); count()
      end";
    let report = fight(duel(rules, &[("data.json", data), ("ears.lua", "return { on_bell = function() end }")]));
    assert_eq!(logged(&report.events), ["0 nobody", "1 Bo", "2 Ann", "1 Bo"]);
}

#[test]
fn one_id_is_looked_up_in_two_kinds_by_turns() {
    let data = r#"{ "Kind": "buff", "Id": "poke", "Name": "Poked" }"#;
    let rules = "function rules:on_round_start(ctx)
        ctx:log(ctx:lookup('ability', 'poke').Damage, ctx:lookup('buff', 'poke').Name, ctx:lookup('skill', 'poke') == nil)
      end";
    assert_eq!(logged(&fight(duel(rules, &[("data.json", data)])).events), ["1 Poked true"; 2]);
}

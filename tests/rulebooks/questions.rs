//! Questions, as a host and as the policies answer them.

use skillforge::{Choice, Matchup, Place, Session, Side};

use crate::support::{clean, json};
use crate::{duel, fight, logged};

const PICK: &str = "
    function rules:play_round(ctx)
      local ann, bo = ctx:entity('ann'), ctx:entity('bo')
      local options = { { label = 'Run', refusal = 'the door is shut' }, { label = 'Wait', value = { 7 } }, 'poke', ann }
      ctx:ask({ { unit = ann, prompt = 'Now?', options = options }, { unit = bo, options = { 'poke' }, pass = true } }, 'take', 'data')
    end
    function rules:take(ctx, answers, data)
      local first = answers[1]
      ctx:log(first.number, first.label, first.value, first.ability, first.target, answers[2].passed, data)
    end";

fn both_played() -> Matchup {
    Matchup::new(["ann"], ["bo"]).played_by_host(Side::Attacker).played_by_host(Side::Defender)
}

#[test]
fn a_host_answers_by_number_or_by_ability_and_a_refusal_costs_nothing() {
    let engine = clean(duel(PICK, &[]).load());
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.start_fight(&both_played()).unwrap();
    let decision = game.fight().unwrap().decision.unwrap();
    let names: Vec<&str> = decision.options.iter().map(|option| option.name.as_str()).collect();
    assert_eq!(
        (decision.prompt.as_deref(), decision.pass, names),
        (Some("Now?"), false, vec!["Run", "Wait", "Poke", "Ann"])
    );
    let refused = [
        (Choice::option(1, []), "prevented"),
        (Choice::option(5, []), "option"),
        (Choice::option(0, []), "option"),
        (Choice::Pass, "option"),
        (Choice::Sneak, "option"),
        (Choice::ability("poke", [Place::attacker(1)]), "target"),
    ];
    for (choice, code) in refused {
        assert_eq!(game.decide(&choice).unwrap_err().code(), Some(code), "{choice:?}");
    }
    for choice in [Choice::option(2, []), Choice::Pass, Choice::ability("poke", []), Choice::option(1, [])] {
        game.decide(&choice).unwrap();
    }
    assert_eq!(logged(&game.take_events()), ["2 Wait [7] nil nil true data", "3 nil nil poke Bo nil data"]);
}

#[test]
fn the_second_to_answer_sees_nothing_of_the_first_answer() {
    let engine = clean(duel(PICK, &[]).load());
    let seen_after = |number| {
        let mut session = Session::new(1);
        let mut game = engine.open(&mut session);
        game.start_fight(&both_played()).unwrap();
        game.decide(&Choice::option(number, [])).unwrap();
        (json(&game.fight()), json(&game.take_events()))
    };
    assert_eq!(seen_after(2), seen_after(3));
}

#[test]
fn the_built_in_policy_takes_what_hurts_and_a_script_may_pick_by_number() {
    assert_eq!(logged(&fight(duel(PICK, &[])).events)[0], "3 nil nil poke Bo nil data");
    let picky = format!(
        "{PICK}\nfunction rules:choose(_, decision) return decision.prompt == 'Now?' and {{ option = 4 }} or nil end"
    );
    assert_eq!(logged(&fight(duel(&picky, &[])).events)[0], "4 nil nil nil Ann true data");
}

#[test]
fn the_random_policy_takes_each_open_option_equally_often() {
    let engine = clean(duel(PICK, &[]).load());
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    let mut counts = [0.0_f64; 5];
    for _ in 0..450 {
        let report = game.battle(&Matchup::new(["ann"], ["bo"]).policy("random")).unwrap();
        for line in logged(&report.events) {
            counts[line[..1].parse::<usize>().unwrap()] += 1.0;
            counts[0] += f64::from(line.contains("true"));
        }
    }
    // Of 900 answers, 450 ± 15 pass, and 300 ± 14 take each open option.
    assert_eq!(counts[1], 0.0);
    assert!(
        (counts[0] - 450.0).abs() < 60.0 && counts[2..].iter().all(|count| (count - 300.0).abs() < 56.0),
        "{counts:?}"
    );
    let unknown = game.battle(&Matchup::new(["ann"], ["bo"]).policy("randm")).unwrap_err();
    assert!(unknown.hint().unwrap().contains("random"), "{unknown}");
}

#[test]
fn the_rules_can_list_other_abilities_than_a_unit_has() {
    let data = r#"[{ "Kind": "ability", "Id": "smash", "Damage": 4, "DamageType": "physical" }]"#;
    let rules = "function rules:list_abilities(ctx, unit) return unit.id == 'ann' and { 'smash', 'smash' } or {} end";
    let report = fight(duel(rules, &[("data.json", data)]));
    assert_eq!((report.attacker.total, report.defender.total), (10.0, 2.0));
}

#[test]
fn options_are_in_the_order_of_their_numbers_and_close_their_gaps() {
    let rules = "function rules:play_round(ctx)
        local options = {}
        for _, number in { 40, 7, 900, 13, 2.5 } do options[number] = { label = tostring(number) } end
        ctx:ask({ unit = ctx:entity('ann'), options = options }, 'play_round')
      end";
    let engine = clean(duel(rules, &[]).load());
    let mut session = Session::new(1);
    let mut game = engine.open(&mut session);
    game.start_fight(&both_played()).unwrap();
    let options = game.fight().unwrap().decision.unwrap().options;
    assert_eq!(options.iter().map(|option| option.name.as_str()).collect::<Vec<_>>(), ["2.5", "7", "13", "40", "900"]);
}

#[test]
fn a_turn_offers_sneaking_unless_the_ruleset_has_none() {
    for (patch, has_sneaking) in [("[]", true), (r#"{ "Id": "default", "Sneaking": false }"#, false)] {
        let engine = clean(duel("", &[("patches/ruleset.json", patch)]).load());
        let mut session = Session::new(1);
        let mut game = engine.open(&mut session);
        game.start_fight(&both_played()).unwrap();
        assert_eq!(game.fight().unwrap().decision.unwrap().sneak, has_sneaking);
        let refusal = game.decide(&Choice::Sneak).err();
        assert_eq!(refusal.as_ref().and_then(|refusal| refusal.code()), (!has_sneaking).then_some("option"));
        let view = game.fight().unwrap();
        assert_eq!(view.units[0].sneaking, has_sneaking);
        assert_eq!(view.decision.unwrap().unit.id, if has_sneaking { "bo" } else { "ann" });
    }
}

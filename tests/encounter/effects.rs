//! Effects, statuses and how they stack.

use serde_json::{Value, json};
use skillforge::{Choice, Matchup, Point};

use crate::bout::*;
use crate::support;

fn hit_with(id: &str, effect: Value) -> Value {
    json!({"Id": id, "Damage": 10, "DamageType": "physical", "EndsTurn": false, "Effects": [effect]})
}

fn giving(id: &str, effect: Value) -> Value {
    json!({"Id": id, "EndsTurn": false, "Effects": [effect]})
}

/// The user has every ability, and the target the first.
fn holding(abilities: &[Value]) -> Bout {
    let ids: Vec<&str> = abilities.iter().map(|ability| ability["Id"].as_str().unwrap()).collect();
    Bout::of(json!({"ability": abilities})).turns([unit("user", &ids).stat("INT", 3.0)], [unit("target", &ids[..1])])
}

#[test]
fn damage_over_time_takes_the_output_a_formula_or_a_flat_value_and_is_not_reduced() {
    let ticks = |how_much: &str, amount: Value| {
        let effect = json!({"Category": "damage_over_time", "HowMuch": how_much, "Amount": amount, "Turns": 2});
        let bout = Bout::of(json!({"ability": [hit_with("it", effect)]}));
        let mut bout =
            bout.turns([unit("user", &["it"]).stat("INT", 3.0)], [dummy().stat("DR", 50.0).stat("Armour", 9.0)]);
        bout.uses("it", &[D1]);
        amounts(&bout.passes(8), "damaged")
    };
    assert_eq!(ticks("ability_output", Value::Null), [10.0, 10.0]);
    assert_eq!(ticks("formula", json!("2*INT")), [6.0, 6.0]);
    assert_eq!(ticks("flat_value", json!(4)), [4.0, 4.0]);
}

#[test]
fn healing_over_time_takes_the_abilitys_healing() {
    let mut bout =
        Bout::of_ability(json!({"HpCost": 50, "Healing": 5, "Effects": [{"Category": "heal_over_time", "Turns": 3}]}))
            .against(dummy());
    bout.uses("it", &[]);
    bout.passes(10);
    assert_eq!(bout.healths()[0], 70.0);
}

#[test]
fn the_target_gets_an_effect_with_each_hit_and_the_user_once() {
    let tick = |on: &str| json!({"On": on, "Category": "damage_over_time", "Amount": 1, "Turns": 1});
    let mut bout =
        Bout::of_ability(json!({"AttackRolls": 3, "Effects": [tick("target"), tick("user")]})).against(dummy());
    bout.uses("it", &[D1]);
    bout.passes(10);
    assert_eq!(bout.healths(), [99.0, 97.0]);
}

#[test]
fn stat_buffs_and_debuffs_last_their_turns() {
    for (category, changed) in [("stat_buff", 7.0), ("stat_debuff", 13.0)] {
        let change = giving("change", json!({"Category": category, "Stat": "DR", "Amount": "INT", "Turns": 1}));
        let mut bout = holding(&[change, json!({"Id": "hit", "Damage": 10, "DamageType": "physical"})]);
        bout.uses("change", &[D1]);
        assert_eq!(amounts(&bout.uses("hit", &[D1]), "damaged"), [changed]);
        bout.passes(1);
        assert_eq!(amounts(&bout.uses("hit", &[D1]), "damaged"), [10.0]);
    }
}

#[test]
fn the_same_effect_adds_its_turns_and_different_abilities_stay_apart() {
    let own = |id: &str| giving(id, json!({"Category": "damage_over_time", "Amount": 3, "Turns": 2}));
    let ready_made = |id: &str| giving(id, json!({"Behavior": "drip", "Turns": 2}));
    let ticks = |uses: [&str; 2]| {
        let content = json!({"ability": [own("a"), own("b"), ready_made("c"), ready_made("d")], "buff": [{"Id": "drip", "DamagePerTurn": 3}]});
        let mut bout = Bout::of(content).turns([unit("user", &["a", "b", "c", "d"])], [dummy()]);
        uses.iter().for_each(|ability| drop(bout.uses(ability, &[D1])));
        [(); 5].map(|()| amounts(&bout.passes(2), "damaged").iter().sum::<f64>())
    };
    assert_eq!(ticks(["a", "a"]), [3.0, 3.0, 3.0, 3.0, 0.0]);
    assert_eq!(ticks(["a", "b"]), [6.0, 6.0, 0.0, 0.0, 0.0]);
    assert_eq!(ticks(["c", "d"]), [3.0, 3.0, 3.0, 3.0, 0.0]);
}

/// Damage taken and buffs left when a target gets a hit, a poison and a root, with a utility effect before or after.
fn protected(effect: Value, first: bool) -> (f64, String) {
    let mut nasty = hit_with("nasty", json!({"Behavior": "rooted"}));
    nasty["Statuses"] = json!(["burning"]);
    let mut bout = holding(&[nasty, giving("help", effect)]);
    for ability in if first { ["help", "nasty"] } else { ["nasty", "help"] } {
        bout.uses(ability, &[D1]);
    }
    let harmful: Vec<String> =
        bout.buffs(D1).into_iter().filter(|buff| ["Rooted 1", "Burning 1"].contains(&buff.as_str())).collect();
    (100.0 - bout.healths()[1], harmful.join(", "))
}

#[test]
fn utility_effects_by_category_and_ready_made() {
    let cases = [
        ("no_damage", true, 0.0, "Rooted 1, Burning 1"),
        ("no_dots", true, 10.0, "Rooted 1"),
        ("no_debuffs", true, 10.0, ""),
        ("remove_all_debuffs", false, 10.0, ""),
        ("remove_all_dots", false, 10.0, "Rooted 1"),
    ];
    for (name, first, lost, left) in cases {
        for key in ["Category", "Behavior"] {
            assert_eq!(protected(json!({key: name}), first), (lost, left.into()), "{key} {name}");
        }
    }
    assert_eq!(protected(json!({"Behavior": "damage_immunity"}), true).0, 0.0);
    assert_eq!(protected(json!({"Behavior": "purge_debuffs"}), false).1, "");
    assert_eq!(protected(json!({"Behavior": "fortify"}), true).0, 7.0);
    assert_eq!(protected(json!({"Behavior": "hard_shield"}), true).0, 0.0);
}

#[test]
fn double_damage_and_life_drain() {
    let abilities = [
        json!({"Id": "hit", "Damage": 10, "DamageType": "physical", "HpCost": 50}),
        giving("double", json!({"Behavior": "double_damage"})),
        giving("drain", json!({"Behavior": "life_drain"})),
    ];
    let mut bout = holding(&abilities);
    bout.uses("double", &[]);
    bout.uses("drain", &[]);
    bout.uses("hit", &[D1]);
    assert_eq!(bout.healths(), [60.0, 80.0]);
}

#[test]
fn a_stun_costs_exactly_its_turns() {
    let mut bout = holding(&[giving("it", json!({"Behavior": "stun", "Turns": 2}))]);
    bout.uses("it", &[D1]);
    assert_eq!(each(&bout.passes(3), "turn_skipped", "reason"), ["Stun", "Stun"]);
    assert_eq!(bout.decision().unit.place(), Some(D1));
}

#[test]
fn roots_and_inverted_controls_act_on_movement() {
    let moved = |buff: &str| {
        let bout = Bout::of(json!({"ability": [giving("it", json!({"Behavior": buff}))]}));
        let mut bout = bout.turns([unit("me", &["it"]).at(1.0, 1.0)], [dummy()]);
        bout.uses("it", &[]);
        bout.decide(Choice::move_to(Point::new(3.0, 0.0))).map(|_| bout.unit(A1).position.unwrap())
    };
    assert_eq!(moved("rooted"), Err("movement".into()));
    assert_eq!(moved("inverted_controls"), Ok(Point::new(-1.0, 2.0)));
}

fn inflicted(status: Value, hits: u32, enabled: bool) -> Bout {
    let ability = json!({"Id": "it", "AttackRolls": hits, "Statuses": [status]});
    let mut bout =
        Bout::of(json!({"ability": [ability], "ruleset": [{"Id": "default", "Statuses": enabled}]})).against(dummy());
    bout.uses("it", &[D1]);
    bout
}

#[test]
fn statuses_stack_by_hits_up_to_their_most() {
    let stacks = |status: Value, hits| inflicted(status, hits, true).buffs(D1).join("");
    assert_eq!(stacks(json!({"Status": "bleeding", "Stacks": 2}), 2), "Bleeding 2");
    assert_eq!(stacks(json!({"Status": "bleeding", "Stacks": 2, "ForEveryHit": true}), 2), "Bleeding 4");
    assert_eq!(stacks(json!({"Status": "bleeding", "Stacks": 2, "ForEveryHit": true}), 5), "Bleeding 6");
    assert_eq!(stacks(json!({"Status": "bleeding", "HitsNeeded": 3}), 2), "");
    assert_eq!(stacks(json!({"Status": "bleeding", "HitsNeeded": 3}), 3), "Bleeding 1");
    assert!(inflicted(json!("bleeding"), 1, false).buffs(D1).is_empty());
}

#[test]
fn most_statuses_lose_a_stack_each_turn() {
    let mut burning = inflicted(json!({"Status": "burning", "Stacks": 3}), 1, true);
    assert_eq!(amounts(&burning.passes(10), "damaged"), [6.0, 4.0, 2.0]);
    let mut maimed = inflicted(json!("maimed"), 1, true);
    maimed.passes(10);
    assert_eq!(maimed.buffs(D1), ["Maimed 1"]);
}

#[test]
fn statuses_end_with_the_fight_even_when_wounds_stay() {
    let content = json!({
        "ability": [{"Id": "it", "Damage": 1, "DamageType": "physical", "Statuses": ["maimed"], "Effects": [{"Behavior": "rooted", "Turns": 9}]}],
        "character": [{"Id": "hero", "Health": 10}],
        "ruleset": [{"Id": "default", "RestoreAllies": false, "MaxRounds": 2}],
    });
    let mut bout = Bout::of(content);
    let mut game = bout.engine.open(&mut bout.session);
    game.battle(&Matchup::new([skillforge::Fighter::entity("hero")], [unit("foe", &["it"])])).unwrap();
    assert_eq!(
        (game.health("hero").unwrap(), game.stacks("hero", "maimed").unwrap(), game.stacks("hero", "rooted").unwrap()),
        (8.0, 0, 1)
    );
}

#[test]
fn a_stacking_poison_and_a_heal_in_json_alone_are_tested_from_a_scenario() {
    let data = r#"[
      { "Kind": "buff", "Id": "poison", "DamagePerTurn": 2, "MaxStacks": 3, "StacksLostPerTurn": 1 },
      { "Kind": "ability", "Id": "sting", "Statuses": [{ "Status": "poison", "Stacks": 2 }] },
      { "Kind": "ability", "Id": "mend", "Healing": "[MEDd4:max]", "ManaCost": 1 },
      { "Kind": "character", "Items": [{ "Id": "bee", "Health": 5 }, { "Id": "monk", "Health": 30, "Mana": 1, "MED": 2 }] }
    ]"#;
    let scenario = r#"
        ability.use who=bee ability=sting target=monk
        ability.use who=bee ability=sting target=monk
        expect "stacks(monk, poison) == 3"
        clock.advance seconds=10
        expect "health(monk) == 30 - 6 - 4 - 2 && stacks(monk, poison) == 0"
        ability.use who=monk ability=mend
        ability.use who=monk ability=mend
        expect "health(monk) == 26"
    "#;
    let events: Vec<Value> =
        support::play(support::builder(&[("data.json", data)]), scenario).iter().map(support::json).collect();
    assert_eq!(each(&events, "expectation", "passed"), [true; 3]);
    assert_eq!(each(&events, "ability_refused", "reason"), ["Mend costs 1 mana, and Monk has 0"]);
}

#[test]
fn the_same_confusion_works_on_a_player_an_enemy_and_a_summon() {
    let content = json!({
        "ability": [
            {"Id": "bite", "Damage": 3, "DamageType": "physical"},
            {"Id": "call", "Affects": [{"type": "summon", "character": "wolf"}]},
            {"Id": "daze", "Affects": [{"type": "effect_applicator", "effect": "confusion"}]},
        ],
        "character": [{"Id": "wolf", "Health": 100, "Abilities": ["bite"]}],
    });
    for (victim, meant) in [(A1, D1), (D1, A1), (A2, D1)] {
        let mut bout = Bout::of(content.clone())
            .real_time([unit("player", &["bite", "call", "daze"])], [unit("enemy", &["bite"])]);
        bout.step(|game| game.cast(A1, "call", &[], None)).unwrap();
        bout.step(|game| game.cast(A1, "daze", &[victim], None)).unwrap();
        assert_eq!(bout.buffs(victim), ["Confusion 1"]);
        let bitten = |bout: &mut Bout| {
            let events = bout.dice(10, &[1]).step(|game| game.cast(victim, "bite", &[meant], None)).unwrap();
            let target = &each(&events, "damaged", "target")[0];
            target["side"] == meant.side.name() && target["slot"] == meant.slot
        };
        assert!(!bitten(&mut bout), "{victim:?} is confused");
        bout.waits(2000);
        assert!(bitten(&mut bout), "{victim:?} has come round");
    }
}

#[test]
fn a_stat_buff_keeps_its_sign_and_a_debuff_never_raises() {
    let change = |category: &str, amount: &str| {
        let effect = json!({"Category": category, "Stat": "DR", "Amount": amount});
        let hit = json!({"Id": "hit", "Damage": 50, "DamageType": "physical"});
        let bout = Bout::of(json!({"ability": [giving("it", effect), hit]}));
        let mut bout = bout.turns([unit("user", &["it", "hit"]).stat("Level", 4.0)], [dummy().stat("DR", 20.0)]);
        bout.uses("it", &[D1]);
        30.0 - amounts(&bout.uses("hit", &[D1]), "damaged")[0]
    };
    assert_eq!([change("stat_buff", "lvl"), change("stat_buff", "lvl-10")], [4.0, -6.0]);
    assert_eq!(["lvl", "-4", "-1+lvl", "lvl-10"].map(|amount| change("stat_debuff", amount)), [-4.0, -4.0, -3.0, 0.0]);
}

#[test]
fn no_debuffs_keeps_off_a_scripts_debuff_and_not_its_buff() {
    let change = |id: &str, by: i32| json!({"Id": id, "EndsTurn": false, "Affects": [{"type": "stat_modifier", "stat": "Armour", "damage": by}]});
    let drain = giving("drain", json!({"Category": "stat_buff", "Stat": "Armour", "Amount": -5}));
    let ward = giving("ward", json!({"Category": "no_debuffs"}));
    let mut bout = holding(&[ward, change("sap", -3), change("aid", 3), drain]);
    bout.uses("ward", &[D1]);
    assert_eq!(each(&bout.uses("sap", &[D1]), "buff_resisted", "name"), ["Armour down"]);
    assert_eq!(each(&bout.uses("drain", &[D1]), "buff_resisted", "name"), ["Drain"]);
    assert_eq!(each(&bout.uses("aid", &[D1]), "buff_applied", "name"), ["Armour up"]);
}

#[test]
fn an_abilitys_purge_tells_only_of_what_it_removed() {
    let mut bout = holding(&[
        giving("stun", json!({"Behavior": "stun"})),
        giving("cure", json!({"Category": "remove_all_debuffs"})),
    ]);
    bout.uses("stun", &[D1]);
    let events = bout.uses("cure", &[D1]);
    assert_eq!(
        (each(&events, "buff_applied", "buff").len(), each(&events, "buff_removed", "buff")),
        (0, vec![json!("stun")])
    );
}

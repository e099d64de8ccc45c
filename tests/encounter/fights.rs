//! Rounds, outcomes, the default policy, and reloads in the middle of a fight.

use serde_json::{Value, json};
use skillforge::{Choice, Engine, Fighter, Matchup, Outcome, Point, Session};

use crate::bout::*;
use crate::support::{self, Folder};

fn strike(id: &str, damage: u32) -> Value {
    json!({"Id": id, "Damage": damage, "DamageType": "physical"})
}

#[test]
fn rounds_go_by_initiative_and_advance_the_clock_and_run_out_in_a_draw() {
    let content = json!({"ability": [strike("it", 1)], "ruleset": [{"Id": "default", "Initiative": "AGI", "RoundMs": 250, "MaxRounds": 2}]});
    let (engine, mut session) = (Bout::of(content).engine, Session::new(1));
    let mut game = engine.open(&mut session);
    let quick = |id: &str, agility| unit(id, &["it"]).stat("AGI", agility);
    let report =
        game.battle(&Matchup::new([quick("slow", 1.0), quick("fast", 9.0)], [quick("middling", 5.0)])).unwrap();
    let events: Vec<Value> = report.events.iter().map(support::json).collect();
    assert_eq!(each(&events, "turn_started", "unit"), ["fast", "middling", "slow", "fast", "middling", "slow"]);
    assert_eq!((report.outcome, report.attacker.total, report.defender.total), (Outcome::Draw, 198.0, 96.0));
    assert_eq!(game.now().as_millis(), 500);
}

#[test]
fn a_side_with_nobody_standing_loses() {
    let engine = Bout::of(json!({"ability": [strike("big", 50), strike("small", 30)]})).engine;
    let fought = |left: &str, right: &str| {
        let report = engine
            .open(&mut Session::new(1))
            .battle(&Matchup::new([unit("a", &[left])], [unit("d", &[right])]))
            .unwrap();
        (report.outcome, report.attacker.total, report.defender.total)
    };
    assert_eq!(fought("big", "small"), (Outcome::Win, 70.0, 0.0));
    assert_eq!(fought("small", "big"), (Outcome::Loss, 0.0, 40.0));
}

#[test]
fn a_character_lines_up_on_whichever_side_it_fights() {
    let content = json!({"ability": [strike("it", 1)], "character": [{"Id": "archer", "Health": 9, "LineUp": 8}], "ruleset": [{"Id": "default", "StartDistance": 4}]});
    let mut bout = Bout::of(content).turns(["archer".into(), unit("plain", &["it"])], ["archer".into()]);
    let places: Vec<_> = bout.view().units.iter().map(|unit| unit.position.unwrap()).collect();
    assert_eq!(places, [Point::new(-8.0, -1.0), Point::new(-2.0, 1.0), Point::new(8.0, 0.0)]);
}

/// What the default policy does first with these abilities, having lost so much health.
fn chosen<const D: usize>(abilities: &[&str], lost: u32, foes: [Fighter; D]) -> Vec<String> {
    let content = json!({"ability": [
        strike("jab", 5),
        strike("smash", 9),
        {"Id": "sword", "Damage": 20, "DamageType": "physical", "RangeType": "melee"},
        {"Id": "bow", "Damage": 4, "DamageType": "ranged", "MinRange": 4},
        {"Id": "bomb", "Damage": 4, "DamageType": "magical", "Radius": 2, "Team": "either"},
        {"Id": "cannon", "Damage": 30, "DamageType": "ranged", "NeedsCharge": true},
        {"Id": "mend", "Healing": 10},
        {"Id": "purge", "Effects": [{"Behavior": "purge_debuffs"}]},
        {"Id": "shield", "Effects": [{"Behavior": "fortify"}]},
        {"Id": "curse", "Affects": [{"type": "effect_applicator", "effect": "rooted"}]},
        {"Id": "hurt", "HpCost": lost, "EndsTurn": false, "CooldownTurns": 9},
    ]});
    let mut bout = Bout::of(content).turns([unit("me", abilities).ability("hurt").at(0.0, 0.0)], foes);
    bout.uses("hurt", &[]);
    let mut deeds = Vec::new();
    while bout.decision().unit.place() == Some(A1) {
        for event in bout.decide(Choice::Auto).unwrap() {
            let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
            match text(&event["type"]).as_str() {
                "ability_used" => {
                    deeds.push(format!("{} {}", text(&event["ability"]), text(&event["targets"][0]["unit"])))
                }
                kind @ ("moved" | "charging") => deeds.push(kind.to_owned()),
                _ => {}
            }
        }
    }
    deeds
}

#[test]
fn the_default_policy_plays_sensibly() {
    let foe = |x| [unit("foe", &[]).at(x, 0.0)];
    let pair = |apart| [unit("strong", &[]).at(9.0, 0.0), unit("weak", &[]).stat("Health", 50.0).at(9.0, apart)];
    assert_eq!(chosen(&["jab", "smash"], 0, pair(1.0)), ["smash weak"]);
    assert_eq!(chosen(&["jab", "bomb"], 0, pair(1.0)), ["bomb strong"]);
    assert_eq!(chosen(&["jab", "bomb"], 0, pair(5.0)), ["jab weak"]);
    assert_eq!(chosen(&["jab", "sword"], 0, foe(6.0)), ["moved", "sword foe"]);
    assert_eq!(chosen(&["jab", "sword"], 0, foe(20.0)), ["jab foe"]);
    assert_eq!(chosen(&["sword"], 0, foe(20.0)), ["moved"]);
    assert_eq!(chosen(&["bow"], 0, foe(1.0)), ["moved", "bow foe"]);
    assert_eq!(chosen(&["jab", "cannon"], 0, foe(9.0)), ["charging"]);
    assert_eq!(chosen(&["smash", "mend"], 10, foe(9.0)), ["smash foe"]);
    assert_eq!(chosen(&["smash", "mend"], 70, foe(9.0)), ["mend me"]);
    assert_eq!(chosen(&["shield"], 0, foe(9.0)), ["shield me"]);
    assert_eq!(chosen(&["curse"], 0, foe(9.0)), ["curse foe"]);
    assert_eq!(chosen(&["mend", "purge"], 0, foe(9.0)), [""; 0]);
}

fn on_disk(damage: u32, with_slash: bool) -> String {
    let slash =
        json!({"Id": "slash", "Damage": damage, "DamageType": "physical", "CanBeBlocked": true, "EndsTurn": false});
    let block = json!({"Id": "block", "Reaction": true, "BlocksAllDamage": true});
    let venom = json!({"Id": "venom", "CooldownTurns": 5, "EndsTurn": false, "Effects": [{"Category": "dot", "Amount": 2, "Turns": 2}]});
    json!({"Kind": "ability", "Items": if with_slash { vec![slash, block, venom] } else { vec![block, venom] }})
        .to_string()
}

#[test]
fn a_paused_fight_takes_a_reload_and_keeps_its_state() {
    let folder = Folder::with(&[("mods/m/abilities.json", &on_disk(10, true))]);
    let bout = Bout::on(support::clean(Engine::builder().mods_dir(folder.path("mods")).load()));
    let mut bout = bout.turns([unit("me", &["slash", "venom"])], [unit("foe", &["block"])]);
    let reload = |bout: &mut Bout, text: String| {
        folder.write("mods/m/abilities.json", text);
        assert!(bout.engine.reload().applied);
    };
    bout.uses("venom", &[D1]);
    bout.uses("slash", &[D1]);
    reload(&mut bout, on_disk(25, true));
    assert_eq!(amounts(&bout.passes(1), "damaged"), [25.0], "the blow that was in the air");
    assert_eq!(bout.attempt("venom", &[D1]).unwrap_err(), "cooldown");

    bout.uses("slash", &[D1]);
    reload(&mut bout, on_disk(25, false));
    let mut game = bout.engine.open(&mut bout.session);
    for _ in 0..7 {
        game.decide(&Choice::Pass).unwrap();
    }
    assert_eq!(game.fight().unwrap().units[1].health.current, 71.0, "a blow that is no longer defined never lands");
}

#[test]
fn the_policy_steps_back_into_an_abilitys_range_band() {
    let bow = json!({"Damage": 4, "DamageType": "ranged", "RangeBands": {"medium": 1}});
    let matchup = Matchup::new([unit("archer", &["it"]).at(0.0, 0.0)], [dummy().at(3.0, 0.0)]);
    let events = Bout::of_ability(bow).step(|game| game.start_fight(&matchup)).unwrap();
    assert_eq!(amounts(&events, "damaged").len(), 25);
}

//! What a simulation says of each unit's abilities.

use std::collections::BTreeMap;

use skillforge::lab::AbilityRate;
use skillforge::{Engine, Event, Matchup, Session, SimOptions, SimReport, UnitRef};

use crate::support::{self, assert_near, json};
use crate::{RANGE, duel, example, folder};

fn simulate(engine: &Engine, matchup: &Matchup, battles: u64) -> SimReport {
    engine.open(&mut Session::new(0)).simulate(matchup, battles).unwrap()
}

fn row<'a>(report: &'a SimReport, ability: &str) -> &'a AbilityRate {
    report.abilities.iter().find(|row| row.ability == ability).unwrap()
}

#[test]
fn damage_leaves_out_overkill() {
    let report = simulate(&support::engine(&RANGE), &duel("archer", "ogre"), 1_000);
    // 1d10+2 is cut off at 10, so its average is (3 + 4 + ... + 9 + 3 * 10) / 10 and not 7.5.
    let arrow = row(&report, "arrow");
    assert!((arrow.impact.damage - 7.2).abs() < 0.2, "{arrow:?}");
    assert_eq!((arrow.uses, arrow.hit_rate, arrow.impact.kills), (1.0, Some(1.0), report.win));
    let club = row(&report, "club");
    assert_near(club.impact.damage, 5.0 * report.loss);
    assert_eq!((club.uses, club.impact.kills, club.unit.id.as_str()), (report.loss, report.loss, "ogre"));
}

#[test]
fn each_attack_counts_towards_the_hit_rate_and_an_unused_ability_has_a_row() {
    let engine = support::engine(&[(
        "game.json",
        r#"[{ "Kind": "ruleset", "Id": "default", "MaxRounds": 4 },
            { "Kind": "ability", "Id": "volley", "RollsToHit": true, "AttackRolls": 3, "Attack": "1d20", "Defence": "15",
              "Damage": 2, "DamageType": "physical" },
            { "Kind": "ability", "Id": "meteor", "Damage": 99, "DamageType": "magical", "ManaCost": 99 },
            { "Kind": "character", "Id": "archer", "Health": 5, "Abilities": ["volley", "meteor"] },
            { "Kind": "character", "Id": "post", "Health": 999 }]"#,
    )]);
    let report = simulate(&engine, &duel("archer", "post"), 300);
    let volley = row(&report, "volley");
    let hit_rate = volley.hit_rate.unwrap();
    assert!((hit_rate - 0.25).abs() < 0.025, "{hit_rate}");
    assert_eq!(volley.uses, 4.0);
    assert_near(volley.impact.damage, 4.0 * 3.0 * hit_rate * 2.0);
    assert_eq!((row(&report, "meteor").uses, row(&report, "meteor").hit_rate), (0.0, None));
}

#[test]
fn what_a_failed_hook_did_is_not_counted_and_recoil_is_not_damage() {
    let engine = support::engine(&[
        (
            "game.json",
            r#"[{ "Kind": "ruleset", "Id": "default", "MaxRounds": 1 },
                { "Kind": "ability", "Id": "ram", "Damage": 4, "DamageType": "physical", "Behavior": "ram" },
                { "Kind": "skill", "Id": "broken" },
                { "Kind": "character", "Id": "goat", "Health": 20, "Abilities": ["ram"], "Skills": ["broken"] },
                { "Kind": "character", "Id": "post", "Health": 99 }]"#,
        ),
        ("ram.lua", "return { on_use = function(self) self.owner:damage(3) self.owner:heal(1) end }"),
        (
            "broken.lua",
            "return { on_hit = function(self, ctx, hit) if hit.ability then hit.target:damage(50) error('no') end end }",
        ),
    ]);
    let report = simulate(&engine, &duel("goat", "post"), 3);
    let impact = row(&report, "ram").impact;
    assert_eq!((impact.damage, impact.friendly_fire, impact.healing), (4.0, 3.0, 1.0));
    assert_eq!(report.other_sources, []);
    assert!(report.diagnostics[0].is_error());
}

/// Uses, health lost and health regained, by the unit's side and id, and the definition's id.
type Deeds = BTreeMap<String, [f64; 3]>;

fn add(deeds: &mut Deeds, unit: Option<&UnitRef>, id: &str, more: [f64; 3]) {
    if more != [0.0; 3] {
        let sums = deeds.entry(format!("{:?} {id}", unit.map(|unit| (unit.side, &unit.id)))).or_default();
        *sums = std::array::from_fn(|at| sums[at] + more[at]);
    }
}

#[test]
fn the_rows_add_up_to_the_events_under_every_rulebook() {
    let games = [
        (Engine::builder().shipped_mods(), "brenna,ilyra,tock", "kestrel,fenn,osric"),
        (example("menagerie"), "cinderkit,thistlehog", "puddlejaw,kitewing"),
        (example("deck"), "climber", "stair_rat,lamp_moth"),
        (example("tabletop"), "hale,wren,odo", "toll_troll"),
        (example("gauge"), "bram,isa,tam", "crab,crab_elder"),
    ];
    for (builder, attacker, defender) in games {
        let engine = builder.load();
        let matchup = Matchup::new(attacker.split(','), defender.split(',')).seed(5);
        let report = simulate(&engine, &matchup, 1);
        let mut counted = Deeds::new();
        for row in &report.abilities {
            let figures = [row.uses, row.impact.damage + row.impact.friendly_fire, row.impact.healing];
            add(&mut counted, Some(&row.unit), &row.ability, figures);
        }
        for row in &report.other_sources {
            let figures = [0.0, row.impact.damage + row.impact.friendly_fire, row.impact.healing];
            add(&mut counted, row.holder.as_ref(), &row.id, figures);
        }

        let replay = matchup.seed(report.replays.closest.unwrap().seed);
        let mut told = Deeds::new();
        for event in engine.open(&mut Session::new(0)).battle(&replay).unwrap().events {
            let (cause, figures) = match event {
                Event::AbilityUsed { cause, .. } | Event::Reacted { cause, .. } => (cause, [1.0, 0.0, 0.0]),
                Event::Damaged { cause, amount, .. } => (cause, [0.0, amount, 0.0]),
                Event::Healed { cause, amount, .. } | Event::Revived { cause, health: amount, .. } => {
                    (cause, [0.0, 0.0, amount])
                }
                _ => continue,
            };
            add(&mut told, cause.unit.as_ref(), &cause.id, figures);
        }
        assert!(counted.len() > 3, "{counted:?}");
        for (key, [uses, lost, regained]) in &counted {
            // An event's amount has the overkill in it.
            assert!([told[key][0], told[key][2]] == [*uses, *regained] && told[key][1] >= *lost, "{key}: {told:?}");
        }
        assert!(told.iter().all(|(key, figures)| counted.contains_key(key) || figures[0] + figures[2] == 0.0));
    }
}

#[test]
fn neither_threads_nor_remembered_battles_change_a_report() {
    let engine = support::engine(&RANGE);
    let simulation = |engine: &Engine| engine.open(&mut Session::new(0)).simulation(&duel("archer", "ogre")).unwrap();
    let old = simulation(&engine);
    let new = simulation(&engine.patched(["character.ogre.Health=8"]).unwrap());
    let options = SimOptions::default().battles(90);
    let expected = json(&new.compare(&old, &options.clone().threads(1)));

    let old = old.remembering();
    old.run(&SimOptions::default().battles(50));
    assert_eq!(json(&new.compare(&old, &options.clone().threads(3))), expected);
    assert_eq!(json(&new.remembering().compare(&old, &options)), expected);
}

#[test]
fn the_command_shows_abilities_and_a_bin_for_each_whole_margin() {
    let game = folder(&RANGE);
    let command = "sim --mods mods --attacker archer --defender ogre -n 200 --seed 1";
    let report = game.run(&format!("{command} --json")).json();
    assert_eq!(
        (&report["abilities"][0]["ability"], &report["abilities"][0]["unit"]),
        (&json(&"arrow"), &json(&"archer"))
    );
    assert_eq!(report["abilities"][0]["kills"], report["win"]);
    // The ogre is left with 1 to 7, or the archer with 5.
    let edges: Vec<f64> =
        report["histogram"].as_array().unwrap().iter().map(|bin| bin["up_to"].as_f64().unwrap()).collect();
    assert_eq!(edges, (-7..=5).map(f64::from).collect::<Vec<_>>());

    let text = game.run(command).stdout;
    let has_line =
        |start: &[&str]| text.lines().any(|line| line.split_whitespace().take(start.len()).eq(start.iter().copied()));
    assert!(has_line(&["Archer", "Arrow", "1.00", "100.0%"]) && has_line(&["+5"]), "{text}");
}

//! A session has a language of its own.

use skillforge::{Matchup, Progress};

use crate::*;

const FILES: &[(&str, &str)] = &[
    (
        "all.json",
        r#"[{ "Kind": "skill", "Id": "roar", "Name": "Roar", "Description": "Adds {value}.", "Value": 2 },
            { "Kind": "ability", "Id": "bite", "Name": "Bite", "Team": "enemy", "Damage": "1d6", "DamageType": "physical" },
            { "Kind": "character", "Id": "wolf", "Name": "Wolf", "Health": 20, "Abilities": ["bite"], "Skills": ["roar"] },
            { "Kind": "character", "Id": "bear", "Name": "Bear", "Health": 20, "Abilities": ["bite"] }]"#,
    ),
    (
        "roar.lua",
        "return { on_battle_start = function(self, ctx) ctx:log(self.name, ctx:definition('skill', 'roar').Description) end }",
    ),
    ("gate.scenario", "select \"Enter?\" key=gate\noption \"Yes\" key=yes"),
    (
        "locale/de.properties",
        "Roar=Gebrüll\nAdds {value}.=Gibt {value}.\nBite=Biss\nWolf=Isegrim\nBear=Bär\ngate=Eintreten?\nyes=Ja\n\
         narrator.ability_used={user} nutzt {name}",
    ),
    ("locale/fr.properties", "Roar=Rugissement\nWolf=Loup"),
];

fn session_in(language: Option<&str>) -> Session {
    let mut session = Session::new(1);
    session.set_language(language);
    session
}

#[test]
fn sessions_of_one_engine_each_see_their_own_names_and_the_same_numbers() {
    let engine = support::engine(FILES);
    let mut totals = Vec::new();
    // Each comes twice, as Lua states are used again.
    for (language, expected) in [
        (None, "Wolf's Roar: Roar Adds 2."),
        (Some("de_AT"), "Isegrim's Gebrüll: Gebrüll Gibt 2."),
        (Some("fr"), "Loup's Rugissement: Rugissement Adds 2."),
    ]
    .repeat(2)
    {
        let report = engine.open(&mut session_in(language)).battle(&Matchup::new(["wolf"], ["bear"])).unwrap();
        assert_eq!(engine.narrator().narrate(&report.events)[1].text(), expected);
        totals.push((report.attacker.total, report.defender.total, report.events.len()));
    }
    assert!(totals.iter().all(|total| *total == totals[0]));
}

#[test]
fn the_language_is_saved_and_may_change_while_a_choice_waits() {
    let engine = support::builder(FILES).language("de").load();
    let prompt = |progress| {
        if let Progress::Choice { prompt, options, .. } = progress { prompt + &options[0] } else { panic!() }
    };
    let mut session = session_in(Some("en"));
    assert_eq!(prompt(engine.open(&mut session).start_scenario("gate").unwrap()), "Enter?Yes");
    let mut session = saved_and_loaded(&session);
    assert_eq!(session.language(), Some("en"));
    assert_eq!(prompt(engine.open(&mut session).resume()), "Enter?Yes");
    session.set_language(None);
    assert_eq!(prompt(engine.open(&mut session).resume()), "Eintreten?Ja");
}

#[test]
fn over_rpc_a_fight_under_way_takes_a_new_language() {
    let client = Client::new(support::engine(FILES));
    client.play("start_fight", json!({ "attacker": ["wolf"], "defender": ["bear"], "played": ["attacker"] }));
    client.play("set_language", json!({ "language": "de" }));
    assert_eq!(client.play("language", json!({})), "de");
    let fight = &client.play("fight", json!({}))["value"];
    assert_eq!(fight["units"][1]["unit_name"], "Bär");
    assert_eq!(fight["decision"]["options"][0]["name"], "Biss");
    let events = &client.play("decide", json!({ "choice": { "type": "auto" } }))["events"];
    let lines = client.play("narrate", json!({ "events": events }))["value"].to_string();
    assert!(lines.contains("Isegrim nutzt Biss"), "{lines}");

    let shown = client.ask("show", json!({ "kind": "skill", "id": "roar", "language": "de" }));
    assert_eq!(shown["definition"]["Description"], "Gibt 2.");
    assert_eq!(client.ask("list", json!({ "kind": "skill", "language": "fr" }))[0]["Name"], "Rugissement");
    assert_eq!(client.ask("list", json!({ "kind": "skill" }))[0]["Name"], "Roar");
}

#[test]
fn a_language_that_no_mod_has_is_warned_of_once_and_serves_when_a_reload_brings_it() {
    let folder = Folder::with(&[]);
    for (path, text) in FILES {
        folder.write(&format!("m/{path}"), text);
    }
    let engine = Engine::builder().mods_dir(folder.path("")).load();
    let mut session = session_in(Some("it"));
    let warnings = support::problems(&engine.open(&mut session).take_events());
    assert_eq!(warnings.iter().map(|warning| warning.code()).collect::<Vec<_>>(), [Some("language")]);
    assert!(engine.open(&mut session).take_events().is_empty());

    folder.write("m/locale/it.properties", "Roar=Ruggito");
    assert!(engine.reload().applied);
    let mut game = engine.open(&mut session);
    game.grant_skill("roar").unwrap();
    assert_eq!(json!(game.take_events()[0])["name"], "Ruggito");
}

#[test]
fn players_of_two_languages_stay_in_lockstep_and_namesakes_follow_a_change() {
    let engine = support::engine(FILES);
    let matchup = Matchup::new(["bear"], ["wolf", "wolf"]).played_by_host(skillforge::Side::Attacker);
    let [mut english, german] = [None, Some("de")].map(|language| {
        let mut session = session_in(language);
        let mut game = engine.open(&mut session);
        game.start_fight(&matchup).unwrap();
        game.decide(&skillforge::Choice::Auto).unwrap();
        drop(game);
        session
    });
    assert_eq!(english.state_hash(), german.state_hash());
    english.set_language(Some("de"));
    assert_eq!(engine.open(&mut english).fight().unwrap().units[2].unit.name, "Isegrim 2");
}

//! A save knows a scenario by its mod and its name.

use crate::*;

/// Made by the first release with `alpha` alone: `gate` has played, and `intro` is waiting.
const RELEASED: &str = include_str!("released_in_castle.json");

const GATE: &str = "scene: castle\nis_one_run: true\n---\ntext \"welcome\"";
const KING: &str = "scene: castle\nis_one_run: true\n---\nselect \"Spare the king?\"\noption \"Spare\"\noption \"Kill\"\ntext \"the king\"";
const COW: &str = "scene: farm\nis_one_run: true\n---\nselect \"Sell the cow?\"\noption \"Sell\"\ntext \"the cow\"";

fn alpha() -> EngineBuilder {
    Engine::builder().mod_files("alpha", [("scenarios/gate.scenario", GATE), ("scenarios/intro.scenario", KING)])
}

fn and_beta(builder: EngineBuilder, manifest: &str, intro: &str) -> Engine {
    builder.mod_files("beta", [("manifest.json", manifest), ("scenarios/intro.scenario", intro)]).load()
}

/// The saves of a game that waits in `alpha`'s `intro`, from the first release and from this one.
fn waiting() -> [String; 2] {
    let mut session = Session::new(1);
    alpha().load().open(&mut session).start_scene("castle").unwrap();
    [RELEASED.to_owned(), session.save_to_string()]
}

/// Enters a scene and takes the first option of any choice. Gives the texts and the problems, and updates the save.
fn visit(engine: &Engine, save: &mut String, scene: &str) -> Vec<String> {
    let mut session = Session::load_from_str(save).unwrap();
    let mut game = engine.open(&mut session);
    if game.start_scene(scene).unwrap() != Progress::Ended {
        game.choose(1).unwrap();
    }
    let events = game.take_events();
    *save = game.session().save_to_string();
    [faults(&events), texts(&events)].concat()
}

#[test]
fn another_mods_scenario_of_the_same_name_takes_over_nothing() {
    let engine = and_beta(alpha(), "{}", COW);
    assert_eq!(load_problems(&engine), [""; 0]);
    for mut save in waiting() {
        assert_eq!(visit(&engine, &mut save, "farm"), ["the cow"]);
        assert_eq!(visit(&engine, &mut save, "castle"), ["the king"]);
        assert_eq!([visit(&engine, &mut save, "castle"), visit(&engine, &mut save, "farm")], [[""; 0]; 2]);
    }
}

#[test]
fn a_waiting_run_stays_in_its_scenario_though_a_stranger_has_won_its_place_in_the_scene() {
    let engine = alpha().mod_files("beta", [("scenarios/intro.scenario", COW.replace("farm", "castle"))]).load();
    assert_one(&load_problems(&engine), &["Note", "both have a scenario named `intro`; `beta` wins"]);
    for mut save in waiting() {
        assert_eq!(visit(&engine, &mut save, "castle")[0], "the king");
    }
    assert_eq!(visit(&engine, &mut Session::new(1).save_to_string(), "castle"), ["welcome", "the cow"]);
}

#[test]
fn a_run_whose_mod_is_gone_waits_for_it_and_not_for_its_name() {
    let without = and_beta(Engine::builder(), "{}", COW);
    for mut save in waiting() {
        let said = visit(&without, &mut save, "farm");
        assert!(said.len() == 2 && said[0].contains("scenario `intro`") && said[1] == "the cow", "{said:?}");
        assert_eq!(visit(&without, &mut save, "farm"), [""; 0]);
        assert_eq!(visit(&and_beta(alpha(), "{}", COW), &mut save, "castle"), ["the king"]);
    }
}

#[test]
fn a_mod_that_depends_on_another_replaces_its_scenario_also_in_a_save() {
    let engine = and_beta(alpha(), r#"{ "depends": ["alpha"] }"#, &KING.replace("\"the king\"", "\"the queen\""));
    assert_eq!(load_problems(&engine), [""; 0]);
    assert_eq!(engine.scenarios().len(), 2);
    for mut save in waiting() {
        assert_eq!(visit(&engine, &mut save, "castle"), ["the queen"]);
        assert_eq!(visit(&alpha().load(), &mut save, "castle"), [""; 0], "it has played, in either version");
    }
}

#[test]
fn a_name_means_the_last_mods_unless_the_game_is_waiting_in_an_earlier_one() {
    let engine = alpha().mod_files("beta", [("scenarios/intro.scenario", COW)]).load();
    let names: Vec<String> = engine.scenarios().iter().map(|info| info.name.to_string()).collect();
    assert_eq!(names, ["alpha/intro", "gate", "intro"]);
    let prompt = |session: &mut Session, name: &str| match engine.open(session).start_scenario(name).unwrap() {
        Progress::Choice { prompt, .. } => prompt,
        other => panic!("{other:?}"),
    };
    assert_eq!(prompt(&mut Session::new(1), "intro"), "Sell the cow?");
    assert_eq!(prompt(&mut Session::new(1), "alpha/intro"), "Spare the king?");
    let mut session = Session::new(1);
    alpha().load().open(&mut session).start_scenario("intro").unwrap();
    assert_eq!(prompt(&mut session, "intro"), "Spare the king?");
    assert_eq!(prompt(&mut session, "beta/intro"), "Sell the cow?");
}

#[test]
fn a_replacement_in_another_scene_is_noted_and_a_waiting_game_is_warned() {
    let engine = and_beta(alpha(), r#"{ "depends": ["alpha"] }"#, COW);
    assert_one(&load_problems(&engine), &["Note", "replaces `intro` of the mod `alpha`", "`castle`"]);
    for mut save in waiting() {
        assert!(visit(&engine, &mut save, "castle")[0].contains("guess"));
    }
}

//! Real mods of the game Cthangover.

use std::path::{Path, PathBuf};

use skillforge::Progress;

use crate::*;

fn corpus(path: &str) -> PathBuf {
    support::shared().join("corpus/cthangover").join(path)
}

fn both() -> [EngineBuilder; 2] {
    [Engine::builder().mods_dir(corpus("old")), Engine::builder().mods_dir(corpus("new")).ignore_dependencies(true)]
}

fn scenario_files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { scenario_files(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|extension| extension == "scenario")).collect()
}

#[test]
#[ignore = "reads SKILLFORGE_SHARED"]
fn both_generations_load_with_few_enough_warnings_to_read() {
    for (builder, most) in both().into_iter().zip([10, 20]) {
        let engine = support::clean(builder.load());
        assert_eq!(enabled(&engine).len(), 12);
        assert!(engine.diagnostics().len() <= most, "{:#?}", engine.diagnostics());
    }
    assert!(Engine::builder().mods_dir(corpus("new")).load().diagnostics()[0].is_error());
}

#[test]
#[ignore = "reads SKILLFORGE_SHARED"]
fn every_scenario_parses() {
    let files = scenario_files(&corpus(""));
    assert_eq!(files.len(), 39);
    support::clean(files.into_iter().fold(Engine::builder(), EngineBuilder::scenario_file).load());
}

#[test]
#[ignore = "reads SKILLFORGE_SHARED"]
fn every_scenario_plays_through_its_first_and_its_last_options() {
    for engine in both().map(EngineBuilder::load) {
        for (scenario, takes_last) in engine.scenarios().iter().flat_map(|found| [(found, false), (found, true)]) {
            let mut session = Session::new(1);
            let mut game = engine.open(&mut session);
            let mut progress = game.start_scenario(&scenario.name).unwrap();
            for _ in 0..30 {
                let Progress::Choice { options, .. } = &progress else { break };
                progress = game.choose(if takes_last { options.len() } else { 1 }).unwrap();
            }
            let events = game.take_events();
            assert!(!support::problems(&events).iter().any(Diagnostic::is_error), "{}: {events:#?}", scenario.file);
            assert!(events.len() >= 2 && progress != Progress::Fight);
        }
    }
}

#[test]
#[ignore = "reads SKILLFORGE_SHARED"]
fn the_slave_trader_has_its_english_and_its_russian_name() {
    let name = |language| {
        let [old, _] = both();
        skill(&old.language(language).load(), "slave_master")["Name"].clone()
    };
    assert_eq!([name("en"), name("ru")], ["Slave Trader", "Работорговец"]);
}

#[test]
#[ignore = "reads SKILLFORGE_SHARED"]
fn the_real_skill_granted_twice_is_one_epic_passive_card_of_ten_percent() {
    let grant = "action character.add_skill skill_id=slave_master\n";
    let folder = Folder::with(&[("grant.scenario", &format!("{grant}{grant}{}", grant.replace("ster", "stre")))]);
    let real = std::fs::read(corpus("new/cthangover_game/characters/skills/slave_master.json")).unwrap();
    folder.write("mods/slave_master.json", real);

    let output = folder.run("run grant.scenario --mods mods --json");
    assert_eq!(output.status, Some(0), "{}", output.stderr);
    let events = output.lines();
    let only = |kind: &str| {
        let found: Vec<&Value> = events.iter().filter(|event| event["type"] == kind).collect();
        assert_eq!(found.len(), 1, "{events:#?}");
        found[0]
    };
    assert_eq!([&only("skill_granted")["rarity"], &only("skill_granted")["card_type"]], ["Epic", "Passive"]);
    let totals = only("collection_changed");
    assert_eq!(totals["cards"], 1);
    assert_eq!((totals["totals"][0]["value"].as_f64(), &totals["totals"][0]["percent"]), (Some(10.0), &true.into()));
    assert_eq!(
        [&only("diagnostic")["severity"], &only("diagnostic")["hint"]],
        ["warning", "did you mean `slave_master`?"]
    );
    assert!(folder.run("run grant.scenario --mods mods").stdout.contains("+10%"));
}

//! Renames each shipped skill in turn, in a game as `init` makes it, with the mods' tests put back.

use std::path::Path;

use skillforge::{Diagnostic, Engine, Fighter, Matchup, Session};

use crate::support::{Folder, problems};

/// The totals of a few clashes in which the skill is held.
fn totals(engine: &Engine, skill: &str) -> Vec<(f64, f64)> {
    let clash = |seed| {
        let holder = Fighter::character("mira").skill(skill);
        let matchup = Matchup::new([holder, Fighter::character("nyx")], ["old_knight", "brand"]).seed(seed);
        let report = engine.open(&mut Session::new(seed)).battle(&matchup).unwrap();
        (report.attacker.total, report.defender.total)
    };
    (0..5).map(clash).collect()
}

fn failures(engine: &Engine) -> Vec<Diagnostic> {
    let play = |test: &skillforge::ScenarioInfo| {
        let mut session = Session::new(test.seed.unwrap_or(1));
        let mut game = engine.open(&mut session);
        game.start_scenario(&test.name).unwrap();
        problems(&game.take_events())
    };
    engine.scenarios().iter().filter(|found| found.name.contains("/tests/")).flat_map(play).collect()
}

/// Two tests share the skills, so that they run side by side.
fn rename_every_other_skill(first: usize) {
    let folder = Folder::with(&[]);
    folder.run("init");
    for tests in ["mods/arena/tests", "mods/kingdom/tests", "mods/stardust/tests"] {
        for file in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(tests)).unwrap().flatten() {
            folder.write(&format!("{tests}/{}", file.file_name().display()), std::fs::read(file.path()).unwrap());
        }
    }
    let load = || {
        Engine::builder()
            .mods_dir(folder.path("mods"))
            .scenario_file(folder.path("scripts/start.scenario"))
            .mod_tests()
            .load()
    };
    let original = load();
    let skills = original.ids("skill").unwrap();
    assert!(skills.len() >= 100 && original.scenarios().len() >= 6);

    let mut engine = original.clone();
    for old in skills.iter().skip(first).step_by(2) {
        let new = format!("{old}_renamed");
        let rename = engine.rename("skill", old, &new).unwrap();
        rename.apply().unwrap();
        engine = load();
        assert!(engine.diagnostics().is_empty(), "{old}: {:?}", engine.diagnostics());
        assert!(failures(&engine).is_empty(), "{old}: {:?}", failures(&engine));
        assert_eq!(totals(&engine, &new), totals(&original, old), "{old}");
        assert!(rename.unsure.is_empty(), "{old}: {:?}", rename.unsure);
    }
}

#[test]
fn the_even_skills() {
    rename_every_other_skill(0);
}

#[test]
fn the_odd_skills() {
    rename_every_other_skill(1);
}

//! Fights on the command line: told, explained and played.

use std::fs::File;

use crate::support::{Folder, Output};

fn game() -> Folder {
    let data = r#"[
      { "Kind": "ability", "Items": [
        { "Id": "slash", "Name": "Slash", "RangeType": "melee", "RollsToHit": true, "Attack": "[1d20:max]+STR", "Damage": "45+STR",
          "DamageType": "physical" },
        { "Id": "bomb", "Name": "Bomb", "Radius": 1, "Damage": 100, "DamageType": "magical" } ] },
      { "Kind": "character", "Items": [
        { "Id": "hero", "Name": "Hero", "Health": 9, "STR": 5, "Position": [0, 0], "Abilities": ["slash", "bomb"] },
        { "Id": "ogre", "Name": "Ogre", "Health": 30, "DR": 5, "PDRF": 5, "DRP": 25, "PDRP": 50, "Position": [6, 0] },
        { "Id": "knight", "Name": "Knight", "Extends": "hero", "Abilities": ["slash"] } ] }
    ]"#;
    Folder::with(&[("mods/m/data.json", data)])
}

fn play(typed: &str) -> Output {
    let folder = game();
    folder.write("typed", typed);
    let mut command = folder.command("battle --mods mods --attacker hero --defender ogre --seed 1 --play");
    command.stdin(File::open(folder.path("typed")).unwrap()).output().unwrap().into()
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let squeezed = text.split_whitespace().collect::<Vec<_>>().join(" ");
    parts.iter().fold(squeezed.as_str(), |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("no `{part}` in\n{text}")).1
    });
}

#[test]
fn explain_shows_how_a_hit_became_its_number() {
    let output = game().run("battle --mods mods --attacker knight --defender ogre --seed 1 --explain");
    let steps = "takes 15 physical (15 left) 50 45+STR: STR 5 45 DR 5 40 PDRF 5 30 DRP 25 15 PDRP 50";
    assert_in_order(
        &output.stdout,
        &["Knight uses Slash on Ogre", "(25 [d20: 20, STR 5] against 10)", steps, "Ogre falls", "WIN"],
    );
}

#[test]
fn a_person_moves_attacks_and_aims() {
    let output = play("1\n7\n2 troll\n?\nm d1\n1 og\n2 6, 0.5\n");
    assert_in_order(
        &output.stderr,
        &["no target is in range", "`7` is not one of the choices", "Nobody standing is called `troll`"],
    );
    let seen = [
        "a1 · · · · · d1",
        "Hero's turn, 5 m",
        "1. Slash ~50 damage",
        "q stop playing",
        "moves 4.5 m",
        "takes 15",
        "uses Bomb on Ogre",
        "WIN",
    ];
    assert_in_order(&output.stdout, &seen);
    assert_eq!(output.status, Some(0));
}

#[test]
fn enter_leaves_it_to_the_policy_and_q_or_the_end_of_input_stops() {
    assert_in_order(&play("\n").stdout, &["Hero uses Bomb", "WIN"]);
    for typed in ["q\n\n", ""] {
        let output = play(typed);
        assert!(output.status == Some(0) && !output.stdout.contains("Result"), "{}", output.stdout);
    }
}

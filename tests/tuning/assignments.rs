//! `--set` and `Engine::patched`.

use serde_json::{Value, json};
use skillforge::Engine;

use crate::support;
use crate::{CASINO, folder};

const GAME: &str = r#"[
  { "Kind": "kind", "Id": "ability", "Keys": { "Haste": "integer?" } },
  { "Kind": "perk", "Id": "grit" },
  { "Kind": "buff", "Id": "status.burn", "MaxStacks": 2 },
  { "Kind": "skill", "Id": "kit", "Affects": [{ "properties": { "type": "heal", "damage": "1d8", "range": 4 } }] },
  { "Kind": "ability", "Id": "torch", "Effects": [{ "Buff": "status.burn", "Chance": "10%" }, { "Buff": "status.burn" }] },
  { "Kind": "character", "Id": "ann", "Stats": { "Health": 10, "Luck": 1 }, "Perks": ["grit"] },
  { "Kind": "character", "Id": "ann_2", "Extends": "ann" }
]"#;

fn game() -> Engine {
    support::engine(&[
        ("game.json", GAME),
        ("patches/character.json", r#"[{ "Id": "*", "Mana": 1 }, { "Id": "ann", "Mana": 2 }]"#),
    ])
}

fn value(engine: &Engine, kind: &str, id: &str, pointer: &str) -> Value {
    engine.show(kind, id).unwrap().definition.pointer(pointer).cloned().unwrap_or_default()
}

#[test]
fn a_path_leads_through_objects_and_lists_in_any_spelling() {
    let engine = game();
    let cases = [
        ("character.ann.health=25", ("character", "ann", "/Stats"), json!({ "Health": 25, "Luck": 1 })),
        ("characters.ann.Stats.Luck = -2", ("character", "ann_2", "/Stats/Luck"), json!(-2)),
        ("character.ann.Mana=7", ("character", "ann", "/Mana"), json!(7)),
        ("character.*.Mana=9", ("character", "ann", "/Mana"), json!(9)),
        ("character.ann.Armour=3", ("character", "ann", "/Armour"), json!(3)),
        ("character.ann.Perks.1.Rank=3", ("character", "ann", "/Perks"), json!([{ "Id": "grit", "Rank": 3 }])),
        ("character.ann.Perks.1=null", ("character", "ann", "/Perks"), json!([])),
        ("character.ann.Abilities$add=torch", ("character", "ann", "/Abilities"), json!(["torch"])),
        ("character.ann.Position=[1, 2.5]", ("character", "ann", "/Position"), json!([1, 2.5])),
        ("buff.status.burn.max_stacks=5", ("buff", "status.burn", "/MaxStacks"), json!(5)),
        ("ability.torch.Effects.2.Chance=35%", ("ability", "torch", "/Effects/1/Chance"), json!("35%")),
        ("ability.torch.Effects.2.Chance=35%", ("ability", "torch", "/Effects/0/Chance"), json!("10%")),
        ("ability.torch.Healing=[2d6]+1", ("ability", "torch", "/Healing"), json!("[2d6]+1")),
        ("ability.torch.Haste=2", ("ability", "torch", "/Haste"), json!(2)),
        ("skill.kit.Affects.1.damage=6", ("ability", "kit", "/Affects/0/damage"), json!(6)),
        ("ruleset.default.Variance.2=1.5", ("ruleset", "default", "/Variance"), json!([0.9, 1.5])),
    ];
    for (assignment, (kind, id, pointer), expected) in cases {
        let patched = engine.patched([assignment]).unwrap_or_else(|error| panic!("{assignment}: {error}"));
        assert_eq!(value(&patched, kind, id, pointer), expected, "{assignment}");
        assert_ne!(patched.mods_hash(), engine.mods_hash());
    }
    assert_eq!(value(&engine, "character", "ann", "/Stats/Health"), 10);
}

#[test]
fn a_slip_is_refused_and_pointed_at() {
    let engine = game();
    let cases = [
        ("character.ann.Helth=1", 15, "did you mean `Health`?"),
        ("character.ann.Stats.Luk=1", 21, "did you mean `Luck`?"),
        ("character.anne.Health=1", 11, "did you mean `ann`?"),
        ("charactr.ann.Health=1", 1, "did you mean `character`?"),
        ("character.ann.Luck=1,5", 20, "decimal point"),
        ("character.ann.Health", 1, "KIND.ID.KEY=VALUE"),
        ("character.ann=1", 1, "KIND.ID.KEY"),
        ("character.ann.Id=bob", 15, "rename"),
        ("character.*.Helth=1", 13, "list character"),
        ("ability.torch.Effects.Chance=1", 23, "give a position"),
        ("ability.torch.Effects.4.Chance=1", 32, "it has 2"),
        ("ability.torch.Haste=0.5", 21, "such as 3"),
        ("ability.kit.Healing=1", 9, "`skill.kit`"),
        (r#"character.ann.Perks=["grit""#, 21, "brackets"),
    ];
    for (assignment, column, hint) in cases {
        let error = engine.patched([assignment]).unwrap_err();
        assert!(error.hint().unwrap().contains(hint) && error.column() == Some(column), "{assignment}: {error}");
    }
}

#[test]
fn a_patch_file_changes_an_element_by_its_position_too() {
    let patch = r#"[{ "Id": "torch", "Effects$at": { "1": null, "2": { "Chance": 0.5 } } }]"#;
    let engine = support::engine(&[("game.json", GAME), ("patches/ability.json", patch)]);
    assert_eq!(value(&engine, "ability", "torch", "/Effects/0/Chance"), 0.5);
    assert_eq!(value(&engine, "ability", "torch", "/Effects/1"), Value::Null);
}

#[test]
fn the_flag_fights_as_the_same_patch_in_a_file_does() {
    let game = folder(&CASINO);
    let teams = "--mods mods --attacker gambler --defender wall --seed 1";
    let set = "--set skill.gamble.Value=1 --set skill.gamble.Value=60% --set character.wall.Power=120";
    let run = |more: &str| {
        ["sim -n 300", "battle"].map(|command| game.run(&format!("{command} {teams} --json {more}")).stdout)
    };
    let by_flag = run(set);
    assert!(game.run(&format!("sim -n 10 {teams} {set}")).stdout.contains(set));
    assert_ne!(by_flag, run(""));

    game.write("mods/patches/skill.json", r#"[{ "Id": "gamble", "Value": 0.6 }]"#);
    game.write("mods/patches/character.json", r#"[{ "Id": "wall", "Power": 120 }]"#);
    assert_eq!(by_flag, run(""));
    // It applies to both sides of a comparison.
    let compared = game.run(&format!("sim -n 50 {teams} --json --without local --set skill.gamble.Value=1")).json();
    assert_eq!((&compared["win"], &compared["baseline"]["win"]), (&json!(1.0), &json!(1.0)));

    let refused = game.run(&format!("battle {teams} --set character.wall.Powr=1"));
    assert_eq!((refused.status, refused.stdout.as_str()), (Some(1), ""));
}

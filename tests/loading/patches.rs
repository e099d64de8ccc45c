//! Replacing, patching and extending another mod's definitions.

use serde_json::json;

use crate::*;

const GAME: [(&str, &str); 2] = [
    ("game/manifest.json", r#"{ "base": true }"#),
    (
        "game/skills.json",
        r#"{ "Kind": "skill", "Items": [
            { "Id": "a", "Name": "Alpha", "Priority": 1, "Value": { "x": 1, "deep": { "y": 2, "z": 3 } },
              "Tags": ["p", "q", "p"], "Effects": [{ "Key": "luck", "Value": 1 }, { "Key": "gold", "Value": 2 }] },
            { "Id": "b", "Rare": "Epic" }
        ] }"#,
    ),
];

fn with_game(files: Files<'_>) -> Engine {
    load(&[&GAME[..], files].concat())
}

fn patched(keys: &str) -> Value {
    let patch = format!(r#"{{ "Items": [{{ "Id": "a", {keys} }}] }}"#);
    skill(&quiet(with_game(&[("m/patches/skill.json", &patch)])), "a")
}

#[test]
fn a_later_definition_replaces_the_whole_of_an_earlier_one() {
    let replaced = skill(&quiet(with_game(&[("m/a.json", &card("a"))])), "a");
    assert_eq!((&replaced["Name"], &replaced["Priority"]), (&json!("A"), &json!(0)));
}

#[test]
fn a_later_skill_with_affects_replaces_the_ability_of_its_id() {
    let ability = r#"{ "Kind": "ability", "Id": "fireball", "Name": "Old" }"#;
    let skill = r#"{ "name": "Fireball", "affects": [{ "type": "burn" }] }"#;
    let files = [("n/s.json", skill), ("n/burn.lua", "return { on_use = function() end }")];
    let engine = quiet(with_game(&[("game/a.json", ability), files[0], files[1]]));
    assert_eq!(
        Value::from_iter(engine.list("ability").unwrap().iter().map(|a| a["Name"].clone())),
        json!(["Fireball"])
    );
    let outranked = load(&[files[0], files[1], ("z/a.json", ability)]);
    assert_problems(&outranked, &["Warning ... `Affects` of `fireball`"]);
}

#[test]
fn a_broken_replacement_leaves_the_earlier_definition() {
    let engine = with_game(&[("m/a.json", r#"{ "Kind": "skill", "Id": "a", "Priority": [] }"#)]);
    assert_eq!(skill(&engine, "a")["Name"], "Alpha");
    assert_problems(&engine, &["Error: m/a.json:1"]);
}

#[test]
fn a_patch_changes_only_what_it_names() {
    let a = patched(r#""priority": 5, "Value": { "Deep": { "y": 9, "z": null } }, "Rarity": 4"#);
    assert_eq!([&a["Name"], &a["Priority"], &a["Rare"]], [&json!("Alpha"), &json!(5), &json!("Legendary")]);
    assert_eq!(a["Value"], json!({ "x": 1, "deep": { "y": 9 } }));
    assert_eq!(patched(r#""Value$set": { "w": 1 }"#)["Value"], json!({ "w": 1 }));
    assert_eq!(patched(r#""Priority": null"#)["Priority"], 0);
}

#[test]
fn lists_are_replaced_added_to_and_taken_from() {
    assert_eq!(patched(r#""Tags": ["r"]"#)["Tags"], json!(["r"]));
    assert_eq!(patched(r#""Tags$add": ["q", "r"]"#)["Tags"], json!(["p", "q", "p", "q", "r"]));
    assert_eq!(patched(r#""tags$remove": "p""#)["Tags"], json!(["q"]));
    assert_eq!(patched(r#""New$add": [1]"#)["New"], json!([1]));

    let effects = |keys| {
        let all = patched(keys)["Effects"].as_array().unwrap().clone();
        Value::from_iter(all.iter().map(|effect| json!([effect["Key"], effect["Value"]])))
    };
    assert_eq!(effects(r#""Effects$remove": [{ "key": "luck" }]"#), json!([["gold", 2]]));
    let keyed =
        r#""Effects$add": { "$key": "Key", "$items": [{ "Key": "gold", "Value": 7 }, { "Key": "n", "Value": 3 }] }"#;
    assert_eq!(effects(keyed), json!([["luck", 1], ["gold", 7], ["n", 3]]));
}

#[test]
fn an_attribute_is_one_thing_at_the_top_level_and_under_stats() {
    let engine = quiet(load(&[
        ("m/c.json", r#"{ "Kind": "character", "Id": "c", "Power": 1, "Stats": { "Health": 2 } }"#),
        ("m/patches/characters.json", r#"{ "Id": "c", "health": 20, "Stats": { "Power": 10 } }"#),
    ]));
    let mut session = Session::new(0);
    let mut game = engine.open(&mut session);
    assert_eq!([game.stat("c", "Power").unwrap(), game.stat("c", "Health").unwrap()], [10.0, 20.0]);
}

#[test]
fn patches_apply_in_load_order_and_a_mod_may_make_exceptions_to_its_wildcard() {
    let first =
        ("m/patches/skills.json", r#"{ "Items": [{ "Id": "a", "Priority": 9 }, { "Id": "*", "Priority": 5 }] }"#);
    let priorities = |engine: Engine| ["a", "b"].map(|id| skill(&engine, id)["Priority"].clone());
    assert_eq!(priorities(with_game(&[first])), [9, 5]);
    assert_eq!(
        priorities(with_game(&[first, ("n/patches/skill/all.json", r#"{ "Id": "*", "Priority": 7 }"#)])),
        [7, 7]
    );
}

#[test]
fn delete_removes_a_definition() {
    let patch = r#"[{ "Id": "a", "$delete": true }, { "Id": "b", "$delete": false }, { "Id": "*", "$delete": true }]"#;
    let engine = with_game(&[("m/patches/skill.json", patch)]);
    assert_eq!(ids(&engine, "skill"), ["b"]);
    assert_problems(&engine, &["Error ... cannot be used with the id `*`"]);
}

#[test]
fn a_bad_patch_loses_only_itself() {
    let patch = r#"{ "Items": [
        { "Id": "a", "Name": "Lost", "Priority": "high" },
        { "Id": "a", "Tags$ad": ["x"] },
        { "Id": "a", "Priority$add": 1 },
        { "Id": "a", "Priority": 2, "priority": 3 },
        { "Id": "A", "Priority": 4 },
        { "Id": "a", "Rare": 1, "Priorty": 5 }
    ] }"#;
    let engine = with_game(&[("m/patches/skill.json", patch)]);
    let a = skill(&engine, "a");
    assert_eq!([&a["Name"], &a["Priority"], &a["Rare"]], [&json!("Alpha"), &json!(1), &json!("Uncommon")]);
    assert_problems(
        &engine,
        &[
            "Error: m/patches/skill.json:2:50",
            "Error ... json:3 ... mean `add`?",
            "Error ... json:4 ... edits a list",
            "Error ... json:5 ... given twice",
            "Warning ... json:6 ... no skill `A` ... mean `a`?",
            "Warning ... json:7 ... mean `Priority`?",
        ],
    );
}

#[test]
fn a_child_inherits_from_its_patched_parent_and_is_then_patched() {
    let children = r#"{ "Kind": "skill", "Items": [
        { "Id": "grandchild", "Extends": "child", "Value": { "x": 5 } },
        { "Id": "child", "Extends": "a", "Tags$add": ["r"], "Name": "Child" },
        { "Id": "orphan", "Tags$add": ["r"] }
    ] }"#;
    let patch = r#"[{ "Id": "a", "Priority": 8 }, { "Id": "child", "Rare": 2 }]"#;
    let engine = quiet(with_game(&[("m/children.json", children), ("m/patches/skill.json", patch)]));
    let last = skill(&engine, "grandchild");
    assert_eq!([&last["Name"], &last["Priority"], &last["Rare"]], [&json!("Child"), &json!(8), &json!("Rare")]);
    assert_eq!(last["Value"], json!({ "x": 5, "deep": { "y": 2, "z": 3 } }));
    assert_eq!(last["Tags"], json!(["p", "q", "p", "r"]));
    assert_eq!(skill(&engine, "a")["Rare"], "Common");
    assert_eq!(skill(&engine, "orphan")["Tags"], json!(["r"]));
}

#[test]
fn a_definition_that_extends_its_own_id_builds_on_the_one_it_replaces() {
    let a =
        skill(&quiet(with_game(&[("m/a.json", r#"{ "Kind": "skill", "Id": "a", "Extends": "a", "Rare": 1 }"#)])), "a");
    assert_eq!([&a["Name"], &a["Rare"]], ["Alpha", "Uncommon"]);
}

#[test]
fn a_cycle_of_extends_is_dropped_and_an_unknown_parent_is_a_warning() {
    let items = r#"{ "Kind": "skill", "Items": [
        { "Id": "x", "Extends": "y" }, { "Id": "y", "Extends": "x" }, { "Id": "alone", "Extends": "nobody" }
    ] }"#;
    let engine = load(&[("m/a.json", items)]);
    assert_eq!(ids(&engine, "skill"), ["alone"]);
    assert_problems(&engine, &["Error ... x -> y -> x", "Error ... `y` that this extends", "Warning ... `nobody`"]);
}

#[test]
fn history_has_the_mod_file_and_line_of_each_change() {
    let engine = with_game(&[
        ("m/b.json", &format!("\n{}", card("b"))),
        ("m/b.lua", &multiplier("2")),
        ("n/patches/skill.json", "[\n\n{ \"Id\": \"b\", \"Priority\": 2, \"Tags$add\": [] }]"),
    ]);
    assert_eq!(
        support::json(&engine.show("skill", "b").unwrap().history),
        json!([
            { "action": "defined", "mod": "game", "file": "game/skills.json", "line": 4 },
            { "action": "replaced", "mod": "m", "file": "m/b.json", "line": 2 },
            { "action": "patched", "mod": "n", "file": "n/patches/skill.json", "line": 3, "keys": ["Priority", "Tags"] },
            { "action": "scripted", "mod": "m", "file": "m/b.lua", "line": 1 },
        ])
    );
}

#[test]
fn strangers_that_set_the_same_thing_differently_get_a_note() {
    let files = [
        ("m/new.json", r#"{ "Kind": "skill", "Id": "new", "Rare": 1 }"#),
        ("m/patches/skill.json", r#"{ "Id": "a", "Priority": 2, "Name": "Same", "Value": { "x": 4 } }"#),
        ("n/new.json", r#"{ "Kind": "skill", "Id": "new", "Rare": 2 }"#),
        ("n/patches/skill.json", r#"{ "Id": "a", "priority": 3, "Name": "Same", "Value": { "w": 4 } }"#),
    ];
    assert_problems(
        &with_game(&files),
        &[
            "Note: n/new.json ... `m` and `n` both define the skill `new`; `n` wins",
            "Note: n/patches/skill.json:1:26: `m` and `n` both set `Priority` of the skill `a`; `n` wins",
        ],
    );
    quiet(with_game(&[&files[..], &[("n/manifest.json", r#"{ "depends": ["m"] }"#)]].concat()));
}

/// Three mods: one defines a skill, and two patch it with these keys.
fn patched_twice(first: &str, second: &str, manifest: &str) -> Engine {
    let definition = r#"{ "Kind": "skill", "Id": "s", "Labels": ["old"], "Value": { "n": 1, "m": 1 },
        "Effects": [{ "Key": "k", "Value": 1, "Percent": false }] }"#;
    let [first, second] = [first, second].map(|keys| format!(r#"{{ "Id": "s", {keys} }}"#));
    load(&[
        ("game/manifest.json", r#"{ "base": true }"#),
        ("game/s.json", definition),
        ("a/manifest.json", "{}"),
        ("a/patches/skill.json", &first),
        ("b/manifest.json", manifest),
        ("b/patches/skill.json", &second),
    ])
}

fn keyed(keys: &str) -> String {
    format!(r#""Effects$add": {{ "$key": "Key", "$items": [{{ "Key": "k", {keys} }}] }}"#)
}

#[test]
fn a_patch_that_undoes_a_strangers_patch_is_noted() {
    let cases = [
        (r#""Labels$add": ["x"]"#, r#""Labels": ["y"]"#),
        (r#""Labels$add": ["x"]"#, r#""labels$set": "y""#),
        (r#""Labels$add": ["x"]"#, r#""Labels": null"#),
        (r#""Labels$add": ["x"]"#, r#""Labels$remove": ["x"]"#),
        (r#""Labels$remove": ["old"]"#, r#""Labels$add": ["old"]"#),
        (r#""Labels$remove": ["old"]"#, r#""Labels": ["old", "y"]"#),
        (r#""Labels": ["x", "y"]"#, r#""Labels$remove": "x""#),
        (r#""Value": { "n": 2 }"#, r#""Value$set": { "m": 3 }"#),
        (r#""Value": { "n": 2 }"#, r#""Value": 7"#),
        (r#""Value": { "n": 2 }"#, r#""Value": null"#),
        (r#""Value": 7"#, r#""Value": { "n": 2 }"#),
        (r#""Value$set": { "n": 2 }"#, r#""Value": { "n": 3 }"#),
        (&keyed(r#""Value": 2"#), &keyed(r#""Value": 3"#)),
        (&keyed(r#""Value": 2"#), r#""Effects$remove": [{ "Key": "k" }]"#),
        (r#""Priority": 2"#, r#""$delete": true"#),
    ];
    for (first, second) in cases {
        let note = "Note: b/patches/skill.json:1 ... `a` and `b` both ... skill `s` ... `b` wins";
        assert_problems(&patched_twice(first, second, "{}"), &[note]);
        quiet(patched_twice(first, second, r#"{ "depends": ["a"] }"#));
    }
}

#[test]
fn patches_that_leave_each_others_work_standing_are_no_conflict() {
    let cases = [
        (r#""Labels$add": ["x"]"#, r#""Labels$add": ["y"]"#),
        (r#""Labels$add": ["x"]"#, r#""Labels$remove": ["old"]"#),
        (r#""Labels$add": ["x"]"#, r#""Labels": ["x", "y"]"#),
        (r#""Labels": "x,y""#, r#""Labels$add": ["z"]"#),
        (r#""Labels$remove": ["old"]"#, r#""Labels": null"#),
        (r#""Value": { "n": 2 }"#, r#""Value": { "m": 3 }"#),
        (r#""Value$set": { "n": 2 }"#, r#""Value": { "m": 3 }"#),
        (&keyed(r#""Value": 2"#), &keyed(r#""Percent": true"#)),
    ];
    for (first, second) in cases {
        quiet(patched_twice(first, second, "{}"));
    }
}

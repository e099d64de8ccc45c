//! Saving, creating and deleting in a mod's own files.

use super::*;

#[test]
fn a_save_changes_only_what_was_edited() {
    let served = brawl();
    let mut effects = served.open("ability", "jab")["values"]["Effects"].clone();
    effects[0]["Amount"] = "3".into();
    served.save("ability", "jab", json!({ "Damage": "[2d6]", "Effects": effects })).unwrap();
    let expected = ABILITIES.replace("[1d4]", "[2d6]").replace(r#""flat_value": 1"#, r#""flat_value": "3""#);
    assert_eq!(served.read("mods/brawl/abilities.json"), expected);

    served.save("ability", "jab", json!({ "Effects": [effects[1]], "ManaCost": 2, "sound": null })).unwrap();
    let text = served.read("mods/brawl/abilities.json");
    assert!(text.contains("// stings\n        { \"Category\": \"dot\", \"Turns\": 2 },\n"), "{text}");
    assert!(text.contains("\"ManaCost\": 2") && !text.contains("Movement") && !text.contains("sound"), "{text}");
}

#[test]
fn a_save_keeps_the_encoding_and_line_ends() {
    let utf16 = |text: &str| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let marked = |text: &str| format!("\u{FEFF}{text}").into_bytes();
    let windows = ABILITIES.replace("quick", "быстрый").replace('\n', "\r\n");
    for encode in [utf16, marked] {
        let folder = Folder::with(&[]);
        folder.write("mods/brawl/a.json", encode(&windows));
        let served = serve_with(folder, Engine::builder(), false);
        served.save("ability", "spare", json!({ "MaxRange": 7 })).unwrap();
        let expected = encode(&windows.replace("\"MaxRange\": 5", "\"MaxRange\": 7"));
        assert_eq!(std::fs::read(served.folder.path("mods/brawl/a.json")).unwrap(), expected);
    }
}

#[test]
fn any_sequence_of_list_edits_reads_back_as_it_was_sent() {
    let served = serve(&[("mods/m/a.json", r#"{ "Kind": "ability", "Id": "a", "VisualEffects": ["x", "y", "x"] }"#)]);
    for names in ["xx", "yxx", "zyxw", "wz", "", "xyz", "zyx", "y", "yyy"] {
        let list: Vec<String> = names.chars().map(String::from).collect();
        served.save("ability", "a", json!({ "VisualEffects": list })).unwrap();
        assert_eq!(served.values("ability", "a")["VisualEffects"], json!(list));
    }
}

#[test]
fn a_save_that_check_would_refuse_names_the_field_and_writes_nothing() {
    let served = brawl();
    let cases = [
        (json!({ "MinRange": 9 }), json!(["MinRange"])),
        (json!({ "RollsToHit": true, "AutomaticHits": 2 }), json!(["AutomaticHits"])),
        (json!({ "Healing": "[2d" }), json!(["Healing"])),
        (
            json!({ "Effects": [{ "Category": "dot" }, { "Category": "dot", "Turns": "many" }] }),
            json!(["Effects", 1, "Turns"]),
        ),
    ];
    for (values, field) in cases {
        let error = served.save("ability", "spare", values).unwrap_err();
        assert_eq!(error["data"]["problems"][0]["field"], field, "{error}");
    }
    assert_eq!(served.read("mods/brawl/abilities.json"), ABILITIES);
}

#[test]
fn what_is_in_use_cannot_be_deleted_and_the_rest_can() {
    let served = brawl();
    let error = served.delete("ability", "jab").unwrap_err();
    assert_eq!(error["message"], "the character `bo` still uses `jab`");
    served.delete("ability", "spare").unwrap();
    assert_eq!(
        served.read("mods/brawl/abilities.json"),
        ABILITIES.replace("    { \"Id\": \"spare\", \"MaxRange\": 5 },\n", "")
    );
    served.delete("character", "bo").unwrap();
    assert!(!served.folder.path("mods/brawl/bo.json").exists());
    served.delete("ability", "jab").unwrap();
    assert_eq!(served.call("list", json!({ "kind": "ability" })).unwrap(), json!([]));
}

#[test]
fn a_copy_has_the_keys_and_script_of_its_original_under_a_free_id() {
    let served = serve(&[
        ("mods/m/skills.json", r#"[{ "Kind": "skill", "Items": [{ "Id": "rage", "Rare": "Epic", "Value": 2 }] }]"#),
        ("mods/m/rage.lua", "return { get_power_modifier = function(self) return self.value end }"),
    ]);
    let copy = json!({ "kind": "skill", "name": "Rage", "mod": "m", "copy_of": "rage" });
    assert_eq!(served.call("page.create", copy).unwrap()["id"], "rage_2");
    let expected = json!({ "Id": "rage_2", "Name": "Rage", "Rare": "Epic", "Value": 2, "Behavior": "rage" });
    assert_eq!(served.read_json("mods/m/skills.json")[0]["Items"][1], expected);
    let taken = served.call("page.create", json!({ "kind": "skill", "name": "X", "id": "rage", "mod": "m" }));
    assert_eq!(taken.unwrap_err()["data"]["problems"][0]["field"], json!(["Id"]));
}

#[test]
fn renaming_a_skill_that_goes_by_its_name_keeps_its_id() {
    let served = serve(&[("mods/m/kit.json", r#"{ "name": "Med Kit", "affects": [] }"#)]);
    served.save("skill", "med_kit", json!({ "Name": "Bandage" })).unwrap();
    assert_eq!(served.open("skill", "med_kit")["values"]["Name"], "Bandage");
}

#[test]
fn a_form_shows_no_key_that_the_engine_made_up() {
    let served = serve(&[("mods/m/s.json", r#"{ "name": "Salve", "affects": [{ "type": "heal", "damage": 1 }] }"#)]);
    let values = served.open("skill", "salve")["values"].take();
    assert!(values["Affects"].is_array() && values.get("GrantsAction").is_none(), "{values}");
}

#[test]
fn a_copy_lacks_what_its_original_cleared() {
    let served = serve(&[(
        "mods/m/a.json",
        r#"{ "Kind": "character", "Items": [
          { "Id": "old", "Type": "Undead", "LineUp": 3, "Position": [1, 2], "Stats": { "STR": 1, "AGI": 2, "INT": 3 } },
          { "Id": "heir", "Extends": "old", "Type": null, "Position": [], "Stats": { "AGI": null, "INT": 4 } }
        ] }"#,
    )]);
    served.call("page.create", json!({ "kind": "character", "name": "Twin", "mod": "m", "copy_of": "heir" })).unwrap();
    let expected = json!({
        "Id": "twin", "Name": "Twin", "Extends": "old", "Stats": { "AGI": null, "INT": 4 }, "Type": null, "Position": [],
    });
    assert_eq!(served.read_json("mods/m/a.json")["Items"][2], expected);
}

#[test]
fn an_empty_formula_is_refused() {
    let served = serve(&[("mods/m/a.json", r#"{ "Kind": "formula", "Id": "f", "Formula": "1" }"#)]);
    for empty in [json!(""), json!("  "), Value::Null] {
        let values = json!({ "Formula": empty });
        let created =
            served.call("page.create", json!({ "kind": "formula", "name": "G", "mod": "m", "values": values }));
        for refused in [created, served.save("formula", "f", values)] {
            assert_eq!(refused.unwrap_err()["data"]["problems"][0]["field"], json!(["Formula"]));
        }
    }
}

#[test]
fn what_the_engine_works_out_from_a_changed_value_stays_as_it_was() {
    let served = serve(&[(
        "mods/m/a.json",
        r#"[{ "Kind": "ruleset", "Id": "r" },
            { "Kind": "skill", "Id": "s", "Effects": [{ "Key": "luck", "Value": "10%" }] }]"#,
    )]);
    let bands = json!({ "close": 3, "short": 10, "medium": 25, "long": 60 });
    let effects = json!([{ "Key": "luck", "Value": 12, "Percent": true }]);
    for (kind, id, key, value) in [("ruleset", "r", "Bands", bands), ("skill", "s", "Effects", effects)] {
        served.save(kind, id, json!({ key: value })).unwrap();
        assert_eq!(served.values(kind, id)[key], value);
    }
}

#[test]
fn a_value_that_cannot_take_effect_is_refused() {
    let text = r#"{ "Kind": "ability", "Id": "a", "Affects": [{ "type": "heal", "damage": 1, "cooldown_ms": 500 }] }"#;
    let served = serve(&[("mods/m/a.json", text)]);
    let error = served.save("ability", "a", json!({ "CooldownMs": 100 })).unwrap_err();
    assert_eq!(error["data"]["problems"][0]["field"], json!(["CooldownMs"]));
    assert_eq!(served.read("mods/m/a.json"), text);
}

#[test]
fn the_arena_s_files_are_changed_and_changed_back_without_a_trace() {
    let folder = Folder::with(&[]);
    let files = ["characters.json", "origins.json", "rules.json", "abilities/weapons.json"];
    for (path, bytes) in skillforge::shipped_files().into_iter().filter(|(path, _)| path.starts_with("arena/")) {
        folder.write(&format!("mods/{path}"), bytes);
    }
    let served = serve_with(folder, Engine::builder(), false);
    let texts = || files.map(|file| served.read(&format!("mods/arena/{file}")));
    let before = texts();
    let mut stats = served.values("character", "brenna")["Stats"].take();
    stats["LUCK"] = 2.into();
    let mut abilities = served.values("class", "vanguard")["Abilities"].take();
    abilities.as_array_mut().unwrap().push(json!({ "Ability": "snare", "Level": 9 }));
    let edits = [
        ("character", "brenna", json!({ "Stats": stats })),
        ("class", "vanguard", json!({ "Abilities": abilities })),
        ("ruleset", "blood_pit", json!({ "RoundMs": 2000, "MaxRounds": 3 })),
        ("ability", "bow_shot", json!({ "RangeBands": { "close": -4, "short": 1, "medium": -1, "long": -3 } })),
    ];
    for (kind, id, edit) in edits {
        let old = served.values(kind, id);
        served.save(kind, id, edit.clone()).unwrap();
        assert_ne!(texts(), before);
        let undo: Value = edit.as_object().unwrap().keys().map(|key| (key.clone(), old[key].clone())).collect();
        served.save(kind, id, undo).unwrap();
        assert_eq!(texts(), before, "{id}");
    }
}

#[test]
fn the_copy_of_a_child_reads_as_its_original_does() {
    let served = serve(&[(
        "mods/m/a.json",
        r#"[{ "Kind": "ruleset", "Items": [
              { "Id": "old" },
              { "Id": "heir", "Extends": "old", "Bands": { "close": 3, "short": 10, "medium": 25, "long": 60 } }] },
            { "Kind": "class", "Items": [
              { "Id": "old", "Abilities": [{ "Id": "a" }, "b"] },
              { "Id": "heir", "Extends": "old", "Abilities": ["b", "c"] }] }]"#,
    )]);
    for (kind, key) in [("ruleset", "Bands"), ("class", "Abilities")] {
        served.call("page.create", json!({ "kind": kind, "name": "Twin", "mod": "m", "copy_of": "heir" })).unwrap();
        assert_eq!(served.values(kind, "twin")[key], served.values(kind, "heir")[key]);
    }
}

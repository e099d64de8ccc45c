//! Edits to what cannot be written to.

use super::*;

const PATCHES: &str = "mods/patches/character.json";
const CAST: &str = r#"[
  { "Kind": "ability", "Items": [{ "Id": "a" }, { "Id": "b" }, { "Id": "c" }, { "Id": "d" }] },
  { "Kind": "class", "Id": "monk", "Abilities": [{ "Id": "a" }, "b"] },
  { "Kind": "buff", "Id": "rage", "Value": 2, "Modifiers": [{ "Attribute": "STR", "Value": 0.25 }] },
  { "Kind": "character", "Id": "bo", "LineUp": 2, "Abilities": ["a", "b"], "Stats": { "STR": 1, "AGI": 2 } }
]"#;

fn cast() -> Served {
    let folder = Folder::with(&[]);
    folder.write("mods/cast.zip", zipped("all.json", CAST));
    serve_with(folder, Engine::builder(), false)
}

#[test]
fn edits_to_a_zipped_or_embedded_mod_become_patches() {
    let folder = Folder::with(&[]);
    let zipped = zipped("abilities.json", ABILITIES);
    folder.write("mods/brawl.zip", &zipped);
    let served = serve_with(folder, support::builder(&[("bo.json", FIGHTER)]), false);

    assert_eq!(served.save("ability", "jab", json!({ "ManaCost": 2 })).unwrap()["patch"], true);
    served.save("ability", "jab", json!({ "ManaCost": 3, "sound": null })).unwrap();
    served.save("character", "bo", json!({ "Abilities": ["jab", "spare"] })).unwrap();
    assert_eq!(
        served.read_json("mods/patches/ability.json"),
        json!({ "Items": [{ "Id": "jab", "ManaCost": 3, "sound": null }] })
    );
    assert_eq!(
        served.read_json("mods/patches/character.json"),
        json!({ "Items": [{ "Id": "bo", "Abilities$add": ["spare"] }] })
    );

    let mut effects = served.open("ability", "jab")["values"]["Effects"].as_array().unwrap().clone();
    effects.push(json!({ "Category": "dot", "Turns": "many" }));
    let error = served.save("ability", "jab", json!({ "Effects": effects })).unwrap_err();
    assert_eq!(error["data"]["problems"][0]["field"], json!(["Effects", -1, "Turns"]));

    served.save("character", "bo", json!({ "Abilities": ["spare"] })).unwrap();
    served.delete("ability", "jab").unwrap();
    assert_eq!(served.open("character", "bo")["values"]["Abilities"], json!(["spare"]));
    assert!(served.call("page.open", json!({ "kind": "ability", "id": "jab" })).is_err());
    assert_eq!(std::fs::read(served.folder.path("mods/brawl.zip")).unwrap(), zipped);
}

#[test]
fn an_edit_takes_effect_past_patches_parents_and_includes() {
    let served = serve(&[
        (
            "mods/base/a.json",
            r#"{ "Kind": "ability", "Items": [{ "Id": "a", "ManaCost": 1, "HpCost": 4 }, { "Id": "b", "Extends": "a" }] }"#,
        ),
        ("mods/base/c.json", r#"{ "Kind": "ability", "Id": "c", "Quirks": ${parts/quirks.json} }"#),
        ("mods/base/parts/quirks.json", "[]"),
        ("mods/tweak/patches/ability.json", r#"{ "Items": [{ "Id": "a", "mana_cost": 2 }] }"#),
    ]);
    for (id, key, value, read_back) in
        [("a", "ManaCost", json!(7), 7), ("b", "HpCost", Value::Null, 0), ("c", "ManaCost", json!(5), 5)]
    {
        served.save("ability", id, json!({ key: value })).unwrap();
        assert_eq!(served.open("ability", id)["values"][key], read_back, "{id}");
    }
    assert!(served.read("mods/base/c.json").contains("${parts/quirks.json}"));
}

#[test]
fn a_patch_says_only_what_differs_so_an_update_shows_through() {
    let served = cast();
    served.save("character", "bo", json!({ "Stats": { "STR": 5, "AGI": 2 }, "Abilities": ["b", "c"] })).unwrap();
    let patch = json!({ "Id": "bo", "Stats": { "STR": 5 }, "Abilities$remove": ["a"], "Abilities$add": ["c"] });
    assert_eq!(served.read_json(PATCHES)["Items"], json!([patch]));

    let update = CAST.replace(r#""AGI": 2"#, r#""AGI": 9"#).replace(r#"["a", "b"]"#, r#"["a", "b", "d"]"#);
    served.rewrite("mods/cast.zip", zipped("all.json", &update));
    let opened = served.open("character", "bo");
    assert_eq!(opened["values"]["Stats"], json!({ "STR": 5, "AGI": 9 }));
    assert_eq!(opened["values"]["Abilities"], json!(["b", "d", "c"]));
    assert_eq!(opened["original"]["Stats"], json!({ "STR": 1, "AGI": 9 }));
}

#[test]
fn a_value_that_is_set_back_leaves_no_patch() {
    let served = cast();
    let modifiers = |value: Value| json!({ "Modifiers": [{ "Attribute": "STR", "Value": value }] });
    let bands = |close: u32| json!({ "Bands": { "close": close, "short": 10, "medium": 25, "long": 60 } });
    let there_and_back = [
        ("character", "bo", json!({ "LineUp": 7 }), json!({ "LineUp": 2 })),
        ("character", "bo", json!({ "LineUp": null }), json!({ "LineUp": "2" })),
        ("character", "bo", json!({ "Stats": { "STR": 1, "INT": 4 } }), json!({ "Stats": { "STR": 1, "AGI": 2 } })),
        ("character", "bo", json!({ "Abilities": ["a", "b", "c"] }), json!({ "Abilities": ["a", "b"] })),
        ("character", "bo", json!({ "Abilities": ["b", "a"] }), json!({ "Abilities": ["a", "b"] })),
        ("character", "bo", json!({ "Abilities": ["b"] }), json!({ "Abilities": ["a", "b"] })),
        ("ruleset", "default", bands(3), bands(2)),
        ("buff", "rage", json!({ "Value": { "chance": 1 } }), json!({ "Value": 2 })),
        ("buff", "rage", modifiers(json!(1)), modifiers(json!("25%"))),
    ];
    for (kind, id, there, back) in there_and_back {
        let path = served.folder.path(format!("mods/patches/{kind}.json"));
        served.save(kind, id, there.clone()).unwrap();
        assert!(path.exists());
        served.save(kind, id, back).unwrap();
        assert_eq!(std::fs::read_to_string(path).ok(), None, "{there}");
    }
}

#[test]
fn an_edited_element_is_patched_in_its_place_so_an_update_of_the_others_shows_through() {
    let modifier = |stat: &str, value: u32| json!({ "Attribute": stat, "Value": value });
    let rage = |modifiers: Value| {
        zipped("rage.json", &json!({ "Kind": "buff", "Id": "rage", "Modifiers": modifiers }).to_string())
    };
    let folder = Folder::with(&[]);
    folder.write("mods/rage.zip", rage(json!([modifier("STR", 1), modifier("AGI", 2), modifier("CON", 3)])));
    let served = serve_with(folder, Engine::builder(), false);
    let save = |modifiers: Value| served.save("buff", "rage", json!({ "Modifiers": modifiers }));
    let patch = || served.read_json("mods/patches/buff.json")["Items"][0].take();

    save(json!([modifier("AGI", 2), modifier("CON", 3)])).unwrap();
    save(json!([modifier("AGI", 7), modifier("CON", 3), modifier("INT", 4)])).unwrap();
    let expected = json!({
        "Id": "rage",
        "Modifiers$at": { "2": { "Value": 7 } },
        "Modifiers$remove": [modifier("STR", 1)],
        "Modifiers$add": [modifier("INT", 4)],
    });
    assert_eq!(patch(), expected);

    served.rewrite("mods/rage.zip", rage(json!([modifier("STR", 1), modifier("AGI", 2), modifier("CON", 9)])));
    let modifiers = served.values("buff", "rage")["Modifiers"].take();
    let values: Vec<&Value> = modifiers.as_array().unwrap().iter().map(|modifier| &modifier["Value"]).collect();
    assert_eq!(values, [7, 9, 4]);

    save(json!([modifier("STR", 1), modifier("AGI", 2), modifier("CON", 5)])).unwrap();
    assert_eq!(patch(), json!({ "Id": "rage", "Modifiers$at": { "3": { "Value": 5 } } }));
    let wrong = json!([modifier("STR", 1), { "Attribute": "AGI", "Value": "much" }, modifier("CON", 5)]);
    assert_eq!(save(wrong).unwrap_err()["data"]["problems"][0]["field"], json!(["Modifiers", 1, "Value"]));
    save(json!([modifier("STR", 1), modifier("AGI", 2)])).unwrap();
    assert_eq!(patch(), json!({ "Id": "rage", "Modifiers$remove": [modifier("CON", 9)] }));
}

#[test]
fn an_element_that_remove_would_not_match_is_still_removed() {
    let served = cast();
    let rest = json!([{ "Ability": "b", "Level": 1 }]);
    served.save("class", "monk", json!({ "Abilities": rest })).unwrap();
    assert_eq!(served.values("class", "monk")["Abilities"], rest);
}

#[test]
fn a_deletion_and_then_a_patch_are_taken_back() {
    let served = cast();
    let bo = json!({ "kind": "character", "id": "bo" });
    served.save("character", "bo", json!({ "LineUp": 7 })).unwrap();
    served.delete("character", "bo").unwrap();
    assert_eq!(served.call("page.deleted", json!({ "kind": "character" })).unwrap(), json!(["bo"]));
    served.call("page.restore", bo.clone()).unwrap();
    assert_eq!(served.values("character", "bo")["LineUp"], 7);
    served.call("page.restore", bo).unwrap();
    assert_eq!(served.values("character", "bo")["LineUp"], 2);
    assert!(!served.folder.path(PATCHES).exists());
}

#[test]
fn only_the_keys_that_another_mod_patches_go_to_a_patch() {
    let own = r#"{ "Kind": "character", "Id": "bo", "LineUp": 1, "Stats": { "Health": 5 } }"#;
    let served =
        serve(&[("mods/base/bo.json", own), ("mods/tweak/patches/character.json", r#"{ "Id": "bo", "Health": 6 }"#)]);
    served.save("character", "bo", json!({ "LineUp": 2, "Stats": { "Health": 7 } })).unwrap();
    assert_eq!(served.read("mods/base/bo.json"), own.replace('1', "2"));
    assert_eq!(served.read_json(PATCHES)["Items"], json!([{ "Id": "bo", "Stats": { "Health": 7 } }]));
}

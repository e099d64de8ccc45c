//! Saving over a file that a text editor has changed meanwhile.

use super::*;

const BO: &str = r#"{ "Kind": "character", "Id": "bo",
  "Stats": {
    "STR": 1,
    "Health": 10
  },
  "Aliases": ["a", "b", "c"],
  "Perks": [{ "Id": "p", "Rank": 2 }, "q"],
  "Position": [1, 2] }"#;

/// Opens Bo, changes its file, and then saves `edits`.
fn save_after(file: &str, edits: Value) -> (Served, Result<Value, Value>) {
    let served = serve(&[("mods/m/bo.json", BO)]);
    let base = served.values("character", "bo");
    served.folder.write("mods/m/bo.json", file);
    let saved = served.save_over("character", "bo", &base, edits);
    (served, saved)
}

#[test]
fn changes_to_different_stats_are_all_kept() {
    let file = BO.replace(r#""Health": 10"#, "\"Health\": 20,\n    \"INT\": 3 // clever");
    let (served, saved) = save_after(&file, json!({ "Stats": { "STR": 5, "Health": 10 } }));
    saved.unwrap();
    assert_eq!(served.read("mods/m/bo.json"), file.replace(r#""STR": 1"#, r#""STR": 5"#));
}

#[test]
fn changes_to_different_elements_are_all_kept() {
    let file = BO
        .replace(r#"["a", "b", "c"]"#, r#"["z", "a", "c", "y"]"#)
        .replace(r#"[{ "Id": "p""#, r#"["o", { "Id": "p""#)
        .replace("[1, 2]", "[1, 3]");
    let perks = json!([{ "Id": "p", "Rank": 3 }, { "Id": "q", "Rank": 1 }]);
    let (served, saved) =
        save_after(&file, json!({ "Aliases": ["b", "c", "x", "y"], "Perks": perks, "Position": [2, 2] }));
    saved.unwrap();
    let expected = file
        .replace(r#"["z", "a", "c", "y"]"#, r#"["z", "c", "y", "x"]"#)
        .replace(r#""Rank": 2"#, r#""Rank": 3"#)
        .replace("[1, 3]", "[2, 3]");
    assert_eq!(served.read("mods/m/bo.json"), expected);
}

#[test]
fn a_true_conflict_gives_both_values_and_writes_nothing() {
    let file = BO.replace(r#""STR": 1"#, r#""STR": 2"#).replace(r#"{ "Id": "p", "Rank": 2 }, "#, "");
    let perks = json!([{ "Id": "p", "Rank": 3 }, { "Id": "q" }]);
    let edits = json!({ "Stats": { "STR": 5, "Health": 11 }, "Perks": perks });
    let (served, saved) = save_after(&file, edits.clone());
    assert_eq!(saved.unwrap_err()["data"]["reason"], "conflict");
    assert_eq!(served.read("mods/m/bo.json"), file);

    let base = json!({ "Stats": { "STR": 1, "Health": 10 }, "Perks": [{ "Id": "p", "Rank": 2 }, { "Id": "q" }] });
    let theirs = served.values("character", "bo");
    let merge = |conceded: Value| {
        let params =
            json!({ "kind": "character", "base": base, "mine": edits, "theirs": theirs, "conceded": conceded });
        served.call("page.merge", params).unwrap()
    };
    let conflicts = json!([
        { "path": ["Stats", "STR"], "mine": 5, "theirs": 2 },
        { "path": ["Perks", 0], "mine": { "Id": "p", "Rank": 3 }, "theirs": null },
    ]);
    assert_eq!(merge(json!([]))["conflicts"], conflicts);
    assert_eq!(merge(json!([["Stats", "STR"]]))["values"]["Stats"], json!({ "STR": 2, "Health": 11 }));
}

#[test]
fn a_file_with_new_errors_is_not_overwritten() {
    let file = BO.replace("] }", "");
    let (served, saved) = save_after(&file, json!({ "LineUp": 3 }));
    assert_eq!(saved.unwrap_err()["data"]["reason"], "blocked");
    assert_eq!(served.read("mods/m/bo.json"), file);
}

#[test]
fn a_definition_whose_values_changed_is_not_deleted_unseen() {
    let served = brawl();
    let spare = json!({ "kind": "ability", "id": "spare", "version": served.open("ability", "spare")["version"] });
    served.folder.write("mods/brawl/abilities.json", ABILITIES.replace(": 5", ": 6"));
    assert_eq!(served.call("page.delete", spare.clone()).unwrap_err()["data"]["reason"], "stale");
    served.folder.write("mods/brawl/abilities.json", ABILITIES.replace("quick", "slow"));
    served.call("page.delete", spare).unwrap();
}

#[test]
fn one_perk_that_both_sides_add_at_different_ranks_is_a_conflict() {
    let file = BO.replace(r#""q"]"#, r#""q", "r"]"#);
    let perks = json!([{ "Id": "p", "Rank": 2 }, { "Id": "q" }, { "Id": "r", "Rank": 4 }]);
    let (_, saved) = save_after(&file, json!({ "Perks": perks }));
    assert_eq!(saved.unwrap_err()["data"]["problems"][0]["field"], json!(["Perks", 2]));
}

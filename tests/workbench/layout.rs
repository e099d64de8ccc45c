//! What a save does to comments and indentation.

use proptest::prelude::*;

use super::*;

/// The definition `x` of a file, before and after a save. `¦` marks the start of a line.
#[track_caller]
fn check(kind: &str, before: &str, edits: Value, after: &str) {
    let file = |text: &str| {
        text.lines().map(|line| line.split_once('¦').map_or(line, |(_, rest)| rest)).collect::<Vec<_>>().join("\n")
    };
    let parent = r#"{ "Kind": "character", "Id": "parent", "Stats": { "STR": 1, "AGI": 2, "Health": 9 } }"#;
    let served = serve(&[("mods/m/x.json", &file(before)), ("mods/m/parent.json", parent)]);
    served.save(kind, "x", edits).unwrap();
    let written = served.read("mods/m/x.json");
    assert!(written == file(after), "it wrote:\n{written}");
}

#[test]
fn a_commented_key_that_is_set_to_its_default_or_emptied_keeps_its_comment() {
    check(
        "ability",
        r#"{ "Kind": "ability", "Id": "x",
         ¦  // cheap
         ¦  "ManaCost": 2,
         ¦  "HpCost": 1,
         ¦  "CanBeBlocked": true, // by shields
         ¦  "MaxRange": 4 /* metres */ }"#,
        json!({ "ManaCost": 0, "HpCost": null, "CanBeBlocked": null, "MaxRange": null }),
        r#"{ "Kind": "ability", "Id": "x",
         ¦  // cheap
         ¦  "ManaCost": 0,
         ¦  "CanBeBlocked": false, // by shields
         ¦  "MaxRange": null /* metres */ }"#,
    );
}

#[test]
fn a_child_changes_one_stat_and_still_inherits_the_rest() {
    let child = r#"{ "Kind": "character", "Id": "x", "Extends": "parent", "Health": 20,
                 ¦  "Stats": {
                 ¦    "STR": 3, // strong
                 ¦    // wise
                 ¦    "INT": 4
                 ¦  } }"#;
    let stats = json!({ "Stats": { "STR": 5, "AGI": 2, "Health": 21, "INT": 4 } });
    check("character", child, stats, &child.replace(": 3", ": 5").replace("20", "21"));
}

#[test]
fn a_removed_element_takes_its_own_comments_and_no_others() {
    let list = |items: &str| format!("{{ \"Kind\": \"ability\", \"Id\": \"x\", \"VisualEffects\": [{items}] }}");
    let cases = [
        ("\n  // A\n  \"a\",\n  // B\n  \"b\"\n", json!(["b"]), "\n  // B\n  \"b\"\n"),
        ("\n  \"a\", // A\n  \"b\" // B\n", json!(["b"]), "\n  \"b\" // B\n"),
        ("\n  \"a\", // A\n  \"b\" // B\n", json!(["a"]), "\n  \"a\" // A\n"),
        ("\n  \"a\", // A\n  \"b\" // B\n", json!(["b", "a"]), "\n  \"b\", // B\n  \"a\" // A\n"),
        (" // all\n  \"a\",\n  \"b\",\n", json!(["b"]), " // all\n  \"b\",\n"),
        ("\"a\" /* A */, \"b\" /* B */", json!(["b"]), "\"b\" /* B */"),
        ("\n  // both\n  \"a\", \"b\"\n", json!(["b"]), "\n  // both\n  \"b\"\n"),
        ("\n  // apart\n\n  \"a\",\n  \"b\"\n", json!(["b"]), "\n  // apart\n\n  \"b\"\n"),
        ("\"a\", // A\n  \"b\"", json!(["a"]), "\"a\" // A\n"),
    ];
    for (before, kept, after) in cases {
        check("ability", &list(before), json!({ "VisualEffects": kept }), &list(after));
    }
}

#[test]
fn a_renamed_stat_keeps_its_comment_and_another_case_is_another_stat() {
    let file = "{ \"Kind\": \"character\", \"Id\": \"x\", \"Stats\": { \"SRT\": 1 /* mighty */, \"AGI\": 2 } }";
    let stats = json!({ "Stats": { "STR": 1, "AGI": 2, "agi": 7 } });
    check("character", file, stats, &file.replace("SRT", "STR").replace(": 2", ": 2, \"agi\": 7"));
}

#[test]
fn new_json_is_laid_out_like_its_neighbours() {
    let effects = json!([{ "Category": "no_damage" }, { "Category": "no_dots", "Turns": 2 }]);
    let edits = json!({ "ManaCost": 1, "Effects": effects });
    check(
        "ability",
        "{\n\t\"Kind\": \"ability\",\n\t\"Id\": \"x\",\n\t\"Effects\": [\n\t\t{\n\t\t\t\"Category\": \"no_damage\"\n\t\t}\n\t]\n}",
        edits.clone(),
        "{\n\t\"Kind\": \"ability\",\n\t\"Id\": \"x\",\n\t\"Effects\": [\n\t\t{\n\t\t\t\"Category\": \"no_damage\"\n\t\t},\n\
         \t\t{\n\t\t\t\"Category\": \"no_dots\",\n\t\t\t\"Turns\": 2\n\t\t}\n\t],\n\t\"ManaCost\": 1\n}",
    );
    check(
        "ability",
        r#"{ "Kind": "ability", "Items": [
         ¦  { "Id": "x",
         ¦    "Effects": [{ "Category": "no_damage" }] },
         ¦]}"#,
        edits.clone(),
        r#"{ "Kind": "ability", "Items": [
         ¦  { "Id": "x",
         ¦    "Effects": [{ "Category": "no_damage" }, { "Category": "no_dots", "Turns": 2 }],
         ¦    "ManaCost": 1 },
         ¦]}"#,
    );
    check(
        "ability",
        r#"{ "Kind": "ability", "Id": "x" }"#,
        edits,
        r#"{ "Kind": "ability", "Id": "x", "ManaCost": 1,
         ¦  "Effects": [{ "Category": "no_damage" }, { "Category": "no_dots", "Turns": 2 }] }"#,
    );
}

#[test]
fn any_spaces_and_comments_between_tokens_survive_a_change_and_allow_any_other() {
    const TOKENS: &str = r#"{ "Kind" : "ability" , 'Id' : 'x' , "ManaCost" : 1 , "VisualEffects" : [ "a" , "b" , "c" ] , "Value" : { } }"#;
    let gap = prop::sample::select(vec![
        "",
        " ",
        "\n",
        "\n\n\t",
        " /* a, ] */ ",
        "/* b\n\n// c */",
        " // d, }\n",
        "\n  // e\n  ",
    ]);
    let served = serve(&[]);
    let gaps = prop::collection::vec(gap, TOKENS.split(' ').count());
    let outcome = runner().run(&gaps, |gaps| {
        let text: String = TOKENS.split(' ').zip(gaps).flat_map(|(token, gap)| [gap, token]).collect();
        served.rewrite("mods/m/x.json", &text);
        served.save("ability", "x", json!({ "ManaCost": 2 })).unwrap();
        prop_assert_eq!(served.read("mods/m/x.json"), text.replace('1', "2"));

        let edits = json!({ "VisualEffects": ["c", "z", "a", "y"], "Value": { "k": [1] }, "HpCost": 3, "ManaCost": 0 });
        served.save("ability", "x", edits.clone()).unwrap();
        let values = served.values("ability", "x");
        for (key, value) in edits.as_object().unwrap() {
            prop_assert_eq!(&values[key], value);
        }
        Ok(())
    });
    outcome.unwrap();
}

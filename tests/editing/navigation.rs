//! Diagnostics, quick fixes, hover, definitions and references.

use serde_json::{Value, json};

use crate::client::{CURSOR, Client, GAME, edited};

const DATA: &str = "mods/extra/new.json";
const SCENARIO: &str = "mods/extra/scenarios/new.scenario";

/// Each location as its file's name and its line, from 1.
fn places(locations: &Value) -> Vec<String> {
    let place = |found: &Value| {
        let name = found["uri"].as_str().unwrap().rsplit('/').next().unwrap();
        format!("{name}:{}", found["range"]["start"]["line"].as_u64().unwrap() + 1)
    };
    locations.as_array().into_iter().flatten().map(place).collect()
}

#[test]
fn the_diagnostics_are_those_of_check() {
    let files = [
        ("mods/a/manifest.json", r#"{ "depends": ["stardust"], "verson": "1" }"#),
        (
            "mods/a/a.json",
            r#"{ "Kind": "character", "Items": [{ "Id": "a", "Skills": ["surgee"] }, { "Id": "b", "Skills": ["surgee"] }] }"#,
        ),
        ("mods/a/b.json", "{ \"Kind\": "),
        ("mods/a/curly.json", "{ “Kind”: “buff”, “Id”: “a” }"),
        ("mods/a/huge.json", r#"{ "Kind": "buff", "Items": [{ "Id": "b", "Value": 1e999 }] }"#),
        ("mods/a/c.lua", "return {"),
        ("mods/a/locale/en.properties", "no sign"),
        ("mods/a/notes.lua.txt", ""),
        ("scripts/start.scenario", "goto :nowhere"),
    ];
    let mut client = Client::start(&files);
    let checked = client.folder.run("check --json").json();
    let firsts = checked["diagnostics"].as_array().unwrap().iter();
    let all: Vec<&Value> =
        firsts.flat_map(|first| [first].into_iter().chain(first["repeats"].as_array().into_iter().flatten())).collect();
    // An edit elsewhere has these files come from the server's cache.
    client.open("mods/a/unsaved.json", "[]");
    for (path, _) in files {
        let expected: Vec<&Value> =
            all.iter().filter(|found| found["file"] == path).map(|found| &found["message"]).collect();
        assert!(!expected.is_empty(), "{path}");
        assert_eq!(json!(client.problems(path)), json!(expected));
    }
}

#[test]
fn unsaved_texts_count_together_until_they_are_closed() {
    let mut client = Client::alone(GAME);
    client.open(SCENARIO, "character.add_skill skill_id=fresh");
    assert_eq!(client.problems(SCENARIO), ["unknown skill `fresh`"]);
    client.open(DATA, r#"{ "Kind": "skill", "Id": "fresh" }"#);
    assert_eq!(client.problems(SCENARIO), [""; 0]);
    client.open("mods/extra/manifest.json", r#"{ "depends": ["core>=2"] }"#);
    assert_eq!(client.problems("mods/extra/manifest.json"), ["`extra` needs `core>=2` (version 1.2 is installed)"]);
    for path in ["mods/extra/manifest.json", DATA] {
        client.notify("textDocument/didClose", json!({ "textDocument": { "uri": client.uri(path) } }));
    }
    assert_eq!(client.problems("mods/extra/manifest.json"), [""; 0]);
    assert_eq!(client.problems(SCENARIO), ["unknown skill `fresh`"]);
}

#[test]
fn a_mod_loads_before_any_of_it_is_saved() {
    let mut client = Client::alone(&[GAME, &[("mods/loose.json", "[]")]].concat());
    client.open("mods/fresh/manifest.json", r#"{ "depends": ["nothing"] }"#);
    client.open("mods/patches/skill.json", r#"{ "Id": "nothing" }"#);
    assert_eq!(client.problems("mods/fresh/manifest.json"), ["`fresh` needs `nothing` (not installed)"]);
    assert_eq!(client.problems("mods/patches/skill.json"), ["this patch does nothing: there is no skill `nothing`"]);
}

#[test]
fn a_change_on_disk_is_noticed_unasked() {
    let mut client = Client::alone(GAME);
    client.open(SCENARIO, "character.add_skill skill_id=fresh");
    assert_eq!(client.problems(SCENARIO).len(), 1);
    client.folder.write("mods/core/content.json", GAME[2].1.replace("\"calm\"", "\"fresh\""));
    while !client.last_problems(SCENARIO).is_empty() {
        client.next_message();
    }
}

#[test]
fn each_file_finds_its_own_game() {
    let skill = |id: &str| format!(r#"{{ "Kind": "skill", "Id": "{id}" }}"#);
    let (one, two, lone) = (skill("one"), skill("two"), skill("lone"));
    let mut client = Client::start(&[
        ("games/a/mods/m/skills/s.json", &one),
        ("games/b/Mods/s.json", &two),
        ("lone/manifest.json", "{}"),
        ("lone/s.json", &lone),
    ]);
    let uses = "expect \"has_skill(one) and has_skill(two) and has_skill(lone) and has_skill(surge)\"";
    for (path, unknown) in [
        ("games/a/mods/m/tests/t.scenario", "two lone"),
        ("games/a/scripts/s.scenario", "two lone"),
        ("games/b/Mods/scenarios/s.scenario", "one lone"),
        ("lone/scenarios/s.scenario", "one two"),
        ("nowhere/s.scenario", "one two lone"),
    ] {
        client.open(path, uses);
        let expected: Vec<String> = unknown.split(' ').map(|id| format!("unknown skill `{id}`")).collect();
        assert_eq!(client.problems(path), expected, "{path}");
    }
    assert_eq!(client.ask("completion", "package.json", "{ ‸"), Value::Null);
    assert_eq!(client.problems("package.json"), [""; 0]);
}

#[test]
fn a_quick_fix_changes_only_the_slip() {
    let cases = [
        (DATA, r#"{ "Kind": "character", "Id": "a", "Skills": "calm, rgae" }"#, "rgae", "rage"),
        (DATA, r#"{ "Kind": "skill", "Id": "a", "Priorty": 1 }"#, "Priorty", "Priority"),
        (DATA, r#"{ "Kind": "skill", "Id": "a", "Rare": "Legendry" }"#, "Legendry", "Legendary"),
        (DATA, r#"{ "Kind": "skil", "Id": "a" }"#, "skil", "skill"),
        (DATA, r#"{ "Kind": "formula", "Id": "a", "Formula": "1d6 + STT" }"#, "STT", "STR"),
        (DATA, r#"{ "Kind": "formula", "Id": "a", "Formula": "flor(STR / 2)" }"#, "flor", "floor"),
        (DATA, r#"{ "Kind": "element", "Id": "a", "Against": { "gras": 2 } }"#, "gras", "grass"),
        ("mods/other/manifest.json", r#"{ "depends": ["coer>=1"] }"#, "coer", "core"),
        (SCENARIO, "party.ad id=ogre", "party.ad", "party.add"),
        (SCENARIO, "buff.add who=ogre bufff=burning", "bufff", "buff"),
        (SCENARIO, ":done\ngoto :dnoe", "dnoe", "done"),
        (SCENARIO, "battle.init enemies=ogre,ogr", ",ogr", ",ogre"),
        (SCENARIO, "expect \"has_skil(rage)\"", "has_skil", "has_skill"),
        (SCENARIO, "expect \"has_skill(calm) and has_skill(cal)\"", "(cal)", "(calm)"),
        ("mods/core/calm.lua", "local calm = {}\nfunction calm:on_battle_strat() end\nreturn calm", "strat", "start"),
    ];
    let mut client = Client::alone(&[GAME, &[("mods/other/manifest.json", "{}")]].concat());
    for (path, text, slip, meant) in cases {
        client.open(path, text);
        let range = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 9, "character": 0 } });
        let params =
            json!({ "textDocument": { "uri": client.uri(path) }, "range": range, "context": { "diagnostics": [] } });
        let actions = client.request("textDocument/codeAction", params);
        let edits =
            actions[0]["edit"]["changes"][client.uri(path)].as_array().unwrap_or_else(|| panic!("no fix in {text}"));
        assert_eq!(edited(text, edits), text.replace(slip, meant));
    }
}

#[test]
fn hover_gives_the_final_definition_and_a_formulas_figures() {
    let formula = |text: &str| format!(r#"{{ "Kind": "formula", "Id": "a", "Formula": "{text}" }}"#);
    let cases: [(&str, String, &[&str]); 11] = [
        (
            SCENARIO,
            "expect \"fired(ra‸ge)\"".into(),
            &["**Fury**", "\"Priority\": 7", "Patched by `extra` in `skill.json:1`: `Priority`", "`rage.lua:1`"],
        ),
        (DATA, formula("3d‸6 + 1"), &["4 to 19, mean 11.5"]),
        (DATA, formula("4d6‸kh3"), &["3 to 18, mean 12.24"]),
        (
            DATA,
            formula("heavy‸_blow"),
            &["formula `heavy_blow`", "With STR at 0: 2 to 12, mean 7", "For `ogre`: 7 to 17, mean 12"],
        ),
        (DATA, formula("2 * S‸TR"), &["stat `STR`", "For `ogre`: always 10"]),
        (DATA, r#"{ "Kind": "buff", "max_‸stacks": 1 }"#.into(), &["`MaxStacks`: `integer`, by default `1`"]),
        (DATA, r#"{ "Kind": "element", "Ag‸ainst": {} }"#.into(), &["`map<element, number>`", "Factors on damage."]),
        (DATA, r#"{ "Kind": "skill", "Name": "skills/‸rage" }"#.into(), &["`en`: Fury", "`fr`: Furie"]),
        (SCENARIO, "rng.fo‸rce values=0".into(), &["the next random draws"]),
        (SCENARIO, "camp.re‸st".into(), &["rage.lua:3"]),
        ("mods/extra/manifest.json", r#"{ "depends": ["co‸re>=1"] }"#.into(), &["**The Core** 1.2"]),
    ];
    let mut client = Client::alone(GAME);
    for (path, marked, expected) in cases {
        let hover = client.ask("hover", path, &marked);
        let text = hover["contents"]["value"].as_str().unwrap_or_default();
        assert!(expected.iter().all(|part| text.contains(part)), "at {marked}: {text}");
    }
}

#[test]
fn each_sort_of_name_leads_to_its_definition() {
    let own_id = GAME[2].1.replace(r#""Id": "rage""#, r#""Id": "ra‸ge""#);
    let cases: [(&str, &str, &[&str]); 15] = [
        (DATA, r#"{ "Kind": "character", "Id": "a", "Skills": ["ra‸ge"] }"#, &["content.json:6"]),
        (GAME[2].0, &own_id, &["rage.lua:1"]),
        (GAME[8].0, r#"{ "Id": "ra‸ge" }"#, &["content.json:6"]),
        (DATA, r#"{ "Kind": "skill", "Id": "a", "Behavior": "‸rage" }"#, &["rage.lua:1"]),
        (DATA, r#"{ "Kind": "formula", "Id": "a", "Formula": "[S‸TRd6]" }"#, &["content.json:3"]),
        (DATA, r#"{ "Kind": "ability", "Id": "a", "Ele‸ment": "fire" }"#, &["kinds.json:3"]),
        (DATA, r#"{ "Kind": "ele‸ment", "Id": "a" }"#, &["kinds.json:2"]),
        (DATA, r#"{ "Kind": "skill", "Id": "a", "Name": "skills/rage‸" }"#, &["en.properties:1", "fr.properties:1"]),
        (DATA, r#"{ "Kind": "skill", "Id": "a", "Affects": [{ "type": "he‸al" }] }"#, &["heal.lua:1"]),
        (SCENARIO, "goto :e‸nd\n\n:end", &["new.scenario:3"]),
        (SCENARIO, "camp.‸rest", &["rage.lua:3"]),
        (SCENARIO, "text \"${go‸ld}\"", &["intro.scenario:3"]),
        (SCENARIO, "party.add id=dum‸my", &["intro.scenario:4"]),
        (SCENARIO, "after: in‸tro", &["intro.scenario:1"]),
        (SCENARIO, "text \"ra‸ge\"", &[]),
    ];
    let mut client = Client::alone(GAME);
    for (path, marked, expected) in cases {
        assert_eq!(places(&client.ask("definition", path, marked)), expected, "{marked}");
    }
}

#[test]
fn references_and_labels_reach_through_includes() {
    let mut client = Client::alone(&[
        ("mods/a/a.json", "{ \"Kind\": \"character\", \"Id\": \"a\", \"Skills\": ${parts/skills} }"),
        ("mods/a/parts/skills.json", "[\"calm\"]"),
        ("mods/a/skills.json", r#"{ "Items": [{ "Id": "calm" }, { "Id": "ogre" }] }"#),
        ("mods/a/one.scenario", "goto :shared\n$include{part}\n:own"),
        ("mods/a/two.scenario", "goto :own\ngoto :shared\n$include{part}\n:own"),
        ("mods/a/part.scenario", ":shared"),
        ("mods/a/apart.scenario", ":shared"),
    ]);
    let mut found = |path: &str, marked: &str| {
        let mut found = places(&client.ask("references", path, marked));
        found.sort();
        found
    };
    assert_eq!(found("mods/a/parts/skills.json", "\n[\"ca‸lm\"]"), ["skills.json:1", "skills.json:2"]);
    assert_eq!(
        found("mods/a/one.scenario", "goto :sh‸ared\n$include{part}\n:own"),
        ["one.scenario:1", "part.scenario:1", "two.scenario:2"]
    );
    assert_eq!(found("mods/a/one.scenario", "goto :shared\n$include{part}\n:o‸wn"), ["one.scenario:3"]);
}

#[test]
fn labels_and_locale_keys_are_renamed_and_the_rest_is_refused() {
    let mut client = Client::alone(GAME);
    let mut rename = |path: &str, marked: &str, new: &str| {
        let mut params = client.open(path, marked);
        params["newName"] = new.into();
        let response = client.response("textDocument/rename", params);
        let changes = &response["result"]["changes"];
        let own = changes[client.uri(path)].as_array().map(|edits| edited(&marked.replace(CURSOR, ""), edits));
        own.map(|text| (text, changes.as_object().unwrap().len()))
            .ok_or_else(|| response["error"]["message"].to_string())
    };
    let jumps = "when \"a\" -> :x‸ else=x\nselect \"x\"\noption \"x\" :x\n:x\n:y";
    assert_eq!(
        rename(SCENARIO, jumps, "z").unwrap().0,
        "when \"a\" -> :z else=z\nselect \"x\"\noption \"x\" :z\n:z\n:y"
    );
    assert!(rename(SCENARIO, jumps, "y").unwrap_err().contains("is taken"));
    assert!(rename(SCENARIO, jumps, "two words").unwrap_err().contains("cannot be a label"));
    // In this file, in two locales and in the skill.
    assert_eq!(rename(SCENARIO, "text key=skills/‸rage", "fury"), Ok(("text key=fury".to_owned(), 4)));
    assert!(rename(SCENARIO, "go‸to :x", "leap").unwrap_err().contains("cannot be renamed"));
    // This client has not said that it can rename files.
    assert!(rename(SCENARIO, "expect \"fired(ra‸ge)\"", "wrath").unwrap_err().contains("skillforge rename"));
}

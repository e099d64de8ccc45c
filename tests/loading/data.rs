//! Definition files as people save and type them.

use serde_json::json;

use crate::*;

const CLEAN: &str = r#"{
  "Kind": "skill",
  "Items": [
    { "Id": "fury", "Name": "Ярость", "Type": "ForCharacter", "Rare": "Epic", "Priority": -2, "Stackable": true,
      "Description": "a//b /*x*/ ${y}", "Effects": [{ "Key": "luck", "Value": 2.5 }] }
  ]
}
"#;

fn load_bytes(bytes: impl AsRef<[u8]>) -> Engine {
    Engine::builder().mod_files("m", [("a.json", bytes)]).load()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn clean_fury() -> Value {
    let fury = skill(&load_bytes(CLEAN), "fury");
    assert_eq!((&fury["Name"], &fury["Description"]), (&json!("Ярость"), &json!("a//b /*x*/ ${y}")));
    fury
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let marked = format!("\u{FEFF}{}", CLEAN.replace('\n', "\r\n"));
    let saved = [
        marked.clone().into_bytes(),
        CLEAN.replace('\n', "\r").into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(CLEAN, u16::to_le_bytes),
    ];
    for engine in saved.map(load_bytes) {
        assert_eq!(skill(&engine, "fury"), clean_fury());
        assert_eq!(engine.mods_hash(), load_bytes(CLEAN).mods_hash());
    }
}

#[test]
fn a_byte_order_mark_hides_no_dependency() {
    let files = [
        ("manifest.json", r#"{ "id": "b", "version": "1" }"#.to_owned()),
        ("s.json", card("s")),
        ("s.lua", multiplier("2")),
        ("scenarios/intro.scenario", "scene: camp\n---\ntext \"Hi\"\n".to_owned()),
    ];
    let marked = files.map(|(path, text)| (path, format!("\u{FEFF}{}", text.replace('\n', "\r\n"))));
    let engine = quiet(builder(&[("a/manifest.json", r#"{ "depends": ["b>=1"] }"#)]).mod_files("x", marked).load());
    assert_eq!((enabled(&engine).join(" "), factor(&engine, "s")), ("b a".to_owned(), 2.0));
    assert_eq!(engine.scenarios()[0].scene.as_deref(), Some("camp"));
}

#[test]
fn other_encodings_are_named() {
    let engine = load_bytes(b"{ \"Kind\": \"skill\", \"Id\": \"a\",\n \"Name\": \"Caf\xE9\" }");
    assert_eq!(skill(&engine, "a")["Name"], "Café");
    assert_problems(&engine, &["Warning: m/a.json:2:14 ... Windows-1252"]);
    assert_problems(&load_bytes(b"\xFF\xFE\0\0{\0\0\0"), &["Error ... UTF-32 ... save it as UTF-8"]);
    assert_problems(&load_bytes(b"\x89PNG\0\0\x01"), &["Error ... binary"]);
}

#[test]
fn spellings_that_mean_the_same() {
    let changes = [
        ("\"Kind\": \"skill\",", "// cards\n\"kind\": /* of */ \"Skills\","),
        ("\"Kind\": \"skill\"", "\"Ｋｉｎｄ\": \"ｓｋｉｌｌ\""),
        ("\"Items\"", "\"items\""),
        ("\"Id\"", "\"ID\""),
        ("2.5 }] }", "2.5, },], },"),
        ("\"ForCharacter\"", "\"for_character\""),
        ("\"ForCharacter\"", "2"),
        ("\"Epic\"", "\"3\""),
        ("\"Rare\"", "\"rarity\""),
        ("-2", "\"-2\""),
        ("-2", "−2"),
        ("-2", "-2.0"),
        ("2.5", "\" 2.5\""),
        ("true", "\"True\""),
        ("\"Stackable\": ", "\"STACK-ABLE\":\u{A0}"),
        ("\"Id\": \"fury\"", "Id: 'fury'"),
    ];
    for (from, to) in changes {
        assert_eq!(skill(&load_bytes(CLEAN.replace(from, to)), "fury"), clean_fury(), "{to}");
    }
}

#[test]
fn curly_quotes_are_repaired_with_a_warning_and_kept_inside_a_text() {
    for id in ["“a”", "“a\"", "„a“", "‘a’"] {
        let engine = load_bytes(format!("{{ \"Kind\": \"skill\", \"Name\": \"The “Big”, one\",\n\"Id\": {id} }}"));
        assert_eq!(skill(&engine, "a")["Name"], "The “Big”, one");
        assert_problems(&engine, &["Warning: m/a.json:2:7: curly quotes"]);
    }
}

#[test]
fn a_syntax_error_has_its_true_place_and_a_way_out() {
    let cases = [
        ("\"Value\": 25% }", "5:12 ... \"25%\""),
        ("\"Value\": True }", "5:10 ... lower case"),
        ("\"Name\": \"open }", "5:9 ... closing quote"),
        ("\"Image\": \"art\\cards\" }", "5:1 ... backslash"),
        ("\"Value\": 1 \"Name\": \"x\" }", "5:11 ... add a comma"),
        ("\"Value\": 1,5 }", "5: ... decimal point"),
        ("\"Value\": 1e999 }", "5:10 ... too large"),
        ("\"Value\": NaN }", "5:10 ... finite number"),
        ("\"Value\": -Infinity }", "5:1 ... finite number"),
        ("\"Value\"： 1 }", "5:8 ... full-width"),
        ("\"Value\": 1，\"Name\": \"x\" }", "5:11 ... full-width"),
        ("# why\n}", "5:1 ... starts with //"),
        ("\"Value\": 1 } {}", "5:14 ... one value"),
        ("<<<<<<< HEAD\n}", "5:1 ... merge conflict"),
    ];
    for (line, expected) in cases {
        let text = format!("// é\r\n/* two\r\nlines */ {{\r\n\"Kind\": \"skill\", \"Id\": \"a\",\r\n{line}");
        assert_problems(&load_bytes(text), &[&format!("Error: m/a.json:{expected}")]);
    }
    assert_problems(&load_bytes(""), &["Error ... holds no JSON"]);
}

#[test]
fn every_form_of_definition() {
    let engine = quiet(load(&[
        ("m/1.json", r#"{ "Items": [{ "Id": "indexed" }], "Kind": "skill" }"#),
        ("m/2.jsonc", r#"[{ "kind": "skill", "id": "listed" }, { "Kind": "buff", "Items": [{ "Id": "b" }] }]"#),
        ("m/3.json", r#"{ "name": "Combat Medkit", "affects": [] }"#),
        ("m/old/skills.json", r#"{ "Items": [{ "Id": "old" }] }"#),
        ("m/old/actions.json", r#"{ "Items": [{ "Id": "hit" }] }"#),
        ("m/old/enemies.json", r#"{ "Items": [{ "Id": "wolf", "Actions": "hit" }] }"#),
        ("m/playlist.json", r#"{ "tracks": ["a"] }"#),
    ]));
    assert_eq!(ids(&engine, "skill"), ["indexed", "listed", "combat_medkit", "old"]);
    assert_eq!(ids(&engine, "buff"), ["b"]);
    assert_eq!(engine.show("character", "wolf").unwrap().definition["Abilities"], json!(["hit"]));
}

#[test]
fn unknown_keys_and_kinds_are_kept_for_the_host() {
    let engine = quiet(load(&[
        ("m/a.json", r#"{ "Kind": "skill", "Id": "a", "Soundtrack": { "Loud": true } }"#),
        ("m/b.json", r#"{ "Kind": "CraftStation", "Id": "anvil", "Weight": 9 }"#),
    ]));
    assert_eq!(skill(&engine, "a")["Soundtrack"], json!({ "Loud": true }));
    assert_eq!(engine.list("craft_station").unwrap()[0]["Weight"], 9);
    assert_problems(&load_bytes(r#"{ "kind": "playlist", "tracks": [] }"#), &["Warning ... no `Id`"]);
}

#[test]
fn a_misspelt_key_kind_hook_or_id_is_given_its_nearest_name() {
    let engine = load(&[
        ("m/a.json", r#"{ "Kind": "ability", "Id": "a", "cooldwon": 2 }"#),
        ("m/b.json", r#"{ "Kind": "skil", "Id": "b" }"#),
        ("m/surge.json", &card("surge")),
        ("m/surge.lua", "local s = {}\nfunction s:on_batle_start(ctx) end\nreturn s"),
        ("m/grant.scenario", "action character.add_skill skill_id=surje"),
    ]);
    assert_problems(
        &engine,
        &[
            "Warning: m/a.json:1:33 ... mean `Cooldown",
            "Warning: m/b.json:1:11 ... mean `skill`?",
            "Warning: m/surge.lua:2:12 ... mean `on_battle_start`?",
            "Warning: m/grant.scenario:1:37 ... mean `surge`?",
        ],
    );
}

#[test]
fn a_definition_that_would_be_passed_over_is_pointed_out() {
    assert_problems(&load_bytes(r#"{ "Id": "a" }"#), &["Warning ... has no `Kind`"]);
    assert_problems(&load_bytes(r#"{ "Knid": "skill", "Id": "a" }"#), &["Warning ... mean `Kind`?"]);
    assert_problems(&load_bytes(r#"{ "Kind": "skill", "Itmes": [] }"#), &["Error ... meant to be `Items`?"]);
}

#[test]
fn a_broken_item_loses_only_itself_and_a_broken_file_only_its_items() {
    let items = r#"{ "Kind": "skill", "Items": [
        { "Id": "first" },
        { "Id": "typed", "Priority": "high", "Rare": "Epik" },
        { "Name": "Nameless" },
        { "Id": "cased", "id": "other" },
        { "Id": "twice", "Value": { "a": 1, "a": 2 } },
        { "Id": "first" },
        { "Id": "last" }
    ] }"#;
    let engine = load(&[("m/a.json", items), ("m/b.json", "{ \"Kind\": "), ("m/c.json", &card("c"))]);
    assert_eq!(ids(&engine, "skill"), ["first", "last", "c"]);
    assert_problems(
        &engine,
        &[
            "Error: m/a.json:3:38: `Priority` takes a whole number",
            "Error: m/a.json:3:54 ... mean `Epic`?",
            "Error: m/a.json:4:9 ... no `Id`",
            "Error: m/a.json:5:26: the key `id` is given twice",
            "Error: m/a.json:6:45: the key `a` is given twice",
            "Error: m/a.json:7:17: `first` is defined twice ... m/a.json:2",
            "Error: m/b.json:1",
        ],
    );
}

#[test]
fn a_reference_to_nothing_is_a_warning_and_the_definition_stays() {
    let text = r#"{ "Kind": "skill", "Id": "a", "Behavior": "ghost", "Image": "art/a", "GrantsAction": "none" }"#;
    let engine = load_bytes(text);
    assert_eq!(ids(&engine, "skill"), ["a"]);
    assert_problems(&engine, &["Warning ... `ghost`", "Warning ... picture `art/a`", "Warning ... ability `none`"]);
}

#[test]
fn an_unknown_stat_is_an_error_only_where_stats_are_declared() {
    let formula = r#"{ "Kind": "formula", "Id": "f", "Formula": "d6 + DXE" }"#;
    let stats = ("core/dex.json", r#"{ "Kind": "stat", "Id": "DEX" }"#);
    assert_problems(&load(&[stats, ("m/f.json", formula)]), &["Warning: m/f.json:1:50 ... `DEX`?"]);
    let depends = ("m/manifest.json", r#"{ "depends": "core" }"#);
    assert_problems(&load(&[stats, ("m/f.json", formula), depends]), &["Error: m/f.json:1:50 ... `DEX`?"]);
}

#[test]
fn repeated_warnings_are_folded_into_one() {
    let items: Vec<String> = (0..50).map(|n| format!(r#"{{ "Id": "s{n}", "Image": "art/{n}" }}"#)).collect();
    let engine = load_bytes(format!(r#"{{ "Kind": "skill", "Items": [{}] }}"#, items.join(",\n")));
    let [only] = &engine.diagnostics()[..] else { panic!("{:#?}", engine.diagnostics()) };
    assert_eq!(only.repeats().len(), 49);
    assert!(only.render(false).lines().count() < 15);
}

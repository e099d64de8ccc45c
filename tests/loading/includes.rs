//! `${path}` in JSON.

use serde_json::json;

use crate::*;

#[test]
fn an_include_stands_for_any_value_and_starts_from_its_own_file() {
    let engine = quiet(load(&[
        ("m/all/index.json", r#"{ "Items": [ ${cards/a}, $ { cards\b.json } ], "Kind": "skill" }"#),
        ("m/all/cards/a.json", "\u{FEFF}{ \"Id\": \"a\", \"Value\": ${../../shared/number} }"),
        ("m/all/cards/b.json", r#"{ "Kind": "skill", "Id": "b", "Value": [${../../shared/number}, "${kept}"] }"#),
        ("m/shared/number.json", "7\n"),
    ]));
    assert_eq!(ids(&engine, "skill"), ["a", "b"]);
    assert_eq!([&skill(&engine, "a")["Value"], &skill(&engine, "b")["Value"]], [&json!(7), &json!([7, "${kept}"])]);
    assert_eq!(engine.show("skill", "a").unwrap().history[0].file, "m/all/cards/a.json");
}

#[test]
fn each_bad_include_is_reported_and_loses_only_itself() {
    let index = "{ \"Kind\": \"skill\", \"Items\": [\n${wolff},\n${broken},\n${loop},\n\"${wolf}\",\n${WOLF}\n] }";
    let engine = load(&[
        ("m/index.json", index),
        ("m/wolf.json", r#"{ "Id": "wolf" }"#),
        ("m/broken.json", "{\n\"Id\" \"broken\" }"),
        ("m/loop.json", r#"{ "Id": "loop", "Value": ${loop} }"#),
    ]);
    assert_eq!(ids(&engine, "skill"), ["wolf"]);
    assert_problems(
        &engine,
        &[
            "Error: m/index.json:2:1 ... mean `wolf.json`?",
            "Error: m/broken.json:2",
            "Error: m/loop.json:1:26 ... loop.json -> loop.json",
            "Error: m/index.json:5:1 ... without quotes",
            "Warning: m/index.json:6:1 ... the file is `wolf.json`",
        ],
    );
}

#[test]
fn no_include_reaches_outside_its_mod() {
    let folder = Folder::with(&[("secret.json", "\"secret\""), ("mods/other/x.json", "\"secret\"")]);
    let absolute = folder.path("secret.json").to_string_lossy().into_owned();
    for path in ["../../secret", "..\\..\\secret", "a/../../other/x", "../m/../other/x.json", &absolute, "C:/secret"] {
        folder.write("mods/m/a.json", format!(r#"{{ "Kind": "skill", "Id": "a", "Name": ${{{path}}} }}"#));
        folder.write("mods/m/a.scenario", format!("$include{{{path}}}"));
        let engine = Engine::builder().mods_dir(folder.path("mods")).load();
        assert!(ids(&engine, "skill").is_empty());
        assert_problems(
            &engine,
            &["Error ... a.json:1 ... outside the mod", "Error ... a.scenario:1 ... outside the mod"],
        );
    }
}

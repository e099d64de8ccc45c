//! Ordering and disabling mods, why each is off, and pictures as bytes.

use crate::*;

const DOT: &str = "<svg/>";
const RING: &str = "<svg>o</svg>";

fn with_manifests(manifests: &[(&str, &str)]) -> skillforge::EngineBuilder {
    manifests.iter().fold(Engine::builder(), |builder, (id, text)| builder.mod_files(id, [("manifest.json", text)]))
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (path, text) in files {
        zip.start_file(*path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn the_games_own_mods_stay_ahead_of_the_players_unless_the_order_names_them() {
    let base = r#"{ "base": true }"#;
    let builder = with_manifests(&[("core", base), ("dlc", base), ("a", "{}"), ("b", "{}"), ("c", "{}")]);
    for (order, expected) in [
        ("c b", "core dlc c b a"),
        ("dlc c", "dlc core c a b"),
        ("dlc", "dlc core a b c"),
        ("b core", "dlc b core a c"),
        ("c b a dlc core", "c b a dlc core"),
    ] {
        let mods = builder.clone().load_order(order.split(' ')).load().mods();
        assert_eq!(mods.iter().map(|info| info.id.as_str()).collect::<Vec<_>>().join(" "), expected);
    }
}

#[test]
fn an_unknown_id_in_either_list_is_a_warning() {
    let engine = with_manifests(&[("dragons", "{}")]).load_order(["dragnos"]).disable("gone").load();
    assert_eq!(
        problems_of(&engine),
        [
            "0: the load order has `dragnos`, and no such mod was found (did you mean `dragons`?)",
            "0: the list of mods to disable has `gone`, and no such mod was found (take it off the list, or install that mod)",
        ]
    );
}

#[test]
fn each_mod_that_is_off_says_why() {
    let builder = with_manifests(&[
        ("on", r#"{ "version": "1" }"#),
        ("unticked", "{}"),
        ("child", r#"{ "depends": ["unticked"] }"#),
        ("grandchild", r#"{ "depends": ["on", "child"] }"#),
        ("picky", r#"{ "depends": ["on>=2", "absent"] }"#),
        ("cat", r#"{ "conflicts_with": ["dog"] }"#),
        ("dog", "{}"),
        ("hen", r#"{ "depends": ["egg"] }"#),
        ("egg", r#"{ "depends": ["hen"] }"#),
    ]);
    let mods = Client::new(builder.disable("unticked").load()).ask("mods", json!({}));
    let why = |id: &str| &mods.as_array().unwrap().iter().find(|info| info["id"] == id).unwrap()["why_off"];
    assert_eq!(why("on"), &Value::Null);
    for (id, reason, others) in [
        ("unticked", "disabled", json!([])),
        ("child", "dependency", json!(["unticked"])),
        ("grandchild", "dependency", json!(["child"])),
        ("picky", "dependency", json!(["on", "absent"])),
        ("cat", "conflict", json!(["dog"])),
        ("dog", "conflict", json!(["cat"])),
        ("hen", "cycle", json!(["egg"])),
    ] {
        assert_eq!((&why(id)["reason"], &why(id)["mods"]), (&json!(reason), &others), "{id}");
    }
    assert_eq!(why("picky")["message"], "`picky` needs `on>=2` (version 1 is installed), `absent` (not installed)");
}

#[test]
fn pictures_come_from_folders_and_zips_and_from_mods_that_are_off() {
    let cards = r#"[{ "Kind": "skill", "Id": "spark", "Image": "art/spark" }, { "Kind": "skill", "Id": "bare" }]"#;
    let folder = Folder::with(&[("plain/manifest.json", r#"{ "image": "cover" }"#), ("plain/cover.svg", RING)]);
    folder.write("fire.zip", zipped(&[("fire/cards.json", cards), ("fire/art/spark.svg", DOT)]));
    folder.write("off.zip", zipped(&[("manifest.json", r#"{ "depends": ["absent"] }"#), ("Icon.svg", RING)]));
    let engine = Engine::builder().mods_dir(folder.path("")).load();

    assert_eq!(engine.picture("skill", "spark").unwrap().unwrap().bytes, DOT.as_bytes());
    assert_eq!(engine.picture_named("Art/Spark.svg").unwrap(), engine.picture("skill", "spark").unwrap());
    assert_eq!(engine.picture("skill", "bare").unwrap(), None);
    assert_eq!(engine.picture_named("../plain/manifest.json").unwrap(), None);
    assert_eq!(engine.mod_picture("fire").unwrap(), None);
    assert_eq!(engine.mod_picture("plain").unwrap().unwrap().bytes, RING.as_bytes());
    assert_eq!(engine.mod_picture("off").unwrap().unwrap().bytes, RING.as_bytes());
    assert_eq!(engine.mod_picture("of").unwrap_err().hint(), Some("did you mean `off`?"));

    let client = Client::new(engine);
    let expected =
        json!({ "mod": "fire", "path": "art/spark.svg", "media_type": "image/svg+xml", "base64": "PHN2Zy8+" });
    assert_eq!(client.ask("picture", json!({ "kind": "skill", "id": "spark" })), expected);
    assert_eq!(client.ask("mods", json!({}))[2]["picture"], "Icon.svg");
    std::fs::remove_file(folder.path("plain/cover.svg")).unwrap();
    assert!(client.refusal("mod_picture", json!({ "id": "plain" })).contains("cannot read this picture"));
    assert_eq!(client.ask("reload", json!({}))["diagnostics"][0]["message"], "this mod has no picture `cover`");
}

#[test]
fn the_rpc_command_orders_and_disables_mods_and_sets_limits() {
    let folder = Folder::with(&[("a/manifest.json", "{}"), ("b/manifest.json", "{}"), ("c/manifest.json", "{}")]);
    let calls = [("mods", json!({})), ("roll", json!({ "formula": "4d6" })), ("roll", json!({ "formula": "3d1" }))];
    let replies = over_stdio(&folder, "--mods . --load-order c,b --disable a --limit dice=3 --limit rounds=9", &calls);
    let mods: Vec<_> = replies[0].as_array().unwrap().iter().map(|info| json!([info["id"], info["enabled"]])).collect();
    assert_eq!(json!(mods), json!([["c", true], ["b", true], ["a", false]]));
    assert!(replies[1]["error"]["message"].as_str().unwrap().contains("limit of 3"), "{}", replies[1]);
    assert_eq!(replies[2]["value"]["value"], 3.0);
    for (wrong, expected) in [("dise=3", "`dice`"), ("dice", "a whole number"), ("dice=5000000000", "u32")] {
        let refused = folder.run(&format!("rpc --limit {wrong}"));
        assert!(refused.status == Some(2) && refused.stderr.contains(expected), "{}", refused.stderr);
    }
}

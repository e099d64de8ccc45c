//! The workbench's server, started on loopback: its guards, and what its edits do to files.
#![cfg(feature = "workbench")]

mod support;

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use serde_json::{Value, json};
use skillforge::workbench::Workbench;
use skillforge::{Engine, EngineBuilder};
use support::Folder;

const ABILITIES: &str = r#"// The brawler's moves.
{
  "Kind": "ability",
  "Items": [
    {
      "id": "jab", // quick
      "damage_formula": "[1d4]",
      "DamageType": "physical",
      "sound": "thud.ogg",
      "Effects": [
        // slows
        { "category": "stat_debuff", "stat": "Movement", "flat_value": 1 },
        // stings
        { "Category": "dot", "Turns": 2 },
      ],
    },
    { "Id": "spare", "MaxRange": 5 },
  ],
}
"#;
const FIGHTER: &str = r#"{ "Kind": "character", "Id": "bo", "Health": 10, "Abilities": ["jab"] }"#;
const SCRIPTED_SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg"><script>document.title = "ran"</script></svg>"#;

struct Served {
    folder: Folder,
    address: SocketAddr,
}

struct Reply {
    status: u16,
    head: String,
    body: String,
}

fn serve(files: &[(&str, &str)]) -> Served {
    serve_with(Folder::with(files), Engine::builder(), false)
}

fn serve_with(folder: Folder, builder: EngineBuilder, read_only: bool) -> Served {
    let engine = builder.optional_mods_dir(folder.path("mods")).load();
    let server = Workbench::new(engine).read_only(read_only).listen(0).unwrap();
    let address = server.address();
    std::thread::spawn(move || server.run());
    Served { folder, address }
}

fn brawl() -> Served {
    serve(&[("mods/brawl/abilities.json", ABILITIES), ("mods/brawl/bo.json", FIGHTER)])
}

impl Served {
    fn send(&self, request: &str) -> Reply {
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET {path} HTTP/1.1\r\nHost: {}\r\n\r\n", self.address))
    }

    fn post(&self, headers: &str, body: &str) -> Reply {
        self.send(&format!("POST /rpc HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len()))
    }

    fn own_headers(&self) -> String {
        format!("Host: {}\r\nContent-Type: application/json\r\n", self.address)
    }

    /// The result, or else the error.
    fn call(&self, method: &str, params: Value) -> Result<Value, Value> {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let reply: Value = serde_json::from_str(&self.post(&self.own_headers(), &request.to_string()).body).unwrap();
        reply.get("result").cloned().ok_or_else(|| reply["error"].clone())
    }

    fn open(&self, kind: &str, id: &str) -> Value {
        self.call("page.open", json!({ "kind": kind, "id": id })).unwrap()
    }

    fn save(&self, kind: &str, id: &str, values: Value) -> Result<Value, Value> {
        self.call(
            "page.save",
            json!({ "kind": kind, "id": id, "version": self.open(kind, id)["version"], "values": values }),
        )
    }

    fn delete(&self, kind: &str, id: &str) -> Result<Value, Value> {
        self.call("page.delete", json!({ "kind": kind, "id": id, "version": self.open(kind, id)["version"] }))
    }

    fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.folder.path(path)).unwrap()
    }

    fn read_json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }
}

#[test]
fn it_listens_on_loopback_and_serves_a_page_that_loads_only_itself() {
    let served = brawl();
    assert!(served.address.ip().is_loopback());
    let page = served.get("/");
    assert_eq!(page.status, 200);
    assert!(page.body.contains("<title>Skillforge"));
    assert!(
        page.head.contains("default-src 'none'; script-src 'self';") && page.head.contains("frame-ancestors 'none'")
    );
}

#[test]
fn a_port_that_is_taken_is_an_error_with_a_way_out() {
    let served = brawl();
    let error = Workbench::new(Engine::builder().load()).listen(served.address.port()).unwrap_err();
    assert_eq!(error.code(), Some("port"));
    assert!(error.hint().unwrap().contains("another port"));
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let served = brawl();
    let port = served.address.port();
    let create =
        r#"{"jsonrpc":"2.0","id":1,"method":"page.create","params":{"kind":"skill","name":"X","mod":"brawl"}}"#;
    let json = "Content-Type: application/json\r\n";
    for host in ["game.example".to_owned(), format!("localhost.example:{port}"), format!("127.0.0.1.example:{port}")] {
        assert_eq!(served.post(&format!("Host: {host}\r\n{json}"), create).status, 403, "{host}");
        assert_eq!(served.send(&format!("GET / HTTP/1.1\r\nHost: {host}\r\n\r\n")).status, 403, "{host}");
    }
    assert_eq!(served.post(json, create).status, 403);
    for header in
        ["Origin: http://game.example", "Origin: null", "Origin: http://127.0.0.1:1", "Sec-Fetch-Site: cross-site"]
    {
        assert_eq!(served.post(&format!("{}{header}\r\n", served.own_headers()), create).status, 403, "{header}");
    }
    assert_eq!(served.post("Host: localhost\r\nContent-Type: text/plain\r\n", create).status, 415);
    assert!(!served.folder.path("mods/brawl/skills.json").exists());

    let own = format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\n{json}");
    assert_eq!(served.post(&own, create).status, 200);
    assert!(served.folder.path("mods/brawl/skills.json").exists());
}

#[test]
fn requests_past_the_limits_are_refused_and_the_server_goes_on() {
    let served = brawl();
    let headers = served.own_headers();
    assert_eq!(served.post(&headers, &" ".repeat((4 << 20) + 1)).status, 413);
    assert_eq!(
        served.send(&format!("POST /rpc HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n", u64::MAX)).status,
        413
    );
    assert_eq!(served.send(&format!("POST /rpc HTTP/1.1\r\n{headers}Transfer-Encoding: chunked\r\n\r\n")).status, 411);
    assert_eq!(served.get(&"/long".repeat(20_000)).status, 431);
    assert_eq!(served.send("not http\r\n\r\n").status, 400);
    assert_eq!(served.get("/").status, 200);
}

#[test]
fn only_the_mods_pictures_are_served_and_never_as_a_page() {
    let served = serve(&[
        ("mods/art/skill.json", r#"{ "Kind": "skill", "Id": "fire", "Image": "Cards/Огонь 1" }"#),
        ("mods/art/Cards/Огонь 1.svg", SCRIPTED_SVG),
        ("outside.svg", SCRIPTED_SVG),
    ]);
    let cards = served.call("page.cards", json!({ "language": "en" })).unwrap();
    let picture = served.get(cards[0]["picture"].as_str().unwrap());
    assert_eq!(picture.body, SCRIPTED_SVG);
    assert!(picture.head.contains("Content-Security-Policy: sandbox; default-src 'none'"));
    assert!(picture.head.contains("nosniff"));
    let absolute = format!("/pictures/{}", served.folder.path("outside").display());
    for path in [
        "/pictures/../../outside",
        "/pictures/..%2F..%2Foutside",
        "/pictures/skill",
        "/../outside.svg",
        "/../mod.rs",
        &absolute,
    ] {
        assert_eq!(served.get(path).status, 404, "{path}");
    }
}

#[cfg(unix)]
#[test]
fn nothing_is_read_or_written_through_a_link_out_of_the_mods() {
    let folder =
        Folder::with(&[("mods/brawl/manifest.json", "{}"), ("private/note.svg", "<svg/>"), ("private/a.txt", "{}")]);
    for (target, link) in [
        ("private", "mods/patches"),
        ("private/note.svg", "mods/brawl/note.svg"),
        ("private/a.txt", "mods/brawl/buffs.json"),
    ] {
        std::os::unix::fs::symlink(folder.path(target), folder.path(link)).unwrap();
    }
    let served = serve_with(folder, support::builder(&[("abilities.json", ABILITIES)]), false);
    assert_eq!(served.get("/pictures/note").status, 404);
    let patching = served.save("ability", "spare", json!({ "MaxRange": 9 }));
    let creating = served.call("page.create", json!({ "kind": "buff", "name": "X", "mod": "brawl" }));
    for refused in [patching, creating] {
        assert!(refused.unwrap_err()["message"].as_str().unwrap().contains("leads outside"));
    }
    assert!(served.call("page.create", json!({ "kind": "buff", "name": "X", "mod": "../private" })).is_err());
    assert_eq!(std::fs::read_dir(served.folder.path("private")).unwrap().count(), 2);
    assert_eq!(served.read("private/a.txt"), "{}");
}

#[test]
fn read_only_refuses_every_edit() {
    let served = serve_with(Folder::with(&[("mods/brawl/abilities.json", ABILITIES)]), Engine::builder(), true);
    let refusals = [
        served.save("ability", "spare", json!({ "MaxRange": 9 })),
        served.delete("ability", "spare"),
        served.call("page.create", json!({ "kind": "ability", "name": "Kick", "mod": "brawl" })),
    ];
    for refused in refusals {
        assert_eq!(refused.unwrap_err()["data"]["reason"], "read_only");
    }
    assert_eq!(served.read("mods/brawl/abilities.json"), ABILITIES);
}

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
        assert_eq!(served.read_json("mods/m/a.json")["VisualEffects"], json!(list));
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
fn a_file_that_changed_since_it_was_opened_is_not_overwritten() {
    let served = brawl();
    let version = served.open("ability", "spare")["version"].clone();
    for (text, reason) in [(ABILITIES.replace("quick", "slow"), "stale"), (ABILITIES.replace("],\n}", ""), "blocked")] {
        served.folder.write("mods/brawl/abilities.json", &text);
        for method in ["page.save", "page.delete"] {
            let params = json!({ "kind": "ability", "id": "spare", "version": version, "values": { "MaxRange": 9 } });
            assert_eq!(served.call(method, params).unwrap_err()["data"]["reason"], reason);
        }
        assert_eq!(served.read("mods/brawl/abilities.json"), text);
    }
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
fn edits_to_a_zipped_or_embedded_mod_become_patches() {
    let folder = Folder::with(&[]);
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file("abilities.json", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(ABILITIES.as_bytes()).unwrap();
    let zipped = zip.finish().unwrap().into_inner();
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
fn a_redrawn_picture_is_a_change_and_gets_a_new_address() {
    let served =
        serve(&[("mods/m/a.json", r#"{ "Kind": "skill", "Id": "a", "Image": "a" }"#), ("mods/m/a.svg", "<svg/>")]);
    let address = || served.call("page.cards", json!({ "language": "en" })).unwrap()[0]["picture"].clone();
    let (before, revision) = (address(), served.call("page.status", json!({})).unwrap()["revision"].clone());
    served.folder.write("mods/m/a.svg", "<svg></svg>");
    assert_ne!(served.call("page.status", json!({ "after": revision })).unwrap()["revision"], revision);
    assert_ne!(address(), before);
}

#[test]
fn a_form_shows_no_key_that_the_engine_made_up() {
    let served = serve(&[("mods/m/s.json", r#"{ "name": "Salve", "affects": [{ "type": "heal", "damage": 1 }] }"#)]);
    let values = served.open("skill", "salve")["values"].take();
    assert!(values["Affects"].is_array() && values.get("GrantsAction").is_none(), "{values}");
}

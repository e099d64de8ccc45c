//! Nothing that an editor sends ends the server.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use crate::client::{Client, GAME};

const SCENARIO: &str = "mods/core/a.scenario";

#[test]
fn a_malformed_message_gets_an_error_and_the_next_is_served() {
    let mut client = Client::alone(GAME);
    let deep = "[".repeat(100_000);
    let bodies: [(&[u8], i32, Value); 8] = [
        (b"{ not json", -32700, Value::Null),
        (b"", -32700, Value::Null),
        (b"\xFF\xFE", -32700, Value::Null),
        (deep.as_bytes(), -32700, Value::Null),
        (b"[1, 2]", -32600, Value::Null),
        (br#"{ "id": "a", "method": 5 }"#, -32600, "a".into()),
        (br#"{ "id": 7, "method": "textDocument/hover", "params": { "position": -1 } }"#, -32602, 7.into()),
        (br#"{ "id": 8, "method": "no/such" }"#, -32601, 8.into()),
    ];
    for (body, code, id) in bodies {
        client.send(body);
        let response = client.next_response();
        assert_eq!((&response["error"]["code"], &response["id"]), (&code.into(), &id), "{response}");
    }
    for header in ["Content-Length: many\r\n\r\n{}", "Content-Length: 99999999999999\r\n\r\n"] {
        client.send_bytes(header.as_bytes());
        assert_eq!(client.next_response()["error"]["code"], -32700);
    }
    client.send_bytes(b"no header at all\r\n\r\n\xFF{}");
    client.notify("textDocument/didOpen", json!({ "textDocument": 5 }));
    client.notify(
        "textDocument/didChange",
        json!({ "textDocument": { "uri": "untitled:1", "version": 1 }, "contentChanges": [] }),
    );
    client.notify("$/cancelRequest", json!({ "id": 1 }));
    client.open(SCENARIO, "goto :x");
    assert_eq!(client.problems(SCENARIO), ["unknown label `x`"]);
}

#[test]
fn half_an_emoji_and_places_out_of_range_are_taken_in_stride() {
    let mut client = Client::alone(GAME);
    let document =
        json!({ "uri": client.uri(SCENARIO), "languageId": "", "version": 1, "text": "text \"HALF😀\"\ngoto :x" });
    let opened = json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } });
    client.send(opened.to_string().replace("HALF", "\\ud83d\\ud83d\\ude00"));
    assert_eq!(client.problems(SCENARIO), ["unknown label `x`"]);

    let far = json!({ "line": u32::MAX, "character": u32::MAX });
    let changes = json!([{ "range": { "start": far, "end": { "line": 0, "character": 8 } }, "text": "\r\n:x" }]);
    client.notify(
        "textDocument/didChange",
        json!({ "textDocument": { "uri": client.uri(SCENARIO), "version": 2 }, "contentChanges": changes }),
    );
    assert_eq!(client.problems(SCENARIO), [""; 0]);
    let hover = client
        .request("textDocument/hover", json!({ "textDocument": { "uri": client.uri(SCENARIO) }, "position": far }));
    assert_eq!(hover, Value::Null);
}

#[test]
fn the_exit_status_says_whether_shutdown_came_first() {
    let mut client = Client::spawn(&[], "lsp --stdio");
    assert_eq!(client.response("shutdown", Value::Null)["error"]["code"], -32002);
    let mut client = client.initialized();
    client.request("shutdown", Value::Null);
    assert_eq!(client.response("workspace/symbol", json!({ "query": "" }))["error"]["code"], -32600);
    client.notify("exit", Value::Null);
    assert_eq!(client.server.wait().unwrap().code(), Some(0));

    let mut client = Client::start(&[]);
    client.notify("exit", Value::Null);
    assert_eq!(client.server.wait().unwrap().code(), Some(1));
}

/// A fault in the server would be answered with the code -32603.
#[test]
fn files_that_are_cut_and_spliced_at_random_are_served() {
    const PIECES: [&str; 24] = [
        "\"", "'", "“", "”", "{", "}", "[", "]", "(", ")", ":", ",", "=", "\\", "${", "$", "😀", "é", "\n", "/*",
        " -> ", ".", "d", "$add",
    ];
    const STORY: &str = "scene: camp\ncondition: gold > 1\n---\n:top\nset n = [STRd6] + 1\ntext \"${n} é\" key=greeting\nselect \"?\"\n\
        option \"a\" if=\"has_skill(ogre, 'rage')\" -> :top\nbattle.init enemies=ogre,dummy\n$include{scenarios/intro}\nwhen n > 1 else=top\n";

    let mut random = Xoshiro256PlusPlus::seed_from_u64(18);
    let mut client = Client::alone(GAME);
    let files = [GAME, &[(SCENARIO, STORY), (SCENARIO, STORY), GAME[2], GAME[2]]].concat();
    for _ in 0..150 {
        let (path, original) = files[random.random_range(0..files.len())];
        let mut text = original.to_owned();
        for _ in 0..random.random_range(1..6) {
            let start = text.floor_char_boundary(random.random_range(0..=text.len()));
            let length = [0, 1, 5, text.len()][random.random_range(0..4)];
            text.replace_range(
                start..text.floor_char_boundary(start + length).max(start),
                PIECES[random.random_range(0..PIECES.len())],
            );
        }
        let whole = client.open(path, &text);
        client.request("textDocument/documentSymbol", whole);
        for method in
            ["completion", "completion", "completion", "hover", "hover", "definition", "references", "prepareRename"]
        {
            let at = client.cursor(path, &text[..text.floor_char_boundary(random.random_range(0..=text.len()))]);
            let response = client.response(&format!("textDocument/{method}"), at.clone());
            assert_ne!(response["error"]["code"], -32603, "{method} at {at} in {text}");
        }
        client.notify("textDocument/didClose", json!({ "textDocument": { "uri": client.uri(path) } }));
    }
    for text in ["[".repeat(100_000), "{\"a\":".repeat(100_000)] {
        client.ask("completion", GAME[2].0, &text);
    }
}

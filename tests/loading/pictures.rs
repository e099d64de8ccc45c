//! Which picture a definition shows, and those that cannot be shown.

use crate::*;

const FLAME: &str = r#"{ "Kind": "skill", "Id": "flame", "Image": "icon" }"#;

fn with_picture(path: &str, bytes: &[u8]) -> Engine {
    Engine::builder().mod_files("m", [("s.json", FLAME.as_bytes()), (path, bytes)]).load()
}

#[test]
fn a_picture_that_is_corrupt_or_huge_is_pointed_out() {
    let whole = png(64, 64);
    let jpeg = b"\xFF\xD8\xFF\xC0\0\x11\x08\0\x40\0\x40\x03\x01\x11\0\x02\x11\x01\x03\x11\x01\xFF\xD9";
    let gif = b"GIF89a\x01\0\x01\0\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x01D\0;";
    for (path, bytes) in [("icon.png", &whole[..]), ("icon.jpg", jpeg), ("icon.gif", gif), ("icon.png", jpeg)] {
        quiet(with_picture(path, bytes));
        assert_problems(&with_picture(path, &bytes[..bytes.len() * 3 / 4]), &["Warning: m/icon ... cut short"]);
    }
    let pointer = b"version https://git-lfs.github.com/spec/v1";
    for (path, bytes) in [("icon.png", &b""[..]), ("icon.webp", pointer), ("icon.svg", pointer)] {
        assert_problems(&with_picture(path, bytes), &["Warning: m/icon ... no picture"]);
    }
    assert_problems(&with_picture("icon.png", &png(30_000, 20)), &["Warning ... 30000 by 20 ... limit of 16384"]);

    let folder = Folder::with(&[("m/s.json", FLAME), ("m/icon.png", "")]);
    std::fs::File::create(folder.path("m/icon.png")).unwrap().set_len(17 << 20).unwrap();
    assert_problems(&load_folder(&folder), &["Warning ... icon.png ... limit of 16 MiB"]);
}

#[test]
fn a_picture_that_loses_to_another_is_pointed_out() {
    let icon = |path| (path, "<svg/>");
    let strangers = [("a/s.json", FLAME), icon("a/icon.svg"), icon("b/icon.svg")];
    assert_problems(&load(&strangers), &["Note: b/icon.svg ... does not replace that of `a` ... add `a` to `depends`"]);
    quiet(load(&[&strangers[..], &[("b/manifest.json", r#"{ "depends": ["a"] }"#)]].concat()));
    quiet(load(&[&strangers[..], &[("b/s.json", &*FLAME.replace("flame", "frost"))]].concat()));

    let borrowed = load(&[("a/s.json", FLAME), icon("b/icon.svg"), icon("c/icon.svg")]);
    assert_problems(&borrowed, &["Note: c/icon.svg: `b` and `c` both have the picture `icon`; `c` wins"]);
    let two_formats = [("a/s.json", FLAME), ("a/icon.png", ""), icon("a/icon.svg")];
    assert_problems(&load(&two_formats), &["Warning: a/icon.png ... `icon.svg` has the same name"]);
}

/// What the workbench shows on each skill's card.
#[cfg(feature = "workbench")]
fn shown(files: Files<'_>) -> Vec<String> {
    use std::io::Read;

    let server = skillforge::workbench::Workbench::new(load(files)).listen(0).unwrap();
    let address = server.address();
    std::thread::spawn(move || server.run());
    let request = |line: &str, body: &str| {
        let mut stream = std::net::TcpStream::connect(address).unwrap();
        let headers = format!("Host: {address}\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
        write!(stream, "{line} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n{body}").unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        reply.split_once("\r\n\r\n").unwrap().1.to_owned()
    };
    let cards = request(
        "POST /rpc",
        r#"{ "jsonrpc": "2.0", "id": 1, "method": "page.cards", "params": { "language": "en" } }"#,
    );
    let cards: Value = serde_json::from_str(&cards).unwrap();
    let picture = |card: &Value| request(&format!("GET {}", card["picture"].as_str().unwrap()), "");
    cards["result"].as_array().unwrap_or_else(|| panic!("{cards}")).iter().map(picture).collect()
}

#[cfg(feature = "workbench")]
#[test]
fn each_definition_shows_its_own_mods_picture_unless_a_dependent_overrides_it() {
    let frost = FLAME.replace("flame", "frost");
    let both = [("a/s.json", FLAME), ("a/icon.svg", "of a"), ("b/s.json", &frost), ("b/icon.svg", "of b")];
    let with = |more: Files<'_>| shown(&[&both[..], more].concat());
    assert_eq!(with(&[]), ["of a", "of b"]);
    assert_eq!(with(&[("c/icon.svg", "of c")]), ["of a", "of b"]);
    assert_eq!(with(&[("c/icon.png", "of c"), ("c/manifest.json", r#"{ "depends": ["a"] }"#)]), ["of c", "of b"]);
    let patch = ("c/patches/skill.json", r#"{ "Id": "frost", "Image": "icon" }"#);
    assert_eq!(with(&[("c/icon.svg", "of c"), patch]), ["of a", "of c"]);
    let of_the_game = [("a/manifest.json", r#"{ "base": true }"#), both[0], both[1], ("c/icon.svg", "of c")];
    assert_eq!(shown(&of_the_game), ["of c"]);
}

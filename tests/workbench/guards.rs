//! Who may ask, and what may be read or written.

use super::*;

const SCRIPTED_SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg"><script>document.title = "ran"</script></svg>"#;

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

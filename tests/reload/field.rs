//! Busy files, includes, zips and pictures.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::*;

under_both_watchers!(
    a_busy_file_holds_up_no_edit_for_good,
    files_that_are_not_content_cause_no_reload,
    an_include_reloads_whatever_its_name_or_folder,
    a_picture_that_changes_format_or_mod_reloads,
);

fn a_busy_file_holds_up_no_edit_for_good(by: By) {
    let folder = game();
    let busy = ["mods/m/tests/out.json", "mods/m/game.log", "mods/m/state.json"];
    let rewrite = || {
        for path in busy {
            folder.write(path, "{}");
        }
    };
    rewrite();
    let engine = watching(&folder, by).load();
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                rewrite();
                std::thread::sleep(Duration::from_millis(20));
            }
        });
        folder.write("mods/m/boost.json", skill(2));
        let is_applied = (0..3).map_while(|_| engine.wait_for_reload(PATIENCE)).any(|reload| reload.applied);
        is_done.store(true, Ordering::Relaxed);
        assert!(is_applied);
    });
    assert_eq!(power(&engine), 20.0);
}

/// The edit is made while watching cannot see it, so any reload at all would bring it.
fn files_that_are_not_content_cause_no_reload(by: By) {
    let folder = game();
    let others = ["mods/m/tests/out.json", "mods/m/game.log", "mods/m/.git/index.json", "beside.json"];
    for path in others {
        folder.write(path, "{}");
    }
    fs::hard_link(folder.path("mods/m/boost.json"), folder.path("unseen.txt")).unwrap();
    let engine = watching(&folder, by).load();
    if cfg!(target_os = "linux") && matches!(by, By::Events) {
        folder.write("unseen.txt", skill(2));
    }
    for path in others {
        fs::remove_file(folder.path(path)).unwrap();
        folder.write(path, "[]");
    }
    assert!(engine.wait_for_reload(SILENCE).is_none());
}

fn an_include_reloads_whatever_its_name_or_folder(by: By) {
    let folder = game();
    let include = |path: &str| format!(r#"{{ "Kind": "skill", "Id": "boost", "Value": ${{{path}}} }}"#);
    folder.write("mods/m/boost.json", include("value.inc"));
    folder.write("mods/m/value.inc", "1");
    folder.write("mods/m/tests/shared.json", "4");
    folder.write("mods/m/s.scenario", "$include{lines.txt}");
    folder.write("mods/m/lines.txt", "flag n 1");
    let engine = watching(&folder, by).load();
    for (path, text, expected) in
        [("value.inc", "2", 20.0), ("boost.json", &include("tests/shared"), 40.0), ("tests/shared.json", "5", 50.0)]
    {
        folder.write(&format!("mods/m/{path}"), text);
        applied(&engine);
        assert_eq!(power(&engine), expected);
    }

    folder.write("mods/m/boost.json", include("not_yet"));
    assert!(!reloaded(&engine).applied);
    folder.write("mods/m/not_yet", "6");
    applied(&engine);

    let hash = engine.mods_hash();
    folder.write("mods/m/lines.txt", "flag n 2");
    applied(&engine);
    let mut session = Session::new(1);
    engine.open(&mut session).start_scenario("s").unwrap();
    assert!(engine.open(&mut session).flag("n") == 2.into() && engine.mods_hash() != hash);
}

fn a_picture_that_changes_format_or_mod_reloads(by: By) {
    let folder = game();
    folder.write("mods/m/card.json", r#"{ "Kind": "skill", "Id": "card", "Image": "icon" }"#);
    folder.write("mods/m/icon.svg", "<svg/>");
    folder.write("mods/n/manifest.json", "{}");
    let engine = watching(&folder, by).load();
    fs::rename(folder.path("mods/m/icon.svg"), folder.path("mods/n/icon.svg")).unwrap();
    applied(&engine);
    folder.write("mods/n/icon.gif", b"GIF89a\x01\0\x01\0\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x01D\0;");
    fs::remove_file(folder.path("mods/n/icon.svg")).unwrap();
    applied(&engine);
    assert!(engine.diagnostics().is_empty());

    for drawing in ["<svg/>", "<svg></svg>"] {
        folder.write("mods/z.zip", zip(&[("other.svg", drawing)]));
        applied(&engine);
    }
    assert!(engine.pack("z").is_ok(), "its entries are read from where they are now");
}

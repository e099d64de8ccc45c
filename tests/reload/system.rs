//! What Linux allows a watcher: its permissions and its limits.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;

use crate::*;

under_both_watchers!(an_unreadable_folder_leaves_the_rest_watched);

const BATTLE: &str = "battle --attacker hero --defender dummy --mods mods --json --watch";

#[track_caller]
fn follows_an_edit(folder: &Folder, watcher: &Watcher, value: u32) {
    assert!(Watcher::says(&watcher.stderr, "Watching"));
    folder.write("mods/m/boost.json", skill(value));
    assert_eq!(watcher.result()["attacker"]["total"], f64::from(10 * value));
}

fn an_unreadable_folder_leaves_the_rest_watched(by: By) {
    const NOBODY: u32 = 65534;

    let folder = game();
    let allow =
        |path: &str, mode: u32| fs::set_permissions(folder.path(path), fs::Permissions::from_mode(mode)).unwrap();
    folder.write("mods/a/locked/s.json", "{}");
    allow("", 0o755);
    allow("mods/a/locked", 0);
    // Root reads any folder, and another user may not reach the program where it was built.
    let copied = Command::new("cp").arg(env!("CARGO_BIN_EXE_skillforge")).arg(folder.path("")).status().unwrap();
    assert!(copied.success());
    let mut command = Command::new(folder.path("skillforge"));
    command.args(BATTLE.split(' ')).args(matches!(by, By::Polling).then_some("--poll=20")).current_dir(folder.path(""));
    if folder.path("").metadata().unwrap().uid() == 0 {
        command.uid(NOBODY).gid(NOBODY);
    }
    let watcher = Watcher::of(&mut command);
    watcher.result();
    assert!(Watcher::says(&watcher.stderr, "this folder is left out"));
    follows_an_edit(&folder, &watcher, 2);
    allow("mods/a/locked", 0o755);
    assert!(Watcher::says(&watcher.stderr, "Reloaded"));
}

fn watches_of(watcher: &Watcher) -> usize {
    let open_files = fs::read_dir(format!("/proc/{}/fdinfo", watcher.child.id())).unwrap();
    let texts = open_files.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap_or_default());
    texts.map(|text| text.matches("inotify wd").count()).sum()
}

#[test]
fn each_folder_takes_one_watch_and_hidden_ones_none() {
    let folder = game();
    for object in 0..50 {
        folder.write(&format!("mods/m/.git/objects/{object}/file"), "");
    }
    let watcher = Watcher::start(&folder, By::Events, BATTLE);
    watcher.result();
    // The game's folder, `mods` and `mods/m`.
    assert_eq!(watches_of(&watcher), 3);
    for value in 2..5 {
        fs::create_dir(folder.path(format!("mods/m/new{value}"))).unwrap();
        follows_an_edit(&folder, &watcher, value);
    }
    assert_eq!(watches_of(&watcher), 6);
}

/// Events need three files to stay open, and with this limit there is room for two.
#[test]
fn polling_serves_when_the_system_refuses_events() {
    let folder = game();
    let script = format!("ulimit -n 5; exec \"$0\" {BATTLE}");
    let mut shell = Command::new("sh");
    let watcher =
        Watcher::of(shell.args(["-c", &script, env!("CARGO_BIN_EXE_skillforge")]).current_dir(folder.path("")));
    watcher.result();
    assert!(Watcher::says(&watcher.stderr, "the files are polled"));
    follows_an_edit(&folder, &watcher, 2);
}

//! What counts as a mod, and as its content.

use crate::*;

#[test]
fn folders_zips_and_loose_files_are_mods() {
    let folder = Folder::with(&[
        ("fire/deep/er/burn.json", &card("burn")),
        ("loose.json", &card("loose")),
        ("patches/skill.json", r#"{ "Items": [{ "Id": "burn", "Priority": 4 }] }"#),
    ]);
    folder.write("ice.zip", zip([("freeze.jsonc", card("freeze"))]));
    let engine = quiet(load_folder(&folder));
    assert_eq!(enabled(&engine), ["fire", "ice", "local"]);
    assert_eq!(ids(&engine, "skill"), ["burn", "freeze", "loose"]);
    assert_eq!(skill(&engine, "burn")["Priority"], 4);
}

#[test]
fn a_readme_alone_makes_no_local_mod() {
    let folder = Folder::with(&[("README.md", "Mods go here."), ("fire/a.json", &card("a"))]);
    assert_eq!(enabled(&quiet(load_folder(&folder))), ["fire"]);
}

#[test]
fn a_manifest_describes_its_mod() {
    let manifest =
        r#"{ "ID": "fire", "Name": "Fire!", "version": 1.10, "author": "A", "description": "Hot", "ui": [] }"#;
    let engine = quiet(load(&[("mod_fire/Manifest.JSON", manifest)]));
    let info = support::json(&engine.mods()[0]);
    for (key, value) in
        [("id", "fire"), ("name", "Fire!"), ("version", "1.10"), ("author", "A"), ("description", "Hot")]
    {
        assert_eq!(info[key], value);
    }
}

#[test]
fn one_mods_own_folder_serves_as_a_mods_directory() {
    let folder = Folder::with(&[("manifest.json", r#"{ "id": "fire" }"#), ("skills/a.json", &card("a"))]);
    assert_eq!(enabled(&quiet(load_folder(&folder))), ["fire"]);

    folder.write("ice/manifest.json", "{}");
    assert!(enabled(&load_folder(&folder)).contains(&"ice".to_owned()));
}

#[test]
fn clutter_and_a_mods_own_tests_are_not_content() {
    let junk = [
        ".hidden.json",
        ".git/config.json",
        "a.json~",
        "a.json.bak",
        "#a.json#",
        "__MACOSX/._a.json",
        "tests/a.json",
        "Tests/b.lua",
        "test_suites/x/a.scenario",
        "integrations/x/manifest.json",
    ];
    let folder = Folder::with(&[("m/a.json", &card("a"))]);
    junk.iter().for_each(|path| folder.write(&format!("m/{path}"), "\"{ broken"));
    assert_eq!(ids(&quiet(load_folder(&folder)), "skill"), ["a"]);
}

#[test]
fn a_folder_unpacked_inside_another_is_seen_through() {
    let folder = Folder::with(&[
        ("fire-main/fire-main/manifest.json", r#"{ "version": "2" }"#),
        ("fire-main/fire-main/a.json", &card("a")),
        ("fire-main/fire-main/patches/skill.json", r#"{ "Id": "a", "Priority": 2 }"#),
    ]);
    let engine = quiet(load_folder(&folder));
    assert_eq!(enabled(&engine), ["fire"]);
    assert_eq!(skill(&engine, "a")["Priority"], 2);
}

#[test]
fn what_is_not_loaded_says_why() {
    let folder = Folder::with(&[
        ("pack/one/manifest.json", "{}"),
        ("pack/two/manifest.json", "{}"),
        ("m/surge.lua.txt", ""),
        ("other.7z", "7z"),
        ("builtin/a.json", &card("a")),
    ]);
    assert_problems(
        &load_folder(&folder),
        &[
            "Warning ... one/manifest.json ... not at the top",
            "Warning ... two/manifest.json ... not at the top",
            "Warning ... rename it to `surge.lua`",
            "Error ... other.7z ... repack it as a zip",
            "Error ... `builtin` is the engine's own",
        ],
    );
    assert_problems(&Engine::builder().mods_dir(folder.path("nowhere")).load(), &["Error ... mods directory"]);
}

#[test]
fn of_two_copies_the_higher_version_loads_unless_a_later_directory_replaces_it() {
    let folder = Folder::with(&[
        ("one/a/manifest.json", r#"{ "id": "fire", "version": "1.10" }"#),
        ("one/b/manifest.json", r#"{ "id": "fire", "version": "1.9" }"#),
        ("two/fire/manifest.json", r#"{ "version": "0.1" }"#),
    ]);
    let first = Engine::builder().mods_dir(folder.path("one"));
    let engine = first.clone().load();
    assert_eq!(engine.mods()[0].version.as_deref(), Some("1.10"));
    assert_problems(&engine, &["Warning ... one/b ... same id"]);
    assert_eq!(first.mods_dir(folder.path("two")).load().mods()[0].version.as_deref(), Some("0.1"));
}

#[cfg(unix)]
#[test]
fn no_link_reaches_outside_its_mod() {
    use std::os::unix::fs::symlink;
    let folder = Folder::with(&[
        ("outside/secret.json", &card("secret")),
        ("mods/m/shared/real.txt", &card("inside")),
        ("work/linked/a.json", &card("linked")),
    ]);
    symlink(folder.path("outside/secret.json"), folder.path("mods/m/file.json")).unwrap();
    symlink("../../outside", folder.path("mods/m/folder")).unwrap();
    symlink(".", folder.path("mods/m/loop")).unwrap();
    symlink("nothing", folder.path("mods/m/dangling.json")).unwrap();
    symlink("shared/real.txt", folder.path("mods/m/inside.json")).unwrap();
    symlink("../work/linked", folder.path("mods/linked")).unwrap();
    let engine = Engine::builder().mods_dir(folder.path("mods")).load();
    assert_eq!(ids(&engine, "skill"), ["linked", "inside"]);
    assert_problems(
        &engine,
        &["file.json ... outside the mod", "m/folder ... outside the mod", "m/loop", "dangling.json ... to nothing"],
    );
}

#[test]
fn one_check_reports_a_broken_manifest_and_a_broken_file() {
    let folder = Folder::with(&[
        ("mods/a/manifest.json", "{\n  \"id\": \"a\"\n  \"version\": \"1\"\n}"),
        ("mods/b/skill.json", "{ \"Kind\": \"skill\",\n  \"Id\": \"b\""),
        ("mods/c/skill.json", &card("healthy")),
    ]);
    let output = folder.run("check --mods mods --json");
    assert_eq!(output.status, Some(1));
    let report = output.json();
    let places: Vec<Value> = (report["diagnostics"].as_array().unwrap().iter())
        .map(|found| serde_json::json!([found["mod"], found["file"], found["line"], found["column"]]))
        .collect();
    assert_eq!(
        Value::from(places),
        serde_json::json!([["a", "mods/a/manifest.json", 2, 12], ["b", "mods/b/skill.json", 1, 1]])
    );
    assert_eq!(folder.run("list skill --mods mods --json").json()[0]["Id"], "healthy");
}

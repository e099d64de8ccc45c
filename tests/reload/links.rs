//! Mods that are kept elsewhere, and linked in.

use std::os::unix::fs::symlink;

use crate::*;

under_both_watchers!(a_linked_folder_is_followed, a_linked_zip_is_followed, a_link_on_the_way_to_the_mods_is_followed);

fn patch(value: u32) -> String {
    format!(r#"{{ "Id": "boost", "Value": {value} }}"#)
}

#[track_caller]
fn reloads_to(engine: &Engine, expected: f64) {
    applied(engine);
    assert_eq!(power(engine), expected);
}

/// As `ln -sfn` does it.
fn point(folder: &Folder, link: &str, target: &str) {
    symlink(target, folder.path("new_link")).unwrap();
    fs::rename(folder.path("new_link"), folder.path(link)).unwrap();
}

fn a_linked_folder_is_followed(by: By) {
    let folder = game();
    let engine = watching(&folder, by).load();
    folder.write("work/n/patches/skill.json", patch(2));
    point(&folder, "mods/n", "../work/n");
    reloads_to(&engine, 20.0);
    folder.write("work/n/patches/skill.json", patch(3));
    reloads_to(&engine, 30.0);
    fs::remove_dir_all(folder.path("work")).unwrap();
    reloads_to(&engine, 10.0);
    folder.write("work/n/patches/skill.json", patch(4));
    reloads_to(&engine, 40.0);
    fs::remove_file(folder.path("mods/n")).unwrap();
    reloads_to(&engine, 10.0);
}

fn a_linked_zip_is_followed(by: By) {
    let folder = game();
    let build = |path: &str, value: u32| folder.write(path, zip(&[("patches/skill.json", &patch(value))]));
    build("out/1.zip", 2);
    point(&folder, "out/latest.zip", "1.zip");
    point(&folder, "mods/z.zip", folder.path("out/latest.zip").to_str().unwrap());
    let engine = watching(&folder, by).load();
    build("out/1.zip", 3);
    reloads_to(&engine, 30.0);
    build("out/2.zip", 4);
    point(&folder, "out/latest.zip", "2.zip");
    reloads_to(&engine, 40.0);
}

fn a_link_on_the_way_to_the_mods_is_followed(by: By) {
    let folder = game();
    folder.write("one/more/n/patches/skill.json", patch(2));
    folder.write("two/more/n/patches/skill.json", patch(3));
    point(&folder, "current", "one");
    point(&folder, "mods/circle", "circle");
    let engine = watching(&folder, by).mods_dir(folder.path("current/more")).load();
    point(&folder, "current", "two");
    reloads_to(&engine, 30.0);
    folder.write("two/more/n/patches/skill.json", patch(4));
    reloads_to(&engine, 40.0);
}

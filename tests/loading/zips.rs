//! Zips as Windows, macOS and code hosts make them.

use crate::*;

fn load_zip(name: &str, bytes: Vec<u8>) -> (Folder, Engine) {
    let folder = Folder::with(&[]);
    folder.write(name, bytes);
    let engine = load_folder(&folder);
    (folder, engine)
}

#[test]
fn every_layout_gives_the_same_mod_and_writes_nothing() {
    let files = [
        ("manifest.json", "{}".to_owned()),
        ("skills/ожог.json", card("burn")),
        ("patches/skill.json", r#"{ "Id": "burn", "Value": 3 }"#.to_owned()),
        ("burn.lua", multiplier("self.value")),
    ];
    let layouts: [(&str, &str, &[&str]); 8] = [
        ("fire.zip", "", &[]),
        ("fire.zip", "fire/", &[]),
        ("fire.zip", "fire-main/", &["fire-main/.gitignore"]),
        ("fire-main.zip", "fire-main/", &[]),
        ("fire (1).ZIP", "fire/", &["__MACOSX/fire/._burn.lua", ".DS_Store"]),
        ("fire-1.2.zip", "fire/fire/", &["README.txt"]),
        ("fire.zip", "fire\\", &["fire\\Thumbs.db"]),
        ("fire.zip", "./", &[]),
    ];
    for (name, prefix, junk) in layouts {
        let separator = if prefix.contains('\\') { "\\" } else { "/" };
        let entries = files.iter().map(|(path, text)| (format!("{prefix}{}", path.replace('/', separator)), &**text));
        let (folder, engine) =
            load_zip(name, zip(entries.chain(junk.iter().map(|path| (path.to_string(), "\0\u{5}")))));
        let engine = quiet(engine);
        assert_eq!((enabled(&engine), factor(&engine, "burn")), (vec!["fire".to_owned()], 3.0), "{name} {prefix}");
        assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
    }
}

#[test]
fn without_a_manifest_one_folder_is_a_wrapper_unless_it_has_a_meaning() {
    let (_, engine) = load_zip("a.zip", zip([("a/s.json", &*card("s")), ("a/locale/de.properties", "x=y")]));
    assert_eq!(quiet(engine).languages(), ["de"]);
    let (_, engine) = load_zip("a.zip", zip([("locale/de.properties", "x=y")]));
    assert_eq!(quiet(engine).languages(), ["de"]);
}

#[test]
fn no_entry_reaches_outside_its_mod() {
    let outside = ["../up.json", "a/../../up2.json", "/root.json", "C:\\drive.json", "..\\back.json"];
    let mut writer = zip::ZipWriter::new_append(Cursor::new(zip(outside
        .iter()
        .chain(&["good.json"])
        .map(|path| (path, card(&path.len().to_string()))))))
    .unwrap();
    writer.add_symlink("link.json", "../up.json", zip::write::SimpleFileOptions::default()).unwrap();
    let (_, engine) = load_zip("m.zip", writer.finish().unwrap().into_inner());
    assert_eq!(ids(&engine, "skill"), ["9"]);
    assert_problems(&engine, &[&["Warning ... leads outside"; 5][..], &["link.json ... it is a link"]].concat());
}

#[test]
fn a_damaged_zip_loses_only_itself() {
    let whole = zip([("a.json", card("a"))]);
    let folder = Folder::with(&[("good/b.json", &card("b")), ("page.zip", "<html>Not found</html>")]);
    folder.write("cut.zip", &whole[..whole.len() / 2]);
    let engine = load_folder(&folder);
    assert_problems(&engine, &["Error ... cut.zip ... damaged", "Error ... page.zip ... not a zip"]);
    assert_eq!(ids(&engine, "skill"), ["b"]);
}

#[test]
fn an_entry_that_lies_about_its_size_is_refused() {
    let mut bytes = zip([("a.json", card("a") + &" ".repeat(100_000))]);
    let directory = bytes.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    bytes[directory + 24..directory + 28].copy_from_slice(&10u32.to_le_bytes());
    assert_problems(&load_zip("m.zip", bytes).1, &["Error ... m.zip/a.json ... damaged"]);
}

#[test]
fn an_include_of_any_name_is_read_from_the_zip() {
    let index = r#"{ "Kind": "skill", "Items": [ ${a.inc}, ${b} ] }"#;
    let (_, engine) = load_zip("m.zip", zip([("i.json", index), ("a.inc", r#"{"Id":"a"}"#), ("b", r#"{"Id":"b"}"#)]));
    assert_eq!(ids(&quiet(engine), "skill"), ["a", "b"]);
}

#[test]
fn a_path_in_the_wrong_letter_case_works_everywhere_and_is_pointed_out() {
    let files = [
        (
            "a.json",
            r#"{ "Kind": "skill", "Id": "a", "Behavior": "scripts/burn.lua", "Image": "art/flame" }"#.to_owned(),
        ),
        ("b.json", card("b")),
        ("b.lua", "return require(\"scripts/burn.lua\")".to_owned()),
        ("scripts/Burn.lua", multiplier("2")),
        ("Art/Flame.svg", "<svg/>".to_owned()),
    ];
    let (zipped, unpacked) = (Folder::with(&[]), Folder::with(&[]));
    zipped.write("m.zip", zip(files.clone()));
    files.iter().for_each(|(path, text)| unpacked.write(&format!("m/{path}"), text));
    for engine in [load_folder(&zipped), load_folder(&unpacked)] {
        assert_eq!([factor(&engine, "a"), factor(&engine, "b")], [2.0, 2.0]);
        assert_problems(
            &engine,
            &[
                "Warning ... a.json:1 ... `scripts/Burn.lua`",
                "Warning ... b.lua:1 ... `scripts/Burn.lua`",
                "Warning ... a.json:1 ... `Art/Flame.svg`",
            ],
        );
    }
}

/// These were made by 7-Zip.
#[test]
fn each_compression_method_loads_or_is_named() {
    let read: [&[u8]; 3] =
        [include_bytes!("zips/deflate64.zip"), include_bytes!("zips/bzip2.zip"), include_bytes!("zips/lzma.zip")];
    for bytes in read {
        let engine = quiet(load_zip("m.zip", bytes.to_vec()).1);
        assert_eq!(skill(&engine, "packed")["Description"].as_str().unwrap().matches("squeeze me").count(), 60);
    }
    for (bytes, name) in [(&include_bytes!("zips/ppmd.zip")[..], "PPMd"), (include_bytes!("zips/xz.zip"), "XZ")] {
        assert_problems(&load_zip("m.zip", bytes.to_vec()).1, &[&format!("Error ... compression method is {name}")]);
    }
}

//! File names as macOS, Windows and their archivers leave them.

use crate::*;

const COMPOSED: &str = "\u{E9}p\u{E9}e";
const DECOMPOSED: &str = "e\u{301}pe\u{301}e";

/// A mod whose folder and files are named with `stored`, and whose texts refer to them with `typed`.
fn accented(stored: &str, typed: &str) -> Vec<(String, String)> {
    let skill =
        format!(r#"{{ "Kind": "skill", "Id": "{typed}", "Image": "art/{typed}", "Value": ${{data/{typed}}} }}"#);
    let files = [
        // Composed, the accented name sorts after this one; decomposed, before it.
        ("f.json".to_owned(), card("f")),
        (format!("{stored}.json"), skill),
        (format!("data/{stored}.json"), "2".to_owned()),
        (format!("{stored}.lua"), multiplier(&format!("self.value * require('{typed}')"))),
        (format!("lib/{stored}.lua"), "return 3".to_owned()),
        (format!("art/{stored}.svg"), "<svg/>".to_owned()),
        (format!("scenarios/{stored}.scenario"), "end".to_owned()),
    ];
    files.into_iter().map(|(path, text)| (format!("{stored}/{path}"), text)).collect()
}

#[test]
fn a_decomposed_name_is_the_same_as_a_composed_one() {
    for typed in [COMPOSED, DECOMPOSED] {
        let mut hashes = Vec::new();
        for stored in [COMPOSED, DECOMPOSED] {
            let user = format!(r#"{{ "depends": ["{typed}"] }}"#);
            let [unpacked, zipped] = [(); 2].map(|()| Folder::with(&[("user/manifest.json", &user)]));
            zipped.write(&format!("{stored}.zip"), zip(accented(stored, typed)));
            for (path, text) in accented(stored, typed) {
                unpacked.write(&path, text);
            }
            for engine in [quiet(load_folder(&unpacked)), quiet(load_folder(&zipped))] {
                assert_eq!(enabled(&engine), [COMPOSED, "user"]);
                assert_eq!(factor(&engine, typed), 6.0);
                assert_eq!(engine.scenario(typed).unwrap().name, COMPOSED);
                hashes.push(engine.mods_hash());
            }
            let shown = load_folder(&unpacked).show("skill", typed).unwrap().history[0].file.clone();
            assert!(std::path::Path::new(&shown).exists(), "{shown}");
        }
        assert!(hashes.iter().all(|hash| *hash == hashes[0]));
    }
}

#[test]
fn of_two_files_that_differ_only_so_the_composed_one_is_read() {
    let [composed, decomposed] = [COMPOSED, DECOMPOSED].map(|name| format!("m/{name}.json"));
    let files = [(composed.as_str(), &*card("composed")), (decomposed.as_str(), &*card("decomposed"))];
    for engine in [load(&files), load(&[files[1], files[0]])] {
        assert_eq!(ids(&engine, "skill"), ["composed"]);
        assert_problems(&engine, &["Warning ... stored in two ways"]);
    }
}

#[test]
fn a_name_in_a_local_code_page_is_pointed_out() {
    let mut bytes = zip([("XXXX.lua", multiplier("2")), ("s.json", card("ожог"))]);
    while let Some(at) = bytes.windows(4).position(|window| window == b"XXXX") {
        bytes[at..at + 4].copy_from_slice(b"\xAE\xA6\xAE\xA3");
    }
    let folder = Folder::with(&[]);
    folder.write("m.zip", bytes);
    assert!(problems(&load_folder(&folder)).iter().any(|found| found.message().contains("local code page")));
}

#[test]
fn pack_warns_of_names_that_windows_or_macos_cannot_hold() {
    let long = "x".repeat(256);
    let bad = ["aux.txt", "art/Con.old.png", "COM1", "what?.md", "ab:c/d.md", "dot./a.md", "end ", long.as_str()];
    let twins = ["Read.md", "read.md", "Art/x.md"];
    let fine = ["console.md", "com10.md", "auxiliary/nul_x.md", "art/y.md"];
    let files = bad.iter().chain(&twins).chain(&fine).map(|path| (*path, ""));
    let warnings = Engine::builder().mod_files("m", files).load().pack("m").unwrap().warnings;
    let about = |part: &str| -> Vec<&str> {
        warnings
            .iter()
            .filter(|found| found.message().contains(part))
            .map(|found| &found.file().unwrap()[2..])
            .collect()
    };
    assert_eq!(
        about("Windows cannot"),
        ["COM1", "ab:c", "art/Con.old.png", "aux.txt", "dot.", "end ", "what?.md", &long]
    );
    assert_eq!(about("letter case"), ["art", "read.md"]);
}

#[test]
fn commands_find_the_mods_from_anywhere_in_them_and_in_any_letter_case() {
    for mods in ["mods", "Mods", "MODS"] {
        let folder = Folder::with(&[]);
        for (path, text) in [("a/manifest.json", "{}"), ("a/deep/down/s.json", "{ broken"), ("bare/s.json", &card("s"))]
        {
            folder.write(&format!("{mods}/{path}"), text);
        }
        for place in ["", mods, &format!("{mods}/a"), &format!("{mods}/a/deep/down"), &format!("{mods}/bare")] {
            let output =
                support::Output::from(folder.command("check").current_dir(folder.path(place)).output().unwrap());
            assert!(output.stdout.contains("bare") && output.stdout.contains("1 error"), "{place}: {}", output.stdout);
        }
        assert_eq!(folder.run("new mod fresh").status, Some(0));
        assert!(folder.path(mods).join("fresh").exists());
    }
    assert!(Folder::with(&[]).run("check").stderr.contains("no `mods` folder here"));
}

//! The rules of `docs/architecture.md` that a machine can check.

use std::path::{Path, PathBuf};

/// Each Rust file under `src`, as its path from there and its code without comments.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut found, mut pending): (_, Vec<PathBuf>) = (Vec::new(), vec![root.clone()]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let code: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            found.push((path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/"), code.join("\n")));
        }
    }
    assert!(found.len() > 100);
    found
}

#[test]
fn each_module_imports_only_from_those_above_it() {
    let declared = include_str!("../src/lib.rs")
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    let layers: Vec<&str> = declared.collect();
    for (path, code) in sources() {
        let Some(level) = layers.iter().position(|layer| path.split(['/', '.']).next() == Some(layer)) else {
            continue;
        };
        for lower in &layers[level + 1..] {
            assert!(!code.contains(&format!("crate::{lower}::")), "{path} imports from {lower}");
        }
    }
}

#[test]
fn lua_and_printing_stay_where_they_belong() {
    for (path, code) in sources() {
        assert!(path.starts_with("script/") || !code.contains("mlua"), "{path} uses mlua");
        assert!(path == "script/raw.rs" || !code.contains("unsafe {"), "{path} has unsafe code");
        assert!(path.starts_with("cli/") || !code.contains("println!("), "{path} prints");
    }
}

#[test]
fn the_engine_names_no_content() {
    let engine = skillforge::Engine::builder().shipped_mods().load();
    let definitions = ["skill", "buff", "character"].into_iter().flat_map(|kind| engine.list(kind).unwrap());
    // An id of one word, such as `balance` or `miss`, is also plain English.
    let ids: Vec<String> =
        definitions.map(|definition| definition["Id"].to_string()).filter(|id| id.contains('_')).collect();
    for (path, code) in sources().into_iter().filter(|(path, _)| path != "content/kinds/effect.rs") {
        assert_eq!(ids.iter().find(|id| code.contains(id.as_str())), None, "in {path}");
    }
}

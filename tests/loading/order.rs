//! Load order, dependencies and conflicts.

use crate::*;

fn with_manifests(manifests: Files<'_>) -> (Folder, EngineBuilder) {
    let folder = Folder::with(&[]);
    manifests.iter().for_each(|(name, keys)| folder.write(&format!("{name}/manifest.json"), format!("{{ {keys} }}")));
    let builder = Engine::builder().mods_dir(folder.path(""));
    (folder, builder)
}

fn ordered(manifests: Files<'_>) -> Engine {
    let (_folder, builder) = with_manifests(manifests);
    builder.load()
}

#[test]
fn base_mods_go_first_then_manifests_then_bare_folders_then_loose_files() {
    let (folder, builder) = with_manifests(&[("z", r#""base": true"#), ("y", ""), ("b", r#""depends": ["c"]"#)]);
    ["a/a.json", "c/c.json", "d/d.json", "l.json"].iter().for_each(|path| folder.write(path, card(&path[..1])));
    assert_eq!(enabled(&quiet(builder.load())), ["z", "y", "a", "c", "b", "d", "local"]);
}

#[test]
fn ties_go_by_directory_before_id() {
    let folder = Folder::with(&[("one/z/manifest.json", "{}"), ("two/a/manifest.json", "{}")]);
    assert_eq!(
        enabled(&Engine::builder().mods_dir(folder.path("one")).mods_dir(folder.path("two")).load()),
        ["z", "a"]
    );
}

#[test]
fn the_order_of_creation_changes_nothing() {
    let build = |names: &[&str]| {
        let folder = Folder::with(&[("game/manifest.json", r#"{ "base": true }"#)]);
        folder.write("game/s.json", card("s"));
        folder.write("game/s.lua", multiplier("self.value"));
        for name in names {
            let patch = format!(r#"{{ "Id": "s", "Value": {} }}"#, 1 + u32::from(name.as_bytes()[1]) % 7);
            folder.write(&format!("{name}/patches/skill.json"), patch);
            folder.write(&format!("{name}/own.json"), card(name));
        }
        let engine = load_folder(&folder);
        (enabled(&engine), ids(&engine, "skill"), factor(&engine, "s"), engine.mods_hash())
    };
    let forward = build(&["Zed", "alpha", "m10", "m2"]);
    assert_eq!(forward, build(&["m2", "m10", "alpha", "Zed"]));
    assert_eq!(forward.0, ["game", "alpha", "m10", "m2", "Zed"]);
    assert_eq!(forward.2, 4.0);
}

#[test]
fn a_host_gives_its_own_order_and_disables_mods() {
    let (_folder, builder) = with_manifests(&[("a", ""), ("b", ""), ("c", r#""depends": ["b"]"#), ("d", "")]);
    assert_eq!(enabled(&builder.clone().load_order(["d", "c", "b"]).load()), ["d", "b", "c", "a"]);
    let engine = builder.disable("b").load();
    assert_eq!(enabled(&engine), ["a", "d"]);
    assert_problems(&engine, &["Error ... `c` needs `b` (disabled)"]);
}

#[test]
fn version_requirements() {
    let cases = [
        ("1.2", "core", true),
        ("1.2", "core>=1.2.0", true),
        ("1.10", "core>=1.9", true),
        ("1.2", "core >= 1.3", false),
        ("1.2", "core>1.2", false),
        ("1.2", "core<2", true),
        ("1.2", "core<=1.1", false),
        ("1.2.0", "core=1.2", true),
        ("v1.2.7", "core^1.2", true),
        ("1.3", "core^1.2", false),
        ("10.0", "core^1", false),
        ("2.0.0-beta", "core>=2", false),
        ("1.2.0+build.5", "core>=1.2.0", true),
        ("1.2.0+build.5", "core=1.2.0+other", true),
        ("1.2.0+5", "core>1.2.0", false),
        ("1.2+mc-1.20", "core^1.2", true),
        ("1.2.0", "core^1.2.0+5", true),
        ("1.2.0-rc.1+5", "core<1.2.0", true),
        ("1.2.0-rc.1", "core^1.2.0-rc.2", false),
        ("1.0.3.7", "core>1.0.3", true),
        ("1.2", "core>=2?", false),
        ("1.2", "absent>=2?", true),
    ];
    for (version, wanted, loads) in cases {
        let (core, user) = (format!(r#"{{ "version": "{version}" }}"#), format!(r#"{{ "depends": ["{wanted}"] }}"#));
        let engine = load(&[("core/manifest.json", &core), ("user/manifest.json", &user)]);
        assert_eq!(enabled(&engine).len() == 2, loads, "{wanted} with {version}");
    }
    assert_problems(&ordered(&[("a", r#""depends": ["core~1"]"#)]), &["Error ... :1:15 ... `core>=1.2`"]);
}

#[test]
fn an_optional_dependency_that_is_present_loads_first() {
    assert_eq!(enabled(&quiet(ordered(&[("a", r#""depends": ["z?"]"#), ("z", "")]))), ["z", "a"]);
}

#[test]
fn a_missing_dependency_is_one_error_that_names_the_root_cause() {
    let manifests = [("a", r#""depends": ["cpre"]"#), ("b", r#""depends": ["a"]"#), ("c", r#""depends": ["b?"]"#)];
    let (_folder, builder) = with_manifests(&[&manifests[..], &[("core", "")]].concat());
    let engine = builder.load();
    assert_eq!(enabled(&engine), ["c", "core"]);
    assert_problems(&engine, &["Error ... a/manifest.json:1:15: `a` needs `cpre` (not installed) ... `core`?"]);
    assert_eq!(engine.diagnostics()[0].notes(), ["so these mods are disabled: `a`, `b`"]);
}

#[test]
fn ignoring_dependencies_loads_all_with_one_warning_each() {
    let manifests = [("a", r#""depends": ["x", "y"]"#), ("b", r#""depends": ["x"]"#), ("c", r#""depends": ["c"]"#)];
    let (_folder, builder) = with_manifests(&manifests);
    let engine = builder.ignore_dependencies(true).load();
    assert_eq!(enabled(&engine), ["a", "b", "c"]);
    assert_problems(&engine, &["Warning ... `a` needs `x` ... `y`", "Warning ... `b` needs", "Warning ... c -> c"]);
    assert_eq!(engine.diagnostics().len(), 3);
}

#[test]
fn a_cycle_is_shown_whole_and_the_rest_loads() {
    let engine = ordered(&[
        ("a", r#""depends": ["b"]"#),
        ("b", r#""depends": ["c"]"#),
        ("c", r#""depends": ["a"]"#),
        ("d", ""),
        ("e", r#""depends": ["c"]"#),
    ]);
    assert_eq!(enabled(&engine), ["d"]);
    assert_problems(&engine, &["Error ... a -> b -> c -> a"]);
}

#[test]
fn an_optional_cycle_loads_with_a_warning() {
    let engine = ordered(&[("y", r#""depends": ["x?"]"#), ("x", r#""depends": ["y?"]"#)]);
    assert_eq!(enabled(&engine), ["x", "y"]);
    assert_problems(&engine, &["Warning ... x -> y -> x"]);
    assert_eq!(enabled(&ordered(&[("x", r#""depends": ["y"]"#), ("y", r#""depends": ["x?"]"#)])), ["y", "x"]);
}

#[test]
fn a_conflict_disables_both_sides_and_their_dependents() {
    let engine = ordered(&[
        ("a", r#""conflicts_with": ["b", "c", "d<2", "absent", "f"]"#),
        ("b", r#""conflicts_with": ["a"]"#),
        ("c", ""),
        ("d", r#""version": "2""#),
        ("e", r#""depends": ["c"]"#),
        ("f", r#""depends": ["absent"]"#),
    ]);
    assert_eq!(enabled(&engine), ["d"]);
    assert_problems(&engine, &["`a` conflicts with `b`", "`a` conflicts with `c`", "`f` needs"]);
}

#[test]
fn references_are_resolved_after_all_mods_have_loaded() {
    let hero = r#"{ "Kind": "character", "Id": "hero", "Skills": ["late"] }"#;
    let patch = r#"{ "Id": "late", "Priority": 3 }"#;
    let engine = quiet(load(&[("a/hero.json", hero), ("a/patches/skill.json", patch), ("z/s.json", &card("late"))]));
    assert_eq!(skill(&engine, "late")["Priority"], 3);
}

/// The order is the example of SemVer 2.0.0, with build metadata that must not matter.
#[test]
fn of_two_copies_the_one_that_semver_puts_later_loads() {
    let versions = [
        "1.0.0-alpha+9",
        "1.0.0-alpha.1",
        "1.0.0-alpha.beta",
        "1.0.0-beta",
        "1.0.0-beta.2",
        "1.0.0-beta.11",
        "1.0.0-rc.1",
        "1.0.0+exp.sha.5114f85",
        "1.0.1",
    ];
    for pair in versions.windows(2) {
        let [lower, higher] = [pair[0], pair[1]].map(|version| format!(r#""id": "m", "version": "{version}""#));
        for engine in [ordered(&[("a", &lower), ("b", &higher)]), ordered(&[("a", &higher), ("b", &lower)])] {
            assert_eq!(engine.mods()[0].version.as_deref(), Some(pair[1]));
        }
    }
}

#[test]
fn a_long_chain_of_dependencies_loads_from_its_end_or_falls_whole() {
    let chain = |last: &str| {
        let manifest =
            |n: usize| if n < 2999 { format!(r#"{{ "depends": ["m{}"] }}"#, n + 1) } else { last.to_owned() };
        (0..3000)
            .fold(Engine::builder(), |all, n| all.mod_files(&format!("m{n}"), [("manifest.json", manifest(n))]))
            .load()
    };
    assert!(enabled(&quiet(chain("{}"))).into_iter().eq((0..3000).rev().map(|n| format!("m{n}"))));
    for last in [r#"{ "depends": ["absent"] }"#, r#"{ "depends": ["m0"] }"#] {
        let engine = chain(last);
        assert!(enabled(&engine).is_empty() && problems(&engine).len() == 1);
    }
}

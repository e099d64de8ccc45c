//! The limits on files. Each gives a diagnostic that names it, and a healthy mod still loads.

use skillforge::Limits;

use crate::*;

fn limits(change: impl FnOnce(&mut Limits)) -> Limits {
    let mut limits = Limits::default();
    change(&mut limits);
    limits
}

fn load_files(files: Vec<(String, String)>, limits: Limits) -> Engine {
    let engine = builder(&[("healthy/a.json", &card("healthy"))]).mod_files("m", files).limits(limits).load();
    assert!(ids(&engine, "skill").contains(&"healthy".to_owned()));
    engine
}

#[track_caller]
fn assert_names(engine: &Engine, limit: &str) {
    let names_it = |problem: &Diagnostic| problem.is_error() && problem.message().contains(limit);
    assert!(engine.diagnostics().iter().any(names_it), "{:#?}", engine.diagnostics());
}

#[test]
fn a_file_of_any_kind_may_be_16_mib() {
    let folder = Folder::with(&[("m/small.json", &card("small"))]);
    let paths = ["m/a.json", "m/a.lua", "m/a.scenario", "m/locale/en.properties", "m/manifest.json"];
    for path in paths {
        folder.write(path, "");
        std::fs::File::create(folder.path(path)).unwrap().set_len((16 << 20) + 1).unwrap();
    }
    let engine = load_folder(&folder);
    assert_problems(&engine, &["Error ... limit of 16 MiB"; 5]);
    assert_eq!(ids(&engine, "skill"), ["small"]);
}

#[test]
fn a_file_of_exactly_the_limit_loads() {
    let sized = |length: usize| {
        let files = vec![("a.json".to_owned(), format!("{:length$}", card("a")))];
        load_files(files, limits(|limits| limits.file_bytes = 32 << 10))
    };
    quiet(sized(32 << 10));
    assert_problems(&sized((32 << 10) + 1), &["Error ... limit of 32 KiB"]);
}

#[test]
fn includes_that_double_at_each_level_meet_the_size_limit() {
    let json = (0..40).map(|n| (format!("{n}.json"), format!("[${{{0}}}, ${{{0}}}]", n + 1)));
    let scenario = (0..40).map(|n| (format!("{n}.scenario"), format!("$include{{{0}}}\n$include{{{0}}}", n + 1)));
    let small = limits(|limits| limits.file_bytes = 64 << 10);
    let engine = load_files(json.chain([("40.json".into(), "1".into())]).collect(), small.clone());
    assert_names(&engine, "limit of 64 KiB");
    assert_names(&engine, "this mod's includes come to more than the limit of 256 KiB");
    assert_names(
        &load_files(scenario.chain([("40.scenario".into(), "end".into())]).collect(), small),
        "limit of 64 KiB",
    );
}

#[test]
fn json_nests_64_deep() {
    let nested = |depth: usize| {
        let text = format!(r#"{{ "Kind": "skill", "Id": "a", "Deep": {}{} }}"#, "[".repeat(depth), "]".repeat(depth));
        load_files(vec![("a.json".to_owned(), text)], Limits::default())
    };
    quiet(nested(63));
    assert_problems(&nested(64), &["Error: m/a.json:1:102 ... limit of 64"]);
    assert_problems(&nested(100_000), &["Error ... limit of 64"]);
}

#[test]
fn includes_extends_and_folders_nest_64_deep() {
    let chain = |length: usize, extension: &str, link: &str, last: &str| {
        let text = |n: usize| if n == length { last.to_owned() } else { link.replace('N', &format!("{:03}", n + 1)) };
        let files = (0..=length).map(|n| (format!("{n:03}.{extension}"), text(n).replace('#', &format!("{n:03}"))));
        load_files(files.collect(), Limits::default())
    };
    let extends = r##"{ "Kind": "skill", "Id": "#", "Extends": "N" }"##;
    for (extension, link, last) in
        [("json", "${N}", "1"), ("scenario", "$include{N}", "end"), ("json", extends, &card("#"))]
    {
        quiet(chain(64, extension, link, last));
        assert_names(&chain(65, extension, link, last), "limit of 64");
    }
    let folder = Folder::with(&[(&format!("m/{}a.json", "d/".repeat(70)), &card("a"))]);
    assert_problems(&load_folder(&folder), &["Warning ... limit of 64"]);
}

#[test]
fn an_expression_in_a_file_nests_64_deep() {
    let deep = format!("{}1{}", "(".repeat(500), ")".repeat(500));
    let files = vec![
        ("a.json".to_owned(), format!(r#"{{ "Kind": "formula", "Id": "f", "Formula": "{deep}" }}"#)),
        ("a.scenario".to_owned(), format!("when \"{deep}\"")),
    ];
    assert_problems(
        &load_files(files, Limits::default()),
        &["a.json:1 ... limit of 64", "a.scenario:1 ... limit of 64"],
    );
}

#[test]
fn a_zip_has_a_limit_of_size_and_of_entries() {
    assert_eq!((Limits::default().zip_bytes, Limits::default().zip_entries), (512 << 20, 100_000));
    let folder = Folder::with(&[]);
    folder.write("bomb.zip", zip((0..3).map(|n| (format!("{n}.png"), vec![0; 400_000]))));
    folder.write("many.zip", zip((0..11).map(|n| (format!("{n}.txt"), ""))));
    folder.write("fine.zip", zip((0..10).map(|n| (format!("{n}.txt"), vec![0; 100_000]))));
    let small = limits(|limits| (limits.zip_bytes, limits.zip_entries) = (1 << 20, 10));
    let engine = Engine::builder().mods_dir(folder.path("")).limits(small).load();
    assert_problems(&engine, &["Error ... bomb.zip ... limit of 1 MiB", "Error ... many.zip ... limit of 10 entries"]);
    assert_eq!(enabled(&engine), ["fine"]);
}

#[test]
fn patches_and_extends_cannot_multiply_a_small_mod() {
    let many = |item: &str| (0..500).map(|n| item.replace('#', &n.to_string())).collect::<Vec<_>>().join(",");
    let small = limits(|limits| limits.file_bytes = 64 << 10);
    let parent = format!(r#"{{ "Id": "big", "Table": [{}] }}"#, many("#"));
    let heirs =
        format!(r#"{{ "Kind": "skill", "Items": [{parent}, {}] }}"#, many(r#"{ "Id": "s#", "Extends": "big" }"#));
    assert_problems(&load_files(vec![("a.json".into(), heirs)], small.clone()), &["Error ... limit of 16384 values"]);

    let skills = format!(r#"{{ "Kind": "skill", "Items": [{}] }}"#, many(r#"{ "Id": "s#" }"#));
    let patches = format!("[{}]", many(r#"{ "Id": "*", "Priority": # }"#));
    let engine = load_files(vec![("a.json".into(), skills), ("patches/skill.json".into(), patches)], small);
    assert_problems(&engine, &["Error ... limit of 16384 values"]);
}

#[test]
fn a_flood_of_problems_is_cut_short() {
    let text = "goto :nowhere\n".repeat(3000);
    let engine = load_files(vec![("a.scenario".to_owned(), text)], Limits::default());
    assert_eq!(problems(&engine).len(), 2001);
    assert!(problems(&engine).iter().any(|problem| problem.message().contains("over 2000 problems")));
}

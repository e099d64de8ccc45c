//! Finding, reading, ordering and merging mods.

#[path = "../support/mod.rs"]
mod support;

mod corpus;
mod data;
mod declared;
mod finding;
mod includes;
mod limits;
mod locales;
mod memory;
mod mutations;
mod names;
mod order;
mod patches;
mod pictures;
mod scripts;
mod syntax;
mod zips;

use std::io::{Cursor, Write};

use serde_json::Value;
use skillforge::{Diagnostic, Engine, EngineBuilder, Fighter, Matchup, Session};
use support::Folder;

type Files<'a> = &'a [(&'a str, &'a str)];

/// Mods in memory. The first part of each path is the mod's name.
fn builder(files: Files<'_>) -> EngineBuilder {
    let split: Vec<_> = files.iter().map(|(path, text)| (path.split_once('/').unwrap(), *text)).collect();
    let mut names: Vec<&str> = split.iter().map(|((name, _), _)| *name).collect();
    names.dedup();
    names.into_iter().fold(Engine::builder(), |builder, name| {
        let own = split.iter().filter(|((owner, _), _)| *owner == name);
        builder.mod_files(name, own.map(|((_, path), text)| (*path, *text)))
    })
}

fn load(files: Files<'_>) -> Engine {
    builder(files).load()
}

fn load_folder(folder: &Folder) -> Engine {
    Engine::builder().mods_dir(folder.path("")).load()
}

/// Every diagnostic, those folded into another included.
fn problems(engine: &Engine) -> Vec<Diagnostic> {
    engine.diagnostics().iter().flat_map(|first| [first].into_iter().chain(first.repeats())).cloned().collect()
}

#[track_caller]
fn quiet(engine: Engine) -> Engine {
    assert!(problems(&engine).is_empty(), "{:#?}", problems(&engine));
    engine
}

/// The engine has exactly one problem for each pattern. A pattern's parts, between ` ... `, stand in that order in
/// `Severity: file:line:column: message (hint)`.
#[track_caller]
fn assert_problems(engine: &Engine, patterns: &[&str]) {
    let mut shown: Vec<String> = problems(engine).iter().map(|problem| format!("{problem:?}")).collect();
    for pattern in patterns {
        let fits = |text: &String| {
            pattern.split(" ... ").try_fold(text.as_str(), |rest, part| Some(rest.split_once(part)?.1)).is_some()
        };
        let position = shown.iter().position(fits).unwrap_or_else(|| panic!("no `{pattern}` in {shown:#?}"));
        shown.remove(position);
    }
    assert!(shown.is_empty(), "unexpected: {shown:#?}");
}

fn enabled(engine: &Engine) -> Vec<String> {
    engine.mods().iter().filter(|info| info.enabled).map(|info| info.id.to_string()).collect()
}

fn ids(engine: &Engine, kind: &str) -> Vec<String> {
    engine.list(kind).unwrap().iter().map(|item| item["Id"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
fn skill(engine: &Engine, id: &str) -> Value {
    engine.show("skill", id).unwrap().definition
}

fn card(id: &str) -> String {
    format!(r#"{{ "Kind": "skill", "Id": "{id}" }}"#)
}

/// The start and the end of a PNG, which is as much of one as a load looks at.
fn png(width: u32, height: u32) -> Vec<u8> {
    let size = [width, height].map(u32::to_be_bytes).concat();
    [b"\x89PNG\r\n\x1A\n\0\0\0\x0DIHDR", &size[..], &[0; 64], b"\0\0\0\0IEND\xAE\x42\x60\x82"].concat()
}

/// What a skill multiplies its holder's power by in a clash.
#[track_caller]
fn factor(engine: &Engine, skill: &str) -> f64 {
    let attacker_total = |hero: Fighter| {
        let matchup = Matchup::new([hero.stat("Power", 1e6)], [Fighter::new("rival").stat("Power", 1.0)]).seed(1);
        let report = engine.open(&mut Session::new(1)).battle(&matchup).unwrap();
        assert!(report.diagnostics.is_empty(), "{:#?}", report.diagnostics);
        report.attacker.total
    };
    let ratio = attacker_total(Fighter::new("hero").skill(skill)) / attacker_total(Fighter::new("hero"));
    (ratio * 1000.0).round() / 1000.0
}

/// A script that multiplies its holder's power by an expression.
fn multiplier(by: &str) -> String {
    format!("local skill = {{}}\nfunction skill:get_power_modifier(ctx, power)\n  return {by}\nend\nreturn skill\n")
}

fn zip<P: AsRef<str>, C: AsRef<[u8]>>(entries: impl IntoIterator<Item = (P, C)>) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in entries {
        writer.start_file(path.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(content.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

//! `skillforge check`: loads everything and reports every problem.

use skillforge::{Result, Severity};

use super::Context;
use super::context::LAYOUT;
use super::output::{BAD, BOLD, DIM, GOOD, PLAIN, WARN, count, paint, say, say_json, status, table};

pub fn run(cx: &mut Context) -> Result<()> {
    let engine = cx.globals.builder_with_scenarios(&LAYOUT).load();
    let mods = engine.mods();
    let diagnostics = engine.diagnostics();
    cx.report_all(&diagnostics);
    if cx.globals.mods.is_empty() && !LAYOUT.mods.exists() {
        status(paint(
            WARN,
            "There is no `mods` folder here, so only the shipped mods are checked. `--mods` names another.",
        ));
    }
    if cx.globals.json {
        say_json(&serde_json::json!({ "mods": mods, "diagnostics": diagnostics }));
        return Ok(());
    }
    let row = |info: &skillforge::ModInfo| {
        let state = if info.enabled { paint(DIM, &info.path) } else { paint(BAD, "disabled") };
        vec![paint(BOLD, &info.id), paint(PLAIN, info.version.as_deref().unwrap_or_default()), state]
    };
    table(2, "<<<", &mods.iter().map(row).collect::<Vec<_>>());
    let of = |severity| diagnostics.iter().filter(|diagnostic| diagnostic.severity() == severity).count();
    let definitions: usize = engine.kinds().iter().filter_map(|kind| engine.ids(kind).ok()).map(|ids| ids.len()).sum();
    let loaded = [
        count(mods.iter().filter(|info| info.enabled).count(), "mod"),
        count(definitions, "definition"),
        count(engine.scenarios().len(), "scenario"),
    ];
    let verdict = match (of(Severity::Error), of(Severity::Warning)) {
        (0, 0) => paint(GOOD, "no problems"),
        (0, warnings) => paint(WARN, count(warnings, "warning")),
        (errors, warnings) => paint(BAD, format!("{}, {}", count(errors, "error"), count(warnings, "warning"))),
    };
    say(format!("Checked {}: {verdict}.", loaded.join(", ")));
    Ok(())
}

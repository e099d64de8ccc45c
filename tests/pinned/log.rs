//! Collects what a game shows, and holds it against the pinned file.

use std::collections::HashMap;
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use skillforge::{BattleReport, Event, FightView, Game, Result};

use crate::fixture;
use crate::line::line;

/// Lines shown before and after the one that departs.
const CONTEXT: usize = 4;

#[derive(Default)]
pub struct Log {
    pub lines: Vec<String>,
    /// The last line for each part of a view. A part is logged again only when it has changed.
    seen: HashMap<String, String>,
}

impl Log {
    /// A call that the host makes. Its line begins with `>`.
    pub fn call(&mut self, text: impl AsRef<str>) {
        self.lines.push(format!("> {}", text.as_ref()));
    }

    pub fn value(&mut self, kind: &str, value: impl Serialize) {
        self.lines.push(line(kind, &json!(value)));
    }

    pub fn events(&mut self, events: &[Event]) {
        for event in events {
            let event = json!(event);
            self.lines.push(line(event["type"].as_str().unwrap(), &event));
        }
    }

    /// The events of a call, and its refusal if it was refused.
    pub fn reply<T>(&mut self, game: &mut Game<'_>, reply: Result<T>) -> Option<T> {
        self.events(&game.take_events());
        reply.inspect_err(|refusal| self.value("refused", refusal)).ok()
    }

    /// The same for a call that may end a fight.
    pub fn fight_reply(&mut self, game: &mut Game<'_>, reply: Result<Option<BattleReport>>) {
        if let Some(report) = self.reply(game, reply).flatten() {
            self.report(&report);
        }
    }

    pub fn report(&mut self, report: &BattleReport) {
        self.events(&report.events);
        for problem in &report.diagnostics {
            self.value("diagnostic", problem);
        }
        self.value("report", report);
        for unit in &report.explanation.units {
            self.value("explained", unit);
        }
    }

    pub fn view(&mut self, view: &FightView) {
        self.changed("view", String::new(), json!({ "round": view.round, "areas": view.areas }));
        for unit in &view.units {
            self.changed("unit", format!("{:?}", unit.unit.place()), json!(unit));
        }
        let Some(decision) = &view.decision else { return };
        let mut asked = json!(decision);
        asked["options"] = decision.options.iter().map(|option| json!(option.ability)).collect();
        self.value("decision", asked);
        for option in &decision.options {
            let key = format!("{:?} {}", decision.unit.place(), option.ability);
            self.changed("offered", key.clone(), json!(option));
            self.changed("option", key, json!(option));
        }
    }

    /// Everything that can be read of the session's entities.
    pub fn entities(&mut self, game: &mut Game<'_>) {
        for id in game.entities() {
            // Sorted, and without zeros: an attribute of 0 is the same as one that is unset.
            let mut stats = game.stats(&id).unwrap();
            stats.retain(|(_, value)| *value != 0.0);
            stats.sort_by(|a, b| a.0.cmp(&b.0));
            let stats: Vec<String> = stats.iter().map(|(code, value)| format!("{code} {value}")).collect();
            let entity = json!({ "id": id, "health": game.health(&id).unwrap(), "stats": stats.join(", ") });
            self.changed("entity", id.to_string(), entity);
        }
        self.changed("now_ms", String::new(), json!(game.now().as_secs_f64() * 1000.0));
    }

    fn changed(&mut self, kind: &str, key: String, value: Value) {
        let line = line(kind, &value);
        if self.seen.insert(format!("{kind} {key}"), line.clone()).as_ref() != Some(&line) {
            self.lines.push(line);
        }
    }

    fn text(&self) -> String {
        self.lines.join("\n") + "\n"
    }

    fn leave_copy(&self, name: &str) {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("pinned");
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join(format!("{name}.log")), self.text()).unwrap();
    }

    /// How this log departs from `logs/NAME.log`, if it does.
    pub fn departure_from_pin(&self, name: &str) -> Option<String> {
        self.leave_copy(name);
        let path = fixture(&format!("logs/{name}.log"));
        if is_to_be_recorded(name) {
            std::fs::write(&path, self.text()).unwrap();
        }
        let pinned = std::fs::read_to_string(&path).unwrap_or_default();
        self.departure(name, &pinned.lines().collect::<Vec<_>>())
    }

    /// The first line that is not the expected one, with those around it.
    pub fn departure(&self, name: &str, expected: &[impl AsRef<str>]) -> Option<String> {
        let expected: Vec<&str> = expected.iter().map(AsRef::as_ref).collect();
        let actual: Vec<&str> = self.lines.iter().map(String::as_str).collect();
        let at = (0..expected.len().max(actual.len())).find(|&at| expected.get(at) != actual.get(at))?;
        let quote = |mark: &str, lines: &[&str]| -> String {
            lines.iter().take(CONTEXT).map(|line| format!("{mark} {line}\n")).collect()
        };
        Some(format!(
            "`{name}` departs at line {} (- expected, + now):\n{}{}{}",
            at + 1,
            quote(" ", &expected[at.saturating_sub(CONTEXT)..at]),
            quote("-", &expected[at..]),
            quote("+", &actual[at..]),
        ))
    }
}

fn is_to_be_recorded(name: &str) -> bool {
    std::env::var("SKILLFORGE_REPIN").is_ok_and(|names| names.split(',').any(|named| named == name || named == "ALL"))
}

#[track_caller]
pub fn assert_no_departures(departures: impl IntoIterator<Item = Option<String>>) {
    let departures: Vec<String> = departures.into_iter().flatten().collect();
    assert!(departures.is_empty(), "{} departed.\n\n{}", departures.len(), departures.join("\n"));
}

#[track_caller]
pub fn assert_pinned(logs: impl IntoIterator<Item = (String, Log)>) {
    assert_no_departures(logs.into_iter().map(|(name, log)| log.departure_from_pin(&name)));
}

/// Pins many logs in one file, each as its name, its length and a hash.
#[track_caller]
pub fn assert_digests_pinned(name: &str, logs: impl IntoIterator<Item = (String, Log)>) {
    let mut digests = Log::default();
    for (name, log) in logs {
        log.leave_copy(&name);
        let hash: String = Sha256::digest(log.text())[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        digests.lines.push(format!("{name} {} lines {hash}", log.lines.len()));
    }
    assert_pinned([(name.to_owned(), digests)]);
}

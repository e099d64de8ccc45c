//! What to say of the name under a cursor, in Markdown.

use std::sync::Arc;

use super::names::{Expects, Name, Sort, Symbol};
use super::{Analysis, manual};
use crate::content::{ChangeKind, Key, Kind, engine_stat, fold_key};
use crate::expr::{Mention, number_text};
use crate::scenario::{Action, Takes};
use crate::source::{SourceFile, Span};
use crate::{Change, Distribution, Formula, Id, Session};

/// A formula's range is shown for so many of the characters that have its stats.
const CHARACTERS_SHOWN: usize = 3;
/// A longer definition is cut off.
const MOST_LINES: usize = 60;

impl Analysis {
    /// A text, and what it is about. Within a formula, the formula's figures follow.
    pub fn describe(&self, file: &Arc<SourceFile>, offset: usize) -> Option<(Span, String)> {
        let mut about = None;
        let mut parts: Vec<String> = Vec::new();
        for name in self.names_at(file, offset) {
            if let Some(text) = self.describe_name(&name).filter(|text| !parts.contains(text)) {
                parts.push(text);
                about.get_or_insert(name.span);
            }
        }
        Some((about?, parts.join("\n\n---\n\n")))
    }

    fn describe_name(&self, name: &Name) -> Option<String> {
        match &name.expects {
            Expects::Key(set) => set.find(&fold_key(&name.text)).map(key),
            Expects::Parameter(set) => {
                let action = set.action.filter(|action| action.takes(&name.text).is_some())?;
                Some(format!("`{}` of `{}`: {}", name.text, action.name, parameter(action, &name.text)))
            }
            Expects::Formula => self.figures(&name.text),
            Expects::Name(_) => self.describe_symbol(&self.symbol(name)?, name),
            Expects::Choice(_) | Expects::Truth | Expects::Anything => None,
        }
    }

    fn describe_symbol(&self, symbol: &Symbol, name: &Name) -> Option<String> {
        let library = &self.library;
        let id = symbol.id.as_str();
        match &symbol.sort {
            Sort::Definition(kind) => self.definition(kind, id).or_else(|| {
                let stat = engine_stat(id).filter(|_| kind == Kind::Stat.name())?;
                Some(format!("stat `{stat}`, which the engine's rules read"))
            }),
            Sort::Command | Sort::Action | Sort::Function(_) | Sort::HeaderKey => {
                let added = || Some(format!("`{id}` is added by {}", self.script_that_adds(id)?));
                manual::entry(&symbol.sort, id).or_else(|| Action::named(id).map(signature)).or_else(added)
            }
            Sort::LocaleKey => {
                let locales = &library.registry.locales;
                let line = |language| Some(format!("- `{language}`: {}", locales.exact(id, language)?));
                let lines: Vec<String> = locales.languages().filter_map(line).collect();
                (!lines.is_empty()).then(|| lines.join("\n"))
            }
            Sort::Behavior => {
                let script = *library.program.behaviors.scripts_named(id, &name.span.file.mod_id).last()?;
                let file = &library.program.script(script).file;
                let declared = library.registry.declarations.of_script(script)?;
                let keys = declared.params.iter().flat_map(|keys| keys.iter()).chain(&declared.value);
                let lines: String =
                    keys.map(|key| format!("\n- `{}`: `{}`. {}", key.name(), key.takes, key.doc)).collect();
                Some(format!("behaviour `{id}`, in {}/{}\n{lines}", file.mod_id, file.inner))
            }
            Sort::Mod => {
                let info = library.infos.iter().find(|info| info.id == id)?;
                let [version, description] =
                    [&info.version, &info.description].map(|text| text.as_deref().unwrap_or_default());
                Some(format!("**{}** {version}\n\n{description}", info.name))
            }
            _ => None,
        }
    }

    /// Its final keys, less those that have their defaults, and who made it what it is.
    fn definition(&self, kind: &str, id: &str) -> Option<String> {
        let shown = self.engine.show(kind, id).ok()?;
        let mut keys = shown.definition.as_object()?.clone();
        let mut take = |key: &str| keys.shift_remove(key).and_then(|text| text.as_str().map(str::to_owned));
        let name = take("Name").unwrap_or_default();
        let description = take("Description").unwrap_or_default();
        keys.retain(|key, _| key != "Id" && !shown.defaults.iter().any(|default| default == key.as_str()));

        let mut parts = vec![format!("**{name}**: {kind} `{id}`"), description];
        if !keys.is_empty() {
            let json = format!("{:#}", serde_json::Value::Object(keys));
            let lines: Vec<&str> = json.lines().take(MOST_LINES).collect();
            let ending = if json.lines().count() > MOST_LINES { "\n..." } else { "" };
            parts.push(format!("```json\n{}{ending}\n```", lines.join("\n")));
        }
        parts.push(shown.history.iter().map(change).collect::<Vec<_>>().join("\n"));
        parts.retain(|part| !part.is_empty());
        Some(parts.join("\n\n"))
    }

    /// The range and mean of a formula, by itself and for some characters.
    fn figures(&self, text: &str) -> Option<String> {
        let formula = self.engine.formula(text).ok()?;
        // What a script's function gives is anyone's guess, and slow to sample.
        if formula.expr().mentions().iter().any(|mention| matches!(mention, Mention::Call(..))) {
            return None;
        }
        let stats = formula.stats();
        let Some((last, others)) = stats.split_last() else { return self.range(&formula, None) };
        let all = if others.is_empty() { last.to_string() } else { format!("{} and {last}", others.join(", ")) };
        let mut lines: Vec<String> =
            self.range(&formula, None).map(|range| format!("- With {all} at 0: {range}")).into_iter().collect();
        let holders = self
            .library
            .registry
            .characters
            .items
            .iter()
            .filter(|character| stats.iter().all(|stat| character.attributes().any(|(code, _)| code == *stat)));
        for id in holders.take(CHARACTERS_SHOWN).map(|character| character.meta.id()) {
            lines.extend(self.range(&formula, Some(id)).map(|range| format!("- For `{id}`: {range}")));
        }
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    fn range(&self, formula: &Formula, character: Option<&Id>) -> Option<String> {
        const ROLLER: &str = "roller";

        let mut session = Session::new(1);
        let mut game = self.engine.open(&mut session);
        match character {
            Some(character) => game.spawn_character(ROLLER, character).ok()?,
            None => game.spawn(ROLLER, "Entity").ok()?,
        }
        let Distribution { min, max, mean, exact, .. } = game.distribution(formula, Some(ROLLER)).ok()?;
        let [low, high, mean] = [min, max, mean].map(|figure| number_text((figure * 100.0).round() / 100.0));
        let method = if exact { "" } else { " (sampled)" };
        Some(if min == max { format!("always {low}{method}") } else { format!("{low} to {high}, mean {mean}{method}") })
    }
}

fn key(key: &Key) -> String {
    let default = match &key.default {
        _ if key.required => ", required".to_owned(),
        serde_json::Value::Null => String::new(),
        default => format!(", by default `{default}`"),
    };
    format!("`{}`: `{}`{default}\n\n{}", key.name(), key.takes, key.doc)
}

fn change(Change { action, mod_id, file, line, keys }: &Change) -> String {
    let deed = match action {
        ChangeKind::Defined => "Defined",
        ChangeKind::Replaced => "Replaced",
        ChangeKind::Inherited => "Its parent is defined",
        ChangeKind::Patched => "Patched",
        ChangeKind::Scripted => "Scripted",
        ChangeKind::Overridden => "Its script is overridden",
    };
    let file_name = file.rsplit(['/', '\\']).next().unwrap_or_default();
    let keys = if keys.is_empty() { String::new() } else { format!(": `{}`", keys.join("`, `")) };
    format!("- {deed} by `{mod_id}` in `{file_name}:{line}`{keys}")
}

fn signature(action: &Action) -> String {
    let parameters: String = action.parameters.iter().map(|(name, _)| format!(" {name}")).collect();
    format!("`{}{parameters}`", action.name)
}

/// What one of an action's parameters takes.
pub(super) fn parameter(action: &Action, name: &str) -> String {
    let takes = match action.takes(name) {
        Some(Takes::Item(kind)) => kind.name(),
        Some(Takes::Who) => "character or entity",
        Some(Takes::Team) => "characters or entities, with commas between",
        Some(Takes::Number) => "number",
        Some(Takes::Numbers) => "numbers, with commas between",
        Some(Takes::Ranked) => "skill or ability",
        Some(Takes::Sides) => "allies, enemies, both or none",
        Some(Takes::Point) => "two numbers, with a comma between",
        Some(Takes::Truth) => "true or false",
        _ => "text",
    };
    let is_needed = action.parameters.iter().any(|(known, _)| fold_key(known) == fold_key(name));
    if is_needed { takes.to_owned() } else { format!("{takes}, optional") }
}

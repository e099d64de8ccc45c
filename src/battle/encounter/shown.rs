//! What scripts put up for players to see: an intent, a hand, a gauge.

use serde::{Deserialize, Serialize};

use crate::battle::{Scene, Stage, needs_mode};
use crate::content::{Data, Registry};
use crate::event::Mode;
use crate::expr::number_text;
use crate::id::EntityId;
use crate::{Diagnostic, Id, Result};

/// On one unit, or on the field.
const MOST_LABELS: usize = 32;
/// As [`Data::weight`] counts.
const HEAVIEST_VALUE: usize = 8 << 10;

/// Values by their labels, in the order in which they came.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Board(Vec<(Id, Data)>);

/// Something that a script shows of a unit or of the fight.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Shown {
    /// What scripts know it by.
    pub label: Id,
    /// What players see of that.
    pub name: Id,
    /// A text, a number, a boolean, or a list of those.
    pub value: serde_json::Value,
    /// The value in words.
    pub text: String,
}

impl Board {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, label: &str) -> &Data {
        self.0.iter().find(|(known, _)| known == label).map_or(&Data::Nil, |(_, value)| value)
    }

    fn set(&mut self, label: Id, value: Data) {
        match (self.0.iter().position(|(known, _)| *known == label), value) {
            (Some(position), Data::Nil) => drop(self.0.remove(position)),
            (Some(position), value) => self.0[position].1 = value,
            (None, value) => self.0.push((label, value)),
        }
    }

    pub(super) fn view(&self, content: &Registry) -> Vec<Shown> {
        let view = |(label, value): &(Id, Data)| Shown {
            label: label.clone(),
            name: content.phrase(label),
            value: if value.is_empty() { serde_json::json!([]) } else { value.to_json() },
            text: in_words(content, value),
        };
        self.0.iter().map(view).collect()
    }
}

pub(crate) fn in_words(content: &Registry, value: &Data) -> String {
    match value {
        Data::Text(text) => content.phrase(text).to_string(),
        Data::Number(number) => number_text(*number),
        Data::Bool(truth) => truth.to_string(),
        _ => value.pairs().iter().map(|(_, item)| in_words(content, item)).collect::<Vec<_>>().join(", "),
    }
}

/// A unit's, or without one the field's. `None` outside an encounter.
pub(crate) fn board(scene: Scene<'_>, unit: Option<EntityId>) -> Option<&Board> {
    match unit {
        Some(unit) => scene.body(unit).map(|body| &body.shown),
        None => scene.battle.filter(|battle| battle.mode() == Mode::Encounter).map(|battle| &battle.field().shown),
    }
}

/// Nil takes the label down.
pub(crate) fn show(stage: &mut Stage<'_>, unit: Option<EntityId>, label: Id, value: Data) -> Result<()> {
    let board = board(stage.scene(), unit).ok_or_else(|| needs_mode("show", Mode::Encounter))?;
    if *board.get(&label) == value {
        return Ok(());
    }
    check_value(&value)?;
    if board.0.len() >= MOST_LABELS && *board.get(&label) == Data::Nil {
        return Err(Diagnostic::error(format!("this is past the limit of {MOST_LABELS} labels that can be shown"))
            .with_hint("show nil under a label to take it down"));
    }
    match unit {
        Some(unit) => stage.edit_body(unit, |body| body.shown.set(label, value)),
        None => stage.edit_field(|field| field.shown.set(label, value)),
    }
    Ok(())
}

fn check_value(value: &Data) -> Result<()> {
    let is_simple = |value: &Data| !matches!(value, Data::Table(_) | Data::Entity(_));
    let is_item =
        |((key, item), position): (&(Data, Data), u32)| *key == Data::Number(position.into()) && is_simple(item);
    if matches!(value, Data::Entity(_)) || !value.pairs().iter().zip(1..).all(is_item) {
        return Err(Diagnostic::error("`show` takes a text, a number, a boolean, or a list of those")
            .with_hint("for a unit, show its `name`"));
    }
    if value.weight() > HEAVIEST_VALUE {
        let limit = crate::limits::size(HEAVIEST_VALUE);
        return Err(
            Diagnostic::error(format!("this is past the limit of {limit} for a shown value")).with_hint("show less")
        );
    }
    Ok(())
}

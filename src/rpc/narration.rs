//! Events that a host sends back, as lines.

use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

use super::table::Opened;
use crate::{Event, Line, json};

/// An event as a reply gave it.
pub(super) struct SentEvent(Event);

impl<'de> Deserialize<'de> for SentEvent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<SentEvent, D::Error> {
        let mut event = Json::deserialize(deserializer)?;
        super::seeds::restore(&mut event);
        let kind = event["type"].as_str().unwrap_or_default();
        let wrong = |error| serde::de::Error::custom(format!("an event of the type `{kind}`: {error}"));
        json::read(&event).map(SentEvent).map_err(wrong)
    }
}

pub(super) fn narrate(
    opened: &mut Opened<'_>,
    events: Vec<SentEvent>,
    language: Option<String>,
    explain: Option<bool>,
    itemize: Option<bool>,
) -> Vec<Line> {
    let events: Vec<Event> = events.into_iter().map(|sent| sent.0).collect();
    let session = opened.game.session();
    let mut narrator = opened.server.engine.narrator().picking_up(&events, session.state.fight.is_some());
    if let Some(language) = language.as_deref().or(session.language()) {
        narrator = narrator.language(language);
    }
    narrator.explain(explain == Some(true)).itemize(itemize == Some(true)).narrate(&events)
}

//! The sentences of scenarios and of the collection, and those for what happens both in and out of a battle.

use serde_json::{Map, Value as Json};

use super::line::{Phrase, Tone, plain, strong, unit};
use super::{DEED, TOP, Teller};
use crate::content::Op;
use crate::{CollectionTotal, Event};

/// A cue is cut off after this many bytes.
const LONGEST_CUE: usize = 100;

impl Teller<'_> {
    pub(super) fn story(&self, event: &Event) -> Option<(u8, Phrase)> {
        let words = self.words;
        let phrase = match event {
            Event::Text { text, .. } => plain(text),
            Event::Log { cause, text, .. } if cause.unit.is_none() && cause.kind != "ruleset" => plain(text),
            Event::Title { text, .. } => strong(text).in_tone(Tone::Title),
            Event::Notify { text, .. } => words.say("notify", &[("text", plain(text))]),
            Event::SceneEntered { scene, .. } => words.say("scene_entered", &[("scene", plain(scene))]),
            Event::Choice { prompt, .. } if self.detail.itemizes => plain(prompt),
            Event::Chosen { text, .. } => words.say("chosen", &[("text", plain(text))]),
            Event::RunEnded { .. } if self.detail.itemizes => words.say("run_ended", &[]),
            Event::Cue { command, values, arguments, .. } => self.cue(command, values, arguments),
            Event::ActionRequested { name, arguments, .. } if self.detail.itemizes => self.cue(name, &[], arguments),
            Event::Expectation { condition, passed, .. } => {
                let key = if *passed { "expectation.passed" } else { "expectation.failed" };
                words.say(key, &[("condition", plain(condition))])
            }
            Event::SkillGranted { name, rarity, card_type, who, .. } => words.say(
                if who.is_some() { "skill_granted.to" } else { "skill_granted" },
                &[
                    ("who", who.as_ref().map(plain).unwrap_or_default()),
                    ("name", strong(name).in_tone(Tone::of_rarity(*rarity))),
                    ("rarity", words.word(rarity.name())),
                    ("type", words.word(card_type)),
                ],
            ),
            Event::SkillRemoved { name, who: None, .. } => words.say("skill_removed", &[("name", strong(name))]),
            Event::SkillRemoved { name, who: Some(who), .. } => {
                words.say("skill_removed.from", &[("who", plain(who)), ("name", strong(name))])
            }
            Event::CollectionChanged { cards, totals, .. } => {
                let key = if *cards == 1 { "collection_changed.one" } else { "collection_changed" };
                return Some((DEED, words.say(key, &[("totals", self.totals(totals)), ("cards", plain(cards))])));
            }
            Event::ActionGranted { name, .. } => words.say("action_granted", &[("name", strong(name))]),
            Event::ActionEquipped { name, who, .. } => {
                words.say("action_equipped", &[("who", plain(who)), ("name", strong(name))])
            }
            Event::PartyChanged { unit: member, joined, .. } => {
                words.say(if *joined { "party_joined" } else { "party_left" }, &[("unit", unit(member))])
            }
            Event::Simulated { battles, win_rate, .. } => words.say(
                "simulated",
                &[("percent", words.number(win_rate * 100.0, 1)), ("battles", words.number(*battles as f64, 0))],
            ),
            _ => return None,
        };
        Some((TOP, phrase))
    }

    fn cue(&self, command: &str, values: &[String], arguments: &Map<String, Json>) -> Phrase {
        let named = arguments.iter().map(|(key, value)| match value {
            Json::String(text) => format!("{key}={text}"),
            other => format!("{key}={other}"),
        });
        let words: Vec<String> = [command.to_owned()].into_iter().chain(values.iter().cloned()).chain(named).collect();
        let words = words.join(" ");
        let shown = &words[..words.floor_char_boundary(LONGEST_CUE)];
        let ellipsis = if shown.len() < words.len() { "..." } else { "" };
        self.words.say("cue", &[("cue", plain(format!("{shown}{ellipsis}")))])
    }

    fn totals(&self, totals: &[CollectionTotal]) -> Phrase {
        let words = self.words;
        if totals.is_empty() {
            return words.say("collection_total.none", &[]);
        }
        words.list(totals.iter().map(|total| {
            let key = if total.percent { "collection_total.percent" } else { "collection_total" };
            words.say(key, &[("value", words.signed(total.value, 2)), ("name", plain(&total.name))])
        }))
    }

    /// Buffs, resources, equipment, and what their scripts write.
    pub(super) fn holdings(&self, event: &Event) -> Option<Phrase> {
        let words = self.words;
        Some(match event {
            Event::Log { cause, text, .. } if cause.kind == "ruleset" => plain(text),
            Event::Log { cause, text, .. } => words.say("log", &[("cause", words.cause(cause)), ("text", plain(text))]),
            Event::BuffApplied { unit: holder, name, op: Some(op), value: Some(value), .. } => {
                let (key, amount) = match op {
                    Op::Set => ("buff_applied.set", *value),
                    Op::Percent => ("buff_applied.percent", value.abs() * 100.0),
                    _ => ("buff_applied.add", value.abs()),
                };
                words.say(key, &[("unit", unit(holder)), ("name", strong(name)), ("amount", words.number(amount, 2))])
            }
            Event::BuffApplied { unit: holder, name, stacks, .. } => {
                let key = if *stacks == 1 { "buff_applied" } else { "buff_applied.stacks" };
                words.say(key, &[("unit", unit(holder)), ("name", strong(name)), ("stacks", plain(stacks))])
            }
            Event::BuffRemoved { unit: holder, name, stacks, expired, .. } => {
                let key = match stacks {
                    0 if *expired => "buff_removed.expired",
                    0 => "buff_removed",
                    _ => "buff_removed.stacks",
                };
                words.say(key, &[("unit", unit(holder)), ("name", strong(name)), ("stacks", plain(stacks))])
            }
            Event::BuffResisted { unit: holder, name, .. } => {
                words.say("buff_resisted", &[("unit", unit(holder)), ("name", strong(name))])
            }
            Event::ResourceChanged { unit: holder, name, by, amount, .. } => words.say(
                if *by > 0.0 { "resource_gained" } else { "resource_lost" },
                &[
                    ("unit", unit(holder)),
                    ("amount", words.number(by.abs(), 1)),
                    ("name", strong(name)),
                    ("total", words.number(*amount, 1)),
                ],
            ),
            Event::EquipmentChanged { unit: holder, name, equipped, .. } => {
                let key = if *equipped { "equipped" } else { "unequipped" };
                words.say(key, &[("unit", unit(holder)), ("name", strong(name))])
            }
            _ => return None,
        })
    }
}

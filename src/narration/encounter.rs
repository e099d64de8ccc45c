//! The sentences of an encounter: what a unit does with its turn, and what comes of it.

use super::Teller;
use super::line::{Phrase, Tone, plain, strong, unit};
use super::wording::{format_number, point, user};
use crate::{Cause, Event, Roll, Step};

/// Of one roll's dice, no more than this are listed.
const DICE_SHOWN: usize = 10;
/// The width of the column of numbers in workings.
const STEP_COLUMN: usize = 7;

impl Teller<'_> {
    /// One or more moves of a unit, from where the first began to where the last ended.
    pub(super) fn walk(&self, run: &[Event]) -> Option<Phrase> {
        let Event::Moved { unit: who, from: Some(from), .. } = run.first()? else { return None };
        let Event::Moved { to, .. } = run.last()? else { return None };
        let metres = self.words.number(from.distance(*to), 1);
        Some(self.words.say("moved", &[("unit", unit(who)), ("metres", metres), ("point", point(*to))]))
    }

    pub(super) fn deed(&self, event: &Event) -> Option<Phrase> {
        let words = self.words;
        Some(match event {
            Event::TurnSkipped { unit: who, reason, .. } => words.say(
                if reason == "sneaking" { "turn_skipped.sneaking" } else { "turn_skipped" },
                &[("unit", unit(who)), ("reason", words.word(reason).strong())],
            ),
            Event::Moved { unit: who, to, .. } if self.detail.explains => {
                words.say("placed", &[("unit", unit(who)), ("point", point(*to))])
            }
            Event::Charging { cause, .. } => {
                words.say("charging", &[("user", user(cause)), ("name", strong(&cause.name))])
            }
            Event::AbilityUsed { cause, targets, aim, .. } => {
                let is_on_self = matches!(&targets[..], [only] if cause.unit.as_ref() == Some(only));
                words.say(
                    "ability_used",
                    &[
                        ("user", user(cause)),
                        ("name", strong(&cause.name)),
                        ("targets", words.units(targets).only_if(!is_on_self)),
                        ("point", aim.map(point).unwrap_or_default().only_if(targets.is_empty())),
                    ],
                )
            }
            Event::AbilityRefused { cause, reason, .. } => {
                words.say("ability_refused", &[("cause", words.cause(cause)), ("reason", plain(reason))])
            }
            Event::AreaTriggered { cause, target, .. } => {
                words.say("area_triggered", &[("target", unit(target)), ("cause", words.cause(cause))])
            }
            Event::Benched { unit: who, .. } => words.say("benched", &[("unit", unit(who))]),
            Event::BroughtIn { unit: who, .. } => words.say("brought_in", &[("unit", unit(who))]),
            Event::Dismissed { unit: who, .. } | Event::Left { unit: who, .. } => {
                words.say("dismissed", &[("unit", unit(who))])
            }
            _ => return None,
        })
    }

    pub(super) fn consequence(&self, event: &Event) -> Option<Phrase> {
        self.attack(event).or_else(|| self.health(event)).or_else(|| self.field(event))
    }

    fn tells_all(&self) -> bool {
        self.detail.explains || self.detail.itemizes
    }

    fn attack(&self, event: &Event) -> Option<Phrase> {
        let words = self.words;
        Some(match event {
            Event::AttackRolled { cause, target, attack, defence, result, rolls, .. } => {
                let key = match result.as_str() {
                    "miss" => "attack.miss",
                    "fumble" => "attack.fumble",
                    "saved" => "attack.saved",
                    "crit" => "attack.crit",
                    _ if self.tells_all() => "attack.hit",
                    _ => return None,
                };
                let has_numbers = !rolls.is_empty() || *attack != 0.0 || *defence != 0.0;
                words.say(
                    key,
                    &[
                        ("user", user(cause)),
                        ("name", strong(&cause.name)),
                        ("target", unit(target)),
                        ("attack", self.roll(*attack, rolls.first()).only_if(has_numbers)),
                        ("defence", self.roll(*defence, rolls.get(1)).only_if(has_numbers)),
                    ],
                )
            }
            Event::Reacted { cause, blocked, intercepted, .. } => {
                let key = match (blocked, intercepted) {
                    (true, true) => "reacted.both",
                    (true, false) => "reacted.blocked",
                    (false, true) => "reacted.intercepted",
                    (false, false) => "reacted",
                };
                words.say(key, &[("user", user(cause)), ("name", strong(&cause.name))])
            }
            _ => return None,
        })
    }

    fn health(&self, event: &Event) -> Option<Phrase> {
        let words = self.words;
        Some(match event {
            Event::Damaged { cause, target, amount, absorbed, damage_type, health, .. } => words.say(
                "damaged",
                &[
                    ("user", user(cause)),
                    ("name", strong(&cause.name)),
                    ("source", source(cause)),
                    ("target", unit(target)),
                    ("amount", words.number(*amount, 1)),
                    ("type", damage_type.as_ref().map(|kind| words.word(kind)).unwrap_or_default()),
                    ("absorbed", words.number(*absorbed, 1).only_if(*absorbed > 0.0)),
                    ("health", words.number(*health, 1)),
                ],
            ),
            Event::Healed { cause, target, amount, health, .. } => words.say(
                "healed",
                &[
                    ("user", user(cause)),
                    ("name", strong(&cause.name)),
                    ("source", source(cause)),
                    ("target", unit(target)),
                    ("amount", words.number(*amount, 1)),
                    ("health", words.number(*health, 1)),
                ],
            ),
            Event::Died { unit: who, .. } => words.say("died", &[("unit", unit(who))]),
            Event::Downed { unit: who, .. } => words.say("downed", &[("unit", unit(who))]),
            Event::Revived { target, health, .. } => {
                words.say("revived", &[("target", unit(target)), ("health", words.number(*health, 1))])
            }
            _ => return None,
        })
    }

    /// What comes onto the field, and what leaves it.
    fn field(&self, event: &Event) -> Option<Phrase> {
        let words = self.words;
        Some(match event {
            Event::EffectPlaced { name, side, stacks, .. } => words.say(
                if side.is_some() { "effect_placed.side" } else { "effect_placed" },
                &[
                    ("name", strong(name)),
                    ("stacks", plain(stacks).only_if(*stacks > 1)),
                    ("side", side.map(|side| words.side(side)).unwrap_or_default()),
                ],
            ),
            Event::EffectRemoved { name, side: None, .. } => words.say("effect_removed", &[("name", strong(name))]),
            Event::EffectRemoved { name, side: Some(side), .. } => {
                words.say("effect_removed.side", &[("name", strong(name)), ("side", words.side(*side))])
            }
            Event::Joined { unit: who, health, .. } => {
                words.say("summoned", &[("target", unit(who)), ("health", words.number(*health, 1))])
            }
            Event::Summoned { target, decoy, health, .. } => words.say(
                if *decoy { "summoned.decoy" } else { "summoned" },
                &[("target", unit(target)), ("health", words.number(*health, 1))],
            ),
            Event::AreaPlaced { cause, shape, at, radius, .. } if self.tells_all() => words.say(
                "area_placed",
                &[
                    ("name", plain(&cause.name)),
                    ("shape", words.word(shape)),
                    ("radius", words.number(*radius, 1)),
                    ("point", at.map(point).unwrap_or_default()),
                ],
            ),
            _ => return None,
        })
    }

    /// "19 [d20: 14, STR 3, modifiers +2]". The modifiers are all that quirks, range bands, cover and hooks added.
    fn roll(&self, total: f64, roll: Option<&Roll>) -> Phrase {
        let words = self.words;
        let Some(roll) = roll.filter(|_| self.detail.explains) else { return words.number(total, 1) };
        let dice = (roll.dice.iter().filter(|die| die.kept).take(DICE_SHOWN))
            .map(|die| words.say("roll.die", &[("die", plain(die.name())), ("face", plain(die.face()))]));
        let stats = (roll.stats.iter()).map(|read| {
            words.say("roll.stat", &[("stat", words.word(&read.stat)), ("value", words.number(read.value, 2))])
        });
        let modifiers = (total != roll.value).then(|| {
            let to_hundredths = ((total - roll.value) * 100.0).round() / 100.0;
            words.say("roll.modifiers", &[("value", words.digits(&format!("{to_hundredths:+}")))])
        });
        let terms = words.list(dice.chain(stats).chain(modifiers));
        words.say("roll", &[("total", words.number(total, 1)), ("terms", terms)])
    }

    /// The steps by which damage or healing came to its number, a line for each.
    pub(super) fn workings(&self, event: &Event) -> Vec<Phrase> {
        let (Event::Damaged { steps, .. } | Event::Healed { steps, .. }) = event else { return Vec::new() };
        let only_repeats_the_amount =
            matches!(&steps[..], [only] if only.label.is_empty() || only.label.parse::<f64>().is_ok());
        if only_repeats_the_amount || !self.detail.explains {
            return Vec::new();
        }
        steps.iter().map(|step| self.step(step)).collect()
    }

    fn step(&self, step: &Step) -> Phrase {
        let mut line = plain(" ".repeat(STEP_COLUMN.saturating_sub(format_number(step.value, 2).len())));
        line.append(self.words.number(step.value, 2));
        line.append(plain("  "));
        line.append(self.words.word(&step.label));
        line.in_tone(Tone::Quiet)
    }
}

/// An ability has been named on the line above; anything else is named here.
fn source(cause: &Cause) -> Phrase {
    strong(&cause.name).only_if(!matches!(cause.kind.as_str(), "ability" | ""))
}

//! The sentences for the frame of a battle, and for a clash.

use super::line::{Phrase, plain, strong, unit};
use super::{DEED, TOP, Teller};
use crate::{Event, Id, Mode, PowerChange, Side, UnitRef};

/// By this phase of a clash, every unit's power has been calculated.
pub(super) const PHASE_AFTER_POWERS: u8 = 3;
const PHASES: [&str; 4] = ["phase.start", "phase.calculation", "phase.after_calculation", "phase.end"];

/// The sentence for a seed that cannot replay its battle alone.
fn caveat(also_needs: &[Id]) -> Option<&'static str> {
    match also_needs {
        [] => None,
        [need] if need == "state" => Some("seed.needs_state"),
        [_] => Some("seed.needs_decisions"),
        _ => Some("seed.needs_both"),
    }
}

impl Teller<'_> {
    pub(super) fn battle(&self, event: &Event) -> Option<(u8, Phrase)> {
        self.heading(event).map(|phrase| (TOP, phrase)).or_else(|| Some((DEED, self.in_phase(event)?)))
    }

    fn is_clash(&self) -> bool {
        self.situation.mode == Some(Mode::Clash)
    }

    fn heading(&self, event: &Event) -> Option<Phrase> {
        let words = self.words;
        Some(match event {
            Event::BattleStarted { mode, seed, also_needs, attackers, defenders, .. } => {
                let mut seed = plain(seed);
                if let Some(key) = caveat(also_needs) {
                    seed = words.say(key, &[("seed", seed)]);
                }
                words.say(
                    if *mode == Mode::Clash { "battle_started.clash" } else { "battle_started.encounter" },
                    &[("attackers", words.units(attackers)), ("defenders", words.units(defenders)), ("seed", seed)],
                )
            }
            Event::Phase { number, attempt, .. } if self.detail.itemizes => {
                let key = PHASES.get(usize::from(number.checked_sub(1)?))?;
                words.say(key, &[("attempt", plain(attempt).only_if(*attempt > 1))])
            }
            Event::RoundStarted { round, .. } => words.say("round_started", &[("round", plain(round))]),
            Event::BattleEnded { outcome, attempts, attacker_total, defender_total, .. } => words.say(
                if self.is_clash() { "battle_ended.clash" } else { "battle_ended.encounter" },
                &[
                    ("outcome", words.outcome(*outcome)),
                    ("attacker_total", words.number(*attacker_total, 0)),
                    ("defender_total", words.number(*defender_total, 0)),
                    ("attempts", plain(attempts).only_if(*attempts > 1)),
                ],
            ),
            _ => return None,
        })
    }

    fn in_phase(&self, event: &Event) -> Option<Phrase> {
        let words = self.words;
        Some(match event {
            Event::PowerCalculated { unit: who, power, .. } if self.detail.itemizes => {
                words.say("power_calculated", &[("unit", unit(who)), ("power", words.number(*power, 0))])
            }
            Event::Phase { number: PHASE_AFTER_POWERS, .. } => words.say(
                "powers",
                &[("attackers", self.powers(Side::Attacker)), ("defenders", self.powers(Side::Defender))],
            ),
            Event::Suppressed { cause, target_side, target_name, .. } => words.say(
                "suppressed",
                &[("cause", words.cause(cause)), ("side", words.side(*target_side)), ("name", strong(target_name))],
            ),
            Event::SkillLent { cause, target, target_name, .. } => words.say(
                "skill_lent",
                &[("cause", words.cause(cause)), ("target", unit(target)), ("name", strong(target_name))],
            ),
            Event::AttemptResolved { outcome, attacker_total, defender_total, .. } if self.is_clash() => words.say(
                "attempt_resolved",
                &[
                    ("attacker_total", words.number(*attacker_total, 0)),
                    ("defender_total", words.number(*defender_total, 0)),
                    ("outcome", words.outcome(*outcome)),
                ],
            ),
            Event::OutcomeChanged { cause, outcome, .. } => {
                words.say("outcome_changed", &[("cause", words.cause(cause)), ("outcome", words.outcome(*outcome))])
            }
            Event::Retry { cause, .. } => words.say("retry", &[("cause", words.cause(cause))]),
            _ => return None,
        })
    }

    /// The heading that follows a retry.
    pub(super) fn next_attempt(&self, event: &Event) -> Option<Phrase> {
        let Event::Retry { attempt, .. } = event else { return None };
        Some(self.words.say("attempt", &[("attempt", plain(attempt))]))
    }

    fn powers(&self, side: Side) -> Phrase {
        let words = self.words;
        let members = self.situation.powers.iter().filter(|(member, _)| member.side == Some(side));
        words.list(members.map(|(member, power)| {
            words.say("powers.unit", &[("unit", unit(member)), ("power", words.number(*power, 0))])
        }))
    }

    /// The same change of power, by one cause, to one or more units.
    pub(super) fn shared_change(&self, run: &[Event]) -> Option<Phrase> {
        let Event::PowerChanged { cause, change, value, .. } = run.first()? else { return None };
        let targets: Vec<&UnitRef> = (run.iter())
            .filter_map(|event| if let Event::PowerChanged { target, .. } = event { Some(target) } else { None })
            .collect();
        let is_own = targets.len() == 1 && cause.unit.as_ref() == Some(targets[0]);
        let targets = self.words.list(targets.into_iter().map(unit)).only_if(!is_own);
        let values =
            [("cause", self.words.cause(cause)), ("targets", targets), ("change", self.change(*change, *value))];
        Some(self.words.say("power_changed", &values))
    }

    pub(super) fn change(&self, change: PowerChange, value: f64) -> Phrase {
        let words = self.words;
        let (key, value) = match change {
            PowerChange::Factor | PowerChange::Multiplier => ("change.factor", words.number(value, 3)),
            PowerChange::Flat => ("change.flat", words.signed(value, 0)),
            PowerChange::Variance => ("change.variance", words.number(value, 3)),
            PowerChange::Set => ("change.set", words.number(value, 0)),
            PowerChange::Eliminated => ("change.eliminated", Phrase::default()),
        };
        words.say(key, &[("value", value)])
    }
}

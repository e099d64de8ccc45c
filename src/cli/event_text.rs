//! Events as lines for people.

use skillforge::{Cause, Event, Mode, PowerChange, Side, UnitRef};

use super::encounter_text;
use super::output::{
    BAD, BOLD, DIM, GOOD, PLAIN, WARN, count, number, outcome_style, paint, rarity_style, say, side_style, signed,
};

/// Prints a stream of events. It holds back a line while the next may belong on it.
#[derive(Default)]
pub struct Narrator {
    /// Whether to show how each number came about.
    pub explain: bool,
    mode: Option<Mode>,
    /// One cause's changes to several units, to be told as one.
    changes: Option<(Cause, String, Vec<UnitRef>)>,
    powers: Vec<(UnitRef, f64)>,
}

pub fn unit(unit: &UnitRef) -> String {
    paint(side_style(unit.side), &unit.name)
}

/// "Mira's Surge".
pub fn cause(cause: &Cause) -> String {
    let name = paint(BOLD, &cause.name);
    match &cause.unit {
        Some(holder) if !cause.name.is_empty() => format!("{}'s {name}", unit(holder)),
        Some(holder) => unit(holder),
        None => name,
    }
}

pub fn units(units: &[UnitRef]) -> String {
    units.iter().map(unit).collect::<Vec<_>>().join(", ")
}

pub fn change(change: PowerChange, value: f64) -> String {
    match change {
        PowerChange::Flat => signed(value, 0),
        PowerChange::Variance => format!("variance locked at {}", number(value, 3)),
        PowerChange::Eliminated => "eliminated".to_owned(),
        PowerChange::Set => format!("set to {}", number(value, 0)),
        _ => format!("×{}", number(value, 3)),
    }
}

impl Narrator {
    pub fn new(explain: bool) -> Narrator {
        Narrator { explain, ..Narrator::default() }
    }

    pub fn tell(&mut self, event: &Event) {
        match event {
            Event::PowerChanged { cause, target, change: what, value, .. } => {
                let what = change(*what, *value);
                match &mut self.changes {
                    Some((same, before, targets)) if same == cause && *before == what => targets.push(target.clone()),
                    _ => {
                        self.flush_changes();
                        self.changes = Some((cause.clone(), what, vec![target.clone()]));
                    }
                }
            }
            Event::PowerCalculated { unit, power, .. } => self.powers.push((unit.clone(), *power)),
            _ => {
                self.flush_changes();
                self.line(event).into_iter().for_each(say);
            }
        }
    }

    fn flush_changes(&mut self) {
        let Some((by, what, targets)) = self.changes.take() else { return };
        let is_own = targets.len() == 1 && by.unit.as_ref() == targets.first();
        say(format!("  {}: {}{what}", cause(&by), if is_own { String::new() } else { units(&targets) + " " }));
    }

    fn line(&mut self, event: &Event) -> Option<String> {
        let indent = self.mode.map_or("", |mode| if mode == Mode::Clash { "  " } else { "    " });
        self.story_line(event)
            .or_else(|| self.battle_line(event))
            .or_else(|| encounter_text::line(event, self.explain))
            .or_else(|| {
                Some(match event {
                    Event::Log { cause: by, text, .. } if by.unit.is_none() => paint(PLAIN, text),
                    Event::Log { cause: by, text, .. } => format!("{indent}{}: {}", cause(by), paint(PLAIN, text)),
                    Event::BuffApplied { unit: holder, name, stacks: 1, .. } => {
                        format!("{indent}{} gains {}", unit(holder), paint(BOLD, name))
                    }
                    Event::BuffApplied { unit: holder, name, stacks, .. } => {
                        format!("{indent}{} has {} ×{stacks}", unit(holder), paint(BOLD, name))
                    }
                    Event::BuffRemoved { unit: holder, name, stacks: 0, expired, .. } => {
                        format!(
                            "{indent}{}'s {} {}",
                            unit(holder),
                            paint(BOLD, name),
                            if *expired { "wears off" } else { "is gone" }
                        )
                    }
                    Event::BuffRemoved { unit: holder, name, stacks, .. } => {
                        format!("{indent}{}'s {} drops to ×{stacks}", unit(holder), paint(BOLD, name))
                    }
                    Event::BuffResisted { unit: holder, name, .. } => {
                        format!("{indent}{} has no effect on {}", paint(BOLD, name), unit(holder))
                    }
                    _ => return None,
                })
            })
    }

    fn story_line(&self, event: &Event) -> Option<String> {
        Some(match event {
            Event::Text { text, .. } => paint(PLAIN, text),
            Event::Title { text, .. } => format!("\n{}", paint(BOLD.underline(), text)),
            Event::Notify { text, .. } => paint(WARN, format!("* {text}")),
            Event::SceneEntered { scene, .. } => paint(DIM, format!("[scene {scene}]")),
            Event::Chosen { text, .. } => paint(GOOD, format!("> {text}")),
            Event::Cue { command, values, arguments, .. } => {
                let named =
                    arguments.iter().map(|(key, value)| format!("{key}={}", value.as_str().unwrap_or_default()));
                let words: Vec<String> =
                    [command.to_string()].into_iter().chain(values.iter().cloned()).chain(named).collect();
                let words = words.join(" ");
                paint(
                    DIM,
                    format!(
                        "[{}{}]",
                        &words[..words.floor_char_boundary(100)],
                        if words.len() > 100 { "..." } else { "" }
                    ),
                )
            }
            Event::Expectation { condition, passed: false, .. } => paint(BAD, format!("✗ {condition}")),
            Event::Expectation { condition, .. } => paint(DIM, format!("✓ {condition}")),
            Event::SkillGranted { name, rarity, card_type, who, .. } => {
                let card = format!(
                    "{} {}",
                    paint(rarity_style(*rarity).bold(), name),
                    paint(DIM, format!("({}, {card_type})", rarity.name()))
                );
                who.as_ref().map_or_else(
                    || format!("+ New card: {card}"),
                    |who| format!("+ {} learns {card}", paint(PLAIN, who)),
                )
            }
            Event::SkillRemoved { name, who, .. } => {
                format!("- {} loses {}", paint(PLAIN, who.as_deref().unwrap_or("The collection")), paint(BOLD, name))
            }
            Event::CollectionChanged { cards, totals, .. } => {
                let totals: Vec<String> = totals
                    .iter()
                    .map(|total| {
                        format!("{}{} {}", signed(total.value, 2), if total.percent { "%" } else { "" }, total.name)
                    })
                    .collect();
                let totals = if totals.is_empty() { "none".to_owned() } else { totals.join(", ") };
                format!(
                    "  Collection effect: {} {}",
                    paint(GOOD, totals),
                    paint(DIM, format!("({})", count(*cards, "card")))
                )
            }
            Event::ActionGranted { name, .. } => format!("+ New action card: {}", paint(BOLD, name)),
            Event::ActionEquipped { name, who, .. } => format!("+ {} equips {}", paint(PLAIN, who), paint(BOLD, name)),
            Event::PartyChanged { unit: member, joined, .. } => format!(
                "{} {} {} the party",
                if *joined { "+" } else { "-" },
                unit(member),
                if *joined { "joins" } else { "leaves" }
            ),
            Event::Simulated { battles, win_rate, .. } => format!(
                "The allies win {}% of {} simulated battles.",
                number(win_rate * 100.0, 1),
                number(*battles as f64, 0)
            ),
            _ => return None,
        })
    }

    fn battle_line(&mut self, event: &Event) -> Option<String> {
        Some(match event {
            Event::BattleStarted { mode, seed, attackers, defenders, .. } => {
                self.mode = Some(*mode);
                let heading = if *mode == Mode::Clash { "Clash" } else { "Encounter" };
                format!(
                    "{}: {} against {} {}",
                    paint(BOLD, heading),
                    units(attackers),
                    units(defenders),
                    paint(DIM, format!("(seed {seed})"))
                )
            }
            Event::Phase { number: 3, .. } => {
                let powers = std::mem::take(&mut self.powers);
                let team = |side| {
                    let members = powers.iter().filter(|(member, _)| member.side == Some(side));
                    members
                        .map(|(member, power)| format!("{} {}", unit(member), number(*power, 0)))
                        .collect::<Vec<_>>()
                        .join(", ")
                };
                format!("  Power: {} | {}", team(Side::Attacker), team(Side::Defender))
            }
            Event::Suppressed { cause: by, target_side, target_name, .. } => {
                format!(
                    "  {} silences the {}'s {}",
                    cause(by),
                    paint(side_style(Some(*target_side)), target_side.name()),
                    paint(BOLD, target_name)
                )
            }
            Event::SkillLent { cause: by, target, target_name, .. } => {
                format!("  {}: {} gains {}", cause(by), unit(target), paint(BOLD, target_name))
            }
            Event::AttemptResolved { outcome, attacker_total, defender_total, .. }
                if self.mode == Some(Mode::Clash) =>
            {
                format!(
                    "  {} against {}: {}",
                    number(*attacker_total, 0),
                    number(*defender_total, 0),
                    paint(outcome_style(*outcome), outcome.name())
                )
            }
            Event::OutcomeChanged { cause: by, outcome, .. } => format!(
                "  {} makes it a {} for the attacker",
                cause(by),
                paint(outcome_style(*outcome), outcome.name())
            ),
            Event::Retry { cause: by, attempt, .. } => {
                format!("  {} calls for a retry\n{}", cause(by), paint(BOLD, format!("Attempt {attempt}")))
            }
            Event::BattleEnded { outcome, attempts, attacker_total, defender_total, .. } => {
                let measure = if self.mode.take() == Some(Mode::Clash) { "" } else { " health left" };
                let retries = if *attempts > 1 { format!(", after {attempts} attempts") } else { String::new() };
                let totals = format!("{} to {}{measure}", number(*attacker_total, 0), number(*defender_total, 0));
                format!(
                    "{}: {} for the attacker, {totals}{retries}",
                    paint(BOLD, "Result"),
                    paint(outcome_style(*outcome), outcome.name())
                )
            }
            _ => return None,
        })
    }
}

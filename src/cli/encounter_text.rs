//! The events of an encounter as lines for people.

use skillforge::{Event, Step};

use super::event_text::{cause, unit, units};
use super::output::{BAD, BOLD, DIM, GOOD, PLAIN, number, paint};

/// With `explain`, damage and healing are followed by the steps that made their number.
pub fn line(event: &Event, explain: bool) -> Option<String> {
    let how = |steps: &[Step]| -> String {
        steps
            .iter()
            .filter(|_| explain)
            .map(|step| format!("\n      {}", paint(DIM, format!("{:>6}  {}", number(step.value, 2), step.label))))
            .collect()
    };
    Some(match event {
        Event::RoundStarted { round, .. } => paint(BOLD, format!("Round {round}")),
        Event::TurnSkipped { unit: who, reason, .. } => {
            format!("  {} loses the turn: {}", unit(who), paint(PLAIN, reason))
        }
        Event::AbilityUsed { cause: by, targets, .. } => format!("  {} -> {}", cause(by), units(targets)),
        Event::AbilityRefused { cause: by, reason, .. } => {
            format!("  {} is refused: {}", cause(by), paint(PLAIN, reason))
        }
        Event::Damaged { target, amount, health, steps, .. } => {
            format!(
                "    {} takes {}, {} left{}",
                unit(target),
                paint(BAD, number(*amount, 1)),
                number(*health, 1),
                how(steps)
            )
        }
        Event::Healed { target, amount, health, steps, .. } => {
            format!(
                "    {} heals {}, to {}{}",
                unit(target),
                paint(GOOD, number(*amount, 1)),
                number(*health, 1),
                how(steps)
            )
        }
        Event::Died { unit: who, .. } => format!("    {} falls", unit(who)),
        _ => return None,
    })
}

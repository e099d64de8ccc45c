//! The events of an encounter as lines for people.

use skillforge::{Cause, Event, Point, Roll, Side, Step};

use super::event_text::{cause, unit, units};
use super::output::{BAD, BOLD, DIM, GOOD, PLAIN, WARN, number, paint, side_style};

/// Of one roll's dice, no more than this are listed.
const DICE_SHOWN: usize = 10;

/// A point as it may be typed back: `4,-1.5`.
pub fn point(at: Point) -> String {
    format!("{},{}", number(at.x, 1).replace(',', ""), number(at.y, 1).replace(',', ""))
}

/// With `explain`, rolls show their dice, and damage and healing the steps that made their number.
pub fn line(event: &Event, explain: bool) -> Option<String> {
    action(event, explain).or_else(|| consequence(event, explain).map(|line| format!("    {line}")))
}

/// What a unit does with its turn.
fn action(event: &Event, explain: bool) -> Option<String> {
    Some(match event {
        Event::RoundStarted { round, .. } => paint(BOLD, format!("Round {round}")),
        Event::TurnSkipped { unit: who, reason, .. } if reason == "sneaking" => {
            format!("  {} slips out of sight", unit(who))
        }
        Event::TurnSkipped { unit: who, reason, .. } => {
            format!("  {} loses the turn to {}", unit(who), paint(BOLD, reason))
        }
        Event::Moved { unit: who, from: Some(from), to, .. } => {
            let metres = number(from.distance(*to), 1);
            format!("  {} {}", unit(who), paint(DIM, format!("moves {metres} m, to {}", point(*to))))
        }
        Event::Moved { unit: who, to, .. } if explain => {
            format!("  {} {}", unit(who), paint(DIM, format!("stands at {}", point(*to))))
        }
        Event::Charging { cause: by, .. } => format!("  {} charges {}", user(by), paint(BOLD, &by.name)),
        Event::AbilityUsed { cause: by, targets, aim, .. } => {
            let whom = match (&targets[..], aim) {
                ([], Some(aim)) => format!(" at {}", point(*aim)),
                ([], None) => String::new(),
                ([only], _) if by.unit.as_ref() == Some(only) => String::new(),
                _ => format!(" on {}", units(targets)),
            };
            format!("  {} uses {}{whom}", user(by), paint(BOLD, &by.name))
        }
        Event::AbilityRefused { cause: by, reason, .. } => {
            format!("  {} is refused: {}", cause(by), paint(WARN, reason))
        }
        Event::AreaTriggered { cause: by, target, .. } => format!("  {} is caught in {}", unit(target), cause(by)),
        Event::Benched { unit: who, .. } => format!("  {} {}", unit(who), paint(DIM, "goes to the bench")),
        Event::BroughtIn { unit: who, .. } => format!("  {} takes the field", unit(who)),
        Event::Dismissed { unit: who, .. } => format!("  {} leaves the fight", unit(who)),
        _ => return None,
    })
}

/// What comes of it.
fn consequence(event: &Event, explain: bool) -> Option<String> {
    let workings = |steps: &[Step]| match steps {
        // A plain amount that nothing changed needs no explaining.
        [only] if !only.label.contains(':') => String::new(),
        _ if explain => steps.iter().map(step).collect(),
        _ => String::new(),
    };
    Some(match event {
        Event::AttackRolled { target, attack, defence, result, rolls, .. } => {
            let outcome = match result.as_str() {
                "miss" => format!("misses {}", unit(target)),
                "fumble" => format!("{} against {}", paint(WARN, "fumbles"), unit(target)),
                "saved" => format!("{} saves", unit(target)),
                "crit" => format!("{} {}", paint(WARN.bold(), "crits"), unit(target)),
                _ if explain => format!("hits {}", unit(target)),
                _ => return None,
            };
            let side = |total: f64, roll: Option<&Roll>| match roll {
                Some(roll) if explain => rolled(total, roll),
                _ => number(total, 1),
            };
            let of_attacker = side(*attack, rolls.first());
            let of_defender = side(*defence, rolls.get(1));
            let numbers = match result.as_str() {
                _ if rolls.is_empty() && *attack == 0.0 && *defence == 0.0 => return Some(outcome),
                "saved" => format!("({of_defender} against {of_attacker})"),
                _ => format!("({of_attacker} against {of_defender})"),
            };
            format!("{outcome} {}", paint(DIM, numbers))
        }
        Event::Reacted { cause: by, blocked, intercepted, .. } => {
            let verb = match (blocked, intercepted) {
                (true, true) => "steps in and blocks",
                (true, false) => "blocks",
                (false, true) => "takes the hit",
                (false, false) => "answers",
            };
            format!("{} {verb} with {}", user(by), paint(BOLD, &by.name))
        }
        Event::Damaged { cause: by, target, amount, absorbed, damage_type, health, steps, .. } => {
            let kind = damage_type.as_ref().map(|kind| format!(" {}", paint(PLAIN, kind))).unwrap_or_default();
            let shielded = if *absorbed > 0.0 { format!("{} absorbed, ", number(*absorbed, 1)) } else { String::new() };
            let left = paint(DIM, format!("({shielded}{} left)", number(*health, 1)));
            format!(
                "{} takes {}{kind}{} {left}{}",
                unit(target),
                paint(BAD, number(*amount, 1)),
                source(by),
                workings(steps)
            )
        }
        Event::Healed { cause: by, target, amount, health, steps, .. } => {
            let now = paint(DIM, format!("(now {})", number(*health, 1)));
            format!("{} heals {}{} {now}{}", unit(target), paint(GOOD, number(*amount, 1)), source(by), workings(steps))
        }
        Event::Died { unit: who, .. } => format!("{} {}", unit(who), paint(BAD.bold(), "falls")),
        Event::Downed { unit: who, .. } => format!("{} {}", unit(who), paint(BAD.bold(), "is down")),
        Event::Revived { target, health, .. } => {
            format!(
                "{} {} {}",
                unit(target),
                paint(GOOD, "stands again"),
                paint(DIM, format!("({} health)", number(*health, 1)))
            )
        }
        Event::EffectPlaced { name, side, stacks, .. } => {
            let count = if *stacks > 1 { format!(" ×{stacks}") } else { String::new() };
            format!("{}{count} covers {}", paint(BOLD, name), covered(*side))
        }
        Event::EffectRemoved { name, side, .. } => format!("{} lifts from {}", paint(BOLD, name), covered(*side)),
        Event::Summoned { target, decoy, health, .. } => {
            let verb = if *decoy { "draws the enemy's eye" } else { "joins the fight" };
            format!("{} {verb} {}", unit(target), paint(DIM, format!("({} health)", number(*health, 1))))
        }
        Event::AreaPlaced { cause: by, shape, at, radius, .. } if explain => {
            let place = at.map(|at| format!(" at {}", point(at))).unwrap_or_default();
            paint(DIM, format!("{} covers a {shape} of {} m{place}", by.name, number(*radius, 1)))
        }
        _ => return None,
    })
}

pub fn covered(side: Option<Side>) -> String {
    side.map_or("the field".to_owned(), |side| format!("the {}'s side", paint(side_style(Some(side)), side.name())))
}

fn user(by: &Cause) -> String {
    by.unit.as_ref().map(unit).unwrap_or_default()
}

/// An ability has been named on the line above; anything else is named here.
fn source(by: &Cause) -> String {
    if matches!(by.kind.as_str(), "ability" | "") { String::new() } else { format!(" from {}", paint(BOLD, &by.name)) }
}

fn step(step: &Step) -> String {
    format!("\n      {}", paint(DIM, format!("{:>7}  {}", number(step.value, 2), step.label)))
}

/// "19 [d20: 14, STR 3, modifiers +2]". The modifiers are all that quirks, range bands, cover and hooks added.
fn rolled(total: f64, roll: &Roll) -> String {
    let dice =
        roll.dice.iter().filter(|die| die.kept).take(DICE_SHOWN).map(|die| format!("{}: {}", die.name(), die.face()));
    let stats = roll.stats.iter().map(|read| format!("{} {}", read.stat, number(read.value, 2)));
    let mut parts: Vec<String> = dice.chain(stats).collect();
    if total != roll.value {
        let to_hundredths = ((total - roll.value) * 100.0).round() / 100.0;
        parts.push(format!("modifiers {to_hundredths:+}"));
    }
    if parts.is_empty() { number(total, 1) } else { format!("{} [{}]", number(total, 1), parts.join(", ")) }
}

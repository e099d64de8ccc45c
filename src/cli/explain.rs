//! `--explain`: every factor and term behind each unit's number.

use skillforge::{Cause, Contribution, Explanation, Op, PowerChange, Term, UnitExplanation};

use super::output::{BOLD, DIM, PLAIN, number, paint, say, signed, table, unit};

pub fn print(explanation: &Explanation) {
    for explained in &explanation.units {
        let who = &explained.unit;
        let place = who.side.zip(who.slot).map_or(String::new(), |(side, slot)| format!(" ({} {slot})", side.name()));
        say(format!("\n{}{}", unit(who), paint(DIM, place)));
        table(2, "><<", &rows(explained));
        for skipped in &explained.skipped {
            say(format!("  {}", paint(DIM, format!("no effect from {}: {}", skipped.skill, skipped.reason))));
        }
    }
}

/// Terms that take effect together as a power is worked out.
#[derive(Clone, Copy, PartialEq)]
enum TermGroup {
    Factors,
    FlatBonuses,
    Variance,
    /// A power that is set or eliminated once all else is known.
    Overrides,
}

impl TermGroup {
    fn of(term: &Term) -> TermGroup {
        match term.change {
            PowerChange::Flat => TermGroup::FlatBonuses,
            PowerChange::Variance => TermGroup::Variance,
            PowerChange::Eliminated | PowerChange::Set => TermGroup::Overrides,
            _ => TermGroup::Factors,
        }
    }
}

/// In the order of the arithmetic, which need not be that in which the skills acted.
fn rows(explained: &UnitExplanation) -> Vec<Vec<String>> {
    let terms = |group| explained.terms.iter().filter(move |term| TermGroup::of(term) == group).map(term_row);
    let mut rows = vec![vec![number(explained.base, 2), format!("base {}", explained.stat)]];
    rows.extend(explained.buffs.iter().map(contribution_row));
    rows.extend(terms(TermGroup::Factors));
    rows.extend(terms(TermGroup::FlatBonuses));
    if terms(TermGroup::Variance).next().is_some() {
        rows.extend(terms(TermGroup::Variance));
    } else if let Some(drawn) = explained.variance {
        rows.push(vec![format!("×{}", number(drawn, 4)), "variance".to_owned()]);
    }
    rows.extend(terms(TermGroup::Overrides));
    let result = if explained.variance.is_some() { "power" } else { "health left" };
    rows.push(vec![paint(BOLD, format!("= {}", number(explained.power, 2))), result.to_owned()]);
    rows
}

fn origin(mod_id: &str, file: &str) -> String {
    paint(DIM, format!("mod {mod_id}, {file}"))
}

fn term_row(term: &Term) -> Vec<String> {
    vec![change(term.change, term.value), cause(&term.cause), origin(&term.mod_id, &term.file)]
}

fn change(change: PowerChange, value: f64) -> String {
    match change {
        PowerChange::Flat => signed(value, 0),
        PowerChange::Variance => format!("variance locked at {}", number(value, 3)),
        PowerChange::Eliminated => "eliminated".to_owned(),
        PowerChange::Set => format!("set to {}", number(value, 0)),
        _ => format!("×{}", number(value, 3)),
    }
}

/// "Mira's Surge".
fn cause(cause: &Cause) -> String {
    let name = (!cause.name.is_empty()).then(|| paint(BOLD, &cause.name));
    cause.unit.iter().map(unit).chain(name).collect::<Vec<_>>().join("'s ")
}

fn contribution_row(part: &Contribution) -> Vec<String> {
    let amount = match part.op {
        Op::Percent => format!("{}%", signed(part.value * 100.0, 2)),
        Op::Set => format!("set to {}", number(part.value, 2)),
        _ => signed(part.value, 2),
    };
    let mut remarks: String = part.derived_from.iter().map(|read| format!(", from {read}")).collect();
    if let Some(source) = &part.source {
        remarks += &format!(", through {source}");
    }
    vec![amount, paint(BOLD, &part.name) + &paint(PLAIN, remarks), origin(&part.mod_id, &part.file)]
}

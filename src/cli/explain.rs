//! `--explain`: every factor and term behind each unit's number.

use skillforge::{Contribution, Explanation, Op, PowerChange, Term, UnitExplanation};

use super::event_text::{cause, change, unit};
use super::output::{BOLD, DIM, PLAIN, number, paint, say, signed, table};

pub fn print(explanation: &Explanation) {
    for explained in &explanation.units {
        let UnitExplanation { unit: who, stat, base, power, .. } = explained;
        let place = who.side.zip(who.slot).map_or(String::new(), |(side, slot)| format!(" ({} {slot})", side.name()));
        say(format!("\n{}{}", unit(who), paint(DIM, place)));
        let plain = |amount: String, what: &str| vec![amount, what.to_owned()];
        // Powers are set in phase 3, after the variance, and flat bonuses are added after every factor.
        let rank = |term: &Term| match term.change {
            PowerChange::Flat => 1,
            PowerChange::Variance => 2,
            PowerChange::Eliminated | PowerChange::Set => 3,
            _ => 0,
        };
        let terms = |wanted| explained.terms.iter().filter(move |term| rank(term) == wanted).map(term_row);
        let drawn = explained
            .variance
            .filter(|_| terms(2).next().is_none())
            .map(|variance| plain(format!("×{}", number(variance, 4)), "variance"));
        let mut rows = vec![plain(number(*base, 2), &format!("base {stat}"))];
        rows.extend(
            explained.buffs.iter().map(contribution_row).chain((0..3).flat_map(terms)).chain(drawn).chain(terms(3)),
        );
        rows.push(plain(
            paint(BOLD, format!("= {}", number(*power, 2))),
            if explained.variance.is_some() { "power" } else { "health left" },
        ));
        table(2, "><<", &rows);
        explained.skipped.iter().for_each(|skipped| {
            say(format!("  {}", paint(DIM, format!("no effect from {}: {}", skipped.skill, skipped.reason))))
        });
    }
}

fn origin(mod_id: &str, file: &str) -> String {
    paint(DIM, format!("mod {mod_id}, {file}"))
}

fn term_row(term: &Term) -> Vec<String> {
    vec![change(term.change, term.value), cause(&term.cause), origin(&term.mod_id, &term.file)]
}

fn contribution_row(part: &Contribution) -> Vec<String> {
    let amount = match part.op {
        Op::Percent => format!("{}%", signed(part.value * 100.0, 2)),
        Op::Set => format!("set to {}", number(part.value, 2)),
        _ => signed(part.value, 2),
    };
    let from = part
        .derived_from
        .iter()
        .map(|read| format!(", from {read}"))
        .chain(part.source.iter().map(|source| format!(", through {source}")));
    vec![amount, paint(BOLD, &part.name) + &paint(PLAIN, from.collect::<String>()), origin(&part.mod_id, &part.file)]
}

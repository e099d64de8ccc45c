//! What each unit's abilities did in a simulation, for a terminal.

use skillforge::lab::Impact;
use skillforge::{SimReport, UnitRef};

use super::lab::{percent, titles};
use crate::cli::output::{DIM, PLAIN, bar, number, paint, say, side_style, table};

const BAR_WIDTH: usize = 12;

struct Row<'a> {
    unit: Option<&'a UnitRef>,
    name: String,
    uses: String,
    hit_rate: String,
    impact: Impact,
}

pub fn print(report: &SimReport) {
    let abilities = report.abilities.iter().map(|row| Row {
        unit: Some(&row.unit),
        name: paint(PLAIN, &row.name),
        uses: if row.uses > 0.0 { figure(row.uses, 2) } else { paint(DIM, "never") },
        hit_rate: row.hit_rate.map_or_else(String::new, |rate| percent(rate, 1)),
        impact: row.impact,
    });
    let others = report.other_sources.iter().map(|row| Row {
        unit: row.holder.as_ref(),
        name: format!("{} {}", paint(PLAIN, &row.name), paint(DIM, format!("({})", row.kind))),
        uses: String::new(),
        hit_rate: String::new(),
        impact: row.impact,
    });
    let mut rows: Vec<Row<'_>> = abilities.chain(others).collect();
    if rows.is_empty() {
        return;
    }
    rows.sort_by_key(|row| {
        (row.unit.is_none(), row.unit.map(|unit| (unit.side, unit.slot.is_none(), unit.slot, &unit.id)))
    });

    let most_damage = rows.iter().map(|row| row.impact.damage).fold(f64::MIN_POSITIVE, f64::max);
    let own_side = if rows.iter().any(|row| row.impact.friendly_fire > 0.0) { "friendly fire" } else { "" };
    let mut lines = vec![titles("Abilities", &["a battle", "uses", "hit", "damage", "", "healing", "kills", own_side])];
    let mut previous = None;
    for Row { unit, name, uses, hit_rate, impact } in rows {
        let style = side_style(unit.and_then(|unit| unit.side));
        let is_first_of_unit = previous.replace(unit) != Some(unit);
        let holder = match unit {
            _ if !is_first_of_unit => String::new(),
            Some(unit) if unit.slot.is_none() => format!("{} {}", paint(style, &unit.name), paint(DIM, "(summoned)")),
            Some(unit) => paint(style, &unit.name),
            None => paint(DIM, "no unit"),
        };
        lines.push(vec![
            format!("  {holder}"),
            name,
            uses,
            hit_rate,
            figure(impact.damage, 1),
            paint(style, bar(impact.damage / most_damage, BAR_WIDTH)),
            figure(impact.healing, 1),
            figure(impact.kills, 2),
            figure(impact.friendly_fire, 1),
        ]);
    }
    say("");
    table(0, "<<>>><>>>", &lines);
}

/// With all its decimals, so that a column lines up. Nothing at all is left blank.
fn figure(value: f64, decimals: usize) -> String {
    match value {
        0.0 => String::new(),
        ..1000.0 => format!("{value:.decimals$}"),
        _ => number(value, 0),
    }
}

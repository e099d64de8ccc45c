//! Draws a paused fight: the field from above, the units, and the choices.

use anstyle::Style;
use skillforge::{AbilityOption, BuffView, Decision, FightView, Point, PoolView, Side, UnitRef, UnitView};

use super::SHORTEST_MOVE;
use crate::cli::encounter_text::point;
use crate::cli::event_text::unit;
use crate::cli::output::{BAD, BOLD, DIM, GOOD, PLAIN, WARN, bar, number, paint, say, side_style, table};

/// The map's greatest size in cells. A cell is a metre, or more on a field that would not fit.
const MAX_COLUMNS: f64 = 24.0;
const MAX_ROWS: f64 = 10.0;
const HEALTH_BAR_WIDTH: usize = 10;

/// What a unit is called on the map and at the prompt: `a1`, `d2`.
pub fn tag(unit: &UnitRef) -> String {
    format!("{}{}", if unit.side == Some(Side::Attacker) { 'a' } else { 'd' }, unit.slot.unwrap_or(0))
}

pub fn show(view: &FightView, decision: &Decision) {
    say("");
    if let Some(threat) = &decision.threat {
        let attacker = unit(&threat.attacker);
        let target = unit(&threat.target);
        let damage = if threat.damage > 0.0 { format!(" for ~{}", number(threat.damage, 0)) } else { String::new() };
        say(format!(
            "{attacker}'s {} is about to hit {target}{damage}. Does {} react?",
            paint(BOLD, &threat.name),
            unit(&decision.unit)
        ));
    } else {
        map(view, &decision.unit);
        let standing = view.units.iter().filter(|unit| unit.standing);
        table(2, "<<<><<<", &standing.map(roster_row).collect::<Vec<_>>());
        let movement = if decision.movement >= SHORTEST_MOVE {
            format!(", {} m of movement left", number(decision.movement, 1))
        } else {
            String::new()
        };
        say(format!("\n{}'s turn{movement}", unit(&decision.unit)));
    }
    table(2, "><<<", &(1..).zip(&decision.options).map(option_row).collect::<Vec<_>>());
    say(paint(
        DIM,
        match decision.threat {
            Some(_) => "  A number, p to let it land, ? for what each does, or Enter to leave it to the unit.",
            None => "  A number and targets, m move, c charge, s sneak, p pass, Enter auto, ? help, q quit.",
        },
    ));
}

/// What each of the options does, in its own words.
pub fn describe(decision: &Decision) {
    let row = |(index, option): (usize, &AbilityOption)| {
        vec![format!("{index}."), paint(BOLD, &option.name), paint(PLAIN, &option.description)]
    };
    table(2, "><<", &(1..).zip(&decision.options).map(row).collect::<Vec<_>>());
}

fn roster_row(view: &UnitView) -> Vec<String> {
    let share = view.health.current / view.health.max;
    let pool = |name: &str, pool: PoolView| {
        (pool.max > 0.0).then(|| format!("{name} {}/{}", number(pool.current, 0), number(pool.max, 0)))
    };
    let pools: Vec<String> = [pool("mana", view.mana), pool("energy", view.energy)].into_iter().flatten().collect();
    let buffs = view
        .buffs
        .iter()
        .map(|BuffView { name, stacks, .. }| if *stacks > 1 { format!("{name} ×{stacks}") } else { name.to_string() });
    let marks = [
        (view.barrier > 0.0).then(|| format!("barrier {}", number(view.barrier, 0))),
        view.sneaking.then(|| "sneaking".to_owned()),
        view.decoy.then(|| "decoy".to_owned()),
    ];
    vec![
        paint(side_style(view.unit.side), tag(&view.unit)),
        unit(&view.unit),
        paint(health_style(share), bar(share, HEALTH_BAR_WIDTH)),
        format!("{}/{}", number(view.health.current, 0), number(view.health.max, 0)),
        paint(DIM, view.position.map(|at| format!("at {}", point(at))).unwrap_or_default()),
        pools.join(", "),
        paint(WARN, buffs.chain(marks.into_iter().flatten()).collect::<Vec<_>>().join(", ")),
    ]
}

fn health_style(share: f64) -> Style {
    if share > 0.5 {
        GOOD
    } else if share > 0.25 {
        WARN
    } else {
        BAD
    }
}

fn option_row((index, option): (usize, &AbilityOption)) -> Vec<String> {
    let amount =
        |value: f64, before: &str, after: &str| (value > 0.0).then(|| format!("{before}{} {after}", number(value, 1)));
    let facts = [
        amount(option.damage.round(), "~", "damage"),
        amount(option.healing.round(), "~", "healing"),
        option.range.filter(|_| option.spread.is_none()).and_then(|range| amount(range, "", "m")),
        option.shape.as_ref().and_then(|shape| amount(option.radius, &format!("{shape} of "), "m")),
        option.hits_allies.then(|| "hits allies too".to_owned()),
        amount(option.health_cost, "", "health"),
        amount(option.mana_cost, "", "mana"),
        amount(option.energy_cost, "", "energy"),
        option.ap_shown.and_then(|points| amount(points, "", "AP")),
        (!option.ends_turn).then(|| "free".to_owned()),
        option.chargeable.then(|| "can be charged".to_owned()),
    ];
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let tags = || option.targets.iter().map(tag).collect::<Vec<_>>().join(" ");
    let whom = match (&option.refusal, option.target_count) {
        (Some(reason), _) => reason.strip_prefix(&format!("{} ", option.name)).unwrap_or(reason).to_owned(),
        (None, _) if option.targets.is_empty() => "at a point".to_owned(),
        (None, 0 | 1) => tags() + if option.aimed { ", or a point" } else { "" },
        (None, count) => format!("up to {count} of {}", tags()),
    };
    let (strong, plain) = if option.refusal.is_some() { (DIM, DIM) } else { (BOLD, PLAIN) };
    vec![paint(plain, format!("{index}.")), paint(strong, &option.name), paint(plain, facts), paint(plain, whom)]
}

/// Draws nothing for a fight without positions. Of units that share a cell, the one whose turn it is shows, with a `+`.
fn map(view: &FightView, acting: &UnitRef) {
    let placed: Vec<(&UnitView, Point)> =
        view.units.iter().filter(|unit| unit.standing).filter_map(|unit| Some((unit, unit.position?))).collect();
    // With a metre of margin, and out to whole metres.
    let extent = |along: fn(&Point) -> f64| {
        let lowest = placed.iter().map(|(_, at)| along(at)).reduce(f64::min)?;
        let highest = placed.iter().map(|(_, at)| along(at)).reduce(f64::max)?;
        Some(((lowest - 1.0).floor(), (highest + 1.0).ceil()))
    };
    let Some((left, right)) = extent(|at| at.x) else { return };
    let Some((top, bottom)) = extent(|at| at.y) else { return };
    let scale = ((right - left) / MAX_COLUMNS).max((bottom - top) / MAX_ROWS).ceil().max(1.0);
    let cell = |at: Point| (((at.x - left) / scale).round() as usize, ((at.y - top) / scale).round() as usize);
    let (columns, rows) = cell(Point::new(right, bottom));
    for row in 0..=rows {
        let y = top + row as f64 * scale;
        let draw = |column: usize| {
            let here = placed.iter().filter(|(_, at)| cell(*at) == (column, row)).map(|(unit, _)| &unit.unit);
            let centre = Point::new(left + column as f64 * scale, y);
            let is_shared = here.clone().count() > 1;
            let label = |unit| format!("{:<3}", tag(unit) + if is_shared { "+" } else { "" });
            match here.max_by_key(|unit| *unit == acting) {
                Some(unit) if unit == acting => paint(side_style(unit.side).invert(), label(unit)),
                Some(unit) => paint(side_style(unit.side).bold(), label(unit)),
                None if view.areas.iter().any(|area| area.covers(centre)) => paint(BAD, "~  "),
                None => paint(DIM, "·  "),
            }
        };
        say(format!("{} {}", paint(DIM, format!("{:>5}", number(y, 0))), (0..=columns).map(draw).collect::<String>()));
    }
    let label = |column: usize| format!("{:<6}", number(left + column as f64 * scale, 0));
    say(paint(DIM, format!("      {}", (0..=columns).step_by(2).map(label).collect::<String>().trim_end())));
}

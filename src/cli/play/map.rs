//! Draws the field from above.

use skillforge::{Decision, FightView, GridView, Point, UnitView};

use super::board::tag;
use crate::cli::output::{BAD, DIM, GOOD, PLAIN, number, paint, say, side_style};

/// The map's greatest size in cells. A cell is a metre or a square, or more on a field that would not fit.
const MAX_COLUMNS: f64 = 24.0;
const MAX_ROWS: f64 = 10.0;
const MAX_ROWS_OF_A_GRID: f64 = 24.0;

/// The least and the greatest metres that are drawn along one axis.
#[derive(Clone, Copy)]
struct Extent {
    low: f64,
    high: f64,
}

/// Draws nothing for a fight without positions. Of units that share a cell, the one whose turn it is shows, with a `+`.
pub fn draw(view: &FightView, decision: &Decision) {
    let acting = &decision.unit;
    let on_the_field = view.units.iter().filter(|unit| unit.standing && !unit.benched);
    let placed: Vec<(&UnitView, Point)> = on_the_field.filter_map(|unit| Some((unit, unit.position?))).collect();
    let grid = view.grid.as_ref();
    let Some(across) = extent(placed.iter().map(|(_, at)| at.x), grid, |grid| grid.columns) else { return };
    let Some(down) = extent(placed.iter().map(|(_, at)| at.y), grid, |grid| grid.rows) else { return };
    let unit_size = grid.map_or(1.0, |grid| grid.square);
    let max_rows = if grid.is_some() { MAX_ROWS_OF_A_GRID } else { MAX_ROWS };
    let widest = ((across.high - across.low) / MAX_COLUMNS).max((down.high - down.low) / max_rows);
    let scale = (widest / unit_size).ceil().max(1.0) * unit_size;
    let cell = |at: Point| (((at.x - across.low) / scale).round() as i64, ((at.y - down.low) / scale).round() as i64);
    let (columns, rows) = cell(Point::new(across.high, down.high));
    let decimals = if scale.fract() == 0.0 { 0 } else { 1 };
    for row in 0..=rows {
        let y = down.low + row as f64 * scale;
        let draw = |column: i64| {
            let is_here = |at: &Point| cell(*at) == (column, row);
            let here = placed.iter().filter(|(_, at)| is_here(at)).map(|(unit, _)| &unit.unit);
            let centre = Point::new(across.low + column as f64 * scale, y);
            let is_shared = here.clone().count() > 1;
            let label = |unit| format!("{:<3}", tag(unit) + if is_shared { "+" } else { "" });
            match here.max_by_key(|unit| *unit == acting) {
                Some(unit) if unit == acting => paint(side_style(unit.side).invert(), label(unit)),
                Some(unit) => paint(side_style(unit.side).bold(), label(unit)),
                None if grid.is_some_and(|grid| grid.walls.iter().any(is_here)) => paint(PLAIN, "#  "),
                None if view.areas.iter().any(|area| area.covers(centre)) => paint(BAD, "~  "),
                None if decision.squares.iter().any(is_here) => paint(GOOD, "o  "),
                None => paint(DIM, "·  "),
            }
        };
        say(format!(
            "{} {}",
            paint(DIM, format!("{:>5}", number(y, decimals))),
            (0..=columns).map(draw).collect::<String>()
        ));
    }
    let label = |column: i64| format!("{:<6}", number(across.low + column as f64 * scale, decimals));
    say(paint(DIM, format!("      {}", (0..=columns).step_by(2).map(label).collect::<String>().trim_end())));
}

/// A grid with an edge is drawn whole. Any other field is drawn a cell beyond its units.
fn extent(
    units: impl Iterator<Item = f64> + Clone,
    grid: Option<&GridView>,
    squares: impl Fn(&GridView) -> Option<u32>,
) -> Option<Extent> {
    let size = grid.map_or(1.0, |grid| grid.square);
    let lowest = units.clone().reduce(f64::min)?;
    let highest = units.reduce(f64::max)?;
    Some(match grid.and_then(squares) {
        Some(count) => Extent { low: 0.0, high: f64::from(count - 1) * size },
        None => Extent { low: (lowest / size - 1.0).floor() * size, high: (highest / size + 1.0).ceil() * size },
    })
}

//! The ranking of a kind other than skills, and its matchup table.

use skillforge::lab::{Ranked, Versus};
use skillforge::{BalanceReport, Id, Mode, Side};

use super::{
    Axis, count_of, csv_text, error_of, outlier_line, outlier_mark, outlier_word, print_ids, print_outliers,
    print_title, print_unmeasured,
};
use crate::cli::output::{BAD, BOLD, DIM, GOOD, PLAIN, number, paint, say, signed, table};
use crate::cli::sim::lab::{heading, percent, points, titles};

/// Up to so many columns of the matchup table are headed by their ids, and more by numbers.
const NAMED_COLUMNS: usize = 8;

pub fn print(report: &BalanceReport) {
    print_title(report);
    let (idle, measured): (Vec<&Ranked>, Vec<&Ranked>) =
        report.ranking.iter().filter(|row| row.gain.is_some()).partition(|row| row.mattered == Some(0.0));
    for rows in measured.chunk_by(|a, b| (a.mode, a.side) == (b.mode, b.side)) {
        print_gains(rows);
        print_outliers(
            rows.iter().filter_map(|row| Some(outlier_line(&row.id, row.outlier?, row.gain?, row.peer_gain?))),
        );
    }
    for cells in report.matchup_table.chunk_by(|a, b| a.mode == b.mode) {
        print_table(cells, report);
    }
    if !idle.is_empty() {
        let aside =
            format!("{}: never used, or of no effect; try --policy lookahead", count_of(idle.len(), report.kind));
        heading("Changed no battle", &aside);
        print_ids(&idle.iter().map(|row| &*row.id).collect::<Vec<_>>());
    }
    print_unmeasured(report.ranking.iter().filter_map(|row| Some((&*row.id, row.unmeasured?))).collect(), report.kind);
    if report.ranking.is_empty() {
        say(format!("\nThis game has no {}.", report.kind));
    }
}

/// `rows` are those of one mode and side.
fn print_gains(rows: &[&Ranked]) {
    let axis = Axis::fitting(rows.iter().filter_map(|row| row.gain));
    let title = match (rows[0].side, rows[0].mode) {
        (Some(Side::Attacker), _) => "Among the attackers",
        (Some(Side::Defender), _) => "Among the defenders",
        (None, Some(Mode::Clash)) => "In clashes",
        (None, _) => "In encounters",
    };
    let mut lines =
        vec![titles(title, &[if rows[0].mattered.is_some() { "mattered" } else { "" }, "margin", "", "gain"])];
    for row in rows {
        let gain = row.gain.unwrap_or_default();
        lines.push(vec![
            format!("  {}", paint(PLAIN, &row.id)),
            row.mattered.map_or_else(String::new, |share| percent(share, 0)),
            signed(row.margin.unwrap_or_default(), 1),
            paint(DIM, format!("±{}", number(row.margin_interval.unwrap_or_default().error(), 1))),
            paint(BOLD, points(gain, 1)),
            error_of(row.interval.unwrap_or_default()),
            axis.bar(gain, PLAIN) + &outlier_mark(row.outlier),
        ]);
    }
    say("");
    table(0, "<>>>>><", &lines);
}

/// `cells` are those of one mode. Rows and columns are in the order of the ranking.
fn print_table(cells: &[Versus], report: &BalanceReport) {
    let mode = cells[0].mode;
    let place = |id: &Id| report.ranking.iter().position(|row| row.id == *id && row.mode == Some(mode));
    let in_order = |of: fn(&Versus) -> &Id| {
        let mut ids: Vec<&Id> = cells.iter().map(of).collect();
        ids.sort_by_key(|id| (place(id).unwrap_or(usize::MAX), *id));
        ids.dedup();
        ids
    };
    let rows = in_order(|cell| &cell.team);
    let columns = in_order(|cell| &cell.against);
    let is_numbered = columns.len() > NAMED_COLUMNS && rows == columns;

    let head = |(number, id): (usize, &&Id)| if is_numbered { paint(DIM, number) } else { paint(DIM, id) };
    let mut lines = vec![[String::new()].into_iter().chain((1..).zip(&columns).map(head)).collect::<Vec<_>>()];
    for (number, row) in (1..).zip(rows) {
        let number = if is_numbered { paint(DIM, format!("{number:>2} ")) } else { String::new() };
        let cell = |column: &&Id| cells.iter().find(|cell| cell.team == *row && cell.against == **column);
        let rates = columns.iter().map(|column| cell(column).map_or_else(|| paint(DIM, "·"), rate));
        lines.push([number + &paint(PLAIN, row)].into_iter().chain(rates).collect());
    }
    let error = cells.iter().map(|cell| cell.interval.error()).fold(0.0, f64::max);
    let modes = if mode == Mode::Clash { "clashes" } else { "encounters" };
    heading(
        "Matchups",
        &format!("the % of {modes} that the row wins against the column, draws as half, ±{:.0} at most", error * 100.0),
    );
    table(2, &format!("<{}", ">".repeat(columns.len())), &lines);
}

fn rate(cell: &Versus) -> String {
    let style = match cell.win {
        _ if cell.interval.contains(0.5) => PLAIN,
        ..0.5 => BAD,
        _ => GOOD,
    };
    paint(style, format!("{:.0}", cell.win * 100.0))
}

pub fn as_csv(rows: &[Ranked]) -> csv::Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let columns =
        ["id", "name", "mod", "mode", "side", "gain", "low", "high", "margin", "mattered", "outlier", "unmeasured"];
    writer.write_record(columns)?;
    for row in rows {
        let names = [&row.id, &row.name, &row.mod_id].map(|text| csv_text(text));
        let kinds = [row.mode.map_or("", Mode::name), row.side.map_or("", Side::name)].map(str::to_owned);
        let bounds = [row.interval.map(|known| known.low), row.interval.map(|known| known.high)];
        let figures = [row.gain, bounds[0], bounds[1], row.margin, row.mattered];
        let figures = figures.map(|figure| figure.map_or_else(String::new, |figure| format!("{figure:.5}")));
        let remarks = [row.outlier.map_or("", outlier_word), row.unmeasured.unwrap_or("")].map(str::to_owned);
        writer.write_record(names.iter().chain(&kinds).chain(&figures).chain(&remarks))?;
    }
    writer.flush()?;
    Ok(String::from_utf8_lossy(writer.get_ref()).into_owned())
}

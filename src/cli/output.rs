//! Writing to the terminal. Colours are dropped for pipes and under `NO_COLOR`, and a mod's text stays text.

use std::fmt::Display;
use std::io::Write;
use std::sync::OnceLock;

use anstyle::{AnsiColor, Color, Style};
pub use skillforge::format_number as number;
use skillforge::{Diagnostic, Engine, Outcome, Rarity, Severity, Side, UnitRef, printable};
use unicode_width::UnicodeWidthStr;

/// A longer cell sticks out, rather than widening its whole column.
const WIDEST_COLUMN: usize = 60;

const fn colour(colour: AnsiColor) -> Style {
    Style::new().fg_color(Some(Color::Ansi(colour)))
}

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = colour(AnsiColor::Green);
pub const BAD: Style = colour(AnsiColor::Red);
pub const WARN: Style = colour(AnsiColor::Yellow);
pub const ACCENT: Style = colour(AnsiColor::Cyan);

pub fn side_style(side: Option<Side>) -> Style {
    match side {
        Some(Side::Attacker) => ACCENT,
        Some(Side::Defender) => colour(AnsiColor::Magenta),
        None => PLAIN,
    }
}

pub fn outcome_style(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Win => GOOD.bold(),
        Outcome::Draw => WARN.bold(),
        Outcome::Loss => BAD.bold(),
    }
}

pub fn rarity_style(rarity: Rarity) -> Style {
    match rarity {
        Rarity::Uncommon => GOOD,
        Rarity::Rare => colour(AnsiColor::Blue),
        Rarity::Epic => colour(AnsiColor::Magenta),
        Rarity::Legendary => WARN,
        _ => PLAIN,
    }
}

/// Text in a style. Every text that came from a mod goes through here.
pub fn paint(style: Style, text: impl Display) -> String {
    let text = text.to_string();
    let body = text.trim_end_matches('\n');
    // A style ends before the line does. Plain text is a mod's own, and loses its final line breaks.
    let ending = if text.ends_with('\n') && style != PLAIN { "\n" } else { "" };
    format!("{style}{}{style:#}{ending}", printable(body))
}

pub fn unit(unit: &UnitRef) -> String {
    paint(side_style(unit.side), &unit.name)
}

/// The first failure to write to stdout. The command goes on, for its save and its exit status.
static LOST: OnceLock<std::io::Error> = OnceLock::new();

pub fn lost_output() -> Option<&'static std::io::Error> {
    LOST.get()
}

/// Bytes of the result, on stdout.
pub fn write_out(mut stdout: impl Write, bytes: &[u8]) {
    if let Err(error) = stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        LOST.get_or_init(|| error);
    }
}

/// A line of the result.
pub fn say(line: impl Display) {
    write_out(anstream::stdout(), format!("{line}\n").as_bytes());
}

/// One line of JSON.
pub fn say_json(value: &impl serde::Serialize) {
    write_out(std::io::stdout(), (serde_json::to_string(value).unwrap_or_default() + "\n").as_bytes());
}

/// What a command's JSON lists under `diagnostics`: the problems of loading, and then those of the run.
pub fn all_problems(engine: &Engine, of_the_run: &[Diagnostic]) -> Vec<Diagnostic> {
    let of_loading = engine.diagnostics().into_iter().filter(|problem| problem.severity() > Severity::Note);
    of_loading.chain(of_the_run.iter().cloned()).collect()
}

/// A line that is not part of the result, on stderr.
pub fn status(line: impl Display) {
    _ = writeln!(anstream::stderr(), "{line}");
}

pub fn signed(value: f64, decimals: usize) -> String {
    format!("{}{}", if value >= 0.0 { "+" } else { "" }, number(value, decimals))
}

/// "1 mod", "2 mods".
pub fn count(how_many: usize, noun: &str) -> String {
    format!("{how_many} {noun}{}", if how_many == 1 { "" } else { "s" })
}

/// A bar that is `share` of `width` columns long, to an eighth of a column.
pub fn bar(share: f64, width: usize) -> String {
    let eighths = (share.clamp(0.0, 1.0) * width as f64 * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// Prints rows in columns. `align` has `<` or `>` for each column, and the cells may be painted.
pub fn table(indent: usize, align: &str, rows: &[Vec<String>]) {
    let width = |cell: &String| anstream::adapter::strip_str(cell).to_string().width();
    let widest =
        |column: usize| rows.iter().filter_map(|row| row.get(column)).map(width).max().unwrap_or(0).min(WIDEST_COLUMN);
    let widths: Vec<usize> = (0..align.len()).map(widest).collect();
    for row in rows {
        let mut cells = Vec::new();
        for ((cell, column_width), align) in row.iter().zip(&widths).zip(align.chars()) {
            let gap = " ".repeat(column_width.saturating_sub(width(cell)));
            cells.push(if align == '>' { format!("{gap}{cell}") } else { format!("{cell}{gap}") });
        }
        say(format!("{:indent$}{}", "", cells.join("  ").trim_end()));
    }
}

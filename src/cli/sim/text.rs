//! A simulation's report, for a terminal.

use anstyle::Style;
use skillforge::lab::{Bin, Interval, Replay};
use skillforge::{Mode, Side, SimReport};

use super::Args;
use super::lab::{heading, percent, titles};
use crate::cli::context::{Globals, Teams};
use crate::cli::output::{
    BAD, BOLD, DIM, GOOD, PLAIN, WARN, bar, count, number, outcome_style, paint, say, side_style, signed, table,
};

const BAR_WIDTH: usize = 40;
const SKILL_BAR_WIDTH: usize = 12;
/// An eighth of a column, so that a bin with any battle in it shows.
const THINNEST_BAR: f64 = 0.125 / BAR_WIDTH as f64;
/// Of wins, draws and losses.
const STYLES: [Style; 3] = [GOOD, WARN, BAD];

pub fn report(report: &SimReport, args: &Args, globals: &Globals) {
    title(&args.teams, &format!("{}, seed {}", battles(report), report.seed));
    rates(report);
    totals(report);
    histogram(report);
    skills(report);
    super::abilities::print(report);
    replays(report, args, globals);
}

/// Such as "10,000 clashes".
pub(super) fn battles(report: &SimReport) -> String {
    let kind = match (report.mode, report.battles) {
        (mode, 1) => mode.name().to_owned(),
        (Mode::Clash, _) => "clashes".to_owned(),
        (mode, _) => format!("{}s", mode.name()),
    };
    format!("{} {kind}", number(report.battles as f64, 0))
}

pub(in crate::cli) fn title(teams: &Teams, aside: &str) {
    let side = |ids: &str, side| paint(side_style(Some(side)).bold(), ids.replace(',', ", "));
    let attacker = side(&teams.attacker, Side::Attacker);
    let defender = side(&teams.defender, Side::Defender);
    say(format!("{attacker} against {defender}  {}\n", paint(DIM, aside)));
}

fn rates(report: &SimReport) {
    let intervals = &report.intervals;
    let rows = [
        ("Win", report.win, intervals.win),
        ("Draw", report.draw, intervals.draw),
        ("Loss", report.loss, intervals.loss),
    ];
    let row = |((name, rate, interval), style): ((&str, f64, Interval), Style)| {
        let error = paint(DIM, format!("±{:.2}", interval.error() * 100.0));
        vec![paint(style.bold(), name), paint(BOLD, percent(rate, 2)), error, paint(style, bar(rate, BAR_WIDTH))]
    };
    table(2, "<>><", &rows.into_iter().zip(STYLES).map(row).collect::<Vec<_>>());
}

/// Enough decimals to show a total of this report to about four figures.
pub(super) fn decimals(report: &SimReport) -> usize {
    let size = report.mean_attacker_total.max(report.mean_defender_total);
    [1000.0, 100.0, 10.0].into_iter().filter(|limit| size < *limit).count()
}

/// A difference between totals, with its sign unless it shows as 0.
pub(super) fn offset(value: f64, decimals: usize) -> String {
    let text = signed(value, decimals);
    if text == "+0" { "0".to_owned() } else { text }
}

fn totals(report: &SimReport) {
    let intervals = &report.intervals;
    let decimals = decimals(report);
    let what = if report.mode == Mode::Clash { "power" } else { "health left" };
    let row = |side: &str, mean: f64, interval: Interval, deviation: f64| {
        let error = paint(DIM, format!("±{}", number(interval.error(), decimals)));
        let spread = paint(DIM, format!("on average, with a deviation of {}", number(deviation, decimals)));
        vec![format!("{side}'s {what}"), number(mean, decimals), error, spread]
    };
    let mut rows = vec![
        row("Attacker", report.mean_attacker_total, intervals.mean_attacker_total, report.sd_attacker_total),
        row("Defender", report.mean_defender_total, intervals.mean_defender_total, report.sd_defender_total),
    ];
    let average = |name: &str, mean| vec![name.to_owned(), number(mean, 2), String::new(), paint(DIM, "on average")];
    if report.mean_rounds > 0.0 {
        rows.push(average("Rounds", report.mean_rounds));
    }
    if report.mean_attempts > 1.0 {
        rows.push(average("Attempts", report.mean_attempts));
    }
    say("");
    table(2, "<>><", &rows);
}

fn histogram(report: &SimReport) {
    heading("Margins", "the attacker's total less the defender's");
    let size = |bin: &Bin| bin.wins + bin.draws + bin.losses;
    let tallest = report.histogram.iter().map(size).max().unwrap_or(1) as f64;
    let edge = |edge: f64| offset(edge, 6);
    let widest = report.histogram.iter().filter_map(|bin| bin.up_to.or(bin.above)).map(|at| edge(at).len()).max();
    let row = |bin: &Bin| {
        let (words, end) = match (bin.above, bin.up_to) {
            (Some(above), Some(up_to)) if report.whole_margins && up_to - above == 1.0 => (String::new(), up_to),
            (Some(above), Some(up_to)) => (format!("{} {}", edge(above), paint(DIM, "to")), up_to),
            (Some(above), None) => (paint(DIM, "above"), above),
            (None, up_to) => (paint(DIM, "up to"), up_to.unwrap_or_default()),
        };
        let range = format!("{words} {:>width$}", edge(end), width = widest.unwrap_or(0));
        let share = paint(DIM, percent(size(bin) as f64 / report.battles as f64, 1));
        vec![range, share, stacked_bar([bin.wins, bin.draws, bin.losses].map(|count| count as f64 / tallest))]
    };
    table(2, ">><", &report.histogram.iter().map(row).collect::<Vec<_>>());
}

/// One bar in the colours of its outcomes. The largest part comes last, and ends on a fraction of a column.
fn stacked_bar(shares: [f64; 3]) -> String {
    let mut parts: Vec<(f64, Style)> = shares.into_iter().zip(STYLES).filter(|(share, _)| *share > 0.0).collect();
    parts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let Some((_, last)) = parts.pop() else { return String::new() };
    let mut drawn = String::new();
    let mut left: f64 = shares.iter().sum();
    for (share, style) in parts {
        let columns = (share * BAR_WIDTH as f64).round();
        drawn += &paint(style, "█".repeat(columns as usize));
        left -= columns / BAR_WIDTH as f64;
    }
    drawn + &paint(last, bar(left.max(THINNEST_BAR), BAR_WIDTH))
}

fn skills(report: &SimReport) {
    if report.skills.is_empty() {
        return;
    }
    say("");
    let any_suppressed = report.skills.iter().any(|skill| skill.suppressed > 0.0);
    let mut rows = vec![titles("Skills", &["", "fired", "", "then won", if any_suppressed { "silenced" } else { "" }])];
    for skill in &report.skills {
        let style = side_style(skill.unit.side);
        rows.push(vec![
            format!("  {}", paint(style, &skill.unit.name)),
            paint(PLAIN, &skill.name),
            skill.fired.map_or_else(|| paint(DIM, "no script"), |fired| percent(fired, 1)),
            paint(style, bar(skill.fired.unwrap_or(0.0), SKILL_BAR_WIDTH)),
            skill.win_when_fired.map_or_else(String::new, |won| percent(won, 1)),
            if skill.suppressed > 0.0 { percent(skill.suppressed, 1) } else { String::new() },
        ]);
    }
    table(0, "<<><>>", &rows);
}

fn replays(report: &SimReport, args: &Args, globals: &Globals) {
    let found = &report.replays;
    let longest = found.longest.filter(|battle| battle.attempts > 1 || battle.rounds > 0);
    let named = [("Upset", found.upset), ("Rout", found.rout), ("Closest", found.closest), ("Longest", longest)];
    let named: Vec<(&str, Replay)> = named.into_iter().filter_map(|(name, battle)| Some((name, battle?))).collect();
    let Some((_, first)) = named.first() else { return };
    let row = |(name, battle): &(&str, Replay)| {
        let total = |total| number(total, decimals(report));
        let mut summary = format!("{} to {}", total(battle.attacker_total), total(battle.defender_total));
        if battle.rounds > 0 {
            summary += &format!(", {}", count(battle.rounds as usize, "round"));
        }
        if battle.attempts > 1 {
            summary += &format!(", {} attempts", battle.attempts);
        }
        let outcome = paint(outcome_style(battle.outcome), battle.outcome.name());
        vec![(*name).to_owned(), format!("--seed {}", battle.seed), outcome, summary]
    };
    heading("Worth replaying", "");
    table(2, "<<<<", &named.iter().map(row).collect::<Vec<_>>());
    say(format!("  {}", paint(DIM, battle_command(args, globals, first.seed))));
}

/// The command that fights one of the run's battles, ready to paste.
fn battle_command(args: &Args, globals: &Globals, seed: u64) -> String {
    let teams = &args.teams;
    let mut command =
        format!("skillforge battle --attacker {} --defender {}", quoted(&teams.attacker), quoted(&teams.defender));
    if let Some(mode) = teams.mode {
        command += &format!(" --mode {}", mode.name());
    }
    for (flag, name) in teams.policies.flags() {
        command += &format!(" {flag} {}", quoted(name));
    }
    for assignment in &args.assignments.set {
        command += &format!(" --set {}", quoted(assignment));
    }
    for folder in &globals.mods {
        command += &format!(" --mods {}", quoted(&skillforge::display_path(folder)));
    }
    if let Some(id) = &globals.rules {
        command += &format!(" --rules {}", quoted(id));
    }
    if globals.ignore_deps {
        command += " --ignore-deps";
    }
    format!("{command} --seed {seed}")
}

/// A word as a POSIX shell takes it.
fn quoted(word: &str) -> String {
    let is_safe = word.chars().all(|c| c.is_alphanumeric() || "_-.,/:=+%".contains(c));
    if is_safe { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

//! `skillforge balance`: every skill, ranked by what it adds to a team's win rate.

use std::time::Instant;

use anstyle::Style;
use serde_json::json;
use skillforge::lab::{Interval, Outlier, PairGain, SkillGain};
use skillforge::{BalanceOptions, BalanceReport, Diagnostic, Mode, Result, fresh_seed, printable};

use super::context::Context;
use super::output::{
    BAD, BOLD, DIM, PLAIN, WARN, bar, count, number, paint, rarity_style, say, say_json, status, table,
};
use super::sim::lab::{Meter, Threads, all_problems, heading, parse_count, percent, points};

const BAR_WIDTH: usize = 28;
const PAIRS_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// Report only on these skills; all others are still dealt
    #[arg(value_name = "SKILL", value_delimiter = ',')]
    skills: Vec<String>,
    /// Report only on the skills that this mod defines or changes [repeatable]
    #[arg(long, value_name = "MOD", value_delimiter = ',')]
    from: Vec<String>,
    /// How many random matchups in each mode, such as 20k [default: more for more skills]
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_count)]
    matchups: Option<u64>,
    /// Units on each side [default: 5 in a clash, 2 in an encounter]
    #[arg(long, value_name = "UNITS")]
    team_size: Option<std::num::NonZeroUsize>,
    /// Measure only in a `clash` or an `encounter` [default: each skill in the mode that it is made for]
    #[arg(long)]
    mode: Option<Mode>,
    /// The seed that the teams and their battles are made from [default: a new one, which is shown]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// Print a row for each skill as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let engine = cx.load(cx.builder());
    let (meter, began) = (Meter::new("matchups"), Instant::now());
    let options = BalanceOptions::default().seed(args.seed.unwrap_or_else(fresh_seed));
    let options = options.threads(args.threads.count()).on_progress(meter.listener());
    let options = args.matchups.into_iter().fold(options, BalanceOptions::matchups);
    let options = args.team_size.into_iter().fold(options, |options, size| options.team_size(size.get()));
    let options = args.mode.into_iter().fold(options, BalanceOptions::mode);
    let options = args.skills.iter().fold(options, |options, id| options.only_skill(id));
    let report = engine.balance(&args.from.iter().fold(options, |options, id| options.only_mod(id)))?;
    drop(meter);

    if cx.globals.json {
        let mut json = json!(report);
        json["diagnostics"] = json!(all_problems(&engine, &report.diagnostics));
        say_json(&json);
    } else {
        if args.csv {
            say(as_csv(&report.skills).map_err(|error| Diagnostic::error(error.to_string()))?.trim_end());
        } else {
            print(&report);
        }
        let (matchups, seconds) = (number(report.matchups as f64, 0), began.elapsed().as_secs_f64());
        status(paint(DIM, format!("{matchups} matchups in {seconds:.1} s, seed {}", report.seed)));
    }
    report.diagnostics.iter().for_each(|problem| cx.report(problem));
    Ok(())
}

fn outlier_word(outlier: Outlier) -> &'static str {
    if outlier == Outlier::Strong { "strong" } else { "weak" }
}

fn as_csv(rows: &[SkillGain]) -> csv::Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record([
        "id",
        "name",
        "mod",
        "rarity",
        "mode",
        "gain",
        "low",
        "high",
        "fired",
        "outlier",
        "unmeasured",
    ])?;
    for row in rows {
        let names = [&row.id, &row.name, &row.mod_id].map(|text| inert(text));
        let kinds = [row.rarity.name(), row.mode.map_or("", Mode::name)].map(str::to_owned);
        let figures = [row.gain, row.interval.map(|known| known.low), row.interval.map(|known| known.high), row.fired];
        let figures = figures.map(|figure| figure.map_or_else(String::new, |figure| format!("{figure:.5}")));
        let remarks = [row.outlier.map_or("", outlier_word), row.unmeasured.unwrap_or("")].map(str::to_owned);
        writer.write_record(names.iter().chain(&kinds).chain(&figures).chain(&remarks))?;
    }
    writer.flush()?;
    Ok(String::from_utf8_lossy(writer.get_ref()).into_owned())
}

/// A mod's text as a cell that no spreadsheet takes for a formula, even one that splits rows at `;` or a tab.
fn inert(text: &str) -> String {
    let defuse = |piece: &str| {
        let is_formula = piece
            .trim_start_matches(|c: char| c.is_whitespace() || c == '"')
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{piece}", if is_formula { "'" } else { "" })
    };
    printable(&text.replace(['\t', '\r', '\n'], " ")).split_inclusive(';').map(defuse).collect()
}

fn print(report: &BalanceReport) {
    say(format!(
        "{}  {}",
        paint(BOLD, "What each skill adds to a random team's win rate"),
        paint(DIM, format!("in points, seed {}", report.seed))
    ));
    for mode in [Mode::Clash, Mode::Encounter] {
        let rows: Vec<&SkillGain> =
            report.skills.iter().filter(|row| row.mode == Some(mode) && row.gain.is_some()).collect();
        if !rows.is_empty() {
            skills(mode, &rows);
            rarities(mode, report);
            outliers(&rows);
            pairs(report.pairs.iter().filter(|pair| pair.mode == mode).collect());
        }
    }
    unmeasured(&report.skills);
    if report.skills.is_empty() {
        say("\nNo loaded mod defines a skill.");
    }
}

/// Draws gains as bars from a common axis: losses to the left of it, and the rest to the right.
struct Axis {
    /// The gain that one column stands for.
    unit: f64,
    left: usize,
}

impl Axis {
    fn fitting(gains: impl Iterator<Item = f64>) -> Axis {
        let (low, high) = gains.fold((0.0f64, 0.01f64), |(low, high), gain| (low.min(gain), high.max(gain)));
        let unit = (high - low) / BAR_WIDTH as f64;
        Axis { unit, left: (-low / unit).ceil() as usize }
    }

    fn bar(&self, gain: f64, style: Style) -> String {
        let halves = (-gain.min(0.0) / self.unit * 2.0).round() as usize;
        let loss = "▐".repeat(halves % 2) + &"█".repeat(halves / 2);
        let gained = bar(gain / self.unit / BAR_WIDTH as f64, BAR_WIDTH);
        paint(BAD, format!("{loss:>width$}", width = self.left)) + &paint(DIM, "▕") + &paint(style, gained)
    }
}

fn error_of(interval: Interval) -> String {
    paint(DIM, format!("±{:.1}", interval.error() * 100.0))
}

fn titles(title: &str, columns: &[&str]) -> Vec<String> {
    [paint(BOLD, title)].into_iter().chain(columns.iter().map(|column| paint(DIM, column))).collect()
}

fn skills(mode: Mode, rows: &[&SkillGain]) {
    let axis = Axis::fitting(rows.iter().filter_map(|row| row.gain));
    let title = if mode == Mode::Clash { "In clashes" } else { "In encounters" };
    let mut lines = vec![titles(title, &["rarity", "fired", "gain"])];
    for row in rows {
        let (gain, style) = (row.gain.unwrap_or_default(), rarity_style(row.rarity));
        let mark =
            row.outlier.map_or_else(String::new, |outlier| paint(WARN.bold(), format!(" {}", outlier_word(outlier))));
        lines.push(vec![
            format!("  {}", paint(PLAIN, &row.id)),
            paint(style, row.rarity.name()),
            row.fired.map_or_else(String::new, |fired| percent(fired, 0)),
            paint(BOLD, points(gain, 1)),
            error_of(row.interval.unwrap_or_default()),
            axis.bar(gain, style) + &mark,
        ]);
    }
    say("");
    table(0, "<<>>><", &lines);
}

fn rarities(mode: Mode, report: &BalanceReport) {
    let tiers = || report.rarities.iter().filter(|tier| tier.mode == mode);
    let axis = Axis::fitting(tiers().map(|tier| tier.mean));
    let mut lines = vec![titles("By rarity", &["skills", "lowest", "median", "highest", "mean"])];
    for tier in tiers() {
        let style = rarity_style(tier.rarity);
        let mut line = vec![format!("  {}", paint(style, tier.rarity.name())), tier.skills.to_string()];
        line.extend([tier.lowest, tier.median, tier.highest].map(|gain| points(gain, 1)));
        line.extend([paint(BOLD, points(tier.mean, 1)), axis.bar(tier.mean, style)]);
        lines.push(line);
    }
    say("");
    table(0, "<>>>>><", &lines);
}

fn outliers(rows: &[&SkillGain]) {
    let line = |row: &&SkillGain| {
        let (gain, peers) = (points(row.gain?, 1), points(row.peer_gain?, 1));
        let verdict = paint(WARN.bold(), format!("too {}", outlier_word(row.outlier?)));
        Some(vec![paint(PLAIN, &row.id), verdict, gain, format!("where its peers gain {peers}")])
    };
    let lines: Vec<Vec<String>> = rows.iter().filter_map(line).collect();
    heading("Outliers", if lines.is_empty() { "none" } else { "" });
    table(2, "<<><", &lines);
}

fn pairs(mut pairs: Vec<&PairGain>) {
    let line = |pair: &&PairGain| {
        let names =
            format!("  {} {} {}", paint(PLAIN, &pair.skills[0]), paint(DIM, "+"), paint(PLAIN, &pair.skills[1]));
        let synergy = paint(if pair.synergy_interval.contains(0.0) { DIM } else { PLAIN }, points(pair.synergy, 1));
        vec![
            names,
            paint(BOLD, points(pair.gain, 1)),
            error_of(pair.interval),
            synergy,
            error_of(pair.synergy_interval),
        ]
    };
    let mut lines = Vec::new();
    let mut section = |title: &str, pairs: &[&PairGain]| {
        if !pairs.is_empty() {
            lines.extend([Vec::new(), titles(title, &["gain", "", "synergy"])]);
            lines.extend(pairs.iter().take(PAIRS_SHOWN).map(line));
        }
    };
    section("Strongest pairs", &pairs);
    pairs.retain(|pair| pair.synergy_interval.low > 0.0);
    pairs.sort_by(|a, b| b.synergy.total_cmp(&a.synergy));
    section("Better together", &pairs);
    table(0, "<>>>>", &lines);
}

fn unmeasured(rows: &[SkillGain]) {
    let mut reasons: Vec<&str> = rows.iter().filter_map(|row| row.unmeasured).collect();
    reasons.sort_unstable();
    reasons.dedup();
    for reason in reasons {
        let ids: Vec<&str> = rows.iter().filter(|row| row.unmeasured == Some(reason)).map(|row| &*row.id).collect();
        heading("Not measured", &format!("{}: {reason}", count(ids.len(), "skill")));
        ids.chunks(6).for_each(|line| say(format!("  {}", paint(PLAIN, line.join("  ")))));
    }
}

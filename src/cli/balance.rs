//! `skillforge balance`: every skill, or every definition of another kind, ranked by what it adds to a team's win rate.

mod kinds;

use std::time::Instant;

use anstyle::Style;
use serde_json::json;
use skillforge::lab::{Interval, Outlier, PairGain, SkillGain};
use skillforge::{BalanceOptions, BalanceReport, Diagnostic, Mode, Result, fresh_seed, printable};

use super::context::Context;
use super::output::{
    BAD, BOLD, DIM, PLAIN, WARN, all_problems, bar, count, number, paint, rarity_style, say, say_json, status, table,
};
use super::policies::Policies;
use super::sim::lab::{Meter, Threads, heading, parse_count, percent, points, titles};

const BAR_WIDTH: usize = 28;
const PAIRS_SHOWN: usize = 5;
const IDS_ON_A_LINE: usize = 6;
/// Bars are never scaled as if the best gain were below this, so that noise does not fill the width.
const SHORTEST_AXIS: f64 = 0.01;
/// Where one side wins less often than this, little that is dealt can change the outcome.
const LOPSIDED: f64 = 0.1;

#[derive(clap::Args)]
pub struct Args {
    /// Report only on these; all others are still dealt
    #[arg(value_name = "ID", value_delimiter = ',')]
    ids: Vec<String>,
    /// What to rank: skill, ability, item, perk, class, race or character
    #[arg(long, default_value = "skill")]
    kind: String,
    /// Report only on what this mod defines or changes [repeatable]
    #[arg(long, value_name = "MOD", value_delimiter = ',')]
    from: Vec<String>,
    /// How many random matchups in each mode, such as 20k [default: more for more to rank]
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_count)]
    matchups: Option<u64>,
    /// Units on each side [default: 5 in a clash, 2 in an encounter]
    #[arg(long, value_name = "UNITS")]
    team_size: Option<std::num::NonZeroUsize>,
    /// Measure only in a `clash` or an `encounter` [default: each in the mode that it is made for]
    #[arg(long)]
    mode: Option<Mode>,
    /// Deal to these attackers, with commas between, in place of random teams or the ruleset's `Lineups`
    #[arg(long, value_name = "IDS", value_delimiter = ',', requires = "defender")]
    attacker: Vec<String>,
    /// Their opponents
    #[arg(long, value_name = "IDS", value_delimiter = ',', requires = "attacker")]
    defender: Vec<String>,
    #[command(flatten)]
    policies: Policies,
    /// The seed that the teams and their battles are made from [default: a new one, which is shown]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// Print the ranking as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl Args {
    fn options(&self) -> BalanceOptions {
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let mut options = BalanceOptions::default().kind(&self.kind).seed(seed).threads(self.threads.count());
        if let Some(matchups) = self.matchups {
            options = options.matchups(matchups);
        }
        if let Some(size) = self.team_size {
            options = options.team_size(size.get());
        }
        if let Some(mode) = self.mode {
            options = options.mode(mode);
        }
        if !self.attacker.is_empty() {
            options = options.lineup(&self.attacker, &self.defender);
        }
        options = self.policies.apply_to_ranking(options);
        for id in &self.ids {
            options = options.only(id);
        }
        for id in &self.from {
            options = options.only_mod(id);
        }
        options
    }
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let engine = cx.load(cx.builder());
    let meter = Meter::new("matchups");
    let began = Instant::now();
    let report = engine.balance(&args.options().on_progress(meter.listener()))?;
    drop(meter);

    if cx.globals.json {
        let mut json = json!(report);
        json["diagnostics"] = json!(all_problems(&engine, &report.diagnostics));
        say_json(&json);
    } else {
        let is_of_skills = report.kind == "skill";
        if args.csv {
            let csv = if is_of_skills { as_csv(&report.skills) } else { kinds::as_csv(&report.ranking) };
            say(csv.map_err(|error| Diagnostic::error(error.to_string()))?.trim_end());
        } else if is_of_skills {
            print(&report);
        } else {
            kinds::print(&report);
        }
        if !report.left_out.is_empty() {
            status(paint(DIM, format!("Left out, as they belong to another game: {}", report.left_out.join(", "))));
        }
        let matchups = number(report.matchups as f64, 0);
        let seconds = began.elapsed().as_secs_f64();
        status(paint(DIM, format!("{matchups} matchups in {seconds:.1} s, seed {}", report.seed)));
    }
    for problem in &report.diagnostics {
        cx.report(problem);
    }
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
        let names = [&row.id, &row.name, &row.mod_id].map(|text| csv_text(text));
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
fn csv_text(text: &str) -> String {
    let escape_formula = |piece: &str| {
        let is_formula = piece
            .trim_start_matches(|c: char| c.is_whitespace() || c == '"')
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{piece}", if is_formula { "'" } else { "" })
    };
    printable(&text.replace(['\t', '\r', '\n'], " ")).split_inclusive(';').map(escape_formula).collect()
}

fn print_title(report: &BalanceReport) {
    let has_lineups = report.baseline.is_some() || report.ranking.iter().any(|row| row.side.is_some());
    let team = if has_lineups { "its" } else { "a random" };
    let title = format!("What each {} adds to {team} team's win rate", report.kind);
    say(format!("{}  {}", paint(BOLD, title), paint(DIM, format!("in points, seed {}", report.seed))));
    if let Some(baseline) = report.baseline {
        let is_lopsided = !(LOPSIDED..=1.0 - LOPSIDED).contains(&baseline);
        let aside = if is_lopsided { " Gains are small in fights as lopsided as these." } else { "" };
        say(format!("Dealt nothing, the attackers win {}.{}", percent(baseline, 0), paint(WARN, aside)));
    }
}

fn print(report: &BalanceReport) {
    print_title(report);
    for mode in [Mode::Clash, Mode::Encounter] {
        let rows: Vec<&SkillGain> =
            report.skills.iter().filter(|row| row.mode == Some(mode) && row.gain.is_some()).collect();
        if !rows.is_empty() {
            print_skills(mode, &rows);
            print_rarities(mode, report);
            print_outliers(
                rows.iter().filter_map(|row| Some(outlier_line(&row.id, row.outlier?, row.gain?, row.peer_gain?))),
            );
            print_pairs(report.pairs.iter().filter(|pair| pair.mode == mode).collect());
        }
    }
    print_unmeasured(report.skills.iter().filter_map(|row| Some((&*row.id, row.unmeasured?))).collect(), "skill");
    if report.skills.is_empty() {
        say("\nNo loaded mod defines a skill.");
    }
}

/// Draws gains as bars from a common axis: losses to the left of it, and the rest to the right.
struct Axis {
    gain_per_column: f64,
    columns_to_the_left: usize,
}

impl Axis {
    fn fitting(gains: impl Iterator<Item = f64> + Clone) -> Axis {
        let lowest = gains.clone().fold(0.0, f64::min);
        let highest = gains.fold(SHORTEST_AXIS, f64::max);
        let gain_per_column = (highest - lowest) / BAR_WIDTH as f64;
        Axis { gain_per_column, columns_to_the_left: (-lowest / gain_per_column).ceil() as usize }
    }

    fn bar(&self, gain: f64, style: Style) -> String {
        let columns = gain / self.gain_per_column;
        // The only block that leans to the right is half a column wide.
        let halves_lost = (-columns.min(0.0) * 2.0).round() as usize;
        let left = "▐".repeat(halves_lost % 2) + &"█".repeat(halves_lost / 2);
        let left = format!("{left:>width$}", width = self.columns_to_the_left);
        let right = bar(columns / BAR_WIDTH as f64, BAR_WIDTH);
        paint(BAD, left) + &paint(DIM, "▕") + &paint(style, right)
    }
}

fn error_of(interval: Interval) -> String {
    paint(DIM, format!("±{:.1}", interval.error() * 100.0))
}

fn print_skills(mode: Mode, rows: &[&SkillGain]) {
    let axis = Axis::fitting(rows.iter().filter_map(|row| row.gain));
    let title = if mode == Mode::Clash { "In clashes" } else { "In encounters" };
    let mut lines = vec![titles(title, &["rarity", "fired", "gain"])];
    for row in rows {
        let gain = row.gain.unwrap_or_default();
        let style = rarity_style(row.rarity);
        lines.push(vec![
            format!("  {}", paint(PLAIN, &row.id)),
            paint(style, row.rarity.name()),
            row.fired.map_or_else(String::new, |fired| percent(fired, 0)),
            paint(BOLD, points(gain, 1)),
            error_of(row.interval.unwrap_or_default()),
            axis.bar(gain, style) + &outlier_mark(row.outlier),
        ]);
    }
    say("");
    table(0, "<<>>><", &lines);
}

fn print_rarities(mode: Mode, report: &BalanceReport) {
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

fn outlier_mark(outlier: Option<Outlier>) -> String {
    outlier.map_or_else(String::new, |outlier| paint(WARN.bold(), format!(" {}", outlier_word(outlier))))
}

fn outlier_line(id: &str, outlier: Outlier, gain: f64, peer_gain: f64) -> Vec<String> {
    let verdict = paint(WARN.bold(), format!("too {}", outlier_word(outlier)));
    vec![paint(PLAIN, id), verdict, points(gain, 1), format!("where its peers gain {}", points(peer_gain, 1))]
}

fn print_outliers(lines: impl Iterator<Item = Vec<String>>) {
    let lines: Vec<Vec<String>> = lines.collect();
    heading("Outliers", if lines.is_empty() { "none" } else { "" });
    table(2, "<<><", &lines);
}

fn print_pairs(mut pairs: Vec<&PairGain>) {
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

/// Each row is an id, and the reason.
fn print_unmeasured(mut rows: Vec<(&str, &str)>, kind: &str) {
    rows.sort_by_key(|(_, reason)| *reason);
    for alike in rows.chunk_by(|a, b| a.1 == b.1) {
        heading("Not measured", &format!("{}: {}", count_of(alike.len(), kind), alike[0].1));
        print_ids(&alike.iter().map(|(id, _)| *id).collect::<Vec<_>>());
    }
}

fn print_ids(ids: &[&str]) {
    for line in ids.chunks(IDS_ON_A_LINE) {
        say(format!("  {}", paint(PLAIN, line.join("  "))));
    }
}

fn count_of(how_many: usize, kind: &str) -> String {
    match kind {
        "ability" if how_many != 1 => format!("{how_many} abilities"),
        "class" if how_many != 1 => format!("{how_many} classes"),
        _ => count(how_many, kind),
    }
}

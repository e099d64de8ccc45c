//! `skillforge roll`: tries a formula.

use skillforge::{Distribution, Result, Roll, Session, fresh_seed};

use super::Context;
use super::output::{ACCENT, BOLD, DIM, PLAIN, WARN, bar, number, paint, say, say_json, signed, status, table};

/// The entity that rolls when no character does.
const NOBODY: &str = "roller";
const MOST_ROWS: usize = 40;
/// A table a little longer than that is still better with a row for each result.
const MOST_UNSHARED_ROWS: usize = 50;
/// A long table leaves out the results at its ends that are rarer than this part of an average one's odds.
const LEAST_SHARE_OF_AVERAGE: f64 = 1e-3;
const BAR_WIDTH: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    /// A formula such as "[3d6]+floor(DEX/2)", or the id of a named one
    #[arg(allow_hyphen_values = true)]
    formula: String,
    /// Roll with this character's stats
    #[arg(long = "as", value_name = "ID")]
    character: Option<String>,
    /// Set a stat, as in DEX=15 [repeatable]
    #[arg(long, value_name = "CODE=VALUE", value_parser = stat, value_delimiter = ',')]
    stat: Vec<(String, f64)>,
    /// Show the odds of every result instead of rolling once
    #[arg(long)]
    distribution: bool,
    /// Repeat the roll with this seed [default: a new one, which is shown]
    #[arg(long)]
    seed: Option<u64>,
}

fn stat(text: &str) -> std::result::Result<(String, f64), &'static str> {
    let parsed = text.split_once('=').and_then(|(code, value)| {
        Some((code.trim(), value.trim().parse::<f64>().ok().filter(|value| value.is_finite())?))
    });
    parsed
        .map(|(code, value)| (if code == "lvl" { "Level" } else { code }.to_owned(), value))
        .ok_or("write a code and a number, as in DEX=15")
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let engine = cx.load(cx.builder());
    let formula = engine.formula(&args.formula)?;
    engine.check_stats(&formula, &args.stat.iter().map(|(code, _)| code.as_str()).collect::<Vec<_>>())?;
    let mut session = Session::new(args.seed.unwrap_or_else(fresh_seed));
    let mut game = engine.open(&mut session);
    match &args.character {
        Some(character) => game.spawn_character(NOBODY, character)?,
        None => game.spawn(NOBODY, "Entity")?,
    }
    for (code, value) in &args.stat {
        game.set_stat(NOBODY, code, *value)?;
    }
    let known = game.stats(NOBODY)?;
    for code in formula.stats().into_iter().filter(|code| !known.iter().any(|(found, _)| found == code)) {
        status(paint(
            WARN,
            format!("{code} counts as 0: give it a value with --stat {code}=10, or roll --as a character that has it."),
        ));
    }
    if args.distribution {
        let distribution = game.distribution(&formula, Some(NOBODY))?;
        if cx.globals.json { say_json(&distribution) } else { print_distribution(&distribution) }
    } else {
        let roll = game.roll(&formula, Some(NOBODY))?;
        let seed = game.session().seed();
        let mut json = serde_json::json!(roll);
        json["seed"] = seed.into();
        if cx.globals.json { say_json(&json) } else { print_roll(&roll, seed) }
    }
    Ok(())
}

fn print_roll(roll: &Roll, seed: u64) {
    say(paint(BOLD, number(roll.value, 6)));
    let face =
        |die: &skillforge::Die| if die.kept { die.face().to_string() } else { paint(DIM, format!("({})", die.face())) };
    let groups = roll.dice.chunk_by(|a, b| a.name() == b.name());
    let mut rows: Vec<_> =
        groups.map(|dice| vec![dice[0].name(), dice.iter().map(face).collect::<Vec<_>>().join(" ")]).collect();
    rows.extend((roll.bonus != 0.0 && !roll.dice.is_empty()).then(|| vec!["bonus".to_owned(), signed(roll.bonus, 6)]));
    rows.extend(roll.stats.iter().map(|read| vec![paint(PLAIN, &read.stat), number(read.value, 6)]));
    rows.push(vec![paint(DIM, "seed"), paint(DIM, seed)]);
    table(2, "<<", &rows);
}

fn print_distribution(distribution: &Distribution) {
    let Distribution { min, max, mean, variance, outcomes, .. } = distribution;
    let [min, max, mean, spread] = [*min, *max, *mean, variance.sqrt()].map(|value| number(value, 3));
    say(format!("{min} to {max}, mean {}, standard deviation {spread}", paint(BOLD, mean)));
    if let Some(samples) = distribution.samples {
        say(paint(
            WARN,
            format!(
                "Sampled from {} rolls, as this cannot be worked out exactly in good time.",
                number(samples as f64, 0)
            ),
        ));
    }
    // A long table loses the tails that hardly ever come up, and then shares its rows.
    let is_likely = |odds: &skillforge::Odds| {
        outcomes.len() <= MOST_ROWS * 2 || odds.probability * outcomes.len() as f64 > LEAST_SHARE_OF_AVERAGE
    };
    let first = outcomes.iter().position(is_likely).unwrap_or(0);
    let last = outcomes.iter().rposition(is_likely).unwrap_or(0);
    let shown = &outcomes[first..=last];
    let mut at_least: f64 = outcomes[first..].iter().map(|odds| odds.probability).sum();
    let step = if shown.len() <= MOST_UNSHARED_ROWS {
        0.0
    } else {
        ((shown[shown.len() - 1].value - shown[0].value) / MOST_ROWS as f64).ceil()
    };
    let bin = |value: f64| if step == 0.0 { value } else { ((value - shown[0].value) / step).floor() };
    let bins: Vec<_> = shown
        .chunk_by(|a, b| bin(a.value) == bin(b.value))
        .map(|bin| (bin, bin.iter().map(|odds| odds.probability).sum::<f64>()))
        .collect();
    let tallest = bins.iter().map(|(_, share)| *share).fold(0.0, f64::max);
    let mut rows = vec![["result", "chance", "at least", ""].map(|heading| paint(DIM, heading)).to_vec()];
    for (bin, share) in bins {
        let [low, high] = [bin[0], bin[bin.len() - 1]].map(|odds| number(odds.value, 3));
        let label = if bin.len() == 1 { low } else { format!("{low} to {high}") };
        rows.push(vec![
            label,
            format!("{:.2}%", share * 100.0),
            format!("{:.2}%", at_least.max(0.0) * 100.0),
            paint(ACCENT, bar(share / tallest, BAR_WIDTH)),
        ]);
        at_least -= share;
    }
    table(2, ">>><", &rows);
}

//! `skillforge tune`: the value of a key that gives a wanted win rate.

use std::ops::ControlFlow;
use std::time::Instant;

use serde_json::json;
use skillforge::lab::{Probe, TuneOptions, Tuning, ValueRange, Verdict};
use skillforge::{Engine, Mode, Result, fresh_seed};

use super::assignments::Assignments;
use super::context::{Context, Teams};
use super::output::{BOLD, DIM, GOOD, PLAIN, all_problems, number, paint, say, say_json, status, table};
use super::policies::Policies;
use super::sim::curve::Axis;
use super::sim::lab::{Meter, Threads, parse_count, parse_share, percent, points, titles};
use super::sim::text::title;

#[derive(clap::Args)]
#[command(mut_group("Policies", |group| group.requires("attacker")))]
pub struct Args {
    /// The number to tune, such as character.hero.Health or skill.berserk.Value.chance
    #[arg(value_name = "KIND.ID.KEY")]
    key: String,
    /// The attacker's win rate that is wanted [default: 50%]; without teams, the skill's gain [default: its rarity's median]
    #[arg(long, value_name = "RATE", value_parser = parse_target, allow_hyphen_values = true)]
    target: Option<f64>,
    /// The attacking characters' ids, with commas between [default: random teams, for a skill]
    #[arg(long, value_name = "IDS", requires = "defender")]
    attacker: Option<String>,
    /// The defending characters' ids
    #[arg(long, value_name = "IDS", requires = "attacker")]
    defender: Option<String>,
    /// `clash` or `encounter` [default: a clash if every unit has Power]
    #[arg(long, requires = "attacker")]
    mode: Option<Mode>,
    #[command(flatten)]
    policies: Policies,
    /// The values to look among [default: from 0 to twice the present one, and further as needed]
    #[arg(long, value_name = "FROM..TO[:STEP]", allow_hyphen_values = true)]
    range: Option<ValueRange>,
    #[command(flatten)]
    assignments: Assignments,
    /// How many battles measure a value that is near the target [default: 20000 clashes or 2000 encounters]
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_count)]
    battles: Option<u64>,
    /// The seed that every battle's own is made from [default: a new one, which is shown]
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// Save the value in the mods' files, as the workbench would
    #[cfg(feature = "workbench")]
    #[arg(long)]
    write: bool,
}

fn parse_target(text: &str) -> Result<f64, &'static str> {
    parse_share(text).filter(|share| share.abs() < 1.0).ok_or("write a share below 1, such as 55% or 0.55")
}

impl Args {
    fn teams(&self) -> Option<Teams> {
        let (attacker, defender) = self.attacker.clone().zip(self.defender.clone())?;
        Some(Teams { attacker, defender, mode: self.mode, policies: self.policies.clone() })
    }

    fn options(&self, meter: &Meter) -> TuneOptions {
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let show = meter.messages();
        let words = if self.attacker.is_some() { win_rate } else { gain };
        let on_probe = move |probe: Probe| {
            show(format!("{} gives {}", probe.value, words(probe.result)));
            ControlFlow::Continue(())
        };
        let mut options = TuneOptions::default().seed(seed).threads(self.threads.count());
        if let Some(target) = self.target {
            options = options.target(target);
        }
        if let Some(range) = self.range {
            options = options.range(range);
        }
        if let Some(battles) = self.battles {
            options = options.battles(battles);
        }
        options.on_progress(meter.listener()).on_probe(on_probe)
    }

    /// The files that were changed, if it was to be saved.
    #[cfg(feature = "workbench")]
    fn save(&self, engine: &Engine, tuning: &Tuning) -> Result<Option<Vec<String>>> {
        let is_found = matches!(tuning.verdict, Verdict::Reached | Verdict::Nearest);
        if self.write && !is_found {
            status(paint(super::output::WARN, "Nothing is written."));
        }
        (self.write && is_found).then(|| skillforge::workbench::save_value(engine, &self.key, &tuning.text)).transpose()
    }

    #[cfg(not(feature = "workbench"))]
    fn save(&self, _: &Engine, _: &Tuning) -> Result<Option<Vec<String>>> {
        Ok(None)
    }
}

pub fn run(args: &Args, cx: &mut Context) -> Result<()> {
    let saved = cx.load(cx.builder());
    let engine = args.assignments.apply(&saved, cx)?;
    let began = Instant::now();
    let meter = Meter::new("battles");
    let tuning = match &args.teams() {
        Some(teams) => engine.tune(&args.key, &teams.matchup(), &args.options(&meter))?,
        None => engine.tune_gain(&args.key, &args.options(&meter))?,
    };
    drop(meter);
    let seconds = began.elapsed().as_secs_f64();

    if !cx.globals.json {
        print(args, &tuning);
    }
    cx.report_all(&tuning.diagnostics);
    let written = args.save(&saved, &tuning);
    if cx.globals.json {
        let mut json = json!(tuning);
        let problems: Vec<_> = tuning.diagnostics.iter().chain(written.as_ref().err()).cloned().collect();
        json["diagnostics"] = json!(all_problems(&engine, &problems));
        json["written"] = json!(written.clone().ok().flatten().unwrap_or_default());
        say_json(&json);
        return written.map(drop);
    }
    match written?.as_deref() {
        Some([]) => say("The files have this value already."),
        Some(files) => say(paint(GOOD, format!("Wrote {}", files.join(" and ")))),
        None => {}
    }
    status(paint(DIM, format!("{seconds:.2} s")));
    Ok(())
}

fn win_rate(rate: f64) -> String {
    percent(rate, 2)
}

fn gain(gain: f64) -> String {
    points(gain, 2)
}

fn print(args: &Args, tuning: &Tuning) {
    let (name, words): (_, fn(f64) -> String) = if tuning.win.is_some() { ("win", win_rate) } else { ("gain", gain) };
    let aside = format!("target {}, seed {}", words(tuning.target), tuning.seed);
    match &args.teams() {
        Some(teams) => title(teams, &aside),
        None if args.target.is_some() => say(format!("{}  {}\n", paint(BOLD, "Random teams"), paint(DIM, aside))),
        None => say(format!("{}  {}\n", paint(BOLD, "Random teams, to the rarity's median gain"), paint(DIM, aside))),
    }

    let error = |error: f64| paint(DIM, format!("±{:.2}", error * 100.0));
    let axis = Axis::around(tuning.probes.iter().map(|probe| probe.interval), tuning.target);
    let labels = axis.labels(|end| if tuning.win.is_some() { percent(end, 0) } else { points(end, 0) });
    let mut rows = vec![titles("Tried", &[name, "", &labels])];
    for Probe { value, result, interval, .. } in &tuning.probes {
        let style = if *value == tuning.value { BOLD } else { PLAIN };
        rows.push(vec![
            paint(style, value),
            paint(style, words(*result)),
            error(interval.error()),
            axis.row(*result, *interval),
        ]);
    }
    table(2, ">>><", &rows);

    let lead = if tuning.verdict == Verdict::OutOfReach { "At best: " } else { "" };
    let was = paint(DIM, format!("was {}", tuning.previous_text));
    say(format!("\n{lead}{}  {was}", paint(BOLD, format!("{} = {}", tuning.key, tuning.text))));
    let fresh = words(tuning.win.or(tuning.gain).unwrap_or_default());
    let how = paint(DIM, format!("{} battles, --seed {}", number(tuning.battles as f64, 0), tuning.fresh_seed));
    say(format!("  On fresh seeds: {name} {fresh} {}  {how}", error(tuning.interval.error())));
    let (low, high) = (tuning.value_interval.low, tuning.value_interval.high);
    if tuning.verdict == Verdict::Reached && high > low {
        // Enough to show the first two digits of the interval's width.
        let decimals = (1.0 - (high - low).log10().floor()).max(0.0) as usize;
        say(format!("  The exact answer is from {} to {}", number(low, decimals), number(high, decimals)));
    }
}

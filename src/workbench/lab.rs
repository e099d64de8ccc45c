//! The long work of the Balance view: rankings, sweeps and searches, each in the background.

use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::balance::{Notation, Numbers};
use crate::content::unknown_item;
use crate::engine::Address;
use crate::lab::{Interval, Probe, Sweep, SweepPoint, TuneOptions};
use crate::rpc::{Error, Job, JobState, Jobs};
use crate::{BalanceOptions, Diagnostic, Engine, Id, Matchup, Result, SimOptions};

pub(super) struct Lab {
    engine: Engine,
    jobs: Jobs<Progress, Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Start {
    job: String,
    lease_ms: u64,
    request: Request,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    task: Task,
    /// A task that is not for teams takes its other terms from this.
    matchup: Matchup,
    /// In all for a ranking, and else for each value.
    battles: Option<NonZeroU64>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
enum Task {
    Rank {
        kind: String,
    },
    /// `range` is `FROM..TO:STEP`.
    Sweep {
        key: String,
        range: String,
    },
    Tune {
        key: String,
        target: f64,
        range: Option<String>,
    },
    /// Without a target, to the median gain of the skill's rarity.
    TuneGain {
        key: String,
        target: Option<f64>,
        range: Option<String>,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Poll {
    job: String,
    #[serde(default)]
    timeout_ms: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Number {
    key: String,
}

#[derive(Clone, Default, Serialize)]
pub(super) struct Progress {
    done: u64,
    total: u64,
    /// The values that have been measured so far.
    points: Vec<Point>,
}

/// What one value of a key came to.
#[derive(Clone, Serialize)]
struct Point {
    value: f64,
    text: String,
    /// The win rate, or the gain.
    result: f64,
    interval: Interval,
    battles: u64,
}

type LabJob = Arc<Job<Progress, Value>>;
type Work = Box<dyn FnOnce(LabJob) -> Result<Value> + Send>;

impl Lab {
    pub fn new(engine: Engine) -> Lab {
        let unknown = |name: &str| Diagnostic::error(format!("no job is named `{name}`")).with_code("no_job");
        Lab { engine, jobs: Jobs::new(unknown) }
    }

    /// What can be refused without a battle is refused here, so that the page keeps the result that it has.
    pub fn start(&self, Start { job, lease_ms, request }: Start) -> Result<(), Error> {
        let Request { task, matchup, battles } = request;
        let battles = battles.map(NonZeroU64::get);
        let work = match task {
            Task::Rank { kind } => self.ranking(&kind, &matchup, battles)?,
            Task::Sweep { key, range } => self.sweep(&key, &range, matchup, battles)?,
            Task::Tune { key, target, range } => {
                self.check_matchup(&matchup)?;
                let options = tune_options(Some(target), range, &matchup, battles)?;
                search(self.engine.clone(), key, options, Some(matchup))?
            }
            Task::TuneGain { key, target, range } => {
                let options = tune_options(target, range, &matchup, battles)?;
                search(self.engine_for(&matchup)?, key, options, None)?
            }
        };
        self.jobs.start(job, Some(Duration::from_millis(lease_ms)), work)
    }

    pub fn poll(&self, Poll { job, timeout_ms }: Poll) -> Result<JobState<Progress, Value>, Error> {
        self.jobs.poll(&job, Duration::from_millis(timeout_ms))
    }

    pub fn stop(&self, Poll { job, .. }: Poll) -> Result<JobState<Progress, Value>, Error> {
        self.jobs.stop(&job)
    }

    /// The number that `KIND.ID.KEY` holds now, and whose it is.
    pub fn number(&self, Number { key }: Number) -> Result<Value, Error> {
        let library = self.engine.library();
        let address = Address::of(&library, &key)?;
        let meta = address.entry(&library)?.meta();
        let knob = self.engine.knob(&key)?;
        Ok(json!({
            "kind": address.kind,
            "id": meta.id(),
            "name": meta.name,
            "value": knob.present,
            "text": knob.notation.write(knob.present),
            "is_whole": knob.numbers != Numbers::Any,
            "formula": if let Notation::AddedTo(formula) = &knob.notation { Some(formula) } else { None },
        }))
    }

    fn check_matchup(&self, matchup: &Matchup) -> Result<()> {
        self.engine.simulation(matchup, 0).map(drop)
    }

    /// Random teams fight by the engine's rules, so other rules need an engine of their own.
    fn engine_for(&self, matchup: &Matchup) -> Result<Engine> {
        let Some(rules) = &matchup.rules else { return Ok(self.engine.clone()) };
        let library = self.engine.library();
        let rulesets = library.registry.table_of("ruleset");
        let entry = rulesets.entry(rules).ok_or_else(|| unknown_item("ruleset", rules, rulesets))?;
        let mut options = self.engine.options().clone();
        options.rules = Some(Id::clone(entry.meta().id()));
        Ok(self.engine.trial(options))
    }

    fn ranking(&self, kind: &str, terms: &Matchup, matchups: Option<u64>) -> Result<Work> {
        let engine = self.engine_for(terms)?;
        let mut options = BalanceOptions::default().kind(kind).seed(terms.seed.unwrap_or(0));
        if let Some(matchups) = matchups {
            options = options.matchups(matchups);
        }
        if let Some(mode) = terms.mode {
            options = options.mode(mode);
        }
        if let Some(policy) = &terms.attacker_policy {
            options = options.attacker_policy(policy);
        }
        if let Some(policy) = &terms.defender_policy {
            options = options.defender_policy(policy);
        }
        Ok(Box::new(move |job| Ok(json!(engine.balance(&options.on_progress(counter(job)))?))))
    }

    fn sweep(&self, key: &str, range: &str, matchup: Matchup, battles: Option<u64>) -> Result<Work> {
        self.check_matchup(&matchup)?;
        let engine = self.engine.clone();
        let mut sweep: Sweep = format!("{key}={range}").parse()?;
        sweep.notation = engine.knob(key)?.notation;
        let mut options = SimOptions::default();
        if let Some(battles) = battles {
            options = options.battles(battles);
        }
        Ok(Box::new(move |job| {
            let options = options.on_progress(counter(job.clone()));
            let sweep = sweep.on_point(move |point| job.update(|progress| progress.points.push(Point::of(&point))));
            let report = engine.sweep(&sweep, &matchup, &options)?;
            let points: Vec<Point> = report.sweep.iter().map(Point::of).collect();
            Ok(json!({ "points": points, "diagnostics": report.diagnostics }))
        }))
    }
}

fn tune_options(
    target: Option<f64>,
    range: Option<String>,
    terms: &Matchup,
    battles: Option<u64>,
) -> Result<TuneOptions> {
    let mut options = TuneOptions::default().seed(terms.seed.unwrap_or(0));
    if let Some(target) = target {
        options = options.target(target);
    }
    if let Some(range) = range {
        options = options.range(range.parse()?);
    }
    if let Some(battles) = battles {
        options = options.battles(battles);
    }
    Ok(options)
}

/// For the win rate of the teams, or without any for the skill's gain.
fn search(engine: Engine, key: String, options: TuneOptions, teams: Option<Matchup>) -> Result<Work> {
    let notation = engine.knob(&key)?.notation;
    let point = move |Probe { value, result, interval, battles }| Point {
        value,
        text: notation.write(value),
        result,
        interval,
        battles,
    };
    Ok(Box::new(move |job| {
        let options = options.on_progress(counter(job.clone()));
        let point_so_far = point.clone();
        let options = options.on_probe(move |probe| job.update(|progress| progress.points.push(point_so_far(probe))));
        let tuning = match &teams {
            Some(matchup) => engine.tune(&key, matchup, &options)?,
            None => engine.tune_gain(&key, &options)?,
        };
        let points: Vec<Point> = tuning.probes.iter().copied().map(point).collect();
        let mut report = json!(tuning);
        report["points"] = json!(points);
        Ok(report)
    }))
}

fn counter(job: LabJob) -> impl Fn(u64, u64) -> ControlFlow<()> + Send + Sync {
    move |done, total| {
        job.update(|progress| {
            progress.done = done;
            progress.total = total;
        })
    }
}

impl Point {
    fn of(SweepPoint { value, text, report }: &SweepPoint) -> Point {
        let interval = report.intervals.win;
        Point { value: *value, text: text.clone(), result: report.win, interval, battles: report.battles }
    }
}

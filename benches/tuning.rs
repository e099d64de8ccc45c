//! How long a designer waits: for `tune`, and from a save to the change that it makes to a win rate.
//!
//! Each figure is given by the clock and as processor time, which a busy machine disturbs less.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use skillforge::lab::{TuneOptions, Verdict};
use skillforge::{Engine, Matchup, Session, SimOptions};

type Failure = Box<dyn std::error::Error>;

const ROUNDS: u64 = 9;
/// The change is wanted to within three points.
const ERROR: f64 = 0.03;
/// Enough for that, even if an edit changes the luck of every battle.
const BATTLES: u64 = 2_500;
/// An interval from fewer battles than this is not trusted.
const FEWEST_BATTLES: u64 = 200;

struct Timer(Instant, ProcessTime);

#[derive(Default)]
struct Times {
    clock: Vec<Duration>,
    processor: Vec<Duration>,
}

impl Times {
    fn add(&mut self, Timer(clock, processor): Timer) {
        self.clock.push(clock.elapsed());
        self.processor.push(processor.elapsed());
    }

    fn summary(mut self) -> String {
        self.clock.sort();
        self.processor.sort();
        let middle = self.clock.len() / 2;
        let worst = self.clock[self.clock.len() - 1];
        format!("median {:.2?}, worst {worst:.2?}, processor {:.2?}", self.clock[middle], self.processor[middle])
    }
}

fn start() -> Timer {
    Timer(Instant::now(), ProcessTime::now())
}

fn teams(attacker: &str, defender: &str) -> Matchup {
    Matchup::new(attacker.split(','), defender.split(','))
}

/// Loading the shipped mods is part of the time, as it is for the command.
fn tune(name: &str, key: &str, matchup: &Matchup) -> Result<(), Failure> {
    let mut times = Times::default();
    let mut reached = 0;
    for seed in 0..ROUNDS {
        let timer = start();
        let engine = Engine::builder().shipped_mods().load();
        let tuning = engine.tune(key, matchup, &TuneOptions::default().target(0.55).seed(seed))?;
        times.add(timer);
        reached += u64::from(tuning.verdict == Verdict::Reached);
    }
    println!("tune, {name}: {}; reached in {reached} of {ROUNDS}", times.summary());
    Ok(())
}

/// Does what `sim --watch -n 2500` does, and stops when the change is known well enough.
fn save(name: &str, kind: &str, patch: &str) -> Result<(), Failure> {
    let mut times = Times::default();
    let mut last = None;
    for seed in 0..ROUNDS {
        let folder = tempfile::tempdir()?;
        std::fs::create_dir(folder.path().join("patches"))?;
        let engine = Engine::builder().shipped_mods().mods_dir(folder.path()).watch(true).load();
        let matchup = teams("brenna,kestrel,ilyra", "grukk,cutthroat,marsh_witch").seed(seed);
        let simulation = || engine.open(&mut Session::new(0)).simulation(&matchup);
        let before = simulation()?.remembering();
        before.run(&SimOptions::default().battles(BATTLES));

        let timer = start();
        std::fs::write(folder.path().join(format!("patches/{kind}.json")), patch)?;
        engine.wait_for_reload(Duration::from_secs(10)).filter(|reload| reload.applied).ok_or("no reload")?;
        let options = SimOptions::default().battles(BATTLES).on_estimate(|estimate| {
            let is_known = estimate.battles >= FEWEST_BATTLES && estimate.interval.error() <= ERROR;
            if is_known { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        last = Some(simulation()?.compare(&before, &options));
        times.add(timer);
    }
    let last = last.filter(|last| last.difference.intervals.win.error() <= ERROR).ok_or("not known well enough")?;
    let (from, change) = (last.baseline.win * 100.0, last.difference.win * 100.0);
    println!(
        "save to ±3, {name}: {}; {change:+.1} from {from:.1}% in {} battles",
        times.summary(),
        last.report.battles
    );
    Ok(())
}

fn main() -> Result<(), Failure> {
    tune("one against one", "character.mira.Power", &teams("mira", "old_knight"))?;
    let five_a_side = teams("mira,agott,coco,himmel,tohru", "old_knight,frieren,kyo,agott,coco");
    tune("five against five", "character.mira.Power", &five_a_side)?;
    save("a unit's health", "character", r#"[{ "Id": "grukk", "Health": 90 }]"#)?;
    save("an ability's damage", "ability", r#"[{ "Id": "ember_dart", "Damage": "[1d6]+INT+2" }]"#)?;
    save("a stat that orders turns", "character", r#"[{ "Id": "kestrel", "REFLEX": 5 }]"#)
}

//! Loads 100 mods with 10,000 skills and 1,000 scripts, and a tenth of that. Time and memory may grow 12-fold.
//!
//! Each load runs in a process of its own, so that its peak memory is its own.

mod generated;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use generated::{SCRIPTS_PER_MOD, SKILLS_PER_MOD, write_mod};
use skillforge::Engine;

/// Each figure is from the best of this many, and the two sizes take turns, so that a busy moment spoils no ratio.
const RUNS: usize = 11;

/// Only Linux tells this without a dependency.
fn peak_megabytes() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}

fn load_once(directory: &str) {
    let start = Instant::now();
    let engine = Engine::builder().mods_dir(directory).load();
    let (seconds, megabytes) = (start.elapsed().as_secs_f64(), peak_megabytes());
    assert!(engine.diagnostics().is_empty(), "{:#?}", engine.diagnostics());
    assert_eq!(engine.list("skill").unwrap().len(), engine.mods().len() * SKILLS_PER_MOD);
    println!("{seconds} {}", megabytes.unwrap_or(f64::NAN));
}

/// The seconds and megabytes of one load.
fn load_in_child(directory: &Path) -> (f64, f64) {
    let output = Command::new(std::env::current_exe().unwrap()).arg("--load").arg(directory).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let figures = String::from_utf8(output.stdout).unwrap();
    let (seconds, megabytes) = figures.trim().split_once(' ').unwrap();
    (seconds.parse().unwrap(), megabytes.parse().unwrap())
}

fn main() {
    if let Some(directory) = std::env::args().skip_while(|argument| argument != "--load").nth(1) {
        return load_once(&directory);
    }
    let mut sizes = [10, 100].map(|mods| {
        let directory = tempfile::tempdir().unwrap();
        (0..mods).for_each(|number| write_mod(directory.path(), number));
        (mods, directory, (f64::MAX, 0.0))
    });
    for _ in 0..RUNS {
        for (_, directory, best) in &mut sizes {
            *best = std::cmp::min_by(*best, load_in_child(directory.path()), |a, b| a.0.total_cmp(&b.0));
        }
    }
    let [tenth, full] = sizes.map(|(mods, _, (seconds, megabytes))| {
        let (skills, scripts) = (mods * SKILLS_PER_MOD, mods * SCRIPTS_PER_MOD);
        println!("{mods} mods, {skills} skills, {scripts} scripts: {:.0} ms, peak {megabytes:.0} MB", seconds * 1e3);
        (seconds, megabytes)
    });
    println!("ten times the content: {:.1} times the time, {:.1} times the memory", full.0 / tenth.0, full.1 / tenth.1);
}

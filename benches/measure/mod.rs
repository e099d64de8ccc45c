//! What the benchmarks share: timing, the process's own figures, and the reference's speed on this machine.
#![allow(dead_code)]

use std::process::Command;
use std::time::{Duration, Instant};

const ROUNDS: usize = 40;

/// The best of each rate over many rounds. The rates take turns, so that a busy spell spoils no ratio.
pub fn best_rates<const N: usize>(mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    (0..ROUNDS).map(|_| round()).fold([0.0; N], |best, rates| std::array::from_fn(|at| best[at].max(rates[at])))
}

/// Calls a second, over a twentieth of a second.
pub fn rate(mut work: impl FnMut()) -> f64 {
    let (start, mut calls) = (Instant::now(), 0u32);
    while start.elapsed() < Duration::from_millis(50) {
        (0..100).for_each(|_| work());
        calls += 100;
    }
    f64::from(calls) / start.elapsed().as_secs_f64()
}

/// What Python prints for these arguments. `SKILLFORGE_PYTHON` names the interpreter.
pub fn python(arguments: &[&str]) -> Option<String> {
    let output = Command::new(std::env::var_os("SKILLFORGE_PYTHON").unwrap_or("python3".into()))
        .args(arguments)
        .output()
        .ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Battles a second of the clash rules in plain Python, if `SKILLFORGE_SHARED` has that script.
pub fn reference_rate() -> Option<f64> {
    let script = format!("{}/reference/clash.py", std::env::var("SKILLFORGE_SHARED").ok()?);
    serde_json::from_str::<serde_json::Value>(&python(&[&script, "-n", "2000"])?).ok()?["battles_per_second"].as_f64()
}

/// A figure in kilobytes from Linux's `/proc/self/status`, such as `VmRSS`, in megabytes.
pub fn megabytes(field: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(field))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1024.0)
}

/// The CPU time that this process's threads have used, on Linux.
pub fn cpu_time() -> Option<Duration> {
    let of_thread = |thread: std::fs::DirEntry| {
        std::fs::read_to_string(thread.path().join("schedstat")).ok()?.split(' ').next()?.parse::<u64>().ok()
    };
    Some(Duration::from_nanos(std::fs::read_dir("/proc/self/task").ok()?.flatten().filter_map(of_thread).sum()))
}

/// The instructions of one repeat of this benchmark's own work, by valgrind. `None` without that.
///
/// `arguments` gives what makes the benchmark do so many repeats and nothing else. Two runs are compared, so that
/// starting up counts for nothing.
pub fn instructions(repeats: u64, arguments: impl Fn(u64) -> Vec<String>) -> Option<u64> {
    let count = |repeats| {
        let mut valgrind = Command::new("valgrind");
        valgrind.args(["--tool=callgrind", "--callgrind-out-file=/dev/null"]).arg(std::env::current_exe().ok()?);
        let report = String::from_utf8(valgrind.args(arguments(repeats)).output().ok()?.stderr).ok()?;
        report.split_once("Collected : ")?.1.lines().next()?.parse::<u64>().ok()
    };
    Some(count(2 * repeats)?.checked_sub(count(repeats)?)? / repeats)
}

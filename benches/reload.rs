//! Hot reload with the shipped mods: the time from save to result, CPU while idle, and memory over 1,000 reloads.

mod measure;

use std::time::{Duration, Instant};

use skillforge::{Engine, Fighter, Matchup, Session};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let save = |factor: u32| {
        std::fs::write(
            folder.path().join("surge.lua"),
            format!("return {{ get_power_modifier = function() return {factor} end }}"),
        )
    };
    let engine = Engine::builder().shipped_mods().mods_dir(folder.path()).watch(true).load();
    let matchup =
        Matchup::new([Fighter::new("a").stat("Power", 1.0).skill("surge")], [Fighter::new("b").stat("Power", 1.0)]);
    let mut session = Session::new(1);

    let mut times = Vec::new();
    for factor in 2..23 {
        let start = Instant::now();
        save(factor)?;
        engine.wait_for_reload(Duration::from_secs(10)).ok_or("no reload")?;
        let report = engine.open(&mut session).battle(&matchup)?;
        times.push(start.elapsed());
        assert_eq!(report.explanation.units[0].terms[0].value, f64::from(factor));
    }
    times.sort();
    println!(
        "save to new result, settling included: median {:.0?}, worst {:.0?}",
        times[times.len() / 2],
        times[times.len() - 1]
    );

    let before = measure::cpu_time();
    assert!(engine.wait_for_reload(Duration::from_secs(3)).is_none());
    before
        .zip(measure::cpu_time())
        .into_iter()
        .for_each(|(before, after)| println!("CPU time in 3 s of watching: {:.2?}", after - before));

    engine.set_watching(false)?;
    for count in 1..=1000 {
        save(count)?;
        assert!(engine.reload().applied);
        engine.open(&mut session).battle(&matchup)?;
        if let Some(megabytes) = measure::megabytes("VmRSS").filter(|_| [100, 500, 1000].contains(&count)) {
            println!("resident after {count} reloads: {megabytes:.1} MB");
        }
    }
    Ok(())
}

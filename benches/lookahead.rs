//! How much better `lookahead` plays than the policy that it meets, in mirror matches, and how long that takes.

use std::path::Path;
use std::time::Instant;

use skillforge::{Engine, Matchup, Result, Session, SimOptions};

const BATTLES: u64 = 200;
/// The other policies are quick, so their rate can be known well.
const BASELINE_BATTLES: u64 = 5_000;

fn win_percent(engine: &Engine, matchup: &Matchup, battles: u64) -> Result<f64> {
    let report = engine.open(&mut Session::new(1)).simulation(matchup)?.run(&SimOptions::default().battles(battles));
    assert!(report.diagnostics.is_empty(), "{:?}", report.diagnostics);
    Ok(report.win * 100.0)
}

fn mirror_match(engine: &Engine, team: &str, opponent: &str) -> Result<()> {
    let matchup = Matchup::new(team.split(','), team.split(',')).policy(opponent).seed(1);
    let baseline = win_percent(engine, &matchup, BASELINE_BATTLES)?;
    let start = Instant::now();
    let looking_ahead = win_percent(engine, &matchup.attacker_policy("lookahead"), BATTLES)?;
    let seconds = start.elapsed().as_secs_f64();
    println!("{team}: {opponent} wins {baseline:.1}%, lookahead {looking_ahead:.1}%; {BATTLES} take {seconds:.0} s");
    Ok(())
}

fn main() -> Result<()> {
    let arena = Engine::builder().shipped_mods().load();
    for team in ["brenna,kestrel", "ilyra,osric", "grukk,cutthroat"] {
        mirror_match(&arena, team, "default")?;
    }
    let game = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/games/menagerie");
    mirror_match(&Engine::builder().mods_dir(game).load(), "cinderkit,puddlejaw,thistlehog", "random")
}

//! Outcome rates and mean totals against two other implementations, within four standard errors.

use std::process::Command;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};
use skillforge::{Engine, Fighter, Matchup, Session};

use crate::case::STARDUST;
use crate::support::{self, Folder};

const LIVE_RATES: &str = include_str!("../cases/stardust-live-rates.json");
const REFERENCE_SKILLS: &str = "surge berserk golden_egg lucky_7 joker amber_sun eternity feline_fealty ephemerality \
    guard kamikaze onyx_moon queen_of_the_zodiacs entwined_souls revive almighty balance";
const PARTNERS: [&str; 6] = ["agott", "himmel", "tohru", "frieren", "coco", "kyo"];

/// Battles for each matchup. `SKILLFORGE_BATTLES` asks for a sharper comparison.
fn battles(usual: u64) -> u64 {
    std::env::var("SKILLFORGE_BATTLES").map_or(usual, |count| count.parse().unwrap())
}

fn matchup(written: &Value) -> Matchup {
    let fighter = |unit: &Value| {
        let stats = json!({ "Power": unit["Power"], "DupeLevel": unit["DupeLevel"].as_u64().unwrap_or(0) });
        serde_json::from_value::<Fighter>(json!({ "id": unit["Id"], "stats": stats, "skills": unit["Skills"] }))
            .unwrap()
    };
    let team = |side: &str| written[side].as_array().unwrap().iter().map(fighter);
    Matchup::new(team("attacker"), team("defender")).seed(1)
}

/// The figures of a matchup that are more than four standard errors from those `measured` elsewhere.
fn disagreements(engine: &Engine, written: &Value, measured: &Value, battles: u64) -> Vec<String> {
    let report = engine.open(&mut Session::new(1)).simulate(&matchup(written), battles).unwrap();
    assert!(report.diagnostics.is_empty(), "{:#?}", report.diagnostics);
    let theirs = |key: &str| measured[key].as_f64().unwrap();
    let (n, m) = (report.battles as f64, theirs("battles"));
    let rates = [("win", report.win), ("draw", report.draw), ("loss", report.loss)].map(|(key, ours)| {
        let pooled = (ours * n + theirs(key) * m) / (n + m);
        (key, ours, (pooled * (1.0 - pooled)).sqrt())
    });
    let means = [
        ("mean_attacker_total", report.mean_attacker_total, theirs("sd_attacker_total")),
        ("mean_defender_total", report.mean_defender_total, theirs("sd_defender_total")),
    ];
    // The millionth allows for rounding where nothing is random.
    let allowed = |deviation: f64| 4.0 * deviation * (1.0 / n + 1.0 / m).sqrt() + 1e-6;
    (rates.into_iter().chain(means))
        .filter(|&(key, ours, deviation)| (ours - theirs(key)).abs() > allowed(deviation))
        .map(|(key, ours, _)| format!("{key} is {ours}, not {}, in {written}", theirs(key)))
        .collect()
}

fn live_cases() -> Vec<Value> {
    serde_json::from_str(LIVE_RATES).unwrap()
}

#[test]
fn the_live_mod_gives_the_live_games_rates() {
    let mods = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mods");
    let engine = Engine::builder().shipped_mods().mods_dir(mods).load();
    assert!(engine.diagnostics().is_empty(), "{:#?}", engine.diagnostics());
    let found: Vec<String> =
        live_cases().iter().flat_map(|case| disagreements(&engine, case, case, battles(3000))).collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn without_the_live_mod_the_rates_differ() {
    let benchmark = &live_cases()[0];
    assert!(!disagreements(&STARDUST, benchmark, benchmark, 3000).is_empty());
}

/// Teams of two to five, with up to two skills a unit and often a partner.
fn random_matchup(random: &mut Xoshiro256PlusPlus) -> Value {
    let skills: Vec<&str> = REFERENCE_SKILLS.split_whitespace().collect();
    let size = random.random_range(2..=5);
    let mut unit = || {
        let id = if random.random_bool(0.7) { PARTNERS.choose(random).unwrap() } else { "extra" };
        let held: Vec<_> = (0..random.random_range(1..=2)).map(|_| skills.choose(random).unwrap()).collect();
        let (power, dupes) = (random.random_range(6000..10000), random.random_range(0..13));
        json!({ "Id": id, "Power": power, "DupeLevel": dupes, "Skills": held })
    };
    let mut team = || (0..size).map(|_| unit()).collect::<Vec<_>>();
    json!({ "attacker": team(), "defender": team() })
}

#[test]
#[ignore = "runs reference/clash.py from SKILLFORGE_SHARED"]
fn rates_agree_with_the_reference() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let benchmark = live_cases().swap_remove(0);
    let matchups: Vec<Value> = [benchmark].into_iter().chain((0..30).map(|_| random_matchup(&mut random))).collect();
    for skill in REFERENCE_SKILLS.split_whitespace() {
        assert!(json!(matchups).to_string().contains(skill), "no matchup has {skill}");
    }
    let folder = Folder::with(&[]);
    let compare = |written: &Value| {
        folder.write("matchup.json", written.to_string());
        let mut python = Command::new("python3");
        python.arg(support::shared().join("reference/clash.py")).arg(folder.path("matchup.json"));
        let output = support::Output::from(python.args(["-n", &battles(3000).to_string()]).output().unwrap());
        disagreements(&STARDUST, written, &output.json(), battles(1000))
    };
    let found: Vec<String> = matchups.iter().flat_map(compare).collect();
    assert!(found.is_empty(), "{}", found.join("\n"));
}

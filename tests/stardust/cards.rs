//! The mod as a whole: its cards' texts, its own scenarios, and the demo.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value;
use skillforge::{BalanceOptions, Engine, Event, Fighter, Matchup, Mode, Rarity, Session};

use crate::case::STARDUST;
use crate::{named, others, support};

const COLLECTION: &str = include_str!("../../mods/stardust/tests/collection.scenario");

fn skills(language: &str) -> Vec<Value> {
    let engine = Engine::builder().shipped_mods().disable("arena").disable("kingdom").language(language).load();
    assert!(engine.diagnostics().is_empty(), "{:#?}", engine.diagnostics());
    engine.list("skill").unwrap()
}

fn text<'a>(skill: &'a Value, key: &str) -> &'a str {
    skill[key].as_str().unwrap_or_default()
}

#[test]
fn there_are_seventy_skills_each_described_and_tested() {
    let skills = skills("en");
    assert!(skills.len() >= 70);
    for skill in &skills {
        let (id, description) = (text(skill, "Id"), text(skill, "Description"));
        assert!(description.ends_with('.') && !description.contains('{'), "{id}: {description}");
        let tested = named::TESTED.contains(&id) || others::TESTED.contains(&id);
        assert!(tested || COLLECTION.contains(&format!("skill_id={id}\n")), "{id} has no test");
    }
}

#[test]
fn every_named_skill_is_translated_with_the_same_numbers() {
    let numbers = |skill: &Value| {
        let parts = text(skill, "Description").split(|c: char| !c.is_ascii_digit());
        parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(named::TESTED.len(), 21);
    for (english, russian) in skills("en").iter().zip(&skills("ru")) {
        if named::TESTED.contains(&text(english, "Id")) {
            assert!(!text(russian, "Name").is_ascii() && !text(russian, "Description").is_ascii(), "{russian}");
            assert_eq!(numbers(english), numbers(russian));
        }
    }
}

#[test]
fn no_mix_of_skills_makes_a_script_fail() {
    let (skills, mut random) = (skills("en"), Xoshiro256PlusPlus::seed_from_u64(1));
    for seed in 0..600 {
        let mut team = || {
            let mut team = Vec::new();
            for _ in 0..random.random_range(1..=4) {
                team.extend(random.random_bool(0.2).then(|| Fighter::character("")));
                let id = ["coco", "kyo", "agott", "tohru"].choose(&mut random).unwrap();
                let unit = Fighter::new(id).stat("Power", f64::from(random.random_range(0..4) * 3000));
                team.push(skills.sample(&mut random, 3).fold(unit, |unit, skill| unit.skill(text(skill, "Id"))));
            }
            team
        };
        let matchup = Matchup::new(team(), team()).seed(seed);
        let report = STARDUST.open(&mut Session::new(1)).battle(&matchup).unwrap();
        assert!(report.diagnostics.is_empty(), "{matchup:?}\n{:#?}", report.diagnostics);
    }
}

/// So few matchups tell only every other tier apart. `skillforge balance` shows all five.
#[test]
fn rarer_skills_add_more_to_a_win_rate() {
    let report = STARDUST.balance(&BalanceOptions::default().only_mod("stardust").mode(Mode::Clash).matchups(1500));
    let tiers = report.unwrap().rarities;
    let medians = [Rarity::Common, Rarity::Rare, Rarity::Legendary]
        .map(|rarity| tiers.iter().find(|tier| tier.rarity == rarity).unwrap().median);
    assert!(medians[0] < medians[1] && medians[1] < medians[2], "{medians:?}");
}

#[test]
fn the_mods_own_scenarios_pass() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/mods/stardust/tests")).unwrap() {
        let scenario = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let events = support::play(Engine::builder().shipped_mods(), &scenario);
        assert!(events.iter().any(|event| matches!(event, Event::Expectation { passed: true, .. })));
    }
}

#[test]
fn the_demo_shows_a_total_a_silence_and_a_retry() {
    let output = support::Folder::with(&[]).run("run --json");
    assert_eq!(output.status, Some(0), "{}", output.stderr);
    let types: Vec<Value> = output.lines().iter().map(|event| event["type"].clone()).collect();
    for wanted in ["skill_granted", "collection_changed", "suppressed", "retry", "run_ended"] {
        assert!(types.contains(&wanted.into()), "no {wanted} in {types:?}");
    }
}

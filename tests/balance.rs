//! `balance` and its library API.

mod support;

use std::ops::ControlFlow;

use skillforge::lab::{Outlier, SkillGain};
use skillforge::{BalanceOptions, BalanceReport, Engine, Limits, Mode, Rarity};
use support::Folder;

const BOOST: (&str, &str) =
    ("behaviors/boost.lua", "return { get_power_modifier = function(self) return self.value end }");

/// Skills that multiply their holder's power, each with its id, factor and rarity.
fn boosts(skills: &[(&str, f64, &str)]) -> String {
    let item = |(id, factor, rarity): &(&str, f64, &str)| serde_json::json!({ "Id": id, "Behavior": "boost", "Value": factor, "Rare": rarity });
    serde_json::json!({ "Kind": "skill", "Items": skills.iter().map(item).collect::<Vec<_>>() }).to_string()
}

fn ordinary_and_broken() -> String {
    boosts(&[("a", 1.02, "Common"), ("b", 1.03, "Common"), ("c", 1.04, "Common"), ("broken", 3.0, "Common")])
}

fn rank(files: &[(&str, &str)], options: BalanceOptions) -> BalanceReport {
    let report = support::engine(files).balance(&options).unwrap();
    assert!(report.diagnostics.is_empty(), "{:?}", report.diagnostics);
    report
}

fn row<'a>(report: &'a BalanceReport, id: &str) -> &'a SkillGain {
    report.skills.iter().find(|row| row.id == id).unwrap()
}

/// Within twice the interval's error, which is four standard errors.
#[track_caller]
fn assert_gain(row: &SkillGain, expected: f64) {
    assert!((row.gain.unwrap() - expected).abs() < 2.0 * row.interval.unwrap().error(), "expected {expected}: {row:?}");
}

#[test]
fn an_overpowered_skill_comes_first_and_is_the_only_outlier() {
    let report = rank(&[BOOST, ("skills.json", &ordinary_and_broken())], BalanceOptions::default().matchups(1_000));
    let outliers: Vec<_> = report.skills.iter().filter_map(|row| Some((row.id.as_str(), row.outlier?))).collect();
    assert_eq!((report.skills[0].id.as_str(), outliers), ("broken", vec![("broken", Outlier::Strong)]));
    assert!(report.pairs[0].skills.iter().any(|id| id == "broken"));
}

#[test]
fn an_overpowered_skill_stands_out_among_the_shipped_ones() {
    let skills = boosts(&[("broken", 8.0, "Common")]);
    let engine =
        support::clean(Engine::builder().shipped_mods().mod_files("test", [BOOST, ("skills.json", &skills)]).load());
    let report = engine.balance(&BalanceOptions::default().mode(Mode::Clash).matchups(1_500).only_mod("test")).unwrap();
    assert_eq!(report.skills.len(), 1);
    assert_eq!(row(&report, "broken").outlier, Some(Outlier::Strong));
}

#[test]
fn gains_in_a_duel_match_the_odds() {
    // Of the 20 cards, one each is a sure win and a sure loss, and the other 18 are even. So against a random card
    // an even one scores a half, the sure win 19.5 of 20 and the sure loss 0.5 of 20.
    let skills = boosts(&[("sure", 2.0, "Epic"), ("idle", 1.0, "Common"), ("doom", 0.5, "Common")]);
    let report = rank(&[BOOST, ("skills.json", &skills)], BalanceOptions::default().team_size(1).matchups(4_000));
    for (id, gain, fired) in [("sure", 0.475, 1.0), ("idle", 0.0, 0.0), ("doom", -0.475, 1.0)] {
        assert_gain(row(&report, id), gain);
        support::assert_near(row(&report, id).fired.unwrap(), fired);
    }
    let tiers: Vec<_> = report.rarities.iter().map(|tier| (tier.rarity, tier.skills, tier.lowest)).collect();
    let gain = |id| row(&report, id).gain.unwrap();
    assert_eq!(tiers, [(Rarity::Common, 2, gain("doom")), (Rarity::Epic, 1, gain("sure"))]);
    assert!(report.pairs.is_empty());
}

#[test]
fn a_skill_is_judged_against_its_own_rarity() {
    let ids = ["a", "b", "c", "d", "e", "f", "g", "h", "dud"];
    let tier = |at| if at < 4 { (1.0, "Common") } else { (if at < 8 { 2.0 } else { 1.0 }, "Legendary") };
    let skills = boosts(&(0..9).map(|at| (ids[at], tier(at).0, tier(at).1)).collect::<Vec<_>>());
    let report = rank(&[BOOST, ("skills.json", &skills)], BalanceOptions::default().team_size(1).matchups(3_000));
    let outliers: Vec<_> = report.skills.iter().filter_map(|row| Some((row.id.as_str(), row.outlier?))).collect();
    assert_eq!(outliers, [("dud", Outlier::Weak)]);
}

#[test]
fn two_skills_that_need_each_other_are_the_best_synergy() {
    let key = "return { get_power_modifier = function(self, ctx)
        for _, ally in ipairs(ctx:allies()) do if ally:has_skill('lock') then return 5 end end end }";
    let skills = boosts(&[("lock", 1.0, "Common"), ("a", 1.05, "Common")]);
    let files = [
        BOOST,
        ("skills.json", &skills),
        ("key.json", r#"{ "Kind": "skill", "Id": "key" }"#),
        ("behaviors/key.lua", key),
    ];
    let report = rank(&files, BalanceOptions::default().team_size(2).matchups(3_000));
    let mut best = report.pairs[0].skills.clone();
    best.sort();
    assert_eq!(best, ["key", "lock"]);
    assert!(report.pairs[0].synergy_interval.low > 0.25, "{:?}", report.pairs[0]);
}

#[test]
fn characters_fight_without_their_own_skills() {
    // If the only character kept its skill, a second copy would add nothing.
    let (skills, hero) =
        (boosts(&[("own", 2.0, "Common")]), r#"{ "Kind": "character", "Id": "hero", "Power": 5, "Skills": ["own"] }"#);
    let files = [BOOST, ("skills.json", &skills), ("hero.json", hero)];
    assert_gain(row(&rank(&files, BalanceOptions::default().team_size(1).matchups(1_000)), "own"), 0.5);
}

#[test]
fn each_skill_is_measured_in_its_own_mode_or_says_why_not() {
    let items = r#"[
        { "Kind": "skill", "Id": "cleave" },
        { "Kind": "skill", "Id": "strong", "Behavior": "boost", "Value": 2 },
        { "Kind": "skill", "Id": "forage", "Behavior": "boost", "Value": 2, "AppliesIn": "expedition" },
        { "Kind": "ability", "Id": "punch", "Damage": "1d10" },
        { "Kind": "ruleset", "Id": "default", "Initiative": "1d100" },
        { "Kind": "character", "Id": "brawler", "Health": 20, "Abilities": ["punch"] }
    ]"#;
    let cleave = "return { modify_damage_dealt = function(self, ctx, amount) return amount * 20 end }";
    let files = [BOOST, ("all.json", items), ("behaviors/cleave.lua", cleave)];
    let options = BalanceOptions::default().team_size(1).matchups(500);
    let report = rank(&files, options.clone());
    for (id, mode) in [("strong", Mode::Clash), ("cleave", Mode::Encounter)] {
        assert_eq!(row(&report, id).mode, Some(mode));
        assert!(row(&report, id).gain.unwrap() > 0.3, "{report:?}");
    }
    assert_eq!(
        (row(&report, "forage").gain, row(&report, "forage").unmeasured),
        (None, Some("takes no part in battles"))
    );
    assert_eq!(row(&rank(&files, options.mode(Mode::Clash)), "cleave").unmeasured, Some("cannot act in a clash"));
}

#[test]
fn an_endless_loop_is_reported_and_the_rest_is_ranked_alike_at_any_thread_count() {
    let mut limits = Limits::default();
    limits.hook_steps = 10_000;
    let (skills, spin) = (ordinary_and_broken(), "return { on_battle_start = function()\n while true do end\nend }");
    let files = [
        BOOST,
        ("skills.json", &skills),
        ("spin.json", r#"{ "Kind": "skill", "Id": "spin" }"#),
        ("behaviors/spin.lua", spin),
    ];
    let engine = support::builder(&files).limits(limits).load();
    let [alone, shared] =
        [1, 5].map(|threads| engine.balance(&BalanceOptions::default().matchups(800).threads(threads)).unwrap());
    assert_eq!(support::json(&alone), support::json(&shared));
    assert_eq!(alone.skills[0].id, "broken");
    assert_eq!(
        alone.diagnostics.iter().map(|error| (error.code(), error.line())).collect::<Vec<_>>(),
        [(Some("budget"), Some(2))]
    );
}

#[test]
fn a_listener_can_stop_the_run_and_bad_options_are_errors() {
    let engine = support::engine(&[BOOST, ("skills.json", &ordinary_and_broken())]);
    let options = BalanceOptions::default().matchups(1 << 40).on_progress(|_, _| ControlFlow::Break(()));
    assert!(engine.balance(&options).unwrap().matchups < 1_000);
    let hint = |options| engine.balance(&options).unwrap_err().hint().unwrap().to_owned();
    assert!(hint(options.clone().only_skill("brokn")).contains("`broken`"));
    assert!(hint(options.clone().only_mod("tesst")).contains("`test`"));
    assert!(hint(options.team_size(501)).contains("smaller"));
}

#[test]
fn the_table_json_and_csv_agree() {
    let folder =
        Folder::with(&[("game/m/behaviors/boost.lua", BOOST.1), ("game/m/skills.json", &ordinary_and_broken())]);
    let balance = |flags: &str| folder.run(&format!("balance --mods game -n 400 --seed 4 {flags}"));
    let (json, text, csv) = (balance("--json").json(), balance(""), balance("--csv").stdout);
    let gain = json["skills"][0]["gain"].as_f64().unwrap();
    assert_eq!((&json["skills"][0]["id"], &json["skills"][0]["outlier"]), (&"broken".into(), &"strong".into()));
    let line = text.stdout.lines().find(|line| line.contains("broken")).unwrap();
    assert!(
        line.contains(&format!("{:+.1}", gain * 100.0)) && line.ends_with(" strong") && line.contains('█'),
        "{line}"
    );
    assert_eq!((text.status, csv.lines().count()), (Some(0), 5));
    assert!(csv.lines().nth(1).unwrap().starts_with(&format!("broken,Broken,m,Common,clash,{gain:.5},")), "{csv}");
    assert_eq!(balance("a --json").json()["skills"].as_array().unwrap().len(), 1);
}

#[test]
fn no_name_becomes_a_formula_in_csv() {
    let names = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "a;=1", "plain, \"quoted\"\nand more"];
    let items: Vec<_> =
        (0..).zip(names).map(|(at, name)| serde_json::json!({ "Id": format!("s{at}"), "Name": name })).collect();
    let skills = serde_json::json!({ "Kind": "skill", "Items": items }).to_string();
    let output = Folder::with(&[("game/m/skills.json", &skills)]).run("balance --mods game --csv");
    let mut reader = csv::Reader::from_reader(output.stdout.as_bytes());
    let cells: Vec<String> = reader.records().map(|record| record.unwrap()[1].to_owned()).collect();
    assert_eq!(cells, ["'=1+1", "'+1", "'-1", "'@SUM(A1)", "'=1", "'=1", "a;'=1", "plain, \"quoted\" and more"]);
}

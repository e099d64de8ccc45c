//! `sim` and its library API. Expected rates are worked out by hand from skills with plain odds.

mod support;

use std::io::{BufRead, BufReader};
use std::ops::ControlFlow;
use std::process::Stdio;

use proptest::prelude::*;
use serde_json::{Value, json};
use skillforge::{Engine, Fighter, Limits, Matchup, Mode, Outcome, Session, SimOptions, SimReport, Simulation};
use support::{Folder, assert_near};

const CHARACTERS: &str = r#"{ "Kind": "character", "Items": [
    { "Id": "gambler", "Power": 100, "Skills": ["gamble"] },
    { "Id": "stubborn", "Power": 100, "Skills": ["gamble", "again"] },
    { "Id": "looper", "Power": 100, "Skills": ["gamble", "spin"] },
    { "Id": "clumsy", "Power": 100, "Skills": ["trip"] },
    { "Id": "wall", "Power": 150 },
    { "Id": "brawler", "Health": 30, "Abilities": ["punch"] }
]}"#;

/// With no variance, a gambler has 200 power in 30% of battles and else 100, so it beats a wall in just those.
const GAME: &[(&str, &str)] = &[
    ("characters.json", CHARACTERS),
    ("rules.json", r#"{ "Kind": "ruleset", "Id": "default", "Variance": [1, 1], "Initiative": "1d20" }"#),
    ("punch.json", r#"{ "Kind": "ability", "Id": "punch", "Damage": "1d10" }"#),
    (
        "skills.json",
        r#"{ "Kind": "skill", "Items": [{ "Id": "gamble", "Value": 0.3 }, { "Id": "again" }, { "Id": "spin" }, { "Id": "trip" }] }"#,
    ),
    (
        "behaviors/gamble.lua",
        "return { get_power_modifier = function(self, ctx) if ctx:chance(self.value) then return 2 end end }",
    ),
    (
        "behaviors/again.lua",
        "return { on_battle_end = function(self, ctx, result)
           if result == 'LOSS' and ctx.attempt < 4 then return 'RETRY' end end }",
    ),
    (
        "behaviors/spin.lua",
        "return { on_battle_start = function(self, ctx)\n  if ctx:chance(0.0005) then while true do end end\nend }",
    ),
    (
        "behaviors/trip.lua",
        "return { get_power_modifier = function(self, ctx)\n  if ctx:chance(0.5) then error('at ' .. ctx:random()) end\n  return 2\nend }",
    ),
];

const LUCK: &str = r#"{ "Items": [{ "Id": "gamble", "Value": 0.4 }] }"#;

fn folder() -> Folder {
    let folder = Folder::with(&[]);
    GAME.iter().for_each(|(path, text)| folder.write(&format!("game/base/{path}"), text));
    folder
}

fn add_luck(folder: &Folder) {
    folder.write("game/luck/manifest.json", r#"{ "depends": ["base"] }"#);
    folder.write("game/luck/patches/skill.json", LUCK);
}

fn simulation(engine: &Engine, attacker: &str, defender: &str) -> Simulation {
    engine.open(&mut Session::new(0)).simulation(&Matchup::new([attacker], [defender]).seed(1)).unwrap()
}

fn run(attacker: &str, defender: &str, battles: u64) -> SimReport {
    simulation(&support::engine(GAME), attacker, defender).run(&SimOptions::default().battles(battles))
}

#[track_caller]
fn assert_rate(found: f64, expected: f64, battles: u64) {
    let error = (expected * (1.0 - expected) / battles as f64).sqrt();
    assert!((found - expected).abs() < 4.0 * error, "expected about {expected}, got {found}");
}

#[test]
fn rates_totals_and_skills_match_the_odds() {
    let report = run("gambler", "wall", 10_000);
    assert_eq!((report.battles, report.mode, report.draw), (10_000, Mode::Clash, 0.0));
    assert_rate(report.win, 0.3, 10_000);
    assert_near(report.loss, 1.0 - report.win);
    assert_near(report.mean_attacker_total, 100.0 + 100.0 * report.win);
    assert_near(report.sd_attacker_total, 100.0 * (report.win * report.loss * 10_000.0 / 9_999.0).sqrt());
    assert_eq!((report.mean_defender_total, report.sd_defender_total), (150.0, 0.0));
    assert!((report.intervals.win.error() - 0.009).abs() < 0.0002, "{:?}", report.intervals.win);
    assert_eq!((report.skills[0].fired, report.skills[0].win_when_fired), (Some(report.win), Some(1.0)));
}

#[test]
fn a_rate_of_zero_still_has_an_interval() {
    // Wilson's upper end for no hit in n is z² / (n + z²).
    let interval = run("wall", "wall", 100).intervals.win;
    assert_eq!(interval.low, 0.0);
    assert!((interval.high - 3.8415 / 103.8415).abs() < 1e-5, "{interval:?}");
}

#[test]
fn intervals_hold_the_true_rate_about_19_times_in_20() {
    let (engine, mut session) = (support::engine(GAME), Session::new(0));
    let mut game = engine.open(&mut session);
    let mut holds =
        |seed| game.simulate(&Matchup::new(["gambler"], ["wall"]).seed(seed), 100).unwrap().intervals.win.contains(0.3);
    let held = (0..300).filter(|seed| holds(*seed)).count();
    assert!((270..=296).contains(&held), "{held} of 300");
}

#[test]
fn the_histogram_puts_each_battle_at_its_margin() {
    let report = run("gambler", "wall", 3_000);
    let full: Vec<_> = report.histogram.iter().filter(|bin| bin.wins + bin.losses > 0).collect();
    let wins = (report.win * 3_000.0).round() as u64;
    assert_eq!(full.len(), 2);
    assert_eq!((full[0].up_to, full[0].wins, full[0].losses), (Some(-50.0), 0, 3_000 - wins));
    assert_eq!((full[1].up_to, full[1].wins, full[1].losses), (Some(50.0), wins, 0));
}

#[test]
fn retries_count_and_the_longest_battle_is_named() {
    let report = run("stubborn", "wall", 4_000);
    assert_rate(report.win, 1.0 - 0.7f64.powi(4), 4_000);
    assert!((report.mean_attempts - (1.0 + 0.7 + 0.49 + 0.343)).abs() < 0.08, "{}", report.mean_attempts);
    assert_eq!(report.replays.longest.unwrap().attempts, 4);
    assert_eq!(
        (report.replays.upset.unwrap().outcome, report.replays.rout.unwrap().outcome),
        (Outcome::Loss, Outcome::Win)
    );
}

#[test]
fn battle_replays_every_named_seed_in_both_modes() {
    let folder = folder();
    for (teams, mode) in
        [("stubborn,gambler --defender wall,gambler", "clash"), ("brawler --defender brawler", "encounter")]
    {
        let report = folder.run(&format!("sim --mods game --attacker {teams} -n 300 --seed 5 --json")).json();
        assert_eq!(report["mode"], mode);
        for name in ["upset", "rout", "closest", "longest"] {
            let named = &report["replays"][name];
            let battle =
                folder.run(&format!("battle --mods game --attacker {teams} --seed {} --json", named["seed"])).json();
            assert_eq!(
                [&battle["outcome"], &battle["attempts"], &battle["attacker"]["total"], &battle["defender"]["total"]],
                [&named["outcome"], &named["attempts"], &named["attacker_total"], &named["defender_total"]],
                "the {name} {mode}"
            );
        }
    }
}

#[test]
fn json_is_the_same_at_any_thread_count() {
    let folder = folder();
    add_luck(&folder);
    for arguments in [
        "--attacker stubborn --defender wall -n 4321",
        "--attacker brawler --defender brawler -n 333",
        "--attacker gambler --defender wall --until-error 1.5%",
        "--attacker gambler --defender wall --until-error 1% --without luck",
        "--attacker clumsy --defender wall -n 3000",
    ] {
        let run = |threads| folder.run(&format!("sim --mods game {arguments} --seed 3 --json --threads {threads}"));
        let alone = run(1);
        assert!(alone.json()["battles"].as_u64().unwrap() > 300);
        assert_eq!(alone.stdout, run(2).stdout, "{arguments}");
        assert_eq!(alone.stdout, run(7).stdout, "{arguments}");
    }
}

#[test]
fn until_error_stops_soon_after_the_target_and_never_past_the_most() {
    let simulation = simulation(&support::engine(GAME), "gambler", "wall");
    let report = simulation.run(&SimOptions::default().until_error(0.01));
    // 1.96² × 0.3 × 0.7 / 0.01² is 8,067.
    assert!((7_500..=9_500).contains(&report.battles), "{}", report.battles);
    assert!(report.intervals.win.error() <= 0.01);
    assert_eq!(simulation.run(&SimOptions::default().until_error(0.0001).battles(2_500)).battles, 2_500);
}

#[test]
fn a_listener_hears_progress_and_can_stop_the_run() {
    let simulation = simulation(&support::engine(GAME), "gambler", "wall");
    let stop = |done, total| {
        assert_eq!(total, 1 << 40);
        if done < 2_000 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let stopped = simulation.run(&SimOptions::default().battles(1 << 40).threads(3).on_progress(stop));
    assert_eq!(support::json(&stopped), support::json(&simulation.run(&SimOptions::default().battles(2_000))));
}

#[test]
fn a_run_needs_no_worker_of_the_hosts_and_leaves_the_global_pool_to_it() {
    let simulation = simulation(&support::engine(GAME), "gambler", "wall");
    let alone = simulation.run(&SimOptions::default().battles(5_000).threads(1));
    let hosts_pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let shared = hosts_pool.install(|| {
        let caller = std::thread::current().id();
        let listener = move |_, _| {
            assert_eq!(std::thread::current().id(), caller);
            ControlFlow::Continue(())
        };
        simulation.run(&SimOptions::default().battles(5_000).threads(3).on_progress(listener))
    });
    assert_eq!(support::json(&shared), support::json(&alone));
    rayon::ThreadPoolBuilder::new().build_global().expect("nothing has started the global pool");
}

#[test]
fn simulating_leaves_the_session_as_it_was() {
    let (engine, mut session) = (support::engine(GAME), Session::new(9));
    let mut game = engine.open(&mut session);
    let before = game.session().save_to_string();
    game.simulate(&Matchup::new([Fighter::entity("gambler")], ["wall"]), 10).unwrap();
    assert_eq!(game.session().save_to_string(), before);
    assert!(game.take_events().is_empty());
}

#[test]
fn an_endless_loop_is_paid_for_once_at_any_thread_count() {
    let mut limits = Limits::default();
    limits.hook_steps = 10_000;
    let simulation = simulation(&support::builder(GAME).limits(limits).load(), "looper", "wall");
    let [alone, shared] = [1, 4].map(|threads| simulation.run(&SimOptions::default().battles(12_000).threads(threads)));
    assert_eq!(support::json(&alone), support::json(&shared));
    assert_rate(alone.win, 0.3, 12_000);
    let [error] = &alone.diagnostics[..] else { panic!("{:?}", alone.diagnostics) };
    assert_eq!((error.code(), error.line()), (Some("budget"), Some(2)));
}

#[test]
fn a_skill_that_always_loops_gives_a_located_error_and_the_other_figures() {
    let folder = folder();
    folder.write("game/base/behaviors/spin.lua", "return { on_battle_start = function()\n  while true do end\nend }");
    let output = folder.run("sim --mods game --attacker looper --defender wall -n 10000 --seed 1 --json");
    assert_eq!(output.status, Some(1));
    assert!(output.stderr.contains("spin.lua:2"), "{}", output.stderr);
    assert_eq!(output.json()["win"], run("gambler", "wall", 10_000).win);
}

#[test]
fn an_ordinary_error_spoils_only_its_own_battle_and_names_a_seed_that_repeats_it() {
    let report = run("clumsy", "wall", 3_000);
    assert_rate(report.win, 0.5, 3_000);
    let [error] = &report.diagnostics[..] else { panic!("{} diagnostics", report.diagnostics.len()) };
    let seed = error.notes().last().unwrap().rsplit(' ').next().unwrap().parse().unwrap();
    let matchup = Matchup::new(["clumsy"], ["wall"]).seed(seed);
    let battle = support::engine(GAME).open(&mut Session::new(0)).battle(&matchup).unwrap();
    assert_eq!(battle.diagnostics[0].message(), error.message());
}

#[test]
fn without_gives_the_difference_on_the_same_seeds() {
    let folder = folder();
    add_luck(&folder);
    folder.write("game/idle/nothing.json", r#"{ "Kind": "skill", "Id": "nothing" }"#);
    let sim =
        |flags| folder.run(&format!("sim --mods game --attacker gambler --defender wall -n 5000 --seed 2 {flags}"));
    let (report, number) = (sim("--without luck --json").json(), |value: &Value| value.as_f64().unwrap());
    let (change, interval) = (number(&report["difference"]["win"]), &report["difference"]["intervals"]["win"]);
    assert_rate(number(&report["win"]), 0.4, 5_000);
    assert_near(change, number(&report["win"]) - number(&report["baseline"]["win"]));
    assert_rate(change, 0.1, 5_000);
    // On the same seeds luck only ever turns a loss into a win, so the interval is that of a rate of 10%.
    assert_near(number(&report["difference"]["changed"]), change * 5_000.0);
    assert!((number(&interval["high"]) - number(&interval["low"]) - 2.0 * 0.0083).abs() < 0.001, "{interval}");

    assert!(sim("--without luck").stdout.contains("The attacker wins more."));
    assert!(sim("--without idle").stdout.contains("No battle ends otherwise."));
    for (flags, message) in
        [("--without lock", "names no mod that is loaded"), ("--without base", "cannot be fought without base")]
    {
        let output = sim(flags);
        assert_eq!((output.status, output.stdout.as_str()), (Some(1), ""));
        assert!(output.stderr.contains(message), "{}", output.stderr);
    }
}

#[test]
fn watch_shows_the_change_since_the_previous_save() {
    let folder = folder();
    add_luck(&folder);
    let mut command =
        folder.command("sim --mods game --attacker gambler --defender wall -n 2000 --seed 2 --json --watch");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (sender, lines) = std::sync::mpsc::channel();
    let stdout = BufReader::new(child.stdout.take().unwrap());
    std::thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let next = || serde_json::from_str::<Value>(&lines.recv_timeout(std::time::Duration::from_secs(60)).ok()?).ok();

    let first = next();
    let later = ["1.0", "0.0"].map(|chance| {
        folder.write("game/luck/patches/skill.json", LUCK.replace("0.4", chance));
        next()
    });
    child.kill().and_then(|()| child.wait()).unwrap();
    let (first, [sure, hopeless]) = (first.unwrap(), later.map(Option::unwrap));
    assert_eq!((first.get("since_last_save"), &sure["win"]), (None, &json!(1.0)));
    assert_near(sure["since_last_save"]["win"].as_f64().unwrap(), first["loss"].as_f64().unwrap());
    assert_eq!(hopeless["since_last_save"]["win"], -1.0);
}

#[test]
fn the_text_ends_with_a_command_that_replays_the_upset() {
    let folder = folder();
    let output = folder.run("sim --mods game --attacker gambler --defender wall -n 1k --seed 2");
    for wanted in ["1,000 clashes, seed 2", "Win", "Margins", "█", "Gamble", "Upset"] {
        assert!(output.stdout.contains(wanted), "no {wanted} in {}", output.stdout);
    }
    let command = output.stdout.lines().last().unwrap().trim().strip_prefix("skillforge ").unwrap();
    assert_eq!(folder.run(&format!("{command} --json")).json()["outcome"], "WIN");
}

#[test]
fn a_run_that_is_cut_short_of_its_target_says_so() {
    let stderr = |target: &str| {
        folder().run(&format!("sim --mods game --attacker gambler --defender wall -n 5k --until-error {target}")).stderr
    };
    assert!(stderr("0.1%").contains("before it reached") && !stderr("5%").contains("before it reached"));
}

#[test]
fn senseless_flags_are_wrong_usage() {
    for flag in ["-n 0", "-n 1.5", "-n lots", "--threads 0", "--until-error 0", "--until-error 2", "--until-error nan"]
    {
        assert_eq!(folder().run(&format!("sim --attacker a --defender b {flag}")).status, Some(2), "{flag}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_histogram_is_short_whole_and_in_order_at_any_scale(ours in -320..100i32, theirs in -20..100i32, battles in 1..200u64) {
        let team = |exponent| [Fighter::new("unit").stat("Power", 10f64.powi(exponent))];
        let matchup = Matchup::new(team(ours), team(theirs));
        let report = support::engine(&[]).open(&mut Session::new(battles)).simulate(&matchup, battles).unwrap();
        prop_assert!(report.histogram.len() <= 20);
        prop_assert_eq!(report.histogram.iter().map(|bin| bin.wins + bin.draws + bin.losses).sum::<u64>(), battles);
        for pair in report.histogram.windows(2) {
            prop_assert_eq!(pair[0].up_to, pair[1].above);
            prop_assert!(pair[1].up_to.is_none() || pair[0].up_to < pair[1].up_to);
        }
    }
}

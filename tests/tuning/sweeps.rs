//! Sweeps.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use skillforge::lab::{Sweep, SweepReport};
use skillforge::{Engine, SimOptions};

use crate::support::{self, json};
use crate::{CASINO, RANGE, casino, duel, folder};

fn values(report: &SweepReport) -> Vec<f64> {
    report.sweep.iter().map(|point| point.value).collect()
}

#[test]
fn each_value_of_a_chance_gives_that_win_rate() {
    let sweep = "skill.gamble.Value=0..1:0.1".parse().unwrap();
    let run = |threads| {
        casino().sweep(&sweep, &duel("gambler", "wall"), &SimOptions::default().battles(1_100).threads(threads))
    };
    let report = run(1).unwrap();
    assert_eq!(values(&report), [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0]);
    assert!(report.sweep.iter().all(|point| point.report.intervals.win.contains(point.value)), "{report:?}");
    assert_eq!(json(&run(2).unwrap()), json(&report));
}

#[test]
fn values_are_fought_on_the_same_seeds() {
    // Each step is far smaller than the noise, so only shared luck keeps the rates in order.
    let sweep = "skill.gamble.Value=50%..55%:0.5%".parse().unwrap();
    let report = casino().sweep(&sweep, &duel("gambler", "wall"), &SimOptions::default().battles(300)).unwrap();
    assert!(report.sweep.iter().map(|point| point.report.win).is_sorted());
    assert_eq!((report.sweep[1].value, report.sweep[1].text.as_str()), (0.505, "50.5%"));
}

#[test]
fn a_number_may_be_added_to_a_formula_in_an_encounter() {
    let sweep = "ability.arrow.Damage=1d10+8..-1:3".parse().unwrap();
    let report =
        support::engine(&RANGE).sweep(&sweep, &duel("archer", "ogre"), &SimOptions::default().battles(200)).unwrap();
    let texts: Vec<&str> = report.sweep.iter().map(|point| point.text.as_str()).collect();
    assert_eq!(texts, ["1d10+8", "1d10+5", "1d10+2", "1d10-1"]);
    assert!(report.sweep.iter().all(|point| point.report.intervals.win.contains((point.value + 1.0) / 10.0)));
}

#[test]
fn a_caller_follows_a_sweep_and_stops_it_and_a_save_meanwhile_does_not_reach_it() {
    let game = folder(&CASINO);
    let engine = Engine::builder().mods_dir(game.path("mods")).load();
    let script = game.path("mods/game/gamble.lua");
    let sweep = Sweep::new("skill.gamble.Value", [1.0; 5]).on_point(move |_| {
        std::fs::write(&script, "return {}").unwrap();
        ControlFlow::Continue(())
    });
    let heard = Arc::new(Mutex::new(Vec::new()));
    let hearing = heard.clone();
    let options = SimOptions::default().battles(100).on_progress(move |done, total| {
        hearing.lock().unwrap().push((done, total));
        if done < 300 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let report = engine.sweep(&sweep, &duel("gambler", "wall"), &options).unwrap();
    assert_eq!(*heard.lock().unwrap(), [(100, 500), (200, 500), (300, 500)]);
    assert_eq!(report.sweep.iter().map(|point| point.report.win).collect::<Vec<_>>(), [1.0; 3]);
}

#[test]
fn a_range_that_makes_no_sense_is_refused() {
    for (text, cause) in [
        ("a.b.c", "no range"),
        ("a.b.c=1..5", "no step"),
        ("a.b.c=1..5:0", "cannot be 0"),
        ("a.b.c=1...5:1", "not a range"),
        ("a.b.c=0,1..0,5:0,1", "`0,1` is not a number"),
        ("a.b.c=1..inf:1", "not a number"),
        ("a.b.c=-1e308..1e308:1", "limit of 1000"),
    ] {
        let error = text.parse::<Sweep>().unwrap_err();
        assert!(error.message().contains(cause), "{text}: {error}");
    }
    let sweep = "ability.arrow.AttackRolls=1..101:1".parse().unwrap();
    let never = SimOptions::default().on_progress(|_, _| panic!("a battle was fought"));
    let error = support::engine(&RANGE).sweep(&sweep, &duel("archer", "ogre"), &never).unwrap_err();
    assert!(error.message().contains("limit of 100"), "{error}");
}

#[test]
fn the_command_draws_the_curve_and_lists_it_in_json() {
    let game = folder(&CASINO);
    let command = "sim --mods mods --attacker gambler --defender wall --seed 1 -n 100 --set skill.gamble.Value=1 \
                   --sweep character.wall.Power=199..201:1";
    let report = game.run(&format!("{command} --json")).json();
    let figures = |point: &serde_json::Value| ["value", "win", "draw"].map(|key| point[key].as_f64().unwrap());
    let points: Vec<[f64; 3]> = report["sweep"].as_array().unwrap().iter().map(figures).collect();
    assert_eq!([points[0], points[2]], [[199.0, 1.0, 0.0], [201.0, 0.0, 0.0]]);
    let text = game.run(command).stdout;
    assert!(text.contains("199  100.00%") && text.contains("┊··················├●"), "{text}");
}

//! Jobs so large that they take a moment if their cost is linear, and many minutes if it is quadratic or worse.

use std::time::Duration;

use serde_json::{Value, json};
use skillforge::{Engine, Limits, Progress, Session};

use crate::support::{builder, clean, problems};

fn engine_of(definitions: impl Iterator<Item = Value>) -> Engine {
    let mut limits = Limits::default();
    limits.buffs = 100_000;
    limits.chain_length = 1_000_000;
    clean(builder(&[("content.json", &definitions.collect::<Value>().to_string())]).limits(limits).load())
}

#[test]
fn a_long_chain_of_derivations() {
    const LINKS: usize = 1_000;
    let link = |n: usize| {
        let modifier = json!({ "Attribute": format!("S{n}"), "Op": "+", "Value": 1 });
        let next = format!("S{}", n + 1);
        json!({ "Kind": "buff", "Id": format!("link{n}"), "Modifiers": [modifier], "ToAttribute": next })
    };
    let stat = |n: usize| json!({ "Kind": "stat", "Id": format!("S{n}") });
    let engine = engine_of((0..LINKS).map(link).chain((0..=LINKS).map(stat)));
    for order in [(0..LINKS).collect::<Vec<_>>(), (0..LINKS).rev().collect()] {
        let mut session = Session::new(1);
        let mut game = engine.open(&mut session);
        game.spawn("chain", "Thing").unwrap();
        for n in order {
            game.add_buff("chain", &format!("link{n}")).unwrap();
        }
        game.set_stat("chain", "S0", 5.0).unwrap();
        assert_eq!(game.stat("chain", &format!("S{LINKS}")).unwrap(), 5.0 + LINKS as f64);
    }
}

#[test]
fn a_large_collection() {
    const CARDS: usize = 20_000;
    let effect = |n| json!({ "Key": format!("k{}", n % 4), "Value": 1 });
    let card = |n| json!({ "Kind": "skill", "Id": format!("card{n}"), "Effects": [effect(n)] });
    let mut session = Session::new(1);
    let mut game = engine_of((0..CARDS).map(card)).open(&mut session);
    for n in 0..CARDS {
        assert!(game.grant_skill(&format!("card{n}")).unwrap());
    }
    let totals: Vec<f64> = game.collection_totals(None).iter().map(|total| total.value).collect();
    assert_eq!(totals, [CARDS as f64 / 4.0; 4]);
}

#[test]
fn a_scenario_of_many_choices() {
    const CHOICES: usize = 20_000;
    let text: String = (0..CHOICES).map(|n| format!("select q{n}\noption yes\n")).collect();
    let mut session = Session::new(1);
    let mut game = clean(Engine::builder().scenario_text("quiz", text).load()).open(&mut session);
    game.start_scenario("quiz").unwrap();
    for _ in 1..CHOICES {
        assert!(matches!(game.choose(1).unwrap(), Progress::Choice { .. }));
    }
    assert_eq!(game.choose(1).unwrap(), Progress::Ended);
}

#[test]
fn a_long_chain_of_mods_that_each_depend_on_the_next() {
    const MODS: usize = 10_000;
    let mut builder = Engine::builder();
    for n in 0..MODS {
        let depends: Vec<String> = (n + 1..MODS).take(1).map(|next| format!("mod{next}")).collect();
        builder = builder.mod_files(&format!("mod{n}"), [("manifest.json", json!({ "depends": depends }).to_string())]);
    }
    let order: Vec<String> = clean(builder.load()).mods().iter().map(|info| info.id.to_string()).collect();
    assert!(order.into_iter().eq((0..MODS).rev().map(|n| format!("mod{n}"))));
}

#[test]
fn many_buffs_ticking_on_one_entity() {
    const BUFFS: usize = 1_000;
    const TICKS: usize = 100;
    let drip = |n| json!({ "Kind": "buff", "Id": format!("drip{n}"), "DamagePerTurn": "1", "TickSeconds": 1 });
    let mut session = Session::new(1);
    let mut game = engine_of((0..BUFFS).map(drip)).open(&mut session);
    game.record_events(false);
    game.spawn("ox", "Thing").unwrap();
    game.set_stat("ox", "Health", 1e6).unwrap();
    for n in 0..BUFFS {
        game.add_buff("ox", &format!("drip{n}")).unwrap();
    }
    for _ in 0..TICKS {
        game.advance_clock(Duration::from_secs(1));
    }
    assert!(problems(&game.take_events()).is_empty());
    assert_eq!(game.health("ox").unwrap(), 1e6 - (BUFFS * TICKS) as f64);
}

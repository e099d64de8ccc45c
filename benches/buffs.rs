//! Buffs through the public API, against the figures of the Python library that they follow.

mod measure;

use std::hint::black_box;
use std::time::Instant;

use measure::rate;
use skillforge::{BuffBuilder, Engine, Game, Result, Session};

/// The Python library's figures below are from a machine on which the clash reference ran at this rate.
const REFERENCE_THERE: f64 = 14_700.0;

fn populate(game: &mut Game<'_>, members: usize) -> Result<()> {
    game.record_events(false);
    game.spawn("castle", "Castle")?;
    for id in (0..members).map(|member| format!("member{member}")) {
        game.spawn(&id, "Player")?;
        game.set_stat(&id, "Attack", 100.0)?;
        game.link("castle", &id, true)?;
    }
    Ok(())
}

fn toggles(game: &mut Game<'_>) -> Result<f64> {
    let mut has_milk = false;
    let events = rate(|| {
        has_milk = !has_milk;
        _ = black_box(game.emit("member9", "brew", &[("has_milk", has_milk.into())]));
    });
    assert_eq!(game.stat("member9", "Attack")?, if has_milk { 105.0 } else { 100.0 });
    Ok(events)
}

fn spreads(game: &mut Game<'_>) -> Result<f64> {
    let start = Instant::now();
    game.add_buff("castle", "banner")?;
    let spreads = 1.0 / start.elapsed().as_secs_f64();
    assert_eq!(game.stat("member999", "Attack")?, 105.0);
    game.remove_buff("castle", "banner").map(|()| spreads)
}

fn main() -> Result<()> {
    let engine = Engine::builder()
        .buff(BuffBuilder::new("flat").flat("Attack", 5.0))
        .buff(BuffBuilder::new("latte").flat("Attack", 5.0).whenever("brew").only_if("event.has_milk"))
        .buff(BuffBuilder::new("banner").flat("Attack", 5.0).propagates_to("Player"))
        .load();
    let (mut small, mut large) = (Session::new(1), Session::new(1));
    let (mut game, mut crowd) = (engine.open(&mut small), engine.open(&mut large));
    populate(&mut game, 1_000)?;
    populate(&mut crowd, 100_000)?;
    game.add_buff("member8", "flat")?;
    crowd.add_buff("member8", "flat")?;
    game.add_buff("member9", "latte")?;

    let read = |game: &mut Game<'_>| rate(|| _ = black_box(game.stat(black_box("member8"), black_box("Attack"))));
    let [pairs, reads, crowded_reads, events, spreads, reference] = measure::best_rates(|| {
        [
            rate(|| _ = black_box((game.add_buff("member7", "flat"), game.remove_buff("member7", "flat")))),
            read(&mut game),
            read(&mut crowd),
            toggles(&mut game).unwrap(),
            (0..5).map(|_| spreads(&mut game).unwrap()).fold(0.0, f64::max),
            measure::reference_rate().unwrap_or(0.0),
        ]
    });

    let scale = (reference > 0.0).then(|| reference / REFERENCE_THERE);
    let rows = [
        ("add-and-remove pairs", pairs, 25_000.0),
        ("attribute reads", reads, 600_000.0),
        ("toggling events", events, 44_000.0),
        ("spreads to 1,000 members", spreads, 1.0 / 0.035),
    ];
    for (what, ours, theirs) in rows {
        let ratio =
            scale.map_or(String::new(), |scale| format!(", {:.0} times the Python library's", ours / (theirs * scale)));
        println!("{what}: {ours:.0} a second{ratio}");
    }
    println!("a read among 100,000 entities costs {:.2} times one among 1,000", reads / crowded_reads);
    scale
        .into_iter()
        .for_each(|scale| println!("this machine runs the reference {scale:.2} times as fast as that library's did"));
    Ok(())
}

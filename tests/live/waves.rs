//! Units join and leave, and a long fight costs what its living do.

use std::collections::{BTreeMap, BTreeSet};

use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use skillforge::{Choice, Engine, Fighter, Limits, Matchup, Outcome, Place, Point, Session, Side};

use crate::support;
use crate::yard::{A1, D1, D2, ENGINE, code, health, play, taken, unit, wait, waves};

#[test]
fn an_open_ended_fight_outlasts_an_empty_side_and_any_other_does_not() {
    play(|game| {
        assert!(game.start_fight(&waves("ada"))?.is_none());
        assert_eq!(game.join_fight(Side::Defender, "rat")?, D1);
        assert!(game.cast(A1, "jab", &[D1], None)?.is_none());
        assert!(!unit(game, D1).standing);
        wait(game, 3000);
        assert_eq!(game.join_fight(Side::Defender, "rat")?, D2);
        assert_eq!(unit(game, D2).unit.name, "Rat 2");
        assert!(game.leave_fight(D2)?.is_none());
        let report = game.stop_fight()?.unwrap();
        assert_eq!((report.outcome, report.defender.units.len()), (Outcome::Win, 1));

        game.start_fight(&Matchup::new(["ada"], ["rat"]).real_time())?;
        assert_eq!(game.leave_fight(D1)?.unwrap().outcome, Outcome::Win);
        Ok(())
    });
}

#[test]
fn in_turns_a_newcomer_acts_last_and_the_fight_waits_between_waves() {
    play(|game| {
        game.start_fight(&Matchup::new(["ada"], [""]).open_ended().rules("short").played_by_host(Side::Attacker))?;
        // Ten rounds in all, as `MaxRounds` counts from each wave.
        for wave in 0..5 {
            assert!(game.fight().unwrap().decision.is_none());
            let [first, second] = [(); 2].map(|()| game.join_fight(Side::Defender, "rat").unwrap());
            assert_eq!(game.fight().unwrap().round, 2 * wave);
            game.decide(&Choice::Pass)?;
            game.decide(&Choice::ability("jab", [first]))?;
            game.decide(&Choice::ability("jab", [second]))?;
            assert_eq!(taken(game, "turn_started", "unit"), ["ada", "rat", "ada"]);
        }
        Ok(())
    });
}

#[test]
fn a_unit_that_leaves_in_its_turn_is_not_waited_for() {
    play(|game| {
        game.start_fight(&Matchup::new(["ada", "bo"], ["ox"]).played_by_host(Side::Attacker))?;
        game.leave_fight(A1)?;
        assert_eq!(game.fight().unwrap().decision.unwrap().unit.id, "bo");
        Ok(())
    });
}

#[test]
fn a_newcomers_skills_hear_of_its_start_and_its_leaving_and_then_no_more() {
    play(|game| {
        game.start_fight(&waves("ada"))?;
        let rat = game.join_fight(Side::Defender, Fighter::character("rat").skill("greeting").skill("counting"))?;
        game.leave_fight(rat)?;
        game.leave_fight(rat)?;
        game.stop_fight()?;
        assert_eq!(taken(game, "log", "text"), ["start", "joined", "leaving"]);
        Ok(())
    });
}

#[test]
fn an_entity_joins_with_what_it_has_and_leaves_with_what_lasts() {
    play(|game| {
        game.grant_skill_to("bo", "counting")?;
        game.add_buff("bo", "might")?;
        game.start_fight(&waves("ada").rules("lasting"))?;
        wait(game, 1500);
        let bo = game.join_fight(Side::Attacker, Fighter::entity("bo").ability("salve"))?;
        assert_eq!(code(game.join_fight(Side::Defender, Fighter::entity("bo"))), "busy");
        assert_eq!(unit(game, bo).buffs[0].timer.unwrap().seconds_left, 3.5);
        game.damage("bo", 15.0)?;
        wait(game, 2000);
        game.leave_fight(bo)?;
        assert_eq!([game.health("bo")?, game.stat("bo", "STR")?], [25.0, 11.0]);
        assert_eq!(game.abilities("bo")?, ["slam"]);
        wait(game, 1500);
        assert_eq!(game.stat("bo", "STR")?, 1.0);

        assert_eq!(game.join_fight(Side::Attacker, Fighter::entity("bo"))?, Place::attacker(3));
        wait(game, 1000);
        game.stop_fight()?;
        assert_eq!(taken(game, "log", "text"), ["turns 3"]);
        game.despawn("bo")
    });
}

#[test]
fn an_aura_between_entities_holds_as_its_source_joins_and_leaves() {
    play(|game| {
        game.add_buff("bo", "banner")?;
        game.link("bo", "ada", true)?;
        game.start_fight(&waves(Fighter::entity("ada")))?;
        let bo = game.join_fight(Side::Attacker, Fighter::entity("bo"))?;
        game.remove_buff("bo", "banner")?;
        assert_eq!(game.stat("ada", "DR")?, 0.0);
        game.add_buff("bo", "banner")?;
        game.leave_fight(bo)?;
        assert_eq!(game.stat("ada", "DR")?, 1.0);
        game.remove_buff("bo", "banner")?;
        assert_eq!(game.stat("ada", "DR")?, 0.0);
        Ok(())
    });
}

#[test]
fn a_retry_drops_the_newcomers_keeps_the_leavers_out_and_gives_no_place_again() {
    play(|game| {
        let ada = Fighter::character("ada").skill("second_try");
        game.start_fight(&Matchup::new([ada], ["rat", "ox"]).real_time())?;
        game.leave_fight(D1)?;
        let bo = game.join_fight(Side::Defender, Fighter::entity("bo"))?;
        game.damage("bo", 5.0)?;
        let projectile = game.launch(A1, "jab", None)?;
        assert!(game.stop_fight()?.is_none());

        let ids: Vec<_> = game.fight().unwrap().units.into_iter().map(|unit| unit.unit.id).collect();
        assert_eq!(ids, ["ada", "ox"]);
        assert_eq!(game.health("bo")?, 40.0);
        assert_eq!(code(game.land(projectile, &[D2], None)), "no_projectile");
        assert_eq!(game.join_fight(Side::Defender, Fighter::entity("bo"))?.slot, bo.slot + 1);
        Session::load_from_str(&game.session().save_to_string()).map(drop)
    });
}

#[test]
fn what_a_unit_set_in_motion_goes_on_while_others_are_forgotten() {
    play(|game| {
        game.start_fight(&waves(Fighter::character("ada").skill("grudge")))?;
        let crowd: Vec<Place> = (0..40).map(|_| game.join_fight(Side::Defender, "rat").unwrap()).collect();
        let [poisoner, shooter, biter] = [crowd[10], crowd[20], crowd[39]];
        game.set_stat(&poisoner.to_string(), "STR", 3.0)?;
        game.cast(poisoner, "venom", &[A1], None)?;
        let projectile = game.launch(shooter, "jab", None)?;
        for &rat in &crowd[..39] {
            game.leave_fight(rat)?;
        }
        wait(game, 1000);
        assert_eq!(health(game, A1), 47.0);
        game.land(projectile, &[A1], None)?;
        assert_eq!(health(game, A1), 41.0);

        game.cast(biter, "jab", &[A1], None)?;
        for _ in 0..10 {
            let rat = game.join_fight(Side::Defender, "rat")?;
            game.leave_fight(rat)?;
        }
        game.stop_fight()?;
        assert_eq!(taken(game, "log", "text"), ["foe 40"]);
        Ok(())
    });
}

#[test]
fn the_fallen_make_room_and_only_the_living_meet_the_limit() {
    let mut limits = Limits::default();
    limits.units = 30;
    let engine = support::clean(Engine::builder().shipped_mods().limits(limits).load());
    let mut session = Session::new(1);
    let game = &mut engine.open(&mut session);
    game.start_fight(&Matchup::new(["tock"], [Fighter::character("pit_rat").stat("Health", 1e9)]).real_time()).unwrap();
    let mut slots = BTreeSet::new();
    for _ in 0..300 {
        game.cast(A1, "tin_double", &[], Some(Point::new(-4.0, 0.0))).unwrap();
        assert!(slots.insert(taken(game, "summoned", "target")[0]["slot"].as_u64()));
        wait(game, 8000);
        assert!(game.fight().unwrap().units.len() < 70);
    }
    for _ in 2..30 {
        game.join_fight(Side::Defender, "pit_rat").unwrap();
    }
    let refusal = game.join_fight(Side::Defender, "pit_rat").unwrap_err();
    assert_eq!((refusal.code(), refusal.message().contains("limit of 30 units")), (Some("full"), true));
}

/// Each unit has a health of its own, by which it is known.
#[test]
fn a_place_keeps_its_meaning_and_a_save_its_size_as_units_come_and_go() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut session = Session::new(1);
    ENGINE.open(&mut session).start_fight(&waves("ada")).unwrap();
    let mut living = BTreeMap::new();
    let mut given = BTreeSet::new();
    let mut sizes = Vec::new();
    for number in 1..1500 {
        let mut opened = ENGINE.open(&mut session);
        let game = &mut opened;
        let side = if random.random() { Side::Attacker } else { Side::Defender };
        let place =
            game.join_fight(side, Fighter::character("rat").skill("brawn").stat("Health", number.into())).unwrap();
        assert!(given.insert(place));
        living.insert(place, f64::from(number));
        if living.len() > 20 {
            let gone = *living.keys().choose(&mut random).unwrap();
            living.remove(&gone);
            match random.random_range(0..3) {
                0 => game.damage(&gone.to_string(), 1e6).unwrap(),
                _ => assert!(game.leave_fight(gone).unwrap().is_none()),
            }
        }
        wait(game, 200);
        if number % 50 == 0 {
            for place in &given {
                let found = game.health(&place.to_string()).ok().filter(|health| *health > 0.0);
                assert_eq!(found, living.get(place).copied(), "{place}");
            }
            let save = game.session().save_to_string();
            sizes.push(save.len());
            drop(opened);
            session = Session::load_from_str(&save).unwrap();
        }
    }
    let [early, late] = [&sizes[..10], &sizes[19..]].map(|sizes| *sizes.iter().max().unwrap());
    assert!(late < early * 5 / 4, "{sizes:?}");
}

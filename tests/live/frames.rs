//! What a game loop does in a frame: positions, projectiles and the clock.

use std::time::Duration;

use skillforge::{Fighter, Matchup, Outcome, Place, Point, Side};

use crate::yard::{A1, D1, D2, code, health, play, taken, unit, wait, waves};

#[test]
fn many_positions_are_set_at_once_whatever_roots_a_unit() {
    play(|game| {
        game.start_fight(
            &Matchup::new([Fighter::character("ada").at(0.0, 0.0).buff("held")], ["ox", "rat"]).real_time(),
        )?;
        assert!(unit(game, A1).rooted);
        assert_eq!(code(game.move_unit(A1, Point::new(0.0, 3.0))), "prevented");
        game.leave_fight(D2)?;
        game.take_events();
        game.move_units(&[(A1, Point::new(0.0, 3.0)), (D1, Point::new(5.0, 1.0)), (D2, Point::new(9.0, 9.0))])?;
        assert!(game.take_events().is_empty());
        let ada = unit(game, A1);
        assert_eq!((ada.position, ada.facing), (Some(Point::new(0.0, 3.0)), Point::new(0.0, 1.0)));
        assert_eq!(unit(game, D1).position, Some(Point::new(5.0, 1.0)));
        assert_eq!(code(game.move_units(&[(Place::defender(3), Point::default())])), "target");
        Ok(())
    });
}

#[test]
fn a_projectile_is_paid_for_at_launch_and_lands_with_a_crit_after_its_shooter_has_fallen() {
    play(|game| {
        game.start_fight(&Matchup::new(["ada"], ["ox"]).real_time().open_ended())?;
        let projectile = game.launch(A1, "bolt", None)?;
        assert_eq!([unit(game, A1).mana.current, health(game, D1)], [7.0, 1000.0]);
        assert_eq!(code(game.launch(A1, "bolt", None)), "cooldown");
        game.damage("ada", 50.0)?;
        wait(game, 500);
        game.force_draws(&[0.92]);
        game.land(projectile, &[D1], None)?;
        assert_eq!(taken(game, "damaged", "crit"), [false, true]);
        assert_eq!(health(game, D1), 980.0);
        assert_eq!(code(game.land(projectile, &[D1], None)), "no_projectile");
        Ok(())
    });
}

#[test]
fn a_projectile_keeps_its_charge_pierces_bursts_or_misses() {
    play(|game| {
        let oxen = [0.0, 1.0, 9.0].map(|y| Fighter::character("ox").at(5.0, y));
        game.start_fight(&Matchup::new([Fighter::character("ada").at(0.0, 0.0)], oxen).real_time())?;
        let healths = |game: &mut _| [1, 2, 3].map(|slot| 1000.0 - health(game, Place::defender(slot)));
        game.charge(A1, "slam")?;
        let slam = game.launch(A1, "slam", None)?;
        assert_eq!(unit(game, A1).charged, None);
        game.pierce(slam, &[D1])?;
        game.land(slam, &[D2], None)?;
        assert_eq!(healths(game), [15.0, 15.0, 0.0]);

        let [burst, lost] = [(); 2].map(|()| game.launch(A1, "bomb", Some(Point::new(5.0, 9.0))).unwrap());
        game.land(burst, &[], Some(Point::new(5.0, 0.0)))?;
        game.land(lost, &[], None)?;
        assert_eq!(healths(game), [22.0, 22.0, 0.0]);
        Ok(())
    });
}

#[test]
fn projectiles_that_never_land_meet_a_named_limit() {
    play(|game| {
        game.start_fight(&waves("ada"))?;
        game.record_events(false);
        let refusal = (0..=10_000).find_map(|_| game.launch(A1, "jab", None).err()).unwrap();
        assert!(refusal.message().contains("limit of 10000 projectiles"), "{refusal}");
        Ok(())
    });
}

#[test]
fn what_the_host_says_has_hit_can_crit_and_never_misses() {
    play(|game| {
        game.start_fight(&Matchup::new(["ada"], ["ox"]).real_time())?;
        // A 19 of the d20; then a 1 of the d20 and a 4 of the d6.
        game.force_draws(&[0.92, 0.0, 0.6]);
        game.cast_hitting(A1, "bolt", &[D1])?;
        wait(game, 2000);
        game.cast_hitting(A1, "bolt", &[D1])?;
        assert_eq!(taken(game, "damaged", "amount"), [20.0, 6.0]);
        Ok(())
    });
}

#[test]
fn the_games_clock_runs_with_the_fight_for_bystanders_too() {
    play(|game| {
        game.add_buff("bo", "might")?;
        game.start_fight(&waves("ada"))?;
        wait(game, 4900);
        assert_eq!((game.now(), game.stacks("bo", "might")?), (Duration::from_millis(4900), 1));
        wait(game, 100);
        assert_eq!(game.stacks("bo", "might")?, 0);
        game.stop_fight()?;
        assert_eq!(game.now(), Duration::from_secs(5));
        Ok(())
    });
}

#[test]
fn one_long_advance_is_the_same_as_many_short_ones() {
    for (calls, ms) in [(1, 600_000), (600, 1000)] {
        play(|game| {
            game.start_fight(&waves(Fighter::character("ada").skill("counting")))?;
            for _ in 0..calls {
                wait(game, ms);
            }
            game.stop_fight()?;
            assert_eq!(taken(game, "log", "text"), ["turns 601"]);
            Ok(())
        });
        // The rat falls to poison after four seconds, and Ada would after seven.
        play(|game| {
            let ada = Fighter::character("ada").resource("Health", 7.0);
            game.start_fight(&Matchup::new([ada], ["rat"]).real_time())?;
            game.cast(A1, "venom", &[D1], None)?;
            game.cast(D1, "venom", &[A1], None)?;
            let report = (0..calls).find_map(|_| game.advance_fight(Duration::from_millis(ms)).unwrap()).unwrap();
            assert_eq!((report.outcome, report.attacker.total), (Outcome::Win, 3.0));
            assert_eq!(game.now(), Duration::from_secs(4));
            assert_eq!(code(game.join_fight(Side::Defender, "rat")), "no_fight");
            Ok(())
        });
    }
}

//! Timers, statuses and descriptions.

use std::time::Duration;

use skillforge::{Choice, Engine, Fighter, Matchup, Session, Side, Timer};

use crate::yard::{A1, D1, play, unit, wait};

fn seconds(timer: Timer) -> [f64; 2] {
    [timer.seconds_left, timer.seconds]
}

#[test]
fn in_real_time_buffs_and_cooldowns_count_down_in_seconds() {
    play(|game| {
        game.start_fight(&Matchup::new([Fighter::character("ada").buff("might").buff("held")], ["ox"]).real_time())?;
        game.cast(A1, "bolt", &[D1], None)?;
        game.add_buff("ox", "fog")?;
        wait(game, 750);
        assert_eq!(game.fight().unwrap().effects[0].timer.map(seconds), Some([3.25, 4.0]));
        let ada = unit(game, A1);
        assert_eq!(ada.buffs.iter().map(|buff| buff.timer.map(seconds)).collect::<Vec<_>>(), [Some([4.25, 5.0]), None]);
        let [bolt] = &ada.cooldowns[..] else { panic!("{ada:?}") };
        assert_eq!((bolt.ability.as_str(), seconds(bolt.timer), bolt.timer.turns), ("bolt", [1.25, 2.0], None));

        let bolt = game.status("ada")?.abilities.remove(1);
        assert_eq!((bolt.cooldown.map(seconds), bolt.costs[0].amount), (Some([1.25, 2.0]), 3.0));
        assert_eq!(bolt.refusal_code.unwrap(), "cooldown");
        wait(game, 1250);
        assert!(unit(game, A1).cooldowns.is_empty());
        assert!(game.status("ada")?.abilities.iter().all(|ability| ability.refusal.is_none()));
        Ok(())
    });
}

#[test]
fn in_turns_they_count_down_in_turns() {
    play(|game| {
        game.start_fight(&Matchup::new(["ada"], ["ox"]).played_by_host(Side::Attacker))?;
        game.add_buff("ox", "guarded")?;
        game.decide(&Choice::ability("slam", [D1]))?;
        let turns = |timer: Timer| [timer.turns_left, timer.turns].map(Option::unwrap);
        assert_eq!(turns(unit(game, D1).buffs[0].timer.unwrap()), [1, 2]);
        assert_eq!(turns(unit(game, A1).cooldowns[0].timer), [2, 2]);
        game.decide(&Choice::Pass)?;
        assert_eq!(turns(unit(game, A1).cooldowns[0].timer), [1, 2]);
        Ok(())
    });
}

#[test]
fn an_entity_has_a_status_outside_a_fight_and_asking_spawns_nobody() {
    play(|game| {
        assert_eq!(game.status("bo")?.view.health.current, 40.0);
        assert!(game.entities().is_empty() && game.take_events().is_empty());
        game.equip("ada", "club")?;
        game.use_ability("ada", "bolt", Some("ox"))?;
        game.advance_clock(Duration::from_millis(500));
        let ada = game.status("ada")?;
        assert_eq!((ada.view.mana.current, seconds(ada.view.cooldowns[0].timer)), (7.0, [1.5, 2.0]));
        assert_eq!(ada.equipment, ["club"]);
        Ok(())
    });
}

#[test]
fn a_description_has_the_holders_final_numbers() {
    play(|game| {
        assert_eq!(game.describe("ada", "ability", "bolt")?, "Deals 3–8, or 20.");
        game.add_buff("ada", "might")?;
        game.set_rank("ada", "bolt", 3)?;
        assert_eq!(game.describe("ada", "ability", "bolt")?, "Deals 37–42, or 20.");
        assert_eq!(game.describe("ada", "ability", "envy")?, "Deals target.STR.");
        Ok(())
    });
    let engine = Engine::builder().shipped_mods().load();
    assert_eq!(engine.open(&mut Session::new(1)).describe("tock", "skill", "patch_kit").unwrap(), "Heals 4–11.");
}

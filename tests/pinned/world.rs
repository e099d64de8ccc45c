//! A session outside its fights: abilities used there, buffs over the clock, and what a battle leaves behind.

use std::time::Duration;

use skillforge::{Fighter, Game, Matchup, Session};

use crate::ENGINE;
use crate::cast::{Dice, ROSTER};
use crate::log::{Log, assert_digests_pinned, assert_pinned};

#[test]
fn every_ability_used_outside_a_fight() {
    let mut log = Log::default();
    let mut used = Vec::new();
    for user in &ROSTER.encounter_characters {
        let mut session = Session::new(1);
        let mut game = ENGINE.open(&mut session);
        game.spawn_character("dummy", "bramble_golem").unwrap();
        game.set_stat("dummy", "Health", 300.0).unwrap();
        game.damage("dummy", 20.0).unwrap();
        for ability in game.abilities(user).unwrap() {
            if used.contains(&ability) {
                continue;
            }
            game.restore(user).unwrap();
            log.call(format!("{user} uses {ability}"));
            let reply = game.use_ability(user, &ability, Some("dummy"));
            log.reply(&mut game, reply);
            advance(&mut game, &mut log, 1000);
            used.push(ability);
        }
        advance(&mut game, &mut log, 10_000);
        log.value("health", [game.health(user).unwrap(), game.health("dummy").unwrap()]);
    }
    assert_pinned([("abilities-outside-a-fight".to_owned(), log)]);
}

#[test]
fn every_buff_over_the_clock() {
    let mut log = Log::default();
    for buff in &ROSTER.buffs {
        let mut session = Session::new(1);
        let mut game = ENGINE.open(&mut session);
        game.damage("squire_tam", 30.0).unwrap();
        game.take_events();
        for ms in [500, 1200, 10_000] {
            log.call(format!("add {buff}"));
            let reply = game.add_buff("squire_tam", buff);
            log.reply(&mut game, reply);
            log.entities(&mut game);
            advance(&mut game, &mut log, ms);
        }
    }
    assert_pinned([("buffs-over-the-clock".to_owned(), log)]);
}

#[test]
fn days_in_camp() {
    assert_pinned([camp(1)]);
    assert_digests_pinned("digests-camps", (1000..1012).map(camp));
}

fn advance(game: &mut Game<'_>, log: &mut Log, ms: u64) {
    log.call(format!("advance {ms} ms"));
    game.advance_clock(Duration::from_millis(ms));
    log.events(&game.take_events());
}

const CAMP: [&str; 6] = ["scribe", "conjurer", "diehard", "dame_isolde", "great_helm", "highkeep"];

fn camp(seed: u64) -> (String, Log) {
    let mut session = Session::new(seed);
    let mut game = ENGINE.open(&mut session);
    let mut log = Log::default();
    make_camp(&mut game);
    live_in_camp(&mut game, &mut log, seed, 80);
    (format!("camp-{seed}"), log)
}

pub fn make_camp(game: &mut Game<'_>) {
    for id in CAMP {
        game.spawn_character(id, id).unwrap();
    }
    for member in &CAMP[..4] {
        game.link("highkeep", member, true).unwrap();
    }
    game.add_buff("highkeep", "alliance_fervour").unwrap();
}

/// Makes so many calls at random.
pub fn live_in_camp(game: &mut Game<'_>, log: &mut Log, seed: u64, calls: u32) {
    let buffs = [
        "harvest",
        "branded",
        "heartened",
        "festering",
        "stripped",
        "raw_ward",
        "war_horn",
        "castle_walls",
        "hard_head",
        "hot_posset",
        "burning",
        "thorns",
    ];
    let mut dice = Dice::new(seed);
    for _ in 0..calls {
        let who = *dice.pick(&CAMP);
        let other = *dice.pick(&CAMP);
        let fighter = *dice.pick(&CAMP[..3]);
        let buff = *dice.pick(&buffs);
        let (call, reply) = match dice.below(20) {
            0..=4 => (format!("add {buff} to {who}"), game.add_buff(who, buff)),
            5 => (format!("remove {buff} from {who}"), game.remove_buff(who, buff)),
            6 => (format!("deactivate {buff} on {who}"), game.deactivate_buff(who, buff)),
            7 => (format!("link {who} to {other}"), game.link(who, other, dice.below(2) == 0)),
            8 => (format!("unlink {who} from {other}"), game.unlink(who, other)),
            9 | 10 => {
                let event = *dice.pick(&["horn_blown", "battle_won", "drink_brewed"]);
                let fields = [("loud", true.into()), ("has_milk", true.into())];
                (format!("emit {event} to {who}"), game.emit(who, event, &fields))
            }
            11 => (format!("restore {fighter}"), game.restore(fighter)),
            12 => (format!("damage {fighter}"), game.damage(fighter, 4.0)),
            13 | 14 => {
                let abilities = game.abilities(fighter).unwrap();
                let ability = dice.pick(&abilities);
                let target = *dice.pick(&CAMP[..4]);
                (format!("{fighter} uses {ability} on {target}"), game.use_ability(fighter, ability, Some(target)))
            }
            15 => {
                let rules = *dice.pick(&["default", "lasting"]);
                let matchup = Matchup::new([Fighter::entity(fighter)], ["pit_rat"]).rules(rules);
                let reply = game.start_fight(&matchup).map(drop);
                (format!("{fighter} fights under {rules} rules"), reply)
            }
            _ => {
                let ms = 100 * dice.below(25) as u64;
                game.advance_clock(Duration::from_millis(ms));
                (format!("advance {ms} ms"), Ok(()))
            }
        };
        log.call(call);
        log.reply(game, reply);
        log.entities(game);
    }
}

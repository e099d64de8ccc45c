//! Saves that the release wrote at pauses, each with the log of playing on from there. They are never written again.
//!
//! Three games must give that log: the released save, a game that is played to the same pause today, and today's save
//! of that game.

use std::time::Duration;

use skillforge::{Choice, FightView, Fighter, Game, Matchup, Place, Progress, Session, Side};

use crate::cast::Teams;
use crate::host::Host;
use crate::log::{Log, assert_no_departures};
use crate::world::{live_in_camp, make_camp};
use crate::{ENGINE, fixture};

#[test]
fn at_a_turn_with_summons_areas_and_buffs_in_play() {
    check("turn", finish_fight, |game, host| {
        let teams = Teams::of(&["conjurer", "tock", "fenn"], &["scribe", "marsh_witch", "scrapper"]);
        game.start_fight(&teams.matchup().played_by_host(Side::Attacker)).unwrap();
        assert!(host.play_turns(game, |view, _| is_crowded(view, 6) && !is_reaction(view)));
    });
}

#[test]
fn at_a_reaction_question() {
    check("reaction", finish_fight, |game, host| {
        let teams = Teams::of(&["brenna", "kestrel"], &["scribe", "lurker"]);
        game.start_fight(&teams.matchup().played_by_host(Side::Attacker)).unwrap();
        assert!(host.play_turns(game, |view, _| view.round >= 2 && is_reaction(view)));
    });
}

#[test]
fn at_a_reaction_question_between_the_targets_of_one_use() {
    check("reaction-within-a-use", finish_fight, |game, _| {
        let scribe = Fighter::character("scribe").stat("REFLEX", 50.0).at(0.0, 0.0);
        let lurkers = [-1.0, 1.0].map(|y| Fighter::character("lurker").at(1.0, y));
        let matchup = Matchup::new([scribe], lurkers).played_by_host(Side::Attacker).played_by_host(Side::Defender);
        game.start_fight(&matchup).unwrap();
        game.decide(&Choice::ability("flurry", [1, 2].map(Place::defender))).unwrap();
        assert!(is_reaction(&game.fight().unwrap()));
    });
}

#[test]
fn in_a_first_attempt_that_is_retried() {
    check("first-attempt", finish_fight, |game, host| {
        start_with_entities(game, "default");
        assert!(host.play_turns(game, |view, _| view.round >= 3));
    });
}

#[test]
fn in_a_second_attempt_whose_wounds_last() {
    check("second-attempt", finish_fight, |game, host| {
        start_with_entities(game, "lasting");
        let has_retried = |log: &Log| log.lines.iter().any(|line| line.starts_with("retry"));
        assert!(host.play_turns(game, |view, log| view.round == 2 && has_retried(log)));
    });
}

#[test]
fn in_real_time() {
    let teams = Teams::of(&["conjurer", "tock"], &["scrapper", "scribe"]);
    let repertoire = teams.repertoire();
    let play_on = |game: &mut Game<'_>, host: &mut Host| {
        host.play_frames(game, &repertoire, 50);
        host.stop(game);
    };
    check("real-time", play_on, |game, host| {
        game.start_fight(&teams.matchup().real_time()).unwrap();
        while !is_crowded(&game.fight().unwrap(), 4) {
            host.play_frames(game, &repertoire, 1);
        }
    });
}

#[test]
fn at_a_scenarios_choice() {
    check("scenario-choice", finish_story, |game, _| {
        assert!(matches!(game.start_scene("road").unwrap(), Progress::Choice { .. }));
    });
}

#[test]
fn in_a_scenarios_fight() {
    check("scenario-fight", finish_story, |game, host| {
        start_the_marchs_fight(game);
        assert!(host.play_turns(game, |view, _| view.round >= 2));
    });
}

#[test]
fn after_a_scenarios_fight_and_before_it_goes_on() {
    check("scenario-result", finish_story, |game, host| {
        start_the_marchs_fight(game);
        host.play_turns(game, |_, _| false);
    });
}

#[test]
fn outside_any_fight_with_timers_links_and_cooldowns() {
    let play_on = |game: &mut Game<'_>, host: &mut Host| live_in_camp(game, &mut host.log, 3, 40);
    let [released, played, saved] = logs("camp", play_on, |game, host| {
        make_camp(game);
        live_in_camp(game, &mut host.log, 2, 60);
    });
    // The released save had lost some casters and used up some numbers, so it is another game than today's.
    assert_no_departures([released.departure_from_pin("save-camp"), saved.departure("today's save", &played.lines)]);
}

/// Whether a summon stands, an area lies and a buff is on someone.
fn is_crowded(view: &FightView, first_units: usize) -> bool {
    let has_summon = view.units[first_units..].iter().any(|unit| unit.standing);
    view.round >= 2 && has_summon && !view.areas.is_empty() && view.units.iter().any(|unit| !unit.buffs.is_empty())
}

fn is_reaction(view: &FightView) -> bool {
    view.decision.as_ref().is_some_and(|decision| decision.threat.is_some())
}

/// The session's own entities fight, with a wound, a scripted buff, a card and a bystander whose buff ticks.
fn start_with_entities(game: &mut Game<'_>, rules: &str) {
    game.grant_skill("tally").unwrap();
    game.add_buff("squire_tam", "harvest").unwrap();
    game.add_buff("diehard", "branded").unwrap();
    game.damage("scribe", 5.0).unwrap();
    game.advance_clock(Duration::from_millis(1600));
    let matchup = Matchup::new(["diehard", "scribe"].map(Fighter::entity), ["cutthroat"]);
    game.start_fight(&matchup.rules(rules).played_by_host(Side::Attacker)).unwrap();
}

fn start_the_marchs_fight(game: &mut Game<'_>) {
    game.play_scenario_fights(true);
    game.start_scene("road").unwrap();
    assert_eq!(game.choose(2).unwrap(), Progress::Fight);
}

/// Ends the fight, and then shows what it left: the entities, their timers and stores, and the session's dice.
fn finish_fight(game: &mut Game<'_>, host: &mut Host) {
    host.play_turns(game, |view, _| view.round > 5);
    host.stop(game);
    host.log.entities(game);
    game.advance_clock(Duration::from_secs(4));
    host.log.events(&game.take_events());
    host.log.report(&game.battle(&Matchup::new([Fighter::entity("scribe")], ["pit_rat"])).unwrap());
}

fn finish_story(game: &mut Game<'_>, host: &mut Host) {
    host.play_story(game);
}

#[track_caller]
fn check(name: &str, play_on: impl Fn(&mut Game<'_>, &mut Host), play_to_pause: impl Fn(&mut Game<'_>, &mut Host)) {
    let [released, played, saved] = logs(name, play_on, play_to_pause);
    assert_no_departures([
        released.departure_from_pin(&format!("save-{name}")),
        played.departure("the game that was never saved", &released.lines),
        saved.departure("today's save", &released.lines),
    ]);
}

/// Of playing on from the released save, from the same pause reached today, and from today's save of that.
fn logs(
    name: &str,
    play_on: impl Fn(&mut Game<'_>, &mut Host),
    play_to_pause: impl Fn(&mut Game<'_>, &mut Host),
) -> [Log; 3] {
    let mut played = Session::new(1);
    play_to_pause(&mut ENGINE.open(&mut played), &mut Host::new(1));
    let released = Session::load(fixture(&format!("saves/{name}.json"))).unwrap();
    let saved = Session::load_from_str(&played.save_to_string()).unwrap();

    [released, played, saved].map(|mut session| {
        let mut host = Host::new(2);
        play_on(&mut ENGINE.open(&mut session), &mut host);
        host.log
    })
}

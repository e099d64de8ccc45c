//! Seeded fights of every kind. Those that are pinned whole were picked to reach every shipped skill, character and
//! ability between them; the rest are pinned by their digests.

use skillforge::{Engine, Matchup, Session, Side};

use crate::ENGINE;
use crate::cast::{self, Teams};
use crate::host::Host;
use crate::log::{Log, assert_digests_pinned, assert_pinned};

const WHOLE_CLASHES: &[u64] = &[
    1, 24, 43, 51, 61, 85, 103, 111, 128, 143, 169, 220, 224, 227, 248, 275, 296, 301, 361, 364, 375, 388, 451, 457,
    466, 494, 522, 534, 535, 538, 570, 571,
];
pub const WHOLE_ENCOUNTERS: &[u64] = &[
    4, 5, 12, 13, 14, 32, 40, 57, 69, 72, 80, 81, 82, 98, 100, 108, 112, 142, 157, 164, 165, 172, 175, 178, 180, 192,
    198, 199,
];
const WHOLE_HOSTED: &[u64] = &[4, 16, 20, 24, 32, 36, 40, 68];
const WHOLE_REAL_TIME: &[u64] = &[4, 16, 28, 36, 49];

#[test]
fn clashes() {
    assert_pinned(WHOLE_CLASHES.iter().copied().map(clash));
}

#[test]
fn encounters_played_by_policy() {
    assert_pinned(WHOLE_ENCOUNTERS.iter().map(|&number| encounter(&ENGINE, number)));
}

#[test]
fn encounters_played_by_the_host() {
    assert_pinned(WHOLE_HOSTED.iter().copied().map(hosted));
}

#[test]
fn real_time_fights() {
    assert_pinned(WHOLE_REAL_TIME.iter().copied().map(real_time));
}

#[test]
fn digests_of_more_clashes() {
    assert_digests_pinned("digests-clashes", (1000..1300).map(clash));
}

#[test]
fn digests_of_more_encounters() {
    assert_digests_pinned("digests-encounters", (1000..1084).map(|number| encounter(&ENGINE, number)));
}

#[test]
fn digests_of_more_encounters_played_by_the_host() {
    assert_digests_pinned("digests-hosted", (1000..1028).map(hosted));
}

#[test]
fn digests_of_more_real_time_fights() {
    assert_digests_pinned("digests-real-time", (1000..1028).map(real_time));
}

pub fn battle(engine: &Engine, matchup: &Matchup) -> Log {
    let mut log = Log::default();
    log.report(&engine.open(&mut Session::new(1)).battle(matchup).unwrap());
    log
}

fn clash(number: u64) -> (String, Log) {
    (format!("clash-{number}"), battle(&ENGINE, &cast::clash(number)))
}

pub fn encounter(engine: &Engine, number: u64) -> (String, Log) {
    (format!("encounter-{number}"), battle(engine, &cast::encounter(number)))
}

fn hosted(number: u64) -> (String, Log) {
    let sides = [&[Side::Attacker][..], &[Side::Defender], &[Side::Attacker, Side::Defender]][number as usize % 3];
    let matchup = sides.iter().copied().fold(cast::encounter(number), Matchup::played_by_host);
    let mut session = Session::new(1);
    let mut game = ENGINE.open(&mut session);
    let mut host = Host::new(number);
    let reply = game.start_fight(&matchup);
    host.log.fight_reply(&mut game, reply);
    host.play_turns(&mut game, |view, _| view.round > 10);
    host.stop(&mut game);
    (format!("hosted-{number}"), host.log)
}

fn real_time(number: u64) -> (String, Log) {
    let mut session = Session::new(1);
    let mut game = ENGINE.open(&mut session);
    let mut host = Host::new(number);
    let reply = game.start_fight(&cast::encounter(number).real_time());
    host.log.fight_reply(&mut game, reply);
    host.play_frames(&mut game, &Teams::numbered(number).repertoire(), 70);
    host.stop(&mut game);
    (format!("real-time-{number}"), host.log)
}

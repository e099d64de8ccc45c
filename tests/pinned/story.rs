//! The shipped scenarios, and those of the mod `proving`.

use skillforge::Session;

use crate::ENGINE;
use crate::host::Host;
use crate::log::{Log, assert_digests_pinned, assert_pinned};

#[test]
fn the_tours() {
    assert_pinned([scenario("demo", 1), scenario("kingdom", 1), scenario("arena", 1)]);
}

#[test]
fn the_shipped_mods_own_tests() {
    let names =
        ["arena/tests/effects", "kingdom/tests/alliance", "stardust/tests/collection", "stardust/tests/veteran"];
    assert_pinned(names.map(|name| scenario(name, 1)));
}

#[test]
fn a_story_whose_wounds_last() {
    assert_pinned([scenario("march", 1)]);
}

#[test]
fn digests_of_more_runs() {
    let runs = (2..8).flat_map(|seed| [scenario("demo", seed), scenario("march", seed)]);
    assert_digests_pinned("digests-scenarios", runs.chain([scenario("arena", 2), scenario("arena", 3)]));
}

/// With an even seed the host plays the fights.
fn scenario(name: &str, seed: u64) -> (String, Log) {
    let mut session = Session::new(seed);
    let mut game = ENGINE.open(&mut session);
    let mut host = Host::new(seed);
    game.play_scenario_fights(seed.is_multiple_of(2));
    game.start_scenario(name).unwrap();
    host.play_story(&mut game);
    (format!("scenario-{}-{seed}", name.replace("/tests/", "-")), host.log)
}

//! A waiting run's place, after its scenario was edited.

use crate::*;

const DOOR: &str = "select \"Door?\"\noption Left\noption Right\ntext door";
const HAT: &str = "select \"Hat?\"\noption Yes\noption No\ntext hat";

struct Player(Session);

impl Player {
    fn waiting_in(scenario: &str, choices: usize) -> Player {
        let mut player = Player(Session::new(1));
        player.with(scenario, |game| {
            game.start_scenario("s").unwrap();
            for _ in 0..choices {
                game.choose(1).unwrap();
            }
        });
        player
    }

    /// Saves, loads with the scenario as it now is, and plays.
    fn with(&mut self, scenario: &str, play: impl FnOnce(&mut skillforge::Game<'_>)) -> Vec<Event> {
        self.0 = Session::load_from_str(&self.0.save_to_string()).unwrap();
        let mut game = content().scenario_text("s", scenario).load().open(&mut self.0);
        play(&mut game);
        game.take_events()
    }

    /// The problems and the first text, on taking the first option.
    fn goes_on(&mut self, scenario: &str) -> Vec<String> {
        let events = self.with(scenario, |game| _ = game.choose(1).unwrap());
        [faults(&events), texts(&events)[..1].to_vec()].concat()
    }
}

#[test]
fn a_reworded_choice_is_found_by_its_options_and_the_guess_is_told() {
    let said = Player::waiting_in(DOOR, 0).goes_on(&format!("{HAT}\n{}", DOOR.replace("Door?", "Which door?")));
    assert_one(&said[..1], &["Warning: s.scenario:5", "waiting at `select \"Door?\"`", "guess"]);
    assert_eq!(said[1], "door");
}

#[test]
fn a_choice_that_is_gone_is_never_taken_for_another_in_silence() {
    let alike = HAT.replace("Hat?", "Cloak?");
    assert!(Player::waiting_in(HAT, 0).goes_on(&alike)[0].contains("guess"));
}

#[test]
fn a_choice_that_has_only_moved_is_found_without_a_word() {
    assert_eq!(Player::waiting_in(DOOR, 0).goes_on(&format!("{HAT}\n:new\n{DOOR}")), ["door"]);
}

#[test]
fn choices_with_the_same_line_are_told_apart_by_what_is_around_them() {
    let pages = |pages: &[&str]| -> String {
        pages.iter().map(|page| format!("title {page}\nselect \"Go on?\"\noption Yes\ntext {page}\n")).collect()
    };
    let at_two = || Player::waiting_in(&pages(&["one", "two", "three"]), 1);
    assert_eq!(at_two().goes_on(&pages(&["one", "two", "three"])), ["two"]);
    assert_eq!(at_two().goes_on(&pages(&["zero", "one", "two", "three"])), ["two"]);
    assert!(at_two().goes_on(&pages(&["one", "three"]))[0].contains("guess"));
    let bare = "select Again?\noption Yes\ntext a\n";
    assert_eq!(Player::waiting_in(&bare.repeat(4), 2).goes_on(&bare.repeat(4)), ["a"]);
    assert!(Player::waiting_in(&bare.repeat(4), 2).goes_on(&bare.repeat(5))[0].contains("guess"));
}

#[test]
fn a_typo_that_is_corrected_leaves_the_run_where_it_was() {
    for good in [format!("{DOOR}\n{HAT}"), DOOR.to_owned()] {
        for typo in [good.replacen("select", "selct", 1), good.replacen("option", "optoin", 2), String::new()] {
            let looks: [fn(&mut skillforge::Game<'_>); 3] =
                [|_| {}, |game| _ = game.resume(), |game| _ = game.start_scenario("s").unwrap()];
            for look in looks {
                let mut player = Player::waiting_in(&good, 0);
                assert_eq!(faults(&player.with(&typo, look)).len(), 1, "{typo}");
                assert_eq!(player.goes_on(&good), ["door"], "{typo}");
            }
        }
    }
}

#[test]
fn a_scenario_whose_choice_is_gone_for_good_ends_and_can_be_started_again() {
    let mut player = Player::waiting_in(DOOR, 0);
    let start = |game: &mut skillforge::Game<'_>| assert_eq!(game.start_scenario("s").unwrap(), Progress::Ended);
    let ended = player.with("text anew", start);
    assert_one(&faults(&ended), &["Warning", "is gone"]);
    assert_eq!(texts(&ended), [""; 0]);
    assert_eq!(texts(&player.with("text anew", start)), ["anew"]);
    assert_eq!(faults(&player.with("text anew", start)), [""; 0]);
}

#[test]
fn a_typo_during_a_fight_leaves_the_run_at_that_fight() {
    let good = "battle.init allies=mira enemies=ogre mode=encounter\ntext after";
    let mut player = Player(Session::new(1));
    player.with(good, |game| {
        game.play_scenario_fights(true);
        game.run_action("character.add_skill", &[("skill_id", "fencer"), ("who", "mira")]).unwrap();
        assert_eq!(game.start_scenario("s").unwrap(), Progress::Fight);
    });
    player.with(&good.replace("battle.init", "battleinit"), |game| assert_eq!(game.resume(), Progress::Fight));
    let events = player.with(good, |game| {
        game.stop_fight().unwrap();
        game.resume();
    });
    assert_eq!([faults(&events), texts(&events)].concat(), ["after"]);
}

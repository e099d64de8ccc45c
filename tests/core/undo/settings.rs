//! Where the hook under test runs, and how a game is played so that it does.

use std::time::Duration;

use serde_json::{Value, json};
use skillforge::{BattleReport, Choice, Diagnostic, Fighter, Game, Matchup, Mode, Place, Point, Result, Side};

use crate::seen::{reads, save};
use crate::support::problems;

#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub play: Play,
    pub holder: Holder,
    pub hook: &'static str,
    /// How that hook makes the neighbour's run inside it. A hook that may only read cannot.
    pub provocation: Option<Provocation>,
}

#[derive(Clone, Copy, Debug)]
pub enum Play {
    Clash,
    Turns,
    RealTime,
    NoFight,
}

/// What has the hook.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holder {
    Skill,
    Buff,
    Ability,
    Policy,
    Action,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Provocation {
    Event,
    Damage,
    Buff,
    Trap,
}

const fn setting(play: Play, holder: Holder, hook: &'static str, provocation: Option<Provocation>) -> Setting {
    Setting { play, holder, hook, provocation }
}

pub const SETTINGS: &[Setting] = &[
    setting(Play::Clash, Holder::Skill, "on_battle_start", Some(Provocation::Buff)),
    setting(Play::Clash, Holder::Skill, "on_post_power_calculation", Some(Provocation::Buff)),
    setting(Play::Turns, Holder::Skill, "on_turn_start", Some(Provocation::Damage)),
    setting(Play::Turns, Holder::Buff, "modify_attack", Some(Provocation::Event)),
    setting(Play::Turns, Holder::Skill, "on_battle_end", None),
    setting(Play::Turns, Holder::Policy, "choose", None),
    setting(Play::RealTime, Holder::Ability, "on_use", Some(Provocation::Trap)),
    setting(Play::NoFight, Holder::Buff, "on_tick", Some(Provocation::Event)),
    setting(Play::NoFight, Holder::Ability, "on_use", None),
    setting(Play::NoFight, Holder::Action, "mod.act", Some(Provocation::Buff)),
];

/// All that a host saw of one game.
#[derive(Default)]
pub struct Seen {
    pub story: Vec<Value>,
    pub problems: Vec<Diagnostic>,
}

impl Seen {
    fn step(&mut self, game: &mut Game<'_>, reply: Result<Option<BattleReport>>) {
        let mut events = game.take_events();
        self.problems.extend(problems(&events));
        events.retain(|event| event.diagnostic().is_none());
        let report = reply.map_err(|refusal| self.problems.push(refusal)).ok().flatten();
        let explanation = report.as_ref().map(|report| &report.explanation);
        self.story.push(json!({ "events": events, "report": report, "explanation": explanation }));
    }

    fn look(&mut self, game: &mut Game<'_>) {
        self.story.push(json!({ "save": save(game), "reads": reads(game) }));
    }
}

impl Setting {
    /// Has the hook run, twice where it can, and then plays on so that whatever it left behind shows.
    pub fn play(&self, game: &mut Game<'_>) -> Seen {
        for id in ["caller", "neighbour", "victim", "squire"] {
            game.spawn_character(id, id).unwrap();
        }
        game.link("victim", "squire", true).unwrap();
        game.damage("victim", 10.0).unwrap();
        game.add_buff("victim", "blessing").unwrap();
        game.add_buff("victim", "ward").unwrap();
        game.take_events();

        let mut seen = Seen::default();
        match self.play {
            Play::Clash => play_clash(game, &mut seen),
            Play::Turns => play_turns(game, &mut seen),
            Play::RealTime => play_in_real_time(game, &mut seen),
            Play::NoFight => self.play_outside(game, &mut seen),
        }
        game.advance_clock(Duration::from_secs(3));
        let reply = game.emit("squire", "audit", &[]);
        seen.step(game, reply.map(|()| None));
        seen.look(game);
        seen
    }

    fn play_outside(&self, game: &mut Game<'_>, seen: &mut Seen) {
        let reply = match self.holder {
            Holder::Action => game.run_action(self.hook, &[]),
            Holder::Ability => game.use_ability("caller", "outer", Some("victim")),
            _ => {
                game.advance_clock(Duration::from_secs(1));
                Ok(())
            }
        };
        seen.step(game, reply.map(|()| None));
        seen.look(game);
    }
}

fn matchup() -> Matchup {
    let place = |id, x| Fighter::entity(id).at(x, 0.0);
    let defenders = [place("victim", 1.0), place("neighbour", 4.0), place("squire", 7.0)];
    Matchup::new([place("caller", 0.0)], defenders).mode(Mode::Encounter)
}

fn play_clash(game: &mut Game<'_>, seen: &mut Seen) {
    let reply = game.start_fight(&matchup().mode(Mode::Clash));
    seen.step(game, reply);
}

fn play_turns(game: &mut Game<'_>, seen: &mut Seen) {
    let reply = game.start_fight(&matchup().played_by_host(Side::Defender));
    seen.step(game, reply);
    seen.look(game);
    while game.fight().is_some() {
        let reply = game.decide(&Choice::Auto);
        seen.step(game, reply);
    }
}

fn play_in_real_time(game: &mut Game<'_>, seen: &mut Seen) {
    game.start_fight(&matchup().real_time()).unwrap();
    if game.abilities("neighbour").unwrap().contains(&"inner".into()) {
        game.cast(Place::defender(2), "inner", &[Place::attacker(1)], None).unwrap();
    }
    for _ in 0..2 {
        let reply = game.cast(Place::attacker(1), "outer", &[Place::defender(2)], None);
        seen.step(game, reply);
    }
    seen.look(game);
    let reply = game.move_unit(Place::attacker(1), Point::new(1.0, 3.0));
    seen.step(game, reply);
    let reply = game.advance_fight(Duration::from_secs(2));
    seen.step(game, reply);
    let reply = game.stop_fight();
    seen.step(game, reply);
}

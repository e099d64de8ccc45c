//! A host that plays at random, legal or not, and logs all that it is shown.

use std::time::Duration;

use skillforge::{Choice, Decision, FightView, Game, Place, Point, Progress, UnitView};

use crate::cast::Dice;
use crate::log::Log;

/// What any unit tries in real time, where no decision lists its abilities.
pub type Repertoire = Vec<(Place, Vec<String>)>;

pub struct Host {
    pub log: Log,
    dice: Dice,
}

impl Host {
    pub fn new(seed: u64) -> Host {
        Host { log: Log::default(), dice: Dice::new(seed) }
    }

    /// Answers decisions until the fight ends, or until `pause` likes what it sees. True if it paused.
    pub fn play_turns(&mut self, game: &mut Game<'_>, mut pause: impl FnMut(&FightView, &Log) -> bool) -> bool {
        while let Some(view) = game.fight() {
            if pause(&view, &self.log) {
                return true;
            }
            self.log.view(&view);
            let choice = self.choice(&view, view.decision.as_ref().expect("a paused fight asks something"));
            self.log.call(describe(&choice));
            let reply = game.decide(&choice);
            self.log.fight_reply(game, reply);
        }
        false
    }

    fn choice(&mut self, view: &FightView, decision: &Decision) -> Choice {
        let me = view.units.iter().find(|unit| unit.unit == decision.unit).unwrap();
        let ready: Vec<_> = decision.options.iter().filter(|option| option.refusal.is_none()).collect();
        let option = match self.dice.below(20) {
            0 => return Choice::Pass,
            1 => return Choice::Sneak,
            2 | 3 => return Choice::move_to(self.point_near(me)),
            4 if !decision.options.is_empty() => self.dice.pick(&decision.options),
            5..=13 if !ready.is_empty() => *self.dice.pick(&ready),
            _ => return Choice::Auto,
        };
        if option.chargeable && self.dice.below(2) == 0 {
            return Choice::charge(&option.ability);
        }
        if option.aimed && self.dice.below(2) == 0 {
            let unit = self.dice.pick(&view.units);
            return Choice::aimed(&option.ability, self.point_near(unit));
        }
        let first = self.dice.below(option.targets.len().max(1));
        let targets = option.targets.iter().skip(first).take(option.target_count as usize);
        Choice::ability(&option.ability, targets.filter_map(|target| target.place()))
    }

    fn point_near(&mut self, unit: &UnitView) -> Point {
        let from = unit.position.unwrap_or_default();
        let mut offset = || self.dice.below(13) as f64 / 2.0 - 3.0;
        Point::new(from.x + offset(), from.y + offset())
    }

    /// Makes one call in each of so many frames of a real-time fight, and then moves its clock on.
    pub fn play_frames(&mut self, game: &mut Game<'_>, repertoire: &Repertoire, frames: u32) {
        for frame in 0..frames {
            let Some(view) = game.fight() else { return };
            if frame % 5 == 0 {
                self.log.view(&view);
            }
            self.act(game, &view, repertoire);
            if game.fight().is_some() {
                let ms = *self.dice.pick(&[16, 100, 250, 400, 1300]);
                self.log.call(format!("advance {ms} ms"));
                let reply = game.advance_fight(Duration::from_millis(ms));
                self.log.fight_reply(game, reply);
            }
        }
    }

    fn act(&mut self, game: &mut Game<'_>, view: &FightView, repertoire: &Repertoire) {
        let (user, abilities) = self.dice.pick(repertoire);
        let ability = self.dice.pick(abilities);
        let others: Vec<_> = view.units.iter().filter(|unit| unit.standing).collect();
        let enemies: Vec<_> = others.iter().copied().filter(|unit| unit.unit.side != Some(user.side)).collect();
        let aims_at_anyone = self.dice.below(4) == 0;
        let other = *self.dice.pick(if aims_at_anyone { &others } else { &enemies });
        let target = other.unit.place().unwrap();
        let point = self.point_near(other);
        let (call, reply) = match self.dice.below(12) {
            0..=2 => (format!("moves to {}", at(point)), game.move_unit(*user, point)),
            3 => (format!("faces {}", at(point)), game.face(*user, point).map(|()| None)),
            4 => (format!("charges {ability}"), game.charge(*user, ability).map(|()| None)),
            5 => (format!("casts {ability} at {}", at(point)), game.cast(*user, ability, &[], Some(point))),
            6 | 7 => (format!("casts {ability}"), game.cast(*user, ability, &[], None)),
            _ => (format!("casts {ability} on {}", tag(target)), game.cast(*user, ability, &[target], None)),
        };
        self.log.call(format!("{} {call}", tag(*user)));
        self.log.fight_reply(game, reply);
    }

    pub fn stop(&mut self, game: &mut Game<'_>) {
        // A fight that is called off may be retried.
        while let Some(view) = game.fight() {
            self.log.view(&view);
            self.log.call("stop");
            let reply = game.stop_fight();
            self.log.fight_reply(game, reply);
        }
    }

    /// Takes options and plays fights until the run ends.
    pub fn play_story(&mut self, game: &mut Game<'_>) {
        while self.step_story(game) != Progress::Ended {}
        self.log.entities(game);
    }

    /// Answers whatever the run waits for, which it returns.
    pub fn step_story(&mut self, game: &mut Game<'_>) -> Progress {
        let progress = game.resume();
        self.log.events(&game.take_events());
        self.log.value("progress", &progress);
        match &progress {
            Progress::Choice { options, .. } => {
                let reply = game.choose(1 + self.dice.below(options.len()));
                self.log.reply(game, reply);
            }
            Progress::Fight => _ = self.play_turns(game, |_, _| false),
            _ => {}
        }
        progress
    }
}

fn tag(place: Place) -> String {
    format!("{}{}", &place.side.name()[..1], place.slot)
}

fn at(point: Point) -> String {
    format!("{},{}", point.x, point.y)
}

fn describe(choice: &Choice) -> String {
    match choice {
        Choice::Use { ability, aim: Some(aim), .. } => format!("use {ability} at {}", at(*aim)),
        Choice::Use { ability, targets, .. } => {
            format!("use {ability} on [{}]", targets.iter().copied().map(tag).collect::<Vec<_>>().join(" "))
        }
        Choice::Charge { ability, .. } => format!("charge {ability}"),
        Choice::Move { to, .. } => format!("move to {}", at(*to)),
        other => format!("{other:?}").to_lowercase(),
    }
}

//! Rounds and turns, and when an encounter is decided.

use super::{Body, Encounter, Step};
use crate::battle::{Phase, Stage};
use crate::content::{Data, Formula, Hook, Prevented};
use crate::event::{Event, Outcome, Point, Side};
use crate::world::Pool;

/// Free actions and short steps could otherwise fill a turn for ever.
const MOST_DECISIONS: u32 = 20;
/// Metres between neighbours when the ruleset lines a side up.
const FILE_WIDTH: f64 = 2.0;

impl Stage<'_> {
    /// Puts the units on the field, before the start phase.
    pub(in crate::battle) fn open_encounter(&mut self) {
        let (battle, gap) = (self.fight(), self.rules.start_distance);
        let last_slot = |side| battle.on_side(side).map(|unit| battle.unit(unit).slot).max().unwrap_or(1);
        let middles = [Side::Attacker, Side::Defender].map(|side| f64::from(last_slot(side) + 1) / 2.0);
        let bodies = battle.units.iter().zip(&self.world.entities).map(|(unit, entity)| {
            let sign = if unit.side == Side::Attacker { -1.0 } else { 1.0 };
            let own = entity.definition(self.cx.content).and_then(|character| character.line_up);
            let from_middle = own.map(|metres| metres.0).or(gap.map(|gap| gap.0 / 2.0));
            let lined_up = from_middle.filter(|_| !battle.casual).map(|metres| {
                Point::new(sign * metres, (f64::from(unit.slot) - middles[unit.side as usize]) * FILE_WIDTH)
            });
            let position = unit.start.filter(|_| !battle.casual).or(lined_up).map(Point::on_the_field);
            Body { position, facing: Point::new(-sign, 0.0), ..Body::default() }
        });
        let (next_round, takes_turns) = (self.world.now, !battle.real_time);
        *self.field_mut() = Encounter { bodies: bodies.collect(), next_round, ..Encounter::default() };
        self.world.set_counting_turns(self.cx.content, takes_turns);
        for unit in 0..self.fight().units.len() as u32 {
            if let Some(to) = self.position(unit) {
                self.tell(|stage| Event::Moved { unit: stage.world.unit_ref(unit), from: None, to });
            }
        }
    }

    pub(in crate::battle) fn begin_turns(&mut self) {
        self.fight_mut().phase = Phase::Turns;
        let initiative = self.rules.initiative.as_ref().filter(|_| !self.fight().real_time);
        let units = 0..self.fight().units.len() as u32;
        let mut rolled: Vec<(f64, u32)> =
            units.map(|unit| (initiative.map_or(0.0, |formula| self.number(formula, unit, None)), unit)).collect();
        rolled.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.field_mut().order = rolled.into_iter().map(|(_, unit)| unit).collect();
    }

    /// Rolls a formula. One that fails is reported, and gives 0.
    pub(super) fn number(&mut self, formula: &Formula, roller: u32, target: Option<u32>) -> f64 {
        let rolled = formula.expr.number(&mut self.world.roller(&mut self.cx, Some(roller), target));
        crate::world::bounded(rolled.map_err(|error| self.cx.log.report(error)).unwrap_or(0.0))
    }

    /// Plays on until the encounter is decided, which gives true, or the host must decide something.
    pub(in crate::battle) fn take_turns(&mut self) -> bool {
        loop {
            if self.field().step != Step::Using && self.conclude() {
                return true;
            }
            if self.fight().real_time {
                return false;
            }
            match (self.decider(), self.field().step) {
                (Some(unit), _) if self.fight().played.contains(&self.fight().side_of(unit)) => return false,
                (Some(unit), _) => self.follow_policy(unit),
                (None, Step::RoundStart) => self.start_round(),
                (None, Step::TurnStart) => self.start_turn(),
                (None, Step::Using) => self.go_on_with_use(),
                (None, _) => self.end_turn(),
            }
        }
    }

    /// The unit that the fight is waiting for.
    pub(super) fn decider(&self) -> Option<u32> {
        let field = self.field();
        match field.step {
            Step::Using => field.using.as_ref()?.next_reactor(),
            Step::Deciding => self.world.acting.filter(|&unit| {
                field.decisions < MOST_DECISIONS && self.is_standing(unit) && self.stunned_by(unit).is_none()
            }),
            _ => None,
        }
    }

    pub fn awaits_decision(&self) -> bool {
        self.decider().is_some()
    }

    pub(super) fn stunned_by(&self, unit: u32) -> Option<&crate::Id> {
        self.world.entity(unit).prevented_by(self.cx.content, Prevented::Actions)
    }

    /// Records the outcome and the totals, if the encounter is decided.
    fn conclude(&mut self) -> bool {
        // A unit whose mod is gone has no health, and that must decide nothing.
        let is_void = self.field().step == Step::Stopped && self.dormant_fighter().is_some();
        let first_spent = |stage: &Self| stage.standing().find(|&unit| !stage.is_standing(unit) && !is_void);
        while let Some(unit) = first_spent(self) {
            self.fell_if_spent(unit);
        }
        let mut totals = [0.0; 2];
        for unit in self.standing().filter(|&unit| self.field().counts(unit)) {
            totals[self.fight().side_of(unit) as usize] += self.world.entity(unit).pool(Pool::Health);
        }
        let field = self.field();
        let out_of_rounds =
            field.step == Step::RoundStart && field.round >= self.rules.max_rounds && !self.fight().real_time;
        let outcome = match (totals[0] > 0.0, totals[1] > 0.0) {
            _ if is_void => Outcome::Draw,
            (true, true) if !out_of_rounds && field.step != Step::Stopped => return false,
            (true, false) => Outcome::Win,
            (false, true) => Outcome::Loss,
            _ => Outcome::Draw,
        };
        self.world.acting = None;
        let battle = self.fight_mut();
        (battle.outcome, battle.totals) = (outcome, totals);
        true
    }

    /// The character of a unit that is still in the fight, and that no loaded mod defines.
    pub fn dormant_fighter(&self) -> Option<&crate::Id> {
        self.world.entities.iter().find(|entity| !entity.dead && entity.is_dormant(self.cx.content))?.character.as_ref()
    }

    /// Calls the fight off. With both sides standing, it is a draw.
    pub fn stop(&mut self) {
        let field = self.field_mut();
        (field.step, field.using) = (Step::Stopped, None);
    }

    pub(super) fn start_round(&mut self) {
        let field = self.field_mut();
        (field.round, field.turn, field.step) = (field.round + 1, 0, Step::TurnStart);
        let round = field.round;
        self.tell(|_| Event::RoundStarted { round });
        for unit in self.standing().collect::<Vec<_>>() {
            self.notify(unit, Hook::OnRoundStart, |_| None);
        }
    }

    fn start_turn(&mut self) {
        let Some(&unit) = self.field().order.get(self.field().turn) else {
            self.field_mut().step = Step::RoundStart;
            return self.advance_to(self.world.now.saturating_add(self.world.turn_length));
        };
        // What a unit placed ends as its turn comes, so that everyone has met it as often, whatever the order.
        self.expire(|owner| owner == unit);
        if self.world.entity(unit).dead {
            self.field_mut().turn += 1;
            return;
        }
        self.world.acting = Some(unit);
        let acts = self.field().counts(unit);
        let field = self.field_mut();
        (field.step, field.decisions, field.moved) = (if acts { Step::Deciding } else { Step::TurnEnd }, 0, 0.0);
        if acts {
            self.tell(|stage| Event::TurnStarted { unit: stage.world.unit_ref(unit) });
        }
        self.open_turn(unit);
        if let Some(reason) = self.stunned_by(unit).filter(|_| acts && self.is_standing(unit)).map(ToString::to_string)
        {
            self.tell(|stage| Event::TurnSkipped { unit: stage.world.unit_ref(unit), reason });
        }
    }

    /// What the start of its turn does to a unit. In real time, this happens to everyone each round.
    pub(super) fn open_turn(&mut self, unit: u32) {
        let (rules, round) = (self.rules, f64::from(self.field().round));
        self.body_mut(unit).into_iter().for_each(|body| body.reacted = false);
        let regained = rules.energy_per_turn.as_ref().map_or(0.0, |formula| self.number(formula, unit, None));
        self.world
            .entity_mut(unit)
            .change_pool(Pool::Energy, if rules.energy_as_action_points { f64::MAX } else { regained });
        self.notify(unit, Hook::OnTurnStart, |_| None);
        self.emit(unit, "turn_started", || Data::object([("round", Data::Number(round))]));
        self.stand_in_areas(unit);
    }

    pub(super) fn close_turn(&mut self, unit: u32) {
        if self.is_standing(unit) {
            let round = f64::from(self.field().round);
            self.notify(unit, Hook::OnTurnEnd, |_| None);
            self.emit(unit, "turn_ended", || Data::object([("round", Data::Number(round))]));
        }
    }

    fn end_turn(&mut self) {
        if let Some(unit) = self.world.acting {
            self.close_turn(unit);
            self.world.turn_ticks(self.cx.content, unit).into_iter().for_each(|tick| self.tick(tick));
            self.change(|world, cx| world.count_turn(cx, unit));
        }
        self.world.acting = None;
        let field = self.field_mut();
        (field.turn, field.step) = (field.turn + 1, Step::TurnStart);
    }

    fn go_on_with_use(&mut self) {
        let mut using = self.field_mut().using.take();
        let ends_turn = using.as_mut().map_or(Some(false), |using| self.carry_out(using));
        let field = self.field_mut();
        match ends_turn {
            None => field.using = using,
            Some(ends_turn) => field.step = if ends_turn { Step::TurnEnd } else { Step::Deciding },
        }
    }
}

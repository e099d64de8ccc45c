//! Plays a copy of the fight on from a decision, with dice of its own, and says how well that went.

use crate::battle::encounter::agenda::Step;
use crate::battle::encounter::{Action, Agenda, Policy, turns};
use crate::battle::{Battle, Scene, Scripts, Stage, Venue};
use crate::content::{Item, Registry, Ruleset};
use crate::event::{Log, Outcome, Side};
use crate::id::EntityId;
use crate::random::Random;
use crate::world::{Cx, Pool, World};

/// A playout in which nobody's health has changed goes on past its horizon, for up to so many rounds in all.
const MOST_ROUNDS: u32 = 40;
/// What each round takes from the worth of a win, so that a fight that is won is also ended.
const IMPATIENCE: f64 = 0.001;

/// Why a playout has no score.
pub(super) enum Trouble {
    Refused,
    /// They gave an error or ran past their limit, and might in every other playout too.
    RulesFailed,
}

/// The fight as the deciding unit may know it.
pub(super) struct Playouts<'a> {
    content: &'a Registry,
    scripts: &'a dyn Scripts,
    rules: &'a Item<Ruleset>,
    world: World,
    battle: Battle,
    agenda: Agenda,
    unit: EntityId,
    side: Side,
    /// The rounds after this one for which a playout goes on.
    horizon: u32,
    health: Health,
}

impl<'a> Playouts<'a> {
    pub fn new(stage: &Stage<'a>, agenda: &Agenda, unit: EntityId, horizon: u32) -> Option<Playouts<'a>> {
        let scene = stage.scene();
        let mut battle = scene.battle?.clone();
        for policy in &mut battle.policies.0 {
            if matches!(policy, Policy::Lookahead { .. }) {
                *policy = Policy::Own;
            }
        }
        battle.is_open_ended = false;
        battle.ledger = None;
        Some(Playouts {
            content: stage.cx.content,
            scripts: stage.scripts,
            rules: stage.rules,
            world: scene.world.clone(),
            battle,
            agenda: agenda.clone(),
            unit,
            side: scene.side(unit)?,
            horizon,
            health: Health::of(scene),
        })
    }

    /// How the fight goes after this action, or after the choice of the unit's own policy.
    pub fn score(&mut self, action: Option<&Action>, seed: u64) -> Result<f64, Trouble> {
        let mut world = self.world.clone();
        let mut battle = self.battle.clone();
        let mut agenda = self.agenda.clone();
        agenda.stop_pausing();
        let mut dice = Random::new(seed);
        let mut log = Log::unread();
        let cx = Cx::new(self.content, self.scripts, &mut dice, &mut log);
        let mut stage = Stage::new(cx, self.scripts, self.rules, &mut world, Venue::Battle(&mut battle));
        self.guess_hidden_answers(&mut stage, &mut agenda);
        if let Some(action) = action {
            turns::answer(&mut stage, &mut agenda, action).map_err(|_| Trouble::Refused)?;
        }
        let outcome = self.play_on(&mut stage, &mut agenda)?;
        let worth = self.worth(stage.scene(), outcome);
        drop(stage);
        // A hook that runs away would otherwise cost its whole budget in each playout.
        self.world.switch_off_again(world.list_switched_off());
        Ok(worth)
    }

    /// To the end of the fight or to the horizon, which counts as a draw.
    fn play_on(&self, stage: &mut Stage<'_>, agenda: &mut Agenda) -> Result<Outcome, Trouble> {
        loop {
            agenda.last_round = Some(stage.scene().round().saturating_add(self.horizon));
            let result = turns::run(stage, agenda, &[]).filter(|_| !stage.cx.work.is_exhausted);
            let outcome = result.ok_or(Trouble::RulesFailed)?.outcome;
            let is_cut_short = outcome == Outcome::Draw && matches!(agenda.steps.front(), Some(Step::Stop));
            let has_told_nothing = Health::of(stage.scene()).lost == self.health.lost;
            if !(is_cut_short && has_told_nothing && self.rounds_played(stage.scene()) < MOST_ROUNDS) {
                return Ok(outcome);
            }
            agenda.steps.pop_front();
            agenda.plan_round(stage.scene());
        }
    }

    fn rounds_played(&self, scene: Scene<'_>) -> u32 {
        scene.round() - self.battle.round
    }

    /// Where several units are asked at once, the answers that others have given are replaced by their policies'.
    fn guess_hidden_answers(&self, stage: &mut Stage<'_>, agenda: &mut Agenda) {
        let Some(Step::Ask(ask)) = agenda.steps.front_mut() else { return };
        for (unit, answer) in ask.take_answers() {
            match agenda.steps.front_mut() {
                Some(Step::Ask(ask)) if unit == self.unit => ask.give_answer(answer),
                _ => turns::answer_by_policy(stage, agenda),
            }
        }
    }

    /// The outcome counts most, and then the share of its health that each side has lost. What is left would not do, as a
    /// wave or a summon adds to that.
    fn worth(&self, scene: Scene<'_>, outcome: Outcome) -> f64 {
        let victory = 1.0 - IMPATIENCE * f64::from(self.rounds_played(scene));
        let outcome = match outcome.seen_by(self.side) {
            Outcome::Win => victory,
            Outcome::Draw => 0.0,
            Outcome::Loss => -victory,
        };
        let lost = Health::of(scene).lost;
        let share_lost = |side: Side| lost[side as usize] / self.health.full[side as usize].max(f64::EPSILON);
        outcome + share_lost(self.side.other()) - share_lost(self.side)
    }
}

/// By [`Side`], without decoys, and without the summons whose time ran out.
struct Health {
    full: [f64; 2],
    lost: [f64; 2],
}

impl Health {
    fn of(scene: Scene<'_>) -> Health {
        let mut health = Health { full: [0.0; 2], lost: [0.0; 2] };
        for (unit, entity) in scene.units().iter().zip(scene.world.entities()) {
            if unit.body.decoy || entity.is_dead() && !entity.has_fallen() {
                continue;
            }
            let full = entity.pool_size(Pool::Health);
            let left = if entity.is_standing() { entity.pool(Pool::Health) } else { 0.0 };
            health.full[unit.side as usize] += full;
            health.lost[unit.side as usize] += full - left;
        }
        health
    }
}

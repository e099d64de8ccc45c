//! Uses an ability to see what it does to one target, and takes it all back.

use super::attack::{AttackResult, Strike};
use super::costs::Costs;
use super::using::Use;
use super::{options, real_time, targeting, turns, using};
use crate::Diagnostic;
use crate::battle::{Hit, Stage};
use crate::content::{Ability, Item};
use crate::event::Event;
use crate::id::EntityId;
use crate::random::Random;

/// What a trial has seen happen to its target.
#[derive(Clone, Copy, Default)]
pub(crate) struct Watch {
    target: EntityId,
    /// Damage and healing are counted as they leave their user, and go no further.
    is_estimate: bool,
    pub is_hit: bool,
    pub is_crit: bool,
    pub has_fallen: bool,
    pub damage: f64,
    pub healing: f64,
}

/// What a hit is counted as.
#[derive(Clone, Copy)]
pub(in crate::battle) enum Counts {
    Damage,
    Healing,
}

impl Watch {
    fn count(&mut self, hit: &Hit, counts: Counts, amount: f64) {
        if hit.target == self.target {
            self.is_hit = true;
            self.is_crit |= hit.crit;
            match counts {
                Counts::Damage => self.damage += amount,
                Counts::Healing => self.healing += amount,
            }
        }
    }
}

impl Stage<'_> {
    /// For a hit that its user's hooks are done with. True in an estimate, where it must go no further.
    #[inline]
    pub(in crate::battle) fn estimates(&mut self, hit: &Hit, counts: Counts, amount: f64) -> bool {
        let Some(watch) = self.watch.as_mut().filter(|watch| watch.is_estimate) else { return false };
        watch.count(hit, counts, amount.max(0.0));
        *self.cx.random = Random::average();
        true
    }

    /// For a hit that has had its effect.
    #[inline]
    pub(in crate::battle) fn observe(&mut self, hit: &Hit, counts: Counts, amount: f64) {
        if let Some(watch) = &mut self.watch {
            watch.count(hit, counts, amount);
        }
    }

    /// Makes trials, which change nothing. A hook that fails is off for the rest of them alone, and its fault is given.
    pub(crate) fn with_trials<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> (T, Vec<Diagnostic>) {
        let recording = std::mem::replace(&mut self.cx.log.recording, false);
        let queue = self.battle_mut().map(|battle| std::mem::take(battle.queue_mut()));
        let fault = self.battle_mut().and_then(|battle| battle.fault.take());
        let savepoint = self.savepoint();
        let result = make(self);
        let mut problems: Vec<Diagnostic> =
            self.roll_back(savepoint).iter().filter_map(Event::diagnostic).cloned().collect();
        if let Some((battle, queue)) = self.battle_mut().zip(queue) {
            *battle.queue_mut() = queue;
            problems.extend(std::mem::replace(&mut battle.fault, fault));
        }
        self.cx.log.recording = recording;
        (result, problems)
    }
}

/// One use on one target, within [`Stage::with_trials`].
pub(super) struct Trial<'a> {
    pub user: EntityId,
    pub ability: &'a Item<Ability>,
    pub costs: &'a Costs,
    pub target: EntityId,
}

impl Trial<'_> {
    /// The use as it would really go with these dice, were it ready and the target in range. Policies decide reactions.
    pub fn run(&self, stage: &mut Stage<'_>, dice: &mut Random) -> Watch {
        let Trial { user, ability, costs, target } = *self;
        self.watched(stage, dice, Watch { target, ..Watch::default() }, |stage| {
            let mut using = Use::of(stage.scene(), user, ability, costs);
            if options::check_ready(stage, user, ability, costs).is_ok() {
                costs.pay(stage, user, ability);
            }
            let picked = ability.picks_own_targets().then(|| targeting::legal_targets(stage.scene(), user, ability));
            using::choose_targets(stage, &mut using, ability, picked.as_deref().unwrap_or(&[target]));
            real_time::carry_out_at_once(stage, &mut using);
            using
        })
    }

    /// What leaves the user when every attack hits, with average dice and no crit.
    pub fn estimate(&self, stage: &mut Stage<'_>, charged: bool) -> Watch {
        let Trial { user, ability, costs, target } = *self;
        self.watched(stage, &mut Random::average(), Watch { target, is_estimate: true, ..Watch::default() }, |stage| {
            let mut using = Use {
                aim: stage.scene().position(target),
                charged,
                sneaking: stage.scene().is_sneaking(user),
                certain: true,
                strike: Some(Strike::of(target, AttackResult::Hit, ability.attack_rolls)),
                ..Use::of(stage.scene(), user, ability, costs)
            };
            using::carry_out(stage, &mut using);
            using
        })
    }

    /// What a failed hook did was counted too, so the trial is then made again without it.
    fn watched(
        &self,
        stage: &mut Stage<'_>,
        dice: &mut Random,
        blank: Watch,
        make: impl Fn(&mut Stage<'_>) -> Use,
    ) -> Watch {
        loop {
            let off = stage.world.switched_off().count();
            let savepoint = stage.savepoint();
            let own_dice = std::mem::replace(stage.cx.random, dice.clone());
            stage.watch = Some(Box::new(blank));
            let using = make(stage);
            turns::run_queued(stage);
            let mut watch = stage.watch.take().map_or(blank, |watch| *watch);
            watch.is_hit = using.reached.contains(&self.target) || watch.is_hit && !using.evaded.contains(&self.target);
            watch.has_fallen = !stage.world.entity(self.target).is_standing();
            let used_dice = std::mem::replace(stage.cx.random, own_dice);
            stage.roll_back_call(savepoint);
            if let Some(battle) = stage.battle_mut() {
                *battle.queue_mut() = Default::default();
            }
            if stage.world.switched_off().count() == off {
                *dice = used_dice;
                return watch;
            }
        }
    }
}

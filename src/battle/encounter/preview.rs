//! What an ability would do to a target, for a host to show before it is used.

use serde::Serialize;

use super::agenda::Question;
use super::costs::Costs;
use super::trial::{Trial, Watch};
use super::{Agenda, Manner, Refusal, options, targeting};
use crate::battle::{Scene, Stage};
use crate::content::{Ability, Item};
use crate::id::EntityId;
use crate::survey::{Measure, Survey};
use crate::world::Work;
use crate::{Diagnostic, Id};

/// What one use of an ability would do to one target, with every hook, reaction and reduction.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Preview {
    /// The chance, from 0 to 1, that an attack of it is neither missed, saved against nor blocked.
    pub hit: f64,
    /// The chance that one of them is a crit.
    pub crit: f64,
    /// The chance that it leaves a standing target with no health.
    pub kill: f64,
    /// The damage of the whole use, in which a miss counts as 0. What comes later, over time or from a trap, is left out.
    pub damage: Spread,
    /// The same, given that it hits. `None` if it cannot.
    pub damage_on_hit: Option<Spread>,
    /// The health that the target would regain.
    pub healing: Spread,
    /// False if the dice can fall in too many ways, so that the figures come from samples.
    pub exact: bool,
    /// How many samples those are: 2,400, or fewer where each takes much work.
    pub samples: Option<usize>,
    /// Why it cannot be used on that target now. The figures are those that it would have otherwise.
    pub refusal: Option<String>,
    /// The same for a program: `cooldown`, `cost`, `range` and so on.
    pub refusal_code: Option<Id>,
    /// The problems that the use would meet.
    pub diagnostics: Vec<Diagnostic>,
}

/// The range of a number that depends on dice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spread {
    /// The lowest that it can be.
    pub least: f64,
    /// Its average.
    pub mean: f64,
    /// The highest that it can be.
    pub most: f64,
}

const DAMAGE: Measure<Watch> = |seen| Some(seen.damage);
const DAMAGE_ON_HIT: Measure<Watch> = |seen| seen.is_hit.then_some(seen.damage);
const HEALING: Measure<Watch> = |seen| Some(seen.healing);

pub(crate) fn preview(
    stage: &mut Stage<'_>,
    agenda: &Agenda,
    user: EntityId,
    id: &str,
    target: EntityId,
) -> Result<Preview, Refusal> {
    let content = stage.cx.content;
    let ability = content.abilities.get(id).ok_or_else(|| Refusal::UnknownAbility(id.into()))?;
    let manner = offered_manner(stage.scene(), agenda, user, ability).unwrap_or_default();
    let ((refusal, survey), diagnostics) = stage.with_trials(|stage| {
        let costs = Costs::of(stage, user, ability, manner);
        let refusal =
            check_held(stage, user, ability, manner).and_then(|()| check(stage, user, ability, &costs, target)).err();
        let trial = Trial { user, ability, costs: &costs, target };
        let mut run = |dice: &mut _| {
            let steps_before = stage.scripts.steps_so_far();
            stage.cx.work = Work::default();
            let seen = trial.run(stage, dice);
            let work = stage.scripts.steps_so_far().saturating_sub(steps_before) + stage.cx.work.steps;
            (seen, if stage.has_failed() { u64::MAX } else { work })
        };
        (refusal, Survey::of(&mut run, &[DAMAGE, DAMAGE_ON_HIT, HEALING], content.limits.hook_steps))
    });
    let spread = |measure| {
        let (least, most) = survey.bounds(measure)?;
        Some(Spread { least, most, mean: survey.mean(measure).unwrap_or(least.midpoint(most)) })
    };
    let is_standing = stage.world.entity(target).is_standing();
    Ok(Preview {
        hit: survey.chance(|seen| seen.is_hit),
        crit: survey.chance(|seen| seen.is_crit),
        kill: survey.chance(|seen| is_standing && seen.has_fallen),
        damage: spread(DAMAGE).unwrap_or_default(),
        damage_on_hit: spread(DAMAGE_ON_HIT),
        healing: spread(HEALING).unwrap_or_default(),
        exact: survey.samples.is_none(),
        samples: survey.samples,
        refusal: refusal.as_ref().map(|refusal| refusal.message(stage.scene())),
        refusal_code: refusal.map(|refusal| refusal.code().into()),
        diagnostics,
    })
}

/// How the question that a unit is being asked offers an ability, as a card of its hand for example.
fn offered_manner(scene: Scene<'_>, agenda: &Agenda, user: EntityId, ability: &Item<Ability>) -> Option<Manner> {
    let Question::Prompt(prompt) = agenda.question(scene)? else { return None };
    let offer = prompt.offers.iter().find(|offer| offer.ability.as_ref() == Some(ability.meta.id()))?;
    (prompt.unit == user).then_some(offer.manner)
}

/// A script may offer any ability.
fn check_held(stage: &mut Stage<'_>, user: EntityId, ability: &Item<Ability>, manner: Manner) -> Result<(), Refusal> {
    if manner.is_scripted {
        return Ok(());
    }
    options::owned(stage, user, ability.meta.id())?;
    if ability.reaction { Err(Refusal::OnlyAReaction(ability.key)) } else { Ok(()) }
}

fn check(
    stage: &mut Stage<'_>,
    user: EntityId,
    ability: &Item<Ability>,
    costs: &Costs,
    target: EntityId,
) -> Result<(), Refusal> {
    options::check_ready(stage, user, ability, costs)?;
    targeting::check_aim(stage.scene(), user, ability, &[target], None).map(drop)
}

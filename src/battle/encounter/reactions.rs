//! Reactions: blocking an attack, taking it for an ally, or answering it.

use super::costs::Costs;
use super::options::UseOption;
use super::targeting::Targets;
use super::using::Use;
use super::{Action, Manner, Refusal, attack, options, policy, targeting, using};
use crate::Id;
use crate::battle::{Hit, Scene, Stage, hooks, ledger};
use crate::content::{Ability, Aim, Hook, Item, Team};
use crate::event::Event;
use crate::id::EntityId;
use crate::world::UseTerms;

/// An attack that is about to land, and a unit that might react to it.
#[derive(Clone, Copy)]
pub(super) struct Attack<'a> {
    pub attacker: EntityId,
    pub ability: &'a Id,
    pub terms: &'a UseTerms,
    pub charged: bool,
    pub target: EntityId,
    pub reactor: EntityId,
}

/// Who may react to a strike that hit. The target is asked first, and so comes last.
pub(super) fn reactors(stage: &mut Stage<'_>, using: &Use, ability: &Item<Ability>, target: EntityId) -> Targets {
    let attacker = using.user;
    let scene = stage.scene();
    let only_places = ability.damage.is_none() && ability.is_aimed_by(Aim::Point);
    let is_attack = scene.are_enemies(attacker, target) && ability.team() != Team::Ally && !only_places;
    if !is_attack || !scene.content.shortcuts.has_reactions {
        return Targets::new();
    }
    let mut reactors = Targets::from_slice(&[target]);
    // Nobody can stand in for the victim of an area, and asking them all would cost the square of the units.
    if !ability.resolved.is_aimed && !ability.picks_own_targets() {
        let is_ally = |unit| unit != target && scene.entity(unit).is_on_the_field() && !scene.are_enemies(unit, target);
        reactors.extend(possible_interceptors(scene).filter(|&unit| is_ally(unit)));
    }
    reactors.retain(|&mut reactor| !options_against(stage, using.attack_on(target, reactor), ability).is_empty());
    reactors.reverse();
    reactors
}

fn possible_interceptors(scene: Scene<'_>) -> impl Iterator<Item = EntityId> {
    let anyone_may = scene.rulebook_has(Hook::ListAbilities)
        || scene.rules.resolved.abilities.iter().any(|&ability| scene.content.abilities[ability].takes_hit_instead);
    scene.everyone().filter(move |&unit| anyone_may || scene.entity(unit).may_intercept())
}

/// The reactions that are open to the reactor.
pub(super) fn options<'a>(stage: &mut Stage<'a>, attack: Attack<'_>) -> Vec<UseOption<'a>> {
    let ability = stage.cx.content.abilities.get(attack.ability);
    ability.map(|ability| options_against(stage, attack, ability)).unwrap_or_default()
}

fn options_against<'a>(stage: &mut Stage<'a>, attack: Attack<'_>, against: &Ability) -> Vec<UseOption<'a>> {
    let unit = attack.reactor;
    let mut open = Vec::new();
    if stage.scene().body(unit).is_none_or(|body| body.reacted || body.decoy) {
        return open;
    }
    for key in options::listed(stage, unit) {
        let ability = &stage.cx.content.abilities[key];
        if !ability.reaction || !fits(stage.scene(), ability, attack, against) {
            continue;
        }
        let costs = Costs::of(stage, unit, ability, Manner::default());
        if options::check_ready(stage, unit, ability, &costs).is_ok() {
            let targets = Targets::from_slice(&[subject(ability, attack)]);
            open.push(UseOption { ability, targets, costs, refusal: None, chargeable: false });
        }
    }
    open
}

/// Only an ally can take a hit instead, and only the target can do anything else.
fn fits(scene: Scene<'_>, reaction: &Item<Ability>, attack: Attack<'_>, against: &Ability) -> bool {
    let unit = attack.reactor;
    let other = if reaction.takes_hit_instead { attack.target } else { subject(reaction, attack) };
    let is_in_range =
        || targeting::is_in_range(scene, reaction, targeting::reach(scene, reaction), scene.distance(unit, other));
    reaction.usable_in_combat
        && reaction.takes_hit_instead == (unit != attack.target)
        && (against.can_be_blocked || !reaction.blocks_all_damage)
        && options::cooldown(scene, unit, reaction.key).is_none()
        && (other == unit || is_in_range())
}

/// Whom a reaction's own damage and effects go to.
fn subject(reaction: &Ability, attack: Attack<'_>) -> EntityId {
    match reaction.team() {
        Team::Enemy => attack.attacker,
        Team::Ally if reaction.healing.is_some() => attack.target,
        _ => attack.reactor,
    }
}

/// Answers for the unit whose reaction a use is waiting for. The first to react ends the asking.
pub(super) fn answer(stage: &mut Stage<'_>, using: &mut Use, action: &Action) -> Result<(), Refusal> {
    let attack = using.awaited_reaction().ok_or(Refusal::NoDecision)?;
    let chosen = match action {
        Action::Use { ability, .. } => Some(ability.clone()),
        Action::Option { number, .. } => {
            let option = options(stage, attack).into_iter().nth((*number as usize).wrapping_sub(1));
            Some(option.ok_or(Refusal::NoSuchOption(*number))?.ability.meta.id().clone())
        }
        Action::Pass => None,
        _ => return Err(Refusal::MustReactOrPass),
    };
    let Some((chosen, against)) = chosen.zip(stage.cx.content.abilities.get(attack.ability)) else {
        if let Some(strike) = &mut using.strike {
            strike.reactors.pop();
        }
        return Ok(());
    };
    let Attack { attacker, target, reactor, .. } = attack;
    let is_checked_again = stage.rules.recheck_after_reaction && reactor == target;
    let defence_before = is_checked_again.then(|| attack::average_defence(stage, attacker, against, target));
    let reaction = react(stage, attack, against, &chosen)?;
    let Some(mut strike) = using.strike.take() else { return Ok(()) };
    strike.reactors.clear();
    strike.blocked = reaction.blocks_all_damage;
    strike.target = reactor;
    if let Some(before) = defence_before.filter(|_| !strike.blocked) {
        let gain = attack::average_defence(stage, attacker, against, target) - before;
        attack::check_again(stage, using, against, &mut strike, gain);
    }
    using.strike = Some(strike);
    Ok(())
}

/// The same, by that unit's policy.
pub(super) fn answer_by_policy(stage: &mut Stage<'_>, using: &mut Use) {
    if let Some(attack) = using.awaited_reaction() {
        let reactor = attack.reactor;
        let plan = policy::plan(stage, super::agenda::Question::Reaction(attack));
        policy::run(stage, reactor, plan, &mut |stage, action| answer(stage, using, action));
    }
}

/// Pays for the reaction with the id `chosen`, and uses it before the attack lands.
fn react<'a>(
    stage: &mut Stage<'a>,
    attack: Attack<'_>,
    against: &Item<Ability>,
    chosen: &Id,
) -> Result<&'a Item<Ability>, Refusal> {
    let content = stage.cx.content;
    let Attack { attacker, reactor, .. } = attack;
    let key = content.abilities.find(chosen);
    let option = options_against(stage, attack, against).into_iter().find(|option| Some(option.ability.key) == key);
    let UseOption { ability, costs, .. } = option.ok_or_else(|| Refusal::ReactionNotOffered(chosen.clone()))?;
    costs.pay(stage, reactor, ability);
    ledger::count_use(stage, reactor, ability.key);
    stage.edit_body(reactor, |body| body.reacted = true);
    stage.log_event(|scene| Event::Reacted {
        cause: scene.use_of(reactor, ability),
        attacker: scene.world.unit_ref(attacker),
        blocked: ability.blocks_all_damage,
        intercepted: ability.takes_hit_instead,
    });
    let hit = Hit::by(attacker, against, reactor);
    hooks::notify_with(stage, reactor, Hook::OnReaction, || hit.record(content, 0.0));
    let aim = stage.scene().position(attacker);
    let unprovoking = Use::unprovoking(reactor, ability, subject(ability, attack), aim);
    using::carry_out(stage, &mut Use { terms: costs.terms(content), ..unprovoking });
    Ok(ability)
}

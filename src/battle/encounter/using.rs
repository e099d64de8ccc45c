//! One use of an ability, step by step: validate, pay, choose targets, strike each, and then its own effects.

use serde::{Deserialize, Serialize};

use super::attack::Strike;
use super::costs::Costs;
use super::options::use_record;
use super::reactions::Attack;
use super::targeting::Targets;
use super::{Area, Manner, Placement, Refusal, areas, attack, effects, landing, options, reactions, targeting};
use crate::Id;
use crate::battle::{
    Arg, Call, Doer, Hit, HitKind, Resolution, Role, Scene, Source, Stage, Workings, healing, hooks, ledger, resources,
};
use crate::content::{self, Ability, BindingId, Data, Hook, Item, Recipient, Team};
use crate::event::{Event, Point};
use crate::id::EntityId;
use crate::world::UseTerms;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(in crate::battle) struct Use {
    pub user: EntityId,
    pub ability: Id,
    pub terms: UseTerms,
    /// Those still to be struck, the next one last.
    pub pending: Targets,
    pub aim: Option<Point>,
    pub charged: bool,
    pub sneaking: bool,
    /// The host has said who was hit, so attacks are rolled only for a crit.
    pub certain: bool,
    /// Whether anyone may react. Reactions and lasting areas draw none.
    pub provokes: bool,
    /// The attack on one target, from its roll until it lands.
    pub(super) strike: Option<Strike>,
    /// The health that its targets have lost.
    pub dealt: f64,
    /// Those who were hit, and neither saved nor blocked.
    pub reached: Targets,
    /// The others that it was aimed at.
    pub evaded: Targets,
}

/// How a use comes by its targets.
#[derive(Clone, Copy)]
pub(crate) enum Aiming<'a> {
    /// At these units, at a point, or at neither for an ability that needs no naming.
    At(&'a [EntityId], Option<Point>),
    /// The host's own physics says that these were hit.
    Hitting(&'a [EntityId]),
    /// Towards a point. The host will say later who was hit.
    Launching(Option<Point>),
    /// It is paid for, and reaches no target.
    AtNobody,
}

/// How far [`carry_out`] has come.
pub(super) enum Progress {
    AwaitsReaction,
    Done { ends_turn: bool },
}

/// What an affect may know of the use that it is running for.
#[derive(Default)]
pub(crate) struct Casting {
    pub aim: Option<Point>,
    pub sneaking: bool,
    /// The health that its targets have lost.
    pub dealt: f64,
    /// Those whom the host, or a use outside a battle, has named as hit. They stand in for every area.
    named: Option<Targets>,
    /// Those who were missed, saved or blocked. No area reaches them.
    evaded: Targets,
    team: Team,
    /// Those outside that team on whom a hook has turned the ability. They count as that team.
    strays: Targets,
}

impl Casting {
    pub(super) fn at(aim: Option<Point>) -> Casting {
        Casting { aim, ..Casting::default() }
    }

    /// The units that an affect finds in an area, nearest first.
    pub fn units_in(&self, scene: Scene<'_>, user: EntityId, area: &Area, team: Team) -> Targets {
        if let Some(named) = &self.named {
            return named.iter().copied().filter(|&unit| scene.entity(unit).is_standing()).collect();
        }
        let is_on_team = |unit| scene.is_on_team(user, unit, team) || self.team == team && self.strays.contains(&unit);
        targeting::units_in(scene, area, |unit| is_on_team(unit) && !self.evaded.contains(&unit))
    }
}

impl Use {
    /// One that has no targets yet.
    #[inline]
    pub(super) fn of(scene: Scene<'_>, user: EntityId, ability: &Item<Ability>, costs: &Costs) -> Use {
        Use {
            user,
            ability: ability.meta.id().clone(),
            terms: costs.terms(scene.content),
            provokes: !scene.is(Resolution::SingleUse) && !ability.reaction,
            ..Use::default()
        }
    }

    /// One that has been paid for in some other way, and that nobody may react to.
    pub fn unprovoking(user: EntityId, ability: &Item<Ability>, target: EntityId, aim: Option<Point>) -> Use {
        Use { user, ability: ability.meta.id().clone(), pending: Targets::from_slice(&[target]), aim, ..Use::default() }
    }

    /// Every unit that it refers to.
    pub fn units(&self) -> impl Iterator<Item = EntityId> {
        let struck = self.strike.iter().flat_map(|strike| strike.reactors.iter().chain([&strike.target]));
        [&self.user].into_iter().chain(&self.pending).chain(&self.reached).chain(&self.evaded).chain(struck).copied()
    }

    /// The attack that is about to land, if someone may still react to it.
    #[inline]
    pub(super) fn awaited_reaction(&self) -> Option<Attack<'_>> {
        let strike = self.strike.as_ref()?;
        let reactor = *strike.reactors.last()?;
        Some(self.attack_on(strike.target, reactor))
    }

    #[inline]
    pub(super) fn attack_on(&self, target: EntityId, reactor: EntityId) -> Attack<'_> {
        Attack {
            attacker: self.user,
            ability: &self.ability,
            terms: &self.terms,
            charged: self.charged,
            target,
            reactor,
        }
    }
}

/// Validate, pay, choose targets. A refusal changes nothing.
pub(super) fn begin(
    stage: &mut Stage<'_>,
    user: EntityId,
    ability: &Item<Ability>,
    aiming: Aiming<'_>,
    manner: Manner,
) -> Result<Use, Refusal> {
    let is_in_fight = !stage.scene().is(Resolution::SingleUse);
    if ability.reaction && is_in_fight && !manner.is_scripted {
        return Err(Refusal::OnlyAReaction(ability.key));
    }
    let costs = Costs::of(stage, user, ability, manner);
    options::check_ready(stage, user, ability, &costs)?;
    let mut using = Use::of(stage.scene(), user, ability, &costs);
    let named = match aiming {
        Aiming::At(named, aim) => {
            using.aim = aim.map(Point::on_the_field);
            targeting::check_aim(stage.scene(), user, ability, named, using.aim)?
        }
        Aiming::Hitting(hit) => {
            using.certain = true;
            hit.into()
        }
        Aiming::Launching(aim) => {
            using.certain = true;
            using.aim = aim.map(Point::on_the_field);
            Targets::new()
        }
        Aiming::AtNobody => Targets::new(),
    };
    costs.pay(stage, user, ability);
    ledger::count_use(stage, user, ability.key);
    match aiming {
        Aiming::At(..) | Aiming::Hitting(_) => choose_targets(stage, &mut using, ability, &named),
        Aiming::Launching(_) => take_aim(stage, &mut using, ability),
        Aiming::AtNobody => {}
    }
    stage.log_event(|scene| announcement(scene, &using, ability));
    Ok(using)
}

/// Lets the user's hooks redirect the use, turns the user towards its aim, and finds whom an area catches.
pub(super) fn choose_targets(stage: &mut Stage<'_>, using: &mut Use, ability: &Item<Ability>, named: &[EntityId]) {
    let user = using.user;
    let targets = redirect(stage, user, ability, named);
    let scene = stage.scene();
    let first_target =
        targets.first().and_then(|&target| scene.position(target)).filter(|_| !ability.picks_own_targets());
    using.aim = if targets[..] == *named { using.aim.or(first_target) } else { first_target.or(using.aim) };
    take_aim(stage, using, ability);
    // Outside a battle an area reaches the named target, unless it lies around the user.
    let has_field = !stage.scene().is(Resolution::SingleUse) || ability.targets() == content::Targets::Own;
    using.pending = if ability.is_area() && has_field && !using.certain {
        targeting::caught_in_area(stage.scene(), user, ability, using.aim)
    } else {
        targets
    };
    using.pending.reverse();
}

/// Turns the user towards its aim, and spends its charge and its secrecy.
#[inline]
fn take_aim(stage: &mut Stage<'_>, using: &mut Use, ability: &Item<Ability>) {
    let user = using.user;
    let scene = stage.scene();
    using.charged = options::is_charged(scene, user, ability);
    using.sneaking = scene.is_sneaking(user);
    let facing = targeting::direction(scene, user, scene.position(user), using.aim);
    stage.edit_body(user, |body| {
        body.facing = facing;
        body.sneaking = false;
        body.charged.take_if(|_| using.charged);
    });
}

fn redirect(stage: &mut Stage<'_>, user: EntityId, ability: &Item<Ability>, named: &[EntityId]) -> Targets {
    let mut targets = Targets::from_slice(named);
    for call in hooks::calls(stage.scene(), user, Hook::ModifyTargets) {
        let listed = Data::list(targets.iter().copied().map(Data::Entity));
        let answer = stage.call(call, &[Arg::Data(&listed), Arg::Record(&use_record(ability, None))]);
        if matches!(answer, Data::Table(_)) {
            let units = stage.scene().units().len();
            targets = answer.entities().filter(|unit| unit.index() < units).take(units).collect();
        }
    }
    targets
}

fn announcement(scene: Scene<'_>, using: &Use, ability: &Item<Ability>) -> Event {
    let of_affects = ability.affects.iter().flat_map(|affect| &affect.visual_effects);
    Event::AbilityUsed {
        cause: scene.use_of(using.user, ability),
        targets: using.pending.iter().rev().map(|&target| scene.world.unit_ref(target)).collect(),
        aim: using.aim,
        visual_effects: ability.visual_effects.iter().chain(of_affects).cloned().collect(),
    }
}

/// Strikes each target and finishes the use, unless it must wait for a reaction on the way.
pub(super) fn carry_out(stage: &mut Stage<'_>, using: &mut Use) -> Progress {
    // A reload may have taken the ability away while a reaction was awaited.
    let Some(ability) = stage.cx.content.abilities.get(&using.ability) else {
        return Progress::Done { ends_turn: false };
    };
    with_terms(stage, using.terms.clone(), |stage| {
        strike_targets(stage, using, ability);
        if using.awaited_reaction().is_some() {
            return Progress::AwaitsReaction;
        }
        finish(stage, using, ability);
        Progress::Done { ends_turn: ability.ends_turn }
    })
}

/// Lets formulas and the ability's scripts read a use's rank, and what was paid for it.
#[inline]
pub(super) fn with_terms<'a, T>(stage: &mut Stage<'a>, terms: UseTerms, act: impl FnOnce(&mut Stage<'a>) -> T) -> T {
    let outer = stage.cx.terms.replace(terms);
    let result = act(stage);
    stage.cx.terms = outer;
    result
}

/// For each target: roll to hit, let it react, and land what hit. It stops where a reaction is awaited.
fn strike_targets(stage: &mut Stage<'_>, using: &mut Use, ability: &Item<Ability>) {
    while using.awaited_reaction().is_none() {
        // A strike that was rolled before a pause lands first.
        if let Some(strike) = using.strike.take() {
            landing::land(stage, using, ability, &strike);
        }
        let Some(target) = using.pending.pop() else { return };
        if landing::can_reach(stage.scene(), ability, target) {
            let mut strike = attack::roll_to_hit(stage, using, ability, target);
            if using.provokes && !strike.hits.is_empty() {
                strike.reactors = reactions::reactors(stage, using, ability, target);
            }
            using.strike = Some(strike);
        }
    }
}

/// What a use does once, whatever its targets.
fn finish(stage: &mut Stage<'_>, using: &Use, ability: &Item<Ability>) {
    let user = using.user;
    if ability.heals_by_damage && using.dealt > 0.0 {
        let drain = Hit::new(Source { unit: Some(user), doer: Doer::Ability(ability.key) }, user, HitKind::Direct);
        healing::heal(stage, &drain, Workings::unexplained(using.dealt));
    }
    effects::apply(stage, user, ability, Recipient::User, user);
    for (resource, formula) in &ability.resolved.gains {
        let gain = stage.world.number(&mut stage.cx, formula, user, None);
        resources::change(stage, user, &stage.cx.content.resources[*resource], gain);
    }
    run_affects(stage, using, ability, |_| true);
    if ability.lasts_rounds > 0 && ability.is_area() && !stage.scene().is(Resolution::SingleUse) {
        let placement = Placement {
            area: targeting::area_of(stage.scene(), user, ability, using.aim),
            team: ability.lasting_hits.unwrap_or(ability.team()),
            duration: Some(stage.world.clock().time_of(ability.lasts_rounds)),
            triggers: None,
        };
        areas::place(stage, user, ability.meta.id(), None, placement);
    }
    hooks::emit(stage, user, "ability_used", || use_record(ability, None).to_data());
}

/// All that an ability does to its targets, and no more: for a lasting area, and a projectile that flies on.
pub(super) fn strike_again(stage: &mut Stage<'_>, mut using: Use, ability: &Item<Ability>) {
    with_terms(stage, using.terms.clone(), |stage| {
        strike_targets(stage, &mut using, ability);
        while using.awaited_reaction().is_some() {
            reactions::answer_by_policy(stage, &mut using);
            strike_targets(stage, &mut using, ability);
        }
        run_affects(stage, &using, ability, |recipient| recipient == Recipient::Target);
    });
}

/// For what an ability does long after it was paid for.
pub(super) fn terms_of(scene: Scene<'_>, user: EntityId, ability: &Item<Ability>) -> UseTerms {
    UseTerms { rank: scene.entity(user).rank(scene.content, ability.meta.id()), ..UseTerms::default() }
}

/// The script of one of an ability's affects; past the last, its own.
pub(super) fn script_of(ability: &Item<Ability>, affect: u32) -> Option<BindingId> {
    ability
        .affects
        .get(affect as usize)
        .map_or(ability.meta.binding.filter(|_| ability.behavior.is_some()), |affect| affect.binding)
}

/// Runs the ability's behaviours. One for the targets is left out when every attack missed.
fn run_affects(stage: &mut Stage<'_>, using: &Use, ability: &Item<Ability>, is_wanted: impl Fn(Recipient) -> bool) {
    let content = stage.cx.content;
    let has_missed = using.reached.is_empty() && (ability.rolls_to_hit || ability.damage.is_some());
    let own = ability.behavior.as_ref().map(|_| Recipient::Target);
    let recipients = ability.affects.iter().map(|affect| affect.on).chain(own);
    for (index, recipient) in (0..).zip(recipients).filter(|(_, recipient)| is_wanted(*recipient)) {
        let Some(binding) =
            script_of(ability, index).filter(|binding| content.binding(*binding).hooks.has(Hook::OnUse))
        else {
            continue;
        };
        let targets = match recipient {
            Recipient::User => Targets::from_slice(&[using.user]),
            Recipient::Target if has_missed => continue,
            Recipient::Target => using.reached.clone(),
        };
        let scene = stage.scene();
        let team = ability.team();
        let listed = Data::list(targets.iter().copied().map(Data::Entity));
        let casting = Casting {
            aim: using.aim,
            sneaking: using.sneaking,
            dealt: using.dealt,
            named: (using.certain || scene.is(Resolution::SingleUse)).then_some(targets),
            evaded: using.evaded.clone(),
            team,
            strays: using.reached.iter().copied().filter(|&unit| !scene.is_on_team(using.user, unit, team)).collect(),
        };
        let call = Call::new(binding, Hook::OnUse, using.user, Role::Ability(index));
        call_affect(stage, call, casting, &[Arg::Data(&listed)]);
    }
}

/// One affect may set off another, whose aim and secrecy are its own.
pub(super) fn call_affect(stage: &mut Stage<'_>, call: Call, casting: Casting, arguments: &[Arg<'_>]) {
    let outer = stage.casting.replace(Box::new(casting));
    stage.call(call, arguments);
    stage.casting = outer;
}

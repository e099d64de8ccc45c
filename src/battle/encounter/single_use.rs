//! One use of an ability outside any battle, whatever the teams. All that it does lasts.
//!
//! Its two entities get a world of their own for it, as an ability's behaviours may summon and place areas. Either may be
//! away in a paused fight, and is then taken from there.

use super::{Aiming, Body, areas, real_time, summons, turns};
use crate::Result;
use crate::battle::entrant::{Entrant, ready_to_fight};
use crate::battle::roster::Unit;
use crate::battle::setup::{self, CARRIER, Units};
use crate::battle::write_back::Homes;
use crate::battle::{Fight, Phase, Resolution, Stage, Venue, Who, hooks};
use crate::content::{Ability, Item, Registry};
use crate::event::Side;
use crate::id::EntityId;
use crate::world::{Store, World, micros};

/// For the entities that come from one world: each one's place there, by the unit that it is in the use.
type Origins = [Option<EntityId>; 2];

const USER: EntityId = CARRIER;
const TARGET: EntityId = EntityId(1);

pub(crate) fn run(stage: &mut Stage<'_>, user: Who, ability: &Item<Ability>, target: Option<Who>) -> Result<()> {
    let taking_part = [Some(user), target.filter(|target| *target != user)];
    let in_fight: Origins = taking_part.map(|who| stage.unit_in_fight(who?));
    let at_home: Origins = taking_part.map(|who| match who? {
        Who::Entity(entity) if stage.fighter(entity).is_none() => Some(entity),
        _ => None,
    });
    setup::check_rulebook(stage.cx.content, stage.rules)?;
    let mut single = prepare(stage, at_home, in_fight)?;
    let target = target.map(|target| if target == user { USER } else { TARGET });

    // It draws on the session's own stream, forced draws included.
    std::mem::swap(&mut single.random, stage.cx.random);
    let outcome = carry_out(&mut single.stage(&mut stage.host()), ability, target);
    std::mem::swap(&mut single.random, stage.cx.random);

    if let Some(fault) = single.battle.fault.take() {
        return Err(fault);
    }
    let content = stage.cx.content;
    single.world.share_numbers(stage.world);
    stage.in_fight(|fight, _| go_home(content, &single, &mut fight.world, in_fight));
    single.world.set_counting_turns(content, false);
    single.world.shift_time(stage.world.now() - single.world.now());
    go_home(content, &single, stage.world, at_home);
    single.keep_story(content, stage.world, Homes(&at_home));
    for home in at_home.into_iter().flatten() {
        hooks::change(stage, |world, cx| world.sync_passives(cx, home));
    }
    outcome
}

/// If either entity is in a fight, the use goes by that fight's clock.
fn prepare(stage: &mut Stage<'_>, at_home: Origins, in_fight: Origins) -> Result<Fight> {
    let content = stage.cx.content;
    let session = &*stage.world;
    let fight = match &stage.venue {
        Venue::Session(Some(fight)) if in_fight.iter().any(Option::is_some) => Some(&fight.world),
        _ => None,
    };
    let mut world = fight.unwrap_or(session).offshoot();
    if fight.is_none() {
        world.set_turn_length(micros(stage.rules.round_ms.0));
    }
    world.number_after(session);
    let mut entrants = Vec::new();
    let from_home = [USER, TARGET].into_iter().filter_map(|unit| Some((at_home[unit.index()]?, unit))).collect();
    setup::copy_story(content, stage.rules, session, &mut world, &from_home);
    for (from, origins) in [(session, at_home), (fight.unwrap_or(session), in_fight)] {
        let units: Units = [USER, TARGET].into_iter().filter_map(|unit| Some((origins[unit.index()]?, unit))).collect();
        setup::copy_stores(from, &mut world, &units, |_| true);
        for (&original, &unit) in &units {
            let mut entity = ready_to_fight(content, from.entity(original))?;
            entity.map_entities(|entity| units.get(&entity).copied());
            entity.shift_time(world.now() - from.now());
            if unit == USER && at_home[USER.index()].is_some() {
                setup::give_cards(content, session, &mut world, &mut entity, &units);
                setup::keep_cards_off(content, session, &mut world, &entity);
            }
            let side = if unit == USER { Side::Attacker } else { Side::Defender };
            entrants.push(Entrant { entity, unit: Unit { side, slot: 1, ..Unit::default() }, buffs: Vec::new() });
        }
    }
    entrants.sort_by_key(|entrant| entrant.unit.side);
    let counts_turns = fight.is_some_and(|fight| fight.clock().counts_turns);
    let rules = stage.rules;
    let mut single = Fight::assemble(&mut stage.host(), world, entrants, rules);
    single.carrier = at_home[USER.index()].map(|_| USER);
    single.battle.resolution = Resolution::SingleUse;
    single.battle.phase = Phase::Encounter;
    single.world.clear_places();
    single.world.drop_signals();
    single.world.set_counting_turns(content, counts_turns);
    Ok(single)
}

/// There is no field to wait on: the target walks into what was placed, and what was summoned leaves again.
fn carry_out(stage: &mut Stage<'_>, ability: &Item<Ability>, target: Option<EntityId>) -> Result<()> {
    let entrants = stage.scene().units().len();
    for (unit, side) in stage.scene().everyone().zip([Side::Attacker, Side::Defender]) {
        stage.edit_body(unit, |body| *body = Body::facing_the_enemy(side));
    }
    let used = real_time::use_at_once(stage, USER, ability, Aiming::At(target.as_slice(), None));
    used.map_err(|refusal| refusal.diagnostic(stage.scene()))?;
    turns::run_queued(stage);
    if target == Some(TARGET) {
        areas::stand_in(stage, TARGET);
    }
    areas::remove(stage, |_| true);
    for summon in stage.scene().everyone().skip(entrants) {
        summons::dismiss(stage, summon);
    }
    Ok(())
}

/// A hook that failed stays off, so that an endless one stalls only this use.
fn go_home(content: &Registry, single: &Fight, world: &mut World, origins: Origins) {
    if origins.iter().all(Option::is_none) {
        return;
    }
    let homes = Homes(&origins);
    for unit in homes.units() {
        single.keep_wounds(content, world, homes, unit);
    }
    for store in [Store::Saved, Store::State] {
        for unit in homes.units() {
            single.keep_store(content, world, homes, unit, store);
        }
    }
    for (key, name) in single.world.switched_off() {
        if let Some(key) = single.key_at_home(content, world, homes, key) {
            world.switch_off(key, name.clone());
        }
    }
}

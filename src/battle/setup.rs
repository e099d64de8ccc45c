//! Brings a battle's units into a world of their own, and says what will not work in it.

use rustc_hash::FxHashMap;

use super::encounter::{Agenda, Place, Policies};
use super::entrant::{self, Entrant};
use super::roster::{Roster, Tenure};
use super::{Battle, Fight, Host, Matchup, Resolution, SkillInstance, Stage};
use crate::content::{Hook, Item, Registry, Ruleset, Runs, Skill, SkillType};
use crate::event::{Event, Log, Mode, Side};
use crate::id::EntityId;
use crate::random::Random;
use crate::stat::StatId;
use crate::world::{Cx, Definitions, Entity, Store, StoreKey, StoreOwner, World, micros};
use crate::{Diagnostic, Result};

/// The first attacker.
pub(super) const CARRIER: EntityId = EntityId(0);

/// For the entities of one world that enter a battle: the unit that each becomes.
pub(super) type Units = FxHashMap<EntityId, EntityId>;

impl Fight {
    /// A battle between the matchup's units, as they stand in the session on `stage`. [`Fight::begin`] starts it.
    pub fn prepare(stage: &mut Stage<'_>, matchup: &Matchup) -> Result<Fight> {
        let content = stage.cx.content;
        check_terms(matchup)?;
        let rules = matchup.rules.as_ref().map_or(Ok(stage.rules), |id| content.rulesets.require(id))?;
        check_rulebook(content, rules)?;
        check_size(matchup, content.limits.units)?;
        let policies = Policies::of(content, matchup)?;
        let mut entrants: Vec<Entrant> = Vec::new();
        let mut units = Units::default();
        for (side, slot, fighter) in matchup.fighters() {
            let original = entrant::original_of(stage, fighter)?;
            let mut entrant = Entrant::of(stage, fighter, original, Place { side, slot })?;
            // An entity that is named twice is itself the first time, and after that a double.
            entrant.unit.home.take_if(|home| entrants.iter().any(|other| other.unit.home == Some(*home)));
            if let Some(original) = original {
                units.entry(original).or_insert(EntityId(entrants.len() as u32));
            }
            entrants.push(entrant);
        }
        for entrant in &mut entrants {
            entrant.entity.map_entities(|entity| units.get(&entity).copied());
        }
        let mut world = stage.world.offshoot();
        world.set_turn_length(micros(rules.round_ms.0));
        copy_stores(stage.world, &mut world, &units, |owner| matches!(owner, StoreOwner::Buff(_)));
        give_cards(content, stage.world, &mut world, &mut entrants[CARRIER.index()].entity, &units);
        copy_story(content, rules, stage.world, &mut world, &units);
        let mut fight = Fight::assemble(&mut stage.host(), world, entrants, rules);
        fight.battle.resolution = resolution(matchup, rules, &fight.world);
        fight.battle.policies = policies;
        fight.played.clone_from(&matchup.played);
        fight.battle.is_open_ended = matchup.open_ended;
        fight.agenda = Agenda::pausing_after(matchup.pause.clone());
        fight.carrier = Some(CARRIER);
        warn_of_misfits(&fight, content, stage.cx.log);
        Ok(fight)
    }

    /// Puts the entrants into `world`, with their passives and the instances of their skills.
    pub(super) fn assemble(
        host: &mut Host<'_>,
        mut world: World,
        entrants: Vec<Entrant>,
        rules: &Item<Ruleset>,
    ) -> Fight {
        let content = host.content;
        let mut roster = Roster::default();
        roster.first_units = entrants.len();
        let mut given_buffs = Vec::new();
        for Entrant { mut entity, unit, buffs } in entrants {
            entity.place = Some((unit.side, unit.slot));
            let id = world.admit(entity);
            given_buffs.push((id, buffs));
            roster.add_unit(unit);
        }
        // Setting up draws on no battle's stream, so that every seed starts from the same units.
        let mut log = Log::unread();
        let mut dice = Random::new(0);
        let cx = &mut Cx::new(content, host.scripts, &mut dice, &mut log);
        world.bind_entities(cx, Definitions::Changed);
        for (unit, buffs) in given_buffs {
            entrant::give_buffs(&mut world, cx, unit, &buffs);
        }
        for problem in log.take_since(0).iter().filter_map(Event::diagnostic) {
            host.log.report(problem.clone());
        }
        world.number_namesakes();
        for (unit, entity) in world.present() {
            for skill in entity.skills(content).filter_map(|id| content.skills.get(id)) {
                roster.add_skill(unit, skill, Tenure::Battle);
            }
        }
        roster.arrange(content);
        Fight {
            rewound: 0,
            sent_home: Vec::new(),
            opening: world.snapshot(),
            world,
            battle: Battle::new(Resolution::default(), rules, roster),
            agenda: Agenda::default(),
            played: Vec::new(),
            random: Random::new(0),
            seed: 0,
            carrier: None,
        }
    }
}

fn check_terms(matchup: &Matchup) -> Result<()> {
    for side in [Side::Attacker, Side::Defender] {
        let may_be_empty = matchup.open_ended && side == Side::Defender;
        if !may_be_empty && !matchup.fighters().any(|(found, ..)| found == side) {
            return Err(Diagnostic::error(format!("the {} has no units", side.name()))
                .with_hint("name at least one character on each side"));
        }
    }
    if matchup.mode == Some(Mode::Clash) && (matchup.real_time || matchup.open_ended) {
        let manner = if matchup.real_time { "fought in real time" } else { "open-ended" };
        return Err(Diagnostic::error(format!("a clash cannot be {manner}")).with_hint("leave out the mode"));
    }
    Ok(())
}

/// A battle under other rules than those asked for would mislead.
pub(super) fn check_rulebook(content: &Registry, rules: &Item<Ruleset>) -> Result<()> {
    let has_loaded = rules.resolved.rulebook.is_some_and(|rulebook| content.binding(rulebook).script.is_some());
    match &rules.behavior {
        Some(_) if !has_loaded => {
            Err(Diagnostic::error(format!("the script of the ruleset `{}` did not load", rules.meta.id()))
                .with_code("rules")
                .with_hint("`skillforge check` says why")
                .at(&rules.meta.span))
        }
        _ => Ok(()),
    }
}

fn check_size(matchup: &Matchup, limit: usize) -> Result<()> {
    if matchup.fighters().count() > limit {
        return Err(Diagnostic::error(format!("this is past the limit of {limit} units in a battle"))
            .with_hint("split the battle"));
    }
    Ok(())
}

fn resolution(matchup: &Matchup, rules: &Item<Ruleset>, world: &World) -> Resolution {
    let all_have_power = || world.entities().iter().all(|entity| entity.base(StatId::POWER).is_some());
    let has_own_turns = rules.resolved.hooks.iter().any(|hook| hook.runs() == Runs::AsRule);
    match matchup.mode {
        _ if matchup.real_time => Resolution::RealTime,
        Some(Mode::Clash) => Resolution::Clash,
        None if all_have_power() && !has_own_turns && !matchup.open_ended => Resolution::Clash,
        _ => Resolution::Turns,
    }
}

/// Copies what the units' scripts keep. Functions that are off stay so, as do the instances that `stays_off` picks.
pub(super) fn copy_stores(from: &World, to: &mut World, units: &Units, stays_off: impl Fn(&StoreOwner) -> bool) {
    for &original in units.keys() {
        copy_stores_of(from, to, original, units, &stays_off);
    }
    for (key, name) in from.switched_off().filter(|(key, _)| matches!(key.owner, StoreOwner::Function(_))) {
        to.switch_off(key.clone(), name.clone());
    }
}

/// The same for one of those units, without the functions.
pub(super) fn copy_stores_of(
    from: &World,
    to: &mut World,
    original: EntityId,
    units: &Units,
    stays_off: impl Fn(&StoreOwner) -> bool,
) {
    let unit_of = |entity| units.get(&entity).copied();
    let in_battle = |key: &StoreKey| StoreKey { entity: unit_of(original), owner: key.owner.clone() };
    for store in [Store::State, Store::Saved] {
        for (key, data) in from.stored_by(store, Some(original)) {
            to.store(store, &in_battle(key), data.map_entities(&unit_of));
        }
    }
    for (key, name) in from.switched_off().filter(|(key, _)| key.entity == Some(original) && stays_off(&key.owner)) {
        to.switch_off(in_battle(key), name.clone());
    }
}

/// Copies the story's flags, and what the rules have saved.
pub(super) fn copy_story(content: &Registry, rules: &Item<Ruleset>, session: &World, to: &mut World, units: &Units) {
    let unit_of = |entity| units.get(&entity).copied();
    if content.reads_story {
        to.replace_story(session.flags().map_entities(&unit_of));
    }
    if rules.resolved.rulebook.is_some() {
        let key = StoreKey::rules(rules.meta.id().clone());
        to.store(Store::Saved, &key, session.stored(Store::Saved, &key).map_entities(&unit_of));
    }
}

/// Has an entity that will be the [`CARRIER`] carry the collection's cards, with what their scripts keep.
pub(super) fn give_cards(content: &Registry, session: &World, to: &mut World, carrier: &mut Entity, units: &Units) {
    let cards = session.collection().cards(content).filter(|card| card.card_type != SkillType::ForCharacter);
    carrier.carried_skills.extend(cards.map(|card| card.meta.id().clone()));
    if carrier.carried_skills.is_empty() {
        return;
    }
    carrier.bind(content);
    for store in [Store::State, Store::Saved] {
        for (key, data) in session.stored_by(store, None) {
            if let Some(key) = carried_key(content, carrier, key) {
                to.store(store, &key, data.map_entities(&|entity| units.get(&entity).copied()));
            }
        }
    }
}

/// Has the cards that are switched off in the collection stay off on their carrier.
pub(super) fn keep_cards_off(content: &Registry, session: &World, to: &mut World, carrier: &Entity) {
    for (key, name) in session.switched_off() {
        if let Some(key) = carried_key(content, carrier, key) {
            to.switch_off(key, name.clone());
        }
    }
}

/// The key that a card of the collection has on its carrier.
fn carried_key(content: &Registry, carrier: &Entity, key: &StoreKey) -> Option<StoreKey> {
    let StoreKey { entity: None, owner: StoreOwner::Skill(id, _) } = key else { return None };
    Some(StoreKey { entity: Some(CARRIER), owner: StoreOwner::Skill(id.clone(), carrier.own_copies(content, id)) })
}

fn warn_of_misfits(fight: &Fight, content: &Registry, log: &mut Log) {
    let mode = fight.battle.mode();
    let entities = fight.world.entities();
    let (needed, battle) = if mode == Mode::Clash { ("Power", "a clash") } else { ("Health", "an encounter") };
    let at_character = |warning: Diagnostic, entity: &Entity| match entity.definition(content) {
        Some(character) => warning.at(&character.meta.span),
        None => warning,
    };
    for entity in entities.iter().filter(|entity| entity.base(StatId::exactly(needed)).is_none()) {
        let warning = Diagnostic::warning(format!("`{}` has no `{needed}`, which {battle} needs", entity.id))
            .with_hint("a battle is a clash when every unit has `Power`, and else an encounter");
        log.report(at_character(warning, entity));
    }
    let is_unarmed = |entity: &Entity| entity.abilities(fight.battle.rules(content), |_| false).is_empty();
    let has_rulebook = fight.battle.rules(content).resolved.rulebook.is_some();
    if mode == Mode::Encounter && !has_rulebook && entities.iter().all(is_unarmed) {
        let warning = Diagnostic::warning("no unit in this encounter has an ability")
            .with_hint("list some under a character's `Abilities`");
        log.report(at_character(warning, &entities[0]));
    }
    for instance in &fight.battle.roster().skills {
        if let Some(skill) = instance.skill(content).filter(|skill| is_for_other_mode(instance, skill, mode)) {
            let warning = Diagnostic::warning(format!("the skill `{}` cannot act in {battle}", instance.id))
                .with_hint("it is made for the other kind of battle; `--mode` chooses the kind");
            log.report(warning.at(&skill.meta.span));
        }
    }
}

fn is_for_other_mode(instance: &SkillInstance, skill: &Skill, mode: Mode) -> bool {
    let other = if mode == Mode::Clash { Runs::InEncounters } else { Runs::InClashes };
    let is_foreign = |hook: Hook| hook.runs() == other;
    let has_action = skill.grants_action.is_some();
    let tries_to_act = instance.hooks.iter().any(is_foreign) || has_action && mode == Mode::Clash;
    let can_act = !instance.hooks.iter().all(is_foreign)
        || has_action && mode == Mode::Encounter
        || !skill.modifiers.is_empty()
        || !skill.buffs.is_empty();
    tries_to_act && !can_act
}

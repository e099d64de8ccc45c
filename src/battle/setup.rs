//! Makes a battle's copy of its units, and says what will not work in it.

use super::matchup::Basis;
use super::roster::Unit;
use super::{Battle, Fight, Fighter, Host, Matchup, Stage};
use crate::content::{Hook, Registry, Runs, SkillType};
use crate::event::{Log, Mode, Point, Side};
use crate::random::Random;
use crate::world::{Entity, Keeper, Key, World, micros};
use crate::{Diagnostic, Id, Result};

impl Fight {
    /// A battle between the matchup's units, as they stand in the session on `stage`. [`Fight::begin`] starts it.
    pub fn prepare(stage: &mut Stage<'_>, matchup: &Matchup) -> Result<Fight> {
        let teams = [(Side::Attacker, &matchup.attacker), (Side::Defender, &matchup.defender)];
        if let Some((side, _)) =
            teams.iter().find(|(_, team)| team.iter().all(|fighter| fighter.basis == Basis::Nobody))
        {
            return Err(Diagnostic::error(format!("the {} has no units", side.name()))
                .with_hint("name at least one character on each side"));
        }
        if matchup.real_time && matchup.mode == Some(Mode::Clash) {
            return Err(Diagnostic::error("a clash cannot be fought in real time").with_hint("leave out the mode"));
        }
        let mut fight = Fight::copy_units(stage, matchup, true)?;
        let all_have_power = fight.world.entities.iter().all(|entity| entity.defines("Power"));
        let wants_turns = matchup.real_time || !all_have_power;
        fight.battle.mode = matchup.mode.unwrap_or(if wants_turns { Mode::Encounter } else { Mode::Clash });
        fight.warn_of_misfits(stage.cx.content, stage.cx.log);
        Ok(fight)
    }

    pub(super) fn copy_units(stage: &mut Stage<'_>, matchup: &Matchup, carry_collection: bool) -> Result<Fight> {
        let content = stage.cx.content;
        let rules = matchup.rules.as_ref().map_or(Ok(stage.rules), |id| content.rulesets.require(id))?;
        let placed = |side, team| (1..).zip(team).map(move |(slot, fighter)| (side, slot, fighter));
        let fighters = placed(Side::Attacker, &matchup.attacker).chain(placed(Side::Defender, &matchup.defender));
        let fighters: Vec<(Side, u32, &Fighter)> =
            fighters.filter(|(.., fighter)| fighter.basis != Basis::Nobody).collect();
        if fighters.len() > content.limits.units {
            return Err(Diagnostic::error(format!(
                "this is past the limit of {} units in a battle",
                content.limits.units
            ))
            .with_hint("split the battle"));
        }
        let (played, real_time) = (matchup.played.clone(), matchup.real_time);
        let mut battle = Battle::default();
        (battle.rules, battle.played, battle.real_time) = (rules.head.id().clone(), played, real_time);
        let (mut entities, mut copied, mut homes) = (Vec::new(), Vec::new(), Vec::new());
        for (side, slot, fighter) in fighters {
            let (mut entity, original) = entity_for(stage, fighter)?;
            let defined = entity
                .definition(content)
                .and_then(|character| Some(Point::new(*character.position.first()?, *character.position.get(1)?)));
            entity.place = Some((side, slot));
            battle.units.push(Unit { side, slot, start: fighter.position.or(defined), ..Unit::default() });
            homes.push(original.filter(|_| fighter.basis == Basis::Entity && !homes.contains(&original)));
            copied.push(original);
            entities.push(entity);
        }
        let mut world = stage.world.offshoot();
        world.turn_length = micros(rules.round_ms.0);
        let carrier = carry_collection.then_some(0);
        if let Some(carrier) = entities.first_mut().filter(|_| carry_collection) {
            let cards = world.collection.iter().filter_map(|id| content.skills.get(id));
            carrier.carried_skills.extend(
                cards.filter(|card| card.card_type != SkillType::ForCharacter).map(|card| card.head.id().clone()),
            );
        }
        transplant(content, stage.world, entities, &copied, carrier, &mut world);
        let mut quiet = Host { content, scripts: stage.scripts, log: &mut Log::new(false, 0) };
        // Setting up draws on no battle's stream, so that every seed starts from the same units.
        world.rebind(&mut quiet.cx(&mut Random::new(0)));
        quiet
            .log
            .take_since(0)
            .iter()
            .filter_map(|event| event.diagnostic())
            .for_each(|problem| stage.cx.log.report(problem.clone()));
        number_namesakes(&mut world);
        (0..battle.units.len() as u32).for_each(|unit| battle.enlist(content, &world, unit));
        battle.opening = (battle.units.len(), battle.skills.len());
        battle.bind(content);
        let origin = world.clone();
        // Hooks that are still queued must run again in every attempt.
        world.revision += u64::from(!world.signals.is_empty());
        Ok(Fight { world, origin, battle, random: Random::new(0), seed: 0, homes, carrier })
    }

    fn warn_of_misfits(&self, content: &Registry, log: &mut Log) {
        let (mode, rules) = (self.battle.mode, self.battle.rules(content));
        let (needed, article) = if mode == Mode::Clash { ("Power", "a") } else { ("Health", "an") };
        let place = |warning: Diagnostic, entity: &Entity| {
            entity.definition(content).into_iter().fold(warning, |warning, character| warning.at(&character.head.span))
        };
        for entity in self.world.entities.iter().filter(|entity| !entity.defines(needed)) {
            let warning = Diagnostic::warning(format!(
                "`{}` has no `{needed}`, which {article} {} needs",
                entity.id,
                mode.name()
            ));
            log.report(place(
                warning.with_hint("a battle is a clash when every unit has `Power`, and else an encounter"),
                entity,
            ));
        }
        let is_unarmed = |entity: &Entity| entity.abilities(content, rules, |_| true).is_empty();
        if let Some(entity) = self
            .world
            .entities
            .first()
            .filter(|_| mode == Mode::Encounter && self.world.entities.iter().all(is_unarmed))
        {
            let warning = Diagnostic::warning("no unit in this encounter has an ability");
            log.report(place(warning.with_hint("list some under a character's `Abilities`"), entity));
        }
        let foreign = if mode == Mode::Clash { Runs::InEncounters } else { Runs::InClashes };
        for (instance, skill) in
            self.battle.skills.iter().filter_map(|instance| Some((instance, instance.skill(content)?)))
        {
            let has_action = skill.grants_action.is_some();
            let is_foreign = |hook: Hook| hook.runs() == foreign;
            let tries = instance.hooks.iter().any(is_foreign) || has_action && mode == Mode::Clash;
            let can = !instance.hooks.iter().all(is_foreign)
                || has_action && mode == Mode::Encounter
                || !skill.modifiers.is_empty()
                || !skill.buffs.is_empty();
            if tries && !can {
                let warning =
                    Diagnostic::warning(format!("the skill `{}` cannot act in {article} {}", instance.id, mode.name()));
                log.report(
                    warning
                        .with_hint("it is made for the other kind of battle; `--mode` chooses the kind")
                        .at(&skill.head.span),
                );
            }
        }
    }
}

/// A fighter's entity, and the session's entity that it was copied from.
fn entity_for(stage: &mut Stage<'_>, fighter: &Fighter) -> Result<(Entity, Option<u32>)> {
    let content = stage.cx.content;
    let character = content.characters.get(&fighter.id).map(|character| character.head.id().clone());
    let original = match fighter.basis {
        Basis::Entity => Some(stage.change(|world, cx| world.summon_by_id(cx, &fighter.id))?),
        Basis::Character if character.is_none() => {
            Some(stage.world.find(&fighter.id).ok_or_else(|| content.characters.unknown(&fighter.id))?)
        }
        _ => None,
    };
    let character = character.filter(|_| fighter.basis == Basis::Character);
    let fresh = || Entity::new(character.clone().unwrap_or_else(|| fighter.id.clone()), character.clone());
    let mut entity = original.map_or_else(fresh, |original| stage.world.entity(original).clone());
    if let Some(gone) = entity.character.as_ref().filter(|_| entity.is_dormant(content)) {
        return Err(content.characters.unknown(gone));
    }
    let mut numbers =
        fighter.stats.iter().map(|(_, value)| *value).chain(fighter.position.iter().flat_map(|at| [at.x, at.y]));
    if fighter.id.is_empty() || !numbers.all(f64::is_finite) {
        return Err(
            Diagnostic::error("a fighter needs an id, and finite numbers").with_hint("check what it was built from")
        );
    }
    entity.given_name = fighter.name.clone().or(entity.given_name);
    entity.bases.extend(fighter.stats.iter().cloned());
    for id in &fighter.skills {
        entity.gained_skills.push(content.skills.require(id)?.head.id().clone());
    }
    for id in &fighter.abilities {
        entity.gained_abilities.push(content.abilities.require(id)?.head.id().clone());
    }
    Ok((entity, original))
}

/// Puts the entities into the battle's world, with what their scripts keep. Ties to anyone left behind are cut.
fn transplant(
    content: &Registry,
    session: &World,
    entities: Vec<Entity>,
    copied: &[Option<u32>],
    carrier: Option<u32>,
    world: &mut World,
) {
    let unit_of = |original: u32| copied.iter().position(|&found| found == Some(original)).map(|unit| unit as u32);
    for mut entity in entities {
        for links in [&mut entity.links, &mut entity.linked_from] {
            *links = links.iter().copied().filter_map(unit_of).collect();
        }
        for held in &mut entity.buffs {
            held.caster = held.caster.and_then(unit_of);
            held.source.iter_mut().for_each(|source| source.entity = source.entity.and_then(unit_of));
        }
        world.insert(entity);
    }
    let moved = |key: &Key| {
        let unit = key.entity.map_or(carrier, unit_of)?;
        let keeper = match (&key.keeper, key.entity) {
            (Keeper::Skill(id, _), None) => {
                Keeper::Skill(id.clone(), world.entities[unit as usize].own_copies(content, id))
            }
            (keeper, _) => keeper.clone(),
        };
        Some(Key { entity: Some(unit), keeper })
    };
    let (from, to) = (&session.stores, &mut world.stores);
    for (shelf, kept) in [(&mut to.state, &from.state), (&mut to.saved, &from.saved)] {
        shelf.extend(kept.iter().filter_map(|(key, data)| Some((moved(key)?, data.map_entities(&unit_of)))));
    }
    to.off.extend(from.off.iter().filter(|key| matches!(key.keeper, Keeper::Buff(_))).filter_map(moved));
}

/// Two wolves become "Wolf" and "Wolf 2".
pub(super) fn number_namesakes(world: &mut World) {
    let mut counts = rustc_hash::FxHashMap::<Id, u32>::default();
    for entity in &mut world.entities {
        while let count @ 2.. = *counts.entry(entity.name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            entity.name = format!("{} {count}", entity.name).into();
            entity.given_name = Some(entity.name.clone());
        }
    }
}

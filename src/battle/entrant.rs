//! Makes a unit of a host's [`Fighter`], for the start of a battle or to join one later.

use super::matchup::Basis;
use super::roster::Unit;
use super::{Fighter, Place, Stage, hooks};
use crate::content::{BuffId, Registry, StatCode};
use crate::event::Point;
use crate::id::EntityId;
use crate::world::{Application, Cx, Entity, Outfit, World};
use crate::{Diagnostic, Id, Result};

/// A unit on its way into a battle.
pub(super) struct Entrant {
    pub entity: Entity,
    pub unit: Unit,
    /// It gets a stack of each once it is there.
    pub buffs: Vec<BuffId>,
}

/// The session's entity that a fighter stands for or is copied from.
pub(super) fn original_of(stage: &mut Stage<'_>, fighter: &Fighter) -> Result<Option<EntityId>> {
    let content = stage.cx.content;
    match fighter.basis {
        Basis::Entity => hooks::change(stage, |world, cx| world.find_or_spawn(cx, &fighter.id)).map(Some),
        Basis::Character if content.characters.find(&fighter.id).is_none() => {
            stage.world.find(content, &fighter.id).map(Some).ok_or_else(|| content.characters.unknown(&fighter.id))
        }
        _ => Ok(None),
    }
}

impl Entrant {
    /// Its entity still refers to others by their ids in the session.
    pub fn of(session: &Stage<'_>, fighter: &Fighter, original: Option<EntityId>, place: Place) -> Result<Entrant> {
        let content = session.cx.content;
        check(fighter)?;
        let mut entity = match original {
            Some(original) => ready_to_fight(content, session.world.entity(original))?,
            None if fighter.basis == Basis::Character => {
                let character = content.characters.current_id(&fighter.id);
                Entity::new(character.clone(), Some(character))
            }
            None => Entity::new(fighter.id.clone(), None),
        };
        entity.given_name = fighter.name.clone().or(entity.given_name);
        entity.bases.extend(fighter.stats.iter().map(|(code, value)| (StatCode::new(code), *value)));
        for id in &fighter.skills {
            entity.gained_skills.push(content.skills.require(id)?.meta.id().clone());
        }
        let abilities = fighter.abilities.iter().map(|id| Ok(content.abilities.require(id)?.meta.id().clone()));
        let abilities: Vec<Id> = abilities.collect::<Result<_>>()?;
        entity.gained_abilities.extend_from_slice(&abilities);
        if fighter.outfit != Outfit::default() {
            entity.outfit(looked_up(content, &fighter.outfit)?);
        }
        if let Some(refit) = &fighter.refit {
            entity.refit(content, refit);
        }
        let amount = |(id, amount): &(Id, f64)| Ok((content.resource(id)?.meta.id().clone(), *amount));
        let home = original.filter(|_| fighter.basis == Basis::Entity);
        let unit = Unit {
            side: place.side,
            slot: place.slot,
            start: fighter.position.or_else(|| defined_position(content, &entity)),
            starting_amounts: fighter.resources.iter().map(amount).collect::<Result<_>>()?,
            lent_abilities: if home.is_some() { abilities } else { Vec::new() },
            home,
            ..Unit::default()
        };
        let buffs = fighter.buffs.iter().map(|id| Ok(content.buffs.require(id)?.key)).collect::<Result<_>>()?;
        Ok(Entrant { entity, unit, buffs })
    }
}

fn check(fighter: &Fighter) -> Result<()> {
    let coordinates = fighter.position.iter().flat_map(|at| [at.x, at.y]);
    let mut numbers = fighter.stats.iter().chain(&fighter.resources).map(|(_, value)| *value).chain(coordinates);
    if fighter.id.is_empty() || !numbers.all(f64::is_finite) {
        return Err(
            Diagnostic::error("a fighter needs an id, and finite numbers").with_hint("check what it was built from")
        );
    }
    if fighter.basis == Basis::Entity && fighter.outfit != Outfit::default() {
        let message = format!("`{}` is an entity, and brings its own class, race, equipment and ranks", fighter.id);
        return Err(Diagnostic::error(message).with_hint("change the entity with `equip` and `set_rank`"));
    }
    Ok(())
}

/// The same with today's ids, unless one is unknown.
fn looked_up(content: &Registry, outfit: &Outfit) -> Result<Outfit> {
    let class = outfit.class.as_ref().map(|id| content.classes.require(id)).transpose()?;
    let race = outfit.race.as_ref().map(|id| content.races.require(id)).transpose()?;
    let item = |id: &Id| Ok(content.items.require(id)?.meta.id().clone());
    let rank = |(id, rank): &(Id, u32)| Ok((content.ranked(id)?.id().clone(), (*rank).max(1)));
    Ok(Outfit {
        class: class.map(|class| class.meta.id().clone()),
        race: race.map(|race| race.meta.id().clone()),
        equipment: outfit.equipment.iter().map(item).collect::<Result<_>>()?,
        ranks: outfit.ranks.iter().map(rank).collect::<Result<_>>()?,
    })
}

/// A copy of an entity, unless no loaded mod defines its character.
pub(super) fn ready_to_fight(content: &Registry, entity: &Entity) -> Result<Entity> {
    match &entity.character {
        Some(missing) if entity.is_dormant() => Err(content.characters.unknown(missing)),
        _ => Ok(entity.clone()),
    }
}

fn defined_position(content: &Registry, entity: &Entity) -> Option<Point> {
    match content.characters.get(entity.character.as_ref()?)?.position[..] {
        [x, y] => Some(Point::new(x, y)),
        _ => None,
    }
}

/// They end with the battle, if not before.
pub(super) fn give_buffs(world: &mut World, cx: &mut Cx<'_>, unit: EntityId, buffs: &[BuffId]) {
    for &buff in buffs {
        if let Err(error) = world.add_buff(cx, unit, &Application { for_the_fight: true, ..Application::of(buff) }) {
            cx.log.report(error);
        }
    }
}

//! Buffs that cover a side or the field, such as weather and hazards.
//!
//! The field keeps each one's stacks and time. Every unit under it holds a share, through which its hooks and modifiers act.

use serde::{Deserialize, Serialize};

use crate::battle::{Resolution, Scene, Stage, hooks};
use crate::content::{Buff, Covers, Item, Stacking};
use crate::event::{Event, Side};
use crate::id::EntityId;
use crate::world::{Application, Ending, Life, Micros, micros};
use crate::{Id, Result};

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Covering {
    pub buff: Id,
    /// Without one, it covers the field.
    pub side: Option<Side>,
    pub stacks: u32,
    pub ends: Option<Micros>,
    /// When it was last placed.
    #[serde(default)]
    pub since: Micros,
    pub caster: Option<EntityId>,
}

impl Covering {
    fn covers(&self, scene: Scene<'_>, unit: EntityId) -> bool {
        self.side.is_none() || self.side == scene.side(unit)
    }

    fn definition<'a>(&self, scene: Scene<'a>) -> Option<&'a Item<Buff>> {
        scene.content.buffs.get(&self.buff)
    }

    fn is(&self, scene: Scene<'_>, buff: &Item<Buff>, side: Option<Side>) -> bool {
        self.side == side && self.definition(scene).is_some_and(|own| own.key == buff.key)
    }

    /// Keeps its shares apart from the same buff got in another way.
    fn grantor(&self) -> Option<Id> {
        Some(Id::fixed(self.side.map_or("field", Side::name)))
    }
}

pub(crate) fn all(scene: Scene<'_>) -> &[Covering] {
    scene.battle.map_or(&[], |battle| &battle.field().effects)
}

/// What a buff covers when `unit` gets it: a side, or with `Some(None)` the field. `None` if it is for that unit alone.
#[inline]
pub(in crate::battle) fn scope(scene: Scene<'_>, buff: &Buff, unit: EntityId) -> Option<Option<Side>> {
    match buff.covers {
        Covers::Unit => None,
        _ if !scene.is(Resolution::Turns) && !scene.is(Resolution::RealTime) => None,
        Covers::Side => Some(scene.side(unit)),
        Covers::Field => Some(None),
    }
}

/// Adds a stack. Its tags are held against the other effects there, and then against each unit for its share.
pub(crate) fn place(stage: &mut Stage<'_>, side: Option<Side>, application: &Application) -> Result<()> {
    let scene = stage.scene();
    let buff = &stage.cx.content.buffs[application.buff];
    let is_tagged = |scene: Scene<'_>, effect: &Covering, tags: &[Id]| {
        let overlaps = effect.side.is_none() || side.is_none() || effect.side == side;
        overlaps && effect.definition(scene).is_some_and(|other| other.meta.card.has_any_tag(tags))
    };
    if all(scene).iter().any(|effect| is_tagged(scene, effect, &buff.blocked_by_tags)) {
        return Ok(());
    }
    remove(stage, Ending::Removed, |scene, effect| {
        is_tagged(scene, effect, &buff.removes_tags) && !effect.is(scene, buff, side)
    });

    let scene = stage.scene();
    let position = all(scene).iter().position(|effect| effect.is(scene, buff, side));
    let before = position.map(|position| &all(scene)[position]);
    let stacks_before = before.map_or(0, |before| before.stacks);
    let start = before
        .and_then(|before| before.ends)
        .filter(|_| application.stacking.unwrap_or(buff.stacking) == Stacking::Extend);
    let effect = Covering {
        buff: buff.meta.id().clone(),
        side,
        stacks: stacks_before.saturating_add(1).min(buff.max_stacks),
        ends: duration(scene, buff, application.life)
            .map(|time| start.unwrap_or(scene.world.now()).saturating_add(time)),
        since: scene.world.now(),
        caster: application.caster,
    };
    stage.edit_field(|field| match position {
        Some(position) => field.effects[position] = effect.clone(),
        None => field.effects.push(effect.clone()),
    });
    let stacks = effect.stacks;
    stage.log_event(|_| Event::EffectPlaced { buff: effect.buff.clone(), name: buff.meta.name.clone(), side, stacks });
    for unit in stage.scene().everyone() {
        give_share(stage, &effect, unit, stacks - stacks_before)?;
    }
    hooks::run_signals(stage);
    Ok(())
}

/// As it is on nobody in particular, each of its turns is a round.
fn duration(scene: Scene<'_>, buff: &Buff, given: Option<Life>) -> Option<Micros> {
    let clock = scene.world.clock();
    match given {
        Some(Life::Forever) => None,
        Some(Life::Time(time)) => Some(time),
        Some(Life::Turns(turns)) => Some(clock.time_of(turns)),
        None => {
            let in_rounds = buff.duration_turns.or(buff.duration_rounds).map(|rounds| clock.time_of(rounds));
            buff.duration_seconds.map(|seconds| micros(seconds.0 * 1000.0)).or(in_rounds)
        }
    }
}

fn give_share(stage: &mut Stage<'_>, effect: &Covering, unit: EntityId, stacks: u32) -> Result<()> {
    let scene = stage.scene();
    let Some(buff) = effect.definition(scene).filter(|_| effect.covers(scene, unit)) else { return Ok(()) };
    let share = Application {
        grantor: effect.grantor(),
        life: Some(Life::Forever),
        stacking: Some(Stacking::Stack),
        caster: effect.caster,
        covering: true,
        ..Application::of(buff.key)
    };
    for _ in 0..stacks {
        stage.world.add_buff(&mut stage.cx, unit, &share)?;
    }
    Ok(())
}

pub(in crate::battle) fn cover_newcomer(stage: &mut Stage<'_>, unit: EntityId) {
    for effect in all(stage.scene()).to_vec() {
        if let Err(error) = give_share(stage, &effect, unit, effect.stacks) {
            stage.cx.log.report(error);
        }
    }
}

/// True if any went.
fn remove(stage: &mut Stage<'_>, ending: Ending, is_unwanted: impl Fn(Scene<'_>, &Covering) -> bool) -> bool {
    let mut has_removed = false;
    while let Some(position) = all(stage.scene()).iter().position(|effect| is_unwanted(stage.scene(), effect)) {
        let Some(effect) = stage.edit_field(|field| Some(field.effects.remove(position))) else { break };
        has_removed = true;
        stage.log_event(|scene| Event::EffectRemoved {
            buff: effect.buff.clone(),
            name: effect.definition(scene).map_or(&effect.buff, |buff| &buff.meta.name).clone(),
            side: effect.side,
            expired: ending == Ending::Expired,
        });
        let id = stage.cx.content.buffs.current_id(&effect.buff);
        let grantor = effect.grantor();
        for unit in stage.scene().everyone() {
            for share in
                stage.world.entity(unit).buffs_where(|it| it.covering && it.buff == id && it.grantor == grantor)
            {
                stage.world.drop_buff(&mut stage.cx, unit, share, ending);
            }
        }
    }
    if has_removed {
        hooks::run_signals(stage);
    }
    has_removed
}

/// False if it was not there.
pub(crate) fn lift(stage: &mut Stage<'_>, buff: &Item<Buff>, side: Option<Side>) -> bool {
    remove(stage, Ending::Removed, |scene, effect| effect.is(scene, buff, side))
}

/// Removes the effect that a unit has its share of the buff `id` from. False if there is none.
#[inline]
pub(in crate::battle) fn remove_over(stage: &mut Stage<'_>, unit: EntityId, id: &str) -> bool {
    !all(stage.scene()).is_empty()
        && remove(stage, Ending::Removed, |scene, effect| {
            effect.covers(scene, unit)
                && scene.content.buffs.current_id(&effect.buff) == scene.content.buffs.current_id(id)
        })
}

#[inline]
pub(super) fn expire(stage: &mut Stage<'_>) {
    remove(stage, Ending::Expired, |scene, effect| effect.ends.is_some_and(|ends| ends <= scene.world.now()));
}

pub(in crate::battle) fn end_ties_to(stage: &mut Stage<'_>, caster: EntityId) {
    remove(stage, Ending::Expired, |scene, effect| {
        effect.caster == Some(caster) && effect.definition(scene).is_some_and(|buff| buff.ends_with_source)
    });
}

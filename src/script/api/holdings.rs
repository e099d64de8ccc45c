//! The members for what a unit has: resources, uses, ranks, abilities, items and tags.

use indexmap::IndexSet;
use smallvec::SmallVec;

use super::arguments::{Api, Pushed, Units};
use super::members;
use crate::battle::encounter::options;
use crate::battle::{operations, skills};
use crate::content::{Ability, Item, Pool};
use crate::event::Mode;
use crate::world::bounded;
use crate::{Id, Result};

/// What members cost, in steps.
mod price {
    pub const SMALL_CHANGE: usize = 20;
    pub const LOOK: usize = 20;
    pub const ASSESS: usize = 100;
    pub const LOADOUT: usize = 2_000;
}

members! { UNIT:
    /// Its character's definition, as `ctx:lookup` gives it.
    "definition" "any" => |api| api.character()?,
    /// The ids of its abilities.
    "abilities" "string[]" => |api| api.abilities()?,
    /// The ids of its active buffs, oldest first.
    "buffs" "string[]" => |api| api.buffs()?,
    /// The ids of the items that it wears.
    "equipment" "string[]" => |api| api.ids(api.entity().equipment(api.context().content()))?,
    /// What it has left of a resource. The most that it can have is the stat of that id.
    "resource" "(resource: string): number" => |api| api.entity().amount(api.context().content().resource(&api.text(1)?)?),
    /// Adds to any resource but health, or takes from it, and gives the change.
    "restore" "(pool: string, amount: number): number" => |api| api.restore()?,
    /// The uses that it has left of an ability; nil if they are not limited.
    "uses" "(ability: string): integer?" => |api| api.entity().uses_left(api.ability(1)?),
    /// Gives it uses of an ability back, or takes some, and gives the change.
    "restore_uses" "(ability: string, count: integer): integer" => |api| api.restore_uses()?,
    /// Whether it could use an ability now: it is ready, can be paid for, and has a target. Without one, whether it could use any.
    "can_use" "(ability: string?): boolean" => |api| api.can_use()?,
    /// The units that it could use an ability on now.
    "targets" "(ability: string): Unit[]" => |api| api.open_targets(api.ability(1)?)?.unwrap_or_default(),
    /// Its rank in a skill or an ability, from 1.
    "rank" "(id: string): integer" => |api| api.rank_in()?,
    /// Sets that rank.
    "set_rank" "(id: string, rank: integer)" => |api| api.set_rank()?,
    /// Sets an attribute's base. In a battle that lasts for the attempt.
    "set_stat" "(code: string, value: number)" => |api| api.set_stat()?,
    /// Gives it an ability.
    "give_ability" "(ability: string)" => |api| api.give_ability()?,
    /// Has it lack an ability, whatever would give it, until it is given that again.
    "take_ability" "(ability: string)" => |api| api.take_ability()?,
    /// Takes a skill from it for the rest of the attempt. False if it has none.
    "remove_skill" "(id: string|Skill): boolean" => |api| api.remove_skill()?,
    /// Puts an item on it.
    "equip" "(item: string)" => |api| api.equip()?,
    /// Takes an item off. False if it wears none.
    "unequip" "(item: string): boolean" => |api| api.unequip()?,
    /// Whether its character, class or race, or one of its perks, skills, items or buffs, has this tag or one under it.
    "has_tag" "(tag: string): boolean" => |api| api.has_tag()?,
    /// Removes its buffs that have this tag or one under it, and gives how many.
    "remove_tagged" "(tag: string): integer" => |api| api.remove_tagged()?,
}

/// Reading.
impl Api<'_, '_, '_, '_> {
    pub(super) fn ids<'i>(&self, ids: impl IntoIterator<Item = &'i Id>) -> Result<Pushed> {
        let ids: SmallVec<[&Id; 16]> = ids.into_iter().collect();
        self.charge(price::LOOK + ids.len())?;
        self.stack.push_table(ids.len(), 0);
        for (position, id) in (1..).zip(&ids) {
            self.stack.push_text(id);
            self.stack.set_item(position);
        }
        Ok(Pushed)
    }

    fn abilities(&self) -> Result<Pushed> {
        let scene = self.scene();
        let held = match scene.battle {
            Some(_) => options::abilities_of(scene, self.me()),
            None => self.entity().ability_keys(scene.rules, |_| false),
        };
        self.ids(held.iter().map(|&ability| scene.content.abilities[ability].meta.id()))
    }

    fn buffs(&self) -> Result<Pushed> {
        let named =
            self.entity().buffs_in_force(self.context().content()).filter(|(_, buff)| buff.meta.part_of.is_none());
        self.ids(named.map(|(_, buff)| buff.meta.id()).collect::<IndexSet<_>>())
    }

    fn can_use(&mut self) -> Result<bool> {
        if self.is_given(1) {
            return Ok(self.open_targets(self.ability(1)?)?.is_some());
        }
        self.during(Mode::Encounter)?;
        for &ability in &options::abilities_of(self.scene(), self.me()) {
            if self.open_targets(&self.context().content().abilities[ability])?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn open_targets(&mut self, ability: &Item<Ability>) -> Result<Option<Units>> {
        let units = self.during(Mode::Encounter)?.roster().units.len();
        let unit = self.me();
        self.change(price::ASSESS + units, |context, name| {
            Ok(options::open_targets(context.consult(name)?, unit, ability))
        })
    }

    fn rank_in(&self) -> Result<u32> {
        let content = self.context().content();
        self.charge(price::LOOK)?;
        Ok(self.entity().rank(content, content.ranked(&self.text(1)?)?.id()))
    }

    fn has_tag(&self) -> Result<bool> {
        let content = self.context().content();
        let entity = self.entity();
        self.charge(price::LOOK + entity.buffs.len() + entity.skills(content).count())?;
        Ok(entity.has_tag(content, &self.text(1)?))
    }
}

/// Changing.
impl Api<'_, '_, '_, '_> {
    fn restore(&mut self) -> Result<f64> {
        let resource = self.context().content().resource(&self.text(1)?)?;
        if resource.resolved.pool == Some(Pool::Health) {
            return Err(self.mismatch(1, "\"Mana\", \"Energy\" or a resource that a mod defines"));
        }
        let unit = self.me();
        let amount = self.number(2)?;
        self.act_alone(price::SMALL_CHANGE, |stage| Ok(operations::change_resource(stage, unit, resource, amount)))
    }

    fn restore_uses(&mut self) -> Result<f64> {
        let ability = self.ability(1)?;
        let unit = self.me();
        let count = self.number(2)? as i64;
        self.act_alone(price::SMALL_CHANGE, |stage| Ok(operations::change_uses(stage, unit, ability, count) as f64))
    }

    fn set_rank(&mut self) -> Result<()> {
        let unit = self.me();
        let id = self.text(1)?;
        let rank = self.number(2)? as u32;
        self.act(price::SMALL_CHANGE, |stage| operations::set_rank(stage, unit, &id, rank))
    }

    fn set_stat(&mut self) -> Result<()> {
        let unit = self.me();
        let code = self.text(1)?;
        let value = bounded(self.number(2)?);
        self.doubt_stat(self.named_stat(1)?)?;
        self.act(self.buff_steps() + self.entity().count_attributes(), |stage| {
            operations::set_stat(stage, unit, &code, value)
        })
    }

    fn give_ability(&mut self) -> Result<()> {
        let unit = self.me();
        let ability = self.ability(1)?.meta.id();
        self.act(price::LOADOUT, |stage| operations::give_ability(stage, unit, ability).map(drop))
    }

    fn take_ability(&mut self) -> Result<()> {
        let unit = self.me();
        let ability = self.ability(1)?.meta.id();
        self.act(price::LOADOUT, |stage| operations::forbid_ability(stage, unit, ability))
    }

    /// Each passive that comes or goes brings all the unit's buffs up to date.
    fn passive_steps(&self) -> usize {
        let held = self.entity().equipment(self.context().content()).len() + self.entity().buffs.len();
        price::LOADOUT + held * held
    }

    fn remove_skill(&mut self) -> Result<bool> {
        let unit = self.me();
        let id = self.skill_id(1)?;
        self.act(self.passive_steps(), |stage| skills::take_away(stage, unit, &id))
    }

    fn equip(&mut self) -> Result<()> {
        let unit = self.me();
        let item = self.context().content().items.require(&self.text(1)?)?;
        self.act(self.passive_steps(), |stage| operations::equip(stage, unit, item))
    }

    fn unequip(&mut self) -> Result<bool> {
        let unit = self.me();
        let item = self.context().content().items.require(&self.text(1)?)?;
        self.act(self.passive_steps(), |stage| operations::unequip(stage, unit, item))
    }

    fn remove_tagged(&mut self) -> Result<u32> {
        let unit = self.me();
        let tag = self.text(1)?;
        self.act(self.buff_steps(), |stage| Ok(operations::remove_tagged(stage, unit, &tag)? as u32))
    }
}

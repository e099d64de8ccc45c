//! An entity: a player, an enemy, a summon, a castle or a helmet.
//!
//! It stores only what has happened to it. What its character defines is looked up, so a reload brings new numbers.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::attributes::Attributes;
use super::holdings::Holdings;
use super::loadout::Grants;
use super::{BuffInstance, BuffNumber, Due, Micros, World};
use crate::Id;
use crate::content::{
    Ability, AbilityId, Buff, BuffId, Character, CharacterId, Hooks, Item, Kind, Pool, Prevented, Prevents, Registry,
    StatCode,
};
use crate::event::Side;
use crate::id::EntityId;
use crate::journal::Stamp;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Entity {
    /// Empty for a place that is vacant.
    pub id: Id,
    pub character: Option<Id>,
    pub given_name: Option<Id>,
    /// For a summon without a character: the kind of the definition that made it, whose id and name it has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub maker_kind: Option<Id>,
    /// The number after its name, which tells it from others of that name in a battle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namesake: Option<u32>,
    pub given_type: Option<Id>,
    /// Base values that were set, in place of the character's.
    pub bases: Vec<(StatCode, f64)>,
    pub gained_skills: Vec<Id>,
    pub lost_skills: Vec<Id>,
    /// Skills that it has for one battle: the collection's, and those lent to it.
    pub carried_skills: Vec<Id>,
    pub gained_abilities: Vec<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) holdings: Option<Box<Holdings>>,
    /// In the order of their numbers, which is the order in which they came.
    pub buffs: Vec<BuffInstance>,
    pub links: Vec<EntityId>,
    pub linked_from: Vec<EntityId>,
    pub vitals: Vitals,
    pub cooldowns: Vec<Cooldown>,
    /// Its side and slot, in a battle's world.
    pub place: Option<(Side, u32)>,
    /// It is elsewhere, and nothing happens to what this world holds of it. A session's entity is then in a fight, and
    /// will come home to this. A battle's unit has left for good.
    pub is_away: bool,

    // The rest is worked out from the above and the definitions.
    #[serde(skip)]
    pub name: Id,
    #[serde(skip)]
    pub entity_type: Id,
    #[serde(skip)]
    pub(super) definition: Option<CharacterId>,
    #[serde(skip)]
    pub(super) attributes: Attributes,
    #[serde(skip)]
    pub(super) grants: Grants,
    #[serde(skip)]
    pub summary: Summary,
    /// What its buffs have due, the next one last.
    #[serde(skip)]
    pub(super) schedule: Vec<Due>,
    #[serde(skip)]
    pub(super) stamp: Stamp,
    /// Whether it may differ from the world's last snapshot.
    #[serde(skip)]
    pub(super) is_written: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Vitals {
    /// What is left, by [`Pool`]. `None` is what the resource starts with, which for most is full, whatever the maximum.
    pub(super) pools: [Option<f64>; 3],
    pub(super) dead: bool,
    /// When it last fell, or was dismissed.
    #[serde(skip_serializing_if = "is_zero")]
    fell_at: Micros,
    /// It counts as dead, but left without falling.
    #[serde(skip_serializing_if = "is_false")]
    dismissed: bool,
    /// It has no health, and yet has not fallen.
    #[serde(skip_serializing_if = "is_false")]
    down: bool,
    #[serde(skip_serializing_if = "is_false")]
    pub(super) benched: bool,
}

pub(super) fn is_false(flag: &bool) -> bool {
    !flag
}

pub(super) fn is_zero(time: &Micros) -> bool {
    *time == 0
}

/// What the rules keep asking of an entity, so that they need not go through its buffs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Summary {
    /// By [`Pool`].
    pub(super) pool_sizes: [f64; 3],
    /// Likewise, what each starts with.
    pub(super) pool_starts: [f64; 3],
    /// Those of its buffs in force.
    pub hooks: Hooks,
    pub(super) prevents: Prevents,
    pub has_triggers: bool,
    pub has_barrier: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Cooldown {
    pub ability: Id,
    pub until: Micros,
    /// Ends of the user's turn still to pass.
    pub turns: u32,
    #[serde(skip)]
    key: Option<AbilityId>,
}

impl Cooldown {
    #[inline]
    pub fn is_running(&self, now: Micros) -> bool {
        self.turns > 0 || self.until > now
    }
}

impl Entity {
    pub fn new(id: Id, character: Option<Id>) -> Entity {
        Entity { id, character, ..Entity::default() }
    }

    #[inline]
    pub fn is_vacant(&self) -> bool {
        self.id.is_empty()
    }

    /// Whether it was made from a character that no loaded mod defines.
    #[inline]
    pub fn is_dormant(&self) -> bool {
        self.character.is_some() && self.definition.is_none()
    }

    #[inline]
    pub fn definition<'a>(&self, content: &'a Registry) -> Option<&'a Item<Character>> {
        self.definition.map(|key| &content.characters[key])
    }

    /// Looks up every id that it holds, and follows renames.
    pub fn bind(&mut self, content: &Registry) {
        self.definition = self.character.as_ref().and_then(|id| content.characters.find(id));
        let character = self.definition(content);
        if let Some(character) = character {
            if self.character.as_ref() == Some(&self.id) {
                self.id.clone_from(character.meta.id());
            }
            self.character = Some(character.meta.id().clone());
        }
        let maker = || content.table(Kind::named(self.maker_kind.as_ref()?)?).entry(&self.id);
        let defined_name = character.map(|character| &character.meta.name).or_else(|| Some(&maker()?.meta().name));
        self.name = self.given_name.as_ref().or(defined_name).unwrap_or(&self.id).clone();
        if let Some(number) = self.namesake {
            self.name = format!("{} {number}", self.name).into();
        }
        let defined_type = character.map(|character| character.entity_type.clone().unwrap_or(Id::fixed("Character")));
        self.entity_type = self.given_type.clone().or(defined_type).unwrap_or(Id::fixed("Entity"));
        self.bind_attributes(content);
        self.bind_holdings(content);
        self.bind_loadout(content);
        for cooldown in &mut self.cooldowns {
            cooldown.key = content.abilities.find(&cooldown.ability);
            cooldown.ability = content.abilities.current_id(&cooldown.ability);
        }
        for buff in &mut self.buffs {
            buff.bind(content);
        }
        self.schedule.clear();
    }

    /// Whether it has fallen or been dismissed.
    #[inline]
    pub fn is_dead(&self) -> bool {
        self.vitals.dead
    }

    /// When it fell or was dismissed, if it is dead.
    pub fn dead_since(&self) -> Option<Micros> {
        self.vitals.dead.then_some(self.vitals.fell_at)
    }

    /// Whether it is dead, and could be brought back.
    pub fn has_fallen(&self) -> bool {
        self.vitals.dead && !self.vitals.dismissed
    }

    #[inline]
    pub fn is_down(&self) -> bool {
        self.vitals.down
    }

    #[inline]
    pub fn is_benched(&self) -> bool {
        self.vitals.benched
    }

    /// Whether it is neither dead nor on the bench.
    #[inline]
    pub fn is_on_the_field(&self) -> bool {
        !(self.vitals.dead | self.vitals.benched)
    }

    /// Whether damage and healing can reach it.
    #[inline]
    pub fn can_be_hit(&self) -> bool {
        self.is_standing() || self.is_down()
    }

    /// Whether it is not dead, and has health left.
    #[inline]
    pub fn is_standing(&self) -> bool {
        !self.is_dead() && self.pool(Pool::Health) > 0.0
    }

    #[inline]
    pub fn pool_size(&self, pool: Pool) -> f64 {
        self.summary.pool_sizes[pool as usize]
    }

    #[inline]
    pub fn pool(&self, pool: Pool) -> f64 {
        let size = self.pool_size(pool);
        self.vitals.pools[pool as usize].map_or(self.summary.pool_starts[pool as usize], |left| left.min(size).max(0.0))
    }

    /// Cuts each pool down to its maximum, for good. A maximum that is low only while a mod is missing cuts nothing.
    pub(super) fn cap_pools(&mut self) {
        let is_over = |pool: &Pool| self.vitals.pools[*pool as usize].is_some_and(|left| left > self.pool_size(*pool));
        if !Pool::ALL.iter().any(is_over) || self.is_dormant() || self.buffs.iter().any(BuffInstance::is_dormant) {
            return;
        }
        for (left, size) in self.vitals.pools.iter_mut().zip(self.summary.pool_sizes) {
            *left = left.map(|left| left.min(size));
        }
    }

    #[inline]
    pub fn running_cooldown(&self, ability: AbilityId, now: Micros) -> Option<&Cooldown> {
        self.cooldowns.iter().find(|cooldown| cooldown.key == Some(ability)).filter(|cooldown| cooldown.is_running(now))
    }

    /// Active stacks of a buff, from all sources.
    #[inline]
    pub fn stacks(&self, buff: BuffId) -> u32 {
        self.buffs.iter().filter(|instance| instance.key == Some(buff)).map(BuffInstance::active_stacks).sum()
    }

    /// The same by the buff's id, or one that it once had. An unknown buff has none.
    pub fn stacks_named(&self, content: &Registry, buff: &str) -> u32 {
        content.buffs.find(buff).map_or(0, |buff| self.stacks(buff))
    }

    /// Its buffs that are active and act on it, each with its definition.
    #[inline]
    pub fn buffs_in_force<'a>(&self, content: &'a Registry) -> impl Iterator<Item = (&BuffInstance, &'a Item<Buff>)> {
        self.buffs.iter().filter_map(|instance| Some((instance, instance.in_force(content, &self.entity_type)?)))
    }

    #[inline]
    pub fn is_prevented(&self, what: Prevented) -> bool {
        self.summary.prevents.has(what)
    }

    /// The first buff in force that prevents something.
    #[inline]
    pub fn prevented_by<'a>(&self, content: &'a Registry, what: Prevented) -> Option<&'a Item<Buff>> {
        if !self.is_prevented(what) {
            return None;
        }
        self.buffs_in_force(content).map(|(_, buff)| buff).find(|buff| buff.resolved.prevents.has(what))
    }

    /// How many debuffs it carries that could be removed.
    pub fn removable_debuffs(&self, content: &Registry) -> usize {
        let is_debuff =
            |instance: &BuffInstance| instance.definition(content).is_some_and(|buff| instance.is_harmful(buff));
        self.buffs.iter().filter(|instance| instance.is_removable() && is_debuff(instance)).count()
    }

    #[inline]
    pub(super) fn position_of(&self, number: BuffNumber) -> Option<usize> {
        self.buffs.binary_search_by_key(&number, |instance| instance.number).ok()
    }

    #[inline]
    pub fn buff(&self, number: BuffNumber) -> Option<&BuffInstance> {
        self.position_of(number).map(|position| &self.buffs[position])
    }

    /// One of its buffs with its definition, unless it is gone or dormant.
    #[inline]
    pub fn defined_buff<'a>(
        &self,
        content: &'a Registry,
        number: BuffNumber,
    ) -> Option<(&BuffInstance, &'a Item<Buff>)> {
        let instance = self.buff(number)?;
        Some((instance, instance.definition(content)?))
    }

    /// The numbers of some of its buffs, to go through while the list changes.
    pub fn buffs_where(&self, wanted: impl Fn(&BuffInstance) -> bool) -> SmallVec<[BuffNumber; 4]> {
        self.buffs.iter().filter(|instance| wanted(instance)).map(|instance| instance.number).collect()
    }
}

/// Pools and cooldowns.
impl World {
    /// Adds to a pool, or takes from it, within its bounds. Gives the change that was made.
    pub fn change_pool(&mut self, id: EntityId, pool: Pool, by: f64) -> f64 {
        let before = self.entity(id).pool(pool);
        let size = self.entity(id).pool_size(pool);
        let after = (before + by).clamp(0.0, size);
        let starts_full = self.entity(id).summary.pool_starts[pool as usize] == size;
        let left = (after < size || !starts_full).then_some(after);
        if left != self.entity(id).vitals.pools[pool as usize] {
            self.vitals_mut(id).pools[pool as usize] = left;
        }
        self.is_judged &= after > 0.0 || pool != Pool::Health;
        after - before
    }

    pub fn set_dead(&mut self, id: EntityId) {
        let now = self.now();
        let vitals = self.vitals_mut(id);
        vitals.dead = true;
        vitals.down = false;
        vitals.fell_at = now;
        self.is_judged = false;
    }

    pub fn set_dismissed(&mut self, id: EntityId) {
        self.set_dead(id);
        self.vitals_mut(id).dismissed = true;
    }

    pub fn set_down(&mut self, id: EntityId) {
        self.vitals_mut(id).down = true;
        self.is_judged = false;
    }

    /// It is neither dead nor down. Giving it health is the caller's part.
    pub fn set_alive(&mut self, id: EntityId) {
        let vitals = self.vitals_mut(id);
        vitals.dead = false;
        vitals.down = false;
    }

    pub fn set_benched(&mut self, id: EntityId, benched: bool) {
        self.vitals_mut(id).benched = benched;
    }

    /// Resources as they start, no cooldowns, all its uses, and back on its feet.
    pub fn restore(&mut self, id: EntityId) {
        let entity = self.entity_mut(id);
        entity.vitals = Vitals { benched: entity.vitals.benched, ..Vitals::default() };
        entity.restore_holdings();
        entity.cooldowns.clear();
        self.is_judged = false;
    }

    /// Replaces an ability's cooldown. It runs until both the turns and the time have passed.
    pub fn set_cooldown(&mut self, id: EntityId, ability: &Item<Ability>, turns: u32, time: Micros) {
        let key = Some(ability.key);
        if self.entity(id).cooldowns.iter().any(|cooldown| cooldown.key == key) {
            self.entity_mut(id).cooldowns.retain(|cooldown| cooldown.key != key);
        }
        if turns > 0 || time > 0 {
            let until = self.now().saturating_add(time);
            self.entity_mut(id).cooldowns.push(Cooldown { ability: ability.meta.id().clone(), until, turns, key });
        }
    }
}

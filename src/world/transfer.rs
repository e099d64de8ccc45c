//! Moving entities between worlds: into a battle's, and home again.

use rustc_hash::FxHashMap;

use super::instance::Source;
use super::{BuffChange, BuffInstance, BuffNumber, Clock, Cx, Ending, Entity, Micros, Signal, World};
use crate::Id;
use crate::content::{BuffId, Registry};
use crate::id::EntityId;

impl Entity {
    /// Refers to others by the ids that `map` has for them. Its ties to those that have none are cut.
    pub fn map_entities(&mut self, map: impl Fn(EntityId) -> Option<EntityId>) {
        for links in [&mut self.links, &mut self.linked_from] {
            *links = links.iter().copied().filter_map(&map).collect();
        }
        for instance in &mut self.buffs {
            instance.map_entities(&map);
        }
    }

    /// Moves its deadlines, for a clock that is so much ahead of the one that they were set by.
    pub fn shift_time(&mut self, by: Micros) {
        for instance in &mut self.buffs {
            instance.shift_time(by);
        }
        for cooldown in &mut self.cooldowns {
            cooldown.until = cooldown.until.saturating_add(by);
        }
    }
}

impl BuffInstance {
    pub fn map_entities(&mut self, map: impl Fn(EntityId) -> Option<EntityId>) {
        self.caster = self.caster.and_then(&map);
        if let Some(source) = &mut self.source {
            source.entity = source.entity.and_then(&map);
        }
    }

    /// Whether it goes home with its holder. Passives and what propagates are kept up at home all along.
    fn travels(&self) -> bool {
        self.is_removable() && self.spreading.is_empty()
    }
}

impl World {
    /// Adds an entity as it is. [`World::bind_entities`] must follow.
    pub fn admit(&mut self, mut entity: Entity) -> EntityId {
        entity.is_away = false;
        entity.schedule.clear();
        self.insert(entity)
    }

    /// Adds an entity to a battle that is under way. Its ties to other units, which only it has so far, become mutual.
    pub fn admit_late(&mut self, cx: &mut Cx<'_>, mut entity: Entity) -> EntityId {
        entity.bind(cx.content);
        entity.adopt_clock(cx.content, &self.clock);
        let id = self.admit(entity);
        for source in self.entity(id).linked_from.clone() {
            self.push_link(source, id);
        }
        for member in self.entity(id).links.clone() {
            self.entity_mut(member).linked_from.push(id);
            let is_from_it = |copy: &BuffInstance| {
                copy.source.is_some_and(|it| it.entity.is_none() && self.entity(id).buff(it.number).is_some())
            };
            for copy in self.entity(member).buffs_where(is_from_it) {
                self.edit_buff(member, copy, |copy| {
                    copy.source = copy.source.map(|it| Source { entity: Some(id), ..it })
                });
            }
        }
        self.touch(cx.content, id);
        self.sync_passives(cx, id);
        id
    }

    /// Takes a unit out of a battle for good. What it spreads to those that it is `linked_at_home` with stays, as if it
    /// had never taken part.
    pub fn withdraw(&mut self, cx: &mut Cx<'_>, id: EntityId, linked_at_home: &[EntityId]) {
        for member in self.entity(id).links.clone() {
            if linked_at_home.contains(&member) {
                self.entity_mut(member).map_entities(|other| (other != id).then_some(other));
            }
            self.unlink(cx, id, member);
        }
        self.set_dismissed(id);
        self.set_away(id, true);
        for source in self.entity(id).linked_from.clone() {
            self.unlink(cx, source, id);
        }
    }

    /// Two wolves become "Wolf" and "Wolf 2".
    pub fn number_namesakes(&mut self) {
        let mut counts = FxHashMap::<Id, u32>::default();
        for id in EntityId::up_to(self.entities.len()) {
            loop {
                let count = counts.entry(self.entity(id).name.clone()).or_default();
                *count += 1;
                if *count == 1 {
                    break;
                }
                let entity = self.entity_mut(id);
                // "Wolf 2" may be another's own name.
                if entity.namesake.replace(*count).is_some() {
                    entity.given_name = Some(entity.name.clone());
                }
                entity.name = format!("{} {count}", entity.name).into();
            }
        }
    }

    /// For a world that is over: moves its entities' deadlines, before they go to a clock that is so much ahead.
    pub fn shift_time(&mut self, by: Micros) {
        for id in EntityId::up_to(self.entities.len()) {
            self.entity_mut(id).shift_time(by);
        }
    }

    /// For a use outside a battle, whose events name no side or slot.
    pub fn clear_places(&mut self) {
        for id in EntityId::up_to(self.entities.len()) {
            self.entity_mut(id).place = None;
        }
    }

    pub fn set_away(&mut self, id: EntityId, is_away: bool) {
        self.edit_schedule(id, |entity| entity.is_away = is_away);
    }

    /// Gives an entity the resources, cooldowns, holdings and own buffs of its `fighter`, which already refers to this
    /// world's ids. If that has changed its items, [`World::sync_passives`] must follow.
    pub fn bring_home(&mut self, content: &Registry, home: EntityId, fighter: Entity) {
        let entity = self.entity_mut(home);
        entity.vitals = fighter.vitals;
        entity.vitals.benched = false;
        entity.holdings = fighter.holdings;
        entity.gained_abilities = fighter.gained_abilities;
        entity.list_grants(content);
        entity.cooldowns = fighter.cooldowns;
        self.replace_buffs(content, home, fighter.buffs, BuffInstance::travels);
    }

    /// Notes that an entity which is away has been given a buff.
    pub fn mark_given_while_away(&mut self, home: EntityId, buff: BuffId) {
        for instance in &mut self.entity_mut(home).buffs {
            instance.given_while_away |= instance.key == Some(buff) && instance.travels();
        }
    }

    /// The buffs that an entity was given while it was away become what the fight has left of them.
    pub fn bring_given_buffs_home(&mut self, content: &Registry, home: EntityId, fighter: Entity) {
        let marked = self.entity(home).buffs.iter().filter(|instance| instance.given_while_away);
        let given: Vec<Id> = marked.map(|instance| instance.buff.clone()).collect();
        if !given.is_empty() {
            let was_given = |instance: &BuffInstance| instance.travels() && given.contains(&instance.buff);
            self.replace_buffs(content, home, fighter.buffs, was_given);
        }
    }

    fn replace_buffs(
        &mut self,
        content: &Registry,
        home: EntityId,
        fighters: Vec<BuffInstance>,
        is_replaced: impl Fn(&BuffInstance) -> bool,
    ) {
        let mut returning: Vec<BuffInstance> = fighters.into_iter().filter(&is_replaced).collect();
        for instance in &mut returning {
            instance.given_while_away = false;
            // A caster who took no part was nobody to the fighter.
            instance.caster = instance.caster.or_else(|| self.entity(home).buff(instance.number)?.caster);
        }
        let returns = |number| returning.binary_search_by_key(&number, |instance| instance.number).is_ok();
        for lost in self.entity(home).buffs_where(|instance| is_replaced(instance) && !returns(instance.number)) {
            self.forget_buff(home, lost);
        }
        let entity = self.entity_mut(home);
        entity.buffs.retain(|instance| !is_replaced(instance));
        entity.buffs.extend(returning);
        entity.buffs.sort_by_key(|instance| instance.number);
        entity.buffs.dedup_by_key(|instance| instance.number);
        self.touch(content, home);
    }

    /// If this is a propagated copy on an entity that is away, has the fighter follow the change that is being made.
    pub(super) fn tell_fight_of_copy(&mut self, id: EntityId, number: BuffNumber) {
        let entity = self.entity(id);
        if !entity.is_away {
            return;
        }
        // A source that is in the same fight reaches the fighter there.
        let is_from_outside =
            |copy: &&BuffInstance| copy.source_entity().is_some_and(|source| !self.entity(source).is_away);
        if let Some(copy) = entity.buff(number).filter(is_from_outside) {
            self.queue_signal(Signal { entity: id, number, buff: copy.buff.clone(), change: BuffChange::CopyChanged });
        }
    }

    /// Makes a fighter's copy of a propagated buff what it now is at home, whose clock is `home_clock`.
    pub fn follow_copy(&mut self, cx: &mut Cx<'_>, id: EntityId, mut copy: BuffInstance, home_clock: &Clock) {
        let number = copy.number;
        copy.shift_time(self.clock.now - home_clock.now);
        copy.adopt_clock(cx.content, &self.clock);
        copy.next_tick = None;
        let before = self.entity(id).buff(number).map_or(0, |old| old.stacks.len());
        let after = copy.stacks.len();
        if after < before {
            self.announce_loss(cx, id, number, after, Ending::Removed);
        }
        if after == 0 {
            self.signal_end(cx, id, number, BuffChange::Deactivated);
        }
        let buffs = &mut self.entity_mut(id).buffs;
        match buffs.binary_search_by_key(&number, |instance| instance.number) {
            Ok(position) if after == before => {
                buffs[position].stacks = copy.stacks;
                buffs[position].readings = copy.readings;
            }
            Ok(position) => buffs[position] = copy,
            Err(position) => buffs.insert(position, copy),
        }
        if after > before {
            self.after_gain(cx, id, number, before == 0);
        } else {
            self.touch(cx.content, id);
        }
    }

    /// Makes a change as if the clock showed a later time: that of the fight which this world has yet to catch up with.
    pub fn as_of<T>(&mut self, time: Micros, change: impl FnOnce(&mut World) -> T) -> T {
        let now = self.now();
        self.clock_mut().now = time.max(now);
        let result = change(self);
        self.clock_mut().now = now;
        result
    }

    /// The last number that was given out, for [`World::number_from`].
    pub fn last_number(&self) -> u64 {
        self.counter
    }

    /// Makes a change that another world has made from the same last number, so that a new buff has one number in both.
    pub fn number_from<T>(&mut self, last: u64, change: impl FnOnce(&mut World) -> T) -> T {
        let highest = std::mem::replace(&mut self.counter, last);
        let result = change(self);
        self.counter = self.counter.max(highest);
        result
    }
}

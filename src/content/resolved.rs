//! What the rules need of each definition, with every id looked up once, when the mods have loaded.

use rustc_hash::FxHashSet;

use super::{
    Ability, AbilityId, Aim, Background, BindingId, Buff, BuffId, ByResource, Character, Content, Cost, Equipment,
    Formula, Hook, Hooks, Item, Kind, Meta, Pool, Prevented, Recipient, Ref, Registry, Resource, ResourceId, Shortcuts,
    Skill, SkillId, StatCode, Table, Targets, part_id,
};
use crate::Id;
use crate::expr::Reading;

#[derive(Clone, Default)]
pub(crate) struct SkillLinks {
    pub hooks: Hooks,
    /// The buff made from its `Modifiers`, then its `Buffs`.
    pub passives: Vec<BuffId>,
    pub ability: Option<AbilityId>,
}

/// A `None` stands for a buff that no mod defines. That was reported at load, and does nothing.
#[derive(Clone, Default)]
pub(crate) struct AbilityLinks {
    /// One for each of its `Effects`.
    pub effects: Vec<Option<BuffId>>,
    /// One for each of its `Statuses`.
    pub statuses: Vec<Option<BuffId>>,
    pub on_crit: Option<BuffId>,
    pub on_fumble: Option<BuffId>,
    /// The first buff that it puts on its target.
    pub main_buff: Option<BuffId>,
    /// Whether it can be cast at a point, with no unit there.
    pub is_aimed: bool,
    pub costs: Vec<(ResourceId, Cost)>,
    pub gains: Vec<(ResourceId, Formula)>,
    /// Whether a formula of it reads `rank`, or what was paid.
    pub reads_use: bool,
    /// Whether it asks for anything of its user beside costs and a cooldown.
    pub has_conditions: bool,
    /// Whether it asks for anything of a target beside a team and a range.
    pub is_choosy: bool,
}

#[derive(Clone, Default)]
pub(crate) struct BuffTraits {
    pub hooks: Hooks,
    pub prevents: Prevents,
    /// Whether it does anything as time passes.
    pub ticks: bool,
    /// Whether any event can activate, deactivate or spread it.
    pub has_triggers: bool,
}

#[derive(Clone, Default)]
pub(crate) struct CharacterSheet {
    pub attributes: Vec<(StatCode, f64)>,
    /// Today's id of each of its `Skills`.
    pub skills: Vec<Id>,
    /// Today's id of each item in its `Equipment`.
    pub equipment: Vec<Id>,
    /// Its own abilities, then those of its class, race and perks.
    pub grants: Vec<Grant>,
    /// Likewise.
    pub passives: Vec<Passive>,
}

#[derive(Clone, Default)]
pub(crate) struct RulesetLinks {
    /// The abilities that everyone has.
    pub abilities: Vec<AbilityId>,
    /// Its `Behavior`. The binding in its `meta` is that of its `Policy`.
    pub rulebook: Option<BindingId>,
    /// That script's hooks, less the rules that it leaves as they are.
    pub hooks: Hooks,
    /// Those of them that it hears for each unit.
    pub unit_hooks: Hooks,
}

#[derive(Clone, Default)]
pub(crate) struct ItemLinks {
    pub abilities: Vec<AbilityId>,
    /// The buff made from its `Modifiers` and its script, then its `Buffs`.
    pub passives: Vec<BuffId>,
}

#[derive(Clone, Default)]
pub(crate) struct ResourceLinks {
    /// The attribute that is its maximum.
    pub stat: StatCode,
    pub pool: Option<Pool>,
}

/// One way in which a unit comes by an ability.
#[derive(Clone, Copy)]
pub(crate) struct Grant {
    pub ability: AbilityId,
    pub giver: Giver,
    pub needs: Requirement,
}

#[derive(Clone, Copy)]
pub(crate) enum Requirement {
    Nothing,
    Level(u32),
    /// That this skill is not suppressed.
    Skill(SkillId),
}

choice! {
    pub(crate) Giver {
        #[default]
        Character = "character",
        Class = "class",
        Race = "race",
        Perk = "perk",
        Item = "item",
        Skill = "skill",
        Everyone = "everyone",
    }
}

/// A buff that stays for as long as its grantor does.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Passive {
    /// Such as `item:ring`, or `item:ring*2` for a second copy.
    pub grantor: Id,
    pub buff: BuffId,
}

impl Passive {
    /// `copy` counts from 0.
    pub fn grantor(kind: Kind, id: &str, copy: usize) -> Id {
        let first = part_id(kind, id, None);
        if copy == 0 { first } else { format!("{first}*{}", copy + 1).into() }
    }
}

/// A set of things that are prevented.
#[derive(Clone, Copy, Default)]
pub(crate) struct Prevents(u8);

impl Prevents {
    #[inline]
    pub fn has(self, what: Prevented) -> bool {
        self.0 & 1 << what as u8 != 0
    }
}

impl std::ops::BitOrAssign for Prevents {
    #[inline]
    fn bitor_assign(&mut self, other: Prevents) {
        self.0 |= other.0;
    }
}

impl Ability {
    /// Whether its aim only gives a direction, so that the point may lie at any distance.
    pub fn points_a_way(&self) -> bool {
        self.is_area() && self.shape.runs_from_the_user() || self.is_aimed_by(Aim::Direction)
    }

    pub fn is_aimed_by(&self, aim: Aim) -> bool {
        self.affects.iter().any(|affect| affect.aim == Some(aim))
    }

    #[inline]
    pub fn is_area(&self) -> bool {
        self.radius.0 > 0.0
    }

    /// Whether it needs no target to be named.
    #[inline]
    pub fn picks_own_targets(&self) -> bool {
        !matches!(self.targets(), Targets::Others | Targets::SelfOrOthers)
    }
}

impl super::AreaShape {
    /// Whether it has a start and a direction, as against a centre.
    pub fn runs_from_the_user(self) -> bool {
        matches!(self, Self::Cone | Self::Line)
    }
}

impl Registry {
    /// Fills in each definition's `resolved`. It comes last in a load, as it needs the scripts' hooks.
    pub fn resolve(&mut self) {
        self.resolve_table(|content| &mut content.resources, |content| &content.resources, resource_links);
        self.shortcuts = Shortcuts::of(self);
        self.resolve_table(|content| &mut content.items, |content| &content.items, item_links);
        self.resolve_table(|content| &mut content.skills, |content| &content.skills, skill_links);
        self.resolve_table(|content| &mut content.abilities, |content| &content.abilities, ability_links);
        self.resolve_table(|content| &mut content.buffs, |content| &content.buffs, buff_traits);
        self.resolve_table(|content| &mut content.characters, |content| &content.characters, character_sheet);
        for rules in &mut self.rulesets.items {
            rules.resolved.abilities = rules.abilities.iter().filter_map(|id| self.abilities.find(id)).collect();
            let hooks =
                rules.resolved.rulebook.map(|script| self.bindings[script.0 as usize].hooks).unwrap_or_default();
            rules.resolved.hooks = hooks;
            rules.resolved.unit_hooks = hooks.without(Hook::OnRoundStart).without(Hook::OnRoundEnd);
        }
    }

    fn resolve_table<T: Content>(
        &mut self,
        table_mut: fn(&mut Registry) -> &mut Table<T>,
        table: fn(&Registry) -> &Table<T>,
        resolve: fn(&Registry, &Item<T>) -> T::Resolved,
    ) {
        let all: Vec<T::Resolved> = table(self).items.iter().map(|item| resolve(self, item)).collect();
        for (item, resolved) in table_mut(self).items.iter_mut().zip(all) {
            item.resolved = resolved;
        }
    }

    fn hooks_of(&self, meta: &Meta) -> Hooks {
        meta.binding.map(|binding| self.binding(binding).hooks).unwrap_or_default()
    }

    /// The buff made from a definition's `Modifiers` and script, if that does anything, and then those that it names.
    pub fn passives_of(&self, kind: Kind, meta: &Meta, named: &[Ref<Buff>]) -> Vec<BuffId> {
        let does_anything = |buff: &&Item<Buff>| {
            !buff.modifiers.is_empty() || !self.hooks_of(&buff.meta).without(Hook::Choose).is_empty()
        };
        let own = self.buffs.get(&part_id(kind, meta.id(), None)).filter(does_anything).map(|buff| buff.key);
        let mut seen = FxHashSet::default();
        let all = own.into_iter().chain(named.iter().filter_map(|id| self.buffs.find(id)));
        all.filter(|buff| seen.insert(*buff)).collect()
    }
}

fn skill_links(content: &Registry, skill: &Item<Skill>) -> SkillLinks {
    SkillLinks {
        hooks: content.hooks_of(&skill.meta),
        passives: content.passives_of(Kind::Skill, &skill.meta, &skill.buffs),
        ability: skill.grants_action.as_ref().and_then(|ability| content.abilities.find(ability)),
    }
}

fn ability_links(content: &Registry, ability: &Item<Ability>) -> AbilityLinks {
    let find = |id: &str| content.buffs.find(id);
    let effects = ability.effects.iter().enumerate().map(|(index, effect)| match &effect.buff {
        Some(buff) => find(buff),
        None => find(&part_id(Kind::Ability, ability.meta.id(), Some(index))),
    });
    let effects: Vec<Option<BuffId>> = effects.collect();
    let is_for_target = |on: Recipient| on == Recipient::Target || ability.targets() == Targets::Own;
    let main_buff = match ability.effects.iter().position(|effect| is_for_target(effect.on)) {
        Some(first) => effects[first],
        None => {
            let mut direct = ability.affects.iter().filter(|affect| is_for_target(affect.on) && affect.aim.is_none());
            direct.find_map(|affect| affect.buff.as_ref()).and_then(|buff| find(buff))
        }
    };
    let is_thrown = ability.is_area() && ability.targets() != Targets::Own;
    AbilityLinks {
        effects,
        statuses: ability.statuses.iter().map(|inflicted| find(&inflicted.status)).collect(),
        on_crit: ability.on_crit.as_ref().and_then(|buff| find(buff)),
        on_fumble: ability.on_fumble.as_ref().and_then(|buff| find(buff)),
        main_buff,
        is_aimed: is_thrown || ability.affects.iter().any(|affect| affect.aim.is_some()),
        costs: costs(content, ability),
        gains: by_resource(content, &ability.gains),
        reads_use: ability
            .meta
            .expressions
            .iter()
            .flat_map(|(expr, _)| expr.names())
            .any(|name| name.reading != Reading::Stat || content.inline_formulas.contains_key(&name.whole)),
        has_conditions: ability.uses.is_some()
            || !ability.requires_tags.is_empty()
            || !ability.blocked_by_tags.is_empty(),
        is_choosy: ability.targets_fallen
            || !ability.target_requires_tags.is_empty()
            || !ability.target_blocked_by_tags.is_empty(),
    }
}

fn buff_traits(content: &Registry, buff: &Item<Buff>) -> BuffTraits {
    let hooks = content.hooks_of(&buff.meta);
    let ticks_by_data = buff.damage_per_turn.is_some() || buff.heal_per_turn.is_some() || buff.stacks_lost_per_turn > 0;
    let triggers = [&buff.activation_triggers, &buff.deactivation_triggers, &buff.propagation_triggers];
    BuffTraits {
        hooks,
        prevents: Prevents(buff.prevents.iter().fold(0, |set, what| set | 1 << *what as u8)),
        ticks: ticks_by_data || hooks.has(Hook::OnTick),
        has_triggers: triggers.iter().any(|events| !events.is_empty()),
    }
}

fn character_sheet(content: &Registry, character: &Item<Character>) -> CharacterSheet {
    CharacterSheet {
        attributes: character.attributes().map(|(code, base)| (StatCode::new(&code), base)).collect(),
        skills: character.skills.iter().map(|skill| content.skills.current_id(skill)).collect(),
        equipment: character.equipment.iter().map(|item| content.items.current_id(item)).collect(),
        grants: Background::of(character).grants(content),
        passives: Background::of(character).passives(content),
    }
}

fn item_links(content: &Registry, item: &Item<Equipment>) -> ItemLinks {
    ItemLinks {
        abilities: item.abilities.iter().filter_map(|id| content.abilities.find(id)).collect(),
        passives: content.passives_of(Kind::Item, &item.meta, &item.buffs),
    }
}

fn resource_links(_: &Registry, resource: &Item<Resource>) -> ResourceLinks {
    let stat = StatCode::new(resource.meta.id());
    ResourceLinks { pool: Pool::ALL.iter().copied().find(|pool| pool.stat() == stat.id), stat }
}

/// The built-in pools first, in their order.
fn costs(content: &Registry, ability: &Ability) -> Vec<(ResourceId, Cost)> {
    let of_pools = Pool::ALL.iter().zip([ability.health_cost, ability.mana_cost, ability.energy_cost]);
    let of_pools = of_pools.filter(|(_, cost)| cost.0 > 0.0);
    let mut costs: Vec<_> = of_pools.map(|(pool, cost)| (content.pool(*pool).key, Cost::Fixed(cost.0))).collect();
    for (resource, cost) in by_resource(content, &ability.costs) {
        costs.retain(|(listed, _)| *listed != resource);
        costs.push((resource, cost));
    }
    costs
}

/// One that no mod defines was reported at load, and is left out.
fn by_resource<T: Clone>(content: &Registry, amounts: &ByResource<T>) -> Vec<(ResourceId, T)> {
    amounts.0.iter().filter_map(|(id, amount)| Some((content.resource(id).ok()?.key, amount.clone()))).collect()
}

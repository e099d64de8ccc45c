//! What an ability can be expected to do, for a policy to weigh and a host to show.

use crate::Id;
use crate::battle::Stage;
use crate::content::{Ability, Formula, Item, Kind, Measures, Purged, Recipient, Targets, Team, part_id};
use crate::random::Random;
use crate::world::{Roller, View, bounded};

pub(super) struct Outlook {
    /// What middling rolls would deal to one target, and heal it by, before any reduction.
    pub damage: f64,
    pub healing: f64,
    /// Whether it is meant for enemies.
    pub harmful: bool,
    /// The first buff that it puts on its target.
    pub buff: Option<Id>,
    /// Whether that buff removes debuffs.
    pub cleanses: bool,
}

impl Stage<'_> {
    /// It draws nothing from the battle's stream.
    pub(super) fn outlook(&self, unit: u32, ability: &Item<Ability>) -> Outlook {
        // What depends on the target, or may come to nothing, is still worth trying.
        let at_least_one =
            |formula: Option<&Formula>| formula.map_or(0.0, |formula| self.middling(unit, formula).max(1.0));
        let rolls = f64::from(ability.attack_rolls);
        let mut damage = at_least_one(ability.damage.as_ref().or(ability.charged_damage.as_ref())) * rolls;
        let mut healing = at_least_one(ability.healing.as_ref()) * rolls;
        let mut weakens = false;
        for affect in ability.affects.iter().filter(|affect| affect.on == Recipient::Target) {
            match (affect.measures, &affect.amount) {
                (Measures::Damage, amount) => damage += at_least_one(amount.as_ref()),
                (Measures::Healing, amount) => healing += at_least_one(amount.as_ref()),
                (Measures::Other, Some(amount)) => weakens |= self.middling(unit, amount) < 0.0,
                (Measures::Other, None) => {}
            }
        }
        let buff = first_buff(ability).and_then(|id| self.cx.content.buffs.get(&id));
        let harmful = match ability.team() {
            _ if ability.targets() == Targets::Own && ability.radius.0 == 0.0 => false,
            Team::Either => damage > 0.0 || weakens || buff.is_some_and(|buff| buff.is_harmful()),
            team => team == Team::Enemy,
        };
        let cleanses = buff.is_some_and(|buff| buff.removes.iter().any(|purged| *purged != Purged::Buffs));
        Outlook { damage, healing, harmful, buff: buff.map(|buff| buff.head.id().clone()), cleanses }
    }

    fn middling(&self, unit: u32, formula: &Formula) -> f64 {
        let (content, random) = (self.cx.content, &mut Random::middling());
        let view = View { content, world: self.world, random, holder: Some(unit), target: None, event: None };
        bounded(formula.expr.number(&mut Roller { view, functions: self.cx.functions }).unwrap_or(1.0))
    }
}

fn first_buff(ability: &Item<Ability>) -> Option<Id> {
    let is_targets = |on: Recipient| on == Recipient::Target || ability.targets() == Targets::Own;
    let effect = ability.effects.iter().enumerate().find(|(_, effect)| is_targets(effect.on));
    let of_effect = effect.map(|(index, effect)| match &effect.buff {
        Some(buff) => buff.0.clone(),
        None => part_id(Kind::Ability, ability.head.id(), Some(index)),
    });
    let applies = |affect: &&crate::content::Affect| is_targets(affect.on) && affect.aim.is_none();
    of_effect.or_else(|| ability.affects.iter().filter(applies).find_map(|affect| affect.buff.clone()))
}

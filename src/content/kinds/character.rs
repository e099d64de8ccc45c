//! Characters, and the classes, races, perks and items that give them abilities.

use super::{Ability, Buff, Modifier, Skill};
use crate::content::{
    Amount, BehaviorRef, Data, ENGINE_STATS, Field, Json, Named, Node, Reader, Ref, engine_stat, repeated_key,
    stat_code,
};
use crate::diagnostic::near_miss;
use crate::expr::parse_number;
use crate::{Diagnostic, Id};

record! {
    /// A unit that can fight. Every other key with a number, such as `Power` or `Health`, is an attribute.
    Character checked by check_attributes {
        /// Attributes by stat code, the same as writing them at the top level.
        "Stats" stats: Named<f64>,
        /// The skills that it holds.
        "Skills" skills: Vec<Ref<Skill>>,
        /// Buffs that it always carries.
        "Buffs" buffs: Vec<Ref<Buff>>,
        /// Its entity type, which `PropagatesTo` matches.
        "Type" entity_type: Option<Id>,
        /// Its rank in each of its skills and abilities, by id. The default is 1.
        "Ranks" ~ ranks: Named<u32>,
        /// It gets no buff with one of these tags.
        "ImmuneTo" ~ immune_to: Vec<Id>,
        @"Encounters"
        /// Its class, which gives abilities by level.
        "Class" class: Option<Ref<Class>>,
        /// Its race.
        "Race" race: Option<Ref<Race>>,
        /// Its perks, each an id or an object with a rank.
        "Perks" perks: Vec<HeldPerk>,
        /// The items that it has equipped.
        "Equipment" equipment: Vec<Ref<Equipment>>,
        /// Abilities of its own.
        "Abilities" | "Actions" abilities: Vec<Ref<Ability>>,
        /// Where it starts, as `[x, y]` in metres.
        "Position" position: Vec<f64>,
        /// Without a `Position`: it lines up on its side of the field, this many metres from the middle.
        "LineUp" line_up: Option<Amount>,
        /// A script with hooks of its own. If that has a `choose`, this plays it in place of the ruleset's `Policy`.
        "Behavior" behavior: Option<BehaviorRef>,
        /// Any JSON. Its script reads it as `self.value`.
        "Value" value: Data,
    }
}

impl Character {
    /// Its base attributes. `Stats` wins over the top level.
    pub fn attributes(&self) -> impl Iterator<Item = (Id, f64)> {
        let top = self.extra.iter().filter_map(|member| match &member.value.json {
            Json::Number(number) => Some((stat_code(&member.key), *number)),
            Json::Text(text) => Some((stat_code(&member.key), parse_number(text)?)),
            _ => None,
        });
        top.chain(self.stats.0.iter().map(|(code, value)| (stat_code(code), *value)))
    }

    fn check_attributes(&mut self, node: &Node, reader: &mut Reader<'_>) {
        let nested = node.get("stats").map_or(&[][..], Node::members);
        for members in [self.extra.as_slice(), nested] {
            let mut seen: Vec<(&str, &crate::content::Member)> = Vec::new();
            for member in members {
                if let Some(stat) = engine_stat(&member.key) {
                    f64::read(&member.value, reader);
                    if let Some((_, first)) = seen.iter().find(|(earlier, _)| *earlier == stat) {
                        reader.diagnostics.push(repeated_key(member, first));
                    }
                    seen.push((stat, member));
                } else if let Some(meant) =
                    near_miss(&member.key, ENGINE_STATS.into_iter().filter(|stat| stat.len() > 4))
                {
                    let warning = Diagnostic::warning(format!("unknown key `{}`", member.key));
                    reader.diagnostics.push(warning.suggest(Some(meant)).at(&member.key_span));
                }
            }
        }
        for member in &mut self.extra {
            member.key = stat_code(&member.key);
        }
        if !matches!(self.position.len(), 0 | 2) {
            let error = Diagnostic::error("`Position` takes two numbers").with_hint("write it as [x, y]");
            reader.report_on::<Self>(node, "Position", error);
        }
    }
}

impl Character {
    pub(in crate::content) fn script(&self) -> Option<(Option<&BehaviorRef>, &Data)> {
        self.behavior.as_ref().map(|behavior| (Some(behavior), &self.value))
    }
}

record! {
    /// A perk that a character has.
    HeldPerk {
        /// The perk.
        "Id" | "Perk"! perk: Ref<Perk>,
        /// The character's rank in it.
        "Rank" rank: u32 = 1,
    }
}

record! {
    /// An ability that a class gives.
    ClassAbility {
        /// The ability.
        "Ability" | "Id"! ability: Ref<Ability>,
        /// The level from which it is given.
        "Level" | "FromLevel" from: u32 = 1,
    }
}

record! {
    /// An ability that a perk gives.
    PerkAbility {
        /// The ability.
        "Ability" | "Id"! ability: Ref<Ability>,
        /// The rank from which it is given.
        "Rank" | "FromRank" from: u32 = 1,
    }
}

/// Declares a kind that gives abilities and passives to the characters that have it.
macro_rules! giver {
    ($(#[doc = $about:literal])* $name:ident, #[doc = $doc:literal] $given:ty) => {
        record! {
            $(#[doc = $about])*
            $name {
                #[doc = $doc]
                "Abilities" | "GivesAbilities" abilities: Vec<$given>,
                /// Attribute changes on whoever has it.
                "Modifiers" modifiers: Vec<Modifier>,
                /// Buffs on whoever has it.
                "Buffs" buffs: Vec<Ref<Buff>>,
                /// A script whose hooks run for whoever has it, as those of a buff do.
                "Behavior" ~ behavior: Option<BehaviorRef>,
                /// Any JSON. The script reads it as `self.value`.
                "Value" ~ value: Data,
                /// The hooks with a higher priority run first.
                "Priority" ~ priority: i32,
            }
        }

        impl $name {
            pub(in crate::content) fn script(&self) -> Option<(Option<&BehaviorRef>, &Data)> {
                self.behavior.as_ref().map(|behavior| (Some(behavior), &self.value))
            }

            /// The buff that carries its `Modifiers` and its script, if it has either.
            pub fn own_buff(&self) -> Option<Buff> {
                let is_needed = !self.modifiers.is_empty() || self.behavior.is_some();
                is_needed.then(|| Buff { modifiers: self.modifiers.clone(), priority: self.priority, ..Buff::default() })
            }
        }
    };
}

giver! {
    /// A character's profession in battle.
    Class,
    /// Abilities, each an id or an object with the level that it starts from.
    ClassAbility
}

giver! {
    /// A character's people.
    Race,
    /// Abilities that every member has.
    Ref<Ability>
}

giver! {
    /// A talent with ranks.
    Perk,
    /// Abilities, each an id or an object with the rank that it starts from.
    PerkAbility
}

giver! {
    /// Something that a character can equip.
    Equipment,
    /// Abilities that it gives while equipped.
    Ref<Ability>
}

//! Skills: cards that carry collection effects, a behaviour, passives and an ability.

use super::{Ability, Affect, Buff, Modifier};
use crate::Id;
use crate::content::{BehaviorRef, Data, Json, Node, Percent, Reader, Ref};

record! {
    /// A skill card.
    Skill {
        /// The tab that the card stands under. A `ForCharacter` card acts only when given to a character.
        "Type" card_type: SkillType,
        /// The rarity.
        "Rare" | "Rarity" | "Quality" rarity: Rarity,
        @"Behaviour"
        /// The Lua script that it runs. Without this key, its own mod's script named like its `Id`.
        "Behavior" behavior: Option<BehaviorRef>,
        /// Any JSON. The script reads it as `self.value`.
        "Value" value: Data,
        /// A `Value` for each rank from 1. Higher ranks take the last.
        "ValueByRank" ~ value_by_rank: Vec<Data>,
        /// The hooks of skills and buffs with a higher priority run first.
        "Priority" priority: i32,
        /// An `expedition` skill takes no part in battles. Collection effects can be totalled by this.
        "AppliesIn" applies_in: AppliesIn,
        /// Whether a second copy on one unit runs too.
        "Stackable" stackable: bool,
        /// If false, only the first holder on a side runs the start, post-calculation and end phases.
        "Overlap" overlap: bool = true,
        /// Suppression does not affect it.
        "Immune" immune: bool,
        /// Random silences never pick it.
        "Protected" protected: bool,
        @"Passives"
        /// Attribute changes on the holder while it has the skill unsuppressed.
        "Modifiers" modifiers: Vec<Modifier>,
        /// Buffs on the holder while it has the skill unsuppressed.
        "Buffs" buffs: Vec<Ref<Buff>>,
        @"Collection"
        /// Numbers that add up over the player's collection, for a host to read.
        "Effects" effects: Vec<CollectionEffect>,
        @"Ability"
        /// An ability that its holder can use, and that collecting the card puts in the action pool.
        "GrantsAction" grants_action: Option<Ref<Ability>>,
        /// Describes an ability in place, which the skill grants under its own id.
        "Affects" affects: Vec<Affect>,
    }
}

impl Skill {
    pub(in crate::content) fn script(&self) -> Option<(Option<&BehaviorRef>, &Data)> {
        Some((self.behavior.as_ref(), &self.value))
    }
}

record! {
    /// One line of the collection's totals.
    CollectionEffect checked by note_unit {
        /// What is improved: a locale key, or the text itself.
        "Key"! key: Id,
        /// The amount.
        "Value"! value: Percent,
        /// Whether the amount is shown with `%`.
        "Percent" percent: bool,
    }
}

impl CollectionEffect {
    /// `"Value": "10%"` says the unit itself.
    fn note_unit(&mut self, node: &Node, _: &mut Reader<'_>) {
        let written = node.get("value").map(|value| &value.json);
        self.percent |=
            node.get("percent").is_none() && matches!(written, Some(Json::Text(text)) if text.ends_with('%'));
    }
}

choice! {
    pub(crate) SkillType {
        Active = "Active",
        #[default]
        Passive = "Passive",
        ForCharacter = "ForCharacter",
    }
}

choice! {
    /// How rare a card is.
    #[non_exhaustive]
    pub Rarity {
        /// The most common tier.
        #[default]
        Common = "Common",
        /// The second tier.
        Uncommon = "Uncommon",
        /// The third tier.
        Rare = "Rare",
        /// The fourth tier.
        Epic = "Epic",
        /// The rarest tier.
        Legendary = "Legendary",
    }
}

choice! {
    /// The part of a game that a skill is meant for.
    #[non_exhaustive]
    pub AppliesIn {
        /// Battles.
        #[default]
        Battle = "battle" | "b",
        /// The host's expeditions; never a battle.
        Expedition = "expedition" | "e",
        /// Everywhere, battles included.
        Global = "global" | "g",
    }
}

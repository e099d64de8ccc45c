//! The kinds of thing that a mod defines.

use super::{
    Ability, BehaviorRef, Buff, Character, Class, Data, Equipment, FieldInfo, NamedFormula, Perk, Race, Record,
    Ruleset, Skill, Stat, fold_key,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    Skill,
    Ability,
    Buff,
    Character,
    Class,
    Race,
    Perk,
    Item,
    Stat,
    Formula,
    Ruleset,
    /// A kind of the host's, kept as written.
    Other,
}

impl Kind {
    pub const KNOWN: [Kind; 11] = {
        use Kind::*;
        [Skill, Ability, Buff, Character, Class, Race, Perk, Item, Stat, Formula, Ruleset]
    };

    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// The name, then the other spellings that files and folders use.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Kind::Skill => &["skill", "skills"],
            Kind::Ability => &["ability", "abilities", "action", "actions"],
            Kind::Buff => &["buff", "buffs"],
            Kind::Character => &["character", "characters", "enemies"],
            Kind::Class => &["class", "classes"],
            Kind::Race => &["race", "races"],
            Kind::Perk => &["perk", "perks"],
            Kind::Item => &["item", "items"],
            Kind::Stat => &["stat", "stats"],
            Kind::Formula => &["formula", "formulas"],
            Kind::Ruleset => &["ruleset", "rulesets"],
            Kind::Other => &["definition"],
        }
    }

    pub fn named(name: &str) -> Option<Kind> {
        let folded = fold_key(name);
        Kind::KNOWN.into_iter().find(|kind| kind.names().contains(&folded.as_str()))
    }

    /// The keys of this kind, beside those that every kind has.
    pub fn fields(self) -> &'static [FieldInfo] {
        match self {
            Kind::Skill => Skill::fields(),
            Kind::Ability => Ability::fields(),
            Kind::Buff => Buff::fields(),
            Kind::Character => Character::fields(),
            Kind::Class => Class::fields(),
            Kind::Race => Race::fields(),
            Kind::Perk => Perk::fields(),
            Kind::Item => Equipment::fields(),
            Kind::Stat => Stat::fields(),
            Kind::Formula => NamedFormula::fields(),
            Kind::Ruleset => Ruleset::fields(),
            Kind::Other => &[],
        }
    }
}

/// The body of a definition of some kind.
pub(crate) trait Content: Record + Send + Sync + 'static {
    const KIND: Kind;

    /// For a kind that can run a script: the behaviour that it names, and the data that it hands over.
    fn script(&self) -> Option<(Option<&BehaviorRef>, &Data)> {
        None
    }
}

//! The parts of an ability beyond its hit: effects, statuses and behaviours.

use serde_json::Value;

use super::{Buff, Modifier, Op, Prevented, Purged, Stacking};
use crate::content::{
    Amount, BehaviorRef, BindingId, Data, Field, Formula, Fraction, Json, Member, Node, Reader, Record, Ref, Shape,
    StatCode, snake_case,
};
use crate::expr::parse_number;
use crate::{Diagnostic, Id};

record! {
    /// An effect that an ability carries: a ready-made one, or one described here by its category.
    Effect checked by check {
        /// `target` gets it with each hit; `user` gets it once.
        "On" on: Recipient,
        /// A ready-made effect: the id of a buff. Applied again, it adds its turns.
        "Behavior" | "Effect" | "Buff" buff: Option<Ref<Buff>>,
        /// What an effect of the ability's own does.
        "Category" category: Option<Category>,
        /// Turns that it lasts. Without this, a ready-made effect's own duration, or else 1.
        "Turns" turns: Option<u32>,
        /// The share of the times that it is put on, as in `"30%"`.
        "Chance" ~ chance: Option<Fraction>,
        /// `ability_output` rolls the ability's own damage or healing; the others take `Amount`.
        "HowMuch" ["Category"] how_much: Option<HowMuch>,
        /// The amount: a formula that the user rolls once, or a flat value. A debuff of 5 may be written 5 or -5; one whose formula comes out below 0 does nothing.
        "Amount" | "Formula" | "FlatValue" | "Value" ["Category"] amount: Option<Formula>,
        /// The stat that a stat buff or debuff changes.
        "Stat" ["Category"] stat: Option<StatCode>,
    }
}

impl Effect {
    fn check(&self, node: &Node, reader: &mut Reader<'_>) {
        let changes_stat = matches!(self.category, Some(Category::StatBuff | Category::StatDebuff));
        let takes_amount = changes_stat || matches!(self.how_much, Some(HowMuch::Formula | HowMuch::FlatValue));
        let is_negated =
            |text: &str| text.trim_start().starts_with('-') && !text.contains('+') && parse_number(text).is_none();
        let lowered_by = self.amount.as_ref().filter(|_| self.category == Some(Category::StatDebuff));
        if let Some(amount) = lowered_by.filter(|amount| is_negated(&amount.expr.text)) {
            let warning =
                Diagnostic::warning("a debuff's `Amount` is how much it takes away, and below 0 does nothing");
            reader.diagnostics.push(warning.with_hint("leave out the minus sign").at(&amount.expr.span));
        }
        let (message, hint) = match (&self.buff, self.category) {
            (None, None) => {
                ("an effect needs a `Behavior` or a `Category`", "name a buff, or describe one by its category")
            }
            (Some(_), Some(_)) => ("an effect has a `Behavior` or a `Category`, not both", "make it two effects"),
            _ if changes_stat && self.stat.is_none() => ("this effect needs a `Stat`", "name the stat that it changes"),
            _ if takes_amount && self.amount.is_none() => {
                ("this effect needs an `Amount`", "give a number or a formula")
            }
            _ => return,
        };
        reader.diagnostics.push(Diagnostic::error(message).with_hint(hint).at(&node.span));
    }

    /// The buff behind an effect of the ability's own. Its amounts are 1, and scale by the strength rolled.
    pub fn inline_buff(&self) -> Option<Buff> {
        let lasting = Buff { stacking: Stacking::Extend, duration_turns: Some(1), ..Buff::default() };
        let one = || Some(Formula::builtin("1"));
        let change = |sign: f64| {
            let attribute = self.stat.clone().unwrap_or_default();
            vec![Modifier { attribute, op: Op::Add, value: Fraction(sign), ..Modifier::default() }]
        };
        Some(match self.category? {
            Category::DamageOverTime => Buff { damage_per_turn: one(), debuff: true, ..lasting },
            Category::HealOverTime => Buff { heal_per_turn: one(), ..lasting },
            Category::StatBuff => Buff { modifiers: change(1.0), ..lasting },
            Category::StatDebuff => Buff { modifiers: change(-1.0), debuff: true, ..lasting },
            Category::NoDamage => Buff { prevents: vec![Prevented::Damage], ..lasting },
            Category::NoDots => Buff { prevents: vec![Prevented::Dots], ..lasting },
            Category::NoDebuffs => Buff { prevents: vec![Prevented::Debuffs], ..lasting },
            Category::RemoveAllDebuffs => Buff { removes: vec![Purged::Debuffs], ..Buff::default() },
            Category::RemoveAllDots => Buff { removes: vec![Purged::Dots], ..Buff::default() },
        })
    }
}

record! {
    /// A status that an ability inflicts.
    Inflicted {
        /// The buff.
        "Status" | "Id" | "Buff"! status: Ref<Buff>,
        /// Stacks that it gives, up to the buff's `MaxStacks`.
        "Stacks" stacks: u32 = 1,
        /// Whether the stacks are given for every hit, instead of once.
        "ForEveryHit" for_every_hit: bool,
        /// Hits that one use must land on the target first.
        "HitsNeeded" hits_needed: u32 = 1,
    }
}

record! {
    /// The keys of an affect that the engine reads. All its other keys are the behaviour's settings.
    AffectKeys {
        /// The behaviour, such as `heal` or `laser`.
        "type"! behavior: Option<BehaviorRef>,
        /// `target` runs it on those that were hit; `user` on the user.
        "on" on: Recipient,
        /// Milliseconds before the ability can be used again.
        "cooldown_in_ms" | "cooldown_ms" cooldown_ms: Amount,
        /// Names handed to the host in the `ability_used` event.
        "visual_effects" visual_effects: Vec<Id>,
    }
}

/// One behaviour that an ability runs, with its settings.
#[derive(Clone, Debug)]
pub(crate) struct Affect {
    keys: AffectKeys,
    pub behavior: BehaviorRef,
    /// Set once behaviours have been resolved.
    pub binding: Option<BindingId>,
    /// What the behaviour's `targeting` table says: how it can be cast without a unit, and what its amount is.
    pub aim: Option<Aim>,
    pub measures: Measures,
    /// Its `damage` setting and the first buff among its settings, from which policies estimate it.
    pub amount: Option<Formula>,
    pub buff: Option<Id>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    /// At a point within its range.
    Point,
    /// Towards a point at any distance.
    Direction,
}

choice! {
    /// What the `damage` setting of a behaviour stands for.
    pub(crate) Measures {
        #[default]
        Damage = "damage",
        Healing = "healing",
        Other = "other",
    }
}

impl Affect {
    /// The settings as written, with their keys in snake case.
    pub fn settings(&self) -> &[Member] {
        &self.keys.extra
    }

    pub fn value(&self) -> Data {
        Data::object(self.settings().iter().map(|member| (member.key.as_str(), Data::from_node(&member.value))))
    }
}

impl std::ops::Deref for Affect {
    type Target = AffectKeys;

    fn deref(&self) -> &AffectKeys {
        &self.keys
    }
}

impl Field for Affect {
    /// The keys may stand in the affect itself or under its `properties`.
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        if !node.is_object() {
            return reader
                .report(reader.mismatch("objects", node).with_hint("write each as { \"type\": \"heal\", ... }"));
        }
        let flat = node.members().iter().flat_map(|member| match &member.value.json {
            Json::Object(inner) if member.folded == "properties" => inner.as_slice(),
            _ => std::slice::from_ref(member),
        });
        let mut keys: AffectKeys = reader.fill(&flat.cloned().collect::<Vec<_>>(), node);
        for member in keys.extra() {
            member.key = snake_case(&member.key).into();
        }
        let behavior = keys.behavior.clone()?;
        Some(Affect { behavior, keys, binding: None, aim: None, measures: Measures::Damage, amount: None, buff: None })
    }

    fn write(&self) -> Value {
        self.keys.write()
    }

    fn shape() -> Shape {
        Shape::Record("Affect", AffectKeys::fields())
    }
}

choice! {
    pub(crate) Recipient {
        #[default]
        Target = "target" | "the_target",
        User = "user" | "the_user" | "self",
    }
}

choice! {
    pub(crate) Category {
        #[default]
        DamageOverTime = "damage_over_time" | "dot",
        HealOverTime = "heal_over_time" | "hot",
        StatBuff = "stat_buff",
        StatDebuff = "stat_debuff",
        NoDamage = "no_damage",
        NoDots = "no_dots" | "no_dots_effects",
        NoDebuffs = "no_debuffs" | "no_debuff_effects",
        RemoveAllDebuffs = "remove_all_debuffs",
        RemoveAllDots = "remove_all_dots",
    }
}

choice! {
    pub(crate) HowMuch {
        #[default]
        AbilityOutput = "ability_output",
        Formula = "formula",
        FlatValue = "flat_value" | "flat",
    }
}

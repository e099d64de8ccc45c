//! Buffs: timed effects, statuses, damage over time, barriers and auras.

use crate::content::{Amount, BehaviorRef, Condition, Data, Formula, Fraction, Kind, Node, Reader, StatCode};
use crate::{Diagnostic, Id};

record! {
    /// Something that an entity carries and that changes it.
    Buff checked by check {
        /// What each stack does to attributes.
        "Modifiers" modifiers: Vec<Modifier>,
        /// Whether it counts as harmful, for effects that prevent or remove debuffs.
        "Debuff" debuff: bool,
        /// In an encounter: `side` puts it on the whole side of whoever gets it, and `field` on everyone, newcomers too.
        "Covers" ~ covers: Covers,
        @"Stacks and time"
        /// The most stacks that it can have.
        "MaxStacks" max_stacks: u32 = 1,
        /// What adding it again does.
        "Stacking" stacking: Stacking,
        /// How long a stack lasts, in seconds.
        "DurationSeconds" duration_seconds: Option<Amount>,
        /// How long a stack lasts, in turns of its holder. Outside a fight a turn lasts `RoundMs`.
        "DurationTurns" duration_turns: Option<u32>,
        /// How long a stack lasts, in ends of rounds, whoever has had a turn. Outside a fight a round lasts `RoundMs`.
        "DurationRounds" ~ duration_rounds: Option<u32>,
        /// Whether it ends when the unit that spreads it, or that put it on another, falls.
        "EndsWithSource" ~ ends_with_source: bool,
        /// Stacks lost at the end of each turn, after its damage.
        "StacksLostPerTurn" stacks_lost_per_turn: u32,
        @"Over time"
        /// Damage for each stack at the end of each turn. It is not reduced.
        "DamagePerTurn" damage_per_turn: Option<Formula>,
        /// Healing for each stack at the end of each turn.
        "HealPerTurn" heal_per_turn: Option<Formula>,
        /// Ticks on a timer of this many seconds instead of each turn.
        "TickSeconds" tick_seconds: Option<Amount>,
        @"Triggers"
        /// Events that each give a stack. Without any, adding the buff gives one.
        "ActivationTriggers" activation_triggers: Vec<Id>,
        /// Events that each take a stack, when a condition is false or there are no conditions.
        "DeactivationTriggers" deactivation_triggers: Vec<Id>,
        /// Expressions that must all hold for a stack to be given.
        "Conditions" conditions: Vec<Condition>,
        @"Propagation"
        /// The types of linked entity that it spreads to. The source is changed only if its own type is listed.
        "PropagatesTo" propagates_to: Vec<Id>,
        /// Events that spread it. Without any it spreads when added, and to whoever is linked later.
        "PropagationTriggers" ["PropagatesTo"] propagation_triggers: Vec<Id>,
        /// Expressions that must all hold for it to spread.
        "PropagationConditions" ["PropagatesTo"] propagation_conditions: Vec<Condition>,
        /// Whether a trigger on any member activates everyone's copy.
        "SharedTrigger" ["PropagatesTo"] shared_trigger: bool,
        @"Derivation"
        /// Each modifier reads its attribute on the holder, and adds the result to this one.
        "ToAttribute" to_attribute: Option<StatCode>,
        /// Each modifier reads its attribute on the source, and adds the result to this one on each member.
        "PropagatesToAttribute" ["PropagatesTo"] propagates_to_attribute: Option<StatCode>,
        @"Protection"
        /// Damage that it absorbs before health is lost. An entity keeps only the bigger of two barriers.
        "Barrier" barrier: Option<Formula>,
        /// Whether the barrier takes a hit before damage reduction does.
        "BarrierTakesRawHit" ["Barrier"] barrier_takes_raw_hit: bool,
        /// What cannot happen to the holder, or be done by it, while the buff is active.
        "Prevents" prevents: Vec<Prevented>,
        /// Which of the holder's other buffs are removed when it is applied. With nothing else to do, it then goes too.
        "Removes" removes: Vec<Purged>,
        @"Tags"
        /// Tags that a unit must all have to get it.
        "RequiresTags" ~ requires_tags: Vec<Id>,
        /// Tags of which a unit must have none to get it.
        "BlockedByTags" ~ blocked_by_tags: Vec<Id>,
        /// Its holder gets no buff with one of these tags.
        "ImmuneTo" ~ immune_to: Vec<Id>,
        /// When it is applied, the holder's other buffs with one of these tags are removed.
        "RemovesTags" ~ removes_tags: Vec<Id>,
        @"Behaviour"
        /// The hooks of skills and buffs with a higher priority run first.
        "Priority" ~ priority: i32,
        /// The Lua script that it runs. Without this key, its own mod's script named like its `Id`.
        "Behavior" behavior: Option<BehaviorRef>,
        /// Any JSON. The script reads it as `self.value`.
        "Value" value: Data,
    }
}

/// The id of the buff that the engine makes from a definition's `Modifiers`, or from one of an ability's effects.
pub(crate) fn part_id(kind: Kind, id: &str, effect: Option<usize>) -> Id {
    let (kind, effect) = (kind.name(), effect.map_or(String::new(), |index| format!("#{}", index + 1)));
    format!("{kind}:{id}{effect}").into()
}

impl Buff {
    /// The id of the buff that carries a modifier made by a script.
    pub const SCRIPTED: &str = "script:modifier";

    fn check(&self, node: &Node, reader: &mut Reader<'_>) {
        let most = reader.limits.buffs;
        let mut refuse = |key: &str, message: String, hint: &str| {
            reader.report_on::<Self>(node, key, Diagnostic::error(message).with_hint(hint));
        };
        if self.max_stacks == 0 || self.max_stacks as usize > most {
            refuse("MaxStacks", format!("`MaxStacks` must be from 1 to the limit of {most}"), "leave it out for 1");
        }
        if self.duration_seconds.is_some() && self.duration_turns.is_some() {
            refuse(
                "DurationTurns",
                "a buff has one duration".into(),
                "keep either `DurationSeconds` or `DurationTurns`",
            );
        }
        if self.tick_seconds.is_some_and(|tick| tick.0 < 0.001) {
            refuse("TickSeconds", "`TickSeconds` must be at least 0.001".into(), "leave it out to tick each turn");
        }
        if self.to_attribute.is_some() && self.propagates_to_attribute.is_some() {
            let hint = "`ToAttribute` reads the holder and `PropagatesToAttribute` the source: keep one";
            refuse("ToAttribute", "a buff derives from one entity".into(), hint);
        }
        if self.derived_attribute().is_some() && self.modifiers.iter().any(|modifier| modifier.op == Op::Set) {
            refuse(
                "Modifiers",
                "a derived modifier cannot use `=`".into(),
                "use `%` for a share, or `+` for the whole",
            );
        }
        let no_time = [
            ("DurationSeconds", self.duration_seconds.is_some_and(|seconds| seconds.0 == 0.0)),
            ("DurationTurns", self.duration_turns == Some(0)),
        ];
        if self.duration_rounds.is_some() && (self.duration_seconds.is_some() || self.duration_turns.is_some()) {
            let warning = Diagnostic::warning("a buff has one duration, so `DurationRounds` does nothing");
            reader.report_on::<Self>(node, "DurationRounds", warning.with_hint("remove the other one"));
        }
        for (key, _) in no_time.into_iter().filter(|(_, is_zero)| *is_zero) {
            let warning = Diagnostic::warning("with a duration of 0, this buff ends as soon as any time passes");
            reader.report_on::<Self>(node, key, warning.with_hint("leave the duration out for a buff that lasts"));
        }
    }

    /// The attribute that gains what the modifiers work out, if they derive.
    pub fn derived_attribute(&self) -> Option<&StatCode> {
        self.to_attribute.as_ref().or(self.propagates_to_attribute.as_ref())
    }

    pub fn is_harmful(&self) -> bool {
        self.debuff || self.damage_per_turn.is_some()
    }
}

impl Buff {
    pub(in crate::content) fn script(&self) -> Option<(Option<&BehaviorRef>, &Data)> {
        Some((self.behavior.as_ref(), &self.value))
    }
}

record! {
    /// A change to one attribute.
    Modifier {
        /// The stat code.
        "Attribute" | "Stat"! attribute: StatCode,
        /// `+` adds, `%` adds a share (0.5 is +50%), `=` sets.
        "Op" op: Op,
        /// The amount.
        "Value"! value: Fraction,
    }
}

choice! {
    /// How a modifier changes its attribute. A value is (base + flats) × (1 + percents), unless it is set.
    #[non_exhaustive]
    pub Op {
        /// Adds a flat amount.
        #[default]
        Add = "+" | "add" | "flat",
        /// Adds a share: 0.5 is +50%.
        Percent = "%" | "percent",
        /// Overrides the value. The latest one wins.
        Set = "=" | "set" | "set_to",
    }
}

choice! {
    /// What adding a buff again does.
    #[non_exhaustive]
    pub Stacking {
        /// Gives a stack with its own timer; at the cap, nothing.
        #[default]
        Stack = "stack",
        /// The same, and restarts every timer.
        Refresh = "refresh",
        /// Adds the duration and keeps the strength.
        Extend = "extend",
        /// Replaces only a smaller remainder.
        Strongest = "strongest",
    }
}

choice! {
    pub(crate) Covers {
        #[default]
        Unit = "unit",
        Side = "side",
        Field = "field",
    }
}

choice! {
    pub(crate) Prevented {
        #[default]
        Damage = "damage",
        Dots = "dots",
        Debuffs = "debuffs",
        Healing = "healing",
        Actions = "actions",
        Movement = "movement",
    }
}

choice! {
    pub(crate) Purged {
        #[default]
        Debuffs = "debuffs",
        Dots = "dots",
        Buffs = "buffs",
    }
}

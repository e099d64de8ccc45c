//! Rulesets: the numbers and switches of a game system.

use std::sync::LazyLock;

use super::{Ability, Character};
use crate::content::{Amount, BehaviorRef, Data, Field, Formula, Fraction, Named, Node, Reader, Ref, StatCode};
use crate::source::SourceFile;
use crate::{Diagnostic, Id, Limits};

record! {
    /// The rules that battles follow. The one with the id `default` applies unless another is named.
    Ruleset checked by complete {
        @"Rulebook"
        /// The rules script. It hears every unit's hooks, and may replace rules and add steps of its own.
        "Behavior" ~ behavior: Option<BehaviorRef>,
        /// Any JSON. That script reads it as `self.value`.
        "Value" ~ value: Data,
        @"Battles"
        /// The lowest and highest factor that chance applies to a unit's power in a clash.
        "Variance" variance: Vec<Fraction> = vec![Fraction(0.9), Fraction(1.1)],
        /// The most attempts that retries can give a battle.
        "MaxAttempts" max_attempts: u32 = 100,
        /// If false, a session's units keep their wounds, cooldowns and buffs after a battle.
        "RestoreAllies" restore_allies: bool = true,
        /// The fights that `balance` measures in, for a game whose two sides are not alike. Without any, teams are random.
        "Lineups" ~ lineups: Vec<Lineup>,
        @"Turns"
        /// Rounds after which an encounter is a draw.
        "MaxRounds" max_rounds: u32 = 200,
        /// Milliseconds that a round takes, and that a turn lasts outside a fight.
        "RoundMs" round_ms: Amount = Amount(1000.0),
        /// Rolled by each unit at the start; the highest goes first. Without it, attackers go first, by slot.
        "Initiative" initiative: Option<Formula>,
        /// Abilities that everyone has.
        "Abilities" | "EveryonesAbilities" abilities: Vec<Ref<Ability>>,
        /// Whether a unit may spend its turn to start sneaking. Scripts can make one sneak either way.
        "Sneaking" ~ sneaking: bool = true,
        /// The script whose `choose` hook plays the units that nobody else plays. Without it, the rules script, or the built-in one.
        "Policy" policy: Option<BehaviorRef>,
        /// Energy that a unit regains at the start of its turn.
        "EnergyPerTurn" energy_per_turn: Option<Formula>,
        /// Whether energy is action points, full again at the start of each turn.
        "EnergyAsActionPoints" | "EnergyAsAp" energy_as_action_points: bool,
        @"Space"
        /// Lines the sides up this many metres apart. Without it only a `Position` places a unit.
        "StartDistance" start_distance: Option<Amount>,
        /// Squares for units to stand on. A step in any of the eight directions is one square.
        "Grid" ~ grid: Option<Grid>,
        /// Metres that a unit without a `Movement` attribute may move in a turn.
        "Movement" movement: Amount = Amount(5.0),
        /// Metres that a melee ability reaches, unless it has a `MaxRange`.
        "MeleeReach" melee_reach: Amount = Amount(2.0),
        /// Whether abilities' `RangeBands` apply.
        "RangeBands" range_bands: bool = true,
        /// The range bands, each with the metres that it reaches to.
        "Bands" bands: Named<Amount>,
        /// Whether abilities' `Quirks` and `NeedsCharge` apply.
        "WeaponQuirks" weapon_quirks: bool = true,
        /// The weapon quirks, by name.
        "Quirks" quirks: Named<Quirk>,
        @"Hits"
        /// Whether an attack that equals the defence hits.
        "TiesHit" ties_hit: bool,
        /// Whether a save that equals the attack succeeds. The default is the opposite of `TiesHit`.
        "TiesSave" ~ ties_save: Option<bool>,
        /// Whether crits and fumbles look at the attack's first kept die alone, and not at the sum of its dice.
        "CritOnNaturalDie" ~ crit_on_natural_die: bool,
        /// Whether a hit is held against the defence again after a reaction, and so may become a miss.
        "RecheckAfterReaction" ~ recheck_after_reaction: bool,
        /// Whether an ability with a `SavingThrow` lets the target save instead of rolling its defence.
        "SavingThrows" saving_throws: bool = true,
        /// What a target rolls for a save, before its stat is added.
        "SaveRoll" save_roll: Formula = Formula::builtin("1d20"),
        /// The share of the damage that a target still takes when it saves.
        "DamageOnSave" damage_on_save: Fraction = Fraction(0.5),
        /// Whether abilities inflict their `Statuses`.
        "Statuses" | "WeaponStatuses" statuses: bool = true,
        @"Damage and healing"
        /// Whether `Armour` and `Ward` reduce hits.
        "Armour" armour: bool = true,
        /// The least that a hit deals, after reduction and armour.
        "MinimumDamage" minimum_damage: Amount,
        /// The target's stats that change damage with a type, in order. This replaces the standard list.
        "Reduction" ~ reduction: Option<Vec<StatStep>>,
        /// The same for the healing that a target gets.
        "HealingModifiers" ~ healing_modifiers: Option<Vec<StatStep>>,
        /// Damage types, beside `physical`, `magical` and `ranged`, each with the stats that reduce it.
        "DamageTypes" damage_types: Named<DamageType>,
        /// Ways to meet armour, beside `normal`, `pierce`, `rend`, `true` and `arcane`.
        "ArmourModes" armour_modes: Named<ArmourMode>,
        /// Healing lost for each level that the healer is below the target.
        "HealingLostPerLevel" healing_lost_per_level: Fraction = Fraction(0.05),
        /// The most healing that levels can cost.
        "MostHealingLost" most_healing_lost: Fraction = Fraction(0.5),
    }
}

impl Ruleset {
    fn complete(&mut self, node: &Node, reader: &mut Reader<'_>) {
        let mut refuse = |key: &str, message: &str, hint: &str| {
            reader.report_on::<Self>(node, key, Diagnostic::error(format!("`{key}` {message}")).with_hint(hint));
        };
        if !matches!(self.variance[..], [low, high] if 0.0 <= low.0 && low.0 <= high.0) {
            refuse("Variance", "takes two factors from 0 up, the lower first", "write [0.9, 1.1], or [1, 1] for none");
        }
        if self.round_ms.0 < 1.0 {
            refuse("RoundMs", "must be at least 1", "leave it out for 1000");
        }
        for (key, share) in [
            ("DamageOnSave", self.damage_on_save),
            ("HealingLostPerLevel", self.healing_lost_per_level),
            ("MostHealingLost", self.most_healing_lost),
        ] {
            if !(0.0..=1.0).contains(&share.0) {
                refuse(key, "takes a share from 0 to 1", "write half as 0.5 or \"50%\"");
            }
        }
        let limits = reader.limits;
        for (key, value, limit) in
            [("MaxAttempts", self.max_attempts, limits.attempts), ("MaxRounds", self.max_rounds, limits.rounds)]
        {
            if value == 0 {
                reader.report_on::<Self>(
                    node,
                    key,
                    Diagnostic::error(format!("`{key}` must be at least 1")).with_hint("raise it"),
                );
            } else if value > limit && node.get(&key.to_lowercase()).is_some() {
                let warning =
                    Diagnostic::warning(format!("`{key}` is past the limit of {limit}, which applies instead"));
                reader.report_on::<Self>(node, key, warning.with_hint("lower it, or have the host raise the limit"));
            }
        }
        self.max_attempts = self.max_attempts.min(limits.attempts);
        self.max_rounds = self.max_rounds.min(limits.rounds);
        self.add_standard_tables();
    }

    fn add_standard_tables(&mut self) {
        add_missing(&mut self.damage_types, &STANDARD.damage_types);
        add_missing(&mut self.armour_modes, &STANDARD.armour_modes);
        if self.bands.0.is_empty() {
            self.bands = STANDARD.bands.clone();
        }
        self.bands.0.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
    }

    #[inline]
    pub fn reduction(&self) -> &[StatStep] {
        self.reduction.as_ref().unwrap_or_else(|| &STANDARD.reduction)
    }

    pub fn healing_modifiers(&self) -> &[StatStep] {
        self.healing_modifiers.as_ref().unwrap_or_else(|| &STANDARD.healing_modifiers)
    }

    pub(in crate::content) fn script(&self) -> Option<(Option<&BehaviorRef>, &Data)> {
        self.policy.as_ref().map(|policy| (Some(policy), &Data::Nil))
    }
}

fn add_missing<T: Clone>(table: &mut Named<T>, standard: &Named<T>) {
    for (name, entry) in &standard.0 {
        if table.get(name).is_none() {
            table.0.push((name.clone(), entry.clone()));
        }
    }
}

record! {
    /// The two teams of a fight that is typical of a game.
    Lineup {
        /// The side that is dealt what `balance` ranks.
        "Attacker"! attacker: Vec<Ref<Character>>,
        /// Its opponents.
        "Defender"! defender: Vec<Ref<Character>>,
    }
}

record! {
    /// What every ruleset has unless it says otherwise.
    StandardRules {
        /// As a ruleset's.
        "DamageTypes" damage_types: Named<DamageType>,
        /// As a ruleset's.
        "Reduction" reduction: Vec<StatStep>,
        /// As a ruleset's.
        "HealingModifiers" healing_modifiers: Vec<StatStep>,
        /// As a ruleset's.
        "ArmourModes" armour_modes: Named<ArmourMode>,
        /// As a ruleset's.
        "Bands" bands: Named<Amount>,
    }
}

static STANDARD: LazyLock<StandardRules> = LazyLock::new(|| {
    let text = include_str!("standard_rules.json");
    let value = serde_json::from_str(text).expect("the standard rules are JSON");
    let node = Node::of(&value, &SourceFile::loose("<built-in>", text).whole());
    StandardRules::read(&node, &mut Reader::new(&Limits::default(), &Default::default()))
        .expect("the standard rules are an object")
});

record! {
    /// One of a target's stats, and what it does to damage or healing.
    StatStep {
        /// `subtract` or `add` so much, or make it `less_percent` or `more_percent`.
        "Op"! op: StatOp,
        /// The stat. Without one, the damage type's `Flat` for the first two, and else its `Percent`.
        "Stat" stat: Option<StatCode>,
        /// The one type of damage that it applies to.
        "DamageType" damage_type: Option<Id>,
    }
}

choice! {
    pub(crate) StatOp {
        #[default]
        Subtract = "subtract",
        Add = "add",
        LessPercent = "less_percent",
        MorePercent = "more_percent",
    }
}

record! {
    /// A field of squares. The square in column 0 and row 0 lies at the origin.
    Grid checked by check {
        /// Metres from one square to the next.
        "Square"! square: Amount,
        /// How many columns there are, from 0 up. Without this, there is no edge.
        "Columns" columns: Option<u32>,
        /// How many rows, likewise.
        "Rows" rows: Option<u32>,
        /// The squares that nobody can enter, each as `[column, row]`.
        "Walls" walls: Vec<Vec<i32>>,
    }
}

impl Grid {
    fn check(&mut self, node: &Node, reader: &mut Reader<'_>) {
        let mut refuse = |key: &str, message: &str, hint: &str| {
            reader.report_on::<Self>(node, key, Diagnostic::error(format!("`{key}` {message}")).with_hint(hint));
        };
        if self.square.0 < 0.01 {
            refuse("Square", "must be at least 0.01", "write 1 to count in squares");
        }
        for (key, count) in [("Columns", self.columns), ("Rows", self.rows)] {
            if count == Some(0) {
                refuse(key, "must be at least 1", "leave it out for a field without an edge");
            }
        }
        if self.walls.iter().any(|wall| wall.len() != 2) {
            refuse("Walls", "takes pairs of numbers", "write them as [[2, 0], [2, 1]]");
        }
        self.walls.sort_unstable();
    }
}

record! {
    /// The stats that reduce one type of damage, for the steps of `Reduction` that name none.
    DamageType {
        /// The target's stat that is subtracted.
        "Flat" flat: Option<StatCode>,
        /// The target's stat that takes off so many percent.
        "Percent" percent: Option<StatCode>,
    }
}

record! {
    /// How a hit meets armour.
    ArmourMode {
        /// The target's stat that is subtracted.
        "Stat" stat: StatCode = StatCode::new("Armour"),
        /// The share of it that counts.
        "Share" share: Fraction = Fraction(1.0),
        /// Points of it that each hit strips for the rest of the fight.
        "Strips" strips: Amount,
    }
}

record! {
    /// A trait of a weapon.
    Quirk {
        /// The kind of attack that it applies to.
        "RangeType" range_type: super::RangeType,
        /// Added to the attack roll.
        "Attack" attack: Option<Formula>,
        /// Added to the damage of each hit.
        "Damage" damage: Option<Formula>,
        /// Added to `CritPercent`.
        "CritPercent" crit_percent: crate::content::Percent,
        /// Whether the target's `Cover` counts for nothing.
        "IgnoresCover" ignores_cover: bool,
    }
}

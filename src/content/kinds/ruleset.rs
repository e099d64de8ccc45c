//! Rulesets: the numbers and switches of a game system.

use super::Ability;
use crate::Diagnostic;
use crate::content::{Amount, BehaviorRef, Data, Formula, Fraction, Named, Node, Reader, Ref, StatCode};

record! {
    /// The rules that battles follow. The one with the id `default` applies unless another is named.
    Ruleset checked by complete {
        @"Battles"
        /// The lowest and highest factor that chance applies to a unit's power in a clash.
        "Variance" variance: Vec<Fraction> = vec![Fraction(0.9), Fraction(1.1)],
        /// The most attempts that retries can give a battle.
        "MaxAttempts" max_attempts: u32 = 100,
        /// If false, a session's units keep their wounds, cooldowns and buffs after a battle.
        "RestoreAllies" restore_allies: bool = true,
        @"Turns"
        /// Rounds after which an encounter is a draw.
        "MaxRounds" max_rounds: u32 = 200,
        /// Milliseconds that a round takes, and that a turn lasts outside a fight.
        "RoundMs" round_ms: Amount = Amount(1000.0),
        /// Rolled by each unit at the start; the highest goes first. Without it, attackers go first, by slot.
        "Initiative" initiative: Option<Formula>,
        /// Abilities that everyone has.
        "Abilities" | "EveryonesAbilities" abilities: Vec<Ref<Ability>>,
        /// The script whose `choose` hook plays the units that nobody else plays. Without it, the built-in one.
        "Policy" policy: Option<BehaviorRef>,
        /// Energy that a unit regains at the start of its turn.
        "EnergyPerTurn" energy_per_turn: Option<Formula>,
        /// Whether energy is action points, full again at the start of each turn.
        "EnergyAsActionPoints" | "EnergyAsAp" energy_as_action_points: bool,
        @"Space"
        /// Lines the sides up this many metres apart. Without it only a `Position` places a unit.
        "StartDistance" start_distance: Option<Amount>,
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

    pub fn add_standard_tables(&mut self) {
        let stat = |code: &str| Some(StatCode::new(code));
        let reduced_by =
            |flat, percent| DamageType { flat: stat(flat), percent: stat(percent), ..DamageType::default() };
        let types = [
            ("physical", reduced_by("PDRF", "PDRP")),
            ("magical", reduced_by("MDRF", "MDRP")),
            ("ranged", reduced_by("RDRF", "RDRP")),
        ];
        add_missing(&mut self.damage_types, types);
        let normal = ArmourMode::default;
        let modes = [
            ("normal", normal()),
            ("pierce", ArmourMode { share: Fraction(0.5), ..normal() }),
            ("rend", ArmourMode { strips: Amount(1.0), ..normal() }),
            ("true", ArmourMode { share: Fraction(0.0), ..normal() }),
            ("arcane", ArmourMode { stat: StatCode::new("Ward"), ..normal() }),
        ];
        add_missing(&mut self.armour_modes, modes);
        if self.bands.0.is_empty() {
            let bands = [("close", 2.0), ("short", 10.0), ("medium", 25.0), ("long", 60.0)];
            add_missing(&mut self.bands, bands.map(|(name, metres)| (name, Amount(metres))));
        }
        self.bands.0.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
    }
}

fn add_missing<T>(table: &mut Named<T>, standard: impl IntoIterator<Item = (&'static str, T)>) {
    for (name, entry) in standard {
        if table.get(name).is_none() {
            table.0.push((name.into(), entry));
        }
    }
}

impl Ruleset {
    pub(in crate::content) fn script(&self) -> Option<(Option<&BehaviorRef>, &Data)> {
        self.policy.as_ref().map(|policy| (Some(policy), &Data::Nil))
    }
}

record! {
    /// What reduces one type of damage, beside `DR` and `DRP`.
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

//! Abilities: what a unit does in an encounter.

use super::{Affect, Buff, Category, Effect, HowMuch, Inflicted, Rarity};
use crate::content::{
    Amount, BehaviorRef, ByResource, Cost, Data, Formula, Named, Node, Percent, Reader, Ref, StatCode,
};
use crate::{Diagnostic, Id};

record! {
    /// Something that a unit can use.
    Ability checked by check {
        /// If false, it is never offered in a fight.
        "UsableInCombat" usable_in_combat: bool = true,
        /// The quality tier.
        "Rare" | "Rarity" | "Quality" rarity: Rarity,
        /// Names handed to the host in the `ability_used` event.
        "VisualEffects" visual_effects: Vec<Id>,
        @"Targeting"
        /// Who it targets. The default follows from what it does: `others` for damage, else `self_or_others`.
        "Targets" | "WhoItTargets" targets: Option<Targets>,
        /// Which team it targets. The default is `enemy` for damage, `ally` for healing, else `either`.
        "Team" | "WhichTeam" team: Option<Team>,
        /// How many it can target.
        "TargetCount" | "HowManyTargets" target_count: u32 = 1,
        /// `melee` reaches `MeleeReach` and ignores cover. `both` is melee within that reach, and ranged beyond it.
        "RangeType" range_type: RangeType,
        /// Metres within which it cannot be used.
        "MinRange" | "MinimumRange" min_range: Amount,
        /// Metres that it reaches.
        "MaxRange" | "MaximumRange" | "Range" max_range: Option<Amount>,
        /// Whether it is for the fallen and the downed, in place of the standing. Its `Healing` brings them back.
        "TargetsFallen" ~ targets_fallen: bool,
        /// Tags that a target must all have.
        "TargetRequiresTags" ~ target_requires_tags: Vec<Id>,
        /// Tags of which a target must have none.
        "TargetBlockedByTags" ~ target_blocked_by_tags: Vec<Id>,
        @"Costs and timing"
        /// By resource: a number, a formula without dice, or `"all"`. Its formulas read what was paid as `paid.Energy`.
        "Costs" ~ costs: ByResource<Cost>,
        /// By resource: what its user gains.
        "Gains" ~ gains: ByResource<Formula>,
        /// How often each unit can use it, until that unit is restored.
        "Uses" ~ uses: Option<u32>,
        /// Tags that its user must all have.
        "RequiresTags" ~ requires_tags: Vec<Id>,
        /// Tags of which its user must have none.
        "BlockedByTags" ~ blocked_by_tags: Vec<Id>,
        /// Energy, or action points, that the user pays.
        "EnergyCost" energy_cost: Amount,
        /// Health that the user pays. It cannot pay its last.
        "HpCost" | "HealthCost" health_cost: Amount,
        /// Mana that the user pays.
        "ManaCost" mana_cost: Amount,
        /// Turns of the user that pass before it can be used again.
        "CooldownTurns" | "Cooldown" cooldown_turns: u32,
        /// Milliseconds before it can be used again.
        "CooldownMs" | "CooldownInMs" cooldown_ms: Amount,
        /// The action points that lists of abilities show. Display only.
        "ApShown" | "ApShownOnItemPages" ap_shown: Option<Amount>,
        /// Whether using it ends the user's turn.
        "EndsTurn" | "EndsTheUsersTurn" ends_turn: bool = true,
        @"Rolling to hit"
        /// If false, it always hits.
        "RollsToHit" rolls_to_hit: bool,
        /// What the user rolls. It hits when it beats the defence.
        "Attack" | "AttackFormula" ["RollsToHit"] attack: Formula = Formula::builtin("1d20"),
        /// What the target rolls.
        "Defence" | "DefenceFormula" ["RollsToHit"] defence: Formula = Formula::builtin("10"),
        /// Attacks on each target. Each hit deals the damage.
        "AttackRolls" | "AttackRollsPerTarget" attack_rolls: u32 = 1,
        /// How many of those land without a roll.
        "AutomaticHits" ["RollsToHit"] automatic_hits: u32,
        /// Whether the target is offered a reaction that blocks.
        "CanBeBlocked" can_be_blocked: bool,
        /// The stat that the target adds to its save against `Attack`. A save halves the damage and stops effects.
        "SavingThrow" ["RollsToHit"] saving_throw: Option<StatCode>,
        @"Critical hits and fumbles"
        /// The top percent of what the attack's dice can show. A crit always hits.
        "CritPercent" ["RollsToHit"] crit_percent: Percent,
        /// The bottom percent of what the attack's dice can show. A fumble always misses.
        "FumblePercent" ["RollsToHit"] fumble_percent: Percent,
        /// An effect on a crit: put on the target if it is a debuff, else on the user for this hit.
        "OnCrit" | "OnACrit" ["RollsToHit"] on_crit: Option<Ref<Buff>>,
        /// An effect put on the user on a fumble, or just `miss`.
        "OnFumble" | "OnAFumble" ["RollsToHit"] on_fumble: Option<Ref<Buff>>,
        /// Rolled in place of `Damage` on a crit.
        "CritDamage" | "DamageOnACrit" | "DamageOnCrit" ["RollsToHit"] crit_damage: Option<Formula>,
        @"Damage"
        /// What each hit deals.
        "Damage" | "DamageFormula" damage: Option<Formula>,
        /// `physical`, `magical`, `ranged`, or a type of the ruleset. Without one a hit skips reduction and armour.
        "DamageType" damage_type: Option<Id>,
        /// `normal`, `pierce`, `rend`, `true`, `arcane`, or a mode of the ruleset.
        "ArmourPenetration" | "ArmourMode" armour_penetration: Penetration,
        /// Whether it skips a barrier.
        "IgnoresBarriers" ignores_barriers: bool,
        /// Whether a barrier takes the raw hit, before damage reduction.
        "IgnoresBarrierDR" ignores_barrier_dr: bool,
        /// Whether it skips damage reduction. Armour still counts.
        "IgnoresDR" ignores_dr: bool,
        @"Healing"
        /// What each target is healed by.
        "Healing" | "HealingFormula" healing: Option<Formula>,
        /// Whether the user is healed by the damage that it dealt.
        "HealsByDamage" | "HealsByTheDamageItDealt" | "HealsByDamageDealt" heals_by_damage: bool,
        @"Reaction"
        /// Whether it is offered when someone attacks, instead of on the user's turn.
        "Reaction" | "IsReaction" | "ItsAReaction" reaction: bool,
        /// Whether it blocks all the damage of an ability that can be blocked.
        "BlocksAllDamage" | "BlocksAllTheDamage" ["Reaction"] blocks_all_damage: bool,
        /// Whether its user takes a hit meant for an ally.
        "TakesHitInstead" | "TakesTheHitInstead" | "UserTakesTheHitInstead" ["Reaction"] takes_hit_instead: bool,
        @"Area"
        /// Metres. 0 is not an area. For a cone or a line, its length.
        "Radius" radius: Amount,
        /// A `circle` or `square` lies around the aim; a `cone` or `line` runs from the user towards it.
        "Shape" ["Radius"] shape: AreaShape,
        /// Metres from the user that the area may be centred.
        "MaxThrowRange" ["Radius"] max_throw_range: Option<Amount>,
        /// Rounds that the area stays, hitting whoever enters it or starts a turn in it.
        "LastsRounds" | "Lasts" ["Radius"] lasts_rounds: u32,
        /// Who a lasting area hits. The default is `Team`.
        "LastingHits" ["LastsRounds"] lasting_hits: Option<Team>,
        @"Weapon"
        /// The ruleset's bands that it can be used in, each with what it adds to the attack.
        "RangeBands" range_bands: Named<f64>,
        /// Quirks of the ruleset.
        "Quirks" quirks: Vec<Id>,
        /// Whether a turn is spent charging before each use.
        "NeedsCharge" | "NeedsACharge" needs_charge: bool,
        /// Rolled in place of `Damage` when charged. Without `NeedsCharge` it makes charging optional.
        "ChargedDamage" charged_damage: Option<Formula>,
        @"Effects"
        /// Effects that it puts on the target with each hit, or on the user once.
        "Effects" effects: Vec<Effect>,
        /// Stacking conditions that its hits inflict for the fight.
        "Statuses" | "StatusesItInflicts" statuses: Vec<Inflicted>,
        /// Behaviours that it runs, each with a `type` and that behaviour's settings.
        "Affects" affects: Vec<Affect>,
        /// A script of its own, whose `on_use` runs after those.
        "Behavior" ~ behavior: Option<BehaviorRef>,
        /// Any JSON. That script reads it as `self.value`.
        "Value" ~ value: Data,
        /// A `Value` for each rank from 1. Higher ranks take the last.
        "ValueByRank" ~ value_by_rank: Vec<Data>,
    }
}

/// A use rolls for each of these, so they are bounded like dice.
const MOST_ATTACK_ROLLS: u32 = 100;

impl Ability {
    fn check(&mut self, node: &Node, reader: &mut Reader<'_>) {
        let mut report = |key: &str, diagnostic: Diagnostic, hint: &str| {
            reader.report_on::<Self>(node, key, diagnostic.with_hint(hint));
        };
        if self.automatic_hits > self.attack_rolls {
            let message =
                format!("`AutomaticHits` ({}) is more than `AttackRolls` ({})", self.automatic_hits, self.attack_rolls);
            report(
                "AutomaticHits",
                Diagnostic::error(message),
                "automatic hits are some of the rolls: raise `AttackRolls`",
            );
        }
        if let Some(max) = self.max_range.filter(|max| self.min_range.0 > max.0) {
            let message = format!("`MinRange` ({}) is beyond `MaxRange` ({})", self.min_range.0, max.0);
            report("MinRange", Diagnostic::error(message), "nothing could be in range: swap the two");
        }
        if !(1..=MOST_ATTACK_ROLLS).contains(&self.attack_rolls) {
            let message = format!("`AttackRolls` must be from 1 to the limit of {MOST_ATTACK_ROLLS}");
            report("AttackRolls", Diagnostic::error(message), "leave it out for 1");
        }
        if self.target_count == 0 {
            report("TargetCount", Diagnostic::error("`TargetCount` must be at least 1"), "leave it out for 1");
        }
        for (key, percent) in [("CritPercent", self.crit_percent), ("FumblePercent", self.fumble_percent)] {
            if !(0.0..=100.0).contains(&percent.0) {
                report(key, Diagnostic::error(format!("`{key}` must be from 0 to 100")), "write 5 for 5%");
            }
        }
        let untyped_on_purpose = self.damage_type.take_if(|name| name.eq_ignore_ascii_case("none")).is_some();
        let deals_damage = self.deals_damage();
        if deals_damage && self.damage_type.is_none() {
            let hint =
                "such a hit skips damage reduction and armour: set `DamageType` to `physical`, `magical` or `ranged`";
            let key = if untyped_on_purpose { "DamageType" } else { "Damage" };
            report(key, Diagnostic::warning("this damage has no type"), hint);
        }
        let of_own_damage = [
            ("DamageType", self.damage_type.is_some()),
            ("ArmourPenetration", self.armour_penetration.0 != Penetration::default().0),
            ("IgnoresBarriers", self.ignores_barriers),
            ("IgnoresBarrierDR", self.ignores_barrier_dr),
            ("IgnoresDR", self.ignores_dr),
            ("HealsByDamage", self.heals_by_damage),
        ];
        for (key, _) in of_own_damage.into_iter().filter(|(_, set)| *set && !deals_damage && !self.affects.is_empty()) {
            let warning =
                Diagnostic::warning(format!("`{key}` is for the ability's own `Damage`, not for its `Affects`"));
            report(
                key,
                warning,
                "move the amount to `Damage`, or remove this key; an affect has its own `damage_type`",
            );
        }
        let needs_output = |effect: &Effect| {
            matches!(effect.category, Some(Category::DamageOverTime | Category::HealOverTime))
                && (effect.amount.is_none() || effect.how_much == Some(HowMuch::AbilityOutput))
        };
        if self.damage.is_none() && self.healing.is_none() && self.effects.iter().any(needs_output) {
            let warning = Diagnostic::warning("an effect takes the ability's output, and the ability has none");
            report("Effects", warning, "give the effect an `Amount`, or the ability `Damage` or `Healing`");
        }
        // A fumble misses in any case, so this names no effect.
        if self.on_fumble.take_if(|buff| buff.eq_ignore_ascii_case("miss")).is_some() {
            reader.links.retain(|link| !link.id.eq_ignore_ascii_case("miss"));
        }
        self.adopt_cooldowns();
    }

    pub(in crate::content) fn script(&self) -> Option<(Option<&BehaviorRef>, &Data)> {
        self.behavior.as_ref().map(|behavior| (Some(behavior), &self.value))
    }

    /// How many things it does beside damage and healing.
    pub fn count_effects(&self) -> usize {
        let of_script = usize::from(self.behavior.is_some());
        self.effects.len() + self.statuses.len() + self.affects.len() + self.gains.0.len() + of_script
    }

    /// An affect may carry the cooldown of its ability.
    pub fn adopt_cooldowns(&mut self) {
        for affect in &self.affects {
            self.cooldown_ms.0 = self.cooldown_ms.0.max(affect.cooldown_ms.0);
        }
    }

    /// Whether it has a damage formula of its own.
    pub fn deals_damage(&self) -> bool {
        self.damage.is_some() || self.crit_damage.is_some() || self.charged_damage.is_some()
    }

    pub fn team(&self) -> Team {
        self.team.unwrap_or(match self.targets {
            Some(Targets::AllEnemies) => Team::Enemy,
            Some(Targets::AllAllies) => Team::Ally,
            Some(Targets::Everyone) => Team::Either,
            _ if self.damage.is_some() || !self.statuses.is_empty() => Team::Enemy,
            _ if self.healing.is_some() || self.takes_hit_instead => Team::Ally,
            _ => Team::Either,
        })
    }

    pub fn targets(&self) -> Targets {
        self.targets.unwrap_or(if self.damage.is_some() { Targets::Others } else { Targets::SelfOrOthers })
    }
}

/// The name of an armour mode. JSON's `true` is one of them.
#[derive(Clone, Debug)]
pub(crate) struct Penetration(pub Id);

impl Default for Penetration {
    fn default() -> Self {
        Penetration(Id::fixed("normal"))
    }
}

impl crate::content::Field for Penetration {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let is_true = matches!(node.json, crate::content::Json::Bool(true));
        if is_true { Some(Penetration(Id::fixed("true"))) } else { Id::read(node, reader).map(Penetration) }
    }

    fn write(&self) -> serde_json::Value {
        self.0.write()
    }

    fn shape() -> crate::content::Shape {
        crate::content::Shape::Text
    }
}

choice! {
    pub(crate) Targets {
        #[default]
        Others = "others" | "only_other_targets",
        SelfOrOthers = "self_or_others" | "any",
        Own = "self" | "only_themselves",
        AllEnemies = "all_enemies" | "every_opponent_in_range",
        Everyone = "everyone" | "everyone_in_range",
        AllAllies = "all_allies" | "you_and_your_allies",
    }
}

choice! {
    pub(crate) Team {
        #[default]
        Either = "either" | "either_team" | "any" | "everyone",
        Enemy = "enemy" | "enemies" | "other" | "the_other_team",
        Ally = "ally" | "allies" | "own" | "their_own_team",
    }
}

choice! {
    pub(crate) RangeType {
        Melee = "melee",
        Ranged = "ranged",
        #[default]
        Both = "both",
    }
}

choice! {
    pub(crate) AreaShape {
        #[default]
        Circle = "circle" | "sphere",
        Square = "square" | "cube",
        Cone = "cone",
        Line = "line",
    }
}

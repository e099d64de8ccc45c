//! Why a choice cannot be carried out. Rules match on this, and it is put into words only for a host.

use super::Place;
use crate::battle::Scene;
use crate::content::{AbilityId, BindingId, BuffId, ResourceId};
use crate::expr::number_text;
use crate::id::EntityId;
use crate::world::Micros;
use crate::{Diagnostic, Id};

#[derive(Clone)]
pub(crate) enum Refusal {
    NoDecision,
    UnknownAbility(Id),
    NotOwned(EntityId, AbilityId),
    OnlyAReaction(AbilityId),
    NotInCombat(AbilityId),
    Fallen(EntityId),
    Down(EntityId),
    Benched(EntityId),
    Stunned(EntityId, BuffId),
    CoolingDown(AbilityId, Wait),
    TooCostly {
        user: EntityId,
        ability: AbilityId,
        resource: ResourceId,
        cost: f64,
    },
    UsedUp(AbilityId),
    LacksTag(AbilityId, Id),
    HasTag(AbilityId, Id),
    /// By an `allow_use` hook, which may have given a reason.
    Forbidden(BindingId, Option<Id>),
    NeedsCharge(AbilityId),
    CannotCharge(AbilityId),
    NoSneaking,

    NobodyInRange,
    PointOutOfRange(AbilityId),
    OutOfRange(EntityId, AbilityId),
    NobodyAt(Place),
    TargetHasFallen(EntityId),
    WrongTarget(EntityId, AbilityId),
    TooManyTargets(AbilityId),
    TargetNamedTwice,
    NeedsTarget(AbilityId),

    NoPositions,
    TooFar {
        metres: f64,
        left: f64,
    },
    Rooted(EntityId, BuffId),
    NoWayThere,

    NoProjectile(u64),
    TooManyProjectiles(usize),

    MustReactOrPass,
    ReactionNotOffered(Id),

    MustChoose,
    NoSuchOption(u32),
    NotOffered(Id),
    /// By the script that asks, for this reason.
    Withheld(Id),
}

/// What is left of a cooldown.
#[derive(Clone, Copy)]
pub(crate) enum Wait {
    Turns(u32),
    Time(Micros),
}

impl Refusal {
    /// For a unit that cannot act, or be reached, as it is not standing on the field.
    pub(super) fn absence(scene: Scene<'_>, unit: EntityId) -> Refusal {
        match scene.entity(unit) {
            entity if entity.is_dead() => Refusal::Fallen(unit),
            entity if entity.is_benched() => Refusal::Benched(unit),
            _ => Refusal::Down(unit),
        }
    }

    pub fn nobody_at(place: Place) -> Diagnostic {
        let message = format!("there is no {} in slot {}", place.side.name(), place.slot);
        Diagnostic::error(message).with_code(Refusal::NobodyAt(place).code())
    }

    /// What a host's program reads.
    pub fn code(&self) -> &'static str {
        use Refusal::*;
        match self {
            NoDecision => "no_decision",
            UnknownAbility(_) => "unknown",
            NotOwned(..) => "not_owned",
            OnlyAReaction(_) | MustReactOrPass | ReactionNotOffered(_) => "reaction",
            NotInCombat(_) => "not_in_combat",
            Fallen(_) | Down(_) => "fallen",
            Benched(_) => "benched",
            UsedUp(_) => "uses",
            MustChoose | NoSuchOption(_) | NotOffered(_) | NoSneaking => "option",
            Stunned(..) | Forbidden(..) | Rooted(..) | LacksTag(..) | HasTag(..) | Withheld(_) => "prevented",
            CoolingDown(..) => "cooldown",
            TooCostly { .. } => "cost",
            NeedsCharge(_) | CannotCharge(_) => "charge",
            NobodyInRange | PointOutOfRange(_) | OutOfRange(..) => "range",
            NobodyAt(_) | TargetHasFallen(_) | WrongTarget(..) | TooManyTargets(_) | TargetNamedTwice
            | NeedsTarget(_) => "target",
            NoPositions | TooFar { .. } | NoWayThere => "movement",
            NoProjectile(_) => "no_projectile",
            TooManyProjectiles(_) => "full",
        }
    }

    /// What its player reads.
    pub fn message(&self, scene: Scene<'_>) -> String {
        use Refusal::*;
        let unit = |unit: &EntityId| scene.name(*unit);
        let name = |ability: &AbilityId| &scene.content.abilities[*ability].meta.name;
        let buff = |buff: &BuffId| &scene.content.buffs[*buff].meta.name;
        match self {
            NoDecision => "the fight is not waiting for a decision".to_owned(),
            UnknownAbility(id) => scene.content.abilities.unknown(id).message().to_owned(),
            NotOwned(user, ability) => format!("{} does not have {}", unit(user), name(ability)),
            OnlyAReaction(ability) => format!("{} is a reaction, offered when someone attacks", name(ability)),
            NotInCombat(ability) => format!("{} cannot be used in a fight", name(ability)),
            Fallen(who) | TargetHasFallen(who) => format!("{} has fallen", unit(who)),
            Stunned(user, stun) => format!("{} cannot act: {}", unit(user), buff(stun)),
            CoolingDown(ability, wait) => format!("{} is cooling down for {wait}", name(ability)),
            TooCostly { user, ability, resource, cost } => format!(
                "{} costs {} {}, and {} has {}",
                name(ability),
                number_text(*cost),
                scene.content.resources[*resource].meta.name.to_lowercase(),
                unit(user),
                number_text(scene.entity(*user).amount(&scene.content.resources[*resource]))
            ),
            Down(who) => format!("{} is down", unit(who)),
            Benched(who) => format!("{} is on the bench", unit(who)),
            UsedUp(ability) => format!("{} has no uses left", name(ability)),
            LacksTag(ability, tag) => format!("{} needs the tag `{tag}`", name(ability)),
            HasTag(ability, tag) => format!("{} is blocked by the tag `{tag}`", name(ability)),
            NoWayThere => "that square is taken, or there is no way to it".to_owned(),
            MustChoose => "one of the options must be chosen".to_owned(),
            NoSuchOption(number) => format!("there is no option {number}"),
            NotOffered(id) => format!("`{id}` is not among the options"),
            Withheld(reason) => scene.content.phrase(reason).to_string(),
            Forbidden(_, Some(reason)) => reason.to_string(),
            Forbidden(binding, None) => format!("{} prevents it", scene.content.binding(*binding).name),
            NeedsCharge(ability) => format!("{} must be charged first", name(ability)),
            CannotCharge(ability) => format!("{} cannot be charged now", name(ability)),
            NoSneaking => "these rules have no sneaking".to_owned(),
            NobodyInRange => "no target is in range".to_owned(),
            PointOutOfRange(ability) => format!("that point is out of range of {}", name(ability)),
            OutOfRange(target, ability) => {
                format!("{} is out of range or out of sight of {}", unit(target), name(ability))
            }
            NobodyAt(place) => Refusal::nobody_at(*place).message().to_owned(),
            WrongTarget(target, ability) => format!("{} cannot target {}", name(ability), unit(target)),
            TooManyTargets(ability) => {
                let most = scene.content.abilities[*ability].target_count;
                format!("that is more targets than the {most} of {}", name(ability))
            }
            TargetNamedTwice => "a target is named twice".to_owned(),
            NeedsTarget(ability) => format!("{} needs a target", name(ability)),
            NoPositions => "this fight has no positions".to_owned(),
            TooFar { metres, left } => {
                format!("that is {} m away, and {} m of movement is left", number_text(*metres), number_text(*left))
            }
            Rooted(who, hold) => format!("{} cannot move: {}", unit(who), buff(hold)),
            NoProjectile(number) => format!("no projectile with the number {number} is in flight"),
            TooManyProjectiles(limit) => {
                format!("this is past the limit of {limit} projectiles in flight; land those that miss, on nobody")
            }
            MustReactOrPass => "the choices now are a reaction, or to pass".to_owned(),
            ReactionNotOffered(id) => format!("`{id}` is not a reaction that is offered now"),
        }
    }

    pub fn diagnostic(&self, scene: Scene<'_>) -> Diagnostic {
        match self {
            Refusal::UnknownAbility(id) => scene.content.abilities.unknown(id),
            _ => Diagnostic::error(self.message(scene)).with_code(self.code()),
        }
    }
}

impl std::fmt::Display for Wait {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Wait::Time(micros) => write!(f, "{} more ms", number_text(*micros as f64 / 1000.0)),
            Wait::Turns(1) => f.write_str("1 more turn"),
            Wait::Turns(turns) => write!(f, "{turns} more turns"),
        }
    }
}

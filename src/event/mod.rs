//! Whatever happens, as typed events. A terminal, a web page or a host game shows them and holds no rules.

mod log;
mod terms;

pub(crate) use log::Log;
use serde::{Deserialize, Deserializer, Serialize};
pub use terms::{Cause, CollectionTotal, Mode, Outcome, Point, PowerChange, Side, Step, UnitRef};

use crate::expr::Roll;
use crate::{Diagnostic, Id, Rarity, Severity};

/// Declares [`Event`]. Every variant may gain fields, and its doc comment describes the ones it has.
macro_rules! events {
    ($($(#[doc = $doc:literal])+ $name:ident { $($(#[$meta:meta])* $field:ident: $type:ty),* $(,)? })+) => {
        /// Something that happened. In JSON it is an object whose `type` is the variant's name in snake case.
        ///
        /// A `unit` or `cause` field is flattened into that object, as `unit`, `unit_name`, `side` and `slot`, and
        /// for a cause also `source_name` and one of `skill`, `buff` or `ability`.
        ///
        /// It can be read back from that JSON. A problem then keeps only its severity, message and hint.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(tag = "type", rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Event {
            $($(#[doc = $doc])+ #[non_exhaustive] $name { $(#[allow(missing_docs)] $(#[$meta])* $field: $type),* },)+
        }
    };
}

events! {
    /// A problem came up while running.
    Diagnostic { #[serde(flatten, deserialize_with = "problem")] diagnostic: Diagnostic }

    /// A scenario began to play, with the session's `seed` and the keys of its `header` that only a host knows.
    ScenarioStarted { scenario: Id, seed: u64, #[serde(deserialize_with = "crate::json::object")] header: serde_json::Map<String, serde_json::Value> }
    /// A scene was entered.
    SceneEntered { scene: Id }
    /// A line of `text` or `ptext`, with its other named `arguments` for the host.
    Text { text: String, #[serde(deserialize_with = "crate::json::object")] arguments: serde_json::Map<String, serde_json::Value> }
    /// A heading.
    Title { text: String }
    /// A short notice.
    Notify { text: String }
    /// The run waits for one of `options`. The other named `arguments` of the `select` are for the host.
    Choice { prompt: String, options: Vec<String>, #[serde(deserialize_with = "crate::json::object")] arguments: serde_json::Map<String, serde_json::Value> }
    /// Option `number`, from 1, was taken.
    Chosen { number: usize, text: String }
    /// A command or action for the host, with its positional `values` and named `arguments`.
    Cue { command: Id, values: Vec<String>, #[serde(deserialize_with = "crate::json::object")] arguments: serde_json::Map<String, serde_json::Value> }
    /// The run waits for the host to carry out the action `name`, which it has declared, and to answer request `number`.
    ActionRequested { number: u64, name: Id, #[serde(deserialize_with = "crate::json::object")] arguments: serde_json::Map<String, serde_json::Value> }
    /// An `expect` was checked.
    Expectation { condition: String, passed: bool }
    /// Nothing is left to play.
    RunEnded {}

    /// The collection, or the entity `who`, gained a skill.
    SkillGranted { skill: Id, name: Id, rarity: Rarity, card_type: Id, who: Option<Id> }
    /// The collection, or the entity `who`, lost a skill.
    SkillRemoved { skill: Id, name: Id, who: Option<Id> }
    /// The collection's totals changed.
    CollectionChanged { cards: usize, totals: Vec<CollectionTotal> }
    /// An ability entered the action pool.
    ActionGranted { action: Id, name: Id }
    /// A card from the action pool was put in a character's slot.
    ActionEquipped { action: Id, name: Id, who: Id }
    /// The party gained or lost a member.
    PartyChanged { #[serde(flatten)] unit: UnitRef, joined: bool }
    /// A batch of battles was simulated.
    Simulated { battles: u64, win_rate: f64 }

    /// A buff gained a stack or was renewed. `stacks` is how many it has now. One that a script's `modify` made has
    /// the `op` and the `value` of its change.
    BuffApplied { #[serde(flatten)] unit: UnitRef, buff: Id, name: Id, stacks: u32, #[serde(skip_serializing_if = "Option::is_none")] op: Option<crate::Op>, #[serde(skip_serializing_if = "Option::is_none")] value: Option<f64> }
    /// A buff lost stacks. `stacks` is how many are left.
    BuffRemoved { #[serde(flatten)] unit: UnitRef, buff: Id, name: Id, stacks: u32, expired: bool }
    /// A buff was kept off by a protection, or by a bigger barrier.
    BuffResisted { #[serde(flatten)] unit: UnitRef, buff: Id, name: Id }
    /// A script wrote a line.
    Log { #[serde(flatten)] cause: Cause, text: String }

    /// A battle began. `seed` replays it, together with its teams and with what it `also_needs`: `state`, for units, cards or
    /// flags that a session brought in, and `decisions`, for those that the host makes.
    BattleStarted { mode: Mode, seed: u64, also_needs: Vec<Id>, attackers: Vec<UnitRef>, defenders: Vec<UnitRef> }
    /// Phase `number`, from 1 to 4, began.
    Phase { number: u8, attempt: u32 }
    /// A skill or buff changed what goes into the power of `target`.
    PowerChanged { #[serde(flatten)] cause: Cause, target: UnitRef, change: PowerChange, value: f64 }
    /// A unit's power was worked out from its `base`.
    PowerCalculated { #[serde(flatten)] unit: UnitRef, base: f64, variance: f64, power: f64 }
    /// A skill id was silenced on one side.
    Suppressed { #[serde(flatten)] cause: Cause, target_side: Side, target_skill: Id, target_name: Id }
    /// A unit gained a skill for the rest of the attempt.
    SkillLent { #[serde(flatten)] cause: Cause, target: UnitRef, target_skill: Id, target_name: Id }
    /// An attempt came to its `outcome` for the attacker, before the end phase has its say.
    AttemptResolved { attempt: u32, outcome: Outcome, attacker_total: f64, defender_total: f64 }
    /// The end phase decided the attacker's `outcome`.
    OutcomeChanged { #[serde(flatten)] cause: Cause, outcome: Outcome }
    /// The battle was rewound, and `attempt` begins.
    Retry { #[serde(flatten)] cause: Cause, attempt: u32 }
    /// The battle is over, with the attacker's `outcome`.
    BattleEnded { outcome: Outcome, attempts: u32, attacker_total: f64, defender_total: f64 }

    /// A round of an encounter began.
    RoundStarted { round: u32 }
    /// A unit's turn began.
    TurnStarted { #[serde(flatten)] unit: UnitRef }
    /// A unit could not act, or chose not to.
    TurnSkipped { #[serde(flatten)] unit: UnitRef, reason: String }
    /// A unit was placed, moved or pushed.
    Moved { #[serde(flatten)] unit: UnitRef, from: Option<Point>, to: Point }
    /// A unit began to charge an ability.
    Charging { #[serde(flatten)] cause: Cause }
    /// An ability was paid for and aimed.
    AbilityUsed { #[serde(flatten)] cause: Cause, targets: Vec<UnitRef>, aim: Option<Point>, visual_effects: Vec<Id> }
    /// An ability could not be used, and cost nothing.
    AbilityRefused { #[serde(flatten)] cause: Cause, reason: String }
    /// An attack was rolled. `result` is `hit`, `miss`, `crit`, `fumble` or `saved`. The steps show how each number came about.
    /// `rolls` is empty if it is checked again after a reaction, and if a rulebook decided, which leaves both numbers 0.
    AttackRolled { #[serde(flatten)] cause: Cause, target: UnitRef, attack: f64, defence: f64, result: Id, rolls: Vec<Roll>, attack_steps: Vec<Step>, defence_steps: Vec<Step> }
    /// A unit answered an attack by `attacker`, which it `blocked`, `intercepted` or neither.
    Reacted { #[serde(flatten)] cause: Cause, attacker: UnitRef, blocked: bool, intercepted: bool }
    /// `target` lost `amount` health, after a barrier `absorbed` some. `steps` shows how the number came about.
    Damaged { #[serde(flatten)] cause: Cause, target: UnitRef, amount: f64, absorbed: f64, damage_type: Option<Id>, crit: bool, health: f64, steps: Vec<Step> }
    /// `target` regained `amount` health.
    Healed { #[serde(flatten)] cause: Cause, target: UnitRef, amount: f64, health: f64, steps: Vec<Step> }
    /// A unit fell.
    Died { #[serde(flatten)] unit: UnitRef }
    /// A unit has no health left, and stays in the fight.
    Downed { #[serde(flatten)] unit: UnitRef }
    /// `target` had fallen or was down, and stands again with so much `health`.
    Revived { #[serde(flatten)] cause: Cause, target: UnitRef, health: f64 }
    /// A unit left the field for the bench.
    Benched { #[serde(flatten)] unit: UnitRef }
    /// A unit came from the bench onto the field.
    BroughtIn { #[serde(flatten)] unit: UnitRef }
    /// A unit's `resource`, called `name`, changed `by` so much to `amount`. Paying a cost and a refill are no events.
    ResourceChanged { #[serde(flatten)] unit: UnitRef, resource: Id, name: Id, by: f64, amount: f64 }
    /// A unit put an item on, or took it off.
    EquipmentChanged { #[serde(flatten)] unit: UnitRef, item: Id, name: Id, equipped: bool }
    /// A buff now covers one `side`, or without one the field, with so many `stacks`.
    EffectPlaced { buff: Id, name: Id, side: Option<Side>, stacks: u32 }
    /// It no longer does.
    EffectRemoved { buff: Id, name: Id, side: Option<Side>, expired: bool }
    /// `target` joined the fight, as a summon or a `decoy`.
    Summoned { #[serde(flatten)] cause: Cause, target: UnitRef, decoy: bool, health: f64 }
    /// The host brought a unit into the fight.
    Joined { #[serde(flatten)] unit: UnitRef, health: f64 }
    /// The host took a unit out of it.
    Left { #[serde(flatten)] unit: UnitRef }
    /// A summon's time ran out.
    Dismissed { #[serde(flatten)] unit: UnitRef }
    /// A lasting area, a trap or a piece of trail appeared, under the number `area`.
    AreaPlaced { #[serde(flatten)] cause: Cause, area: u64, shape: Id, at: Option<Point>, toward: Option<Point>, radius: f64 }
    /// An area caught `target`.
    AreaTriggered { #[serde(flatten)] cause: Cause, area: u64, target: UnitRef }
    /// An area is gone.
    AreaRemoved { area: u64 }
}

impl Event {
    /// The problem, if the event is one.
    pub fn diagnostic(&self) -> Option<&Diagnostic> {
        if let Event::Diagnostic { diagnostic } = self { Some(diagnostic) } else { None }
    }
}

fn problem<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Diagnostic, D::Error> {
    #[derive(Deserialize)]
    struct Written {
        severity: Severity,
        message: String,
        hint: Option<String>,
    }
    let Written { severity, message, hint } = Written::deserialize(deserializer)?;
    Ok(hint.into_iter().fold(Diagnostic::error(message).with_severity(severity), Diagnostic::with_hint))
}

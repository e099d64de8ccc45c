//! Defines buffs in Rust. The result is the same JSON that a mod would write, and is checked the same way.

use serde_json::{Value, json};

use crate::{Op, Stacking};

/// A buff's definition, for [`EngineBuilder::buff`](crate::EngineBuilder::buff).
///
/// ```
/// use skillforge::{BuffBuilder, Engine, Session};
///
/// let war_cry = BuffBuilder::new("war_cry").percent("Attack", 0.5).whenever("battle_won").stacks(3).for_seconds(10.0);
/// let engine = Engine::builder().buff(war_cry).load();
/// let mut session = Session::new(1);
/// let mut game = engine.open(&mut session);
///
/// game.spawn("ada", "Player")?;
/// game.set_stat("ada", "Attack", 100.0)?;
/// game.add_buff("ada", "war_cry")?;
/// game.emit("ada", "battle_won", &[])?;
/// assert_eq!(game.stat("ada", "Attack")?, 150.0);
/// # Ok::<(), skillforge::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct BuffBuilder(Value);

impl BuffBuilder {
    /// A buff with this id, which does nothing yet.
    pub fn new(id: &str) -> BuffBuilder {
        BuffBuilder(json!({ "Id": id }))
    }

    /// Sets any key of a buff's JSON.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0[key] = value.into();
        self
    }

    fn and(mut self, key: &str, value: impl Into<Value>) -> Self {
        match &mut self.0[key] {
            Value::Array(list) => list.push(value.into()),
            other => *other = Value::Array(vec![value.into()]),
        }
        self
    }

    /// Adds a modifier.
    pub fn modify(self, op: Op, value: f64, attribute: &str) -> Self {
        self.and("Modifiers", json!({ "Attribute": attribute, "Op": op, "Value": value }))
    }

    /// Adds a flat amount to an attribute.
    pub fn flat(self, attribute: &str, amount: f64) -> Self {
        self.modify(Op::Add, amount, attribute)
    }

    /// Adds a share of an attribute: 0.5 is +50%.
    pub fn percent(self, attribute: &str, share: f64) -> Self {
        self.modify(Op::Percent, share, attribute)
    }

    /// Gives a stack each time that this event reaches the holder, instead of when the buff is added.
    pub fn whenever(self, event: &str) -> Self {
        self.and("ActivationTriggers", event)
    }

    /// Takes a stack on this event, if a condition is false or there is none.
    pub fn until(self, event: &str) -> Self {
        self.and("DeactivationTriggers", event)
    }

    /// An expression that must hold, such as `event.has_milk and not event.has_ice`.
    pub fn only_if(self, condition: &str) -> Self {
        self.and("Conditions", condition)
    }

    /// The most stacks that it can have.
    pub fn stacks(self, most: u32) -> Self {
        self.with("MaxStacks", most)
    }

    /// What adding it again does.
    pub fn stacking(self, stacking: Stacking) -> Self {
        self.with("Stacking", stacking.name())
    }

    /// How long a stack lasts.
    pub fn for_seconds(self, seconds: f64) -> Self {
        self.with("DurationSeconds", seconds)
    }

    /// How many of its holder's turns a stack lasts.
    pub fn for_turns(self, turns: u32) -> Self {
        self.with("DurationTurns", turns)
    }

    /// Spreads it to linked entities of this type.
    pub fn propagates_to(self, entity_type: &str) -> Self {
        self.and("PropagatesTo", entity_type)
    }

    /// Spreads it only when this event reaches the source.
    pub fn propagates_when(self, event: &str) -> Self {
        self.and("PropagationTriggers", event)
    }

    /// An expression that must hold for it to spread.
    pub fn propagates_if(self, condition: &str) -> Self {
        self.and("PropagationConditions", condition)
    }

    /// Lets a trigger on any member activate everyone's copy.
    pub fn shared_trigger(self) -> Self {
        self.with("SharedTrigger", true)
    }

    /// Has each modifier read its attribute on the holder, and add the result to this one.
    pub fn to_attribute(self, attribute: &str) -> Self {
        self.with("ToAttribute", attribute)
    }

    /// Has each modifier read its attribute on the source, and add the result to this one on each member.
    pub fn propagates_to_attribute(self, attribute: &str) -> Self {
        self.with("PropagatesToAttribute", attribute)
    }

    pub(super) fn into_json(self) -> Value {
        self.0
    }
}

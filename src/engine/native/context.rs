//! What a host's action, function or hook can read and change.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::from_json;
use crate::battle::clash::Adjustment;
use crate::battle::{self, Access, BuffOptions, Call, Stage, Team, Workings};
use crate::content::Data;
use crate::id::EntityId;
use crate::world::{Entity, Pool, Store, View};
use crate::{Diagnostic, Id, Result, Value};

/// A unit of the battle, or an entity outside one. It is good only in the call that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Unit {
    #[serde(rename = "$entity")]
    id: EntityId,
}

/// The game as a host's action, function or hook sees it: what `ctx` and `self` are to a script.
///
/// A method that changes anything fails in an expression function and in the hooks `allow_use`, `modify_cost` and
/// `choose`, which are only asked a question.
pub struct Context<'a, 'b>(battle::Context<'a, 'b>);

/// Reading.
impl Context<'_, '_> {
    /// The unit that holds the skill, buff or ability that is running, or that an expression is evaluated for.
    ///
    /// # Errors
    /// In an action, and in a scenario's expression: these have none.
    pub fn holder(&self) -> Result<Unit> {
        self.0.holder().map(|id| Unit { id }).ok_or_else(|| {
            Diagnostic::error("this needs a unit, and is not being run for one")
                .with_hint("use it in a skill, a buff or an ability")
        })
    }

    /// In a hook: the `Value` of its skill or buff, or the settings of its entry in `Affects`.
    pub fn value<T: DeserializeOwned>(&self) -> Result<T> {
        let call = self.0.require_hook("value")?;
        from_json(self.0.content().binding(call.binding).value.to_json(), "this `Value`")
    }

    /// The entity with this id. An action spawns a character on its first use, as the engine's actions do.
    pub fn entity(&mut self, id: &str) -> Result<Unit> {
        let found = self.0.find_entity(id)?;
        let known = self.0.world().present().map(|(_, entity)| entity.id.as_str());
        match found {
            Some(id) => Ok(Unit { id }),
            None if self.0.call.is_none() && self.0.stage().is_some() => {
                Err(self.0.world().unknown(self.0.content(), id))
            }
            None => Err(Diagnostic::unknown("entity", id, known)),
        }
    }

    /// In a battle's hook: the holder's side by slot, the holder included. An encounter's fallen are left out.
    pub fn allies(&self) -> Vec<Unit> {
        self.team(Team::Allies)
    }

    /// The other side, likewise.
    pub fn enemies(&self) -> Vec<Unit> {
        self.team(Team::Enemies)
    }

    /// A unit's id.
    pub fn id(&self, unit: Unit) -> Result<Id> {
        Ok(self.find(unit)?.id.clone())
    }

    /// An attribute with buffs applied. One that is unset is 0.
    pub fn stat(&self, unit: Unit, code: &str) -> Result<f64> {
        Ok(self.find(unit)?.stat_named(code))
    }

    /// The health that a unit has left.
    pub fn health(&self, unit: Unit) -> Result<f64> {
        Ok(self.find(unit)?.pool(Pool::Health))
    }

    /// The active stacks of a buff on a unit.
    pub fn stacks(&self, unit: Unit, buff: &str) -> Result<u32> {
        Ok(self.find(unit)?.stacks_named(self.0.content(), buff))
    }

    /// A unit's power in a clash, once it has been calculated.
    pub fn power(&self, unit: Unit) -> Option<f64> {
        self.0.scene().unit(unit.id)?.power.total
    }

    /// A flag: the story's, or in a battle the attempt's.
    pub fn flag(&self, name: &str) -> Value {
        self.0.world().flags().get(name).to_value()
    }

    /// A number from 0 up to, but not including, 1, from the stream that the seed fixes.
    pub fn random(&mut self) -> f64 {
        self.0.random().draw()
    }
}

/// Changing.
impl Context<'_, '_> {
    /// In phase 1 or 2 of a clash: multiplies a unit's power.
    pub fn multiply(&mut self, unit: Unit, factor: f64) -> Result<()> {
        self.adjust("multiply", unit, Adjustment::Multiply(finite(factor)?))
    }

    /// In phase 1 or 2 of a clash: adds to a unit's power, after the factors.
    pub fn add_flat(&mut self, unit: Unit, amount: f64) -> Result<()> {
        self.adjust("add_flat", unit, Adjustment::AddFlat(finite(amount)?))
    }

    /// In phase 3 of a clash: replaces a unit's power.
    pub fn set_power(&mut self, unit: Unit, power: f64) -> Result<()> {
        self.adjust("set_power", unit, Adjustment::SetPower(finite(power)?))
    }

    /// Outside a clash: deals damage from the holder, and gives the health lost. An action's is not reduced.
    pub fn damage(&mut self, unit: Unit, amount: f64) -> Result<f64> {
        let hit = self.0.hit_on("damage", self.check(unit)?)?;
        self.0.damage("damage", hit, Workings::unexplained(finite(amount)?))
    }

    /// Outside a clash: heals a unit, and gives the health regained.
    pub fn heal(&mut self, unit: Unit, amount: f64) -> Result<f64> {
        let hit = self.0.hit_on("heal", self.check(unit)?)?;
        self.0.heal("heal", hit, Workings::unexplained(finite(amount)?))
    }

    /// Adds a stack of a buff.
    pub fn add_buff(&mut self, unit: Unit, buff: &str) -> Result<()> {
        let application = self.0.application(buff, &BuffOptions::default())?;
        self.0.add_buff("add_buff", self.check(unit)?, application)
    }

    /// Removes a buff with all its stacks.
    pub fn remove_buff(&mut self, unit: Unit, buff: &str) -> Result<()> {
        self.0.remove_buff("remove_buff", self.check(unit)?, buff)
    }

    /// Writes a line to the log, as an [`Event::Log`].
    pub fn log(&mut self, text: &str) -> Result<()> {
        self.0.act("log")?;
        self.0.log(|_| text.to_owned());
        Ok(())
    }

    /// In an action: sets a story flag; [`Value::Unset`] clears it.
    pub fn set_flag(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        self.0.act_in_story("set_flag")?.world.set_flag(name, value.into().into());
        Ok(())
    }

    /// In an action: has another action, such as `character.add_skill`, run when this one has returned.
    pub fn run(&mut self, action: &str, arguments: &[(&str, &str)]) -> Result<()> {
        let arguments = Data::object(arguments.iter().map(|(key, value)| (*key, Data::Text((*value).into()))));
        self.0.request("run", action.into(), arguments)
    }
}

/// Remembering. Each holder's instance of a behaviour has its own data, which a save includes.
///
/// It is kept as a script's would be: numbers are `f64`, and a list has no `None` in it.
impl Context<'_, '_> {
    /// In a hook: what a script calls `self.state`, which a skill has afresh in each attempt. The default if unset.
    pub fn state<T: DeserializeOwned + Default>(&self) -> Result<T> {
        self.stored(Store::State)
    }

    /// Replaces [`Context::state`].
    pub fn set_state(&mut self, state: impl Serialize) -> Result<()> {
        self.store(Store::State, state)
    }

    /// In a hook: what a script calls `self.saved`, which outlasts the battle. The default if unset.
    pub fn saved<T: DeserializeOwned + Default>(&self) -> Result<T> {
        self.stored(Store::Saved)
    }

    /// Replaces [`Context::saved`].
    pub fn set_saved(&mut self, saved: impl Serialize) -> Result<()> {
        self.store(Store::Saved, saved)
    }
}

impl<'a, 'b> Context<'a, 'b> {
    pub(super) fn on_stage(stage: &'a mut Stage<'b>, call: Option<Call>) -> Self {
        Context(battle::Context { access: Access::Stage(stage), call })
    }

    pub(super) fn in_view(view: &'a mut View<'b>) -> Self {
        Context(battle::Context { access: Access::View(view), call: None })
    }

    /// A host's value as plain data, less any unit that this world does not have.
    pub(super) fn data_of(&self, value: impl Serialize) -> Result<Data> {
        let data: Data = serde_json::to_value(value)
            .and_then(serde_json::from_value)
            .map_err(|error| Diagnostic::error(format!("this is not plain data: {error}")))?;
        Ok(data.map_entities(&|id| self.0.check_unit(id).ok()))
    }

    fn check(&self, unit: Unit) -> Result<EntityId> {
        self.0.check_unit(unit.id).map_err(|_| {
            Diagnostic::error("this unit is from another battle or session").with_hint("keep its id, not the `Unit`")
        })
    }

    fn find(&self, unit: Unit) -> Result<&Entity> {
        Ok(self.0.entity(self.check(unit)?))
    }

    fn team(&self, team: Team) -> Vec<Unit> {
        let Some(holder) = self.0.holder().filter(|_| self.0.battle().is_some()) else { return Vec::new() };
        self.0.team(holder, team).into_iter().map(|id| Unit { id }).collect()
    }

    fn adjust(&mut self, method: &str, unit: Unit, adjustment: Adjustment) -> Result<()> {
        self.0.adjust(method, self.check(unit)?, adjustment)
    }

    fn stored<T: DeserializeOwned + Default>(&self, store: Store) -> Result<T> {
        let data = self.0.stored(store)?;
        if data.is_empty() { Ok(T::default()) } else { from_json(data.to_json(), &format!("`{}`", store.name())) }
    }

    fn store(&mut self, store: Store, value: impl Serialize) -> Result<()> {
        self.0.store(store, self.data_of(value)?)
    }
}

impl std::fmt::Debug for Context<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context").field("hook", &self.0.call.map(|call| call.hook.name())).finish_non_exhaustive()
    }
}

pub(in crate::engine) fn finite(number: f64) -> Result<f64> {
    if number.is_finite() {
        Ok(number)
    } else {
        Err(Diagnostic::error(format!("{number} is not a finite number")).with_hint("check how it was worked out"))
    }
}

//! What a host's action, function or hook can read and change.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::from_json;
use crate::battle::{Adjustment, Battle, Call, Hit, Stage};
use crate::content::{Data, Hook, Registry};
use crate::limits::size;
use crate::world::{Application, Entity, Pool, Store, View, World};
use crate::{Cause, Diagnostic, Event, Id, Mode, Result, Value};

/// A unit of the battle, or an entity outside one. It is good only in the call that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Unit {
    #[serde(rename = "$entity")]
    index: u32,
}

/// The game as a host's action, function or hook sees it: what `ctx` and `self` are to a script.
///
/// A method that changes anything fails in an expression function and in the hooks `allow_use`, `modify_cost` and
/// `choose`, which are only asked a question.
pub struct Context<'a, 'b> {
    access: Access<'a, 'b>,
    /// `None` in an action or a function.
    call: Option<Call>,
}

enum Access<'a, 'b> {
    Stage(&'a mut Stage<'b>),
    View(&'a mut View<'b>),
}

/// Reading.
impl Context<'_, '_> {
    /// The unit that holds the skill, buff or ability that is running, or that an expression is evaluated for.
    ///
    /// # Errors
    /// In an action, and in a scenario's expression: these have none.
    pub fn holder(&self) -> Result<Unit> {
        let index = match &self.access {
            Access::Stage(_) => self.call.map(|call| call.owner),
            Access::View(view) => view.holder,
        };
        index.map(|index| Unit { index }).ok_or_else(|| {
            Diagnostic::error("this needs a unit, and is not being run for one")
                .with_hint("use it in a skill, a buff or an ability")
        })
    }

    /// In a hook: the `Value` of its skill or buff, or the settings of its entry in `Affects`.
    pub fn value<T: DeserializeOwned>(&self) -> Result<T> {
        from_json(self.content().binding(self.hook("value")?.code).value.to_json(), "this `Value`")
    }

    /// The entity with this id. An action spawns a character on its first use, as the engine's actions do.
    pub fn entity(&mut self, id: &str) -> Result<Unit> {
        let index = match (self.world().find(id), &mut self.access, self.call) {
            (Some(index), ..) => index,
            (None, Access::Stage(stage), None) => stage.change(|world, cx| world.summon_by_id(cx, id))?,
            _ => return Err(Diagnostic::unknown("entity", id, self.world().present().map(|(_, e)| e.id.as_str()))),
        };
        Ok(Unit { index })
    }

    /// In a battle's hook: the holder's side by slot, the holder included. An encounter's fallen are left out.
    pub fn allies(&self) -> Vec<Unit> {
        self.team(false)
    }

    /// The other side, likewise.
    pub fn enemies(&self) -> Vec<Unit> {
        self.team(true)
    }

    /// A unit's id.
    pub fn id(&self, unit: Unit) -> Result<Id> {
        Ok(self.find(unit)?.id.clone())
    }

    /// An attribute with buffs applied. One that is unset is 0.
    pub fn stat(&self, unit: Unit, code: &str) -> Result<f64> {
        Ok(self.find(unit)?.stat(code))
    }

    /// The health that a unit has left.
    pub fn health(&self, unit: Unit) -> Result<f64> {
        Ok(self.find(unit)?.pool(Pool::Health))
    }

    /// The active stacks of a buff on a unit.
    pub fn stacks(&self, unit: Unit, buff: &str) -> Result<u32> {
        Ok(self.find(unit)?.stacks(&self.content().buffs.current_id(&buff.into())))
    }

    /// A unit's power in a clash, once it has been calculated.
    pub fn power(&self, unit: Unit) -> Option<f64> {
        self.battle()?.units.get(unit.index as usize)?.standing.power
    }

    /// A flag: the story's, or in a battle the attempt's.
    pub fn flag(&self, name: &str) -> Value {
        self.world().stores.flags.get(name).to_value()
    }

    /// A number from 0 up to, but not including, 1, from the stream that the seed fixes.
    pub fn random(&mut self) -> f64 {
        match &mut self.access {
            Access::Stage(stage) => stage.cx.random.draw(),
            Access::View(view) => view.random.draw(),
        }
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
        let (stage, hit) = self.hit("damage", unit, amount)?;
        Ok(stage.damage_from_behavior(hit))
    }

    /// Outside a clash: heals a unit, and gives the health regained.
    pub fn heal(&mut self, unit: Unit, amount: f64) -> Result<f64> {
        let (stage, hit) = self.hit("heal", unit, amount)?;
        Ok(stage.heal(hit))
    }

    /// Adds a stack of a buff.
    pub fn add_buff(&mut self, unit: Unit, buff: &str) -> Result<()> {
        self.find(unit)?;
        let caster = self.call.map(|call| call.owner);
        let application = Application { caster, ..Application::of(self.content(), buff)? };
        self.change("add_buff")?.add_buff(unit.index, application)
    }

    /// Removes a buff with all its stacks.
    pub fn remove_buff(&mut self, unit: Unit, buff: &str) -> Result<()> {
        self.find(unit)?;
        self.change("remove_buff")?.change(|world, cx| world.remove_buff(cx, unit.index, buff))
    }

    /// Writes a line to the log, as an [`Event::Log`].
    pub fn log(&mut self, text: &str) -> Result<()> {
        let call = self.call;
        self.change("log")?.tell(|stage| Event::Log { cause: cause(stage, call), text: text.to_owned() });
        Ok(())
    }

    /// In an action: sets a story flag; [`Value::Unset`] clears it.
    pub fn set_flag(&mut self, name: &str, value: impl Into<Value>) -> Result<()> {
        self.acting("set_flag")?.world.stores.flags.set(name, value.into().into());
        Ok(())
    }

    /// In an action: has another action, such as `character.add_skill`, run when this one has returned.
    pub fn run(&mut self, action: &str, arguments: &[(&str, &str)]) -> Result<()> {
        let arguments = Data::object(arguments.iter().map(|(key, value)| (*key, Data::Text((*value).into()))));
        self.acting("run")?.requests.push((action.into(), arguments));
        Ok(())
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
        Context { access: Access::Stage(stage), call }
    }

    pub(super) fn in_view(view: &'a mut View<'b>) -> Self {
        Context { access: Access::View(view), call: None }
    }

    /// A host's value as plain data, less any unit that this world does not have.
    pub(super) fn data_of(&self, value: impl Serialize) -> Result<Data> {
        let data: Data = serde_json::to_value(value)
            .and_then(serde_json::from_value)
            .map_err(|error| Diagnostic::error(format!("this is not plain data: {error}")))?;
        Ok(data.map_entities(&|index| self.find(Unit { index }).ok().map(|_| index)))
    }

    fn world(&self) -> &World {
        match &self.access {
            Access::Stage(stage) => stage.world,
            Access::View(view) => view.world,
        }
    }

    fn content(&self) -> &'b Registry {
        match &self.access {
            Access::Stage(stage) => stage.cx.content,
            Access::View(view) => view.content,
        }
    }

    fn stage(&self) -> Option<&Stage<'b>> {
        if let Access::Stage(stage) = &self.access { Some(stage) } else { None }
    }

    fn battle(&self) -> Option<&Battle> {
        self.stage()?.battle.as_deref()
    }

    fn find(&self, unit: Unit) -> Result<&Entity> {
        self.world().entities.get(unit.index as usize).ok_or_else(|| {
            Diagnostic::error("this unit is from another battle or session").with_hint("keep its id, not the `Unit`")
        })
    }

    fn team(&self, enemies: bool) -> Vec<Unit> {
        let Some((battle, call)) = self.battle().zip(self.call) else { return Vec::new() };
        let own = battle.side_of(call.owner);
        let members = battle.on_side(if enemies { own.other() } else { own });
        let counts = |index: &u32| battle.mode == Mode::Clash || !self.world().entity(*index).dead;
        members.filter(counts).map(|index| Unit { index }).collect()
    }

    fn hook(&self, method: &str) -> Result<Call> {
        self.call.ok_or_else(|| Diagnostic::error(format!("`{method}` works only in a behaviour's hook")))
    }

    fn change(&mut self, method: &str) -> Result<&mut Stage<'b>> {
        match &mut self.access {
            Access::Stage(stage) if !self.call.is_some_and(|call| call.hook.only_reads()) => {
                stage.acted = true;
                Ok(stage)
            }
            _ => Err(only_asked(method)),
        }
    }

    fn acting(&mut self, method: &str) -> Result<&mut Stage<'b>> {
        match self.call {
            Some(_) => Err(Diagnostic::error(format!("`{method}` works only in a scenario action"))),
            None => self.change(method),
        }
    }

    fn adjust(&mut self, method: &str, unit: Unit, adjustment: Adjustment) -> Result<()> {
        let call = self.find(unit).and(self.hook(method))?;
        self.change(method)?.adjust(&call, method, unit.index, adjustment)
    }

    fn hit(&mut self, method: &str, unit: Unit, amount: f64) -> Result<(&mut Stage<'b>, Hit)> {
        let (call, amount) = (self.call, self.find(unit).and(finite(amount))?);
        if self.battle().is_some_and(|battle| battle.mode == Mode::Clash) {
            return Err(Diagnostic::error(format!("`{method}` has no meaning in a clash")));
        }
        let stage = self.change(method)?;
        let kind = stage.hit_kind(call);
        let hit = Hit::new(cause(stage, call), call.map(|call| call.owner), unit.index, amount, kind);
        Ok((stage, hit))
    }

    fn stored<T: DeserializeOwned + Default>(&self, store: Store) -> Result<T> {
        let call = self.hook(store.name())?;
        let data = self.world().stores.get(store, self.stage().map(|stage| stage.key(&call)).as_ref());
        if data.is_empty() { Ok(T::default()) } else { from_json(data.to_json(), &format!("`{}`", store.name())) }
    }

    fn store(&mut self, store: Store, value: impl Serialize) -> Result<()> {
        let (call, data) = (self.hook(store.name())?, self.data_of(value)?);
        let limit = self.content().limits.script_data_bytes;
        if data.weight() > limit {
            let error = Diagnostic::error(format!("`{}` holds more than the limit of {}", store.name(), size(limit)));
            return Err(error.with_hint("keep less"));
        }
        match &mut self.access {
            Access::Stage(stage) if !matches!(call.hook, Hook::AllowUse | Hook::ModifyCost) => {
                // A retry restores the world, and `saved` with it, only if the world has changed.
                stage.world.revision += u64::from(store == Store::Saved);
                let key = stage.key(&call);
                stage.world.stores.put(store, Some(&key), data);
                Ok(())
            }
            _ => Err(only_asked(store.name())),
        }
    }
}

impl std::fmt::Debug for Context<'_, '_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context").field("hook", &self.call.map(|call| call.hook.name())).finish_non_exhaustive()
    }
}

fn cause(stage: &Stage<'_>, call: Option<Call>) -> Cause {
    call.map_or_else(Cause::default, |call| stage.cause(&call))
}

fn only_asked(method: &str) -> Diagnostic {
    Diagnostic::error(format!("`{method}` changes the game, and this is only being asked a question"))
}

fn finite(number: f64) -> Result<f64> {
    match number.is_finite() {
        true => Ok(number),
        false => Err(Diagnostic::error(format!("{number} is not a finite number"))),
    }
}

//! Evaluating formulas and buffs' conditions, and what words and functions mean in them.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Cx, Entity, StoreKey, Work, World, bounded};
use crate::content::{Condition, Data, Formula, Registry};
use crate::expr::{Env, Expr, Name, Reading, Roll, Scope};
use crate::id::EntityId;
use crate::random::Random;
use crate::stat::StatId;
use crate::{Diagnostic, Id, Result, Value};

pub(crate) const CONDITION_FUNCTIONS: [&str; 3] = ["has_buff", "stacks", "link_count"];
/// These give way to a mod's or the host's function of the same name.
pub(crate) const STANDBY_FUNCTIONS: [&str; 2] = ["has_tag", "target_has_tag"];

/// The code of the error that a function gives once it is switched off. Its fault has been reported already.
const ALREADY_OFF: &str = "switched_off";

/// The expression functions that mods and the host add.
pub(crate) trait Functions {
    /// `None` if there is no function of that name.
    fn call(&self, name: &str, arguments: &[Value], view: &mut View<'_>) -> Option<Result<Value>>;
}

/// What an expression may look at. It can change nothing but the random stream.
pub(crate) struct View<'a> {
    pub content: &'a Registry,
    pub world: &'a World,
    pub random: &'a mut Random,
    /// Whoever rolls, or holds the buff.
    pub holder: Option<EntityId>,
    pub target: Option<EntityId>,
    pub event: Option<&'a Data>,
}

/// What a formula may know of the use that it belongs to.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct UseTerms {
    pub rank: u32,
    /// By resource.
    pub paid: SmallVec<[(Id, f64); 2]>,
}

impl Default for UseTerms {
    fn default() -> UseTerms {
        UseTerms { rank: 1, paid: SmallVec::new() }
    }
}

impl UseTerms {
    /// What was paid of the resource whose maximum is this attribute.
    pub fn paid_of(&self, resource: StatId) -> f64 {
        self.paid.iter().filter(|(id, _)| StatId::of(id) == resource).fold(0.0, |sum, (_, amount)| sum + amount)
    }
}

pub(crate) struct Roller<'a> {
    view: View<'a>,
    terms: Option<&'a UseTerms>,
    /// What `rank` reads.
    pub rank: u32,
    functions: &'a dyn Functions,
    /// A function that ran past its budget in this evaluation.
    runaway: Option<Id>,
}

impl<'a> Roller<'a> {
    #[inline]
    pub fn new(view: View<'a>, functions: &'a dyn Functions) -> Self {
        Roller { view, terms: None, rank: 1, functions, runaway: None }
    }
}

pub(crate) fn unknown_function(name: &str) -> Diagnostic {
    Diagnostic::error(format!("unknown function `{name}`")).with_unknown_name(name)
}

/// For whom, and on what occasion, an expression is evaluated.
#[derive(Clone, Copy)]
struct Occasion<'a> {
    holder: EntityId,
    target: Option<EntityId>,
    event: Option<&'a Data>,
}

impl World {
    /// For a formula that a host or a script gives, and whose error goes back to them.
    #[inline]
    pub fn roller<'a>(&'a self, cx: &'a mut Cx<'_>, holder: Option<EntityId>, target: Option<EntityId>) -> Roller<'a> {
        let view = View { content: cx.content, world: self, random: cx.random, holder, target, event: None };
        let terms = cx.terms.as_ref();
        Roller { terms, rank: terms.map_or(1, |terms| terms.rank), ..Roller::new(view, cx.functions) }
    }

    /// Rolls one of the content's formulas. One that fails is reported, and gives 0.
    #[inline]
    pub fn number(&mut self, cx: &mut Cx<'_>, formula: &Formula, holder: EntityId, target: Option<EntityId>) -> f64 {
        let number = self.try_number(cx, formula, holder, target);
        or_report(cx, number)
    }

    #[inline]
    pub fn try_number(
        &mut self,
        cx: &mut Cx<'_>,
        formula: &Formula,
        holder: EntityId,
        target: Option<EntityId>,
    ) -> Result<f64> {
        let occasion = Occasion { holder, target, event: None };
        self.evaluate(cx, &formula.expr, occasion, |expr, roller| expr.number(roller).map(bounded))
    }

    /// As [`World::number`], keeping each die and each stat read.
    pub fn roll(&mut self, cx: &mut Cx<'_>, formula: &Formula, holder: EntityId, target: EntityId) -> Roll {
        let occasion = Occasion { holder, target: Some(target), event: None };
        let roll = self.evaluate(cx, &formula.expr, occasion, |expr, roller| expr.roll(roller));
        or_report(cx, roll)
    }

    /// What average dice would give. It draws nothing from the stream, and is `None` if the formula fails.
    pub fn average(&mut self, cx: &mut Cx<'_>, formula: &Formula, holder: EntityId) -> Option<f64> {
        let mut dice = Random::average();
        let mut aside =
            Cx { work: cx.work, terms: cx.terms.clone(), ..Cx::new(cx.content, cx.functions, &mut dice, cx.log) };
        let average = self.try_number(&mut aside, formula, holder, None);
        cx.work = aside.work;
        // A runaway is switched off by now, so this is the only time that its fault comes up.
        if let Err(error) = &average
            && error.code() == Some("budget")
        {
            cx.log.report(error.clone());
        }
        average.ok()
    }

    /// A condition that fails to evaluate is reported, and does not hold.
    #[inline]
    pub(super) fn conditions_hold(
        &mut self,
        cx: &mut Cx<'_>,
        holder: EntityId,
        conditions: &[Condition],
        event: Option<&Data>,
    ) -> bool {
        let occasion = Occasion { holder, target: None, event };
        conditions.iter().all(|condition| {
            let holds = self.evaluate(cx, &condition.0, occasion, |expr, roller| Ok(expr.value(roller)?.is_true()));
            or_report(cx, holds)
        })
    }

    /// Counts the work, and switches off a function that runs away. Once work is exhausted, nothing is evaluated.
    #[inline]
    fn evaluate<T: Default>(
        &mut self,
        cx: &mut Cx<'_>,
        expr: &Expr,
        Occasion { holder, target, event }: Occasion<'_>,
        evaluate: impl FnOnce(&Expr, &mut Roller<'_>) -> Result<T>,
    ) -> Result<T> {
        if cx.work.is_exhausted {
            return Ok(T::default());
        }
        let draws_before = cx.random.draws();
        let mut roller = self.roller(cx, Some(holder), target);
        roller.view.event = event;
        let result = evaluate(expr, &mut roller);
        if let Some(function) = roller.runaway.filter(|_| result.is_err()) {
            self.switch_off(StoreKey::function(function.clone()), function);
        }
        let steps = Work::OPERATION + expr.text.len() as u64 + cx.random.draws() - draws_before;
        self.spend(cx, steps, &expr.span);
        result
    }
}

/// Reports an evaluation that failed, which then gives 0 or does not hold.
#[inline]
pub(crate) fn or_report<T: Default>(cx: &mut Cx<'_>, result: Result<T>) -> T {
    result.unwrap_or_else(|error| {
        if error.code() != Some(ALREADY_OFF) {
            cx.log.report(error);
        }
        T::default()
    })
}

impl Roller<'_> {
    fn stacks(&self, buff: &str) -> u32 {
        let View { content, world, holder, .. } = self.view;
        holder.map_or(0, |holder| world.entity(holder).stacks_named(content, buff))
    }

    fn read(&self, entity: &Entity, name: &Name) -> f64 {
        let content = self.view.content;
        match name.reading {
            _ if entity.has_stat(name.stat) => entity.stat(name.stat),
            Reading::Stat => entity.stat(name.stat),
            Reading::Rank => self.rank.into(),
            Reading::Paid(resource) => self.terms.map_or(0.0, |terms| terms.paid_of(resource)),
            Reading::Current(resource) => {
                content.shortcuts.resources.get(&resource).map_or(0.0, |key| entity.amount(&content.resources[*key]))
            }
        }
    }

    fn link_count(&self, of_type: Option<&Id>) -> f64 {
        let world = self.view.world;
        let members = self.view.holder.into_iter().flat_map(|holder| &world.entity(holder).links);
        members.filter(|member| of_type.is_none_or(|wanted| world.entity(**member).entity_type == *wanted)).count()
            as f64
    }

    fn call_standby(&self, function: &str, arguments: &[Value]) -> Result<Value> {
        let View { content, world, holder, target, .. } = self.view;
        let whose = match function {
            "has_tag" => holder,
            "target_has_tag" => target,
            _ => return Err(unknown_function(function).into_warning()),
        };
        let [Value::Text(tag)] = arguments else {
            return Err(Diagnostic::error(format!("`{function}` takes one tag"))
                .with_hint(format!("write it as `{function}(status.poison)`")));
        };
        Ok(whose.is_some_and(|entity| world.entity(entity).has_tag(content, tag)).into())
    }

    /// One that fails leaves the dice as it found them.
    fn call_added(&mut self, function: &Id, arguments: &[Value]) -> Result<Value> {
        if self.view.world.is_off(|| StoreKey::function(function.clone())) {
            return Err(Diagnostic::error(format!("`{function}` is switched off, as it ran past its budget"))
                .with_code(ALREADY_OFF)
                .with_hint("fix that function; it gets another try when the mods change"));
        }
        let position = self.view.random.position();
        let result = self.functions.call(function, arguments, &mut self.view);
        let result = result.unwrap_or_else(|| self.call_standby(function, arguments));
        if let Err(fault) = &result {
            self.view.random.rewind(position);
            self.runaway = (fault.code() == Some("budget")).then(|| function.clone());
        }
        result
    }
}

impl Env for Roller<'_> {
    #[inline]
    fn name(&mut self, name: &Name) -> Result<Value> {
        let View { world, holder, target, event, .. } = self.view;
        let whose = match name.scope {
            Scope::Event => return Ok(event.map_or(Value::Unset, |event| event.get(&name.field).to_value())),
            Scope::Target => target,
            Scope::Bare | Scope::Own => holder,
        };
        Ok(Value::Number(match whose.map(|entity| world.entity(entity)) {
            Some(entity) if name.reading == Reading::Stat => entity.stat(name.stat),
            Some(entity) => self.read(entity, name),
            None if name.reading == Reading::Rank => self.rank.into(),
            None => 0.0,
        }))
    }

    fn word(&mut self, name: &Name) -> Result<Value> {
        let View { world, holder, .. } = self.view;
        let is_stat = holder.is_some_and(|holder| name.whole == "lvl" || world.entity(holder).has_stat(name.stat));
        if is_stat { self.name(name) } else { Ok(Value::Text(name.whole.clone())) }
    }

    fn call(&mut self, function: &Id, arguments: &[Value]) -> Result<Value> {
        match (function.as_str(), arguments) {
            ("has_buff", [Value::Text(buff)]) => Ok((self.stacks(buff) > 0).into()),
            ("stacks", [Value::Text(buff)]) => Ok(f64::from(self.stacks(buff)).into()),
            ("link_count", []) => Ok(self.link_count(None).into()),
            ("link_count", [Value::Text(of_type)]) => Ok(self.link_count(Some(of_type)).into()),
            (name, _) if CONDITION_FUNCTIONS.contains(&name) => {
                Err(Diagnostic::error(format!("`{name}` takes one id"))
                    .with_hint(format!("write it as `{name}(some_id)`")))
            }
            _ => self.call_added(function, arguments),
        }
    }

    #[inline]
    fn random(&mut self) -> &mut Random {
        self.view.random
    }
}

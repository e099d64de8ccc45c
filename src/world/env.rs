//! What words and functions mean in formulas and in buffs' conditions.

use super::{Cx, World};
use crate::content::{Data, Registry};
use crate::expr::{Env, Name, Scope};
use crate::random::Random;
use crate::{Diagnostic, Id, Result, Value};

pub(crate) const CONDITION_FUNCTIONS: [&str; 3] = ["has_buff", "stacks", "link_count"];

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
    pub holder: Option<u32>,
    pub target: Option<u32>,
    pub event: Option<&'a Data>,
}

pub(crate) struct Roller<'a> {
    pub view: View<'a>,
    pub functions: &'a dyn Functions,
}

impl World {
    #[inline]
    pub fn roller<'a>(&'a self, cx: &'a mut Cx<'_>, holder: Option<u32>, target: Option<u32>) -> Roller<'a> {
        let view = View { content: cx.content, world: self, random: cx.random, holder, target, event: None };
        Roller { view, functions: cx.functions }
    }
}

pub(crate) fn unknown_function(name: &str) -> Diagnostic {
    Diagnostic::error(format!("unknown function `{name}`")).with_unknown_name(name)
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
        let code = if name.field == "lvl" { "Level" } else { &name.field };
        Ok(Value::Number(whose.map_or(0.0, |index| world.entity(index).stat(code))))
    }

    fn word(&mut self, name: &Name) -> Result<Value> {
        let is_stat = self
            .view
            .holder
            .is_some_and(|index| name.whole == "lvl" || self.view.world.entity(index).attribute(&name.whole).is_some());
        if is_stat { self.name(name) } else { Ok(Value::Text(name.whole.clone())) }
    }

    fn call(&mut self, function: &Id, arguments: &[Value]) -> Result<Value> {
        let (world, content) = (self.view.world, self.view.content);
        let holder = self.view.holder.map(|index| world.entity(index));
        let stacks = |buff: &Id| holder.map_or(0, |entity| entity.stacks(&content.buffs.current_id(buff)));
        match (function.as_str(), arguments) {
            ("has_buff", [Value::Text(buff)]) => Ok((stacks(buff) > 0).into()),
            ("stacks", [Value::Text(buff)]) => Ok(f64::from(stacks(buff)).into()),
            ("link_count", [] | [Value::Text(_)]) => {
                let links = holder
                    .into_iter()
                    .flat_map(|entity| &entity.links)
                    .map(|&member| &world.entity(member).entity_type);
                Ok((links
                    .filter(|found| arguments.iter().all(|wanted| *wanted == Value::Text((*found).clone())))
                    .count() as f64)
                    .into())
            }
            (name, _) if CONDITION_FUNCTIONS.contains(&name) => {
                Err(Diagnostic::error(format!("`{name}` takes one id"))
                    .with_hint(format!("write it as `{name}(some_id)`")))
            }
            (name, _) => self
                .functions
                .call(name, arguments, &mut self.view)
                .unwrap_or_else(|| Err(unknown_function(name).into_warning())),
        }
    }

    #[inline]
    fn random(&mut self) -> &mut Random {
        self.view.random
    }
}

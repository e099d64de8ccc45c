//! What words and functions mean in a scenario's expressions.

use std::collections::BTreeMap;

use super::standby::STANDBY;
use crate::content::Kind;
use crate::expr::{Env, Name};
use crate::random::Random;
use crate::session::Play;
use crate::stat::StatId;
use crate::world::{Entity, Pool, View, unknown_function};
use crate::{Diagnostic, Id, Result, Value};

/// What a function's argument, or an action's parameter, must be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Takes {
    Item(Kind),
    /// An entity, or a character to spawn.
    Who,
    /// Several of those, with commas between.
    Team,
    Number,
    Numbers,
    Truth,
    Mode,
    /// A skill or an ability.
    Ranked,
    /// `allies`, `enemies` or `both`.
    Sides,
    /// Two numbers with a comma between.
    Point,
    Text,
}

/// Each function with its arguments. One name may have two forms.
const FUNCTIONS: [(&str, &[Takes]); 12] = [
    ("has_skill", &[Takes::Item(Kind::Skill)]),
    ("has_skill", &[Takes::Who, Takes::Item(Kind::Skill)]),
    ("has_action", &[Takes::Item(Kind::Ability)]),
    ("effect", &[Takes::Text]),
    ("stat", &[Takes::Who, Takes::Text]),
    ("health", &[Takes::Who]),
    ("mana", &[Takes::Who]),
    ("energy", &[Takes::Who]),
    ("stacks", &[Takes::Who, Takes::Item(Kind::Buff)]),
    ("level", &[Takes::Who]),
    ("power", &[Takes::Who]),
    ("fired", &[Takes::Item(Kind::Skill)]),
];

/// What the engine's function of that name takes, if there is one; an error if not so many arguments.
pub(super) fn signature(name: &str, count: usize) -> Option<Result<&'static [Takes]>> {
    signature_among(&FUNCTIONS, name, count)
}

/// The same for a function that gives way to a mod's.
pub(super) fn standby_signature(name: &str, count: usize) -> Option<Result<&'static [Takes]>> {
    signature_among(&STANDBY, name, count)
}

/// Each form of each of the engine's functions, with what it takes.
pub(crate) fn all_functions() -> impl Iterator<Item = &'static (&'static str, &'static [Takes])> + Clone {
    FUNCTIONS.iter().chain(&STANDBY)
}

fn signature_among(all: &[(&str, &'static [Takes])], name: &str, count: usize) -> Option<Result<&'static [Takes]>> {
    let mut forms = all.iter().filter(|(known, _)| *known == name).map(|(_, takes)| *takes).peekable();
    let example: Vec<&str> =
        forms.peek()?.iter().map(|takes| if *takes == Takes::Who { "who" } else { "id" }).collect();
    let wrong = || {
        Diagnostic::warning(format!("`{name}` does not take {count} arguments"))
            .with_hint(format!("write `{name}({})`", example.join(", ")))
    };
    Some(forms.find(|takes| takes.len() == count).ok_or_else(wrong))
}

/// Whether expressions have a function of that name without any mod's help.
pub(crate) fn is_function(name: &str) -> bool {
    let mut names = FUNCTIONS
        .iter()
        .map(|(name, _)| *name)
        .chain(crate::expr::MATH_FUNCTIONS)
        .chain(crate::world::CONDITION_FUNCTIONS);
    names.any(|known| known == name)
}

/// A variable, else a flag.
pub(super) fn lookup(play: &Play<'_>, variables: &BTreeMap<Id, Value>, name: &str) -> Value {
    variables.get(name).cloned().unwrap_or_else(|| play.state.world.flags().get(name).to_value())
}

pub(super) struct Words<'p, 'a> {
    pub play: &'p mut Play<'a>,
    pub variables: &'p BTreeMap<Id, Value>,
}

impl Words<'_, '_> {
    pub(super) fn read<T>(&self, who: &str, read: impl FnOnce(&Entity) -> T) -> Result<T> {
        self.play.read(who, |world, entity| read(world.entity(entity)))
    }

    fn builtin(&self, function: &str, ids: &[&str]) -> Result<Value> {
        let content = self.play.host.content;
        let collection = self.play.state.world.collection();
        let last_battle = &self.play.state.last_battle;
        let skill = |id: &str| content.skills.require(id).map(|skill| skill.meta.id());
        Ok(match (function, ids) {
            ("has_skill", [id]) => collection.has(content, skill(id)?).into(),
            ("has_skill", [who, id]) => {
                let id = skill(id)?;
                self.read(who, |entity| entity.has_skill(content, id))?.into()
            }
            ("has_action", [id]) => collection.grants(content.abilities.require(id)?.key).into(),
            ("effect", [key]) => {
                let totals = collection.totals(content, None);
                totals.iter().find(|total| total.key == *key).map_or(0.0, |total| total.value).into()
            }
            ("stat", [who, code]) => self.read(who, |entity| entity.stat_named(code))?.into(),
            ("level", [who]) => self.read(who, |entity| entity.stat(StatId::LEVEL))?.into(),
            ("stacks", [who, id]) => {
                let buff = content.buffs.require(id)?.key;
                f64::from(self.read(who, |entity| entity.stacks(buff))?).into()
            }
            ("power", [who]) => {
                let current = content.characters.current_id(who);
                let exactly = last_battle.powers.iter().find(|(id, _)| id == who);
                let renamed = || last_battle.powers.iter().find(|(id, _)| content.characters.current_id(id) == current);
                exactly.or_else(renamed).map_or(Value::Unset, |(_, power)| (*power).into())
            }
            ("fired", [id]) => {
                let id = skill(id)?;
                last_battle.fired.iter().any(|fired| content.skills.current_id(fired) == *id).into()
            }
            (pool, [who, ..]) => {
                let pool: Pool = pool.parse()?;
                self.read(who, |entity| entity.pool(pool))?.into()
            }
            (_, []) => Value::Unset,
        })
    }
}

/// Calls one of the engine's functions, to which each argument is a word.
fn with_words(arguments: &[Value], call: impl FnOnce(&[&str]) -> Result<Value>) -> Result<Value> {
    let words: Vec<String> = arguments.iter().map(Value::to_string).collect();
    call(&words.iter().map(String::as_str).collect::<Vec<_>>()).map_err(Diagnostic::into_warning)
}

impl Env for Words<'_, '_> {
    fn name(&mut self, name: &Name) -> Result<Value> {
        Ok(lookup(self.play, self.variables, &name.whole))
    }

    fn word(&mut self, name: &Name) -> Result<Value> {
        let value = lookup(self.play, self.variables, &name.whole);
        Ok(if value == Value::Unset { Value::Text(name.whole.clone()) } else { value })
    }

    fn call(&mut self, function: &Id, arguments: &[Value]) -> Result<Value> {
        if let Some(form) = signature(function, arguments.len()) {
            form?;
            return with_words(arguments, |ids| self.builtin(function, ids));
        }
        let Play { host, state, .. } = self.play;
        let mut view = View {
            content: host.content,
            world: &state.world,
            random: &mut state.random,
            holder: None,
            target: None,
            event: None,
        };
        if let Some(result) = host.scripts.call(function, arguments, &mut view) {
            return result;
        }
        standby_signature(function, arguments.len())
            .unwrap_or_else(|| Err(unknown_function(function).into_warning()))?;
        with_words(arguments, |ids| self.standby(function, ids))
    }

    fn takes_ids(&self, function: &str) -> bool {
        STANDBY.iter().any(|(name, _)| *name == function) && !self.play.host.scripts.has_function(function)
    }

    fn random(&mut self) -> &mut Random {
        &mut self.play.state.random
    }
}

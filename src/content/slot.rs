//! Follows a path of keys and positions, such as `Effects.1.Chance`, into a definition.

use serde_json::Value;

use super::{Declarations, Entry, Object, Type, fold_key};

/// A definition's final values, with the types of its keys.
pub(crate) struct TypedValues {
    pub values: Value,
    pub takes: Type,
}

impl TypedValues {
    pub fn of(entry: &dyn Entry, kind: &str, declarations: &Declarations) -> TypedValues {
        let takes = Type::Object(Object { record: None, keys: declarations.keys_of(kind) });
        TypedValues { values: entry.json().into(), takes }
    }

    pub fn root(&self) -> Slot<'_> {
        Slot { value: Some(&self.values), takes: Some(&self.takes), ..Slot::default() }
    }
}

/// Where a path leads. Nothing need be there.
#[derive(Clone, Default)]
pub(crate) struct Slot<'a> {
    /// The path as the final values spell it.
    pub route: Vec<String>,
    pub value: Option<&'a Value>,
    /// `None` for a key that nobody declares.
    pub takes: Option<&'a Type>,
    pub default: Option<&'a Value>,
    /// Whether it is a setting of an affect, where a number may stand for a formula.
    pub is_setting: bool,
}

/// A step of a path as a position in a list, which counts from 1.
pub(crate) fn position_in_list(step: &str) -> Option<usize> {
    step.parse().ok().filter(|_| step.bytes().all(|byte| byte.is_ascii_digit()))
}

impl<'a> Slot<'a> {
    pub fn at(&self, steps: &[impl AsRef<str>]) -> Slot<'a> {
        steps.iter().fold(self.clone(), |slot, step| slot.child(step.as_ref()))
    }

    pub fn child(&self, step: &str) -> Slot<'a> {
        let folded = fold_key(step);
        let (key, takes) = match self.takes {
            Some(Type::Object(object)) => {
                let key = object.keys.iter().find(|key| key.answers_to(&folded));
                (key, key.map(|key| &key.takes))
            }
            Some(Type::List(item)) if position_in_list(step).is_some() => (None, Some(&**item)),
            Some(Type::Map(_, item)) => (None, Some(&**item)),
            _ => (None, None),
        };
        // A character's attribute is one thing, whether it stands at the top level or under `Stats`.
        if self.route.is_empty() && key.is_none() && self.member("Stats").is_some() && folded != "stats" {
            let attribute = self.child("Stats").child(step);
            if attribute.value.is_some() {
                return attribute;
            }
        }
        let name = key.map_or(step, |key| key.name());
        let found = self.member(name).or_else(|| self.member(step));
        Slot {
            route: self.route.iter().cloned().chain([found.map_or(name, |(name, _)| name).to_owned()]).collect(),
            value: found.map(|(_, value)| value).or_else(|| self.element(step)).filter(|value| !value.is_null()),
            takes,
            default: key.map(|key| &key.default).or_else(|| self.default?.get(name)),
            is_setting: key.is_none() && matches!(self.takes, Some(Type::Object(object)) if object.is_affect()),
        }
    }

    pub fn is_list(&self) -> bool {
        self.value.is_some_and(Value::is_array) || matches!(self.takes, Some(Type::List(_)))
    }

    /// Whether any value at all is accepted here, so that nothing else would notice a wrong one.
    pub fn is_untyped(&self) -> bool {
        matches!(self.takes, None | Some(Type::Any))
    }

    /// The keys that it has or may have.
    pub fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let declared = if let Some(Type::Object(object)) = self.takes { &object.keys[..] } else { &[] };
        let given = self.value.and_then(Value::as_object).into_iter().flat_map(|members| members.keys());
        declared.iter().map(|key| key.name().as_str()).chain(given.map(String::as_str))
    }

    fn member(&self, name: &str) -> Option<(&'a str, &'a Value)> {
        let members = self.value?.as_object()?;
        let folded = fold_key(name);
        let found = members.get_key_value(name).or_else(|| members.iter().find(|(key, _)| fold_key(key) == folded));
        found.map(|(key, value)| (key.as_str(), value))
    }

    fn element(&self, step: &str) -> Option<&'a Value> {
        self.value?.as_array()?.get(position_in_list(step)?.checked_sub(1)?)
    }
}

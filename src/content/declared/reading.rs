//! Reads a value by its declared type, into the one spelling that scripts and hosts see.

use serde_json::{Map, Value};

use super::{FormerIds, Key, Numeric, Object, Type};
use crate::content::{
    Amount, Condition, Data, Field, Formula, Fraction, Json, Kind, Member, Node, Reader, StatCode, Target, fold_key,
    number_json, repeated_key,
};
use crate::diagnostic::{near_miss, nearest, one_of};
use crate::expr::number_text;
use crate::{Diagnostic, Id};

pub(crate) struct Reading<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    pub former_ids: &'r FormerIds,
}

/// The member that gives a key its value. Under another of the key's names, a patch's comes later and wins.
pub(crate) fn find_given<'m>(key: &Key, members: &'m [Member], reader: &mut Reader<'_>) -> Option<&'m Member> {
    let mut given = members.iter().filter(|member| key.answers_to(&member.folded));
    let last = given.next_back()?;
    if let Some(first) = given.find(|other| other.key_span.file.path == last.key_span.file.path) {
        reader.diagnostics.push(repeated_key(last, first));
    }
    let is_blank = last.value.word() == Some("") && !matches!(key.takes, Type::Text | Type::Any);
    Some(last).filter(|last| !is_blank && !matches!(last.value.json, Json::Null))
}

impl Reading<'_, '_> {
    /// As [`Reading::value`], with the key's name in any message.
    pub fn named(&mut self, name: &Id, takes: &Type, node: &Node) -> Option<Value> {
        let outer = std::mem::replace(&mut self.reader.key, name.clone());
        let value = self.value(takes, node);
        self.reader.key = outer;
        value
    }

    /// `None` once the reader has been told what is wrong.
    pub fn value(&mut self, takes: &Type, node: &Node) -> Option<Value> {
        let reader = &mut *self.reader;
        match takes {
            Type::Bool => plain::<bool>(node, reader),
            Type::Number(numeric) => number(*numeric, node, reader).map(number_json),
            Type::Text | Type::Behavior | Type::Picture => plain::<Id>(node, reader),
            Type::Formula => plain::<Formula>(node, reader),
            Type::Condition => plain::<Condition>(node, reader),
            Type::Stat => plain::<StatCode>(node, reader),
            Type::Damage => {
                let name = Id::read(node, reader)?;
                reader.link(Target::DamageType, &name, &node.span);
                Some(name.write())
            }
            Type::Reference(kinds) => {
                let id = Id::read(node, reader)?;
                let only = Kind::named(&kinds[0]).filter(|_| kinds.len() == 1);
                reader.link(only.map_or_else(|| Target::AnyOf(kinds.clone()), Target::Item), &id, &node.span);
                Some(kinds.iter().find_map(|kind| self.former_ids.current(kind, &id)).unwrap_or(&id).write())
            }
            Type::Choice(choices) => choice(choices, node, reader),
            Type::List(item) => self.list(item, node),
            Type::Map(key, value) => self.map(key, value, node),
            Type::Object(object) => self.object(object, node),
            Type::Any => Data::read(node, reader).map(|_| with_numbers(node)),
        }
    }

    /// One value stands for a list of one, and `"a,b"` for a list of two names.
    fn list(&mut self, item: &Type, node: &Node) -> Option<Value> {
        let values: Vec<Option<Value>> = match &node.json {
            Json::Array(items) => items.iter().map(|node| self.value(item, node)).collect(),
            Json::Text(text) if !matches!(item, Type::Formula | Type::Condition) => {
                let parts = text.split(',').map(str::trim).filter(|part| !part.is_empty());
                let part = |part: &str| Node { json: Json::Text(part.into()), span: node.span.narrowed_to(part) };
                parts.map(|text| self.value(item, &part(text))).collect()
            }
            // Lua's empty table is both.
            Json::Object(members) if members.is_empty() && !matches!(item, Type::Object(_)) => Vec::new(),
            _ => vec![self.value(item, node)],
        };
        values.into_iter().collect()
    }

    fn map(&mut self, key: &Type, value: &Type, node: &Node) -> Option<Value> {
        if !node.is_object() {
            let error = self.reader.mismatch("an object", node);
            return self.reader.report(error.with_hint(format!("write it as {{ \"{key}\": {value}, ... }}")));
        }
        let mut map = Map::new();
        let mut is_sound = true;
        for member in node.members().iter().filter(|member| !matches!(member.value.json, Json::Null)) {
            let name = self.value(key, &Node { json: Json::Text(member.key.clone()), span: member.key_span.clone() });
            match name.zip(self.value(value, &member.value)) {
                Some((Value::String(name), value)) => _ = map.insert(name, value),
                Some((number, value)) => _ = map.insert(number.to_string(), value),
                None => is_sound = false,
            }
        }
        is_sound.then_some(map.into())
    }

    fn object(&mut self, object: &Object, node: &Node) -> Option<Value> {
        let alone = match object.short_form() {
            _ if node.is_object() => None,
            Some(only) if node.word().is_some() => Some([Member::new(only.name(), node.span.clone(), node.clone())]),
            _ => {
                let keys: Vec<String> =
                    object.keys.iter().take(3).map(|key| format!("\"{}\": ...", key.name())).collect();
                let hint = format!("write it as {{ {} }}", keys.join(", "));
                return self.reader.report(self.reader.mismatch("an object", node).with_hint(hint));
            }
        };
        let members = alone.as_ref().map_or(node.members(), |alone| alone);
        let mut map = Map::new();
        let mut is_sound = true;
        for key in object.keys.iter() {
            let value = match find_given(key, members, self.reader) {
                Some(given) => self.named(key.name(), &key.takes, &given.value),
                None if key.required => self.reader.report(key.missing().at(&node.span)),
                None => Some(key.default.clone()),
            };
            is_sound &= value.is_some();
            map.extend(value.filter(|value| !value.is_null()).map(|value| (key.name().to_string(), value)));
        }
        for other in members.iter().filter(|member| !object.keys.iter().any(|key| key.answers_to(&member.folded))) {
            self.warn_of_near_miss(other, &object.keys);
            map.insert(other.key.to_string(), with_numbers(&other.value));
        }
        is_sound.then_some(map.into())
    }

    /// Warns of a member that none of `keys` answers to, if it is close to one.
    pub fn warn_of_near_miss(&mut self, member: &Member, keys: &[Key]) {
        let names = keys.iter().flat_map(|key| &key.names).map(Id::as_str);
        if let Some(meant) = near_miss(&member.key, names).filter(|_| !member.key.starts_with(['$', '_'])) {
            let warning = Diagnostic::warning(format!("unknown key `{}`", member.key));
            self.reader.diagnostics.push(warning.suggest(Some(meant)).at(&member.key_span));
        }
    }
}

impl Key {
    /// The error for leaving out a required key. It has no place.
    pub fn missing(&self) -> Diagnostic {
        let hint = format!("add it, of the type `{}`. {}", self.takes, self.doc);
        Diagnostic::error(format!("`{}` is missing", self.name())).with_hint(hint.trim_end())
    }
}

fn plain<T: Field>(node: &Node, reader: &mut Reader<'_>) -> Option<Value> {
    T::read(node, reader).map(|value| value.write())
}

/// Untyped JSON as a script gets it, with `"25%"` as a number, and with its keys in their order.
fn with_numbers(node: &Node) -> Value {
    match &node.json {
        Json::Array(items) => items.iter().map(with_numbers).collect(),
        Json::Object(members) => {
            members.iter().map(|member| (member.key.as_str(), with_numbers(&member.value))).collect()
        }
        _ => Data::from_node(node).to_json(),
    }
}

fn number(Numeric { is_whole, takes_percent, min, max }: Numeric, node: &Node, reader: &mut Reader<'_>) -> Option<f64> {
    let number = match (is_whole, takes_percent) {
        (true, _) => f64::from(i32::read(node, reader)?),
        (false, true) => Fraction::read(node, reader)?.0,
        (false, false) if min == Some(0.0) => Amount::read(node, reader)?.0,
        (false, false) => f64::read(node, reader)?,
    };
    let wanted = match (min, max) {
        _ if min.is_none_or(|min| number >= min) && max.is_none_or(|max| number <= max) => return Some(number),
        (Some(min), Some(max)) => format!("a number from {} to {}", number_text(min), number_text(max)),
        (Some(min), None) => format!("a number from {} up", number_text(min)),
        (None, max) => format!("a number up to {}", number_text(max.unwrap_or_default())),
    };
    reader.report(reader.mismatch(&wanted, node).with_hint("write one within those bounds"))
}

fn choice(choices: &[Vec<Id>], node: &Node, reader: &mut Reader<'_>) -> Option<Value> {
    let word = Id::read(node, reader)?;
    let is_meant = |name: &Id| name.len() > 1 && fold_key(name) == fold_key(&word);
    let exact = choices.iter().find(|names| names.contains(&word));
    if let Some(names) = exact.or_else(|| choices.iter().find(|names| names.iter().any(is_meant))) {
        return Some(names[0].write());
    }
    let names = || choices.iter().map(|names| names[0].as_str());
    reader
        .report(reader.mismatch(&one_of(names()), node).suggest(nearest(&word, names())).or_hint("write one of those"))
}

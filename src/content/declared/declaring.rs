//! Reads declarations of keys. What is wrong with one is only a warning, and the key then takes anything.

use serde_json::Value;

use super::{FormerIds, Key, Keys, Numeric, Object, Reading, Type};
use crate::content::{Field, Json, Kind, Member, Node, Reader, Shape, fold_key};
use crate::diagnostic::one_of;
use crate::expr::number_text;
use crate::source::Span;
use crate::{Diagnostic, Id};

/// This also bounds how deeply a type nests.
const LONGEST_TYPE: usize = 2_000;
const DEEPEST_TYPE: usize = 8;
pub(crate) const TYPE_WORDS: [&str; 10] =
    ["boolean", "integer", "number", "amount", "text", "formula", "stat", "damage_type", "object", "any"];

record! {
    /// One key that a mod declares. Its `Type` alone may stand for it.
    KeyDeclaration {
        /// What the key takes, such as `number`, `buff[]`, `ally|enemy` or `map<stat, number>`. A final `?` makes it optional.
        "Type" notation: Option<Id>,
        /// Its value when it is left out.
        "Default" default: Option<Written>,
        /// What it means, for tooltips and forms.
        "Doc" | "Description" doc: Option<Id>,
        /// Other names that it may be given under.
        "Aliases" aliases: Vec<Id>,
        /// The least that a number may be.
        "Min" min: Option<f64>,
        /// The most that a number may be.
        "Max" max: Option<f64>,
        /// The keys of the `object` in its type.
        "Keys" keys: Option<Written>,
    }
}

/// A value that is read later, once its type is known.
#[derive(Clone, Debug)]
pub(crate) struct Written(Node);

impl Field for Written {
    fn read(node: &Node, _: &mut Reader<'_>) -> Option<Self> {
        Some(Written(node.clone()))
    }

    fn write(&self) -> Value {
        self.0.to_value()
    }

    fn shape() -> Shape {
        Shape::Any
    }
}

pub(crate) struct Declaring<'r, 'a> {
    /// Gathers the problems, and the ids that defaults name.
    pub reader: &'r mut Reader<'a>,
    /// The kinds that are not the engine's.
    pub other_kinds: &'r [Id],
    pub former_ids: &'r FormerIds,
}

/// What the word `object` and the numbers in one type stand for.
struct Parts<'a> {
    object: Option<Object>,
    declared: &'a KeyDeclaration,
    span: &'a Span,
}

impl Declaring<'_, '_> {
    /// Reads an object that has a declaration under each key.
    pub fn keys(&mut self, node: &Node) -> Keys {
        if !node.is_object() {
            let warning = Diagnostic::warning(format!("`Keys` takes an object, not {}", node.described()));
            self.warn(warning.with_hint("write it as { \"Power\": \"integer\" }"), &node.span);
        }
        let mut keys: Vec<Key> = Vec::new();
        for member in node.members() {
            let key = self.key(member);
            match keys.iter().find(|earlier| key.folded.iter().any(|name| earlier.answers_to(name))) {
                Some(earlier) => {
                    let warning = Diagnostic::warning(format!("`{}` is one key with `{}`", key.name(), earlier.name()));
                    self.warn(warning.with_hint("rename one; letter case and `_` do not count"), &member.key_span);
                }
                None => keys.push(key),
            }
        }
        keys.into()
    }

    pub fn key(&mut self, member: &Member) -> Key {
        let first_problem = self.reader.diagnostics.len();
        let node = &member.value;
        let declared = match &node.json {
            Json::Text(notation) => KeyDeclaration { notation: Some(notation.clone()), ..KeyDeclaration::default() },
            _ => KeyDeclaration::read(node, self.reader).unwrap_or_default(),
        };
        let object = declared.keys.as_ref().map(|keys| Object { record: None, keys: self.keys(&keys.0) });
        let notation = declared.notation.as_deref().unwrap_or(if object.is_some() { "object" } else { "any?" }).trim();
        let parts = Parts { object, declared: &declared, span: &node.get("type").unwrap_or(node).span };
        let parsed = self.notation(notation.trim_end_matches('?'), &parts);
        let is_optional = notation.ends_with('?') || parsed.is_none();
        let takes = parsed.unwrap_or(Type::Any);
        self.warn_of_idle_parts(&takes, &declared, node);

        let mut reading = Reading { reader: self.reader, former_ids: self.former_ids };
        let default = match (&declared.default, &takes) {
            // A number from a script has no text of its own to be read as a word.
            (Some(Written(Node { json: Json::Number(number), .. })), Type::Text | Type::Formula) => {
                number_text(*number).into()
            }
            (Some(default), _) => reading.named(&member.key, &takes, &default.0).unwrap_or_default(),
            (None, Type::List(_)) => Value::Array(Vec::new()),
            (None, Type::Map(..)) => Value::Object(serde_json::Map::new()),
            (None, _) => Value::Null,
        };
        for problem in &mut self.reader.diagnostics[first_problem..] {
            *problem = problem.clone().into_warning();
        }
        let names: Vec<Id> = std::iter::once(member.key.clone()).chain(declared.aliases).collect();
        Key {
            folded: names.iter().map(|name| fold_key(name)).collect(),
            names,
            doc: declared.doc.unwrap_or_default().to_string(),
            required: !is_optional && declared.default.is_none() && default.is_null(),
            takes,
            default,
            section: None,
            needs: None,
            span: Some(member.key_span.clone()),
        }
    }

    fn notation(&mut self, text: &str, parts: &Parts<'_>) -> Option<Type> {
        if text.len() > LONGEST_TYPE || text.matches(['<', '[']).count() > DEEPEST_TYPE {
            let message = format!("a type has at most {LONGEST_TYPE} bytes, and {DEEPEST_TYPE} lists and maps");
            self.warn(Diagnostic::warning(message).with_hint("make a kind of a part of it"), parts.span);
            return None;
        }
        let text = text.trim();
        let within = |head: &str| text.strip_prefix(head)?.trim_start().strip_prefix('<')?.strip_suffix('>');
        if let Some(item) = text.strip_suffix("[]").or_else(|| within("list")) {
            return Some(Type::List(Box::new(self.notation(item, parts)?)));
        }
        if let Some(both) = within("map") {
            let (key, value) = both.split_once(',').unwrap_or(("text", both));
            return self.map(key, value, parts);
        }
        if let Some(kinds) = within("id") {
            let kinds = kinds.split('|').map(|kind| self.kind(kind.trim(), &[], parts.span));
            return kinds.collect::<Option<_>>().map(Type::Reference);
        }
        if text.contains('|') {
            return Some(Type::Choice(text.split('|').map(|choice| vec![choice.trim().into()]).collect()));
        }
        self.word(text, parts)
    }

    fn map(&mut self, key: &str, value: &str, parts: &Parts<'_>) -> Option<Type> {
        let unbounded = Parts { object: None, declared: &KeyDeclaration::default(), span: parts.span };
        let key = self.notation(key, &unbounded)?;
        if matches!(key, Type::List(_) | Type::Map(..) | Type::Any | Type::Bool | Type::Formula) {
            let warning = Diagnostic::warning(format!("the keys of a map cannot be `{key}`"));
            self.warn(warning.with_hint("they are texts, numbers, stats, choices or ids"), parts.span);
            return None;
        }
        Some(Type::Map(Box::new(key), Box::new(self.notation(value, parts)?)))
    }

    fn word(&mut self, word: &str, parts: &Parts<'_>) -> Option<Type> {
        let number = Numeric { min: parts.declared.min, max: parts.declared.max, ..Numeric::default() };
        Some(match word {
            "boolean" => Type::Bool,
            "integer" => Type::Number(Numeric { is_whole: true, ..number }),
            "number" => Type::Number(Numeric { takes_percent: true, ..number }),
            "amount" => {
                Type::Number(Numeric { min: number.min.or(Some(0.0)), max: number.max.or(Some(1e12)), ..number })
            }
            "text" | "string" => Type::Text,
            "formula" => Type::Formula,
            "stat" => Type::Stat,
            "damage_type" => Type::Damage,
            "any" => Type::Any,
            "object" if parts.object.is_none() => {
                let warning = Diagnostic::warning("this `object` has no `Keys`");
                self.warn(warning.with_hint("declare them beside `Type`, or write `any`"), parts.span);
                return None;
            }
            "object" => Type::Object(parts.object.clone()?),
            _ => Type::Reference([self.kind(word, &TYPE_WORDS, parts.span)?].into()),
        })
    }

    /// A kind's own name. `also` are the other words that could have stood here.
    fn kind(&mut self, word: &str, also: &[&'static str], span: &Span) -> Option<Id> {
        let name = Kind::own_name(word);
        if Kind::named(&name).is_some() || self.other_kinds.contains(&name) && !word.contains(['<', '>', '[', ']']) {
            return Some(name);
        }
        let kinds = Kind::KNOWN.into_iter().map(|kind| kind.name()).chain(self.other_kinds.iter().map(Id::as_str));
        let unknown = Diagnostic::unknown("type", word, kinds.chain(also.iter().copied())).into_warning();
        let hint = format!("write the name of a kind, choices such as `a|b`, {}", one_of(TYPE_WORDS));
        self.warn(unknown.or_hint(hint), &span.narrowed_to(word));
        None
    }

    /// A part of a declaration that is accepted has its effect.
    fn warn_of_idle_parts(&mut self, takes: &Type, declared: &KeyDeclaration, node: &Node) {
        let mut innermost = takes;
        while let Type::List(inner) | Type::Map(_, inner) = innermost {
            innermost = inner;
        }
        let has_bounds = declared.min.or(declared.max).is_some();
        let message = match innermost {
            Type::Number(Numeric { min: Some(min), max: Some(max), .. }) if min > max => "`Min` is above `Max`",
            Type::Any if declared.notation.is_some() => return,
            _ if has_bounds && !matches!(innermost, Type::Number(_)) => "`Min` and `Max` are only for numbers",
            _ if declared.keys.is_some() && !matches!(innermost, Type::Object(_)) => "`Keys` are only for an `object`",
            _ => return,
        };
        self.warn(Diagnostic::warning(message).with_hint("correct it, or remove it"), &node.span);
    }

    fn warn(&mut self, warning: Diagnostic, span: &Span) {
        self.reader.diagnostics.push(warning.at(span));
    }
}

//! A JSON tree in which every key and value knows where it was written.

use serde_json::Value;

use super::number_json;
use crate::Id;
use crate::source::Span;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub json: Json,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Json {
    Null,
    Bool(bool),
    Number(f64),
    Text(Id),
    Array(Vec<Node>),
    Object(Vec<Member>),
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub key: Id,
    /// The key as [`fold_key`] gives it.
    pub folded: Id,
    pub key_span: Span,
    pub value: Node,
}

impl Member {
    pub fn new(key: &str, key_span: Span, value: Node) -> Member {
        Member { key: key.into(), folded: fold_key(key), key_span, value }
    }

    /// A member that the engine supplies, placed at what it was worked out from.
    pub fn implied(key: &str, json: Json, span: &Span) -> Member {
        Member::new(key, span.clone(), Node { json, span: span.clone() })
    }
}

impl Node {
    /// A value that the engine has worked out, with every part placed at what it was worked out from.
    pub fn of(value: &Value, span: &Span) -> Node {
        let json = match value {
            Value::Null => Json::Null,
            Value::Bool(truth) => Json::Bool(*truth),
            Value::Number(number) => Json::Number(number.as_f64().unwrap_or_default()),
            Value::String(text) => Json::Text(text.as_str().into()),
            Value::Array(items) => Json::Array(items.iter().map(|item| Node::of(item, span)).collect()),
            Value::Object(map) => Json::Object(
                map.iter().map(|(key, value)| Member::new(key, span.clone(), Node::of(value, span))).collect(),
            ),
        };
        Node { json, span: span.clone() }
    }

    pub fn members(&self) -> &[Member] {
        match &self.json {
            Json::Object(members) => members,
            _ => &[],
        }
    }

    /// The value under a key, which is given folded.
    pub fn get(&self, folded: &str) -> Option<&Node> {
        self.members().iter().find(|member| member.folded == folded).map(|member| &member.value)
    }

    pub fn is_object(&self) -> bool {
        matches!(self.json, Json::Object(_))
    }

    pub fn text(&self) -> Option<&str> {
        match &self.json {
            Json::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A text, or a number as it was written.
    pub fn word(&self) -> Option<&str> {
        match &self.json {
            Json::Number(_) => Some(self.span.text()),
            _ => self.text().map(str::trim),
        }
    }

    /// The value as a message names it.
    pub fn described(&self) -> String {
        match &self.json {
            Json::Null => "null".to_owned(),
            Json::Bool(truth) => format!("`{truth}`"),
            Json::Number(number) => format!("the number {number}"),
            Json::Text(text) => format!("the text \"{}\"", &text[..text.floor_char_boundary(40)]),
            Json::Array(_) => "a list".to_owned(),
            Json::Object(_) => "an object".to_owned(),
        }
    }

    pub fn to_value(&self) -> Value {
        match &self.json {
            Json::Null => Value::Null,
            Json::Bool(truth) => Value::Bool(*truth),
            Json::Number(number) => number_json(*number),
            Json::Text(text) => text.as_str().into(),
            Json::Array(items) => items.iter().map(Node::to_value).collect(),
            Json::Object(members) => members.iter().map(|m| (m.key.to_string(), m.value.to_value())).collect(),
        }
    }

    /// The first key, at any depth, that its object already has, and that earlier key.
    pub fn repeated_key(&self) -> Option<(&Member, &Member)> {
        match &self.json {
            Json::Array(items) => items.iter().find_map(Node::repeated_key),
            Json::Object(members) => {
                let mut sorted: Vec<&Member> = members.iter().collect();
                sorted.sort_by_key(|member| &member.key);
                let here = sorted.windows(2).find(|pair| pair[0].key == pair[1].key).map(|pair| (pair[1], pair[0]));
                here.or_else(|| members.iter().find_map(|member| member.value.repeated_key()))
            }
            _ => None,
        }
    }
}

/// One spelling for all the ways to write a key or a choice: any case, any separators, either side of the Atlantic.
pub(crate) fn fold_key(key: &str) -> Id {
    let may_be_british = |letters: &[u8]| letters.windows(3).any(|three| three == b"our" || three == b"efe");
    // Most keys are one short word, which needs no memory of its own.
    let mut buffer = [0; 24];
    if let Some(word) = buffer.get_mut(..key.len()).filter(|_| key.bytes().all(|byte| byte.is_ascii_alphanumeric())) {
        word.copy_from_slice(key.as_bytes());
        word.make_ascii_lowercase();
        if let Some(word) = std::str::from_utf8(word).ok().filter(|word| !may_be_british(word.as_bytes())) {
            return word.into();
        }
    }
    let mut folded = String::with_capacity(key.len());
    for c in key.chars().filter(|c| !matches!(c, '_' | '-' | ' ')) {
        if c.is_ascii() { folded.push(c.to_ascii_lowercase()) } else { folded.extend(c.to_lowercase()) }
    }
    if !may_be_british(folded.as_bytes()) {
        return folded.into();
    }
    folded.replace("behaviour", "behavior").replace("armour", "armor").replace("defence", "defense").into()
}

/// `Combat Medkit` and `CombatMedkit` as `combat_medkit`.
pub(crate) fn snake_case(name: &str) -> String {
    let (mut snake, mut previous) = (String::new(), ' ');
    for c in name.chars().filter(|c| !matches!(c, '\'' | '’')) {
        if c.is_alphanumeric() {
            if !snake.is_empty() && (!previous.is_alphanumeric() || previous.is_lowercase() && c.is_uppercase()) {
                snake.push('_');
            }
            snake.extend(c.to_lowercase());
        }
        previous = c;
    }
    snake
}

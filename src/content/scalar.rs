//! The value types that records are made of, each read as leniently as is unambiguous.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use serde_json::Value;

use super::{Content, Data, Field, Json, Kind, Node, Reader, Setting, Shape, Target, number_json};
use crate::Id;
use crate::expr::{Expr, parse_number};
use crate::limits::size;
use crate::source::{SourceFile, Span};

/// Implements [`Field`] from a shape, a way to read and a way to write.
macro_rules! field {
    ($type:ty, $shape:expr, |$node:ident, $reader:ident| $read:expr, |$value:ident| $write:expr) => {
        impl Field for $type {
            fn read($node: &Node, $reader: &mut Reader<'_>) -> Option<Self> {
                $read
            }

            fn write(&self) -> Value {
                let $value = self;
                $write
            }

            fn shape() -> Shape {
                $shape
            }
        }
    };
}

/// A number, perhaps in quotes. `per_cent` is what a trailing `%` divides by, where one is allowed.
fn number(node: &Node, reader: &mut Reader<'_>, wanted: &str, per_cent: Option<f64>) -> Option<f64> {
    let text = node.text().unwrap_or_default().trim();
    let read = match (&node.json, text.strip_suffix('%').zip(per_cent)) {
        (Json::Number(number), _) => Some(*number),
        (_, Some((digits, divisor))) => parse_number(digits).map(|number| number / divisor),
        _ => parse_number(text),
    };
    read.or_else(|| {
        let grouped =
            text.contains([',', ' ', '\u{A0}', '\u{202F}', '\'', '_']) && text.contains(|c: char| c.is_ascii_digit());
        let hint = if grouped {
            "write digits with a decimal point and no separators, as in 1234.5"
        } else {
            "write digits, as in 12"
        };
        reader.report(reader.mismatch(wanted, node).with_hint(hint))
    })
}

fn whole<T: TryFrom<i64>>(node: &Node, reader: &mut Reader<'_>, wanted: &str) -> Option<T> {
    let number = number(node, reader, wanted, None)?;
    let whole = (number.fract() == 0.0).then(|| T::try_from(number as i64).ok()).flatten();
    whole.or_else(|| {
        reader.report(reader.mismatch(wanted, node).with_hint("write one such as 3, of at most nine digits"))
    })
}

fn truth(node: &Node, reader: &mut Reader<'_>) -> Option<bool> {
    match (&node.json, node.word().map(str::to_lowercase).as_deref()) {
        (Json::Bool(truth), _) => Some(*truth),
        (_, Some("true" | "yes" | "on" | "1")) => Some(true),
        (_, Some("false" | "no" | "off" | "0")) => Some(false),
        _ => reader.report(reader.mismatch("`true` or `false`", node).with_hint("write one of those, without quotes")),
    }
}

fn word<'a>(node: &'a Node, reader: &mut Reader<'_>) -> Option<&'a str> {
    node.word().or_else(|| reader.report(reader.mismatch("a text", node).with_hint("write it in double quotes")))
}

fn link(node: &Node, reader: &mut Reader<'_>, target: Target) -> Option<Id> {
    let id = word(node, reader)?.into();
    reader.link(target, &id, &node.span);
    Some(id)
}

field!(bool, Shape::Bool, |node, reader| truth(node, reader), |value| (*value).into());
field!(f64, Shape::Number, |node, reader| number(node, reader, "a number", None), |value| number_json(*value));
field!(i32, Shape::Whole { signed: true }, |node, reader| whole(node, reader, "a whole number"), |value| (*value)
    .into());
field!(u32, Shape::Whole { signed: false }, |node, reader| whole(node, reader, "a whole number from 0 up"), |value| {
    (*value).into()
});
field!(Id, Shape::Text, |node, reader| word(node, reader).map(Id::from), |value| value.as_str().into());

/// A share: `0.25` or `"25%"`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fraction(pub f64);
field!(
    Fraction,
    Shape::Fraction,
    |node, reader| number(node, reader, "a number", Some(100.0)).map(Fraction),
    |value| number_json(value.0)
);

/// A number of percent: `5` or `"5%"`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Percent(pub f64);
field!(Percent, Shape::Fraction, |node, reader| number(node, reader, "a number", Some(1.0)).map(Percent), |value| {
    number_json(value.0)
});

/// A cost, a distance or a time: never negative.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Amount(pub f64);
field!(
    Amount,
    Shape::Number,
    |node, reader| match number(node, reader, "a number", None)? {
        amount if (0.0..=1e12).contains(&amount) => Some(Amount(amount)),
        _ => reader.report(reader.mismatch("a number from 0 to 10^12", node).with_hint("write 0 for none")),
    },
    |value| number_json(value.0)
);

#[derive(Clone, Debug, Default)]
pub(crate) struct Picture(pub Id);
field!(Picture, Shape::Picture, |node, reader| link(node, reader, Target::Picture).map(Picture), |value| value
    .0
    .write());

/// The name of a behaviour. It is looked up from the mod that wrote it, which a patch may make another mod.
#[derive(Clone, Debug)]
pub(crate) struct BehaviorRef {
    pub name: Id,
    pub span: Span,
}
field!(
    BehaviorRef,
    Shape::Behavior,
    |node, reader| link(node, reader, Target::Behavior).map(|name| BehaviorRef { name, span: node.span.clone() }),
    |value| value.name.write()
);

field!(
    Data,
    Shape::Any,
    |node, reader| match Data::from_node(node) {
        data if data.weight() <= reader.limits.script_data_bytes => Some(data),
        _ => {
            let wanted = format!("at most the limit of {} of data", size(reader.limits.script_data_bytes));
            reader.report(reader.mismatch(&wanted, node).with_hint("move large tables into a module under `lib/`"))
        }
    },
    |value| value.to_json()
);

/// The id of an item of kind `T`, which may or may not be defined.
pub(crate) struct Ref<T>(pub Id, PhantomData<fn() -> T>);

impl<T> Ref<T> {
    pub fn new(id: Id) -> Ref<T> {
        Ref(id, PhantomData)
    }
}

impl<T: Content> Field for Ref<T> {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        link(node, reader, Target::Item(T::KIND)).map(Ref::new)
    }

    fn write(&self) -> Value {
        self.0.write()
    }

    fn shape() -> Shape {
        Shape::Reference(T::KIND)
    }
}

impl<T> Clone for Ref<T> {
    fn clone(&self) -> Self {
        Ref::new(self.0.clone())
    }
}

impl<T> Default for Ref<T> {
    fn default() -> Self {
        Ref::new(Id::default())
    }
}

impl<T> fmt::Debug for Ref<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T> Deref for Ref<T> {
    type Target = Id;

    fn deref(&self) -> &Id {
        &self.0
    }
}

/// A number to be rolled: an expression, or the id of a named one.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    pub written: Id,
    pub expr: Arc<Expr>,
}

impl Formula {
    /// One of the engine's own defaults.
    pub fn builtin(text: &str) -> Formula {
        let span = SourceFile::loose("<default>", text).whole();
        let expr = Expr::parse(text, &span, &crate::Limits::default()).expect("the default formulas are valid");
        Formula { written: text.into(), expr: Arc::new(expr) }
    }
}

fn expression(node: &Node, reader: &mut Reader<'_>, setting: Setting) -> Option<Arc<Expr>> {
    let text = if matches!(node.json, Json::Bool(_)) { node.span.text() } else { word(node, reader)? };
    match Expr::parse_with_words(text, &node.span, reader.limits, reader.die_like_stats) {
        Ok(expr) => {
            let expr = Arc::new(expr);
            reader.expressions.push((expr.clone(), setting));
            Some(expr)
        }
        Err(error) => reader.report(error),
    }
}

fn formula(node: &Node, reader: &mut Reader<'_>) -> Option<Formula> {
    let (written, mut source, formulas) = (Id::from(word(node, reader)?), node, reader.formulas);
    for depth in 0.. {
        let Some((id, named)) = source.text().and_then(|text| formulas.get_key_value(text.trim())) else { break };
        // A formula may be named like the one stat that it reads.
        if named.text() == source.text() {
            source = named;
            break;
        }
        if depth == reader.limits.nesting {
            let error = crate::Diagnostic::error(format!("the formula `{written}` is defined by itself"));
            return reader
                .report(error.with_hint("give one of the formulas in the circle a real expression").at(&node.span));
        }
        reader.link(Target::Item(Kind::Formula), id, &node.span);
        source = named;
    }
    let expr = expression(source, reader, Setting::Formula)?;
    Some(Formula { written, expr: with_formulas_inlined(expr, reader)? })
}

fn with_formulas_inlined(expr: Arc<Expr>, reader: &mut Reader<'_>) -> Option<Arc<Expr>> {
    let Some(formulas) = reader.inline_formulas else { return Some(expr) };
    let named = expr.formulas_named(formulas);
    if named.is_empty() {
        return Some(expr);
    }
    for name in named {
        reader.link(Target::Item(Kind::Formula), &name.whole, &expr.span.narrowed_to(&name.whole));
    }
    match Expr::clone(&expr).inlined(formulas, reader.limits, reader.die_like_stats) {
        Ok(inlined) => Some(Arc::new(inlined)),
        Err(error) => reader.report(error),
    }
}
field!(Formula, Shape::Formula, |node, reader| formula(node, reader), |value| value.written.write());

/// A formula that gives the same number each time, and so can be worked out whenever it is needed.
#[derive(Clone, Debug)]
pub(crate) struct Arithmetic(pub Formula);
field!(
    Arithmetic,
    Shape::Formula,
    |node, reader| match formula(node, reader)? {
        formula if formula.expr.is_arithmetic() => Some(Arithmetic(formula)),
        _ => reader.report(
            reader.mismatch("a formula without dice or chance", node).with_hint("use numbers, stats, `min` and `max`")
        ),
    },
    |value| value.0.write()
);

/// What an ability takes of a resource.
#[derive(Clone, Debug)]
pub(crate) enum Cost {
    Fixed(f64),
    /// Whatever is left, be it nothing.
    All,
    Computed(Arithmetic),
}
field!(
    Cost,
    Shape::Formula,
    |node, reader| match node.word() {
        Some(word) if word.trim().eq_ignore_ascii_case("all") => Some(Cost::All),
        Some(word) if parse_number(word).is_some() => Amount::read(node, reader).map(|amount| Cost::Fixed(amount.0)),
        _ => Arithmetic::read(node, reader).map(Cost::Computed),
    },
    |value| match value {
        Cost::Fixed(amount) => number_json(*amount),
        Cost::All => "all".into(),
        Cost::Computed(formula) => formula.write(),
    }
);

/// An object whose keys are the ids of resources.
#[derive(Clone, Debug)]
pub(crate) struct ByResource<T>(pub Vec<(Id, T)>);

impl<T> Default for ByResource<T> {
    fn default() -> Self {
        ByResource(Vec::new())
    }
}

impl<T: Field> Field for ByResource<T> {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        for member in node.members() {
            reader.link(Target::Item(Kind::Resource), &super::stat_code(&member.key), &member.key_span);
        }
        Named::read(node, reader).map(|named| ByResource(named.0))
    }

    fn write(&self) -> Value {
        Value::Object(self.0.iter().map(|(name, value)| (name.to_string(), value.write())).collect())
    }

    fn shape() -> Shape {
        Named::<T>::shape()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Condition(pub Arc<Expr>);
field!(
    Condition,
    Shape::Condition,
    |node, reader| expression(node, reader, Setting::Condition).map(Condition),
    |value| value.0.text.as_str().into()
);

impl<T: Field> Field for Option<T> {
    /// An empty text, as forms and spreadsheets leave one, is the same as no value.
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        if node.word() == Some("") { Some(None) } else { T::read(node, reader).map(Some) }
    }

    fn write(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::write)
    }

    fn shape() -> Shape {
        T::shape()
    }
}

impl<T: Field> Field for Vec<T> {
    /// One value stands for a list of one, and `"a,b"` for a list of two names.
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        match &node.json {
            Json::Array(items) => Some(items.iter().filter_map(|item| T::read(item, reader)).collect()),
            Json::Text(text) if !matches!(T::shape(), Shape::Condition | Shape::Formula) => {
                let parts = text.split(',').map(str::trim).filter(|part| !part.is_empty());
                let part = |part: &str| Node { json: Json::Text(part.into()), span: node.span.narrowed_to(part) };
                Some(parts.filter_map(|text| T::read(&part(text), reader)).collect())
            }
            _ => T::read(node, reader).map(|only| vec![only]),
        }
    }

    fn write(&self) -> Value {
        self.iter().map(T::write).collect()
    }

    fn shape() -> Shape {
        Shape::List(Box::new(T::shape()))
    }
}

/// An object whose keys are names that a mod chooses.
#[derive(Clone, Debug)]
pub(crate) struct Named<T>(pub Vec<(Id, T)>);

impl<T> Named<T> {
    /// Matches names as keys are matched.
    pub fn get(&self, name: &str) -> Option<&T> {
        let exact = self.0.iter().find(|(key, _)| key == name);
        let folded = || self.0.iter().find(|(key, _)| super::fold_key(key) == super::fold_key(name));
        exact.or_else(folded).map(|(_, value)| value)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Named(Vec::new())
    }
}

impl<T: Field> Field for Named<T> {
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        if !node.is_object() {
            return reader.report(reader.mismatch("an object", node).with_hint("write it as { \"name\": ... }"));
        }
        let entries = node.members().iter().filter_map(|m| Some((m.key.clone(), T::read(&m.value, reader)?)));
        Some(Named(entries.collect()))
    }

    fn write(&self) -> Value {
        Value::Object(self.0.iter().map(|(name, value)| (name.to_string(), value.write())).collect())
    }

    fn shape() -> Shape {
        Shape::Map(Box::new(T::shape()))
    }
}

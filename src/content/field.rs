//! How JSON becomes a typed record.
//!
//! A record is declared once, with [`record!`]. Reading it, writing it back, the JSON Schema, the reference
//! docs and the workbench's forms all follow from that declaration.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::{Json, Kind, Member, Node, fold_key};
use crate::diagnostic::{near_miss, nearest, one_of};
use crate::expr::Expr;
use crate::source::Span;
use crate::{Diagnostic, Id, Limits};

/// A type that a JSON value can be read as.
pub(crate) trait Field: Sized {
    /// `None` once the reader has been told what is wrong.
    fn read(node: &Node, reader: &mut Reader<'_>) -> Option<Self>;
    fn write(&self) -> Value;
    fn shape() -> Shape;
}

/// A JSON object with known keys.
pub(crate) trait Record: Default {
    fn fields() -> &'static [FieldInfo];
    fn read_field(&mut self, index: usize, node: &Node, reader: &mut Reader<'_>);
    fn write_fields(&self, map: &mut Map<String, Value>);
    /// The value of one field or other member, by its folded key.
    fn field(&self, folded: &Id) -> Option<Value>;
    /// The members that are no field, kept for hosts and scripts.
    fn extra(&mut self) -> &mut Vec<Member>;
    /// Checks that concern several fields.
    fn finish(&mut self, node: &Node, reader: &mut Reader<'_>);
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Bool,
    Whole {
        signed: bool,
    },
    Number,
    /// A number that may be written as a percentage.
    Fraction,
    Text,
    Formula,
    Condition,
    Stat,
    Behavior,
    Picture,
    Reference(Kind),
    /// Each choice with its other spellings.
    Choice(&'static [&'static [&'static str]]),
    List(Box<Shape>),
    Map(Box<Shape>),
    Record(&'static str, &'static [FieldInfo]),
    Any,
}

#[derive(Debug)]
pub(crate) struct FieldInfo {
    /// The key, then its other names.
    pub keys: &'static [&'static str],
    pub folded: Vec<Id>,
    pub doc: String,
    pub shape: Shape,
    pub default: Value,
    pub required: bool,
    /// The heading that this field and those after it stand under.
    pub section: Option<&'static str>,
    /// The key of the switch without which this field does nothing.
    pub needs: Option<&'static str>,
    /// Whether a mod may have used this key for data of its own before the engine gave it a meaning. What does not fit is
    /// then only a warning, and the key reads back as it was written.
    pub is_lenient: bool,
}

/// What a name in a definition refers to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Item(Kind),
    /// A definition of one of these kinds, which need not be the engine's.
    AnyOf(Arc<[Id]>),
    DamageType,
    Behavior,
    Picture,
    Stat,
}

impl Target {
    /// The names of the kinds that have what it refers to.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        let (own, others): (Option<Kind>, &[Id]) = match self {
            Target::Item(kind) => (Some(*kind).filter(|kind| *kind != Kind::Other), &[]),
            Target::Stat => (Some(Kind::Stat), &[]),
            Target::AnyOf(kinds) => (None, kinds),
            Target::DamageType | Target::Behavior | Target::Picture => (None, &[]),
        };
        own.into_iter().map(|kind| kind.name()).chain(others.iter().map(Id::as_str))
    }
}

/// A name in a definition, to be resolved when all mods have loaded.
#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub target: Target,
    pub id: Id,
    pub span: Span,
}

/// Where an expression is evaluated, which decides what its words may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    Formula,
    /// A formula under a [lenient](FieldInfo::is_lenient) key.
    LenientFormula,
    Condition,
}

/// Collects what reading one definition turns up.
pub(crate) struct Reader<'a> {
    pub limits: &'a Limits,
    /// The text of each named formula.
    pub formulas: &'a FxHashMap<Id, Node>,
    /// As [`Registry::die_like_stats`](super::Registry::die_like_stats).
    pub die_like_stats: &'a [Id],
    /// As [`Registry::inline_formulas`](super::Registry::inline_formulas).
    pub inline_formulas: Option<&'a FxHashMap<Id, Id>>,
    pub diagnostics: Vec<Diagnostic>,
    pub links: Vec<Link>,
    pub expressions: Vec<(Arc<Expr>, Setting)>,
    /// The key being read, for messages.
    pub key: Id,
}

impl<'a> Reader<'a> {
    pub fn new(limits: &'a Limits, formulas: &'a FxHashMap<Id, Node>) -> Reader<'a> {
        Reader {
            limits,
            formulas,
            die_like_stats: &[],
            inline_formulas: None,
            diagnostics: Vec::new(),
            links: Vec::new(),
            expressions: Vec::new(),
            key: Id::default(),
        }
    }

    pub fn failed(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    pub fn report<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        self.diagnostics.push(diagnostic);
        None
    }

    /// Reports something about one of the fields of `record`, under any of its names.
    pub fn report_on<R: Record>(&mut self, record: &Node, key: &str, diagnostic: Diagnostic) {
        let place = member_for::<R>(record, key).map_or(&record.span, |member| &member.value.span);
        self.diagnostics.push(diagnostic.at(place));
    }

    pub fn mismatch(&self, wanted: &str, node: &Node) -> Diagnostic {
        let subject = if self.key.is_empty() { "this".to_owned() } else { format!("`{}`", self.key) };
        Diagnostic::error(format!("{subject} takes {wanted}, not {}", node.described())).at(&node.span)
    }

    pub fn link(&mut self, target: Target, id: &Id, span: &Span) {
        self.links.push(Link { target, id: id.clone(), span: span.clone() });
    }

    /// Reads the members that `R` knows. The others are left in its `extra`.
    pub fn fill<R: Record>(&mut self, members: &[Member], whole: &Node) -> R {
        let (mut record, fields, outer) = (R::default(), R::fields(), self.key.clone());
        let mut given: Vec<(usize, &Member)> = Vec::with_capacity(members.len());
        for member in members {
            let Some(index) = fields.iter().position(|field| field.folded.contains(&member.folded)) else {
                record.extra().push(member.clone());
                continue;
            };
            if let Some((_, first)) = given.iter().find(|(earlier, _)| *earlier == index) {
                self.diagnostics.push(repeated_key(member, first));
            } else if !matches!(member.value.json, Json::Null) {
                given.push((index, member));
                self.key = fields[index].keys[0].into();
                if fields[index].is_lenient {
                    self.read_leniently(&mut record, index, member);
                } else {
                    record.read_field(index, &member.value, self);
                }
            }
        }
        self.key = outer;
        let is_given = |index: usize| given.iter().any(|(found, _)| *found == index);
        for (_, field) in fields.iter().enumerate().filter(|(index, field)| field.required && !is_given(*index)) {
            let error = Diagnostic::error(format!("`{}` is missing", field.keys[0]));
            self.diagnostics.push(error.with_hint(format!("add it. {}", field.doc)).at(&whole.span));
        }
        self.warn_of_idle_fields(&record, &given);
        record.finish(whole, self);
        record
    }

    fn read_leniently<R: Record>(&mut self, record: &mut R, index: usize, member: &Member) {
        record.extra().push(member.clone());
        let mut trial = Reader {
            diagnostics: Vec::new(),
            links: Vec::new(),
            expressions: Vec::new(),
            key: self.key.clone(),
            ..*self
        };
        R::default().read_field(index, &member.value, &mut trial);
        if trial.failed() {
            let note = format!("`{}` is kept as data, and has no effect", member.key);
            let warnings = trial.diagnostics.into_iter().map(|problem| problem.into_warning().with_note(&note));
            return self.diagnostics.extend(warnings);
        }
        let first = self.expressions.len();
        record.read_field(index, &member.value, self);
        for (_, setting) in &mut self.expressions[first..] {
            *setting = Setting::LenientFormula;
        }
    }

    /// A key that is accepted has its effect, so one whose switch is off is pointed out.
    fn warn_of_idle_fields<R: Record>(&mut self, record: &R, given: &[(usize, &Member)]) {
        for (field, member) in given.iter().map(|(index, member)| (&R::fields()[*index], member)) {
            let Some(switch) = field.needs else { continue };
            let is_on = |value: Value| !(value == false || value == 0 || value.as_array().is_some_and(Vec::is_empty));
            if !record.field(&fold_key(switch)).is_some_and(is_on)
                && record.field(&member.folded).is_some_and(|value| value != field.default)
            {
                let warning = Diagnostic::warning(format!("`{}` does nothing without `{switch}`", field.keys[0]));
                self.diagnostics
                    .push(warning.with_hint(format!("set `{switch}`, or remove this key")).at(&member.key_span));
            }
        }
    }

    /// Warns of each unknown key that is close to one of `known`.
    pub fn warn_of_near_misses(&mut self, extra: &[Member], known: &[&[FieldInfo]]) {
        let fields = || known.iter().flat_map(|fields| fields.iter());
        let is_known = |member: &Member| fields().any(|field| field.folded.contains(&member.folded));
        for member in extra.iter().filter(|member| !member.key.starts_with(['$', '_']) && !is_known(member)) {
            let keys = fields().flat_map(|field| field.keys.iter().copied());
            if let Some(meant) = near_miss(&member.key, keys) {
                let warning = Diagnostic::warning(format!("unknown key `{}`", member.key));
                self.diagnostics.push(warning.suggest(Some(meant)).at(&member.key_span));
            }
        }
    }

    pub fn nested<R: Record>(&mut self, node: &Node) -> Option<R> {
        // A record with one required field may be written as that field's value alone.
        let mut required = R::fields().iter().filter(|field| field.required);
        let alone = match (required.next(), required.next()) {
            _ if node.is_object() => None,
            (Some(only), None) if node.word().is_some() => {
                Some([Member::new(only.keys[0], node.span.clone(), node.clone())])
            }
            _ => return self.report(self.mismatch("an object", node).with_hint(example_of(R::fields()))),
        };
        let mut record: R = self.fill(alone.as_ref().map_or(node.members(), |alone| alone), node);
        self.warn_of_near_misses(record.extra(), &[R::fields()]);
        Some(record)
    }

    /// The position of the choice that `node` names, by any spelling or by number.
    pub fn choice(&mut self, node: &Node, choices: &[&[&'static str]]) -> Option<usize> {
        let word = node.word().unwrap_or_default();
        let same = |name: &&str| *name == word || name.len() > 1 && fold_key(name) == fold_key(word);
        let by_number =
            || word.parse::<f64>().ok().filter(|n| n.fract() == 0.0 && (0.0..choices.len() as f64).contains(n));
        choices.iter().position(|names| names.iter().any(same)).or_else(|| by_number().map(|n| n as usize)).or_else(
            || {
                let names = || choices.iter().map(|names| names[0]);
                let error = self.mismatch(&one_of(names()), node).suggest(nearest(word, names()));
                self.report(
                    error.or_hint(format!("write one of those names, or its number from 0 to {}", choices.len() - 1)),
                )
            },
        )
    }
}

pub(crate) fn repeated_key(again: &Member, first: &Member) -> Diagnostic {
    let spelling = if again.key == first.key { String::new() } else { format!(", as `{}`", first.key) };
    Diagnostic::error(format!("the key `{}` is given twice", again.key))
        .with_hint(format!("line {} has it too{spelling}; remove one of the two", first.key_span.line()))
        .at(&again.key_span)
}

fn member_for<'a, R: Record>(record: &'a Node, key: &str) -> Option<&'a Member> {
    let field = R::fields().iter().find(|field| field.keys[0] == key)?;
    record.members().iter().find(|member| field.folded.contains(&member.folded))
}

fn example_of(fields: &[FieldInfo]) -> String {
    let keys: Vec<String> = fields.iter().take(3).map(|field| format!("\"{}\": ...", field.keys[0])).collect();
    format!("write it as {{ {} }}", keys.join(", "))
}

/// Declares a struct that is read from a JSON object.
///
/// A field is `"Key" | "OtherName" name: Type = default`. Before it may stand `@"Section"`; after its keys `!`
/// if it is required, or `~` if it is [lenient](FieldInfo::is_lenient); and before its name `["Switch"]` if it does nothing unless that key is set.
macro_rules! record {
    (
        $(#[doc = $about:literal])*
        $name:ident $(checked by $check:ident)? {
            $(
                $(@ $section:literal)?
                $(#[doc = $doc:literal])+
                $($key:literal)|+ $(! $($required:lifetime)?)? $(~ $($lenient:lifetime)?)? $([$needs:literal])? $field:ident : $type:ty $(= $default:expr)?,
            )*
        }
    ) => {
        $(#[doc = $about])*
        #[derive(Clone, Debug)]
        pub(crate) struct $name {
            $($(#[doc = $doc])+ pub $field: $type,)*
            pub extra: Vec<$crate::content::Member>,
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: record!(@or $($default,)? Default::default()),)* extra: Vec::new() }
            }
        }

        impl $crate::content::Record for $name {
            fn fields() -> &'static [$crate::content::FieldInfo] {
                static FIELDS: std::sync::LazyLock<Vec<$crate::content::FieldInfo>> = std::sync::LazyLock::new(|| {
                    vec![$($crate::content::FieldInfo {
                        keys: &[$($key),+],
                        folded: vec![$($crate::content::fold_key($key)),+],
                        doc: concat!($($doc),+).trim().to_owned(),
                        shape: <$type as $crate::content::Field>::shape(),
                        default: $crate::content::Field::write(&$name::default().$field),
                        required: record!(@or $(true $($required)?,)? false),
                        is_lenient: record!(@or $(true $($lenient)?,)? false),
                        section: record!(@or $(Some($section),)? None),
                        needs: record!(@or $(Some($needs),)? None),
                    }),*]
                });
                &FIELDS
            }

            fn read_field(&mut self, index: usize, node: &$crate::content::Node, reader: &mut $crate::content::Reader<'_>) {
                type Read = fn(&mut $name, &$crate::content::Node, &mut $crate::content::Reader<'_>);
                const READERS: &[Read] = &[$(|record, node, reader| {
                    if let Some(value) = $crate::content::Field::read(node, reader) {
                        record.$field = value;
                    }
                }),*];
                READERS[index](self, node, reader);
            }

            fn write_fields(&self, map: &mut serde_json::Map<String, serde_json::Value>) {
                let fields: Vec<(&str, serde_json::Value)> =
                    vec![$(([$($key),+][0], $crate::content::Field::write(&self.$field))),*];
                let typed = fields.into_iter().zip(Self::fields()).filter(|((_, value), field)| !value.is_null() && !field.is_lenient);
                map.extend(typed.map(|((key, value), _)| (key.to_owned(), value)));
                map.extend(self.extra.iter().map(|member| (member.key.to_string(), member.value.to_value())));
            }

            fn field(&self, folded: &$crate::Id) -> Option<serde_json::Value> {
                const WRITERS: &[fn(&$name) -> serde_json::Value] = &[$(|record| $crate::content::Field::write(&record.$field)),*];
                match Self::fields().iter().position(|field| !field.is_lenient && field.folded.contains(folded)) {
                    Some(index) => Some(WRITERS[index](self)).filter(|value| !value.is_null()),
                    None => self.extra.iter().find(|member| member.folded == *folded).map(|member| member.value.to_value()),
                }
            }

            fn extra(&mut self) -> &mut Vec<$crate::content::Member> {
                &mut self.extra
            }

            fn finish(&mut self, _node: &$crate::content::Node, _reader: &mut $crate::content::Reader<'_>) {
                $(self.$check(_node, _reader);)?
            }
        }

        impl $crate::content::Field for $name {
            fn read(node: &$crate::content::Node, reader: &mut $crate::content::Reader<'_>) -> Option<Self> {
                reader.nested(node)
            }

            fn write(&self) -> serde_json::Value {
                let mut map = serde_json::Map::new();
                $crate::content::Record::write_fields(self, &mut map);
                map.into()
            }

            fn shape() -> $crate::content::Shape {
                $crate::content::Shape::Record(stringify!($name), <Self as $crate::content::Record>::fields())
            }
        }
    };
    (@or $first:expr $(, $other:expr)?) => { $first };
}

/// Declares an enum that is read from one of its names or its position. The first name is the one shown.
macro_rules! choice {
    (
        $(#[$meta:meta])*
        $visibility:vis $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $($spelling:literal)|+,)+ }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility enum $name { $($(#[$variant_meta])* $variant,)+ }

        impl $name {
            pub(crate) const ALL: &[$name] = &[$($name::$variant),+];
            const SPELLINGS: &[&[&str]] = &[$(&[$($spelling),+]),+];

            /// The name as JSON spells it.
            $visibility fn name(self) -> &'static str {
                Self::SPELLINGS[self as usize][0]
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Diagnostic;

            fn from_str(word: &str) -> $crate::Result<Self> {
                let folded = $crate::content::fold_key(word);
                let same = |name: &&str| *name == word || name.len() > 1 && $crate::content::fold_key(name) == folded;
                Self::SPELLINGS.iter().position(|names| names.iter().any(same)).map(|index| Self::ALL[index]).ok_or_else(|| {
                    let names = $crate::diagnostic::one_of(Self::ALL.iter().map(|choice| choice.name()));
                    $crate::Diagnostic::error(format!("`{word}` is not one of the choices")).with_hint(format!("write {names}"))
                })
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }

        impl $crate::content::Field for $name {
            fn read(node: &$crate::content::Node, reader: &mut $crate::content::Reader<'_>) -> Option<Self> {
                reader.choice(node, Self::SPELLINGS).map(|index| Self::ALL[index])
            }

            fn write(&self) -> serde_json::Value {
                self.name().into()
            }

            fn shape() -> $crate::content::Shape {
                $crate::content::Shape::Choice(Self::SPELLINGS)
            }
        }
    };
}

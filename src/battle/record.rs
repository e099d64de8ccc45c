//! The tables that hooks are handed most often. Their keys are fixed and their values borrowed, so making one costs no
//! allocation, and Lua can build it from a template.

use crate::Id;
use crate::content::Data;
use crate::event::Point;
use crate::id::EntityId;

/// The values of one table, in the order of its [`Record::KEYS`]. The Lua reference describes each under its name.
pub(crate) enum Record<'a> {
    Hit([Field<'a>; 9]),
    Use([Field<'a>; 2]),
    Answer([Field<'a>; 11]),
}

#[derive(Clone, Copy)]
pub(crate) enum Field<'a> {
    Nil,
    Bool(bool),
    Number(f64),
    Text(&'a Id),
    Unit(EntityId),
    Units(&'a [EntityId]),
    Point(Point),
    Data(&'a Data),
}

impl<'a> Record<'a> {
    /// By [`Record::shape`]. Those that are most often nil come last, so that most tables can be small.
    pub const KEYS: [&'static [&'static str]; 3] = [
        &["amount", "crit", "over_time", "reflected", "target", "attacker", "ability", "lost", "damage_type"],
        &["ability", "pool"],
        &["unit", "number", "target", "ability", "targets", "label", "value", "aim", "free", "rank", "passed"],
    ];

    #[inline]
    pub fn shape(&self) -> usize {
        match self {
            Record::Hit(_) => 0,
            Record::Use(_) => 1,
            Record::Answer(_) => 2,
        }
    }

    /// Up to the last that is not nil.
    #[inline]
    pub fn fields(&self) -> &[Field<'a>] {
        let all: &[Field<'a>] = match self {
            Record::Hit(fields) => fields,
            Record::Use(fields) => fields,
            Record::Answer(fields) => fields,
        };
        let last = all.iter().rposition(|field| !matches!(field, Field::Nil | Field::Data(Data::Nil)));
        &all[..last.map_or(0, |last| last + 1)]
    }

    pub fn to_data(&self) -> Data {
        Data::object(Record::KEYS[self.shape()].iter().copied().zip(self.fields().iter().map(|field| field.to_data())))
    }
}

impl Field<'_> {
    fn to_data(self) -> Data {
        match self {
            Field::Nil => Data::Nil,
            Field::Bool(truth) => Data::Bool(truth),
            Field::Number(number) => Data::Number(number),
            Field::Text(text) => Data::Text(text.clone()),
            Field::Unit(unit) => Data::Entity(unit),
            Field::Units(units) => Data::list(units.iter().copied().map(Data::Entity)),
            Field::Point(point) => point.to_data(),
            Field::Data(data) => data.clone(),
        }
    }
}

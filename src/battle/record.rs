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
    /// By [`Record::shape`].
    pub const KEYS: [&'static [&'static str]; 3] = [
        &["ability", "amount", "attacker", "crit", "damage_type", "lost", "over_time", "reflected", "target"],
        &["ability", "pool"],
        &["ability", "aim", "free", "label", "number", "passed", "rank", "target", "targets", "unit", "value"],
    ];

    #[inline]
    pub fn shape(&self) -> usize {
        match self {
            Record::Hit(_) => 0,
            Record::Use(_) => 1,
            Record::Answer(_) => 2,
        }
    }

    #[inline]
    pub fn fields(&self) -> &[Field<'a>] {
        match self {
            Record::Hit(fields) => fields,
            Record::Use(fields) => fields,
            Record::Answer(fields) => fields,
        }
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

//! An action's arguments, which are words until its parameters say what each one is.

use super::functions::Takes::{self, Mode, Number, Numbers, Sides, Truth};
use crate::content::{Data, fold_key};
use crate::event::{Point, Side};
use crate::expr::parse_number;
use crate::world::World;
use crate::{Diagnostic, Id, Result, Value};

pub(super) fn truth(word: &str) -> Option<bool> {
    [("true", true), ("yes", true), ("1", true), ("false", false), ("no", false), ("0", false)]
        .into_iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(word))
        .map(|(_, truth)| truth)
}

pub(super) fn point(word: &str) -> Option<Point> {
    let (x, y) = word.split_once(',')?;
    Some(Point::new(parse_number(x)?, parse_number(y)?))
}

pub(super) fn sides(word: &str) -> Option<&'static [Side]> {
    match word.to_lowercase().as_str() {
        "allies" => Some(&[Side::Attacker]),
        "enemies" => Some(&[Side::Defender]),
        "both" => Some(&[Side::Attacker, Side::Defender]),
        "none" => Some(&[]),
        _ => None,
    }
}

/// `true` and `false` are 1 and 0.
fn number_in(word: &str) -> Option<f64> {
    Value::from_word(word).as_number()
}

/// Checks the form of a value that is no id.
pub(super) fn check_form(parameter: &str, takes: Takes, value: &str) -> Result<()> {
    let wanted = match takes {
        Number if number_in(value).is_none() => "a number",
        Numbers
            if !value.split(',').all(|part| parse_number(part).is_some_and(|number| (0.0..=1.0).contains(&number))) =>
        {
            "numbers from 0 to 1, with commas between"
        }
        Truth if truth(value).is_none() => "`true` or `false`",
        Mode if value.parse::<crate::event::Mode>().is_err() => "`clash` or `encounter`",
        Sides if sides(value).is_none() => "`allies`, `enemies`, `both` or `none`",
        Takes::Point if point(value).is_none() => "two numbers with a comma between",
        _ => return Ok(()),
    };
    let hint = match takes {
        Number | Numbers | Takes::Point => "write plain digits, decimals with a point, and no spaces around `=`",
        _ => "write one of those, with no spaces around `=`",
    };
    Err(Diagnostic::warning(format!("`{parameter}` takes {wanted}, not `{value}`")).with_hint(hint))
}

/// An action's named arguments, with `${...}` filled in.
#[derive(Default)]
pub(crate) struct Arguments(pub Vec<(Id, String)>);

impl Arguments {
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        let folded = fold_key(name);
        self.0
            .iter()
            .rfind(|(key, value)| fold_key(key) == folded && !value.is_empty())
            .map(|(_, value)| value.as_str())
    }

    pub(super) fn text(&self, name: &str) -> &str {
        self.get(name).unwrap_or_default()
    }

    pub(super) fn number(&self, name: &str) -> Option<f64> {
        self.get(name).and_then(number_in)
    }

    /// As a script or an event's listener sees them: numbers and booleans as such.
    pub(super) fn data(&self, except: &[&str]) -> Data {
        let mut data = Data::Table(Vec::new());
        for (key, value) in self.0.iter().filter(|(key, _)| !except.contains(&key.to_lowercase().as_str())) {
            // `1.50` is meant as a number, though a variable would keep it as text.
            let decimal = parse_number(value).filter(|_| value.contains('.')).map(Data::Number);
            data.set(key, decimal.unwrap_or_else(|| Value::from_word(value).into()));
        }
        data
    }

    /// What a script passes to `ctx:run`. A list becomes its items with commas between, and a unit its id.
    pub(super) fn from_data(data: &Data, world: &World) -> Arguments {
        fn text(data: &Data, world: &World) -> String {
            match data {
                Data::Entity(id) => world.try_entity(*id).map(|entity| entity.id.to_string()).unwrap_or_default(),
                Data::Table(pairs) => pairs.iter().map(|(_, item)| text(item, world)).collect::<Vec<_>>().join(","),
                Data::Text(text) => text.to_string(),
                other => other.to_json().to_string(),
            }
        }
        Arguments(data.fields().map(|(key, value)| (key.clone(), text(value, world))).collect())
    }
}

//! Shapes on the plane.
//!
//! Only arithmetic and square roots are used, which every platform rounds alike.

use serde::{Deserialize, Serialize};

use crate::content::{AreaShape, Data};
use crate::event::Point;

/// Lets a unit that stands exactly on an edge count as inside.
pub(super) const SLACK: f64 = 1e-9;
/// The same for a distance that a host or a script worked out, and so may have rounded.
pub(super) const ROUNDING: f64 = 3.162_277_660_168_379_5e-5;
/// Positions stay within this many metres of the origin.
const FARTHEST: f64 = 1e9;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Area {
    pub shape: AreaShape,
    /// The centre, or where a cone or a line starts. An area with no place covers everyone.
    pub at: Option<Point>,
    /// For a cone or a line: a direction of length 1.
    pub direction: Point,
    /// Also half a square's side, and the length of a cone or a line.
    pub radius: f64,
    /// A cone's opening in degrees, or a line's width in metres.
    pub spread: f64,
}

/// A cone's opening in degrees, and a line's width in metres, where none is given.
const CONE_DEGREES: f64 = 90.0;
const LINE_WIDTH: f64 = 1.0;
/// Points on either side of the nearest one at which a path is tested against a shape that is no circle.
const PROBES: i32 = 32;

impl Area {
    pub fn new(shape: AreaShape, at: Option<Point>, direction: Point, radius: f64, spread: Option<f64>) -> Area {
        Area {
            shape,
            at,
            direction,
            radius,
            spread: spread.unwrap_or(if shape == AreaShape::Cone { CONE_DEGREES } else { LINE_WIDTH }),
        }
    }

    /// A unit with no position is inside every area.
    pub fn covers(&self, position: Option<Point>) -> bool {
        let Some((at, point)) = self.at.zip(position) else { return true };
        let offset = point.minus(at);
        let reach = self.radius + SLACK;
        let along = offset.dot(self.direction);
        let distance = at.distance(point);
        match self.shape {
            AreaShape::Circle => distance <= reach,
            AreaShape::Square => offset.x.abs() <= reach && offset.y.abs() <= reach,
            AreaShape::Cone => {
                distance <= reach && along >= distance * cosine(self.spread.clamp(0.0, 360.0) / 2.0) - SLACK
            }
            AreaShape::Line => {
                let aside = offset.x * self.direction.y - offset.y * self.direction.x;
                (-SLACK..=reach).contains(&along) && aside.abs() <= self.spread / 2.0 + SLACK
            }
        }
    }

    /// Whether a unit going straight from one point to another passes through.
    pub fn crossed_by(&self, from: Point, to: Point) -> bool {
        let Some(at) = self.at else { return true };
        let direction = from.direction_to(to).unwrap_or_default();
        let length = from.distance(to);
        let nearest = at.minus(from).dot(direction).clamp(0.0, length);
        // Other shapes are probed along the stretch of the path that comes within their reach.
        let reach =
            if self.shape == AreaShape::Circle { 0.0 } else { self.radius * 1.5 + self.spread.min(self.radius) };
        let probes = if reach == 0.0 { 0..=0 } else { -PROBES..=PROBES };
        probes.into_iter().any(|probe| {
            let metres = nearest + reach * f64::from(probe) / f64::from(PROBES);
            self.covers(Some(from.plus(direction, metres.clamp(0.0, length))))
        })
    }

    /// The point of a straight path that is nearest to its centre, if it covers that.
    pub fn deepest_between(&self, from: Point, to: Point) -> Option<Point> {
        let direction = from.direction_to(to)?;
        let nearest = from.plus(direction, self.at?.minus(from).dot(direction).clamp(0.0, from.distance(to)));
        self.covers(Some(nearest)).then_some(nearest)
    }

    /// Its spread, if its shape has one.
    pub fn opening(&self) -> Option<f64> {
        self.shape.runs_from_the_user().then_some(self.spread)
    }

    pub fn far_end(&self) -> Option<Point> {
        self.at.filter(|_| self.shape.runs_from_the_user()).map(|at| at.plus(self.direction, self.radius))
    }
}

/// By its series, as libraries' cosines differ in the last digit.
fn cosine(degrees: f64) -> f64 {
    let square = degrees.to_radians().powi(2);
    (1..=14).rev().fold(1.0, |rest, n| 1.0 - rest * square / f64::from(2 * n * (2 * n - 1)))
}

impl Point {
    fn minus(self, other: Point) -> Point {
        Point::new(self.x - other.x, self.y - other.y)
    }

    fn dot(self, other: Point) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// As a script sees it.
    pub(crate) fn to_data(self) -> Data {
        Data::object([("x", Data::Number(self.x)), ("y", Data::Number(self.y))])
    }

    pub(crate) fn from_data(data: &Data) -> Option<Point> {
        Some(Point::new(data.get("x").number()?, data.get("y").number()?).on_the_field())
    }

    pub(crate) fn plus(self, direction: Point, metres: f64) -> Point {
        Point::new(self.x + direction.x * metres, self.y + direction.y * metres).on_the_field()
    }

    pub(crate) fn on_the_field(self) -> Point {
        let kept = |metres: f64| if metres.is_nan() { 0.0 } else { metres.clamp(-FARTHEST, FARTHEST) };
        Point::new(kept(self.x), kept(self.y))
    }

    pub(crate) fn direction_to(self, other: Point) -> Option<Point> {
        let other = other.on_the_field();
        let offset = other.minus(self);
        let distance = self.distance(other);
        (distance > SLACK).then(|| Point::new(offset.x / distance, offset.y / distance))
    }
}

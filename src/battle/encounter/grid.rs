//! A field of squares: distances, who stands where, and the ways between.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::geometry::ROUNDING;
use super::movement;
use crate::battle::{Scene, Source, Stage};
use crate::content::Grid;
use crate::event::{Event, Point};
use crate::id::EntityId;

/// The most squares that one search looks at.
const MOST_SQUARES: usize = 20_000;
/// Squares from the middle at which the sides line up on a field without an edge.
const OPEN_HALF_WIDTH: f64 = 3.0;
/// Straight steps come first, so that a way has no needless bends.
const STEPS: [(i64, i64); 8] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Square {
    column: i64,
    row: i64,
}

/// Squares by their distance from a start, nearest first.
pub(super) struct Search(IndexMap<Square, Reached, FxBuildHasher>);

#[derive(Clone, Copy)]
struct Reached {
    steps: u32,
    /// The position of the square before it.
    from: usize,
}

impl Grid {
    pub(super) fn square_at(&self, point: Point) -> Square {
        let index = |metres: f64| (metres / self.square.0 + 0.5).floor() as i64;
        Square { column: index(point.x), row: index(point.y) }
    }

    pub(super) fn centre(&self, square: Square) -> Point {
        Point::new(square.column as f64 * self.square.0, square.row as f64 * self.square.0)
    }

    pub(in crate::battle) fn distance(&self, a: Point, b: Point) -> f64 {
        let a = self.square_at(a.on_the_field());
        let b = self.square_at(b.on_the_field());
        (a.column - b.column).abs().max((a.row - b.row).abs()) as f64 * self.square.0
    }

    pub(super) fn steps_within(&self, metres: f64) -> u32 {
        ((metres + ROUNDING) / self.square.0) as u32
    }

    fn clamp(&self, Square { column, row }: Square) -> Square {
        let within =
            |index: i64, count: Option<u32>| count.map_or(index, |count| index.min(i64::from(count) - 1).max(0));
        Square { column: within(column, self.columns), row: within(row, self.rows) }
    }

    fn is_wall(&self, square: Square) -> bool {
        let order = |wall: &Vec<i32>| wall.iter().map(|&index| i64::from(index)).cmp([square.column, square.row]);
        self.walls.binary_search_by(order).is_ok()
    }

    /// Goes out from a square in steps, through those that `is_passable` accepts, until `is_goal` does.
    fn search(
        &self,
        start: Square,
        steps: u32,
        is_passable: impl Fn(Square) -> bool,
        is_goal: impl Fn(Square) -> bool,
    ) -> Search {
        let mut found = IndexMap::from_iter([(start, Reached { steps: 0, from: 0 })]);
        let mut from = 0;
        while let Some((&square, &reached)) = found.get_index(from)
            && reached.steps < steps
            && found.len() < MOST_SQUARES
            && !is_goal(square)
        {
            for (across, down) in STEPS {
                let next = Square { column: square.column + across, row: square.row + down };
                if self.clamp(next) == next && is_passable(next) {
                    found.entry(next).or_insert(Reached { steps: reached.steps + 1, from });
                }
            }
            from += 1;
        }
        Search(found)
    }

    /// The square at a point, or else the nearest one that is no wall and not `taken`.
    fn nearest_free(&self, point: Point, is_taken: impl Fn(Square) -> bool) -> Square {
        let wanted = self.clamp(self.square_at(point.on_the_field()));
        let is_free = |square| !self.is_wall(square) && !is_taken(square);
        self.search(wanted, u32::MAX, |_| true, is_free).squares().find(|&square| is_free(square)).unwrap_or(wanted)
    }

    /// Gives each position a square of its own.
    pub(super) fn seat<'a>(&self, positions: impl Iterator<Item = &'a mut Point>) {
        let mut taken = FxHashSet::default();
        for position in positions {
            let square = self.nearest_free(*position, |square| taken.contains(&square));
            taken.insert(square);
            *position = self.centre(square);
        }
    }

    /// A place in the `half` of the field with this sign: so many metres from the middle, or else at its edge.
    pub(super) fn line_up(&self, half: f64, from_middle: Option<f64>, files_from_middle: f64) -> Point {
        let size = self.square.0;
        let middle = |count: Option<u32>| count.map_or(0.0, |count| (f64::from(count) - 1.0) / 2.0 * size);
        let to_edge = if self.columns.is_some() { middle(self.columns) } else { OPEN_HALF_WIDTH * size };
        Point::new(
            middle(self.columns) + half * from_middle.unwrap_or(to_edge),
            middle(self.rows) + files_from_middle * size,
        )
    }

    /// Who stands where, but for `unit`.
    fn occupants(&self, scene: Scene<'_>, unit: EntityId) -> FxHashMap<Square, EntityId> {
        let others = scene.living().filter(|other| *other != unit);
        others.filter_map(|other| Some((self.square_at(scene.position(other)?), other))).collect()
    }

    /// Where a unit can walk in so many metres. It passes through allies, and stops on nobody.
    pub(super) fn walks(&self, scene: Scene<'_>, unit: EntityId, metres: f64) -> Walks {
        let occupants = self.occupants(scene, unit);
        let is_passable = |square| {
            !self.is_wall(square) && occupants.get(&square).is_none_or(|&other| !scene.are_enemies(unit, other))
        };
        let start = self.square_at(scene.position(unit).unwrap_or_default());
        let search = self.search(start, self.steps_within(metres), is_passable, |_| false);
        Walks { search, occupants }
    }

    /// The steps from a point to each square around the walls, as far as `goal` and a ring beyond.
    pub(super) fn ways_from(&self, start: Point, goal: Point) -> Search {
        let goal = self.square_at(goal);
        self.search(self.square_at(start), u32::MAX, |square| !self.is_wall(square), |square| square == goal)
    }

    /// Where a unit comes to stand that is put at a point.
    pub(super) fn landing(&self, scene: Scene<'_>, unit: EntityId, to: Point) -> Point {
        let occupants = self.occupants(scene, unit);
        self.centre(self.nearest_free(to, |square| occupants.contains_key(&square)))
    }

    /// The last square that a unit reaches in a straight line before a wall, a unit or the edge.
    pub(super) fn slide(&self, scene: Scene<'_>, unit: EntityId, from: Point, direction: Point, metres: f64) -> Point {
        let occupants = self.occupants(scene, unit);
        let stride = self.square.0 / direction.x.abs().max(direction.y.abs()) * metres.signum();
        let squares = (1..=self.steps_within(metres.abs()).min(MOST_SQUARES as u32))
            .map(|step| self.square_at(from.plus(direction, stride * f64::from(step))));
        let is_open = |square: &Square| {
            self.clamp(*square) == *square && !self.is_wall(*square) && !occupants.contains_key(square)
        };
        squares.take_while(is_open).last().map_or(from, |square| self.centre(square))
    }
}

impl Search {
    fn squares(&self) -> impl Iterator<Item = Square> {
        self.0.keys().copied()
    }

    pub fn steps_to(&self, square: Square) -> Option<u32> {
        self.0.get(&square).map(|reached| reached.steps)
    }
}

pub(super) struct Walks {
    search: Search,
    occupants: FxHashMap<Square, EntityId>,
}

impl Walks {
    /// Nearest first, from the square that the unit stands on.
    pub fn destinations(&self) -> impl Iterator<Item = Square> {
        self.search.squares().filter(|square| !self.occupants.contains_key(square))
    }

    /// The squares on the way to one of those, the first step last.
    pub fn way_to(&self, goal: Square) -> Option<Vec<Square>> {
        let mut position = self.search.0.get_index_of(&goal).filter(|_| !self.occupants.contains_key(&goal))?;
        let mut way = Vec::new();
        while let Some((&square, reached)) = self.search.0.get_index(position).filter(|_| position > 0) {
            way.push(square);
            position = reached.from;
        }
        Some(way)
    }
}

/// Whether there is a grid, and every square of it is a wall or has a unit.
#[inline]
pub(in crate::battle) fn is_full(scene: Scene<'_>) -> bool {
    let Some(grid @ Grid { columns: Some(columns), rows: Some(rows), .. }) = &scene.rules.grid else { return false };
    if u64::from(*columns) * u64::from(*rows) > (grid.walls.len() + scene.units().len()) as u64 {
        return false;
    }
    let taken: FxHashSet<Square> =
        scene.living().filter_map(|unit| Some(grid.square_at(scene.position(unit)?))).collect();
    let mut squares =
        (0..i64::from(*columns)).flat_map(|column| (0..i64::from(*rows)).map(move |row| Square { column, row }));
    squares.all(|square| grid.is_wall(square) || taken.contains(&square))
}

/// Tells that a unit stays off the field, as the grid is full.
pub(in crate::battle) fn turn_away(stage: &mut Stage<'_>, source: Source, name: &str) {
    stage.log_event(|scene| Event::Log { cause: scene.cause(source), text: format!("there is no room for {name}") });
}

/// Moves a unit to the nearest free square, if it shares its own with another.
pub(in crate::battle) fn step_aside(stage: &mut Stage<'_>, unit: EntityId) {
    let scene = stage.scene();
    if let Some(at) =
        scene.position(unit).filter(|_| scene.rules.grid.is_some() && scene.entity(unit).is_on_the_field())
    {
        movement::displace(stage, unit, at);
    }
}

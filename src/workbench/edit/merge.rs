//! Merges two sets of changes to one definition, path by path: the page's, and those made on disk meanwhile.

use serde::Serialize;
use serde_json::{Map, Value};

use super::align::align;
use super::keys::{Keys, all_keys, given};

/// The keys and list positions that lead to a value.
pub(super) type Path = Vec<Value>;

/// A value that both sides changed, differently. `None` is a value that was removed.
#[derive(Serialize)]
pub(super) struct Conflict {
    pub path: Path,
    mine: Option<Value>,
    theirs: Option<Value>,
}

/// The three states of one value.
#[derive(Clone, Copy)]
pub(super) struct Sides<T> {
    pub base: T,
    pub mine: T,
    pub theirs: T,
}

#[derive(Serialize)]
pub(in crate::workbench) struct Merged {
    pub values: Map<String, Value>,
    /// Those that were not conceded. `values` has mine for each.
    pub(super) conflicts: Vec<Conflict>,
}

/// `conceded` are the paths at which a conflict goes to theirs.
pub(super) fn merge(keys: Keys, sides: Sides<&Map<String, Value>>, conceded: &[Path]) -> Merged {
    let mut merger = Merger { conceded, path: Vec::new(), conflicts: Vec::new() };
    let values = merger.objects(keys, sides);
    Merged { values, conflicts: merger.conflicts }
}

struct Merger<'a> {
    conceded: &'a [Path],
    path: Path,
    conflicts: Vec<Conflict>,
}

impl Merger<'_> {
    fn at(&mut self, step: Value, keys: Keys, sides: Sides<Option<&Value>>) -> Option<Value> {
        self.path.push(step);
        let merged = self.values(keys, sides);
        self.path.pop();
        merged
    }

    fn values(&mut self, keys: Keys, Sides { base, mine, theirs }: Sides<Option<&Value>>) -> Option<Value> {
        let written = |value: Option<&Value>| value.map(|value| keys.without_defaults(value));
        if written(mine) == written(base) || written(mine) == written(theirs) {
            return theirs.cloned();
        }
        if written(theirs) == written(base) {
            return mine.cloned();
        }
        match (mine, theirs) {
            // A record that both sides added has no earlier state to tell a default from a choice.
            (Some(Value::Object(mine)), Some(Value::Object(theirs))) if base.is_some() || !keys.is_record() => {
                let base = &base.and_then(Value::as_object).cloned().unwrap_or_default();
                Some(self.objects(keys, Sides { base, mine, theirs }).into())
            }
            (Some(Value::Array(mine)), Some(Value::Array(theirs))) => {
                let base = base.and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
                Some(self.lists(keys, Sides { base, mine, theirs }).into())
            }
            _ if self.conceded.contains(&self.path) => theirs.cloned(),
            _ => {
                self.conflicts.push(Conflict { path: self.path.clone(), mine: mine.cloned(), theirs: theirs.cloned() });
                mine.cloned()
            }
        }
    }

    fn objects(&mut self, keys: Keys, sides: Sides<&Map<String, Value>>) -> Map<String, Value> {
        let mut merged = Map::new();
        for key in all_keys(sides.mine, sides.theirs) {
            let [base, mine, theirs] =
                [sides.base, sides.mine, sides.theirs].map(|side| given(side, key).or(keys.default_of(key)));
            if let Some(value) = self.at(key.as_str().into(), keys.under(key), Sides { base, mine, theirs }) {
                merged.insert(key.clone(), value);
            }
        }
        merged
    }

    /// The result is in their order. What only I have follows the element that it follows in my list.
    fn lists(&mut self, keys: Keys, Sides { base, mine, theirs }: Sides<&[Value]>) -> Vec<Value> {
        let my_origins = origins(keys, base, mine);
        let their_origins = origins(keys, base, theirs);
        let my_positions = inverse(&my_origins, base.len());
        let their_positions = inverse(&their_origins, base.len());

        // Slot 0 is before their first element, and each other slot holds one of theirs and what I put after it.
        let mut slots: Vec<Vec<Value>> = vec![Vec::new(); theirs.len() + 1];
        let mut their_additions = Vec::new();
        for (position, (item, origin)) in theirs.iter().zip(&their_origins).enumerate() {
            let merged = match *origin {
                Some(origin) => {
                    let mine = my_positions[origin].map(|position| &mine[position]);
                    self.at(origin.into(), keys, Sides { base: Some(&base[origin]), mine, theirs: Some(item) })
                }
                None => {
                    their_additions.push(position);
                    Some(item.clone())
                }
            };
            slots[position + 1].extend(merged);
        }

        let appended_from = my_origins.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let mut slot = 0;
        for (position, (item, origin)) in mine.iter().zip(&my_origins).enumerate() {
            if position >= appended_from {
                slot = theirs.len();
            }
            match origin.map(|origin| (origin, their_positions[origin])) {
                Some((_, Some(theirs))) => slot = theirs + 1,
                Some((origin, None)) => {
                    let sides = Sides { base: Some(&base[origin]), mine: Some(item), theirs: None };
                    slots[slot].extend(self.at(origin.into(), keys, sides));
                }
                None => {
                    let Some(twin) = their_additions.iter().position(|&at| is_same_addition(keys, item, &theirs[at]))
                    else {
                        slots[slot].push(item.clone());
                        continue;
                    };
                    let twin = their_additions.swap_remove(twin);
                    let sides = Sides { base: None, mine: Some(item), theirs: Some(&theirs[twin]) };
                    let merged = self.at(position.into(), keys, sides);
                    slots[twin + 1].splice(..1, merged);
                }
            }
        }
        slots.concat()
    }
}

/// An element that names another definition than before is a new one, and takes no change made to the old.
fn origins(keys: Keys, base: &[Value], changed: &[Value]) -> Vec<Option<usize>> {
    let aligned = align(keys, base, changed).into_iter().zip(changed);
    aligned.map(|(origin, item)| origin.filter(|&origin| keys.subject(&base[origin]) == keys.subject(item))).collect()
}

fn is_same_addition(keys: Keys, a: &Value, b: &Value) -> bool {
    match keys.subject(a) {
        Some(subject) => keys.subject(b) == Some(subject),
        None => keys.without_defaults(a) == keys.without_defaults(b),
    }
}

/// For each old position, the new one.
fn inverse(origins: &[Option<usize>], old_length: usize) -> Vec<Option<usize>> {
    let mut positions = vec![None; old_length];
    for (position, origin) in origins.iter().enumerate() {
        if let Some(origin) = origin {
            positions[*origin] = Some(position);
        }
    }
    positions
}

//! Works out which element of a list became which, as elements have no names.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::keys::Keys;

/// Changed records are compared pair by pair only up to this many pairs. Past it, they are matched by position.
const MOST_PAIRS: usize = 10_000;

/// For each element of `new`, the position in `old` of the element that it is, or was changed from.
pub(super) fn align(keys: Keys, old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    // A pair such as `[x, y]` is told apart by position alone.
    if old.len() == new.len() && old.iter().all(Value::is_number) {
        return (0..new.len()).map(Some).collect();
    }
    let written = |list: &[Value]| list.iter().map(|item| keys.without_defaults(item)).collect::<Vec<_>>();
    let mut alignment = Alignment { origins: vec![None; new.len()], is_taken: vec![false; old.len()] };
    let old = written(old);
    let new = written(new);
    alignment.match_equal(&old, &new);
    alignment.match_similar(keys, &old, &new);
    alignment.match_by_position(keys, &old, &new);
    alignment.origins
}

struct Alignment {
    origins: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Alignment {
    fn pair(&mut self, old: usize, new: usize) {
        self.origins[new] = Some(old);
        self.is_taken[old] = true;
    }

    fn free_old(&self, among: Range<usize>) -> Vec<usize> {
        among.filter(|&index| !self.is_taken[index]).collect()
    }

    fn free_new(&self) -> Vec<usize> {
        (0..self.origins.len()).filter(|&index| self.origins[index].is_none()).collect()
    }

    /// The ends go first, so that of several equal elements each keeps its place.
    fn match_equal(&mut self, old: &[Value], new: &[Value]) {
        let prefix = old.iter().zip(new).take_while(|(a, b)| a == b).count();
        let suffix = old[prefix..].iter().rev().zip(new[prefix..].iter().rev()).take_while(|(a, b)| a == b).count();
        for index in 0..prefix {
            self.pair(index, index);
        }
        for back in 1..=suffix {
            self.pair(old.len() - back, new.len() - back);
        }
        let mut positions: FxHashMap<&Value, VecDeque<usize>> = FxHashMap::default();
        for index in self.free_old(0..old.len()) {
            positions.entry(&old[index]).or_default().push_back(index);
        }
        for index in self.free_new() {
            if let Some(origin) = positions.get_mut(&new[index]).and_then(VecDeque::pop_front) {
                self.pair(origin, index);
            }
        }
    }

    /// The most alike go first.
    fn match_similar(&mut self, keys: Keys, old: &[Value], new: &[Value]) {
        let free_old = self.free_old(0..old.len());
        let free_new = self.free_new();
        if free_old.len() * free_new.len() > MOST_PAIRS {
            return;
        }
        let pairs = free_old.iter().flat_map(|&from| free_new.iter().map(move |&to| (from, to)));
        let mut pairs: Vec<_> = pairs.map(|(from, to)| (likeness(keys, &old[from], &new[to]), from, to)).collect();
        pairs.sort_by_key(|&(likeness, from, to)| (std::cmp::Reverse(likeness), from.abs_diff(to)));
        for (likeness, from, to) in pairs {
            if likeness > 0 && !self.is_taken[from] && self.origins[to].is_none() {
                self.pair(from, to);
            }
        }
    }

    /// An element that stands where another stood, between the same neighbours, was typed over it.
    fn match_by_position(&mut self, keys: Keys, old: &[Value], new: &[Value]) {
        for index in self.free_new() {
            let after_previous = index.checked_sub(1).map_or(Some(0), |previous| Some(self.origins[previous]? + 1));
            let origin = after_previous.filter(|&origin| origin < old.len() && !self.is_taken[origin]);
            if let Some(origin) = origin.filter(|&origin| !names_another(keys, &old[origin], &new[index])) {
                self.pair(origin, index);
            }
        }
    }
}

/// How many keys two records agree on. Standing for the same definition outweighs them all.
fn likeness(keys: Keys, a: &Value, b: &Value) -> usize {
    let Some(members) = a.as_object().filter(|_| !names_another(keys, a, b)) else { return 0 };
    if keys.subject(a).is_some() && keys.subject(a) == keys.subject(b) {
        return usize::MAX;
    }
    members.iter().filter(|(key, value)| b.get(key) == Some(value)).count()
}

/// Whether two records differ in what they are about, which is their first required key, and in more besides.
fn names_another(keys: Keys, a: &Value, b: &Value) -> bool {
    let Some(subject) = keys.fields().iter().find(|field| field.required).map(|field| field.name().as_str()) else {
        return false;
    };
    let rest = |record: &Value| {
        let mut rest = record.as_object().cloned().unwrap_or_default();
        rest.remove(subject);
        rest
    };
    a.get(subject) != b.get(subject) && rest(a) != rest(b)
}

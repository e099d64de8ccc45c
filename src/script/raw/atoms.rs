//! Numbers for names. Luau asks for a string's number once and keeps it with the string, so that what a name stands for can
//! be found in an array.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

/// Other strings get no number, so that the table stays small whatever scripts do.
const LONGEST_NAME: usize = 64;
const MOST_ATOMS: usize = 8192;

/// The names that have the same number in every state, from 0 without a gap.
pub(in crate::script) type Atoms = FxHashMap<&'static [u8], i16>;

/// One state's numbers. A name keeps its own for good, even if its string is collected and made again.
pub(super) struct Numbering {
    fixed: &'static Atoms,
    met: RefCell<FxHashMap<Box<[u8]>, i16>>,
}

impl Numbering {
    pub fn new(fixed: &'static Atoms) -> Numbering {
        Numbering { fixed, met: RefCell::default() }
    }

    pub fn atom_of(&self, name: &[u8]) -> Option<i16> {
        if name.len() > LONGEST_NAME {
            return None;
        }
        let mut met = self.met.borrow_mut();
        if let Some(&atom) = self.fixed.get(name).or_else(|| met.get(name)) {
            return Some(atom);
        }
        let atom = Some(self.fixed.len() + met.len()).filter(|next| *next < MOST_ATOMS)? as i16;
        met.insert(name.into(), atom);
        Some(atom)
    }
}

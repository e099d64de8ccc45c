//! Reads the arguments of a library call as Luau's own function will.

use crate::expr::parse_number;
use crate::script::raw::Slot;
use crate::script::runtime::Stack;

/// A count is cut off here, which is far past any budget.
const LARGEST_COUNT: f64 = 1e15;
/// Stands in for a numeral that Lua reads and we do not, such as one in hexadecimal.
const UNREAD_NUMERAL: f64 = 1e9;

/// The arguments of the running call. Positions start at 1.
#[derive(Clone, Copy)]
pub(super) struct Arguments<'a>(pub Stack<'a>);

impl Arguments<'_> {
    /// Whether the call has an argument at this position, even if it is nil.
    #[inline]
    pub fn has(self, position: i32) -> bool {
        self.0.top() >= position
    }

    /// The length of a string or table, and 0 for anything else.
    #[inline]
    pub fn length(self, position: i32) -> usize {
        match self.0.slot(position) {
            Slot::Text | Slot::Table => self.0.length(position),
            _ => 0,
        }
    }

    /// A copy of a string, or a number written out.
    pub fn text(self, position: i32) -> Option<Vec<u8>> {
        match self.0.slot(position) {
            Slot::Text => self.0.with_bytes(position, <[u8]>::to_vec),
            Slot::Number(number) => Some(number.to_string().into_bytes()),
            _ => None,
        }
    }

    /// A number, or a string that holds one.
    pub fn number(self, position: i32) -> Option<f64> {
        match self.0.slot(position) {
            Slot::Number(number) => Some(number),
            Slot::Text => {
                let read =
                    self.0.with_bytes(position, |bytes| parse_number(std::str::from_utf8(bytes).ok()?)).flatten();
                // It differs by position, so that the distance between two such numerals is large too.
                Some(read.unwrap_or(UNREAD_NUMERAL * f64::from(position)))
            }
            _ => None,
        }
    }

    /// A number as a count: 0 if it is negative or missing.
    pub fn count(self, position: i32) -> usize {
        self.number(position).unwrap_or(0.0).min(LARGEST_COUNT) as usize
    }

    /// How far apart two numbers are.
    pub fn distance(self, first: i32, last: i32) -> usize {
        let difference = self.number(last).unwrap_or(0.0) - self.number(first).unwrap_or(0.0);
        difference.abs().min(LARGEST_COUNT) as usize
    }
}

//! What each bulk function of the library costs, in steps, worked out from its arguments before it runs.
//!
//! A changed price moves the point at which a script runs out of budget, so these are as fixed as the rules.

use super::arguments::Arguments;
use crate::script::budget::BYTES_PER_STEP;

/// Items of a table that one step may read or copy.
const ITEMS_PER_STEP: usize = 4;
/// Items that one step may shift along by a place.
const SHIFTS_PER_STEP: usize = 16;
/// Bytes of a string that one step may decode.
const DECODED_BYTES_PER_STEP: usize = 16;
/// A shorter pattern costs as much as one of this length.
const SHORTEST_PATTERN: usize = 8;
/// Each full [`BYTES_PER_STEP`] of a separator adds one part in this many to the price of a split.
const SPLIT_PARTS: usize = 8;
/// A short format can ask for much padding.
const PACK_STEPS: usize = 1_000;
/// Luau itself refuses a longer range, with a better message than a spent budget.
const LONGEST_UNPACK: usize = 1 << 20;
/// A range past the table's end stops at the first nil, so it is not charged in full.
const LONGEST_CONCAT: usize = 1 << 24;
/// Copying and sorting one key for `pairs` or `next`.
const KEY_STEPS: usize = 4;

/// `string.match(subject, pattern)` and its kin.
pub(super) fn search(arguments: Arguments<'_>) -> usize {
    search_over(arguments.length(1), arguments.length(2))
}

/// A search can compare every byte of its subject with every byte of its pattern before Luau checks in.
pub(super) fn search_over(subject_bytes: usize, pattern_bytes: usize) -> usize {
    subject_bytes.saturating_mul(pattern_bytes.max(SHORTEST_PATTERN)) / BYTES_PER_STEP
}

/// `string.split(subject, separator)`: a step for each byte, and more for a long separator.
pub(super) fn split(arguments: Arguments<'_>) -> usize {
    let parts = SPLIT_PARTS + arguments.length(2) / BYTES_PER_STEP;
    arguments.length(1).saturating_mul(parts) / SPLIT_PARTS
}

/// `string.byte(subject, first, last)`, which is free without a range.
pub(super) fn byte(arguments: Arguments<'_>) -> usize {
    if arguments.has(3) { scan_string(arguments) } else { 0 }
}

/// `string.pack(format, ...)`.
pub(super) fn pack(arguments: Arguments<'_>) -> usize {
    PACK_STEPS + arguments.length(1)
}

/// One pass over the string that is the first argument.
pub(super) fn scan_string(arguments: Arguments<'_>) -> usize {
    arguments.length(1) / DECODED_BYTES_PER_STEP
}

/// One pass over the list that is the first argument.
pub(super) fn scan_table(arguments: Arguments<'_>) -> usize {
    arguments.length(1) / ITEMS_PER_STEP
}

/// `table.unpack(list, first, last)`.
pub(super) fn unpack(arguments: Arguments<'_>) -> usize {
    let range = arguments.count(3).saturating_sub(arguments.count(2));
    arguments.length(1).max(range).min(LONGEST_UNPACK) / ITEMS_PER_STEP
}

/// `table.sort(list)`: n log n.
pub(super) fn sort(arguments: Arguments<'_>) -> usize {
    let items = arguments.length(1);
    items.saturating_mul(items.max(2).ilog2() as usize)
}

/// `table.move(source, first, last, destination)`: the range, and growing the table to reach the destination.
pub(super) fn move_items(arguments: Arguments<'_>) -> usize {
    let growth = arguments.count(4).min(arguments.length(1));
    arguments.distance(2, 3) + growth / ITEMS_PER_STEP
}

/// `table.create(count)`.
pub(super) fn create(arguments: Arguments<'_>) -> usize {
    arguments.count(1) / ITEMS_PER_STEP
}

/// `table.concat(list, separator, first, last)`.
pub(super) fn concat(arguments: Arguments<'_>) -> usize {
    let range = arguments.distance(3, 4).min(LONGEST_CONCAT);
    arguments.length(1).max(range)
}

/// `table.insert(list, position, value)`, which is free without a position.
#[inline]
pub(super) fn insert(arguments: Arguments<'_>) -> usize {
    if arguments.has(3) { arguments.length(1) / SHIFTS_PER_STEP } else { 0 }
}

/// `table.remove(list, position)`, which is free without a position.
#[inline]
pub(super) fn remove(arguments: Arguments<'_>) -> usize {
    if arguments.has(2) { arguments.length(1) / SHIFTS_PER_STEP } else { 0 }
}

/// One key of a table that is gone through in order.
#[inline]
pub(super) fn key(bytes: usize) -> usize {
    KEY_STEPS + bytes / BYTES_PER_STEP
}

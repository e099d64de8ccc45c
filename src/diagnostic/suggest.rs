//! Finds the name that a writer probably meant.

/// No name is this long, and edit distance is quadratic.
const LONGEST: usize = 100;
const LETTERS_PER_SLIP: usize = 3;
/// Names whose lengths differ by so many more bytes are still compared, as `_`, `-` and spaces do not count.
const SEPARATORS_IGNORED: usize = 4;

/// The closest of `known` to a name that is surely wrong.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest(name, known, (name.chars().count() / LETTERS_PER_SLIP).max(1))
}

/// The closest of `known` to a name that may well be meant as it stands, so only a slip of the hand counts.
pub(crate) fn near_miss<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = match name.chars().count() {
        0..=2 => 0,
        3..=8 => 1,
        _ => 2,
    };
    closest(name, known, allowed)
}

fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>, allowed: usize) -> Option<&'a str> {
    if name.len() > LONGEST {
        return None;
    }
    let plain = |text: &str| text.to_lowercase().replace(['_', '-', ' '], "");
    let wanted = plain(name);
    known
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= 2 * allowed + SEPARATORS_IGNORED)
        .map(|candidate| (strsim::osa_distance(&wanted, &plain(candidate)), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// "`a`, `b` or `c`".
pub(crate) fn one_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}

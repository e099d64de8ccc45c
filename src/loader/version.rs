//! Orders versions as SemVer does, but with any count of numbers: mods have `2`, `v1.2` and `1.0.3.7` too.

use std::cmp::Ordering;

use semver::Prerelease;

/// A version less its build metadata, which has no bearing on order.
pub(super) struct Version<'a> {
    /// `1.2.0` of `v1.2.0-rc.1+linux`.
    release: &'a str,
    /// `rc.1` of the same.
    pre: &'a str,
}

impl<'a> Version<'a> {
    /// A mod that gives no version has version 0.
    pub fn new(written: Option<&'a str>) -> Version<'a> {
        let written = written.unwrap_or("0").trim_start_matches(['v', 'V']);
        let written = written.split_once('+').map_or(written, |(version, _build)| version);
        let (release, pre) = written.split_once('-').unwrap_or((written, ""));
        Version { release, pre }
    }

    pub fn compare(&self, other: &Version<'_>) -> Ordering {
        let length = self.length().max(other.length());
        let releases = self.numbers().take(length).cmp(other.numbers().take(length));
        releases.then_with(|| match (Prerelease::new(self.pre), Prerelease::new(other.pre)) {
            (Ok(mine), Ok(theirs)) => mine.cmp(&theirs),
            // SemVer has no order for the likes of `beta_01`, but it still comes before its release.
            _ => (self.pre.is_empty(), self.pre).cmp(&(other.pre.is_empty(), other.pre)),
        })
    }

    /// Whether it has the numbers that `prefix` gives, and is not before a pre-release that `prefix` names.
    pub fn starts_with(&self, prefix: &Version<'_>) -> bool {
        let has_numbers = self.numbers().take(prefix.length()).eq(prefix.numbers().take(prefix.length()));
        has_numbers && (prefix.pre.is_empty() || self.compare(prefix).is_ge())
    }

    fn length(&self) -> usize {
        self.release.split('.').count()
    }

    /// Padded with zeros without end.
    fn numbers(&self) -> impl Iterator<Item = Number<'a>> {
        self.release.split('.').chain(std::iter::repeat("0")).map(Number::new)
    }
}

/// One part of a release. `1b` comes before `1`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Number<'a> {
    value: Option<u64>,
    is_bare: bool,
    suffix: &'a str,
}

impl Number<'_> {
    fn new(part: &str) -> Number<'_> {
        let (digits, suffix) = part.split_at(part.find(|c: char| !c.is_ascii_digit()).unwrap_or(part.len()));
        Number { value: digits.parse().ok(), is_bare: suffix.is_empty(), suffix }
    }
}

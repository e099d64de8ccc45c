//! Hints for dice that are written in another tool's notation.

use pest::Parser;

use super::Expr;
use super::parse::{Grammar, Rule};
use crate::Diagnostic;

pub(crate) const ROLLED_SIDES: &str = "a die's sides are a plain number; for rolled sides, write `rand(1, 1d4)`";
const BARE_REROLL: &str = "tools disagree on whether `r` rerolls once or until the die passes: write `ro1` to reroll a 1 \
    once; to reroll for good, use a smaller die, as in `1d5+1` for `1d6r1`";
const KEEP: &str = "keep dice with `kh` or `kl`, and drop them with `dl` or `dh`, as in `4d6kh3` or `4d6dl1`";
const SUCCESSES: &str = "successes are not counted; add up comparisons, as in `(1d10 >= 8) + (1d10 >= 8)`";
const EXPLODE: &str = "dice explode with `!`, on their highest face alone, as in `3d6!`";
const ADVANTAGE: &str = "write advantage as `2d20kh` or `[1d20:advantage]`, and disadvantage as `2d20kl`";
const CLAMP: &str = "dice have no least or greatest face of their own; clamp each, as in `max(1d6, 2) + max(1d6, 2)`";
const SORT: &str = "dice are not sorted, which would not change their sum; leave that out";

/// In bytes. A failed parse takes time for all the text that it was given.
const LONGEST_DIE: usize = 64;

/// What may follow a die, with `#` for a digit and `$` for the end of a word. The first that fits is meant.
const AFTER_A_DIE: [(&[&str], &str); 15] = [
    (&["!!"], "compounding dice add up to the same as exploding ones: write one `!`, as in `3d6!`"),
    (&["!p", "p$"], "there are no penetrating dice; `3d6!` explodes without taking 1 off"),
    (
        &["!>", "!<", "!#"],
        "dice explode on their highest face alone; to compare their total, put a space after the `!`",
    ),
    (&["ro"], "say which faces to reroll once, as in `ro1` or `ro<3`"),
    (&["r#", "r$", "rr", "ra"], BARE_REROLL),
    (&["x#"], "multiply with `*`, as in `2d6*10`; dice explode with `!`"),
    (&["e#", "e$", "x$", "xo", "ie"], EXPLODE),
    (&["adv", " adv", "dis", " dis", "a$"], ADVANTAGE),
    (&["d#", "d$", "b#", "b$", "w#", "w$", "h#", "h$", "l#", "l$", "ph", "pl", "km", "-l$", "-h$"], KEEP),
    (&["mi", "ma"], CLAMP),
    (&["cs", "cf", "f#", "f$", "t#", "s#"], SUCCESSES),
    (&["s$", "sa$", "sd$"], SORT),
    (&["u$", "uo"], "dice cannot be made to differ from one another"),
    (&[".#"], "a die has a whole number of sides, and a Fudge die is `dF`"),
    (&["[", " ["], "dice take no label; the ability's `DamageType` says what sort of damage they deal"),
];

/// What may stand anywhere, written the same way.
const ANYWHERE: [(&[&str], &str); 9] = [
    (&["#d{", "#d[", "d{", "d["], "a die has no faces of its own choosing; pick by a roll, as in `1d3 == 3 ? 5 : 0`"),
    (&["#d("], ROLLED_SIDES),
    (&["[["], "write the dice without the double brackets, as in `2d6+1`"),
    (&["}k", "}d"], "groups are not kept or dropped; write `max(1d6, 1d8)` or `min(1d6, 1d8)`"),
    (&["#x#d", "#x #d", "#xd#"], "a formula gives one result; to multiply it, write `3 * 2d6`"),
    (&["#w#", "#t#", "#к#", "#д#", "#ｄ#"], "dice are written with a Latin `d`, as in `2d6`"),
    (&["#d$"], "give the die its sides, as in `3d6`"),
    (&["#k#"], "write roll and keep in full, as in `5d10!kh3`"),
    (&["@"], "write a stat without the `@`, as in `1d20+STR`"),
];

/// The hint for the first well-known notation in a text that the grammar lacks.
pub(super) fn hint(text: &str) -> Option<&'static str> {
    let text = text.to_lowercase();
    if ["/r", "!r", ".r"].iter().any(|command| text.trim_start().starts_with(command)) {
        return Some("write the dice alone, without a chat command, as in `1d20+5`");
    }
    let lookup = |table: &[(&[&str], &'static str)], rest: &str| {
        table.iter().find(|(patterns, _)| patterns.iter().any(|pattern| starts_with(rest, pattern))).map(|row| row.1)
    };
    let mut rest = text.as_str();
    while let Some(first) = rest.chars().next() {
        let follows_letter = text[..text.len() - rest.len()].ends_with(|c: char| c.is_alphabetic() || c == '_');
        let nearby = &rest[..rest.floor_char_boundary(LONGEST_DIE)];
        let die =
            (first == 'd' && !follows_letter).then(|| Grammar::parse(Rule::known_die, nearby)).and_then(Result::ok);
        rest = match die {
            Some(die) => {
                let after = &rest[die.as_str().len()..];
                if let Some(hint) = lookup(&AFTER_A_DIE, after) {
                    return Some(hint);
                }
                after
            }
            None => match lookup(&ANYWHERE, rest) {
                Some(hint) => return Some(hint),
                None => &rest[first.len_utf8()..],
            },
        };
    }
    None
}

fn starts_with(text: &str, pattern: &str) -> bool {
    let mut characters = text.chars();
    pattern.chars().all(|wanted| match (wanted, characters.next()) {
        ('$', found) => !found.is_some_and(|c| c.is_alphanumeric() || c == '_' || c == '%'),
        ('#', found) => found.is_some_and(|c| c.is_ascii_digit()),
        (wanted, found) => found == Some(wanted),
    })
}

impl Expr {
    /// The hint for one of its words that nothing answers to, if that was meant as dice: `d6r1`, or the `L` of `4d6-L`.
    pub fn notation_hint(&self, word: &str) -> Option<&'static str> {
        match word {
            "df" | "DF" | "Df" => Some("a Fudge die is written `dF`"),
            "L" | "H" | "l" | "h" => hint(&self.text).filter(|hint| *hint == KEEP),
            _ if word.starts_with(['d', 'D', 'W']) => {
                hint(&format!("1{word}")).filter(|_| word.contains(char::is_numeric))
            }
            _ => None,
        }
    }

    /// Gives the problem with a word that hint, if there is one.
    pub fn with_notation_hint(&self, problem: Diagnostic, word: &str) -> Diagnostic {
        match self.notation_hint(word) {
            Some(hint) => problem.with_hint(hint),
            None => problem,
        }
    }
}

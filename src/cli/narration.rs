//! Prints the narrator's lines.

use anstyle::Style;
use skillforge::{Event, Line, LinePart, Narrator, Rarity, Side, Tone};

use super::output::{BAD, DIM, GOOD, PLAIN, WARN, paint, rarity_style, say, side_style};

pub fn print(narrator: &mut Narrator, events: &[Event]) {
    for line in narrator.narrate(events) {
        if matches!(events[line.event], Event::Title { .. }) {
            say("");
        }
        say(painted(&line));
    }
}

fn painted(line: &Line) -> String {
    let part = |part: &LinePart| paint(style(part), part.text.trim_end_matches('\n'));
    "  ".repeat(line.depth.into()) + &line.parts.iter().map(part).collect::<String>()
}

fn style(part: &LinePart) -> Style {
    let style = match part.tone {
        Tone::Quiet => DIM,
        Tone::Good => GOOD,
        Tone::Bad => BAD,
        Tone::Warning => WARN,
        Tone::Title => PLAIN.underline(),
        Tone::Attacker => side_style(Some(Side::Attacker)),
        Tone::Defender => side_style(Some(Side::Defender)),
        Tone::Uncommon => rarity_style(Rarity::Uncommon),
        Tone::Rare => rarity_style(Rarity::Rare),
        Tone::Epic => rarity_style(Rarity::Epic),
        Tone::Legendary => rarity_style(Rarity::Legendary),
        _ => PLAIN,
    };
    if part.strong { style.bold() } else { style }
}

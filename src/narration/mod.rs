//! Events as lines for people, in sentences that mods translate and reword.
//!
//! To tell of a new event, add its sentence to `scripts/locale/narration_en.properties`, and an arm to the file of its
//! topic here.

mod battle;
mod encounter;
mod line;
mod sentences;
mod story;
mod template;
mod wording;

pub use line::{Line, LinePart, Tone};
pub(crate) use sentences::{ENGLISH, check};
pub(crate) use wording::Wording;
pub use wording::format_number;

use self::line::Phrase;
use crate::{Event, Mode, UnitRef};

/// How far lines are indented. See [`Line::depth`].
const TOP: u8 = 0;
const DEED: u8 = 1;
const CONSEQUENCE: u8 = 2;
const WORKINGS: u8 = 3;

/// How much is told.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Detail {
    /// Whether to show how each number came about.
    pub explains: bool,
    /// Whether each event gets a line of its own, also one that is usually joined with others or left out.
    pub itemizes: bool,
}

/// What earlier events have said of the battle that is under way.
#[derive(Clone, Debug, Default)]
pub(crate) struct Situation {
    mode: Option<Mode>,
    /// The powers calculated so far, which go on one line.
    powers: Vec<(UnitRef, f64)>,
}

impl Situation {
    /// For events that may begin in the middle of a fight. Only an encounter can be in the middle.
    pub fn before(events: &[Event], is_fighting_after: bool) -> Situation {
        let began_earlier = events.iter().find_map(|event| match event {
            Event::BattleStarted { .. } => Some(false),
            Event::RoundStarted { .. } | Event::TurnStarted { .. } | Event::BattleEnded { .. } => Some(true),
            _ => None,
        });
        Situation { mode: began_earlier.unwrap_or(is_fighting_after).then_some(Mode::Encounter), powers: Vec::new() }
    }

    fn follow(&mut self, event: &Event) {
        match event {
            Event::BattleStarted { mode, .. } => self.mode = Some(*mode),
            Event::PowerCalculated { unit, power, .. } => self.powers.push((unit.clone(), *power)),
            Event::Phase { number: battle::PHASE_AFTER_POWERS, .. } => self.powers.clear(),
            Event::BattleEnded { .. } => self.mode = None,
            _ => {}
        }
    }
}

/// All that the wording of one event depends on.
struct Teller<'a> {
    words: &'a Wording<'a>,
    detail: Detail,
    situation: &'a Situation,
}

pub(crate) fn narrate(events: &[Event], words: &Wording<'_>, detail: Detail, situation: &mut Situation) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut told = 0;
    while told < events.len() {
        let teller = Teller { words, detail, situation };
        let run = &events[told..][..teller.length_of_run(&events[told..])];
        told += run.len();
        let phrases = teller.phrases(run).into_iter().filter(|(_, phrase)| !phrase.is_empty() || is_text(&run[0]));
        lines.extend(phrases.map(|(depth, phrase)| phrase.into_line(told - 1, depth)));
        for event in run {
            situation.follow(event);
        }
    }
    lines
}

/// A story's empty text is a blank line, where an empty sentence is no line.
fn is_text(event: &Event) -> bool {
    matches!(event, Event::Text { .. } | Event::Title { .. } | Event::Log { .. })
}

impl Teller<'_> {
    /// How many events one line tells of: the stacks of one buff, the squares of one walk, or one change of power to
    /// several units.
    fn length_of_run(&self, events: &[Event]) -> usize {
        use Event::{BuffApplied, BuffRemoved, Moved, PowerCalculated, PowerChanged};
        let continues = |later: &&Event| match (&events[0], later) {
            _ if self.detail.itemizes => false,
            (BuffApplied { unit: a, buff: x, op: None, .. }, BuffApplied { unit: b, buff: y, .. }) => a == b && x == y,
            // All that `unit:modify` makes share one id.
            (BuffRemoved { unit: a, buff: x, name: m, .. }, BuffRemoved { unit: b, buff: y, name: n, .. }) => {
                a == b && x == y && m == n
            }
            (Moved { unit: a, from: Some(_), .. }, Moved { unit: b, .. }) => a == b,
            (
                PowerChanged { cause: a, change: x, value: m, .. },
                PowerChanged { cause: b, change: y, value: n, .. },
            ) => a == b && self.change(*x, *m) == self.change(*y, *n),
            (PowerChanged { .. }, PowerCalculated { .. }) => true,
            _ => false,
        };
        1 + events[1..].iter().take_while(continues).count()
    }

    /// The lines for a run of events, each with its depth.
    fn phrases(&self, run: &[Event]) -> Vec<(u8, Phrase)> {
        let last = &run[run.len() - 1];
        let anywhere = match self.situation.mode {
            None => TOP,
            Some(Mode::Clash) => DEED,
            Some(_) => CONSEQUENCE,
        };
        let line = (self.shared_change(run).or_else(|| self.walk(run)).map(|phrase| (DEED, phrase)))
            .or_else(|| self.story(last))
            .or_else(|| self.battle(last))
            .or_else(|| Some((DEED, self.deed(last)?)))
            .or_else(|| Some((CONSEQUENCE, self.consequence(last)?)))
            .or_else(|| Some((anywhere, self.holdings(last)?)));
        let heading = self.next_attempt(last).map(|phrase| (TOP, phrase));
        let workings = self.workings(last).into_iter().map(|phrase| (WORKINGS, phrase));
        line.into_iter().chain(heading).chain(workings).collect()
    }
}

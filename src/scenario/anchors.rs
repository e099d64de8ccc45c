//! How a waiting step is known, and found again after its file was edited.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Op, Scenario, Step};
use crate::session::{Anchor, Surroundings};

/// A step at which a run can wait: a choice, or an action that may start a fight.
pub(super) struct Stop {
    step: usize,
    /// How many stops of its sort come before it.
    ordinal: usize,
    /// How many other stops have the same line.
    twins: usize,
}

/// Where a waiting run belongs in a scenario as it is now.
pub(super) enum Whereabouts {
    Sure(usize),
    Guessed(usize),
    Lost,
}

/// What a stop shares with an anchor, from what counts most to what counts least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    line: bool,
    options: bool,
    label: bool,
    previous_line: bool,
}

impl Step {
    fn is_choice(&self) -> bool {
        matches!(self.op, Op::Select(..))
    }

    /// Each option's key, or else its text.
    fn option_names(&self) -> impl Iterator<Item = &str> {
        let offers = if let Op::Select(_, offers, _) = &self.op { offers.as_slice() } else { &[] };
        offers.iter().map(|offer| offer.text.key.as_deref().unwrap_or(&offer.text.inline))
    }
}

impl Scenario {
    fn stops(&self) -> &[Stop] {
        self.stops.get_or_init(|| {
            let can_wait = |(_, step): &(usize, &Step)| matches!(step.op, Op::Select(..) | Op::Action { .. });
            let steps = || self.steps.iter().enumerate().filter(can_wait);
            let mut line_counts: FxHashMap<&str, usize> = FxHashMap::default();
            for (_, step) in steps() {
                *line_counts.entry(step.span.text()).or_default() += 1;
            }
            let mut stops = Vec::new();
            let mut choices = 0;
            for (index, step) in steps() {
                let ordinal = if step.is_choice() { choices } else { stops.len() - choices };
                choices += usize::from(step.is_choice());
                stops.push(Stop { step: index, ordinal, twins: line_counts[step.span.text()] - 1 });
            }
            stops
        })
    }

    fn line_before(&self, step: usize) -> &str {
        step.checked_sub(1).map_or("", |previous| self.steps[previous].span.text())
    }

    /// The anchor of a step at which a run has begun to wait.
    pub(super) fn anchor(&self, index: usize) -> Anchor {
        let stops = self.stops();
        let Ok(position) = stops.binary_search_by_key(&index, |stop| stop.step) else { return Anchor::default() };
        let step = &self.steps[index];
        Anchor {
            is_choice: step.is_choice(),
            line: step.span.text().to_owned(),
            label: step.label.clone(),
            ordinal: stops[position].ordinal,
            surroundings: Some(Surroundings {
                options: step.option_names().map(str::to_owned).collect(),
                previous_line: self.line_before(index).to_owned(),
                twins: stops[position].twins,
            }),
        }
    }

    fn likeness(&self, stop: &Stop, anchor: &Anchor) -> Likeness {
        let step = &self.steps[stop.step];
        let around = anchor.surroundings.as_ref();
        Likeness {
            line: step.span.text() == anchor.line,
            options: anchor.is_choice && around.is_some_and(|around| step.option_names().eq(&around.options)),
            label: step.label == anchor.label,
            previous_line: around.is_some_and(|around| around.previous_line == self.line_before(stop.step)),
        }
    }

    /// The stop most like the one that a run was waiting at. Only the same line can be sure.
    pub(super) fn locate(&self, anchor: &Anchor) -> Whereabouts {
        let is_of_its_sort = |stop: &&Stop| match &self.steps[stop.step].op {
            Op::Select(_, offers, _) => anchor.is_choice && !offers.is_empty(),
            _ => !anchor.is_choice,
        };
        let candidates: Vec<(&Stop, Likeness)> = (self.stops().iter().filter(is_of_its_sort))
            .map(|stop| (stop, self.likeness(stop, anchor)))
            .filter(|(stop, like)| like.line || like.options || like.label || stop.ordinal == anchor.ordinal)
            .collect();
        let best = candidates.iter().max_by_key(|(stop, like)| (*like, Reverse(stop.ordinal.abs_diff(anchor.ordinal))));
        let Some(&(stop, like)) = best else { return Whereabouts::Lost };

        let twins_then = anchor.surroundings.as_ref().map(|around| around.twins);
        let is_alone = stop.twins == 0 && twins_then.unwrap_or(0) == 0;
        let is_alike_in_all =
            like.label && (anchor.surroundings.is_none() || like.previous_line && (like.options || !anchor.is_choice));
        let is_unrivalled = candidates.iter().filter(|(_, other)| *other == like).count() == 1;
        let none_was_removed = twins_then.is_none_or(|then| stop.twins >= then);
        let is_in_place = stop.ordinal == anchor.ordinal && twins_then.is_none_or(|then| stop.twins == then);
        if like.line && (is_alone || is_alike_in_all && (is_unrivalled && none_was_removed || is_in_place)) {
            Whereabouts::Sure(stop.step)
        } else {
            Whereabouts::Guessed(stop.step)
        }
    }
}

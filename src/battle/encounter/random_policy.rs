//! The policy with which each open option of a decision is as likely as any other.
//!
//! Passing counts as an option in a reaction, and in a question that allows it. In a turn without an open option the unit
//! is left to its own policy, which walks up to an enemy or passes.

use smallvec::SmallVec;

use super::agenda::Question;
use super::options::UseOption;
use super::questions::{Answer, Assessed, Prompt};
use super::targeting::Targets;
use super::{Action, Manner, options, questions, reactions};
use crate::battle::Stage;

pub(super) fn choose(stage: &mut Stage<'_>, question: Question<'_>) -> Option<Action> {
    let unit = question.unit();
    match question {
        Question::Turn(_) => {
            let abilities: SmallVec<[_; 16]> = options::for_turn(stage, unit).collect();
            pick(stage, abilities.len(), |stage, position| {
                let option = options::assess(stage, unit, abilities[position], Manner::default());
                Some(plain(position, draw_targets(stage, &option)?))
            })
        }
        Question::Reaction(attack) => {
            let open = reactions::options(stage, attack).len();
            let position = stage.cx.random.below(open + 1);
            Some(if position < open { plain(position, Targets::new()) } else { Action::Pass })
        }
        // `answer` has been tried by now, and has found no option open.
        Question::Prompt(_) => None,
    }
}

/// For a script's question. A rulebook may put one in every round, so the option that is drawn is assessed only once.
pub(super) fn answer(stage: &mut Stage<'_>, prompt: &Prompt) -> Option<Answer> {
    pick(stage, prompt.offers.len() + usize::from(prompt.may_pass), |stage, position| {
        let Some(offer) = prompt.offers.get(position) else { return Some(Answer::default()) };
        let assessed = questions::assess(stage, prompt.unit, offer);
        let targets = match &assessed {
            Assessed::Ability(option) => draw_targets(stage, option)?,
            Assessed::Plain(_) => Targets::new(),
        };
        questions::accept(stage.scene(), prompt, position as u32 + 1, assessed, &targets, None).ok()
    })
}

/// Draws among so many options until one is open, so that only those which are drawn have to be looked at.
fn pick<'a, T>(
    stage: &mut Stage<'a>,
    count: usize,
    mut take_if_open: impl FnMut(&mut Stage<'a>, usize) -> Option<T>,
) -> Option<T> {
    let mut left: SmallVec<[usize; 16]> = (0..count).collect();
    while !left.is_empty() {
        let position = left.swap_remove(stage.cx.random.below(left.len()));
        if let Some(taken) = take_if_open(stage, position) {
            return Some(taken);
        }
    }
    None
}

/// As many as the option takes. `None` if it is not open.
fn draw_targets(stage: &mut Stage<'_>, option: &UseOption<'_>) -> Option<Targets> {
    let UseOption { ability, targets, refusal: None, .. } = option else { return None };
    let mut left = Targets::from_slice(targets);
    let wanted = if ability.picks_own_targets() { 0 } else { ability.target_count as usize };
    if left.len() <= wanted {
        return Some(left);
    }
    Some((0..wanted).map(|_| left.swap_remove(stage.cx.random.below(left.len()))).collect())
}

fn plain(position: usize, targets: Targets) -> Action {
    Action::Option { number: position as u32 + 1, targets, aim: None }
}

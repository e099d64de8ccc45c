//! The policy with which each open option of a decision is as likely as any other.
//!
//! Passing counts as an option in a reaction, and in a question that allows it. In a turn without an open option the unit
//! is left to its own policy, which walks up to an enemy or passes.

use smallvec::SmallVec;

use super::agenda::Question;
use super::options::UseOption;
use super::questions::Assessed;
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
                take(stage, position, option)
            })
        }
        Question::Reaction(attack) => {
            let open = reactions::options(stage, attack).len();
            let position = stage.cx.random.below(open + 1);
            Some(if position < open { plain(position, Targets::new()) } else { Action::Pass })
        }
        Question::Prompt(prompt) => {
            pick(stage, prompt.offers.len() + usize::from(prompt.may_pass), |stage, position| {
                let Some(offer) = prompt.offers.get(position) else { return Some(Action::Pass) };
                match questions::assess(stage, unit, offer) {
                    Assessed::Ability(option) => take(stage, position, option),
                    Assessed::Plain(refusal) => refusal.is_none().then(|| plain(position, Targets::new())),
                }
            })
        }
    }
}

/// Draws among so many options until one is open, so that only those which are drawn have to be looked at.
fn pick<'a>(
    stage: &mut Stage<'a>,
    count: usize,
    mut take_if_open: impl FnMut(&mut Stage<'a>, usize) -> Option<Action>,
) -> Option<Action> {
    let mut left: SmallVec<[usize; 16]> = (0..count).collect();
    while !left.is_empty() {
        let position = left.swap_remove(stage.cx.random.below(left.len()));
        if let Some(action) = take_if_open(stage, position) {
            return Some(action);
        }
    }
    None
}

/// With as many targets as it takes, picked at random.
fn take(stage: &mut Stage<'_>, position: usize, option: UseOption<'_>) -> Option<Action> {
    let UseOption { ability, mut targets, refusal: None, .. } = option else { return None };
    let wanted = if ability.picks_own_targets() { 0 } else { ability.target_count as usize };
    if targets.len() > wanted {
        targets = (0..wanted).map(|_| targets.swap_remove(stage.cx.random.below(targets.len()))).collect();
    }
    Some(plain(position, targets))
}

fn plain(position: usize, targets: Targets) -> Action {
    Action::Option { number: position as u32 + 1, targets, aim: None }
}

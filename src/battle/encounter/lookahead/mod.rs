//! The policy that tries its options on copies of the fight, and takes the one that goes best.
//!
//! It spends its playouts by successive halving: every option is tried, the worse half is dropped, and so on. All options
//! of a stage meet the same dice, so that luck cancels out between them. The choice of the unit's own policy stays in to
//! the end and wins ties, so it is given up only for something that did better.

mod candidates;
mod playout;

use self::playout::{Playouts, Trouble};
use super::{Action, Agenda};
use crate::battle::Stage;
use crate::random::{Random, nth_seed};

struct Contender {
    /// `None` leaves the decision to the unit's own policy.
    action: Option<Action>,
    /// The sum over its playouts. All contenders that are left have had the same ones.
    score: f64,
}

/// Decides the question that the agenda waits for, in at most `effort` playouts. `None` leaves it to the unit's own policy.
pub(super) fn choose(stage: &mut Stage<'_>, agenda: &Agenda, effort: u32) -> Option<Action> {
    let question = agenda.question(stage.scene())?;
    let mut actions = stage.without_effect(|stage| candidates::list(stage, question));
    if actions.len() < 2 {
        return None;
    }
    // This one draw is all that the playouts share with the fight's own dice.
    let seed = stage.cx.random.seed();
    thin_out(&mut actions, effort as usize / 2 - 1, &mut Random::new(seed));

    let mut playouts = Playouts::new(stage, agenda, question.unit(), horizon(effort))?;
    let mut own = Contender { action: None, score: 0.0 };
    let mut others: Vec<Contender> =
        actions.into_iter().map(|action| Contender { action: Some(action), score: 0.0 }).collect();
    let mut left = effort as usize;
    let mut seeds = (0..).map(|number| nth_seed(seed, number));
    for stages_left in (1..=others.len().next_power_of_two().ilog2() as usize + 1).rev() {
        let count = others.len() + 1;
        let each = (left / stages_left / count).max(1).min(left / count);
        left -= each * count;
        for seed in seeds.by_ref().take(each) {
            own.score += playouts.score(None, seed).ok()?;
            for other in &mut others {
                other.score += match playouts.score(other.action.as_ref(), seed) {
                    Ok(score) => score,
                    Err(Trouble::Refused) => f64::NEG_INFINITY,
                    Err(Trouble::RulesFailed) => return None,
                };
            }
        }
        others.sort_by(|a, b| b.score.total_cmp(&a.score));
        others.truncate(others.len().div_ceil(2));
    }
    others.into_iter().next().filter(|best| best.score > own.score)?.action
}

/// How many rounds after this one a playout lasts: 3 for an effort of 64, and twice as many for four times the effort.
///
/// A longer playout sees more, and has more luck in it, which only more playouts can average out.
fn horizon(effort: u32) -> u32 {
    (effort.isqrt() * 3 / 8).max(2)
}

/// Drops actions at random until there are no more than can be tried.
fn thin_out(actions: &mut Vec<Action>, most: usize, random: &mut Random) {
    while actions.len() > most {
        actions.swap_remove(random.below(actions.len()));
    }
}

//! The odds of anything that draws from a [`Random`], found by running it with chosen draws.
//!
//! Where it can go few ways, each is run once. Otherwise it is sampled, and then searched for its extremes.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::random::Random;

/// The most ways that are run one by one, and the number of samples. The usual dice all divide it.
const TRIALS: usize = 2400;
/// The draws of one trial that are chosen. Any more come from a seeded stream.
const CHOSEN_DRAWS: usize = 128;
/// So many of those are spread evenly over the samples, which makes their means far better than chance would.
const EVEN_DRAWS: usize = 16;
/// How far above a boundary a draw is put, to be clear of rounding.
const MARGIN: f64 = 1e-12;

/// Runs once with these dice, and gives the outcome and the work that it took.
pub(crate) type Trial<'a, T> = dyn FnMut(&mut Random) -> (T, u64) + 'a;

/// Makes trials until they have taken so much work.
struct Allowance<'a, 'b, T> {
    trial: &'a mut Trial<'b, T>,
    work_left: u64,
}

impl<T> Allowance<'_, '_, T> {
    fn run(&mut self, dice: &mut Random) -> Option<T> {
        if self.work_left == 0 {
            return None;
        }
        let (outcome, work) = (self.trial)(dice);
        self.work_left = self.work_left.saturating_sub(work);
        Some(outcome)
    }
}

/// A number that is read from an outcome, where it applies.
pub(crate) type Measure<T> = fn(&T) -> Option<f64>;

pub(crate) struct Survey<T> {
    /// Each with its weight. An extreme that was searched for has none.
    outcomes: Vec<(T, f64)>,
    /// How many were taken, unless every way was run.
    pub samples: Option<usize>,
}

#[derive(Clone, Copy)]
enum Extreme {
    Least,
    Most,
}

impl<T> Survey<T> {
    /// `measures` are those whose least and most are wanted. Counting, sampling and searching may each take `work`.
    pub fn of(trial: &mut Trial<'_, T>, measures: &[Measure<T>], work: u64) -> Survey<T> {
        let work_left = work.max(1);
        if let Some(outcomes) = run_every_way(&mut Allowance { trial, work_left }) {
            return Survey { outcomes, samples: None };
        }
        let mut survey = Survey { outcomes: Vec::new(), samples: None };
        let samples = survey.sample(&mut Allowance { trial, work_left });
        survey.samples = Some(samples.len());
        let trial = &mut Allowance { trial, work_left };
        for &measure in measures {
            for extreme in [Extreme::Least, Extreme::Most] {
                let scored = survey.outcomes.iter().zip(&samples);
                let scored = scored.filter_map(|((outcome, _), draws)| Some((extreme.score(measure(outcome)?), draws)));
                let Some((_, best_sample)) = scored.max_by(|(a, _), (b, _)| a.total_cmp(b)) else { continue };
                for start in [best_sample.clone(), vec![extreme.draw(); CHOSEN_DRAWS]] {
                    survey.search(trial, start, measure, extreme);
                }
            }
        }
        survey
    }

    /// Gives the draws of each sample.
    fn sample(&mut self, trial: &mut Allowance<'_, '_, T>) -> Vec<Vec<f64>> {
        let mut shuffler = Xoshiro256PlusPlus::seed_from_u64(0);
        let even_column = |_| {
            let mut column: Vec<f64> = (0..TRIALS).map(|part| (part as f64 + 0.5) / TRIALS as f64).collect();
            column.shuffle(&mut shuffler);
            column
        };
        let columns: Vec<Vec<f64>> = (0..EVEN_DRAWS).map(even_column).collect();
        let mut stream = Random::new(0);
        let mut samples = Vec::with_capacity(TRIALS);
        for row in 0..TRIALS {
            let even = columns.iter().map(|column| column[row]);
            let draws: Vec<f64> = even.chain(std::iter::repeat_with(|| stream.draw())).take(CHOSEN_DRAWS).collect();
            let Some(outcome) = trial.run(&mut Random::surveyed(draws.clone(), row as u64)) else { break };
            self.outcomes.push((outcome, 1.0));
            samples.push(draws);
        }
        samples
    }

    /// Turns one draw after another to its lowest and highest, and keeps each change that is no worse.
    fn search(&mut self, trial: &mut Allowance<'_, '_, T>, mut draws: Vec<f64>, measure: Measure<T>, extreme: Extreme) {
        let mut score_of = |draws: &[f64]| {
            let mut dice = Random::surveyed(draws.to_vec(), 0);
            let outcome = trial.run(&mut dice)?;
            let score = measure(&outcome).map_or(f64::NEG_INFINITY, |value| extreme.score(value));
            self.outcomes.push((outcome, 0.0));
            Some((score, dice.ceilings().len()))
        };
        let Some((mut best, mut taken)) = score_of(&draws) else { return };
        let mut position = 0;
        while position < taken {
            for tried in [1.0 - extreme.draw(), extreme.draw()] {
                let kept = std::mem::replace(&mut draws[position], tried);
                let Some((score, now_taken)) = score_of(&draws) else { return };
                if score >= best {
                    best = score;
                    taken = now_taken;
                } else {
                    draws[position] = kept;
                }
            }
            position += 1;
        }
    }

    fn values(&self, measure: impl Fn(&T) -> Option<f64>) -> impl Iterator<Item = (f64, f64)> {
        self.outcomes.iter().filter_map(move |(outcome, weight)| Some((measure(outcome)?, *weight)))
    }

    /// The least and the most. `None` if the measure applies to no outcome.
    pub fn bounds(&self, measure: impl Fn(&T) -> Option<f64>) -> Option<(f64, f64)> {
        let values = self.values(measure).map(|(value, _)| (value, value));
        values.reduce(|(least, most), (value, _)| (least.min(value), most.max(value)))
    }

    /// To nine decimals, which is clear of what summing the weights loses.
    pub fn mean(&self, measure: impl Fn(&T) -> Option<f64>) -> Option<f64> {
        let weight: f64 = self.values(&measure).map(|(_, weight)| weight).sum();
        let sum: f64 = self.values(&measure).map(|(value, weight)| value * weight).sum();
        (weight > 0.0).then(|| (sum / weight * 1e9).round() / 1e9)
    }

    pub fn chance(&self, holds: impl Fn(&T) -> bool) -> f64 {
        self.mean(|outcome| Some(holds(outcome).into())).unwrap_or(0.0)
    }
}

impl Extreme {
    /// The draw that usually leads there.
    fn draw(self) -> f64 {
        match self {
            Extreme::Least => 0.0,
            Extreme::Most => 1.0,
        }
    }

    /// Higher for a value that lies further that way.
    fn score(self, value: f64) -> f64 {
        match self {
            Extreme::Least => -value,
            Extreme::Most => value,
        }
    }
}

/// Each outcome with its probability, unless there are too many. The draws count up as the wheels of an odometer do.
fn run_every_way<T>(trial: &mut Allowance<'_, '_, T>) -> Option<Vec<(T, f64)>> {
    /// A way that is rarer than this suggests too many.
    const LEAST_PROBABILITY: f64 = 0.05 / TRIALS as f64;
    let mut outcomes = Vec::new();
    let mut floors = vec![0.0; CHOSEN_DRAWS];
    while outcomes.len() < TRIALS {
        let mut dice = Random::surveyed(floors.iter().map(|floor| floor + MARGIN).collect(), 0);
        let outcome = trial.run(&mut dice)?;
        let ceilings = dice.ceilings();
        let probability: f64 = ceilings.iter().zip(&floors).map(|(ceiling, floor)| ceiling - floor).product();
        if probability < LEAST_PROBABILITY || ceilings.len() == CHOSEN_DRAWS {
            return None;
        }
        outcomes.push((outcome, probability));
        let Some(wheel) = ceilings.iter().rposition(|ceiling| *ceiling < 1.0) else {
            // A draw that was taken back, and then used for something else, can leave a gap.
            let total: f64 = outcomes.iter().map(|(_, probability)| probability).sum();
            return ((total - 1.0).abs() < 1e-9).then_some(outcomes);
        };
        floors[wheel] = ceilings[wheel];
        floors[wheel + 1..].fill(0.0);
    }
    None
}

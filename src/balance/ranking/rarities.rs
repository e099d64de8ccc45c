//! Compares skills with others of their rarity.

use super::{Outlier, RarityGain, SkillGain};
use crate::Rarity;
use crate::balance::statistics::Interval;
use crate::event::Mode;

/// An outlier is further than this many deviations from its peers' median.
const DEVIATIONS: f64 = 3.0;
/// However alike its peers are, a skill this near to them is no outlier.
const LEAST_GAP: f64 = 0.05;
/// Turns a median distance from the median into a standard deviation, for a normal distribution.
const MEDIAN_TO_DEVIATION: f64 = 1.4826;
/// With fewer others of its rarity, a skill is compared with all skills.
pub(super) const FEWEST_PEERS: usize = 3;

pub(super) fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
}

/// How a gain stands among its peers'.
pub(super) struct Verdict {
    /// Their median.
    pub peer_gain: f64,
    pub outlier: Option<Outlier>,
}

/// Medians are used throughout, and nothing is its own peer, so an outlier cannot hide by moving the yardstick.
pub(super) fn compare(gain: Interval, peers: Vec<f64>) -> Option<Verdict> {
    let middle = median(peers.clone())?;
    let spread = median(peers.iter().map(|gain| (gain - middle).abs()).collect()).unwrap_or(0.0);
    let gap = (DEVIATIONS * MEDIAN_TO_DEVIATION * spread).max(LEAST_GAP);
    let outlier = if gain.low > middle + gap {
        Some(Outlier::Strong)
    } else {
        (gain.high < middle - gap).then_some(Outlier::Weak)
    };
    Some(Verdict { peer_gain: middle, outlier })
}

pub(super) fn mark_outliers(rows: &mut [SkillGain]) {
    for index in 0..rows.len() {
        if let Some(verdict) = rows[index].interval.and_then(|interval| compare(interval, peer_gains(rows, index))) {
            rows[index].peer_gain = Some(verdict.peer_gain);
            rows[index].outlier = verdict.outlier;
        }
    }
}

/// The gains that the skill at `index` is compared with.
fn peer_gains(rows: &[SkillGain], index: usize) -> Vec<f64> {
    let others = || rows[..index].iter().chain(&rows[index + 1..]);
    let alike: Vec<f64> = others().filter(|row| row.rarity == rows[index].rarity).filter_map(|row| row.gain).collect();
    if alike.len() >= FEWEST_PEERS { alike } else { others().filter_map(|row| row.gain).collect() }
}

pub(super) fn by_rarity(mode: Mode, rows: &[SkillGain]) -> impl Iterator<Item = RarityGain> {
    Rarity::ALL.iter().filter_map(move |&rarity| {
        let gains: Vec<f64> = rows.iter().filter(|row| row.rarity == rarity).filter_map(|row| row.gain).collect();
        Some(RarityGain {
            mode,
            rarity,
            skills: gains.len(),
            mean: gains.iter().sum::<f64>() / gains.len() as f64,
            lowest: gains.iter().copied().reduce(f64::min)?,
            highest: gains.iter().copied().reduce(f64::max)?,
            median: median(gains)?,
        })
    })
}

//! Compares skills with others of their rarity.

use super::{Outlier, RarityGain, SkillGain};
use crate::Rarity;
use crate::event::Mode;

/// An outlier is further than this many deviations from its peers' median.
const DEVIATIONS: f64 = 3.0;
/// However alike its peers are, a skill this near to them is no outlier.
const LEAST_GAP: f64 = 0.05;
/// Turns a median distance from the median into a standard deviation, for a normal distribution.
const MEDIAN_TO_DEVIATION: f64 = 1.4826;
/// With fewer others of its rarity, a skill is compared with all skills.
const FEWEST_PEERS: usize = 3;

pub(super) fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
}

/// Medians are used throughout, and no skill is its own peer, so an outlier cannot hide by moving the yardstick.
pub(super) fn mark_outliers(rows: &mut [SkillGain]) {
    for index in 0..rows.len() {
        let Some(interval) = rows[index].interval else { continue };
        let peers = peer_gains(rows, index);
        let Some(middle) = median(peers.clone()) else { continue };
        let spread = median(peers.iter().map(|gain| (gain - middle).abs()).collect()).unwrap_or(0.0);
        let gap = (DEVIATIONS * MEDIAN_TO_DEVIATION * spread).max(LEAST_GAP);
        let row = &mut rows[index];
        row.peer_gain = Some(middle);
        if interval.low > middle + gap {
            row.outlier = Some(Outlier::Strong);
        } else if interval.high < middle - gap {
            row.outlier = Some(Outlier::Weak);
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

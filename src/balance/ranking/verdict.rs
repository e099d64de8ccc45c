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

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    Some((values.get(values.len() / 2)? + values[(values.len() - 1) / 2]) / 2.0)
}

/// Medians are used throughout, and no skill is its own peer, so an outlier cannot hide by moving the yardstick.
pub(super) fn mark_outliers(rows: &mut [SkillGain]) {
    let gains: Vec<(usize, Rarity, f64)> =
        rows.iter().enumerate().filter_map(|(at, row)| Some((at, row.rarity, row.gain?))).collect();
    for &(at, rarity, _) in &gains {
        let others = || gains.iter().filter(|other| other.0 != at);
        let alike: Vec<f64> = others().filter(|other| other.1 == rarity).map(|other| other.2).collect();
        let peers = if alike.len() >= 3 { alike } else { others().map(|other| other.2).collect() };
        let (Some(middle), Some(interval)) = (median(peers.clone()), rows[at].interval) else { continue };
        let spread = median(peers.iter().map(|gain| (gain - middle).abs()).collect()).unwrap_or(0.0);
        let gap = (DEVIATIONS * MEDIAN_TO_DEVIATION * spread).max(LEAST_GAP);
        rows[at].peer_gain = Some(middle);
        if interval.low > middle + gap {
            rows[at].outlier = Some(Outlier::Strong);
        } else if interval.high < middle - gap {
            rows[at].outlier = Some(Outlier::Weak);
        }
    }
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

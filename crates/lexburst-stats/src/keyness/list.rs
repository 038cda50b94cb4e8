//! The default test against a bare frequency list: the target's units against the list's rate.
//!
//! A t-test fails here, as a few units hold most of a term. This is Gaffke's test instead: give each unit's
//! residual a random exponential weight, add one imagined unit that speaks against the finding, and ask how
//! often the weighted sum changes sign. For counts of 0 and 1 it comes close to the Poisson tail.
//!
//! The list is a sample too. Its occurrences are taken to come in bursts like the target's, and each burst
//! gets a weight as well. For counts of 0 and 1 that gives the exact test of two Poisson rates.

use std::f64::consts::LN_2;

use super::effect;
use super::population::{Group, Population};
use super::sample::{Frequency, Usage};
use crate::tails::ln_normal_upper;

/// Bursts twice as large are taken to be two to this power times as rare.
const BURST_TAIL: i32 = 3;

/// The excess count that one more unit might hold. A target that seems short of a term may only have missed
/// its bursts, so this is twice the largest seen, and no less than suits units of this length.
pub(super) fn unseen_burst(target: Usage, rate: f64) -> f64 {
    let by_length = (target.sample.typical_length.sqrt() / 3.0).max(rate * target.sample.longest).max(1.0);
    target.cells.iter().map(|cell| 2.0 * cell.residual(rate)).fold(by_length, f64::max)
}

/// The size of a burst in the list's texts. A target that is short of the term shows too little of that,
/// so there the burst that it may have missed is counted in.
pub(super) fn listed_burst(target: Usage, rate: f64) -> f64 {
    let seen = effect::burst(target);
    if target.frequency().rate() >= rate {
        return seen;
    }
    let unseen = unseen_burst(target, rate);
    (seen * target.count + unseen * unseen) / (target.count + unseen)
}

/// ln of the two-sided p-value.
pub(super) fn ln_p(target: Usage, list: Frequency, population: &mut Population) -> f64 {
    let (rate, burst) = (list.rate(), listed_burst(target, list.rate()));
    // The residuals take the list's count as fixed, so its bursts go in and their mean comes out again.
    let score = burst * target.sample.tokens / list.tokens;
    let bursts = list.count / burst;
    let mut one_text = 0.0;
    population.set_residuals(target.cells, rate, &target.sample.classes);
    let (against, listed, constant) = if target.frequency().rate() > rate {
        (rate * target.sample.longest, Group { score: -score, size: bursts + 1.0 }, score * bursts)
    } else {
        one_text = chance_of_one_text(target, list);
        population.mirror();
        (unseen_burst(target, rate), Group { score, size: bursts }, -score * bursts)
    };
    population.groups.extend([Group { score: -against, size: 1.0 }, listed]);
    let ln_p = (LN_2 + ln_negative(&population.groups, constant)).min(0.0);
    if one_text > 0.0 { (ln_p.exp() + one_text).min(1.0).ln() } else { ln_p }
}

/// The chance that one of the list's texts holds all of its excess, in a burst far beyond any that the target
/// shows. Such bursts grow rarer only as a power of their size, and come in proportion to the tokens.
fn chance_of_one_text(target: Usage, list: Frequency) -> f64 {
    let rate = target.frequency().rate();
    let excess = list.count - rate * list.tokens;
    list.tokens / target.sample.tokens * (unseen_burst(target, rate) / excess.max(0.0)).powi(BURST_TAIL)
}

/// ln P(constant + Σ score × exponential ≤ 0) by Barndorff-Nielsen's saddlepoint formula; 0 where it is over
/// a half.
fn ln_negative(groups: &[Group], constant: f64) -> f64 {
    // With ratio = score / (1 + slope × score), the saddlepoint is the slope at which the ratios cancel.
    let ratios = |slope: f64| {
        groups.iter().fold((constant, 0.0), |(sum, squares), group| {
            let ratio = group.score / (1.0 + slope * group.score);
            (sum + group.size * ratio, squares + group.size * ratio * ratio)
        })
    };
    let (mut sum, mut squares) = ratios(0.0);
    if sum <= 0.01 * squares.sqrt() {
        return 0.0;
    }
    let lowest = groups.iter().map(|group| group.score).fold(0.0, f64::min);
    let (mut slope, mut low, mut high) = (0.0, 0.0, -1.0 / lowest);
    for _ in 0..200 {
        let newton = slope + sum / squares;
        slope = if low < newton && newton < high { newton } else { (low + high) / 2.0 };
        (sum, squares) = ratios(slope);
        if sum * sum < 1e-14 * squares {
            break;
        }
        *(if sum > 0.0 { &mut low } else { &mut high }) = slope;
    }
    let logs: f64 = groups.iter().map(|group| group.size * (slope * group.score).ln_1p()).sum();
    let root = (2.0 * (logs + slope * constant)).sqrt();
    ln_normal_upper(root + (slope * squares.sqrt() / root).ln() / root)
}

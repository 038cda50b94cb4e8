//! One text against one other, or against a list: chunks of the text stand in for units.
//!
//! Neighbouring chunks share a scene or a subject, so they are fewer witnesses than they seem. Only the
//! Poisson part of a term's variance is taken to be fresh in each; the rest lasts for several chunks.

use std::f64::consts::LN_2;

use super::sample::{Frequency, Usage};
use crate::tails::ln_normal_upper;

/// A departure from a term's rate lasts for this many chunks, and so many tokens besides.
const LASTING_CHUNKS: f64 = 2.0;
const LASTING_TOKENS: f64 = 2_500.0;
/// The relative size of the departures that a text may be too short to show.
const UNSEEN_DRIFT: f64 = 0.2;

/// The length of the chunks, the shorter text having `tokens` tokens: a tenth of it, but long enough to hold
/// a burst.
pub fn chunk_length(tokens: u64) -> u64 {
    (tokens / 10).clamp(100, 5_000)
}

/// What lasting departures add to the variance of a side's count; nothing where its units are independent.
pub(super) fn drift(side: Usage) -> f64 {
    if !side.sample.are_chunks {
        return 0.0;
    }
    let chunks = side.sample.units as f64;
    let mean = side.count / chunks;
    let squares: f64 = side.cells.iter().map(|cell| cell.count * cell.count).sum();
    let variance = (squares - side.count * mean) / (chunks - 1.0).max(1.0);
    let lasting = (LASTING_CHUNKS + LASTING_TOKENS * chunks / side.sample.tokens).min(chunks);
    chunks * lasting * ((variance - mean).max(0.0) + (UNSEEN_DRIFT * mean).powi(2))
}

/// ln of the two-sided p-value of the difference in rates, given each side's [`drift`].
pub(super) fn ln_p([target, reference]: [Frequency; 2], drifts: [f64; 2]) -> f64 {
    let rate = (target.count + reference.count) / (target.tokens + reference.tokens);
    let variance = |side: Frequency, drift: f64| (rate + drift / side.tokens) / side.tokens;
    let sd = (variance(target, drifts[0]) + variance(reference, drifts[1])).sqrt();
    (LN_2 + ln_normal_upper((target.rate() - reference.rate()).abs() / sd)).min(0.0)
}

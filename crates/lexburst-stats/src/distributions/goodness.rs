//! Observed against expected numbers of units, and Pearson's test of the two.

use super::blocks::{Block, Row};
use super::sample::Cell;
use crate::lanes::LANES;
use crate::tails::ln_chi_squared_upper;

/// The least number of units that a cell of the test must expect.
const LEAST_EXPECTED: f64 = 5.0;

/// The units whose count lies in a range.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Band {
    /// The lowest count.
    pub start: u64,
    /// The number of counts.
    pub width: u64,
    /// How many units have such a count.
    pub observed: f64,
    /// How many the model expects.
    pub expected: f64,
}

/// The bands from zero to the highest count. `nodes` has blocks of lengths with their distributions.
///
/// From 64 on, a band is several counts wide, but narrow beside a Poisson's spread, so its middle will do.
pub(super) fn bands(
    mut histogram: &[Cell],
    nodes: impl Iterator<Item = (Block, impl Fn(Row) -> Row)>,
) -> impl Iterator<Item = Band> {
    let mut nodes: Vec<_> =
        nodes.map(|(block, ln_probability)| (block.weights, block.weights, ln_probability)).collect();
    let mut end = 0_u64;
    std::iter::from_fn(move || {
        histogram.first()?;
        let (start, width) = (end, 2 * (end.isqrt() / 8) + 1);
        end += width;
        let (inside, later) = histogram.split_at(histogram.partition_point(|cell| cell.count < end as f64));
        histogram = later;
        let mut expected = 0.0;
        nodes.retain_mut(|(weights, left, ln_probability)| {
            let logs = ln_probability([(start + width / 2) as f64; LANES]);
            for ((left, weight), ln) in
                left.iter_mut().zip(*weights).zip(logs).filter(|((left, _), _)| **left > 0.0)
            {
                let units = (weight * width as f64 * ln.exp()).min(*left);
                expected += units;
                *left -= units;
            }
            left.iter().any(|&left| left > 1e-7)
        });
        Some(Band {
            start,
            width,
            observed: inside.iter().fold(0.0, |sum, cell| sum + cell.weight),
            expected,
        })
    })
}

/// The p-value, after pooling from zero upwards. None if no degree of freedom is left.
pub(super) fn test(bands: impl Iterator<Item = Band>, units: f64, fitted: usize) -> Option<f64> {
    let term = |observed: f64, expected: f64| (observed - expected).powi(2) / expected;
    let (mut observed, mut expected, mut rest) = (0.0, 0.0, (units, units));
    let (mut statistic, mut closed) = (0.0, 0_usize);
    for band in bands {
        (observed, expected) = (observed + band.observed, expected + band.expected);
        if rest.1 - expected < LEAST_EXPECTED {
            break;
        }
        if expected >= LEAST_EXPECTED {
            statistic += term(observed, expected);
            rest = (rest.0 - observed, rest.1 - expected);
            (observed, expected, closed) = (0.0, 0.0, closed + 1);
        }
    }
    // The last cell, which has no upper end, is the one that the fixed total costs.
    (closed > fitted)
        .then(|| ln_chi_squared_upper(statistic + term(rest.0, rest.1), (closed - fitted) as f64).exp())
}

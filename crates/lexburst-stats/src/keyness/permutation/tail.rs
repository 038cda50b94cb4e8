//! Tail probabilities of the sum of scores drawn without replacement.

use std::f64::consts::TAU;

use super::TIED;
use super::few::{FEW, sets_reaching};
use super::kernel::{ROWS, Uniforms};
use super::sampler::Sampler;
use super::tilt::Tilt;
use crate::keyness::population::Group;
use crate::tails::{ln_choose, ln_normal_upper};

/// `drawn` of `units` units, whose scores add up to `sum`.
#[derive(Clone, Copy)]
pub(super) struct Draw {
    pub units: f64,
    pub drawn: f64,
    pub ln_arrangements: f64,
    pub sum: f64,
}

/// Buffers for working out tails.
#[derive(Default)]
pub(super) struct Tails {
    tilt: Tilt,
    sampler: Sampler,
}

impl Tails {
    /// ln P(S ≥ sum), for scores that add up to zero and a positive sum that was observed. A result below
    /// `ln_known` may be only a bound.
    pub fn ln_upper(&mut self, groups: &[Group], draw: Draw, ln_known: f64, uniforms: &Uniforms) -> f64 {
        let (largest, boundary, from_boundary) = largest_sum(groups, draw.drawn);
        let tied = TIED * groups.iter().map(|group| group.size * group.score.abs()).sum::<f64>();
        // Condensing the scores can even leave the observed sum just beyond the largest.
        if draw.sum >= largest - tied {
            return ln_choose(boundary as u64, from_boundary as u64) - draw.ln_arrangements;
        }
        if draw.drawn <= FEW {
            return sets_reaching(groups, draw.drawn, draw.sum - tied).ln() - draw.ln_arrangements;
        }
        let ln_negligible = ln_known + draw.ln_arrangements;
        self.tilt.solve(groups, draw, ln_negligible);
        let ln_bound = self.tilt.ln_bound - draw.ln_arrangements;
        if self.tilt.ln_bound < ln_negligible {
            return ln_bound;
        }
        let bulk = self.tilt.bulk(groups, ROWS);
        if bulk.groups.len() == groups.len() {
            let reach = self.tilt.slope * bulk.sd;
            let ln_number = -0.5 * (TAU * bulk.number_variance).ln().max(0.0);
            return ln_bound + ln_number + reach * reach / 2.0 + ln_normal_upper(reach);
        }
        ln_bound + self.sampler.estimate(groups, &self.tilt, &bulk, draw, ln_known, uniforms).ln()
    }
}

/// The largest sum of `drawn` scores, the size of the last group it draws on, and how many it takes from that.
fn largest_sum(groups: &[Group], drawn: f64) -> (f64, f64, f64) {
    let (mut sum, mut wanted) = (0.0, drawn);
    for group in groups.iter().rev() {
        if wanted <= group.size {
            return (sum + wanted * group.score, group.size, wanted);
        }
        sum += group.size * group.score;
        wanted -= group.size;
    }
    (sum, 0.0, 0.0)
}

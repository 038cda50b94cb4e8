//! The default test: how often would dealing the units out afresh give as large a difference?
//!
//! The question is asked of two scores, and the larger p-value stands. Where one side's units are longer
//! than the other's, each score alone can mislead, but they do so in opposite circumstances.
//! Only the tail on the observed side is measured; `ln_two_sided` allows for the other.

mod exact;
mod few;
mod kernel;
mod sampler;
mod tail;
mod tilt;

use std::f64::consts::LN_2;
use std::sync::Arc;

pub(super) use kernel::Uniforms;

use super::population::Population;
use super::sample::{Cell, LengthClasses, Usage};
use crate::tails::ln_choose;

/// Up to this many arrangements are all tried.
const ENUMERATED: f64 = 20_000.0;
/// Sums that differ by less than this share of the scores' total size are tied.
const TIED: f64 = 1e-10;

/// What the test needs of a split, whatever the term.
pub(super) struct Design {
    /// Every unit's length, ascending.
    lengths: Arc<[f64]>,
    classes: Arc<LengthClasses>,
    tokens: f64,
    /// The number of units on the smaller side.
    drawn: usize,
    ln_arrangements: f64,
}

/// What the test needs of a term, whatever the split.
pub(super) struct Term<'a> {
    /// Those of both sides together.
    cells: &'a [Cell],
    pub total: f64,
    rate_sum: f64,
    scratch: &'a mut Scratch,
}

/// Buffers that are reused from term to term.
#[derive(Default)]
pub(super) struct Scratch {
    /// The term's relative frequencies and its residuals, each with whether it is mirrored; empty until needed.
    /// First as most draws need them, then as fine populations.
    scores: [[(Population, bool); 2]; 2],
    tails: tail::Tails,
    subsets: exact::Subsets,
}

impl<'a> Term<'a> {
    pub fn new(cells: &'a [Cell], scratch: &'a mut Scratch) -> Self {
        scratch.scores.iter_mut().flatten().for_each(|(population, _)| population.groups.clear());
        let (total, rate_sum) =
            cells.iter().fold((0.0, 0.0), |(total, rates), cell| (total + cell.count, rates + cell.rate()));
        Self { cells, total, rate_sum, scratch }
    }
}

impl Design {
    /// For a target of so many of the units.
    pub fn new(mut lengths: Vec<f64>, target: usize) -> Self {
        lengths.sort_unstable_by(f64::total_cmp);
        let (classes, tokens) = (LengthClasses::new(&lengths).into(), lengths.iter().sum());
        Self { lengths: lengths.into(), classes, tokens, drawn: 0, ln_arrangements: 0.0 }.with_target(target)
    }

    /// For another target among the same units.
    pub fn with_target(&self, target: usize) -> Self {
        let (lengths, classes) = (self.lengths.clone(), self.classes.clone());
        let drawn = target.min(lengths.len() - target);
        let ln_arrangements = ln_choose(lengths.len() as u64, drawn as u64);
        Self { lengths, classes, tokens: self.tokens, drawn, ln_arrangements }
    }

    /// Whether a target of so many units would lack the term at least half the time, so that p is 1 if it does.
    pub fn may_well_lack(&self, target: usize, term: &Term) -> bool {
        2 * target * term.cells.len() <= self.lengths.len()
    }

    /// ln of the smallest p-value there can be. With equal sides an arrangement ties with its mirror image.
    pub fn ln_floor(&self) -> f64 {
        let ties = if 2 * self.drawn == self.lengths.len() { 2.0_f64 } else { 1.0 };
        (ties.ln() - self.ln_arrangements).min(0.0)
    }

    /// ln of the two-sided p-value.
    pub fn ln_p(&self, target: Usage, term: &mut Term, uniforms: &Uniforms) -> f64 {
        let Term { cells, total, rate_sum, ref mut scratch } = *term;
        let units = self.lengths.len();
        let (rate, mean) = (total / self.tokens, rate_sum / units as f64);
        // The sums are the smaller side's. Those of the two sides add up to zero.
        let side = if target.sample.units == self.drawn { 1.0 } else { -1.0 };
        let pooled = side * (target.count - rate * target.sample.tokens);
        let averaged = side * (target.rate_sum() - mean * target.sample.units as f64);
        let sizes = [pooled.abs(), averaged.abs()];
        let bars = [sizes[0] - TIED * total, sizes[1] - TIED * rate_sum];
        if pooled * averaged <= 0.0 || bars[0] <= 0.0 || bars[1] <= 0.0 {
            return 0.0;
        }

        let scores = exact::Scores { rate, mean, sign: pooled.signum(), bars };
        let ln_tail = if self.drawn == 1 {
            scores.share_alone(cells, &self.lengths).ln()
        } else if self.ln_arrangements <= ENUMERATED.ln() {
            scratch.subsets.share(scores, cells, &self.lengths, self.drawn).ln()
        } else {
            let Scratch { scores, tails, .. } = &mut **scratch;
            let (drawn, ln_arrangements) = (self.drawn as f64, self.ln_arrangements);
            // A sum of two shows the lumps of condensed scores most, and costs least to count without them.
            let is_fine = self.drawn == 2;
            let scores = &mut scores[usize::from(is_fine)];
            let [(rates, _), (residuals, _)] = scores;
            if rates.groups.is_empty() {
                (rates.is_fine, residuals.is_fine) = (is_fine, is_fine);
                rates.set_rates(cells, mean, units);
                residuals.set_residuals(cells, rate, &self.classes);
                scores.iter_mut().for_each(|(_, is_mirrored)| *is_mirrored = false);
            }
            let sums = scores.iter_mut().zip([sizes[1], sizes[0]]);
            sums.fold(f64::NEG_INFINITY, |ln_known, ((population, is_mirrored), sum)| {
                // A tail that will be doubled to 1 needs no larger one.
                if pooled < 0.0 && ln_known >= -LN_2 {
                    return ln_known;
                }
                if std::mem::replace(is_mirrored, pooled < 0.0) != (pooled < 0.0) {
                    population.mirror();
                }
                let draw = tail::Draw { units: units as f64, drawn, ln_arrangements, sum };
                tails.ln_upper(&population.groups, draw, ln_known, uniforms).max(ln_known)
            })
        };
        self.ln_two_sided(ln_tail, pooled > 0.0, cells.len()).clamp(self.ln_floor(), 0.0)
    }

    /// Doubles a tail, unless the other could never be as small. A rare term is so often absent from the
    /// smaller side that only its excess there can be significant, and doubling would waste half the level.
    fn ln_two_sided(&self, ln_tail: f64, excess: bool, holding: usize) -> f64 {
        let (lacking, drawn) = ((self.lengths.len() - holding) as u64, self.drawn as u64);
        if !excess || lacking < drawn || 2 * self.drawn == self.lengths.len() {
            return ln_tail + LN_2;
        }
        let ln_absent = ln_choose(lacking, drawn) - self.ln_arrangements;
        // Phased in over the doubling before it is due, so that the p-value has no jump.
        ln_tail + (LN_2 + ln_tail - ln_absent).clamp(0.0, LN_2)
    }
}

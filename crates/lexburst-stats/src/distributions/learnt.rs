//! An exponential family that is learnt from all the terms, after Teevan and Karger.
//!
//! P(k) is proportional to f(k) exp(η h(k)), where η is the term's θ plus the log of the unit's length.
//! The step from one count to the next multiplies the chance by exp(slope (η - threshold)). For the
//! Poisson the slope is 1 and the threshold ln(k + 1); what is learnt is how both depart from that.

use std::array::from_fn;

use pulp::{Simd, WithSimd};
use rayon::prelude::*;

use super::blocks::{Block, Cells, Row};
use super::climb::{Slope, climb, dot};
use super::sample::{Cell, Lengths, Sample, level_for};
use crate::counts::UnitCounts;
use crate::lanes::Lanes;

/// The departures are learnt where k + 1 is 1, 2, 4 and so on, and are straight in between.
const KNOTS: usize = 12;
const FREE: usize = 2 * KNOTS;
/// A bin whose log chance is this far below that of zero is left out of sums.
const NEGLIGIBLE: f64 = 30.0;
/// Beyond this rank, one term stands for a run of the terms after it.
const TERMS_A_DOUBLING: usize = 48;

/// A run of equally likely counts. Those below 20 have a bin each.
#[derive(Clone, Copy, Debug, Default)]
struct Bin {
    start: u64,
    ln_width: f64,
    ln_f: f64,
    h: f64,
    /// Of the step into this bin.
    slope: f64,
    threshold: f64,
    knot: f64,
    /// Below this η, neither this bin nor any later one matters.
    matters_from: f64,
}

/// The functions f and h, for every count up to the longest unit's length.
pub(super) struct Family {
    bins: Vec<Bin>,
    /// Whether it turns too sharply with length for the nodes that terms share, so each needs its own cells.
    is_sharp: bool,
}

/// What learning needs of a term.
struct Example<'a> {
    stands_for: f64,
    theta: f64,
    nodes: &'a Cells,
    /// For each bin, the number of units that hold the term so often, and the sum of their log lengths.
    bins: Vec<[f64; 2]>,
}

impl Family {
    fn new(longest: u64, place: [f64; FREE]) -> Self {
        let mut bins = vec![Bin::default()];
        let (mut start, mut middle) = (1, 0.0);
        while start <= longest {
            let (width, last) = ((start / 10).max(1), bins[bins.len() - 1]);
            let next = start as f64 + (width - 1) as f64 / 2.0;
            let position = (middle + next + 1.0) / 2.0;
            let knot = position.log2().min(KNOTS as f64 - 1.000_001);
            let at = |values: &[f64]| between(knot).map(|(n, share)| share * values[n]).iter().sum::<f64>();
            let slope = (next - middle) * at(&place[..KNOTS]).exp();
            let threshold = position.ln() + at(&place[KNOTS..]);
            let (ln_width, ln_f, h) = ((width as f64).ln(), last.ln_f - slope * threshold, last.h + slope);
            let matters_from = -(NEGLIGIBLE + ln_f + ln_width) / h;
            bins.push(Bin { start, ln_width, ln_f, h, slope, threshold, knot, matters_from });
            (start, middle) = (start + width, next);
        }
        (2..bins.len())
            .rev()
            .for_each(|n| bins[n - 1].matters_from = bins[n - 1].matters_from.min(bins[n].matters_from));
        bins.iter_mut().take(2).for_each(|bin| bin.matters_from = f64::NEG_INFINITY);
        Self { bins, is_sharp: false }
    }

    /// The family under which the terms `teachers` are likeliest, each with its own best θ.
    pub fn learn(counts: &UnitCounts, lengths: &Lengths, teachers: &[usize]) -> Self {
        let poisson = Self::new(lengths.longest, [0.0; FREE]);
        let mut ranked: Vec<(u64, usize)> =
            teachers.iter().map(|&term| (counts.term(term).total(), term)).collect();
        ranked.sort_unstable_by_key(|&(count, term)| (std::cmp::Reverse(count), term));
        let runs =
            std::iter::successors(Some(0..1), |run| Some(run.end..run.end + 1 + run.end / TERMS_A_DOUBLING));
        let runs = runs
            .take_while(|run| run.start < ranked.len())
            .map(|run| &ranked[run.start..run.end.min(ranked.len())]);
        let chosen = Vec::from_iter(runs.map(|run| (counts.term(run[run.len() / 2].1), run.len())));

        let on_shared_nodes = chosen.iter().filter_map(|&(term, stands_for)| {
            let level = level_for(lengths.holding(term).map(|(count, _)| count).max()?).min(2);
            let cell = |(count, length)| Cell { count: count as f64, length: length as f64, weight: 1.0 };
            Some(poisson.example(lengths.holding(term).map(cell), &lengths.nodes[level], stands_for, lengths))
        });
        if let Some(family) = poisson.taught(on_shared_nodes.collect(), lengths, false) {
            return family;
        }
        let samples = Vec::from_iter(
            chosen.iter().filter_map(|&(term, stands_for)| Some((lengths.sample(term)?.fine, stands_for))),
        );
        let on_own_cells = samples.iter().map(|(cells, stands_for)| {
            let held = cells.iter().copied().filter(|cell| cell.count > 0.0);
            poisson.example(held, cells, *stands_for, lengths)
        });
        poisson.taught(on_own_cells.collect(), lengths, true).unwrap_or(poisson)
    }

    /// Climbs from this family. Where counts follow lengths closely, a climb on shared nodes can hide sharp
    /// steps between them and gain without end. A likelihood above 1 gives that away, and there is no result.
    fn taught(&self, mut examples: Vec<Example>, lengths: &Lengths, is_sharp: bool) -> Option<Self> {
        // A knot's curvature is roughly the number of units whose count reaches it.
        let mut reached = [4.0; KNOTS];
        for example in &examples {
            for (bin, [units, _]) in self.bins.iter().zip(&example.bins) {
                reached[..=bin.knot.round() as usize]
                    .iter_mut()
                    .for_each(|sum| *sum += example.stands_for * units);
            }
        }
        let curvature =
            from_fn(|row| from_fn(|column| if row == column { reached[row % KNOTS] } else { 0.0 }));
        let mut is_astray = false;
        let (_, best) = climb([0.0; FREE], curvature, 1e-7 * reached[0], |place| {
            if is_astray {
                return (f64::NEG_INFINITY, [0.0; FREE]);
            }
            let family = Self::new(lengths.longest, place);
            let slopes: Vec<_> = examples.par_iter_mut().map(|example| family.score(example)).collect();
            is_astray = !is_sharp && slopes.iter().any(|own| own.0 > 0.0);
            slopes.iter().fold(prior(place), |sum, own| (sum.0 + own.0, from_fn(|n| sum.1[n] + own.1[n])))
        });
        (!is_astray).then(|| Self { is_sharp, ..Self::new(lengths.longest, best) })
    }

    fn example<'a>(
        &self,
        held: impl Iterator<Item = Cell>,
        nodes: &'a Cells,
        stands_for: usize,
        lengths: &Lengths,
    ) -> Example<'a> {
        let (mut bins, mut uses) = (vec![[0.0; 2]; self.bins.len()], 0.0);
        for Cell { count, length, weight } in held {
            let [units, logs] = &mut bins[self.bin(count)];
            (*units, *logs) = (*units + weight, *logs + weight * length.ln());
            uses += weight * count;
        }
        Example { stands_for: stands_for as f64, theta: (uses / lengths.tokens).ln(), nodes, bins }
    }

    /// A term's log-likelihood at its best θ, where a change of θ adds nothing to the gradient.
    fn score(&self, example: &mut Example) -> Slope<FREE> {
        let observed = self.bins.iter().zip(&example.bins).map(|(bin, [units, _])| bin.h * units).sum();
        example.theta = self.solve(observed, example.nodes, example.theta);
        // For each bin, the units and their η: first as observed, then less what is expected.
        let mut excess: Vec<[f64; 2]> =
            example.bins.iter().map(|&[units, logs]| [units, example.theta * units + logs]).collect();
        let mut value: f64 =
            self.bins.iter().zip(&excess).map(|(bin, [units, eta])| bin.ln_f * units + bin.h * eta).sum();
        for block in &example.nodes.blocks {
            let ln_sums = self.moments(example.theta, block, Some(&mut excess))[0];
            value -= dot(block.weights, ln_sums);
        }
        let (mut gradient, mut units, mut eta) = ([0.0; FREE], 0.0, 0.0);
        for (bin, excess) in self.bins.iter().zip(excess).skip(1).rev() {
            (units, eta) = (units + excess[0], eta + excess[1]);
            for (knot, share) in between(bin.knot) {
                gradient[knot] += share * bin.slope * (eta - bin.threshold * units);
                gradient[KNOTS + knot] -= share * bin.slope * units;
            }
        }
        (example.stands_for * value, gradient.map(|slope| example.stands_for * slope))
    }

    fn bin(&self, count: f64) -> usize {
        self.bins.partition_point(|bin| bin.start as f64 <= count) - 1
    }

    /// For each length, the log of the normalising sum and the mean and variance of h. From each bin's
    /// `excess`, takes the units that are expected there and their η.
    fn moments(&self, theta: f64, block: &Block, excess: Option<&mut [[f64; 2]]>) -> [Row; 3] {
        pulp::Arch::new().dispatch(Moments { bins: &self.bins, theta, block, excess })
    }

    /// The θ at which the expected sum of h is the observed one: Newton's method within a bracket.
    fn solve(&self, observed: f64, nodes: &Cells, mut theta: f64) -> f64 {
        let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
        for _ in 0..60 {
            let (mut expected, mut variance) = (0.0, 0.0);
            for block in &nodes.blocks {
                let [_, means, variances] = self.moments(theta, block, None);
                expected += dot(block.weights, means);
                variance += dot(block.weights, variances);
            }
            let shortfall = (observed / expected).ln();
            *(if shortfall > 0.0 { &mut low } else { &mut high }) = theta;
            let step = (shortfall * expected / variance.max(1e-300)).clamp(-4.0, 4.0);
            if step.abs() < 1e-4 || shortfall.abs() < 1e-12 {
                return if step.abs() < 1e-4 { theta + step } else { theta };
            }
            theta = if low < theta + step && theta + step < high { theta + step } else { (low + high) / 2.0 };
        }
        theta
    }

    /// The best θ for a term, and whether all its counts are the highest that the family has.
    pub fn fit(&self, sample: &Sample, lengths: &Lengths, rate: f64) -> (f64, bool) {
        let histogram = &sample.histogram;
        let nodes = if self.is_sharp { &sample.fine } else { &lengths.nodes[sample.level] };
        let observed = histogram.iter().map(|cell| cell.weight * self.bins[self.bin(cell.count)].h).sum();
        (self.solve(observed, nodes, rate.ln()), self.bin(histogram[0].count) + 1 == self.bins.len())
    }

    /// The log probabilities of counts in units of the lengths of `block`.
    pub fn ln_probability(&self, theta: f64, block: &Block) -> impl Fn(Row) -> Row + use<'_> {
        let (ln_sums, lengths) = (self.moments(theta, block, None)[0], block.lengths);
        let last = self.bins[self.bins.len() - 1];
        let end = last.start as f64 + last.ln_width.exp().round();
        move |counts| {
            from_fn(|lane| match counts[lane] {
                0.0 => -ln_sums[lane],
                count if count < end => {
                    let bin = &self.bins[self.bin(count)];
                    bin.ln_f + (theta + lengths[lane].ln()) * bin.h - ln_sums[lane]
                }
                _ => f64::NEG_INFINITY,
            })
        }
    }
}

struct Moments<'a> {
    bins: &'a [Bin],
    theta: f64,
    block: &'a Block,
    excess: Option<&'a mut [[f64; 2]]>,
}

impl WithSimd for Moments<'_> {
    type Output = [Row; 3];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> [Row; 3] {
        let eta = Lanes::new(simd, self.block.lengths).ln() + self.theta;
        let (greatest, zero) = (eta.greatest(), eta.splat(0.0));
        let bins = &self.bins[..self.bins.partition_point(|bin| bin.matters_from <= greatest)];
        let mut top = zero;
        for bin in bins {
            let ln = bin.ln_mass(eta);
            top = (ln - top).if_positive(ln, top);
        }
        let (mut sum, mut first, mut second) = (zero, zero, zero);
        for bin in bins {
            let ln = bin.ln_mass(eta) - top;
            if ln.greatest() > -NEGLIGIBLE {
                let mass = ln.exp();
                sum = sum + mass;
                first = mass.mul_add(eta.splat(bin.h), first);
                second = mass.mul_add(eta.splat(bin.h * bin.h), second);
            }
        }
        let (ln_sum, mean) = (top + (sum - 1.0).ln_1p(), first / sum);
        for (bin, excess) in bins.iter().zip(self.excess.unwrap_or_default()) {
            let units = (bin.ln_mass(eta) - ln_sum).exp() * Lanes::new(simd, self.block.weights);
            *excess = [excess[0] - units.sum(), excess[1] - (units * eta).sum()];
        }
        [ln_sum.to_array(), mean.to_array(), (second / sum - mean * mean).to_array()]
    }
}

impl Bin {
    #[inline(always)]
    fn ln_mass<S: Simd>(&self, eta: Lanes<S>) -> Lanes<S> {
        eta.mul_add(eta.splat(self.h), eta.splat(self.ln_f + self.ln_width))
    }
}

/// The knots on either side of a place, with their shares.
fn between(knot: f64) -> [(usize, f64); 2] {
    [(knot as usize, 1.0 - knot.fract()), (knot as usize + 1, knot.fract())]
}

/// Keeps the departures smooth and modest where few counts speak.
fn prior(place: [f64; FREE]) -> Slope<FREE> {
    let mut value = -place.iter().map(|x| x * x / 8.0).sum::<f64>();
    let mut gradient = place.map(|x| -x / 4.0);
    for n in (1..FREE).filter(|&n| n != KNOTS) {
        let change = place[n] - place[n - 1];
        value -= 2.0 * change * change;
        gradient[n] -= 4.0 * change;
        gradient[n - 1] += 4.0 * change;
    }
    (value, gradient)
}

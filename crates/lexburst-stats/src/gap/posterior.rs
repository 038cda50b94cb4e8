//! The posterior of one term, by three nested integrals, and of many terms on all cores.

use std::f64::consts::LOG10_E;
use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::adaptive::{Integrator, Mass, Scan};
use super::axis::Axis;
use super::groups::{Estimate, Location, Normals};
use super::lengths::{bin_of, bounds};
use super::likelihood::GapLikelihood;
use super::slice::{Measure, Slice};
use super::{GapFit, GapSummary, Prior};
use crate::lanes::LANES;

/// Past the scale that the data set, density falls by `e` for each unit of logit. Go this far past.
const MARGIN: f64 = 5.5;
/// The steps of the first scans, in units of logit. The posterior in `p` has the simpler shape.
const OUTER_STEP: f64 = 1.4;
const INNER_STEP: f64 = 1.8;
const TOLERANCE: f64 = 0.03;
/// Terms to a task, and between reports of progress.
const CHUNK: usize = 128;

/// The posterior of a term in a corpus of `corpus_tokens` tokens, or `None` if it never occurs.
pub fn fit(summary: &GapSummary, corpus_tokens: u64, prior: Prior) -> Option<GapFit> {
    Fitter::default().fit(summary, corpus_tokens, prior)
}

/// [`fit`] for many terms on all cores, with the very same results.
///
/// `progress` is told how many more terms are done. If it returns `false`, the result is `None`.
pub fn fit_all(
    summaries: &[&GapSummary],
    corpus_tokens: u64,
    prior: Prior,
    progress: impl Fn(usize) -> bool + Sync,
) -> Option<Vec<Option<GapFit>>> {
    let seen_once = vec![OnceLock::new(); bin_of(u32::MAX) + 1];
    let mut fits = vec![None; summaries.len()];
    let tasks = fits.par_chunks_mut(CHUNK).zip(summaries.par_chunks(CHUNK)).with_max_len(1);
    tasks.try_for_each_init(Fitter::default, |fitter, (fits, summaries)| {
        for (result, summary) in fits.iter_mut().zip(summaries) {
            let mut fit = || fitter.fit(summary, corpus_tokens, prior);
            *result = match lone_tail_bin(summary) {
                Some(bin) => *seen_once[bin].get_or_init(fit),
                None => fit(),
            };
        }
        progress(summaries.len()).then_some(())
    })?;
    Some(fits)
}

/// The bin of the tail of a term seen once. Half of a vocabulary is, and is fitted by this bin alone.
fn lone_tail_bin(summary: &GapSummary) -> Option<usize> {
    let mut bin = None;
    if summary.count() == 1 {
        summary.tails.for_each_bin(|index, _| bin = Some(index));
    }
    bin
}

/// The buffers of one thread.
#[derive(Default)]
pub(super) struct Fitter {
    arch: pulp::Arch,
    likelihood: GapLikelihood,
    slice: Slice,
    over_difference: Integrator,
    over_p: Integrator,
}

impl Fitter {
    fn fit(&mut self, summary: &GapSummary, corpus_tokens: u64, prior: Prior) -> Option<GapFit> {
        if summary.tails.is_empty() {
            return None;
        }
        Some(describe(self.integrate(summary, corpus_tokens, prior, None, Measure::Parameters)))
    }

    /// The posterior of a term that occurs, with a prior that is `borrowed` from other groups.
    pub fn fit_under(&mut self, summary: &GapSummary, corpus_tokens: u64, borrowed: Normals) -> GapFit {
        describe(self.integrate(
            summary,
            corpus_tokens,
            Prior::default(),
            Some(borrowed),
            Measure::Parameters,
        ))
    }

    /// The posterior of a term that occurs, in the coordinates in which groups deviate.
    pub fn locate(
        &mut self,
        summary: &GapSummary,
        corpus_tokens: u64,
        prior: Prior,
        borrowed: Option<Normals>,
    ) -> Location {
        let whole = self.integrate(summary, corpus_tokens, prior, borrowed, Measure::Coordinates);
        let [coordinates @ .., (burstiness, variance)] = whole.moments();
        let (means, variances) = (coordinates.map(|axis| axis.0), coordinates.map(|axis| axis.1));
        let burstiness = Estimate { mean: burstiness, variance };
        Location { place: Normals { means, variances }, burstiness, log10_bf: whole.ln * LOG10_E }
    }

    /// The posterior of a term that occurs, by [`Measure::Odds`]: the whole, and its slices with their shares.
    pub fn odds(
        &mut self,
        summary: &GapSummary,
        corpus_tokens: u64,
        prior: Prior,
    ) -> (Mass, Vec<(f64, Mass)>) {
        (self.integrate(summary, corpus_tokens, prior, None, Measure::Odds), self.over_difference.parts())
    }

    /// The whole posterior, with its mass in units of the evidence for one constant rate.
    fn integrate(
        &mut self,
        summary: &GapSummary,
        corpus_tokens: u64,
        prior: Prior,
        borrowed: Option<Normals>,
        measure: Measure,
    ) -> Mass {
        self.likelihood.load(summary, corpus_tokens);
        if let Some((least, greatest)) = lone_tail_bin(summary).map(bounds) {
            self.likelihood.tails[0].length = f64::midpoint(least.into(), greatest.into());
        }
        let Self { arch, likelihood, slice, over_difference, over_p } = self;
        (slice.borrowed, slice.measure) = (borrowed, measure);
        slice.load(likelihood, prior);
        let axis = Axis::new(likelihood);
        let (inner, mut outer) = scans(likelihood, &axis);
        if measure == Measure::Odds {
            // The chance for a gap of one length turns more sharply with the difference than the density does.
            outer.widest /= 2.0;
        }
        let ln_constant_rate = likelihood.ln_constant_rate_evidence();

        // A term absent from most of the text has l1 pinned by that, and for one l1 the likelihood is
        // log-concave in p. So there is one peak, close to that of the last slice.
        let has_one_peak = likelihood.tokens_after_first() < 0.5 * likelihood.tokens;
        let (mut rival, mut guess) = (f64::NEG_INFINITY, None);
        // Also tells whether the density has fallen out of contention.
        let mut density = |position: f64| {
            let (logit, ln_slope) = axis.logit(position);
            slice.set_difference(logit);
            let mut mass = over_p.integrate(&inner, guess.clone(), rival - ln_slope, |logits, masses| {
                slice.masses(*arch, logits, masses)
            });
            mass.ln += ln_slope;
            rival = rival.max(mass.ln);
            if has_one_peak && mass.ln > rival - 0.5 * inner.depth {
                guess = logits_of_p(&mass, measure)
                    .filter(|range| range.end - range.start < inner.to - inner.from);
            }
            // Above a half, a difference in rates is too near its limit to explain anything new.
            let at_an_end = logit > 0.0 || (position < 0.0 && axis.drains_below_centre);
            (mass, at_an_end && mass.ln.max(ln_constant_rate) < rival - outer.depth)
        };
        let whole = over_difference.integrate(&outer, None, f64::NEG_INFINITY, |positions, masses| {
            if masses.is_empty() {
                scan_outwards(positions, masses, &mut density);
            } else {
                masses.extend(positions.iter().map(|&position| density(position).0));
            }
        });
        Mass { ln: whole.ln - ln_constant_rate, ..whole }
    }
}

fn describe(whole: Mass) -> GapFit {
    let [p, between, within, burstiness] = whole.moments();
    GapFit {
        p: p.0,
        p_sd: p.1.sqrt(),
        rate_between: between.0,
        rate_between_sd: between.1.sqrt(),
        rate_within: within.0,
        rate_within_sd: within.1.sqrt(),
        burstiness: burstiness.0,
        burstiness_sd: burstiness.1.sqrt(),
        log10_bf: whole.ln * LOG10_E,
    }
}

/// Works outwards from position 0, and stops each way once the density is falling and out of contention.
fn scan_outwards(positions: &[f64], masses: &mut Vec<Mass>, mut density: impl FnMut(f64) -> (Mass, bool)) {
    masses.resize(positions.len(), Mass::default());
    let centre = positions.partition_point(|&position| position < 0.0);
    let sides: [&mut dyn Iterator<Item = usize>; 2] =
        [&mut (centre..positions.len()), &mut (0..centre).rev()];
    for side in sides {
        let (mut last, mut stopped) = (Mass { ln: f64::NEG_INFINITY, ..Mass::default() }, false);
        for index in side {
            if !stopped {
                let (mass, spent) = density(positions[index]);
                (stopped, last) = (spent && mass.ln < last.ln, mass);
            }
            masses[index] = last;
        }
    }
}

/// A range that one batch of nodes resolves, around the `p` of `mass`.
fn logits_of_p(mass: &Mass, measure: Measure) -> Option<Range<f64>> {
    let (mean, variance) = mass.moments()[0];
    let (centre, slope) = if measure == Measure::Parameters {
        ((mean / (1.0 - mean)).ln(), mean * (1.0 - mean))
    } else {
        (mean, 1.0)
    };
    let reach = 0.6 * LANES as f64 * variance.sqrt() / slope;
    (reach > 0.0).then_some(centre - reach..centre + reach)
}

/// The scans over the logit of `p` and over `axis`.
pub(super) fn scans(likelihood: &GapLikelihood, axis: &Axis) -> (Scan, Scan) {
    let GapLikelihood { count, docs, tokens, .. } = *likelihood;
    // The data cannot tell p from 0 or 1 within 1 / count, nor rates apart within 1 / sqrt(count).
    let reach = count.ln_1p() + MARGIN;
    let nodes = ((2.0 * reach / INNER_STEP) as usize).next_multiple_of(LANES);
    // The narrower the posterior, the fainter a distant part that can still sway a variance.
    let depth = 10.0 + 0.8 * count.ln();
    let inner = Scan {
        from: -reach,
        to: reach,
        nodes,
        widest: f64::INFINITY,
        depth,
        tolerance: TOLERANCE,
        batched: true,
    };

    let from = axis.position((count.sqrt() / tokens).ln() - MARGIN);
    let to = axis.position(0.5 * (count - docs).ln_1p() + MARGIN);
    // Each cluster of gaps raises a bump of its own, and bumps that overlap hide each other's bend.
    let widest = match count - docs {
        0.0 => OUTER_STEP,
        ..300.0 => OUTER_STEP / 2.0,
        _ => OUTER_STEP / 4.0,
    };
    let nodes = ((to - from) / OUTER_STEP).ceil() as usize;
    (inner, Scan { from, to, nodes, widest, depth: depth + 10.0, tolerance: TOLERANCE / 2.0, batched: false })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::tests::instruction_sets;

    #[test]
    fn every_instruction_set_gives_the_same_fit() {
        for (repeats, tokens) in [(1, 50), (4, 100_000), (40, 1_000_000), (3_000, 20_000_000)] {
            let positions: Vec<u32> = (1..=repeats).map(|k| k * k + k / 3 * 500).collect();
            let mut summary = GapSummary::default();
            summary.add_document(&positions, positions[positions.len() - 1] + 7);
            let expected = fit(&summary, tokens, Prior::LogUniform).unwrap();
            for arch in instruction_sets() {
                let actual =
                    Fitter { arch, ..Fitter::default() }.fit(&summary, tokens, Prior::LogUniform).unwrap();
                assert!((actual.burstiness / expected.burstiness - 1.0).abs() < 1e-7, "{arch:?}");
                assert!((actual.log10_bf - expected.log10_bf).abs() < 1e-7, "{arch:?}");
            }
        }
    }
}

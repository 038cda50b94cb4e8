//! Whether a gap lies within a burst, and the runs of such gaps.

use super::posterior::Fitter;
use super::{GapSummary, Prior};

/// Probabilities are worked out at this many lengths to an octave, and interpolated between them.
const STEPS_AN_OCTAVE: f64 = 4.0;
/// Slices of the posterior with a smaller share are left out.
const LEAST_SHARE: f64 = 1e-5;
/// Gauss and Hermite's nodes, in standard deviations, with their weights.
const HERMITE: [(f64, f64); 3] = [(-1.732_050_8, 1.0 / 6.0), (0.0, 2.0 / 3.0), (1.732_050_8, 1.0 / 6.0)];

/// For one term, the posterior probability that a gap of any length belongs to a burst.
pub struct Membership {
    /// From a length of 1, up to the first at which it is below `least`.
    probabilities: Vec<f64>,
    least: f64,
    /// The log likelihood ratio of a gap, within a burst against outside one, is `intercept - slope * gap`.
    intercept: f64,
    slope: f64,
}

/// Neighbouring occurrences, each gap between which probably lies within a burst.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    /// The positions of the first and the last.
    pub extent: [u32; 2],
    /// How many there are.
    pub count: u32,
    /// The mean probability of its gaps.
    pub probability: f64,
    /// How much likelier its gaps are within a burst than outside one, in bits.
    pub bits: f64,
}

impl Membership {
    /// For a term that occurs in a corpus of `corpus_tokens` tokens. Gaps less likely than `least` end a run.
    pub fn new(summary: &GapSummary, corpus_tokens: u64, prior: Prior, least: f64) -> Self {
        let (whole, slices) = Fitter::default().odds(summary, corpus_tokens, prior);
        // The posterior takes for granted that the term has bursts. For one that has none, the two rates meet
        // and any gap is as likely to be of one as of the other, so the Bayes factor weighs in too, at even odds.
        let has_bursts = 1.0 / (1.0 + (-whole.ln).exp());
        let slices = slices.iter().filter(|(share, _)| *share > LEAST_SHARE).map(|(share, mass)| {
            let [_, (log_odds, variance), (difference, _), _] = mass.moments();
            let odds =
                |(node, weight): (f64, f64)| (share * weight, (log_odds + node * variance.sqrt()).exp());
            (difference, HERMITE.map(odds))
        });
        let slices = Vec::from_iter(slices);
        let mut probabilities = Vec::new();
        for step in 0..=(f64::from(u32::BITS) * STEPS_AN_OCTAVE) as u32 {
            let gap = (f64::from(step) / STEPS_AN_OCTAVE).exp2();
            let within = slices.iter().map(|(difference, odds)| {
                let growth = (difference * gap).exp();
                odds.iter().map(|(weight, odds)| weight * odds / (odds + growth)).sum::<f64>()
            });
            probabilities.push(has_bursts * within.sum::<f64>());
            if probabilities[step as usize] < least {
                break;
            }
        }
        let [logit_of_p, log_odds, slope, _] = whole.moments().map(|(mean, _)| mean);
        Self { probabilities, least, intercept: log_odds + logit_of_p, slope }
    }

    /// The probability for a gap, unless it is below the least.
    pub fn probability(&self, gap: u32) -> Option<f64> {
        let place = f64::from(gap.max(1)).log2() * STEPS_AN_OCTAVE;
        let &[below, above] = self.probabilities.get(place as usize..)?.first_chunk()?;
        Some(below + place.fract() * (above - below)).filter(|&probability| probability >= self.least)
    }

    /// The runs of at least two among one document's ascending positions.
    pub fn runs<'a>(&'a self, positions: &'a [u32]) -> impl Iterator<Item = Run> + 'a {
        let runs = positions.chunk_by(|before, after| self.probability(after - before).is_some());
        runs.filter(|run| run.len() > 1).map(|run| {
            let (extent, gaps) = ([run[0], run[run.len() - 1]], (run.len() - 1) as f64);
            let sum: f64 = run.windows(2).filter_map(|pair| self.probability(pair[1] - pair[0])).sum();
            let bits = (gaps * self.intercept - self.slope * f64::from(extent[1] - extent[0]))
                / std::f64::consts::LN_2;
            Run { extent, count: run.len() as u32, probability: sum / gaps, bits }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gap::{Gaps, Sampler, Sampling, fit};

    #[test]
    fn probabilities_are_those_of_bayes_rule_over_the_posterior() {
        let squares = Vec::from_iter((1..200).map(|n| n * n / 9 + n + n / 4 * 3_000));
        let texts: [(&[u32], u32, u64); 5] = [
            (&[700, 712], 2_000, 1_000_000),
            (&[7_000, 7_012, 7_040, 7_055, 7_090], 20_000, 20_000),
            (&[100, 101, 900, 1_500], 2_000, 1_000_000),
            (&[1_500, 5_800, 9_100, 14_000, 18_300], 20_000, 20_000),
            (&squares, 200_000, 1_000_000),
        ];
        for (index, (positions, length, tokens)) in texts.into_iter().enumerate() {
            let prior = [Prior::LogUniform, Prior::Uniform][index % 2];
            let mut gaps = Gaps::default();
            gaps.add_document(positions, length);
            let sampling =
                Sampling { sampler: Sampler::Independence, prior, chains: 1, draws: 20_000, burn_in: 100 };
            let [p, l1, l2, _] = sampling.run(&gaps, tokens, 1, |_| true).unwrap();
            let mean = |value: &dyn Fn(usize) -> f64| (0..p.len()).map(value).sum::<f64>() / p.len() as f64;
            let has_bursts = 1.0 / (1.0 + 10f64.powf(-fit(&gaps.summary, tokens, prior).unwrap().log10_bf));
            let membership = Membership::new(&gaps.summary, tokens, prior, 0.001);
            for gap in (0..30).map(|step| 1.4f64.powi(step).round()) {
                let density = |rate: f64| rate * (-rate * gap).exp() + f64::MIN_POSITIVE;
                let within = |n: usize| 1.0 / (1.0 + p[n] * density(l1[n]) / ((1.0 - p[n]) * density(l2[n])));
                let (ours, drawn) =
                    (membership.probability(gap as u32).unwrap_or(0.0), has_bursts * mean(&within));
                assert!((ours - drawn).abs() < 0.015, "text {index}, gap {gap}: {ours} against {drawn}");
            }
            assert!((membership.intercept - mean(&|n| (l2[n] / l1[n]).ln())).abs() < 0.05, "text {index}");
        }
    }

    #[test]
    fn a_long_gap_ends_a_run() {
        let positions = [10, 40, 200, 50_000, 90_000, 90_001];
        let mut summary = GapSummary::default();
        summary.add_document(&positions, 100_000);
        let membership = Membership::new(&summary, 100_000, Prior::LogUniform, 0.5);
        assert_eq!(
            Vec::from_iter(membership.runs(&positions).map(|run| (run.extent, run.count))),
            [([10, 200], 3), ([90_000, 90_001], 2)]
        );
    }
}

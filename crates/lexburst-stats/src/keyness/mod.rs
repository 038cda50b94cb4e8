//! Is a term commoner in one set of units than in another?
//!
//! Build a [`Tester`] once for a table of counts, then ask it for [comparisons](Tester::compare),
//! [thresholds](Tester::thresholds) or a [calibration](Tester::calibrate).

mod arrivals;
mod bootstrap;
mod calibrate;
mod chunks;
mod classical;
mod effect;
mod list;
mod moments;
mod permutation;
mod population;
mod rest;
mod rounds;
mod sample;
mod split;
mod tester;
mod threshold;

use std::fmt;

use clap::ValueEnum;

pub use arrivals::Positions;
pub use calibrate::{Calibration, Level, Splitting};
pub use chunks::chunk_length;
pub(crate) use classical::g2;
pub use effect::Effect;
pub use rest::AgainstRest;
pub(crate) use sample::Frequency;
pub use tester::Tester;

/// A test of the difference in a term's frequency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Test {
    /// Permutes whole units; holds its error rate
    #[default]
    Permutation,
    /// Independent tokens at the reference's rate; one-sided
    Binomial,
    /// Texts built from the reference's gaps between occurrences; one-sided
    InterArrival,
    /// Texts built from a Weibull fit to those gaps; one-sided
    Weibull,
    /// Resamples the reference's units; one-sided
    Bootstrap,
    /// Resamples the units of both sides
    TwoSampleBootstrap,
    /// Log-likelihood ratio; assumes independent tokens
    G2,
    /// Pearson's chi-squared; assumes independent tokens
    Chi2,
    /// Welch's t on the units' relative frequencies
    Welch,
    /// Rank-sum test on the units' relative frequencies
    MannWhitney,
}

impl Test {
    /// Whether it asks only if the term is commoner in the target, so that a rarer one gets a p-value near 1.
    pub fn is_one_sided(self) -> bool {
        matches!(self, Self::Binomial | Self::InterArrival | Self::Weibull | Self::Bootstrap)
    }

    /// Whether it needs [`Tester::with_positions`].
    pub fn needs_positions(self) -> bool {
        matches!(self, Self::InterArrival | Self::Weibull)
    }

    /// Whether its reference can be a bare frequency list.
    pub fn works_from_list(self) -> bool {
        matches!(self, Self::Permutation | Self::Binomial | Self::G2 | Self::Chi2)
    }

    /// Whether it resamples for each term, which makes it far slower than the others.
    pub fn runs_rounds(self) -> bool {
        matches!(self, Self::InterArrival | Self::Weibull | Self::Bootstrap | Self::TwoSampleBootstrap)
    }
}

impl fmt::Display for Test {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| out.pad(value.get_name()))
    }
}

/// Where a unit stands in a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Among the units whose keywords are sought.
    Target,
    /// Among the units they are compared with.
    Reference,
    /// Left out.
    Neither,
}

/// Called from any thread with the number of terms just finished. Returning `false` cancels the work.
pub type Progress<'a> = &'a (dyn Fn(usize) -> bool + Sync);

/// Why there is no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// No unit of the target has any tokens.
    #[error("the target has no tokens")]
    EmptyTarget,
    /// No unit of the reference has any tokens.
    #[error("the reference has no tokens")]
    EmptyReference,
    /// There is nothing to split.
    #[error("a random split needs at least two units that have tokens")]
    TooFewUnits,
    /// The tester was given no positions.
    #[error("the {0} test needs the terms' positions")]
    NeedsPositions(Test),
    /// The test cannot work from a frequency list.
    #[error(
        "the {0} test needs the reference's texts; a frequency list serves permutation, binomial, g2 and chi2"
    )]
    NeedsUnits(Test),
    /// The frequency list's numbers are impossible.
    #[error("a frequency list needs a positive total, and counts between zero and that total")]
    BadList,
    /// The progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
}

/// One term's result. Pairs are target, then reference.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Finding {
    /// Its count on each side: whole numbers, unless a list's are not.
    pub counts: [f64; 2],
    /// The units that hold it; 0 for a list.
    pub units: [usize; 2],
    /// How large the difference is.
    pub effect: Effect,
    /// The log-likelihood ratio statistic, whatever the test.
    pub g2: f64,
    /// ln of the p-value, which still ranks terms where that underflows. NaN where the test is undefined or
    /// the term is on neither side.
    pub ln_p: f64,
    /// Under the Weibull test, the shape fitted to the reference's gaps.
    pub shape: Option<f64>,
}

impl Finding {
    /// The p-value, never rounded down to zero; NaN where there is none.
    pub fn p_value(&self) -> f64 {
        self.ln_p.exp().clamp(f64::MIN_POSITIVE, 1.0)
    }
}

/// Every term's result under one split. Pairs are target, then reference.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Comparison {
    /// In the order of the table's terms.
    pub findings: Vec<Finding>,
    /// The units that have tokens; 0 for a list.
    pub units: [usize; 2],
    /// The tokens on each side.
    pub tokens: [f64; 2],
    /// The smallest p-value that the test could have given.
    pub floor: f64,
}

impl Comparison {
    /// Each term's Benjamini-Hochberg q-value; NaN where it has no p-value.
    pub fn q_values(&self) -> Vec<f64> {
        crate::fdr::q_values(&self.findings.iter().map(Finding::p_value).collect::<Vec<_>>())
    }

    /// The terms, strongest first: by p-value, then by G². `tie` orders what is still equal.
    pub fn ranking(&self, tie: impl Fn(usize, usize) -> std::cmp::Ordering) -> Vec<usize> {
        let ln_p = |term: usize| {
            if self.findings[term].ln_p.is_nan() { 1.0 } else { self.findings[term].ln_p + 0.0 }
        };
        let g2 = |term: usize| self.findings[term].g2;
        let mut terms: Vec<usize> = (0..self.findings.len()).collect();
        terms.sort_unstable_by(|&a, &b| {
            ln_p(a).total_cmp(&ln_p(b)).then(g2(b).total_cmp(&g2(a))).then_with(|| tie(a, b))
        });
        terms
    }
}

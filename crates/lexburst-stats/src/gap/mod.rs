//! Sarkar's model of the gaps between a term's occurrences: a mixture of a slow rate `l1`, between
//! bursts, and a fast rate `l2`, within them, where `p` is the chance that a gap is slow.
//!
//! A [`GapTally`] turns a corpus into a [`GapSummary`] for each term, and [`fit`] integrates its
//! posterior. `docs/methods/gap-model.md` gives the model and the method.
//!
//! ```
//! use lexburst_stats::gap::{GapSummary, Prior, fit};
//!
//! let mut summary = GapSummary::default();
//! summary.add_document(&[410, 425, 431, 470, 502], 2_000);
//! summary.add_document(&[1_203, 1_210, 1_251], 2_000);
//! let fit = fit(&summary, 1_000_000, Prior::LogUniform).unwrap();
//! assert!(fit.burstiness > 5.0 && fit.log10_bf > 10.0);
//! ```

mod adaptive;
mod axis;
mod factors;
pub mod groups;
mod lengths;
mod likelihood;
mod membership;
mod posterior;
mod sample;
mod slice;
mod summary;
mod tally;

pub use likelihood::GapLikelihood;
pub use membership::{Membership, Run};
pub use posterior::{fit, fit_all};
pub use sample::{Draws, Gaps, Sampler, Sampling};
pub use summary::GapSummary;
pub use tally::GapTally;

/// The prior of `l2` between `l1` and 1. Both `p` and `l1` are uniform on (0, 1).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Prior {
    /// Uniform in the logarithm: every scale of burst is as likely as another.
    #[default]
    LogUniform,
    /// Uniform, as Sarkar had it, which expects bursts to be a few tokens long.
    Uniform,
}

/// Posterior means and standard deviations for one term. Rates are per token.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GapFit {
    /// The chance that a gap runs between bursts.
    pub p: f64,
    /// The standard deviation of `p`.
    pub p_sd: f64,
    /// The slow rate, `l1`.
    pub rate_between: f64,
    /// The standard deviation of `l1`.
    pub rate_between_sd: f64,
    /// The fast rate, `l2`.
    pub rate_within: f64,
    /// The standard deviation of `l2`.
    pub rate_within_sd: f64,
    /// The mean of [`burstiness`].
    pub burstiness: f64,
    /// The standard deviation of [`burstiness`].
    pub burstiness_sd: f64,
    /// The logarithm of the Bayes factor against one constant rate, uniform on (0, 1).
    pub log10_bf: f64,
}

/// The share of re-occurrences owed to a burst, times the burst's strength in bits.
pub fn burstiness(p: f64, l1: f64, l2: f64) -> f64 {
    (1.0 - p) * (1.0 - l1 / l2) * (l2 / l1).log2()
}

//! Draws from one term's posterior. `docs/methods/posterior.md` describes the two samplers.

mod gaps;
mod gibbs;
mod grid;
mod independence;
#[cfg(test)]
mod tests;

pub use gaps::Gaps;
use rayon::prelude::*;

use super::{GapLikelihood, Prior, burstiness};
use crate::random::{Stream, stream};

/// Steps between reports of progress.
const REPORT_EVERY: usize = 256;

/// A way to draw from the posterior.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sampler {
    /// Metropolis-Hastings from a map of the whole posterior: fast, with nearly independent draws.
    #[default]
    Independence,
    /// Gibbs sampling with data augmentation, as Sarkar had it: slow for common words.
    Gibbs,
}

/// How to sample.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// The method.
    pub sampler: Sampler,
    /// The prior of `l2`.
    pub prior: Prior,
    /// The number of chains.
    pub chains: usize,
    /// The draws that each chain keeps.
    pub draws: usize,
    /// The draws that each chain discards first.
    pub burn_in: usize,
}

/// The draws of `p`, `l1`, `l2` and [`burstiness`], each with one chain after another.
pub type Draws = [Vec<f64>; 4];

/// `p`, `l1` and `l2`.
type State = [f64; 3];

impl Sampling {
    /// Samples the posterior of a term that occurs, in a corpus of `corpus_tokens` tokens.
    ///
    /// `progress` is told how many more steps are done. If it returns `false`, the result is `None`.
    ///
    /// # Panics
    /// If the term never occurs, or no draws are wanted.
    pub fn run(
        &self,
        gaps: &Gaps,
        corpus_tokens: u64,
        seed: u64,
        progress: impl Fn(usize) -> bool + Sync,
    ) -> Option<Draws> {
        assert!(!gaps.is_empty(), "the term never occurs");
        let rough = GapLikelihood::new(&gaps.summary, corpus_tokens);
        let target = match self.sampler {
            Sampler::Independence => gaps.finely_binned(&rough),
            Sampler::Gibbs => gaps.unbinned(&rough),
        };
        self.run_on(&target, &rough, seed, progress)
    }

    /// `rough` is a cheaper likelihood that is close to `target`.
    fn run_on(
        &self,
        target: &GapLikelihood,
        rough: &GapLikelihood,
        seed: u64,
        progress: impl Fn(usize) -> bool + Sync,
    ) -> Option<Draws> {
        match self.sampler {
            Sampler::Independence => {
                let cells = grid::Grid::new(rough, self.prior);
                self.record(seed, progress, |random| independence::chain(target, self.prior, &cells, random))
            }
            Sampler::Gibbs => self.record(seed, progress, |random| gibbs::chain(target, self.prior, random)),
        }
    }

    fn record<Step: FnMut() -> State>(
        &self,
        seed: u64,
        progress: impl Fn(usize) -> bool + Sync,
        start: impl Fn(Stream) -> Step + Sync,
    ) -> Option<Draws> {
        let mut draws: Draws = std::array::from_fn(|_| vec![0.0; self.chains * self.draws]);
        let chains = draws.each_mut().map(|values| values.par_chunks_mut(self.draws));
        let [ps, l1s, l2s, strengths] = chains;
        (ps, l1s, l2s, strengths).into_par_iter().enumerate().try_for_each(|(chain, kept)| {
            let (mut step, steps) = (start(stream(seed, chain as u64)), self.burn_in + self.draws);
            for index in 0..steps {
                let [p, l1, l2] = step();
                if let Some(draw) = index.checked_sub(self.burn_in) {
                    (kept.0[draw], kept.1[draw], kept.2[draw]) = (p, l1, l2);
                    kept.3[draw] = burstiness(p, l1, l2);
                }
                if index % REPORT_EVERY == 0 && !progress(REPORT_EVERY.min(steps - index)) {
                    return None;
                }
            }
            Some(())
        })?;
        Some(draws)
    }
}

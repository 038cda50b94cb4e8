//! Distributions of a term's count in a unit, fitted by maximum likelihood.
//!
//! Every likelihood is that of the counts in all the units that are not empty, given their lengths.

mod blocks;
mod climb;
mod compound;
mod goodness;
mod katz;
mod learnt;
mod mixture;
mod model;
mod sample;
mod special;
#[cfg(test)]
mod tests;

use std::array::from_fn;

use blocks::{Block, Cells, Row, Score};
use compound::Compound;
pub use goodness::Band;
use katz::Katz;
use learnt::Family;
use mixture::Mixture;
use model::Law;
pub use model::Model;
use sample::{Cell, Lengths, Sample, total};
use special::Factor;

use crate::counts::UnitCounts;

/// A richer law must gain this much log-likelihood, or the fit is the simpler one on its boundary.
const LEAST_GAIN: f64 = 1e-5;

/// One model, fitted to one term.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// The model.
    pub model: Model,
    /// The natural log of the probability of the counts.
    pub log_likelihood: f64,
    /// The p-value of Pearson's test, if it has a degree of freedom.
    pub p: Option<f64>,
    law: Law,
}

impl Fit {
    /// Akaike's criterion, which charges for every parameter, on a boundary or not.
    pub fn aic(&self) -> f64 {
        2.0 * (self.model.parameters() as f64 - self.log_likelihood)
    }

    /// The estimates, by name.
    pub fn parameters(&self) -> Vec<(&'static str, f64)> {
        self.law.parameters(self.model)
    }

    /// Whether a parameter is at the end of its range, or a component is spare.
    pub fn is_on_boundary(&self) -> bool {
        self.law.free_parameters(self.model) < self.model.parameters()
    }
}

/// Fits models to the terms of a table.
pub struct Fitter<'a> {
    counts: &'a UnitCounts,
    lengths: Lengths<'a>,
    family: Family,
}

impl<'a> Fitter<'a> {
    /// [`Model::Learnt`] takes its shape from the terms `teachers`; with none, it is much like the Poisson.
    pub fn new(counts: &'a UnitCounts, teachers: &[usize]) -> Self {
        let lengths = Lengths::new(counts.lengths());
        Self { counts, family: Family::learn(counts, &lengths, teachers), lengths }
    }

    /// The fits of a term, from the lowest AIC to the highest. A term that never occurs has none.
    pub fn fit(&self, term: usize, models: &[Model]) -> Vec<Fit> {
        let Some(sample) = self.lengths.sample(self.counts.term(term)) else { return Vec::new() };
        let mut known = Vec::new();
        let tested = |&model: &Model| {
            let fit = self.estimate(model, &sample, &mut known);
            let bands = self.bands_of(&fit, &sample);
            let p = goodness::test(bands, self.lengths.units, fit.law.free_parameters(model));
            // Counts that were certain leave nothing to test.
            Fit { p: p.filter(|_| fit.log_likelihood < -LEAST_GAIN), ..fit }
        };
        let mut fits: Vec<Fit> = models.iter().map(tested).collect();
        fits.sort_by(|a, b| a.aic().total_cmp(&b.aic()));
        fits
    }

    /// The units observed and expected with each count, from zero to the term's highest.
    pub fn bands(&self, term: usize, fit: &Fit) -> Vec<Band> {
        let sample = self.lengths.sample(self.counts.term(term));
        sample.map_or(Vec::new(), |sample| self.bands_of(fit, &sample).collect())
    }

    fn bands_of(&self, fit: &Fit, sample: &Sample) -> impl Iterator<Item = Band> {
        let alike = Cells::from(vec![Cell { count: 0.0, length: 1.0, weight: self.lengths.units }]);
        let finer = &self.lengths.nodes[(sample.level + 1).min(self.lengths.nodes.len() - 1)];
        let nodes = if fit.model.uses_length() { finer } else { &alike };
        let nodes = Vec::from_iter(nodes.blocks.iter().map(|&block| (block, self.given(fit.law, block))));
        goodness::bands(&sample.histogram, nodes.into_iter())
    }

    /// The log probabilities of counts in units of the lengths of `block`.
    fn given(&self, law: Law, block: Block) -> Box<dyn Fn(Row) -> Row + '_> {
        fn whole<const N: usize>(kernel: impl Score<N>, factor: Factor, block: Block) -> impl Fn(Row) -> Row {
            move |counts| {
                let mut block = block;
                block.counts = counts;
                let (kernel, factor) = (kernel.row(&block), factor.row(&block));
                from_fn(|lane| kernel[lane] + factor[lane])
            }
        }
        match law {
            Law::Compound(law) => Box::new(whole(law.kernel(), Factor { trials: law.trials }, block)),
            Law::Mixture(law) => Box::new(whole(law.kernel(), Factor { trials: false }, block)),
            Law::Katz(law) => Box::new(move |counts| counts.map(|count| law.ln_probability(count))),
            Law::Learnt { theta, .. } => Box::new(self.family.ln_probability(theta, &block)),
        }
    }

    fn log_likelihood(&self, law: Law, cells: &Cells) -> f64 {
        let blocks = &cells.blocks;
        let sum = match law {
            Law::Compound(law) => {
                law.kernel().total(blocks).0 + Factor { trials: law.trials }.total(blocks).0
            }
            Law::Mixture(law) => law.kernel().total(blocks).0 + Factor { trials: false }.total(blocks).0,
            Law::Katz(law) => total(cells, |cell| law.ln_probability(cell.count)),
            Law::Learnt { theta, .. } => {
                let logs =
                    blocks.iter().flat_map(|block| self.family.ln_probability(theta, block)(block.counts));
                cells.iter().zip(logs).map(|(cell, ln)| cell.weight * ln).sum()
            }
        };
        // Rounding must not make a certain outcome more than certain.
        if sum >= 0.0 { 0.0 } else { sum }
    }

    /// Fits the models on the boundary of `model` first, and keeps every fit in `known`.
    fn estimate(&self, model: Model, sample: &Sample, known: &mut Vec<Fit>) -> Fit {
        use Model::*;
        if let Some(&fit) = known.iter().find(|fit| fit.model == model) {
            return fit;
        }
        let Sample { coarse, histogram, .. } = sample;
        let uses = total(histogram, |cell| cell.count);
        let rate = uses / self.lengths.tokens;
        let cells = if model.uses_length() { &sample.fine } else { histogram };
        let of = |law| Fit { model, log_likelihood: self.log_likelihood(law, cells), p: None, law };
        let compound = |trials, dispersed| of(Law::Compound(Compound::fit(trials, coarse, dispersed)));
        let mut simpler = |simpler| Fit { model, ..self.estimate(simpler, sample, known) };
        let grown = |fit: Fit, cells| match fit.law {
            Law::Mixture(law) => law.grow(cells).map_or(fit, |law| better(fit, of(Law::Mixture(law)))),
            _ => fit,
        };
        let fit = match model {
            Binomial | Poisson => of(Law::Compound(Compound::plain(model == Binomial, rate))),
            NegativeBinomial => better(simpler(Poisson), compound(false, 1.0)),
            BetaBinomial => better(simpler(Binomial), compound(true, 1.0)),
            ZeroInflatedPoisson => better(simpler(Poisson), compound(false, 0.0)),
            ZeroInflatedBinomial => better(simpler(Binomial), compound(true, 0.0)),
            ZeroInflatedNegativeBinomial => {
                better(better(simpler(NegativeBinomial), simpler(ZeroInflatedPoisson)), compound(false, 0.5))
            }
            TwoPoisson => {
                grown(of(Law::Mixture(Mixture::new([(1.0, uses / self.lengths.units)]))), histogram)
            }
            TwoRate => {
                let [one, inflated] = [Poisson, ZeroInflatedPoisson].map(|model| as_mixture(simpler(model)));
                better(inflated, grown(one, coarse))
            }
            ThreePoisson => grown(simpler(TwoPoisson), histogram),
            ThreeRate => grown(simpler(TwoRate), coarse),
            KatzTwo | KatzThree => of(Law::Katz(Katz::fit(histogram, model == KatzThree))),
            Learnt => {
                let (theta, saturated) = self.family.fit(sample, &self.lengths, rate);
                of(Law::Learnt { theta, saturated })
            }
        };
        known.push(fit);
        fit
    }
}

fn better(simple: Fit, rich: Fit) -> Fit {
    if rich.log_likelihood > simple.log_likelihood + LEAST_GAIN { rich } else { simple }
}

/// A Poisson, with or without extra zeros, as the mixture that it is.
fn as_mixture(fit: Fit) -> Fit {
    let Law::Compound(law) = fit.law else { return fit };
    let parts = [(law.zero_share(), 0.0), (1.0 - law.zero_share(), law.rate)];
    Fit { law: Law::Mixture(Mixture::new(parts.into_iter().filter(|part| part.0 > 0.0))), ..fit }
}

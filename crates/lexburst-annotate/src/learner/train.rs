//! Fitting the weights: stochastic gradient descent with a step size for each feature (AdaGrad), and
//! features dropped at random in place of a penalty. One thread, so one answer for a seed.

use std::ops::Range;

use rayon::prelude::*;

use super::lattice::Lattice;
use super::{Features, LANES, Labeller, MOST_LABELS, blocks};
use crate::keys::{Keys, join, key};
use crate::simd::vectorised;
use crate::{Error, Result, Training};

/// A token whose right label is this close to certain teaches nothing.
const NEGLIGIBLE: f32 = 0.005;
/// A feature gets a row when it is first met on a token that is at least this wrong.
const SURPRISING: f32 = 0.2;
/// A finished model drops no features, and so can do with this much of the beam.
const FINAL_BEAM: f32 = 0.6;
/// Keeps products of factors within the range of `f32`.
const LARGEST_EXPONENT: f32 = 20.0;
/// Few sentences are passed over more often, until about this many tokens have been seen.
const FEWEST_STEPS: usize = 100_000;

/// How a task is best learnt.
#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub(crate) passes: usize,
    pub(crate) rate: f32,
    /// The share of features that each step does without.
    pub(crate) dropout: f32,
    /// By how much the right label is made to beat the others.
    pub(crate) margin: f32,
    /// How far below a token's best label another may score and still be a candidate.
    pub(crate) beam: f32,
    /// Features whose weights are all smaller than this are left out of the model.
    pub(crate) least_weight: f32,
}

/// Sentences with their features and right labels.
#[derive(Default)]
pub(crate) struct Examples {
    pub(crate) features: Features,
    labels: Vec<usize>,
    sentences: Vec<Range<usize>>,
}

impl Examples {
    /// Gives the labels of the sentence whose features were added last.
    pub(crate) fn label(&mut self, labels: impl IntoIterator<Item = usize>) {
        let start = self.labels.len();
        self.labels.extend(labels);
        self.sentences.push(start..self.labels.len());
    }

    /// Learns labels that have these columns.
    pub(crate) fn learn(
        mut self,
        columns: Vec<[u16; 2]>,
        settings: Settings,
        training: &Training,
    ) -> Result<Labeller> {
        if columns.len() > MOST_LABELS {
            return Err(Error::Unsuitable(format!(
                "there are {} different labels, and at most {MOST_LABELS} can be learnt; if the wrong \
                 column was read, name the columns with --columns",
                columns.len()
            )));
        }
        let mut distinct = self.features.keys.clone();
        distinct.par_sort_unstable();
        distinct.dedup();
        let features = Keys::new(distinct);
        self.features.keys.par_iter_mut().for_each(|key| *key = features.place(*key) as u32);

        let mut learner = Learner::new(columns, features.len(), settings);
        let passes = settings.passes.max((FEWEST_STEPS / self.labels.len().max(1)).min(100));
        let mut order = self.sentences.clone();
        for pass in 0..passes {
            if !(training.proceed)(pass, passes) {
                return Err(Error::Cancelled);
            }
            let seed = join(join(training.seed, pass as u64), 0);
            order.sort_by_cached_key(|tokens| key(join(seed ^ tokens.start as u64, 0)));
            for (done, tokens) in order.iter().enumerate() {
                let left = 1.0 - (pass as f32 + done as f32 / order.len() as f32) / passes as f32;
                let each = self.features.each;
                let features = &self.features.keys[tokens.start * each..tokens.end * each];
                let (labels, seed) = (&self.labels[tokens.clone()], join(seed, tokens.start as u64));
                vectorised(
                    #[inline(always)]
                    || learner.step(features, labels, seed, settings.rate * left),
                );
            }
        }
        Ok(learner.finish(&features))
    }
}

struct Learner {
    columns: Vec<[u16; 2]>,
    blocks: usize,
    settings: Settings,
    /// Each feature's row. Row 0 is all zeros, and stands for none.
    row_of: Vec<u32>,
    weights: Vec<[f32; LANES]>,
    /// Each row's sum of squared gradients.
    squares: Vec<f32>,
    /// Each transition's weight and sum of squared gradients.
    transitions: Vec<(f32, f32)>,
    /// The exponential of each transition's weight.
    factors: Vec<f32>,
    lattice: Lattice,
}

impl Learner {
    fn new(columns: Vec<[u16; 2]>, features: usize, settings: Settings) -> Self {
        let (blocks, pairs) = (blocks(&columns), (columns.len() + 1).pow(2));
        Self {
            columns,
            blocks,
            settings,
            row_of: vec![0; features],
            weights: vec![[0.0; LANES]; blocks],
            squares: vec![0.0],
            transitions: vec![(0.0, 1.0); pairs],
            factors: vec![1.0; pairs],
            lattice: Lattice::default(),
        }
    }

    /// Learns from one sentence.
    #[inline(always)]
    fn step(&mut self, features: &[u32], labels: &[usize], seed: u64, rate: f32) {
        let each = features.len() / labels.len();
        let dropped = (self.settings.dropout * u32::MAX as f32) as u32;
        let is_kept = |at: usize| key(join(seed ^ (at as u64) << 32, 0)) >= dropped;
        let rows: Vec<usize> = (features.iter().enumerate())
            .map(|(at, &feature)| {
                self.row_of[feature as usize] as usize * usize::from(is_kept(at)) * self.blocks
            })
            .collect();
        self.fill_lattice(rows.chunks_exact(each), labels);
        self.learn_transitions(labels, rate);

        let mut gradient = vec![[0.0; LANES]; self.blocks];
        for (token, &right) in labels.iter().enumerate() {
            let wrong = || self.lattice.probabilities(token).filter(|&(label, _)| label != right);
            let error: f32 = wrong().map(|(_, probability)| probability).sum();
            if error < NEGLIGIBLE || !error.is_finite() {
                continue;
            }
            gradient.fill([0.0; LANES]);
            for (label, change) in wrong().chain([(right, -error)]) {
                self.columns[label]
                    .iter()
                    .for_each(|&at| gradient.as_flattened_mut()[usize::from(at)] -= change);
            }
            for at in (token * each..(token + 1) * each).filter(|&at| is_kept(at)) {
                self.learn_feature(features[at] as usize, &gradient, error, rate);
            }
        }
    }

    #[inline(always)]
    fn fill_lattice<'r>(&mut self, tokens: impl Iterator<Item = &'r [usize]>, labels: &[usize]) {
        let (mut sums, mut scores) = (vec![[0.0; LANES]; self.blocks], vec![0.0; self.columns.len()]);
        self.lattice.open(self.columns.len(), 1.0);
        for (rows, &right) in tokens.zip(labels) {
            for (block, sum) in sums.iter_mut().enumerate() {
                let mut total = [0.0; LANES];
                for row in rows {
                    let weights = &self.weights[row + block];
                    total = std::array::from_fn(|lane| total[lane] + weights[lane]);
                }
                *sum = total;
            }
            let sums = sums.as_flattened();
            for (score, &[a, b]) in scores.iter_mut().zip(&self.columns) {
                *score = sums[usize::from(a)] + sums[usize::from(b)];
            }
            scores[right] -= self.settings.margin;
            let best = scores.iter().copied().fold(f32::MIN, f32::max);
            let least = best - self.settings.beam;
            let near = scores.iter().enumerate().filter(|&(label, &score)| score >= least || label == right);
            self.lattice
                .push(near.map(|(label, score)| (label, (score - best).max(-LARGEST_EXPONENT).exp())));
        }
        self.lattice.close();
    }

    #[inline(always)]
    fn learn_transitions(&mut self, labels: &[usize], rate: f32) {
        let edge = self.columns.len();
        let path = || [&edge].into_iter().chain(labels).chain([&edge]);
        let right = path().zip(path().skip(1)).map(|(before, label)| (label * (edge + 1) + before, 1.0));
        let mut changes: Vec<(usize, f32)> = right.collect();
        self.lattice.weigh(&self.factors, |place, probability| {
            if probability > NEGLIGIBLE / 10.0 {
                changes.push((place, -probability));
            }
        });
        changes.sort_unstable_by_key(|&(place, change)| (place, change.to_bits()));
        for changes in changes.chunk_by(|a, b| a.0 == b.0) {
            let (place, change) = (changes[0].0, changes.iter().map(|(_, change)| change).sum::<f32>());
            let (weight, squares) = &mut self.transitions[place];
            *squares += change * change;
            *weight =
                (*weight + 4.0 * rate * change / squares.sqrt()).clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT);
            self.factors[place] = weight.exp();
        }
    }

    #[inline(always)]
    fn learn_feature(&mut self, feature: usize, gradient: &[[f32; LANES]], error: f32, rate: f32) {
        if self.row_of[feature] == 0 {
            if error < SURPRISING {
                return;
            }
            self.row_of[feature] = self.squares.len() as u32;
            self.squares.push(1.0);
            self.weights.resize(self.weights.len() + self.blocks, [0.0; LANES]);
        }
        let row = self.row_of[feature] as usize;
        self.squares[row] += error * error;
        let step = rate / self.squares[row].sqrt().sqrt();
        for (weights, gradient) in self.weights[row * self.blocks..].iter_mut().zip(gradient) {
            *weights = std::array::from_fn(|lane| weights[lane] + step * gradient[lane]);
        }
    }

    /// Rounds the weights to single bytes, and leaves out the features that hardly matter.
    fn finish(self, features: &Keys) -> Labeller {
        let row = |row: u32| self.weights[row as usize * self.blocks..][..self.blocks].as_flattened();
        let largest = |weights: &[f32]| weights.iter().fold(0.0, |largest, weight| weight.abs().max(largest));
        let step = (largest(self.weights.as_flattened()) / 127.0).max(self.settings.least_weight / 3.0);
        let (mut keys, mut weights) = (Vec::new(), Vec::new());
        for (&key, &own) in features.all().iter().zip(&self.row_of) {
            if own != 0 && largest(row(own)) >= self.settings.least_weight {
                keys.push(key);
                weights.extend(row(own).iter().map(|weight| (weight / step).round() as i8));
            }
        }
        weights.resize(weights.len() + self.blocks * LANES, 0);
        // With no feature dropped, the sums are larger than they were in training.
        let unit = step * (1.0 - self.settings.dropout);
        Labeller {
            columns: self.columns,
            features: Keys::new(keys),
            weights,
            transitions: self.transitions.iter().map(|(weight, _)| (weight / unit).round()).collect(),
            beam: (self.settings.beam * FINAL_BEAM / unit) as u32,
        }
    }
}

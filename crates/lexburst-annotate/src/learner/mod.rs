//! The one sequence learner: a linear-chain conditional random field over hashed features.
//!
//! A feature has a row of weights. A label's score is the sum of two columns, so that labels which
//! have something in common, as two tags with one universal part of speech do, learn together.

mod lattice;
mod train;

use lattice::Lattice;
pub(crate) use train::{Examples, Settings};

use crate::Result;
use crate::keys::{Keys, join, key};
use crate::model_file::{Reader, Writer, require};
use crate::simd::{Kernel, LANES, Portable, vectorised};

/// The most labels that a model may have. Memory in training grows with their number.
pub(crate) const MOST_LABELS: usize = 400;

/// The features of a run of tokens: the same number for each, and fewer than 256.
#[derive(Default)]
pub(crate) struct Features {
    keys: Vec<u32>,
    each: usize,
}

impl Features {
    /// Adds a token. A feature is a value together with its place in `values`.
    #[inline(always)]
    pub(crate) fn push<const N: usize>(&mut self, values: [u64; N]) {
        self.each = N;
        self.keys.extend(values.iter().enumerate().map(|(at, &value)| key(join(at as u64, 0) ^ value)));
    }
}

/// Buffers that labelling reuses.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(crate) features: Features,
    rows: Vec<usize>,
    sums: Vec<[i16; LANES]>,
    scores: Vec<i32>,
    lattice: Lattice,
    path: Vec<usize>,
}

/// A trained model, which gives each token of a sentence a label.
pub(crate) struct Labeller {
    /// The two columns of each label.
    columns: Vec<[u16; 2]>,
    features: Keys,
    /// A row for each feature and then one of zeros, in whole steps of a unit that `beam` and
    /// `transitions` share.
    weights: Vec<i8>,
    /// The score of each label (and last the edge of the sentence) after each.
    transitions: Vec<f32>,
    /// How far below a token's best label another may score and still be weighed in context.
    beam: u32,
}

/// The number of blocks of [`LANES`] in a row, which is padded to fill them.
fn blocks(columns: &[[u16; 2]]) -> usize {
    columns.as_flattened().iter().max().map_or(0, |&last| usize::from(last) / LANES + 1)
}

impl Labeller {
    pub(crate) fn labels(&self) -> usize {
        self.columns.len()
    }

    /// The best labels for the tokens whose features are in `scratch`, which it uses up.
    pub(crate) fn label<'s>(&self, scratch: &'s mut Scratch) -> &'s [usize] {
        #[cfg(target_arch = "x86_64")]
        if let Some(kernel) = pulp::x86::V3::try_new() {
            return self.label_by(kernel, scratch);
        }
        self.label_by(Portable, scratch)
    }

    fn label_by<'s>(&self, kernel: impl Kernel, scratch: &'s mut Scratch) -> &'s [usize] {
        vectorised(
            #[inline(always)]
            || self.decode(kernel, scratch),
        );
        scratch.features.keys.clear();
        &scratch.path
    }

    #[inline(always)]
    fn decode(&self, kernel: impl Kernel, scratch: &mut Scratch) {
        let Scratch { features, rows, sums, scores, lattice, path } = scratch;
        let blocks = blocks(&self.columns);
        let (weights, _) = self.weights.as_chunks::<LANES>();
        rows.resize(features.keys.len(), 0);
        for (row, &key) in rows.iter_mut().zip(&features.keys) {
            *row = self.features.place_by(kernel, key) * blocks;
        }
        sums.resize(blocks, [0; LANES]);
        scores.resize(self.labels(), 0);
        lattice.open(self.labels(), 0.0);
        for rows in rows.chunks_exact(features.each.max(1)) {
            for (block, sum) in sums.iter_mut().enumerate() {
                *sum = kernel.sum(&weights[block..], rows);
            }
            let sums = sums.as_flattened();
            for (score, &[a, b]) in scores.iter_mut().zip(&self.columns) {
                *score = i32::from(sums[usize::from(a)]).wrapping_add(sums[usize::from(b)].into());
            }
            let best = scores.iter().copied().fold(i32::MIN, i32::max);
            let least = best.saturating_sub_unsigned(self.beam);
            let near = scores.iter().enumerate().filter(|&(_, &score)| score >= least);
            lattice.push(near.map(|(label, &score)| (label, (score - best) as f32)));
        }
        lattice.close();
        lattice.best_path(&self.transitions, path);
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        writer.numbers(self.columns.as_flattened());
        self.features.write(writer);
        writer.numbers(&self.weights);
        writer.numbers(&self.transitions);
        writer.number(self.beam);
    }

    pub(crate) fn read(reader: &mut Reader) -> Result<Self> {
        let model = Self {
            columns: reader.numbers()?.as_chunks().0.to_vec(),
            features: Keys::read(reader)?,
            weights: reader.numbers()?,
            transitions: reader.numbers()?,
            beam: reader.number()?,
        };
        require((1..=MOST_LABELS).contains(&model.labels()))?;
        require(model.weights.len() == (model.features.len() + 1) * blocks(&model.columns) * LANES)?;
        require(model.transitions.len() == (model.labels() + 1).pow(2))?;
        Ok(model)
    }
}

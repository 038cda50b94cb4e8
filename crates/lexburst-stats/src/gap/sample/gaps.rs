//! One term's gaps and tails, each with its exact length.

use crate::gap::likelihood::{Point, condense};
use crate::gap::{GapLikelihood, GapSummary};

/// What a [`GapSummary`] holds, and also every length unbinned. The order of documents never matters.
#[derive(Clone, Debug, Default)]
pub struct Gaps {
    /// The same, binned.
    pub summary: GapSummary,
    gaps: Vec<u32>,
    tails: Vec<u32>,
}

impl Gaps {
    /// Adds a document of `length` tokens with the term at `positions`, which ascend from 1.
    pub fn add_document(&mut self, positions: &[u32], length: u32) {
        self.summary.add_document(positions, length);
        self.gaps.extend(positions.windows(2).map(|pair| pair[1] - pair[0]));
        self.tails.extend(positions.last().map(|last| length - last));
    }

    /// Adds the documents of `other`.
    pub fn merge(&mut self, other: &Self) {
        self.summary.merge(&other.summary);
        self.gaps.extend(&other.gaps);
        self.tails.extend(&other.tails);
    }

    /// Whether the term never occurs.
    pub fn is_empty(&self) -> bool {
        self.tails.is_empty()
    }

    /// The share of gaps that are longer than each length, by Kaplan and Meier's estimate, in which a
    /// tail is a gap cut short. Each `(length, share)` holds until the next; the last is where the data end.
    pub fn survival(&self) -> Vec<(f64, f64)> {
        let (gaps, tails) = (distinct(&self.gaps), distinct(&self.tails));
        let mut at_risk = (self.gaps.len() + self.tails.len()) as f64;
        let (mut censored, mut share) = (tails.iter().peekable(), 1.0);
        let mut steps = Vec::new();
        for gap in gaps {
            while let Some(tail) = censored.next_if(|tail| tail.length < gap.length) {
                at_risk -= tail.weight as f64;
            }
            share *= 1.0 - gap.weight as f64 / at_risk;
            at_risk -= gap.weight as f64;
            steps.push((gap.length, share));
        }
        steps.extend(censored.last().map(|tail| (tail.length, share)));
        steps
    }

    /// The rate of the one exponential that fits the gaps and tails best.
    pub fn single_rate(&self) -> f64 {
        let tokens: u64 = self.gaps.iter().chain(&self.tails).copied().map(u64::from).sum();
        self.gaps.len() as f64 / tokens.max(1) as f64
    }

    /// `rough` with a point for every distinct length.
    pub(super) fn unbinned(&self, rough: &GapLikelihood) -> GapLikelihood {
        GapLikelihood { gaps: distinct(&self.gaps), tails: distinct(&self.tails), ..*rough }
    }

    /// `rough` with no bins grouped.
    pub(super) fn finely_binned(&self, rough: &GapLikelihood) -> GapLikelihood {
        let mut fine = rough.clone();
        condense(&self.summary.gaps, 1, &mut fine.gaps);
        condense(&self.summary.tails, 1, &mut fine.tails);
        fine
    }
}

fn distinct(lengths: &[u32]) -> Vec<Point> {
    let mut sorted = lengths.to_vec();
    sorted.sort_unstable();
    let point = |same: &[u32]| Point { length: same[0].into(), weight: same.len() as u64 };
    sorted.chunk_by(|a, b| a == b).map(point).collect()
}

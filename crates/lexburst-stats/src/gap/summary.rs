//! All that the gap model needs to know of one term.

use super::lengths::Lengths;

/// One term's gaps and tails, as whole-number counts and sums on a fixed logarithmic grid.
///
/// Summaries of disjoint sets of documents [merge](Self::merge) exactly and in any order. First
/// positions and documents without the term need no record: they are the rest of the corpus.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct GapSummary {
    /// From each occurrence to the next in its document.
    pub(super) gaps: Lengths,
    /// From the last occurrence to the end: one for each document that holds the term.
    pub(super) tails: Lengths,
    pub(super) repeat_docs: u64,
}

impl GapSummary {
    /// Occurrences of the term.
    pub fn count(&self) -> u64 {
        self.gaps.count() + self.tails.count()
    }

    /// Documents that hold the term.
    pub fn docs(&self) -> u64 {
        self.tails.count()
    }

    /// Documents that hold the term at least twice.
    pub fn repeat_docs(&self) -> u64 {
        self.repeat_docs
    }

    /// Adds a document of `length` tokens with the term at `positions`, which ascend from 1.
    pub fn add_document(&mut self, positions: &[u32], length: u32) {
        let Some(&last) = positions.last() else { return };
        for pair in positions.windows(2) {
            self.gaps.push(pair[1] - pair[0]);
        }
        self.tails.push(length - last);
        self.repeat_docs += u64::from(positions.len() > 1);
    }

    /// Adds the documents that `other` summarises.
    pub fn merge(&mut self, other: &Self) {
        self.gaps.merge(&other.gaps);
        self.tails.merge(&other.tails);
        self.repeat_docs += other.repeat_docs;
    }
}

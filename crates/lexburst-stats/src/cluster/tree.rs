//! Agglomerative clustering: the two nearest clusters merge, until one is left.

use rayon::prelude::*;

use crate::learn::GoOn;
use crate::sparse::Csr;

/// How far apart two clusters are. SciPy has the same names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Linkage {
    Single,
    Complete,
    Average,
    Weighted,
    Ward,
    Centroid,
    Median,
}

impl Linkage {
    /// Whether it is defined for Euclidean distances, and not for one less the cosine.
    pub fn is_euclidean(self) -> bool {
        matches!(self, Self::Ward | Self::Centroid | Self::Median)
    }

    fn method(self) -> kodama::Method {
        match self {
            Self::Single => kodama::Method::Single,
            Self::Complete => kodama::Method::Complete,
            Self::Average => kodama::Method::Average,
            Self::Weighted => kodama::Method::Weighted,
            Self::Ward => kodama::Method::Ward,
            Self::Centroid => kodama::Method::Centroid,
            Self::Median => kodama::Method::Median,
        }
    }
}

/// One row of SciPy's linkage matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Merge {
    /// The two nodes. The leaves are the first nodes, and each merge makes the next.
    pub nodes: [usize; 2],
    /// How far apart they are.
    pub distance: f64,
    /// How many leaves they have together.
    pub size: usize,
}

/// The merges of some leaves, in order.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree(pub Vec<Merge>);

impl Tree {
    /// How many bytes it takes to grow a tree of so many leaves.
    pub fn bytes(leaves: usize) -> u64 {
        (leaves as u64 * (leaves as u64).saturating_sub(1) / 2).saturating_mul(size_of::<f64>() as u64)
    }

    /// The tree of a matrix's rows, at a round of work for each, or `None` if the work was cancelled.
    pub fn grow(matrix: &Csr<f64>, linkage: Linkage, go_on: GoOn) -> Option<Self> {
        let (leaves, by_term) = (matrix.rows(), matrix.transposed());
        let mut distances = vec![0.0; Self::bytes(leaves) as usize / size_of::<f64>()];
        let mut rest = &mut distances[..];
        let to_later_rows =
            Vec::from_iter((0..leaves).filter_map(|row| rest.split_off_mut(..leaves - row - 1)));
        to_later_rows.into_par_iter().enumerate().with_max_len(64).try_for_each(|(row, later)| {
            later.fill(1.0);
            for (term, value) in matrix.row(row).iter() {
                let holders = by_term.row(term);
                let after = holders.columns.partition_point(|&other| other as usize <= row);
                for (&other, weight) in holders.columns[after..].iter().zip(&holders.values[after..]) {
                    later[(other as usize).wrapping_sub(row + 1)] -= value * weight;
                }
            }
            for distance in later {
                *distance =
                    if linkage.is_euclidean() { (2.0 * distance.max(0.0)).sqrt() } else { distance.max(0.0) };
            }
            go_on().then_some(())
        })?;
        let merge = |step: &kodama::Step<f64>| Merge {
            nodes: [step.cluster1, step.cluster2],
            distance: step.dissimilarity,
            size: step.size,
        };
        Some(Self(
            kodama::linkage(&mut distances, leaves, linkage.method()).steps().iter().map(merge).collect(),
        ))
    }

    /// The number of leaves.
    pub fn leaves(&self) -> usize {
        self.0.len() + 1
    }

    /// The nodes that there are before the last `branches - 1` merges, in the order of a drawing.
    pub fn branches(&self, branches: usize) -> Vec<usize> {
        let first_undone = 2 * self.leaves() - branches;
        let (mut found, mut waiting) = (Vec::new(), vec![2 * self.leaves() - 2]);
        while let Some(node) = waiting.pop() {
            match node < first_undone {
                true => found.push(node),
                false => waiting.extend(self.0[node - self.leaves()].nodes.into_iter().rev()),
            }
        }
        found
    }

    /// For each leaf, its place among [`Tree::branches`].
    pub fn cut(&self, branches: usize) -> Vec<u32> {
        let mut of_node = vec![0; 2 * self.leaves() - 1];
        (0..).zip(self.branches(branches)).for_each(|(place, node)| of_node[node] = place);
        for (step, merge) in self.0[..self.leaves() - branches].iter().enumerate().rev() {
            merge.nodes.into_iter().for_each(|node| of_node[node] = of_node[self.leaves() + step]);
        }
        of_node.truncate(self.leaves());
        of_node
    }
}

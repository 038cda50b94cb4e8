//! Clusters of documents, which are the rows of a matrix and each of length 1.
//!
//! A partition is the cluster of each row. Every method that makes one takes a number of clusters from 1 to
//! the number of rows, and leaves none empty. `docs/methods/cluster.md` has the methods.

mod agreement;
mod bisect;
mod dense;
mod kmeans;
mod mixture;
mod moves;
mod profile;
mod tree;

pub use agreement::Agreement;
pub use kmeans::kmeans;
pub use mixture::mixture;
pub use profile::{Profile, members, profiles};
pub use tree::{Linkage, Merge, Tree};

/// About how many bytes [`kmeans`] and [`mixture`] need besides the matrix.
pub fn centre_bytes(rows: usize, columns: usize, clusters: usize) -> u64 {
    (rows + columns) as u64 * clusters.next_multiple_of(dense::WIDE) as u64 * size_of::<f32>() as u64
}

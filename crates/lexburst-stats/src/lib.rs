//! The statistics of lexburst: numbers in, numbers out. Nothing here knows of text or files.
//!
//! [`gap`] is the model of burstiness, and has an example. Each other module is one family of methods, and takes
//! counts, slices or a [`sparse::Csr`] matrix:
//!
//! ```
//! let q_values = lexburst_stats::fdr::q_values(&[0.125, 0.75, 0.25, 0.5]);
//! assert_eq!(q_values[..3], [0.5, 0.75, 0.5]);
//! ```

pub mod association;
pub mod authorship;
pub mod cluster;
pub mod counts;
pub mod diagnostics;
pub mod discovery;
pub mod dispersion;
pub mod distributions;
pub mod events;
pub mod fdr;
pub mod gap;
pub mod homogeneity;
pub mod keyness;
mod lanes;
pub mod learn;
pub mod namesakes;
mod prefetch;
pub mod random;
pub mod rank_frequency;
pub mod retrieval;
pub mod similarity;
pub mod simulate;
pub mod sparse;
pub mod tails;
mod vectors;
pub mod weights;

//! The statistics of lexburst: numbers in, numbers out. Nothing here knows of text or files.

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
pub mod learn;
pub mod namesakes;
pub mod random;
pub mod rank_frequency;
pub mod retrieval;
pub mod similarity;
pub mod simulate;
pub mod sparse;
pub mod tails;
pub mod weights;

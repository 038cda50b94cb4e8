//! Learning classes from sparse rows: linear models, folds, probabilities, and measures of success.
//!
//! Classes are numbered from 0.

mod bayes;
mod calibration;
mod classes;
mod dcm;
mod descent;
mod folds;
mod gaps;
mod linear;
mod measures;
mod odds;
mod relevance;
mod svm;

pub use bayes::Bayes;
pub use calibration::{Sigmoid, Softmax};
pub use classes::Classes;
pub use dcm::Dcm;
pub(crate) use descent::{Descent, Loss};
pub use folds::Folds;
pub use gaps::{GapClasses, Rates};
pub use linear::{Linear, Scores, best};
pub use measures::{Tallies, Tally, calibration_error};
pub use odds::{Blend, Odds};
pub use relevance::{chi_squared, information_gain};
pub use svm::Svm;

/// Is told that one more step of some work is done, and says whether to go on.
pub type GoOn<'a> = &'a (dyn Fn() -> bool + Sync);

//! Learning classes from sparse rows: linear models, folds, probabilities, and measures of success.
//!
//! Classes are numbered from 0.

mod calibration;
mod folds;
mod linear;
mod measures;
mod svm;

pub use calibration::{Sigmoid, Softmax};
pub use folds::Folds;
pub use linear::{Linear, Scores, best};
pub use measures::{Tallies, Tally, calibration_error};
pub use svm::Svm;

/// Is told that one more step of some work is done, and says whether to go on.
pub type GoOn<'a> = &'a (dyn Fn() -> bool + Sync);

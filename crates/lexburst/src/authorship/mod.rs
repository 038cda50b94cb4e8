//! What `attribute` and `verify` share: from a view to each text's scores, and what those are worth.
//!
//! [`texts`] are cut into pieces, [`features`] turn those into rows, a [`learner`] gives each text a
//! [`Reading`], and [`calibration`] judges it by the readings of known texts that were held out.

mod calibration;
mod copies;
mod evaluation;
mod evidence;
mod features;
mod kinds;
mod learner;
mod reading;
mod sample;
mod study;
mod syntax;
mod texts;

pub(crate) use calibration::{Attributor, Odds, Verifier};
pub(crate) use evaluation::{Doubts, Evaluation};
pub(crate) use evidence::Clue;
pub(crate) use learner::Learner;
pub(crate) use reading::Reading;
pub(crate) use study::Study;

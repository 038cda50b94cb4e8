//! Katz's K-mixtures, whose estimates have closed forms.

use super::sample::{Cell, total};
use super::special::LN_ZERO;

/// The chances of a first use, of a second after the first, and of each further one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Katz {
    pub first: f64,
    pub second: f64,
    pub further: f64,
}

impl Katz {
    /// With three parameters, or with two if the second use is like any `further` one.
    pub fn fit(histogram: &[Cell], three: bool) -> Self {
        let at_least = |count: f64| total(histogram, |cell| f64::from(cell.count >= count));
        let (uses, holding, repeating) = (total(histogram, |cell| cell.count), at_least(1.0), at_least(2.0));
        let first = holding / at_least(0.0);
        if three && repeating > 0.0 {
            Self { first, second: repeating / holding, further: 1.0 - repeating / (uses - holding) }
        } else {
            Self { first, second: 1.0 - holding / uses, further: 1.0 - holding / uses }
        }
    }

    /// Katz's B: the mean count in the units that hold the term more than once.
    pub fn burst(&self) -> f64 {
        1.0 + 1.0 / (1.0 - self.further)
    }

    pub fn ln_probability(&self, count: f64) -> f64 {
        let Self { first, second, further } = *self;
        match count {
            0.0 => (-first).ln_1p(),
            1.0 => (first * (1.0 - second)).ln(),
            _ => (first * second * (1.0 - further)).ln() + (count - 2.0) * further.ln().max(LN_ZERO),
        }
    }
}

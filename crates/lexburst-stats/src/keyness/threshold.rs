//! The count at which a term becomes significant in a new text.

use super::sample::Cell;
use super::split::{Gathered, Scratch, Split};
use super::{Error, Progress, Side, Test, Tester};

impl Tester<'_> {
    /// For each term, the least count in one text of `length` tokens that is above the table's rate and has
    /// p ≤ `alpha` against all of the table's units; `None` where no count has.
    pub fn thresholds(
        &self,
        length: u64,
        alpha: f64,
        test: Test,
        progress: Progress,
    ) -> Result<Vec<Option<u64>>, Error> {
        self.check(test)?;
        let mut sides = vec![Side::Reference; self.counts.units()];
        sides.push(Side::Target);
        let mut split = Split::new(&[self.counts.lengths(), &[length]].concat(), &sides)?;
        split.level = alpha;
        // A p-value that equals alpha must not fail by a rounding error.
        let ln_alpha = alpha.ln() + 1e-12;
        self.each_term(progress, |term, scratch: &mut Scratch| {
            let gathered = Gathered { in_target: 1, ..split.load(self, test, term, scratch) };
            let expected = self.counts.term(term).total() as f64 * length as f64 / split.samples[1].tokens;
            scratch.cells.insert(0, Cell { count: 0.0, length: length as f64 });
            first_that(expected as u64, length, |count| {
                scratch.cells[0].count = count as f64;
                split.ln_p(self, test, gathered, scratch) <= ln_alpha
            })
        })
    }
}

/// The first number after `low`, up to `most`, from which `holds` is true: by doubling steps, then halving.
fn first_that(mut low: u64, most: u64, mut holds: impl FnMut(u64) -> bool) -> Option<u64> {
    let mut step = low.isqrt().max(1);
    let mut high = loop {
        if low >= most {
            return None;
        }
        let next = low.saturating_add(step).min(most);
        if holds(next) {
            break next;
        }
        (low, step) = (next, step.saturating_mul(2));
    };
    while high - low > 1 {
        let middle = low + (high - low) / 2;
        *(if holds(middle) { &mut high } else { &mut low }) = middle;
    }
    Some(high)
}

//! A term's uses, summed up before the size of the corpus is known.

use serde::{Deserialize, Serialize};

use super::{Spread, Sums};

/// How often each value was met. Repeats are folded together whenever the list is full.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Histogram<T>(Vec<(T, u64)>);

impl<T: Copy + Ord> Histogram<T> {
    fn add(&mut self, value: T, times: u64) {
        const SHORT: usize = 32;
        if self.0.len() >= SHORT && self.0.len() == self.0.capacity() {
            self.fold();
            self.0.reserve(self.0.len());
        }
        self.0.push((value, times));
    }

    fn fold(&mut self) {
        self.0.sort_unstable_by_key(|&(value, _)| value);
        self.0.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
    }
}

/// All that a [`Spread`] needs of one term in a stretch of text. Stretches join exactly.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Uses {
    count: u64,
    /// Positions in the stretch, from 1.
    first: u64,
    last: u64,
    gaps: Histogram<u64>,
    /// The term's uses in a part, with the part's length.
    parts: Histogram<(u32, u32)>,
}

impl Uses {
    /// How many there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Adds a use, later than any so far.
    pub fn add_use(&mut self, position: u64) {
        self.reach(position);
        (self.count, self.last) = (self.count + 1, position);
    }

    /// Notes that so many of the `uses` were in a part of this `length`.
    pub fn add_part(&mut self, uses: u32, length: u32) {
        self.parts.add((uses, length), 1);
    }

    /// Adds a later stretch, which has so many tokens `before` it.
    pub fn append(&mut self, later: &Self, before: u64) {
        if later.count > 0 {
            self.reach(before + later.first);
            (self.count, self.last) = (self.count + later.count, before + later.last);
            later.gaps.0.iter().for_each(|&(gap, times)| self.gaps.add(gap, times));
            later.parts.0.iter().for_each(|&(part, times)| self.parts.add(part, times));
        }
    }

    /// Makes it as small as it can be, and the same however the text was cut into stretches.
    pub fn fold(&mut self) {
        self.gaps.fold();
        self.parts.fold();
    }

    /// The spread in a whole corpus of so many `tokens`, and so many `parts` that are not empty.
    pub fn spread(mut self, tokens: u64, parts: u32) -> Spread {
        self.fold();
        let (mut sums, tokens) =
            (Sums { count: self.count as f64, last: self.last as f64, ..Sums::default() }, tokens as f64);
        self.gaps.0.iter().for_each(|&(gap, times)| sums.add_gaps(gap as f64, tokens, times as f64));
        for &((uses, length), times) in &self.parts.0 {
            let length = f64::from(length);
            sums.add_parts(uses.into(), (length, length.recip()), tokens, times as u32);
        }
        sums.spread(self.first, tokens, parts)
    }

    fn reach(&mut self, position: u64) {
        match self.count {
            0 => self.first = position,
            _ => self.gaps.add(position - self.last, 1),
        }
    }
}

//! How evenly terms are spread through a corpus whose parts may differ in length.
//!
//! Every measure is a sum over only the parts that hold the term, so one pass serves all terms at once.

mod uses;

pub use uses::Uses;

const BATCH: usize = 256;

/// How one term is spread. A measure that is undefined is NaN.
#[derive(Clone, Copy, Debug)]
pub struct Spread {
    /// The number of parts that hold the term.
    pub parts: u32,
    /// Gries's deviation of proportions: 0 is even, and near 1 is all in one small part.
    pub dp: f64,
    /// Juilland's D of the term's rates in the parts: 1 is even, and 0 is all in one part.
    pub juilland_d: f64,
    /// Rosengren's adjusted frequency, which Francis and Kučera used.
    pub adjusted: f64,
    /// Savický and Hlaváčová's average reduced frequency, which takes no notice of parts.
    pub arf: f64,
}

/// What is known of a term so far, in one cache line. Counts and positions are exact as floats.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Sums {
    count: f64,
    /// The position of the latest use, from 1.
    last: f64,
    /// The average reduced frequency, times the length of the corpus.
    reduced: f64,
    in_part: u32,
    parts: u32,
    /// DP, times the count and the length of the corpus.
    excess: f64,
    rates: f64,
    squared_rates: f64,
    roots: f64,
}

impl Sums {
    /// Adds a gap between two uses, so many `times`, in a corpus of so many `tokens`.
    #[inline(always)]
    fn add_gaps(&mut self, gap: f64, tokens: f64, times: f64) {
        let scaled_gap = gap * self.count;
        self.reduced += times * if scaled_gap < tokens { scaled_gap } else { tokens };
    }

    /// Adds so many `parts` that are alike. Their length comes with its reciprocal.
    #[inline(always)]
    fn add_parts(&mut self, uses: f64, (length, per_token): (f64, f64), tokens: f64, parts: u32) {
        // The parts with too many uses have just as many over as the others lack.
        let excess = uses * tokens - length * self.count;
        let (rate, times) = (uses * per_token, f64::from(parts));
        self.parts += parts;
        self.excess += times * if excess > 0.0 { excess } else { 0.0 };
        self.rates += times * rate;
        self.squared_rates += times * rate * rate;
        self.roots += times * (uses * length).sqrt();
    }

    /// `all_parts` are those of the corpus that are not empty.
    fn spread(&self, first: u64, tokens: f64, all_parts: u32) -> Spread {
        let parts = f64::from(all_parts);
        let occurs = |value: f64| if self.parts > 0 { value } else { f64::NAN };
        let compares = |value: f64| if all_parts > 1 { occurs(value) } else { f64::NAN };
        let squared_variation = parts * (self.squared_rates / (self.rates * self.rates)) - 1.0;
        // The corpus is a ring, so the first use follows the last.
        let closing_gap = first as f64 + tokens - self.last;
        Spread {
            parts: self.parts,
            dp: compares(self.excess / (self.count * tokens)),
            juilland_d: compares(1.0 - (squared_variation / (parts - 1.0)).clamp(0.0, 1.0).sqrt()),
            adjusted: occurs(self.roots * self.roots / tokens),
            arf: occurs((self.reduced + tokens.min(closing_gap * self.count)) / tokens),
        }
    }
}

/// Follows some terms through a corpus, from its start to its end.
///
/// A term's sums are taken in the order of the text and depend on no other term, so sharing the terms
/// among several tallies changes no digit.
pub struct Tally {
    terms: Vec<Sums>,
    firsts: Vec<u64>,
    /// The terms of the open part are the first `distinct`.
    in_part: Vec<u32>,
    distinct: usize,
    tokens: f64,
    tokens_read: u64,
    part_start: u64,
    /// Those that are not empty.
    parts: u32,
}

impl Tally {
    /// Starts on a corpus of so many `tokens`, in which terms 0, 1, 2 and so on have these `counts`.
    pub fn new(counts: impl IntoIterator<Item = u64>, tokens: u64) -> Self {
        let terms: Vec<Sums> =
            counts.into_iter().map(|count| Sums { count: count as f64, ..Sums::default() }).collect();
        Self {
            firsts: vec![0; terms.len()],
            in_part: vec![0; terms.len() + 1],
            terms,
            distinct: 0,
            tokens: tokens as f64,
            tokens_read: 0,
            part_start: 0,
            parts: 0,
        }
    }

    /// Adds `length` tokens to the open part, with each use in them as `(term, position from 1)`, in order.
    pub fn read(&mut self, uses: &[(u32, u32)], length: u32) {
        let (start, tokens) = (self.tokens_read as f64, self.tokens);
        let (terms, in_part, mut distinct) = (&mut self.terms[..], &mut self.in_part[..], self.distinct);
        let mut is_new = [false; BATCH];
        for uses in uses.chunks(BATCH) {
            for (&(term, position), is_new) in uses.iter().zip(&mut is_new) {
                let (sums, position) = (&mut terms[term as usize], start + f64::from(position));
                if sums.last == 0.0 {
                    (self.firsts[term as usize], sums.last) = (position as u64, position);
                }
                sums.add_gaps(position - sums.last, tokens, 1.0);
                sums.last = position;
                *is_new = sums.in_part == 0;
                sums.in_part = sums.in_part.saturating_add(1);
            }
            // Without a branch, and apart from the loop above, whose cache misses can then overlap.
            for (&(term, _), &is_new) in uses.iter().zip(&is_new) {
                in_part[distinct] = term;
                distinct += usize::from(is_new);
            }
        }
        self.distinct = distinct;
        self.tokens_read += u64::from(length);
    }

    /// Closes the open part. One with no tokens has no rate, and is not counted as a part.
    pub fn end_part(&mut self) {
        let length = (self.tokens_read - std::mem::replace(&mut self.part_start, self.tokens_read)) as f64;
        self.parts += u32::from(length > 0.0);
        let (terms, tokens, per_token) = (&mut self.terms[..], self.tokens, length.recip());
        for &term in &self.in_part[..std::mem::take(&mut self.distinct)] {
            let sums = &mut terms[term as usize];
            let uses = f64::from(std::mem::take(&mut sums.in_part));
            sums.add_parts(uses, (length, per_token), tokens, 1);
        }
    }

    /// The position in the corpus of a term's first use, from 1; 0 if it has none.
    pub fn first(&self, term: usize) -> u64 {
        self.firsts[term]
    }

    /// How a term is spread, once the last part is closed.
    pub fn spread(&self, term: usize) -> Spread {
        self.terms[term].spread(self.firsts[term], self.tokens, self.parts)
    }
}

/// The inverse document frequency, in bits, of a term that `docs` of all the `documents` hold.
pub fn idf(docs: u32, documents: u32) -> f64 {
    (f64::from(documents) / f64::from(docs)).log2()
}

/// Church and Gale's residual IDF: [`idf`], less what `count` uses scattered at random would give.
pub fn residual_idf(count: u64, docs: u32, documents: u32) -> f64 {
    let expected_docs = -f64::from(documents) * (-(count as f64) / f64::from(documents)).exp_m1();
    (expected_docs / f64::from(docs)).log2()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// The spread of the tokens that are `true`.
    fn spread(parts: &[Vec<bool>]) -> Spread {
        let all = parts.concat();
        let mut tally = Tally::new([all.iter().filter(|&&used| used).count() as u64], all.len() as u64);
        for part in parts {
            for piece in part.chunks(7) {
                let uses = (1..).zip(piece).filter(|(_, used)| **used).map(|(position, _)| (0, position));
                tally.read(&Vec::from_iter(uses), piece.len() as u32);
            }
            tally.end_part();
        }
        tally.spread(0)
    }

    fn of_counts(counts: &[usize], lengths: &[usize]) -> Spread {
        let part = |(&count, &length)| (0..length).map(|n| n < count).collect();
        spread(&Vec::from_iter(counts.iter().zip(lengths).map(part)))
    }

    #[test]
    fn lynes_allemand_has_the_values_that_the_r_package_tlda_gives() {
        let lengths = [8143, 8058, 8271, 8125, 7959, 7941, 8146, 8001, 8003, 7930];
        let spread = of_counts(&[2, 0, 1, 1, 3, 0, 3, 0, 0, 0], &lengths);
        assert!((spread.juilland_d - 0.603_879_7).abs() < 1e-7, "{spread:?}");
        assert!((spread.adjusted - 4.763_652).abs() < 1e-6, "{spread:?}");
    }

    #[test]
    fn carrolls_example_has_his_value_of_d() {
        assert!((of_counts(&[0, 4, 3, 2, 1], &[10; 5]).juilland_d - 0.6464).abs() < 5e-5);
    }

    #[test]
    fn the_extremes_are_exact_and_the_undefined_is_nan() {
        let even = of_counts(&[1, 3, 0, 7], &[49, 147, 0, 343]);
        assert_eq!(even.dp, 0.0);
        assert!((even.juilland_d - 1.0).abs() < 2e-8 && (even.adjusted - 11.0).abs() < 1e-12, "{even:?}");
        assert_eq!(of_counts(&[0, 3, 0], &[11, 49, 13]).juilland_d, 0.0);
        let alone = of_counts(&[2, 0], &[5, 0]);
        assert!(alone.dp.is_nan() && alone.juilland_d.is_nan() && alone.arf == 1.4, "{alone:?}");
        let absent = of_counts(&[0, 0], &[5, 5]);
        assert!([absent.dp, absent.juilland_d, absent.adjusted, absent.arf].iter().all(|x| x.is_nan()));
    }

    #[test]
    fn residual_idf_sets_a_keyword_apart_from_a_word_as_common() {
        // Manning and Schütze's insurance and try, in 79,291 articles. The values are Python's.
        assert!((idf(3997, 79_291) - 4.310_168).abs() < 1e-5);
        assert!((residual_idf(10_440, 3997, 79_291) - 1.291_196).abs() < 1e-5);
        assert!((residual_idf(10_422, 8760, 79_291) - 0.156_853).abs() < 1e-5);
    }

    proptest! {
        #[test]
        fn the_measures_match_their_definitions(
            parts in prop::collection::vec(prop::collection::vec(prop::bool::weighted(0.15), 0..30), 2..9),
        ) {
            let spread = spread(&parts);
            let all = parts.concat();
            let places = Vec::from_iter((0..all.len()).filter(|&n| all[n]).map(|n| n as f64));
            let (tokens, count) = (all.len() as f64, places.len() as f64);
            let sizes = |part: &Vec<bool>| (part.iter().filter(|&&used| used).count() as f64, part.len() as f64);
            let parts = Vec::from_iter(parts.iter().filter(|part| !part.is_empty()).map(sizes));
            prop_assume!(count > 0.0 && parts.len() > 1);
            let sum = |of: &dyn Fn(f64, f64) -> f64| parts.iter().map(|&(v, n)| of(v, n)).sum::<f64>();
            let k = parts.len() as f64;
            let mean = sum(&|v, n| v / n) / k;
            let sd = (sum(&|v, n| (v / n - mean).powi(2)) / k).sqrt();
            let gaps = places.windows(2).map(|pair| pair[1] - pair[0]);
            let gaps = gaps.chain([places[0] + tokens - places[places.len() - 1]]);
            let expected = [
                sum(&|v, n| (v / count - n / tokens).abs()) / 2.0,
                1.0 - sd / mean / (k - 1.0).sqrt(),
                sum(&|v, n| (v * n / tokens).sqrt()).powi(2),
                gaps.map(|gap| gap.min(tokens / count)).sum::<f64>() / (tokens / count),
            ];
            for (actual, expected) in [spread.dp, spread.juilland_d, spread.adjusted, spread.arf].iter().zip(expected) {
                prop_assert!((actual - expected).abs() < 1e-7, "{spread:?} against {expected}");
            }
            prop_assert_eq!(f64::from(spread.parts), sum(&|v, _| v.min(1.0)));
        }
    }
}

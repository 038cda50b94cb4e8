//! Adds up scores a term at a time, and picks the best documents.

/// A document with its score, or with a term's value in it.
pub type Scored = (u32, f32);

/// Reading so many postings in a row takes about as long as looking one document up.
const LOOK_UP_COST: usize = 24;
/// Widens a bound by more than rounding can add to a sum.
const SLACK: f32 = 1.001;

/// One term of a query.
#[derive(Clone, Debug)]
pub struct Term<'a> {
    /// What its values are multiplied by; above 0.
    pub weight: f32,
    /// Its documents, ascending, in runs that are not empty. Each value is above 0 and at most 1.
    pub runs: Vec<&'a [Scored]>,
}

impl Term<'_> {
    fn documents(&self) -> usize {
        self.runs.iter().map(|run| run.len()).sum()
    }

    fn value(&self, document: u32) -> Option<f32> {
        let run = self.runs[..self.runs.partition_point(|run| run[0].0 <= document)].last()?;
        run.binary_search_by_key(&document, |posting| posting.0).ok().map(|at| run[at].1)
    }
}

/// One thread's scores, which serve one query after another.
pub struct Ranker {
    sums: Vec<f32>,
    /// The first `candidates` of these are the documents that have a sum. There is room for one more.
    scored: Vec<u32>,
    candidates: usize,
}

impl Ranker {
    /// For documents numbered below `documents`.
    pub fn new(documents: usize) -> Self {
        Self { sums: vec![0.0; documents], scored: vec![0; documents + 1], candidates: 0 }
    }

    /// The `top` documents by their sums of weight times value, as [`Ranker::finish`] orders them.
    ///
    /// This is Turtle and Flood's MaxScore. The heaviest terms go first, and once the others together could
    /// not lift a document among the best, they are consulted only for those that are in the running.
    pub fn rank(&mut self, terms: &mut [Term], top: usize) -> Vec<Scored> {
        terms.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let mut unread: usize = terms.iter().map(Term::documents).sum();
        let mut ahead = Vec::from_iter(terms.iter().map(|term| term.weight * SLACK));
        (1..ahead.len()).rev().for_each(|place| ahead[place - 1] += ahead[place]);
        let mut is_open = true;
        for (term, &bound) in terms.iter().zip(&ahead) {
            let may_close = self.candidates >= top && self.candidates < unread && 2.0 * bound < ahead[0];
            if may_close || !is_open {
                let least = self.best(top, |_, sum| sum).last().map_or(0.0, |last| last.1) / SLACK;
                is_open &= bound >= least;
                if !is_open {
                    self.drop_below(least - bound);
                }
            }
            if is_open {
                term.runs.iter().for_each(|run| self.add(run, |value| term.weight * value));
            } else {
                self.add_to_candidates(term);
            }
            unread -= term.documents();
        }
        self.finish(top, |_, sum| sum)
    }

    /// Adds to each document's sum the `gain` of its value, which must not be negative.
    #[inline]
    pub fn add(&mut self, postings: &[Scored], gain: impl Fn(f32) -> f32) {
        let (sums, scored, mut candidates) = (&mut self.sums[..], &mut self.scored[..], self.candidates);
        for &(document, value) in postings {
            let sum = &mut sums[document as usize];
            scored[candidates] = document;
            candidates = candidates.wrapping_add(usize::from(*sum == 0.0));
            *sum += gain(value).max(f32::MIN_POSITIVE);
        }
        self.candidates = candidates;
    }

    /// Ends a query with its `top` documents, by the `score` of each one's sum. Of equals, the earlier
    /// document comes first.
    pub fn finish(&mut self, top: usize, score: impl Fn(u32, f32) -> f32) -> Vec<Scored> {
        let best = self.best(top, score);
        self.drop_below(f32::INFINITY);
        best
    }

    fn add_to_candidates(&mut self, term: &Term) {
        if self.candidates * LOOK_UP_COST < term.documents() {
            for &document in &self.scored[..self.candidates] {
                self.sums[document as usize] += term.weight * term.value(document).unwrap_or(0.0);
            }
        } else {
            for &(document, value) in term.runs.iter().copied().flatten() {
                let sum = &mut self.sums[document as usize];
                *sum += term.weight * value * f32::from(*sum > 0.0);
            }
        }
    }

    fn drop_below(&mut self, least: f32) {
        let (sums, scored, mut kept) = (&mut self.sums[..], &mut self.scored[..], 0);
        for at in 0..self.candidates {
            let sum = &mut sums[scored[at] as usize];
            let stays = *sum >= least;
            *sum *= f32::from(stays);
            scored[kept] = scored[at];
            kept += usize::from(stays);
        }
        self.candidates = kept;
    }

    #[inline]
    fn best(&self, top: usize, score: impl Fn(u32, f32) -> f32) -> Vec<Scored> {
        let order = |a: &Scored, b: &Scored| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        let (mut best, mut least, room) = (Vec::new(), f32::NEG_INFINITY, top.saturating_mul(2).max(32));
        for &document in &self.scored[..self.candidates] {
            let score = score(document, self.sums[document as usize]);
            if score >= least {
                best.push((document, score));
                if best.len() == room {
                    let (_, &mut (_, first_out), _) = best.select_nth_unstable_by(top, order);
                    least = first_out;
                    best.truncate(top);
                }
            }
        }
        best.sort_unstable_by(order);
        best.truncate(top);
        best
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_best_are_those_of_a_full_sort(
            lists in vec((0..7i32, btree_map(0..400u32, 1..=4u8, 0..300)), 0..6),
            top in 0..20usize,
        ) {
            // Powers of two, so that sums are exact in any order and ties are many.
            let postings = |(&document, &quarters): (&u32, &u8)| (document, f32::from(quarters) / 4.0);
            let lists = Vec::from_iter(lists.iter().map(|(power, list)| {
                let runs = Vec::from_iter(list.iter().map(postings)).chunks(70).map(<[_]>::to_vec).collect();
                (2f32.powi(*power), runs)
            }));
            let mut terms = Vec::from_iter(lists.iter().map(|(weight, runs): &(f32, Vec<Vec<_>>)| Term { weight: *weight, runs: runs.iter().map(Vec::as_slice).collect() }));
            let mut sums = [0.0; 400];
            for term in &terms {
                term.runs.iter().copied().flatten().for_each(|&(document, value)| sums[document as usize] += term.weight * value);
            }
            let mut expected = Vec::from_iter((0..).zip(sums).filter(|&(_, sum): &Scored| sum > 0.0));
            expected.sort_by(|a, b| b.1.total_cmp(&a.1));
            expected.truncate(top);
            let mut ranker = Ranker::new(400);
            for _ in 0..2 {
                prop_assert_eq!(&ranker.rank(&mut terms, top), &expected);
            }
        }
    }
}

//! Testing every term of a table of counts.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::effect::Spread;
use super::permutation::Uniforms;
use super::population::Population;
use super::sample::{Cell, Frequency, Sample, Usage};
use super::split::{Scratch, Split, lengths_on};
use super::{Comparison, Error, Finding, Positions, Progress, Side, Test, chunks, classical, effect, list};
use crate::counts::UnitCounts;
use crate::tails::ln_chi_squared_upper;

/// Terms between reports of progress.
const BATCH: usize = 32;

/// A table of counts, ready to be tested under any number of splits.
pub struct Tester<'a> {
    pub(super) counts: &'a UnitCounts,
    pub(super) keys: &'a [u64],
    pub(super) seed: u64,
    positions: Option<&'a Positions>,
    are_chunks: bool,
    uniforms: OnceLock<Arc<Uniforms>>,
}

impl<'a> Tester<'a> {
    /// `keys` names each term's random stream. A hash of its text makes its p-value independent of which
    /// other terms are in the table.
    pub fn new(counts: &'a UnitCounts, keys: &'a [u64], seed: u64) -> Self {
        assert_eq!(keys.len(), counts.terms(), "one key for each term");
        Self { counts, keys, seed, positions: None, are_chunks: false, uniforms: OnceLock::new() }
    }

    /// Adds the positions that some tests need: see [`Test::needs_positions`].
    pub fn with_positions(self, positions: &'a Positions) -> Self {
        let complete =
            |term| positions.term(term).is_some_and(|own| own.len() as u64 == self.counts.term(term).total());
        assert!((0..self.counts.terms()).all(complete), "one position for each occurrence");
        Self { positions: Some(positions), ..self }
    }

    /// Says that each side's units are the consecutive chunks of one text, for which the default test and the
    /// intervals then allow. See [`super::chunk_length`].
    pub fn of_chunks(self) -> Self {
        Self { are_chunks: true, ..self }
    }

    /// Tests every term, with each unit on the side that `sides` gives it.
    pub fn compare(&self, sides: &[Side], test: Test, progress: Progress) -> Result<Comparison, Error> {
        self.check(test)?;
        let mut split = Split::new(self.counts.lengths(), sides)?;
        split.samples.iter_mut().for_each(|sample| sample.are_chunks = self.are_chunks);
        let units = split.samples.each_ref().map(|sample| sample.units);
        let findings = self.each_term(progress, |term, scratch: &mut Scratch| {
            let gathered = split.load(self, test, term, scratch);
            let ln_p = split.ln_p(self, test, gathered, scratch);
            let sides = split.usages(&scratch.cells, gathered.in_target);
            Finding {
                counts: sides.map(|side| side.count),
                units: sides.map(|side| side.cells.len()),
                effect: effect::between(sides.map(|side| side.frequency()), units, sides.map(Spread::new)),
                g2: classical::g2(sides[0].frequency(), sides[1].frequency()),
                ln_p,
                shape: gathered.shape,
            }
        })?;
        Ok(Comparison {
            findings,
            units,
            tokens: split.samples.each_ref().map(|sample| sample.tokens),
            floor: match test {
                Test::Permutation => split.design.ln_floor().exp(),
                _ if test.runs_rounds() => super::rounds::ln_p_of(0.0).exp(),
                _ => 0.0,
            },
        })
    }

    /// Tests the target's units against a frequency list, which gives each term `listed` occurrences among
    /// `tokens` tokens. Units on other sides are ignored.
    pub fn compare_with_list(
        &self,
        sides: &[Side],
        listed: &[f64],
        tokens: f64,
        test: Test,
        progress: Progress,
    ) -> Result<Comparison, Error> {
        assert_eq!(listed.len(), self.counts.terms(), "one listed count for each term");
        if !test.works_from_list() {
            return Err(Error::NeedsUnits(test));
        }
        if !(tokens > 0.0 && tokens.is_finite() && listed.iter().all(|count| (0.0..=tokens).contains(count)))
        {
            return Err(Error::BadList);
        }
        let lengths = self.counts.lengths();
        let sample =
            Sample { are_chunks: self.are_chunks, ..Sample::new(&lengths_on(Side::Target, lengths, sides)?) };
        let findings =
            self.each_term(progress, |term, (cells, population): &mut (Vec<Cell>, Population)| {
                let own = self
                    .counts
                    .term(term)
                    .iter()
                    .filter(|&(unit, _)| sides[unit] == Side::Target && lengths[unit] > 0);
                cells.clear();
                cells.extend(
                    own.map(|(unit, count)| Cell { count: f64::from(count), length: lengths[unit] as f64 }),
                );
                let usage = Usage::new(&sample, cells);
                let (target, reference) = (usage.frequency(), Frequency { count: listed[term], tokens });
                let g2 = classical::g2(target, reference);
                let ln_p = match test {
                    _ if target.count + reference.count == 0.0 => f64::NAN,
                    Test::Binomial => classical::ln_binomial(target, reference),
                    Test::G2 => ln_chi_squared_upper(g2, 1.0),
                    Test::Chi2 => ln_chi_squared_upper(classical::chi2(target, reference), 1.0),
                    _ if self.are_chunks => list::ln_p(usage, reference, population)
                        .max(chunks::ln_p([target, reference], [chunks::drift(usage), 0.0])),
                    _ => list::ln_p(usage, reference, population),
                };
                let effect = effect::against_list(usage, reference);
                Finding {
                    counts: [target.count, reference.count],
                    units: [cells.len(), 0],
                    effect,
                    g2,
                    ln_p,
                    shape: None,
                }
            })?;
        Ok(Comparison { findings, units: [sample.units, 0], tokens: [sample.tokens, tokens], floor: 0.0 })
    }

    pub(super) fn check(&self, test: Test) -> Result<(), Error> {
        if test.needs_positions() && self.positions.is_none() {
            Err(Error::NeedsPositions(test))
        } else {
            Ok(())
        }
    }

    pub(super) fn offsets(&self, term: usize) -> Option<&[u32]> {
        self.positions?.term(term)
    }

    pub(super) fn uniforms(&self) -> &Uniforms {
        self.uniforms.get_or_init(|| Uniforms::of(self.seed))
    }

    /// Runs `work` on every term, on all threads, each with buffers of its own.
    pub(super) fn each_term<S: Default, T: Send>(
        &self,
        progress: Progress,
        work: impl Fn(usize, &mut S) -> T + Sync,
    ) -> Result<Vec<T>, Error> {
        let terms = self.counts.terms();
        // Short jobs, since the costly terms tend to lie together.
        let batches = (0..terms.div_ceil(BATCH)).into_par_iter().with_max_len(4).map_init(
            S::default,
            |scratch, batch| {
                let done: Vec<T> =
                    (batch * BATCH..terms.min((batch + 1) * BATCH)).map(|term| work(term, scratch)).collect();
                if progress(done.len()) { Ok(done) } else { Err(Error::Cancelled) }
            },
        );
        Ok(batches.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }
}

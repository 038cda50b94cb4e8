//! One division of the units into target and reference, and the tests of one term under it.

use super::permutation::{self, Design, Term};
use super::rounds::Rounds;
use super::sample::{Cell, Sample, Usage};
use super::{Error, Side, Test, Tester, arrivals, bootstrap, chunks, classical};
use crate::counts::TermCounts;
use crate::random::stream;
use crate::tails::ln_chi_squared_upper;

/// The units, each on its side. Empty units are on neither.
pub(super) struct Split {
    pub samples: [Sample; 2],
    pub design: Design,
    /// A level, if all that matters is whether p is below it; or else 0.
    pub level: f64,
    units: Vec<(f64, Side)>,
    /// Where each unit starts when the reference's units are laid end to end.
    starts: Vec<f64>,
}

/// Buffers that are reused from term to term.
#[derive(Default)]
pub(super) struct Scratch {
    pub cells: Vec<Cell>,
    gaps: Vec<f64>,
    permutation: permutation::Scratch,
}

/// The lengths of the non-empty units on one side.
pub(super) fn lengths_on(side: Side, lengths: &[u64], sides: &[Side]) -> Result<Vec<f64>, Error> {
    assert_eq!(lengths.len(), sides.len(), "one side for each unit");
    let kept = lengths.iter().zip(sides).filter(|&(&length, &on)| on == side && length > 0);
    let kept: Vec<f64> = kept.map(|(&length, _)| length as f64).collect();
    match side {
        _ if !kept.is_empty() => Ok(kept),
        Side::Target => Err(Error::EmptyTarget),
        _ => Err(Error::EmptyReference),
    }
}

impl Split {
    pub fn new(lengths: &[u64], sides: &[Side]) -> Result<Self, Error> {
        let target = lengths_on(Side::Target, lengths, sides)?;
        let reference = lengths_on(Side::Reference, lengths, sides)?;
        let unit =
            |(&length, &side): (&u64, &Side)| (length as f64, if length > 0 { side } else { Side::Neither });
        let units: Vec<(f64, Side)> = lengths.iter().zip(sides).map(unit).collect();
        let starts = units.iter().scan(0.0, |end, &(length, side)| {
            let start = *end;
            *end += if side == Side::Reference { length } else { 0.0 };
            Some(start)
        });
        Ok(Self {
            samples: [Sample::new(&target), Sample::new(&reference)],
            design: Design::new([&target[..], &reference].concat(), target.len()),
            level: 0.0,
            starts: starts.collect(),
            units,
        })
    }

    /// Puts the term's cells in `cells`, the target's first, and returns how many the target has.
    fn sort_cells(&self, counts: TermCounts, cells: &mut Vec<Cell>) -> usize {
        let size = counts.units.len();
        cells.clear();
        cells.resize(size + 1, Cell { count: 0.0, length: 0.0 });
        // Each cell is written to both ends and kept at the right one: sides are too random to branch on.
        let (mut front, mut back) = (0, size);
        for (unit, count) in counts.iter() {
            let (length, side) = self.units[unit];
            let cell = Cell { count: f64::from(count), length };
            (cells[front], cells[back]) = (cell, cell);
            front += usize::from(side == Side::Target);
            back -= usize::from(side == Side::Reference);
        }
        cells.drain(front..=back);
        front
    }

    /// The two sides of gathered cells.
    pub fn usages<'a>(&'a self, cells: &'a [Cell], in_target: usize) -> [Usage<'a>; 2] {
        let (target, reference) = cells.split_at(in_target);
        [Usage::new(&self.samples[0], target), Usage::new(&self.samples[1], reference)]
    }

    /// Readies `scratch` with the term's gaps in the reference, if `test` uses them, and returns the
    /// Weibull shape, if it uses that.
    fn prepare_gaps(&self, tester: &Tester, test: Test, term: usize, scratch: &mut Scratch) -> Option<f64> {
        let mut offsets = tester.offsets(term).filter(|_| test.needs_positions())?;
        scratch.gaps.clear();
        for (unit, count) in tester.counts.term(term).iter() {
            let (own, rest) = offsets.split_at(count as usize);
            if self.units[unit].1 == Side::Reference {
                scratch.gaps.extend(own.iter().map(|&offset| self.starts[unit] + f64::from(offset)));
            }
            offsets = rest;
        }
        arrivals::wrap_into_gaps(&mut scratch.gaps, self.samples[1].tokens);
        (test == Test::Weibull).then(|| arrivals::weibull_shape(&scratch.gaps)).flatten()
    }

    /// ln p of the term whose cells and gaps are in `scratch`.
    pub fn ln_p(&self, tester: &Tester, test: Test, term: Gathered, scratch: &mut Scratch) -> f64 {
        let Scratch { cells, gaps, permutation } = scratch;
        let sides = self.usages(cells, term.in_target);
        let [target, reference] = sides.map(|side| side.frequency());
        let rounds = || Rounds { random: stream(tester.seed, tester.keys[term.term]), level: self.level };
        match (test, term.shape) {
            _ if cells.is_empty() => f64::NAN,
            _ if test.is_one_sided() && target.count == 0.0 => 0.0,
            (Test::Permutation, _) => {
                let ln_p = self.design.ln_p(sides[0], &mut Term::new(cells, permutation), tester.uniforms());
                match self.samples[0].are_chunks {
                    true => ln_p.max(chunks::ln_p([target, reference], sides.map(chunks::drift))),
                    false => ln_p,
                }
            }
            (Test::Bootstrap, _) if reference.count > 0.0 => bootstrap::ln_one_sample(sides, rounds()),
            (Test::InterArrival, _) if gaps.len() > 1 => arrivals::ln_empirical(target, gaps, rounds()),
            (Test::Weibull, Some(shape)) => {
                arrivals::ln_weibull(target, reference.assumed_rate(), shape, rounds())
            }
            // With nothing to resample, the term is taken to fall at random.
            (Test::Bootstrap | Test::InterArrival | Test::Weibull, _) => {
                super::rounds::ln_p_of(classical::ln_binomial(target, reference).exp())
            }
            (Test::TwoSampleBootstrap, _) => bootstrap::ln_two_sample(sides, rounds()),
            (Test::Binomial, _) => classical::ln_binomial(target, reference),
            (Test::G2, _) => ln_chi_squared_upper(classical::g2(target, reference), 1.0),
            (Test::Chi2, _) => ln_chi_squared_upper(classical::chi2(target, reference), 1.0),
            (Test::Welch, _) => classical::ln_welch(sides),
            (Test::MannWhitney, _) => classical::ln_mann_whitney(sides),
        }
    }

    /// Gathers the cells of a term of the table.
    pub fn gather(&self, tester: &Tester, term: usize, scratch: &mut Scratch) -> Gathered {
        Gathered {
            term,
            in_target: self.sort_cells(tester.counts.term(term), &mut scratch.cells),
            shape: None,
        }
    }

    /// Adds what `test` needs of the term's gaps.
    pub fn with_gaps(&self, tester: &Tester, test: Test, term: Gathered, scratch: &mut Scratch) -> Gathered {
        Gathered { shape: self.prepare_gaps(tester, test, term.term, scratch), ..term }
    }

    /// Gathers all that `test` needs of a term of the table.
    pub fn load(&self, tester: &Tester, test: Test, term: usize, scratch: &mut Scratch) -> Gathered {
        self.with_gaps(tester, test, self.gather(tester, term, scratch), scratch)
    }
}

/// What goes with the cells and gaps in a [`Scratch`].
#[derive(Clone, Copy)]
pub(super) struct Gathered {
    pub term: usize,
    pub in_target: usize,
    pub shape: Option<f64>,
}

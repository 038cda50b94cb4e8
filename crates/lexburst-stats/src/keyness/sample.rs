//! The units on one side of a comparison, and what a term does in them.

use super::moments::Moments;
use crate::tails::t_upper_quantile;

/// A unit that holds the term.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cell {
    pub count: f64,
    pub length: f64,
}

impl Cell {
    /// The term's relative frequency in the unit.
    pub fn rate(&self) -> f64 {
        self.count / self.length
    }

    /// The count less the count that `rate` predicts.
    pub fn residual(&self, rate: f64) -> f64 {
        self.count - rate * self.length
    }
}

/// The lengths of some units, summarised in classes that each span a doubling.
#[derive(Clone)]
pub(super) struct LengthClasses([Moments; Self::CLASSES]);

impl LengthClasses {
    const CLASSES: usize = 32;

    pub fn new(lengths: &[f64]) -> Self {
        let mut classes = [Moments::default(); Self::CLASSES];
        lengths.iter().for_each(|&length| classes[Self::class(length)] += Moments::of(length));
        Self(classes)
    }

    /// The classes of the units that are not among `cells`.
    pub fn without(&self, cells: &[Cell]) -> [Moments; Self::CLASSES] {
        let mut classes = self.0;
        cells.iter().for_each(|cell| classes[Self::class(cell.length)] -= Moments::of(cell.length));
        classes
    }

    fn class(length: f64) -> usize {
        (((length.to_bits() - 1.0_f64.to_bits()) >> 52) as usize).min(Self::CLASSES - 1)
    }
}

/// The non-empty units of one side.
pub(super) struct Sample {
    pub units: usize,
    pub tokens: f64,
    pub longest: f64,
    pub classes: LengthClasses,
    /// The length of the unit that the average token is in.
    pub typical_length: f64,
    /// The sum of squared lengths, each divided by the share of tokens outside its unit.
    pub leveraged_squares: f64,
    /// Student's 97.5 % point for the effective number of units; NaN for a single unit.
    pub t_quantile: f64,
    /// Whether the units are the consecutive chunks of one text.
    pub are_chunks: bool,
}

impl Sample {
    pub fn new(lengths: &[f64]) -> Self {
        let tokens: f64 = lengths.iter().sum();
        let typical_length = lengths.iter().map(|length| length * length).sum::<f64>() / tokens;
        Self {
            units: lengths.len(),
            tokens,
            longest: lengths.iter().copied().fold(0.0, f64::max),
            classes: LengthClasses::new(lengths),
            typical_length,
            leveraged_squares: lengths.iter().map(|length| length * length / (1.0 - length / tokens)).sum(),
            t_quantile: t_quantile(lengths.len(), tokens / typical_length),
            are_chunks: false,
        }
    }
}

/// Student's 97.5 % point for some units that are worth so many of equal length; NaN for a single one.
pub(super) fn t_quantile(units: usize, effective: f64) -> f64 {
    if units > 1 { t_upper_quantile(0.025, (effective - 1.0).max(1.0)) } else { f64::NAN }
}

/// One term on one side.
#[derive(Clone, Copy)]
pub(super) struct Usage<'a> {
    pub sample: &'a Sample,
    pub cells: &'a [Cell],
    pub count: f64,
}

impl<'a> Usage<'a> {
    pub fn new(sample: &'a Sample, cells: &'a [Cell]) -> Self {
        Self { sample, cells, count: cells.iter().fold(0.0, |sum, cell| sum + cell.count) }
    }

    pub fn frequency(&self) -> Frequency {
        Frequency { count: self.count, tokens: self.sample.tokens }
    }

    /// The sum of the units' relative frequencies.
    pub fn rate_sum(&self) -> f64 {
        self.cells.iter().map(Cell::rate).sum()
    }

    /// The number of units that lack the term.
    pub fn absences(&self) -> f64 {
        (self.sample.units - self.cells.len()) as f64
    }
}

/// A count among so many tokens.
#[derive(Clone, Copy)]
pub(crate) struct Frequency {
    pub count: f64,
    pub tokens: f64,
}

impl Frequency {
    pub fn rate(self) -> f64 {
        self.count / self.tokens
    }

    /// The rate to test against. A term that was never seen is rare, not impossible: it counts a half.
    pub fn assumed_rate(self) -> f64 {
        (if self.count > 0.0 { self.count } else { 0.5 } / self.tokens).min(1.0)
    }
}

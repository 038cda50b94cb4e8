//! A term's counts, condensed so that the units which lack it cost nothing.
//!
//! Lengths fall into classes, 2^level to each doubling. The units of one class and one count are replaced
//! by two weighted lengths with the same first three moments: Gauss's rule, which is exact for cubics, and
//! for a class with two distinct lengths. Moments subtract, so the zeros are what the term leaves over.

use super::blocks::Cells;
use crate::counts::TermCounts;

/// The finest level on which a model is fitted.
const TOP_LEVEL: usize = 4;
/// The likelihood of the fit is then taken on classes at least so many levels finer.
const FINER: usize = 3;

/// So many units of one length, each with this count.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub count: f64,
    pub length: f64,
    pub weight: f64,
}

fn class(length: f64, level: usize) -> u64 {
    length.to_bits() >> (52 - level)
}

fn class_start(class: u64, level: usize) -> f64 {
    f64::from_bits(class << (52 - level))
}

/// Sums of the powers 0 to 3 of the lengths in a class, measured from its start.
#[derive(Clone, Copy, Default)]
struct Moments([f64; 4]);

impl Moments {
    fn add(&mut self, offset: f64, weight: f64) {
        let powers = [1.0, offset, offset * offset, offset * offset * offset];
        self.0.iter_mut().zip(powers).for_each(|(sum, power)| *sum += weight * power);
    }

    fn push_cells(self, count: f64, start: f64, cells: &mut Vec<Cell>) {
        let weight = self.0[0];
        if weight < 0.5 {
            return;
        }
        let [_, mean, square, cube] = self.0.map(|sum| sum / weight);
        let variance = square - mean * mean;
        if variance <= 1e-10 * (start + mean).powi(2) {
            return cells.push(Cell { count, length: start + mean, weight });
        }
        let lean = (cube - 3.0 * mean * variance - mean.powi(3)) / (2.0 * variance);
        let reach = (lean * lean + variance).sqrt();
        for side in [-1.0, 1.0] {
            let length = start + (mean + lean + side * reach).max(0.0);
            cells.push(Cell { count, length, weight: weight * (reach - side * lean) / (2.0 * reach) });
        }
    }
}

/// Condenses cells that are in order of count and length.
fn condense(cells: &[Cell], level: usize) -> Vec<Cell> {
    let mut condensed = Vec::new();
    for run in cells.chunk_by(|a, b| a.count == b.count && class(a.length, level) == class(b.length, level)) {
        if run.len() <= 2 {
            condensed.extend(run);
            continue;
        }
        let (start, mut moments) = (class_start(class(run[0].length, level), level), Moments::default());
        run.iter().for_each(|cell| moments.add(cell.length - start, cell.weight));
        moments.push_cells(run[0].count, start, &mut condensed);
    }
    condensed
}

/// The moments of every class of one level.
#[derive(Clone)]
struct Classes {
    level: usize,
    first: u64,
    moments: Vec<Moments>,
}

impl Classes {
    fn add(&mut self, length: f64, weight: f64) {
        let class = class(length, self.level);
        self.moments[(class - self.first) as usize].add(length - class_start(class, self.level), weight);
    }

    fn zeros(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        for (class, moments) in (self.first..).zip(&self.moments) {
            moments.push_cells(0.0, class_start(class, self.level), &mut cells);
        }
        cells
    }
}

/// The lengths of all the units that are not empty.
pub(super) struct Lengths<'a> {
    of_unit: &'a [u64],
    pub units: f64,
    pub tokens: f64,
    pub longest: u64,
    fine: Vec<Classes>,
    /// For each level, weighted lengths that stand for all the units.
    pub nodes: Vec<Cells>,
}

impl<'a> Lengths<'a> {
    pub fn new(of_unit: &'a [u64]) -> Self {
        let filled = || of_unit.iter().copied().filter(|&length| length > 0);
        let (shortest, longest) = (filled().min().unwrap_or(1), filled().max().unwrap_or(1));
        let classes = |level| {
            let [first, last] = [shortest, longest].map(|length| class(length as f64, level));
            let mut classes =
                Classes { level, first, moments: vec![Moments::default(); (last - first + 1) as usize] };
            filled().for_each(|length| classes.add(length as f64, 1.0));
            classes
        };
        let fine: Vec<Classes> = (FINER..=FINER + TOP_LEVEL).map(classes).collect();
        let nodes =
            fine.iter().map(|classes| condense(&classes.zeros(), classes.level - FINER).into()).collect();
        let (units, tokens) = (filled().count() as f64, filled().sum::<u64>() as f64);
        Self { of_unit, units, tokens, longest, fine, nodes }
    }

    /// The units that hold a term. No count is taken to exceed its unit's length.
    pub fn holding(&self, term: TermCounts) -> impl Iterator<Item = (u64, u64)> {
        let cells =
            term.iter().map(|(unit, count)| (self.of_unit[unit].min(count.into()), self.of_unit[unit]));
        cells.filter(|&(count, _)| count > 0)
    }

    /// None for a term that never occurs.
    pub fn sample(&self, term: TermCounts) -> Option<Sample> {
        let mut held: Vec<(u64, u64)> = self.holding(term).collect();
        held.sort_unstable();
        let level = level_for(held.last()?.0);
        // Errors add up over the units that hold a term, and each level cuts them sixteenfold.
        let extra = (held.len().ilog2() as usize / 3).saturating_sub(1);
        let mut classes = self.fine[(level + extra).min(TOP_LEVEL)].clone();
        let cell = |run: &[(u64, u64)]| Cell {
            count: run[0].0 as f64,
            length: run[0].1 as f64,
            weight: run.len() as f64,
        };
        let cells: Vec<Cell> = held.chunk_by(|a, b| a == b).map(cell).collect();
        cells.iter().for_each(|cell| classes.add(cell.length, -cell.weight));
        let mut fine = classes.zeros();
        fine.extend(condense(&cells, classes.level));

        let zeros = Cell { count: 0.0, length: 1.0, weight: self.units - held.len() as f64 };
        let others = held.chunk_by(|a, b| a.0 == b.0).map(|run| Cell { length: 1.0, ..cell(run) });
        let histogram: Vec<Cell> =
            [zeros].into_iter().chain(others).filter(|cell| cell.weight > 0.0).collect();
        Some(Sample {
            level,
            coarse: condense(&fine, level).into(),
            fine: fine.into(),
            histogram: histogram.into(),
        })
    }
}

/// The higher a count, the more sharply its chance depends on length.
pub(super) fn level_for(highest_count: u64) -> usize {
    (highest_count.max(1).ilog2() as usize / 2).saturating_sub(1).min(TOP_LEVEL)
}

/// One term's counts in all the units, three ways. Each is in order of count.
pub(super) struct Sample {
    pub level: usize,
    /// For finding the parameters, where an error counts only by its square.
    pub coarse: Cells,
    /// For the likelihood that is reported.
    pub fine: Cells,
    /// With every length taken as 1.
    pub histogram: Cells,
}

/// The sum over the units that `cells` stand for.
pub(super) fn total(cells: &[Cell], value: impl Fn(&Cell) -> f64) -> f64 {
    cells.iter().map(|cell| cell.weight * value(cell)).sum()
}

/// Uses for each token.
pub(super) fn mean_rate(cells: &[Cell]) -> f64 {
    total(cells, |cell| cell.count) / total(cells, |cell| cell.length)
}

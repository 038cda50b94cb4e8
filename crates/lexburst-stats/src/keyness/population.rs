//! A term's scores in all units, condensed to a few groups of equal score, so that the cost of a tail
//! probability does not grow with the number of units.

use super::moments::Moments;
use super::sample::{Cell, LengthClasses};

/// Up to this many units that hold the term keep their own scores.
const KEPT_APART: usize = 48;
/// The same for a fine population.
const FINELY_KEPT_APART: usize = 1024;
/// Bins for scores of one sign, four to a doubling.
const BINS: usize = 96;
/// Units that lack the term and are expected to hold it fewer times than this are condensed together.
const SLIGHT: f64 = 1.0 / 16.0;

/// `size` units that share a score.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    pub score: f64,
    pub size: f64,
}

/// Groups in ascending order of score.
#[derive(Default)]
pub(super) struct Population {
    pub groups: Vec<Group>,
    /// Whether many more units are to keep their own scores.
    pub is_fine: bool,
    scores: Vec<f64>,
}

impl Population {
    /// Scores each unit by its count less the count that `rate` predicts for its length.
    pub fn set_residuals(&mut self, cells: &[Cell], rate: f64, lengths: &LengthClasses) {
        self.start(cells.iter().map(|cell| cell.residual(rate)));
        let mut slight = Moments::default();
        for class in lengths.without(cells).into_iter().filter(|class| class.size() > 0.0) {
            if rate * class.0[1] < SLIGHT * class.size() {
                slight += class;
            } else {
                self.condense(class.scaled(-rate));
            }
        }
        self.condense(slight.scaled(-rate));
        self.finish();
    }

    /// Scores each of `units` units by its relative frequency less `mean`.
    pub fn set_rates(&mut self, cells: &[Cell], mean: f64, units: usize) {
        self.start(cells.iter().map(|cell| cell.rate() - mean));
        if units > cells.len() {
            self.groups.push(Group { score: -mean, size: (units - cells.len()) as f64 });
        }
        self.finish();
    }

    /// Changes the sign of every score.
    pub fn mirror(&mut self) {
        self.groups.reverse();
        self.groups.iter_mut().for_each(|group| group.score = -group.score);
    }

    fn start(&mut self, scores: impl ExactSizeIterator<Item = f64>) {
        self.groups.clear();
        if scores.len() <= if self.is_fine { FINELY_KEPT_APART } else { KEPT_APART } {
            return self.groups.extend(scores.map(|score| Group { score, size: 1.0 }));
        }
        self.scores.clear();
        self.scores.extend(scores);
        let mean_size = self.scores.iter().map(|score| score.abs()).sum::<f64>() / self.scores.len() as f64;
        let magnify = 4.0 / mean_size;
        let mut bins = [Moments::default(); 2 * BINS];
        for &score in &self.scores {
            // The exponent and two leading bits of a float are its logarithm in quarter doublings.
            let step = ((score.abs() * magnify).max(1.0).to_bits() - 1.0_f64.to_bits()) >> 50;
            bins[(step as usize).min(BINS - 1) + BINS * usize::from(score < 0.0)] += Moments::of(score);
        }
        bins.into_iter().for_each(|bin| self.condense(bin));
    }

    /// Adds two groups with the size, mean, variance and (as nearly as whole sizes allow) skewness of `bin`.
    fn condense(&mut self, bin: Moments) {
        let size = bin.size();
        if size == 0.0 {
            return;
        }
        let [mean, variance, third, _] = bin.central();
        if size == 1.0 || variance == 0.0 {
            return self.groups.push(Group { score: mean, size });
        }
        let skew = third / (variance * variance.sqrt());
        let high = (size / 2.0 * (1.0 - skew / (4.0 + skew * skew).sqrt())).round().clamp(1.0, size - 1.0);
        let low = size - high;
        self.groups.push(Group { score: mean - (variance * high / low).sqrt(), size: low });
        self.groups.push(Group { score: mean + (variance * low / high).sqrt(), size: high });
    }

    fn finish(&mut self) {
        self.groups.sort_unstable_by(|a, b| a.score.total_cmp(&b.score));
        self.groups.dedup_by(|next, kept| {
            let tied = next.score - kept.score <= 1e-11 * kept.score.abs();
            kept.size += if tied { next.size } else { 0.0 };
            tied
        });
    }
}

//! Lijffijt's two bootstrap tests. A round draws only the units that hold the term.

use rand::RngExt;
use rand_distr::{Binomial, Distribution, Gamma};

use super::moments::Moments;
use super::rounds::{Cumulants, Rounds, ln_p_of, out_of_reach};
use super::sample::{Cell, Usage};
use crate::random::Stream;

/// Draws with replacement from one side.
struct Urn {
    /// The scores of the units that hold the term.
    scores: Vec<f64>,
    absences: f64,
    draws: u64,
    holding: Binomial,
}

impl Urn {
    fn new(side: Usage, draws: usize, score: impl Fn(&Cell) -> f64) -> Self {
        let share = side.cells.len() as f64 / side.sample.units as f64;
        Self {
            scores: side.cells.iter().map(score).collect(),
            absences: side.absences(),
            draws: draws as u64,
            holding: Binomial::new(draws as u64, share).expect("a share of the units"),
        }
    }

    /// The sum over the drawn units that hold the term, and the number of the others.
    fn draw(&self, random: &mut Stream) -> (f64, f64) {
        let holding = self.holding.sample(random);
        let units = self.scores.len() as u32;
        let sum = (0..holding).map(|_| self.scores[random.random_range(0..units) as usize]).sum();
        (sum, (self.draws - holding) as f64)
    }

    /// Of a round's sum, given the scores of the units that lack the term.
    fn cumulants(&self, mut absent: Moments) -> Cumulants {
        absent += self.scores.iter().copied().collect();
        Cumulants::of_sum(absent, self.draws as f64)
    }

    /// ln E exp(slope × sum), where a unit that lacks the term contributes the factor `absent`.
    fn ln_generating(&self, slope: f64, absent: f64) -> f64 {
        let sum = self.absences * absent + self.scores.iter().map(|score| (slope * score).exp()).sum::<f64>();
        self.draws as f64 * (sum / (self.absences + self.scores.len() as f64)).ln()
    }

    fn largest(&self) -> f64 {
        self.scores.iter().fold(0.0, |largest, score| score.abs().max(largest))
    }
}

/// ln of the chance that as many reference units as the target has reach the target's pooled rate.
pub(super) fn ln_one_sample([target, reference]: [Usage; 2], rounds: Rounds) -> f64 {
    let rate = target.frequency().rate();
    // A round is a hit when the counts it falls short by add up to nothing.
    let urn = Urn::new(reference, target.sample.units, |cell| -cell.residual(rate));
    let mut absent = Moments::default();
    for class in
        reference.sample.classes.without(reference.cells).into_iter().filter(|class| class.size() > 0.0)
    {
        absent += class.scaled(rate);
    }
    if let Some(chance) = urn.cumulants(absent).at_most(0.0) {
        return ln_p_of(chance);
    }
    // The total length of the drawn units that lack the term is taken from a gamma curve.
    let [mean, variance, ..] = if absent.size() > 0.0 { absent.central() } else { [0.0; 4] };
    let (shape, scale) = (mean * mean / variance, variance / mean);
    let ln_absent =
        |slope: f64| if variance > 0.0 { -shape * (slope * scale).ln_1p() } else { -slope * mean };
    if rate > reference.frequency().rate()
        && out_of_reach(1.0 / urn.largest(), |slope| urn.ln_generating(-slope, ln_absent(slope).exp()))
    {
        return ln_p_of(0.0);
    }
    ln_p_of(rounds.hit_rate(|random| {
        let (sum, others) = urn.draw(random);
        let tied = 1e-10 * target.count;
        sum <= tied && {
            let curve = Gamma::new(shape * others, scale).ok().filter(|_| variance > 0.0);
            sum + curve.map_or(mean * others, |curve| curve.sample(random)) <= tied
        }
    }))
}

/// ln of the two-sided p-value from resampling both sides and comparing mean relative frequencies.
pub(super) fn ln_two_sample(sides: [Usage; 2], mut rounds: Rounds) -> f64 {
    let draws = sides[0].sample.units.min(sides[1].sample.units);
    let mut urns = sides.map(|side| Urn::new(side, draws, Cell::rate));
    let cumulants = |urn: &Urn| urn.cumulants(Moments::of(0.0).weighted(urn.absences));
    if cumulants(&urns[0]).mean() < cumulants(&urns[1]).mean() {
        urns.swap(0, 1);
    }
    urns[1].scores.iter_mut().for_each(|score| *score = -*score);
    let [higher, lower] = &urns;
    if lower.scores.is_empty() {
        // The lower side can only tie, when the higher draws none of its units that hold the term.
        return ln_p_of(
            (higher.absences / (higher.absences + higher.scores.len() as f64)).powf(draws as f64),
        );
    }
    if let Some(chance) = (cumulants(higher) + cumulants(lower)).at_most(0.0) {
        return ln_p_of(2.0 * chance.min(1.0 - chance));
    }
    let largest = higher.largest().max(lower.largest());
    if out_of_reach(1.0 / largest, |slope| {
        higher.ln_generating(-slope, 1.0) + lower.ln_generating(-slope, 1.0)
    }) {
        return ln_p_of(0.0);
    }
    rounds.level /= 2.0;
    let (mut below, mut played) = (0.0_f64, 0.0);
    while rounds.go_on(below.min(played - below), played) {
        let difference = higher.draw(&mut rounds.random).0 + lower.draw(&mut rounds.random).0;
        below +=
            if difference.abs() <= 1e-12 * largest { 0.5 } else { f64::from(u8::from(difference < 0.0)) };
        played += 1.0;
    }
    ln_p_of(2.0 * below.min(played - below) / played)
}

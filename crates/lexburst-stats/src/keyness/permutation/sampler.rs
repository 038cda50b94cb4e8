//! Importance sampling of the few units that make a sum lumpy, where a saddlepoint formula would fail.
//!
//! Each group outside the bulk is drawn with its tilted coin. The bulk then has to supply the rest of the
//! number drawn, and a round is weighted by the chance that it does.

use std::f64::consts::TAU;

use super::kernel::{BLOCK, Plan, Step, Uniforms, decay};
use super::tail::Draw;
use super::tilt::{Bulk, Tilt};
use crate::keyness::population::Group;

/// The relative standard error at which sampling stops.
const PRECISION: f64 = 0.03;
/// Outcomes rarer than this under the tilt are left out.
const RARE: f64 = 2e-5;

/// Buffers for sampling.
#[derive(Default)]
pub(super) struct Sampler {
    plan: Plan,
    chances: Vec<f64>,
    convolved: [Vec<f64>; 2],
}

impl Sampler {
    /// P(S ≥ sum) as a share of the tilt's bound. A result below the tail `ln_known` may be rough.
    pub fn estimate(
        &mut self,
        groups: &[Group],
        tilt: &Tilt,
        bulk: &Bulk,
        draw: Draw,
        ln_known: f64,
        uniforms: &Uniforms,
    ) -> f64 {
        let known = (ln_known - (tilt.ln_bound - draw.ln_arrangements)).exp();
        self.prepare(groups, tilt, bulk, draw);
        let (mut hits, mut squares, mut rounds) = (0.0, 0.0, 0.0);
        for sums in uniforms.play(&self.plan) {
            (hits, squares, rounds) = (hits + sums[0], squares + sums[1], rounds + BLOCK as f64);
            let error = (squares - hits * hits / rounds).max(0.0).sqrt();
            let is_outdone = hits + 4.0 * error < known * rounds;
            if hits > 0.0 && (error <= PRECISION * hits || is_outdone) {
                break;
            }
        }
        if hits > 0.0 { hits / rounds } else { 1.0 / rounds }
    }

    fn prepare(&mut self, groups: &[Group], tilt: &Tilt, bulk: &Bulk, draw: Draw) {
        self.plan.steps.clear();
        // Scores are measured from the bulk's centre, so that its sum does not depend on its number.
        let mut base = bulk.centre * draw.drawn;
        let (mut wanted, mut expected, mut third, mut row) = (draw.drawn, 0.0, 0.0, 0);
        for (at, (group, &[taken, left])) in groups.iter().zip(&tilt.coins).enumerate() {
            let score = group.score - bulk.centre;
            if bulk.groups.contains(&at) {
                base += group.size * taken * score;
                expected += group.size * taken;
                third += group.size * taken * left * (left - taken);
                continue;
            }
            let fewest = binomial_chances(group.size, [taken, left], &mut self.chances);
            base += fewest * score;
            wanted -= fewest;
            let mut above = 0.0;
            for chance in &self.chances[..self.chances.len() - 1] {
                above += chance;
                self.plan.steps.push(Step { row, above: above as f32, score: score as f32 });
            }
            row += 1;
        }
        // Single precision needs a wider allowance for ties.
        let size: f32 = self.plan.steps.iter().map(|step| step.score.abs() * (1.0 - step.above)).sum();
        let tied = 3e-6 * (f64::from(size) + (draw.sum - base).abs());
        (self.plan.bar, self.plan.slope) = ((draw.sum - base - tied) as f32, tilt.slope as f32);
        let per_unit = if expected > 0.0 { bulk.sd * bulk.sd / expected } else { 0.0 };
        self.plan.noise = [(per_unit * wanted) as f32, per_unit as f32];

        let numbers = (0..=self.plan.steps.iter().count()).map(|taken| wanted - taken as f64);
        // A round's weight is the chance that the bulk supplies the rest of the number drawn.
        self.plan.weights.clear();
        if bulk.number_variance >= 8.0 {
            let sd = bulk.number_variance.sqrt();
            let skew = third / (sd * bulk.number_variance);
            self.plan.weights.extend(numbers.map(|number| {
                let z = (number - expected) / sd;
                let edgeworth = (1.0 + skew / 6.0 * z * (z * z - 3.0)).max(0.0);
                decay((z * z / 2.0) as f32) * (edgeworth / (sd * TAU.sqrt())) as f32
            }));
        } else {
            let run = bulk.groups.clone();
            let fewest = self.convolve(&groups[run.clone()], &tilt.coins[run]);
            let chance =
                |number: f64| self.convolved[0].get((number - fewest) as usize).filter(|_| number >= fewest);
            self.plan
                .weights
                .extend(numbers.map(|number| chance(number).map_or(0.0, |&chance| chance as f32)));
        }
    }

    /// Puts the chances of each number of units taken from `groups` in `convolved[0]`; returns the first number.
    fn convolve(&mut self, groups: &[Group], coins: &[[f64; 2]]) -> f64 {
        let [so_far, next] = &mut self.convolved;
        so_far.clear();
        so_far.push(1.0);
        let mut fewest = 0.0;
        for (group, &coin) in groups.iter().zip(coins) {
            fewest += binomial_chances(group.size, coin, &mut self.chances);
            next.clear();
            next.resize(so_far.len() + self.chances.len() - 1, 0.0);
            for (shift, chance) in self.chances.iter().enumerate() {
                next[shift..].iter_mut().zip(&*so_far).for_each(|(sum, before)| *sum += chance * before);
            }
            next.truncate(next.iter().rposition(|&chance| chance > RARE * RARE).map_or(1, |last| last + 1));
            std::mem::swap(so_far, next);
        }
        fewest
    }
}

/// Fills `chances` with the binomial probabilities that matter; returns the count that the first belongs to.
fn binomial_chances(size: f64, [taken, left]: [f64; 2], chances: &mut Vec<f64>) -> f64 {
    chances.clear();
    if size == 1.0 && taken.min(left) > RARE {
        chances.extend([left, taken]);
        return 0.0;
    }
    let mode = ((size + 1.0) * taken).floor().min(size);
    let (mut fewest, mut chance) = (mode, 1.0);
    while chance > RARE {
        chances.push(chance);
        chance *= fewest * left / ((size - fewest + 1.0) * taken);
        fewest -= 1.0;
    }
    chances.reverse();
    let (mut most, mut chance) = (mode, 1.0);
    loop {
        chance *= (size - most) * taken / ((most + 1.0) * left);
        if chance.is_nan() || chance <= RARE {
            break;
        }
        chances.push(chance);
        most += 1.0;
    }
    let scale = 1.0 / chances.iter().sum::<f64>();
    chances.iter_mut().for_each(|chance| *chance *= scale);
    fewest + 1.0
}

//! Independence Metropolis-Hastings. Proposals do not depend on the chain's state, so many are weighed at
//! once in vector registers.

use pulp::{Simd, WithSimd};
use rand::RngExt;
use rand_distr::{Exp1, Open01};

use super::State;
use super::grid::{Grid, Logistic};
use crate::gap::{GapLikelihood, Prior};
use crate::lanes::{LANES, Lanes};
use crate::random::Stream;

/// A chain that starts at its first proposal, as a function that takes its next step.
pub(super) fn chain(
    target: &GapLikelihood,
    prior: Prior,
    grid: &Grid,
    mut random: Stream,
) -> impl FnMut() -> State {
    let arch = pulp::Arch::new();
    let (mut state, mut ln_weight) = ([f64::NAN; 3], f64::NEG_INFINITY);
    let (mut batch, mut lane) = ([[0.0; LANES]; 4], 0);
    move || {
        if lane == 0 {
            batch = arch.dispatch(Propose { target, prior, grid, random: &mut random });
        }
        let [p, l1, l2, proposed] = batch.each_ref().map(|values| values[lane]);
        lane = (lane + 1) % LANES;
        if proposed + random.sample::<f64, _>(Exp1) > ln_weight {
            (state, ln_weight) = ([p, l1, l2], proposed);
        }
        state
    }
}

struct Propose<'a> {
    target: &'a GapLikelihood,
    prior: Prior,
    grid: &'a Grid,
    random: &'a mut Stream,
}

impl WithSimd for Propose<'_> {
    /// `p`, `l1`, `l2`, and the logarithm of the posterior's density over the proposal's.
    type Output = [[f64; LANES]; 4];

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let Self { target, prior, grid, random } = self;
        let mut drawn = [[0.0; LANES]; 7];
        for lane in 0..LANES {
            let cell = grid.choose(random);
            let [difference, p] = [cell.logit_of_difference, cell.logit_of_p]
                .map(|stretch| stretch.start + stretch.width * random.random::<f64>());
            let Logistic { centre, drift, scale } = cell.odds;
            let values = [difference, p, random.sample(Open01), centre, drift, scale, cell.ln_height];
            drawn.iter_mut().zip(values).for_each(|(lanes, value)| lanes[lane] = value);
        }
        let [logit_of_difference, logit_of_p, uniform, centre, drift, scale, ln_height] =
            drawn.map(|values| Lanes::new(simd, values));
        let (difference, room) = shares(logit_of_difference);
        let (p, q) = shares(logit_of_p);
        let centre = centre - drift * room.ln();
        let (used, free) = shares(scale.mul_add((uniform / (1.0 - uniform)).ln(), centre));
        let (l1, slack) = (used * room, free * room);
        let (l2, ln_l1) = (l1 + difference, l1.ln());

        let prior = match prior {
            Prior::LogUniform => 1.0 / (l2 * (0.0 - ln_l1).clamp(1e-15, f64::MAX)),
            Prior::Uniform => 1.0 / (slack + difference),
        };
        let jacobian = l1 * slack * difference * p * q;
        let logistic = uniform * (1.0 - uniform) / scale;
        let mut ln_weight =
            (prior * jacobian / logistic).ln() - ln_height + ln_l1 * target.docs - l1 * target.tokens;
        for (points, slow, fast) in [(&target.gaps, p * l1, q * l2), (&target.tails, p, q)] {
            for point in points {
                let factor = fast.mul_add((difference * -point.length).exp(), slow);
                ln_weight = factor.ln().mul_add(factor.splat(point.weight as f64), ln_weight);
            }
        }
        [p.to_array(), l1.to_array(), l2.to_array(), ln_weight.to_array()]
    }
}

/// The share with this logit, and the rest.
#[inline(always)]
fn shares<S: Simd>(logit: Lanes<S>) -> (Lanes<S>, Lanes<S>) {
    let odds = logit.exp();
    let rest = 1.0 / (1.0 + odds);
    (odds * rest, rest)
}

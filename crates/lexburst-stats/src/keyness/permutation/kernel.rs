//! The sampler's rounds, many at once in vector registers.

use std::sync::{Arc, Mutex, PoisonError};

use pulp::{Simd, WithSimd};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::random::stream;
use crate::tails::normal_upper_quantile;

/// The most groups that are sampled.
pub(super) const ROWS: usize = 96;
/// Rounds between looks at the standard error.
pub(super) const BLOCK: usize = 512;
const BLOCKS: usize = 16;
const LANES: usize = 64;

/// For `LANES` rounds: a row of uniform numbers for each group, then a row of normal ones.
#[derive(Clone)]
#[repr(align(64))]
struct Rows([[f32; LANES]; ROWS + 1]);

/// The random numbers behind every term's rounds. Sharing them saves drawing any, and makes a p-value a
/// function of the term's counts and the seed alone.
pub(in crate::keyness) struct Uniforms {
    rows: Vec<Rows>,
    arch: pulp::Arch,
}

impl Uniforms {
    /// Those of the last seed are kept, as they take longer to make than a small table takes to test.
    pub fn of(seed: u64) -> Arc<Self> {
        static LAST: Mutex<Option<(u64, Arc<Uniforms>)>> = Mutex::new(None);
        let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(other, _)| *other != seed);
        last.get_or_insert_with(|| (seed, Self::new(seed).into())).1.clone()
    }

    /// A Latin hypercube for each block of rounds.
    fn new(seed: u64) -> Self {
        let mut random = stream(seed, u64::MAX);
        let mut rows = vec![Rows([[0.0; LANES]; ROWS + 1]); BLOCKS * BLOCK / LANES];
        let mut strata: Vec<usize> = (0..BLOCK).collect();
        for block in rows.chunks_mut(BLOCK / LANES) {
            for row in 0..=ROWS {
                strata.shuffle(&mut random);
                for (round, &stratum) in strata.iter().enumerate() {
                    let u = (stratum as f64 + random.random_range(1e-3..0.999)) / BLOCK as f64;
                    let value = if row == ROWS { normal_upper_quantile(u) } else { u };
                    block[round / LANES].0[row][round % LANES] = value as f32;
                }
            }
        }
        Self { rows, arch: pulp::Arch::new() }
    }

    /// For each block in turn: the total weight of the rounds that reach the bar, and its sum of squares.
    pub(super) fn play<'a>(&'a self, plan: &'a Plan) -> impl Iterator<Item = [f64; 2]> + 'a {
        self.rows.chunks(BLOCK / LANES).map(move |rows| self.arch.dispatch(Block { plan, rows }))
    }
}

/// One more unit, worth `score`, is taken in rounds where the number in `row` exceeds `above`.
pub(super) struct Step {
    pub row: usize,
    pub above: f32,
    pub score: f32,
}

/// What a round does.
#[derive(Default)]
pub(super) struct Plan {
    pub steps: Vec<Step>,
    /// A round's weight by the number of steps taken, before the tilt is undone.
    pub weights: Vec<f32>,
    /// The variance of the normal noise in the sum when no step is taken, and its fall with each step.
    pub noise: [f32; 2],
    /// What the sum must reach.
    pub bar: f32,
    /// The tilt.
    pub slope: f32,
}

struct Block<'a> {
    plan: &'a Plan,
    rows: &'a [Rows],
}

impl WithSimd for Block<'_> {
    type Output = [f64; 2];

    // Every lane does the same unfused arithmetic at any vector width, so all processors agree.
    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> [f64; 2] {
        let Plan { steps, weights, noise, bar, slope } = self.plan;
        let (zero, one) = (simd.splat_f32s(0.0), simd.splat_f32s(1.0));
        let (mut hits, mut squares) = ([0.0_f32; LANES], [0.0_f32; LANES]);
        for Rows(rows) in self.rows {
            let (mut sums, mut taken) = ([0.0_f32; LANES], [0.0_f32; LANES]);
            for step in steps {
                let (above, score) = (simd.splat_f32s(step.above), simd.splat_f32s(step.score));
                let lanes =
                    S::as_mut_simd_f32s(&mut sums).0.iter_mut().zip(S::as_mut_simd_f32s(&mut taken).0);
                for ((sum, taken), &u) in lanes.zip(S::as_simd_f32s(&rows[step.row]).0) {
                    let takes = simd.greater_than_f32s(u, above);
                    *sum = simd.add_f32s(*sum, simd.select_f32s(takes, score, zero));
                    *taken = simd.add_f32s(*taken, simd.select_f32s(takes, one, zero));
                }
            }
            let mut weight = [0.0_f32; LANES];
            for lane in 0..LANES {
                // Adding 2^23 leaves a whole number in the low bits, without the checks of a cast.
                weight[lane] = weights[((taken[lane] + 8_388_608.0).to_bits() & 0xffff) as usize];
            }
            for lane in 0..LANES {
                let sd = (noise[0] - noise[1] * taken[lane]).max(0.0).sqrt();
                let beyond = sums[lane] + sd * rows[ROWS][lane] - bar;
                let hit = weight[lane] * decay(slope * beyond) * f32::from(u8::from(beyond >= 0.0));
                hits[lane] += hit;
                squares[lane] += hit * hit;
            }
        }
        [f64::from(hits.iter().sum::<f32>()), f64::from(squares.iter().sum::<f32>())]
    }
}

/// exp(-x) for x ≥ 0, to within 1e-4, in a form that compiles to vector instructions.
#[inline(always)]
pub(super) fn decay(x: f32) -> f32 {
    let small = x.clamp(0.0, 24.0) / 64.0;
    let mut power = 1.0 - small * (1.0 - small / 2.0);
    for _ in 0..6 {
        power *= power;
    }
    power
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vector_and_portable_kernels_agree_with_each_other_and_the_exact_mean() {
        let steps = vec![Step { row: 0, above: 0.5, score: 1.0 }, Step { row: 1, above: 0.75, score: 2.0 }];
        let plan = Plan { steps, weights: vec![1.0, 0.5, 0.25], noise: [0.0; 2], bar: 1.5, slope: 1.0 };
        let uniforms = Uniforms::new(3);
        let portable = Uniforms { rows: uniforms.rows.clone(), arch: pulp::Arch::Scalar };
        assert!(uniforms.play(&plan).eq(portable.play(&plan)));
        let mean = uniforms.play(&plan).map(|sums| sums[0]).sum::<f64>() / (BLOCK * BLOCKS) as f64;
        let exact = 0.125 * (0.5 * (-0.5_f64).exp() + 0.25 * (-1.5_f64).exp());
        assert!((mean / exact - 1.0).abs() < 0.05, "{mean} against {exact}");
    }
}

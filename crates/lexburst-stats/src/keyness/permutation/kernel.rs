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
/// A step that fewer than this many rounds of a block take visits just those rounds.
const SELDOM: usize = 16;

/// The random numbers of one block of rounds, a Latin hypercube.
#[derive(Clone)]
#[repr(C, align(64))]
struct Numbers {
    /// For every `LANES` rounds, a row for each group.
    uniform: [[[f32; LANES]; ROWS]; BLOCK / LANES],
    normal: [f32; BLOCK],
    /// Each row's highest numbers, descending, and their rounds.
    highest: [([f32; SELDOM], [u16; SELDOM]); ROWS],
}

/// The random numbers behind every term's rounds. Sharing them saves drawing any, and makes a p-value a
/// function of the term's counts and the seed alone.
pub(in crate::keyness) struct Uniforms {
    blocks: Vec<Numbers>,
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

    fn new(seed: u64) -> Self {
        let mut random = stream(seed, u64::MAX);
        let highest = [([0.0; SELDOM], [0; SELDOM]); ROWS];
        let uniform = [[[0.0; LANES]; ROWS]; BLOCK / LANES];
        let mut blocks = vec![Numbers { uniform, normal: [0.0; BLOCK], highest }; BLOCKS];
        let mut strata: Vec<usize> = (0..BLOCK).collect();
        for block in &mut blocks {
            for row in 0..=ROWS {
                strata.shuffle(&mut random);
                for (round, &stratum) in strata.iter().enumerate() {
                    let u = (stratum as f64 + random.random_range(1e-3..0.999)) / BLOCK as f64;
                    if row == ROWS {
                        block.normal[round] = normal_upper_quantile(u) as f32;
                        continue;
                    }
                    block.uniform[round / LANES][row][round % LANES] = u as f32;
                    let ((numbers, rounds), rank) = (&mut block.highest[row], BLOCK - 1 - stratum);
                    if rank < SELDOM {
                        (numbers[rank], rounds[rank]) = (u as f32, round as u16);
                    }
                }
            }
        }
        Self { blocks, arch: pulp::Arch::new() }
    }

    /// For each block in turn: the total weight of the rounds that reach the bar, and its sum of squares.
    pub(super) fn play<'a>(&'a self, plan: &'a Plan) -> impl Iterator<Item = [f64; 2]> + 'a {
        self.blocks.iter().map(move |numbers| self.arch.dispatch(Block { plan, numbers }))
    }
}

/// One more unit, worth `score`, is taken in rounds where the number in `row` exceeds `above`.
pub(super) struct Step {
    pub row: u8,
    pub above: f32,
    pub score: f32,
}

/// Steps, sorted by how they are best played.
#[derive(Default)]
pub(super) struct Steps {
    common: Vec<Step>,
    /// Each with the number of a block's rounds that are sure to take it. One more may.
    seldom: Vec<(Step, usize)>,
}

impl Steps {
    pub fn clear(&mut self) {
        self.common.clear();
        self.seldom.clear();
    }

    pub fn push(&mut self, step: Step) {
        match ((1.0 - step.above) * BLOCK as f32) as usize {
            sure @ ..SELDOM => self.seldom.push((step, sure)),
            _ => self.common.push(step),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Step> {
        self.common.iter().chain(self.seldom.iter().map(|(step, _)| step))
    }
}

/// What a round does.
#[derive(Default)]
pub(super) struct Plan {
    pub steps: Steps,
    /// A round's weight by the number of steps taken, before the tilt is undone.
    pub weights: Vec<f32>,
    /// The variance of the normal noise in the sum when no step is taken, and its fall with each step.
    pub noise: [f32; 2],
    /// What the sum must reach.
    pub bar: f32,
    /// The tilt.
    pub slope: f32,
}

/// A value for each round of a block.
#[repr(align(64))]
struct Rounds([f32; BLOCK]);

struct Block<'a> {
    plan: &'a Plan,
    numbers: &'a Numbers,
}

impl WithSimd for Block<'_> {
    type Output = [f64; 2];

    // Every lane does the same unfused arithmetic at any vector width, so all processors agree.
    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> [f64; 2] {
        let Plan { steps, weights, noise, bar, slope } = self.plan;
        let Numbers { uniform, normal, highest } = self.numbers;
        let (mut sums, mut taken) = (Rounds([0.0; BLOCK]), Rounds([0.0; BLOCK]));
        let (sums, taken) = (&mut sums.0, &mut taken.0);
        let (one, vectors) = (simd.splat_f32s(1.0), LANES / S::F32_LANES);
        let (all_sums, all_taken) = (S::as_mut_simd_f32s(sums).0, S::as_mut_simd_f32s(taken).0);
        for (part, rows) in uniform.iter().enumerate().filter(|_| !steps.common.is_empty()) {
            let rows = S::as_simd_f32s(rows.as_flattened()).0;
            // Long enough for any width; only the first `vectors` are used, and they stay in registers.
            let mut running = [[simd.splat_f32s(0.0); 2]; LANES];
            for step in &steps.common {
                let (above, score) = (simd.splat_f32s(step.above), simd.splat_f32s(step.score));
                let row = &rows[usize::from(step.row) * vectors..][..vectors];
                for at in 0..vectors {
                    let ([sum, taken], takes) = (running[at], simd.greater_than_f32s(row[at], above));
                    running[at][0] = simd.select_f32s(takes, simd.add_f32s(sum, score), sum);
                    running[at][1] = simd.select_f32s(takes, simd.add_f32s(taken, one), taken);
                }
            }
            for at in 0..vectors {
                [all_sums[part * vectors + at], all_taken[part * vectors + at]] = running[at];
            }
        }
        for (step, sure) in &steps.seldom {
            let (numbers, rounds) = &highest[usize::from(step.row)];
            let mut take = |round: u16, share: f32| {
                sums[usize::from(round) % BLOCK] += share * step.score;
                taken[usize::from(round) % BLOCK] += share;
            };
            rounds[..*sure].iter().for_each(|&round| take(round, 1.0));
            take(rounds[*sure], f32::from(u8::from(numbers[*sure] > step.above)));
        }
        let mut weight = [0.0_f32; BLOCK];
        for round in 0..BLOCK {
            // Adding 2^23 leaves a whole number in the low bits, without the checks of a cast.
            weight[round] = weights[((taken[round] + 8_388_608.0).to_bits() & 0xffff) as usize];
        }
        let (mut hits, mut squares) = ([0.0_f32; LANES], [0.0_f32; LANES]);
        for first in (0..BLOCK / LANES).map(|part| part * LANES) {
            for lane in 0..LANES {
                let round = first + lane;
                let sd = (noise[0] - noise[1] * taken[round]).max(0.0).sqrt();
                let beyond = sums[round] + sd * normal[round] - bar;
                let hit = weight[round] * decay(slope * beyond) * f32::from(u8::from(beyond >= 0.0));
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
        let mut steps = Steps::default();
        steps.push(Step { row: 0, above: 0.5, score: 1.0 });
        steps.push(Step { row: 1, above: 0.75, score: 2.0 });
        let plan = Plan { steps, weights: vec![1.0, 0.5, 0.25], noise: [0.0; 2], bar: 1.5, slope: 1.0 };
        let uniforms = Uniforms::new(3);
        let portable = Uniforms { blocks: uniforms.blocks.clone(), arch: pulp::Arch::Scalar };
        assert!(uniforms.play(&plan).eq(portable.play(&plan)));
        let mean = uniforms.play(&plan).map(|sums| sums[0]).sum::<f64>() / (BLOCK * BLOCKS) as f64;
        let exact = 0.125 * (0.5 * (-0.5_f64).exp() + 0.25 * (-1.5_f64).exp());
        assert!((mean / exact - 1.0).abs() < 0.05, "{mean} against {exact}");
    }

    #[test]
    fn seldom_steps_are_taken_by_the_same_rounds_as_if_they_were_common() {
        let step = |row: u8| Step { row, above: 1.0 - f32::from(row) / 2000.0, score: f32::from(row) };
        let mut sorted = Steps::default();
        (0..ROWS as u8).for_each(|row| sorted.push(step(row)));
        assert!(!sorted.seldom.is_empty() && !sorted.common.is_empty());
        let common = Steps { common: (0..ROWS as u8).map(step).collect(), seldom: Vec::new() };
        let weights = Vec::from_iter((0..=ROWS).map(|taken| taken as f32));
        let [sorted, common] = [sorted, common].map(|steps| Plan {
            steps,
            weights: weights.clone(),
            noise: [1.0, 0.0],
            bar: 90.0,
            slope: 0.01,
        });
        let uniforms = Uniforms::new(3);
        assert!(uniforms.play(&sorted).eq(uniforms.play(&common)));
    }
}

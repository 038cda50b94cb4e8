//! How far groups stray from one another, by empirical Bayes within bands of frequency.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{LEAST_COUNT, Member, Pool, Pooled};
use crate::gap::posterior::Fitter;
use crate::gap::{GapSummary, Prior};
use crate::random::subseed;

const BANDS: usize = 6;
/// Members of pools to learn each band from.
const SAMPLE: usize = 300;
const ROUNDS: usize = 5;
/// The first guess at each variance, which keeps the weight of one exactly known deviation.
const GUESS: f64 = 0.5;
const LEAST_VARIANCE: f64 = 0.005;
const GREATEST_VARIANCE: f64 = 9.0;

/// The variances between groups of a term's three coordinates, for each band of frequency.
#[derive(Clone, Debug)]
pub struct Spread([[f64; 3]; BANDS]);

/// A term in one group beside the same in the others.
#[derive(Clone, Debug)]
pub struct Lesson {
    band: usize,
    summary: GapSummary,
    tokens: u64,
    prior: Prior,
    others: Pooled,
}

/// Each band is four times as frequent as the last: under 16, under 64, and so on.
fn band(count: u64) -> usize {
    ((count.max(4).ilog(4) - 1) as usize).min(BANDS - 1)
}

impl Spread {
    /// The members to learn from in each of some pools, given every pool's count and number of members.
    /// In each band, that is one from each of some equal runs of all the members.
    pub fn sample(pools: &[(u64, usize)]) -> BTreeMap<usize, Vec<usize>> {
        let mut sample = BTreeMap::<usize, Vec<usize>>::new();
        for index in 0..BANDS {
            let (mut starts, mut members) = (Vec::new(), 0);
            for (pool, &(count, size)) in pools.iter().enumerate() {
                if size > 1 && count >= LEAST_COUNT && band(count) == index {
                    starts.push((members, pool));
                    members += size;
                }
            }
            let runs = members.min(SAMPLE);
            for run in 0..runs {
                let (start, end) = (run * members / runs, (run + 1) * members / runs);
                let chosen = start + (subseed(0, run as u64) % (end - start) as u64) as usize;
                let (first, pool) = starts[starts.partition_point(|&(start, _)| start <= chosen) - 1];
                sample.entry(pool).or_default().push(chosen - first);
            }
        }
        sample
    }

    /// Learns from the [lessons](Pool::lessons) of a [sample](Self::sample).
    pub fn learn(lessons: &[Lesson]) -> Self {
        let in_band = |index| Vec::from_iter(lessons.iter().filter(|lesson| lesson.band == index));
        Self(std::array::from_fn(|index| learn(&in_band(index))))
    }

    pub(super) fn variances(&self, count: u64) -> [f64; 3] {
        self.0[band(count)]
    }
}

impl Pool<'_> {
    /// What these members show of how groups stray.
    pub fn lessons(&self, members: &[usize]) -> Vec<Lesson> {
        let lesson = |&member: &usize| {
            let (Member { summary, tokens }, others) = (self.members[member], self.others(member)?);
            Some(Lesson {
                band: band(self.count),
                summary: summary.clone(),
                tokens,
                prior: self.prior,
                others,
            })
        };
        members.iter().filter_map(lesson).collect()
    }
}

/// Climbs the marginal likelihood by MacKay's rule: a variance is the sum of the squared deviations,
/// over how many of them the data determine. That takes far fewer rounds than EM.
fn learn(sample: &[&Lesson]) -> [f64; 3] {
    (0..ROUNDS).fold([GUESS; 3], |between, _| {
        let evidence = |fitter: &mut Fitter, lesson: &&Lesson| {
            let Lesson { summary, tokens, others, .. } = lesson;
            let prior = others.prior_of_another(between);
            let posterior = fitter.locate(summary, *tokens, lesson.prior, Some(prior)).place;
            std::array::from_fn(|axis| {
                let weight = others.reach * between[axis] / prior.variances[axis].powi(2);
                let square = (posterior.means[axis] - prior.means[axis]).powi(2);
                (
                    weight * between[axis] * square,
                    weight * (prior.variances[axis] - posterior.variances[axis]),
                )
            })
        };
        // Collected first, so that the sums are taken in one order.
        let parts: Vec<[(f64, f64); 3]> = sample.par_iter().map_init(Fitter::default, evidence).collect();
        std::array::from_fn(|axis| {
            let squares: f64 = parts.iter().map(|part| part[axis].0).sum();
            let determined: f64 = parts.iter().map(|part| part[axis].1).sum();
            ((squares + GUESS) / (determined.max(0.0) + 1.0)).clamp(LEAST_VARIANCE, GREATEST_VARIANCE)
        })
    })
}

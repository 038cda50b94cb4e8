//! The weights and priors for a library, and the people that they find in it.

use lexburst_index::wording::thousands;
use lexburst_stats::namesakes::{
    Counts, IMPOSSIBLE, Member, NameSample, PRIOR_PAIRS, Profile, Weights, people, prior, probability,
};
use lexburst_stats::random::stream;
use rand::RngExt;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::library::{Block, Comparer, Library};
use crate::{Context, Error, Result};

/// A name with more pairs is judged by a sample of so many.
const PAIRS_OF_NAME: usize = 10_000;
/// About how many pairs are learnt from at most, under one name and under two.
const PAIRS_LEARNT: usize = 2_000_000;
const STRANGERS: usize = 20_000;
/// Names with more papers take their turns, each on all cores.
const LARGE: usize = 500;
/// A probability and a distance.
const BYTES_A_PAIR: u64 = 8;

pub(super) struct Model<'a> {
    pub library: &'a Library,
    pub weights: Weights,
    counts: &'a Counts,
    seed: u64,
}

fn pairs_among(papers: usize) -> usize {
    papers * papers.saturating_sub(1) / 2
}

/// The profiles of all pairs of some mentions, or of a random sample. None is within one paper.
fn sample(
    block: &Block,
    mentions: &[usize],
    library: &Library,
    comparer: &mut Comparer,
    seed: u64,
) -> Vec<Profile> {
    let count = mentions.len();
    let mut pairs: Vec<(usize, usize)> = if pairs_among(count) <= PAIRS_OF_NAME {
        (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))).collect()
    } else {
        let mut random = stream(seed, xxh3_64(block.key.as_bytes()));
        (0..PAIRS_OF_NAME).map(|_| (random.random_range(0..count), random.random_range(0..count))).collect()
    };
    pairs.sort_unstable();
    let pairs = pairs.into_iter().map(|(a, b)| (mentions[a], mentions[b]));
    let apart = pairs.filter(|&(a, b)| library.mentions[a].paper != library.mentions[b].paper);
    apart.map(|(a, b)| comparer.profile(a, b)).collect()
}

/// The `earlier` counts with what the library teaches, and whether that was too little to matter.
pub(super) fn learn(library: &Library, earlier: &Counts, context: &Context) -> Result<(Counts, bool)> {
    let sizes = library.blocks.iter().map(|block| pairs_among(block.mentions.len()).min(PAIRS_OF_NAME));
    let step = sizes.sum::<usize>().div_ceil(PAIRS_LEARNT).max(1);
    let blocks =
        Vec::from_iter(library.blocks.iter().take_while(|block| block.mentions.len() > 1).step_by(step));
    context.progress.begin("Learning weights", Some(blocks.len() as u64));
    let names = blocks.into_par_iter().map_init(
        || library.comparer(),
        |comparer, block| {
            context.progress.step(1)?;
            let mentions = Vec::from_iter(
                block.mentions.iter().copied().filter(|&mention| !library.is_in_crowd(mention)),
            );
            Ok(NameSample {
                initials: block.initials,
                pairs: sample(block, &mentions, library, comparer, context.seed),
            })
        },
    );
    let names: Vec<NameSample> = names.collect::<Result<_>>()?;

    let mentions =
        Vec::from_iter((0..library.mentions.len()).filter(|&mention| !library.is_in_crowd(mention)));
    let (mut random, mut comparer) = (stream(context.seed, 0), library.comparer());
    // A few records make no more independent pairs however often they are drawn.
    let draws = if mentions.is_empty() { 0 } else { STRANGERS.min(pairs_among(library.records.len()) / 10) };
    let pairs = (0..draws).map(|_| [(); 2].map(|()| mentions[random.random_range(0..mentions.len())]));
    let strangers = Vec::from_iter(
        pairs.filter(|&pair| library.are_strangers(pair)).map(|[a, b]| comparer.profile(a, b)),
    );
    Ok((earlier.updated(&names, &strangers), Counts::are_too_few(&names)))
}

impl<'a> Model<'a> {
    pub fn new(library: &'a Library, counts: &'a Counts, seed: u64) -> Self {
        Self { library, weights: counts.weights(), counts, seed }
    }

    /// The chance that two papers under a name are by one person, before they are compared.
    pub fn prior(&self, block: usize, comparer: &mut Comparer) -> f64 {
        let block = &self.library.blocks[block];
        let pairs = sample(block, &block.mentions, self.library, comparer, self.seed);
        let pairs = Vec::from_iter(pairs.iter().map(|pair| (self.weights.log_ratio(pair), 1.0)));
        prior(&pairs, self.counts.prior(block.initials), PRIOR_PAIRS)
    }

    /// The chance that two mentions are of one person. Two authors of one paper are not.
    #[inline]
    pub fn probability(&self, [a, b]: [usize; 2], prior: f64, comparer: &mut Comparer) -> Option<f64> {
        let is_possible = self.library.mentions[a].paper != self.library.mentions[b].paper;
        is_possible.then(|| probability(self.weights.log_ratio(&comparer.profile(a, b)), prior))
    }

    /// Whether there is memory to cluster a name.
    pub fn fits(&self, block: usize, context: &Context) -> bool {
        pairs_among(self.library.blocks[block].mentions.len()) as u64 * BYTES_A_PAIR <= context.memory.0.0
    }

    /// For each of some names, the largest first, where each of its mentions belongs.
    pub fn people(&self, blocks: &[usize], context: &Context) -> Result<Vec<Vec<Member>>> {
        let size = |block: usize| self.library.blocks[block].mentions.len();
        if let Some(&block) = blocks.iter().find(|&&block| !self.fits(block, context)) {
            let name = self.library.mentions[self.library.blocks[block].mentions[0]].name.short();
            let (papers, needed) = (
                thousands(size(block) as u64),
                (pairs_among(size(block)) as u64 * BYTES_A_PAIR).div_ceil(1 << 29),
            );
            return Err(Error::Unsuitable(format!(
                "to cluster the {papers} papers of {name}, give --memory {}MiB; or choose some with --where, or use --like",
                needed << 9
            )));
        }
        context.progress.begin(
            "Comparing papers",
            Some(blocks.iter().map(|&block| pairs_among(size(block)) as u64).sum()),
        );
        let (large, small) = blocks.split_at(blocks.partition_point(|&block| size(block) > LARGE));
        let mut comparer = self.library.comparer();
        let mut all: Vec<_> = large
            .iter()
            .map(|&block| self.people_of(block, &mut comparer, context))
            .collect::<Result<_>>()?;
        let rest = small.par_iter().map_init(
            || self.library.comparer(),
            |comparer, &block| self.people_of(block, comparer, context),
        );
        all.extend(rest.collect::<Result<Vec<_>>>()?);
        Ok(all)
    }

    fn people_of(&self, block: usize, comparer: &mut Comparer, context: &Context) -> Result<Vec<Member>> {
        let (mentions, prior) = (&self.library.blocks[block].mentions, self.prior(block, comparer));
        let mut probabilities = vec![0.0; pairs_among(mentions.len())];
        let mut rest = &mut probabilities[..];
        let rows = Vec::from_iter(
            (0..mentions.len()).filter_map(|at| Some((at, rest.split_off_mut(..mentions.len() - at - 1)?))),
        );
        let fill = |comparer: &mut Comparer, (at, row): (usize, &mut [f32])| {
            for (cell, &other) in row.iter_mut().zip(&mentions[at + 1..]) {
                *cell = self
                    .probability([mentions[at], other], prior, comparer)
                    .map_or(IMPOSSIBLE, |found| found as f32);
            }
            context.progress.step(row.len() as u64)
        };
        if mentions.len() > LARGE {
            rows.into_par_iter().try_for_each_init(|| self.library.comparer(), fill)?;
        } else {
            rows.into_iter().try_for_each(|row| fill(comparer, row))?;
        }
        Ok(people(&probabilities, mentions.len()))
    }
}

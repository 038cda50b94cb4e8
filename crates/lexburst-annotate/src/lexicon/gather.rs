//! Counting the neighbours of each word in plain text.

use std::cmp::Reverse;

use foldhash::HashMap;
use rayon::prelude::*;

use super::clusters::{Profile, cluster};
use super::{Entry, Lexicon};
use crate::Sentence;
use crate::keys::{join, key};
use crate::word::{Case, written};

/// So many of the commonest words count as neighbours in their own right.
const COMMON: usize = 1500;
/// The others are told apart only by their ending and case, as one of so many kinds.
const KINDS: usize = 256;
const NEIGHBOURS: usize = COMMON + KINDS;
/// A word seen once says too little, and would make rare words look known in training alone.
const LEAST_COUNT: u32 = 2;
const MOST_WORDS: usize = 200_000;
const CLUSTERS: [usize; 3] = [48, 160, 600];

#[derive(Clone)]
struct Tally {
    lower: u64,
    ending: u64,
    count: u32,
    /// Its uses inside a sentence without a capital, and with one.
    cases: [u32; 2],
}

impl Tally {
    fn capitals(&self) -> u16 {
        let [small, capital] = self.cases.map(|count| count as f32);
        let share = capital / (small + capital);
        if share.is_nan() {
            0
        } else {
            1 + [0.03, 0.2, 0.6, 0.95].iter().filter(|&&step| share > step).count() as u16
        }
    }
}

/// Text from which a model learns which words are used alike. It needs no annotation.
#[derive(Clone, Default)]
pub struct Unlabelled {
    numbers: HashMap<u64, u32>,
    tallies: Vec<Tally>,
    /// The number of each token's word, with that of the edge around each sentence.
    tokens: Vec<u32>,
}

impl Unlabelled {
    /// The sentences of one text.
    pub fn of(sentences: &[Sentence]) -> Self {
        let mut text = Self::default();
        for sentence in sentences {
            let shows_case = !sentence.is_in_capitals();
            for word in std::iter::once(Default::default()).chain(written(sentence)) {
                let mut cases = [0; 2];
                if shows_case && !word.is_first && word.case != Case::None {
                    cases[usize::from(word.case != Case::Lower)] = 1;
                }
                let number =
                    text.count(&Tally { lower: word.lower, ending: word.suffixes[1], count: 1, cases });
                text.tokens.push(number);
            }
        }
        text
    }

    /// Adds further text.
    pub fn append(&mut self, other: &Self) {
        let numbers: Vec<u32> = other.tallies.iter().map(|tally| self.count(tally)).collect();
        self.tokens.extend(other.tokens.iter().map(|&number| numbers[number as usize]));
    }

    /// Adds to the tally of a word, and gives the word's number.
    fn count(&mut self, more: &Tally) -> u32 {
        let number = *self.numbers.entry(more.lower).or_insert_with(|| {
            self.tallies.push(Tally { count: 0, cases: [0; 2], ..*more });
            self.tallies.len() as u32 - 1
        });
        let tally = &mut self.tallies[number as usize];
        tally.count = tally.count.saturating_add(more.count);
        tally.cases = [0, 1].map(|case| tally.cases[case].saturating_add(more.cases[case]));
        number
    }

    pub(crate) fn lexicon(&self) -> Lexicon {
        let mut ranked: Vec<usize> = (0..self.tallies.len()).collect();
        ranked.sort_by_key(|&word| (Reverse(self.tallies[word].count), self.tallies[word].lower));
        let kept = ranked.partition_point(|&word| self.tallies[word].count >= LEAST_COUNT).min(MOST_WORDS);
        let profiles = self.profiles(&ranked, kept);
        let classes = CLUSTERS.map(|count| cluster(&profiles, 2 * NEIGHBOURS, count));
        let entries = ranked[..kept].iter().enumerate().map(|(rank, &word)| {
            let tally = &self.tallies[word];
            let clusters = classes.each_ref().map(|classes| classes[rank] + 1);
            (key(tally.lower), Entry { clusters, capitals: tally.capitals() })
        });
        Lexicon::new(entries.collect())
    }

    /// The neighbours on either side of the first `kept` of the `ranked` words.
    fn profiles(&self, ranked: &[usize], kept: usize) -> Vec<Profile> {
        let mut roles = vec![(0, 0); ranked.len()];
        for (rank, &word) in ranked.iter().enumerate() {
            let tally = &self.tallies[word];
            let kind = if tally.capitals() > 3 { 0 } else { key(join(tally.ending, 0)) as usize % KINDS };
            roles[word] = (rank, if rank < COMMON { rank } else { COMMON + kind });
        }
        let mut pairs: Vec<u32> = Vec::with_capacity(2 * self.tokens.len());
        let mut totals = vec![0u64; 2 * NEIGHBOURS];
        for pair in self.tokens.windows(2) {
            let (left, right) = (roles[pair[0] as usize], roles[pair[1] as usize]);
            for (rank, neighbour) in [(right.0, left.1), (left.0, NEIGHBOURS + right.1)] {
                totals[neighbour] += 1;
                if rank < kept {
                    pairs.push((rank * 2 * NEIGHBOURS + neighbour) as u32);
                }
            }
        }
        pairs.par_sort_unstable();
        let mut profiles = vec![Profile::new(); kept];
        for same in pairs.chunk_by(|a, b| a == b) {
            let (rank, neighbour) =
                (same[0] as usize / (2 * NEIGHBOURS), same[0] as usize % (2 * NEIGHBOURS));
            // Roots keep the commonest neighbours from deciding everything.
            let weight = (same.len() as f32 / (totals[neighbour] as f32).powf(0.3)).sqrt();
            profiles[rank].push((neighbour as u32, weight));
        }
        profiles
    }
}

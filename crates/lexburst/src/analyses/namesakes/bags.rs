//! Bags of words, weighted by rarity, and their cosines.

use foldhash::HashMap;
use rayon::prelude::*;

use super::knowledge::Frequencies;

/// A bag keeps only so many of its rarest words, which hold nearly all of its weight.
const MOST_WORDS: usize = 64;

/// Words with their weights.
pub(super) type Bag = Vec<(u32, f32)>;

/// Numbers texts in the order that they are met.
#[derive(Default)]
pub(super) struct Numbering {
    pub texts: Vec<String>,
    numbers: HashMap<String, u32>,
}

impl Numbering {
    pub fn number(&mut self, text: &str) -> u32 {
        self.numbers.get(text).copied().unwrap_or_else(|| {
            self.numbers.insert(text.to_owned(), self.texts.len() as u32);
            self.texts.push(text.to_owned());
            self.texts.len() as u32 - 1
        })
    }

    /// The numbers of some texts, in order and each once.
    pub fn set(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u32> {
        let mut numbers: Vec<u32> = texts.into_iter().map(|text| self.number(text.as_ref())).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }
}

/// The inverse document frequency of each word.
pub(super) struct Rarities(Vec<f32>);

impl Rarities {
    /// Adds to the `known` frequencies those of some `records`, each a set of places in `words`.
    pub fn new<'a>(
        words: &[impl AsRef<str>],
        records: impl Iterator<Item = &'a Vec<u32>>,
        known: &mut Frequencies,
    ) -> Self {
        let mut counts = vec![0u32; words.len()];
        for record in records.filter(|record| !record.is_empty()) {
            known.records = known.records.saturating_add(1);
            record.iter().for_each(|&word| counts[word as usize] += 1);
        }
        let rarity = |(word, count): (&str, u32)| {
            if count == 0 {
                return 0.0;
            }
            let total = known.of_words.entry(word.to_owned()).or_default();
            *total = total.saturating_add(count);
            ((f64::from(known.records) + 1.0) / f64::from(*total)).ln() as f32
        };
        Self(words.iter().map(AsRef::as_ref).zip(counts).map(rarity).collect())
    }

    /// How many words there are.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// Each set of words as a bag of length 1.
    pub fn bags<'a>(&self, sets: impl ParallelIterator<Item = &'a Vec<u32>>) -> Vec<Bag> {
        let bag = |words: &Vec<u32>| {
            let mut bag: Bag = words.iter().map(|&word| (word, self.0[word as usize])).collect();
            bag.sort_by(|a, b| b.1.total_cmp(&a.1));
            bag.truncate(MOST_WORDS);
            let length = bag.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
            bag.iter().map(|&(word, weight)| (word, weight / length)).collect()
        };
        sets.map(bag).collect()
    }
}

/// One bag spread out, so that its product with another takes a look-up for each word.
pub(super) struct Spread<'a> {
    weights: Vec<f32>,
    held: &'a [(u32, f32)],
}

impl<'a> Spread<'a> {
    pub fn new(words: usize) -> Self {
        Self { weights: vec![0.0; words], held: &[] }
    }

    pub fn hold(&mut self, bag: &'a [(u32, f32)]) {
        self.held.iter().for_each(|&(word, _)| self.weights[word as usize] = 0.0);
        bag.iter().for_each(|&(word, weight)| self.weights[word as usize] = weight);
        self.held = bag;
    }

    /// Takes a word out of the bag that is held.
    pub fn drop_word(&mut self, word: u32) {
        self.weights[word as usize] = 0.0;
    }

    /// None if either bag is empty.
    #[inline]
    pub fn times(&self, other: &[(u32, f32)]) -> Option<f32> {
        let product = |&(word, weight): &(u32, f32)| self.weights[word as usize] * weight;
        let (fours, rest) = other.as_chunks::<4>();
        // Four sums, as one would wait for each addition.
        let sums = fours
            .iter()
            .fold([0.0; 4], |sums: [f32; 4], four| std::array::from_fn(|at| sums[at] + product(&four[at])));
        (!self.held.is_empty() && !other.is_empty())
            .then(|| sums.into_iter().chain(rest.iter().map(product)).sum())
    }
}

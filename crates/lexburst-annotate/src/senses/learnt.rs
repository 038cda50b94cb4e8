//! A linear SVM for each word, on its neighbours and on the stems around it.

use std::collections::{BTreeMap, BTreeSet};

use lexburst_stats::learn::{Classes, Folds, GoOn, Linear, Svm, best};
use lexburst_stats::sparse::{Csr, Row};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{REACH, Setting, stem};
use crate::model_file::{Format, Reader, Writer, require};
use crate::{Error, Result};

/// The runs of neighbours that are features, by their offsets from the word.
const RUNS: [(isize, isize); 12] = [
    (0, 0),
    (-1, -1),
    (1, 1),
    (-2, -2),
    (2, 2),
    (-2, -1),
    (-1, 0),
    (0, 1),
    (1, 2),
    (-1, 1),
    (-3, -1),
    (1, 3),
];
/// A stem this near is also a feature apart from the same stem further off.
const NEAR: usize = 4;

/// One use of a word whose sense is known.
#[derive(Clone, Debug, PartialEq)]
pub struct SenseExample {
    /// The word's dictionary form, in lower case.
    pub lemma: String,
    /// Its universal part of speech, if that is known.
    pub upos: String,
    /// Its sense.
    pub sense: String,
    /// The tokens around it, in lower case.
    pub words: Vec<String>,
    /// Its own place among them.
    pub at: usize,
}

/// How well one word's senses are told apart, by cross-validation.
#[derive(Clone, Debug, PartialEq)]
pub struct SenseTrial {
    /// The word.
    pub lemma: String,
    /// How many examples it has.
    pub examples: usize,
    /// How many senses they have.
    pub senses: usize,
    /// How many of them have the commonest.
    pub commonest: usize,
    /// How many were given the right sense when they were held out.
    pub right: usize,
}

/// What has been learnt of some words' senses.
pub struct SenseModel(BTreeMap<String, Word>);

struct Word {
    /// The parts of speech that its examples had. If there are none, it may have any.
    tags: Vec<String>,
    senses: Vec<String>,
    /// The hash of each column's feature, ascending.
    features: Vec<u64>,
    weights: Linear,
}

/// The features of a use, ascending. The neighbours and the wider context each have unit length.
fn features(setting: Setting) -> Vec<(u64, f32)> {
    let hash = |kind: usize, text: &str| xxh3_64_with_seed(text.as_bytes(), kind as u64);
    let run = |(first, last)| Vec::from_iter((first..=last).map(|offset| setting.word(offset))).join(" ");
    let mut local =
        BTreeSet::from_iter(RUNS.iter().enumerate().map(|(kind, &extent)| hash(kind, &run(extent))));
    for (kind, offset) in (RUNS.len()..).zip([-1, 1]) {
        let word = setting.word(offset);
        let ending = word.char_indices().nth_back(1).map_or(word, |(start, _)| &word[start..]);
        local.extend([hash(kind, ending), hash(kind + 2, stem(word))]);
    }
    let (near, far) = (RUNS.len() + 4, RUNS.len() + 5);
    local.extend(setting.stems(NEAR).map(|(stem, _)| hash(near, stem)));
    let wide = BTreeSet::from_iter(setting.stems(REACH).map(|(stem, _)| hash(far, stem)));
    let unit = |block: BTreeSet<u64>| {
        let value = (block.len() as f32).sqrt().recip();
        block.into_iter().map(move |feature| (feature, value))
    };
    Vec::from_iter(BTreeMap::from_iter(unit(local).chain(unit(wide))))
}

impl SenseExample {
    fn setting(&self) -> Setting<'_> {
        Setting { words: &self.words, at: self.at }
    }
}

impl Word {
    fn learn(examples: &[&SenseExample], seed: u64, go_on: GoOn) -> Result<Self> {
        let distinct = |part: fn(&SenseExample) -> &String| {
            let values = examples.iter().map(|example| part(example)).filter(|value| !value.is_empty());
            Vec::from_iter(BTreeSet::from_iter(values).into_iter().cloned())
        };
        let rows: Vec<_> = examples.par_iter().map(|example| features(example.setting())).collect();
        let mut features = Vec::from_iter(rows.iter().flatten().map(|(feature, _)| *feature));
        features.sort_unstable();
        features.dedup();
        let rows = Csr::from_rows(features.len(), rows.iter().map(|row| columns(&features, row)));
        let senses = distinct(|example| &example.sense);
        let place = |example: &&SenseExample| Some(senses.binary_search(&example.sense).ok()? as u32);
        let places = Vec::from_iter(examples.iter().map(place));
        let classes = Classes::new(senses.len(), true, places.iter().map(Option::as_slice));
        let weights = Svm { seed, ..Svm::default() }.train(&rows, &classes, go_on);
        Ok(Self {
            tags: distinct(|example| &example.upos),
            weights: weights.ok_or(Error::Cancelled)?,
            senses,
            features,
        })
    }

    fn sense(&self, setting: Setting) -> &str {
        let (columns, values): (Vec<u32>, Vec<f32>) = columns(&self.features, &features(setting)).unzip();
        let mut scores = vec![0.0; self.senses.len()];
        self.weights.score(Row { columns: &columns, values: &values }, &mut scores);
        &self.senses[best(&scores)]
    }
}

fn columns<'a>(known: &'a [u64], row: &'a [(u64, f32)]) -> impl Iterator<Item = (u32, f32)> + 'a {
    row.iter().filter_map(|(feature, value)| Some((known.binary_search(feature).ok()? as u32, *value)))
}

fn by_lemma(examples: &[SenseExample]) -> BTreeMap<&str, Vec<&SenseExample>> {
    let mut words: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    examples.iter().for_each(|example| words.entry(&example.lemma).or_default().push(example));
    words
}

impl SenseModel {
    /// The task and version of its files.
    pub const FORMAT: Format = Format { task: "senses", version: 1 };

    /// Learns the senses of each word that has examples.
    pub fn train(examples: &[SenseExample], seed: u64, go_on: GoOn) -> Result<Self> {
        let learn = |(lemma, own): (&str, Vec<_>)| Ok((lemma.to_owned(), Word::learn(&own, seed, go_on)?));
        by_lemma(examples).into_par_iter().map(learn).collect::<Result<_>>().map(Self)
    }

    /// Cross-validates each word. Examples with the same text are never on both sides of a fold.
    pub fn try_out(
        examples: &[SenseExample],
        folds: usize,
        seed: u64,
        go_on: GoOn,
    ) -> Result<Vec<SenseTrial>> {
        fn numbered<T: Ord>(values: impl Iterator<Item = T>) -> Vec<u32> {
            let mut numbers = BTreeMap::new();
            let number = |value| {
                let next = numbers.len() as u32;
                *numbers.entry(value).or_insert(next)
            };
            values.map(number).collect()
        }
        let trial = |(lemma, own): (&str, Vec<&SenseExample>)| {
            let senses = numbered(own.iter().map(|example| &example.sense));
            let folds = Folds::new(&senses, &numbered(own.iter().map(|example| &example.words)), folds, seed);
            let right = (0..folds.count).into_par_iter().map(|fold| {
                let (known, held) = folds.split(fold);
                if known.is_empty() {
                    return Ok(0);
                }
                let word =
                    Word::learn(&Vec::from_iter(known.iter().map(|&row| own[row as usize])), seed, go_on)?;
                let held = held.iter().map(|&row| own[row as usize]);
                Ok(held.filter(|example| word.sense(example.setting()) == example.sense).count())
            });
            let mut counts = vec![0; senses.iter().max().map_or(0, |&last| last as usize + 1)];
            senses.iter().for_each(|&sense| counts[sense as usize] += 1);
            Ok(SenseTrial {
                lemma: lemma.to_owned(),
                examples: own.len(),
                senses: counts.len(),
                commonest: counts.into_iter().max().unwrap_or(0),
                right: right.sum::<Result<usize>>()?,
            })
        };
        by_lemma(examples).into_par_iter().map(trial).collect()
    }

    pub(super) fn choose(&self, lemma: &str, upos: &str, setting: Setting) -> Option<&str> {
        let word = self.0.get(lemma).or_else(|| self.0.get(setting.word(0)))?;
        (word.tags.is_empty() || word.tags.iter().any(|tag| tag == upos)).then(|| word.sense(setting))
    }

    /// The model as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = Writer::default();
        file.strings(&Vec::from_iter(self.0.keys()));
        for word in self.0.values() {
            file.strings(&word.tags);
            file.strings(&word.senses);
            file.numbers(&word.features);
            file.numbers(&word.weights.weights);
            file.numbers(&word.weights.biases);
        }
        file.finish(Self::FORMAT)
    }

    /// Reads what [`SenseModel::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut file = Reader::open(bytes, Self::FORMAT)?;
        let lemmas = file.strings()?;
        let word = |lemma| {
            let (tags, senses, features) = (file.strings()?, file.strings()?, file.numbers::<u64>()?);
            let weights = Linear { weights: file.numbers()?, biases: file.numbers()? };
            require(!senses.is_empty() && weights.biases.len() == senses.len())?;
            require(features.is_sorted() && weights.weights.len() == features.len() * senses.len())?;
            Ok((lemma, Word { tags, senses, features, weights }))
        };
        lemmas.into_iter().map(word).collect::<Result<_>>().map(Self)
    }
}

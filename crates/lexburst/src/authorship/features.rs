//! Which features the known pieces have, and any piece as a row of them.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::PoisonError;

use foldhash::HashMap;
use lexburst_index::Vocabulary;
use lexburst_stats::gap::{GapSummary, Prior, fit};
use lexburst_stats::sparse::Csr;
use rayon::prelude::*;

use super::kinds::{Finder, Kind};
use super::texts::{Piece, Symbol};

/// How many words and marks are common enough to stand for themselves in a frame, and in a sequence.
const FRAME_SYMBOLS: usize = 300;
const SEQUENCE_SYMBOLS: usize = 1_500;
const PROFILE_FEATURES: usize = 20_000;
/// In each block of the linear model of a vast text.
const VAST_FEATURES: usize = 300_000;

/// The blocks of the linear model, each with its share of a row's squared length.
const LINEAR_BLOCKS: [(&[Kind], f32); 4] =
    [(&[Kind::Symbol], 0.3), (&[Kind::Pair], 0.3), (&[Kind::Frame], 0.25), (&[Kind::Letters], 0.15)];
/// Up to so many known pieces, it gives rarity and repeats their full part, which these set.
const FEW_PIECES: f32 = 100.0;
const RARITY_POWER: f32 = 1.3;
const REPEAT_WEIGHT: f32 = 0.5;

/// The columns of a term under [`Values::Gaps`].
pub(super) const GAP_PARAMETERS: [&str; 3] =
    ["rate between bursts", "rate within bursts", "share of long gaps"];

/// Which features of a block get columns.
#[derive(Clone, Copy)]
enum Keep {
    All,
    /// So many of those with the most uses.
    Frequent(usize),
    /// So many of those in the most pieces.
    Widespread(usize),
}

/// What a row holds.
enum Values {
    /// Uses for each word of the piece.
    Rates,
    /// The square roots of those, whose noise depends little on the rate.
    RootRates,
    /// The gap model's parameters.
    Gaps,
    /// A weight for each block and feature, times `1 + repeats * ln(count)`. Each block is then scaled to its
    /// share of unit length.
    Weighted { weights: Vec<Vec<f32>>, repeats: f32 },
}

/// Features that are chosen and scaled together.
pub(super) struct Block {
    pub kinds: &'static [Kind],
    /// The number of each key within the block.
    numbers: HashMap<u64, u32>,
    pub columns: Range<usize>,
    /// How many known pieces hold each feature.
    holders: Vec<u32>,
}

/// The columns of a method.
pub(super) struct Features<'a> {
    pub finder: Finder<'a>,
    pub blocks: Vec<Block>,
    values: Values,
}

impl Block {
    fn new(kinds: &'static [Kind], keep: Keep, finder: &Finder, pieces: &[&Piece]) -> Self {
        let mut numbers = HashMap::<u64, u32>::default();
        // The uses of each feature, the pieces that hold it, and the last of those.
        let mut tallies = Vec::<[u32; 3]>::new();
        for ((number, piece), &kind) in
            (1..).zip(pieces).flat_map(|piece| kinds.iter().map(move |kind| (piece, kind)))
        {
            finder.find(kind, piece, |key, _| {
                let feature = *numbers.entry(key).or_insert_with(|| {
                    tallies.push([0; 3]);
                    tallies.len() as u32 - 1
                });
                let [uses, holders, last] = tallies[feature as usize];
                tallies[feature as usize] =
                    [uses.saturating_add(1), holders + u32::from(last != number), number];
            });
        }
        if let Keep::Frequent(most) | Keep::Widespread(most) = keep {
            let ranked = |(key, n): (u64, u32)| {
                let [uses, holders, _] = tallies[n as usize];
                let merit = if matches!(keep, Keep::Frequent(_)) { uses } else { holders };
                (holders > 1).then_some((Reverse([merit, uses]), n, key))
            };
            let mut kept = Vec::from_iter(numbers.into_iter().filter_map(ranked));
            kept.sort_unstable();
            kept.truncate(most);
            numbers = kept.iter().map(|&(.., key)| key).zip(0..).collect();
            tallies = kept.iter().map(|&(_, n, _)| tallies[n as usize]).collect();
        }
        Self { kinds, numbers, columns: 0..0, holders: tallies.iter().map(|tally| tally[1]).collect() }
    }

    /// The number of a feature among those of all blocks, if it has one.
    #[inline]
    pub fn feature(&self, key: u64) -> Option<u32> {
        self.numbers.get(&key).map(|number| self.columns.start as u32 + number)
    }
}

/// The `most` symbols that the most pieces hold.
fn commonest(pieces: &[&Piece], most: usize) -> impl Iterator<Item = Symbol> {
    let mut tallies = HashMap::<Symbol, [usize; 2]>::default();
    for (number, piece) in (1..).zip(pieces) {
        for &symbol in &piece.symbols {
            let [holders, last] = tallies.entry(symbol).or_default();
            *holders += usize::from(std::mem::replace(last, number) != number);
        }
    }
    let mut ranked =
        Vec::from_iter(tallies.into_iter().map(|(symbol, [holders, _])| (Reverse(holders), symbol)));
    ranked.sort_unstable();
    ranked.into_iter().take(most).filter(|(holders, _)| holders.0 > 1).map(|(_, symbol)| symbol)
}

impl<'a> Features<'a> {
    fn new(
        vocabulary: &'a Vocabulary,
        pieces: &[&Piece],
        blocks: &[(&'static [Kind], Keep)],
        common: usize,
        values: Values,
    ) -> Self {
        let finder =
            Finder { vocabulary, common: commonest(if common > 0 { pieces } else { &[] }, common).collect() };
        let block = |&(kinds, keep): &(&'static [Kind], Keep)| Block::new(kinds, keep, &finder, pieces);
        let mut blocks: Vec<Block> = blocks.par_iter().with_max_len(1).map(block).collect();
        let mut end = 0;
        for block in &mut blocks {
            block.columns = end..end + block.holders.len();
            end = block.columns.end;
        }
        Self { finder, blocks, values }
    }

    /// For the linear model. Where the text `is_vast`, most features are too rare to be worth their memory.
    pub fn linear(vocabulary: &'a Vocabulary, pieces: &[&Piece], is_vast: bool) -> Self {
        let keep = if is_vast { Keep::Widespread(VAST_FEATURES) } else { Keep::All };
        let blocks = LINEAR_BLOCKS.map(|(kinds, _)| (kinds, keep));
        let features = Self::new(vocabulary, pieces, &blocks, FRAME_SYMBOLS, Values::Rates);
        let total = pieces.len() as f32;
        // From a few texts only a rare or repeated feature says much; from many, the model learns the
        // worth of each, and such weights would lead it to the subject.
        let scarcity = (FEW_PIECES / total).min(1.0);
        let rarity = |holders: usize| ((total + 1.0) / holders.max(2) as f32).ln() + 0.5;
        let weights =
            Vec::from_iter((0..=pieces.len()).map(|holders| rarity(holders).powf(RARITY_POWER * scarcity)));
        let of_block = |block: &Block| {
            let weight =
                |&holders: &u32| if block.kinds == [Kind::Frame] { 1.0 } else { weights[holders as usize] };
            Vec::from_iter(block.holders.iter().map(weight))
        };
        let values = Values::Weighted {
            weights: features.blocks.iter().map(of_block).collect(),
            repeats: REPEAT_WEIGHT * scarcity,
        };
        Self { values, ..features }
    }

    /// The rates of the commonest terms, for the Deltas.
    pub fn frequent_terms(vocabulary: &'a Vocabulary, pieces: &[&Piece], terms: usize) -> Self {
        Self::new(vocabulary, pieces, &[(&[Kind::Term], Keep::Frequent(terms))], 0, Values::Rates)
    }

    /// The gap parameters of the commonest terms.
    pub fn gaps(vocabulary: &'a Vocabulary, pieces: &[&Piece], terms: usize) -> Self {
        Self::new(vocabulary, pieces, &[(&[Kind::Term], Keep::Widespread(terms))], 0, Values::Gaps)
    }

    /// The common words and marks, which give the outline of a style.
    pub fn outline(vocabulary: &'a Vocabulary, pieces: &[&Piece]) -> Self {
        Self::new(
            vocabulary,
            pieces,
            &[(&[Kind::Symbol], Keep::Widespread(FRAME_SYMBOLS))],
            0,
            Values::RootRates,
        )
    }

    /// For Linguistic Profiling: a block for each family.
    pub fn profile(vocabulary: &'a Vocabulary, pieces: &[&Piece], families: &[Family]) -> Self {
        let block = |family: &Family| match family {
            Family::Lexical => &[Kind::Sequence, Kind::SentenceLength][..],
            Family::Syntactic => &[Kind::Tags, Kind::Chunks, Kind::Phrase],
        };
        let blocks =
            Vec::from_iter(families.iter().map(|family| (block(family), Keep::Widespread(PROFILE_FEATURES))));
        Self::new(vocabulary, pieces, &blocks, SEQUENCE_SYMBOLS, Values::Rates)
    }

    /// How many columns each feature has.
    pub fn parameters(&self) -> usize {
        if matches!(self.values, Values::Gaps) { GAP_PARAMETERS.len() } else { 1 }
    }

    /// A row for each piece. Pieces that `are_known` have a part in the features' tallies.
    pub fn rows(&self, pieces: &[&Piece], are_known: bool) -> Csr<f32> {
        let width = self.blocks.last().map_or(0, |block| block.columns.end) * self.parameters();
        Csr::build(pieces.len(), width, |row, cells| {
            let piece = pieces[row];
            for (number, block) in self.blocks.iter().enumerate() {
                let (start, mut found) = (cells.len(), Vec::with_capacity(3 * piece.symbols.len()));
                for &kind in block.kinds {
                    self.finder.find(kind, piece, |key, _| found.extend(block.feature(key)));
                }
                found.sort_unstable();
                let counts = found.chunk_by(|a, b| a == b).map(|uses| (uses[0], uses.len()));
                let rates = counts.clone().map(|(column, count)| (column, count as f32 / piece.words as f32));
                match &self.values {
                    Values::Rates => cells.extend(rates),
                    Values::RootRates => cells.extend(rates.map(|(column, rate)| (column, rate.sqrt()))),
                    Values::Gaps => cells.extend((0..).zip(self.gap_parameters(block, piece))),
                    Values::Weighted { weights, repeats } => {
                        let mut squares = 0.0;
                        for (column, count) in counts {
                            let feature = column as usize - block.columns.start;
                            let repeated = if count > 1 { repeats * (count as f32).ln() } else { 0.0 };
                            let value = weights[number][feature] * (1.0 + repeated);
                            // The length is of what other pieces share, for known and new alike.
                            squares += if block.holders[feature] > u32::from(are_known) {
                                value * value
                            } else {
                                0.0
                            };
                            cells.push((column, value));
                        }
                        let scale = (LINEAR_BLOCKS[number].1 / f32::max(squares, 1.0)).sqrt();
                        cells[start..].iter_mut().for_each(|(_, value)| *value *= scale);
                    }
                }
            }
        })
    }

    fn gap_parameters(&self, block: &Block, piece: &Piece) -> impl Iterator<Item = f32> {
        let mut uses = vec![(None, Vec::new()); block.columns.len()];
        let mut positions = (1..)
            .zip(piece.symbols.iter().filter(|symbol| symbol.is_word()))
            .filter(|(_, symbol)| symbol.term().is_some());
        self.finder.find(Kind::Term, piece, |key, _| {
            if let (Some((position, symbol)), Some(feature)) = (positions.next(), block.feature(key)) {
                uses[feature as usize].0 = symbol.term();
                uses[feature as usize].1.push(position);
            }
        });
        // A term that is absent is taken to come about once in twice the length, and never in bursts.
        let rare = (0.5 / piece.words as f32).ln();
        let (absent, words) = ([rare, rare, 1.0], piece.words);
        let mut fits = piece.gap_fits.lock().unwrap_or_else(PoisonError::into_inner);
        uses.into_iter().flat_map(move |(term, positions)| {
            let parameters = || {
                let mut summary = GapSummary::default();
                summary.add_document(&positions, words);
                let fit = fit(&summary, words.into(), Prior::LogUniform);
                fit.map_or(absent, |fit| {
                    [fit.rate_between.ln(), fit.rate_within.ln(), fit.p].map(|x| x as f32)
                })
            };
            term.map_or(absent, |term| *fits.entry(term).or_insert_with(parameters))
        })
    }
}

/// A family of features in Linguistic Profiling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Family {
    Lexical,
    Syntactic,
}

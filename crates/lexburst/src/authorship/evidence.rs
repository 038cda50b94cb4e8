//! The features that decide between a text's two likeliest authors, with examples.

use std::ops::Range;

use foldhash::HashMap;
use lexburst_index::wording::thousands;
use rayon::prelude::*;

use super::features::{Features, GAP_PARAMETERS};
use super::kinds::Kind;
use super::learner::Fitted;
use super::texts::Piece;
use super::{Reading, Study};
use crate::{Error, Result};

/// Each text is set against all the known words, and more of both than this would take hours.
const MOST_TEXTS_TIMES_WORDS: u64 = 100_000_000_000;
/// How many words an example has on either side of its feature.
const CONTEXT_WORDS: u32 = 4;

/// A feature that speaks for a text's likeliest author against the next.
pub(crate) struct Clue {
    /// The place of the text's reading.
    pub text: usize,
    pub feature: String,
    pub kind: &'static str,
    /// Its part in the likeliest author's lead, in per cent.
    pub weight: f32,
    /// Uses in a thousand words: of the text, of the likeliest author, and of the next.
    pub rates: [f64; 3],
    /// From the text, or where that lacks the feature, from a known one.
    pub example: String,
    pub example_document: u32,
}

/// Columns, each with how far it speaks for one author against another.
type Evidence = Vec<(u32, f32)>;

/// One use of a feature.
#[derive(Clone)]
struct Use<'a> {
    piece: &'a Piece,
    kind: Kind,
    key: u64,
    place: Range<usize>,
}

/// The number of uses in some pieces of each feature that `is_wanted`, with the first.
fn uses<'a>(
    features: &Features,
    pieces: impl Iterator<Item = &'a Piece>,
    is_wanted: impl Fn(u32) -> bool,
) -> HashMap<u32, (u64, Use<'a>)> {
    let mut found = HashMap::default();
    for piece in pieces {
        for (block, &kind) in
            features.blocks.iter().flat_map(|block| block.kinds.iter().map(move |kind| (block, kind)))
        {
            features.finder.find(kind, piece, |key, place| {
                if let Some(feature) = block.feature(key).filter(|&feature| is_wanted(feature)) {
                    found.entry(feature).or_insert((0, Use { piece, kind, key, place })).0 += 1;
                }
            });
        }
    }
    found
}

impl Study<'_> {
    /// Refuses to explain more texts than can be done in some minutes.
    pub fn check_explicable(&self) -> Result<()> {
        let words: u64 = self.sample(&self.known).iter().map(|piece| u64::from(piece.words)).sum();
        let [texts, most] = [self.rest.len() as u64, MOST_TEXTS_TIMES_WORDS / words];
        if texts <= most {
            return Ok(());
        }
        let [texts, most, words] = [texts, most, words].map(thousands);
        Err(Error::Unsuitable(format!(
            "beside {words} known words, --explain takes at most {most} texts, and {texts} are in question; choose some with --where"
        )))
    }
}

impl Fitted<'_> {
    /// At most `most` clues for each of `texts`, the weightiest first.
    pub fn clues(&self, texts: &[Reading], most: usize) -> Result<Vec<Clue>> {
        let (learner, study) = (self.learner, self.learner.study);
        let (features, parameters) = (&learner.features, learner.features.parameters() as u32);
        study.context.progress.begin("Weighing features", Some(texts.len() as u64));
        let weightiest = |text: &Reading| {
            study.context.progress.step(1)?;
            let rows = features.rows(&Vec::from_iter(study.pieces(text.document)), false);
            let mut evidence = self.model.evidence(&rows, text.leaders);
            evidence.retain(|(_, weight)| *weight > 0.0);
            evidence.sort_by(|a, b| b.1.total_cmp(&a.1));
            // Some will be dropped, or prove to repeat others.
            Ok(evidence[..evidence.len().min(most.saturating_mul(4))].to_vec())
        };
        let evidence: Vec<Evidence> = texts.par_iter().map(weightiest).collect::<Result<_>>()?;
        let wanted =
            foldhash::HashSet::from_iter(evidence.iter().flatten().map(|(column, _)| column / parameters));
        let is_wanted = |feature| wanted.contains(&feature);
        let of_author =
            |rows: Vec<u32>| uses(features, rows.iter().map(|&row| learner.pieces[row as usize]), is_wanted);
        let of_authors: Vec<_> =
            learner.known.members(&learner.known.all()).into_par_iter().map(of_author).collect();

        let of_text = |(place, (text, evidence)): (usize, (&Reading, Evidence))| {
            let (own, [first, second]) =
                (uses(features, study.pieces(text.document).iter(), is_wanted), text.leaders);
            let words = [text.words.into(), self.known_words[first], self.known_words[second]];
            let (mut clues, mut reader) = (Vec::<Clue>::new(), study.view.reader());
            for (column, weight) in evidence {
                let found = [&own, &of_authors[first], &of_authors[second]]
                    .map(|uses| uses.get(&(column / parameters)));
                let Some((_, Use { piece, kind, key, place: at })) = found.iter().flatten().next() else {
                    continue;
                };
                let rates =
                    [0, 1, 2].map(|n| 1000.0 * found[n].map_or(0, |uses| uses.0) as f64 / words[n] as f64);
                // A model may lean on a feature only to offset another, which would explain nothing.
                if parameters == 1 && (rates[0] - rates[1]).abs() >= (rates[0] - rates[2]).abs() {
                    continue;
                }
                let weight = 100.0 * weight / (text.scores[first] - text.scores[second]);
                let feature = features.finder.describe(*kind, piece, *key, at.clone());
                let words = kind.words_at(piece, at.clone());
                let kind =
                    if parameters > 1 { GAP_PARAMETERS[(column % parameters) as usize] } else { kind.name() };
                // A word is a frame too, and often a few runs of letters.
                let repeats = |clue: &&mut Clue| {
                    parameters == 1 && (clue.feature == feature || (clue.rates == rates && kind == "letters"))
                };
                if let Some(earlier) = clues.iter_mut().find(repeats) {
                    earlier.weight += weight;
                } else if clues.len() < most {
                    let start = (piece.before + words.start + 1).saturating_sub(CONTEXT_WORDS).max(1);
                    let passage =
                        reader.passage(piece.document, start..=piece.before + words.end + CONTEXT_WORDS)?;
                    let example = Vec::from_iter(passage.text.split_whitespace()).join(" ");
                    clues.push(Clue {
                        text: place,
                        feature,
                        kind,
                        weight,
                        rates,
                        example,
                        example_document: piece.document,
                    });
                }
            }
            clues.sort_by(|a, b| b.weight.total_cmp(&a.weight));
            Ok(clues)
        };
        let clues: Vec<Vec<Clue>> =
            texts.par_iter().zip(evidence).enumerate().map(of_text).collect::<Result<_>>()?;
        Ok(clues.into_iter().flatten().collect())
    }
}

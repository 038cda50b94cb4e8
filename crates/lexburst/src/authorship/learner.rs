//! A method with its known texts: reads new texts, and the known ones held out in folds.

use std::sync::Arc;

use lexburst_stats::authorship::{
    Centroids, Delta, Distance, Known, Method, Model, Profiling, Ridge, Setting, Standard, spread,
};
use lexburst_stats::learn::Scores;
use lexburst_stats::sparse::Csr;
use rayon::prelude::*;

use super::features::Features;
use super::texts::Piece;
use super::{Reading, Study, Verifier};
use crate::options::StyleMethod;
use crate::{Error, Result};

const DELTA_WORDS: u32 = 1_000;
const GAP_WORDS: u32 = 50;
const LEAST_PENALTY: f32 = 0.1;
const FOLDS: usize = 10;
/// With more known pieces than this, a few folds are enough.
pub(super) const MANY_PIECES: usize = 1_500;
/// With more than this, the linear model is found by descent, and a sample of one fold is enough to calibrate it.
const VERY_MANY_PIECES: usize = 6_000;
const ENOUGH_HELD_OUT: usize = 2_000;
/// At least so many pieces are turned into rows at a time.
const BATCH: usize = 2_560;

pub(crate) struct Learner<'a> {
    pub(super) study: &'a Study<'a>,
    pub(super) pieces: Vec<&'a Piece>,
    pub(super) known: Known,
    pub(super) features: Features<'a>,
    method: Box<dyn Method>,
    outline: Outline<'a>,
    /// What cross-validation chose for each family of a profile.
    pub(super) settings: Vec<Setting>,
}

/// The rates of the common words and marks, by which a text may be unlike every author.
struct Outline<'a> {
    features: Features<'a>,
    rows: Csr<f32>,
    standard: Standard,
}

/// A learner's model of all its pieces, or of some.
pub(crate) struct Fitted<'a> {
    pub(super) learner: &'a Learner<'a>,
    pub(super) model: Box<dyn Model + 'a>,
    centroids: Centroids,
    pub(super) known_words: Arc<[u64]>,
}

/// The known pieces that are learnt from, and those that are held out.
type Split = (Vec<u32>, Vec<u32>);

/// The known pieces of each fold, as scored by a model of the other folds.
pub(crate) struct HeldOut<'a>(Vec<(Fitted<'a>, Vec<u32>, Scores)>);

impl<'a> Learner<'a> {
    /// Learns the features of `documents`, which must have two authors between them.
    pub fn new(study: &'a Study<'a>, documents: &[u32]) -> Result<Self> {
        let (options, vocabulary) = (study.options, study.view.vocabulary());
        let (pieces, reference) = (study.sample(documents), study.sample(&study.reference));
        let (known, go_on) = (study.known_of(&pieces), || study.context.progress.advance(0));
        let basis = if reference.is_empty() { &pieces } else { &reference };
        let words = |default| options.words.unwrap_or(default) as usize;
        let is_vast = pieces.len() > VERY_MANY_PIECES;
        let (features, outline) = rayon::join(
            || match options.method {
                StyleMethod::Linear => Features::linear(vocabulary, basis, is_vast),
                StyleMethod::Burrows | StyleMethod::Cosine => {
                    Features::frequent_terms(vocabulary, basis, words(DELTA_WORDS))
                }
                StyleMethod::Gaps => Features::gaps(vocabulary, basis, words(GAP_WORDS)),
                _ => Features::profile(vocabulary, basis, study.families),
            },
            || {
                let features = Features::outline(vocabulary, &pieces);
                let rows = features.rows(&pieces, true);
                Outline { standard: Standard::of(&rows), features, rows }
            },
        );
        study.context.progress.step(0)?;
        let rows = features.rows(&pieces, true);
        let reference = || (!reference.is_empty()).then(|| Standard::of(&features.rows(&reference, true)));
        let delta =
            |rows, distance| Box::new(Delta { reference: reference(), rows, known: known.clone(), distance });
        let mut settings = Vec::new();
        let method: Box<dyn Method> = match options.method {
            StyleMethod::Linear => {
                let penalty = penalty(pieces.len(), features.blocks[0].columns.len());
                Box::new(Ridge::new(rows, known.clone(), penalty, !is_vast))
            }
            StyleMethod::Burrows => delta(rows, Distance::Burrows),
            StyleMethod::Cosine | StyleMethod::Gaps => delta(rows, Distance::Cosine),
            _ => {
                let families = Vec::from_iter(features.blocks.iter().map(|block| block.columns.clone()));
                let seed = study.context.seed;
                let method = Profiling::new(
                    rows,
                    known.clone(),
                    reference(),
                    &families,
                    options.exponents,
                    seed,
                    &go_on,
                );
                let method = method.ok_or(Error::CANCELLED)?;
                settings.extend(method.settings());
                Box::new(method)
            }
        };
        Ok(Self { study, pieces, known, features, method, outline, settings })
    }

    /// The model of every known piece.
    pub fn fit(&self) -> Fitted<'_> {
        self.fit_to(&self.known.all())
    }

    /// Cross-validates. The folds share the choice and the weights of features, which use no labels.
    pub fn hold_out(&self) -> Result<HeldOut<'_>> {
        self.hold_out_in(3)
    }

    /// What `test` makes of each of `texts`, given a verifier for its size. Where there is text to spare,
    /// half is held out, which errs on the side of the honest. That needs renormalised scores: the others may be
    /// greater from a model of less text, so their models must be nearly the whole one.
    pub fn test_claims<T: Send>(
        &self,
        texts: &[Reading],
        test: impl Fn(&Verifier, &Reading) -> T + Sync,
    ) -> Result<Vec<T>> {
        let renormalises = self.study.renormalises();
        let held_out = self.hold_out_in(if renormalises { 2 } else { FOLDS })?;
        Ok(held_out.judge(texts, |held_out| Verifier::new(held_out, renormalises), test))
    }

    fn hold_out_in(&self, folds_if_many: usize) -> Result<HeldOut<'_>> {
        let options = self.study.options;
        // Without `--train`, `--folds` is the number of outer folds.
        let told = options.folds.filter(|_| !(options.evaluate && options.train.is_empty()));
        let by_default = if self.pieces.len() <= MANY_PIECES { FOLDS } else { folds_if_many };
        let all_folds_up_to = if by_default == FOLDS { MANY_PIECES } else { VERY_MANY_PIECES };
        let folds =
            self.known.folds(told.map_or(by_default, |folds| folds as usize), self.study.context.seed);
        let splits = (0..folds.count).map(|fold| folds.split(fold));
        let splits = splits.filter(|(chosen, _)| self.known.has_rivals(chosen));
        let splits = if told.is_none() && self.pieces.len() > all_folds_up_to {
            self.enough_of(splits)
        } else {
            splits.collect()
        };
        let score = |(chosen, held): Split| {
            self.study.context.progress.step(0)?;
            let fitted = self.fit_to(&chosen);
            let scores = fitted.model.scores(&self.method.rows().select_rows(&held));
            Ok((fitted, held, scores))
        };
        splits.into_par_iter().map(score).collect::<Result<_>>().map(HeldOut)
    }

    /// The first folds, until they hold out enough texts whose authors are left something.
    fn enough_of(&self, splits: impl Iterator<Item = Split>) -> Vec<Split> {
        let (mut kept, mut texts) = (Vec::new(), 0);
        for (chosen, mut held) in splits {
            let counts = self.known.counts(&chosen);
            held.retain(|&row| counts[self.known.author_of[row as usize] as usize] > 0);
            // Where authors take turns, every second text would otherwise be by the same ones.
            held.sort_by_key(|&row| self.known.author_of[row as usize]);
            let document = |&row: &u32| self.pieces[row as usize].document;
            let held =
                spread(&Vec::from_iter(held.chunk_by(|a, b| document(a) == document(b))), VERY_MANY_PIECES);
            texts += held.len();
            kept.extend((!held.is_empty()).then(|| (chosen, held.concat())));
            if texts >= ENOUGH_HELD_OUT {
                break;
            }
        }
        kept
    }

    fn fit_to(&self, chosen: &[u32]) -> Fitted<'_> {
        let mut known_words = vec![0; self.known.authors];
        for row in chosen.iter().map(|&row| row as usize) {
            known_words[self.known.author_of[row] as usize] += u64::from(self.pieces[row].words);
        }
        Fitted {
            learner: self,
            model: self.method.fit(chosen),
            centroids: Centroids::of(&self.outline.rows, &self.known, chosen, &self.outline.standard),
            known_words: known_words.into(),
        }
    }
}

/// The ridge's penalty, which rises where there are few distinct words and marks for the pieces. A light one
/// would then leave large residuals, and the shift for unequal authors would give every text to the smallest.
fn penalty(pieces: usize, symbols: usize) -> f32 {
    let crowding = pieces as f32 / symbols.max(1) as f32;
    (crowding * crowding.min(1.0)).max(LEAST_PENALTY)
}

/// One piece of a text, as a model has seen it.
#[derive(Clone, Copy)]
struct Scored<'a> {
    piece: &'a Piece,
    scores: &'a [f32],
    outline: lexburst_stats::sparse::Row<'a, f32>,
}

impl Fitted<'_> {
    /// A reading of each of `documents` that has any words, in their order.
    pub fn read(&self, documents: &[u32]) -> Result<Vec<Reading>> {
        let Learner { study, features, outline, .. } = self.learner;
        // Each batch costs a pass over the known pieces, so it grows with them.
        let (batch, mut readings, mut pieces) =
            (BATCH.max(self.learner.pieces.len() / 2), Vec::new(), Vec::new());
        for (count, &document) in (1..).zip(documents) {
            pieces.extend(study.pieces(document));
            if pieces.len() < batch && count < documents.len() {
                continue;
            }
            let (mut scores, outlines) = (Vec::new(), outline.features.rows(&pieces, false));
            // A long document may make a batch too large.
            for some in pieces.chunks(2 * batch) {
                scores.extend(self.model.scores(&features.rows(some, false)).values);
                study.context.progress.step(some.len() as u64)?;
            }
            let rows = pieces.drain(..).zip(scores.chunks(self.known_words.len())).zip(outlines.iter());
            let scored =
                Vec::from_iter(rows.map(|((piece, scores), outline)| Scored { piece, scores, outline }));
            readings.par_extend(scored.par_chunk_by(is_same_document).map(|text| self.reading(text)));
        }
        Ok(readings)
    }

    fn reading(&self, text: &[Scored]) -> Reading {
        let mean =
            |author: usize| text.iter().map(|piece| piece.scores[author]).sum::<f32>() / text.len() as f32;
        let mut scores = Vec::from_iter((0..self.known_words.len()).map(mean));
        let mut ranked = Vec::from_iter((0..scores.len()).filter(|&author| self.known_words[author] > 0));
        ranked.select_nth_unstable_by(1, |&a, &b| scores[b].total_cmp(&scores[a]).then(a.cmp(&b)));
        let leaders = [ranked[0], ranked[1]];
        let lowest = ranked.iter().map(|&author| scores[author]).fold(f32::INFINITY, f32::min);
        scores
            .iter_mut()
            .zip(&*self.known_words)
            .filter(|(_, words)| **words == 0)
            .for_each(|(score, _)| *score = lowest);
        let outline = self.learner.outline.standard.mean(text.iter().map(|piece| piece.outline));
        let document = text[0].piece.document;
        Reading {
            document,
            author: self.learner.study.author(document),
            words: text.iter().map(|scored| scored.piece.words).sum(),
            pieces: text.len(),
            scores,
            leaders,
            likeness: leaders.map(|author| self.centroids.likeness(&outline, author)),
            known_words: self.known_words.clone(),
        }
    }
}

fn is_same_document(a: &Scored, b: &Scored) -> bool {
    a.piece.document == b.piece.document
}

impl HeldOut<'_> {
    /// Readings of the known texts whose authors were left something, cut down to about `size` pieces.
    pub fn readings(&self, size: usize) -> Vec<Reading> {
        let of_fold = |(fitted, held, scores): &(Fitted, Vec<u32>, Scores)| {
            let Learner { pieces, outline, .. } = fitted.learner;
            let rows = held.iter().map(|&row| row as usize).zip(scores.iter());
            let scored = Vec::from_iter(rows.map(|(row, scores)| Scored {
                piece: pieces[row],
                scores,
                outline: outline.rows.row(row),
            }));
            let mut readings = Vec::new();
            for text in scored.chunk_by(is_same_document) {
                let runs = (text.len() / size).max(1);
                let cut = |run: usize| run * text.len() / runs;
                readings.extend((0..runs).map(|run| fitted.reading(&text[cut(run)..cut(run + 1)])));
            }
            readings.retain(|reading| reading.known_author().is_some());
            readings
        };
        self.0.par_iter().flat_map_iter(of_fold).collect()
    }

    /// What `judge` makes of each of `readings`, given what `calibrate` makes of held-out texts of its size.
    pub fn judge<C: Sync, T: Send>(
        &self,
        readings: &[Reading],
        calibrate: impl Fn(&[Reading]) -> C,
        judge: impl Fn(&C, &Reading) -> T + Sync,
    ) -> Vec<T> {
        let mut by_size = std::collections::BTreeMap::new();
        for reading in readings {
            by_size
                .entry(reading.pieces.ilog2())
                .or_insert_with_key(|power| calibrate(&self.readings(1 << power)));
        }
        readings.par_iter().map(|reading| judge(&by_size[&reading.pieces.ilog2()], reading)).collect()
    }
}

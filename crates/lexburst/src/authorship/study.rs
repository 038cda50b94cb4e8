//! The texts of one run: who wrote which, which are known, and which are in question.

use std::collections::{BTreeMap, HashSet};

use lexburst_index::View;
use lexburst_index::wording::{counted, listed};
use lexburst_stats::authorship::Known;
use rayon::prelude::*;

use super::copies::{Repeat, repeats};
use super::features::Family;
use super::learner::{Fitted, MANY_PIECES};
use super::syntax::Parser;
use super::texts::{self, Extras, PIECE_WORDS, Piece};
use super::{Learner, Reading, sample};
use crate::labels::{Labels, Split};
use crate::options::{Authorship, Renormalise, StyleMethod};
use crate::{Context, Error, Result};

/// The score of a piece for an author is held, and then that of its claim.
const BYTES_A_SCORE: u64 = 8;
const RENORMALISED_FROM: usize = 6;

pub(crate) struct Study<'a> {
    pub view: &'a View,
    pub context: &'a Context<'a>,
    pub options: &'a Authorship,
    pub labels: Labels,
    /// The known documents: they have words and an author.
    pub known: Vec<u32>,
    /// Those outside `--train`, or without it, those that name no author.
    pub rest: Vec<u32>,
    pub(super) reference: Vec<u32>,
    pub(super) families: &'static [Family],
    /// The class of each author who has a known document, ascending.
    classes: Vec<u32>,
    /// The unit of each document, which no fold divides.
    units: Vec<u32>,
    pieces: Vec<Vec<Piece>>,
}

impl<'a> Study<'a> {
    pub fn new(view: &'a View, options: &'a Authorship, context: &'a Context<'a>) -> Result<Self> {
        let (own, reference): (Vec<u32>, Vec<u32>) =
            (0..view.documents()).partition(|&n| view.corpus(n) == 0);
        let labels = Labels::single(view, &options.label)?;
        let (mut known, rest) = if options.train.is_empty() {
            own.iter().partition(|&&document| labels.class(document).is_some())
        } else {
            let Split { train, rest } = Split::new(&view.subset(&own), &options.train, context)?;
            let [train, rest] =
                [train, rest].map(|part| Vec::from_iter(part.iter().map(|&n| own[n as usize])));
            (labels.labelled(&train, "learnt from", context), rest)
        };
        let is_empty = |document: &mut u32| view.length(*document) == 0;
        if let empty @ 1.. = known.extract_if(.., is_empty).count() {
            context.note(format!("nothing could be learnt from {}", counted(empty, "empty document")));
        }
        let mut classes = Vec::from_iter(known.iter().filter_map(|&document| labels.class(document)));
        classes.sort_unstable();
        classes.dedup();
        if classes.len() < 2 {
            return Err(Error::Unsuitable(format!(
                "a style shows only beside others, and the known texts have {} in `{}`; add texts by other writers",
                counted(classes.len(), "author"),
                labels.field
            )));
        }
        let pieces = (own.len() as u64).max(view.subset(&own).tokens() / u64::from(PIECE_WORDS));
        let parts =
            format!("the scores of {} for {}", counted(own.len(), "text"), counted(classes.len(), "author"));
        context.afford(pieces * classes.len() as u64 * BYTES_A_SCORE, &parts, "use `classify`")?;
        let (families, parser) = families(view, &known, options, context)?;
        let extras = Extras { sentences: families.contains(&Family::Lexical), syntax: parser.as_ref() };
        let (pieces, units) = (texts::read(view, extras, context)?, view.units()?.of_document);
        let mut study =
            Self { view, context, options, labels, known, rest, reference, families, classes, units, pieces };
        if !options.against.is_empty() && study.sample(&study.reference).len() < 2 {
            return Err(Error::Unsuitable(
                "--against needs at least two texts, or one of some thousands of words".into(),
            ));
        }
        study.join_repeats()?;
        study.note_weaknesses();
        Ok(study)
    }

    pub fn authors(&self) -> usize {
        self.classes.len()
    }

    pub fn name(&self, author: usize) -> &str {
        &self.labels.names[self.classes[author] as usize]
    }

    /// The author that a document names, if they have a known text.
    pub fn author(&self, document: u32) -> Option<usize> {
        self.classes.binary_search(&self.labels.class(document)?).ok()
    }

    /// Whether a claim's score is standardised across the authors.
    pub fn renormalises(&self) -> bool {
        self.options
            .renormalise
            .map_or(self.authors() >= RENORMALISED_FROM, |choice| choice == Renormalise::Yes)
    }

    /// Whether a text is long enough for a verdict.
    pub fn is_long_enough(&self, reading: &Reading) -> bool {
        reading.words >= self.options.min_length
    }

    /// Learns from every known text, and says what was chosen on the way.
    pub fn learn(&self) -> Result<Learner<'_>> {
        if self.rest.is_empty() {
            let cause = match self.options.train.is_empty() {
                true => {
                    "every document names its author; say which are known with --train, or use --evaluate"
                }
                false => "every document meets --train, so none is left to judge",
            };
            return Err(Error::Unsuitable(cause.into()));
        }
        self.context.progress.begin("Learning styles", None);
        let learner = Learner::new(self, &self.known)?;
        for (family, setting) in self.families.iter().zip(&learner.settings) {
            let (family, features) =
                (format!("{family:?}").to_lowercase(), counted(setting.features, "feature"));
            let (d, s) = (setting.difference, setting.size);
            self.context.note(format!("the {family} profile has D = {d}, S = {s} and {features}"));
        }
        Ok(learner)
    }

    /// The readings of the documents in question.
    pub fn read_rest(&self, fitted: &Fitted) -> Result<Vec<Reading>> {
        self.begin("Reading texts", &self.rest);
        fitted.read(&self.rest)
    }

    fn begin(&self, stage: &str, documents: &[u32]) {
        let pieces = documents.iter().map(|&document| self.pieces(document).len() as u64).sum();
        self.context.progress.begin(stage, Some(pieces));
    }

    /// Gives `read` the known documents of each fold, with a learner that has seen nothing of them.
    pub fn leave_out<T: Send>(
        &self,
        read: impl Fn(&Learner, &[u32]) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        let of_documents = self.known_by(self.known.iter().copied());
        let (units, pieces) =
            (HashSet::<&u32>::from_iter(&of_documents.unit_of).len(), self.sample(&self.known).len());
        let is_small = pieces <= MANY_PIECES;
        let by_default = if units * pieces <= 40_000 {
            units
        } else if is_small {
            10
        } else {
            5
        };
        let folds =
            of_documents.folds(self.options.folds.map_or(by_default, |n| n as usize), self.context.seed);
        if folds.count < units {
            self.context.note(format!(
                "texts were left out in {} folds; --folds {units} leaves out one at a time",
                folds.count
            ));
        }
        self.begin("Leaving texts out", &self.known);
        let of_fold = |fold: usize| {
            let (chosen, held) = folds.split(fold);
            let documents = |rows: &[u32]| Vec::from_iter(rows.iter().map(|&row| self.known[row as usize]));
            match of_documents.has_rivals(&chosen) {
                true => read(&Learner::new(self, &documents(&chosen))?, &documents(&held)),
                false => Ok(Vec::new()),
            }
        };
        // A large fold fills the cores by itself, and several at once would only take memory.
        let folds =
            (0..folds.count).into_par_iter().with_min_len(if pieces <= 10_000 { 1 } else { folds.count });
        Ok(folds.map(of_fold).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    pub(super) fn pieces(&self, document: u32) -> &[Piece] {
        &self.pieces[document as usize]
    }

    /// The pieces of `documents` to learn from.
    pub(super) fn sample(&self, documents: &[u32]) -> Vec<&Piece> {
        let sources = documents.chunk_by(|&a, &b| self.view.source(a) == self.view.source(b));
        let of_source = |own: &[u32]| sample::of_source(own.iter().flat_map(|&n| self.pieces(n)).collect());
        let author = |piece: &Piece| self.author(piece.document).unwrap_or(self.authors());
        sample::of_authors(sources.flat_map(of_source).collect(), author, self.authors() + 1)
    }

    pub(super) fn known_of(&self, pieces: &[&Piece]) -> Known {
        self.known_by(pieces.iter().map(|piece| piece.document))
    }

    fn known_by(&self, documents: impl Iterator<Item = u32>) -> Known {
        let row = |document| Some((self.author(document)? as u32, self.units[document as usize]));
        let (author_of, unit_of) = documents.filter_map(row).unzip();
        Known { authors: self.authors(), author_of, unit_of }
    }

    fn note_weaknesses(&self) {
        let unit = |&document: &u32| self.units[document as usize];
        let pieces: usize = self.known.iter().map(|&document| self.pieces(document).len()).sum();
        if self.sample(&self.known).len() < pieces {
            self.context.note(sample::note(&self.sample(&self.known)));
        }
        let mut units_of = BTreeMap::<_, HashSet<u32>>::new();
        self.known.iter().for_each(|document| {
            _ = units_of.entry(self.author(*document)).or_default().insert(unit(document))
        });
        let lone = units_of
            .iter()
            .filter(|(_, units)| units.len() == 1)
            .filter_map(|(author, _)| Some(self.name((*author)?)));
        let lone = Vec::from_iter(lone);
        if !lone.is_empty() {
            let (unit, lone) = (self.view.unit_field().unwrap_or("text"), listed(&lone));
            self.context
                .note(format!("only one known {unit} each, so no error rate was measured, for {lone}"));
        }
        let known_units = HashSet::<u32>::from_iter(self.known.iter().map(unit));
        let shared = self.rest.iter().filter(|document| known_units.contains(&unit(document))).count();
        if shared > 0 {
            let (shared, unit) = (counted(shared, "text"), self.view.unit_field().unwrap_or("document"));
            self.context.note(format!(
                "known texts share their {unit} with {shared} in question, which flatters the result"
            ));
        }
    }

    /// Makes one unit of a known text and its repeats. Were one learnt and another held out, that would score
    /// as no new text can, and honest texts would look unusual beside it. Other repeats are named.
    fn join_repeats(&mut self) -> Result<()> {
        let repeats = repeats(self.view, &self.pieces, &self.known, &self.rest);
        if repeats.is_empty() {
            return Ok(());
        }
        let (name, mut disputed, mut seen) = (self.view.labels()?, Vec::new(), Vec::new());
        for Repeat { segments, original, is_known } in repeats {
            let pair = format!("{} ≈ {}", name(segments[0]), name(original));
            if !is_known {
                seen.push(pair);
                continue;
            }
            if self.author(segments[0]) != self.author(original) {
                disputed.push(pair);
            }
            if self.view.unit_field().is_none() {
                let unit = self.units[original as usize];
                segments.iter().for_each(|&document| self.units[document as usize] = unit);
            }
        }
        for (pairs, what) in [
            (disputed, "much the same text bears two authors' names"),
            (seen, "a text in question largely repeats a known one, so its result says little of style"),
        ] {
            if !pairs.is_empty() {
                self.context.note(format!("{what}: {}", listed(&pairs)));
            }
        }
        Ok(())
    }
}

/// The families of a profile, with the parser that they need.
fn families(
    view: &View,
    known: &[u32],
    options: &Authorship,
    context: &Context,
) -> Result<(&'static [Family], Option<Parser>)> {
    const NOT_ENGLISH: &str = "the known texts do not seem to be English, so their syntax needs a --tagger";
    let wanted: &[Family] = match options.method {
        StyleMethod::Profile => &[Family::Lexical, Family::Syntactic],
        StyleMethod::ProfileSyntactic => &[Family::Syntactic],
        StyleMethod::ProfileLexical => return Ok((&[Family::Lexical], None)),
        _ => return Ok((&[], None)),
    };
    match Parser::new(view, known, options, context)? {
        Some(parser) => Ok((wanted, Some(parser))),
        None if wanted.contains(&Family::Lexical) => {
            context.note(format!("{NOT_ENGLISH}; the profile is lexical only"));
            Ok((&[Family::Lexical], None))
        }
        None => Err(Error::Unsuitable(NOT_ENGLISH.into())),
    }
}

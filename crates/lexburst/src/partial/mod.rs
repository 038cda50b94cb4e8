//! Analyses in steps, for a corpus that is spread over many machines. Moving the bytes is the caller's job.
//!
//! 1. [`Job::map`] sums up one part of the corpus, in a piece for each share of the vocabulary.
//! 2. [`Job::reduce`] merges a share's pieces, in the order of the parts, and works on its terms.
//! 3. Where terms bear on one another, as through q-values, [`Job::finish`] takes what every share gave.
//!
//! Each step depends only on what it is given, so one that is done again gives the same bytes.

mod piece;
mod share;
mod summaries;

use clap::{ArgMatches, FromArgMatches};
use lexburst_index::{Segmenting, View};
use lexburst_read::Frame;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use share::Share;
pub(crate) use summaries::{Merge, Postings, Start, gap_summaries};

use crate::analyses::{burstiness, describe, events, freq, keywords, stopwords};
use crate::options::ViewOptions;
use crate::{Analysis, Context, Corpus, CorpusOptions, Error, Needs, Recipe, Result, Source, Table};

/// What an analysis needs of each document, besides the summaries of its terms.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Documents {
    Nothing,
    /// Their lengths and the hashes of their texts, once and in any order.
    Sizes,
    /// In every share, their lengths and these fields.
    Fields(Vec<String>),
}

/// An analysis that can be done in steps.
pub(crate) trait Partial: Analysis {
    /// What is kept of a term in a part of the corpus.
    type Summary: Merge + Default + Serialize + DeserializeOwned + Send;

    /// The columns by which rows descend, before they go by `term`. None if there is a last step.
    const ORDER: &[&str] = &[];

    /// Refuses the options that cannot work in steps.
    fn documents(&self) -> Result<Documents>;

    /// The result with no rows.
    fn columns(&self, view: &View) -> Result<Table>;

    /// The summary of each term that occurs.
    fn summarise(&self, view: &View, context: &Context) -> Result<Vec<(u32, Self::Summary)>>;

    fn reduce(&self, share: Share<Self::Summary>, context: &Context) -> Result<Reduced>;

    /// Gives the result from every share's [`Reduced::Piece`]. `documents` have fields, but no text.
    fn finish(&self, _pieces: &[&[u8]], _documents: &View, _context: &Context) -> Result<Table> {
        Err(Error::Usage(format!("{} has no last step", Self::ABOUT.name)))
    }
}

/// What comes of one share of the vocabulary.
pub enum Reduced {
    /// Its rows of the result.
    Rows(Table),
    /// What [`Job::finish`] needs of it.
    Piece(Vec<u8>),
}

/// What is known of a job before any text is read.
pub struct Outline {
    /// The result with no rows. A column whose name starts with `_` serves only to order them.
    pub columns: Table,
    /// The columns by which the rows of all shares descend, before they go by `term`. If there are none, the
    /// rows come from [`Job::finish`], in order.
    pub order: &'static [&'static str],
    /// The fields of every document that [`Job::reduce`] and [`Job::finish`] must be given, if any.
    pub fields: Option<Vec<String>>,
    /// How text becomes terms, with the contents of every list, for [`Job::map`].
    pub recipe: Vec<u8>,
}

/// An analysis with its options, in steps.
pub trait Job: Send + Sync {
    /// Checks the options, and reads the lists that they name.
    fn outline(&self, context: &Context) -> Result<Outline>;

    /// Sums up a part of the corpus, in a piece for each of so many `shares`.
    fn map(&self, part: &[Source], recipe: &[u8], shares: usize, context: &Context) -> Result<Vec<Vec<u8>>>;

    /// Works on one share, from its piece of every part. `documents` has the [`Outline::fields`] of all the
    /// parts' documents, and a column `text` that is empty.
    fn reduce(&self, pieces: &[&[u8]], documents: Option<Frame>, context: &Context) -> Result<Reduced>;

    /// Gives the result, from the piece of every share.
    fn finish(&self, pieces: &[&[u8]], documents: Option<Frame>, context: &Context) -> Result<Table>;
}

/// The job for a command, from values for its [`crate::Command::options`].
pub fn job(name: &str, matches: &ArgMatches, reading: CorpusOptions) -> Result<Box<dyn Job>> {
    fn of<A: Partial>(matches: &ArgMatches, reading: CorpusOptions) -> Result<Box<dyn Job>> {
        let (analysis, view) = (A::from_arg_matches(matches)?, ViewOptions::from_arg_matches(matches)?);
        Ok(Box::new(Steps { documents: analysis.documents()?, analysis, view, reading }))
    }
    match name {
        "burstiness" => of::<burstiness::Burstiness>(matches, reading),
        "describe" => of::<describe::Describe>(matches, reading),
        "events" => of::<events::Events>(matches, reading),
        "freq" => of::<freq::Freq>(matches, reading),
        "keywords" => of::<keywords::Keywords>(matches, reading),
        "stopwords" => of::<stopwords::Stopwords>(matches, reading),
        _ => Err(Error::Usage(format!("{name} needs the whole corpus on one machine"))),
    }
}

/// Refuses the first option that `is_given`, and says what to do `instead`.
pub(crate) fn refuse<'a>(options: impl IntoIterator<Item = (&'a str, bool, &'a str)>) -> Result<()> {
    match options.into_iter().find(|&(_, is_given, _)| is_given) {
        Some((option, _, instead)) => {
            Err(Error::Usage(format!("{option} cannot work on a corpus in parts; {instead}")))
        }
        None => Ok(()),
    }
}

/// The entry of [`refuse`] for a grouping.
pub(crate) fn by(grouping: &crate::options::Grouping) -> (&'static str, bool, &'static str) {
    ("--by", grouping.by.is_some(), "filter the documents, and run once for each group")
}

struct Steps<A> {
    analysis: A,
    documents: Documents,
    view: ViewOptions,
    reading: CorpusOptions,
}

impl<A: Partial> Steps<A> {
    fn check(&self) -> Result<()> {
        let (view, reading) = (&self.view, &self.reading);
        let has_fields = matches!(self.documents, Documents::Fields(_));
        let is_annotated = view.layer != lexburst_index::Layer::Form || !view.pos.is_empty();
        let is_pattern = matches!(view.segment, Some(Segmenting::Pattern(_)));
        refuse([
            ("--where", !view.conditions.is_empty(), "filter the documents first"),
            ("--dedupe", reading.dedupe.is_some(), "drop the repeats first"),
            ("--meta", reading.meta.is_some(), "join the table first"),
            ("--id-pattern", reading.id_pattern.is_some(), "add the fields first"),
            ("--unit", view.unit.is_some() && !has_fields, "keywords and events can take it"),
            ("--segment", view.segment.is_some() && has_fields, "cut the texts first"),
            ("--segment with a pattern", is_pattern, "cut the texts first"),
            ("--layer or --pos", is_annotated, "plain text has no annotations"),
            ("--term-field", view.term_field.is_some(), "make that field the text"),
        ])
    }

    /// A view of documents that have no text.
    fn bare_view(&self, documents: Option<Frame>, context: &Context) -> Result<View> {
        let selection = if documents.is_some() { self.view.selection() } else { Default::default() };
        let index = share::bare_index(documents, &self.reading, context)?;
        let rules = Default::default();
        Ok(context.noting(|notes| View::new(&index, &selection, &rules, context.progress, notes))?)
    }
}

impl<A: Partial> Job for Steps<A> {
    fn outline(&self, context: &Context) -> Result<Outline> {
        self.check()?;
        let rules = self.view.rules(&self.analysis.needs(context)?, context)?;
        let index = share::bare_index(None, &self.reading, context)?;
        let view = View::new(&index, &Default::default(), &rules, context.progress, &mut Vec::new())?;
        let fields = match &self.documents {
            Documents::Fields(own) => Some(own.iter().chain(&self.view.unit).cloned().collect()),
            _ => None,
        };
        let (columns, recipe) = (self.analysis.columns(&view)?, piece::send(&Recipe::of(&view)));
        Ok(Outline { columns, order: A::ORDER, fields, recipe })
    }

    fn map(&self, part: &[Source], recipe: &[u8], shares: usize, context: &Context) -> Result<Vec<Vec<u8>>> {
        let Needs { named, .. } = self.analysis.needs(context)?;
        // A term that is rare here may be common in the whole, so the recipe has no least count.
        let mut rules = piece::receive::<Recipe>(recipe)?.rules()?;
        (rules.named, rules.memory) = (named.to_vec(), context.memory);
        let selection =
            lexburst_index::Selection { segmenting: self.view.segment.clone(), ..Default::default() };
        let corpus =
            Corpus::open_parts(part, &self.reading, View::parts_needed(&selection, &rules), context)?;
        let view = View::new(corpus.index(), &selection, &rules, context.progress, &mut Vec::new())?;
        piece::cut(&view, self.analysis.summarise(&view, context)?, &self.documents, shares)
    }

    fn reduce(&self, pieces: &[&[u8]], documents: Option<Frame>, context: &Context) -> Result<Reduced> {
        let share = Share::of_parts(pieces, &self.bare_view(documents, context)?)?;
        self.analysis.reduce(share, context)
    }

    fn finish(&self, pieces: &[&[u8]], documents: Option<Frame>, context: &Context) -> Result<Table> {
        self.analysis.finish(pieces, &self.bare_view(documents, context)?, context)
    }
}

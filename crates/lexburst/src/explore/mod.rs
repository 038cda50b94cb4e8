//! What a person who browses a corpus looks at besides tables: its fields, one word, one document.
//!
//! Each answers from one search of a view that the [`Corpus`] keeps, and so at once.

mod document;
mod edits;
mod fields;
mod rates;
mod word;

pub use document::{Document, Page};
pub use edits::{Edit, Edits, Lists};
pub use fields::{FieldOutline, fields};
use lexburst_index::{Hit, Matcher, Parts, Query, View};
pub use rates::Rate;
pub use word::{Fit, GapBin, Place, Profile, Word};

use crate::options::ViewOptions;
use crate::{Context, Corpus, Error, Needs, Result};

/// The view in which queries are looked for.
fn view_of(corpus: &Corpus, options: &ViewOptions, context: &Context) -> Result<View> {
    let needs = Needs { parts: Parts::ALL, positions: true, no_terms: true, ..Needs::default() };
    corpus.view(&options.selection(), &options.rules(&needs, context)?, context)
}

/// The query that finds exactly this word or phrase.
fn literal(term: &str) -> String {
    let escaped = |sign| r"*|()/\".contains(sign).then_some('\\').into_iter().chain([sign]);
    term.chars().flat_map(escaped).collect()
}

/// Every use of a word or phrase, in the order of the text.
fn uses(term: &str, view: &View, context: &Context) -> Result<Vec<Hit>> {
    let matcher = Matcher::new(&Query::new(&literal(term), false).map_err(Error::Usage)?, view)?;
    context.progress.begin("Searching", Some(view.tokens()));
    Ok(matcher.search(view, None, context.progress, |_, hits| Ok(hits.to_vec()))?)
}

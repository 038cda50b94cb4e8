//! The stored corpus of lexburst, and views of it.
//!
//! A [`Builder`] turns documents into an [`Index`]. A [`View`] says which parts of an index are the
//! documents of an analysis and what its terms are, and a [`Reader`] yields their [`Occurrence`]s.

mod build;
mod error;
mod field;
mod file;
mod index;
mod manifest;
mod memory;
mod progress;
mod query;
mod shard;
mod strings;
mod tally;
mod terms;
mod view;
pub mod wording;

pub use build::{Builder, Built, Dedupe};
pub use error::Error;
pub use field::Field;
pub use file::{FORMAT_VERSION, replace_file, replace_file_with};
pub use index::Index;
pub use memory::{Memory, Size};
pub use progress::{Progress, Silent};
pub use query::{Hit, Matcher, Query};
pub use shard::Passage;
pub use shard::layout::Parts;
pub use tally::Uses;
pub use terms::outside::OutsideText;
pub use terms::vocabulary::Vocabulary;
pub use terms::{Layer, NgramSizes, TermRules};
pub use view::Bags;
pub use view::{
    Condition, CountedTerms, Group, Occurrence, PLACED_USES, Places, Postings, Reader, Segmenting, Selection,
    Units, View, ViewField, WrittenField,
};

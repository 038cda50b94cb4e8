//! The stored corpus of lexburst, and views of it.
//!
//! A [`Builder`] turns documents into an [`Index`]. A [`View`] says which parts of an index are the
//! documents of an analysis and what its terms are, and a [`Reader`] yields their [`Occurrence`]s.
//!
//! ```
//! use lexburst_index::{Builder, Parts, Selection, Silent, TermRules, View};
//! use lexburst_read::{Input, ReadOptions, read};
//!
//! let input = Input::Bytes { name: "sea.txt".into(), bytes: b"The sea, the sea!".as_slice().into() };
//! let documents = read(&[input], &ReadOptions::default())?;
//! let index = Builder::default().temporary(documents, Parts::ALL, &Silent)?.index;
//! let view = View::new(&index, &Selection::default(), &TermRules::default(), &Silent, &mut Vec::new())?;
//! let mut found = Vec::new();
//! view.reader().occurrences(0, |one| found.push((view.vocabulary().name(one.term), one.position)))?;
//! assert_eq!(found, [("the", 1), ("sea", 2), ("the", 3), ("sea", 4)]);
//! # Ok::<(), lexburst_index::Error>(())
//! ```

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

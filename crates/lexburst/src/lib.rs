//! Corpus statistics and text mining that know words come in bursts.
//!
//! Open a [`Corpus`], make a [`Request`] of one of the [`analyses`], and run it for an [`Outcome`]:
//!
//! ```
//! use lexburst::analyses::burstiness::Burstiness;
//! use lexburst::options::ViewOptions;
//! use lexburst::{Cell, Context, Corpus, CorpusOptions, Request};
//!
//! let context = Context::default();
//! let corpus = Corpus::open(&["../../examples/gazette.jsonl".into()], &CorpusOptions::default(), &context)?;
//! let mut options = Burstiness::default();
//! options.rows.term = vec!["however".into()];
//! let table = Request::new(options, ViewOptions::default()).run(&corpus, &context)?.table;
//! assert_eq!(table.column("count").unwrap().cell(0), Cell::Whole(19));
//! # Ok::<(), lexburst::Error>(())
//! ```

pub mod analyses;
mod analysis;
mod annotated;
mod annotator;
mod authorship;
mod commonest;
mod context;
mod corpus;
mod error;
pub mod explore;
pub mod export;
pub mod form;
mod gap_summaries;
mod kept_views;
mod labels;
mod literature;
mod matrix;
pub mod options;
pub mod partial;
mod product;
mod readable;
mod recipe;
mod records;
mod request;
pub mod simulate;
mod source;
pub mod spill;
mod stored;
mod table;
mod texts;
mod unit_counts;
pub mod vectorizer;

pub use analysis::{About, Analysis, Digest, FileAnalysis, Matrix, Needs, Outcome};
pub use context::Context;
pub use corpus::{Corpus, CorpusOptions, SaveOptions};
pub use error::{Error, Result};
pub use lexburst_index::{self as index, Memory, Progress};
pub use lexburst_plot as plot;
pub use lexburst_read as read;
pub use lexburst_text as text;
pub use product::{Product, Role};
pub use recipe::Recipe;
pub use request::{Command, Request, settings};
pub use source::{Files, LocalFiles, Source};
pub use table::{Cell, Column, Table};

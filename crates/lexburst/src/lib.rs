//! Corpus statistics and text mining that know words come in bursts.
//!
//! Open a [`Corpus`], make a [`Request`] of one of the [`analyses`], and run it. The [`Outcome`] has a [`Table`],
//! notes, and a figure if the [`Context`] wants one.
//!
//! ```
//! use lexburst::analyses::burstiness::Burstiness;
//! use lexburst::options::ViewOptions;
//! use lexburst::{Command, Context, Corpus, CorpusOptions, Request, export};
//!
//! # let (gazette, scratch) = ("../../examples/gazette.jsonl", tempfile::tempdir()?);
//! # let folder = scratch.path();
//! let context = Context { wants_figure: true, ..Context::default() };
//! let corpus = Corpus::open(&[gazette.into()], &CorpusOptions::default(), &context)?;
//!
//! // An analysis is a struct of its options. The view says what the documents and the terms are.
//! let mut burstiness = Burstiness::default();
//! burstiness.rows.top = Some(10);
//! let view = ViewOptions { conditions: vec!["section=food".parse()?], ..ViewOptions::default() };
//! let outcome = Request::new(burstiness, view).run(&corpus, &context)?;
//!
//! let table = &outcome.table;
//! for row in 0..table.rows() {
//!     println!("{:12} {:.1}", table.cell("term", row), table.cell("burstiness", row));
//! }
//! table.save(folder.join("bursty.csv"))?;
//! export::save_figure(outcome.figure.as_ref().unwrap(), folder.join("bursty.svg"))?;
//! # assert_eq!(std::fs::read_to_string(folder.join("bursty.csv"))?.lines().count(), 11);
//!
//! // Any command can also be run by name, with the options of the command line.
//! let request = Command::named("freq").unwrap().request_from(&[("term", "however"), ("stem", "none")])?;
//! let table = request.run(&corpus, &context)?.table;
//! assert_eq!(table.cell("term", 0).text(), Some("however"));
//! assert_eq!(table.cell("count", 0).number(), Some(19.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Index once, and open the index later | [`Corpus::save`], then [`Corpus::open`] |
//! | Run one analysis, indexing only what it needs | [`Request::run_on`] |
//! | Learn what a command's columns mean | [`Analysis::ABOUT`] |
//! | Take a table as Arrow | [`Table::to_arrow`] |
//! | Get a model, CoNLL-U or another file that is no table | [`Context::products`], then [`Outcome::product`] |
//! | Show progress, cancel, or set the seed | [`Context`] |
//! | Read from memory, or limit which files are read | [`Files`] |
//! | Turn documents into rows of weights | [`vectorizer`] |
//! | Write an analysis of your own | [`Analysis`], on an [`index::View`] |
//!
//! Work runs on the current `rayon` pool.
//!
//! # Features
//!
//! All are off by default, as each takes long to build.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `parquet` | Reading and writing Parquet |
//! | `xlsx` | Reading spreadsheets, and writing Excel workbooks |
//! | `pdf` | Reading PDF |
//! | `png` | Figures as PNG |

pub mod analyses;
mod analysis;
mod annotated;
mod annotator;
mod authorship;
mod commonest;
mod context;
mod corpus;
mod error;
#[doc(hidden)]
pub mod explore;
pub mod export;
pub mod form;
mod gap_summaries;
mod grouped_text;
mod kept_views;
mod labels;
mod literature;
mod matrix;
pub mod options;
#[doc(hidden)]
pub mod partial;
mod product;
mod readable;
mod recipe;
mod records;
mod request;
pub mod simulate;
mod source;
mod stored;
mod stream;
mod table;
mod term_passes;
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
pub use stream::{Stream, StreamParts};
pub use table::{Cell, Column, Table};

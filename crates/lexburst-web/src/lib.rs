//! The report and the local page of lexburst.
//!
//! [`report::Report::to_html`] makes one self-contained file of a [`lexburst::Corpus`]. A [`Server`] serves the
//! page, whose forms and requests follow from [`lexburst::analyses::COMMANDS`].

pub mod report;
mod serve;

pub use serve::Server;

//! One self-contained HTML file that says what is in a corpus.

mod examples;
mod findings;
mod methods;
mod pieces;
mod sections;

use lexburst::options::{ViewOptions, heading};
use lexburst::{Context, Corpus, Result};
use serde::Serialize;

use findings::Findings;

/// What goes into a report.
#[derive(clap::Args, Clone, Debug, Serialize)]
pub struct Report {
    /// The title [default: the names of the files]
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,

    /// Compare the groups of FIELD; may be repeated [default: the field with most groups, up to 50]
    #[arg(long, value_name = "FIELD")]
    pub by: Vec<String>,

    /// The field with each document's date [default: the obvious one, if any]
    #[arg(long, value_name = "FIELD")]
    pub date: Option<String>,

    /// How many of the burstiest words to show
    #[arg(long, value_name = "N", default_value_t = Self::default().top)]
    pub top: usize,

    /// What counts as a document, and what as a term.
    #[command(flatten, next_help_heading = heading::VIEW)]
    #[serde(flatten)]
    pub view: ViewOptions,
}

impl Default for Report {
    fn default() -> Self {
        Self { title: None, by: Vec::new(), date: None, top: 25, view: ViewOptions::default() }
    }
}

impl Report {
    /// Its name as a command.
    pub const NAME: &str = "report";

    /// What it does, in a line.
    pub const SUMMARY: &str = "Write one HTML file that says what is in a corpus";

    /// What a user should know beyond that.
    pub const DETAILS: &str = "The report has the corpus's profile, its burstiest words with a passage for \
        each, its homogeneity, the keywords of each group, and events where there are dates. It ends with \
        its settings and a paragraph of methods. It needs no other file and no network. It quotes the corpus, \
        so send it only to those who may read that.";

    /// Runs the analyses, and returns the page. Notes on the corpus are in the page, and stay in `context`.
    pub fn to_html(&self, corpus: &Corpus, context: &Context) -> Result<String> {
        Ok(sections::page(&Findings::gather(self, corpus, context)?).into_string())
    }
}

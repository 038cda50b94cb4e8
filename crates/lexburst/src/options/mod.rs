//! Options that analyses share.

mod authorship;
mod grouping;
mod query;
mod rows;
mod show;
mod view;

pub use authorship::{Authorship, Renormalise, StyleMethod};
pub(crate) use grouping::Grouped;
pub use grouping::Grouping;
pub use query::QueryOptions;
pub use rows::TermRows;
pub(crate) use show::LIST_SEPARATOR;
pub use show::Show;
pub(crate) use show::ShownFields;
pub use view::ViewOptions;

/// Parses a number strictly between 0 and 1.
pub(crate) fn proportion(typed: &str) -> Result<f64, &'static str> {
    let number = typed.trim().replace(',', ".").parse().ok();
    number.filter(|&number| 0.0 < number && number < 1.0).ok_or("expected a number between 0 and 1")
}

/// The headings under which help lists the shared options.
pub mod heading {
    /// Over [`crate::CorpusOptions`].
    pub const READING: &str = "Reading";
    /// Over [`super::ViewOptions`].
    pub const VIEW: &str = "The view";
    /// Over the options that say where results go.
    pub const RESULTS: &str = "Results";
}

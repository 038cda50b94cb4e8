//! Options that analyses share.

mod authorship;
mod grouping;
mod query;
mod rows;
mod show;
mod view;

pub use authorship::{Authorship, Renormalise, StyleMethod};
pub use grouping::Grouping;
pub(crate) use grouping::{Grouped, MOST_PANELS};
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

/// The first option that is set differently in `given` and `usual`, as it is typed.
pub(crate) fn first_changed<O: serde::Serialize>(given: &O, usual: &O) -> Option<String> {
    let [given, usual] = [given, usual].map(|options| serde_json::json!(options));
    let (name, _) = given.as_object()?.iter().find(|(name, value)| **value != usual[name])?;
    Some(format!("--{}", name.replace('_', "-")))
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

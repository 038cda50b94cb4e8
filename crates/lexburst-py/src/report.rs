//! The report.

use clap::FromArgMatches;
use lexburst_web::report::Report;
use pyo3::prelude::*;

use crate::corpus::Index;
use crate::inputs::Given;
use crate::work::{Noted, call};

/// The HTML of a report.
#[pyfunction]
pub fn report(py: Python, corpus: &Index, given: Given) -> PyResult<Noted<String>> {
    let corpus = corpus.0.clone();
    call(py, Report::NAME, given, move |call, context| {
        Ok(Report::from_arg_matches(&call.matches)?.to_html(&corpus, context)?)
    })
}

//! The native half of lexburst's Python package. `python/lexburst` gives it its signatures and names.

mod arrow;
mod corpus;
mod describe;
mod errors;
mod inputs;
mod matrix;
mod notebook;
mod outcome;
mod serve;
mod steps;
mod vectorizer;
mod work;

use std::ffi::OsString;
use std::io::Write;

use pyo3::prelude::*;

/// Runs a command line, and gives its exit status.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| {
        let status = lexburst_cli::run(arguments);
        // Python ends the process, and knows nothing of this buffer.
        let _ = std::io::stdout().flush();
        status
    })
}

/// Writes a file so that, whatever fails, an earlier one of that name stays whole.
#[pyfunction]
fn save(path: std::path::PathBuf, bytes: &[u8]) -> PyResult<()> {
    lexburst::export::save(&path, bytes).map_err(errors::plain)
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const version: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    use super::{
        arrow::Frame,
        corpus::{Index, analyse, index, report, simulate},
        describe::{analyses, describe, field_name, is_stop_list},
        main,
        outcome::Outcome,
        save,
        serve::Serving,
        steps::{finish, map, outline, reduce},
        vectorizer::Learnt,
    };
}

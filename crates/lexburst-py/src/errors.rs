//! Errors to the exceptions of `lexburst._errors`.

use std::io;

use lexburst::{Error, index, read};
use pyo3::prelude::*;

/// The exception for `error`, with the `notes` that may explain it.
pub fn raise(error: impl Into<anyhow::Error>, notes: Vec<String>) -> PyErr {
    let error = error.into();
    // Here, only a failure to write a result has no type of its own.
    let class = error.downcast_ref().map_or("FileError", class_of);
    Python::attach(|py| {
        let make = || py.import("lexburst._errors")?.call_method1("make", (class, error.to_string(), notes));
        make().map_or_else(|failure| failure, PyErr::from_value)
    })
}

/// [`raise`], for an error of the library.
pub fn plain(error: impl Into<Error>) -> PyErr {
    raise(error.into(), Vec::new())
}

fn class_of(error: &Error) -> &'static str {
    let of_system = |cause: &io::Error| match cause.kind() {
        io::ErrorKind::NotFound => "MissingFileError",
        _ => "FileError",
    };
    match error {
        Error::Usage(_) => "UsageError",
        Error::Write(cause) | Error::Index(index::Error::Io { cause, .. }) => of_system(cause),
        Error::Read(cause) | Error::Index(index::Error::Read(cause)) => match cause {
            read::Error::Io { cause, .. } => of_system(cause),
            _ => "InputError",
        },
        Error::Index(
            index::Error::NotAnIndex(_) | index::Error::Damaged { .. } | index::Error::Newer { .. },
        ) => "InputError",
        Error::Index(index::Error::WouldReplace(_)) => "FileError",
        _ => "CorpusError",
    }
}

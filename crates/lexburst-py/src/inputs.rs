//! The values of a call, and what their names stand for.

use std::collections::HashMap;
use std::path::PathBuf;

use lexburst::read::Input;
use lexburst::{Files, LocalFiles, Source};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arrow::Frame;
use crate::corpus::Index;

/// What `lexburst._arguments.Given` has gathered.
#[derive(Clone, Default, FromPyObject)]
pub struct Given {
    /// Each option's name and text.
    pub values: Vec<(String, String)>,
    /// The names that are not paths.
    held: HashMap<String, Held>,
}

#[derive(Clone)]
enum Held {
    Frame(lexburst::read::Frame),
    Bytes(std::sync::Arc<[u8]>),
    Index(lexburst::index::Index),
    /// A path that is not Unicode.
    Path(PathBuf),
}

impl<'py> FromPyObject<'_, 'py> for Held {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(if let Ok(frame) = object.cast::<Frame>() {
            Self::Frame(frame.get().0.clone())
        } else if let Ok(index) = object.cast::<Index>() {
            Self::Index(index.get().0.index().clone())
        } else if let Ok(bytes) = object.cast::<PyBytes>() {
            Self::Bytes(bytes.as_bytes().into())
        } else {
            Self::Path(object.extract()?)
        })
    }
}

impl Given {
    /// Makes `index` the corpus of the call, under `name`.
    pub fn with_corpus(mut self, name: String, index: lexburst::index::Index) -> Self {
        self.values.push(("corpus".into(), name.clone()));
        self.held.insert(name, Held::Index(index));
        self
    }
}

impl Files for Given {
    fn resolve(&self, source: &Source) -> lexburst::Result<Input> {
        let name = source.to_string();
        Ok(match self.held.get(&name) {
            Some(Held::Frame(frame)) => Input::Frame { name, frame: frame.clone() },
            Some(Held::Bytes(bytes)) => Input::Bytes { name, bytes: bytes.clone() },
            // An option that takes a corpus or a list looks into it, and finds that it is no list.
            Some(Held::Index(_)) => Input::Bytes { name, bytes: [].into() },
            Some(Held::Path(path)) => Input::Path(path.clone()),
            None => LocalFiles.resolve(source)?,
        })
    }

    fn opened(&self, source: &Source) -> Option<lexburst::index::Index> {
        match self.held.get(&source.to_string())? {
            Held::Index(index) => Some(index.clone()),
            _ => None,
        }
    }
}

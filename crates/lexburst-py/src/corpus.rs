//! An open corpus, and the commands.

use lexburst::{Command, Context};
use lexburst_cli::embed::OPEN;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::errors::plain;
use crate::inputs::Given;
use crate::outcome::Outcome;
use crate::work::{Noted, call};

/// Documents, indexed.
#[pyclass(frozen, module = "lexburst._native")]
pub struct Index(pub lexburst::Corpus);

#[pymethods]
impl Index {
    #[staticmethod]
    fn open(py: Python, given: Given) -> PyResult<Noted<Self>> {
        call(py, OPEN, given, |call, context| {
            let (sources, options) = call.sources()?;
            options.check_used(&sources, context)?;
            Ok(Self(lexburst::Corpus::open(&sources, &options, context)?))
        })
    }

    /// The corpus of this `name` that gave these `shards`.
    #[staticmethod]
    fn of_shards(py: Python, name: String, shards: Vec<Bound<PyBytes>>, given: Given) -> PyResult<Self> {
        let shards: Vec<&[u8]> = shards.iter().map(|shard| shard.as_bytes()).collect();
        let indexes = shards.into_iter().map(lexburst::index::Index::from_shard_bytes);
        let index = py.detach(|| indexes.reduce(|index, next| index?.then(&next?)));
        let index = index.ok_or_else(|| plain(lexburst::Error::Usage("no corpus was given".into())))?;
        let given = given.with_corpus(name, index.map_err(plain)?);
        Ok(Self::open(py, given)?.0)
    }

    fn shards<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyBytes>> {
        self.0.index().shard_bytes().map(|bytes| PyBytes::new(py, bytes)).collect()
    }

    #[staticmethod]
    fn is_saved(path: std::path::PathBuf) -> bool {
        lexburst::index::Index::is_index(&path)
    }

    #[getter]
    fn documents(&self) -> usize {
        self.0.index().documents()
    }

    #[getter]
    fn tokens(&self) -> u64 {
        self.0.index().tokens()
    }

    #[getter]
    fn fields(&self) -> Vec<&str> {
        self.0.index().fields()
    }
}

/// Runs an analysis on `corpus`, or else on the one that is `given`. `products` are wanted by name.
#[pyfunction]
pub fn analyse(
    py: Python,
    name: &str,
    corpus: Option<&Index>,
    given: Given,
    wants_figure: bool,
    products: Vec<String>,
) -> PyResult<Outcome> {
    let (command, corpus) = (Command::named(name), corpus.map(|corpus| corpus.0.clone()));
    let all = command.into_iter().flat_map(|command| command.products);
    let products: Vec<_> =
        all.filter(|product| products.iter().any(|name| name == product.name)).copied().collect();
    let work = move |call: &lexburst_cli::embed::Call, context: &mut Context| {
        call.analyse(corpus.as_ref(), &Context { wants_figure, products: &products, ..context.clone() })
    };
    Ok(Outcome::new(call(py, name, given, work)?.0, command))
}

#[pyfunction]
pub fn index(py: Python, given: Given) -> PyResult<Vec<String>> {
    Ok(call(py, "index", given, |call, context| call.index(context))?.1)
}

/// The HTML of a report.
#[pyfunction]
pub fn report(py: Python, corpus: &Index, given: Given) -> PyResult<Noted<String>> {
    let corpus = corpus.0.clone();
    call(py, "report", given, move |call, context| call.report(Some(&corpus), context))
}

#[pyfunction]
pub fn simulate(py: Python, given: Given) -> PyResult<Outcome> {
    let (table, notes) = call(py, "simulate", given, |call, context| call.simulate(context))?;
    let caption = "The true parameters of each word.".into();
    Ok(Outcome::new(lexburst::Outcome { table, caption, notes, ..Default::default() }, None))
}

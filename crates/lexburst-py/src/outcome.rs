//! The result of a command.

use std::path::PathBuf;

use lexburst::{About, Column, Command, Table};
use lexburst_cli::embed::{self, Screen};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyCapsule, PyList};

use crate::arrow::export;
use crate::corpus::Index;
use crate::errors::{plain, raise};
use crate::inputs::Given;
use crate::notebook;
use crate::work::call;

/// How a table is shown that no analysis made.
const PLAIN: About =
    About { name: "", summary: "", details: "", example: "", columns: &[], minor_columns: &[], figure: None };

/// A table, with any figure and products.
#[pyclass(frozen, module = "lexburst._native")]
pub struct Outcome {
    pub outcome: lexburst::Outcome,
    command: Option<&'static Command>,
}

impl Outcome {
    pub fn new(outcome: lexburst::Outcome, command: Option<&'static Command>) -> Self {
        Self { outcome, command }
    }
}

/// The name of a column, the name of its type, and its cells.
type Listed<'py> = (String, String, Bound<'py, PyAny>);

#[pymethods]
impl Outcome {
    /// The outcome that gave these parts.
    #[staticmethod]
    fn restore(
        columns: Vec<Listed>,
        settings: &str,
        caption: String,
        notes: Vec<String>,
        products: Vec<(String, Vec<u8>)>,
    ) -> PyResult<Self> {
        let column = |(name, kind, cells): Listed| {
            let column = match kind.as_str() {
                "str" => Column::Text(cells.extract::<Vec<Option<String>>>()?.into()),
                "int" => Column::Whole(cells.extract::<Vec<Option<i64>>>()?.into()),
                _ => Column::Real(cells.extract::<Vec<Option<f64>>>()?.into()),
            };
            Ok((name, column))
        };
        let mut table = Table::from_columns(columns.into_iter().map(column).collect::<PyResult<_>>()?);
        table.settings =
            serde_json::from_str(settings).map_err(|cause| plain(std::io::Error::from(cause)))?;
        let command = table.settings.get("command").and_then(|name| Command::named(name.as_str()?));
        let known = |(name, bytes)| Some((*command?.products.iter().find(|own| own.name == name)?, bytes));
        let products = products.into_iter().filter_map(known).collect();
        Ok(Self::new(lexburst::Outcome { table, caption, notes, products, ..Default::default() }, command))
    }

    #[getter]
    fn rows(&self) -> usize {
        self.outcome.table.rows()
    }

    /// The name of each column, and of its type.
    #[getter]
    fn columns(&self) -> Vec<(&str, &str)> {
        let kind = |column: &Column| match column {
            Column::Text(_) => "str",
            Column::Whole(_) => "int",
            Column::Real(_) => "float",
        };
        self.outcome.table.columns().iter().map(|(name, column)| (name.as_str(), kind(column))).collect()
    }

    fn cells<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Option<Bound<'py, PyList>>> {
        let list = |column: &Column| match column {
            Column::Text(cells) => PyList::new(py, cells.iter()),
            Column::Whole(cells) => PyList::new(py, cells.iter()),
            Column::Real(cells) => PyList::new(py, cells.iter()),
        };
        self.outcome.table.column(name).map(list).transpose()
    }

    #[getter]
    fn settings(&self) -> String {
        serde_json::Value::from(self.outcome.table.settings.clone()).to_string()
    }

    #[getter]
    fn caption(&self) -> &str {
        &self.outcome.caption
    }

    #[getter]
    fn notes(&self) -> Vec<String> {
        self.outcome.notes.clone()
    }

    /// The products that were made, each with its name.
    fn products<'py>(&self, py: Python<'py>) -> Vec<(&str, Bound<'py, PyBytes>)> {
        self.outcome.products.iter().map(|(product, bytes)| (product.name, PyBytes::new(py, bytes))).collect()
    }

    /// The table as a matrix, if it stands for one.
    fn matrix(&self, py: Python) -> Option<crate::matrix::Matrix> {
        py.detach(|| Some(crate::matrix::of(self.outcome.matrix.as_ref()?.cells.clone())))
    }

    /// The matrix's documents and terms.
    fn labels(&self) -> Option<(&[String], &[String])> {
        self.outcome.matrix.as_ref().map(|matrix| (&matrix.documents[..], &matrix.terms[..]))
    }

    /// A consumer must convert the columns itself if it wants other types.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        let _ = requested_schema;
        let mut batch = self.outcome.table.to_arrow();
        batch.schema_metadata_mut().insert("lexburst".to_owned(), self.settings());
        export(py, batch)
    }

    fn text(&self, width: usize) -> String {
        let about = self.command.map_or(&PLAIN, |command| &command.about);
        embed::render(&self.outcome, about, Some(Screen { width }))
    }

    fn html(&self) -> String {
        notebook::table(&self.outcome)
    }

    fn svg(&self) -> Option<String> {
        self.outcome.figure.as_ref().map(|figure| figure.to_svg())
    }

    fn png(&self, py: Python) -> PyResult<Option<Vec<u8>>> {
        let png = py.detach(|| self.outcome.figure.as_ref().map(|figure| figure.to_png()).transpose());
        png.map_err(|cause| raise(cause, Vec::new()))
    }

    /// Writes the files that are `given`, unless that takes a figure or a product that it lacks.
    fn write(this: Py<Self>, py: Python, name: &str, corpus: Option<&Index>, given: Given) -> PyResult<bool> {
        let corpus = corpus.map(|corpus| corpus.0.clone());
        Ok(call(py, name, given, move |call, context| {
            call.write(&this.get().outcome, corpus.as_ref(), context)
        })?
        .0)
    }

    fn save_table(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.outcome.table.save(path)).map_err(plain)
    }

    fn save_figure(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let mut figure = self.outcome.figure.iter();
        py.detach(|| figure.try_for_each(|figure| lexburst::export::save_figure(figure, &path)))
            .map_err(plain)
    }
}

//! The steps of [`lexburst::partial`], which `lexburst.spark` runs on executors.

use lexburst::partial::{self, Job, Reduced};
use lexburst::{Context, Source, Table};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::arrow::Frame;
use crate::inputs::Given;
use crate::outcome::Outcome;
use crate::work::{Noted, call};

/// The result with no rows, its order, the fields that it needs, and the recipe.
type Outline = (Outcome, &'static [&'static str], Option<Vec<String>>, Vec<u8>);

#[derive(IntoPyObject)]
#[expect(clippy::large_enum_variant, reason = "there is one of these for each task")]
pub enum RowsOrPiece {
    Rows(Outcome),
    Piece(Vec<u8>),
}

fn step<T: Send + 'static>(
    py: Python,
    name: &str,
    given: Given,
    work: impl FnOnce(&dyn Job, &[Source], &Context) -> lexburst::Result<T> + Send + 'static,
) -> PyResult<Noted<T>> {
    let own = name.to_owned();
    call(py, name, given, move |call, context| {
        let (sources, reading) = call.sources()?;
        Ok(work(&*partial::job(&own, &call.matches, reading)?, &sources, context)?)
    })
}

fn rows(table: Table) -> Outcome {
    Outcome::new(lexburst::Outcome { table, ..Default::default() }, None)
}

fn borrowed(pieces: &[PyBackedBytes]) -> Vec<&[u8]> {
    pieces.iter().map(|piece| &piece[..]).collect()
}

#[pyfunction]
pub fn outline(py: Python, name: &str, given: Given) -> PyResult<Noted<Outline>> {
    step(py, name, given, |job, _, context| {
        let partial::Outline { columns, order, fields, recipe } = job.outline(context)?;
        Ok((rows(columns), order, fields, recipe))
    })
}

#[pyfunction]
pub fn map(
    py: Python,
    name: &str,
    given: Given,
    recipe: Vec<u8>,
    shares: usize,
) -> PyResult<Noted<Vec<Vec<u8>>>> {
    step(py, name, given, move |job, part, context| job.map(part, &recipe, shares, context))
}

#[pyfunction]
pub fn reduce(
    py: Python,
    name: &str,
    given: Given,
    pieces: Vec<PyBackedBytes>,
    documents: Option<&Frame>,
) -> PyResult<Noted<RowsOrPiece>> {
    let documents = documents.map(|frame| frame.0.clone());
    step(py, name, given, move |job, _, context| {
        Ok(match job.reduce(&borrowed(&pieces), documents, context)? {
            Reduced::Rows(table) => RowsOrPiece::Rows(rows(table)),
            Reduced::Piece(piece) => RowsOrPiece::Piece(piece),
        })
    })
}

#[pyfunction]
pub fn finish(
    py: Python,
    name: &str,
    given: Given,
    pieces: Vec<PyBackedBytes>,
    documents: Option<&Frame>,
) -> PyResult<Noted<Outcome>> {
    let documents = documents.map(|frame| frame.0.clone());
    step(py, name, given, move |job, _, context| job.finish(&borrowed(&pieces), documents, context).map(rows))
}

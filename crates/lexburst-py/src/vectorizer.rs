//! What a `lexburst.Vectorizer` has learnt.

use std::sync::Arc;

use clap::FromArgMatches;
use lexburst::Context;
use lexburst::vectorizer::{Real, Settings, Vectorizer};
use lexburst_cli::embed::Call;
use pyo3::prelude::*;

use crate::errors::plain;
use crate::inputs::Given;
use crate::matrix::{self, Matrix};
use crate::work::call;

/// The command whose options a vectorizer has.
const VECTORS: &str = "vectors";

/// Terms and their weights.
#[pyclass(frozen, module = "lexburst._native")]
pub struct Learnt(Arc<Vectorizer>);

#[pymethods]
impl Learnt {
    #[new]
    fn from_bytes(bytes: &[u8]) -> PyResult<Self> {
        Ok(Self(Arc::new(Vectorizer::from_bytes(bytes).map_err(plain)?)))
    }

    fn __getnewargs__(&self) -> (Vec<u8>,) {
        (self.0.to_bytes(),)
    }

    /// Also gives the rows of what it learnt from, in single precision if `is_single`.
    #[staticmethod]
    fn fit(py: Python, given: Given, is_single: bool) -> PyResult<(Self, Matrix)> {
        let fit = if is_single { fit::<f32> } else { fit::<f64> };
        Ok(call(py, VECTORS, given, move |call, context| fit(call, context))?.0)
    }

    fn transform(&self, py: Python, given: Given, is_single: bool) -> PyResult<Matrix> {
        let learnt = self.0.clone();
        let work = move |call: &Call, context: &mut Context| {
            let (sources, options) = call.sources()?;
            Ok(match is_single {
                true => matrix::of(learnt.transform::<f32>(&sources, &options, context)?),
                false => matrix::of(learnt.transform::<f64>(&sources, &options, context)?),
            })
        };
        Ok(call(py, VECTORS, given, work)?.0)
    }

    #[getter]
    fn terms(&self) -> &[String] {
        self.0.terms()
    }

    #[getter]
    fn factors(&self) -> &[f64] {
        self.0.factors()
    }
}

fn fit<T: Real + 'static>(call: &Call, context: &Context) -> anyhow::Result<(Learnt, Matrix)> {
    let ((sources, options), settings) = (call.sources()?, Settings::from_arg_matches(&call.matches)?);
    let (learnt, rows) = Vectorizer::fit::<T>(&sources, &options, &settings, context)?;
    Ok((Learnt(Arc::new(learnt)), matrix::of(rows)))
}

//! Arrow data in and out, through the PyCapsule interface.

use std::ffi::CStr;
use std::sync::Arc;

use arrow_array::builder::LargeStringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::ffi_stream::{ArrayStreamReader, FFI_ArrowArrayStream};
use arrow_array::{
    ArrayReader, ArrayRef, RecordBatch, RecordBatchIterator, RecordBatchOptions, RecordBatchReader,
};
use arrow_schema::{ArrowError, DataType, Field, Schema};
use lexburst::read::{self, BadRecord, Cause};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyString};

use crate::errors::plain;

const STREAM: &CStr = c"arrow_array_stream";

/// A table to be read.
#[pyclass(frozen, module = "lexburst._native")]
pub struct Frame(pub read::Frame);

#[pymethods]
impl Frame {
    /// Takes over an Arrow stream. A stream of plain values is one column of this `name`. Unless it is to
    /// be `held`, its batches are fetched only as they are needed, and only once.
    #[staticmethod]
    fn of_stream(py: Python, capsule: &Bound<PyCapsule>, name: &str, held: bool) -> PyResult<Self> {
        let batches = import(capsule, name)?;
        if !held {
            return Ok(Self(read::Frame::streamed(batches)));
        }
        let schema = batches.schema();
        let batches = py.detach(|| batches.collect::<Result<_, _>>()).map_err(unreadable)?;
        Ok(Self(read::Frame::held(schema, batches)))
    }

    /// Copies columns of strings. `spell` gives the text of any other value in the named column, or `None`.
    #[staticmethod]
    fn of_columns(columns: Vec<(String, Bound<PyAny>)>, spell: &Bound<PyAny>) -> PyResult<Self> {
        let column = |(name, values): (String, Bound<PyAny>)| -> PyResult<(String, ArrayRef)> {
            let mut cells = LargeStringBuilder::new();
            for value in values.try_iter()? {
                let value = value?;
                let text =
                    if value.is_instance_of::<PyString>() { value } else { spell.call1((value, &name))? };
                cells.append_option(text.cast::<PyString>().ok().map(|text| text.to_string_lossy()));
            }
            Ok((name, Arc::new(cells.finish())))
        };
        let columns = columns.into_iter().map(column).collect::<PyResult<Vec<_>>>()?;
        let batch = RecordBatch::try_from_iter(columns).map_err(unreadable)?;
        Ok(Self(read::Frame::held(batch.schema(), vec![batch])))
    }
}

/// Takes over the stream in a capsule. A stream of plain values is one column of this `name`.
pub fn import(capsule: &Bound<PyCapsule>, name: &str) -> PyResult<impl RecordBatchReader + Send + use<>> {
    let pointer = capsule.pointer_checked(Some(STREAM))?.cast::<FFI_ArrowArrayStream>();
    // SAFETY: a capsule of this name holds a valid stream, which this moves out and marks as released.
    #[allow(unsafe_code)]
    let arrays = unsafe { ArrayStreamReader::from_raw(pointer.as_ptr()) }.map_err(unreadable)?;
    let schema = Arc::new(match arrays.field().data_type() {
        DataType::Struct(fields) => Schema::new(fields.clone()),
        other => Schema::new(vec![Field::new(name, other.clone(), true)]),
    });
    let own = schema.clone();
    let batch = move |array: Result<ArrayRef, ArrowError>| {
        let array = array?;
        let columns = array.as_struct_opt().map_or_else(|| vec![array.clone()], |all| all.columns().to_vec());
        let options = RecordBatchOptions::new().with_row_count(Some(array.len()));
        RecordBatch::try_new_with_options(own.clone(), columns, &options)
    };
    Ok(RecordBatchIterator::new(arrays.map(batch), schema))
}

/// A capsule with a stream of one batch.
pub fn export(py: Python<'_>, batch: RecordBatch) -> PyResult<Bound<'_, PyCapsule>> {
    let schema = batch.schema();
    let stream = FFI_ArrowArrayStream::new(Box::new(RecordBatchIterator::new([Ok(batch)], schema)));
    PyCapsule::new_with_value(py, stream, STREAM)
}

pub fn unreadable(cause: ArrowError) -> PyErr {
    let cause = Cause::Malformed(cause.to_string());
    plain(read::Error::Line(BadRecord { path: "the table".into(), line: 0, cause }))
}

//! Arrow data in and out, through the PyCapsule interface.

use std::ffi::CStr;
use std::sync::Arc;

use arrow_array::builder::LargeStringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::ffi_stream::{ArrayStreamReader, FFI_ArrowArrayStream};
use arrow_array::{
    ArrayReader, ArrayRef, RecordBatch, RecordBatchIterator, RecordBatchOptions, RecordBatchReader,
};
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef};
use lexburst::read::{self, BadRecord, Cause};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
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
        Self::new(py, import(capsule, name)?, held)
    }

    /// Reads columns of strings. `spell` gives the text of any other value in the named column, or `None`.
    #[staticmethod]
    fn of_columns(
        py: Python,
        columns: Vec<(String, Bound<PyAny>)>,
        spell: &Bound<PyAny>,
        held: bool,
    ) -> PyResult<Self> {
        let cells = |(name, values): &(String, Bound<PyAny>)| -> PyResult<Vec<Option<PyBackedStr>>> {
            let cell = |value: Bound<PyAny>| {
                let text =
                    if value.is_instance_of::<PyString>() { value } else { spell.call1((value, name))? };
                let Ok(text) = text.cast_into::<PyString>() else { return Ok(None) };
                // Half of a surrogate pair has no form in UTF-8.
                text.extract().or_else(|_| PyString::new(py, &text.to_string_lossy()).extract()).map(Some)
            };
            values.try_iter()?.map(|value| cell(value?)).collect()
        };
        let cells = columns.iter().map(cells).collect::<PyResult<Vec<_>>>()?;
        if cells.iter().any(|column| column.len() != cells[0].len()) {
            return Err(plain(lexburst::Error::Usage("the columns differ in length".into())));
        }
        let fields = columns.into_iter().map(|(name, _)| Field::new(name, DataType::LargeUtf8, true));
        Self::new(py, in_batches(Arc::new(Schema::new(Vec::from_iter(fields))), cells), held)
    }
}

impl Frame {
    fn new(py: Python, batches: impl RecordBatchReader + Send + 'static, held: bool) -> PyResult<Self> {
        if !held {
            return Ok(Self(read::Frame::streamed(batches)));
        }
        let schema = batches.schema();
        let batches = py.detach(|| batches.collect::<Result<_, _>>()).map_err(unreadable)?;
        Ok(Self(read::Frame::held(schema, batches)))
    }
}

/// Copies a little of the text at a time, so that the rest can be indexed meanwhile.
fn in_batches(schema: SchemaRef, columns: Vec<Vec<Option<PyBackedStr>>>) -> impl RecordBatchReader + Send {
    const BATCH_BYTES: usize = 1 << 20;
    let (own, all, mut end) = (schema.clone(), columns.first().map_or(0, Vec::len), 0);
    let bytes = |cell: &Option<PyBackedStr>| cell.as_deref().map_or(0, str::len);
    let next = move || {
        let (start, mut size) = (end, 0);
        while end < all && size < BATCH_BYTES {
            size += columns.iter().map(|column| bytes(&column[end])).sum::<usize>();
            end += 1;
        }
        let array = |column: &Vec<Option<PyBackedStr>>| -> ArrayRef {
            let cells = &column[start..end];
            let mut array = LargeStringBuilder::with_capacity(cells.len(), cells.iter().map(bytes).sum());
            array.extend(cells.iter().map(Option::as_deref));
            Arc::new(array.finish())
        };
        (start < end).then(|| RecordBatch::try_new(own.clone(), columns.iter().map(array).collect()))
    };
    RecordBatchIterator::new(std::iter::from_fn(next), schema)
}

/// Takes over the stream in a capsule. A stream of plain values is one column of this `name`.
fn import(capsule: &Bound<PyCapsule>, name: &str) -> PyResult<impl RecordBatchReader + Send + use<>> {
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

fn unreadable(cause: ArrowError) -> PyErr {
    let cause = Cause::Malformed(cause.to_string());
    plain(read::Error::Line(BadRecord { path: "the table".into(), line: 0, cause }))
}

//! Batches of Arrow rows to documents or a side table, whether they come from memory or from Parquet.

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Schema};
use serde_json::Value;

use super::values::Values;
use crate::guard::guarded;
use crate::layout::{FieldSample, Layout};
use crate::limits::FIELDS;
use crate::notes::Note;
use crate::source::Source;
use crate::{Cause, Cell, Error, Parsed, field_name};

/// What a row costs in memory besides its values.
pub const ROW_BYTES: usize = 128;
/// So many rows show which field is the text.
pub const SAMPLE_ROWS: usize = 200;

/// The fields of a table. Its `first` rows are read only if no field is called `text`.
pub fn sample(
    source: &Source,
    schema: &Schema,
    first: impl FnOnce() -> Result<Option<RecordBatch>, Cause>,
) -> Result<Vec<FieldSample>, Cause> {
    let mut names = Vec::new();
    schema.fields().iter().for_each(|field| leaves(field.name(), field.data_type(), &mut names));
    if names.len() > FIELDS {
        return Err(Cause::TooManyFields);
    }
    let mut samples: Vec<_> = names.into_iter().map(FieldSample::new).collect();
    if samples.iter().any(|sample| sample.name == "text") {
        return Ok(samples);
    }
    let Some(batch) = first()? else { return Ok(samples) };
    let no_layout = Layout::default();
    let mut values = Values::new(source, &no_layout);
    for row in 0..batch.num_rows().min(SAMPLE_ROWS) {
        values.put_row(&batch, row)?;
        for (name, cell) in values.builder.take_fields() {
            if let Some(sample) = samples.iter_mut().find(|sample| *sample.name == *name) {
                cell.values().iter().for_each(|value| sample.add(value));
            }
        }
    }
    Ok(samples)
}

/// The names of the fields that a column gives.
fn leaves(path: &str, kind: &DataType, names: &mut Vec<String>) {
    use DataType::{FixedSizeList, LargeList, LargeListView, List, ListView, Struct};
    match kind {
        Struct(fields) => {
            fields
                .iter()
                .for_each(|field| leaves(&format!("{path}.{}", field.name()), field.data_type(), names));
        }
        List(item) | LargeList(item) | ListView(item) | LargeListView(item) | FixedSizeList(item, _) => {
            leaves(path, item.data_type(), names);
        }
        _ => names.push(field_name(path)),
    }
}

/// The rows of a side table, or the first of them, as JSON Lines.
pub fn json_lines(
    source: &Source,
    batches: impl Iterator<Item = Result<RecordBatch, Cause>>,
    most_rows: Option<usize>,
) -> Result<String, Cause> {
    let no_layout = Layout::default();
    let mut values = Values::new(source, &no_layout);
    let mut lines = String::new();
    for batch in batches.take(most_rows.map_or(usize::MAX, |_| 1)) {
        let batch = batch?;
        for row in 0..batch.num_rows().min(most_rows.unwrap_or(usize::MAX)) {
            values.put_row(&batch, row)?;
            let members = values.builder.take_fields().into_iter().map(|(name, cell)| {
                let value = match cell {
                    Cell::One(value) => Value::from(value),
                    Cell::List(values) => Value::from(values),
                };
                format!("{}:{value}", Value::from(&*name))
            });
            lines.extend(["{", &Vec::from_iter(members).join(","), "}\n"]);
        }
    }
    Ok(lines)
}

/// Makes a document of each row, numbering them from `first_row`.
pub fn parse(
    source: &Source,
    layout: &Layout,
    batches: impl Iterator<Item = Result<RecordBatch, Cause>>,
    first_row: u64,
    parsed: &mut Parsed,
) -> Result<(), Error> {
    let mut values = Values::new(source, layout);
    let read = || {
        let mut number = first_row;
        for batch in batches {
            let batch = batch?;
            for row in 0..batch.num_rows() {
                values.put_row(&batch, row)?;
                parsed.documents.push(values.builder.finish_row(number));
                number += 1;
            }
        }
        Ok(())
    };
    let result = guarded(read).flatten();
    source.note(Note::BinaryValues, values.binary);
    values.builder.close();
    result.map_err(|cause| source.fault(cause))
}

//! Typed values to a record, spelled as they would be in JSON.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{
    Date32Type, Date64Type, Decimal32Type, Decimal64Type, Decimal128Type, Decimal256Type,
    DurationMicrosecondType, DurationMillisecondType, DurationNanosecondType, DurationSecondType,
    Float16Type, Float32Type, Float64Type, Int8Type, Int16Type, Int32Type, Int64Type, Time32MillisecondType,
    Time32SecondType, Time64MicrosecondType, Time64NanosecondType, TimestampMicrosecondType,
    TimestampMillisecondType, TimestampNanosecondType, TimestampSecondType, UInt8Type, UInt16Type,
    UInt32Type, UInt64Type,
};
use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, RecordBatch, downcast_dictionary_array, downcast_run_array,
};
use arrow_schema::DataType;
use arrow_schema::TimeUnit::{Microsecond, Millisecond, Nanosecond, Second};
use jiff::Timestamp;

use super::rows::ROW_BYTES;
use crate::Cause;
use crate::layout::Layout;
use crate::record::{RecordBuilder, Role};
use crate::source::Source;

pub struct Values<'a> {
    pub builder: RecordBuilder<'a>,
    /// How many values were not text, such as pictures.
    pub binary: u64,
}

impl<'a> Values<'a> {
    pub fn new(source: &'a Source, layout: &'a Layout) -> Self {
        Values { builder: RecordBuilder::new(source, layout), binary: 0 }
    }

    pub fn put_row(&mut self, batch: &RecordBatch, row: usize) -> Result<(), Cause> {
        for (field, column) in batch.schema_ref().fields().iter().zip(batch.columns()) {
            self.put(field.name(), column, row, false)?;
        }
        self.builder.check_size()
    }

    fn put(&mut self, path: &str, array: &dyn Array, row: usize, is_in_list: bool) -> Result<(), Cause> {
        if array.is_null(row) {
            return Ok(());
        } else if let Some(text) = text(array, row) {
            self.put_text(path, text, is_in_list);
            return Ok(());
        } else if let Some(bytes) = bytes(array, row) {
            return self.put_bytes(path, bytes, is_in_list);
        } else if let Some((values, at)) = encoded(array, row) {
            return self.put(path, values, at, is_in_list);
        } else if let Some((values, mut items)) = list(array, row) {
            return items.try_for_each(|item| self.put(path, values, item, true));
        }
        match array.data_type() {
            DataType::Null => {}
            DataType::FixedSizeBinary(_) => {
                let bytes = array.as_fixed_size_binary().value(row);
                self.put_text(
                    path,
                    &bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>(),
                    is_in_list,
                );
            }
            DataType::Struct(fields) => {
                for (field, column) in fields.iter().zip(array.as_struct().columns()) {
                    self.put(&[path, ".", field.name()].concat(), column, row, is_in_list)?;
                }
            }
            DataType::Map(..) => {
                let map = array.as_map();
                for entry in map.value_offsets()[row] as usize..map.value_offsets()[row + 1] as usize {
                    let key = text(map.keys(), entry).map(str::to_owned);
                    let key = key.or_else(|| written(map.keys(), entry)).unwrap_or_default();
                    self.put(&[path, ".", &key].concat(), map.values(), entry, is_in_list)?;
                }
            }
            _ => match written(array, row) {
                Some(value) => self.put_text(path, &value, is_in_list),
                None => self.binary += 1,
            },
        }
        Ok(())
    }

    fn put_text(&mut self, path: &str, value: &str, is_in_list: bool) {
        let role = self.builder.role(path);
        if is_in_list {
            self.builder.put(role, value, true);
        } else {
            self.builder.put_cell(role, value);
        }
    }

    /// Older writers do not mark text as text.
    fn put_bytes(&mut self, path: &str, bytes: &[u8], is_in_list: bool) -> Result<(), Cause> {
        match str::from_utf8(bytes) {
            Ok(text) => self.put_text(path, text, is_in_list),
            Err(_) if matches!(self.builder.role(path), Role::Field(_)) => self.binary += 1,
            Err(_) => return Err(Cause::damaged(format!("`{path}` holds bytes that are not text"))),
        }
        Ok(())
    }
}

/// About how much of a row there is to read.
pub fn row_bytes(batch: &RecordBatch, row: usize) -> usize {
    ROW_BYTES + batch.columns().iter().map(|column| text_bytes(column, row)).sum::<usize>()
}

fn text_bytes(array: &dyn Array, row: usize) -> usize {
    if array.is_null(row) {
        0
    } else if let Some(bytes) = text(array, row).map(str::as_bytes).or_else(|| bytes(array, row)) {
        bytes.len()
    } else if let Some((values, at)) = encoded(array, row) {
        text_bytes(values, at)
    } else if let Some((values, items)) = list(array, row) {
        items.map(|item| 1 + text_bytes(values, item)).sum()
    } else {
        array
            .as_struct_opt()
            .map_or(0, |parts| parts.columns().iter().map(|part| text_bytes(part, row)).sum())
    }
}

fn text(array: &dyn Array, row: usize) -> Option<&str> {
    Some(match array.data_type() {
        DataType::Utf8 => array.as_string::<i32>().value(row),
        DataType::LargeUtf8 => array.as_string::<i64>().value(row),
        DataType::Utf8View => array.as_string_view().value(row),
        _ => return None,
    })
}

fn bytes(array: &dyn Array, row: usize) -> Option<&[u8]> {
    Some(match array.data_type() {
        DataType::Binary => array.as_binary::<i32>().value(row),
        DataType::LargeBinary => array.as_binary::<i64>().value(row),
        DataType::BinaryView => array.as_binary_view().value(row),
        _ => return None,
    })
}

/// Where the value of a category or a run is.
fn encoded(array: &dyn Array, row: usize) -> Option<(&ArrayRef, usize)> {
    downcast_dictionary_array! {
        array => Some((array.values(), array.key(row)?)),
        _ => downcast_run_array! {
            array => Some((array.values(), array.get_physical_index(row))),
            _ => None
        }
    }
}

/// Where the items of a list are.
fn list(array: &dyn Array, row: usize) -> Option<(&ArrayRef, Range<usize>)> {
    let (values, start, length) = match array.data_type() {
        DataType::List(_) => {
            let list = array.as_list::<i32>();
            (list.values(), list.value_offsets()[row] as usize, list.value_length(row) as usize)
        }
        DataType::LargeList(_) => {
            let list = array.as_list::<i64>();
            (list.values(), list.value_offsets()[row] as usize, list.value_length(row) as usize)
        }
        DataType::ListView(_) => {
            let list = array.as_list_view::<i32>();
            (list.values(), list.value_offset(row) as usize, list.value_size(row) as usize)
        }
        DataType::LargeListView(_) => {
            let list = array.as_list_view::<i64>();
            (list.values(), list.value_offset(row) as usize, list.value_size(row) as usize)
        }
        DataType::FixedSizeList(_, length) => {
            (array.as_fixed_size_list().values(), row * *length as usize, *length as usize)
        }
        _ => return None,
    };
    Some((values, start..start + length))
}

fn value<T: ArrowPrimitiveType>(array: &dyn Array, row: usize) -> T::Native {
    array.as_primitive::<T>().value(row)
}

fn moment(count: impl Into<i64>, in_a_second: i64, form: &str) -> Option<String> {
    Some(Timestamp::from_second(count.into().div_euclid(in_a_second)).ok()?.strftime(form).to_string())
}

fn written(array: &dyn Array, row: usize) -> Option<String> {
    const MILLI: i64 = 1000;
    const MICRO: i64 = 1_000_000;
    const NANO: i64 = 1_000_000_000;
    let real =
        |number: String| if number == "NaN" || number.ends_with("inf") { String::new() } else { number };
    let seconds = |count: i64, in_a_second: i64| (count as f64 / in_a_second as f64).to_string();
    Some(match array.data_type() {
        DataType::Boolean => array.as_boolean().value(row).to_string(),
        DataType::Int8 => value::<Int8Type>(array, row).to_string(),
        DataType::Int16 => value::<Int16Type>(array, row).to_string(),
        DataType::Int32 => value::<Int32Type>(array, row).to_string(),
        DataType::Int64 => value::<Int64Type>(array, row).to_string(),
        DataType::UInt8 => value::<UInt8Type>(array, row).to_string(),
        DataType::UInt16 => value::<UInt16Type>(array, row).to_string(),
        DataType::UInt32 => value::<UInt32Type>(array, row).to_string(),
        DataType::UInt64 => value::<UInt64Type>(array, row).to_string(),
        DataType::Float16 => real(value::<Float16Type>(array, row).to_string()),
        DataType::Float32 => real(value::<Float32Type>(array, row).to_string()),
        DataType::Float64 => real(value::<Float64Type>(array, row).to_string()),
        DataType::Decimal32(..) => array.as_primitive::<Decimal32Type>().value_as_string(row),
        DataType::Decimal64(..) => array.as_primitive::<Decimal64Type>().value_as_string(row),
        DataType::Decimal128(..) => array.as_primitive::<Decimal128Type>().value_as_string(row),
        DataType::Decimal256(..) => array.as_primitive::<Decimal256Type>().value_as_string(row),
        DataType::Date32 => moment(i64::from(value::<Date32Type>(array, row)) * 86_400, 1, "%F")?,
        DataType::Date64 => moment(value::<Date64Type>(array, row), MILLI, "%F")?,
        DataType::Duration(Second) => seconds(value::<DurationSecondType>(array, row), 1),
        DataType::Duration(Millisecond) => seconds(value::<DurationMillisecondType>(array, row), MILLI),
        DataType::Duration(Microsecond) => seconds(value::<DurationMicrosecondType>(array, row), MICRO),
        DataType::Duration(Nanosecond) => seconds(value::<DurationNanosecondType>(array, row), NANO),
        DataType::Time32(Second) => moment(value::<Time32SecondType>(array, row), 1, "%T")?,
        DataType::Time32(Millisecond) => moment(value::<Time32MillisecondType>(array, row), MILLI, "%T")?,
        DataType::Time64(Microsecond) => moment(value::<Time64MicrosecondType>(array, row), MICRO, "%T")?,
        DataType::Time64(Nanosecond) => moment(value::<Time64NanosecondType>(array, row), NANO, "%T")?,
        DataType::Timestamp(Second, _) => moment(value::<TimestampSecondType>(array, row), 1, "%FT%T")?,
        DataType::Timestamp(Millisecond, _) => {
            moment(value::<TimestampMillisecondType>(array, row), MILLI, "%FT%T")?
        }
        DataType::Timestamp(Microsecond, _) => {
            moment(value::<TimestampMicrosecondType>(array, row), MICRO, "%FT%T")?
        }
        DataType::Timestamp(Nanosecond, _) => {
            moment(value::<TimestampNanosecondType>(array, row), NANO, "%FT%T")?
        }
        _ => return None,
    })
}

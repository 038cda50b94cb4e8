//! A table as Apache Parquet.

use std::io::{self, Write};

use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;

use crate::Table;

/// A row group is held in memory until it is whole.
const GROUP_ROWS: usize = 1 << 18;

pub(super) fn write(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let settings = KeyValue::new("lexburst".into(), serde_json::to_string(&table.settings)?);
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_key_value_metadata(Some(vec![settings]));
    let batch = table.to_arrow();
    // Through a buffer, so that a closed pipe or a full disk keeps its own error.
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build()))?;
    for start in (0..table.rows()).step_by(GROUP_ROWS) {
        writer.write(&batch.slice(start, GROUP_ROWS.min(table.rows() - start)))?;
        writer.flush()?;
        out.write_all(&std::mem::take(writer.inner_mut()))?;
    }
    out.write_all(&writer.into_inner()?)
}

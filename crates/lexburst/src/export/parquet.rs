//! A table as Apache Parquet.

use std::io::{self, Write};

use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;

use crate::Table;

/// A row group is held in memory until it is whole.
const GROUP_ROWS: usize = 1 << 18;

/// Writes through a buffer, so that a closed pipe or a full disk keeps its own error.
pub(super) struct Writer(ArrowWriter<Vec<u8>>);

impl Writer {
    /// A writer for tables with the columns and the settings of this one.
    pub fn new(table: &Table) -> io::Result<Self> {
        let settings = KeyValue::new("lexburst".into(), serde_json::to_string(&table.settings)?);
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_max_row_group_row_count(Some(GROUP_ROWS))
            .set_key_value_metadata(Some(vec![settings]));
        Ok(Self(ArrowWriter::try_new(Vec::new(), table.to_arrow().schema(), Some(properties.build()))?))
    }

    pub fn write(&mut self, table: &Table, out: &mut dyn Write) -> io::Result<()> {
        let batch = table.to_arrow();
        for start in (0..table.rows()).step_by(GROUP_ROWS) {
            self.0.write(&batch.slice(start, GROUP_ROWS.min(table.rows() - start)))?;
            out.write_all(&std::mem::take(self.0.inner_mut()))?;
        }
        Ok(())
    }

    pub fn finish(self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&self.0.into_inner()?)
    }
}

//! Parquet: one document a row, with lists and nested fields as in JSON.

use std::io::BufReader;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::ArrowError;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use parquet::file::reader::{ChunkReader, Length};

use super::frame::rows::{self, ROW_BYTES, SAMPLE_ROWS};
use super::{Opened, Piece, Reader};
use crate::guard::guarded;
use crate::layout::{FieldSample, Layout};
use crate::slice::Slice;
use crate::source::Source;
use crate::stream::BLOCK;
use crate::unpack::Contents;
use crate::{Cause, Error, Parsed};

/// A group of rows up to this size is unpacked where it is parsed. A larger one is read in turn.
const SMALL_GROUP: u64 = 4 * BLOCK as u64;

impl Length for Slice {
    fn len(&self) -> u64 {
        self.size()
    }
}

impl ChunkReader for Slice {
    type T = BufReader<Slice>;

    fn get_read(&self, start: u64) -> parquet::errors::Result<Self::T> {
        Ok(BufReader::new(self.part(start, self.size().saturating_sub(start))?))
    }

    fn get_bytes(&self, start: u64, length: usize) -> parquet::errors::Result<bytes::Bytes> {
        Ok(self.part(start, length as u64)?.to_vec()?.into())
    }
}

struct Table {
    source: Arc<Source>,
    contents: Contents,
    metadata: ArrowReaderMetadata,
    layout: Layout,
}

pub(super) fn open(source: Arc<Source>, contents: Contents) -> Opened<dyn Reader> {
    let mut table = Table::load(&source, contents).map_err(|cause| source.fault(cause))?;
    let samples = table.sample().map_err(|cause| source.fault(cause))?;
    let Some(layout) = Layout::choose(&source, &samples)? else { return Ok(None) };
    table.layout = layout;
    Ok(Some(Box::new(Groups { table: Arc::new(table), next_group: 0, large: None, rows: 0 })))
}

/// The rows of a side table, or the first of them, as JSON Lines.
pub(super) fn json_lines(
    source: &Arc<Source>,
    contents: Contents,
    most_rows: Option<usize>,
) -> Result<String, Cause> {
    let table = Table::load(source, contents)?;
    let batches = table.rows((0..table.groups()).collect(), most_rows.unwrap_or(1024))?;
    rows::json_lines(source, batches.map(|batch| table.admit(batch)), most_rows)
}

impl Table {
    fn load(source: &Arc<Source>, contents: Contents) -> Result<Self, Cause> {
        // Without Arrow's own schema, dictionaries and other variants of a type come as the plain type.
        let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
        let metadata = ArrowReaderMetadata::load(&contents.bytes, options).map_err(Cause::damaged)?;
        Ok(Table { source: source.clone(), contents, metadata, layout: Layout::default() })
    }

    fn groups(&self) -> usize {
        self.metadata.metadata().num_row_groups()
    }

    /// A group's rows, and about how many bytes they unpack to.
    fn extent(&self, group: usize) -> (u64, u64) {
        let group = self.metadata.metadata().row_group(group);
        let rows = group.num_rows().max(0) as u64;
        (rows, (group.total_byte_size().max(0) as u64).saturating_add(rows.saturating_mul(ROW_BYTES as u64)))
    }

    fn rows(&self, groups: Vec<usize>, at_a_time: usize) -> Result<ParquetRecordBatchReader, Cause> {
        ParquetRecordBatchReaderBuilder::new_with_metadata(self.contents.bytes.clone(), self.metadata.clone())
            .with_row_groups(groups)
            .with_batch_size(at_a_time)
            .build()
            .map_err(Cause::damaged)
    }

    fn sample(&self) -> Result<Vec<FieldSample>, Cause> {
        let size = (0..self.groups()).map(|group| self.extent(group).1).fold(0, u64::saturating_add);
        self.contents.allowance.spend(size)?;
        rows::sample(&self.source, self.metadata.schema(), || {
            self.rows((0..self.groups()).collect(), SAMPLE_ROWS)?.next().transpose().map_err(Cause::damaged)
        })
    }

    fn admit(&self, batch: Result<RecordBatch, ArrowError>) -> Result<RecordBatch, Cause> {
        let batch = batch.map_err(Cause::damaged)?;
        // A dictionary may repeat one long value in every row.
        self.contents.allowance.spend(batch.get_array_memory_size() as u64)?;
        Ok(batch)
    }
}

struct Groups {
    table: Arc<Table>,
    next_group: usize,
    large: Option<ParquetRecordBatchReader>,
    rows: u64,
}

impl Groups {
    fn next_rows(&mut self) -> Result<Option<Rows>, Cause> {
        loop {
            let (table, first_row) = (self.table.clone(), self.rows + 1);
            if let Some(batch) = self.large.as_mut().and_then(Iterator::next) {
                let batch = batch.map_err(Cause::damaged)?;
                self.rows += batch.num_rows() as u64;
                let size = batch.get_array_memory_size();
                return Ok(Some(Rows { table, batches: Box::new([Ok(batch)].into_iter()), first_row, size }));
            } else if self.next_group == table.groups() {
                return Ok(None);
            }
            let (rows, size) = table.extent(self.next_group);
            let at_a_time = (rows.saturating_mul(BLOCK as u64) / size.max(1)).clamp(1, 1024);
            let reader = table.rows(vec![self.next_group], at_a_time as usize)?;
            self.next_group += 1;
            if size <= SMALL_GROUP {
                self.rows += rows;
                return Ok(Some(Rows { table, batches: Box::new(reader), first_row, size: size as usize }));
            }
            self.large = Some(reader);
        }
    }
}

impl Reader for Groups {
    fn next_piece(&mut self) -> Result<Option<Box<dyn Piece>>, Error> {
        let rows = guarded(|| self.next_rows()).flatten().map_err(|cause| self.table.source.fault(cause))?;
        Ok(rows.map(|rows| Box::new(rows) as _))
    }

    fn consumed(&self) -> u64 {
        let rows = self.table.metadata.metadata().file_metadata().num_rows().max(0) as u64;
        super::share(self.table.source.size.unwrap_or(self.table.contents.bytes.size()), self.rows, rows)
    }
}

struct Rows {
    table: Arc<Table>,
    batches: Box<dyn Iterator<Item = Result<RecordBatch, ArrowError>> + Send>,
    first_row: u64,
    size: usize,
}

impl Piece for Rows {
    fn size(&self) -> usize {
        self.size
    }

    fn parse(self: Box<Self>, parsed: &mut Parsed) -> Result<(), Error> {
        let Rows { table, batches, first_row, .. } = *self;
        rows::parse(&table.source, &table.layout, batches.map(|batch| table.admit(batch)), first_row, parsed)
    }
}

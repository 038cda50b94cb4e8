//! Arrow data in memory, such as a data frame: one document a row, read as Parquet is.

pub(super) mod rows;
mod values;

use std::sync::{Arc, Mutex, PoisonError};

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_schema::{ArrowError, SchemaRef};

use super::{Opened, Piece, Reader};
use crate::layout::Layout;
use crate::source::Source;
use crate::stream::BLOCK;
use crate::{Cause, Error, Parsed};

type Stream = Box<dyn Iterator<Item = Result<RecordBatch, ArrowError>> + Send>;

/// A table of Arrow columns, which is read where it lies.
#[derive(Clone)]
pub struct Frame {
    schema: SchemaRef,
    batches: Batches,
}

#[derive(Clone)]
enum Batches {
    Held(Arc<[RecordBatch]>),
    /// Empty once it has been read.
    Streamed(Arc<Mutex<Option<Stream>>>),
}

impl Frame {
    /// A table that can be read any number of times.
    pub fn held(schema: SchemaRef, batches: Vec<RecordBatch>) -> Self {
        Self { schema, batches: Batches::Held(batches.into()) }
    }

    /// A table that can be read only once, and so may be larger than memory.
    pub fn streamed(batches: impl RecordBatchReader + Send + 'static) -> Self {
        let schema = batches.schema();
        Self { schema, batches: Batches::Streamed(Arc::new(Mutex::new(Some(Box::new(batches))))) }
    }

    /// Whether it can be read more than once.
    pub fn is_held(&self) -> bool {
        matches!(self.batches, Batches::Held(_))
    }

    fn read(&self) -> Box<dyn Iterator<Item = Result<RecordBatch, Cause>> + Send> {
        let stream: Option<Stream> = match &self.batches {
            Batches::Held(batches) => Some(Box::new(Vec::from(&**batches).into_iter().map(Ok))),
            Batches::Streamed(stream) => stream.lock().unwrap_or_else(PoisonError::into_inner).take(),
        };
        let Some(stream) = stream else {
            return Box::new([Err(Cause::Malformed("a stream can be read only once".into()))].into_iter());
        };
        let with_rows = stream.filter(|batch| !batch.as_ref().is_ok_and(|batch| batch.num_rows() == 0));
        Box::new(with_rows.map(|batch| batch.map_err(|cause| Cause::Malformed(cause.to_string()))))
    }

    /// The table, or the start of it, as JSON Lines.
    pub(crate) fn json_lines(&self, source: &Source, most_rows: Option<usize>) -> Result<String, Cause> {
        rows::json_lines(source, self.read(), most_rows)
    }

    pub(super) fn open(&self, source: Arc<Source>) -> Opened<dyn Reader> {
        let mut batches = self.read();
        let broken = |cause| Error::Line(source.bad_file(cause));
        let rest = batches.next().transpose().map_err(broken)?;
        let samples = rows::sample(&source, &self.schema, || Ok(rest.clone())).map_err(broken)?;
        let Some(layout) = Layout::choose(&source, &samples)? else { return Ok(None) };
        Ok(Some(Box::new(Slices { source, layout: Arc::new(layout), batches, rest, rows: 0 })))
    }
}

/// A table with no columns and no rows.
impl Default for Frame {
    fn default() -> Self {
        Self::held(Arc::new(arrow_schema::Schema::empty()), Vec::new())
    }
}

impl std::fmt::Debug for Frame {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Frame").field("schema", &self.schema).finish_non_exhaustive()
    }
}

/// Cuts batches of any size into pieces of about a block.
struct Slices {
    source: Arc<Source>,
    layout: Arc<Layout>,
    batches: Box<dyn Iterator<Item = Result<RecordBatch, Cause>> + Send>,
    /// What is left of the batch being cut.
    rest: Option<RecordBatch>,
    rows: u64,
}

impl Reader for Slices {
    fn next_piece(&mut self) -> Result<Option<Box<dyn Piece>>, Error> {
        let Some(batch) = self.rest.take().map(Ok).or_else(|| self.batches.next()) else { return Ok(None) };
        // What a failed stream would have held is unknown, so --skip-bad cannot leave it out.
        let batch = batch.map_err(|cause| Error::Line(self.source.bad_file(cause)))?;
        let (mut rows, mut size) = (0, 0);
        while rows < batch.num_rows() && size < BLOCK {
            size += values::row_bytes(&batch, rows);
            rows += 1;
        }
        self.rest = (rows < batch.num_rows()).then(|| batch.slice(rows, batch.num_rows() - rows));
        let (source, layout, first_row) = (self.source.clone(), self.layout.clone(), self.rows);
        self.rows += rows as u64;
        Ok(Some(Box::new(Slice { source, layout, batch: batch.slice(0, rows), first_row, size })))
    }

    fn consumed(&self) -> u64 {
        0
    }
}

struct Slice {
    source: Arc<Source>,
    layout: Arc<Layout>,
    batch: RecordBatch,
    first_row: u64,
    size: usize,
}

impl Piece for Slice {
    fn size(&self) -> usize {
        self.size
    }

    fn parse(self: Box<Self>, parsed: &mut Parsed) -> Result<(), Error> {
        rows::parse(&self.source, &self.layout, [Ok(self.batch)].into_iter(), self.first_row, parsed)
    }
}

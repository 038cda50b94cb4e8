//! A result that is made as it is written, so that it need never be in memory as a whole.

use std::sync::Arc;

use crate::{Context, Outcome, Product, Result, Table};

/// Does the work, and gives each part of the result to a function, in order.
pub type StreamParts<T> = Arc<dyn Fn(&Context, &mut dyn FnMut(T) -> Result<()>) -> Result<()> + Send + Sync>;

/// What is still to be made of an [`Outcome`]. Only a front that sets [`Context::streams`] meets one.
#[derive(Clone)]
pub enum Stream {
    /// The rows of its table, which so far has only columns.
    Rows(StreamParts<Table>),
    /// The contents of the product that takes the table's place.
    Product(Product, StreamParts<Vec<u8>>),
}

impl std::fmt::Debug for Stream {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Stream")
    }
}

impl Outcome {
    /// Leaves `stream` to a front that streams, and for any other gathers it now.
    pub(crate) fn with_stream(mut self, stream: Stream, context: &Context) -> Result<Self> {
        match stream {
            _ if context.streams => self.stream = Some(stream),
            Stream::Rows(parts) => {
                let (mut kept, mut room) = (Vec::new(), context.rows_shown.unwrap_or(usize::MAX));
                parts(context, &mut |part| {
                    if room == 0 {
                        self.unmade_rows += part.rows();
                    } else {
                        room = room.saturating_sub(part.rows());
                        kept.push(part);
                    }
                    Ok(())
                })?;
                self.table = self.table.followed_by(kept);
            }
            Stream::Product(product, parts) => {
                let mut bytes = Vec::new();
                parts(context, &mut |part| {
                    bytes.extend(part);
                    Ok(())
                })?;
                self.products.push((product, bytes));
            }
        }
        Ok(self)
    }
}

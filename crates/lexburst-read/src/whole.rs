//! Files that are not documents, read whole: models, and the examples that they learn from.

use std::sync::Arc;

use crate::source::{Run, Source};
use crate::{Error, Input, ReadOptions, formats, walk};

/// The name and the text of each file among `inputs`, unpacked and decoded, with `\n` for every line end.
pub fn read_texts(inputs: &[Input], options: &ReadOptions) -> Result<Vec<(String, String)>, Error> {
    let read = |source: Source| {
        let path = source.path();
        let chunk = formats::open_table(Arc::new(source), None)?.cut_rest()?;
        Ok((path, chunk.into_text().map_err(Error::Line)?))
    };
    walk::sources(inputs, &Run::new(options)?)?.into_iter().map(read).collect()
}

//! A field's values as the files have them.

use super::View;
use crate::Error;
use crate::strings::Strings;

/// A field that has not been typed, so that an initial `Y` or a surname `Na` stays what it is.
pub struct WrittenField<'a> {
    view: &'a View,
    values: Strings,
    /// The document of each value in the index, in order.
    sources: Vec<u32>,
}

impl WrittenField<'_> {
    /// A document's values, in their order.
    pub fn of(&self, document: u32) -> impl Iterator<Item = &str> {
        let source = self.view.source(document);
        let [start, end] =
            [source, source + 1].map(|next| self.sources.partition_point(|&own| own < next) as u32);
        (start..end).map(|value| self.values.get(value))
    }
}

impl View {
    /// One of [`crate::Index::fields`], as it is written.
    pub fn written_field(&self, name: &str) -> Result<WrittenField<'_>, Error> {
        let mut field = WrittenField { view: self, values: Strings::default(), sources: Vec::new() };
        for (first_document, shard) in self.index().numbered_shards() {
            shard.field_values(name, |document, value, _| {
                field.values.push(value);
                field.sources.push(first_document + document);
            })?;
        }
        Ok(field)
    }
}

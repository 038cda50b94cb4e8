//! The fields of a chunk's documents, as the bytes of their sections.

use foldhash::HashMap;
use lexburst_read::{Cell, Document};

use crate::shard::layout::{ID_FIELD, ValueHeader};

#[derive(Default)]
pub(super) struct Fields<'a> {
    /// In order of first use.
    pub sections: Vec<(&'a str, Vec<u8>)>,
    places: HashMap<&'a str, usize>,
    /// The place of the field after the last, which as a rule is the next.
    likely: usize,
}

impl<'a> Fields<'a> {
    /// Adds the document with this `number` in its shard.
    pub fn add(&mut self, number: u32, document: &'a Document) {
        self.likely = 0;
        self.add_values(ID_FIELD, number, std::slice::from_ref(&document.id), false);
        for (name, cell) in &document.fields {
            self.add_values(name, number, cell.values(), matches!(cell, Cell::List(_)));
        }
    }

    #[inline]
    fn add_values(&mut self, name: &'a str, document: u32, values: &[String], in_list: bool) {
        let is_named = |(known, _): &(&str, _)| std::ptr::eq(*known, name) || *known == name;
        let place = match self.sections.get(self.likely).is_some_and(is_named) {
            true => self.likely,
            false => *self.places.entry(name).or_insert_with(|| {
                self.sections.push((name, Vec::new()));
                self.sections.len() - 1
            }),
        };
        self.likely = place + 1;
        let (_, section) = &mut self.sections[place];
        for value in values {
            let header = ValueHeader { document, bytes: value.len() as u32, in_list: in_list.into() };
            section.extend_from_slice(bytemuck::bytes_of(&header));
            section.extend_from_slice(value.as_bytes());
        }
    }
}

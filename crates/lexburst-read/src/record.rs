//! Named values to a [`Document`], by the same rules for every format.

use std::sync::Arc;

use foldhash::HashMap;

use crate::layout::{Layout, REFERENCE};
use crate::limits::FIELDS;
use crate::notes::Note;
use crate::source::Source;
use crate::stream::unify_line_ends;
use crate::table::list_in;
use crate::{Cause, Cell, Document, boilerplate, field_name};

/// What becomes of the values under one name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The numbered part of the text.
    Text(usize),
    Id,
    /// The numbered field.
    Field(usize),
}

const FILE: usize = 0;
const FOLDER: usize = 1;

/// Builds the documents of one piece of a file. It makes its own copies of the names, so that threads do
/// not contend for their reference counts.
pub struct RecordBuilder<'a> {
    source: &'a Source,
    layout: &'a Layout,
    roles: HashMap<Box<str>, Role>,
    numbers: HashMap<Arc<str>, usize>,
    /// Each field's name, and where in `fields` it last was.
    names: Vec<(Arc<str>, usize)>,
    /// How many of those came before this record. A name costs memory even if it has no value.
    older_names: usize,
    id: String,
    texts: Vec<String>,
    fields: Vec<(Arc<str>, Cell)>,
    empty: u64,
    stripped: u64,
    replaced: u64,
}

impl<'a> RecordBuilder<'a> {
    pub fn new(source: &'a Source, layout: &'a Layout) -> Self {
        RecordBuilder {
            source,
            layout,
            roles: HashMap::default(),
            numbers: HashMap::default(),
            names: vec![("file".into(), 0), ("folder".into(), 0)],
            older_names: FOLDER + 1,
            id: String::new(),
            texts: vec![String::new(); layout.text.len()],
            fields: Vec::new(),
            empty: 0,
            stripped: 0,
            replaced: 0,
        }
    }

    /// The role of a name as the file writes it.
    pub fn role(&mut self, written: &str) -> Role {
        if let Some(&role) = self.roles.get(written) {
            return role;
        }
        let name = field_name(written);
        let role = match (self.layout.text.iter().position(|text| *text == name), name.as_str()) {
            (Some(part), _) => Role::Text(part),
            _ if Some(&name) == self.layout.id.as_ref() => Role::Id,
            _ if self.layout.id.is_none() => self.field(&name),
            (_, "file") => Role::Field(FILE),
            (_, "folder") => Role::Field(FOLDER),
            // Another field has taken this one's usual place, and its name with it.
            (_, "id" | "text") => self.field(&format!("record_{name}")),
            _ => self.field(&name),
        };
        self.roles.insert(written.into(), role);
        role
    }

    fn field(&mut self, name: &str) -> Role {
        Role::Field(*self.numbers.entry(name.into()).or_insert_with_key(|name| {
            self.names.push((name.clone(), 0));
            self.names.len() - 1
        }))
    }

    /// The names of the fields met so far, in order. Under the default layout, that is all of them.
    pub fn names_met(&self) -> impl Iterator<Item = &Arc<str>> {
        self.names[FOLDER + 1..].iter().map(|(name, _)| name)
    }

    fn cell(&mut self, number: usize) -> Option<&mut Cell> {
        let (name, at) = &self.names[number];
        self.fields.get_mut(*at).filter(|(found, _)| Arc::ptr_eq(found, name)).map(|(_, cell)| cell)
    }

    /// Adds a value to the record. Several under one name make a list, or lines of the text.
    pub fn put(&mut self, role: Role, value: impl AsRef<str> + Into<String>, is_in_list: bool) {
        let trimmed = value.as_ref().trim();
        match role {
            _ if trimmed.is_empty() => {}
            Role::Text(part) if self.texts[part].is_empty() => self.texts[part] = value.into(),
            Role::Text(part) => self.texts[part].extend(["\n", value.as_ref()]),
            Role::Id if self.id.is_empty() => self.id = trimmed.to_owned(),
            Role::Id => self.id.extend([" ", trimmed]),
            Role::Field(number) => self.put_field(number, trimmed.to_owned(), is_in_list),
        }
    }

    /// Adds a table's cell, in which a field's value may be written as a list.
    pub fn put_cell(&mut self, role: Role, cell: impl AsRef<str> + Into<String>) {
        match matches!(role, Role::Field(_)).then(|| list_in(cell.as_ref())).flatten() {
            Some(items) => items.into_iter().for_each(|item| self.put(role, item, true)),
            None => self.put(role, cell, false),
        }
    }

    /// Adds a value under a name.
    pub fn put_named(&mut self, name: &str, value: &str) {
        let role = self.role(name);
        self.put(role, value, false);
    }

    fn put_field(&mut self, number: usize, value: String, is_in_list: bool) {
        match self.cell(number) {
            Some(Cell::List(values)) => values.push(value),
            Some(cell) => *cell = Cell::List(vec![cell.values()[0].clone(), value]),
            None => {
                let cell = if is_in_list { Cell::List(vec![value]) } else { Cell::One(value) };
                self.names[number].1 = self.fields.len();
                self.fields.push((self.names[number].0.clone(), cell));
            }
        }
    }

    /// Counts the record, if broken characters in it were replaced.
    pub fn count_replaced(&mut self, is_replaced: bool) {
        self.replaced += u64::from(is_replaced);
    }

    pub fn check_size(&self) -> Result<(), Cause> {
        let fields = self.fields.len().max(self.names.len() - self.older_names);
        if fields > FIELDS { Err(Cause::TooManyFields) } else { Ok(()) }
    }

    /// Forgets the record so far.
    pub fn clear(&mut self) {
        self.id.clear();
        self.texts.iter_mut().for_each(String::clear);
        self.fields.clear();
        self.older_names = self.names.len();
    }

    /// Ends a record that is no document, and gives its fields.
    pub fn take_fields(&mut self) -> Vec<(Arc<str>, Cell)> {
        self.older_names = self.names.len();
        let next = Vec::with_capacity(self.fields.len());
        std::mem::replace(&mut self.fields, next)
    }

    /// Ends the record, which is the file's `row`th, counted from 1.
    pub fn finish_row(&mut self, row: u64) -> Document {
        let mut text = std::mem::take(&mut self.texts[0]);
        // A reference's title also names it.
        if self.layout.text == REFERENCE && self.source.run.options.text_field.is_empty() {
            let title = self.field(REFERENCE[0]);
            self.put(title, &*text, false);
        }
        for part in self.texts[1..].iter_mut().filter(|part| !part.is_empty()) {
            text.extend([if text.is_empty() { "" } else { "\n\n" }, part]);
            part.clear();
        }
        // An escape can hide a carriage return from the stream.
        if memchr::memchr(b'\r', text.as_bytes()).is_some() {
            let mut bytes = text.into_bytes();
            unify_line_ends(&mut bytes, 0);
            text = String::from_utf8(bytes).expect("only ASCII was changed");
        }
        let mut id = std::mem::take(&mut self.id);
        if id.is_empty() {
            id = self.source.row_id(row);
        }
        if let Some(sheet) = &self.source.sheet
            && let Role::Field(number) = self.role("sheet")
            && self.cell(number).is_none()
        {
            self.put_field(number, sheet.clone(), false);
        }
        self.finish(id, text)
    }

    /// Ends the record with this id and text.
    pub fn finish(&mut self, id: String, mut text: String) -> Document {
        for (number, value) in [(FILE, self.source.file.as_str()), (FOLDER, self.source.folder())] {
            if self.cell(number).is_none() {
                self.put_field(number, value.to_owned(), false);
            }
        }
        if !self.source.run.options.keep_boilerplate
            && let Some(book) = boilerplate::without_gutenberg(&text)
        {
            text = book;
            self.stripped += 1;
        }
        self.empty += u64::from(text.trim_start().is_empty());
        Document { id, text, fields: self.take_fields(), tokens: None, annotations: None }
    }

    /// Reports what was counted along the way.
    pub fn close(self) {
        self.source.note(Note::NoText, self.empty);
        self.source.note(Note::Boilerplate, self.stripped);
        self.source.note(Note::Replaced, self.replaced);
    }
}

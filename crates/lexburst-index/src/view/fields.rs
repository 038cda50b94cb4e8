//! The fields of a view's documents, and the groups and units that they define.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use lexburst_read::field_name;
use lexburst_read::values::{self, Column, DateOrder, Kind, Value};

use super::View;
use crate::shard::layout::ID_FIELD;
use crate::strings::Strings;
use crate::wording::{counted, suggestions};
use crate::{Error, Field, Index};

pub(super) const PARENT_FIELD: &str = "parent";
pub(super) const SEGMENT_FIELD: &str = "segment";

type Key = (String, Option<Kind>);

/// The fields that have been typed so far, by name and by any kind that was demanded of them.
pub(super) struct Cache {
    pub date_order: Option<DateOrder>,
    pub loaded: Mutex<HashMap<Key, Arc<Field>>>,
}

impl Cache {
    pub fn get(&self, index: &Index, typed_name: &str, demanded: Option<Kind>) -> Result<Arc<Field>, Error> {
        let key = (field_name(typed_name), demanded);
        let loaded = || self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(field) = loaded().get(&key) {
            return Ok(field.clone());
        }
        let known = index.fields();
        if !known.contains(&key.0.as_str()) {
            let near = suggestions(&key.0, known.into_iter().map(str::to_owned));
            return Err(Error::UnknownField { field: typed_name.to_owned(), near });
        }
        let field = Arc::new(Field::load(index, &key.0, self.date_order, demanded)?);
        loaded().insert(key, field.clone());
        Ok(field)
    }
}

/// A field, looked up by the documents of a view.
pub struct ViewField<'a> {
    view: &'a View,
    field: Arc<Field>,
    /// Whether the field has a row for each document of the view, and not of the index.
    is_own: bool,
}

impl ViewField<'_> {
    /// A document's values, as places in [`Field::values`].
    pub fn codes(&self, document: u32) -> &[u32] {
        self.field.codes(if self.is_own { document } else { self.view.source(document) })
    }

    /// A document's values: none if it lacks the field, and several only in a list.
    pub fn of(&self, document: u32) -> impl Iterator<Item = &Value> {
        self.codes(document).iter().map(|&code| &self.field.values()[code as usize])
    }

    /// The documents that have a value. Those that have none are counted in a note.
    pub fn present(&self, notes: &mut Vec<String>) -> Vec<u32> {
        let present: Vec<u32> =
            (0..self.view.documents()).filter(|&document| !self.codes(document).is_empty()).collect();
        self.add_notes(self.view.documents() as usize - present.len(), notes);
        present
    }

    /// Tells of the `documents` that lack the field, and of anything surprising in how it was typed.
    pub(super) fn add_notes(&self, documents: usize, notes: &mut Vec<String>) {
        let (lacking, name) = (counted(documents, "document"), self.name());
        let note = match self.is_list() {
            true => format!("`{name}` is empty in {lacking}, which no group holds"),
            false => format!("left out {lacking} with no `{name}`"),
        };
        let typing = self.column.note.as_ref().map(|note| format!("in the field `{name}`: {note}"));
        for note in typing.into_iter().chain((documents > 0).then_some(note)) {
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
    }
}

impl std::ops::Deref for ViewField<'_> {
    type Target = Field;

    fn deref(&self) -> &Field {
        &self.field
    }
}

/// The documents that share a value of a field.
#[derive(Clone, Debug)]
pub struct Group {
    /// The value.
    pub value: Value,
    /// The documents, in order.
    pub documents: Vec<u32>,
}

/// Which documents belong together, as one speaker, author or book.
#[derive(Clone, Debug, PartialEq)]
pub struct Units {
    /// How many units there are.
    pub count: u32,
    /// The unit of each document. Units are numbered in order of their first documents.
    pub of_document: Vec<u32>,
}

impl View {
    /// A field, by its name in any letter case. A segment has the fields of its document, `parent`
    /// (that document's id), `segment` (its own number there, from 1) and the id `parent#segment`.
    pub fn field(&self, name: &str) -> Result<ViewField<'_>, Error> {
        match field_name(name).as_str() {
            SEGMENT_FIELD if self.is_segmented() => self.segment_numbers(),
            PARENT_FIELD if self.is_segmented() => self.stored_field(ID_FIELD, None),
            ID_FIELD if self.is_segmented() => self.segment_ids(),
            _ => self.stored_field(name, None),
        }
    }

    /// A field whose values must be dates, but for a few that then count as missing. Bare years are dates.
    pub fn date_field(&self, name: &str) -> Result<ViewField<'_>, Error> {
        self.stored_field(name, Some(Kind::Date))
    }

    /// A function that gives a document's id.
    pub fn labels(&self) -> Result<impl Fn(u32) -> String + Sync, Error> {
        // Ids are shown as they are written, which spares the time to type and sort them.
        let mut ids = Strings::default();
        for (first_document, shard) in self.index().numbered_shards() {
            shard.field_values(ID_FIELD, |document, id, _| {
                if (first_document + document) as usize == ids.len() {
                    ids.push(id);
                }
            })?;
        }
        Ok(move |document| {
            let source = self.source(document);
            let id = if (source as usize) < ids.len() { ids.get(source) } else { "" }.to_owned();
            match self.spans[document as usize].segment {
                0 => id,
                segment => format!("{id}#{segment}"),
            }
        })
    }

    /// The groups of a field, in order of value. With a list, a document is in each group that it names.
    pub fn groups(&self, name: &str, notes: &mut Vec<String>) -> Result<Vec<Group>, Error> {
        let field = self.field(name)?;
        let mut members = vec![Vec::new(); field.values().len()];
        for document in field.present(notes) {
            for &code in field.codes(document) {
                let group = &mut members[code as usize];
                if group.last() != Some(&document) {
                    group.push(document);
                }
            }
        }
        let groups = field.values().iter().zip(members).filter(|(_, documents)| !documents.is_empty());
        Ok(groups.map(|(value, documents)| Group { value: value.clone(), documents }).collect())
    }

    /// The field that defines the units, if one was given.
    pub fn unit_field(&self) -> Option<&str> {
        self.shared.unit.as_deref()
    }

    /// The units that are taken to be independent: by default documents, with their segments together.
    pub fn units(&self) -> Result<Units, Error> {
        let field = self.unit_field().map(|name| self.field(name)).transpose()?;
        if field.is_none() && self.spans.is_sorted_by(|a, b| a.source < b.source) {
            return Ok(Units { count: self.documents(), of_document: (0..self.documents()).collect() });
        }
        let mut numbers: HashMap<Result<u32, u32>, u32> = HashMap::default();
        let unit = |document| {
            let key = field
                .as_ref()
                .and_then(|field| field.codes(document).first().copied())
                .ok_or(self.source(document));
            let next = numbers.len() as u32;
            *numbers.entry(key).or_insert(next)
        };
        let of_document = (0..self.documents()).map(unit).collect();
        Ok(Units { count: numbers.len() as u32, of_document })
    }

    /// Leaves out the documents that belong to no unit.
    pub(super) fn with_units(self, notes: &mut Vec<String>) -> Result<Self, Error> {
        let Some(name) = self.unit_field() else { return Ok(self) };
        self.keeping_by(name, |view| {
            let field = view.field(name)?;
            if (0..view.documents()).any(|document| field.codes(document).len() > 1) {
                return Err(Error::SeveralUnits(field.name().to_owned()));
            }
            Ok(field.present(notes))
        })
    }

    /// The documents that `choose` picks by a field, and all those of any corpus beside the first that
    /// has no such field: a reference corpus need not be described as the user's own is.
    pub(super) fn keeping_by(
        &self,
        field: &str,
        choose: impl FnOnce(&Self) -> Result<Vec<u32>, Error>,
    ) -> Result<Self, Error> {
        let described = self.index().corpora_with(&field_name(field));
        let is_exempt = |corpus| corpus > 0 && described.contains(&0) && !described.contains(&corpus);
        let (mut kept, asked): (Vec<u32>, Vec<u32>) =
            (0..self.documents()).partition(|&document| is_exempt(self.corpus(document)));
        kept.extend(choose(&self.subset(&asked))?.into_iter().map(|place| asked[place as usize]));
        kept.sort();
        Ok(self.subset(&kept))
    }

    pub(super) fn stored_field(&self, name: &str, demanded: Option<Kind>) -> Result<ViewField<'_>, Error> {
        Ok(ViewField {
            view: self,
            field: self.shared.fields.get(self.index(), name, demanded)?,
            is_own: false,
        })
    }

    fn segment_ids(&self) -> Result<ViewField<'_>, Error> {
        let column = Column::new(
            Kind::Text,
            (0..self.documents()).map(self.labels()?).map(|id| Some(Value::Text(id))),
        );
        let field =
            Field::new(ID_FIELD, column, false, self.spans.len(), (0..self.documents()).zip(0..).collect());
        Ok(ViewField { view: self, field: Arc::new(field), is_own: true })
    }

    fn segment_numbers(&self) -> Result<ViewField<'_>, Error> {
        let most = self.spans.iter().map(|span| span.segment).max().unwrap_or(0);
        let numbers: Vec<String> = (1..=most.max(1)).map(|number| number.to_string()).collect();
        let column = values::type_column(&Vec::from_iter(numbers.iter().map(String::as_str)), None)
            .map_err(|cause| Error::Value { field: SEGMENT_FIELD.to_owned(), cause })?;
        let cells =
            (0..).zip(self.spans.iter()).map(|(document, span)| (document, span.segment.saturating_sub(1)));
        let field = Field::new(SEGMENT_FIELD, column, false, self.spans.len(), cells.collect());
        Ok(ViewField { view: self, field: Arc::new(field), is_own: true })
    }
}

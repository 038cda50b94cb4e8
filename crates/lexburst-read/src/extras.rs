//! Fields that the files themselves do not give: from ids, from a table, and by splitting cells.

mod list;
mod meta;
mod pattern;

use std::sync::Arc;

pub use pattern::IdPattern;

use crate::{Annotator, Cell, Document, Error, Input};

/// What is done to each document's fields after it is read, in the order of these fields.
pub struct Extras {
    pattern: Option<pattern::Matcher>,
    meta: Option<meta::Meta>,
    lists: Vec<list::Splitter>,
    annotator: Option<Annotator>,
}

impl Extras {
    /// Takes fields from each id by `pattern`; joins the table `meta` on the field that comes with it;
    /// and splits the fields named in `lists` at `;` and `|`, or as in `tags=,` at another separator.
    pub fn new(
        pattern: Option<&IdPattern>,
        meta: Option<(&Input, &str)>,
        lists: &[String],
    ) -> Result<Self, Error> {
        Ok(Self {
            pattern: pattern.cloned().map(pattern::Matcher::new),
            meta: meta.map(|(table, key)| meta::Meta::read(table, key)).transpose()?,
            lists: lists.iter().map(|written| list::Splitter::new(written)).collect(),
            annotator: None,
        })
    }

    /// Also annotates each document's text.
    pub fn annotating(self, annotator: Option<Annotator>) -> Self {
        Self { annotator, ..self }
    }

    pub(crate) fn apply(&self, document: &mut Document) {
        self.pattern.iter().for_each(|pattern| pattern.apply(document));
        self.meta.iter().for_each(|meta| meta.apply(document));
        self.lists.iter().for_each(|list| list.apply(document));
        document.annotations = self.annotator.as_ref().map(|annotate| annotate(document).into());
    }

    pub(crate) fn notes(&self) -> impl Iterator<Item = String> {
        self.pattern
            .iter()
            .flat_map(pattern::Matcher::note)
            .chain(self.meta.iter().flat_map(meta::Meta::notes))
            .chain(self.lists.iter().flat_map(list::Splitter::note))
    }
}

/// Gives a document a field, and says whether that replaced another value.
fn set_field(document: &mut Document, name: &Arc<str>, cell: Cell) -> bool {
    match document.fields.iter_mut().find(|(own, _)| own == name) {
        Some((_, own)) => std::mem::replace(own, cell) != *own,
        None => {
            document.fields.push((name.clone(), cell));
            false
        }
    }
}

/// Counts documents from any thread, and remembers the first in order of text.
#[derive(Default)]
struct Tally(std::sync::Mutex<(u64, Option<String>)>);

impl Tally {
    fn add(&self, id: &str) {
        let (count, first) = &mut *self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        *count += 1;
        if first.as_deref().is_none_or(|first| id < first) {
            *first = Some(id.to_owned());
        }
    }

    /// As in "2 documents, such as `a`".
    fn describe(&self, noun: &str) -> Option<String> {
        match &*self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner) {
            (1, Some(only)) => Some(format!("1 {noun}, `{only}`")),
            (count, first) => Some(format!("{count} {noun}s, such as `{}`", first.as_ref()?)),
        }
    }
}

//! The last few views of a corpus, so that one question after another pays for its view once.

use std::sync::{Arc, Mutex, PoisonError};

use lexburst_index::{Index, Selection, TermRules, View};

use crate::{Context, Error, Result};

pub(crate) const MOST_VIEWS: usize = 4;

#[derive(Clone)]
struct Kept {
    /// The selection and the rules, in full.
    key: String,
    view: View,
    notes: Vec<String>,
}

/// From the least recently used.
#[derive(Clone, Default)]
pub(crate) struct KeptViews(Arc<Mutex<Vec<Kept>>>);

impl KeptViews {
    /// A view of `index`, which must be the same at every call. One with no documents is an error.
    pub fn get(
        &self,
        index: &Index,
        selection: &Selection,
        rules: &TermRules,
        context: &Context,
    ) -> Result<View> {
        let views = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // The least count only matters to n-grams, whose views are too large to keep.
        let key = format!("{selection:?} {:?}", TermRules { min_count: 0, ..rules.clone() });
        let earlier = views().iter().find(|kept| kept.key == key).cloned();
        let kept = match earlier {
            Some(kept) => kept,
            None => {
                let mut notes = Vec::new();
                let made = View::new(index, selection, rules, context.progress, &mut notes);
                notes.iter().for_each(|note| context.note(note));
                Kept { key, view: made?, notes }
            }
        };
        kept.notes.iter().for_each(|note| context.note(note));
        let view = kept.view.clone();
        if view.documents() == 0 {
            let is_empty = index.documents() == 0;
            let cause =
                if is_empty { "the corpus has no documents" } else { "no document meets the conditions" };
            return Err(Error::Unsuitable(cause.into()));
        }
        if rules.ngrams.single_words() {
            let mut views = views();
            views.retain(|other| other.key != kept.key);
            let surplus = (views.len() + 1).saturating_sub(MOST_VIEWS);
            views.drain(..surplus);
            views.push(kept);
        }
        Ok(view)
    }
}

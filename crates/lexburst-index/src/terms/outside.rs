//! The terms of a text that is not in the corpus, such as a question put to it.

use super::slot::Slot;
use crate::View;

/// A text as a view reads it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OutsideText {
    /// The term of each occurrence, in order.
    pub terms: Vec<u32>,
    /// Its words that the index lacks, unless they are stopped.
    pub unknown: Vec<String>,
    /// How many of its words are stopped.
    pub stopped: usize,
}

impl View {
    /// Reads any text as if it were a document, save that no filter on tags applies.
    pub fn read_outside(&self, text: &str) -> OutsideText {
        let items = &self.shared.items;
        let mut read = OutsideText::default();
        // No term reaches across a word that the index lacks.
        let mut runs = vec![Vec::new()];
        for word in items.spelling.words(text) {
            let item = items.word(&word.text);
            let stopped = items.stop.has_word(&word.text)
                || items.stop.has_term(item.map_or(&word.text, |item| items.names.get(item)));
            read.stopped += usize::from(stopped);
            if let Some((item, run)) = item.zip(runs.last_mut()) {
                run.push(Slot::of(item).stopped_if(stopped).after_barrier_if(word.after_barrier));
            } else {
                read.unknown.extend((!stopped).then_some(word.text));
                runs.push(Vec::new());
            }
        }
        for mut run in runs {
            items.apply_map(&mut run);
            self.vocabulary().occurrences(&run, |found| read.terms.push(found.term));
        }
        read
    }
}

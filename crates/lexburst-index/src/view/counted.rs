//! A view of terms that were counted elsewhere.

use std::sync::Arc;

use super::{Span, View};
use crate::Vocabulary;

/// What stands in for the text of a view's documents.
#[derive(Clone, Debug, Default)]
pub struct CountedTerms<'a> {
    /// The text of each term, in order.
    pub names: Vec<&'a str>,
    /// As [`Vocabulary::named`].
    pub named: Vec<u32>,
    /// Those of them for which [`Vocabulary::is_only_named`] holds, in order.
    pub only_named: Vec<u32>,
    /// The length of each document of the index.
    pub lengths: Vec<u32>,
    /// The terms of each document of the index, with their counts.
    pub bags: Vec<Vec<(u32, u32)>>,
}

impl View {
    /// These documents, with their fields, but with other lengths and terms. The positions of those are
    /// unknown, and all read as 1.
    pub fn with_counted(&self, terms: CountedTerms) -> Self {
        let span = |span: &Span| Span { length: terms.lengths[span.source as usize], ..*span };
        let spans = Arc::new(self.spans.iter().map(span).collect());
        Self { spans, vocabulary: Arc::new(Vocabulary::counted(terms)), ..self.clone() }
    }
}

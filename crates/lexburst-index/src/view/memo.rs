//! What an analysis works out of a view and wants again at its next run.

use std::any::Any;
use std::sync::{Arc, PoisonError};

use super::{Span, View};
use crate::Vocabulary;

/// A value, with the terms and the documents that it is about.
pub(super) struct Memo(Arc<Vocabulary>, Arc<Vec<Span>>, Arc<dyn Any + Send + Sync>);

impl View {
    /// A value that lasts as long as the view and its clones, and starts as its default.
    ///
    /// Views that were made from one another have room for one between them, so it may start afresh.
    pub fn memo<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let mut memo = self.shared.memo.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(Memo(vocabulary, spans, value)) = &*memo
            && Arc::ptr_eq(vocabulary, &self.vocabulary)
            && Arc::ptr_eq(spans, &self.spans)
            && let Ok(value) = value.clone().downcast()
        {
            return value;
        }
        let value = Arc::<T>::default();
        *memo = Some(Memo(self.vocabulary.clone(), self.spans.clone(), value.clone()));
        value
    }
}

//! Engines that outlast a search, so that later ones on an open corpus make no pass over its tokens.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use lexburst_index::View;
use lexburst_stats::retrieval::Scored;

use super::engine::{Engine, Model};
use super::queries::{Query, terms_of};
use crate::kept_views::MOST_VIEWS;
use crate::{Context, Result};

/// Gathering every term takes as long as several passes for a few, so it waits for this search.
const SEARCHES_TO_KEEP: usize = 3;
/// The size of an engine is judged from one document in so many.
const SAMPLE_STEP: usize = 97;

/// A model, with the parameters of BM25.
type Scoring = (Model, (f64, f64));

#[derive(Default)]
struct Kept {
    /// About how much an engine of every term takes.
    bytes: OnceLock<u64>,
    /// From the least recently used.
    engines: Mutex<Vec<(Scoring, Arc<Engine>)>>,
    /// The latest scoring that had no engine, and how many searches in a row it has had.
    unkept: Mutex<Option<(Scoring, usize)>>,
}

/// An engine that can answer `queries`, and any others if the view is searched often and has room for it.
pub(super) fn engine(
    scoring @ (model, bm25): Scoring,
    queries: &[Query],
    view: &View,
    context: &Context,
) -> Result<Arc<Engine>> {
    let kept = view.memo::<Kept>();
    if let Some(engine) = kept.find(scoring) {
        return Ok(engine);
    }
    // The gap model would have to be fitted to every term.
    let is_worth_keeping = model.reads_every_term()
        || (model != Model::Gap && kept.count(scoring) >= SEARCHES_TO_KEEP && !view.has_stored_postings());
    let room = if is_worth_keeping { kept.room(view, context)? } else { 0 };
    let engine = Arc::new(Engine::new(model, bm25, (room == 0).then_some(queries), view, context)?);
    if room > 0 {
        *lock(&kept.unkept) = None;
        let mut engines = lock(&kept.engines);
        engines.retain(|(other, _)| *other != scoring);
        engines.push((scoring, engine.clone()));
        let surplus = engines.len().saturating_sub(room);
        engines.drain(..surplus);
    }
    Ok(engine)
}

impl Kept {
    fn find(&self, scoring: Scoring) -> Option<Arc<Engine>> {
        let mut engines = lock(&self.engines);
        let place = engines.iter().position(|(other, _)| *other == scoring)?;
        engines[place..].rotate_left(1);
        engines.last().map(|(_, engine)| engine.clone())
    }

    /// Counts a search, and gives how many in a row have had this scoring.
    fn count(&self, scoring: Scoring) -> usize {
        let mut unkept = lock(&self.unkept);
        let before = unkept.filter(|(other, _)| *other == scoring).map_or(0, |(_, searches)| searches);
        unkept.insert((scoring, before + 1)).1
    }

    /// How many engines fit in one view's share of the memory.
    fn room(&self, view: &View, context: &Context) -> Result<usize> {
        let bytes = match self.bytes.get() {
            Some(&bytes) => bytes,
            None => estimated_bytes(view).map(|bytes| *self.bytes.get_or_init(|| bytes))?,
        };
        Ok((context.memory.0.0 / MOST_VIEWS as u64 / bytes.max(1)) as usize)
    }
}

fn estimated_bytes(view: &View) -> Result<u64> {
    /// Each term's list is in a few runs, and each run has room to spare.
    const TERM_BYTES: usize = 320;
    let (mut pairs, mut tokens) = (1.0, 1.0);
    for document in (0..view.documents()).step_by(SAMPLE_STEP) {
        pairs += terms_of(view, document)?.len() as f64;
        tokens += f64::from(view.length(document));
    }
    let pairs = (pairs / tokens * view.tokens() as f64) as u64;
    Ok(pairs * size_of::<Scored>() as u64 + (view.vocabulary().len() * TERM_BYTES) as u64)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

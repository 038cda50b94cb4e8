//! What a front provides to the work that it starts.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lexburst_index::{Memory, Progress, Silent, Size};
use lexburst_plot::Figure;

use crate::{Error, Files, LocalFiles, Product, Result};

/// The surroundings of one run. A clone shares its notes.
#[derive(Clone)]
pub struct Context<'a> {
    /// Shows progress, and may cancel.
    pub progress: &'a dyn Progress,
    /// Resolves the files that options name.
    pub files: &'a dyn Files,
    /// The seed of every random choice.
    pub seed: u64,
    /// How much memory the work may use.
    pub memory: Memory,
    /// Whether the outcome should have a figure.
    pub wants_figure: bool,
    /// Which of the analysis's products are wanted.
    pub products: &'a [Product],
    /// If only so many rows of each group will be shown, an analysis whose rows are costly may leave
    /// the others unmade.
    pub rows_shown: Option<usize>,
    /// Whether the front can write a [`crate::Stream`], so that a large result need not be held.
    pub streams: bool,
    /// What the user should be told. A run that succeeds moves these to its outcome; after one that
    /// fails they often explain why.
    pub notes: Arc<Mutex<Vec<String>>>,
}

impl Default for Context<'_> {
    fn default() -> Self {
        Self {
            progress: &Silent,
            files: &LocalFiles,
            seed: Self::DEFAULT_SEED,
            memory: Memory::default(),
            wants_figure: false,
            products: &[],
            rows_shown: None,
            streams: false,
            notes: Arc::default(),
        }
    }
}

impl Context<'_> {
    /// The seed unless another is given.
    pub const DEFAULT_SEED: u64 = 1;

    /// Adds a note, unless it is there already.
    pub fn note(&self, note: impl Into<String>) {
        let (mut notes, note) = (self.lock_notes(), note.into());
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// Runs something that adds notes to a list.
    pub fn noting<T>(&self, work: impl FnOnce(&mut Vec<String>) -> T) -> T {
        let mut notes = Vec::new();
        let result = work(&mut notes);
        notes.into_iter().for_each(|note| self.note(note));
        result
    }

    /// The notes so far.
    pub fn notes_so_far(&self) -> Vec<String> {
        self.lock_notes().clone()
    }

    /// Removes and returns the notes so far.
    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.lock_notes())
    }

    /// Refuses a job whose `parts`, such as "the distances between 9 documents", need more `bytes` than the budget.
    pub(crate) fn afford(&self, bytes: u64, parts: &str, remedy: &str) -> Result<()> {
        if bytes <= self.memory.0.0 {
            return Ok(());
        }
        let needed = Size(bytes.next_multiple_of(10u64.pow(bytes.ilog10().saturating_sub(1))));
        Err(Error::Unsuitable(format!(
            "{parts} need {needed}, and --memory is {}; raise that, or {remedy}",
            self.memory
        )))
    }

    /// Draws a figure only if one is wanted.
    pub(crate) fn figure(&self, draw: impl FnOnce() -> Result<Figure>) -> Result<Option<Figure>> {
        self.wants_figure.then(draw).transpose()
    }

    fn lock_notes(&self) -> MutexGuard<'_, Vec<String>> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

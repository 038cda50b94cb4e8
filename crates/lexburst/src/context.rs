//! What a front provides to the work that it starts.

use std::sync::{Mutex, MutexGuard, PoisonError};

use lexburst_index::{Memory, Progress, Silent};
use lexburst_plot::Figure;

use crate::{Files, LocalFiles, Product, Result};

/// The surroundings of one run.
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
    /// What the user should be told. A run that succeeds moves these to its outcome; after one that
    /// fails they often explain why.
    pub notes: Mutex<Vec<String>>,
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
            notes: Mutex::default(),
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

    /// Draws a figure only if one is wanted.
    pub(crate) fn figure(&self, draw: impl FnOnce() -> Result<Figure>) -> Result<Option<Figure>> {
        self.wants_figure.then(draw).transpose()
    }

    fn lock_notes(&self) -> MutexGuard<'_, Vec<String>> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

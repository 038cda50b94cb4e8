//! The screenful of an outcome that a terminal or a notebook shows.

use lexburst::{Column, Outcome, Table};

use super::cells_for_reading;

pub(crate) const SCREEN_ROWS: usize = 25;
const GROUP_ROWS: usize = 8;
const SCREEN_GROUPS: usize = 30;

/// What a reader is shown of an outcome.
pub struct Excerpt<'a> {
    /// The outcome's table, or its digest.
    pub table: &'a Table,
    /// How to read it.
    pub caption: &'a str,
    /// The rows that are shown.
    pub rows: Vec<usize>,
    /// Whether the table is a digest.
    pub is_digest: bool,
}

impl<'a> Excerpt<'a> {
    /// The `whole` table, or else about a screenful.
    pub fn of(outcome: &'a Outcome, whole: bool) -> Self {
        let digest = outcome.digest.as_ref().filter(|_| !whole);
        let (table, caption) =
            digest.map_or((&outcome.table, &outcome.caption), |digest| (&digest.table, &digest.caption));
        let rows = if whole { (0..table.rows()).collect() } else { first_rows(table) };
        Self { table, caption, rows, is_digest: digest.is_some() }
    }

    /// The cells of one of the table's columns, rounded.
    pub fn cells(&self, column: &Column) -> Vec<String> {
        let named = self.table.columns().iter().find(|(_, own)| std::ptr::eq(own, column));
        cells_for_reading(named.map_or("", |(name, _)| name), column, &self.rows)
    }
}

fn first_rows(table: &Table) -> Vec<usize> {
    match table.groups() {
        groups if groups.len() > 1 && table.rows() > SCREEN_ROWS => {
            groups.iter().take(SCREEN_GROUPS).flat_map(|rows| rows.clone().take(GROUP_ROWS)).collect()
        }
        _ => (0..table.rows().min(SCREEN_ROWS)).collect(),
    }
}

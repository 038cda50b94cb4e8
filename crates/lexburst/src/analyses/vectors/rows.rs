//! The matrix as a table, with a row for each term of each document.

use std::ops::Range;

use rayon::prelude::*;

use crate::options::ShownFields;
use crate::{Matrix, Result, Table};

/// About how many rows a thread makes at a time.
const PART_ROWS: usize = 1 << 15;

/// The rows of as many documents as give the `wanted` number, and how many rows the others have.
pub(super) fn first(matrix: &Matrix, wanted: usize, fields: &ShownFields) -> (Table, usize) {
    let end = end_of_run(matrix, 0, wanted);
    (table(matrix, 0..end, fields), (end..matrix.cells.rows()).map(|document| size(matrix, document)).sum())
}

/// Gives every row to `take`, in parts that are made on all cores.
pub(super) fn all(
    matrix: &Matrix,
    fields: &ShownFields,
    take: &mut dyn FnMut(Table) -> Result<()>,
) -> Result<()> {
    let run =
        |start: usize| (start < matrix.cells.rows()).then(|| start..end_of_run(matrix, start, PART_ROWS));
    let runs = Vec::from_iter(std::iter::successors(run(0), |last| run(last.end)));
    runs.chunks(2 * rayon::current_num_threads()).try_for_each(|wave| {
        let parts: Vec<Table> = wave.par_iter().map(|run| table(matrix, run.clone(), fields)).collect();
        parts.into_iter().try_for_each(&mut *take)
    })
}

/// A document with no terms has one row.
fn size(matrix: &Matrix, document: usize) -> usize {
    matrix.cells.row(document).columns.len().max(1)
}

/// Where the documents from `start` have given so many `rows`.
fn end_of_run(matrix: &Matrix, start: usize, rows: usize) -> usize {
    let before = |made: &mut usize, document| Some(std::mem::replace(made, *made + size(matrix, document)));
    start + (start..matrix.cells.rows()).scan(0, before).take_while(|&made| made < rows).count()
}

fn table(matrix: &Matrix, documents: Range<usize>, fields: &ShownFields) -> Table {
    // A document, and a place in its row.
    let mut entries = Vec::with_capacity(documents.clone().map(|document| size(matrix, document)).sum());
    for document in documents {
        entries.extend((0..size(matrix, document) as u32).map(|place| (document as u32, place)));
    }
    let row = |entry: &(u32, u32)| matrix.cells.row(entry.0 as usize);
    entries.par_chunk_by_mut(|a, b| a.0 == b.0).for_each(|own| {
        let weights = row(&own[0]).values;
        own.sort_by(|a, b| weights[b.1 as usize].total_cmp(&weights[a.1 as usize]));
    });
    Table::of(&entries)
        .text("doc", |entry| Some(&matrix.documents[entry.0 as usize]))
        .text("term", |entry| Some(&matrix.terms[*row(entry).columns.get(entry.1 as usize)? as usize]))
        .real("weight", |entry| row(entry).values.get(entry.1 as usize).copied())
        .shown(fields, |entry| entry.0)
        .finish()
}

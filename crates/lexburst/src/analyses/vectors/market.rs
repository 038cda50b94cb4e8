//! The matrix as a Matrix Market file, and the lists of its rows and columns.

use std::ops::Range;

use lexburst_stats::sparse::Csr;
use rayon::prelude::*;

use crate::export::Format;
use crate::{Product, Result, Role, Table};

/// About how many cells a thread writes at a time.
const RUN_CELLS: usize = 1 << 12;

pub(super) const MATRIX: Product = Product {
    name: "mtx",
    extension: "mtx",
    help: "Matrix Market, with a row for each document; see --save-docs and --save-terms",
    is_text: true,
    role: Role::Format,
};

pub(super) const DOCS: Product = Product {
    name: "save-docs",
    extension: "tsv",
    help: "Write the document of each row of the matrix to FILE, as TSV",
    is_text: true,
    role: Role::Beside,
};

pub(super) const TERMS: Product = Product {
    name: "save-terms",
    extension: "tsv",
    help: "Write the term of each column of the matrix to FILE, with its idf or other factor, as TSV",
    is_text: true,
    role: Role::Beside,
};

pub(super) fn write(matrix: &Csr<f64>) -> Vec<u8> {
    let header = format!(
        "%%MatrixMarket matrix coordinate real general\n\
         % Rows are documents, in the order of the corpus. Columns are terms, in the order of their text.\n\
         {} {} {}\n",
        matrix.rows(),
        matrix.width(),
        matrix.cells()
    );
    let lines = |rows: &Range<usize>| {
        let (mut lines, mut digits) =
            (Vec::new(), (itoa::Buffer::new(), itoa::Buffer::new(), ryu::Buffer::new()));
        for row in rows.clone() {
            let number = digits.0.format(row + 1);
            for (column, weight) in matrix.row(row).iter() {
                let weight = digits.2.format(weight);
                let weight = weight.strip_suffix(".0").unwrap_or(weight);
                for (field, end) in [(number, b' '), (digits.1.format(column + 1), b' '), (weight, b'\n')] {
                    lines.extend_from_slice(field.as_bytes());
                    lines.push(end);
                }
            }
        }
        lines
    };
    // A few runs of rows are written at a time, so that the text is held only once.
    let run = (RUN_CELLS * matrix.rows() / matrix.cells().max(1)).max(1);
    let runs =
        Vec::from_iter((0..matrix.rows()).step_by(run).map(|first| first..matrix.rows().min(first + run)));
    let (mut text, mut written) = (header.into_bytes(), Vec::<Vec<u8>>::new());
    let usual = runs.get(runs.len() / 2).map_or(0, |rows| {
        lines(rows).len() / rows.clone().map(|row| matrix.row(row).values.len()).sum::<usize>().max(1)
    });
    text.reserve((usual + 2) * matrix.cells());
    for wave in runs.chunks(8 * rayon::current_num_threads()).chain([&[][..]]) {
        let append = || written.iter().for_each(|lines| text.extend_from_slice(lines));
        written = rayon::join(append, || wave.par_iter().map(lines).collect()).1;
    }
    text
}

pub(super) fn as_tsv(table: Table) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    Format::Tsv.write(&table, &mut bytes)?;
    Ok(bytes)
}

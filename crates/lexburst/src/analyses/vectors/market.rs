//! The matrix as a Matrix Market file, and the lists of its rows and columns.

use std::io::Write;

use lexburst_stats::sparse::Csr;
use rayon::prelude::*;

use crate::export::Format;
use crate::{Product, Result, Role, Table};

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

pub(super) fn write(matrix: &Csr<f64>) -> Result<Vec<u8>> {
    let header = format!(
        "%%MatrixMarket matrix coordinate real general\n\
         % Rows are documents, in the order of the corpus. Columns are terms, in the order of their text.\n\
         {} {} {}\n",
        matrix.rows(),
        matrix.width(),
        matrix.cells()
    );
    let lines = |row: usize| {
        let (mut lines, mut digits, start) = (Vec::new(), ryu::Buffer::new(), format!("{} ", row + 1));
        for (column, weight) in matrix.row(row).iter() {
            lines.extend_from_slice(start.as_bytes());
            write!(lines, "{} ", column + 1)?;
            let spelt = digits.format(weight);
            lines.extend_from_slice(spelt.strip_suffix(".0").unwrap_or(spelt).as_bytes());
            lines.push(b'\n');
        }
        Ok(lines)
    };
    let mut parts: Vec<Vec<u8>> = (0..matrix.rows()).into_par_iter().map(lines).collect::<Result<_>>()?;
    parts.insert(0, header.into_bytes());
    Ok(parts.concat())
}

pub(super) fn as_tsv(table: Table) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    Format::Tsv.write(&table, &mut bytes)?;
    Ok(bytes)
}

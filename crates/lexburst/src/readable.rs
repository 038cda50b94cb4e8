//! Cells rounded for a reader.

use lexburst_index::wording::thousands;

use crate::{Cell, Column};

impl Column {
    /// The cells of some rows, with numbers rounded to what a reader can take in.
    pub fn for_reading(&self, rows: &[usize]) -> Vec<String> {
        // Among chances and rates, a tiny one matters; among signed numbers, it is as good as none.
        let unsigned = rows.iter().all(|&row| !matches!(self.cell(row), Cell::Real(x) if x < 0.0));
        rows.iter().map(|&row| for_reading(self.cell(row), unsigned)).collect()
    }

    /// The same for a column called `name`. That of a `measure value` table has counts, which are left whole,
    /// beside scores, which are compared by their third decimal.
    pub fn for_reading_as(&self, name: &str, rows: &[usize]) -> Vec<String> {
        let mut cells = self.for_reading(rows);
        for (cell, &row) in cells.iter_mut().zip(rows).filter(|_| name == "value") {
            match self.cell(row) {
                Cell::Real(number) if number.fract() == 0.0 && (2.0..99.5).contains(&number) => {
                    *cell = format!("{number:.0}");
                }
                Cell::Real(number) if number == 0.0 || (0.00995..9.995).contains(&number.abs()) => {
                    *cell = format!("{number:.3}");
                }
                _ => {}
            }
        }
        cells
    }
}

fn for_reading(cell: Cell, unsigned: bool) -> String {
    match cell {
        Cell::Empty => String::new(),
        Cell::Text(text) => text.to_owned(),
        Cell::Whole(number) => with_commas(number),
        Cell::Real(number) if number.abs() >= 1e12 => format!("{number:.2e}"),
        Cell::Real(number) if number.abs() >= 99.5 => with_commas(number.round() as i64),
        Cell::Real(number) if number.abs() >= 9.995 => format!("{number:.1}"),
        Cell::Real(number) if unsigned && number != 0.0 && number < 0.00995 => format!("{number:.1e}"),
        Cell::Real(number) if unsigned && number != 0.0 && number < 0.0995 => format!("{number:.3}"),
        Cell::Real(number) => format!("{:.2}", if number.abs() < 0.005 { 0.0 } else { number }),
    }
}

/// Four digits go without, as years must.
fn with_commas(number: i64) -> String {
    match number {
        10_000.. => thousands(number.unsigned_abs()),
        ..=-10_000 => format!("-{}", thousands(number.unsigned_abs())),
        _ => number.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_have_three_decimals_and_counts_none() {
        let (column, rows) = (Column::Real(vec![0.9348, 1.0, -0.1234, 85.0, 0.00042].into()), [0, 1, 2, 3]);
        assert_eq!(column.for_reading_as("value", &rows), ["0.935", "1.000", "-0.123", "85"]);
        assert_eq!(column.for_reading_as("value", &[4]), ["4.2e-4"]);
        assert_eq!(column.for_reading_as("dp", &rows), ["0.93", "1.00", "-0.12", "85.0"]);
    }
}

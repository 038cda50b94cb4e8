//! The formats with one line of text a row.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;

use crate::{Cell, Table};

const SIGNIFICANT_DIGITS: i32 = 7;

/// Rows are put into words on all cores, this many to a thread and so many such blocks at a time.
const BLOCK_ROWS: usize = 2048;
const BLOCKS_AT_ONCE: usize = 64;

/// How cells are parted, and what is done to their text.
pub(super) struct Delimited(u8, fn(&str) -> Cow<str>);

pub(super) const TSV: Delimited = Delimited(b'\t', |text| text.into());
pub(super) const CSV: Delimited = Delimited(b',', without_formula);

impl Delimited {
    fn lines(&self, write: impl FnOnce(&mut csv::Writer<Vec<u8>>) -> csv::Result<()>) -> io::Result<Vec<u8>> {
        let mut writer = csv::WriterBuilder::new().delimiter(self.0).from_writer(Vec::new());
        write(&mut writer)?;
        writer.into_inner().map_err(|error| error.into_error())
    }

    pub fn write_header(&self, table: &Table, out: &mut dyn Write) -> io::Result<()> {
        let names = table.columns().iter().map(|(name, _)| self.1(name).into_owned());
        out.write_all(&self.lines(|writer| writer.write_record(names))?)
    }

    pub fn write_rows(&self, table: &Table, out: &mut dyn Write) -> io::Result<()> {
        write_blocks(table, out, |rows| self.lines(|writer| self.spell(table, rows, writer)))
    }

    fn spell(&self, table: &Table, rows: Range<usize>, writer: &mut csv::Writer<Vec<u8>>) -> csv::Result<()> {
        let (mut reals, mut wholes) = (ryu::Buffer::new(), itoa::Buffer::new());
        // In a sorted table a value is often the one above it, and need not be spelt again.
        let mut above = vec![(Cell::Empty, String::new()); table.columns().len()];
        for row in rows {
            for ((_, column), (value, spelt)) in table.columns().iter().zip(&mut above) {
                let cell = column.cell(row);
                if std::mem::replace(value, cell) != cell {
                    spelt.clear();
                    match cell {
                        Cell::Empty => {}
                        Cell::Text(text) => spelt.push_str(&self.1(text)),
                        Cell::Whole(number) => spelt.push_str(wholes.format(number)),
                        Cell::Real(number) => spelt.push_str(reals.format(rounded(number))),
                    }
                }
                writer.write_field(&*spelt)?;
            }
            writer.write_record(None::<&[u8]>)?;
        }
        Ok(())
    }
}

pub(super) fn write_json(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    use serde::Serializer;
    write_blocks(table, out, |rows| {
        let mut lines = Vec::new();
        for row in rows {
            let cells = table.columns().iter().map(|(name, column)| (name, column.cell(row)));
            serde_json::Serializer::new(&mut lines).collect_map(cells)?;
            lines.push(b'\n');
        }
        Ok(lines)
    })
}

impl serde::Serialize for Cell<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Empty => serializer.serialize_none(),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Whole(number) => serializer.serialize_i64(number),
            Self::Real(number) => serializer.serialize_f64(rounded(number)),
        }
    }
}

/// Text that a spreadsheet would run gets an apostrophe in front. So does such text that already has
/// some, so that reading a list can take exactly one away again.
fn without_formula(text: &str) -> Cow<'_, str> {
    let runs = text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r']);
    if runs { format!("'{text}").into() } else { text.into() }
}

fn write_blocks(
    table: &Table,
    out: &mut dyn Write,
    render: impl Fn(Range<usize>) -> io::Result<Vec<u8>> + Sync,
) -> io::Result<()> {
    let rows = table.rows();
    let starts: Vec<usize> = (0..rows).step_by(BLOCK_ROWS).collect();
    for starts in starts.chunks(BLOCKS_AT_ONCE) {
        let blocks: Vec<_> =
            starts.par_iter().map(|&start| render(start..rows.min(start + BLOCK_ROWS))).collect();
        blocks.into_iter().try_for_each(|block| out.write_all(&block?))?;
    }
    Ok(())
}

/// The nearest number whose shortest spelling has no more than [`SIGNIFICANT_DIGITS`].
fn rounded(number: f64) -> f64 {
    if number == 0.0 {
        return 0.0;
    }
    match SIGNIFICANT_DIGITS - 1 - number.abs().log10().floor() as i32 {
        // These powers of ten are exact, which makes the arithmetic so.
        decimals @ 0..=22 => {
            let scale = 10u128.pow(decimals as u32) as f64;
            (number * scale).round() / scale
        }
        _ => format!("{number:.*e}", SIGNIFICANT_DIGITS as usize - 1).parse().unwrap_or(number),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn rounding_keeps_seven_digits_and_no_more(mantissa in -10.0..10.0f64, exponent in -300..300) {
            let number = mantissa * 10f64.powi(exponent);
            let short = rounded(number);
            prop_assert!((short - number).abs() <= 5.001e-7 * number.abs());
            prop_assert_eq!(format!("{short:.6e}").parse::<f64>().unwrap(), short);
        }
    }
}

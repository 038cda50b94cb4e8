//! A table as an Excel workbook. Text is written as strings, which a spreadsheet never runs.

use std::io::{self, Write};

use lexburst_index::wording::thousands;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use crate::{Cell, Error, Result, Table};

/// Excel's limits, less the header row.
const MOST_ROWS: usize = 1_048_575;
const MOST_CHARACTERS: usize = 32_767;

/// Gathers the parts of a table, since a workbook is written whole.
#[derive(Default)]
pub(super) struct Sheet {
    parts: Vec<Table>,
    rows: usize,
}

impl Sheet {
    pub fn add(&mut self, part: &Table) {
        self.rows += part.rows();
        if self.rows <= MOST_ROWS {
            self.parts.push(part.clone());
        }
    }

    pub fn write(mut self, out: &mut dyn Write) -> Result<()> {
        let too_large =
            |what: String| Error::Unsuitable(format!("Excel holds at most {what}; choose another format"));
        if self.rows > MOST_ROWS {
            let [most, rows] = [MOST_ROWS, self.rows].map(|rows| thousands(rows as u64));
            return Err(too_large(format!("{most} rows, and the result has {rows}")));
        }
        let table = self.parts.remove(0).followed_by(self.parts);
        let bytes = workbook(&table).map_err(|error| match error {
            XlsxError::MaxStringLengthExceeded => {
                too_large(format!("{} characters in a cell", thousands(MOST_CHARACTERS as u64)))
            }
            other => io::Error::other(other).into(),
        })?;
        Ok(out.write_all(&bytes)?)
    }
}

fn workbook(table: &Table) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    // A fixed date keeps the bytes of equal results equal.
    workbook
        .set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    let bold = Format::new().set_bold();
    // Marked as text too, so that editing a cell does not turn it into a formula or a date.
    let text = Format::new().set_num_format("@");

    let sheet = workbook.add_worksheet().set_name("Results")?.set_freeze_panes(1, 0)?;
    for (place, (name, column)) in (0..).zip(table.columns()) {
        sheet
            .write_string_with_format(0, place, name, &bold)?
            .set_column_width(place, name.len().clamp(12, 40) as f64 + 2.0)?;
        for row in 0..table.rows() {
            let line = row as u32 + 1;
            match column.cell(row) {
                Cell::Empty => continue,
                Cell::Text(value) => sheet.write_string_with_format(line, place, value, &text),
                Cell::Whole(value) => sheet.write_number(line, place, value as f64),
                Cell::Real(value) => sheet.write_number(line, place, value),
            }?;
        }
    }

    let sheet = workbook.add_worksheet().set_name("Settings")?.set_column_width(0, 18)?;
    for (line, (name, value)) in (0..).zip(&table.settings) {
        sheet.write_string_with_format(line, 0, name, &bold)?;
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let values: Vec<String> = values
            .iter()
            .map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
            .collect();
        sheet.write_string_with_format(
            line,
            1,
            values.join("; ").chars().take(MOST_CHARACTERS).collect::<String>(),
            &text,
        )?;
    }
    workbook.save_to_buffer()
}

//! Tables and figures as files.

mod files;
mod lines;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "xlsx")]
mod xlsx;

use std::io::Write;

pub use files::{check_figure_name, extension, save, save_figure, save_with};

use crate::{Result, Table};

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// Tab-separated, with every cell exactly as it is
    Tsv,
    /// Comma-separated, with an apostrophe before text that a spreadsheet would run as a formula
    Csv,
    /// One JSON object a row
    #[value(alias = "ndjson")]
    Jsonl,
    /// Apache Parquet, with the settings in its metadata
    #[cfg(feature = "parquet")]
    Parquet,
    /// An Excel workbook, with the settings on a second sheet
    #[cfg(feature = "xlsx")]
    Xlsx,
}

impl Format {
    /// Whether files of this kind are text.
    pub fn is_text(self) -> bool {
        matches!(self, Self::Tsv | Self::Csv | Self::Jsonl)
    }

    /// Writes every row of `table`.
    pub fn write(self, table: &Table, out: &mut (dyn Write + Send)) -> Result<()> {
        self.write_parts(table, |_| Ok(()), out)
    }

    /// Writes `first`, and then each table with the same columns that `rest` gives to its argument.
    pub fn write_parts(
        self,
        first: &Table,
        rest: impl FnOnce(&mut dyn FnMut(Table) -> Result<()>) -> Result<()>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        let each = |write: &mut dyn FnMut(&Table) -> std::io::Result<()>| {
            write(first)?;
            rest(&mut |part| Ok(write(&part)?))
        };
        match self {
            Self::Tsv | Self::Csv => {
                let style = if self == Self::Csv { lines::CSV } else { lines::TSV };
                style.write_header(first, out)?;
                each(&mut |part| style.write_rows(part, out))?;
            }
            Self::Jsonl => each(&mut |part| lines::write_json(part, out))?,
            #[cfg(feature = "parquet")]
            Self::Parquet => {
                let mut writer = parquet::Writer::new(first)?;
                each(&mut |part| writer.write(part, out))?;
                writer.finish(out)?;
            }
            #[cfg(feature = "xlsx")]
            Self::Xlsx => {
                let mut sheet = xlsx::Sheet::default();
                each(&mut |part| {
                    sheet.add(part);
                    Ok(())
                })?;
                sheet.write(out)?;
            }
        }
        Ok(out.flush()?)
    }
}

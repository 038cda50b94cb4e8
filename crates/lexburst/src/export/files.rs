//! Results as files whose names say their formats. An earlier file stays whole until the new one is.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::Path;

use clap::ValueEnum;
use lexburst_index::replace_file_with;
use lexburst_plot::Figure;

use super::Format;
use crate::{Error, Result, Table};

impl Format {
    /// The format that the extension of a file names.
    pub fn of(file: &Path) -> Result<Self> {
        match extension(file).as_str() {
            "" | "txt" | "tab" => Ok(Self::Tsv),
            other => Self::from_str(other, false).map_err(|_| {
                Error::Usage(format!(
                    "no format ends in .{other}; use .tsv, .csv, .jsonl, .parquet or .xlsx, or give --format"
                ))
            }),
        }
    }
}

impl Table {
    /// Saves every row, in the [`Format`] that the extension names.
    pub fn save(&self, file: impl AsRef<Path>) -> Result<()> {
        let format = Format::of(file.as_ref())?;
        save_with(file.as_ref(), |out| format.write(self, out))
    }
}

/// Refuses a name that [`save_figure`] would.
pub fn check_figure_name(file: &Path) -> Result<()> {
    match extension(file).as_str() {
        "svg" => Ok(()),
        "png" if cfg!(feature = "png") => Ok(()),
        "png" => Err(Error::Usage("PNG needs the feature `png`".into())),
        _ => Err(Error::Usage("the name of a figure must end in .svg or .png".into())),
    }
}

/// Saves a figure as SVG or PNG, as the extension says.
pub fn save_figure(figure: &Figure, file: impl AsRef<Path>) -> Result<()> {
    let file = file.as_ref();
    check_figure_name(file)?;
    let bytes = match extension(file).as_str() {
        #[cfg(feature = "png")]
        "png" => figure.to_png().map_err(io::Error::other)?,
        _ => figure.to_svg().into_bytes(),
    };
    save(file, &bytes)
}

/// Saves anything else, such as a [`crate::Product`].
pub fn save(file: &Path, bytes: &[u8]) -> Result<()> {
    save_with(file, |out| Ok(out.write_all(bytes)?))
}

/// Saves what `write` makes, which need never be in memory as a whole.
pub fn save_with(file: &Path, write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>) -> Result<()> {
    replace_file_with(file, write).map_err(|error| match error {
        Error::Write(cause) => io::Error::other(format!("cannot write {}: {cause}", file.display())).into(),
        other => other,
    })
}

/// The extension of a file, in lower case.
pub fn extension(file: &Path) -> String {
    file.extension().and_then(OsStr::to_str).unwrap_or_default().to_lowercase()
}

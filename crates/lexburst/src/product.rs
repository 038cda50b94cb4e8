//! Files that an analysis can make besides its table and figure.

/// A kind of file that an analysis makes on request.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Product {
    /// Its name as a format (`conllu`), or as an option if it goes beside the table (`save-model`).
    pub name: &'static str,
    /// The extension of such files, without the dot.
    pub extension: &'static str,
    /// What it holds.
    pub help: &'static str,
    /// Whether it is text, which a terminal can show.
    pub is_text: bool,
    /// How it stands to the table.
    pub role: Role,
}

/// How a [`Product`] stands to the table.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// It takes the table's place unless a format for tables is asked for. Where a run does not make
    /// it, as with `--evaluate`, the table is the result.
    Default,
    /// It takes the table's place when it is asked for, by name or by extension.
    Format,
    /// It goes in a file of its own.
    Beside,
}

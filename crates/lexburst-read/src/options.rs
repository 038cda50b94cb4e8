//! The user's choices about reading.

use serde::Serialize;

use crate::source::Run;
use crate::{Input, InputFormat, formats, walk};

/// How files become documents.
#[derive(clap::Args, Serialize, Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    /// The field that holds the text; repeat to join several, as paragraphs [default: text, or the one
    /// obvious field]
    #[arg(long, value_name = "FIELD")]
    pub text_field: Vec<String>,

    /// The field that names each document [default: id, or else the file and row]
    #[arg(long, value_name = "FIELD")]
    pub id_field: Option<String>,

    /// The element of XML or SGML that is one document; repeat to read several kinds [default: the repeated
    /// element that holds most text]
    #[arg(long, value_name = "ELEMENT")]
    pub record: Vec<String>,

    /// The files' character encoding, such as utf-8, windows-1252 or shift_jis [default: detected]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,

    /// Read every file in this format, whatever its name [default: by extension, or else by content]
    #[arg(long, value_name = "FORMAT")]
    pub input_format: Option<InputFormat>,

    /// Leave out broken records and list them, instead of stopping at the first
    #[arg(long)]
    pub skip_bad: bool,

    /// Keep what surrounds the text: Project Gutenberg's header and licence, TEI headers, the navigation of web
    /// pages, and the running heads of PDFs
    #[arg(long)]
    pub keep_boilerplate: bool,
}

impl ReadOptions {
    /// A message about an option that is set, if it plainly applies to none of the files among `inputs`.
    pub fn unused_on(&self, inputs: &[Input]) -> Option<&'static str> {
        let fits_none = |fits: fn(InputFormat) -> bool| {
            let sources = Run::new(self).and_then(|run| walk::sources(inputs, &run)).unwrap_or_default();
            !sources.is_empty()
                && sources
                    .into_iter()
                    .all(|source| formats::format_of(source).is_some_and(|format| !fits(format)))
        };
        if !self.record.is_empty()
            && fits_none(|format| matches!(format, InputFormat::Xml | InputFormat::Sgml))
        {
            Some(
                "--record names an element of XML or SGML, and no file is in those formats; see --input-format",
            )
        } else if (!self.text_field.is_empty() || self.id_field.is_some())
            && fits_none(|format| !format.is_one_document())
        {
            Some(
                "--text-field and --id-field name fields of records, and each file is one text; see --input-format",
            )
        } else {
            None
        }
    }
}

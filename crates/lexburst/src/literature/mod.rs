//! Literatures as ARROWSMITH reads them: records, with the phrases of their titles and their subject headings.
//!
//! The view supplies the words. Phrases are made here, because they run across hyphens, and because striking
//! out or grouping one term must leave every other as it is.

mod edits;
mod english;
mod headings;
mod lexicon;
mod phrases;
mod semantic_types;
mod terms;
mod titles;

use edits::Edits;
use headings::Headings;
use lexburst_index::wording::counted;
use lexburst_index::{Parts, View};
use lexicon::Lexicon;
use phrases::Phrases;
pub(crate) use semantic_types::SemanticTypes;
use serde::Serialize;
pub(crate) use terms::{Entry, Term};
use titles::Titles;

use crate::options::ViewOptions;
use crate::{Context, Error, Needs, Result, Source};

const USUAL_HEADING_FIELD: &str = "mesh";
const SIDE_NAMES: [&str; 2] = ["the first literature", "--against"];

/// What is read of each record, and which kinds of term are wanted.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct LiteratureOptions {
    /// Read all of each text, and not only its title, which is its first paragraph
    #[arg(long)]
    pub abstracts: bool,

    /// The field that lists each record's subject headings [default: mesh]
    #[arg(long, value_name = "FIELD")]
    pub heading_field: Option<String>,

    /// Also count headings that say nothing of a subject, such as Humans, Rats and Follow-Up Studies
    #[arg(long)]
    pub general_headings: bool,

    /// Give terms their semantic types, from a table with the columns `term` and `types`
    ///
    /// Lines such as D008274|Magnesium|T123;T196 serve too. A phrase has the types of the entry that it
    /// equals or ends with.
    #[arg(long, value_name = "FILE")]
    pub semantic_types: Option<Source>,

    /// Keep only the terms that have one of these semantic types
    #[arg(
        long = "type",
        id = "type",
        value_name = "TYPE,...",
        value_delimiter = ',',
        requires = "semantic_types"
    )]
    #[serde(rename = "type")]
    pub types: Vec<String>,
}

impl LiteratureOptions {
    pub(crate) fn adjust(&self, view: &mut ViewOptions) -> Result<()> {
        if view.term_field.is_some() && self.heading_field.is_some() {
            return Err(Error::Usage(
                "--term-field already names the field of headings; drop --heading-field".into(),
            ));
        } else if view.term_field.is_none() && view.terms.is_none() && view.ngrams.is_none() {
            view.ngrams = "1-3".parse().ok();
        }
        let is_language =
            |list: &Source| *list == "none".into() || lexburst_text::stop_list(&list.to_string()).is_some();
        if !view.stop.iter().any(is_language) {
            view.stop.push("english".into());
        }
        Ok(())
    }

    pub(crate) fn needs<'a>(&self, against: Vec<&'a [Source]>) -> Needs<'a> {
        let refuses_units = Some("each record counts once");
        // A replay of what was known in some year must not read a literature that has no years.
        let needs = Needs { against, restricts_against: true, ..Needs::default() };
        Needs { parts: Parts::ALL, words_only: true, refuses_units, ..needs }
    }
}

/// The records of a view, which are its documents. Those of the user's own literature come first.
pub(crate) struct Literatures<'a> {
    pub view: &'a View,
    /// How many records the first literature has.
    pub first: u32,
    titles: Titles,
    lexicon: Lexicon<'a>,
    phrases: Phrases,
    headings: Headings,
    edits: Edits,
}

impl<'a> Literatures<'a> {
    pub fn read(view: &'a View, options: &LiteratureOptions, context: &Context) -> Result<Self> {
        let first = (0..view.documents()).take_while(|&record| view.corpus(record) == 0).count() as u32;
        if first == 0 || first == view.documents() {
            let side = SIDE_NAMES[usize::from(first > 0)];
            return Err(Error::Unsuitable(format!(
                "{side} has no records, or none that meet the conditions"
            )));
        }
        let field = view.rules().term_field.as_deref().or(options.heading_field.as_deref());
        let field =
            field.or(view.index().fields().contains(&USUAL_HEADING_FIELD).then_some(USUAL_HEADING_FIELD));
        let (titles, headings) = rayon::join(
            || Titles::read(view, options.abstracts, context.progress),
            || Headings::read(view, field, options.general_headings),
        );
        let (mut titles, headings) = (titles?, headings?);
        if titles.shortened > 0 && view.rules().term_field.is_none() {
            let records = counted(titles.shortened, "record");
            context.note(format!(
                "of {records}, read only the title or first paragraph; --abstracts reads the rest"
            ));
        }
        let lexicon = Lexicon::new(view, &mut titles);
        let phrases = Phrases::new(&titles, &lexicon);
        let mut literatures =
            Self { view, first, titles, lexicon, phrases, headings, edits: Edits::default() };
        if let Some(field) = &view.rules().term_field
            && let Some(side) = literatures.side_without_headings()
        {
            return Err(Error::Unsuitable(format!(
                "no record of {side} has `{field}`; to compare titles, drop --term-field"
            )));
        }
        literatures.apply_edits(context)?;
        Ok(literatures)
    }

    /// Whether the terms are headings alone.
    pub fn counts_only_headings(&self) -> bool {
        self.view.rules().term_field.is_some()
    }

    /// Some sorted records, as those of the first literature and the rest.
    pub fn sides<'r>(&self, records: &'r [u32]) -> [&'r [u32]; 2] {
        records.split_at(records.partition_point(|&record| record < self.first)).into()
    }

    /// Whether any of some records has a subject heading.
    pub fn has_headings(&self, mut records: impl Iterator<Item = u32>) -> bool {
        records.any(|record| self.headings.is_indexed(record))
    }

    /// What to call a side that has no subject headings, if there is one.
    pub fn side_without_headings(&self) -> Option<&'static str> {
        let sides = [0..self.first, self.first..self.view.documents()];
        sides.into_iter().position(|side| !self.has_headings(side)).map(|side| SIDE_NAMES[side])
    }

    /// The headings of a record, less those that are too general or struck out.
    pub fn headings_of(&self, record: u32) -> impl Iterator<Item = u32> {
        self.headings.of(record)
    }

    /// A heading as the records spell it.
    pub fn heading_name(&self, heading: u32) -> &str {
        &self.headings.names[heading as usize]
    }

    /// How many tokens of a record were read.
    pub fn title_length(&self, record: u32) -> u32 {
        self.titles.of(record).len() as u32
    }
}

/// What to call a literature: its file's name, without extensions.
pub(crate) fn name_of(Source(path): &Source) -> String {
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    let mut stem = &*name;
    while let Some((start, end)) = stem.rsplit_once('.')
        && !start.is_empty()
        && end.len() <= 7
        && end.bytes().all(|byte| byte.is_ascii_alphabetic())
    {
        stem = start;
    }
    stem.to_owned()
}

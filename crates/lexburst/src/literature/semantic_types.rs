//! The kinds of thing that terms name, from the user's table.

use std::collections::BTreeSet;

use foldhash::HashMap;
use lexburst_index::wording::suggestions;
use lexburst_read::{Table, read_table};

use super::{Entry, LiteratureOptions, Literatures, Term};
use crate::{Context, Error, Result, Source};

const TERM_COLUMNS: [&str; 4] = ["term", "heading", "name", "descriptor"];
const TYPE_COLUMNS: [&str; 4] = ["types", "type", "semantic_types", "semantic_type"];

pub(crate) struct SemanticTypes {
    of_entry: HashMap<Entry, Vec<String>>,
    wanted: Vec<String>,
}

impl SemanticTypes {
    /// Those that the options name, if any.
    pub fn read(
        options: &LiteratureOptions,
        literatures: &Literatures,
        context: &Context,
    ) -> Result<Option<Self>> {
        let Some(source) = &options.semantic_types else { return Ok(None) };
        let rows = rows(read_table(&context.files.resolve(source)?, &TERM_COLUMNS)?, source)?;
        let known: BTreeSet<&String> = rows.iter().flat_map(|(_, types)| types).collect();
        if known.is_empty() {
            return Err(Error::Unsuitable(format!("{source} gives no term a type")));
        }
        let as_known = |typed: &String| {
            let found = known.iter().find(|known| known.eq_ignore_ascii_case(typed.trim()));
            found.map(|&known| known.clone()).ok_or_else(|| {
                let near = suggestions(typed, known.iter().copied().cloned());
                Error::Unsuitable(format!("{source} has no type `{typed}`; {near}"))
            })
        };
        let wanted = options.types.iter().map(as_known).collect::<Result<_>>()?;
        let mut of_entry: HashMap<Entry, Vec<String>> = HashMap::default();
        for (name, types) in &rows {
            // A title has `Muscle, Smooth` the other way round.
            let phrase = literatures.phrase(&Vec::from_iter(name.rsplit(", ")).join(" ")).map(Entry::Phrase);
            for entry in phrase.into_iter().chain(literatures.headings.find(name).map(Entry::Heading)) {
                of_entry.entry(entry).or_default().extend_from_slice(types);
            }
        }
        Ok(Some(Self { of_entry, wanted }))
    }

    fn of(&self, term: &Term) -> BTreeSet<&str> {
        let types = |entry: &Entry| match entry {
            Entry::Heading(_) => self.of_entry.get(entry),
            Entry::Phrase(words) => {
                (0..words.len()).find_map(|at| self.of_entry.get(&Entry::Phrase(words[at..].to_vec())))
            }
        };
        term.entries.iter().filter_map(types).flatten().map(String::as_str).collect()
    }

    /// Whether a term has one of the types that are wanted.
    pub fn admits(&self, term: &Term) -> bool {
        self.wanted.is_empty()
            || self.of(term).iter().any(|own| self.wanted.iter().any(|wanted| wanted == own))
    }

    /// A term's types, as a cell.
    pub fn cell(&self, term: &Term) -> Option<String> {
        Some(Vec::from_iter(self.of(term)).join("; ")).filter(|cell| !cell.is_empty())
    }
}

/// Each name with its types.
fn rows(table: Table, source: &Source) -> Result<Vec<(String, Vec<String>)>> {
    let column = |names: &[&str]| names.iter().find_map(|name| table.column(name));
    let named = column(&TERM_COLUMNS).zip(column(&TYPE_COLUMNS));
    let row = |row: &lexburst_read::Row| {
        let cells: Vec<&str> = match &row.cells[..] {
            [line] => line.split('|').collect(),
            cells => cells.iter().map(String::as_str).collect(),
        };
        let (name, types) = match (named, &cells[..]) {
            (Some((name, types)), _) => (cells[name], cells[types]),
            (None, [name, types] | [_, name, types, ..]) if table.columns.is_empty() => (*name, *types),
            _ => {
                let expected =
                    "expected the columns `term` and `types`, or lines such as D008274|Magnesium|T123;T196";
                return Err(Error::Unsuitable(format!("{source}, line {}: {expected}", row.line)));
            }
        };
        let types = types.split([';', '|']).map(str::trim).filter(|name| !name.is_empty());
        Ok((name.trim().to_owned(), types.map(str::to_owned).collect()))
    };
    table.rows.iter().map(row).collect()
}

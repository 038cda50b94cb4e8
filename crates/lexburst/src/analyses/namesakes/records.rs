//! Papers and their authors, from the fields of PubMed records or of a table with a row for each mention.

use foldhash::{HashMap, HashSet};
use lexburst_index::wording::counted;
use lexburst_index::{View, WrittenField};
use lexburst_text::Breaks;
use rayon::prelude::*;

use super::names::{Name, bare};
use crate::records::{descriptor, plain_name};
use crate::{Context, Error, Result};

/// The fields that can name authors.
const AUTHOR_FIELDS: [&str; 4] = ["last", "last_name", "authors", "author"];

pub(super) struct Record {
    pub document: u32,
    pub pmid: String,
    pub authors: Vec<Author>,
    /// Further authors, who get no row.
    pub coauthors: Vec<Name>,
    /// The view's terms in the title, and in the rest of the text.
    pub words: [Vec<u32>; 2],
    pub mesh: Vec<String>,
    pub journal: String,
    /// The first two letters of its name or code.
    pub language: String,
    pub year: Option<u16>,
}

pub(super) struct Author {
    pub name: Name,
    pub affiliation: String,
    pub email: String,
}

struct Fields<'a>(HashMap<&'static str, WrittenField<'a>>);

impl Fields<'_> {
    #[rustfmt::skip]
    const USED: [&'static str; 22] = [
        "pmid", "last", "last_name", "first", "first_name", "middle", "initials", "suffix", "affiliation", "email",
        "coauthors", "authors", "author", "short_authors", "affiliations", "mesh", "journal", "language", "year",
        "pubdate", "date", "id",
    ];

    /// The values of the first of these fields that a document has.
    fn all(&self, names: &[&str], document: u32) -> Vec<&str> {
        let mut lists = names
            .iter()
            .filter_map(|name| self.0.get(*name))
            .map(|field| field.of(document).collect::<Vec<_>>());
        lists.find(|values| !values.is_empty()).unwrap_or_default()
    }

    /// As [`Fields::all`], where a table may have put a list in one cell.
    fn list(&self, names: &[&str], document: u32) -> Vec<&str> {
        let values = self.all(names, document).into_iter().flat_map(|value| value.split([';', '|']));
        values.map(str::trim).filter(|value| !value.is_empty()).collect()
    }

    fn one(&self, names: &[&str], document: u32) -> &str {
        self.all(names, document).first().copied().unwrap_or_default()
    }

    /// The one author that a row stands for, if it is such a row.
    fn mention(&self, document: u32) -> Option<Author> {
        let one = |names| self.one(names, document);
        let last = Some(one(&["last", "last_name"])).filter(|last| !last.is_empty())?;
        let (first, initials) = (one(&["first", "first_name"]), one(&["initials"]));
        let given =
            if initials.is_empty() { format!("{first} {}", one(&["middle"])) } else { first.to_owned() };
        let name = Name { suffix: one(&["suffix"]).to_owned(), ..Name::of(last, given.trim(), initials) };
        Some(Author {
            name,
            affiliation: one(&["affiliation"]).to_owned(),
            email: one(&["email"]).to_owned(),
        })
    }

    fn authors(&self, document: u32) -> Vec<Author> {
        let mut affiliations: HashMap<&str, String> = HashMap::default();
        for (author, place) in
            self.all(&["affiliations"], document).iter().filter_map(|entry| entry.split_once(": "))
        {
            affiliations.entry(author).or_default().extend([place, " "]);
        }
        let author = |written: &str, name| {
            let affiliation =
                affiliations.get(written).map_or(self.one(&["affiliation"], document), String::as_str);
            Author { name, affiliation: affiliation.to_owned(), email: String::new() }
        };
        let full = self.list(&["authors", "author"], document);
        let short = self.list(&["short_authors"], document);
        if short.is_empty() && self.one(&["pmid"], document).is_empty()
            || !self.0.contains_key("short_authors")
        {
            return full.into_iter().map(|written| author(written, Name::parse(written))).collect();
        }
        // PubMed gives a short name to each person, and none to a consortium.
        let mut rest = &full[..];
        let person = |short: &str| {
            let mut name = Name::parse_short(short);
            let is_own = |written: &&str| *written == short || written.split(',').next() == Some(&name.last);
            let Some(at) = rest.iter().position(is_own) else { return author(short, name) };
            let written = rest[at];
            rest = &rest[at + 1..];
            if written != short {
                name.given = Name::parse(written).given;
            }
            author(written, name)
        };
        short.into_iter().map(person).collect()
    }
}

/// The records that name an author. Of several with one PMID, only the first.
pub(super) fn read(view: &View, context: &Context) -> Result<Vec<Record>> {
    let known = view.index().fields();
    if !AUTHOR_FIELDS.iter().any(|name| known.contains(name)) {
        return Err(Error::Unsuitable(
            "the records name no authors: they need a field `authors`, as PubMed's have, or `last` with `first` or `initials`".into(),
        ));
    }
    let used = Fields::USED.into_par_iter().filter(|name| known.contains(name));
    let fields = used.map(|name| Ok((name, view.written_field(name)?))).collect::<Result<Vec<_>>>()?;
    let fields = Fields(fields.into_iter().collect());
    context.progress.begin("Reading records", Some(view.tokens()));
    let mut records = view.map(
        context.progress,
        || (),
        |(), reader, document| {
            let title = 1 + reader
                .breaks(document)?
                .skip(1)
                .take_while(|before| !before.contains(Breaks::PARAGRAPH))
                .count();
            let mut words = [Vec::new(), Vec::new()];
            reader.occurrences(document, |found| {
                words[usize::from(found.position as usize > title)].push(found.term)
            })?;
            for words in &mut words {
                words.sort_unstable();
                words.dedup();
            }
            let date = fields.one(&["year", "pubdate", "date"], document);
            let mention = fields.mention(document);
            let others: &[&str] = if mention.is_some() { &["coauthors", "authors"] } else { &["coauthors"] };
            Ok(Record {
                document,
                pmid: fields.one(&["pmid", "id"], document).to_owned(),
                coauthors: fields.list(others, document).into_iter().map(Name::parse).collect(),
                authors: mention.map_or_else(|| fields.authors(document), |author| vec![author]),
                words,
                mesh: fields
                    .list(&["mesh"], document)
                    .into_iter()
                    .map(|heading| plain_name(descriptor(heading)))
                    .collect(),
                journal: bare(fields.one(&["journal"], document)),
                language: bare(fields.one(&["language"], document)).chars().take(2).collect(),
                year: date
                    .split(|c: char| !c.is_ascii_digit())
                    .find(|part| part.len() == 4)
                    .and_then(|year| year.parse().ok()),
            })
        },
    )?;

    records.iter_mut().for_each(|record| record.authors.retain(|author| !bare(&author.name.last).is_empty()));
    records.retain(|record| !record.authors.is_empty());
    let (named, mut seen) = (records.len(), HashSet::default());
    let is_new = |record: &Record| seen.insert((record.pmid.clone(), record.authors[0].name.full()));
    if known.contains(&"pmid") {
        records.retain(is_new);
    }
    for (left_out, reason) in
        [(view.documents() as usize - named, "with no author"), (named - records.len(), "met before")]
    {
        if left_out > 0 {
            context.note(format!("left out {} {reason}", counted(left_out, "record")));
        }
    }
    Ok(records)
}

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
    pub pmid: String,
    pub authors: Vec<Author>,
    /// Further authors, who get no row.
    pub coauthors: Vec<Name>,
    /// The view's terms in the title, and in the rest of the text.
    pub words: [Vec<u32>; 2],
    pub mesh: Vec<String>,
    pub journal: String,
    /// The first three letters of its name or code, or `en`.
    pub language: String,
    pub year: Option<u16>,
}

pub(super) struct Author {
    /// The document that names this author.
    pub document: u32,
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
            document,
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
            Author { document, name, affiliation: affiliation.to_owned(), email: String::new() }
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

/// The papers that have an author.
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
                language: language(fields.one(&["language"], document)),
                year: date
                    .split(|c: char| !c.is_ascii_digit())
                    .find(|part| part.len() == 4)
                    .and_then(|year| year.parse().ok()),
            })
        },
    )?;

    records.iter_mut().for_each(|record| record.authors.retain(|author| !bare(&author.name.last).is_empty()));
    records.retain(|record| !record.authors.is_empty());
    let nameless = view.documents() as usize - records.len();
    let (papers, repeats) = one_for_each_pmid(records, &fields);
    for (left_out, reason) in [(nameless, "with no author"), (repeats, "met before")] {
        if left_out > 0 {
            context.note(format!("left out {} {reason}", counted(left_out, "record")));
        }
    }
    Ok(papers)
}

/// Two letters would make one language of Polish and Portuguese, `pol` and `por`.
fn language(written: &str) -> String {
    let name = bare(written);
    name.chars().take(if name.starts_with("en") { 2 } else { 3 }).collect()
}

/// Gives the first record with each PMID the authors of the later ones, and counts those that add none.
fn one_for_each_pmid(records: Vec<Record>, fields: &Fields) -> (Vec<Record>, usize) {
    let has = |names: &[&str], record: &Record| !fields.one(names, record.authors[0].document).is_empty();
    let (mut papers, mut repeats) = (Vec::<Record>::new(), 0);
    let mut places: HashMap<String, usize> = HashMap::default();
    // For each paper met again: how many of its authors have been listed, and their full names and keys.
    let mut listed: HashMap<usize, (usize, [HashSet<String>; 2])> = HashMap::default();
    for mut record in records {
        let place = match has(&["pmid"], &record) {
            true => *places.entry(record.pmid.clone()).or_insert(papers.len()),
            false => papers.len(),
        };
        let Some(paper) = papers.get_mut(place) else {
            papers.push(record);
            continue;
        };
        let (count, [full_names, keys]) = listed.entry(place).or_default();
        for author in &paper.authors[std::mem::replace(count, paper.authors.len())..] {
            full_names.insert(author.name.full());
            keys.insert(author.name.key());
        }
        // Two rows may be of namesakes, but two copies of a record may spell one author differently.
        let are_rows = [&*paper, &record].into_iter().all(|record| has(&["last", "last_name"], record));
        record.authors.retain(|Author { name, .. }| match are_rows {
            true => !full_names.contains(&name.full()),
            false => !keys.contains(&name.key()),
        });
        repeats += usize::from(record.authors.is_empty());
        paper.authors.append(&mut record.authors);
        paper.coauthors.append(&mut record.coauthors);
    }
    (papers, repeats)
}

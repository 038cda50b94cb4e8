//! The records made ready for comparison.

use std::cmp::Reverse;

use foldhash::HashMap;
use lexburst_index::View;
use lexburst_stats::namesakes::{Agreement, Comparison, Profile};
use lexburst_text::{Tokenizer, fold};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::bags::{Bag, Numbering, Rarities, Spread};
use super::knowledge::{Frequencies, Knowledge};
use super::names::{EMAIL, Marks, Name, surname};
use super::records::Record;

/// A longer list of authors is stood for by this many, chosen by a hash so that lists choose alike.
pub(super) const MOST_AUTHORS: usize = 64;
/// A co-author whose surname is seen with this many initials counts as a half.
const COMMON_SURNAME: u32 = 8;

/// One author on one paper.
pub(super) struct Mention {
    /// A place in [`Library::records`].
    pub paper: usize,
    /// The document that it comes from.
    pub document: u32,
    pub name: Name,
    /// The number of its surname and first initial.
    pub key: u32,
    marks: Marks,
    affiliation: usize,
}

/// The mentions of one surname and first initial.
pub(super) struct Block {
    pub key: String,
    /// How many first initials the surname is seen with.
    pub initials: u32,
    pub mentions: Vec<usize>,
}

struct Paper {
    /// The title, the abstract and the headings.
    bags: [Bag; 3],
    authors: Bag,
    journal: Option<u32>,
    language: Option<u32>,
}

pub(super) struct Library {
    /// Without their authors, who are in `mentions`.
    pub records: Vec<Record>,
    /// In order of paper.
    pub mentions: Vec<Mention>,
    /// The one with most mentions first.
    pub blocks: Vec<Block>,
    /// For each key, the place of its block, if it has one.
    block_of_key: Vec<usize>,
    papers: Vec<Paper>,
    affiliations: Vec<Bag>,
    /// How many words there are in titles, abstracts, headings, affiliations and lists of authors.
    sizes: [usize; 5],
    english: u32,
}

impl Library {
    /// Adds the frequencies of words and surnames to `knowledge`.
    pub fn new(mut records: Vec<Record>, view: &View, knowledge: &mut Knowledge) -> Self {
        let [mut keys, mut places, mut headings, mut labels] = std::array::from_fn(|_| Numbering::default());
        let (mut mentions, mut authors, mut places_of_papers) = (Vec::new(), Vec::new(), Vec::new());
        for (paper, record) in records.iter_mut().enumerate() {
            let own = std::mem::take(&mut record.authors);
            authors.push(
                keys.set(own.iter().map(|author| &author.name).chain(&record.coauthors).map(Name::key)),
            );
            let known = places.set(own.iter().map(|author| &author.affiliation));
            // Until 2014 PubMed kept only the first author's affiliation, which is often the others' too.
            let usual = own
                .iter()
                .map(|author| &*author.affiliation)
                .find(|place| !place.is_empty())
                .unwrap_or_default();
            for author in &own {
                let address = if author.email.is_empty() { &author.affiliation } else { &author.email };
                let place = if author.affiliation.is_empty() { usual } else { &author.affiliation };
                let (key, affiliation) = (keys.number(&author.name.key()), places.number(place) as usize);
                mentions.push(Mention {
                    paper,
                    document: author.document,
                    name: author.name.clone(),
                    key,
                    marks: Marks::new(&author.name, address),
                    affiliation,
                });
            }
            places_of_papers.push(known);
        }
        let mut by_key = Vec::from_iter(mentions.iter_mut().map(|mention| (mention.key, &mut mention.marks)));
        by_key.sort_by_key(|&(key, _)| key);
        for namesakes in by_key.chunk_by_mut(|a, b| a.0 == b.0) {
            Marks::lend_first_names(&mut Vec::from_iter(namesakes.iter_mut().map(|(_, marks)| &mut **marks)));
        }
        let initials = initials_of_keys(&keys.texts, knowledge);

        let [in_titles, in_abstracts, in_mesh, in_affiliations] = &mut knowledge.frequencies;
        let terms =
            Vec::from_iter((0..view.vocabulary().len() as u32).map(|term| view.vocabulary().name(term)));
        let mesh: Vec<Vec<u32>> = records.iter().map(|record| headings.set(&record.mesh)).collect();
        let rarities = [
            Rarities::new(&terms, records.iter().map(|record| &record.words[0]), in_titles),
            Rarities::new(&terms, records.iter().map(|record| &record.words[1]), in_abstracts),
            Rarities::new(&headings.texts, mesh.iter(), in_mesh),
        ];
        let [titles, abstracts] =
            [0, 1].map(|part| rarities[part].bags(records.par_iter().map(|record| &record.words[part])));
        let bags = titles.into_iter().zip(abstracts).zip(rarities[2].bags(mesh.par_iter()));
        let (affiliations, affiliation_words) =
            affiliation_bags(&places.texts, &places_of_papers, in_affiliations);

        let english = labels.number("en");
        let mut label = |text: &str| (!text.is_empty()).then(|| labels.number(text));
        let papers =
            bags.zip(authors).zip(&records).map(|((((title, summary), mesh), mut authors), record)| {
                authors.sort_by_cached_key(|&key| xxh3_64(keys.texts[key as usize].as_bytes()));
                authors.truncate(if authors.len() > 1 { MOST_AUTHORS + 1 } else { 0 });
                // A product of two such weights is the worth of a shared co-author.
                let weighted = |key: u32| {
                    (key, if initials[key as usize] < COMMON_SURNAME { 1.0 } else { 0.5f32.sqrt() })
                };
                let authors = authors.into_iter().map(weighted).collect();
                Paper {
                    bags: [title, summary, mesh],
                    authors,
                    journal: label(&record.journal),
                    language: label(&record.language),
                }
            });
        let papers = papers.collect();
        let sizes = [terms.len(), terms.len(), headings.texts.len(), affiliation_words, keys.texts.len()];
        let (blocks, block_of_key) = blocks(&mentions, keys.texts, &initials);
        Self { records, mentions, blocks, block_of_key, papers, affiliations, sizes, english }
    }

    pub fn record(&self, mention: usize) -> &Record {
        &self.records[self.mentions[mention].paper]
    }

    /// The place in `blocks` of a mention's name.
    pub fn block_of(&self, mention: usize) -> usize {
        self.block_of_key[self.mentions[mention].key as usize]
    }

    /// Each PMID's mentions.
    pub fn by_pmid(&self) -> HashMap<&str, Vec<usize>> {
        let mut all: HashMap<&str, Vec<usize>> = HashMap::default();
        (0..self.mentions.len())
            .for_each(|mention| all.entry(&self.record(mention).pmid).or_default().push(mention));
        all
    }

    /// Whether a mention is on a paper with so many authors that it would drown all others in learning.
    pub fn is_in_crowd(&self, mention: usize) -> bool {
        self.papers[self.mentions[mention].paper].authors.len() > MOST_AUTHORS
    }

    /// Whether the papers of two mentions have no name in common.
    pub fn are_strangers(&self, pair: [usize; 2]) -> bool {
        let [a, b] = pair.map(|mention| {
            let Mention { paper, key, .. } = self.mentions[mention];
            self.papers[paper].authors.iter().map(|author| author.0).chain([key])
        });
        a.into_iter().all(|key| b.clone().all(|other| other != key))
    }

    pub fn comparer(&self) -> Comparer<'_> {
        Comparer { library: self, held: None, spreads: self.sizes.map(Spread::new) }
    }
}

/// For each key, how many initials its surname is seen with, here or before.
fn initials_of_keys(keys: &[String], knowledge: &mut Knowledge) -> Vec<u32> {
    let mut own: HashMap<&str, u32> = HashMap::default();
    keys.iter().for_each(|key| *own.entry(surname(key)).or_default() += 1);
    for (surname, initials) in &mut own {
        let known = knowledge.initials.entry((*surname).to_owned()).or_default();
        *known = (*known).max(*initials);
        *initials = *known;
    }
    keys.iter().map(|key| own[surname(key)]).collect()
}

/// The bag of each affiliation, and the number of words. A word counts once for each paper.
fn affiliation_bags(places: &[String], of_papers: &[Vec<u32>], known: &mut Frequencies) -> (Vec<Bag>, usize) {
    let cut = |place: &String| {
        Vec::from_iter(
            Tokenizer::Words.words(&EMAIL.replace_all(place, " ")).map(|word| fold(word).into_owned()),
        )
    };
    let mut words = Numbering::default();
    let sets: Vec<Vec<u32>> =
        places.par_iter().map(cut).collect::<Vec<_>>().into_iter().map(|place| words.set(place)).collect();
    let union = |places: &Vec<u32>| {
        let mut all = Vec::from_iter(places.iter().flat_map(|&place| &sets[place as usize]).copied());
        all.sort_unstable();
        all.dedup();
        all
    };
    let rarities = Rarities::new(&words.texts, Vec::from_iter(of_papers.iter().map(union)).iter(), known);
    (rarities.bags(sets.par_iter()), rarities.size())
}

fn blocks(mentions: &[Mention], keys: Vec<String>, initials: &[u32]) -> (Vec<Block>, Vec<usize>) {
    let mut blocks = Vec::from_iter(keys.into_iter().zip(initials).map(|(key, &initials)| Block {
        key,
        initials,
        mentions: Vec::new(),
    }));
    let mut block_of_key = vec![usize::MAX; blocks.len()];
    mentions
        .iter()
        .enumerate()
        .for_each(|(number, mention)| blocks[mention.key as usize].mentions.push(number));
    blocks.retain(|block| !block.mentions.is_empty());
    blocks.sort_by(|a, b| (Reverse(a.mentions.len()), &a.key).cmp(&(Reverse(b.mentions.len()), &b.key)));
    blocks
        .iter()
        .enumerate()
        .for_each(|(place, block)| block_of_key[mentions[block.mentions[0]].key as usize] = place);
    (blocks, block_of_key)
}

/// One thread's means to compare mentions. It is fastest while the first of each pair stays the same.
pub(super) struct Comparer<'a> {
    library: &'a Library,
    held: Option<usize>,
    spreads: [Spread<'a>; 5],
}

impl<'a> Comparer<'a> {
    pub fn profile(&mut self, first: usize, second: usize) -> Profile {
        let library = self.library;
        let [a, b] = [first, second].map(|mention| &library.mentions[mention]);
        let bags = |mention: &Mention| {
            let Paper { bags: [title, summary, mesh], authors, .. } = &library.papers[mention.paper];
            [title, summary, mesh, &library.affiliations[mention.affiliation], authors]
        };
        if self.held.replace(first) != Some(first) {
            self.spreads.iter_mut().zip(bags(a)).for_each(|(spread, bag)| spread.hold(bag));
            self.spreads[4].drop_word(a.key);
        }
        let others = bags(b);
        let [title, summary, mesh, affiliation, coauthors] =
            std::array::from_fn(|at| self.spreads[at].times(others[at]));
        let [p, q] = [a, b].map(|mention| &library.papers[mention.paper]);
        let language = |(own, other)| match own == other {
            true if own == library.english => Agreement::Partial,
            true => Agreement::Full,
            false => Agreement::Conflict,
        };
        let [year, other_year] = [a, b].map(|mention| library.records[mention.paper].year);
        Profile::from(Comparison {
            first_name: a.marks.first_names(&b.marks),
            middle_initial: Some(a.marks.middle_initials(&b.marks)),
            suffix: a.marks.suffixes(&b.marks),
            email: a.marks.emails(&b.marks),
            affiliation,
            coauthors,
            title,
            summary,
            mesh,
            same_journal: p.journal.zip(q.journal).map(|(own, other)| own == other),
            language: p.language.zip(q.language).map(language),
            years_apart: year.zip(other_year).map(|(own, other)| own.abs_diff(other)),
        })
    }
}

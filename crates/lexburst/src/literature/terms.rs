//! Terms: phrases of titles, headings, and the user's groups of them.

use std::ops::Range;

use lexburst_index::wording::listed;
use lexburst_stats::discovery::heading_termhood;
use rayon::prelude::*;

use super::Literatures;
use super::lexicon::Role;
use super::phrases::Enough;
use crate::records::plain_name;
use crate::{Context, Result};

/// Follows a heading among title terms, as it does in a PubMed query.
const HEADING_MARK: &str = "[mh]";
/// So many records are enough to learn how often titles name a heading.
const TITLES_SAMPLED: usize = 1000;

/// Something that a record can hold.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Entry {
    Phrase(Vec<u32>),
    Heading(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub name: String,
    /// One, unless it is a group.
    pub entries: Vec<Entry>,
    /// The records that hold it, in order.
    pub records: Vec<u32>,
    /// From 0 to 1: how much it looks like the name of a thing.
    pub termhood: f64,
}

impl Term {
    /// Where it is found.
    pub fn kind(&self) -> &'static str {
        match self.entries[..] {
            [Entry::Phrase(_)] => "title",
            [Entry::Heading(_)] => "heading",
            _ => "group",
        }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.entries.iter().any(|entry| other.entries.contains(entry))
    }
}

impl Literatures<'_> {
    /// Every term that has `enough` records, after the user's edits.
    pub fn terms(&self, enough: Enough, context: &Context) -> Result<Vec<Term>> {
        let mut terms = match &self.view.rules().only {
            Some(list) => self.named(list, "--terms", context),
            None => {
                let mut terms = self.unedited_terms(enough, context)?;
                terms.retain(|term| !self.edits.covers(&term.entries[0]));
                terms.extend(self.edits.groups().map(|(name, entries)| self.group_term(name, entries)));
                terms
            }
        };
        terms.retain(|term| enough(&term.records));
        Ok(terms)
    }

    /// Every phrase and heading that has `enough` records.
    pub fn unedited_terms(&self, enough: Enough, context: &Context) -> Result<Vec<Term>> {
        let mut terms =
            if self.counts_only_headings() { Vec::new() } else { self.title_terms(enough, context)? };
        let is_wanted = |&heading: &u32| {
            !self.headings.is_ignored[heading as usize] && enough(&self.headings.records[heading as usize])
        };
        let headings = (0..self.headings.names.len() as u32).into_par_iter().filter(is_wanted);
        terms.par_extend(headings.map(|heading| self.term_of(&Entry::Heading(heading))));
        Ok(terms)
    }

    /// The terms that an `option` lists, each once. Those that there are not get a note.
    pub fn named(&self, list: &[String], option: &str, context: &Context) -> Vec<Term> {
        let find = |typed: &String| match self.edits.group_of(typed, self.entry(typed).as_ref()) {
            Some((name, entries)) => Some(self.group_term(name, entries)),
            None => Some(self.term_of(&self.entry(typed).filter(|entry| !self.edits.covers(entry))?)),
        };
        let found: Vec<Option<Term>> =
            list.par_iter().map(|typed| find(typed).filter(|term| !term.records.is_empty())).collect();
        let absent = Vec::from_iter(
            list.iter().zip(&found).filter(|(_, term)| term.is_none()).map(|(typed, _)| typed),
        );
        if !absent.is_empty() {
            context.note(format!("{option}: in no record, or struck out: {}", listed(&absent)));
        }
        let mut seen = foldhash::HashSet::default();
        found.into_iter().flatten().filter(|term| seen.insert(term.name.clone())).collect()
    }

    /// What a user means by `typed`, if the records can have it.
    pub(super) fn entry(&self, typed: &str) -> Option<Entry> {
        match plain_name(typed).strip_suffix(HEADING_MARK) {
            Some(heading) => self.headings.find(heading).map(Entry::Heading),
            None if self.counts_only_headings() => self.headings.find(typed).map(Entry::Heading),
            None => self.phrase(typed).map(Entry::Phrase),
        }
    }

    pub(super) fn phrase(&self, typed: &str) -> Option<Vec<u32>> {
        let words: Vec<u32> = self.lexicon.typed(typed).into_iter().collect::<Option<_>>()?;
        (!words.is_empty()).then(|| self.phrases.listed_as(&words))
    }

    fn term_of(&self, entry: &Entry) -> Term {
        let heading = match entry {
            Entry::Heading(heading) => *heading,
            Entry::Phrase(words) => {
                let uses = self.uses(words);
                return self.phrase_term(words.clone(), &uses, self.records_of(&uses));
            }
        };
        let (name, records) = (self.heading_name(heading), &self.headings.records[heading as usize]);
        let words = self.lexicon.typed(name);
        let names_it = |&&record: &&u32| {
            let has = |word| {
                self.lexicon.role(word) == Role::Function
                    || self.titles.of(record).iter().any(|token| token.word == word)
            };
            words.iter().all(|word| word.is_some_and(has))
        };
        let sample = records.iter().step_by(records.len().div_ceil(TITLES_SAMPLED).max(1));
        let termhood = heading_termhood(sample.clone().filter(names_it).count(), sample.len());
        let name = match (self.counts_only_headings(), self.view.rules().keep_case) {
            (false, _) => format!("{name} {HEADING_MARK}"),
            (true, false) => plain_name(name),
            (true, true) => name.to_owned(),
        };
        Term { name, entries: vec![entry.clone()], records: records.clone(), termhood }
    }

    fn group_term(&self, name: &str, entries: &[Entry]) -> Term {
        let members: Vec<Term> =
            entries.iter().map(|entry| self.term_of(entry)).filter(|term| !term.records.is_empty()).collect();
        let mut records: Vec<u32> = members.iter().flat_map(|member| &member.records).copied().collect();
        records.sort();
        records.dedup();
        let termhood = members.iter().map(|member| member.termhood).fold(0.0, f64::max);
        Term {
            name: name.to_owned(),
            entries: members.into_iter().flat_map(|member| member.entries).collect(),
            records,
            termhood,
        }
    }

    /// The words of a term's phrases and headings.
    pub fn words_of(&self, term: &Term) -> Vec<u32> {
        let words = |entry: &Entry| match entry {
            Entry::Phrase(words) => words.clone(),
            Entry::Heading(heading) => {
                self.lexicon.typed(self.heading_name(*heading)).into_iter().flatten().collect()
            }
        };
        term.entries.iter().flat_map(words).collect()
    }

    /// Each use of a term in a title, in order: its record, and its tokens there, from 0.
    pub fn spans(&self, term: &Term) -> Vec<(u32, Range<usize>)> {
        let phrases = term
            .entries
            .iter()
            .filter_map(|entry| if let Entry::Phrase(words) = entry { Some(words) } else { None });
        let mut uses: Vec<_> = phrases.flat_map(|words| self.uses(words)).collect();
        uses.sort();
        let span = |found: super::phrases::Use| {
            let record = self.titles.at(found.place).record;
            let start = (found.place - self.titles.start(record)) as usize;
            (record, start..start + found.width as usize)
        };
        uses.into_iter().map(span).collect()
    }
}

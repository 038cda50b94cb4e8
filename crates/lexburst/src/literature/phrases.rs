//! Where in the titles each word and phrase is used.

use foldhash::{HashMap, HashSet};
use lexburst_stats::discovery::Usage;
use rayon::prelude::*;

use super::lexicon::{Lexicon, Role};
use super::titles::{Joint, NO_WORD, Titles};
use super::{Entry, Literatures, Term};
use crate::{Context, Result};

/// One use of a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Use {
    pub place: u32,
    pub width: u32,
}

pub(super) struct Phrases {
    /// The places of each word, in order.
    places: Vec<Vec<u32>>,
    /// How often each word comes before *of*.
    before_of: Vec<usize>,
    /// Pairs such as *pre-eclampsia* that are also written as one word, with that word.
    solid: HashMap<[u32; 2], u32>,
    /// The other way round, in order.
    parts: HashMap<u32, Vec<[u32; 2]>>,
}

impl Phrases {
    pub fn new(titles: &Titles, lexicon: &Lexicon) -> Self {
        let (mut places, mut before_of) = (vec![Vec::new(); lexicon.size()], vec![0; lexicon.size()]);
        let (of, mut hyphenated) = (lexicon.find("of"), HashSet::default());
        for (place, token) in (0..).zip(&titles.tokens).filter(|(_, token)| token.word != NO_WORD) {
            places[token.word as usize].push(place);
            if let Some(next) = titles.joined(place + 1) {
                before_of[token.word as usize] += usize::from(Some(next) == of);
                if titles.at(place + 1).joint == Joint::Hyphen {
                    hyphenated.insert([token.word, next]);
                }
            }
        }
        let as_one = |pair: [u32; 2]| {
            let word = lexicon.find(&pair.map(|word| lexicon.name(word)).concat())?;
            (lexicon.role(word) == Role::Content && !pair.contains(&word)).then_some((pair, word))
        };
        let mut solid: Vec<_> = Vec::from_iter(hyphenated).into_par_iter().filter_map(as_one).collect();
        solid.sort_unstable();
        let mut parts: HashMap<u32, Vec<_>> = HashMap::default();
        solid.iter().for_each(|&(pair, word)| parts.entry(word).or_default().push(pair));
        Self { places, before_of, solid: solid.into_iter().collect(), parts }
    }

    /// The words under which a phrase is listed.
    pub fn listed_as(&self, words: &[u32]) -> Vec<u32> {
        self.solid.get(words).map_or(words.to_vec(), |&word| vec![word])
    }
}

/// Says whether some sorted records are enough for a term. If they are not, no part of them may be.
pub(crate) type Enough<'a> = &'a (dyn Fn(&[u32]) -> bool + Sync);

impl Literatures<'_> {
    /// Every word and phrase of the wanted lengths that has `enough` records, edits aside.
    pub(super) fn title_terms(&self, enough: Enough, context: &Context) -> Result<Vec<Term>> {
        context.progress.begin("Finding phrases", Some(self.titles.tokens.len() as u64));
        let starting = (0..self.lexicon.size() as u32).into_par_iter().map(|word| {
            let (places, mut found) = (&self.phrases.places[word as usize], Vec::new());
            if !places.is_empty() && !self.lexicon.is_stopped(word) || self.lexicon.role(word) == Role::Letter
            {
                self.grow(&mut vec![word], places, enough, &mut found);
            }
            context.progress.step(places.len() as u64)?;
            Ok(found)
        });
        Ok(starting.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// Adds the phrase that starts at `places`, and all longer ones that start with it.
    fn grow(&self, words: &mut Vec<u32>, places: &[u32], enough: Enough, found: &mut Vec<Term>) {
        let (width, lengths) = (words.len() as u32, self.view.rules().ngrams.lengths());
        let uses = if width == 1 {
            self.uses(words)
        } else {
            places.iter().map(|&place| Use { place, width }).collect()
        };
        let records = self.records_of(&uses);
        if records.is_empty() || !enough(&records) {
            return;
        } else if lengths.contains(&words.len()) && self.can_be_term(words, &uses) {
            found.push(self.phrase_term(words.clone(), &uses, records));
        }
        if words.len() < *lengths.end() {
            let with_next = |&place: &u32| Some((self.titles.joined(place + width)?, place));
            let mut longer: Vec<(u32, u32)> = places.iter().filter_map(with_next).collect();
            longer.sort_unstable();
            for same in longer.chunk_by(|a, b| a.0 == b.0) {
                words.push(same[0].0);
                self.grow(words, &Vec::from_iter(same.iter().map(|&(_, place)| place)), enough, found);
                words.pop();
            }
        }
    }

    /// *5-HT*, *T cell* and *interleukin 2* can; *12 cases*, *a case* and *report of 2* cannot.
    fn can_be_term(&self, words: &[u32], uses: &[Use]) -> bool {
        let role = |at: usize| self.lexicon.role(words[at]);
        let last = words.len() - 1;
        let starts_well = || match role(0) {
            Role::Content => true,
            Role::Letter if !self.lexicon.name(words[0]).eq_ignore_ascii_case("a") => {
                role(1) == Role::Content
            }
            _ => self.is_hyphenated(uses, 1) && role(1) == Role::Content,
        };
        let ends_well = || {
            role(last) == Role::Content || (role(last) != Role::Function && role(last - 1) == Role::Content)
        };
        match words {
            [_] => role(0) == Role::Content,
            _ => starts_well() && ends_well() && !self.phrases.solid.contains_key(words),
        }
    }

    /// Whether most `uses` have a hyphen before one of their words.
    fn is_hyphenated(&self, uses: &[Use], at: u32) -> bool {
        let has_hyphen =
            |found: &&Use| at < found.width && self.titles.at(found.place + at).joint == Joint::Hyphen;
        2 * uses.iter().filter(has_hyphen).count() > uses.len()
    }

    /// The uses of a word or phrase, however it is hyphenated, in order.
    pub(super) fn uses(&self, words: &[u32]) -> Vec<Use> {
        let mut uses = self.runs(words);
        for pair in self.phrases.parts.get(&words[0]).into_iter().flatten().filter(|_| words.len() == 1) {
            // `in patients` is no spelling of `inpatients`.
            let needs_hyphen = pair.iter().any(|&word| self.lexicon.is_stopped(word));
            uses.extend(
                self.runs(pair).into_iter().filter(|&found| !needs_hyphen || self.is_hyphenated(&[found], 1)),
            );
            uses.sort();
        }
        uses
    }

    fn runs(&self, words: &[u32]) -> Vec<Use> {
        let places = (0..).zip(words).map(|(at, &word)| (at, &self.phrases.places[word as usize]));
        let (at, rarest) = places.min_by_key(|(_, places)| places.len()).expect("a phrase has a word");
        let is_run = |&place: &u32| {
            words.len() == 1
                || self.titles.at(place).word == words[0]
                    && (place + 1..)
                        .zip(&words[1..])
                        .all(|(place, &word)| self.titles.joined(place) == Some(word))
        };
        let starts = rarest.iter().filter_map(|place| place.checked_sub(at)).filter(is_run);
        starts.map(|place| Use { place, width: words.len() as u32 }).collect()
    }

    pub(super) fn records_of(&self, uses: &[Use]) -> Vec<u32> {
        let mut records: Vec<u32> = uses.iter().map(|found| self.titles.at(found.place).record).collect();
        records.dedup();
        records
    }

    pub(super) fn phrase_term(&self, words: Vec<u32>, uses: &[Use], records: Vec<u32>) -> Term {
        let is_edge =
            |word: Option<u32>| word.is_none_or(|word| word == NO_WORD || self.lexicon.is_stopped(word));
        let is_alone = |&&Use { place, width }: &&Use| {
            let before = self.titles.joined(place).map(|_| self.titles.at(place - 1).word);
            is_edge(before) && is_edge(self.titles.joined(place + width))
        };
        let with = |role| words.iter().copied().filter(move |&word| self.lexicon.role(word) == role);
        let head = words[words.len() - 1] as usize;
        let usage = Usage {
            uses: uses.len(),
            alone: uses.iter().filter(is_alone).count(),
            head_uses: self.phrases.places[head].len(),
            head_before_of: self.phrases.before_of[head],
            technicality: with(Role::Content).map(|word| self.lexicon.technicality(word)).fold(0.0, f64::max),
            has_function_word: with(Role::Function).next().is_some(),
        };
        let name = self.spelt(&words, uses);
        Term { name, entries: vec![Entry::Phrase(words)], records, termhood: usage.termhood() }
    }

    /// With hyphens where most uses have them.
    fn spelt(&self, words: &[u32], uses: &[Use]) -> String {
        let parted = || uses.iter().filter(|found| found.width as usize > words.len());
        let parts = parted().next().filter(|_| 2 * parted().count() > uses.len());
        let parts = parts.map(|found| [0, 1].map(|at| self.titles.at(found.place + at).word));
        let mut name = String::new();
        for (at, &word) in (0..).zip(parts.as_ref().map_or(words, |parts| parts)) {
            name.extend((at > 0).then(|| if self.is_hyphenated(uses, at) { '-' } else { ' ' }));
            name.push_str(self.lexicon.name(word));
        }
        name
    }
}

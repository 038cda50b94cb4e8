//! A bare frequency list as the reference.

mod columns;
mod size;

use std::collections::{BTreeMap, BTreeSet};

use lexburst_index::View;
use lexburst_index::wording::counted;
use lexburst_stats::counts::UnitCounts;
use lexburst_stats::keyness::{Effect, Side};

use super::compare::{Counted, Keywords};
use crate::unit_counts::{Covered, Testable};
use crate::{Context, Error, Result, Source};

pub(super) struct FrequencyList {
    source: Source,
    /// The count of each entry that the view would count, by its name as a term.
    counts: BTreeMap<String, f64>,
    /// How many words those have.
    lengths: BTreeSet<usize>,
    /// Whether it leaves out numbers and punctuation.
    only_lettered: bool,
    /// The named terms that the view would not otherwise count, with their counts if they are listed.
    guests: BTreeMap<String, Option<f64>>,
    /// The size of the corpus behind the list, if that was stated.
    tokens: Option<f64>,
    /// The sum over all its single words, whether the view counts them or not.
    all_words: f64,
    /// Its smallest positive number.
    least: f64,
    /// Whether its numbers are rates, on any scale.
    is_relative: bool,
}

fn words(term: &str) -> usize {
    term.split(' ').count()
}

fn has_letter(term: &str) -> bool {
    term.contains(char::is_alphabetic)
}

impl FrequencyList {
    pub fn read(source: &Source, tokens: Option<u64>, view: &View, context: &Context) -> Result<Self> {
        let entries = columns::read(source, context)?;
        let (mut counts, mut sums) = (BTreeMap::new(), BTreeMap::new());
        let names = view.term_names(&Vec::from_iter(entries.counts.iter().map(|(word, _)| word)));
        for ((word, count), name) in entries.counts.iter().zip(names) {
            *sums.entry(words(word)).or_default() += count;
            if let Some(name) = name {
                *counts.entry(name).or_default() += count;
            }
        }
        let numbers = || entries.counts.iter().map(|(_, count)| *count);
        let is_relative = numbers().any(|count| count.fract() != 0.0);
        // Runs of different lengths overlap, so each length alone must fit.
        let fits = |&tokens: &f64| is_relative || sums.values().all(|&sum: &f64| sum <= tokens * 1.000_001);
        let stated = tokens.map(|tokens| tokens as f64);
        if counts.values().all(|&count| count == 0.0) {
            return Err(Error::Unsuitable(format!("{source} lists nothing that counts as a term here")));
        } else if stated.is_some_and(|tokens| !fits(&tokens)) {
            return Err(Error::Unsuitable(format!(
                "the counts in {source} add up to more than --list-tokens"
            )));
        }
        let vocabulary = view.vocabulary();
        let guest = |name: &str| {
            let own = entries.counts.iter().filter(|(word, _)| word == name || word.to_lowercase() == name);
            (name.to_owned(), own.map(|(_, count)| *count).reduce(|sum, count| sum + count))
        };
        let named = vocabulary.named().iter().map(|&term| vocabulary.name(term));
        context.note("a frequency list does not show how its texts differ, so they were taken to differ as the target's do");
        Ok(Self {
            source: source.clone(),
            lengths: counts.keys().map(|name: &String| words(name)).collect(),
            only_lettered: counts.keys().all(|name| has_letter(name)),
            guests: named.filter(|name| view.term_names(&[name])[0].is_none()).map(guest).collect(),
            counts,
            tokens: stated.or(entries.tokens.filter(fits)),
            all_words: sums.get(&1).copied().unwrap_or(0.0),
            least: numbers().filter(|&count| count > 0.0).fold(f64::INFINITY, f64::min),
            is_relative,
        })
    }

    fn number(&self, name: &str) -> Option<f64> {
        self.counts.get(name).copied().or_else(|| *self.guests.get(name)?)
    }

    /// Whether a term is of a kind that the list has.
    fn could_hold(&self, name: &str) -> bool {
        self.lengths.contains(&words(name))
            && !self.guests.contains_key(name)
            && (has_letter(name) || !self.only_lettered)
    }
}

impl super::Keywords {
    /// The frequency list that `--frequencies` or `--against` names, if there is one.
    pub(super) fn list_source(&self, context: &Context) -> Result<Option<&Source>> {
        for source in &self.against {
            match (columns::is_list(source, context)?, self.against.len()) {
                (false, _) => {}
                (true, 1) => return Ok(Some(source)),
                (true, _) => {
                    return Err(Error::Unsuitable(format!(
                        "{source} is a frequency list, and a list must be the whole reference; join its \
                        parts in one file, and name that with --frequencies"
                    )));
                }
            }
        }
        Ok(self.frequencies.as_ref())
    }

    /// Refuses a frequency list that `--against` has read as a corpus.
    pub(super) fn check_is_corpus(&self, view: &View, context: &Context) -> Result<()> {
        if self.against.is_empty() || !view.has_positions() {
            return Ok(());
        }
        let (own, other): (Vec<u32>, Vec<u32>) =
            (0..view.documents()).partition(|&document| view.corpus(document) == 0);
        let are_words = |documents: &[u32]| {
            10 * documents.iter().filter(|&&document| view.length(document) <= 1).count()
                > 9 * documents.len()
        };
        let mut is_list = other.len() >= 10 && are_words(&other) && !are_words(&own);
        // Through a pipe, a plain list arrives as one text in which every other token is a number.
        if let ([source], [only]) = (self.against.as_slice(), other.as_slice())
            && !columns::can_look(&context.files.resolve(source)?)
        {
            let counts = view.subset(&other).term_counts(context.progress)?;
            let is_number = |term| view.vocabulary().name(term).parse::<f64>().is_ok();
            let numbers: u64 = (0..).zip(counts).filter(|&(term, _)| is_number(term)).map(|(_, n)| n).sum();
            is_list = 5 * numbers > 2 * u64::from(view.length(*only));
        }
        if is_list {
            return Err(Error::Unsuitable(
                "what --against names reads as a list of words, not as texts; for a frequency list, use --frequencies"
                    .into(),
            ));
        }
        Ok(())
    }

    /// Tests all of `view` against a list.
    pub(super) fn against_list(
        &self,
        view: &View,
        list: &FrequencyList,
        context: &Context,
    ) -> Result<Keywords> {
        let counted_terms = self.count_with(view, list, context)?;
        let Counted { names, regular, testable, columns, .. } = &counted_terms;
        let (own_count, own_tokens) =
            (|n: usize| testable.counts.term(n).total() as f64, view.tokens() as f64);
        let own = (0..names.len()).filter(|&n| regular[n]).map(|n| (names[n], own_count(n)));
        let size = list.size(own, own_tokens, context)?;
        // A word that the list may have cut gets whichever possible count is nearest to its rate here.
        let listed_count = |n: usize| match list.number(names[n]) {
            Some(number) => Some((number * size.scale).min(size.tokens)),
            None if !list.could_hold(names[n]) => None,
            None => Some(size.unlisted?.min(own_count(n) / own_tokens * size.tokens)),
        };
        let listed: Vec<Option<f64>> = (0..names.len()).map(listed_count).collect();

        let all_target = |table: &UnitCounts| vec![Side::Target; table.units()];
        context.progress.begin("Testing", Some(listed.len() as u64));
        let mut comparison = counted_terms.tester(context).compare_with_list(
            &all_target(&testable.counts),
            &Vec::from_iter(listed.iter().map(|count| count.unwrap_or(0.0))),
            size.tokens,
            self.test,
            &|terms| context.progress.advance(terms as u64),
        )?;
        for (finding, _) in comparison.findings.iter_mut().zip(&listed).filter(|(_, count)| count.is_none()) {
            (finding.ln_p, finding.g2) = (f64::NAN, f64::NAN);
            finding.effect = Effect { log_ratio: f64::NAN, interval: None };
        }

        let parts = columns.documents.as_ref().unwrap_or(&testable.counts);
        let mut found = self.rows_of(&counted_terms, &comparison, parts, &all_target(parts), context);
        let mut untested = Vec::new();
        for row in &mut found.rows {
            row.docs[1] = None;
            let is_untold = size.unlisted.is_none() || !list.could_hold(&row.term);
            if list.number(&row.term).is_none() && (is_untold || size.unlisted != Some(0.0)) {
                (row.counts[1], row.per_million[1]) = (None, None);
                untested.extend(is_untold.then_some(row.term.as_str()));
            }
        }
        if let Some(first) = untested.first() {
            let terms =
                if self.grouping.by.is_some() { "terms".into() } else { counted(untested.len(), "term") };
            context.note(format!(
                "left {terms} untested, such as `{first}`: the list leaves out terms of that kind"
            ));
        }
        Ok(found)
    }

    /// The terms of the target, and after them those that only the list has.
    fn count_with<'a>(
        &self,
        view: &'a View,
        list: &'a FrequencyList,
        context: &Context,
    ) -> Result<Counted<'a>> {
        let covered =
            Covered::count(view, |term, count| count > 0 || self.rows.shows(view, term, count), context)?;
        let (mut counts, mut columns) = self.columns(&covered, view, true, context)?;
        let mut names = covered.names(view);
        let own_terms = names.len();
        for name in list.counts.keys() {
            if names[..own_terms].binary_search(&name.as_str()).is_err() {
                names.push(name);
                counts.push_term([]);
                columns.documents.iter_mut().for_each(|documents| documents.push_term([]));
            }
        }
        let in_corpus =
            |n: usize| covered.terms.get(n).is_some_and(|&term| !view.vocabulary().is_only_named(term));
        let regular = (0..names.len()).map(|n| in_corpus(n) || list.counts.contains_key(names[n])).collect();
        Ok(Counted {
            view,
            testable: Testable::new(counts, &names, None),
            names,
            regular,
            columns,
            is_crowded: false,
        })
    }
}

//! What is asked: texts, the topics of a file, or documents.

use std::collections::{HashMap, HashSet};

use lexburst_index::View;
use lexburst_index::wording::{listed, suggestions};
use lexburst_read::retrieval::{Topic, Topics, read_topics};
use lexburst_stats::retrieval::Scored;
use rayon::prelude::*;
use serde::Serialize;

use super::Search;
use super::judge::Judged;
use crate::{Context, Error, Result, Source};

/// How the queries of a file are named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum QueryIds {
    /// As the file has them
    File,
    /// By their places in it, from 1
    Position,
}

/// Gives the id of a document.
pub(super) type Ids<'a> = &'a (dyn Fn(u32) -> String + Sync);

#[derive(Clone, Default)]
pub(super) struct Query {
    pub name: String,
    /// Each term with its value, which starts as its count; in order of term.
    pub terms: Vec<(u32, f32)>,
    /// The document that it is, if it is one.
    pub like: Option<u32>,
    /// The documents whose words will widen it.
    pub relevant: Vec<u32>,
    unknown: Vec<String>,
    has_stop_words: bool,
}

impl Search {
    pub(super) fn gather(
        &self,
        view: &View,
        judged: Option<&Judged>,
        context: &Context,
    ) -> Result<Vec<Query>> {
        let mut topics =
            Vec::from_iter(self.query.iter().map(|text| Topic { id: text.clone(), text: text.clone() }));
        if self.query.iter().any(|text| has_operators(text)) {
            context.note(
                "a query is plain words, with no operators; for a phrase or a pattern, add --where 'text~...' or use `kwic`",
            );
        }
        if let Some(file) = &self.queries {
            topics.extend(self.topics(file, judged, context)?);
        }
        let read = |topic: Topic| {
            let text = view.read_outside(&topic.text);
            let (terms, has_stop_words) = (tallied(text.terms), text.stopped > 0);
            Query { name: topic.id, terms, unknown: text.unknown, has_stop_words, ..Query::default() }
        };
        let mut queries: Vec<Query> = topics.into_par_iter().map(read).collect();
        for (name, document) in self.like.iter().zip(find(&self.like, "--like", view)?) {
            let terms = terms_of(view, document)?;
            queries.push(Query { name: name.clone(), terms, like: Some(document), ..Query::default() });
        }
        let relevant = find(&self.relevant, "--relevant", view)?;
        queries.iter_mut().for_each(|query| query.relevant.clone_from(&relevant));
        Ok(queries)
    }

    fn topics(&self, file: &Source, judged: Option<&Judged>, context: &Context) -> Result<Vec<Topic>> {
        let Topics { mut topics, is_smart, has_ids, other_columns } =
            read_topics(&context.files.resolve(file)?, &self.query_field)?;
        if topics.iter().all(|topic| topic.text.trim().is_empty()) {
            return Err(Error::Unsuitable(format!("{file} holds no queries")));
        }
        // Judgements would pair with the wrong queries unnoticed, if those have numbers of their own.
        if !has_ids && self.query_ids.is_none() && (judged.is_some() || !other_columns.is_empty()) {
            let beside = if other_columns.is_empty() {
                String::new()
            } else {
                format!(" among {}", listed(&other_columns))
            };
            context.note(format!("numbered the queries of {file} from 1, as it has no column `id`{beside}"));
        }
        let places = Vec::from_iter((1..=topics.len()).map(|place| place.to_string()));
        let fit_as_they_are = judged.is_some_and(|judged| {
            judged.among(topics.iter().map(|topic| &topic.id)) >= judged.among(places.iter()).max(1)
        });
        let usual = if is_smart && !fit_as_they_are { QueryIds::Position } else { QueryIds::File };
        if self.query_ids.unwrap_or(usual) == QueryIds::Position {
            if self.query_ids.is_none() && topics.iter().zip(&places).any(|(topic, place)| topic.id != *place)
            {
                context.note(format!(
                    "numbered the queries of {file} by position, as Cranfield's judgements do; see --query-ids"
                ));
            }
            topics.iter_mut().zip(places).for_each(|(topic, place)| topic.id = place);
        }
        let mut seen = HashSet::new();
        match topics.iter().find(|topic| !seen.insert(&topic.id)) {
            Some(Topic { id, .. }) => Err(Error::Unsuitable(format!(
                "{file} has several queries with the id `{id}`; --query-ids position tells them apart"
            ))),
            None => Ok(topics),
        }
    }
}

/// Whether a query is written as if for a search engine that has operators.
fn has_operators(text: &str) -> bool {
    let is_signed =
        |word: &str| word.strip_prefix(['-', '+']).is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    let is_joining = |word: &str| matches!(word, "AND" | "OR" | "NOT") && text.contains(char::is_lowercase);
    text.contains(['"', '*', '|']) || text.split_whitespace().any(|word| is_signed(word) || is_joining(word))
}

/// Each term of a document with its count, in order of term.
pub(super) fn terms_of(view: &View, document: u32) -> Result<Vec<(u32, f32)>> {
    let mut terms = Vec::new();
    view.reader().occurrences(document, |found| terms.push(found.term))?;
    Ok(tallied(terms))
}

fn tallied(mut terms: Vec<u32>) -> Vec<(u32, f32)> {
    terms.sort_unstable();
    terms.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as f32)).collect()
}

/// The document that each of some ids names.
fn find(wanted: &[String], option: &str, view: &View) -> Result<Vec<u32>> {
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let ids = &view.labels()?;
    let mut found: HashMap<&str, Vec<u32>> = wanted.iter().map(|id| (id.as_str(), Vec::new())).collect();
    for document in 0..view.documents() {
        found.get_mut(ids(document).as_str()).into_iter().for_each(|list| list.push(document));
    }
    let only = |id: &String| match found[id.as_str()][..] {
        [document] => Ok(document),
        [] => {
            let near = suggestions(id, (0..view.documents()).map(ids));
            let is_whole = view.documents() as usize == view.index().documents() && !view.is_segmented();
            let among = if is_whole { "here" } else { "among those that --where and --segment leave" };
            Err(Error::Unsuitable(format!(
                "{option} names `{id}`, which is no document's id {among}; {near}"
            )))
        }
        _ => Err(Error::Unsuitable(format!(
            "{option} names `{id}`, which is the id of several documents; see --dedupe and --id-field"
        ))),
    };
    wanted.iter().map(only).collect()
}

/// Tells of the queries that found nothing and, of a lone query, why. Of that, or of any that were typed,
/// it also tells which words did not count.
pub(super) fn note_misses(queries: &[Query], rankings: &[Vec<Scored>], are_typed: bool, context: &Context) {
    let mut seen = HashSet::new();
    let unknown =
        Vec::from_iter(queries.iter().flat_map(|query| &query.unknown).filter(|&word| seen.insert(word)));
    if !unknown.is_empty() && (are_typed || queries.len() == 1) {
        context.note(format!("no document has {}", listed(&unknown)));
    }
    let missed = queries.iter().zip(rankings).filter(|(_, ranking)| ranking.is_empty());
    let missed = Vec::from_iter(missed.map(|(query, _)| &query.name));
    match queries {
        [only] if !only.unknown.is_empty() => {}
        _ if missed.is_empty() => {}
        [only] if only.terms.is_empty() && only.has_stop_words => {
            context.note("the query has only stop words; --stop none searches for those too")
        }
        [only] if only.name.trim().is_empty() => context.note("the query is empty"),
        [only] if only.terms.is_empty() => context.note(format!("`{}` has no word that counts", only.name)),
        [only] => context.note(format!("nothing matches `{}`", only.name)),
        _ => context.note(format!("some queries match nothing: {}", listed(&missed))),
    }
}

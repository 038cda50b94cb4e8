//! A few lines from each bursty term's strongest passage.

use std::collections::HashMap;

use lexburst::analyses::bursts::Bursts;
use lexburst::index::{Occurrence, View};
use lexburst::{Context, Corpus, Needs, Result, Table};

use super::{Report, findings};

/// The length of an example, in tokens.
const LENGTH: u32 = 36;
const MARGIN: u32 = 5;

pub(super) struct Example {
    pub term: String,
    pub document: String,
    /// Stretches of the text, and whether each is the term.
    pub stretches: Vec<(String, bool)>,
}

/// Examples of those terms of `table` that have a burst.
pub(super) fn find(
    table: &Table,
    report: &Report,
    corpus: &Corpus,
    context: &Context,
) -> Result<Vec<Example>> {
    let terms = Vec::from_iter((0..table.rows()).map(|row| table.cell("term", row).to_string()));
    if terms.is_empty() {
        return Ok(Vec::new());
    }
    let quiet = Context { notes: Default::default(), ..*context };
    let needs = Needs { named: &terms, min_count: u64::MAX, ..Needs::default() };
    let view = report.view.view(corpus, &needs, &quiet)?;
    let values = Vec::from_iter(terms.iter().map(|term| ("term", term.as_str())));
    let passages = findings::run::<Bursts>(&view, &values, false, context)?.table;
    let mut strongest = HashMap::new();
    for row in 0..passages.rows() {
        strongest.entry(passages.cell("term", row).to_string()).or_insert(row);
    }

    // Ids may repeat, so a passage is looked for in each document that has its id.
    let mut documents: HashMap<String, Vec<u32>> =
        strongest.values().map(|&row| (passages.cell("doc", row).to_string(), Vec::new())).collect();
    let label = view.labels()?;
    for document in 0..view.documents() {
        documents.entry(label(document)).and_modify(|found| found.push(document));
    }
    let mut examples = Vec::new();
    for (term, row) in strongest {
        let id = passages.cell("doc", row).to_string();
        let extent = ["start", "end"].map(|column| passages.cell(column, row).number().unwrap_or(0.0) as u32);
        for &document in &documents[&id] {
            if let Some(stretches) = densest(&view, &term, document, extent)? {
                examples.push(Example { term, document: id, stretches });
                break;
            }
        }
    }
    Ok(examples)
}

/// The part of a passage that has the term most often, if a use of it starts the passage.
fn densest(
    view: &View,
    term: &str,
    document: u32,
    [start, end]: [u32; 2],
) -> Result<Option<Vec<(String, bool)>>> {
    let (mut reader, mut uses) = (view.reader(), Vec::<Occurrence>::new());
    reader.occurrences(document, |found| {
        if (start..=end).contains(&found.position) && view.vocabulary().name(found.term) == term {
            uses.push(found);
        }
    })?;
    if uses.first().is_none_or(|first| first.position != start) {
        return Ok(None);
    }
    let reach = |first: usize| {
        uses[first..].partition_point(|found| found.position - uses[first].position < LENGTH - 2 * MARGIN)
    };
    let best = (0..uses.len()).rev().max_by_key(|&first| reach(first)).unwrap_or(0);
    let first = uses[best].position.saturating_sub(MARGIN).max(1);
    let passage = reader.passage(document, first..=first + LENGTH - 1)?;
    let bytes = |found: &Occurrence| {
        let place = found.position.checked_sub(first)? as usize;
        Some(passage.tokens.get(place)?.start..passage.tokens.get(place + found.width as usize - 1)?.end)
    };
    let (mut stretches, mut done) = (Vec::new(), passage.tokens.first().map_or(0, |token| token.start));
    for marked in uses.iter().filter_map(bytes) {
        if marked.start >= done {
            stretches.push((passage.text[done..marked.start].to_owned(), false));
            done = marked.end;
            stretches.push((passage.text[marked].to_owned(), true));
        }
    }
    let last = passage.tokens.last().map_or(done, |token| token.end);
    stretches.push((passage.text[done..last].to_owned(), false));
    Ok(Some(stretches))
}

//! The passage of a document that has most of a query.

use lexburst_index::{Occurrence, Reader, View};
use rayon::prelude::*;

use crate::{Context, Result};

const TOKENS: u32 = 30;
/// Few, so that a narrow screen still shows a match.
const TOKENS_BEFORE: u32 = 3;

pub(super) struct Snippet {
    pub position: u32,
    /// On one line.
    pub text: String,
    /// The distinct matches as they are written, with commas between.
    pub words: String,
}

/// A snippet for each document, by the weights of some ascending terms.
pub(super) fn read(view: &View, wanted: &[(u32, &[(u32, f32)])], context: &Context) -> Result<Vec<Snippet>> {
    context.progress.begin("Reading passages", Some(wanted.len() as u64));
    let read = |reader: &mut Reader, &(document, weights): &(u32, &[(u32, f32)])| {
        context.progress.step(1)?;
        let mut matches = Vec::new();
        reader.occurrences(document, |found| {
            let place = weights.binary_search_by_key(&found.term, |&(term, _)| term);
            matches.extend(place.map(|place| Occurrence { term: place as u32, ..found }));
        })?;
        let first = best_start(&matches, weights).saturating_sub(TOKENS_BEFORE).max(1);
        let passage = reader.passage(document, first..=first + TOKENS - 1)?;
        let mut words: Vec<String> = Vec::new();
        for found in &matches {
            let token = |position: u32| passage.tokens.get(position.checked_sub(first)? as usize);
            let ends = token(found.position).zip(token(found.position + found.width - 1));
            let word = ends.map(|(start, end)| on_one_line(&passage.text[start.start..end.end]));
            words.extend(word.filter(|word| !words.contains(word)));
        }
        Ok(Snippet { position: first, text: on_one_line(&passage.text), words: words.join(", ") })
    };
    wanted.par_iter().map_init(|| view.reader(), read).collect()
}

fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// Where the earliest of the best stretches starts. The term of a match is its place in `weights`, and it
/// counts for much only once.
fn best_start(matches: &[Occurrence], weights: &[(u32, f32)]) -> u32 {
    const REPEAT_SHARE: f32 = 0.1;
    let mut last_counted = vec![usize::MAX; weights.len()];
    let mut best = (0.0, 1);
    for (at, first) in matches.iter().enumerate() {
        let within =
            matches[at..].iter().take_while(|found| found.position - first.position < TOKENS - TOKENS_BEFORE);
        let worth = |found: &Occurrence| {
            let is_repeat = std::mem::replace(&mut last_counted[found.term as usize], at) == at;
            weights[found.term as usize].1 * if is_repeat { REPEAT_SHARE } else { 1.0 }
        };
        let sum: f32 = within.map(worth).sum();
        if sum > best.0 {
            best = (sum, first.position);
        }
    }
    best.1
}

//! The passages of the first terms, along the text.

use std::collections::HashMap;

use lexburst_index::View;
use lexburst_plot::{Axis, Colour, Figure, Layer, Panel};

use super::Passage;
use crate::options::Grouped;

const TERMS: usize = 30;
const TERMS_IN_A_GROUP: usize = 8;

/// The strongest passages are enough to show where a term lies, and keep the figure small.
const MOST_PASSAGES: usize = 3_000;
/// With more documents than this, tinting every other one would only blur.
const MOST_TINTED: usize = 120;

/// `groups` has each group's documents and passages.
pub(super) fn draw(view: &View, groups: &Grouped<(Vec<u32>, &[Passage])>, top: Option<usize>) -> Figure {
    let most_terms = if groups.groups.len() > 1 { TERMS_IN_A_GROUP } else { TERMS };
    let panel = |(documents, passages): &(Vec<u32>, &[Passage])| {
        let mut tokens = 0.0;
        let start = |&document: &u32| {
            let next = tokens + f64::from(view.length(document));
            (document, std::mem::replace(&mut tokens, next))
        };
        let starts: HashMap<u32, f64> = documents.iter().map(start).collect();
        let along = |passage: &Passage| {
            [passage.run.extent[0], passage.end]
                .map(|position| starts[&passage.document] + f64::from(position))
        };

        // Each term goes by its strongest passage, so that the rows follow the text.
        let passages = &passages[..passages.len().min(top.unwrap_or(usize::MAX))];
        let mut leads: Vec<&Passage> = Vec::new();
        for passage in passages {
            if leads.len() < most_terms && leads.iter().all(|lead| lead.term != passage.term) {
                leads.push(passage);
            }
        }
        leads.sort_by(|a, b| along(a)[0].total_cmp(&along(b)[0]));
        let span = |passage: &Passage| {
            let [start, end] = along(passage);
            Some((leads.iter().position(|lead| lead.term == passage.term)?, start, end, ""))
        };
        let extent =
            |document: &u32| (starts[document], starts[document] + f64::from(view.length(*document)));
        let tinted = documents.iter().skip(1).step_by(2).filter(|_| documents.len() <= MOST_TINTED);
        let names = leads.iter().map(|lead| view.vocabulary().name(lead.term));
        Panel::new(Axis::linear("Tokens from the start").min(0.0).max(tokens).free(), Axis::categories(names))
            .layer(Layer::shade(tinted.map(extent)).colour(Colour::Grey))
            .layer(Layer::spans(passages.iter().filter_map(span).take(MOST_PASSAGES)).colour(Colour::Red))
    };
    groups.draw(
        Figure::new("Where words burst").subtitle("Each bar is a passage; the documents lie end to end"),
        panel,
    )
}

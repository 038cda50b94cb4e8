//! How well a pipeline agrees with annotated files.

use rayon::prelude::*;

use crate::{Gold, Layers, Pipeline, Sentence, Spans, Token};

/// How many things were found, how many there are, and how many of those found are right.
#[derive(Clone, Copy, Default)]
struct Tally {
    found: usize,
    wanted: usize,
    right: usize,
}

impl Tally {
    /// Compares two lists, each in ascending order.
    fn of<T: Ord>(found: Vec<T>, wanted: Vec<T>) -> Self {
        let right = found.iter().filter(|item| wanted.binary_search(item).is_ok()).count();
        Self { found: found.len(), wanted: wanted.len(), right }
    }

    fn f1(self) -> f64 {
        2.0 * self.right as f64 / (self.found + self.wanted) as f64
    }
}

type Value = for<'t> fn(&'t Token) -> &'t str;
const VALUES: [(&str, Value); 3] =
    [("upos", |token| token.upos), ("xpos", |token| token.xpos), ("lemma", |token| &token.lemma)];

/// Each measure that the files and the `layers` allow, by name. Spans are right only if their kind and
/// both their ends are, and are found with the files' own tags where those are all that a model reads.
pub fn evaluate(pipeline: &Pipeline, files: &[Gold], layers: Layers) -> Vec<(String, f64)> {
    let texts: Vec<_> =
        files.iter().flat_map(|file| file.texts.iter().map(move |text| (file, text))).collect();
    let tallies: Vec<_> =
        texts.par_iter().flat_map_iter(|(file, text)| compare(pipeline, file, text, layers)).collect();
    let mut totals: Vec<(String, Tally)> = Vec::new();
    for (name, tally) in tallies {
        match totals.iter_mut().find(|(own, _)| *own == name) {
            Some((_, total)) => {
                total.found += tally.found;
                total.wanted += tally.wanted;
                total.right += tally.right;
            }
            None => totals.push((name, tally)),
        }
    }
    let mut measures = Vec::new();
    for (name, tally) in totals.into_iter().filter(|(_, tally)| tally.wanted > 0) {
        if let Some(spans) = name.strip_suffix("_f1").filter(|name| matches!(*name, "chunk" | "entity")) {
            measures.push((format!("{spans}_precision"), tally.right as f64 / tally.found as f64));
            measures.push((format!("{spans}_recall"), tally.right as f64 / tally.wanted as f64));
        }
        measures.push((name, tally.f1()));
    }
    measures
}

fn tokens<'s, 'a>(text: &'s [Sentence<'a>]) -> impl Iterator<Item = &'s Token<'a>> {
    text.iter().flat_map(|sentence| &sentence.tokens)
}

fn compare(pipeline: &Pipeline, file: &Gold, gold: &[Sentence], layers: Layers) -> Vec<(String, Tally)> {
    let wants = |spans, wanted: bool| wanted && file.spans.contains(&spans);
    let (chunks, entities) = (wants(Spans::Chunks, layers.chunks), wants(Spans::Entities, layers.entities));
    let layers = Layers { chunks, entities, ..layers };
    let has = |text: &[Sentence], value: Value| tokens(text).any(|token| !value(token).is_empty());
    let mut own: Vec<Sentence> = gold.to_vec();
    own.iter_mut()
        .flat_map(|sentence| &mut sentence.tokens)
        .for_each(|token| *token = Token::new(token.form, token.start));
    pipeline.annotate_sentences(&mut own, layers);

    let mut tallies = Vec::new();
    let shared: Vec<_> =
        VALUES.into_iter().filter(|&(_, value)| has(gold, value) && has(&own, value)).collect();
    for &(name, value) in &shared {
        tallies.push((format!("{name}_accuracy"), compare_tokens(&own, gold, value)));
    }
    for spans in layers.spans() {
        let name = if spans == Spans::Chunks { "chunk" } else { "entity" };
        let reads = pipeline.finder(spans).reads();
        if reads.contains(&true) && (0..2).all(|layer| !reads[layer] || has(gold, VALUES[layer].1)) {
            let mut tagged = gold.to_vec();
            pipeline.annotate_sentences(&mut tagged, Layers { tags: false, ..layers });
            tallies.push((format!("{name}_f1"), compare_spans(&tagged, gold, spans)));
            if layers.tags {
                tallies.push((format!("{name}_f1_retagged"), compare_spans(&own, gold, spans)));
            }
        } else {
            tallies.push((format!("{name}_f1"), compare_spans(&own, gold, spans)));
        }
    }
    if file.has_spacing {
        let text = Gold::raw_text(gold);
        let raw = pipeline.annotate(&text, Layers { chunks: false, entities: false, ..layers });
        let extents = |text: &[Sentence]| {
            let extents = text.iter().map(|sentence| sentence.bytes(0..sentence.tokens.len()));
            extents.map(|bytes| (bytes.start, bytes.end)).collect()
        };
        tallies.push(("raw_token_f1".into(), compare_tokens(&raw, gold, |_| "token")));
        tallies.push(("raw_sentence_f1".into(), Tally::of(extents(&raw), extents(gold))));
        tallies.extend(
            shared.iter().map(|&(name, value)| (format!("raw_{name}_f1"), compare_tokens(&raw, gold, value))),
        );
    }
    tallies
}

/// A token is right if it has the place and the value of a gold one, or that one has no value.
fn compare_tokens(own: &[Sentence], gold: &[Sentence], value: Value) -> Tally {
    let gold: Vec<&Token> = tokens(gold).collect();
    let is_right = |token: &&Token| {
        gold.binary_search_by_key(&(token.start, token.end()), |gold| (gold.start, gold.end()))
            .is_ok_and(|at| [value(token), ""].contains(&value(gold[at])))
    };
    Tally { found: tokens(own).count(), wanted: gold.len(), right: tokens(own).filter(is_right).count() }
}

fn compare_spans<'a>(own: &[Sentence<'a>], gold: &[Sentence<'a>], spans: Spans) -> Tally {
    let list = |text: &[Sentence<'a>]| {
        let placed = text.iter().enumerate().flat_map(|(at, sentence)| {
            spans.of(sentence).iter().map(move |span| (at, span.tokens.start, span.tokens.end, span.label))
        });
        placed.collect()
    };
    Tally::of(list(own), list(gold))
}

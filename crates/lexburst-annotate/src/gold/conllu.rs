//! CoNLL-U with all that can be learnt from it: tags, lemmas, trees, and spans in the last column.

use super::tree_chunks::{self, Link};
use super::{Block, Gold, Row};
use crate::sentence::spans_of;
use crate::{Result, Sentence, Span, Spans, Token};

pub(super) const COLUMNS: usize = 10;
const CHUNK_KEYS: &[&str] = &["Chunk"];
const ENTITY_KEYS: &[&str] = &["NER", "NE", "ner", "name"];

pub(super) fn read<'a>(blocks: &[Block<'a>]) -> Result<Gold<'a>> {
    let rows = || blocks.iter().flat_map(|block| &block.rows);
    if let Some(row) = rows().find(|row| row.cells.len() != COLUMNS) {
        return Err(
            row.fault(format!("CoNLL-U has {COLUMNS} columns, but this line has {}", row.cells.len()))
        );
    }
    let marks = |keys| rows().any(|row| note(row, keys).is_some());
    let (marks_chunks, marks_entities) = (marks(CHUNK_KEYS), marks(ENTITY_KEYS));
    let has_trees = rows().any(|row| row.cells[7] == "root");
    let spans = [(Spans::Chunks, marks_chunks || has_trees), (Spans::Entities, marks_entities)];
    let spans = spans.into_iter().filter_map(|(spans, has)| has.then_some(spans)).collect();
    let mut gold = Gold { spans, has_spacing: true, ..Gold::default() };
    for block in blocks {
        let (words, tokens): (Vec<&Row>, Vec<Token>) = words(block)?.into_iter().unzip();
        if tokens.is_empty() {
            continue;
        }
        let link = |row: &&Row<'a>| {
            let head = row.cells[6].parse::<usize>().ok().filter(|head| (1..=words.len()).contains(head));
            Link { head: head.map(|head| head - 1), relation: row.cells[7] }
        };
        let chunks = if marks_chunks || !has_trees {
            marked(&words, CHUNK_KEYS)?
        } else {
            tree_chunks::chunks(&tokens, &words.iter().map(link).collect::<Vec<_>>())
        };
        let entities = marked(&words, ENTITY_KEYS)?;
        gold.push(block, Sentence { tokens, chunks, entities, ..Sentence::default() });
    }
    Ok(gold)
}

/// The value of one of `keys` in the last column.
fn note<'a>(row: &Row<'a>, keys: &[&str]) -> Option<&'a str> {
    let mut notes = row.cells[9].split('|').filter_map(|note| note.split_once('='));
    notes.find(|(key, _)| keys.contains(key)).map(|(_, value)| value)
}

fn marked<'a>(words: &[&Row<'a>], keys: &[&str]) -> Result<Vec<Span<'a>>> {
    let marks = words.iter().map(|row| row.mark(note(row, keys).unwrap_or("O")));
    Ok(spans_of(marks.collect::<Result<Vec<_>>>()?.into_iter()))
}

/// The syntactic words, with their rows. The words of a token such as *don't* have no space between them.
fn words<'b, 'a>(block: &'b Block<'a>) -> Result<Vec<(&'b Row<'a>, Token<'a>)>> {
    let (mut words, mut start) = (Vec::new(), 0);
    let mut joined = None;
    for row in &block.rows {
        let (number, form) = (row.cells[0], row.cells[1]);
        let mut is_spaced = note(row, &["SpaceAfter"]) != Some("No");
        if let Some((_, last)) = number.split_once('-') {
            joined = Some((last, is_spaced));
        } else if form.is_empty() {
            return Err(row.fault("the word is empty".into()));
        } else if !number.contains('.') {
            if let Some((last, is_last_spaced)) = joined {
                is_spaced = last == number && is_last_spaced;
                joined = joined.filter(|_| last != number);
            }
            let [lemma, upos, xpos] =
                [2, 3, 4].map(|at| if row.cells[at] == "_" { "" } else { row.cells[at] });
            words.push((row, Token { form, start, upos, xpos, lemma: lemma.into(), sense: String::new() }));
            start += form.len() + usize::from(is_spaced);
        }
    }
    Ok(words)
}

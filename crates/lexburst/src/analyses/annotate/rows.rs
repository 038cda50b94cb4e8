//! Annotated documents as a table.

use std::ops::Range;

use lexburst_annotate::{Layers, Piece};
use serde::Serialize;

use super::Layer;
use super::places::{Mark, places};
use crate::Table;

/// What a row of the table stands for.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum List {
    /// Every token, with its layers
    Tokens,
    /// Noun phrases, with their determiners, modifiers and heads
    Phrases,
    /// Named entities, with their kinds
    Entities,
}

/// The most columns of text that a list has.
const CELLS: usize = 8;

pub(super) struct Row {
    document: u32,
    /// Its sentence, its first token, its start and its end.
    numbers: [u32; 4],
    /// Its cells of text, one after another.
    text: String,
    bounds: [u32; CELLS + 1],
}

impl Row {
    fn new(document: u32, sentence: usize, token: usize, characters: Range<usize>, cells: &[&str]) -> Self {
        let mut bounds = [0; CELLS + 1];
        cells.iter().enumerate().for_each(|(at, cell)| bounds[at + 1] = bounds[at] + cell.len() as u32);
        let numbers = [sentence + 1, token + 1, characters.start, characters.end].map(|number| number as u32);
        Self { document, numbers, text: cells.concat(), bounds }
    }

    fn cell(&self, at: usize) -> Option<&str> {
        Some(&self.text[self.bounds[at] as usize..self.bounds[at + 1] as usize])
            .filter(|cell| !cell.is_empty())
    }
}

impl List {
    /// The one layer that it shows, if it is not all of them.
    pub(super) fn layer(self) -> Option<Layer> {
        match self {
            Self::Tokens => None,
            Self::Phrases => Some(Layer::Chunks),
            Self::Entities => Some(Layer::Entities),
        }
    }

    pub(super) fn caption(self) -> &'static str {
        match self {
            Self::Tokens => {
                "Each token in the order of the text. B- begins a chunk or a name, and I- goes on with it."
            }
            Self::Phrases => "Each noun phrase in the order of the text, with its three parts.",
            Self::Entities => "Each named entity in the order of the text.",
        }
    }

    pub(super) fn rows(self, document: u32, piece: &Piece) -> Vec<Row> {
        let mut rows = Vec::new();
        for (number, (sentence, places)) in
            (piece.place.sentences_before..).zip(piece.sentences.iter().zip(places(piece)))
        {
            let mut add = |tokens: Range<usize>, cells: &[&str]| {
                let characters = places[tokens.start].characters.start..places[tokens.end - 1].characters.end;
                rows.push(Row::new(document, number, tokens.start, characters, cells));
            };
            match self {
                Self::Tokens => {
                    sentence.tokens.iter().zip(&places).enumerate().for_each(|(at, (token, place))| {
                        let [chunk, entity] = [place.chunk, place.entity].map(written);
                        add(
                            at..at + 1,
                            &[
                                token.form,
                                &token.lemma,
                                token.upos,
                                token.xpos,
                                &chunk,
                                place.part,
                                &entity,
                                &token.sense,
                            ],
                        );
                    })
                }
                Self::Phrases => sentence.noun_phrases().for_each(|phrase| {
                    let whole = phrase.determiner.start..phrase.head.end;
                    let parts = [whole.clone(), phrase.determiner, phrase.modifiers, phrase.head];
                    add(whole, &parts.map(|tokens| sentence.text(tokens)).each_ref().map(String::as_str));
                }),
                Self::Entities => sentence.entities.iter().for_each(|entity| {
                    add(entity.tokens.clone(), &[&sentence.text(entity.tokens.clone()), entity.label]);
                }),
            }
        }
        rows
    }

    pub(super) fn table(
        self,
        rows: &[Vec<Row>],
        layers: Layers,
        senses: bool,
        ids: &dyn Fn(u32) -> String,
    ) -> Table {
        let Layers { tags, lemmas, chunks, entities } = layers;
        #[rustfmt::skip]
        let cells: &[(&str, bool)] = match self {
            Self::Tokens => &[
                ("form", true), ("lemma", lemmas), ("upos", tags), ("xpos", tags), ("chunk", chunks),
                ("part", chunks), ("entity", entities), ("sense", senses),
            ],
            Self::Phrases => &[("form", true), ("determiner", true), ("modifiers", true), ("head", true)],
            Self::Entities => &[("form", true), ("kind", true)],
        };
        let documents = rows.iter().flatten().map(|row| row.document);
        let (first, last) =
            (documents.clone().next().unwrap_or(1), documents.clone().next_back().unwrap_or(0));
        let ids = Vec::from_iter((first..=last).map(ids));
        let mut table =
            Table::of(rows.iter().flatten()).text("doc", |row| Some(&ids[(row.document - first) as usize]));
        for (at, name) in ["sentence", "token", "start", "end"].into_iter().enumerate() {
            table = table.whole(name, |row| u64::from(row.numbers[at]));
        }
        for (at, &(name, is_wanted)) in cells.iter().enumerate() {
            table = table.when(is_wanted, |table| table.text(name, |row| row.cell(at)));
        }
        table.finish()
    }
}

fn written(mark: Mark) -> String {
    mark.map_or_else(String::new, |(mark, kind)| [mark.encode_utf8(&mut [0; 4]), "-", kind].concat())
}

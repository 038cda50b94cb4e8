//! Files with a token on each line and its labels in columns, as the CoNLL shared tasks had.

use super::{Block, Gold, mark};
use crate::sentence::spans_of;
use crate::{Error, Result, Sentence, Spans, Token};

const UNIVERSAL: &str = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X";

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Column {
    /// The token
    Form,
    /// Its dictionary form
    Lemma,
    /// Its universal part of speech
    Upos,
    /// Its tag in any other scheme
    Xpos,
    /// Its chunk, as B-NP, I-NP or O
    Chunk,
    /// Its named entity, as B-PER, I-PER or O
    Entity,
    /// Anything else
    Skip,
}

pub(super) fn read<'a>(blocks: &[Block<'a>], named: &[Column], expected: Option<Spans>) -> Result<Gold<'a>> {
    let width = if named.is_empty() { blocks[0].rows[0].cells.len() } else { named.len() };
    let is_misfit = |cells: usize| cells < width || cells > width && named.is_empty();
    if let Some(row) = blocks.iter().flat_map(|block| &block.rows).find(|row| is_misfit(row.cells.len())) {
        return Err(row.misfit(width));
    }
    let columns = if named.is_empty() { recognise(blocks, width, expected)? } else { named.to_vec() };
    let place = |column| columns.iter().position(|&own| own == column);
    let form = place(Column::Form).ok_or_else(|| Error::Unsuitable("--columns must name `form`".into()))?;
    let spans = [(Spans::Chunks, Column::Chunk), (Spans::Entities, Column::Entity)];
    let spans = spans.into_iter().filter_map(|(spans, column)| place(column).map(|_| spans)).collect();
    let mut gold = Gold { spans, ..Gold::default() };
    for block in blocks {
        let mut start = 0;
        let tokens = block.rows.iter().map(|row| {
            let value = |column| place(column).map(|at| row.cells[at]).filter(|&value| value != "_");
            let [lemma, upos, xpos] =
                [Column::Lemma, Column::Upos, Column::Xpos].map(|at| value(at).unwrap_or(""));
            let token =
                Token { form: row.cells[form], start, upos, xpos, lemma: lemma.into(), sense: String::new() };
            start = token.end() + 1;
            token
        });
        let spans = |column| {
            let marks = block.rows.iter().map(|row| row.mark(place(column).map_or("O", |at| row.cells[at])));
            marks.collect::<Result<Vec<_>>>().map(|marks| spans_of(marks.into_iter()))
        };
        let (chunks, entities) = (spans(Column::Chunk)?, spans(Column::Entity)?);
        gold.push(block, Sentence { tokens: tokens.collect(), chunks, entities, ..Sentence::default() });
    }
    Ok(gold)
}

/// Tells the columns by their values: perhaps a number, then the token, perhaps tags, then any spans.
fn recognise(blocks: &[Block], width: usize, expected: Option<Spans>) -> Result<Vec<Column>> {
    let values = |at: usize| blocks.iter().flat_map(|block| &block.rows).map(move |row| row.cells[at]);
    let is_numbered = blocks.iter().all(|block| matches!(block.rows[0].cells[0], "0" | "1"))
        && values(0).all(|value| value.parse::<f32>().is_ok());
    let form = usize::from(is_numbered && width > 1);
    let mut columns = vec![Column::Skip; width];
    columns[form] = Column::Form;

    let labels = |at| values(at).filter_map(|value| Some(mark(value)??.1));
    // A few bad labels do not hide a column of spans, and are reported with their lines.
    let is_spans =
        |&at: &usize| labels(at).count() > values(at).filter(|value| mark(value).is_none()).count();
    let spans: Vec<usize> = (form + 1..width).filter(is_spans).collect();
    for &at in &spans {
        let is_chunks = match expected.filter(|_| spans.len() == 1) {
            Some(Spans::Chunks) => !labels(at).any(|label| label == "PER"),
            _ => labels(at).any(|label| label == "NP"),
        };
        columns[at] = if is_chunks { Column::Chunk } else { Column::Entity };
    }
    let tags = columns.iter_mut().enumerate().take(spans.first().copied().unwrap_or(width)).skip(form + 1);
    for (at, column) in tags {
        if !values(at).all(|value| matches!(value, "_" | "-" | "O")) {
            let is_universal = values(at).all(|value| UNIVERSAL.split(' ').any(|tag| tag == value));
            *column = if is_universal { Column::Upos } else { Column::Xpos };
        }
    }
    let count = |column| columns.iter().filter(|&&own| own == column).count();
    if count(Column::Upos) + count(Column::Xpos) > 1 || count(Column::Chunk) > 1 {
        return Err(Error::Unsuitable(format!(
            "its {width} columns cannot be told apart; name them with --columns, as in form,lemma,upos,xpos"
        )));
    }
    Ok(columns)
}

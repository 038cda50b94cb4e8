//! Files of words with their senses.

use super::{Block, blocks, conllu};
use crate::senses::REACH;
use crate::{Error, Result, SenseExample};

impl SenseExample {
    /// Reads Senseval's XML for a lexical sample; CoNLL-U with `Sense=` in its last column; or a file with
    /// a token first on each line and last its sense, or else `O` or `_`.
    pub fn read(file: &str) -> Result<Vec<Self>> {
        let examples = if file.trim_start().starts_with('<') && file.contains("<lexelt") {
            senseval(file)?
        } else {
            let blocks = blocks(file);
            refuse_prose(&blocks)?;
            blocks.chunk_by(|_, next| !next.starts_text).flat_map(in_columns).collect()
        };
        if examples.is_empty() {
            return Err(Error::Unsuitable(
                "no word in it has a sense; give one in a last column, or in CoNLL-U as Sense=NAME".into(),
            ));
        }
        Ok(examples)
    }

    fn at(at: usize, words: &[String], [lemma, upos, sense]: [&str; 3]) -> Self {
        let first = at.saturating_sub(REACH);
        let words = words[first..words.len().min(at + REACH + 1)].to_vec();
        Self { lemma: lemma.to_lowercase(), upos: upos.into(), sense: sense.into(), words, at: at - first }
    }
}

/// Prose would otherwise read as columns, with the last word of each line as the sense of its first.
fn refuse_prose(blocks: &[Block]) -> Result<()> {
    let mut labelled = blocks.iter().flat_map(|block| &block.rows).filter(|row| row.cells.len() > 1);
    let width = labelled.next().map_or(0, |row| row.cells.len());
    let is_prose = width > 2 && blocks.iter().all(|block| block.rows.len() == 1);
    match labelled.find(|row| row.cells.len() != width) {
        _ if is_prose => Err(Error::Unsuitable(
            "this looks like plain text; senses are learnt from a token on each line with its sense last, from \
             CoNLL-U with Sense=NAME, or from Senseval's XML"
                .into(),
        )),
        Some(row) => Err(row.misfit(width)),
        None => Ok(()),
    }
}

fn in_columns(text: &[Block]) -> Vec<SenseExample> {
    fn known(cell: &str) -> Option<&str> {
        Some(cell).filter(|cell| !["", "_", "-", "O"].contains(cell))
    }
    let token = |cells: &'_ [&str]| match *cells {
        [id, form, lemma, upos, .., misc] if cells.len() == conllu::COLUMNS => {
            let sense = misc.split('|').find_map(|item| item.strip_prefix("Sense="));
            let labels = sense.map(|sense| {
                [known(lemma).unwrap_or(form), known(upos).unwrap_or(""), sense].map(String::from)
            });
            (!id.contains(['-', '.'])).then(|| (form.to_lowercase(), labels))
        }
        [form, .., sense] => {
            Some((form.to_lowercase(), known(sense).map(|sense| [form, "", sense].map(String::from))))
        }
        [form] => Some((form.to_lowercase(), None)),
        [] => None,
    };
    let rows = text.iter().flat_map(|block| &block.rows);
    let (words, labels): (Vec<_>, Vec<_>) = rows.filter_map(|row| token(&row.cells)).unzip();
    let example = |(at, labels): (usize, &Option<[String; 3]>)| {
        Some(SenseExample::at(at, &words, labels.as_ref()?.each_ref().map(String::as_str)))
    };
    labels.iter().enumerate().filter_map(example).collect()
}

/// The published files are not well-formed XML, so only their few tags are looked for.
fn senseval(file: &str) -> Result<Vec<SenseExample>> {
    fn attribute<'a>(tag: &'a str, name: &str) -> &'a str {
        tag.split_once(name).and_then(|(_, rest)| rest.split(['"', '\'']).nth(1)).unwrap_or_default()
    }
    let (mut examples, mut words) = (Vec::new(), Vec::new());
    let (mut item, mut sense, mut head, mut line) = ("", "", None, 1);
    for piece in file.split('<') {
        let (tag, text) = piece.split_once('>').unwrap_or(("", piece));
        match tag.split_whitespace().next().unwrap_or_default() {
            "lexelt" => item = attribute(tag, "item"),
            "instance" => (sense, head) = ("", None),
            "answer" if sense.is_empty() => sense = attribute(tag, "senseid"),
            "context" => words.clear(),
            "head" => head = head.or(Some(words.len())),
            "/context" => {
                let Some(at) = head.filter(|&at| at < words.len() && !sense.is_empty()) else {
                    return Err(Error::Line {
                        line,
                        cause: "this instance lacks its <head> or its <answer>".into(),
                    });
                };
                let (lemma, upos) = match item.rsplit_once(['-', '.']) {
                    Some((lemma, "n")) => (lemma, "NOUN"),
                    Some((lemma, "v")) => (lemma, "VERB"),
                    Some((lemma, "a")) => (lemma, "ADJ"),
                    _ => (item, ""),
                };
                examples.push(SenseExample::at(at, &words, [lemma, upos, sense]));
            }
            _ => {}
        }
        words.extend(text.split_whitespace().map(|word| word.replace("&amp;", "&").to_lowercase()));
        line += piece.matches('\n').count();
    }
    Ok(examples)
}

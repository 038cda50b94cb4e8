//! Annotated files, to learn from or to measure against.

mod columns;
mod conllu;
mod senses;
mod tree_chunks;

pub use columns::Column;

use crate::{Error, Result, Sentence, Spans};

/// An annotated file.
#[derive(Default)]
pub struct Gold<'a> {
    /// Its texts, each as its sentences. The tokens' offsets are those of [`Gold::raw_text`].
    pub texts: Vec<Vec<Sentence<'a>>>,
    /// The kinds of span that it marks.
    pub spans: Vec<Spans>,
    /// Whether it says where the spaces were, so that its raw text is known.
    pub has_spacing: bool,
}

impl<'a> Gold<'a> {
    /// Reads CoNLL-U, or a file with a token on each line and a blank line after each sentence.
    ///
    /// Unless `columns` names them, the columns of the latter are told by their values, and a sole
    /// column of spans is taken for the kind that is `expected`, if one is.
    pub fn read(file: &'a str, columns: &[Column], expected: Option<Spans>) -> Result<Self> {
        let blocks = blocks(file);
        let Some(first) = blocks.first().map(|block| &block.rows[0].cells) else {
            return Err(Error::Unsuitable("there are no tokens in it".into()));
        };
        if columns.is_empty() && first.len() == conllu::COLUMNS && first[0].starts_with(['0', '1']) {
            conllu::read(&blocks)
        } else {
            columns::read(&blocks, columns, expected)
        }
    }

    /// Refuses a file that does not mark these spans or, if none are named, has no tags.
    pub fn require(&self, spans: Option<Spans>) -> Result<()> {
        let mut tokens = self.texts.iter().flatten().flat_map(|sentence| &sentence.tokens);
        let is_there = match spans {
            Some(spans) => self.spans.contains(&spans),
            None => tokens.any(|token| (token.upos, token.xpos) != ("", "")),
        };
        let name = spans.map_or("tags", Spans::name);
        let lacking =
            || Error::Unsuitable(format!("no {name} were found in it; --columns can name their column"));
        is_there.then_some(()).ok_or_else(lacking)
    }

    /// One of the texts as it was before it was cut up, with a blank line between paragraphs.
    pub fn raw_text(sentences: &[Sentence]) -> String {
        let mut text = String::new();
        for sentence in sentences {
            if !text.is_empty() {
                text.push_str(if sentence.starts_paragraph { "\n\n" } else { " " });
            }
            text.push_str(&sentence.text(0..sentence.tokens.len()));
        }
        text
    }

    /// Adds a sentence whose tokens' offsets count from its own start.
    fn push(&mut self, block: &Block, mut sentence: Sentence<'a>) {
        if block.starts_text || self.texts.is_empty() {
            self.texts.push(Vec::new());
        }
        let Some(text) = self.texts.last_mut() else { return };
        let end = text.last().and_then(|last| last.tokens.last()).map(|token| token.end());
        sentence.starts_paragraph = block.starts_paragraph || end.is_none();
        let start = end.map_or(0, |end| end + 1 + usize::from(sentence.starts_paragraph));
        sentence.tokens.iter_mut().for_each(|token| token.start += start);
        text.push(sentence);
    }
}

struct Row<'a> {
    line: usize,
    cells: Vec<&'a str>,
}

impl<'a> Row<'a> {
    fn fault(&self, cause: String) -> Error {
        Error::Line { line: self.line, cause }
    }

    /// The error for a row that does not have `width` cells.
    fn misfit(&self, width: usize) -> Error {
        self.fault(format!(
            "{width} columns were expected, but this line has {}; an annotated file is CoNLL-U, or has one token \
             and its labels on each line",
            self.cells.len()
        ))
    }

    /// What `value`, such as `B-NP` or `O`, says of this row's token.
    fn mark(&self, value: &'a str) -> Result<Option<(char, &'a str)>> {
        mark(value)
            .ok_or_else(|| self.fault(format!("`{value}` is neither O nor a label such as B-NP or I-PER")))
    }
}

/// The mark and label in `value`, which has none if it is outside every span.
fn mark(value: &str) -> Option<Option<(char, &str)>> {
    match value.as_bytes() {
        b"O" | b"_" => Some(None),
        [mark, b'-', _, ..] if b"BIESLU".contains(mark) => Some(Some((char::from(*mark), &value[2..]))),
        _ => None,
    }
}

/// The lines of a sentence, of which there is at least one.
#[derive(Default)]
struct Block<'a> {
    rows: Vec<Row<'a>>,
    starts_text: bool,
    starts_paragraph: bool,
}

fn blocks(file: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut open) = (Vec::new(), Block::default());
    for (line, text) in (1..).zip(file.lines().map(str::trim).chain([""])) {
        let starts_text = text.starts_with("-DOCSTART-") || text.starts_with("# newdoc");
        if (text.is_empty() || starts_text) && !open.rows.is_empty() {
            blocks.push(std::mem::take(&mut open));
        }
        open.starts_text |= starts_text;
        open.starts_paragraph |= text.starts_with("# newpar");
        let cells: Vec<&str> = if text.contains('\t') {
            text.split('\t').map(str::trim).collect()
        } else {
            text.split_whitespace().collect()
        };
        // `#` can be a token too, and is then followed by its labels.
        let is_token = || {
            !text.contains(" = ")
                && (text.contains('\t')
                    || cells.get(1) == Some(&"#")
                    || cells.last().is_some_and(|last| mark(last).is_some()))
        };
        let is_comment = text.starts_with('#') && open.rows.is_empty() && !is_token();
        if !(text.is_empty() || starts_text || is_comment) {
            open.rows.push(Row { line, cells });
        }
    }
    blocks
}

//! One document, a page at a time.

use lexburst_index::wording::counted;
use lexburst_index::{Passage, View};
use lexburst_read::values::Value;
use serde::Serialize;

use crate::options::ViewOptions;
use crate::{Context, Corpus, Error, Result};

const PAGE_TOKENS: u32 = 3000;

/// Which document to read, and where.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Document {
    /// The document's id
    #[arg(long, value_name = "ID")]
    pub doc: String,

    /// Give the page that holds this position
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub at: u32,

    /// Say where this word or phrase is; may be repeated
    #[arg(long, value_name = "TERM")]
    pub term: Vec<String>,

    /// Of several documents with this id, take the Nth [default: the first that has a --term just --at]
    #[arg(long, value_name = "N")]
    pub copy: Option<usize>,
}

/// A stretch of a document, as it was written.
#[derive(Clone, Debug, Serialize)]
pub struct Page {
    /// The document's fields, each with its values.
    pub fields: Vec<(String, Vec<String>)>,
    /// The document's length in tokens.
    pub length: u32,
    /// How many tokens a full page has.
    pub page_tokens: u32,
    /// The position of this page's first token, from 1.
    pub first: u32,
    /// What comes before the first token, and then each token and what follows it.
    pub pieces: Vec<String>,
    /// For each term, the position and width of each use in the whole document.
    pub uses: Vec<Vec<[u32; 2]>>,
    /// The ids of the documents before and after it.
    pub neighbours: [Option<String>; 2],
    /// Which of the documents with its id it is, from 1, and how many they are.
    pub copy: [usize; 2],
}

impl Document {
    /// Reads the page.
    pub fn page(&self, corpus: &Corpus, view: &ViewOptions, context: &Context) -> Result<Page> {
        let view = &super::view_of(corpus, view, context)?;
        let labels = view.labels()?;
        let copies = Vec::from_iter((0..view.documents()).filter(|&document| labels(document) == self.doc));
        let named = view.subset(&copies);
        let hits = self.term.iter().map(|term| super::uses(term, &named, context));
        let hits = hits.collect::<Result<Vec<_>>>()?;
        let clicked =
            hits.iter().flatten().find(|hit| hit.position == self.at).map(|hit| hit.document as usize);
        let copy = self.copy.map(|copy| copy.wrapping_sub(1)).or(clicked).unwrap_or(0);
        let &document = copies.get(copy).ok_or_else(|| {
            Error::Unsuitable(match copies.len() {
                0 => format!("no document has the id `{}`", self.doc),
                copies => format!("the id `{}` belongs to only {}", self.doc, counted(copies, "document")),
            })
        })?;

        let length = view.length(document);
        let first = (self.at.min(length).max(1) - 1) / PAGE_TOKENS * PAGE_TOKENS + 1;
        let passage = view.reader().passage(document, first..=first.saturating_add(PAGE_TOKENS - 1))?;
        let own = |hits: &Vec<lexburst_index::Hit>| {
            hits.iter()
                .filter(|hit| hit.document as usize == copy)
                .map(|hit| [hit.position, hit.width])
                .collect()
        };
        let neighbours =
            [document.checked_sub(1), Some(document + 1).filter(|&next| next < view.documents())];
        Ok(Page {
            fields: fields(view, document, context),
            length,
            page_tokens: PAGE_TOKENS,
            first,
            pieces: pieces(&passage),
            uses: hits.iter().map(own).collect(),
            neighbours: neighbours.map(|neighbour| neighbour.map(&labels)),
            copy: [copy + 1, copies.len()],
        })
    }
}

fn fields(view: &View, document: u32, context: &Context) -> Vec<(String, Vec<String>)> {
    let values = |name: &str| {
        let field = view.field(name).inspect_err(|fault| context.note(fault.to_string())).ok()?;
        let values = Vec::from_iter(field.of(document).map(Value::to_string));
        (!values.is_empty()).then(|| (name.to_owned(), values))
    };
    view.index().fields().into_iter().filter(|&name| name != "id").filter_map(values).collect()
}

fn pieces(Passage { text, tokens }: &Passage) -> Vec<String> {
    let cuts = tokens.iter().flat_map(|token| [token.start, token.end]).chain([text.len()]);
    let piece = |start: &mut usize, cut: usize| {
        // The words of a contraction may share their text.
        let end = cut.max(*start);
        Some(text[std::mem::replace(start, end)..end].to_owned())
    };
    cuts.scan(0, piece).collect()
}

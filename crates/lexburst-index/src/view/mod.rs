//! Which spans of which shards count as documents, and which terms occur in them.

mod annotated;
mod bags;
mod condition;
mod counted;
mod fields;
mod inverted;
mod memo;
mod places;
mod postings;
mod reader;
mod scan;
mod segment;
mod written;

use std::sync::{Arc, Mutex};

pub use bags::Bags;
pub use condition::Condition;
pub use counted::CountedTerms;
pub use fields::{Group, Units, ViewField};
use lexburst_read::values::DateOrder;
pub use places::{PLACED_USES, Places};
pub use postings::Postings;
pub use reader::{Occurrence, Reader};
pub use segment::Segmenting;
pub use written::WrittenField;

use crate::terms::items::{Items, Source};
use crate::{Error, Index, Parts, Progress, TermRules, Vocabulary};

/// What counts as a document in a [`View`]. By default, every document of the index, whole.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// What a document must meet, all of it.
    pub conditions: Vec<Condition>,
    /// How documents are cut into pieces.
    pub segmenting: Option<Segmenting>,
    /// The field that says which documents belong together.
    pub unit: Option<String>,
    /// How to read dates such as `03/04/2016`, where their field does not settle it.
    pub date_order: Option<DateOrder>,
}

/// A corpus as an analysis sees it: documents, numbered from 0, in which terms occur.
///
/// Views made from one another share their [`Vocabulary`], and are cheap.
#[derive(Clone)]
pub struct View {
    pub(crate) shared: Arc<Shared>,
    vocabulary: Arc<Vocabulary>,
    spans: Arc<Vec<Span>>,
}

pub(crate) struct Shared {
    index: Index,
    pub items: Items,
    rules: TermRules,
    /// The rules by which conditions search the text, unless they are the view's own.
    text_rules: Option<TermRules>,
    unit: Option<String>,
    segmented: bool,
    fields: fields::Cache,
    last_counts: Mutex<Option<scan::Counts>>,
    memo: Mutex<Option<memo::Memo>>,
}

/// A document of a view.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub shard: u32,
    /// The number of its source document, in the shard and in the index.
    in_shard: u32,
    source: u32,
    /// Its number among its source's segments, from 1; 0 for a whole document.
    segment: u32,
    /// Its first token in the shard.
    pub start: u64,
    pub length: u32,
}

impl Span {
    /// The tokens of the shard at some positions of the document, as far as it has them.
    #[inline]
    fn tokens_at(&self, positions: std::ops::RangeInclusive<u32>) -> std::ops::Range<u64> {
        let end = self.length.min(*positions.end());
        self.start + u64::from(positions.start().saturating_sub(1).min(end))..self.start + u64::from(end)
    }

    pub fn tokens(&self) -> std::ops::Range<u64> {
        self.start..self.start + u64::from(self.length)
    }
}

impl View {
    /// Makes a view, and adds to `notes` what it had to leave out.
    pub fn new(
        index: &Index,
        selection: &Selection,
        rules: &TermRules,
        progress: &dyn Progress,
        notes: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let (given, for_words) = (rules, rules.for_words());
        let rules = for_words.as_ref().unwrap_or(given);
        let fields = fields::Cache { date_order: selection.date_order, loaded: Mutex::default() };
        let source = match &rules.term_field {
            Some(name) => Source::Field(fields.get(index, name, None)?),
            None => Source::Layer(rules.layer),
        };
        let (items, spans) =
            rayon::join(|| Items::new(index, source.clone(), rules), || whole_documents(index, &source));
        let (items, spans) = (items?, Arc::new(spans?));
        let (unit, segmented) = (selection.unit.clone(), selection.segmenting.is_some());
        let shared = Arc::new(Shared {
            index: index.clone(),
            items,
            rules: given.clone(),
            text_rules: rules.for_text(),
            unit,
            segmented,
            fields,
            last_counts: Mutex::default(),
            memo: Mutex::default(),
        });
        let mut view = Self { shared, vocabulary: Arc::default(), spans };

        let conditions = selection.conditions.iter().cloned();
        let (late, early): (Vec<_>, Vec<_>) =
            conditions.partition(|condition| segmented && condition.is_about_segments());
        view = view.restricted(&early, progress, notes)?.with_annotations(rules, notes)?;
        if let Some(segmenting) = &selection.segmenting {
            view.spans = segmenting.cut(&view, progress)?.into();
            notes.extend(segmenting.note(view.documents()));
            view = view.restricted(&late, progress, notes)?;
        }
        view = view.with_units(notes)?;
        if !rules.no_terms {
            let (vocabulary, counts) = Vocabulary::new(&view, rules, progress)?;
            view.vocabulary = Arc::new(vocabulary);
            counts.into_iter().for_each(|counts| view.keep_counts(counts));
        }
        Ok(view)
    }

    /// The parts that an index needs for [`View::new`].
    pub fn parts_needed(selection: &Selection, rules: &TermRules) -> Parts {
        let typed =
            [&rules.named, rules.only.as_ref().unwrap_or(&Vec::new())].iter().any(|list| !list.is_empty());
        let phrases = typed || !rules.map.is_empty() || !rules.ngrams.single_words();
        let conditions = selection.conditions.iter().map(Condition::parts);
        conditions.fold(Parts { text: false, breaks: phrases }, |all, parts| all | parts)
            | selection.segmenting.as_ref().map(Segmenting::parts).unwrap_or_default()
    }

    /// The view of only these documents, in this order.
    pub fn subset(&self, documents: &[u32]) -> Self {
        Self {
            spans: Arc::new(documents.iter().map(|&document| self.spans[document as usize]).collect()),
            ..self.clone()
        }
    }

    /// Whether only tokens with certain parts of speech count.
    pub fn is_limited_by_tags(&self) -> bool {
        !self.shared.items.tag_filters.is_empty()
    }

    #[inline]
    pub(crate) fn span(&self, document: u32) -> Span {
        self.spans[document as usize]
    }

    /// The view in which conditions search the documents' text.
    fn of_text(&self) -> Result<Self, Error> {
        let Some(rules) = &self.shared.text_rules else { return Ok(self.clone()) };
        let all = Self::new(self.index(), &Selection::default(), rules, &crate::Silent, &mut Vec::new())?;
        Ok(match self.has_positions() {
            true => Self { spans: self.spans.clone(), ..all },
            false => all.subset(&Vec::from_iter(self.spans.iter().map(|span| span.source))),
        })
    }

    /// The rules that the view was given.
    pub fn rules(&self) -> &TermRules {
        &self.shared.rules
    }

    /// The index behind the view.
    pub fn index(&self) -> &Index {
        &self.shared.index
    }

    /// The terms.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// The number of documents.
    pub fn documents(&self) -> u32 {
        self.spans.len() as u32
    }

    /// The length of a document in tokens, stopped ones included.
    pub fn length(&self, document: u32) -> u32 {
        self.spans[document as usize].length
    }

    /// The length of all documents together.
    pub fn tokens(&self) -> u64 {
        self.spans.iter().map(|span| u64::from(span.length)).sum()
    }

    /// The number, in the index, of the document that `document` is or was cut from.
    pub fn source(&self, document: u32) -> u32 {
        self.spans[document as usize].source
    }

    /// Whether documents were cut into segments.
    pub fn is_segmented(&self) -> bool {
        self.shared.segmented
    }

    /// A hash of the text of the document that `document` is or was cut from.
    pub fn text_hash(&self, document: u32) -> Result<u64, Error> {
        let span = self.spans[document as usize];
        Ok(self.index().shards[span.shard as usize].documents()?[span.in_shard as usize].text_hash)
    }

    /// Which corpus a document is from: 0, unless others were put [`Index::beside`] it.
    pub fn corpus(&self, document: u32) -> usize {
        self.index().corpora[self.spans[document as usize].shard as usize]
    }

    /// Whether the terms come from the text, so that their positions mean something.
    pub fn has_positions(&self) -> bool {
        matches!(self.shared.items.source, Source::Layer(_))
    }

    /// For each word or phrase of a list, the text of the term that it would count as, whether it occurs
    /// or not; `None` if the view would not count it.
    pub fn term_names(&self, list: &[impl AsRef<str>]) -> Vec<Option<String>> {
        let items = &self.shared.items;
        let entries = items.entries_of(list);
        list.iter().map(|typed| self.vocabulary.admit(items, typed.as_ref(), entries)).collect()
    }
}

fn whole_documents(index: &Index, tokens: &Source) -> Result<Vec<Span>, Error> {
    let mut spans = Vec::with_capacity(index.documents());
    for (number, (first_document, shard)) in (0..).zip(index.numbered_shards()) {
        let (mut start, mut in_shard) = (0, 0);
        shard.each_document(|record| {
            let source = first_document + in_shard;
            let length = match tokens {
                Source::Layer(_) => (record.end.token - start) as u32,
                Source::Field(field) => field.codes(source).len() as u32,
            };
            spans.push(Span { shard: number, in_shard, source, segment: 0, start, length });
            (start, in_shard) = (record.end.token, in_shard + 1);
        })?;
    }
    Ok(spans)
}

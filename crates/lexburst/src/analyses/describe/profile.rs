//! What is measured of one corpus or group.

use lexburst_index::View;
use lexburst_stats::rank_frequency::Fits;
use xxhash_rust::xxh3::xxh3_64;

use crate::analyses::freq::counts::{self, Counted};
use crate::analyses::freq::spreads::Spreads;
use crate::{Context, Result};

pub(super) struct Profile {
    pub tokens: u64,
    /// Of the documents, the shortest first. There is at least one.
    pub lengths: Vec<u32>,
    /// The commonest first.
    pub terms: Vec<Counted>,
    /// Where each term is first used, the earliest first.
    firsts: Vec<u64>,
    pub mean_types: f64,
    pub duplicates: u64,
    pub fits: Fits,
}

/// How far a term reaches.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Reach {
    pub count: u64,
    pub docs: u32,
    /// The position of its first use.
    pub first: u64,
}

impl Reach {
    /// That of each term that occurs, the commonest first. This reads the view twice.
    pub fn of_each(view: &View, context: &Context) -> Result<Vec<(u32, Self)>> {
        let terms = counts::ranked(view, |_, _| true, context)?;
        let spreads = Spreads::over_documents(view, &terms, context)?;
        let reach = |(place, (term, count))| {
            (term, Self { count, docs: spreads.spread(place).parts, first: spreads.first(place) })
        };
        Ok(terms.into_iter().enumerate().map(reach).collect())
    }
}

impl Profile {
    pub fn of(view: &View, context: &Context) -> Result<Self> {
        let lengths = (0..view.documents()).map(|document| view.length(document)).collect();
        Ok(Self::new(&Reach::of_each(view, context)?, lengths, text_hashes(view)?))
    }

    /// From the terms, the commonest first, and the documents' `lengths` and [`text_hashes`].
    pub fn new(terms: &[(u32, Reach)], mut lengths: Vec<u32>, mut texts: Vec<u64>) -> Self {
        let each = |value: fn(&Reach) -> u64| terms.iter().map(move |(_, reach)| value(reach));
        let mut firsts = Vec::from_iter(each(|reach| reach.first));
        firsts.sort_unstable();
        lengths.sort_unstable();
        texts.sort_unstable();
        Self {
            tokens: lengths.iter().copied().map(u64::from).sum(),
            fits: Fits::of(&Vec::from_iter(each(|reach| reach.count))),
            terms: terms.iter().map(|&(term, reach)| (term, reach.count)).collect(),
            firsts,
            mean_types: each(|reach| reach.docs.into()).sum::<u64>() as f64 / lengths.len() as f64,
            duplicates: texts.windows(2).filter(|pair| pair[0] == pair[1]).count() as u64,
            lengths,
        }
    }

    /// The number of different terms that start in the first `length` tokens.
    pub fn types_in(&self, length: u64) -> u64 {
        self.firsts.partition_point(|&first| first <= length) as u64
    }

    /// Sarkar's "type-to-token ratio" of the first `length` tokens, if there are so many, with a term.
    pub fn tokens_per_type(&self, length: u64) -> Option<f64> {
        let types = self.types_in(length);
        (length <= self.tokens && types > 0).then(|| length as f64 / types as f64)
    }

    pub fn median_length(&self) -> f64 {
        let middle = |place: usize| f64::from(self.lengths[place / 2]);
        middle(self.lengths.len() - 1).midpoint(middle(self.lengths.len()))
    }
}

/// A hash of the text of each whole document that is not empty.
pub(crate) fn text_hashes(view: &View) -> Result<Vec<u64>> {
    let (mut sources, mut texts) = (foldhash::HashSet::default(), Vec::new());
    for document in 0..view.documents() {
        let text = view.text_hash(document)?;
        // Where terms come from a field, a document's length is not that of its text.
        let is_empty = if view.has_positions() { view.length(document) == 0 } else { text == xxh3_64(b"") };
        if !is_empty && (!view.is_segmented() || sources.insert(view.source(document))) {
            texts.push(text);
        }
    }
    Ok(texts)
}

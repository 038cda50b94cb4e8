//! What is kept of a term in a part of a corpus, and how the parts join.

use lexburst_index::View;
use lexburst_stats::dispersion::Uses;
use lexburst_stats::gap::GapSummary;
use serde::{Deserialize, Serialize};

use crate::gap_summaries::{Summaries, summarise};
use crate::{Context, Result};

/// How many documents and tokens come before a part.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    pub document: u32,
    pub token: u64,
}

/// A summary of one term.
pub(crate) trait Merge {
    /// Adds the summary of a later part.
    fn merge(&mut self, later: Self, start: Start);

    /// The documents that hold the term, with its counts there, if the summary keeps them.
    fn cells(&self) -> &[(u32, u32)] {
        &[]
    }
}

impl Merge for GapSummary {
    fn merge(&mut self, later: Self, _: Start) {
        if self.docs() == 0 { *self = later } else { GapSummary::merge(self, &later) }
    }
}

pub(crate) fn gap_summaries(view: &View, context: &Context) -> Result<Summaries> {
    summarise(
        view,
        |_, _| true,
        context,
        |some, all| {
            all.extend(some);
            Ok(())
        },
    )
}

impl Merge for Uses {
    fn merge(&mut self, later: Self, start: Start) {
        self.append(&later, start.token);
    }
}

/// The documents that hold a term, in order, each with the term's count.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Postings(Vec<(u32, u32)>);

impl Postings {
    /// Those of each term that occurs.
    pub fn of(view: &View, context: &Context) -> Result<Vec<(u32, Self)>> {
        let mut all = Vec::from_iter((0..view.vocabulary().len() as u32).map(|term| (term, Self::default())));
        for (document, bag) in (0..).zip(view.document_counts(context.progress)?.iter()) {
            bag.iter().for_each(|&(term, count)| all[term as usize].1.0.push((document, count)));
        }
        all.retain(|(_, postings)| !postings.0.is_empty());
        Ok(all)
    }
}

impl Merge for Postings {
    fn merge(&mut self, later: Self, start: Start) {
        self.0.extend(later.0.into_iter().map(|(document, count)| (start.document + document, count)));
    }

    fn cells(&self) -> &[(u32, u32)] {
        &self.0
    }
}

//! Where in which document a term bursts.

mod figure;

use std::collections::HashSet;

use lexburst_index::View;
use lexburst_stats::gap::{self, GapFit, Membership, Prior, Run};
use rayon::prelude::*;
use serde::Serialize;

use crate::grouped_text::{GroupedText, Held, by_group};
use crate::options::{Grouping, Show, TermRows, proportion};
use crate::{About, Analysis, Context, Needs, Outcome, Result};

/// The options of `bursts`.
#[derive(clap::Args, Clone, Debug, Serialize)]
pub struct Bursts {
    /// The prior of the rate within a burst
    #[arg(long, value_name = "NAME", default_value = "log-uniform")]
    pub prior: Prior,

    /// How probable it must be that a gap lies within a burst, for a passage to go on
    #[arg(long, value_name = "P", default_value_t = 0.5, value_parser = proportion)]
    pub min_probability: f64,

    /// Which terms get rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub rows: TermRows<5>,

    /// Whether each group is fitted.
    #[command(flatten)]
    #[serde(flatten)]
    pub grouping: Grouping,

    /// Which fields are added.
    #[command(flatten)]
    #[serde(flatten)]
    pub show: Show,
}

struct Passage {
    group: u32,
    term: u32,
    /// In the view of the whole corpus.
    document: u32,
    run: Run,
    /// The position of its last token, which for a phrase is past that of its last occurrence.
    end: u32,
}

impl Analysis for Bursts {
    const ABOUT: About = About {
        name: "bursts",
        summary: "Find the passages in which words burst",
        details: "Fits the gap model of `burstiness`, and asks of each gap how probable it is that it lies \
            within a burst. A passage is a run of such gaps, and the strongest come first. With no --term, it \
            covers the words that plainly burst and are otherwise long absent, which makes a map of what a \
            book is about, where. For bursts in time, use `events`.",
        example: "emma.txt --top 40 --plot map.svg",
        columns: &[
            ("term", "The word or phrase"),
            ("doc", "The document"),
            ("start", "The position of the passage's first use of the term, counting tokens from 1"),
            ("end", "The position of its last"),
            ("count", "How many uses the passage holds"),
            ("probability", "The chance that a gap of the passage lies within a burst, on average"),
            ("score", "How much likelier its gaps are within a burst than outside one, in bits"),
        ],
        minor_columns: &["score"],
        figure: Some("the passages of the first terms along the text"),
    };

    fn needs(&self, _: &Context) -> Result<Needs<'_>> {
        let refuses_units = Some("--show adds a field to each passage");
        Ok(Needs { positions: true, refuses_units, ..self.rows.needs() })
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let (fields, labels) = (self.show.fields(view)?, view.labels()?);
        let groups = self.grouping.documents(view, context)?;
        let all = self.passages(view, &GroupedText::new(view, groups.iter()), context)?;
        self.add_notes(&all, view, context)?;
        let found = groups.with_rows(&all, |passage| passage.group);
        let figure = context.figure(|| Ok(figure::draw(view, &found, self.rows.top)))?;
        let passages = found.map(|(_, passages)| Ok(passages))?;
        let table = (passages.table(self.rows.top))
            .text("term", |passage| Some(view.vocabulary().name(passage.term)))
            .text("doc", |passage| Some(labels(passage.document)))
            .whole("start", |passage| u64::from(passage.run.extent[0]))
            .whole("end", |passage| u64::from(passage.end))
            .whole("count", |passage| u64::from(passage.run.count))
            .real("probability", |passage| passage.run.probability)
            .real("score", |passage| passage.run.bits)
            .shown(&fields, |passage| passage.document);
        let caption =
            "The term is used `count` times between the tokens `start` and `end`. The strongest come first.";
        Ok(Outcome::new(table.finish(), caption, figure))
    }
}

impl Bursts {
    /// By group, and within each the strongest first.
    fn passages(&self, view: &View, text: &GroupedText, context: &Context) -> Result<Vec<Passage>> {
        let mut terms = text.census(context)?;
        terms.retain(|census| census.most > 1 && self.rows.shows(view, census.term, census.most));
        let mut passages = text.map_terms("Finding passages", &terms, 2, context, |term, holders| {
            let shown = by_group(holders).filter(|(.., summary)| {
                summary.repeat_docs() > 0 && self.rows.shows(view, term, summary.count())
            });
            let of_group = |held: Held| self.passages_in(term, &held, text.tokens[held.0 as usize]);
            Vec::from_iter(shown).into_par_iter().flat_map_iter(of_group).collect()
        })?;
        let place = |passage: &Passage| (passage.term, passage.document, passage.run.extent);
        passages.par_sort_unstable_by(|a, b| {
            a.group
                .cmp(&b.group)
                .then(b.run.bits.total_cmp(&a.run.bits))
                .then_with(|| place(a).cmp(&place(b)))
        });
        Ok(passages)
    }

    /// The passages of a term in a group of so many `tokens`.
    fn passages_in(&self, term: u32, &(group, holders, ref summary): &Held, tokens: u64) -> Vec<Passage> {
        if self.rows.term.is_empty() && !gap::fit(summary, tokens, self.prior).is_some_and(marks_a_subject) {
            return Vec::new();
        }
        let membership = Membership::new(summary, tokens, self.prior, self.min_probability);
        let passages = holders.iter().flat_map(|holder| {
            membership.runs(holder.positions).map(move |run| {
                let last = holder.positions.partition_point(|&position| position < run.extent[1]);
                let end = run.extent[1] + holder.widths[last] - 1;
                Passage { group, term, document: holder.document, run, end }
            })
        });
        passages.collect()
    }

    fn add_notes(&self, passages: &[Passage], view: &View, context: &Context) -> Result<()> {
        let bursting: HashSet<u32> = passages.iter().map(|passage| passage.term).collect();
        if !bursting.is_empty() && view.vocabulary().named().iter().all(|term| bursting.contains(term)) {
            return Ok(());
        }
        let counts = view.term_counts(context.progress)?;
        let (used, unused): (Vec<u32>, Vec<u32>) =
            view.vocabulary().named().iter().partition(|&&term| counts[term as usize] > 0);
        self.rows.note_without("use", used.into_iter(), view, context);
        self.rows.note_without("burst", bursting.into_iter().chain(unused), view, context);
        if self.rows.term.is_empty() {
            let covered = (0..).zip(counts).filter(|&(term, count)| self.rows.covers(view, term, count));
            match covered.count() {
                0 => self.rows.note_if_none(0, view, context),
                _ => context.note(format!(
                    "no term plainly comes in bursts that lie over 1,000 tokens apart{}; \
                    --term shows the passages of any term",
                    if self.grouping.by.is_some() { " within one group" } else { "" }
                )),
            }
        }
        Ok(())
    }
}

/// Function words burst too, weakly and over whole chapters, and would crowd out the rest.
fn marks_a_subject(fit: GapFit) -> bool {
    fit.log10_bf >= 1.3 && fit.burstiness >= 2.5 && 1.0 / fit.rate_between > 1000.0
}

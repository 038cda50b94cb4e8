//! Where in which document a term bursts.

mod figure;

use std::collections::HashSet;

use lexburst_index::View;
use lexburst_stats::gap::{GapFit, GapLikelihood, GapSummary, Membership, Prior, Run};
use rayon::prelude::*;
use serde::Serialize;

use crate::gap_summaries::{Summaries, fit_terms, summarise};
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
    term: u32,
    /// In the view of the whole corpus.
    document: u32,
    run: Run,
    /// The position of its last token, which for a phrase is past that of its last occurrence.
    end: u32,
}

/// A term, and how to judge its gaps.
type Judged = (u32, Box<Membership>);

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
        let found = self.grouping.documents(view, context)?.map(|documents| {
            let mut passages = self.passages(&view.subset(&documents), context)?;
            passages.iter_mut().for_each(|passage| passage.document = documents[passage.document as usize]);
            Ok((documents, passages))
        })?;
        let figure = context.figure(|| Ok(figure::draw(view, &found, self.rows.top)))?;
        let passages = found.map(|(_, passages)| Ok(passages))?;
        self.add_notes(passages.iter().flatten(), view, context)?;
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
    /// The passages of a view, strongest first.
    fn passages(&self, view: &View, context: &Context) -> Result<Vec<Passage>> {
        let memberships = self.memberships(view, context)?;
        context.progress.begin("Finding passages", Some(view.tokens()));
        let found = view.scan(
            context.progress,
            || (Vec::new(), Vec::new()),
            |(passages, uses), reader, document| {
                uses.clear();
                reader.occurrences(document, |found| {
                    uses.extend(memberships[found.term as usize].is_some().then_some(found))
                })?;
                uses.sort_by_key(|found: &lexburst_index::Occurrence| found.term);
                for uses in uses.chunk_by(|a, b| a.term == b.term).filter(|uses| uses.len() > 1) {
                    let (term, positions) =
                        (uses[0].term, Vec::from_iter(uses.iter().map(|found| found.position)));
                    for run in
                        memberships[term as usize].iter().flat_map(|membership| membership.runs(&positions))
                    {
                        let last = uses[positions.partition_point(|&position| position < run.extent[1])];
                        passages.push(Passage { term, document, run, end: last.position + last.width - 1 });
                    }
                }
                Ok(())
            },
        )?;
        let mut passages: Vec<Passage> = found.into_iter().flat_map(|(passages, _)| passages).collect();
        let place = |passage: &Passage| (passage.term, passage.document, passage.run.extent);
        passages.par_sort_unstable_by(|a, b| b.run.bits.total_cmp(&a.run.bits).then(place(a).cmp(&place(b))));
        Ok(passages)
    }

    /// For each term of the vocabulary, how to judge its gaps if it is covered.
    fn memberships(&self, view: &View, context: &Context) -> Result<Vec<Option<Box<Membership>>>> {
        let shows = |term, count| self.rows.shows(view, term, count);
        let judged = summarise(view, shows, context, |summaries, judged| {
            self.judge(summaries, view.tokens(), context)
                .map(|more| judged.extend(more.into_iter().flatten()))
        })?;
        let mut memberships = Vec::from_iter((0..view.vocabulary().len()).map(|_| None));
        judged.into_iter().for_each(|(term, membership)| memberships[term as usize] = Some(membership));
        Ok(memberships)
    }

    /// How to judge the gaps of each term that is covered, in a view of so many `tokens`.
    fn judge(&self, mut summaries: Summaries, tokens: u64, context: &Context) -> Result<Vec<Option<Judged>>> {
        summaries.retain(|(_, summary)| summary.repeat_docs() > 0);
        context.progress.begin("Fitting", Some(2 * summaries.len() as u64));
        let fits = fit_terms(&summaries, tokens, self.prior, context)?;
        let judge = |((term, summary), fit): (&(u32, GapSummary), Option<GapFit>)| {
            context.progress.step(1)?;
            let fit = fit.filter(|fit| !self.rows.term.is_empty() || marks_a_subject(fit));
            Ok(fit.map(|fit| {
                let likelihood = GapLikelihood::new(summary, tokens);
                (
                    *term,
                    Box::new(Membership::new(
                        &likelihood,
                        self.prior,
                        fit.log10_bf,
                        self.min_probability,
                        context.seed,
                    )),
                )
            }))
        };
        summaries.par_iter().zip(fits).map(judge).collect()
    }

    fn add_notes<'a>(
        &self,
        passages: impl Iterator<Item = &'a Passage>,
        view: &View,
        context: &Context,
    ) -> Result<()> {
        let bursting: HashSet<u32> = passages.map(|passage| passage.term).collect();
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
fn marks_a_subject(fit: &GapFit) -> bool {
    fit.log10_bf >= 1.3 && fit.burstiness >= 2.5 && 1.0 / fit.rate_between > 1000.0
}

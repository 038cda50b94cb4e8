//! The gap model, fitted for every term.

mod figure;
mod groups;
mod steps;
pub(crate) mod verdict;

use groups::Difference;
use lexburst_index::View;
use lexburst_stats::gap::{GapFit, GapSummary, Prior};
use rayon::prelude::*;
use serde::Serialize;
use verdict::Kind;

use crate::gap_summaries::{Summaries, fit_terms, summarise};
use crate::options::{Grouped, Grouping, TermRows};
use crate::table::TableBuilder;
use crate::unit_counts::Covered;
use crate::{About, Analysis, Context, Error, Needs, Outcome, Result};

/// The options of `burstiness`.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct Burstiness {
    /// The prior of the rate within a burst
    #[arg(long, value_name = "NAME", default_value = "log-uniform")]
    pub prior: Prior,

    /// Which terms get a row.
    #[command(flatten)]
    #[serde(flatten)]
    pub rows: TermRows<5>,

    /// Whether each group is fitted.
    #[command(flatten)]
    #[serde(flatten)]
    pub grouping: Grouping,

    /// With --by, fit each group alone, so that none borrows strength from the others
    #[arg(long)]
    pub no_pooling: bool,
}

/// One term in one group.
struct Row {
    group: u32,
    term: u32,
    count: u64,
    docs: u64,
    repeat_docs: u64,
    units: Option<u64>,
    /// None for an absent term.
    fit: Option<GapFit>,
    kind: Option<Kind>,
    rank_score: f64,
    difference: Difference,
}

impl Row {
    fn new(view: &View, term: u32, summary: &GapSummary, fit: Option<GapFit>, tokens: u64) -> Self {
        let name = view.vocabulary().name(term);
        Self {
            group: 0,
            term,
            count: summary.count(),
            docs: summary.docs(),
            repeat_docs: summary.repeat_docs(),
            units: None,
            fit,
            kind: fit.as_ref().map(|fit| Kind::of(summary, fit)),
            rank_score: fit.map_or(0.0, |fit| verdict::rank_score(name, summary, &fit, tokens)),
            difference: Difference::default(),
        }
    }
}

impl Analysis for Burstiness {
    const ABOUT: About = About {
        name: "burstiness",
        summary: "Measure how much each word comes in bursts",
        details: "Fits Sarkar's model to the gaps between the uses of each term: a gap is either long, between \
            bursts, or short, within one. Words that carry a subject come in bursts; words that any text \
            could use do not. Rows start with the words that burst most surely and most often. With --by, a \
            small group borrows strength from the other groups that use the term, and is compared with them.",
        example: "speeches.csv --min-count 20 --plot bursts.svg",
        columns: &[
            ("term", "The word or phrase"),
            ("count", "How often it occurs"),
            ("docs", "Documents that hold it"),
            ("repeat_docs", "Documents that hold it at least twice"),
            (
                "burstiness",
                "The share of its repeats that are owed to a burst, times the burst's strength in bits",
            ),
            ("burstiness_sd", "The uncertainty of that figure, as a posterior standard deviation"),
            ("log10_bf", "The evidence for bursts over one constant rate; above 1.3 is strong (20 to 1)"),
            (
                "kind",
                "topical (strong bursts), common (never long absent), scattered (weak bursts or none) or unclear",
            ),
            ("p_between", "The chance that the next use is not part of the same burst"),
            ("gap_between", "The usual distance between bursts, in tokens"),
            ("gap_within", "The usual distance within a burst, in tokens"),
            (
                "gap_ratio",
                "gap_between / gap_within, Sarkar's figure; for a rare term it is mostly the prior's",
            ),
            (
                "difference",
                "With --by, the group's burstiness less its mean in the other groups that use the term",
            ),
            (
                "difference_sd",
                "Its uncertainty, given that documents differ; empty if one side has the term in one document or unit",
            ),
            ("q_value", "The share of false finds to expect among differences at least this sure"),
            ("units", "With --unit, the units that hold it"),
        ],
        minor_columns: &[
            "gap_ratio",
            "p_between",
            "repeat_docs",
            "log10_bf",
            "difference_sd",
            "burstiness_sd",
            "docs",
        ],
        figure: Some("each term's gap between bursts against its gap within them"),
    };

    fn needs(&self, _: &Context) -> Result<Needs<'_>> {
        if self.no_pooling && self.grouping.by.is_none() {
            return Err(Error::Usage("--no-pooling has no effect without --by".into()));
        }
        Ok(Needs { positions: true, ..self.rows.needs() })
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let mut groups = self.grouping.documents(view, context)?;
        let all = ranked(match self.grouping.by {
            Some(_) => groups::rows(self, view, &mut groups, context)?,
            None => self.fit(view, context)?,
        });
        self.add_notes(view, &all, context);
        let mut rows = groups.with_rows(&all, |row| row.group).map(|(_, rows)| Ok(rows))?;
        // Among many documents, those that lack a named term would hide those that use it.
        rows.groups.sort_by_key(|(_, rows)| rows.iter().all(|row| row.count == 0));
        let figure = context.figure(|| Ok(figure::draw(view, &rows, self.rows.top)))?;
        let caption = match self.grouping.by {
            Some(_) => {
                "burstiness: 0 is even, over 3 is bursty. difference: from the other groups; trust it if q_value is under 0.05."
            }
            None => {
                "burstiness: 0 is evenly spread, over 3 is bursty. gap: the usual tokens between bursts, or within one."
            }
        };
        Ok(Outcome::new(self.table(view, &rows).finish(), caption, figure))
    }
}

impl Burstiness {
    /// The rows of the whole view, in order of term.
    fn fit(&self, view: &View, context: &Context) -> Result<Vec<Row>> {
        let tokens = view.tokens();
        let shows = |term, count| self.rows.shows(view, term, count);
        let mut rows =
            summarise(view, shows, context, |terms, rows| self.add_rows(view, terms, tokens, rows, context))?;
        if view.unit_field().is_some() {
            let has_row = |term, _| rows.binary_search_by_key(&term, |row| row.term).is_ok();
            let counts = Covered::count(view, has_row, context)?.by_unit(view, &view.units()?);
            (0..).zip(&mut rows).for_each(|(n, row)| row.units = Some(counts.term(n).units.len() as u64));
        }
        Ok(rows)
    }

    /// Fits terms of a corpus of so many `tokens`.
    fn add_rows(
        &self,
        view: &View,
        terms: Summaries,
        tokens: u64,
        rows: &mut Vec<Row>,
        context: &Context,
    ) -> Result<()> {
        context.progress.begin("Fitting", Some(terms.len() as u64));
        let fits = fit_terms(&terms, tokens, self.prior, context)?;
        let row = |((term, summary), fit)| Row::new(view, term, &summary, fit, tokens);
        rows.par_extend(terms.into_par_iter().zip(fits).map(row));
        Ok(())
    }

    fn add_notes(&self, view: &View, rows: &[Row], context: &Context) {
        self.rows.note_if_none(rows.len(), view, context);
        self.note_lack_of_uses(view, rows, context);
    }

    fn note_lack_of_uses(&self, view: &View, rows: &[Row], context: &Context) {
        let used = rows.iter().filter(|row| row.count > 0).map(|row| row.term);
        self.rows.note_without("use", used, view, context);
        let frequent = || rows.iter().filter(|row| row.count >= 5);
        let (terms, never_repeated) =
            (frequent().count(), frequent().filter(|row| row.repeat_docs == 0).count());
        if terms >= 20 && 3 * never_repeated > 2 * terms {
            context.note(format!(
                "{} % of the terms seen 5 times or more never occur twice in one document; in texts this \
                short the model has little to go on",
                100 * never_repeated / terms
            ));
        }
    }

    fn table<'a>(&self, view: &View, rows: &'a Grouped<&[Row]>) -> TableBuilder<'a, Row> {
        let fitted = |value: fn(&GapFit) -> f64| move |row: &Row| row.fit.as_ref().map(value);
        rows.table(self.rows.top)
            .text("term", |row| Some(view.vocabulary().name(row.term)))
            .whole("count", |row| row.count)
            .whole("docs", |row| row.docs)
            .whole("repeat_docs", |row| row.repeat_docs)
            .real("burstiness", fitted(|fit| fit.burstiness))
            .real("burstiness_sd", fitted(|fit| fit.burstiness_sd))
            .real("log10_bf", fitted(|fit| fit.log10_bf))
            .text("kind", |row| row.kind.map(Kind::name))
            .real("p_between", fitted(|fit| fit.p))
            .real("gap_between", fitted(|fit| 1.0 / fit.rate_between))
            .real("gap_within", fitted(|fit| 1.0 / fit.rate_within))
            .real("gap_ratio", fitted(|fit| fit.rate_within / fit.rate_between))
            .when(self.grouping.by.is_some(), |table| {
                table
                    .real("difference", |row| row.difference.value)
                    .real("difference_sd", |row| row.difference.contrast.map(|contrast| contrast.sd))
                    .real("q_value", |row| row.difference.q_value)
            })
            .when(view.unit_field().is_some(), |table| table.whole("units", |row| row.units))
    }
}

/// By group, and within each by rank.
fn ranked(mut rows: Vec<Row>) -> Vec<Row> {
    let evidence = |row: &Row| row.fit.map_or(f64::NEG_INFINITY, |fit| fit.log10_bf);
    rows.par_sort_unstable_by(|a, b| {
        (a.group.cmp(&b.group))
            .then(b.rank_score.total_cmp(&a.rank_score))
            .then(evidence(b).total_cmp(&evidence(a)))
            .then(a.term.cmp(&b.term))
    });
    rows
}

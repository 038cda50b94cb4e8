//! The frequency list, with measures of dispersion.

pub(super) mod counts;
mod figure;
pub(super) mod spreads;
mod steps;

use counts::Counted;
use lexburst_index::View;
use lexburst_index::wording::counted;
use lexburst_stats::dispersion::{Spread, idf, residual_idf};
use rayon::prelude::*;
use serde::Serialize;
use spreads::Spreads;

use crate::options::{Grouped, Grouping, TermRows};
use crate::{About, Analysis, Context, Needs, Outcome, Result, Table};

/// The options of `freq`.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct Freq {
    /// Which terms get a row.
    #[command(flatten)]
    #[serde(flatten)]
    pub rows: TermRows<1>,

    /// Whether each group has its own list.
    #[command(flatten)]
    #[serde(flatten)]
    pub grouping: Grouping,
}

/// One term in one group.
struct Row {
    term: u32,
    count: u64,
    docs: u32,
    /// The size of the group.
    documents: u32,
    tokens: u64,
    spread: Spread,
}

impl Analysis for Freq {
    const ABOUT: About = About {
        name: "freq",
        summary: "List the words by frequency, with how evenly each is spread",
        details: "A word may owe a high count to one long text, so each count comes with measures of \
            dispersion. These compare the parts of the corpus, and allow for their lengths. The parts are \
            the documents, or the pieces that --segment makes, or the values of --unit. The list can be \
            edited and given to --stop, --terms or keywords --against. To see how a word's uses cluster \
            within documents, use burstiness.",
        example: "speeches.csv --stop english --top 30 --plot where.svg",
        columns: &[
            ("term", "The word or phrase"),
            ("count", "How often it occurs"),
            ("docs", "Documents that hold it"),
            ("per_million", "Its count in a million tokens"),
            ("dp", "Gries's deviation of proportions: 0 is evenly spread, near 1 is all in one small part"),
            ("juilland_d", "Juilland's D: 1 is the same rate in every part, 0 is all in one"),
            ("arf", "Average reduced frequency: the count, with uses that lie close together counting less"),
            ("idf", "Inverse document frequency, in bits: 0 for a term that is in every document"),
            ("ridf", "Residual IDF: above 0, it is in fewer documents than chance would put it in"),
            (
                "adjusted_count",
                "Francis and Kučera's adjusted frequency: the count, lowered for uneven spread",
            ),
            ("average_tf", "Kwok's average term frequency: uses in each document that holds it"),
            ("units", "With --unit, the units that hold it"),
        ],
        minor_columns: &["idf", "average_tf", "adjusted_count", "ridf", "arf", "juilland_d"],
        figure: Some("where in the corpus each of the first terms occurs"),
    };

    fn needs(&self, _: &Context) -> Result<Needs<'_>> {
        Ok(self.rows.needs())
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let views = self.grouping.views(view, context)?;
        let tokens: u64 = views.iter().map(View::tokens).sum();
        context.progress.begin("Counting", Some(tokens));
        let lists = views.map(|view| {
            let mut terms =
                counts::ranked(&view, |term, count| self.rows.shows(&view, term, count), context)?;
            terms.truncate(self.rows.top.unwrap_or(usize::MAX));
            Ok((view, terms))
        })?;
        self.add_notes(view, &lists, context)?;
        let chosen = self.rows.top.is_some() || !self.rows.term.is_empty();
        let figure = context.figure(|| figure::draw(&lists, chosen, context))?;
        let passes = 1 + u64::from(view.unit_field().is_some());
        context.progress.begin("Measuring dispersion", Some(passes * tokens));
        let rows = lists.map(|(view, terms)| rows(&view, &terms, context))?;
        let caption = "dp: 0 is evenly spread, near 1 is in one place. \
            juilland_d: the reverse. arf: the count, lowered for clusters.";
        Ok(Outcome::new(table(view, &rows), caption, figure))
    }
}

impl Freq {
    fn add_notes(&self, view: &View, lists: &Grouped<(View, Vec<Counted>)>, context: &Context) -> Result<()> {
        let terms = || lists.iter().flat_map(|(_, terms)| terms);
        self.rows.note_without(
            "use",
            terms().filter(|(_, count)| *count > 0).map(|&(term, _)| term),
            view,
            context,
        );
        if terms().next().is_none() && self.rows.top != Some(0) {
            context.note(match self.rows.min_count {
                0 | 1 => "the documents hold nothing that counts as a term".to_owned(),
                least => format!("no term occurs {least} times; try a lower --min-count"),
            });
            return Ok(());
        }
        let undivided = lists.iter().map(|(view, _)| has_one_part(view).map(usize::from));
        let (part, remedy) = match view.unit_field() {
            Some(_) => ("unit", "without --unit they compare documents"),
            None if view.has_positions() => ("document", "--segment cuts a document into parts"),
            None => ("document", "they need several to compare"),
        };
        match (undivided.sum::<Result<usize>>()?, &lists.field) {
            (0, _) => {}
            (_, None) => {
                context.note(format!("dp and juilland_d are empty, as there is only one {part}; {remedy}"))
            }
            (groups, Some(_)) => context.note(format!(
                "dp and juilland_d are empty in {} with only one {part}; {remedy}",
                counted(groups, "group")
            )),
        }
        Ok(())
    }
}

/// Whether all the tokens are in one document or, where units are given, in one unit.
fn has_one_part(view: &View) -> Result<bool> {
    let units = view.unit_field().map(|_| view.units()).transpose()?;
    let part = |document: u32| units.as_ref().map_or(document, |units| units.of_document[document as usize]);
    let mut parts = (0..view.documents()).filter(|&document| view.length(document) > 0).map(part);
    Ok(parts.next().is_some_and(|first| parts.all(|other| other == first)))
}

fn rows(view: &View, terms: &[Counted], context: &Context) -> Result<Vec<Row>> {
    let (documents, tokens) = (view.documents(), view.tokens());
    let spreads = Spreads::over_documents(view, terms, context)?;
    let row = |(place, &(term, count)): (usize, &Counted)| {
        let spread = spreads.spread(place);
        Row { term, count, docs: spread.parts, documents, tokens, spread }
    };
    let mut rows: Vec<Row> = terms.par_iter().enumerate().map(row).collect();
    drop(spreads);
    if view.unit_field().is_some() {
        let spreads = Spreads::over_units(view, terms, context)?;
        for (place, row) in rows.iter_mut().enumerate() {
            row.spread = Spread { arf: row.spread.arf, ..spreads.spread(place) };
        }
    }
    Ok(rows)
}

fn table(view: &View, rows: &Grouped<Vec<Row>>) -> Table {
    rows.table(None)
        .text("term", |row| Some(view.vocabulary().name(row.term)))
        .whole("count", |row| row.count)
        .whole("docs", |row| u64::from(row.docs))
        .real("per_million", |row| 1e6 * row.count as f64 / row.tokens as f64)
        .real("dp", |row| row.spread.dp)
        .real("juilland_d", |row| row.spread.juilland_d)
        .real("arf", |row| view.has_positions().then_some(row.spread.arf))
        .real("idf", |row| idf(row.docs, row.documents))
        .real("ridf", |row| residual_idf(row.count, row.docs, row.documents))
        .real("adjusted_count", |row| row.spread.adjusted)
        .real("average_tf", |row| row.count as f64 / f64::from(row.docs))
        .when(view.unit_field().is_some(), |table| table.whole("units", |row| u64::from(row.spread.parts)))
        .finish()
}

//! The terms that one set of documents uses more, or less, than another.

mod compare;
mod figure;
mod list;
mod notes;
mod rest;
mod sides;
mod steps;

use compare::{Keyword, Keywords as Found};
use lexburst_index::{Condition, View};
use lexburst_stats::keyness::Test;
use list::FrequencyList;
use serde::Serialize;

use crate::options::{Grouped, Grouping, TermRows};
use crate::{About, Analysis, Context, Error, Needs, Outcome, Result, Source, Table};

/// The options of `keywords`.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct Keywords {
    /// The documents whose keywords are sought, such as genre=news; repeat for "and"
    #[arg(long, value_name = "COND")]
    pub target: Vec<Condition>,

    /// The documents to compare them with [default: the rest]
    #[arg(long, value_name = "COND")]
    pub reference: Vec<Condition>,

    /// Compare with another corpus; repeat to read several files as one corpus
    ///
    /// A file that has the shape of a frequency list is read as one.
    #[arg(long, value_name = "CORPUS")]
    pub against: Vec<Source>,

    /// Compare with a frequency list
    ///
    /// A list has a word and its count on each line. In a wider table, name the columns `term` and `count`.
    #[arg(long, value_name = "FILE", conflicts_with = "against")]
    pub frequencies: Option<Source>,

    /// How many tokens a frequency list was counted from [default: worked out from the list]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub list_tokens: Option<u64>,

    /// The test of significance; `calibrate` shows how often each errs on your corpus
    #[arg(long, value_name = "NAME", default_value_t)]
    pub test: Test,

    /// Which terms get a row.
    #[command(flatten)]
    #[serde(flatten)]
    pub rows: TermRows<5>,

    /// Whether each group is a target.
    #[command(flatten)]
    #[serde(flatten)]
    pub grouping: Grouping,
}

impl Analysis for Keywords {
    const ABOUT: About = About {
        name: "keywords",
        summary: "Find the words that set some documents apart from others",
        details: "Tests each term's frequency in a target against a reference: the rest of the corpus, the \
            documents that meet a condition, another corpus or a frequency list. --by sets each group against \
            the rest or, with --target, compares within each group. The default test moves whole documents \
            between the sides, so a word that one text repeats does not count as a keyword. If documents \
            share a speaker, author or book, name that field with --unit.",
        example: "speeches.csv --target party=Whig --unit president",
        columns: &[
            ("term", "The word or phrase"),
            ("target_count", "How often it occurs in the target"),
            ("reference_count", "How often it occurs in the reference"),
            ("target_per_million", "Its rate in the target, per million tokens"),
            ("reference_per_million", "Its rate in the reference"),
            ("target_docs", "Documents of the target that hold it, or units with --unit"),
            ("reference_docs", "The same of the reference"),
            ("log_ratio", "log2 of the ratio of the rates: 1 is twice as common in the target, -1 half"),
            ("log_ratio_low", "The lower end of its 95 % interval, which allows for how units differ"),
            ("log_ratio_high", "The upper end"),
            ("g2", "The log-likelihood statistic, for comparison with other tools; it overstates"),
            ("p_value", "The chance of so large a difference if there were none, by --test"),
            ("q_value", "The share of false finds to expect if this row and all above it are accepted"),
            ("shape", "With --test weibull, the shape of the reference's gaps: 1 is random, less is bursty"),
        ],
        minor_columns: &[
            "g2",
            "p_value",
            "reference_docs",
            "reference_count",
            "log_ratio_high",
            "log_ratio_low",
            "target_docs",
            "reference_per_million",
            "target_per_million",
        ],
        figure: Some("the top words' rates in every document of both sides"),
    };

    fn needs(&self, context: &Context) -> Result<Needs<'_>> {
        let has_list = self.list_source(context)?.is_some();
        let is_aimless = self.target.is_empty() && self.against.is_empty() && self.grouping.by.is_none();
        let misuse = if is_aimless && !has_list {
            Some(
                "say what to compare, with --target COND, --by FIELD, --against CORPUS or --frequencies FILE",
            )
        } else if has_list && !self.reference.is_empty() {
            Some("a frequency list has no documents for --reference to choose from")
        } else {
            (!has_list && self.list_tokens.is_some())
                .then_some("--list-tokens is for a frequency list, not a corpus")
        };
        if let Some(misuse) = misuse {
            return Err(Error::Usage(misuse.into()));
        }
        let against =
            if has_list || self.against.is_empty() { Vec::new() } else { vec![self.against.as_slice()] };
        let mut needs = Needs { against, positions: self.test.needs_positions(), ..self.rows.needs() };
        needs.parts = self.target.iter().chain(&self.reference).fold(needs.parts, |all, c| all | c.parts());
        // An n-gram that is rare here may be common in the list, and must then have its true count.
        needs.min_count = if has_list { 1 } else { needs.min_count };
        Ok(needs)
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let list = self
            .list_source(context)?
            .map(|source| FrequencyList::read(source, self.list_tokens, view, context))
            .transpose()?;
        let mut found = match &list {
            Some(list) => self
                .targets(view, context)?
                .map(|target| self.against_list(&view.subset(&target), list, context))?,
            None if self.target.is_empty() && self.reference.is_empty() && self.against.is_empty() => {
                self.each_against_the_rest(view, context)?
            }
            None => {
                self.check_is_corpus(view, context)?;
                self.sides(view, context)?.map(|sides| self.compare(view, &sides, context))?
            }
        };
        self.keep_testable(&mut found, view, context)?;
        self.add_notes(&found, view, context);
        let figure = context.figure(|| Ok(figure::draw(&found, &self.side_names(), view)))?;
        let caption = "log_ratio: 1 is twice as common in the target, -1 half as common. Trust rows with q_value under 0.05.";
        Ok(Outcome::new(self.table(&found.map(|found: Found| Ok(found.rows))?), caption, figure))
    }
}

impl Keywords {
    fn table(&self, rows: &Grouped<Vec<Keyword>>) -> Table {
        let end = |end: usize| move |row: &Keyword| row.effect.interval.map(|ends| ends[end]);
        let whole_counts =
            rows.iter().flatten().all(|row| row.counts[1].is_none_or(|count| count.fract() == 0.0));
        rows.table(None)
            .text("term", |row| Some(&row.term))
            .whole("target_count", |row| row.counts[0].map(|count| count as u64))
            .when(whole_counts, |table| {
                table.whole("reference_count", |row| row.counts[1].map(|count| count as u64))
            })
            .when(!whole_counts, |table| table.real("reference_count", |row| row.counts[1]))
            .real("target_per_million", |row| row.per_million[0])
            .real("reference_per_million", |row| row.per_million[1])
            .whole("target_docs", |row| row.docs[0])
            .whole("reference_docs", |row| row.docs[1])
            .real("log_ratio", |row| row.effect.log_ratio)
            .real("log_ratio_low", end(0))
            .real("log_ratio_high", end(1))
            .real("g2", |row| row.g2)
            .real("p_value", |row| row.p_value)
            .real("q_value", |row| row.q_value)
            .when(self.test == Test::Weibull, |table| table.real("shape", |row| row.shape))
            .finish()
    }
}

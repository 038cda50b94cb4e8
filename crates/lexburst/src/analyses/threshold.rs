//! The count at which a word becomes significant in a text.

use lexburst_index::View;
use lexburst_index::wording::counted;
use lexburst_stats::keyness::Test;
use serde::Serialize;

use super::calibrate::chosen_tests;
use crate::options::{Grouping, TermRows, proportion};
use crate::unit_counts::{Covered, Testable};
use crate::{About, Analysis, Context, Needs, Outcome, Result};

/// The options of `threshold`.
#[derive(clap::Args, Clone, Debug, Serialize)]
pub struct Threshold {
    /// The length of the text, in tokens
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub length: u32,

    /// The level of significance
    #[arg(long, value_name = "A", default_value_t = 0.05, value_parser = proportion)]
    pub alpha: f64,

    /// Use only this test; may be repeated [default: all]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub test: Vec<Test>,

    /// Which terms get rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub rows: TermRows<20>,

    /// Whether each group is a reference.
    #[command(flatten)]
    #[serde(flatten)]
    pub grouping: Grouping,
}

struct Row {
    term: u32,
    test: Test,
    threshold: Option<u64>,
    expected: f64,
}

impl Analysis for Threshold {
    const ABOUT: About = About {
        name: "threshold",
        summary: "Find the count at which a word becomes significant in a text",
        details: "With the corpus as the reference, gives the least number of uses that each test of `keywords` \
            would call significantly many in one new text. Tests that know of bursts ask far more of a bursty \
            word. The commonest terms come first.",
        example: "novels/ --length 2000 --alpha 0.01 --term I --term for",
        columns: &[
            ("term", "The word or phrase"),
            ("test", "The test"),
            ("threshold", "The least significant count; empty if no count would do"),
            ("expected", "The count at the corpus's own rate"),
        ],
        minor_columns: &[],
        figure: None,
    };

    fn needs(&self, _: &Context) -> Result<Needs<'_>> {
        Ok(Needs { positions: self.test.iter().any(|test| test.needs_positions()), ..self.rows.needs() })
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let tests = chosen_tests(&self.test, view);
        let found =
            self.grouping.views(view, context)?.map(|view| self.thresholds(&view, &tests, context))?;
        let unmade_rows = if self.rows.top.is_some() { 0 } else { found.iter().map(|found| found.1).sum() };
        let rows = found.map(|(rows, _)| Ok(rows))?;
        let table = (rows.table(self.rows.top))
            .text("term", |row| Some(view.vocabulary().name(row.term)))
            .text("test", |row| Some(row.test.to_string()))
            .whole("threshold", |row| row.threshold)
            .real("expected", |row| row.expected);
        let text = counted(self.length as usize, "token");
        let caption = format!(
            "threshold: the least count in {text} with p ≤ {}; empty if no count would do.",
            self.alpha
        );
        Ok(Outcome { unmade_rows, ..Outcome::new(table.finish(), caption, None) })
    }
}

impl Threshold {
    /// The rows that will be shown, and how many more there could be.
    fn thresholds(&self, view: &View, tests: &[Test], context: &Context) -> Result<(Vec<Row>, usize)> {
        context.progress.begin("Counting", Some(view.tokens()));
        let counts = view.term_counts(context.progress)?;
        let mut terms: Vec<u32> = (0..)
            .zip(&counts)
            .filter(|&(term, &count)| self.rows.shows(view, term, count))
            .map(|(term, _)| term)
            .collect();
        terms.sort_by_key(|&term| std::cmp::Reverse(counts[term as usize]));
        let shown = self.rows.top.or(context.rows_shown).map_or(usize::MAX, |top| top.div_ceil(tests.len()));
        let unmade = terms.len().saturating_sub(shown) * tests.len();
        terms.truncate(shown);
        let mut wanted = vec![false; counts.len()];
        terms.iter().for_each(|&term| wanted[term as usize] = true);

        let (covered, units) =
            (Covered::count(view, |term, _| wanted[term as usize], context)?, view.units()?);
        let testable = Testable::of(&covered, view, &units, tests)?;
        let tester = testable.tester(context);
        context.progress.begin("Searching", Some((terms.len() * tests.len()) as u64));
        let progress = |terms| context.progress.advance(terms as u64);
        let search = |&test| tester.thresholds(self.length.into(), self.alpha, test, &progress);
        let thresholds: Vec<Vec<Option<u64>>> = tests.iter().map(search).collect::<Result<_, _>>()?;
        if tests.contains(&Test::Permutation) && 1.0 / f64::from(units.count + 1) > self.alpha {
            let (units, alpha) = (counted(units.count as usize, "unit"), self.alpha);
            context.note(format!("too few units to tell: against {units}, no count in one text has a permutation p-value of {alpha}"));
        }

        let share = f64::from(self.length) / view.tokens() as f64;
        let rows = terms.into_iter().flat_map(|term| {
            let (place, expected) =
                (covered.terms.partition_point(|&other| other < term), counts[term as usize] as f64 * share);
            tests.iter().zip(&thresholds).map(move |(&test, found)| Row {
                term,
                test,
                threshold: found[place],
                expected,
            })
        });
        Ok((rows.collect(), unmade))
    }
}

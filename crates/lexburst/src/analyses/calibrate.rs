//! How often each keyword test errs on the user's own corpus.

use std::collections::BTreeMap;

use clap::ValueEnum;
use lexburst_index::View;
use lexburst_index::wording::{counted, listed, thousands};
use lexburst_plot::{Axis, Figure, Layer, Panel};
use lexburst_read::values::Value;
use lexburst_stats::keyness::{self, Calibration, Level, Splitting, Test};
use serde::Serialize;

use crate::options::{Grouped, Grouping, proportion};
use crate::unit_counts::{Covered, Testable, unit_lengths};
use crate::{About, Analysis, Context, Error, Needs, Outcome, Result};

/// The options of `calibrate`.
#[derive(clap::Args, Clone, Debug, Serialize)]
pub struct Calibrate {
    /// Try only this test; may be repeated [default: all, and those that resample on a sample of the terms]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub test: Vec<Test>,

    /// The levels of significance to report
    #[arg(long, value_name = "A", value_delimiter = ',', default_value = "0.05,0.01,0.001", value_parser = proportion)]
    pub alpha: Vec<f64>,

    /// How many times to split the corpus
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub splits: u32,

    /// The share of documents on the target's side; match it to the comparison that you mean to make
    #[arg(long, value_name = "SHARE", default_value_t = 0.5, value_parser = proportion)]
    pub target_share: f64,

    /// Leave out terms that occur fewer than N times
    #[arg(long, value_name = "N", default_value_t = 20)]
    pub min_count: u64,

    /// Whether each group is split.
    #[command(flatten)]
    #[serde(flatten)]
    pub grouping: Grouping,
}

/// Unless they are named, the tests that resample take about this many terms in each split.
const RESAMPLED_TERMS: usize = 500;

type Trials = Vec<(Test, Calibration)>;

impl Analysis for Calibrate {
    const ABOUT: About = About {
        name: "calibrate",
        summary: "Show how often each keyword test errs on your corpus",
        details: "Splits the documents (or units) at random, many times, and runs each test of `keywords`. The \
            sides differ only by chance, so every find is false: a sound test calls at most a share alpha of \
            the terms significant, and seldom makes a discovery.",
        example: "speeches.csv --unit president --plot tests.svg",
        columns: &[
            ("test", "The test"),
            ("alpha", "The level of significance"),
            ("false_positive_rate", "The share of terms with a p_value of alpha or less"),
            ("discoveries", "How many terms have a q_value of alpha or less, in the average split"),
            ("splits_with_discoveries", "The share of splits that have any such term"),
        ],
        minor_columns: &["splits_with_discoveries"],
        figure: Some("each test's p-values against the diagonal"),
    };

    fn needs(&self, _: &Context) -> Result<Needs<'_>> {
        let positions = self.test.iter().any(|test| test.needs_positions());
        Ok(Needs { positions, min_count: self.min_count, ..Needs::default() })
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let tests = chosen_tests(&self.test, view);
        let mut trials =
            self.grouping.views(view, context)?.map(|view| self.calibrate(&view, &tests, context))?;
        let mut unfit: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        trials.groups.retain(|(value, trials)| {
            trials.as_ref().map_err(|why| unfit.entry(why.clone()).or_default().extend(value.clone())).is_ok()
        });
        for (why, groups) in unfit {
            if trials.groups.is_empty() {
                return Err(Error::Unsuitable(why));
            }
            context.note(format!("left out {}: {why}", listed(&groups)));
        }
        let trials = trials.map(|trials| Ok(trials.unwrap_or_default()))?;
        let figure = context.figure(|| Ok(draw(&trials)))?;
        let levels = |(test, calibration): (Test, Calibration)| {
            calibration.levels.into_iter().map(move |level| (test, level))
        };
        let rows: Grouped<Vec<(Test, Level)>> =
            trials.map(|trials| Ok(trials.into_iter().flat_map(levels).collect()))?;
        let table = (rows.table(None))
            .text("test", |(test, _)| Some(test.to_string()))
            .real("alpha", |(_, level)| level.alpha)
            .real("false_positive_rate", |(_, level)| level.false_positive_rate)
            .real("discoveries", |(_, level)| level.discoveries)
            .real("splits_with_discoveries", |(_, level)| level.splits_with_discoveries);
        let caption = "The splits are random, so every find is false: a sound test's false_positive_rate is at most alpha.";
        Ok(Outcome::new(table.finish(), caption, figure))
    }
}

impl Calibrate {
    /// The trials of one group, or why it cannot be split.
    fn calibrate(&self, view: &View, tests: &[Test], context: &Context) -> Result<Result<Trials, String>> {
        let units = view.units()?;
        if unit_lengths(view, &units).into_iter().filter(|&length| length > 0).count() < 2 {
            let remedy = match (view.unit_field(), view.is_segmented()) {
                (Some(_), _) => "choose another --unit",
                (None, true) => "if segments may count as independent, add --unit id",
                (None, false) => "--segment N --unit id cuts a text into several",
            };
            return Ok(Err(format!("{}; {remedy}", keyness::Error::TooFewUnits)));
        }
        let least = self.min_count.max(1);
        let covered = Covered::count(view, |_, count| count >= least, context)?;
        if covered.terms.is_empty() {
            return Ok(Err(format!("no term occurs {least} times; lower --min-count")));
        }
        let testable = Testable::of(&covered, view, &units, tests)?;
        let (terms, splits) = (covered.terms.len(), self.splits as usize);
        context.progress.begin("Testing random splits", Some((terms * splits) as u64));
        let one_in = if self.test.is_empty() { (terms / RESAMPLED_TERMS).max(1) } else { 1 };
        if one_in > 1 {
            context.note(
                "the tests that resample took a sample of the terms; name one with --test to run it on all",
            );
        }
        let splitting = Splitting { splits, target_share: self.target_share, one_in };
        let progress = |terms| context.progress.advance(terms as u64);
        let calibrations = testable.tester(context).calibrate(tests, splitting, &self.alpha, &progress)?;
        let trials: Trials = tests.iter().copied().zip(calibrations).collect();
        if let (None, Some((_, Calibration { units: [target, reference], .. }))) =
            (&self.grouping.by, trials.first())
        {
            let unit = if view.unit_field().is_some() { "unit" } else { "document" };
            let (terms, splits) = (counted(terms, "term"), counted(splits, "split"));
            context.note(format!(
                "tested {terms} in {splits} of {} against {}",
                counted(*target, unit),
                thousands(*reference as u64)
            ));
        }
        Ok(Ok(trials))
    }
}

/// The tests that were named, or else all that the view allows.
pub(super) fn chosen_tests(named: &[Test], view: &View) -> Vec<Test> {
    let possible = |test: &Test| view.has_positions() || !test.needs_positions();
    Test::value_variants()
        .iter()
        .copied()
        .filter(|test| if named.is_empty() { possible(test) } else { named.contains(test) })
        .collect()
}

fn draw(trials: &Grouped<Trials>) -> Figure {
    let panel = |trials: &Trials| {
        let line = |(test, calibration): &(Test, Calibration)| {
            Layer::line(calibration.quantiles.iter().map(|&(share, p_value)| (p_value, share)))
                .name(test.to_string())
        };
        let axis = |title| Axis::log(title).min(1e-4).max(1.0);
        Panel::new(axis("p-value"), axis("Share of terms with that p-value or less"))
            .layer(Layer::diagonal())
            .layers(trials.iter().map(line))
    };
    let subtitle = "On random splits, a sound test stays on or below the dashed line";
    trials.draw(Figure::new("False positives of keyword tests").subtitle(subtitle), panel)
}

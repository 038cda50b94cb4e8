//! What happened when: the intervals in which terms burst.

mod calendar;
mod chronicle;
mod detect;
mod figure;
mod method;
mod notes;
mod steps;
mod tables;

pub use calendar::Period;
use chronicle::Chronicle;
use detect::Elsewhere;
use lexburst_index::View;
pub use method::{Clock, Method};
use serde::Serialize;
use serde_json::json;

use crate::options::{Grouped, Grouping, TermRows};
use crate::{About, Analysis, Context, Error, Needs, Outcome, Result};

/// The options of `events`.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct Events {
    /// The field with each document's date, year or time stamp [default: the obvious one]
    #[arg(long, value_name = "FIELD")]
    pub date: Option<String>,

    /// The step of time; weeks start on Monday [default: to suit the dates]
    #[arg(long, value_name = "PERIOD")]
    pub period: Option<Period>,

    /// How to find events
    #[arg(long, value_name = "NAME", default_value_t)]
    pub method: Method,

    /// Show events whose q-value is at most A; 1 shows every candidate [default: 0.05]
    #[arg(long, value_name = "A")]
    pub alpha: Option<f64>,

    /// The most periods that one event can last [default: a tenth of them; in a short series, up to a third]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub longest: Option<u32>,

    /// Kleinberg: how many times as fast each level is as the one below [default: 2]
    #[arg(long, value_name = "S")]
    pub s: Option<f64>,

    /// Kleinberg: the cost of rising a level; higher gives fewer bursts [default: 1]
    #[arg(long, value_name = "G")]
    pub gamma: Option<f64>,

    /// Kleinberg: the highest level [default: no limit; 1 for kleinberg-batched]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    pub levels: Option<u8>,

    /// Kleinberg: what gaps are measured in [default: calendar]
    #[arg(long, value_name = "NAME")]
    pub clock: Option<Clock>,

    /// Which terms get rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub rows: TermRows<5>,

    /// Whether each group is searched.
    #[command(flatten)]
    #[serde(flatten)]
    pub grouping: Grouping,
}

/// One group's documents, and the events in them that get rows, strongest first.
struct Findings {
    chronicle: Chronicle,
    events: Vec<detect::Event>,
    notes: Vec<String>,
}

impl Analysis for Events {
    const ABOUT: About = About {
        name: "events",
        summary: "Find what happened when: the dates on which words burst",
        details: "Finds the intervals in which a term is taken up by more documents than chance allows, and is \
            used at least twice as much as at other times. A busy day is not an event, nor is one document \
            that repeats a word, nor a slow change of habit. Terms that burst in the same documents share an \
            episode. To compare two stretches of time that you choose, use `keywords`.",
        example: "news.csv --date published --period week --plot events.svg",
        columns: &[
            ("term", "The word or phrase"),
            ("start", "The first period of the event"),
            ("end", "Its last period"),
            ("count", "How often the term occurs in it"),
            ("expected", "How often it would, were it spread evenly over all the text"),
            ("docs", "The documents in it that hold the term"),
            (
                "score",
                "Its strength: the doublings by which the term's rate surely rose. Other methods give -log10 of \
                the p-value, Kleinberg's weight, or the share of the term less the share of the text",
            ),
            (
                "p_value",
                "The chance of as strong an event if dates did not matter; a keyword test's is for one period",
            ),
            (
                "q_value",
                "The share of false finds to expect among events as strong as this, in the whole vocabulary",
            ),
            ("episode", "A number shared by terms that burst in the same documents; 1 is the strongest"),
            ("example_doc", "The document in it that uses the term most beyond what its length predicts"),
            ("level", "Kleinberg: the burst's depth. One of level 2 lies within one of level 1"),
        ],
        minor_columns: &["p_value", "example_doc", "score", "docs", "expected", "q_value"],
        figure: Some("the time line of the episodes, or of each --term"),
    };

    fn needs(&self, _: &Context) -> Result<Needs<'_>> {
        self.check()?;
        let positions = matches!(self.method, Method::Test(test) if test.needs_positions());
        Ok(Needs { positions, ..self.rows.needs() })
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        self.run_beside(view, &Elsewhere::default(), context)
    }
}

impl Events {
    /// Runs on a view that has all the terms but those that were tested `elsewhere`.
    fn run_beside(&self, view: &View, elsewhere: &Elsewhere, context: &Context) -> Result<Outcome> {
        let (dates, suitable, period) = self.dates(view, context)?;
        let groups = self.grouping.documents(view, context)?.map(|documents| {
            let chronicle = Chronicle::new(view, dates.in_order(&documents), period, &self.rows, context)?;
            let mut events = self.find(&chronicle, elsewhere, context)?;
            let notes = self.notes(&chronicle, &events);
            events.retain(|event| self.admits(event));
            Ok(Findings { chronicle, events, notes })
        })?;
        self.report(&groups, context);

        let mut table = tables::table(&groups, self.method, self.rows.top)?;
        table.settings.insert("date".into(), json!(dates.field));
        table.settings.extend(period.map(|period| ("period".into(), json!(period))));
        let named = !self.rows.term.is_empty();
        let figure = context.figure(|| {
            Ok(if named { figure::terms(&groups, suitable) } else { figure::episodes(&groups) })
        })?;
        let digest =
            if named || self.rows.top.is_some() { None } else { tables::digest(&groups, self.method)? };
        Ok(Outcome { digest, ..Outcome::new(table, self.method.caption(), figure) })
    }

    /// The documents' dates, the period that suits them, and the one to count by.
    fn dates(&self, view: &View, context: &Context) -> Result<(calendar::Dates, Period, Option<Period>)> {
        if view.unit_field().is_some() && self.method.ignores_units() {
            return Err(Error::Usage(format!(
                "--unit has no effect on --method {}, which counts tokens",
                self.method
            )));
        }
        let mut dates = calendar::Dates::read(view, self.date.as_deref(), context)?;
        let suitable = self.period.unwrap_or_else(|| dates.suitable_period());
        dates.fit_to(suitable, view, context)?;
        // Gaps need no periods: they run between the dates as they were written.
        let period = if self.method == Method::Kleinberg { self.period } else { Some(suitable) };
        match period.filter(|_| self.period.is_none()) {
            Some(period) => {
                context.note(format!("counted by {period} of `{}`; --period changes that", dates.field))
            }
            None if self.date.is_none() => {
                context.note(format!("dated by `{}`; --date changes that", dates.field))
            }
            None => {}
        }
        Ok((dates, suitable, period))
    }

    fn alpha(&self) -> f64 {
        self.alpha.unwrap_or(0.05)
    }

    /// Refuses options that the method does not use, and values that make no sense.
    fn check(&self) -> Result<()> {
        let method = self.method;
        let unused = [
            ("--alpha", self.alpha.is_some() && !method.has_p_values()),
            ("--longest", self.longest.is_some() && method != Method::Scan),
            ("--s", self.s.is_some() && !method.is_kleinberg()),
            ("--gamma", self.gamma.is_some() && !method.is_kleinberg()),
            ("--levels", self.levels.is_some() && !method.is_kleinberg()),
            ("--clock", self.clock.is_some() && method != Method::Kleinberg),
        ];
        if let Some((option, _)) = unused.iter().find(|(_, unused)| *unused) {
            return Err(Error::Usage(format!("{option} has no effect on --method {method}")));
        }
        let limits = [
            (
                "--alpha must be above 0 and at most 1",
                self.alpha.is_none_or(|alpha| alpha > 0.0 && alpha <= 1.0),
            ),
            ("--s must be from 1.1 to 1000", self.s.is_none_or(|s| (1.1..=1000.0).contains(&s))),
            (
                "--gamma must be from 0 to 1000",
                self.gamma.is_none_or(|gamma| (0.0..=1000.0).contains(&gamma)),
            ),
        ];
        limits
            .iter()
            .find(|(_, holds)| !holds)
            .map_or(Ok(()), |(limit, _)| Err(Error::Usage((*limit).into())))
    }

    /// Passes on the groups' notes, in order and without drowning the user.
    fn report(&self, groups: &Grouped<Findings>, context: &Context) {
        const MOST_NOTES: usize = 10;
        let field = groups.field.as_deref().unwrap_or_default();
        let notes = groups.groups.iter().flat_map(|(value, own)| {
            let group = value.as_ref().map_or(String::new(), |value| format!("{field} {value}: "));
            own.notes.iter().map(move |note| format!("{group}{note}"))
        });
        let most = MOST_NOTES.max(self.rows.term.len());
        notes.clone().take(most).for_each(|note| context.note(note));
        if let more @ 1.. = notes.skip(most).count() {
            context.note(format!("and {more} more such notes, on other groups"));
        }
        groups.iter().filter_map(|own| self.caveat(&own.chronicle)).for_each(|note| context.note(note));
    }
}

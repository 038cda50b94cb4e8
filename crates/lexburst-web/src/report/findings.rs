//! Runs the analyses of a report.

use std::path::is_separator;

use clap::FromArgMatches;
use lexburst::analyses::burstiness::Burstiness;
use lexburst::analyses::describe::Describe;
use lexburst::analyses::events::Events;
use lexburst::analyses::homogeneity::Homogeneity;
use lexburst::analyses::keywords::Keywords;
use lexburst::index::View;
use lexburst::read::values::Kind;
use lexburst::{Analysis, Context, Corpus, Error, Needs, Outcome, Result, Source, form};
use serde_json::{Value, json};

use super::Report;
use super::examples::{self, Example};

pub(super) const MOST_GROUPS: usize = 50;
/// With fewer documents a group, no keyword could be significant.
const LEAST_MEAN_GROUP: usize = 3;
/// Enough for the words that a group uses more, among those that it uses less.
const KEYWORDS_SOUGHT: &str = "200";

/// A part's outcome, or why the corpus does not allow it.
pub(super) type Part = std::result::Result<Outcome, String>;

pub(super) struct Findings {
    pub title: String,
    pub settings: Vec<(String, String)>,
    pub notes: Vec<String>,
    pub profile: Outcome,
    pub burstiness: Part,
    pub examples: Vec<Example>,
    pub homogeneity: Part,
    pub groups: Vec<Groups>,
    pub events: Part,
}

/// The groups of one field.
pub(super) struct Groups {
    pub field: String,
    pub profile: Outcome,
    pub keywords: Part,
}

impl Findings {
    pub fn gather(report: &Report, corpus: &Corpus, context: &Context) -> Result<Self> {
        let view = report.view.view(corpus, &Needs { positions: true, ..Needs::default() }, context)?;
        // A misspelt field is found before the long work.
        report.by.iter().try_for_each(|field| view.field(field).map(drop))?;
        report.date.iter().try_for_each(|field| view.date_field(field).map(drop))?;
        let fields =
            if report.by.is_empty() { Vec::from_iter(grouping_field(&view)) } else { report.by.clone() };

        let profile = run::<Describe>(&view, &[], true, context)?;
        let burstiness = part(run::<Burstiness>(&view, &[("top", &report.top.to_string())], true, context))?;
        let examples = match &burstiness {
            Ok(outcome) => examples::find(&outcome.table, report, corpus, context)?,
            Err(_) => Vec::new(),
        };
        let groups = |field: &String| {
            let sought = [("by", field.as_str()), ("top", KEYWORDS_SOUGHT)];
            Ok(Groups {
                field: field.clone(),
                profile: run::<Describe>(&view, &[("by", field)], false, context)?,
                keywords: part(run::<Keywords>(&view, &sought, false, context))?,
            })
        };
        let date = Vec::from_iter(report.date.as_deref().map(|field| ("date", field)));
        let (options, lists) = (corpus.options(), &report.view);
        let files = corpus.sources().iter().chain(&options.meta).chain(&options.annotate_with);
        let files = Vec::from_iter(files.chain(&lists.map).chain(&lists.stop).chain(&lists.terms));
        let private = |text: &str| without_folders(text, &files);
        let names = Vec::from_iter(corpus.sources().iter().map(|source| private(&source.to_string())));
        let parts = [json!({"corpus": names}), json!(report), json!({"by": fields}), json!(options)];
        let settings = lexburst::settings(Report::NAME, &parts, context);
        Ok(Self {
            title: report.title.clone().unwrap_or_else(|| match &names[..] {
                [first, _, _, _, ..] => format!("{first} and {} more", names.len() - 1),
                few => few.join(", "),
            }),
            settings: settings.into_iter().map(|(name, value)| (name, private(&plain(&value)))).collect(),
            profile,
            burstiness,
            examples,
            homogeneity: part(run::<Homogeneity>(&view, &[], true, context))?,
            groups: fields.iter().map(groups).collect::<Result<_>>()?,
            events: part(run::<Events>(&view, &date, true, context))?,
            notes: context.notes_so_far().iter().map(|note| private(note)).collect(),
        })
    }
}

/// The report is to be sent, and the folders that its files are in are nobody else's business.
fn without_folders(text: &str, files: &[&Source]) -> String {
    files.iter().fold(text.to_owned(), |text, Source(path)| match path.file_name() {
        Some(name) => {
            text.replace(path.to_string_lossy().trim_end_matches(is_separator), &name.to_string_lossy())
        }
        None => text,
    })
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(plain)).join("; "),
        other => other.to_string(),
    }
}

/// Runs an analysis with its own defaults but for `values`, and keeps its notes with it.
pub(super) fn run<A: Analysis + FromArgMatches>(
    view: &View,
    values: &[(&str, &str)],
    wants_figure: bool,
    context: &Context,
) -> Result<Outcome> {
    let options = A::augment_args(clap::Command::new(A::ABOUT.name));
    let context = Context { wants_figure, rows_shown: None, notes: Default::default(), ..*context };
    let outcome = A::from_arg_matches(&form::parse(options, values)?)?.run(view, &context)?;
    Ok(Outcome { notes: context.take_notes(), ..outcome })
}

/// A corpus that does not suit one analysis still gets the others.
fn part(outcome: Result<Outcome>) -> Result<Part> {
    match outcome {
        Ok(outcome) => Ok(Ok(outcome)),
        Err(
            error @ Error::Index(lexburst::index::Error::Cancelled | lexburst::index::Error::Damaged { .. }),
        ) => Err(error),
        Err(cause) => Ok(Err(cause.to_string())),
    }
}

/// The field that divides the documents most finely into groups that can be compared.
fn grouping_field(view: &View) -> Option<String> {
    let most = MOST_GROUPS.min(view.index().documents() / LEAST_MEAN_GROUP);
    let groups = |name: &str| {
        let field = view.field(name).ok()?;
        let values = std::collections::HashSet::<&u32>::from_iter(
            (0..view.documents()).flat_map(|document| field.codes(document)),
        );
        let suits = !field.is_list() && field.kind() != Kind::Date && (2..=most).contains(&values.len());
        suits.then_some(values.len())
    };
    let names = view.index().fields().into_iter().filter(|&name| !["id", "year"].contains(&name));
    let names = names.filter(|&name| Some(name) != view.unit_field());
    // Files are groups only where nothing else is.
    let ranked = names.filter_map(|name| Some(((name != "file", groups(name)?), name)));
    ranked.rev().max_by_key(|(rank, _)| *rank).map(|(_, name)| name.to_owned())
}

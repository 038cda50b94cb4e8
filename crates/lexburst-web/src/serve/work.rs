//! What a job is asked, and how that is done.

use clap::{Arg, Args, FromArgMatches, value_parser};
use lexburst::explore::{Document, Word};
use lexburst::options::{ViewOptions, heading};
use lexburst::{Column, Command, Context, CorpusOptions, Error, Outcome, Result, Role, Source, form};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::App;
use super::corpora::reading;
use super::files::without_upload_folder;
use crate::report::Report;

const SEED: &str = "seed";

/// Equal orders have equal answers.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub(super) struct Order {
    pub command: String,
    #[serde(default)]
    options: Map<String, Value>,
    #[serde(default)]
    corpus: usize,
    #[serde(default)]
    figure: bool,
    product: Option<String>,
}

pub(super) struct Answer {
    pub result: Value,
    pub made: Made,
}

/// What rows and files come from.
pub(super) enum Made {
    Nothing,
    Outcome(Box<Outcome>),
    Report(String),
}

impl Answer {
    pub fn outcome(&self) -> Option<&Outcome> {
        if let Made::Outcome(outcome) = &self.made { Some(outcome) } else { None }
    }
}

pub(super) fn report_options() -> clap::Command {
    Report::augment_args(clap::Command::new("report"))
}

/// The options of a command's form.
pub(super) fn options(command: &Command) -> clap::Command {
    let seed = Arg::new(SEED).long(SEED).value_name("N").value_parser(value_parser!(u64));
    let help = "The seed of any random choices; the same seed gives the same answer";
    command.options().arg(seed.help(help).help_heading(heading::RESULTS))
}

impl Order {
    /// Leaves any notes in `context`.
    pub fn carry_out(&self, app: &App, context: &Context) -> Result<Answer> {
        let values = named_values(&json!(self.options))?;
        let corpus = || app.corpora.get(self.corpus).map(|opened| opened.corpus);
        let result = match self.command.as_str() {
            "open" => open(values, app, context)?,
            "word" => {
                let (word, view) = with_view::<Word>("word", &values)?;
                json!(word.profile(&corpus()?, &view, context)?)
            }
            "document" => {
                let (document, view) = with_view::<Document>("document", &values)?;
                json!(document.page(&corpus()?, &view, context)?)
            }
            "report" => {
                let opened = app.corpora.get(self.corpus)?;
                let report = Report::from_arg_matches(&form::parse(report_options(), &values)?)?;
                let mut flags = form::arguments(&report_options(), &values)?;
                flags.extend(seed_flag(context.seed).into_iter().chain(["--output=report.html".into()]));
                let line = format!("lexburst report {} {}", opened.arguments, shell_words(flags));
                let made = Made::Report(app.files.as_given(&report.to_html(&opened.corpus, context)?));
                return Ok(Answer { result: json!({"command_line": line}), made });
            }
            _ => return self.analyse(&values, app, context),
        };
        Ok(Answer { result, made: Made::Nothing })
    }

    fn analyse(&self, values: &[(String, String)], app: &App, context: &Context) -> Result<Answer> {
        let name = &self.command;
        let command =
            Command::named(name).ok_or_else(|| Error::Usage(format!("there is no command `{name}`")))?;
        let opened = app.corpora.get(self.corpus)?;
        let matches = form::parse(options(command), values)?;
        let product = self.product.as_ref().map(|wanted| {
            let known = command.products.iter().find(|product| product.name == wanted).copied();
            known.ok_or_else(|| Error::Usage(format!("{name} makes no `{wanted}`")))
        });
        let product = product.transpose()?;
        let seed = matches.get_one(SEED).copied().unwrap_or(context.seed);
        let (wants_figure, products) = (self.figure, product.as_slice());
        let own = Context { seed, wants_figure, products, ..context.clone() };
        let outcome = command.request(&matches)?.run(&opened.corpus, &own)?;
        outcome.notes.iter().for_each(|note| context.note(note));
        if let Some(product) = product.filter(|&product| outcome.product(product).is_none()) {
            return Err(Error::Usage(format!("these options make nothing for {}", product.name)));
        }

        let (mut flags, leading): (Vec<_>, Vec<_>) =
            form::arguments(&options(command), values)?.into_iter().partition(|word| word.starts_with("--"));
        flags.extend(seed_flag(seed).filter(|_| !matches.contains_id(SEED)));
        if command.products.iter().any(|product| product.role == Role::Default) {
            flags.push("--format=tsv".into());
        }
        flags.extend(self.figure.then(|| format!("--plot={name}.svg")));
        let parts = ["lexburst", name, &shell_words(leading), &opened.arguments, &shell_words(flags)];
        let column = |(name, column): &(String, Column)| {
            let kind = match column {
                Column::Text(_) => "text",
                Column::Whole(_) => "whole",
                Column::Real(_) => "real",
            };
            json!({"name": name, "kind": kind})
        };
        let result = json!({
            "columns": Vec::from_iter(outcome.table.columns().iter().map(column)),
            "rows": outcome.table.rows(),
            "caption": outcome.caption,
            "centred": outcome.centred,
            "has_figure": outcome.figure.is_some(),
            "digest": outcome.digest.as_ref().map(|digest| json!({
                "caption": digest.caption,
                "columns": Vec::from_iter(digest.table.columns().iter().map(column)),
                "rows": super::rows::cells(&digest.table, 0..digest.table.rows()),
            })),
            "command_line": Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" "),
        });
        Ok(Answer { result, made: Made::Outcome(Box::new(outcome)) })
    }
}

fn seed_flag(seed: u64) -> Option<String> {
    (seed != Context::DEFAULT_SEED).then(|| format!("--seed={seed}"))
}

fn open(values: Vec<(String, String)>, app: &App, context: &Context) -> Result<Value> {
    let (files, values): (Vec<_>, Vec<_>) = values.into_iter().partition(|(name, _)| name == "files");
    let sources = Vec::from_iter(files.iter().map(|(_, name)| Source::from(name.as_str())));
    let options = CorpusOptions::from_arg_matches(&form::parse(reading(), &values)?)?;
    app.corpora.open(&sources, &options, &app.files, context)
}

fn with_view<T: Args>(name: &'static str, values: &[(String, String)]) -> Result<(T, ViewOptions)> {
    let matches = form::parse(ViewOptions::augment_args(T::augment_args(clap::Command::new(name))), values)?;
    Ok((T::from_arg_matches(&matches)?, ViewOptions::from_arg_matches(&matches)?))
}

/// The options in a JSON object, as [`form::arguments`] takes them.
pub(super) fn named_values(options: &Value) -> Result<Vec<(String, String)>> {
    let mut values = Vec::new();
    for (name, value) in options.as_object().into_iter().flatten() {
        for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            match item {
                Value::Null => {}
                Value::String(text) => values.push((name.clone(), text.clone())),
                Value::Bool(_) | Value::Number(_) => values.push((name.clone(), item.to_string())),
                _ => return Err(Error::Usage(format!("`{name}` takes a value, or a list of values"))),
            }
        }
    }
    Ok(values)
}

/// Arguments as one would type them in a POSIX shell.
pub(super) fn shell_words(arguments: impl IntoIterator<Item = String>) -> String {
    let quoted =
        |word: &str| shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into_owned();
    let typed = |argument: String| {
        let argument = without_upload_folder(&argument);
        match argument.split_once('=').filter(|(flag, _)| flag.starts_with("--")) {
            Some((flag, value)) => {
                format!("{flag}{}{}", if value.starts_with('-') { '=' } else { ' ' }, quoted(value))
            }
            None => quoted(&argument),
        }
    };
    Vec::from_iter(arguments.into_iter().map(typed)).join(" ")
}

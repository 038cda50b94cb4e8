//! An analysis with its options, and the steps from a corpus to its outcome.

use clap::{ArgMatches, Args, FromArgMatches};
use lexburst_index::{Index, Parts, Selection, TermRules, View};
use serde_json::{Map, Value, json};

use crate::analyses::COMMANDS;
use crate::options::{ViewOptions, heading};
use crate::{
    About, Analysis, Context, Corpus, CorpusOptions, FileAnalysis, Needs, Outcome, Product, Result, Source,
};

/// An analysis as fronts know it: by its description, not its type.
#[derive(Clone, Copy)]
pub struct Command {
    /// What it is.
    pub about: About,
    /// The files that it can make besides its table.
    pub products: &'static [Product],
    /// Whether it works on a view, rather than on files.
    pub has_view: bool,
    add_options: fn(clap::Command) -> clap::Command,
    parse: fn(&ArgMatches) -> Result<Request, clap::Error>,
}

impl Command {
    /// The command of an analysis.
    pub const fn of<A: Analysis>() -> Self {
        Self {
            about: A::ABOUT,
            products: A::PRODUCTS,
            has_view: true,
            add_options: A::augment_args,
            parse: |matches| {
                Ok(Request::new(A::from_arg_matches(matches)?, ViewOptions::from_arg_matches(matches)?))
            },
        }
    }

    /// The command of an analysis that reads its files itself.
    pub const fn on_files<A: FileAnalysis>() -> Self {
        Self {
            about: A::ABOUT,
            products: A::PRODUCTS,
            has_view: false,
            add_options: A::augment_args,
            parse: |matches| Ok(Request::on_files(A::from_arg_matches(matches)?)),
        }
    }

    /// The one of [`COMMANDS`] that has this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        COMMANDS.iter().find(|command| command.about.name == name)
    }

    /// Its own options and those of the view, from which a front makes flags, keywords or a form.
    pub fn options(&self) -> clap::Command {
        let own = (self.add_options)(clap::Command::new(self.about.name));
        if self.has_view { ViewOptions::augment_args(own.next_help_heading(heading::VIEW)) } else { own }
    }

    /// The request that values for [`Command::options`] make.
    pub fn request(&self, matches: &ArgMatches) -> Result<Request, clap::Error> {
        (self.parse)(matches)
    }

    /// The request that named values make; see [`crate::form::arguments`].
    pub fn request_from(&self, values: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<Request> {
        Ok(self.request(&crate::form::parse(self.options(), values)?)?)
    }
}

/// [`Analysis`] without its type.
trait AnyAnalysis: Send + Sync {
    fn adjust(&self, view: &mut ViewOptions, context: &Context) -> Result<()>;
    fn needs(&self, context: &Context) -> Result<Needs<'_>>;
    fn run(&self, view: &View, context: &Context) -> Result<Outcome>;
}

impl<A: Analysis> AnyAnalysis for A {
    fn adjust(&self, view: &mut ViewOptions, context: &Context) -> Result<()> {
        Analysis::adjust(self, view, context)
    }

    fn needs(&self, context: &Context) -> Result<Needs<'_>> {
        Analysis::needs(self, context)
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        Analysis::run(self, view, context)
    }
}

type RunOnFiles = dyn Fn(&[Source], &CorpusOptions, &Context) -> Result<Outcome> + Send + Sync;

enum Work {
    OnView(Box<dyn AnyAnalysis>, Box<ViewOptions>),
    OnFiles(Box<RunOnFiles>),
}

/// An analysis and its view, ready to run on any corpus.
pub struct Request {
    name: &'static str,
    settings: Value,
    work: Work,
}

/// A request with its lists read.
struct Plan<'a> {
    analysis: &'a dyn AnyAnalysis,
    view: ViewOptions,
    against: Vec<&'a [Source]>,
    restricts_against: bool,
    selection: Selection,
    rules: TermRules,
    tokenizer: Option<lexburst_text::Tokenizer>,
    parts: Parts,
}

impl<'a> Plan<'a> {
    fn new(analysis: &'a dyn AnyAnalysis, view: &ViewOptions, context: &Context) -> Result<Self> {
        let mut view = view.clone();
        analysis.adjust(&mut view, context)?;
        let needs = analysis.needs(context)?;
        let (selection, tokenizer) = (view.selection(), needs.recipe.as_ref().map(|recipe| recipe.tokenizer));
        let rules = match &needs.recipe {
            Some(recipe) => recipe.rules_in_place_of(&view)?,
            None => view.rules(&needs, context)?,
        };
        let parts = needs.parts | View::parts_needed(&selection, &rules);
        let Needs { against, restricts_against, .. } = needs;
        Ok(Self { analysis, view, against, restricts_against, selection, rules, tokenizer, parts })
    }

    /// Notes a condition that restricts the user's `own` corpus and passes over the `other`, or refuses it.
    fn check_conditions(
        &self,
        own: &Index,
        other: &Index,
        sources: &[Source],
        context: &Context,
    ) -> Result<()> {
        for condition in &self.selection.conditions {
            if let Some(field) = condition.field().map(|typed| lexburst_read::field_name(&typed))
                && own.fields().contains(&&*field)
                && !other.fields().contains(&&*field)
            {
                let other = Vec::from_iter(sources.iter().map(Source::to_string)).join(", ");
                if self.restricts_against {
                    return Err(crate::Error::Unsuitable(format!(
                        "{other} has no field `{field}`, so `{condition}` cannot choose its records; add the field with --meta, or drop the condition"
                    )));
                }
                context.note(format!("{other} has no field `{field}`, so `{condition}` leaves it whole"));
            }
        }
        Ok(())
    }
}

impl Request {
    /// A request to run `analysis` on a view made with the options `view`.
    pub fn new<A: Analysis>(analysis: A, view: ViewOptions) -> Self {
        let settings = json!(analysis);
        Self { name: A::ABOUT.name, settings, work: Work::OnView(Box::new(analysis), Box::new(view)) }
    }

    /// A request to run an analysis that reads its files itself.
    pub fn on_files<A: FileAnalysis>(analysis: A) -> Self {
        let settings = json!(analysis);
        let run: Box<RunOnFiles> =
            Box::new(move |sources, options, context| analysis.run(sources, options, context));
        Self { name: A::ABOUT.name, settings, work: Work::OnFiles(run) }
    }

    /// Runs on an open corpus.
    pub fn run(&self, corpus: &Corpus, context: &Context) -> Result<Outcome> {
        match &self.work {
            Work::OnView(analysis, view) => {
                self.follow(&Plan::new(&**analysis, view, context)?, corpus, context)
            }
            Work::OnFiles(_) => {
                // Opening the corpus filled in the usual tokenizer, which the user did not ask for.
                let tokenizer = corpus.options.tokenizer.filter(|&own| own != Default::default());
                self.run_on(&corpus.sources, &CorpusOptions { tokenizer, ..corpus.options.clone() }, context)
            }
        }
    }

    /// Runs on files or indexes, indexing only what this request needs.
    pub fn run_on(&self, sources: &[Source], options: &CorpusOptions, context: &Context) -> Result<Outcome> {
        match &self.work {
            Work::OnView(analysis, view) => {
                let plan = Plan::new(&**analysis, view, context)?;
                options.check_used(sources.iter().chain(plan.against.iter().copied().flatten()), context)?;
                let options =
                    &CorpusOptions { tokenizer: options.tokenizer.or(plan.tokenizer), ..options.clone() };
                self.follow(&plan, &Corpus::open_parts(sources, options, plan.parts, context)?, context)
            }
            Work::OnFiles(run) => {
                Ok(self.finish(run(sources, options, context)?, sources, options, None, context))
            }
        }
    }

    fn follow(&self, plan: &Plan, corpus: &Corpus, context: &Context) -> Result<Outcome> {
        let mut index = corpus.index.clone();
        for sources in &plan.against {
            let other = Corpus::open_parts(sources, &corpus.options, plan.parts, context)?;
            plan.check_conditions(&corpus.index, &other.index, sources, context)?;
            index = index.beside(&other.index)?;
        }
        let views = if plan.against.is_empty() { corpus.views.clone() } else { Default::default() };
        let view = views.get(&index, &plan.selection, &plan.rules, context)?;
        let outcome = plan.analysis.run(&view, context)?;
        Ok(self.finish(outcome, &corpus.sources, &corpus.options, Some(&plan.view), context))
    }

    /// Adds the settings and the notes.
    fn finish(
        &self,
        mut outcome: Outcome,
        sources: &[Source],
        options: &CorpusOptions,
        view: Option<&ViewOptions>,
        context: &Context,
    ) -> Outcome {
        let parts = [json!({"corpus": sources}), self.settings.clone(), json!(view), json!(options)];
        // What the analysis chose for itself goes after what it was told.
        let chosen = std::mem::replace(&mut outcome.table.settings, settings(self.name, &parts, context));
        outcome.table.settings.extend(chosen);
        outcome.notes = context.take_notes();
        outcome
    }
}

/// The settings of a table: the version, the command, every option in `parts` that is set, and the seed.
pub fn settings(command: &str, parts: &[Value], context: &Context) -> Map<String, Value> {
    let run = json!({"lexburst": env!("CARGO_PKG_VERSION"), "command": command});
    let seed = json!({"seed": context.seed});
    let is_set = |value: &Value| !(value.is_null() || *value == json!(false) || *value == json!([]));
    let settings = [&run].into_iter().chain(parts).chain([&seed]).filter_map(Value::as_object).flatten();
    settings.filter(|(_, value)| is_set(value)).map(|(name, value)| (name.clone(), value.clone())).collect()
}

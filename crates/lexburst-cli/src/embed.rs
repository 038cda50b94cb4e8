//! The commands for a program that holds its own corpus and results, as the Python package does. The
//! options, and the rules for the files that they name, are those of the command line.

use std::sync::LazyLock;

use clap::{ArgMatches, Args, FromArgMatches};
use lexburst::{Command, Context, Corpus, CorpusOptions, Error, Outcome, Source, Table, form};

use crate::definition::{Machine, Sources};
use crate::output::Output;
pub use crate::terminal::{Excerpt, Screen, render};
use crate::{analyse, index, serve, simulate};

/// The name under which [`options`] has those for opening a corpus.
pub const OPEN: &str = "Corpus";

/// The options of a command, of which the corpus is optional.
pub fn options(name: &str) -> Result<clap::Command, Error> {
    static ALL: LazyLock<clap::Command> = LazyLock::new(crate::command);
    let options = match name {
        OPEN => Some(Machine::augment_args(
            Sources::augment_args(clap::Command::new(OPEN)).next_help_heading(None),
        )),
        _ => ALL.find_subcommand(name).cloned(),
    };
    let options = options.ok_or_else(|| Error::Usage(format!("there is no command `{name}`")))?;
    Ok(options.mut_args(|option| if option.get_id() == "corpus" { option.required(false) } else { option }))
}

/// A command with values for its [`options`].
pub struct Call {
    name: String,
    /// The values, parsed.
    pub matches: ArgMatches,
}

impl Call {
    /// Checks and parses `values`, as [`form::arguments`] takes them.
    pub fn new(name: &str, values: &[(String, String)]) -> Result<Self, Error> {
        Ok(Self { name: name.to_owned(), matches: form::parse(options(name)?, values)? })
    }

    /// Does `work` with the seed and the threads that the call asks for. The threads end with it.
    pub fn within<T: Send>(
        &self,
        context: &mut Context,
        work: impl FnOnce(&mut Context) -> anyhow::Result<T> + Send,
    ) -> anyhow::Result<T> {
        crate::within(&self.matches, context, work)
    }

    /// The corpus that the call names, and how it is to be read.
    pub fn sources(&self) -> Result<(Vec<Source>, CorpusOptions), Error> {
        let Sources { corpus, options } = Sources::from_arg_matches(&self.matches)?;
        Ok((corpus, options))
    }

    /// Runs an analysis on `corpus`, or else on the one that the call names, and writes any files it names.
    /// The outcome also has the figure and the products that `context` wants.
    pub fn analyse(&self, corpus: Option<&Corpus>, context: &Context) -> anyhow::Result<Outcome> {
        let command = self.analysis()?;
        let output = Output::to_files(&self.matches, command.products)?;
        let outcome = analyse::outcome(command, &self.matches, corpus, &output, context)?;
        output.write(&outcome, &command.about, context)?;
        Ok(outcome)
    }

    /// Writes the files that the call names, unless that takes a figure or a product that `outcome` lacks.
    /// They never replace the files of `corpus`, nor those of the one that the call names.
    pub fn write(
        &self,
        outcome: &Outcome,
        corpus: Option<&Corpus>,
        context: &Context,
    ) -> anyhow::Result<bool> {
        let command = self.analysis()?;
        let output = Output::to_files(&self.matches, command.products)?;
        let sources = [corpus.map_or(&[][..], Corpus::sources), &self.sources()?.0].concat();
        analyse::Inputs(&output, context.files).check_all(&sources)?;
        let is_made = output.products().into_iter().all(|product| outcome.product(product).is_some())
            && (outcome.figure.is_some() || !output.wants_figure());
        if is_made {
            output.write(outcome, &command.about, context)?;
        }
        Ok(is_made)
    }

    /// Runs `index`.
    pub fn index(&self, context: &Context) -> anyhow::Result<()> {
        index::run(&self.matches, context)
    }

    /// Runs `report` on `corpus`, or else on the one that the call names, and gives the page.
    pub fn report(&self, corpus: Option<&Corpus>, context: &Context) -> anyhow::Result<String> {
        Ok(crate::report::write(&self.matches, corpus, context)?.0)
    }

    /// Runs `simulate`, and gives the true parameters.
    pub fn simulate(&self, context: &Context) -> anyhow::Result<Table> {
        Ok(simulate::write(&self.matches, context)?.0.table())
    }

    /// Starts `serve` as far as having a port, and opens a browser unless the call says not to.
    pub fn serve(&self, context: &Context) -> anyhow::Result<lexburst_web::Server> {
        let (server, show) = serve::start(&self.matches, context)?;
        show();
        Ok(server)
    }

    fn analysis(&self) -> Result<&'static Command, Error> {
        Command::named(&self.name).ok_or_else(|| Error::Usage(format!("`{}` is not an analysis", self.name)))
    }
}

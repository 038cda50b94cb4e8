//! Runs one of the library's analyses.

use std::path::Path;

use clap::{ArgMatches, FromArgMatches};
use lexburst::index::Index;
use lexburst::read::Input;
use lexburst::{Command, Context, Corpus, Error, Files, Outcome, Source};
use same_file::Handle;

use crate::definition::Sources;
use crate::output::Output;
use crate::progress::Bars;

pub(crate) fn run(
    command: &Command,
    matches: &ArgMatches,
    context: &mut Context,
    bars: &Bars,
) -> anyhow::Result<()> {
    let output = Output::from_matches(matches, command.products)?;
    let outcome = outcome(command, matches, None, &output, context)?;
    bars.clear();
    // Notes come after the table, where a terminal still shows them.
    outcome.notes.iter().for_each(|note| context.note(note));
    Ok(output.write(&outcome, &command.about, context)?)
}

/// Runs on `corpus`, or else on the one that `matches` name, making what `output` and `context` want.
pub(crate) fn outcome(
    command: &Command,
    matches: &ArgMatches,
    corpus: Option<&Corpus>,
    output: &Output,
    context: &Context,
) -> anyhow::Result<Outcome> {
    let files = Inputs(output, context.files);
    let (wants_figure, rows_shown) = (context.wants_figure || output.wants_figure(), output.rows_shown());
    let products = &[context.products, &output.products()].concat();
    let own = Context {
        files: &files,
        wants_figure,
        products,
        rows_shown,
        streams: output.streams(),
        ..context.clone()
    };
    let request = command.request(matches)?;
    let Sources { corpus: sources, options } = Sources::from_arg_matches(matches)?;
    let outcome = match corpus {
        Some(corpus) => files.check_all(corpus.sources()).and_then(|()| request.run(corpus, &own)),
        None => request.run_on(&sources, &options, &own),
    };
    Ok(outcome?)
}

/// Files, unless the results would replace them.
pub(crate) struct Inputs<'a>(pub &'a Output, pub &'a dyn Files);

impl Inputs<'_> {
    pub fn check_all(&self, sources: &[Source]) -> lexburst::Result<()> {
        let checked = sources.iter().filter(|_| self.0.files().next().is_some());
        checked.map(|source| self.resolve(source)).try_for_each(|input| input.map(drop))
    }
}

impl Files for Inputs<'_> {
    fn resolve(&self, source: &Source) -> lexburst::Result<Input> {
        let input = self.1.resolve(source)?;
        let read = if matches!(input, Input::Stdin) { Handle::stdin().ok() } else { handle(&source.0) };
        if read.is_some() && self.0.files().any(|written| handle(written) == read) {
            return Err(Error::Usage(format!("{source} is an input, and the results would replace it")));
        }
        let folder = source.0.canonicalize().ok().filter(|path| path.is_dir());
        if let Some((_, file)) =
            folder.zip(self.0.earlier_file()).filter(|(folder, file)| file.starts_with(folder))
        {
            let file = file.display();
            return Err(Error::Usage(format!(
                "{file} is among the inputs in {source}, and the results would replace it"
            )));
        }
        Ok(input)
    }

    fn opened(&self, source: &Source) -> Option<Index> {
        self.1.opened(source)
    }
}

/// Only of an ordinary file, because opening a pipe can wait for ever.
fn handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

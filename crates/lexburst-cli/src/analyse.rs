//! Runs one of the library's analyses.

use std::path::Path;
use std::sync::Mutex;

use clap::{ArgMatches, FromArgMatches};
use lexburst::read::Input;
use lexburst::{Command, Context, Error, Files, LocalFiles, Source};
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
    let Sources { corpus, options } = Sources::from_arg_matches(matches)?;
    let output = Output::from_matches(matches, command.products)?;
    let files = Inputs(&output);
    let (wants_figure, rows_shown) = (output.wants_figure(), output.rows_shown());
    let products = &output.products();
    let own =
        Context { files: &files, wants_figure, products, rows_shown, notes: Mutex::default(), ..*context };
    let outcome = command.request(matches)?.run_on(&corpus, &options, &own);
    own.take_notes().into_iter().for_each(|note| context.note(note));
    let outcome = outcome?;
    bars.clear();
    // Notes come after the table, where a terminal still shows them.
    outcome.notes.iter().for_each(|note| context.note(note));
    output.write(&outcome, &command.about)
}

/// Local files, unless the results would replace them.
struct Inputs<'a>(&'a Output);

impl Files for Inputs<'_> {
    fn resolve(&self, source: &Source) -> lexburst::Result<Input> {
        let input = LocalFiles.resolve(source)?;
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
}

/// Only of an ordinary file, because opening a pipe can wait for ever.
fn handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

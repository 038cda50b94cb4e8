//! The command line of lexburst. It wires options to the library and results to files or a terminal.

mod analyse;
mod definition;
pub mod embed;
mod index;
mod output;
mod progress;
mod report;
mod serve;
mod simulate;
mod spill;
mod terminal;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::{ArgMatches, FromArgMatches};
use definition::Machine;
pub use definition::command;
use lexburst::{Context, Error};
use progress::Bars;

const SUCCESS: u8 = 0;
const FAILURE: u8 = 1;
const WRONG_USAGE: u8 = 2;

/// Runs a command line, whose first item is the program's name, and returns its exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let bars = Bars::default();
    let mut context = Context { progress: &bars, ..Context::default() };
    let result = match command().try_get_matches_from(arguments) {
        Ok(matches) => dispatch(&matches, &mut context, &bars),
        Err(message) => Err(message.into()),
    };
    bars.clear();
    print_notes(&context.take_notes());
    result.map_or_else(report, |()| SUCCESS)
}

fn dispatch(matches: &ArgMatches, context: &mut Context, bars: &Bars) -> anyhow::Result<()> {
    let (name, matches) = matches.subcommand().expect("a command is required");
    if name == definition::COMPLETIONS {
        return definition::print_completions(matches);
    }
    let run = |context: &mut Context| match lexburst::Command::named(name) {
        Some(command) => analyse::run(command, matches, context, bars),
        None if name == serve::NAME => serve::run(matches, context, bars),
        None if name == lexburst_web::report::Report::NAME => report::run(matches, context),
        None if name == simulate::NAME => simulate::run(matches, context),
        None => index::run(matches, context),
    };
    within(matches, context, |context| spill::within_budget(context, run))
}

/// Does `work` with the seed and the threads that the options ask for.
fn within<T: Send>(
    matches: &ArgMatches,
    context: &mut Context,
    work: impl FnOnce(&mut Context) -> anyhow::Result<T> + Send,
) -> anyhow::Result<T> {
    let machine = Machine::from_arg_matches(matches)?;
    context.seed = machine.seed;
    context.memory = machine.memory;
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(machine.threads.map_or(0, usize::from)).build()?;
    threads.install(|| work(context))
}

fn print_notes(notes: &[String]) {
    notes.iter().for_each(|note| print_message("note", note));
}

fn print_message(kind: &str, message: &str) {
    let lines: Vec<_> = message.lines().map(terminal::printable).collect();
    // If standard error is closed, there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "{kind}: {}", lines.join("\n"));
}

fn report(error: anyhow::Error) -> u8 {
    if let Some(message) = error.downcast_ref::<clap::Error>() {
        let _ = message.print();
        return if message.use_stderr() { WRONG_USAGE } else { SUCCESS };
    }
    let (own, plain) = (error.downcast_ref::<Error>(), error.downcast_ref::<io::Error>());
    let written = if let Some(Error::Write(cause)) = own { Some(cause) } else { plain };
    if written.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return SUCCESS;
    }
    print_message("error", &error.to_string());
    if matches!(own, Some(Error::Usage(_))) { WRONG_USAGE } else { FAILURE }
}

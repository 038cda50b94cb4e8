//! The `serve` command.

use std::io::{self, Write};

use clap::{ArgMatches, Args, Command, FromArgMatches};
use lexburst::options::heading;
use lexburst::{Context, CorpusOptions, Error, Source};
use lexburst_web::Server;

use crate::definition::with_help;
use crate::progress::Bars;
use crate::{print_message, print_notes};

pub(crate) const NAME: &str = "serve";

#[derive(Args)]
struct Options {
    /// An index, or any files and folders, read as one [default: those that you drop on the page]
    #[arg(value_name = "CORPUS", value_hint = clap::ValueHint::AnyPath)]
    corpus: Vec<Source>,

    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 0)]
    port: u16,

    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,

    #[command(flatten, next_help_heading = heading::READING)]
    reading: CorpusOptions,
}

pub(crate) fn command() -> Command {
    with_help(
        Options::augment_args(Command::new(NAME)),
        "Explore a corpus in your browser",
        "Opens a page with every command as a form, and a page for each word and each document. It runs until \
        Ctrl-C. Only this machine can reach it, and only by the address that is printed, which holds a secret. \
        It reads the files named here and those that you give to the page, and no others.",
        "speeches.csv",
        &[],
    )
}

/// A server that has its port and its corpus, and a function that shows it in a browser if that is wanted.
pub(crate) fn start(
    matches: &ArgMatches,
    context: &Context,
) -> anyhow::Result<(Server, impl FnOnce() -> bool + use<>)> {
    let Options { corpus, port, no_open, reading } = Options::from_arg_matches(matches)?;
    if corpus.is_empty() && reading != CorpusOptions::default() {
        let cause = "the options for reading need a CORPUS; for dropped files, set them on the page";
        return Err(Error::Usage(cause.into()).into());
    }
    let server = Server::new(port, &corpus, &reading, context)?;
    let ticket = server.ticket();
    Ok((server, move || !no_open && open::that_detached(ticket).is_ok()))
}

pub(crate) fn run(matches: &ArgMatches, context: &Context, bars: &Bars) -> anyhow::Result<()> {
    let (server, show) = start(matches, context)?;
    bars.clear();
    print_notes(&context.take_notes());
    let address = server.address();
    Ok(server.run(|| {
        let _ = writeln!(io::stdout(), "{address}");
        let hint = if show() { "the page is at this address" } else { "open this address in a browser" };
        print_message("note", &format!("{hint}; Ctrl-C stops it"));
    })?)
}

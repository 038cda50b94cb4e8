//! The `report` command.

use std::io::Write;
use std::path::PathBuf;

use clap::{ArgMatches, Args, Command, FromArgMatches};
use lexburst::export::{extension, save};
use lexburst::{Context, Corpus, Error};
use lexburst_web::report::Report;

use crate::analyse::Inputs;
use crate::definition::{Sources, with_help};
use crate::output::{Output, require_folder};

#[derive(Args)]
struct Options {
    /// The file to write, such as report.html; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    report: Report,
}

pub(crate) fn command() -> Command {
    let command =
        Sources::augment_args(Options::augment_args(Command::new(Report::NAME)).next_help_heading(None));
    with_help(command, Report::SUMMARY, Report::DETAILS, "speeches.csv --by party -o report.html", &[])
}

/// Reports on `corpus`, or else on the one that `matches` name.
pub(crate) fn run(matches: &ArgMatches, context: &Context) -> anyhow::Result<()> {
    match write(matches, None, context)? {
        (_, true) => Ok(()),
        (page, false) => Ok(std::io::stdout().write_all(page.as_bytes())?),
    }
}

/// The page, and whether it went to a file.
pub(crate) fn write(
    matches: &ArgMatches,
    corpus: Option<&Corpus>,
    context: &Context,
) -> anyhow::Result<(String, bool)> {
    let Options { output, report } = Options::from_arg_matches(matches)?;
    let Sources { corpus: sources, options } = Sources::from_arg_matches(matches)?;
    let file = Some(output).filter(|file| file.as_os_str() != "-");
    if file.as_ref().is_some_and(|file| !["html", "htm"].contains(&extension(file).as_str())) {
        return Err(Error::Usage("the name of a report must end in .html".into()).into());
    }
    file.as_deref().map(require_folder).transpose()?;
    let output = Output::only(file.clone());
    let files = Inputs(&output, context.files);
    let own = Context { files: &files, ..context.clone() };
    let page = match corpus {
        Some(corpus) => files.check_all(corpus.sources()).and_then(|()| report.to_html(corpus, &own)),
        None => (options.check_used(&sources, &own))
            .and_then(|()| report.to_html(&Corpus::open(&sources, &options, &own)?, &own)),
    }?;
    file.iter().try_for_each(|file| save(file, page.as_bytes()))?;
    Ok((page, file.is_some()))
}

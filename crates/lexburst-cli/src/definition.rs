//! The commands and their help.

use std::fmt::Write as _;
use std::io::Write as _;

use clap::builder::styling::Style;
use clap::{Arg, ArgMatches, Args, Command, value_parser};
use clap_complete::Shell;
use lexburst::analyses::COMMANDS;
use lexburst::options::heading;
use lexburst::{Context, CorpusOptions, Source};

use crate::output::Output;
use crate::{index, simulate};

pub(crate) const COMPLETIONS: &str = "completions";

const HEADING: Style = Style::new().bold().underline();

/// The documents that a command works on.
#[derive(Args)]
pub(crate) struct Sources {
    /// An index, or any files and folders, read as one; - is standard input
    #[arg(required = true, value_name = "CORPUS", value_hint = clap::ValueHint::AnyPath)]
    pub corpus: Vec<Source>,

    #[command(flatten, next_help_heading = heading::READING)]
    pub options: CorpusOptions,
}

/// Options that every command takes.
#[derive(Args)]
pub(crate) struct Machine {
    /// The seed of any random choices; the same seed gives the same answer
    #[arg(long, value_name = "N", default_value_t = Context::DEFAULT_SEED)]
    pub seed: u64,

    /// How much memory to use, such as 500M or 8G; larger work takes more passes or temporary files, and
    /// gives the same answer
    #[arg(long, value_name = "SIZE", default_value_t)]
    pub memory: lexburst::Memory,

    /// How many threads to use, which never changes the answer [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

/// The whole command line.
pub fn command() -> Command {
    let completions = Command::new(COMPLETIONS)
        .about("Print a script that makes a shell complete lexburst's commands")
        .arg(
            Arg::new("shell")
                .help("The shell")
                .value_name("SHELL")
                .required(true)
                .value_parser(value_parser!(Shell)),
        )
        .after_help(example(COMPLETIONS, "bash > ~/.local/share/bash-completion/completions/lexburst"));
    Command::new("lexburst")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Corpus statistics and text mining that know words come in bursts")
        .after_help("For one command's options, run `lexburst COMMAND -h`; for all of them, `--help`.")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .max_term_width(100)
        .subcommands(COMMANDS.iter().map(analysis))
        .subcommands([
            crate::report::command(),
            index::command(),
            crate::serve::command(),
            simulate::command(),
            completions,
        ])
}

/// Completes a command that already has its own options. Short help keeps to those.
pub(crate) fn with_help(
    command: Command,
    summary: &str,
    details: &str,
    typical: &str,
    columns: &[(&str, &str)],
) -> Command {
    let example = example(command.get_name(), typical);
    let mut glossary = String::new();
    if let Some(width) = columns.iter().map(|(name, _)| name.len()).max() {
        let lines = columns.iter().fold(String::new(), |mut lines, (name, meaning)| {
            let _ = writeln!(lines, "  {name:width$}  {meaning}");
            lines
        });
        glossary = format!("{HEADING}Columns:{HEADING:#}\n{lines}\n");
    }
    Machine::augment_args(command.next_help_heading(heading::RESULTS))
        .mut_args(|option| {
            let shared = option.get_help_heading().is_some();
            option.hide_short_help(shared)
        })
        .about(summary.to_owned())
        .long_about(format!("{summary}\n\n{details}"))
        .after_help(format!("{example}\n\nThe options that commands share are under --help."))
        .after_long_help(format!("{glossary}{example}"))
}

pub(crate) fn print_completions(matches: &ArgMatches) -> anyhow::Result<()> {
    let shell = *matches.get_one::<Shell>("shell").expect("the shell is required");
    // Through a buffer, because the generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "lexburst", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

fn analysis(analysis: &lexburst::Command) -> Command {
    let about = analysis.about;
    let command = Sources::augment_args(analysis.options().next_help_heading(None));
    with_help(Output::add_to(command, analysis), about.summary, about.details, about.example, about.columns)
}

fn example(name: &str, arguments: &str) -> String {
    format!("{HEADING}Example:{HEADING:#}\n  lexburst {name} {arguments}")
}

//! The `simulate` command.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use lexburst::export::{Format, extension};
use lexburst::simulate::{Compression, Simulate, Truth};
use lexburst::{Context, Error};

use crate::definition::with_help;
use crate::output::require_folder;

pub(crate) const NAME: &str = "simulate";

#[derive(Args)]
struct Options {
    #[command(flatten)]
    corpus: Simulate,

    /// The corpus to write, as .jsonl, .jsonl.gz or .jsonl.zst [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// The table of true parameters, in the format that its extension names [default: NAME.truth.tsv
    /// beside -o NAME.jsonl]
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
}

pub(crate) fn command() -> Command {
    with_help(
        Options::augment_args(Command::new(NAME)),
        "Make up a corpus whose words have a known burstiness",
        "Draws made-up words from the model that `burstiness` fits, with Zipf's law for their counts and \
        documents of uneven length. Use it to see how much text a measure needs, or to try a machine on a \
        corpus of any size. The true parameters go in a table with the columns below, which joins with that \
        of `burstiness` on `term`. The few commonest words fill the space that the others leave, so their \
        parameters are empty.",
        "--tokens 10M --documents 20000 -o corpus.jsonl",
        &[
            ("term", "A word that occurs"),
            ("count", "How often it does"),
            ("p_between", "The chance that the next use is not part of the same burst"),
            ("gap_between", "The mean distance between bursts, in tokens"),
            ("gap_within", "The mean distance within a burst, in tokens"),
            ("gap_ratio", "gap_between / gap_within"),
            ("burstiness", "The figure that the `burstiness` command estimates"),
        ],
    )
}

pub(crate) fn run(matches: &ArgMatches, context: &Context) -> anyhow::Result<()> {
    context.note(match write(matches, context)?.1 {
        Some(path) => format!("the true parameters are in {}", path.display()),
        None => "to keep the true parameters, give --truth FILE".into(),
    });
    Ok(())
}

/// Writes the corpus, and gives its truth with the file that holds that.
pub(crate) fn write(matches: &ArgMatches, context: &Context) -> anyhow::Result<(Truth, Option<PathBuf>)> {
    let Options { corpus, output, truth } = Options::from_arg_matches(matches)?;
    let output = output.filter(|output| output.as_os_str() != "-");
    let (compression, beside) = output.as_deref().map(packing_and_truth).transpose()?.unzip();
    let truth_file = truth.or(beside);
    let unknown = |_| Error::Usage("--truth must end in .tsv, .csv, .jsonl, .parquet or .xlsx".into());
    let format = truth_file.as_deref().map(Format::of).transpose().map_err(unknown)?;
    if let Some(truth) = &truth_file {
        let same = |output: &PathBuf| {
            same_file::is_same_file(output, truth).unwrap_or(false)
                || std::path::absolute(output).ok() == std::path::absolute(truth).ok()
        };
        if output.as_ref().is_some_and(same) || truth.as_os_str() == "-" {
            return Err(Error::Usage("--truth needs a file of its own, apart from the corpus".into()).into());
        }
    }
    let plan = corpus.plan(context)?;
    output.iter().chain(&truth_file).try_for_each(|file| require_folder(file))?;

    // Both files are emptied first, so that a run that is cut short leaves no other corpus's truth.
    let truth_out = truth_file.as_deref().map(create).transpose()?;
    let compression = compression.unwrap_or(Compression::None);
    let truth = match &output {
        Some(path) => plan.write(&mut create(path)?, compression, context).map_err(cannot_write(path))?,
        None => plan.write(&mut io::stdout(), compression, context)?,
    };
    if let Some(((path, format), out)) = truth_file.as_ref().zip(format).zip(truth_out) {
        context.progress.begin("Writing the true parameters", None);
        format.write(&truth.table(), &mut BufWriter::new(out)).map_err(cannot_write(path))?;
    }
    Ok((truth, truth_file))
}

/// What the name of a corpus says of its compression, and the name of the truth that goes beside it.
fn packing_and_truth(corpus: &Path) -> Result<(Compression, PathBuf), Error> {
    let (compression, unpacked) = match extension(corpus).as_str() {
        "gz" => (Compression::Gzip, corpus.with_extension("")),
        "zst" => (Compression::Zstd, corpus.with_extension("")),
        _ => (Compression::None, corpus.to_owned()),
    };
    if !["jsonl", "ndjson"].contains(&extension(&unpacked).as_str()) {
        return Err(Error::Usage("the name after -o must end in .jsonl, .jsonl.gz or .jsonl.zst".into()));
    }
    Ok((compression, unpacked.with_extension("truth.tsv")))
}

fn create(path: &Path) -> anyhow::Result<File> {
    File::create(path).map_err(|cause| cannot_write(path)(cause.into()))
}

fn cannot_write(path: &Path) -> impl Fn(Error) -> anyhow::Error {
    move |cause| anyhow!("cannot write {}: {cause}", path.display())
}

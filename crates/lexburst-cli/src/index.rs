//! The `index` command.

use std::path::PathBuf;

use clap::{ArgMatches, Args, Command, FromArgMatches};
use lexburst::index::wording::counted;
use lexburst::{Context, Corpus, SaveOptions};

use crate::definition::{Sources, with_help};

#[derive(Args)]
struct Options {
    /// The index to write, such as corpus.lxb
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    saving: SaveOptions,

    #[command(flatten)]
    sources: Sources,
}

pub(crate) fn command() -> Command {
    with_help(
        Options::augment_args(Command::new("index"))
            .mut_arg("corpus", |corpus| corpus.help("Files and folders, read as one; - is standard input")),
        "Read a corpus once, so that later commands start at once",
        "Every command also takes files and folders, and indexes them for that run alone. A saved index holds \
        the text and the fields, so it needs no other file. An earlier index of the same name stays whole \
        until the new one is complete. A large index is a folder of shards; if a run is cut short, the \
        same command carries on from the last shard that it finished.",
        "novels/ -o novels.lxb",
        &[],
    )
}

pub(crate) fn run(matches: &ArgMatches, context: &Context) -> anyhow::Result<()> {
    let Options { output, saving, sources } = Options::from_arg_matches(matches)?;
    if output.as_os_str() == "-" {
        return Err(
            lexburst::Error::Usage("an index cannot go to standard output; name a file".into()).into()
        );
    }
    let corpus = Corpus::save(&sources.corpus, &sources.options, &output, saving, context)?;
    let index = corpus.index();
    let (documents, tokens) =
        (counted(index.documents(), "document"), counted(index.tokens() as usize, "token"));
    let (path, shards) = (output.display(), counted(index.shard_count(), "shard"));
    let shape = if output.is_dir() { format!(", a folder of {shards}") } else { String::new() };
    context.note(match saving.add {
        true => format!("there are now {documents} and {tokens} in {path}{shape}"),
        false => format!("indexed {documents} and {tokens} in {path}{shape}"),
    });
    Ok(())
}

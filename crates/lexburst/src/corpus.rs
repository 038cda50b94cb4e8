//! From the files, folders and indexes that a user names to one index.

use std::path::Path;

use lexburst_index::wording::counted;
use lexburst_index::{Builder, Built, Dedupe, Index, Parts, Selection, Size, TermRules, View};
use lexburst_read::{Batches, Extras, IdPattern, Input, ReadOptions};
use lexburst_text::Tokenizer;
use serde::Serialize;

use crate::kept_views::KeptViews;
use crate::{Context, Error, Result, Source};

/// How files become a corpus.
#[derive(clap::Args, Clone, Debug, Default, PartialEq, Serialize)]
pub struct CorpusOptions {
    /// How documents are found in files.
    #[command(flatten)]
    #[serde(flatten)]
    pub read: ReadOptions,

    /// Take fields from ids or file names, by a pattern such as '{speaker}_{year}'
    #[arg(long, value_name = "PATTERN")]
    pub id_pattern: Option<IdPattern>,

    /// Add the columns of a table as fields; each document takes the row with its --meta-key
    #[arg(long, value_name = "FILE")]
    pub meta: Option<Source>,

    /// The field that documents and the --meta table share [default: id, or the file's name]
    #[arg(long, value_name = "FIELD", requires = "meta")]
    pub meta_key: Option<String>,

    /// Read FIELD as a list whose items are parted by ; or |, or by another separator, as in `tags=,`; may be
    /// repeated
    #[arg(long, value_name = "FIELD[=SEPARATOR]")]
    pub list_field: Vec<String>,

    /// How text is cut into tokens [default: words, or that of the index]
    #[arg(long, value_name = "NAME")]
    pub tokenizer: Option<Tokenizer>,

    /// Add lemmas, tags, noun phrases and names to English text, for --layer, --pos and word/TAG
    #[arg(long)]
    pub annotate: bool,

    /// Annotate with a model from `train`; repeat for a tagger, a chunker and entities
    ///
    /// With a tagger of your own, the other English models are used only if --annotate is given too.
    #[arg(long, value_name = "MODEL")]
    pub annotate_with: Vec<Source>,

    /// Leave out each document that repeats an earlier one
    #[arg(long, value_name = "KEY")]
    pub dedupe: Option<Dedupe>,
}

/// How an index is saved.
#[derive(clap::Args, Clone, Copy, Debug, Default)]
pub struct SaveOptions {
    /// Add the documents to an index that is already there, without reading its own again
    #[arg(long)]
    pub add: bool,

    /// Start a new shard after this much text, such as 500M; several shards make the index a folder
    /// [default: 2G, or less if the vocabulary outgrows --memory]
    #[arg(long, value_name = "SIZE")]
    pub shard_size: Option<Size>,
}

/// Documents, indexed and ready for any number of analyses.
#[derive(Clone)]
pub struct Corpus {
    pub(crate) index: Index,
    pub(crate) sources: Vec<Source>,
    pub(crate) options: CorpusOptions,
    pub(crate) views: KeptViews,
}

/// Neighbouring sources that are read in the same way.
enum Stretch {
    Indexed(Index),
    Files(Vec<Input>),
}

impl Corpus {
    /// Opens indexes, and indexes anything else for as long as the corpus is in use. Several sources
    /// are read as one.
    pub fn open(sources: &[Source], options: &CorpusOptions, context: &Context) -> Result<Self> {
        Self::open_parts(sources, options, Parts::ALL, context)
    }

    /// Indexes files and folders, and saves the index at `path`. This carries on from the shards that an
    /// unfinished run left, as far as their documents are still the same.
    pub fn save(
        sources: &[Source],
        options: &CorpusOptions,
        path: &Path,
        saving: SaveOptions,
        context: &Context,
    ) -> Result<Self> {
        let [Stretch::Files(inputs)] = &stretches(sources, context)?[..] else {
            return Err(Error::Usage(
                "an index is made from documents; to use several indexes as one, name them all, and to extend \
                one, give it as -o with --add"
                    .into(),
            ));
        };
        options.check_formats(inputs)?;
        let saved = saving.add.then(|| Index::open(path)).transpose()?.map(|index| index.tokenizer());
        if let Some((saved, asked)) = saved.zip(options.tokenizer).filter(|(saved, asked)| saved != asked) {
            return Err(other_tokenizer(path, saved, asked));
        }
        let tokenizer = options.tokenizer.or(saved).unwrap_or_default();
        let attempt = || {
            build(inputs, options, tokenizer, context, |builder, documents| {
                let builder = Builder { shard_size: saving.shard_size, ..builder };
                if saving.add {
                    builder.add(documents, path, context.progress)
                } else {
                    builder.save(documents, path, context.progress)
                }
            })
        };
        let index = match attempt() {
            Err(Error::Index(lexburst_index::Error::InputChanged)) => {
                context.note("the documents or options have changed since an unfinished run, so its work was redone from there");
                attempt()
            }
            result => result,
        }?;
        if saving.add && index.is_partly_tagged() {
            context.note(
                "only some of these documents have tags, so --layer, --pos and word/TAG pass over the rest; \
                 give --annotate each time or never",
            );
        }
        Ok(Self { index, sources: sources.to_vec(), options: options.clone(), views: KeptViews::default() })
    }

    /// What it was opened from.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// How it was read.
    pub fn options(&self) -> &CorpusOptions {
        &self.options
    }

    /// The stored form of the corpus.
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// A view that has documents. The last few are kept.
    pub(crate) fn view(&self, selection: &Selection, rules: &TermRules, context: &Context) -> Result<View> {
        self.views.get(&self.index, selection, rules, context)
    }

    /// [`Corpus::open`], making only the `parts` of an index that will be used.
    pub(crate) fn open_parts(
        sources: &[Source],
        options: &CorpusOptions,
        parts: Parts,
        context: &Context,
    ) -> Result<Self> {
        let stretches = stretches(sources, context)?;
        let saved = stretches.iter().find_map(|stretch| match stretch {
            Stretch::Indexed(index) => Some(index.tokenizer()),
            Stretch::Files(_) => None,
        });
        if let (Some(asked), Some(saved)) = (options.tokenizer, saved)
            && asked != saved
        {
            let index = sources.iter().find(|source| Index::is_index(&source.0));
            return Err(other_tokenizer(
                index.map_or(Path::new("the index"), |source| &source.0),
                saved,
                asked,
            ));
        }
        let tokenizer = options.tokenizer.or(saved).unwrap_or_default();
        // Phrases and names are runs of tokens, and are read with the breaks between them.
        let parts = parts | Parts { text: false, breaks: options.annotates() };
        let index_of = |stretch| match stretch {
            Stretch::Indexed(index) => Ok(index),
            Stretch::Files(inputs) => build(&inputs, options, tokenizer, context, |builder, documents| {
                builder.temporary(documents, parts, context.progress)
            }),
        };
        let index = stretches.into_iter().map(index_of).reduce(|index, next| Ok(index?.then(&next?)?));
        let index = index.ok_or_else(|| Error::Usage("no corpus was given".into()))??;
        for (repeats, key) in index
            .repeats_across_indexes()?
            .into_iter()
            .zip(["id", "text"])
            .filter(|(repeats, _)| *repeats > 0)
        {
            context.note(format!(
                "kept {} with the same {key} as one in an earlier index or file",
                counted(repeats, "document")
            ));
        }
        let options = CorpusOptions { tokenizer: Some(tokenizer), ..options.clone() };
        Ok(Self { index, sources: sources.to_vec(), options, views: KeptViews::default() })
    }
}

impl CorpusOptions {
    /// Refuses options that only apply to reading where every source is already an index, or of another format.
    pub fn check_used<'a>(
        &self,
        sources: impl IntoIterator<Item = &'a Source>,
        context: &Context,
    ) -> Result<()> {
        let usual = Self { tokenizer: self.tokenizer, ..Self::default() };
        let Some(option) = crate::options::first_changed(self, &usual) else { return Ok(()) };
        let mut inputs: Vec<Input> =
            sources.into_iter().map(|source| context.files.resolve(source)).collect::<Result<_>>()?;
        inputs.retain(|input| index_path(input).is_none());
        if inputs.is_empty() {
            return Err(Error::Usage(format!(
                "{option} is for reading files, and cannot change an index; give it to `lexburst index`"
            )));
        }
        self.check_formats(&inputs)
    }

    fn check_formats(&self, inputs: &[Input]) -> Result<()> {
        self.read.unused_on(inputs).map_or(Ok(()), |message| Err(Error::Usage(message.into())))
    }
}

fn other_tokenizer(index: &Path, saved: Tokenizer, asked: Tokenizer) -> Error {
    let index = index.display();
    Error::Unsuitable(format!(
        "{index} was made with --tokenizer {saved}; index the files again to use {asked}"
    ))
}

fn index_path(input: &Input) -> Option<&Path> {
    match input {
        Input::Path(path) if Index::is_index(path) => Some(path),
        _ => None,
    }
}

fn stretches(sources: &[Source], context: &Context) -> Result<Vec<Stretch>> {
    let mut stretches = Vec::new();
    for source in sources {
        if let Some(index) = context.files.opened(source) {
            stretches.push(Stretch::Indexed(index));
            continue;
        }
        let input = context.files.resolve(source)?;
        match (index_path(&input), stretches.last_mut()) {
            (Some(path), _) => stretches.push(Stretch::Indexed(Index::open(path)?)),
            (None, Some(Stretch::Files(inputs))) => inputs.push(input),
            (None, _) => stretches.push(Stretch::Files(vec![input])),
        }
    }
    Ok(stretches)
}

fn build(
    inputs: &[Input],
    options: &CorpusOptions,
    tokenizer: Tokenizer,
    context: &Context,
    make: impl FnOnce(Builder, Batches) -> Result<Built, lexburst_index::Error>,
) -> Result<Index> {
    let meta = options.meta.as_ref().map(|table| context.files.resolve(table)).transpose()?;
    let meta = meta.as_ref().map(|table| (table, options.meta_key.as_deref().unwrap_or("id")));
    let extras = Extras::new(options.id_pattern.as_ref(), meta, &options.list_field)?;
    let familiarity = std::sync::Arc::<crate::annotated::Familiarity>::default();
    let extras = extras.annotating(crate::annotator::annotator(options, familiarity.clone(), context)?);
    let documents = lexburst_read::read(inputs, &options.read)?.with(extras);
    let built = make(
        Builder { tokenizer, dedupe: options.dedupe, shard_size: None, memory: context.memory },
        documents,
    )?;
    built.notes.into_iter().for_each(|note| context.note(note));
    familiarity.note("--annotate-with", context);
    Ok(built.index)
}

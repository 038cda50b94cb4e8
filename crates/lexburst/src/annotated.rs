//! Annotated files and models, as the options of `annotate` and `train` name them.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use lexburst_annotate::{Column, Gold, Layers, Piece, Pipeline, Sentence, Spans, Tagger};
use lexburst_read::{ReadOptions, read_texts};
use serde::Serialize;

use crate::{Context, CorpusOptions, Error, Result, Source};

/// How files of examples are read.
#[derive(clap::Args, Clone, Debug, Default, PartialEq, Serialize)]
pub struct ExampleOptions {
    /// What the columns of a file with a token on each line hold, as in form,xpos,chunk [default: told by
    /// their values]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub columns: Vec<Column>,

    /// Read one kind of chunk or entity as another, as in person=PER, or leave it out, as in MISC=
    #[arg(long, value_name = "OLD=NEW,...", value_delimiter = ',')]
    pub relabel: Vec<String>,
}

/// The name and the text of each file of examples.
pub(crate) fn example_files(
    sources: &[Source],
    options: &CorpusOptions,
    context: &Context,
) -> Result<Vec<(String, String)>> {
    let read = ReadOptions { encoding: options.read.encoding.clone(), ..ReadOptions::default() };
    let usual = CorpusOptions { read: read.clone(), ..CorpusOptions::default() };
    if let Some(option) = crate::options::first_changed(options, &usual) {
        return Err(Error::Usage(format!(
            "{option} has no effect; of the options for reading, only --encoding applies to annotated files"
        )));
    }
    let inputs = sources.iter().map(|source| context.files.resolve(source)).collect::<Result<Vec<_>>>()?;
    Ok(read_texts(&inputs, &read)?)
}

impl ExampleOptions {
    /// The examples in `files`. A sole column of spans is of the kind that is `expected`, if it may be.
    pub(crate) fn read<'a>(
        &'a self,
        files: &'a [(String, String)],
        expected: Option<Spans>,
    ) -> Result<Vec<Gold<'a>>> {
        let read = |(name, text): &'a (String, String)| {
            Gold::read(text, &self.columns, expected).map_err(in_file(name))
        };
        let mut golds = files.iter().map(read).collect::<Result<Vec<_>>>()?;
        for pair in &self.relabel {
            let (old, new) = (pair.split_once('='))
                .ok_or_else(|| Error::Usage(format!("--relabel takes OLD=NEW, not `{pair}`")))?;
            let sentences = golds.iter_mut().flat_map(|gold| gold.texts.iter_mut().flatten());
            let mut is_used = false;
            for spans in sentences.flat_map(|Sentence { chunks, entities, .. }| [chunks, entities]) {
                for span in spans.iter_mut().filter(|span| span.label == old) {
                    (span.label, is_used) = (new, true);
                }
                spans.retain(|span| !span.label.is_empty());
            }
            if !is_used {
                return Err(Error::Unsuitable(format!(
                    "--relabel names `{old}`, but no chunk or entity is of that kind"
                )));
            }
        }
        Ok(golds)
    }
}

/// Turns a fault of a model or of examples into an error that names their file.
pub(crate) fn in_file(name: impl std::fmt::Display) -> impl Fn(lexburst_annotate::Error) -> Error {
    move |error| match error {
        lexburst_annotate::Error::Cancelled => Error::CANCELLED,
        error => Error::Unsuitable(format!("{name}: {error}")),
    }
}

/// The model in the file that an option names, if it names one.
pub(crate) fn model<M>(
    source: Option<&Source>,
    context: &Context,
    from_bytes: impl FnOnce(&[u8]) -> lexburst_annotate::Result<M>,
) -> Result<Option<M>> {
    let Some(source) = source else { return Ok(None) };
    from_bytes(&source.bytes(context.files)?).map(Some).map_err(in_file(source))
}

/// Refuses a model for spans that reads a kind of tag which the tagger, called `tagger`, does not give.
pub(crate) fn check_tags(pipeline: &Pipeline, layers: Layers, tagger: &str) -> Result<()> {
    for spans in layers.spans() {
        let reads = pipeline.finder(spans).reads();
        if let Some(lacking) = (0..2).find(|&tags| reads[tags] && !pipeline.tagger().gives()[tags]) {
            let (spans, tags) = (spans.name(), ["upos", "xpos"][lacking]);
            return Err(Error::Unsuitable(format!(
                "the model for {spans} reads {tags} tags, which {tagger} does not give"
            )));
        }
    }
    Ok(())
}

/// How many of the first words of some texts a tagger knows, which tells whether they are in its language.
#[derive(Default)]
pub(crate) struct Familiarity {
    sampled: AtomicUsize,
    known: AtomicUsize,
}

impl Familiarity {
    const SAMPLE: usize = 200;

    pub fn add(&self, tagger: &Tagger, piece: &Piece) {
        let sample = if piece.place.sentences_before == 0 { Self::SAMPLE } else { 0 };
        let tokens = piece.sentences.iter().flat_map(|sentence| &sentence.tokens).take(sample);
        let words = tokens.filter(|token| token.form.starts_with(char::is_alphabetic));
        self.sampled.fetch_add(words.clone().count(), Relaxed);
        self.known.fetch_add(words.filter(|word| tagger.knows(word.form)).count(), Relaxed);
    }

    /// Says so if it knows too few, and names the `option` that takes another tagger.
    pub fn note(&self, option: &str, context: &Context) {
        let (sampled, known) = (self.sampled.load(Relaxed), self.known.load(Relaxed));
        if sampled >= Self::SAMPLE / 10 && known * 5 < sampled * 3 {
            context.note(format!(
                "the tagger knows only {}% of these words, so its tags cannot be trusted; for another language, \
                 make a model with `train tagger` and name it with {option}",
                known * 100 / sampled
            ));
        }
    }
}

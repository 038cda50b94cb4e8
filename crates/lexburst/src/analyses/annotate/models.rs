//! The choice of models and layers.

use std::collections::BTreeSet;

use lexburst_annotate::{Finder, Gold, Layers, Pipeline, SenseModel, Senses, Spans, Tagger, WordNet};
use lexburst_index::wording::listed;
use lexburst_read::{ReadOptions, read_texts};
use serde::Serialize;

use crate::annotated::{check_tags, in_file, model};
use crate::{Context, Error, Result, Source};

/// Something that `annotate` can add to tokens.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    /// Parts of speech
    Tags,
    /// Dictionary forms, with the tags
    Lemmas,
    /// Noun phrases, verb groups and the like
    Chunks,
    /// Names of people, organisations and places
    Entities,
}

/// The options that choose models and layers.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct Models {
    /// What to add, with any tags that it needs [default: all, or what your own models give]
    #[arg(long, value_name = "LAYER,...", value_delimiter = ',')]
    pub layers: Vec<Layer>,

    /// Your own model for tags and lemmas, from `train tagger` [default: English]
    #[arg(long, value_name = "MODEL")]
    pub tagger: Option<Source>,

    /// Your own model for chunks, from `train chunker` [default: English]
    #[arg(long, value_name = "MODEL")]
    pub chunker: Option<Source>,

    /// Your own model for named entities, from `train entities` [default: English]
    #[arg(long, value_name = "MODEL")]
    pub entities: Option<Source>,

    /// Add the senses of the words that this model, from `train senses`, has learnt
    #[arg(long, value_name = "MODEL", conflicts_with = "evaluate")]
    pub senses: Option<Source>,

    /// Add WordNet's senses to English nouns, verbs, adjectives and adverbs, from its folder of data files
    #[arg(long, value_name = "DIR", conflicts_with = "evaluate")]
    pub wordnet: Option<Source>,
}

impl Models {
    /// The models, and the layers to ask of them. `listed` is the only one that the result shows, if any is.
    pub(crate) fn load(&self, listed: Option<Layer>, context: &Context) -> Result<(Pipeline, Layers)> {
        let finder = |source: &Option<Source>, spans| {
            model(source.as_ref(), context, |bytes| Finder::from_bytes(spans, bytes))
        };
        let pipeline = Pipeline {
            tagger: model(self.tagger.as_ref(), context, Tagger::from_bytes)?,
            chunker: finder(&self.chunker, Spans::Chunks)?,
            entities: finder(&self.entities, Spans::Entities)?,
        };
        if listed.is_some() && !self.layers.is_empty() {
            return Err(Error::Usage("this --list chooses its own layers; leave out --layers".into()));
        }
        let own = [self.tagger.is_some(), self.chunker.is_some(), self.entities.is_some()];
        let wants = |layer, is_own: bool| match listed {
            Some(listed) => listed == layer,
            None if self.layers.is_empty() => is_own || own == [false; 3],
            None => self.layers.contains(&layer),
        };
        let has_senses = self.senses.is_some() || self.wordnet.is_some();
        if has_senses && listed.is_some() {
            return Err(Error::Usage(
                "--senses and --wordnet are shown only for tokens; leave out --list".into(),
            ));
        }
        let lemmas = has_senses || wants(Layer::Lemmas, own[0]);
        let (chunks, entities) = (wants(Layer::Chunks, own[1]), wants(Layer::Entities, own[2]));
        let mut layers = Layers { tags: lemmas || wants(Layer::Tags, own[0]), lemmas, chunks, entities };
        layers.tags |= layers.spans().any(|spans| pipeline.finder(spans).reads().contains(&true));
        check_tags(&pipeline, layers, "this --tagger")?;
        let used = [("tagger", layers.tags), ("chunker", chunks), ("entities", entities)];
        match used.into_iter().zip(own).find(|&((_, is_used), is_own)| is_own && !is_used) {
            Some(((option, _), _)) => {
                Err(Error::Usage(format!("--{option} has no part in the layers that are asked for")))
            }
            None => Ok((pipeline, layers)),
        }
    }

    /// The ways to choose senses, if any are asked for.
    pub(super) fn load_senses(&self, context: &Context) -> Result<Senses> {
        let wordnet = |folder: &Source| {
            let mut files = Vec::new();
            for name in WordNet::files() {
                let file = context.files.resolve(&Source(folder.0.join(name)))?;
                files.extend(read_texts(&[file], &ReadOptions::default())?.into_iter().map(|(_, text)| text));
            }
            WordNet::read(&files).map_err(in_file(folder))
        };
        Ok(Senses {
            model: model(self.senses.as_ref(), context, SenseModel::from_bytes)?,
            wordnet: self.wordnet.as_ref().map(wordnet).transpose()?,
        })
    }

    /// The kind of span for which the user has a model, if there is just one.
    pub(super) fn sole_spans(&self) -> Option<Spans> {
        match (&self.chunker, &self.entities) {
            (Some(_), None) => Some(Spans::Chunks),
            (None, Some(_)) => Some(Spans::Entities),
            _ => None,
        }
    }

    /// Says which kinds of span in the files the models could never find.
    pub(super) fn note_foreign_kinds(pipeline: &Pipeline, layers: Layers, golds: &[Gold], context: &Context) {
        for spans in layers.spans() {
            let sentences = golds.iter().flat_map(|gold| gold.texts.iter().flatten());
            let kinds: BTreeSet<&str> =
                sentences.flat_map(|sentence| spans.of(sentence)).map(|span| span.label).collect();
            let is_foreign = |kind: &&str| !pipeline.finder(spans).kinds().iter().any(|known| known == kind);
            let foreign: Vec<&str> = kinds.into_iter().filter(is_foreign).collect();
            if !foreign.is_empty() {
                context.note(format!(
                    "{} of kinds that the model lacks count as missed: {}; --relabel renames or drops them",
                    spans.name(),
                    listed(&foreign)
                ));
            }
        }
    }
}

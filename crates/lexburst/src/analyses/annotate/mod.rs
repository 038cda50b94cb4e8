//! Sentences, tokens, parts of speech, lemmas, chunks and named entities.

mod annotator;
mod conllu;
mod models;
mod places;
mod rows;

use std::sync::Arc;

use annotator::Annotator;
use lexburst_annotate::{Layers, Pipeline, evaluate};
use lexburst_index::{Condition, Selection};
use lexburst_text::Tokenizer;
pub use models::{Layer, Models};
pub use rows::List;
use serde::Serialize;

use crate::annotated::{ExampleOptions, example_files};
use crate::{
    About, Context, CorpusOptions, Error, FileAnalysis, Outcome, Product, Result, Role, Source, Stream,
    labels, texts,
};

const CONLLU: Product = Product {
    name: "conllu",
    extension: "conllu",
    help: "CoNLL-U, with offsets, chunks and entities in its last column",
    is_text: true,
    role: Role::Default,
};

/// The options of `annotate`.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct Annotate {
    /// Which models give which layers.
    #[command(flatten)]
    #[serde(flatten)]
    pub models: Models,

    /// Give a table of these, in place of CoNLL-U
    #[arg(long, value_name = "ROWS", conflicts_with = "evaluate")]
    pub list: Option<List>,

    /// Annotate only documents that meet COND, such as genre=news; repeat for "and"
    #[arg(long = "where", id = "where", value_name = "COND", conflicts_with = "evaluate")]
    #[serde(rename = "where")]
    pub conditions: Vec<Condition>,

    /// Measure the models against files that are already annotated: CoNLL-U, or a token on each line
    #[arg(long)]
    pub evaluate: bool,

    /// How those files are read.
    #[command(flatten)]
    #[serde(flatten)]
    pub examples: ExampleOptions,
}

impl FileAnalysis for Annotate {
    const ABOUT: About = About {
        name: "annotate",
        summary: "Find sentences, parts of speech, lemmas, phrases and names",
        details: "Writes CoNLL-U, or with --list or a format for tables, a table. The models that come with \
            lexburst are for English; `train` makes others. Input that is already cut into tokens keeps them, \
            as does text read with --tokenizer whitespace, where each line is a sentence.",
        example: "speeches.csv -o speeches.conllu",
        columns: &[
            ("doc", "The document's id"),
            ("sentence", "Which sentence of the document, from 1"),
            ("token", "Which token of the sentence, from 1; for a phrase or an entity, its first"),
            ("start", "How many characters of the document come before it"),
            ("end", "How many come before its end"),
            ("form", "The token, phrase or entity as written"),
            ("lemma", "The token's dictionary form"),
            ("upos", "Its universal part of speech"),
            ("xpos", "Its tag in the treebank's own scheme: for English, the Penn Treebank's"),
            ("chunk", "B- where a chunk begins or I- inside one, and the chunk's kind"),
            ("part", "In a noun phrase: DET for the determiner, MOD for a modifier, HEAD for the head"),
            ("entity", "B- where a name begins or I- inside one, and its kind"),
            ("sense", "With --senses or --wordnet: its sense, such as bank.n.01"),
            ("determiner", "With --list phrases: the articles and possessives"),
            ("modifiers", "With --list phrases: what stands between those and the head"),
            ("head", "With --list phrases: the last noun, or the whole of a name"),
            ("kind", "With --list entities: for English, PER, ORG or LOC"),
            ("measure", "With --evaluate: upos_accuracy, lemma_accuracy, chunk_f1, entity_f1 and the like"),
            ("value", "With --evaluate: the measure's value, from 0 to 1"),
        ],
        minor_columns: &["end", "start", "token", "sentence", "xpos"],
        figure: None,
    };

    const PRODUCTS: &[Product] = &[CONLLU];

    fn run(&self, sources: &[Source], options: &CorpusOptions, context: &Context) -> Result<Outcome> {
        let (pipeline, layers) = self.models.load(self.list.and_then(List::layer), context)?;
        if self.evaluate {
            return self.measure(&pipeline, layers, &example_files(sources, options, context)?, context);
        } else if self.examples != ExampleOptions::default() {
            return Err(Error::Usage("--columns and --relabel are for the files of --evaluate".into()));
        } else if !options.annotate_with.is_empty() {
            return Err(Error::Usage(
                "`annotate` takes your models as --tagger, --chunker and --entities, not as --annotate-with"
                    .into(),
            ));
        } else if options.tokenizer == Some(Tokenizer::Letters) {
            return Err(Error::Usage(
                "`annotate` cuts its own tokens, or keeps those of --tokenizer whitespace".into(),
            ));
        }
        let selection = Selection { conditions: self.conditions.clone(), ..Selection::default() };
        let view = texts::view(sources, options, &selection, context)?;
        let annotator = Annotator { pipeline, senses: self.models.load_senses(context)?, layers, view };
        let (list, has_senses) = (self.list.unwrap_or(List::Tokens), annotator.senses.any());
        let stream = if self.list.is_none() && context.products.contains(&CONLLU) {
            Stream::Product(
                CONLLU,
                Arc::new(move |context, take| {
                    let ids = annotator.view.labels()?;
                    annotator.run(
                        context,
                        |document, piece| conllu::lines(&ids(document), document, piece),
                        |lines| lines.concat().into_bytes(),
                        take,
                    )
                }),
            )
        } else {
            Stream::Rows(Arc::new(move |context, take| {
                let ids = annotator.view.labels()?;
                annotator.run(
                    context,
                    |document, piece| list.rows(document, piece),
                    |rows| list.table(rows, layers, has_senses, &ids),
                    take,
                )
            }))
        };
        Outcome::new(list.table(&[], layers, has_senses, &|_| String::new()), list.caption(), None)
            .with_stream(stream, context)
    }
}

impl Annotate {
    fn measure(
        &self,
        pipeline: &Pipeline,
        layers: Layers,
        files: &[(String, String)],
        context: &Context,
    ) -> Result<Outcome> {
        let golds = self.examples.read(files, self.models.sole_spans())?;
        context.progress.begin("Annotating", None);
        let measures = evaluate(pipeline, &golds, layers);
        if measures.iter().all(|(name, _)| name.starts_with("raw_")) {
            return Err(Error::Unsuitable(
                "these files have none of the layers that the models give; --columns can name their columns"
                    .into(),
            ));
        }
        Models::note_foreign_kinds(pipeline, layers, &golds, context);
        let caption =
            "Agreement with the files, from their own tokens; raw_ measures start from the plain text.";
        Ok(Outcome::new(labels::measures_table(&measures), caption, None))
    }
}

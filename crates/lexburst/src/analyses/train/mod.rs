//! Models for `annotate`, from the user's own examples.

mod senses;

use lexburst_annotate::{Finder, Layers, Pipeline, Sentence, Spans, Tagger, Training, Unlabelled};
use lexburst_index::Selection;
use lexburst_index::wording::{counted, listed};
use serde::Serialize;

use crate::annotated::{ExampleOptions, example_files, in_file, model};
use crate::{
    About, Context, CorpusOptions, Error, FileAnalysis, Outcome, Product, Result, Role, Source, labels, texts,
};

const MODEL: Product = Product {
    name: "model",
    extension: "model",
    help: "The model, for `annotate`",
    is_text: false,
    role: Role::Default,
};

/// What a model can learn.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// Parts of speech, and lemmas if the files have them
    Tagger,
    /// Chunks, from a column of them or from the trees of CoNLL-U
    Chunker,
    /// Named entities
    Entities,
    /// The senses of words, from Senseval's XML, a last column, or Sense= in CoNLL-U
    Senses,
}

/// The options of `train`.
#[derive(clap::Args, Clone, Debug, Serialize)]
pub struct Train {
    /// What to learn
    #[arg(value_name = "TASK")]
    pub task: Task,

    /// How the examples are read.
    #[command(flatten)]
    #[serde(flatten)]
    pub examples: ExampleOptions,

    /// A corpus of plain text in the same language, from which to learn about words that the examples lack;
    /// may be repeated
    #[arg(long, value_name = "CORPUS")]
    pub unlabelled: Vec<Source>,

    /// For chunks and entities: go by the tags that this model gives the examples, or `english` for the one
    /// that comes with lexburst [default: the examples' own tags, if they have any]
    #[arg(long, value_name = "MODEL")]
    pub tagger: Option<Source>,

    /// For senses: measure accuracy by cross-validation
    #[arg(long)]
    pub evaluate: bool,
}

impl FileAnalysis for Train {
    const ABOUT: About = About {
        name: "train",
        summary: "Learn a model for `annotate` from annotated files, in any language",
        details: "The files are CoNLL-U, or have a token and its labels on each line and a blank line after each \
            sentence, as those of the CoNLL shared tasks do. To measure the model, run `annotate --evaluate` \
            with it on files that it did not learn from.",
        example: "tagger fi_tdt-ud-train.conllu -o finnish.model",
        columns: &[
            (
                "measure",
                "With a format for tables: the sentences and tokens learnt from, and the model's bytes; with --evaluate, accuracy",
            ),
            ("value", "Their number"),
        ],
        minor_columns: &[],
        figure: None,
    };

    const PRODUCTS: &[Product] = &[MODEL];

    fn run(&self, sources: &[Source], options: &CorpusOptions, context: &Context) -> Result<Outcome> {
        let spans = match self.task {
            Task::Tagger => None,
            Task::Chunker => Some(Spans::Chunks),
            Task::Entities => Some(Spans::Entities),
            Task::Senses
                if self.tagger.is_some()
                    || !self.unlabelled.is_empty()
                    || self.examples != ExampleOptions::default() =>
            {
                return Err(Error::Usage(
                    "--columns, --relabel, --unlabelled and --tagger have no part in learning senses".into(),
                ));
            }
            Task::Senses => {
                return senses::run(&example_files(sources, options, context)?, self.evaluate, context);
            }
        };
        if self.evaluate {
            return Err(Error::Usage(
                "to measure this model, run `annotate --evaluate` with it on other files".into(),
            ));
        }
        if spans.is_none() && (self.tagger.is_some() || !self.examples.relabel.is_empty()) {
            return Err(Error::Usage("--tagger and --relabel are for learning chunks and entities".into()));
        }
        let own_tagger = self.tagger.as_ref().filter(|tagger| tagger.0.as_os_str() != "english");
        let pipeline =
            Pipeline { tagger: model(own_tagger, context, Tagger::from_bytes)?, ..Pipeline::default() };
        let files = example_files(sources, options, context)?;
        let mut texts = Vec::new();
        for (gold, (name, _)) in self.examples.read(&files, spans)?.into_iter().zip(&files) {
            gold.require(spans).map_err(in_file(name))?;
            texts.extend(gold.texts);
        }
        if self.tagger.is_some() {
            texts.iter_mut().for_each(|text| pipeline.annotate_sentences(text, Layers::TAGS));
        }
        let (bytes, learnt) = self.learn(spans, &texts, context)?;

        let sentences = texts.iter().map(Vec::len).sum();
        let tokens = texts.iter().flatten().map(|sentence| sentence.tokens.len()).sum();
        let caption = format!(
            "learnt {learnt} from {} in {}",
            counted(tokens, "token"),
            counted(sentences, "sentence")
        );
        context.note(&caption);
        let sizes = [("sentences", sentences), ("tokens", tokens), ("bytes", bytes.len())];
        let table = labels::measures_table(&sizes.map(|(name, size)| (name, size as f64)));
        Outcome::new(table, "What the model learnt from, and its size.", None).with_product(
            MODEL,
            context,
            || Ok(bytes),
        )
    }
}

impl Train {
    /// The model's file, and what it has learnt, in words.
    fn learn(
        &self,
        spans: Option<Spans>,
        texts: &[Vec<Sentence>],
        context: &Context,
    ) -> Result<(Vec<u8>, String)> {
        let unlabelled = self.read_unlabelled(context)?;
        let proceed = |done: usize, passes: usize| {
            if done == 0 {
                context.progress.begin("Learning", Some(passes as u64));
            }
            context.progress.advance(1)
        };
        context.progress.begin("Grouping words", None);
        let training = Training { texts, unlabelled: &unlabelled, seed: context.seed, proceed: &proceed };
        let failed = in_file("cannot train");
        let tags = |has: [bool; 2]| {
            listed(
                &["upos", "xpos"]
                    .into_iter()
                    .zip(has)
                    .filter(|tags| tags.1)
                    .map(|tags| tags.0)
                    .collect::<Vec<_>>(),
            )
        };
        let Some(spans) = spans else {
            let tagger = Tagger::train(&training).map_err(failed)?;
            let tokens = || texts.iter().flatten().flat_map(|sentence| &sentence.tokens);
            if !tagger.gives()[1] && tokens().any(|token| !token.xpos.is_empty()) {
                context.note("left out the xpos tags, which are too many to learn");
            }
            let lemmas = if tokens().any(|token| !token.lemma.is_empty()) { " with lemmas" } else { "" };
            return Ok((tagger.to_bytes(), format!("{} tags{lemmas}", tags(tagger.gives()))));
        };
        let finder = Finder::train(spans, &training).map_err(failed)?;
        if finder.reads().contains(&true) {
            context.note(format!(
                "the model reads {} tags, so it needs a tagger that gives the same",
                tags(finder.reads())
            ));
        }
        Ok((finder.to_bytes(), format!("{} ({})", spans.name(), finder.kinds().join(", "))))
    }

    fn read_unlabelled(&self, context: &Context) -> Result<Unlabelled> {
        let mut all = Unlabelled::default();
        for source in &self.unlabelled {
            let view = texts::view(
                std::slice::from_ref(source),
                &CorpusOptions::default(),
                &Selection::default(),
                context,
            )?;
            context.progress.begin("Counting neighbours", Some(view.tokens()));
            texts::map(&view, context, |text| Ok(Unlabelled::of(&Vec::from_iter(text.sentences()))))?
                .iter()
                .for_each(|text| all.append(text));
        }
        Ok(all)
    }
}

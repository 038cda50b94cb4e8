//! Chunks and named entities. Both are spans, learnt as a label for each token: outside any span, or
//! the beginning, inside, end or whole of one of some kind.

use crate::features::Window;
use crate::learner::{Features, Labeller, Settings};
use crate::lexicon::Lexicon;
use crate::model_file::{Format, Reader, Writer, require};
use crate::pipeline::Workspace;
use crate::sentence::spans_of;
use crate::training::{distinct, place};
use crate::{Error, Result, Sentence, Span, Token, Training};

const MARKS: [char; 4] = ['B', 'I', 'E', 'S'];

/// The two kinds of span.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spans {
    /// Noun phrases, verb groups and the like.
    Chunks,
    /// Names of people, organisations, places and the like.
    Entities,
}

impl Spans {
    /// The spans of this kind in `sentence`.
    pub fn of<'s, 'a>(self, sentence: &'s Sentence<'a>) -> &'s [Span<'a>] {
        match self {
            Self::Chunks => &sentence.chunks,
            Self::Entities => &sentence.entities,
        }
    }

    /// What they are called.
    pub fn name(self) -> &'static str {
        match self {
            Self::Chunks => "chunks",
            Self::Entities => "entities",
        }
    }

    fn format(self) -> Format {
        match self {
            Self::Chunks => Format { task: "chunker", version: 1 },
            Self::Entities => Format { task: "entities", version: 1 },
        }
    }

    fn settings(self) -> Settings {
        match self {
            Self::Chunks => Settings {
                passes: 12,
                rate: 0.15,
                dropout: 0.25,
                margin: 1.0,
                beam: 10.0,
                least_weight: 0.15,
            },
            Self::Entities => {
                Settings { passes: 15, rate: 0.15, dropout: 0.25, margin: 2.0, beam: 12.0, least_weight: 0.1 }
            }
        }
    }

    fn features(self, window: &Window, features: &mut Features) {
        match self {
            Self::Chunks => window.for_chunks(features),
            Self::Entities => window.for_entities(features),
        }
    }
}

/// A model that finds chunks, or one that finds named entities.
pub struct Finder {
    spans: Spans,
    /// The kinds of span, such as `NP`. Label 0 is outside; each kind then has one for each mark.
    kinds: Vec<String>,
    reads: [bool; 2],
    lexicon: Lexicon,
    labeller: Labeller,
}

impl Finder {
    /// Learns the spans of the texts, with the help of whichever tags they all have.
    pub fn train(spans: Spans, training: &Training) -> Result<Self> {
        let kinds =
            distinct(training.sentences().flat_map(|sentence| spans.of(sentence)).map(|span| span.label));
        if kinds.is_empty() {
            return Err(Error::Unsuitable(format!("there are no {} to learn", spans.name())));
        }
        let reads = [0, 1].map(|layer| {
            let has = |token: &Token| ![token.upos, token.xpos][layer].is_empty();
            training.texts.iter().all(|text| text.iter().flat_map(|sentence| &sentence.tokens).any(has))
        });
        let lexicon = training.lexicon();
        let examples = training.examples(&lexicon, |sentence, window, examples| {
            window.read_tags(&sentence.tokens, reads);
            spans.features(window, &mut examples.features);
            let mut labels = vec![0; sentence.tokens.len()];
            for span in spans.of(sentence) {
                let [begin, inside, end, whole] =
                    [1, 2, 3, 4].map(|mark| MARKS.len() * place(&kinds, span.label) + mark);
                match &mut labels[span.tokens.clone()] {
                    [first, middle @ .., last] => {
                        (*first, *last) = (begin, end);
                        middle.fill(inside);
                    }
                    only => only.fill(whole),
                }
            }
            examples.label(labels);
        });
        // Each label has a column of its own, and one that it shares with the rest of its kind.
        let labels = 1 + MARKS.len() * kinds.len();
        let columns =
            (0..labels).map(|label| [label, labels + label.div_ceil(MARKS.len())].map(|at| at as u16));
        let labeller = examples.learn(columns.collect(), spans.settings(), training)?;
        Ok(Self { spans, kinds: kinds.into_iter().map(str::to_owned).collect(), reads, lexicon, labeller })
    }

    /// Whether it reads universal tags, and whether a treebank's own.
    pub fn reads(&self) -> [bool; 2] {
        self.reads
    }

    /// The kinds of span that it finds.
    pub fn kinds(&self) -> &[String] {
        &self.kinds
    }

    pub(crate) fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// The spans among the tokens whose words are in `work`.
    pub(crate) fn find(&self, tokens: &[Token], work: &mut Workspace) -> Vec<Span<'_>> {
        work.window.read(&work.words, &self.lexicon);
        work.window.read_tags(tokens, self.reads);
        self.spans.features(&work.window, &mut work.scratch.features);
        let mark = |label: usize| (MARKS[label % MARKS.len()], &*self.kinds[label / MARKS.len()]);
        spans_of(self.labeller.label(&mut work.scratch).iter().map(|label| label.checked_sub(1).map(mark)))
    }

    /// The model as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        writer.strings(&self.kinds);
        self.reads.iter().for_each(|&reads| writer.number(u8::from(reads)));
        self.lexicon.write(&mut writer);
        self.labeller.write(&mut writer);
        writer.finish(self.spans.format())
    }

    /// The model in a file, which must be for these `spans`.
    pub fn from_bytes(spans: Spans, file: &[u8]) -> Result<Self> {
        let reader = &mut Reader::open(file, spans.format())?;
        let model = Self {
            spans,
            kinds: reader.strings()?,
            reads: [reader.number::<u8>()? != 0, reader.number::<u8>()? != 0],
            lexicon: Lexicon::read(reader)?,
            labeller: Labeller::read(reader)?,
        };
        require(model.labeller.labels() == 1 + MARKS.len() * model.kinds.len())?;
        Ok(model)
    }
}

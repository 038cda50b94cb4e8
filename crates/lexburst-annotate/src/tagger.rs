//! Parts of speech and lemmas.

use crate::learner::{Labeller, MOST_LABELS, Settings};
use crate::lemmas::Lemmatiser;
use crate::lexicon::Lexicon;
use crate::model_file::{Format, Reader, Writer, require};
use crate::pipeline::Workspace;
use crate::training::{distinct, place};
use crate::word::Word;
use crate::{Error, Result, Token, Training};

const FORMAT: Format = Format { task: "tagger", version: 1 };
const SETTINGS: Settings =
    Settings { passes: 12, rate: 0.15, dropout: 0.25, margin: 1.0, beam: 8.0, least_weight: 0.2 };

/// A model that gives each token its universal tag, its treebank's own tag and its lemma, or as many
/// of these as it was taught.
pub struct Tagger {
    /// The universal tag of each label.
    upos: Vec<String>,
    /// The treebank's tag of each label.
    xpos: Vec<String>,
    lexicon: Lexicon,
    labeller: Labeller,
    lemmatiser: Lemmatiser,
}

impl Tagger {
    /// Learns the tags and lemmas of the texts. If the two kinds of tag make too many pairs, it learns
    /// the universal ones alone.
    pub fn train(training: &Training) -> Result<Self> {
        let tokens = || training.sentences().flat_map(|sentence| &sentence.tokens);
        let mut tags = distinct(tokens().map(|token| (token.upos, token.xpos)));
        if tags.iter().all(|&tag| tag == ("", "")) {
            return Err(Error::Unsuitable("there are no tags to learn".into()));
        }
        let keeps_xpos = tags.len() <= MOST_LABELS || tags.iter().all(|(upos, _)| upos.is_empty());
        if !keeps_xpos {
            tags = distinct(tags.iter().map(|&(upos, _)| (upos, "")));
        }
        let label = |token: &Token| place(&tags, (token.upos, if keeps_xpos { token.xpos } else { "" }));
        let (upos, xpos) = (distinct(tags.iter().map(|tag| tag.0)), distinct(tags.iter().map(|tag| tag.1)));
        let columns = tags
            .iter()
            .map(|tag| [place(&upos, tag.0), upos.len() + place(&xpos, tag.1)].map(|at| at as u16));

        let lexicon = training.lexicon();
        let examples = training.examples(&lexicon, |sentence, window, examples| {
            window.for_tags(&mut examples.features);
            examples.label(sentence.tokens.iter().map(label));
        });
        Ok(Self {
            labeller: examples.learn(columns.collect(), SETTINGS, training)?,
            lemmatiser: Lemmatiser::learn(tokens().map(|token| (token.form, &*token.lemma, label(token)))),
            upos: tags.iter().map(|tag| tag.0.to_owned()).collect(),
            xpos: tags.iter().map(|tag| tag.1.to_owned()).collect(),
            lexicon,
        })
    }

    /// Whether it gives universal tags, and whether a treebank's own.
    pub fn gives(&self) -> [bool; 2] {
        [&self.upos, &self.xpos].map(|tags| tags.iter().any(|tag| !tag.is_empty()))
    }

    /// Whether it met this word, in any case, more than once in training.
    pub fn knows(&self, word: &str) -> bool {
        self.lexicon.has(Word::new(word).lower)
    }

    /// Chooses a label for each of the words in `work`, and leaves those there.
    pub(crate) fn label(&self, work: &mut Workspace) {
        work.window.read(&work.words, &self.lexicon);
        work.window.for_tags(&mut work.scratch.features);
        work.labels.clear();
        work.labels.extend(self.labeller.label(&mut work.scratch).iter().map(|&label| label as u16));
    }

    /// Tags the tokens whose words and labels are in `work`.
    pub(crate) fn tag<'a>(&'a self, tokens: &mut [Token<'a>], with_lemmas: bool, work: &Workspace) {
        for ((token, word), &label) in tokens.iter_mut().zip(&work.words).zip(&work.labels) {
            let label = usize::from(label);
            (token.upos, token.xpos) = (&self.upos[label], &self.xpos[label]);
            if with_lemmas {
                token.lemma = self.lemmatiser.lemma(token.form, word, label, &self.lexicon);
            }
        }
    }

    /// The model as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        writer.strings(&self.upos);
        writer.strings(&self.xpos);
        self.lexicon.write(&mut writer);
        self.labeller.write(&mut writer);
        self.lemmatiser.write(&mut writer);
        writer.finish(FORMAT)
    }

    /// The model in a file.
    pub fn from_bytes(file: &[u8]) -> Result<Self> {
        let reader = &mut Reader::open(file, FORMAT)?;
        let model = Self {
            upos: reader.strings()?,
            xpos: reader.strings()?,
            lexicon: Lexicon::read(reader)?,
            labeller: Labeller::read(reader)?,
            lemmatiser: Lemmatiser::read(reader)?,
        };
        require([model.upos.len(), model.xpos.len()] == [model.labeller.labels(); 2])?;
        Ok(model)
    }
}

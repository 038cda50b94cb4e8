//! The models, one after another.

use std::sync::LazyLock;

use rayon::prelude::*;

use crate::features::Window;
use crate::learner::Scratch;
use crate::names::{Hint, Known};
use crate::word::{Casing, Word};
use crate::{Finder, Sentence, Spans, Tagger, names, sentences};

const SOUND: &str = "the English models are built with this version";
static TAGGER: LazyLock<Tagger> =
    LazyLock::new(|| Tagger::from_bytes(include_bytes!("../models/english-tagger.model")).expect(SOUND));
static CHUNKER: LazyLock<Finder> = LazyLock::new(|| {
    Finder::from_bytes(Spans::Chunks, include_bytes!("../models/english-chunker.model")).expect(SOUND)
});
static ENTITIES: LazyLock<Finder> = LazyLock::new(|| {
    Finder::from_bytes(Spans::Entities, include_bytes!("../models/english-entities.model")).expect(SOUND)
});

/// A long text is shared among threads in runs of this many sentences.
const RUN: usize = 128;

/// Which layers to work out. Each costs time, and a model that is not needed is not loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layers {
    /// Parts of speech. Without them, chunks and entities go by the tags that the tokens already have.
    pub tags: bool,
    /// Lemmas, which come only with tags.
    pub lemmas: bool,
    /// Chunks.
    pub chunks: bool,
    /// Named entities.
    pub entities: bool,
}

impl Layers {
    /// Everything.
    pub const ALL: Self = Self { tags: true, lemmas: true, chunks: true, entities: true };
    /// Parts of speech alone.
    pub const TAGS: Self = Self { tags: true, lemmas: false, chunks: false, entities: false };
    /// Parts of speech and chunks.
    pub const SYNTAX: Self = Self { chunks: true, ..Self::TAGS };

    /// The kinds of span among them.
    pub fn spans(self) -> impl Iterator<Item = Spans> {
        [self.chunks.then_some(Spans::Chunks), self.entities.then_some(Spans::Entities)].into_iter().flatten()
    }
}

/// The buffers of one thread.
#[derive(Default)]
pub(crate) struct Workspace {
    pub(crate) words: Vec<Word>,
    /// The tagger's, for those words.
    pub(crate) labels: Vec<u16>,
    pub(crate) window: Window,
    pub(crate) scratch: Scratch,
}

/// A tagger, a chunker and a finder of entities. Where one is `None`, the English model that comes
/// with the program is used, and is loaded when it is first needed.
#[derive(Default)]
pub struct Pipeline {
    /// The model for tags and lemmas.
    pub tagger: Option<Tagger>,
    /// The model for chunks.
    pub chunker: Option<Finder>,
    /// The model for named entities.
    pub entities: Option<Finder>,
}

impl Pipeline {
    /// The English models. Their entities are `PER`, `ORG` and `LOC`.
    pub fn english() -> &'static Self {
        static ENGLISH: Pipeline = Pipeline { tagger: None, chunker: None, entities: None };
        &ENGLISH
    }

    /// The tagger in use.
    pub fn tagger(&self) -> &Tagger {
        self.tagger.as_ref().unwrap_or_else(|| &TAGGER)
    }

    /// The model in use for these spans.
    pub fn finder(&self, spans: Spans) -> &Finder {
        match spans {
            Spans::Chunks => self.chunker.as_ref().unwrap_or_else(|| &CHUNKER),
            Spans::Entities => self.entities.as_ref().unwrap_or_else(|| &ENTITIES),
        }
    }

    /// Cuts one text into [`sentences`] and annotates them.
    pub fn annotate<'a>(&'a self, text: &'a str, layers: Layers) -> Vec<Sentence<'a>> {
        let mut sentences = sentences(text);
        self.annotate_sentences(&mut sentences, layers);
        sentences
    }

    /// Annotates the sentences of one text, which help one another with names and capitals. A long text
    /// uses all cores.
    pub fn annotate_sentences<'a>(&'a self, sentences: &mut [Sentence<'a>], layers: Layers) {
        let casing = Casing::of(sentences);
        let annotate = |run: &mut [Sentence<'a>]| {
            let work = &mut Workspace::default();
            Vec::from_iter(
                run.iter_mut().filter_map(|sentence| self.annotate_alone(sentence, layers, &casing, work)),
            )
        };
        let hints = if sentences.len() <= RUN {
            annotate(sentences)
        } else {
            sentences.par_chunks_mut(RUN).flat_map_iter(annotate).collect()
        };
        let mut known = Known::default();
        sentences.iter().zip(&hints).for_each(|(sentence, hints)| known.learn(sentence, hints));
        sentences.iter_mut().zip(&hints).for_each(|(sentence, hints)| known.spread(sentence, hints));
        if let Some(last) = sentences.last_mut().filter(|_| self.mends_names(layers)) {
            names::mend_signature(last);
        }
    }

    /// Whether the rules for English names apply, which take the whole text into account.
    pub(crate) fn mends_names(&self, layers: Layers) -> bool {
        layers.entities && self.entities.is_none()
    }

    /// Does all that needs no other sentence's names, and gives the hints for the rest, if there is any.
    pub(crate) fn annotate_alone<'a>(
        &'a self,
        sentence: &mut Sentence<'a>,
        layers: Layers,
        casing: &Casing,
        work: &mut Workspace,
    ) -> Option<Vec<Hint>> {
        casing.read(sentence, &mut work.words);
        if layers.tags {
            self.tagger().label(work);
        }
        self.annotate_labelled(sentence, layers, work);
        self.mends_names(layers)
            .then(|| names::mend(sentence, &work.words, self.finder(Spans::Entities).lexicon()))
    }

    /// Runs the models on a sentence whose words, and their labels if it is to be tagged, are in `work`.
    pub(crate) fn annotate_labelled<'a>(
        &'a self,
        sentence: &mut Sentence<'a>,
        layers: Layers,
        work: &mut Workspace,
    ) {
        if layers.tags {
            self.tagger().tag(&mut sentence.tokens, layers.lemmas, work);
        }
        if layers.chunks {
            sentence.chunks = self.finder(Spans::Chunks).find(&sentence.tokens, work);
        }
        if layers.entities {
            sentence.entities = self.finder(Spans::Entities).find(&sentence.tokens, work);
        }
    }
}

//! The tags and chunks of a piece.

use lexburst_annotate::{Layers, Pipeline, iob};
use lexburst_index::{Passage, View};
use lexburst_stats::authorship::spread;
use lexburst_text::stop_list;

use crate::analyses::annotate::{Layer, Models};
use crate::options::Authorship;
use crate::{Context, Result};

/// The first bytes of a tag or of a chunk's label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Label([u8; 8]);

impl Label {
    fn new(name: &str) -> Self {
        let mut bytes = [0; 8];
        bytes.iter_mut().zip(name.bytes()).for_each(|(cell, byte)| *cell = byte);
        Self(bytes)
    }

    pub fn code(self) -> u64 {
        u64::from_le_bytes(self.0)
    }

    pub fn name(self) -> String {
        String::from_utf8_lossy(&self.0).trim_end_matches('\0').to_owned()
    }
}

/// A token as the tagger sees it.
pub(super) struct Tagged {
    pub tag: Label,
    /// The constituent that starts here: a chunk, or a token outside all chunks, which goes by its tag.
    pub starts: Option<Label>,
    /// The piece's word that it lies in or follows, from 0.
    pub word: u32,
}

/// The models that give a text its syntax.
pub(super) struct Parser {
    pipeline: Pipeline,
    layers: Layers,
}

impl Parser {
    /// The user's models, or the English ones if they suit the `known` documents.
    pub fn new(view: &View, known: &[u32], options: &Authorship, context: &Context) -> Result<Option<Self>> {
        if options.tagger.is_none() && !is_english(view, known)? {
            return Ok(None);
        }
        let chunks = (options.tagger.is_none() || options.chunker.is_some()).then_some(Layer::Chunks);
        let (tagger, chunker) = (options.tagger.clone(), options.chunker.clone());
        let models = Models {
            layers: chunks.into_iter().chain([Layer::Tags]).collect(),
            tagger,
            chunker,
            ..Models::default()
        };
        let (pipeline, layers) = models.load(None, context)?;
        Ok(Some(Self { pipeline, layers }))
    }

    pub fn tag(&self, passage: &Passage) -> Vec<Tagged> {
        // Line breaks are the typesetter's, and must not end sentences.
        let (mut tagged, text) = (Vec::new(), passage.text.replace(['\n', '\r'], " "));
        for sentence in self.pipeline.annotate(&text, self.layers) {
            for (token, mark) in sentence.tokens.iter().zip(iob(&sentence.chunks, sentence.tokens.len())) {
                let tag = Label::new(if token.xpos.is_empty() { token.upos } else { token.xpos });
                let outside = self.layers.chunks.then_some(tag);
                let starts = mark.map_or(outside, |(mark, chunk)| (mark == 'B').then(|| Label::new(chunk)));
                let word = passage.tokens.partition_point(|word| word.start <= token.start).saturating_sub(1);
                tagged.push(Tagged { tag, starts, word: word as u32 });
            }
        }
        tagged
    }
}

/// Whether the English tagger suits some documents: in English prose, far over a quarter of the words are
/// on its stop list.
fn is_english(view: &View, documents: &[u32]) -> Result<bool> {
    let (list, mut reader) = (stop_list("english").unwrap_or_default(), view.reader());
    let (mut listed, mut words) = (0, 0);
    for document in spread(documents, 40) {
        let Passage { text, tokens } = reader.passage(document, 1..=500)?;
        words += tokens.len();
        listed +=
            tokens.into_iter().filter(|token| list.contains(&&*text[token.clone()].to_lowercase())).count();
    }
    Ok(4 * listed > words)
}

//! Annotates documents as they are read, for the index to store.

use std::convert::Infallible;
use std::sync::Arc;

use lexburst_annotate::{
    Consumer, Finder, Layers, People, Piece, Pipeline, Spans, Tagger, Text, noun_phrases,
};
use lexburst_read::{Annotations, Annotator, Document};

use crate::annotated::{Familiarity, check_tags, in_file};
use crate::{Context, CorpusOptions, Error, Result, Source};

impl CorpusOptions {
    /// Whether documents are annotated as they are read.
    pub(crate) fn annotates(&self) -> bool {
        self.annotate || !self.annotate_with.is_empty()
    }
}

/// What `--annotate` and `--annotate-with` ask for, if anything.
pub(crate) fn annotator(
    options: &CorpusOptions,
    familiarity: Arc<Familiarity>,
    context: &Context,
) -> Result<Option<Annotator>> {
    if !options.annotates() {
        return Ok(None);
    }
    let mut pipeline = Pipeline::default();
    options.annotate_with.iter().try_for_each(|model| add_model(&mut pipeline, model, context))?;
    // Text that needs a tagger of its own may not be English, so it gets no English model unasked.
    let in_english = options.annotate || pipeline.tagger.is_none();
    let (chunks, entities) =
        (in_english || pipeline.chunker.is_some(), in_english || pipeline.entities.is_some());
    let layers = Layers { chunks, entities, ..Layers::ALL };
    check_tags(&pipeline, layers, "the tagger of --annotate-with")?;
    Ok(Some(Arc::new(move |document| annotations(&pipeline, layers, &familiarity, document))))
}

fn add_model(pipeline: &mut Pipeline, model: &Source, context: &Context) -> Result<()> {
    use lexburst_annotate::Error::WrongTask;
    let bytes = model.bytes(context.files)?;
    let finder = |spans| Finder::from_bytes(spans, &bytes);
    let repeats = match Tagger::from_bytes(&bytes) {
        Err(WrongTask { found, .. }) if found == "chunker" => {
            finder(Spans::Chunks).map(|model| pipeline.chunker.replace(model).is_some())
        }
        Err(WrongTask { found, .. }) if found == "entities" => {
            finder(Spans::Entities).map(|model| pipeline.entities.replace(model).is_some())
        }
        tagger => tagger.map(|model| pipeline.tagger.replace(model).is_some()),
    };
    match repeats.map_err(in_file(model))? {
        true => Err(Error::Usage(format!("{model} is for the same task as an earlier model"))),
        false => Ok(()),
    }
}

fn annotations(
    pipeline: &Pipeline,
    layers: Layers,
    familiarity: &Familiarity,
    document: &Document,
) -> Annotations {
    let (mut marks, mut people) = (Annotations::default(), People::default());
    let mut mark = |piece: Piece| {
        familiarity.add(pipeline.tagger(), &piece);
        for sentence in &piece.sentences {
            for token in &sentence.tokens {
                let bytes = token.start..token.end();
                marks.lemma.push(bytes.clone(), &token.lemma);
                marks.upos.push(bytes.clone(), token.upos);
                marks.xpos.push(bytes, token.xpos);
            }
            let entities = people.entities(sentence);
            for entity in &entities {
                marks.entity.push(sentence.bytes(entity.tokens.clone()), &entity.name);
                marks.entity_kind.push(sentence.bytes(entity.tokens.clone()), entity.label);
            }
            for phrase in noun_phrases(sentence, &entities) {
                marks.phrase.push(sentence.bytes(phrase.tokens), &phrase.name);
            }
        }
        Ok::<_, Infallible>(())
    };
    let text =
        Text { written: &document.text, given: document.tokens.as_ref().map(|given| &given.spans[..]) };
    let Ok(()) = pipeline.annotate_pieces(
        text,
        layers,
        Consumer { make: |piece| piece, take: &mut mark, advance: &|_| Ok(()) },
    );
    marks
}

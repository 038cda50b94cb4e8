//! Puts encoded chunks, in order, into the sections of a shard.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter};

use lexburst_text::{Tokenizer, fold};

use super::Dictionaries;
use super::encode::Encoded;
use super::pairs::PairsWriter;
use super::postings::PostingsWriter;
use crate::file::{ContainerWriter, Destination, PackedWriter};
use crate::shard::layout::{self, Checkpoint, Description, FORM, LayerSections, Parts};

/// Folding so many waits until the postings have given up their memory.
const MANY_FORMS: usize = 1 << 19;

pub(super) struct Store {
    file: ContainerWriter<BufWriter<Destination>>,
    parts: Parts,
    layers: BTreeMap<String, PackedWriter>,
    breaks: PackedWriter,
    postings: Option<(PostingsWriter, PairsWriter)>,
    documents: u32,
    end: Checkpoint,
    given_tokens: u64,
}

impl Store {
    pub fn saved(destination: Destination) -> io::Result<Self> {
        Ok(Self {
            postings: Some((PostingsWriter::new(), PairsWriter::default())),
            ..Self::temporary(destination, Parts::ALL)?
        })
    }

    /// Leaves out the postings, which cost more to make than they save in one search.
    pub fn temporary(destination: Destination, parts: Parts) -> io::Result<Self> {
        Ok(Self {
            file: ContainerWriter::new(BufWriter::with_capacity(1 << 20, destination))?,
            parts,
            layers: BTreeMap::new(),
            breaks: PackedWriter::new(layout::BREAKS),
            postings: None,
            documents: 0,
            end: Checkpoint::default(),
            given_tokens: 0,
        })
    }

    pub fn is_saved(&self) -> bool {
        self.postings.is_some()
    }

    pub fn parts(&self) -> Parts {
        self.parts
    }

    /// Adds a chunk whose new entries have been numbered in `dictionaries`.
    pub fn append(&mut self, mut chunk: Encoded, dictionaries: &Dictionaries) -> io::Result<()> {
        let file = &mut self.file;
        for (name, layer) in chunk.layers {
            let ids = layer.into_ids();
            if let Some((postings, pairs)) = self.postings.as_mut().filter(|_| name == FORM) {
                postings.grow(dictionaries[FORM].entries.len());
                postings.append(&ids, &chunk.documents, file)?;
                pairs.learn(&dictionaries[FORM].entries);
                pairs.append(&ids, file)?;
            }
            let writer = self
                .layers
                .entry(name)
                .or_insert_with_key(|name| PackedWriter::new(LayerSections::of(name).ids));
            writer.pad(self.end.token, file)?;
            writer.append(&ids, file)?;
        }
        self.breaks.append(&chunk.breaks, file)?;
        chunk.documents.iter_mut().for_each(|document| document.end = self.end + document.end);
        file.append(layout::DOCUMENTS, &chunk.documents)?;
        chunk.checkpoints.iter_mut().for_each(|point| *point = self.end + *point);
        file.append(layout::CHECKPOINTS, &chunk.checkpoints)?;
        chunk.compressed.iter().try_for_each(|(section, part)| file.append_compressed(section, part))?;
        self.documents += chunk.documents.len() as u32;
        self.end = self.end + chunk.end;
        self.given_tokens += chunk.given_tokens;
        Ok(())
    }

    /// Adds the `last` chunks, and all that is known only at the end.
    pub fn finish(
        mut self,
        last: Vec<Encoded>,
        tokenizer: Tokenizer,
        fields: Vec<String>,
        dictionaries: &Dictionaries,
    ) -> io::Result<File> {
        let mut append = |last: Vec<Encoded>| {
            last.into_iter().try_for_each(|chunk| self.append(chunk, dictionaries))?;
            self.postings.take().map_or(Ok(()), |(postings, mut pairs)| {
                postings.finish(&mut self.file).and_then(|()| pairs.end_stretch(&mut self.file))
            })
        };
        let fold_all = || Vec::from_iter(dictionaries.values().map(|known| known.entries.changed(fold, &[])));
        let (appended, folded) = match dictionaries[FORM].entries.len() {
            ..MANY_FORMS => rayon::join(|| append(last), fold_all),
            _ => (append(last), fold_all()),
        };
        appended?;
        let Self { mut file, parts, mut layers, breaks, documents, end, given_tokens, .. } = self;
        let is_used = |name: &String| name == FORM || layers.contains_key(name);
        let used = Vec::from_iter(dictionaries.iter().zip(folded).filter(|((name, _), _)| is_used(name)));
        layers.values_mut().try_for_each(|layer| layer.pad(end.token, &mut file))?;
        layers.into_values().chain([breaks]).try_for_each(|packed| packed.finish(&mut file))?;
        for ((name, dictionary), (folded, folding)) in &used {
            let sections = LayerSections::of(name);
            for (strings, [text, ends]) in
                [(&dictionary.entries, sections.written), (folded, sections.folded)]
            {
                file.append(&text, strings.parts().0)?;
                file.append(&ends, strings.parts().1)?;
            }
            file.append(&sections.folding, folding)?;
        }
        let layers = used.into_iter().map(|((name, _), _)| name.clone()).collect();
        let description =
            Description { tokenizer, parts, documents, tokens: end.token, given_tokens, fields, layers };
        file.finish(description)?.into_inner()?.finish()
    }
}

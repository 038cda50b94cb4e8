//! The documents of one run, read ahead and handed to one shard after another.

use lexburst_read::{Batch, Batches};
use rayon::prelude::*;

use super::admit::Admitter;
use super::{Builder, CHUNK_BYTES};
use crate::{Error, Index, Progress};

type Wave = Vec<Result<Batch, lexburst_read::Error>>;

/// Two halves, so that one can read while the other parses.
pub(super) struct Feed<'a> {
    pub input: Input,
    pub intake: Intake<'a>,
}

pub(super) struct Input {
    documents: Batches,
    has_ended: bool,
}

pub(super) struct Intake<'a> {
    pub unparsed: Wave,
    pub admitter: Admitter<'a>,
    pub progress: &'a dyn Progress,
}

impl Input {
    /// Batches for about so many `chunks`, up to and including any error.
    pub fn read(&mut self, chunks: usize) -> Wave {
        let (mut wave, mut taken) = (Vec::new(), 0);
        while taken < chunks * CHUNK_BYTES && !self.has_ended {
            let batch = self.documents.next();
            match &batch {
                Some(Ok(batch)) => taken += batch.size().max(1),
                _ => self.has_ended = true,
            }
            wave.extend(batch);
        }
        wave
    }
}

impl Intake<'_> {
    /// Parses what has been read, on all cores, and admits its documents.
    pub fn admit(&mut self) -> Result<(), Error> {
        let parse =
            |batch: Result<Batch, _>| batch.and_then(|batch| Ok((batch.input_bytes(), batch.parse()?)));
        for parsed in self.unparsed.par_drain(..).map(parse).collect::<Vec<_>>() {
            let (input_bytes, parsed) = parsed?;
            self.admitter.admit(parsed)?;
            self.progress.step(input_bytes)?;
        }
        Ok(())
    }
}

impl<'a> Feed<'a> {
    /// The `documents`, as they follow those of an `earlier` index.
    pub fn new(
        builder: &Builder,
        documents: Batches,
        earlier: Option<&'a Index>,
        progress: &'a dyn Progress,
    ) -> Result<Self, Error> {
        progress.begin("Indexing", documents.total_bytes());
        let intake = Intake { unparsed: Vec::new(), admitter: Admitter::new(builder, earlier)?, progress };
        Ok(Self { input: Input { documents, has_ended: false }, intake })
    }

    /// Whether it is known, without reading further, that no document is left.
    pub fn is_spent(&self) -> bool {
        self.input.has_ended && self.intake.unparsed.is_empty() && self.intake.admitter.waiting() == 0
    }

    /// Reads until a document is waiting, or none is left.
    pub fn has_more(&mut self) -> Result<bool, Error> {
        while self.intake.admitter.waiting() == 0 && !self.is_spent() {
            let chunks = 2 * rayon::current_num_threads();
            let (read, admitted) = rayon::join(|| self.input.read(chunks), || self.intake.admit());
            admitted?;
            self.intake.unparsed = read;
        }
        Ok(!self.is_spent())
    }

    /// Passes over so many `documents`, or as many as there are, and returns the sum of their digests.
    /// They are still parsed and admitted, so that notes and repeats come out as in a single run.
    pub fn skip(&mut self, mut documents: u32) -> Result<u64, Error> {
        let mut digest = 0u64;
        while documents > 0 && self.has_more()? {
            let (chunks, _) = self.intake.admitter.take(1, |piece| {
                documents -= u32::from(piece.text_hash.is_some());
                documents == 0
            });
            digest = chunks.iter().fold(digest, |sum, chunk| sum.wrapping_add(chunk.digest()));
        }
        Ok(digest)
    }

    /// What a user should know of how the documents were read, once they all have been.
    pub fn notes(self) -> Vec<String> {
        self.input.documents.notes().into_iter().chain(self.intake.admitter.notes()).collect()
    }
}

//! The documents of a view, annotated on all cores and handed on in order, a little at a time.

use std::ops::Range;

use lexburst_annotate::{Consumer, Layers, Piece, Pipeline, Senses};
use lexburst_index::View;
use rayon::prelude::*;

use crate::annotated::Familiarity;
use crate::texts::Written;
use crate::{Context, Result};

/// Short documents make one part of the result, and are one thread's work, until they have so many tokens.
const RUN_TOKENS: u64 = 1 << 13;
/// About so many tokens for each thread are annotated before any are handed on. A longer document has all
/// the threads to itself.
const WAVE_TOKENS: u64 = 1 << 17;

pub(super) struct Annotator {
    pub pipeline: Pipeline,
    pub senses: Senses,
    pub layers: Layers,
    pub view: View,
}

impl Annotator {
    /// Gives `take` the parts of a result. `make` has each piece of each document, and `pack` makes a part of
    /// what that gave for some pieces in a row.
    pub fn run<Made: Send, Part: Send>(
        &self,
        context: &Context,
        make: impl Fn(u32, &Piece) -> Made + Sync,
        pack: impl Fn(&[Made]) -> Part + Sync,
        take: &mut dyn FnMut(Part) -> Result<()>,
    ) -> Result<()> {
        let (view, familiarity) = (&self.view, Familiarity::default());
        let make = |document, mut piece: Piece| {
            if self.layers.tags {
                familiarity.add(self.pipeline.tagger(), &piece);
            }
            self.senses.choose(&mut piece);
            make(document, &piece)
        };
        let short = |reader: &mut _, (documents, tokens): (Range<u32>, u64)| {
            let mut made = Vec::new();
            for document in documents {
                let take = &mut |own| -> Result<()> {
                    made.push(own);
                    Ok(())
                };
                let consumer = Consumer { make: |piece| make(document, piece), take, advance: &|_| Ok(()) };
                self.pipeline.annotate_pieces(
                    Written::read(view, reader, document)?.text(),
                    self.layers,
                    consumer,
                )?;
            }
            context.progress.step(tokens)?;
            Ok(pack(&made))
        };
        context.progress.begin("Annotating", Some(view.tokens()));
        let mut next = 0;
        while next < view.documents() {
            let wave = self.runs_from(next);
            if let Some((last, _)) = wave.last() {
                next = last.end;
                let parts: Vec<Result<Part>> =
                    wave.into_par_iter().map_init(|| view.reader(), short).collect();
                parts.into_iter().try_for_each(|part| take(part?))?;
            } else {
                let written = Written::read(view, &mut view.reader(), next)?;
                let advance =
                    &|share| Ok(context.progress.step((share * f64::from(view.length(next))) as u64)?);
                let consumer = Consumer { make: |piece| pack(&[make(next, piece)]), take, advance };
                self.pipeline.annotate_pieces(written.text(), self.layers, consumer)?;
                next += 1;
            }
        }
        familiarity.note("--tagger", context);
        Ok(())
    }

    /// A wave of runs of short documents, each with its tokens. There is none if `first` is long.
    fn runs_from(&self, first: u32) -> Vec<(Range<u32>, u64)> {
        let (mut runs, mut room) =
            (Vec::<(Range<u32>, u64)>::new(), WAVE_TOKENS * rayon::current_num_threads() as u64);
        for document in first..self.view.documents() {
            let length = u64::from(self.view.length(document));
            match runs.last_mut() {
                _ if length > WAVE_TOKENS => break,
                Some((run, tokens)) if *tokens < RUN_TOKENS => {
                    (run.end, *tokens) = (document + 1, *tokens + length)
                }
                _ if room == 0 => break,
                _ => runs.push((document..document + 1, length)),
            }
            room = room.saturating_sub(length);
        }
        runs
    }
}

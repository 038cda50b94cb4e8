//! Reads the documents of a view, one at a time.

use std::ops::{Range, RangeInclusive};

use lexburst_text::Breaks;

use super::{Span, View};
use crate::file::PackedReader;
use crate::shard::layout::ANNOTATIONS;
use crate::shard::{Shard, TextReader};
use crate::terms::NONE;
use crate::terms::items::Source;
use crate::terms::slot::{Slot, is_barrier};
use crate::terms::tags::TagFilter;
use crate::{Error, Layer, Passage};

/// A long document is read this many tokens at a time, which keeps them in the cache.
const WINDOW: u32 = 1 << 13;

/// One use of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occurrence {
    /// The term's number in the [`crate::Vocabulary`].
    pub term: u32,
    /// The position of its first token in the document, from 1.
    pub position: u32,
    /// How many tokens it takes up.
    pub width: u32,
}

/// One thread's way into the documents of a view.
pub struct Reader<'a> {
    view: &'a View,
    sections: Sections<'a>,
    run: Vec<Slot>,
    pub(super) batch: Vec<u32>,
}

/// The sections of one shard, each opened when it is first read.
#[derive(Default)]
struct Sections<'a> {
    shard: u32,
    layers: [Option<PackedReader<'a>>; 1 + ANNOTATIONS.len()],
    breaks: Option<PackedReader<'a>>,
    text: Option<TextReader<'a>>,
}

fn opened<T>(place: &mut Option<T>, open: impl FnOnce() -> Result<T, Error>) -> Result<&mut T, Error> {
    Ok(match place {
        Some(section) => section,
        None => place.insert(open()?),
    })
}

impl<'a> Sections<'a> {
    fn ids(&mut self, shard: &'a Shard, layer: Layer, tokens: Range<u64>) -> Result<&[u32], Error> {
        opened(&mut self.layers[layer as usize], || shard.ids(layer))?.read(tokens)
    }

    fn breaks(
        &mut self,
        shard: &'a Shard,
        tokens: Range<u64>,
    ) -> Result<impl Iterator<Item = Breaks>, Error> {
        let bits = opened(&mut self.breaks, || shard.breaks())?.read(tokens)?;
        Ok(bits.iter().map(|&bits| Breaks::from_bits(bits as u8)))
    }
}

impl View {
    /// A reader for one thread. See [`View::scan`] and [`View::map`] to read on all cores.
    pub fn reader(&self) -> Reader<'_> {
        Reader { view: self, sections: Sections::default(), run: Vec::new(), batch: Vec::new() }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn view(&self) -> &'a View {
        self.view
    }

    /// Gives `visit` each occurrence of a term in a document, in order of position.
    #[inline]
    pub fn occurrences(&mut self, document: u32, mut visit: impl FnMut(Occurrence)) -> Result<(), Error> {
        let vocabulary = self.view.vocabulary();
        let (span, shard) = self.enter(document);
        if let Source::Layer(layer) = self.view.shared.items.source
            && let Some(term_of_entry) = vocabulary.of_entry(span.shard as usize)
        {
            for before in (0..span.length).step_by(WINDOW as usize) {
                let window = Span {
                    start: span.start + u64::from(before),
                    length: WINDOW.min(span.length - before),
                    ..span
                };
                for (position, &entry) in
                    (before + 1..).zip(self.sections.ids(shard, layer, window.tokens())?)
                {
                    let term = term_of_entry[entry as usize];
                    if term != NONE {
                        visit(Occurrence { term, position, width: 1 });
                    }
                }
            }
        } else if let Some(bags) = &vocabulary.bags {
            for &(term, count) in &bags[span.source as usize] {
                (0..count).for_each(|_| visit(Occurrence { term, position: 1, width: 1 }));
            }
        } else {
            vocabulary.occurrences(self.items(document, vocabulary.has_sequences())?, visit);
        }
        Ok(())
    }

    /// What comes before each token of a document.
    pub fn breaks(&mut self, document: u32) -> Result<impl Iterator<Item = Breaks>, Error> {
        let (span, shard) = self.enter(document);
        self.sections.breaks(shard, span.tokens())
    }

    /// The original text at some positions of a document, as far as it has them.
    pub fn passage(&mut self, document: u32, positions: RangeInclusive<u32>) -> Result<Passage, Error> {
        let (span, shard) = self.enter(document);
        opened(&mut self.sections.text, || shard.text())?.passage(span.in_shard, span.tokens_at(positions))
    }

    /// For some positions of a document's text, as far as it has them, numbers that sort as the view
    /// spells their words.
    #[inline]
    pub fn ranks(
        &mut self,
        document: u32,
        positions: RangeInclusive<u32>,
    ) -> Result<impl DoubleEndedIterator<Item = u32>, Error> {
        let span = self.view.span(document);
        let of_entry = &self.view.shared.items.of_entry[span.shard as usize];
        Ok(self
            .entries(document, span.tokens_at(positions))?
            .iter()
            .map(|&entry| of_entry[entry as usize].item()))
    }

    /// The stored numbers of some tokens of the shard that a document is in.
    #[inline]
    pub(crate) fn entries(&mut self, document: u32, tokens: Range<u64>) -> Result<&[u32], Error> {
        let (_, shard) = self.enter(document);
        match self.view.shared.items.source {
            Source::Layer(layer) => self.sections.ids(shard, layer, tokens),
            Source::Field(_) => Err(Error::PartMissing("positions")),
        }
    }

    /// Whether the token that comes after `before` others in a document passes a filter of its shard.
    pub(crate) fn has_tag(
        &mut self,
        document: u32,
        before: u32,
        filters: &[Vec<TagFilter>],
    ) -> Result<bool, Error> {
        let (span, shard) = self.enter(document);
        for filter in &filters[span.shard as usize] {
            let tag = self.sections.ids(shard, filter.layer, span.tokens_at(before + 1..=before + 1))?[0];
            if filter.wanted[tag as usize] {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// [`Reader::items`] of a part of a document, counted from 0, without the filter on tags.
    pub(crate) fn mapped(
        &mut self,
        document: u32,
        part: Range<u32>,
        with_barriers: bool,
    ) -> Result<&[Slot], Error> {
        let items = &self.view.shared.items;
        let (span, shard) = self.enter(document);
        let span = Span { start: span.start + u64::from(part.start), length: part.len() as u32, ..span };
        let Self { sections, run, .. } = self;
        run.clear();
        match &items.source {
            Source::Field(field) => {
                run.extend(field.codes(span.source).iter().map(|&code| items.of_entry[0][code as usize]))
            }
            Source::Layer(layer) => {
                let of_entry = &items.of_entry[span.shard as usize];
                run.extend(
                    sections.ids(shard, *layer, span.tokens())?.iter().map(|&entry| of_entry[entry as usize]),
                );
                if with_barriers || items.has_mapped_phrases() {
                    let breaks = sections.breaks(shard, span.tokens())?;
                    run.iter_mut()
                        .zip(breaks)
                        .for_each(|(slot, before)| *slot = slot.after_barrier_if(is_barrier(before)));
                }
            }
        }
        items.apply_map(run);
        Ok(run)
    }

    /// The item at each position of a document. Barriers are marked only if asked for.
    pub(crate) fn items(&mut self, document: u32, with_barriers: bool) -> Result<&[Slot], Error> {
        let items = &self.view.shared.items;
        let (span, shard) = self.enter(document);
        self.mapped(document, 0..span.length, with_barriers)?;
        let Self { sections, run, .. } = self;
        if let Some(filters) = items.tag_filters.get(span.shard as usize) {
            let mut passes = vec![false; run.len()];
            for filter in filters {
                let tags = sections.ids(shard, filter.layer, span.tokens())?;
                passes.iter_mut().zip(tags).for_each(|(passes, &tag)| *passes |= filter.wanted[tag as usize]);
            }
            // A mapped phrase passes if any of its words does.
            (1..run.len())
                .rev()
                .filter(|&at| run[at].continues())
                .for_each(|at| passes[at - 1] |= passes[at]);
            run.iter_mut().zip(passes).for_each(|(slot, passes)| *slot = slot.stopped_if(!passes));
        }
        Ok(run)
    }

    fn enter(&mut self, document: u32) -> (Span, &'a Shard) {
        let span = self.view.spans[document as usize];
        if self.sections.shard != span.shard {
            self.sections = Sections { shard: span.shard, ..Sections::default() };
        }
        (span, &self.view.index().shards[span.shard as usize])
    }
}

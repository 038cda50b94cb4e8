//! Texts that largely repeat a known one: second submissions, drafts, and work copied from a classmate.

use std::collections::BTreeMap;

use foldhash::HashMap;
use lexburst_index::{Passage, View};
use xxhash_rust::xxh3::xxh3_64;

use super::texts::Piece;

/// How many runs of words stand for a text.
const SKETCH_RUNS: usize = 32;
/// A word is shifted out of a run's key by the five that follow it.
const SHIFT: u32 = u64::BITS.div_ceil(5);

/// The lowest hashes of a passage's runs of five words, which are a fair sample of those runs. The words are
/// taken as written, whatever the view hides.
pub(super) fn sketch(Passage { text, tokens }: &Passage) -> Vec<u64> {
    let mut key = 0_u64;
    lowest(tokens.iter().map(|token| {
        key = key << SHIFT ^ xxh3_64(text[token.clone()].as_bytes());
        xxh3_64(&key.to_le_bytes())
    }))
}

fn lowest(hashes: impl Iterator<Item = u64>) -> Vec<u64> {
    let mut kept = Vec::with_capacity(hashes.size_hint().0.min(SKETCH_RUNS + 1));
    for hash in hashes {
        if kept.get(SKETCH_RUNS - 1).is_none_or(|&last| hash < last)
            && let Err(place) = kept.binary_search(&hash)
        {
            kept.insert(place, hash);
            kept.truncate(SKETCH_RUNS);
        }
    }
    kept
}

/// A document, in all its segments, more than half of which is found in a known one.
pub(super) struct Repeat<'a> {
    pub segments: &'a [u32],
    /// The first known document of its kind.
    pub original: u32,
    pub is_known: bool,
}

/// The repeats among the `known` documents, and then those among the `rest`.
pub(super) fn repeats<'a>(
    view: &View,
    pieces: &[Vec<Piece>],
    known: &'a [u32],
    rest: &'a [u32],
) -> Vec<Repeat<'a>> {
    let (mut originals, mut repeats) = (HashMap::<u64, u32>::default(), Vec::new());
    for (documents, is_known) in [(known, true), (rest, false)] {
        for segments in documents.chunk_by(|&a, &b| view.source(a) == view.source(b)) {
            let own = segments.iter().flat_map(|&document| &pieces[document as usize]);
            let sketch = lowest(own.flat_map(|piece| piece.sketch.iter().copied()));
            let mut shared = BTreeMap::<u32, usize>::new();
            for &original in sketch.iter().filter_map(|hash| originals.get(hash)) {
                *shared.entry(original).or_default() += 1;
            }
            let original = shared.into_iter().find(|&(_, runs)| 2 * runs > sketch.len()).map(|found| found.0);
            repeats.extend(original.map(|original| Repeat { segments, original, is_known }));
            if is_known {
                for hash in sketch {
                    originals.entry(hash).or_insert(original.unwrap_or(segments[0]));
                }
            }
        }
    }
    repeats
}

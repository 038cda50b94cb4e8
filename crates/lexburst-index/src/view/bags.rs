//! The terms of every document, with their counts.

use rayon::prelude::*;

use super::View;
use crate::tally::Tally;
use crate::{Error, Progress};

/// A term and its count.
type Cell = (u32, u32);

/// Blocks grow from the one size to the other.
const BLOCK_CELLS: [usize; 2] = [1 << 10, 1 << 22];

/// For each document, its terms with their counts, in order of first use.
///
/// They are kept in long blocks, which unlike a list for each document can be spilled to the disk.
pub struct Bags {
    blocks: Vec<Block>,
    /// Each document's block, and its place there.
    places: Vec<(u32, u32)>,
}

#[derive(Default)]
struct Block {
    cells: Vec<Cell>,
    documents: Vec<u32>,
    ends: Vec<u32>,
}

impl Bags {
    /// The bag of one document.
    pub fn of(&self, document: u32) -> &[Cell] {
        let (block, place) = self.places[document as usize];
        let Block { cells, ends, .. } = &self.blocks[block as usize];
        let start = place.checked_sub(1).map_or(0, |before| ends[before as usize]);
        &cells[start as usize..ends[place as usize] as usize]
    }

    /// The bag of each document in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Cell]> + Clone {
        (0..self.places.len() as u32).map(|document| self.of(document))
    }

    /// Gives each term a new number, or leaves it out.
    pub fn renumber(&mut self, number: impl Fn(u32) -> Option<u32> + Sync) {
        self.blocks.par_iter_mut().for_each(|Block { cells, ends, .. }| {
            let (mut start, mut kept) = (0, 0);
            for end in ends {
                for at in std::mem::replace(&mut start, *end)..*end {
                    let (term, count) = cells[at as usize];
                    let new = number(term);
                    cells[kept] = (new.unwrap_or_default(), count);
                    kept += usize::from(new.is_some());
                }
                *end = kept as u32;
            }
            cells.truncate(kept);
        });
    }
}

impl View {
    /// Counts the terms of each document.
    pub fn document_counts(&self, progress: &dyn Progress) -> Result<Bags, Error> {
        let terms = self.vocabulary().len();
        let states = self.scan(
            progress,
            || (Tally::new(terms), Vec::new()),
            |(tally, blocks), reader, document| {
                reader.occurrences(document, |found| tally.add(&[found.term], false))?;
                let cells = tally.drain().map(|(term, uses)| (term, uses.count));
                let block = with_room(blocks, cells.len());
                block.cells.extend(cells);
                block.documents.push(document);
                block.ends.push(block.cells.len() as u32);
                Ok(())
            },
        )?;
        let blocks = Vec::from_iter(states.into_iter().flat_map(|(.., blocks)| blocks));
        let mut places = vec![(0, 0); self.documents() as usize];
        for (number, block) in (0..).zip(&blocks) {
            (0..)
                .zip(&block.documents)
                .for_each(|(place, &document)| places[document as usize] = (number, place));
        }
        Ok(Bags { blocks, places })
    }
}

/// The last block, which is a new one if need be.
fn with_room(blocks: &mut Vec<Block>, cells: usize) -> &mut Block {
    if blocks.last().is_none_or(|block| block.cells.len() + cells > block.cells.capacity()) {
        let last = blocks.last().map_or(0, |block| block.cells.capacity());
        let room = (2 * last).clamp(BLOCK_CELLS[0], BLOCK_CELLS[1]).max(cells);
        blocks.push(Block { cells: Vec::with_capacity(room), ..Block::default() });
    }
    let last = blocks.len() - 1;
    &mut blocks[last]
}

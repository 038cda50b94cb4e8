//! Passes over a text that each take some of its terms, so as to keep within the budget of memory.

use lexburst_index::{Occurrence, Reader};

use crate::Context;

/// Uses are picked out so many at a time.
const BATCH: usize = 512;
const UNWANTED: u32 = u32::MAX;

/// The terms of each pass, at least one, from terms with the bytes that each will take.
pub(crate) fn share_out(costs: impl Iterator<Item = (u32, u64)> + Clone, context: &Context) -> Vec<Vec<u32>> {
    let most = context.memory.for_a_pass(costs.clone().map(|(_, bytes)| bytes).sum());
    let (mut passes, mut room) = (Vec::<Vec<u32>>::new(), 0);
    for (term, bytes) in costs {
        match passes.last_mut() {
            Some(pass) if bytes <= room => pass.push(term),
            _ => {
                passes.push(vec![term]);
                room = most;
            }
        }
        room = room.saturating_sub(bytes);
    }
    passes
}

/// The name of a stage in the pass with this `index`.
pub(crate) fn stage_of_pass(stage: &str, index: usize, passes: usize) -> String {
    if passes > 1 { format!("{stage} (pass {} of {passes})", index + 1) } else { stage.to_owned() }
}

/// Picks out the uses of the terms of one pass.
pub(crate) struct Picker {
    first: u32,
    /// For each term from the first, its place in the pass.
    places: Vec<u32>,
}

/// One thread's room to pick in.
pub(crate) type Batch = [Occurrence; BATCH];

impl Picker {
    pub const BATCH: Batch = [Occurrence { term: 0, position: 0, width: 0 }; BATCH];

    /// `terms` are in order, and at least one.
    pub fn new(terms: &[u32]) -> Self {
        let first = terms[0];
        let mut places = vec![UNWANTED; (terms[terms.len() - 1] - first) as usize + 1];
        (0..).zip(terms).for_each(|(place, term)| places[(term - first) as usize] = place);
        Self { first, places }
    }

    /// Visits the uses in a document, each with its term's place in the pass for its `term`.
    pub fn pick(
        &self,
        reader: &mut Reader,
        document: u32,
        batch: &mut Batch,
        mut visit: impl FnMut(Occurrence),
    ) -> Result<(), lexburst_index::Error> {
        let mut waiting = 0;
        reader.occurrences(
            document,
            #[inline(always)]
            |found| {
                // Without a branch on whether the term is in range, which could not be predicted.
                let offset = found.term.wrapping_sub(self.first);
                batch[waiting % BATCH] = Occurrence { term: offset, ..found };
                waiting += usize::from((offset as usize) < self.places.len());
                if waiting == BATCH {
                    self.visit_wanted(&mut batch[..std::mem::take(&mut waiting)], &mut visit);
                }
            },
        )?;
        self.visit_wanted(&mut batch[..waiting], &mut visit);
        Ok(())
    }

    #[inline(never)]
    fn visit_wanted(&self, uses: &mut [Occurrence], visit: impl FnMut(Occurrence)) {
        // In a loop of its own, so that the cache misses overlap.
        uses.iter_mut().for_each(|found| found.term = self.places[found.term as usize]);
        uses.iter().copied().filter(|found| found.term != UNWANTED).for_each(visit);
    }
}

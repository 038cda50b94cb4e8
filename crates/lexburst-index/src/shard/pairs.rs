//! Which regions of a shard hold two forms side by side, so that a search for a phrase can skip the rest.

use std::collections::BTreeSet;

use super::Shard;
use super::layout;
use crate::Error;

impl Shard {
    /// For each stretch, one bit for each region in which a phrase may start that has one of the forms
    /// `first` and then one of `second`, with the former among its first [`layout::PAIR_OVERLAP`] words.
    pub fn regions_with_pair(&self, first: &[u32], second: &[u32]) -> Result<Vec<u64>, Error> {
        /// So many slots between them leave hardly a region out.
        const USELESS: usize = 12;
        let mut regions = vec![u64::MAX; self.description.tokens.div_ceil(layout::STRETCH_TOKENS) as usize];
        let section = self.container.section(layout::PAIRS)?;
        let paired = section.len() as usize / size_of::<[u64; layout::PAIR_SLOTS]>();
        if paired == 0 {
            return Ok(regions);
        }
        let forms = self.forms()?;
        let keys =
            |some: &[u32]| BTreeSet::from_iter(some.iter().map(|&form| layout::pair_key(forms.get(form))));
        let (first, second, mut pairs) = (keys(first), keys(second), section.reader());
        if first.len() * second.len() >= USELESS {
            return Ok(regions);
        }
        for (stretch, regions) in regions.iter_mut().enumerate().take(paired) {
            // The last region knows nothing of the pairs just after it.
            *regions = 1 << (u64::BITS - 1);
            for slot in first.iter().flat_map(|&a| second.iter().map(move |&b| layout::pair_slot(a, b))) {
                let (place, mut holding) = (stretch * layout::PAIR_SLOTS + slot, 0u64);
                pairs.read((place * size_of::<u64>()) as u64, bytemuck::bytes_of_mut(&mut holding))?;
                *regions |= holding;
            }
        }
        Ok(regions)
    }
}

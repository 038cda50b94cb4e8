//! Writes which regions of a shard hold each pair of neighbouring forms, a stretch of tokens at a time.

use std::io::{self, Write};

use crate::file::ContainerWriter;
use crate::shard::layout::{self, PAIR_OVERLAP, PAIR_SLOTS, REGION_TOKENS, STRETCH_TOKENS};
use crate::strings::Strings;

#[derive(Default)]
pub(super) struct PairsWriter {
    /// The key of each form, and of the last token.
    keys: Vec<u32>,
    last_key: u32,
    /// For each slot, its regions so far in this stretch.
    pairs: Vec<u64>,
    tokens_in_stretch: u64,
}

impl PairsWriter {
    /// Takes note of the forms that are new since the last call. Only those so far may be appended.
    pub fn learn(&mut self, forms: &Strings) {
        let new = self.keys.len() as u32..forms.len() as u32;
        self.keys.extend(new.map(|form| layout::pair_key(forms.get(form))));
    }

    pub fn append(&mut self, mut forms: &[u32], file: &mut ContainerWriter<impl Write>) -> io::Result<()> {
        while !forms.is_empty() {
            let room = REGION_TOKENS - self.tokens_in_stretch % REGION_TOKENS;
            let (in_region, rest) = forms.split_at(forms.len().min(room as usize));
            let region = 1 << (self.tokens_in_stretch / REGION_TOKENS);
            let overlap = PAIR_OVERLAP.saturating_sub((REGION_TOKENS - room) as usize);
            let (overlapping, others) = in_region.split_at(overlap.min(in_region.len()));
            self.mark(overlapping, region | region >> 1);
            self.mark(others, region);
            self.tokens_in_stretch += in_region.len() as u64;
            if self.tokens_in_stretch == STRETCH_TOKENS {
                self.end_stretch(file)?;
            }
            forms = rest;
        }
        Ok(())
    }

    fn mark(&mut self, forms: &[u32], regions: u64) {
        self.pairs.resize(PAIR_SLOTS, 0);
        let (keys, pairs) = (self.keys.as_slice(), &mut self.pairs[..PAIR_SLOTS]);
        self.last_key = forms.iter().fold(self.last_key, |last_key, &form| {
            let key = keys[form as usize];
            pairs[layout::pair_slot(last_key, key)] |= regions;
            key
        });
    }

    pub fn end_stretch(&mut self, file: &mut ContainerWriter<impl Write>) -> io::Result<()> {
        if std::mem::take(&mut self.tokens_in_stretch) >= layout::FEWEST_PAIRED_TOKENS {
            file.append(layout::PAIRS, &self.pairs)?;
        }
        self.pairs.clear();
        Ok(())
    }
}

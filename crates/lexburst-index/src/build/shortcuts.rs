//! A table in front of a [`Dictionary`], which finds nearly every token with one load and no branch.

use std::ops::Range;

use super::dictionary::{Dictionary, LONGEST_INLINE, inline_key};

const SLOTS_AN_ENTRY: usize = 4;
/// A megabyte stays in a core's own cache, which counts for more than finding the rarer words.
const MOST_SLOTS: usize = 1 << 16;

/// Each entry has one slot that it can be in, and the first to want a slot keeps it. Common words come
/// early, so those that lose are mostly rare.
pub(super) struct Shortcuts {
    slots: Vec<u128>,
    entries_seen: u32,
}

impl Default for Shortcuts {
    fn default() -> Self {
        Self { slots: vec![0], entries_seen: 0 }
    }
}

impl Shortcuts {
    /// Takes in the entries that are new since the last call.
    pub fn follow(&mut self, dictionary: &Dictionary) {
        let entries = &dictionary.entries;
        let wanted = (entries.len() * SLOTS_AN_ENTRY).next_power_of_two().min(MOST_SLOTS);
        if wanted > self.slots.len() {
            *self = Self { slots: vec![0; wanted], entries_seen: 0 };
        }
        // Later entries would find hardly a slot free.
        for number in self.entries_seen..entries.len().min(SLOTS_AN_ENTRY * MOST_SLOTS) as u32 {
            let (text, range) = entries.located(number);
            let (key, place) = self.locate(text, range.clone());
            if range.len() <= LONGEST_INLINE && self.slots[place] == 0 {
                self.slots[place] = key << 32 | u128::from(number);
            }
        }
        self.entries_seen = entries.len() as u32;
    }

    /// The number of `text[range]`, which is not empty, and whether that number is right.
    #[inline(always)]
    pub fn guess(&self, text: &str, range: Range<usize>) -> (u32, bool) {
        let (key, place) = self.locate(text, range);
        (self.slots[place] as u32, self.slots[place] >> 32 == key)
    }

    /// An entry that is too long gets a key that no slot holds, since its length is part of it.
    #[inline(always)]
    fn locate(&self, text: &str, range: Range<usize>) -> (u128, usize) {
        let key = inline_key(text.as_bytes(), range);
        let (low, high) = (key as u64, (key >> 64) as u64);
        let mixed = (low ^ high.wrapping_mul(0xff51_afd7_ed55_8ccd)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (key, (mixed >> 48) as usize & (self.slots.len() - 1))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_guess_that_claims_to_be_right_is(entries in prop::collection::vec("(abcdefghi)?[ab\0]{1,4}", 1..60)) {
            let (mut dictionary, mut shortcuts) = (Dictionary::default(), Shortcuts::default());
            for entry in &entries[..entries.len().div_ceil(2)] {
                dictionary.add(&dictionary.seek(entry, 0..entry.len()));
                shortcuts.follow(&dictionary);
            }
            for entry in &entries {
                let (number, is_right) = shortcuts.guess(entry, 0..entry.len());
                prop_assert!(!is_right || dictionary.find(&dictionary.seek(entry, 0..entry.len())) == Ok(number));
            }
            prop_assert_eq!(shortcuts.guess(&entries[0], 0..entries[0].len()).1, entries[0].len() <= LONGEST_INLINE);
        }
    }
}

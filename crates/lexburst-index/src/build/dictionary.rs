//! Numbers for the distinct entries of a layer, in order of first use.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::{HashMap, HashTable};

use crate::strings::Strings;

/// An entry of up to 15 bytes, with its length in the last byte, compared without visiting any text.
type ShortKey = (u64, u64);

#[derive(Default)]
pub(super) struct Dictionary {
    pub entries: Strings,
    short: HashMap<ShortKey, u32, RandomState>,
    long: HashTable<u32>,
    hasher: RandomState,
}

impl Dictionary {
    /// The number of `text[range]`, if it has one.
    #[inline]
    pub fn get(&self, text: &str, range: Range<usize>) -> Option<u32> {
        match short_key(text.as_bytes(), range.clone()) {
            Some(key) => self.short.get(&key).copied(),
            None => {
                let entry = &text[range];
                self.long
                    .find(self.hasher.hash_one(entry), |&known| self.entries.get(known) == entry)
                    .copied()
            }
        }
    }

    /// The number of `entry`, which gets the next one if it is new.
    pub fn add(&mut self, entry: &str) -> u32 {
        if let Some(known) = self.get(entry, 0..entry.len()) {
            return known;
        }
        let number = self.entries.push(entry);
        if let Some(key) = short_key(entry.as_bytes(), 0..entry.len()) {
            self.short.insert(key, number);
        } else {
            let hash = |&number: &u32| self.hasher.hash_one(self.entries.get(number));
            self.long.insert_unique(hash(&number), number, hash);
        }
        number
    }

    /// About the most memory that its entries take: as its tables grow, or as they are folded and sorted.
    pub fn peak_bytes(&self) -> u64 {
        const BYTES_AN_ENTRY: usize = 90;
        (self.entries.len() * BYTES_AN_ENTRY + 3 * self.entries.parts().0.len()) as u64
    }

    /// Frees the tables that find entries, after which only `entries` is of use.
    pub fn drop_tables(&mut self) {
        (self.short, self.long) = Default::default();
    }
}

#[inline(always)]
pub(super) fn short_key(text: &[u8], range: Range<usize>) -> Option<ShortKey> {
    const MASKS: [u128; 16] = {
        let mut masks = [0; 16];
        let mut length = 0;
        while length < 16 {
            masks[length] = (1 << (8 * length)) - 1;
            length += 1;
        }
        masks
    };
    let length = range.end - range.start;
    let mask = MASKS.get(length)?;
    // One wide load and a mask, wherever the text goes on for long enough.
    let window = text[range.start..].first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; 16];
        padded[..length].copy_from_slice(&text[range]);
        padded
    });
    let key = u128::from_le_bytes(window) & mask | (length as u128) << 120;
    Some((key as u64, (key >> 64) as u64))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn numbers_follow_first_use(entries in prop::collection::vec("(abcdefghijklm)?[a\0é]{0,3}", 0..60)) {
            let mut dictionary = Dictionary::default();
            let mut seen: Vec<&String> = Vec::new();
            for entry in &entries {
                let known = seen.iter().position(|other| *other == entry).map(|n| n as u32);
                let in_context = format!("x{entry}and the text goes on");
                prop_assert_eq!(dictionary.get(&in_context, 1..1 + entry.len()), known);
                prop_assert_eq!(dictionary.add(entry), known.unwrap_or(seen.len() as u32));
                seen.extend(known.is_none().then_some(entry));
            }
        }
    }
}

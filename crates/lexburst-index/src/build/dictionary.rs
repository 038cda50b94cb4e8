//! Numbers for the distinct entries of a layer, in order of first use.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::LazyLock;

use foldhash::quality::RandomState;

use crate::strings::Strings;

/// An entry of up to so many bytes is its own key, and is found without a visit to any text.
pub(super) const LONGEST_INLINE: usize = 11;
/// So many entries are fetched from memory at once.
pub(super) const BATCH: usize = 256;

/// One for all dictionaries, so that an entry is hashed once for any of them.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

/// A table with linear probing, in which a lookup costs one cache miss, and a batch of them little more.
pub(super) struct Dictionary {
    pub entries: Strings,
    /// A power of two. Each is 0, or an entry's key above 32 bits for its number.
    slots: Vec<u128>,
    hasher: RandomState,
}

/// An entry, ready to be looked up.
#[derive(Clone, Copy)]
pub(super) struct Sought<'a> {
    entry: &'a str,
    key: u128,
    hash: u64,
}

impl Default for Dictionary {
    fn default() -> Self {
        Self { entries: Strings::default(), slots: vec![0; 16], hasher: HASHER.clone() }
    }
}

impl Dictionary {
    /// Prepares to look for `text[range]`.
    #[inline(always)]
    pub fn seek<'a>(&self, text: &'a str, range: Range<usize>) -> Sought<'a> {
        let (entry, mut key) = (&text[range.clone()], inline_key(text.as_bytes(), range));
        if entry.len() > LONGEST_INLINE {
            key ^= u128::from(self.hasher.hash_one(entry));
        }
        Sought { entry, key, hash: self.hasher.hash_one(key) }
    }

    /// Brings the slots of some entries into the cache. Nothing here waits for one.
    #[inline]
    pub fn prefetch(&self, sought: &[Sought]) {
        // A search often goes on a slot or two, and so into the next cache line.
        let (slots, last) = (&self.slots[..], self.slots.len() - 1);
        let touch = |home: usize| slots[home] as u32 ^ slots[(home + 2) & last] as u32;
        std::hint::black_box(sought.iter().fold(0, |all, one| all ^ touch(self.home(one.hash))));
    }

    /// The number of an entry, or else the slot that it would take.
    #[inline(always)]
    pub fn find(&self, &Sought { entry, key, hash }: &Sought) -> Result<u32, usize> {
        let mut place = self.home(hash);
        loop {
            let slot = self.slots[place];
            if slot >> 32 == key && (entry.len() <= LONGEST_INLINE || self.entries.get(slot as u32) == entry)
            {
                return Ok(slot as u32);
            } else if slot == 0 {
                return Err(place);
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
    }

    /// The number of an entry, which gets the next one if it is new.
    #[inline]
    pub fn add(&mut self, sought: &Sought) -> u32 {
        self.find(sought).unwrap_or_else(|place| {
            let number = self.entries.push(sought.entry);
            self.slots[place] = sought.key << 32 | u128::from(number);
            if 4 * self.entries.len() > 3 * self.slots.len() {
                self.grow();
            }
            number
        })
    }

    /// [`Dictionary::add`] of each of some `entries`.
    pub fn add_all(&mut self, entries: &Strings) -> Vec<u32> {
        let (mut numbers, mut batch) = (Vec::with_capacity(entries.len()), Vec::with_capacity(BATCH));
        for first in (0..entries.len()).step_by(BATCH) {
            let some = (first..entries.len().min(first + BATCH)).map(|n| entries.located(n as u32));
            batch.extend(some.map(|(text, range)| self.seek(text, range)));
            self.prefetch(&batch);
            numbers.extend(batch.drain(..).map(|sought| self.add(&sought)));
        }
        numbers
    }

    /// About the most memory that its entries take: as its table grows, or as they are folded and sorted.
    pub fn peak_bytes(&self) -> u64 {
        const BYTES_AN_ENTRY: usize = 100;
        (self.entries.len() * BYTES_AN_ENTRY + 3 * self.entries.parts().0.len()) as u64
    }

    /// Frees the table that finds entries, after which only `entries` is of use.
    pub fn drop_table(&mut self) {
        self.slots = Vec::new();
    }

    /// The high bits of a hash choose the slot, so that growing moves through both tables in order.
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (hash >> (u64::BITS - self.slots.len().trailing_zeros())) as usize
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![0; 2 * self.slots.len()];
        for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|&slot| slot != 0) {
            let mut place = self.home(self.hasher.hash_one(slot >> 32));
            while self.slots[place] != 0 {
                place = (place + 1) & (self.slots.len() - 1);
            }
            self.slots[place] = slot;
        }
    }
}

/// 96 bits, never all 0: the first bytes of `text[range]` and its length, each as far as they fit.
#[inline(always)]
pub(super) fn inline_key(text: &[u8], range: Range<usize>) -> u128 {
    /// By length: which bytes are kept, and what marks the length.
    const SHAPES: [(u128, u128); LONGEST_INLINE + 2] = {
        let mut shapes = [(0, 0); LONGEST_INLINE + 2];
        let mut length = 0;
        while length < shapes.len() {
            let kept = if length < LONGEST_INLINE { length } else { LONGEST_INLINE };
            shapes[length] = ((1 << (8 * kept)) - 1, (length as u128 + 1) << (8 * LONGEST_INLINE));
            length += 1;
        }
        shapes
    };
    let (mask, length) = SHAPES[range.end.wrapping_sub(range.start).min(LONGEST_INLINE + 1)];
    // One wide load and a mask, wherever the text goes on for long enough.
    let rest = &text[range.start..];
    let window = rest.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; 16];
        padded[..rest.len()].copy_from_slice(rest);
        padded
    });
    u128::from_le_bytes(window) & mask | length
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn numbers_follow_first_use(entries in prop::collection::vec("(abcdefghi)?[a\0é]{0,4}", 0..90)) {
            let (mut dictionary, mut all, mut numbers) = (Dictionary::default(), Strings::default(), Vec::new());
            let mut seen: Vec<&String> = Vec::new();
            for entry in &entries {
                let known = seen.iter().position(|other| *other == entry).map(|n| n as u32);
                let in_context = format!("x{entry}and the text goes on");
                prop_assert_eq!(dictionary.find(&dictionary.seek(&in_context, 1..1 + entry.len())).ok(), known);
                numbers.push(known.unwrap_or(seen.len() as u32));
                prop_assert_eq!(Some(&dictionary.add(&dictionary.seek(entry, 0..entry.len()))), numbers.last());
                seen.extend(known.is_none().then_some(entry));
                all.push(entry);
            }
            prop_assert_eq!(Dictionary::default().add_all(&all), numbers);
        }
    }
}

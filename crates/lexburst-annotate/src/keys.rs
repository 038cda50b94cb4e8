//! Hashes that stand for words and features, and the table that finds them. Models store these hashes,
//! so changing one changes the format.

use crate::Result;
use crate::model_file::{Reader, Writer, require};
use crate::simd::{Kernel, LANES, Portable};

/// One hash for two values, in order.
#[inline(always)]
pub(crate) fn join(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
    ((product >> 64) as u64 ^ product as u64).wrapping_add(b)
}

/// The hash of a string, exactly as it is.
#[inline]
pub(crate) fn hash(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}

/// The short, evenly spread form of a hash that tables hold.
#[inline(always)]
pub(crate) fn key(hash: u64) -> u32 {
    (hash.wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32) as u32
}

/// How many neighbouring keys a search compares at once.
const WINDOW: usize = LANES;

/// Sorted keys, found without a branch, so that the processor can look for many at once.
pub(crate) struct Keys {
    /// The keys, and then a window of padding.
    padded: Vec<u32>,
    /// For each value of a key's top bits, where such keys start. No more than a window share one.
    starts: Vec<u32>,
    shift: u32,
}

impl Keys {
    /// A table of `keys`, which are in ascending order.
    pub(crate) fn new(mut keys: Vec<u32>) -> Self {
        let shift = Self::shift(&keys);
        let mut starts = vec![0; (1 << (32 - shift)) + 1];
        keys.iter().for_each(|key| starts[(key >> shift) as usize + 1] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        keys.extend([u32::MAX; WINDOW]);
        Self { padded: keys, starts, shift }
    }

    /// The most low bits that can be dropped while every key stays apart from the one a window later.
    fn shift(keys: &[u32]) -> u32 {
        keys.windows(WINDOW + 1).map(|run| (run[0] ^ run[WINDOW]).ilog2()).min().unwrap_or(31)
    }

    pub(crate) fn len(&self) -> usize {
        self.padded.len() - WINDOW
    }

    pub(crate) fn all(&self) -> &[u32] {
        &self.padded[..self.len()]
    }

    /// The place of `key`, or the number of keys if it is not among them.
    #[inline(always)]
    pub(crate) fn place(&self, key: u32) -> usize {
        self.place_by(Portable, key)
    }

    /// [`Self::place`], with a choice of instructions.
    #[inline(always)]
    pub(crate) fn place_by(&self, kernel: impl Kernel, key: u32) -> usize {
        let start = self.starts[(key >> self.shift) as usize] as usize;
        let window = self.padded[start..].first_chunk().expect("the keys are padded");
        let place = start + kernel.below(window, key);
        std::hint::select_unpredictable(self.padded[place] == key, place, self.len())
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        // Differences are smaller than keys, and so compress.
        let before = std::iter::once(&0).chain(self.all());
        writer.numbers(&self.all().iter().zip(before).map(|(key, before)| key - before).collect::<Vec<_>>());
    }

    pub(crate) fn read(reader: &mut Reader) -> Result<Self> {
        let mut keys: Vec<u32> = reader.numbers()?;
        (1..keys.len()).for_each(|at| keys[at] = keys[at].wrapping_add(keys[at - 1]));
        require(keys.is_sorted_by(|a, b| a < b))?;
        // Hashes are never so crowded that they need many more starts than there are keys.
        require(1 << (32 - Self::shift(&keys)) <= 256 * (keys.len() as u64 + 16))?;
        Ok(Self::new(keys))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_a_binary_search_finds() {
        for length in [0, 1, 16, 17, 5000] {
            let mut sorted: Vec<u32> = (1..=length).map(|n| key(join(n, 0))).collect();
            sorted.sort_unstable();
            let keys = Keys::new(sorted.clone());
            for sought in (0..2 * length + 9).map(|n| key(join(n, 0))).chain([0, u32::MAX]) {
                assert_eq!(keys.place(sought), sorted.binary_search(&sought).unwrap_or(sorted.len()));
            }
        }
    }
}

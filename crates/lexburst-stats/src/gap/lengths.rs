//! Gaps or tails, counted and summed on the one fixed grid that lets summaries merge exactly.

use crate::prefetch::prefetch;

/// Bins to a doubling of length. Lengths below twice this have a bin each.
pub(super) const BINS_PER_OCTAVE: usize = 8;
const OCTAVE_BITS: u32 = BINS_PER_OCTAVE.ilog2();
const BINS: usize = bin_of(u32::MAX) + 1;

/// A list of this many digits takes about as much room as its bins.
const LONGEST_LIST: usize = 508;
/// A list writes lengths in this base, and adds it to each digit but the last.
const BASE: u32 = 1 << 15;

/// The bin that holds `length`.
#[inline]
pub(super) const fn bin_of(length: u32) -> usize {
    let shift = (length | BINS_PER_OCTAVE as u32).ilog2() - OCTAVE_BITS;
    (shift as usize) * BINS_PER_OCTAVE + (length >> shift) as usize
}

/// The least and greatest length in `bin`.
pub(super) fn bounds(bin: usize) -> (u32, u32) {
    let shift = (bin / BINS_PER_OCTAVE).saturating_sub(1);
    let least = ((bin - shift * BINS_PER_OCTAVE) as u32) << shift;
    (least, least + ((1 << shift) - 1))
}

/// How many lengths fell in a bin, and their total.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(super) struct Bin {
    pub count: u64,
    pub sum: u64,
}

impl Bin {
    #[inline]
    fn add(&mut self, count: u64, sum: u64) {
        self.count += count;
        self.sum += sum;
    }
}

/// A histogram of lengths. A list is only a cheaper way to hold one: readers see bins either way.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(super) enum Lengths {
    Listed(Vec<u16>),
    Binned(Box<[Bin]>),
}

impl Default for Lengths {
    fn default() -> Self {
        Self::Listed(Vec::new())
    }
}

impl Lengths {
    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Listed(list) if list.is_empty())
    }

    pub fn count(&self) -> u64 {
        match self {
            Self::Listed(list) => list.iter().filter(|&&digit| u32::from(digit) < BASE).count() as u64,
            Self::Binned(bins) => bins.iter().map(|bin| bin.count).sum(),
        }
    }

    #[inline]
    pub fn push(&mut self, length: u32) {
        match self {
            Self::Binned(bins) if bin_of(length) < bins.len() => bins[bin_of(length)].add(1, length.into()),
            Self::Listed(list) if list.len() < list.capacity() && length < BASE => list.push(length as u16),
            _ => self.grow_and_push(length),
        }
    }

    /// Asks the processor to fetch the memory that pushing `length` would write.
    #[inline]
    pub fn prepare(&self, length: u32) {
        prefetch(match self {
            Self::Binned(bins) => bins.as_ptr().wrapping_add(bin_of(length)).cast::<u8>(),
            Self::Listed(list) => list.as_ptr().wrapping_add(list.len()).cast(),
        });
    }

    #[cold]
    fn grow_and_push(&mut self, length: u32) {
        match self {
            Self::Listed(list) if list.len() + 3 <= LONGEST_LIST => {
                let digits = (length | 1).ilog(BASE);
                if list.len() + digits as usize >= list.capacity() {
                    list.reserve_exact((list.len() + 12).min(LONGEST_LIST - list.len()));
                }
                list.extend((1..=digits).rev().map(|place| (length / BASE.pow(place) % BASE + BASE) as u16));
                list.push((length % BASE) as u16);
            }
            _ => self.bins_up_to(bin_of(length))[bin_of(length)].add(1, length.into()),
        }
    }

    pub fn merge(&mut self, other: &Self) {
        match (&mut *self, other) {
            (Self::Listed(list), Self::Listed(more)) if list.len() + more.len() <= LONGEST_LIST => {
                list.reserve_exact(more.len());
                list.extend_from_slice(more);
            }
            (_, Self::Listed(more)) => for_each_listed(more, |length| self.push(length)),
            (_, Self::Binned(more)) => {
                let bins = self.bins_up_to(more.len() - 1);
                bins.iter_mut().zip(more).for_each(|(bin, more)| bin.add(more.count, more.sum));
            }
        }
    }

    /// Turns to the binned form, with room for bin `last`.
    fn bins_up_to(&mut self, last: usize) -> &mut [Bin] {
        if !matches!(self, Self::Binned(bins) if last < bins.len()) {
            let room = |bin: usize| (bin + 1).next_multiple_of(BINS_PER_OCTAVE);
            let mut bins = [Bin::default(); BINS];
            let mut len = room(last);
            self.for_each_bin(|index, bin| {
                bins[index] = bin;
                len = len.max(room(index));
            });
            *self = Self::Binned(bins[..len].into());
        }
        let Self::Binned(bins) = self else { unreachable!("binned just above") };
        bins
    }

    /// Visits the occupied bins, shortest first.
    pub fn for_each_bin(&self, mut visit: impl FnMut(usize, Bin)) {
        match self {
            Self::Binned(bins) => {
                bins.iter().enumerate().filter(|(_, bin)| bin.count > 0).for_each(|(i, &bin)| visit(i, bin));
            }
            Self::Listed(list) => {
                let mut bins = [Bin::default(); BINS];
                let mut occupied = [0u64; BINS.div_ceil(64)];
                for_each_listed(list, |length| {
                    let index = bin_of(length);
                    bins[index].add(1, length.into());
                    occupied[index / 64] |= 1 << (index % 64);
                });
                for (word, mut bits) in occupied.into_iter().enumerate() {
                    while bits != 0 {
                        let index = word * 64 + bits.trailing_zeros() as usize;
                        visit(index, bins[index]);
                        bits &= bits - 1;
                    }
                }
            }
        }
    }
}

fn for_each_listed(list: &[u16], mut visit: impl FnMut(u32)) {
    let mut length = 0;
    for digit in list.iter().copied().map(u32::from) {
        length = length * BASE + digit % BASE;
        if digit < BASE {
            visit(std::mem::take(&mut length));
        }
    }
}

impl PartialEq for Lengths {
    fn eq(&self, other: &Self) -> bool {
        let bins = |lengths: &Self| {
            let mut bins = Vec::new();
            lengths.for_each_bin(|index, bin| bins.push((index, bin)));
            bins
        };
        bins(self) == bins(other)
    }
}

impl Eq for Lengths {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bins_tile_every_length() {
        let mut next = 0u64;
        for bin in 0..BINS {
            let (least, greatest) = bounds(bin);
            assert_eq!((u64::from(least), bin_of(least), bin_of(greatest)), (next, bin, bin));
            next = u64::from(greatest) + 1;
        }
        assert_eq!(next, 1 << 32);
    }
}

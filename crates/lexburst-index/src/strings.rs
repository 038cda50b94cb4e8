//! Many short strings in one allocation.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::ops::Range;

use rayon::prelude::*;

/// A thread gathers so many sorted strings at a time.
const STRETCH: usize = if cfg!(test) { 4 } else { 1 << 11 };
/// Only so many stretches are held at once, since small lists cannot be moved out of memory as long ones can.
const WAVE: usize = if cfg!(test) { 2 } else { 64 };

/// A list of strings, each known by its number.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Strings {
    text: String,
    ends: Vec<u64>,
}

impl Strings {
    /// Rebuilds a list from [`Strings::parts`], unless the parts do not fit together.
    pub fn from_parts(bytes: Vec<u8>, ends: Vec<u64>) -> Option<Self> {
        let text = String::from_utf8(bytes).ok()?;
        let sound = ends.is_sorted() && ends.iter().all(|&end| text.is_char_boundary(end as usize));
        sound.then_some(Self { text, ends })
    }

    /// The distinct `texts` in order, and where each of `texts` stands among them.
    pub fn sorted<T: AsRef<str> + Sync>(texts: &[T]) -> (Self, Vec<u32>) {
        Self::sorted_by_number(texts.len(), |number| texts[number as usize].as_ref())
    }

    fn sorted_by_number<'a>(count: usize, text: impl Fn(u32) -> &'a str + Sync) -> (Self, Vec<u32>) {
        // Comparing the first bytes as one number spares most comparisons a visit to the text.
        let mut order: Vec<(u64, u32)> =
            (0..count as u32).into_par_iter().map(|n| (prefix(text(n)), n)).collect();
        order.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| text(a.1).cmp(text(b.1))));
        let are_equal = |a: &(u64, u32), b: &(u64, u32)| a.0 == b.0 && text(a.1) == text(b.1);
        let gather = |(number, stretch): (usize, &[(u64, u32)])| {
            // Visiting the texts first, with nothing that waits for them, lets the cache misses overlap.
            let texts = Vec::from_iter(stretch.iter().map(|&(_, n)| text(n)));
            std::hint::black_box(texts.iter().filter_map(|text| text.bytes().next()).fold(0, |a, b| a ^ b));
            let (mut distinct, mut before) =
                (Self::default(), (number * STRETCH).checked_sub(1).map(|at| &order[at]));
            let place = |(this, text)| {
                if !before.replace(this).is_some_and(|before| are_equal(before, this)) {
                    distinct.push(text);
                }
                distinct.len() as u32
            };
            let counts = Vec::from_iter(stretch.iter().zip(texts).map(place));
            (distinct, counts)
        };
        let bytes = (0..count as u32).into_par_iter().map(|n| text(n).len()).sum();
        let mut all = Self { text: String::with_capacity(bytes), ends: Vec::with_capacity(count) };
        let mut places = vec![0; count];
        for (wave, first_stretch) in order.chunks(STRETCH * WAVE).zip((0..).step_by(WAVE)) {
            let numbered =
                wave.par_chunks(STRETCH).enumerate().map(|(n, stretch)| (first_stretch + n, stretch));
            let stretches: Vec<(Self, Vec<u32>)> = numbered.map(gather).collect();
            for ((some, counts), stretch) in stretches.into_iter().zip(wave.chunks(STRETCH)) {
                let first = all.append(&some);
                stretch
                    .iter()
                    .zip(counts)
                    .for_each(|(&(_, n), count)| places[n as usize] = first + count - 1);
            }
        }
        (all, places)
    }

    fn with_room<'a>(lists: impl Iterator<Item = &'a Self> + Clone) -> Self {
        let text = String::with_capacity(lists.clone().map(|list| list.text.len()).sum());
        Self { text, ends: Vec::with_capacity(lists.map(Self::len).sum()) }
    }

    /// Adds `more`, and returns the number of the first of them.
    fn append(&mut self, more: &Self) -> u32 {
        let (first, bytes) = (self.len() as u32, self.text.len() as u64);
        self.ends.extend(more.ends.iter().map(|end| bytes + end));
        self.text.push_str(&more.text);
        first
    }

    /// [`Strings::sorted`] of `lists` that are each sorted already, with the places of each list apart.
    pub fn merged(lists: &[&Self]) -> (Self, Vec<Vec<u32>>) {
        // The alphabet is cut into stretches, at strings of the longest list, for threads to merge alone.
        let longest = lists.iter().max_by_key(|list| list.len());
        let cuts = longest.iter().flat_map(|list| {
            let step = list.len().div_ceil(4 * rayon::current_num_threads()).max(1);
            (0..list.len() as u32).step_by(step).skip(1).map(|cut| list.get(cut))
        });
        let mut bounds = vec![vec![0; lists.len()]];
        bounds.extend(cuts.map(|cut| Vec::from_iter(lists.iter().map(|list| list.count_before(cut)))));
        bounds.push(lists.iter().map(|list| list.len() as u32).collect());
        let merge = |bounds: &[Vec<u32>]| {
            merge_stretch(lists, bounds[0].iter().zip(&bounds[1]).map(|(&start, &end)| start..end).collect())
        };
        let stretches: Vec<(Self, Vec<Vec<u32>>)> = bounds.par_windows(2).map(merge).collect();
        let mut all = Self::with_room(stretches.iter().map(|(strings, _)| strings));
        let mut places = Vec::from_iter(lists.iter().map(|list| Vec::with_capacity(list.len())));
        for (strings, own_places) in stretches {
            let first = all.append(&strings);
            for (places, own) in places.iter_mut().zip(own_places) {
                places.extend(own.into_iter().map(|place| first + place));
            }
        }
        (all, places)
    }

    /// [`Strings::sorted`] of every string after `change`, followed by some `more`.
    pub fn changed(&self, change: impl Fn(&str) -> Cow<str> + Sync, more: &[String]) -> (Self, Vec<u32>) {
        let stretch = |first: usize| {
            let mut changed = Self::default();
            for number in first..(first + STRETCH).min(self.len() + more.len()) {
                match number.checked_sub(self.len()) {
                    None => changed.push(&change(self.get(number as u32))),
                    Some(other) => changed.push(&more[other]),
                };
            }
            changed
        };
        let count = self.len() + more.len();
        let stretches: Vec<Self> = (0..count).into_par_iter().step_by(STRETCH).map(stretch).collect();
        Self::sorted_by_number(count, |number| {
            stretches[number as usize / STRETCH].get(number % STRETCH as u32)
        })
    }

    pub fn parts(&self) -> (&[u8], &[u64]) {
        (self.text.as_bytes(), &self.ends)
    }

    pub fn push(&mut self, text: &str) -> u32 {
        self.text.push_str(text);
        self.ends.push(self.text.len() as u64);
        self.ends.len() as u32 - 1
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> &str {
        let (text, range) = self.located(number);
        &text[range]
    }

    /// A string as a part of a longer text.
    #[inline]
    pub fn located(&self, number: u32) -> (&str, Range<usize>) {
        let start = number.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        (&self.text, start as usize..self.ends[number as usize] as usize)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len() as u32).map(|number| self.get(number))
    }

    /// Looks `text` up in a sorted list.
    pub fn find(&self, text: &str) -> Option<u32> {
        Some(self.count_before(text)).filter(|&place| place < self.len() as u32 && self.get(place) == text)
    }

    /// How many strings of a sorted list come before `text`.
    fn count_before(&self, text: &str) -> u32 {
        let (mut low, mut high) = (0, self.len() as u32);
        while low < high {
            let middle = low.midpoint(high);
            if self.get(middle) < text { low = middle + 1 } else { high = middle }
        }
        low
    }
}

/// [`Strings::merged`] of one range of each list.
fn merge_stretch(lists: &[&Strings], mut ranges: Vec<Range<u32>>) -> (Strings, Vec<Vec<u32>>) {
    let mut places = Vec::from_iter(ranges.iter().map(|range| Vec::with_capacity(range.len())));
    let mut next = |list: usize| {
        let text = lists[list].get(ranges[list].next()?);
        Some(Reverse((prefix(text), text, list)))
    };
    let mut heads: BinaryHeap<_> = (0..lists.len()).filter_map(&mut next).collect();
    let (mut distinct, mut last) = (Strings::default(), None);
    while let Some(mut head) = heads.peek_mut() {
        let Reverse((_, text, list)) = *head;
        if last.replace(text) != Some(text) {
            distinct.push(text);
        }
        places[list].push(distinct.len() as u32 - 1);
        match next(list) {
            Some(following) => *head = following,
            None => _ = PeekMut::pop(head),
        }
    }
    (distinct, places)
}

fn prefix(text: &str) -> u64 {
    match text.as_bytes().first_chunk() {
        Some(&bytes) => u64::from_be_bytes(bytes),
        None => text.bytes().zip(0..).fold(0, |prefix, (byte, at)| prefix | u64::from(byte) << (56 - 8 * at)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn merging_matches_sorting(
            lists in prop::collection::vec(prop::collection::btree_set("(abcdefg)?[ab\0é]{0,3}", 0..30), 0..6),
        ) {
            let sorted = Vec::from_iter(lists.iter().map(|list| Strings::sorted(&Vec::from_iter(list)).0));
            let (distinct, places) = Strings::merged(&Vec::from_iter(&sorted));
            prop_assert_eq!((distinct, places.concat()), Strings::sorted(&Vec::from_iter(lists.iter().flatten())));
        }

        #[test]
        fn sorting_matches_a_set(texts in prop::collection::vec("(abcdefg)?[ab\0é]{0,3}", 0..40)) {
            let (distinct, places) = Strings::sorted(&texts);
            let expected: std::collections::BTreeSet<&str> = texts.iter().map(String::as_str).collect();
            prop_assert!(distinct.iter().eq(expected));
            for (text, place) in texts.iter().zip(places) {
                prop_assert_eq!(distinct.get(place), text);
                prop_assert_eq!(distinct.find(text), Some(place));
            }
            prop_assert_eq!(distinct.find("c"), None);
        }
    }
}

//! One document's counts of some numbered things: forms, terms, or places in a list of terms.

/// A document opens with so many tokens, which is about the length of a title.
pub(crate) const OPENING_TOKENS: usize = 10;

/// How one document uses a term.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Uses {
    /// How often.
    pub count: u32,
    /// Whether it is among the document's first ten tokens.
    pub opens: bool,
}

#[derive(Default)]
pub(crate) struct Tally {
    counts: Vec<u32>,
    /// The numbers met so far, in order of first use, with room for one more.
    met: Vec<u32>,
    distinct: usize,
    /// How many of them were met in the opening.
    opened: usize,
}

impl Tally {
    /// For the numbers below `limit`.
    pub fn new(limit: usize) -> Self {
        Self { counts: vec![0; limit], met: vec![0; limit + 1], distinct: 0, opened: 0 }
    }

    /// Makes room for the numbers below `limit`.
    pub fn grow(&mut self, limit: usize) {
        self.counts.resize(limit, 0);
        self.met.resize(limit + 1, 0);
    }

    /// Counts the document's next `numbers`, without a branch, which could not be predicted.
    #[inline(always)]
    pub fn add(&mut self, numbers: &[u32], are_opening: bool) {
        let (counts, met, mut distinct) = (&mut self.counts[..], &mut self.met[..], self.distinct);
        for &number in numbers {
            let count = &mut counts[number as usize];
            met[distinct] = number;
            distinct = distinct.wrapping_add(usize::from(*count == 0));
            *count = count.wrapping_add(1);
        }
        self.distinct = distinct;
        if are_opening {
            self.opened = distinct;
        }
    }

    /// Ends the document, and gives its numbers in order of first use. They must all be taken.
    #[inline]
    pub fn drain(&mut self) -> impl ExactSizeIterator<Item = (u32, Uses)> {
        let Self { counts, met, distinct, opened } = self;
        let opened = std::mem::take(opened);
        met[..std::mem::take(distinct)].iter().enumerate().map(move |(order, &number)| {
            (number, Uses { count: std::mem::take(&mut counts[number as usize]), opens: order < opened })
        })
    }
}

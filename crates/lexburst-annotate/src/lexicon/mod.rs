//! What plain text shows of each word: which words it is used like, and how often it has a capital.

mod clusters;
mod gather;

pub use gather::Unlabelled;

use crate::Result;
use crate::keys::{Keys, key};
use crate::model_file::{Reader, Writer, require};

/// What is known of a word. All is 0 for an unknown one.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry {
    /// Its class among few, more and many.
    pub(crate) clusters: [u16; 3],
    /// From 1 if it never has a capital inside a sentence to 5 if it always has.
    pub(crate) capitals: u16,
}

impl Entry {
    pub(crate) fn is_usually_small(self) -> bool {
        (1..=3).contains(&self.capitals)
    }

    pub(crate) fn is_usually_capitalised(self) -> bool {
        self.capitals > 3
    }
}

/// Words, by [`crate::word::Word::lower`], with their entries.
pub(crate) struct Lexicon {
    words: Keys,
    /// An entry for each word, and then the one for all others.
    entries: Vec<Entry>,
}

impl Lexicon {
    fn new(mut entries: Vec<(u32, Entry)>) -> Self {
        entries.sort_by_key(|&(key, _)| key);
        entries.dedup_by_key(|&mut (key, _)| key);
        let (keys, mut entries): (_, Vec<_>) = entries.into_iter().unzip();
        entries.push(Entry::default());
        Self { words: Keys::new(keys), entries }
    }

    #[inline]
    pub(crate) fn entry(&self, lower: u64) -> Entry {
        self.entries[self.words.place(key(lower))]
    }

    pub(crate) fn has(&self, lower: u64) -> bool {
        self.words.place(key(lower)) < self.words.len()
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        self.words.write(writer);
        let values =
            self.entries.iter().flat_map(|&Entry { clusters: [a, b, c], capitals }| [a, b, c, capitals]);
        writer.numbers(&values.collect::<Vec<_>>());
    }

    pub(crate) fn read(reader: &mut Reader) -> Result<Self> {
        let (words, values) = (Keys::read(reader)?, reader.numbers()?);
        require(values.len() == 4 * (words.len() + 1))?;
        let entry = |&[a, b, c, capitals]: &[u16; 4]| Entry { clusters: [a, b, c], capitals };
        Ok(Self { words, entries: values.as_chunks().0.iter().map(entry).collect() })
    }
}

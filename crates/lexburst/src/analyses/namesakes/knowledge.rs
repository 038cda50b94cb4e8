//! What is known before the user's records are seen, and the file that holds it.

use std::collections::{BTreeMap, BTreeSet};

use lexburst_stats::namesakes::Counts;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::stored::Kind;

const STORED: Kind = Kind { name: "namesakes model", version: 1 };
/// A word in fewer records is saved as if it were in none.
const LEAST_SAVED: u32 = 3;

/// The parts of a record that are compared as bags of words.
pub(super) const BAGS: [&str; 4] = ["title", "abstract", "mesh", "affiliation"];

/// How many records hold each word.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Frequencies {
    pub records: u32,
    pub of_words: BTreeMap<String, u32>,
}

/// This is a stored format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Knowledge {
    pub counts: Counts,
    /// For each of [`BAGS`].
    pub frequencies: [Frequencies; BAGS.len()],
    /// How many first initials each surname is seen with.
    pub initials: BTreeMap<String, u32>,
    /// The records that it was learnt from, on which it must not be scored.
    pub pmids: BTreeSet<String>,
}

impl Knowledge {
    pub fn shipped() -> Result<Self> {
        Self::read(include_bytes!("../../../data/namesakes.model"), "the shipped weights")
    }

    pub fn read(bytes: &[u8], file: &str) -> Result<Self> {
        let knowledge: Self = STORED.read(bytes, file)?;
        let is_sound = |bag: &Frequencies| bag.of_words.values().all(|&records| records <= bag.records);
        let is_whole = knowledge.counts.is_sound() && knowledge.frequencies.iter().all(is_sound);
        is_whole.then_some(knowledge).ok_or_else(|| STORED.damaged(file))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut kept = self.clone();
        kept.frequencies.iter_mut().for_each(|bag| bag.of_words.retain(|_, records| *records >= LEAST_SAVED));
        kept.initials.retain(|_, initials| *initials > 1);
        STORED.write(&kept)
    }
}

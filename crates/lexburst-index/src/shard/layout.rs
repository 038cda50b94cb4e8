//! The sections of a shard, which the builder writes and [`super::Shard`] reads.
//!
//! | Section | Holds |
//! | --- | --- |
//! | `documents` | A [`DocumentRecord`] for each document |
//! | `L.ids` | Packed: for each token, the number of its entry in layer `L` |
//! | `L.written.text`, `L.written.ends` | The entries as written, in order of first use: their UTF-8, and where each ends as a `u64` |
//! | `L.folded.text`, `L.folded.ends` | The distinct folded entries, sorted |
//! | `L.folding` | For each written entry, the number of its folded one as a `u32` |
//! | `uses` | Packed: for each batch of documents, and each form that it has in turn, a list of [`Posting`]s |
//! | `uses.lists`, `uses.batches` | A [`ListEnd`] for each of those lists, and a [`BatchEnd`] for each batch |
//! | `form.counts` | How often each written form is used, as a `u64` |
//! | `pairs` | For each stretch of at least [`FEWEST_PAIRED_TOKENS`], [`PAIR_SLOTS`] `u64`s: the regions that hold two neighbouring forms with that [`pair_slot`] |
//! | `breaks` | Packed: for each token, the bits of its [`lexburst_text::Breaks`] |
//! | `text` | Compressed: the [skeleton](super::skeleton) of each document's text, one after another |
//! | `checkpoints` | A [`Checkpoint`] at least every [`CHECKPOINT_TOKENS`] tokens |
//! | `field.F` | Compressed: for each value of field `F`, a [`ValueHeader`] and then its UTF-8 |
//!
//! `uses`, its lists, `form.counts` and `pairs` only save time, and a shard may lack them. A section that is not
//! listed here is ignored.
//!
//! Every shard has the layer [`FORM`]; in any other, entry 0 is empty and stands for no value. Fields are kept as written and typed when they are used, over
//! all shards at once, so that several shards give the answer of their concatenation.

use bytemuck::{Pod, Zeroable};
use lexburst_text::Tokenizer;
use serde::{Deserialize, Serialize};

use crate::{Layer, Uses};

pub(crate) const DOCUMENTS: &str = "documents";
pub(crate) const USES: &str = "uses";
pub(crate) const USE_LISTS: &str = "uses.lists";
pub(crate) const USE_BATCHES: &str = "uses.batches";
pub(crate) const FORM_COUNTS: &str = "form.counts";
pub(crate) const PAIRS: &str = "pairs";
pub(crate) const BREAKS: &str = "breaks";
pub(crate) const TEXT: &str = "text";
pub(crate) const CHECKPOINTS: &str = "checkpoints";

pub(crate) const FORM: &str = Layer::Form.name();
/// The first three are those of [`lexburst_read::Tokenised::layers`].
pub(crate) const ANNOTATIONS: [Layer; 6] =
    [Layer::Lemma, Layer::Upos, Layer::Xpos, Layer::EntityKind, Layer::Entity, Layer::Phrase];
/// In a layer of spans, the entry of each token but a span's first.
pub(crate) const CONTINUED: &str = "\0";
pub(crate) const ID_FIELD: &str = "id";

pub(crate) const CHECKPOINT_TOKENS: usize = 256;

/// A search skips whole regions, of which 64 make a stretch.
pub(crate) const REGION_TOKENS: u64 = 1 << 16;
pub(crate) const STRETCH_TOKENS: u64 = 64 * REGION_TOKENS;

/// A region fills about a quarter of the slots, so each pair that it lacks rules out the other three.
pub(crate) const PAIR_SLOTS: usize = 1 << 17;
/// A shorter stretch is quickly searched, and its pairs would be much of its size.
pub(crate) const FEWEST_PAIRED_TOKENS: u64 = 8 * REGION_TOKENS;
/// A pair that ends among so many first tokens of a region also counts for the one before, if that
/// is in the same stretch, because a phrase that starts there may reach it.
pub(crate) const PAIR_OVERLAP: usize = 8;

/// A hash of a form that its usual other cases share, by a rule that no version of Unicode changes:
/// ASCII is put in lower case, and a first letter of two bytes (Greek, Cyrillic, accented) left out.
pub(crate) fn pair_key(form: &str) -> u32 {
    let rest = form.strip_prefix(|first: char| first.len_utf8() == 2).unwrap_or(form);
    let hash = |text: &str| xxhash_rust::xxh3::xxh3_64(text.as_bytes()) as u32;
    if rest.bytes().any(|byte| byte.is_ascii_uppercase()) {
        hash(&rest.to_ascii_lowercase())
    } else {
        hash(rest)
    }
}

/// The slot of two neighbouring forms, from the [`pair_key`] of each.
#[inline]
pub(crate) fn pair_slot(first: u32, second: u32) -> usize {
    (first.rotate_left(16) ^ second) as usize % PAIR_SLOTS
}

pub(crate) fn field_section(name: &str) -> String {
    format!("field.{name}")
}

/// The names of a layer's sections.
pub(crate) struct LayerSections {
    pub ids: String,
    pub written: [String; 2],
    pub folded: [String; 2],
    pub folding: String,
}

impl LayerSections {
    pub fn of(layer: &str) -> Self {
        let strings = |list| ["text", "ends"].map(|part| format!("{layer}.{list}.{part}"));
        let (ids, folding) = (format!("{layer}.ids"), format!("{layer}.folding"));
        Self { ids, written: strings("written"), folded: strings("folded"), folding }
    }
}

/// Which of the parts that not every analysis needs an index holds. A saved index holds all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Parts {
    /// The original text.
    pub text: bool,
    /// Where there is punctuation, and where sentences, lines and paragraphs start.
    pub breaks: bool,
}

impl Parts {
    /// Everything.
    pub const ALL: Self = Self { text: true, breaks: true };
}

impl std::ops::BitOr for Parts {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { text: self.text || other.text, breaks: self.breaks || other.breaks }
    }
}

/// What the directory says of the shard as a whole.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Description {
    pub tokenizer: Tokenizer,
    pub parts: Parts,
    pub documents: u32,
    pub tokens: u64,
    /// How many of them their formats gave, and the tokenizer did not cut.
    pub given_tokens: u64,
    pub fields: Vec<String>,
    pub layers: Vec<String>,
}

/// A place in a shard: how many tokens, and how many bytes of the `text` section, come before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Checkpoint {
    pub token: u64,
    pub byte: u64,
}

impl std::ops::Add for Checkpoint {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { token: self.token + other.token, byte: self.byte + other.byte }
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct DocumentRecord {
    pub end: Checkpoint,
    /// XXH3-64 of the text.
    pub text_hash: u64,
}

/// Some uses of a form in a document. From the lowest bit: three bits for one less than their count, one
/// for [`Uses::opens`], and the document's number in its batch. More uses take further postings.
#[derive(Clone, Copy)]
pub(crate) struct Posting(pub u32);

impl Posting {
    pub const MOST_USES: u32 = 8;

    #[inline]
    pub fn new(document: u32, Uses { count, opens }: Uses) -> Self {
        Self(document << 4 | u32::from(opens) << 3 | (count - 1))
    }

    #[inline]
    pub fn document(self) -> u32 {
        self.0 >> 4
    }

    #[inline]
    pub fn uses(self) -> Uses {
        Uses { count: self.0 % Self::MOST_USES + 1, opens: self.0 & 1 << 3 != 0 }
    }
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ListEnd {
    pub form: u32,
    /// How many postings its batch has up to the end of the list.
    pub end: u32,
}

/// How many of each the shard has up to the end of a batch.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct BatchEnd {
    pub documents: u64,
    pub lists: u64,
    pub postings: u64,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, packed)]
pub(crate) struct ValueHeader {
    pub document: u32,
    pub bytes: u32,
    /// 1 for an item of a list, else 0.
    pub in_list: u8,
}

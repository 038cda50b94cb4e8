//! What the analyses of bibliographic records share.

/// A set of numbers for each of many records.
#[derive(Default)]
pub(crate) struct Lists {
    ends: Vec<usize>,
    items: Vec<u32>,
}

impl Lists {
    /// Adds the next record's set, and returns it in order.
    pub fn push_set(&mut self, items: impl IntoIterator<Item = u32>) -> &[u32] {
        let mut set = Vec::from_iter(items);
        set.sort_unstable();
        set.dedup();
        self.items.extend(set);
        self.ends.push(self.items.len());
        self.get(self.ends.len() as u32 - 1)
    }

    #[inline]
    pub fn get(&self, record: u32) -> &[u32] {
        let start = record.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.items[start..self.ends[record as usize]]
    }
}

/// A MeSH heading without its qualifiers, or the star of a major topic.
pub(crate) fn descriptor(heading: &str) -> &str {
    heading.split('/').next().unwrap_or_default().trim_matches(['*', ' '])
}

/// A name in lower case, with single spaces.
pub(crate) fn plain_name(name: &str) -> String {
    Vec::from_iter(name.split_whitespace().map(lexburst_text::fold)).join(" ")
}

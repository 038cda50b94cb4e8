//! What an annotator says of stretches of a document's text.

use std::ops::Range;
use std::sync::Arc;

use crate::Document;

/// Works out a document's annotations.
pub type Annotator = Arc<dyn Fn(&Document) -> Annotations + Send + Sync>;

/// The layers that an annotator can fill.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Annotations {
    pub lemma: Marks,
    pub upos: Marks,
    pub xpos: Marks,
    pub entity_kind: Marks,
    pub entity: Marks,
    pub phrase: Marks,
}

/// Stretches of a text that do not overlap, in order, each with a value.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Marks {
    /// Each stretch, and where its value ends.
    marks: Vec<(Range<u32>, usize)>,
    values: String,
}

impl Marks {
    /// Adds a stretch after all the others.
    pub fn push(&mut self, bytes: Range<usize>, value: &str) {
        self.values.push_str(value);
        self.marks.push((bytes.start as u32..bytes.end as u32, self.values.len()));
    }

    /// For each of some ascending byte offsets, the stretch that holds it and its value.
    pub fn at<'a>(&'a self, offsets: &[u32]) -> impl Iterator<Item = Option<(Range<u32>, &'a str)>> {
        let first = offsets.first().copied().unwrap_or(0);
        let mut next = self.marks.partition_point(|(bytes, _)| bytes.end <= first);
        offsets.iter().map(move |&offset| {
            next += self.marks[next..].iter().take_while(|(bytes, _)| bytes.end <= offset).count();
            let (bytes, end) = self.marks.get(next).filter(|(bytes, _)| bytes.contains(&offset))?;
            let start = next.checked_sub(1).map_or(0, |before| self.marks[before].1);
            Some((bytes.clone(), &self.values[start..*end]))
        })
    }
}

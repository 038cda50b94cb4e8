//! Leaves out the documents that lack a layer which the view counts by.

use super::View;
use crate::wording::counted;
use crate::{Error, Index, Layer, TermRules};

/// A document is looked through this many tokens at a time, and the first look nearly always settles it.
const LOOK: usize = 256;

impl Index {
    /// Whether some of its shards have parts of speech, and others none.
    pub fn is_partly_tagged(&self) -> bool {
        let tagged =
            self.shards.iter().filter(|shard| shard.has_layer(Layer::Upos) || shard.has_layer(Layer::Xpos));
        (1..self.shards.len()).contains(&tagged.count())
    }
}

impl View {
    /// Without this, such documents would hold no terms but still lower every rate.
    pub(super) fn with_annotations(self, rules: &TermRules, notes: &mut Vec<String>) -> Result<Self, Error> {
        let mut view = self;
        if rules.layer != Layer::Form {
            // An annotated document has tags, but need not have any name.
            let witness = if rules.layer.has_spans() { Layer::Upos } else { rules.layer };
            view = view.with_any(&[witness], rules.layer, rules.layer.name(), notes)?;
        }
        if !rules.tags.is_empty() {
            view = view.with_any(&[Layer::Upos, Layer::Xpos], rules.layer, "part-of-speech", notes)?;
        }
        Ok(view)
    }

    fn with_any(
        self,
        layers: &[Layer],
        counted_by: Layer,
        name: &str,
        notes: &mut Vec<String>,
    ) -> Result<Self, Error> {
        let mut readers = Vec::new();
        for shard in &self.index().shards {
            let own = layers
                .iter()
                .filter(|layer| shard.has_layer(**layer) && shard.has_layer(counted_by))
                .map(|layer| shard.ids(*layer));
            readers.push(own.collect::<Result<Vec<_>, _>>()?);
        }
        let mut kept = Vec::new();
        for (document, span) in (0..).zip(self.spans.iter()) {
            let mut has_values = span.length == 0;
            for reader in &mut readers[span.shard as usize] {
                let mut starts = span.tokens().step_by(LOOK);
                while let Some(start) = starts.next().filter(|_| !has_values) {
                    let entries = reader.read(start..span.tokens().end.min(start + LOOK as u64))?;
                    has_values = entries.iter().any(|&entry| entry != 0);
                }
            }
            kept.extend(has_values.then_some(document));
        }
        if let lacking @ 1.. = self.spans.len() - kept.len() {
            notes.push(format!("left out {} with no {name} layer", counted(lacking, "document")));
        }
        Ok(self.subset(&kept))
    }
}

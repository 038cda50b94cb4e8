//! Filters on part-of-speech tags.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use lexburst_text::fold;

use super::Layer;
use crate::shard::Shard;
use crate::{Error, Index, wording};

/// Which entries of a shard's layer of tags are wanted.
pub(crate) struct TagFilter {
    pub layer: Layer,
    pub wanted: Vec<bool>,
}

fn tag_layers(shard: &Shard) -> impl Iterator<Item = Layer> {
    [Layer::Upos, Layer::Xpos, Layer::EntityKind].into_iter().filter(|layer| shard.has_layer(*layer))
}

/// Every part-of-speech tag of a corpus, as it is written.
pub(crate) fn known_tags(index: &Index) -> Result<BTreeSet<String>, Error> {
    let mut known = BTreeSet::new();
    for shard in &index.shards {
        for layer in tag_layers(shard) {
            known.extend(shard.written(layer)?.iter().filter(|tag| !tag.is_empty()).map(str::to_owned));
        }
    }
    Ok(known)
}

/// A tag may be universal or of the corpus's own set, in any case.
pub(crate) fn tag_filters(index: &Index, tags: &[String]) -> Result<Vec<Vec<TagFilter>>, Error> {
    if tags.is_empty() {
        return Ok(Vec::new());
    }
    let wanted: Vec<Cow<str>> = tags.iter().map(|tag| fold(tag.trim())).collect();
    let known = known_tags(index)?;
    if known.is_empty() {
        return Err(Error::NoLayer("part-of-speech"));
    }
    let of_shard = |shard: &Arc<Shard>| {
        let filters = tag_layers(shard).map(|layer| {
            let entries = shard.written(layer)?;
            Ok(TagFilter { layer, wanted: entries.iter().map(|tag| wanted.contains(&fold(tag))).collect() })
        });
        filters.collect::<Result<Vec<TagFilter>, Error>>()
    };
    let filters = index.shards.iter().map(of_shard).collect::<Result<_, _>>()?;
    match tags.iter().zip(&wanted).find(|(_, folded)| !known.iter().any(|tag| fold(tag) == **folded)) {
        Some((tag, _)) => Err(Error::UnknownTag { tag: tag.clone(), near: wording::suggestions(tag, known) }),
        None => Ok(filters),
    }
}

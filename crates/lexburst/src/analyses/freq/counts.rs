//! The terms of a view by rank.

use std::cmp::Reverse;

use lexburst_index::View;
use rayon::prelude::*;

use crate::{Context, Result};

/// A term with its count.
pub(crate) type Counted = (u32, u64);

/// Those that `keep` accepts of the terms that occur or are named: the commonest first, then by text.
pub(crate) fn ranked(
    view: &View,
    keep: impl Fn(u32, u64) -> bool,
    context: &Context,
) -> Result<Vec<Counted>> {
    let mut terms: Vec<Counted> = if view.is_small_for_its_vocabulary() {
        let gather = view.scan(context.progress, Vec::new, |uses, reader, document| {
            reader.occurrences(document, |found| uses.push(found.term))
        });
        let mut uses = gather?.concat();
        uses.sort_unstable();
        uses.chunk_by(u32::eq).map(|same| (same[0], same.len() as u64)).collect()
    } else {
        (0..).zip(view.term_counts(context.progress)?).filter(|&(_, count)| count > 0).collect()
    };
    let is_absent = |named: &&u32| terms.binary_search_by_key(*named, |&(term, _)| term).is_err();
    let absent = Vec::from_iter(view.vocabulary().named().iter().filter(is_absent).map(|&term| (term, 0)));
    terms.extend(absent);
    terms.retain(|&(term, count)| keep(term, count));
    terms.par_sort_unstable_by_key(|&(term, count)| (Reverse(count), term));
    Ok(terms)
}

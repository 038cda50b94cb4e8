//! Each group against the rest, from one count of the corpus.

use lexburst_index::View;
use lexburst_index::wording::thousands;
use lexburst_stats::keyness::{AgainstRest, Side, Test};

use super::compare::{Counted, Keywords, Listing};
use super::figure;
use crate::options::{Grouped, MOST_PANELS};
use crate::{Context, Result};

/// Beyond this many rows, nearly all would say that a small group lacks a rare term.
const MOST_ROWS: usize = 2_000_000;

/// The side of each of `parts` documents or units.
fn sides_with(target: &[u32], parts: usize) -> Vec<Side> {
    let mut sides = vec![Side::Reference; parts];
    target.iter().for_each(|&part| sides[part as usize] = Side::Target);
    sides
}

impl super::Keywords {
    pub(super) fn each_against_the_rest(&self, view: &View, context: &Context) -> Result<Grouped<Keywords>> {
        let field = view.field(self.grouping.by.as_deref().unwrap_or_default())?;
        // A document with an empty list is in no group, but is still among the rest.
        let view = if field.is_list() {
            view.clone()
        } else {
            view.subset(&context.noting(|notes| field.present(notes)))
        };
        let groups = self.grouping.documents(&view, context)?;
        let mut counted = self.count(&view, context)?;
        let rows = groups.groups.len() * counted.names.len();
        counted.is_crowded = rows > MOST_ROWS;
        if counted.is_crowded && self.rows.term.is_empty() && self.rows.top.is_none() {
            context.note(format!(
                "to spare most of {} rows, a term that a group lacks has one only if its q_value is 0.05 or less",
                thousands(rows as u64)
            ));
        }
        if let Some(found) = self.all_at_once(&groups, &counted, context)? {
            return Ok(found);
        }
        context.progress.begin("Testing", Some(rows as u64));
        groups.map(|target| self.test(&counted, &sides_with(&target, view.documents() as usize), context))
    }

    /// The default test's shortcut, where it applies.
    fn all_at_once(
        &self,
        groups: &Grouped<Vec<u32>>,
        counted: &Counted,
        context: &Context,
    ) -> Result<Option<Grouped<Keywords>>> {
        let Counted { view, names, regular, testable, columns, is_crowded } = counted;
        let applies = self.test == Test::Permutation && columns.documents.is_none();
        let Some(targets) = applies.then(|| units_of(groups, counted)).flatten() else { return Ok(None) };
        let named = view.vocabulary().named().iter().map(|&term| view.vocabulary().name(term));
        let named = Vec::from_iter(named);
        // Unless terms are named, all that were counted are common enough to have rows.
        let wanted = |term: usize| !is_crowded || named.contains(&names[term]);
        context.progress.begin("Testing", Some(names.len() as u64));
        let progress = |terms| context.progress.advance(terms as u64);
        let Some(results) = counted.tester(context).each_against_the_rest(&targets, wanted, &progress)?
        else {
            return Ok(None);
        };
        let values = groups.groups.iter().map(|(value, _)| value.clone());
        let results = Grouped {
            field: groups.field.clone(),
            groups: values.zip(results.into_iter().enumerate()).collect(),
        };
        let ranked = results.map(|(group, AgainstRest { terms, comparison })| {
            let listing = Listing {
                names: &Vec::from_iter(terms.iter().map(|&term| names[term])),
                regular: &Vec::from_iter(terms.iter().map(|&term| regular[term])),
                is_crowded: *is_crowded,
                unlisted: names.len() - terms.len(),
            };
            let docs = |n: usize| comparison.findings[n].units.map(|units| units as u64);
            let (mut found, chosen) = self.rank(view, &listing, &comparison, docs);
            if context.wants_figure && group < MOST_PANELS {
                let sides = sides_with(&targets[group], testable.counts.units());
                let drawn = chosen.iter().take(figure::TERMS);
                found.rates = drawn.map(|&n| figure::rates(&testable.counts, terms[n], &sides)).collect();
            }
            Ok(found)
        });
        ranked.map(Some)
    }
}

/// The units of each group, unless one of them also has documents outside it.
fn units_of(groups: &Grouped<Vec<u32>>, counted: &Counted) -> Option<Vec<Vec<u32>>> {
    let units = &counted.columns.units;
    let mut sizes = vec![0; units.count as usize];
    units.of_document.iter().for_each(|&unit| sizes[unit as usize] += 1);
    let whole_units = |documents: &Vec<u32>| {
        let mut own = Vec::from_iter(documents.iter().map(|&document| units.of_document[document as usize]));
        own.sort_unstable();
        own.dedup();
        (own.iter().map(|&unit| sizes[unit as usize]).sum::<usize>() == documents.len()).then_some(own)
    };
    groups.iter().map(whole_units).collect()
}

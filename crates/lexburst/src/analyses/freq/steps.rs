//! `freq` of a corpus in parts.

use std::cmp::Reverse;

use lexburst_index::View;
use lexburst_stats::dispersion::Uses;

use super::{Freq, Row, table};
use crate::options::Grouped;
use crate::partial::{self, Documents, Partial, Reduced, Share};
use crate::{Context, Result, Table};

impl Partial for Freq {
    type Summary = Uses;

    const ORDER: &[&str] = &["count"];

    fn documents(&self) -> Result<Documents> {
        partial::refuse([partial::by(&self.grouping)]).map(|()| Documents::Nothing)
    }

    fn columns(&self, view: &View) -> Result<Table> {
        Ok(table(view, &Grouped::whole(Vec::new())))
    }

    fn summarise(&self, view: &View, context: &Context) -> Result<Vec<(u32, Uses)>> {
        // With each term, its uses in the document that is being read.
        let mut all = vec![(Uses::default(), 0); view.vocabulary().len()];
        let (mut reader, mut met, mut before) = (view.reader(), Vec::new(), 0);
        for document in 0..view.documents() {
            reader.occurrences(document, |found| {
                let (uses, here) = &mut all[found.term as usize];
                uses.add_use(before + u64::from(found.position));
                met.extend((*here == 0).then_some(found.term));
                *here += 1;
            })?;
            let length = view.length(document);
            for term in met.drain(..) {
                let (uses, here) = &mut all[term as usize];
                uses.add_part(std::mem::take(here), length);
            }
            before += u64::from(length);
            context.progress.step(length.into())?;
        }
        all.iter_mut().for_each(|(uses, _)| uses.fold());
        Ok((0..).zip(all.into_iter().map(|(uses, _)| uses)).filter(|(_, uses)| uses.count() > 0).collect())
    }

    fn reduce(&self, mut share: Share<Uses>, context: &Context) -> Result<Reduced> {
        let (terms, view, size) = (share.take_terms(), &share.view, share.size);
        let row = |(term, uses): (u32, Uses)| {
            let (count, spread) = (uses.count(), uses.spread(size.tokens, size.filled as u32));
            Row {
                term,
                count,
                docs: spread.parts,
                documents: size.documents as u32,
                tokens: size.tokens,
                spread,
            }
        };
        let mut rows =
            Vec::from_iter(terms.filter(|(term, uses)| self.rows.shows(view, *term, uses.count())).map(row));
        self.rows.note_without(
            "use",
            rows.iter().filter(|row| row.count > 0).map(|row| row.term),
            view,
            context,
        );
        rows.sort_by_key(|row| Reverse(row.count));
        rows.truncate(self.rows.top.unwrap_or(usize::MAX));
        Ok(Reduced::Rows(table(view, &Grouped::whole(rows))))
    }
}

//! `keywords` of a corpus in parts. Each share tests its terms; the last step gives q-values and ranks.

use lexburst_index::{Condition, View};
use lexburst_stats::keyness::{Comparison, Finding};
use serde::{Deserialize, Serialize};

use super::Keywords;
use super::compare::{Listing, side_by_side};
use crate::options::Grouped;
use crate::partial::{self, Documents, Merge, Partial, Postings, Reduced, Share, Start};
use crate::{Context, Error, Result, Table};

/// A term's result, which only one share has.
#[derive(Default, Serialize, Deserialize)]
struct Tested(Option<Finding>);

impl Merge for Tested {
    fn merge(&mut self, later: Self, _: Start) {
        *self = later;
    }
}

impl Partial for Keywords {
    type Summary = Postings;

    fn documents(&self) -> Result<Documents> {
        let conditions = || self.target.iter().chain(&self.reference);
        let together = "put both corpora in one table, and tell them apart with --target";
        let test = format!("--test {}", self.test);
        partial::refuse([
            partial::by(&self.grouping),
            ("--against", !self.against.is_empty(), together),
            ("--frequencies", self.frequencies.is_some(), together),
            (&test, self.test.needs_positions(), "it needs the place of every word"),
            (
                "a search of the text",
                conditions().any(|one| one.field().is_none()),
                "mark the documents first",
            ),
        ])?;
        Ok(Documents::Fields(conditions().filter_map(Condition::field).collect()))
    }

    fn columns(&self, _: &View) -> Result<Table> {
        Ok(self.table(&Grouped::whole(Vec::new())))
    }

    fn summarise(&self, view: &View, context: &Context) -> Result<Vec<(u32, Postings)>> {
        Postings::of(view, context)
    }

    fn reduce(&self, mut share: Share<Postings>, context: &Context) -> Result<Reduced> {
        drop(share.take_terms());
        let (_, sides) = self.sides(&share.view, context)?.groups.swap_remove(0);
        let (view, sides) = side_by_side(&share.view, &sides);
        let counted = self.count(&view, context)?;
        if counted.columns.documents.is_some() {
            return Err(Error::Unsuitable("to compare just two documents, use one machine".into()));
        }
        let (mut comparison, _) = self.comparison(&counted, &sides, context)?;
        let terms = counted.names.iter().filter_map(|name| view.vocabulary().find(name));
        let findings =
            std::mem::take(&mut comparison.findings).into_iter().map(|finding| Tested(Some(finding)));
        Ok(share.pass_on(terms.zip(findings), comparison))
    }

    fn finish(&self, pieces: &[&[u8]], documents: &View, context: &Context) -> Result<Table> {
        let (mut all, mut comparisons) = Share::<Tested>::of_shares::<Comparison>(pieces, documents)?;
        let findings = all.take_terms().filter_map(|(_, tested)| tested.0).collect();
        let (view, comparison) = (&all.view, Comparison { findings, ..comparisons.swap_remove(0) });
        let (vocabulary, terms) = (view.vocabulary(), 0..comparison.findings.len() as u32);
        let names = Vec::from_iter(terms.clone().map(|term| vocabulary.name(term)));
        let regular = Vec::from_iter(terms.map(|term| !vocabulary.is_only_named(term)));
        let docs = |term: usize| comparison.findings[term].units.map(|units| units as u64);
        let listing = Listing { names: &names, regular: &regular, is_crowded: false, unlisted: 0 };
        let mut found = Grouped::whole(self.rank(view, &listing, &comparison, docs).0);
        self.keep_testable(&mut found, view, context)?;
        self.add_notes(&found, view, context);
        Ok(self.table(&found.map(|found| Ok(found.rows))?))
    }
}

//! `describe` of a corpus in parts.

use std::cmp::Reverse;

use lexburst_index::View;

use super::Describe;
use super::profile::{Profile, Reach};
use crate::options::Grouped;
use crate::partial::{self, Documents, Merge, Partial, Reduced, Share, Start};
use crate::{Context, Result, Table};

impl Merge for Reach {
    fn merge(&mut self, later: Self, start: Start) {
        let first = if self.count == 0 { start.token + later.first } else { self.first };
        *self = Self { count: self.count + later.count, docs: self.docs + later.docs, first };
    }
}

impl Partial for Describe {
    type Summary = Reach;

    fn documents(&self) -> Result<Documents> {
        partial::refuse([partial::by(&self.grouping)]).map(|()| Documents::Sizes)
    }

    fn columns(&self, view: &View) -> Result<Table> {
        Ok(self.tabulate(view, &Grouped { field: None, groups: Vec::new() })?.0)
    }

    fn summarise(&self, view: &View, context: &Context) -> Result<Vec<(u32, Reach)>> {
        Reach::of_each(view, context)
    }

    fn reduce(&self, mut share: Share<Reach>, _: &Context) -> Result<Reduced> {
        let terms = share.take_terms();
        Ok(share.pass_on(terms, ()))
    }

    fn finish(&self, pieces: &[&[u8]], documents: &View, context: &Context) -> Result<Table> {
        let (mut all, _) = Share::<Reach>::of_shares::<()>(pieces, documents)?;
        let mut terms = Vec::from_iter(all.take_terms());
        terms.sort_by_key(|(_, reach)| Reverse(reach.count));
        let profiles = Grouped::whole(Profile::new(&terms, all.lengths, all.text_hashes));
        self.add_notes(&profiles, context);
        Ok(self.tabulate(&all.view, &profiles)?.0)
    }
}

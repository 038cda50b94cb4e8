//! `stopwords` of a corpus in parts.

use lexburst_index::View;
use lexburst_stats::gap::GapSummary;

use super::Stopwords;
use crate::gap_summaries::Summaries;
use crate::options::Grouped;
use crate::partial::{self, Documents, Partial, Reduced, Share};
use crate::{Context, Result, Table};

impl Partial for Stopwords {
    type Summary = GapSummary;

    const ORDER: &[&str] = &["score"];

    fn documents(&self) -> Result<Documents> {
        partial::refuse([partial::by(&self.grouping)]).map(|()| Documents::Nothing)
    }

    fn columns(&self, view: &View) -> Result<Table> {
        Ok(self.table(view, &Grouped::whole(Vec::new())))
    }

    fn summarise(&self, view: &View, context: &Context) -> Result<Summaries> {
        partial::gap_summaries(view, context)
    }

    fn reduce(&self, mut share: Share<GapSummary>, context: &Context) -> Result<Reduced> {
        let (terms, view, tokens, mut rows) =
            (share.take_terms(), &share.view, share.size.tokens, Vec::new());
        let wanted = terms.filter(|(term, summary)| self.may_list(view, *term, summary.count(), tokens));
        self.add_rows(wanted.collect(), tokens, &mut rows, context)?;
        self.rows.note_without(
            "use",
            rows.iter().filter(|row| row.count > 0).map(|row| row.term),
            view,
            context,
        );
        Ok(Reduced::Rows(self.table(view, &Grouped::whole(super::ranked(rows)))))
    }
}

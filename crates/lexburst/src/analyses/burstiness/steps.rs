//! `burstiness` of a corpus in parts.

use lexburst_index::View;
use lexburst_stats::gap::GapSummary;

use super::{Burstiness, Row, ranked};
use crate::gap_summaries::Summaries;
use crate::options::Grouped;
use crate::partial::{self, Documents, Partial, Reduced, Share};
use crate::{Context, Result, Table};

const RANK: &str = "_rank";

impl Partial for Burstiness {
    type Summary = GapSummary;

    const ORDER: &[&str] = &[RANK, "log10_bf"];

    fn documents(&self) -> Result<Documents> {
        partial::refuse([partial::by(&self.grouping)]).map(|()| Documents::Nothing)
    }

    fn columns(&self, view: &View) -> Result<Table> {
        Ok(self.table_with_rank(view, &[]))
    }

    fn summarise(&self, view: &View, context: &Context) -> Result<Summaries> {
        partial::gap_summaries(view, context)
    }

    fn reduce(&self, mut share: Share<GapSummary>, context: &Context) -> Result<Reduced> {
        let (terms, view, mut rows) = (share.take_terms(), &share.view, Vec::new());
        let shown = terms.filter(|(term, summary)| self.rows.shows(view, *term, summary.count())).collect();
        self.add_rows(view, shown, share.size.tokens, &mut rows, context)?;
        self.note_lack_of_uses(view, &rows, context);
        Ok(Reduced::Rows(self.table_with_rank(view, &ranked(rows))))
    }
}

impl Burstiness {
    fn table_with_rank(&self, view: &View, rows: &[Row]) -> Table {
        self.table(view, &Grouped::whole(rows)).real(RANK, |row| row.rank_score).finish()
    }
}

//! `events` of a corpus in parts. Each share looks for events, and passes on only the terms that may have
//! one. The last step is the usual analysis of those, with the other terms' tests counted in its q-values.

use lexburst_index::View;
use lexburst_stats::events::Burst;

use super::chronicle::Chronicle;
use super::detect::Elsewhere;
use super::{Events, Method, tables};
use crate::options::Grouped;
use crate::partial::{self, Documents, Partial, Postings, Reduced, Share};
use crate::{Context, Result, Table};

impl Partial for Events {
    type Summary = Postings;

    fn documents(&self) -> Result<Documents> {
        let method = format!("--method {}", self.method);
        let needs_positions = matches!(self.method, Method::Test(test) if test.needs_positions());
        partial::refuse([
            partial::by(&self.grouping),
            (&method, needs_positions, "it needs the place of every word"),
            (
                &method,
                !self.method.has_p_values(),
                "with no test, nearly every term would reach the last step",
            ),
        ])?;
        Ok(Documents::Fields(self.date.iter().cloned().collect()))
    }

    fn columns(&self, _: &View) -> Result<Table> {
        tables::table(&Grouped { field: None, groups: Vec::new() }, self.method, None)
    }

    fn summarise(&self, view: &View, context: &Context) -> Result<Vec<(u32, Postings)>> {
        Postings::of(view, context)
    }

    fn reduce(&self, mut share: Share<Postings>, context: &Context) -> Result<Reduced> {
        let (all, view) = (share.take_terms(), &share.view);
        let (dates, _, period) = self.dates(view, context)?;
        let dated = dates.in_order(&Vec::from_iter(0..view.documents()));
        let chronicle = Chronicle::new(view, dated, period, &self.rows, context)?;
        let terms = &chronicle.covered.terms;
        let bursts = match chronicle.slots.len() {
            ..2 => vec![Vec::new(); terms.len()],
            _ => self.bursts(&chronicle, context)?,
        };
        // No q-value is below its p-value. The best of the rest goes too, for a note to name.
        let least = |own: &[Burst]| own.iter().filter_map(Burst::p_value).fold(f64::INFINITY, f64::min);
        let limit = bursts.iter().map(|own| least(own)).fold(f64::INFINITY, f64::min).max(self.alpha());
        let (mut is_kept, mut elsewhere) = (vec![false; view.vocabulary().len()], Elsewhere::default());
        for (&term, own) in terms.iter().zip(&bursts) {
            if least(own) <= limit || view.vocabulary().named().contains(&term) {
                is_kept[term as usize] = true;
            } else {
                elsewhere.terms += 1;
                elsewhere.p_values.extend(own.iter().filter_map(Burst::p_value));
            }
        }
        Ok(share.pass_on(all.filter(|&(term, _)| is_kept[term as usize]), elsewhere))
    }

    fn finish(&self, pieces: &[&[u8]], documents: &View, context: &Context) -> Result<Table> {
        let (Share { view, .. }, others) = Share::<Postings>::of_shares::<Elsewhere>(pieces, documents)?;
        let terms = others.iter().map(|other| other.terms).sum();
        let p_values = others.into_iter().flat_map(|other| other.p_values).collect();
        Ok(self.run_beside(&view, &Elsewhere { terms, p_values }, context)?.table)
    }
}

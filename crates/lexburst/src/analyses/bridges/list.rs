//! The B-list: the shared terms, scored and in order.

use lexburst_stats::discovery::{bridge_score, mesh_weight};
use rayon::prelude::*;

use super::{Bridges, Direct, Ranking};
use crate::literature::{Literatures, SemanticTypes, Term};
use crate::{Context, Error, Result};

pub(crate) struct Bridge {
    pub term: Term,
    /// How many records hold it on each side.
    pub records: [usize; 2],
    /// How many of the first side's are on the other too.
    pub shared: usize,
    pub score: f64,
    pub mesh_weight: Option<f64>,
}

impl Bridge {
    pub fn new(term: Term, literatures: &Literatures, direct: &Direct) -> Self {
        let sides = literatures.sides(&term.records);
        // A record that is on both sides would make a bridge of its every word.
        let own = sides.map(|side| side.iter().filter(|&&record| !direct.is_shared(record)).count());
        let score = if direct.is_subject(&term) { 0.0 } else { bridge_score(own, term.termhood) };
        let records = sides.map(<[u32]>::len);
        Self { term, records, shared: records[0] - own[0], score, mesh_weight: None }
    }
}

/// Sorts by score, and then by name.
pub(crate) fn best_first(bridges: &mut [Bridge]) {
    bridges
        .par_sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then_with(|| a.term.name.cmp(&b.term.name)));
}

impl Bridges {
    pub(super) fn list(
        &self,
        literatures: &Literatures,
        direct: &Direct,
        types: Option<&SemanticTypes>,
        context: &Context,
    ) -> Result<Vec<Bridge>> {
        let (by_mesh, lacking) = (self.rank == Some(Ranking::Mesh), literatures.side_without_headings());
        if let Some(side) = lacking {
            let cause = format!("{side} has no subject headings");
            let remedy = "if they are not in `mesh`, see --heading-field";
            if by_mesh {
                return Err(Error::Unsuitable(format!("{cause}, which --rank mesh needs; {remedy}")));
            } else if self.literature.general_headings
                || literatures.has_headings(0..literatures.view.documents())
            {
                context.note(format!("{cause}, so only title terms are listed; {remedy}"));
            }
        }
        let least = self.min_count.unwrap_or(1).max(1);
        let enough = |records: &[u32]| literatures.sides(records).iter().all(|side| side.len() >= least);
        let mut terms = match self.term.is_empty() {
            true => literatures.terms(&enough, context)?,
            false => literatures.named(&self.term, "--term", context),
        };
        terms.retain(|term| types.is_none_or(|types| types.admits(term)));

        context.progress.begin("Scoring terms", Some(terms.len() as u64));
        let scored = terms.into_par_iter().map_init(
            || literatures.common_headings(),
            |common, term| {
                let mut bridge = Bridge::new(term, literatures, direct);
                let mut weight = |term: &Term| {
                    let records = literatures.sides(&term.records).map(<[u32]>::len);
                    (lacking.is_none() && !records.contains(&0))
                        .then(|| mesh_weight(common(term).len(), records))
                };
                bridge.mesh_weight = weight(&bridge.term);
                if by_mesh {
                    // A record on both sides shares all its headings with itself, and would lead the list.
                    let mut own = bridge.term.clone();
                    own.records.retain(|&record| !direct.is_shared(record));
                    bridge.score = weight(&own).unwrap_or(0.0);
                }
                context.progress.step(1)?;
                Ok(bridge)
            },
        );
        let mut bridges: Vec<Bridge> = scored.collect::<Result<_>>()?;
        bridges.retain(|bridge| !by_mesh || bridge.score > 0.0 || !self.term.is_empty());
        if bridges.is_empty() && self.term.is_empty() {
            context.note("the literatures share no term that the options allow");
        }
        best_first(&mut bridges);
        Ok(bridges)
    }
}

//! One comparison, from its documents to its rows.

use std::collections::HashSet;

use lexburst_index::wording::thousands;
use lexburst_index::{Units, View};
use lexburst_stats::counts::UnitCounts;
use lexburst_stats::fdr::q_values_among;
use lexburst_stats::keyness::{Comparison, Effect, Side, Test, Tester, chunk_length};

use super::figure::{self, Rates};
use super::sides::{self, Sides};
use crate::unit_counts::{Covered, Testable, unit_lengths};
use crate::{Context, Result};

/// The level at which notes speak of keywords.
const USUAL_LEVEL: f64 = 0.05;

/// A row of the result. Pairs are target, then reference.
pub(super) struct Keyword {
    pub term: String,
    pub counts: [Option<f64>; 2],
    pub per_million: [Option<f64>; 2],
    pub docs: [Option<u64>; 2],
    pub effect: Effect,
    pub g2: f64,
    pub p_value: f64,
    pub q_value: f64,
    pub shape: Option<f64>,
}

/// The result of one comparison.
pub(super) struct Keywords {
    pub rows: Vec<Keyword>,
    /// For the first rows, if there is to be a figure.
    pub rates: Vec<Rates>,
    /// A list has none.
    pub units: [usize; 2],
    pub floor: f64,
    pub tested: usize,
    pub discoveries: usize,
    /// Whether the units are too few for one keyword to stand out alone.
    pub starved: bool,
}

/// The terms of a view, ready for any division of its documents into sides.
pub(super) struct Counted<'a> {
    pub view: &'a View,
    pub names: Vec<&'a str>,
    /// For each of them, whether it would be a term if none were named.
    pub regular: Vec<bool>,
    pub testable: Testable,
    pub columns: Columns,
    /// Whether a term that the target lacks gets a row only if that is significant.
    pub is_crowded: bool,
}

/// The terms of a comparison's findings.
pub(super) struct Listing<'a> {
    pub names: &'a [&'a str],
    /// As in [`Counted`].
    pub regular: &'a [bool],
    pub is_crowded: bool,
    /// How many more were tested, and have a p-value of 1.
    pub unlisted: usize,
}

impl Counted<'_> {
    pub fn listing(&self) -> Listing<'_> {
        Listing { names: &self.names, regular: &self.regular, is_crowded: self.is_crowded, unlisted: 0 }
    }

    pub fn tester(&self, context: &Context) -> Tester<'_> {
        let tester = self.testable.tester(context);
        if self.columns.of_chunk.is_some() { tester.of_chunks() } else { tester }
    }
}

/// What the columns of the tested table are: units, or chunks of them.
pub(super) struct Columns {
    pub units: Units,
    /// The unit of each chunk.
    of_chunk: Option<Vec<u32>>,
    /// The table of documents, where `target_docs` counts those and the tested columns are not they.
    pub documents: Option<UnitCounts>,
}

/// The view of the target and then the reference, and the side of each of its documents.
pub(super) fn side_by_side(view: &View, [target, reference]: &Sides) -> (View, Vec<Side>) {
    let mut sides = vec![Side::Target; target.len()];
    sides.resize(target.len() + reference.len(), Side::Reference);
    (view.subset(&[target.as_slice(), reference].concat()), sides)
}

impl super::Keywords {
    pub(super) fn compare(&self, view: &View, sides: &Sides, context: &Context) -> Result<Keywords> {
        let (view, sides) = side_by_side(view, sides);
        let counted = self.count(&view, context)?;
        context.progress.begin("Testing", Some(counted.names.len() as u64));
        self.test(&counted, &sides, context)
    }

    pub(super) fn count<'a>(&self, view: &'a View, context: &Context) -> Result<Counted<'a>> {
        let keep = |term, count| self.rows.covers(view, term, count) || self.rows.shows(view, term, count);
        let covered = Covered::count(view, keep, context)?;
        let (names, (counts, columns)) = (covered.names(view), self.columns(&covered, view, false, context)?);
        let positions =
            self.test.needs_positions().then(|| covered.positions(view, &columns.units)).transpose()?;
        let testable = Testable::new(counts, &names, positions);
        let regular = covered.terms.iter().map(|&term| !view.vocabulary().is_only_named(term)).collect();
        Ok(Counted { view, names, regular, testable, columns, is_crowded: false })
    }

    /// The table to test. Its columns are units, or chunks where each side that has texts has only one.
    pub(super) fn columns(
        &self,
        covered: &Covered,
        view: &View,
        has_list: bool,
        context: &Context,
    ) -> Result<(UnitCounts, Columns)> {
        let units = view.units()?;
        let lengths: Vec<u64> = unit_lengths(view, &units).into_iter().filter(|&length| length > 0).collect();
        let may_cut = self.test == Test::Permutation && view.unit_field().is_none() && view.has_positions();
        let (shortest, sides, scope) = match (&lengths[..], has_list) {
            (&[one], true) if may_cut => (one, "against a list", "this text, not its author or kind"),
            (&[one, other], false) if may_cut => {
                (one.min(other), "a side", "these two texts, not their authors or kinds")
            }
            _ => {
                let counts_segments = view.is_segmented() && view.unit_field().is_none();
                let documents = counts_segments.then(|| covered.by_document(view));
                return Ok((covered.by_unit(view, &units), Columns { units, of_chunk: None, documents }));
            }
        };
        let size = chunk_length(shortest);
        // Each group has its own size, and one note serves them all.
        let chunks = match self.grouping.by {
            Some(_) => "chunks".into(),
            None => format!("chunks of about {} tokens", thousands(size)),
        };
        context.note(format!(
            "with one document {sides}, {chunks} were the units: the result describes {scope}"
        ));
        let (counts, of_chunk) = covered.by_chunk(view, &units, size)?;
        Ok((counts, Columns { units, of_chunk: Some(of_chunk), documents: Some(covered.by_document(view)) }))
    }

    /// Tests every term. Also gives the side of each column of the tested table.
    pub(super) fn comparison(
        &self,
        counted: &Counted,
        of_documents: &[Side],
        context: &Context,
    ) -> Result<(Comparison, Vec<Side>)> {
        let mut sides = sides::of_units(counted.view, of_documents, &counted.columns.units)?;
        if let Some(of_chunk) = &counted.columns.of_chunk {
            sides = of_chunk.iter().map(|&unit| sides[unit as usize]).collect();
        }
        let progress = |terms| context.progress.advance(terms as u64);
        Ok((counted.tester(context).compare(&sides, self.test, &progress)?, sides))
    }

    pub(super) fn test(
        &self,
        counted: &Counted,
        of_documents: &[Side],
        context: &Context,
    ) -> Result<Keywords> {
        let (comparison, sides) = self.comparison(counted, of_documents, context)?;
        let (parts, sides) = match &counted.columns.documents {
            Some(documents) => (documents, of_documents),
            None => (&counted.testable.counts, sides.as_slice()),
        };
        Ok(self.rows_of(counted, &comparison, parts, sides, context))
    }

    /// Ranks the findings. `parts` are the documents or units that rows count, each on its side.
    pub(super) fn rows_of(
        &self,
        counted: &Counted,
        comparison: &Comparison,
        parts: &UnitCounts,
        sides: &[Side],
        context: &Context,
    ) -> Keywords {
        let docs = |n: usize| {
            if counted.columns.documents.is_none() {
                return comparison.findings[n].units.map(|units| units as u64);
            }
            let on = |side| parts.term(n).iter().filter(|&(part, _)| sides[part] == side).count() as u64;
            [Side::Target, Side::Reference].map(on)
        };
        let (found, chosen) = self.rank(counted.view, &counted.listing(), comparison, docs);
        let drawn = chosen.iter().take(if context.wants_figure { figure::TERMS } else { 0 });
        Keywords { rates: drawn.map(|&n| figure::rates(parts, n, sides)).collect(), ..found }
    }

    /// The result without its figure, and which of the findings have rows.
    pub(super) fn rank(
        &self,
        view: &View,
        &Listing { names, regular, is_crowded, unlisted }: &Listing,
        comparison: &Comparison,
        docs: impl Fn(usize) -> [u64; 2],
    ) -> (Keywords, Vec<usize>) {
        let findings = &comparison.findings;
        let total = |n: usize| (findings[n].counts[0] + findings[n].counts[1]) as u64;
        let covered = |n: usize| regular[n] && total(n) >= self.rows.min_count.max(1);
        let vocabulary = view.vocabulary();
        let named: HashSet<&str> = vocabulary.named().iter().map(|&term| vocabulary.name(term)).collect();
        let family: Vec<f64> =
            (0..findings.len()).map(|n| if covered(n) { findings[n].p_value() } else { f64::NAN }).collect();
        let tested = family.iter().filter(|p| !p.is_nan()).count() + unlisted;
        let family_q = q_values_among(&family, tested);
        let is_idle = |n: usize| is_crowded && findings[n].counts[0] == 0.0 && family_q[n] > USUAL_LEVEL;
        let shown =
            |&n: &usize| if named.is_empty() { covered(n) && !is_idle(n) } else { named.contains(names[n]) };
        // A term that is only named is judged as if it alone joined the others.
        let q_value = |n: usize| {
            if covered(n) {
                family_q[n]
            } else {
                q_values_among(&[&[findings[n].p_value()], &family[..]].concat(), tested + 1)[0]
            }
        };
        let ranking = comparison.ranking(|a, b| names[a].cmp(names[b]));
        let chosen: Vec<usize> =
            ranking.into_iter().filter(shown).take(self.rows.top.unwrap_or(usize::MAX)).collect();

        let row = |&n: &usize| {
            let finding = &findings[n];
            let absent = finding.counts == [0.0; 2];
            Keyword {
                term: names[n].to_owned(),
                counts: finding.counts.map(Some),
                per_million: [0, 1].map(|side| Some(1e6 * finding.counts[side] / comparison.tokens[side])),
                docs: docs(n).map(Some),
                effect: if absent { Effect { log_ratio: f64::NAN, interval: None } } else { finding.effect },
                g2: if absent { f64::NAN } else { finding.g2 },
                p_value: finding.p_value(),
                q_value: q_value(n),
                shape: finding.shape,
            }
        };
        let found = Keywords {
            rows: chosen.iter().map(row).collect(),
            rates: Vec::new(),
            units: comparison.units,
            floor: comparison.floor,
            tested,
            discoveries: family_q.iter().filter(|&&q| q <= USUAL_LEVEL).count(),
            starved: comparison.floor * tested.max(1) as f64 > USUAL_LEVEL * (1.0 + 1e-12),
        };
        (found, chosen)
    }
}

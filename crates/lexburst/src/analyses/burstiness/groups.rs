//! The gap model with `--by`: each group's fit, and how far it stands from the others.

use lexburst_index::View;
use lexburst_stats::fdr;
use lexburst_stats::gap::groups::{Contrast, Design, Influence, Member, MemberFit, Pool, Scatter, Spread};
use lexburst_stats::gap::{self, GapSummary};

use super::{Burstiness, Row};
use crate::grouped_text::{Census, GroupedText, Held, Holder, by_group};
use crate::options::Grouped;
use crate::{Context, Result};

/// A row's burstiness against that of the other groups that hold its term.
#[derive(Clone, Copy, Default)]
pub(super) struct Difference {
    pub value: Option<f64>,
    pub contrast: Option<Contrast>,
    pub q_value: Option<f64>,
}

/// What the fits of all terms share.
struct Fitting<'a> {
    options: &'a Burstiness,
    view: &'a View,
    text: GroupedText,
    /// For each place of the text, its unit and that unit's length within its group.
    units: Vec<(u32, u64)>,
    /// For each group, the sum of the squares of its units' lengths.
    squared_lengths: Vec<f64>,
    /// False if groups overlap.
    are_compared: bool,
    is_testable: bool,
    spread: Option<Spread>,
}

/// The rows of all the groups, in no order. Each group's documents are left in order of unit.
pub(super) fn rows(
    options: &Burstiness,
    view: &View,
    groups: &mut Grouped<Vec<u32>>,
    context: &Context,
) -> Result<Vec<Row>> {
    let mut fitting = Fitting::new(options, view, groups)?;
    let mut terms = fitting.text.census(context)?;
    if !fitting.are_compared {
        context
            .note("some documents are in several groups, so each group is fitted alone and none is compared");
    } else if !fitting.is_testable && groups.groups.len() > 1 {
        context.note("each group is a single document or unit, so no difference can be tested");
    }
    if fitting.are_compared && !options.no_pooling {
        fitting.spread = Some(fitting.learn(&terms, context)?);
    }
    // Every test bears on `q_value`, whether its row is shown or not.
    terms.retain(|&Census { term, groups, most, .. }| {
        options.rows.shows(view, term, most)
            || (fitting.is_testable && groups > 1 && options.rows.covers(view, term, most))
    });
    let fit = |term, holders: &[Holder]| fitting.fit(term, holders);
    let mut rows = fitting.text.map_terms("Fitting", &terms, options.rows.min_count.max(1), context, fit)?;
    add_q_values(&mut rows, |row| options.rows.covers(view, row.term, row.count));
    rows.retain(|row| options.rows.shows(view, row.term, row.count));
    Ok(rows)
}

impl<'a> Fitting<'a> {
    fn new(options: &'a Burstiness, view: &'a View, groups: &mut Grouped<Vec<u32>>) -> Result<Self> {
        let unit_of_document = view.units()?.of_document;
        let unit = |document: &u32| unit_of_document[*document as usize];
        let (mut units, mut squared_lengths, mut has_several_units) = (Vec::new(), Vec::new(), false);
        for (_, documents) in &mut groups.groups {
            documents.sort_by_key(unit);
            let mut squares = 0.0;
            for own in documents.chunk_by(|a, b| unit(a) == unit(b)) {
                let tokens: u64 = own.iter().map(|&document| u64::from(view.length(document))).sum();
                units.extend(own.iter().map(|document| (unit(document), tokens)));
                squares += (tokens as f64).powi(2);
                has_several_units |= own.len() < documents.len();
            }
            squared_lengths.push(squares);
        }
        let mut is_taken = vec![false; view.documents() as usize];
        let are_compared = !groups
            .iter()
            .flatten()
            .any(|&document| std::mem::replace(&mut is_taken[document as usize], true));
        let is_testable = are_compared && groups.groups.len() > 1 && has_several_units;
        let text = GroupedText::new(view, groups.iter());
        Ok(Self { options, view, text, units, squared_lengths, are_compared, is_testable, spread: None })
    }

    /// Learns from the whole vocabulary, whatever rows are asked for.
    fn learn(&self, terms: &[Census], context: &Context) -> Result<Spread> {
        let size = |census: &Census| match self.view.vocabulary().is_only_named(census.term) {
            true => (0, 0),
            false => (census.count, census.groups as usize),
        };
        let sample = Spread::sample(&Vec::from_iter(terms.iter().map(size)));
        let teachers = Vec::from_iter(sample.keys().map(|&term| terms[term]));
        let lessons =
            self.text.map_terms("Pooling the groups", &teachers, u64::MAX, context, |term, holders| {
                let held = Vec::from_iter(by_group(holders));
                self.pool(&held).lessons(&sample[&(term as usize)])
            })?;
        Ok(Spread::learn(&lessons))
    }

    fn pool<'b>(&self, held: &'b [Held]) -> Pool<'b> {
        let member =
            |(group, _, summary): &'b Held| Member { summary, tokens: self.text.tokens[*group as usize] };
        Pool::new(held.iter().map(member).collect(), self.options.prior)
    }

    /// The holders in each unit of one group, with the unit's length.
    fn by_unit<'b>(&self, holders: &'b [Holder<'b>]) -> impl Iterator<Item = (&'b [Holder<'b>], u64)> {
        let unit = |holder: &Holder| self.units[holder.place as usize];
        holders.chunk_by(move |a, b| unit(a).0 == unit(b).0).map(move |own| (own, unit(&own[0]).1))
    }

    fn design(&self, pool: &Pool, held: &[Held]) -> Design {
        let influence = Influence::of(pool);
        let scatter = |(group, holders, _): &Held| {
            let mut scatter = Scatter::default();
            for (own, tokens) in self.by_unit(holders) {
                let pulls = own.iter().map(|holder| influence.pull(holder.positions, holder.length));
                scatter.add(pulls.sum(), tokens);
            }
            (scatter, self.squared_lengths[*group as usize])
        };
        Design::new(pool, &influence, held.iter().map(scatter))
    }

    /// The rows of a term that are shown or tested.
    fn fit(&self, term: u32, holders: &[Holder]) -> Vec<Row> {
        let Self { options, view, .. } = *self;
        let held = Vec::from_iter(by_group(holders));
        let pool = self.pool(&held);
        let design = (self.is_testable && held.len() > 1).then(|| self.design(&pool, &held));
        let wanted = |member: usize| {
            let count = held[member].2.count();
            let is_tested = design.as_ref().is_some_and(|design| design.freedom(member) > 0);
            options.rows.shows(view, term, count) || (is_tested && options.rows.covers(view, term, count))
        };
        let fits = if self.are_compared && (0..held.len()).any(wanted) {
            pool.fit(self.spread.as_ref(), wanted)
        } else {
            let alone = |Member { summary, tokens }| {
                gap::fit(summary, tokens, options.prior).map(|fit| MemberFit { fit, others: None })
            };
            (0..held.len()).map(|member| wanted(member).then(|| alone(pool.members()[member]))?).collect()
        };
        let row = |(member, fit): (usize, Option<MemberFit>)| {
            let (MemberFit { fit, others }, (group, holders, summary)) = (fit?, &held[member]);
            let contrast = design
                .as_ref()
                .zip(others)
                .and_then(|(design, others)| design.contrast(member, &fit, &others));
            let value = others.map(|others| fit.burstiness - others.mean);
            Some(Row {
                group: *group,
                units: Some(self.by_unit(holders).count() as u64),
                difference: Difference { value, contrast, q_value: None },
                ..Row::new(view, term, summary, Some(fit), pool.members()[member].tokens)
            })
        };
        let mut rows = Vec::from_iter(fits.into_iter().enumerate().filter_map(row));
        if view.vocabulary().named().contains(&term) {
            let groups = 0..self.text.tokens.len() as u32;
            let lacking = groups.filter(|group| held.binary_search_by_key(group, |held| held.0).is_err());
            let absent = || Row::new(view, term, &GapSummary::default(), None, 0);
            rows.extend(lacking.map(|group| Row { group, units: Some(0), ..absent() }));
        }
        rows
    }
}

/// Controls the false discovery rate over the rows that are `covered`, by weighted p-values. Any other
/// row, which is there only for being named, gets the value that its rank among those would give it.
fn add_q_values(rows: &mut [Row], covered: impl Fn(&Row) -> bool) {
    let tests =
        Vec::from_iter(rows.iter().filter(|row| covered(row)).filter_map(|row| row.difference.contrast));
    let mean_weight = tests.iter().map(|test| test.weight).sum::<f64>() / tests.len() as f64;
    let weighted =
        |test: &Contrast| test.p_value * if tests.is_empty() { 1.0 } else { mean_weight / test.weight };
    let mut p_values = Vec::from_iter(tests.iter().map(weighted));
    p_values.sort_unstable_by(f64::total_cmp);
    let q_values = fdr::q_values(&p_values);
    for row in rows {
        let Some(p_value) = row.difference.contrast.as_ref().map(weighted) else { continue };
        let smaller = p_values.partition_point(|&other| other < p_value);
        let inserted = p_value * (p_values.len() + 1) as f64 / (smaller + 1) as f64;
        let next = q_values.get(smaller).copied().unwrap_or(1.0);
        row.difference.q_value = Some(if covered(row) { next } else { next.min(inserted) });
    }
}

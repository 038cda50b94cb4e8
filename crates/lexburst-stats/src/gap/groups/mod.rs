//! The gap model for groups of documents, each of which borrows strength from the others.
//!
//! A [`Pool`] holds one term's summary in each group that has it. A [`Spread`], learnt from the pools of
//! a whole vocabulary, says how far groups stray from one another, and a [`Contrast`] how surely one
//! does. `docs/methods/groups.md` gives the model and the method.

mod contrast;
mod normal;
mod spread;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

pub use contrast::{Contrast, Design, Influence, Scatter};
pub(super) use normal::Normals;
use rayon::prelude::*;
pub use spread::{Lesson, Spread};

use super::posterior::Fitter;
use super::{GapFit, GapSummary, Prior, fit};

/// A group with less than one part in this many of a term's uses and text is too small to be worth
/// taking out of the pool that it is compared with.
const NEGLIGIBLE: u64 = 10;
/// Fewer uses than this say next to nothing by themselves.
const LEAST_COUNT: u64 = 5;
/// From this many uses, a group's fit owes little to its prior.
const AMPLE_COUNT: u64 = 30;
/// A normal prior would drag a true exception back among the rest. So it is widened, where need be, until
/// the group's own fit lies no more standard deviations than this from its centre.
const FARTHEST: f64 = 2.0;

/// A term in one group that holds it.
#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    /// Its gaps there. It occurs at least once.
    pub summary: &'a GapSummary,
    /// The size of the group.
    pub tokens: u64,
}

/// A term in all the groups that hold it, which share no document.
#[derive(Debug)]
pub struct Pool<'a> {
    members: Vec<Member<'a>>,
    prior: Prior,
    count: u64,
    tokens: u64,
    whole: OnceLock<Pooled>,
}

/// A posterior mean and variance of burstiness.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// The variance, as if gaps were independent.
    pub variance: f64,
}

/// A term's fit in one group.
#[derive(Clone, Copy, Debug)]
pub struct MemberFit {
    /// Its posterior. `log10_bf` is always the evidence of the group's own text.
    pub fit: GapFit,
    /// Its mean burstiness in the other groups that use it enough to have a say, weighted by their counts.
    pub others: Option<Estimate>,
}

/// A posterior, in the coordinates in which groups deviate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Location {
    pub place: Normals,
    pub burstiness: Estimate,
    pub log10_bf: f64,
}

/// The posterior of a term in several groups taken as one corpus.
#[derive(Clone, Copy, Debug)]
struct Pooled {
    burstiness: Estimate,
    place: Normals,
    /// The variance of one more group about these, in units of the variance between groups. It
    /// exceeds 1 because a few groups are themselves astray.
    reach: f64,
}

impl<'a> Pool<'a> {
    /// Nothing is fitted until it is asked for.
    pub fn new(members: Vec<Member<'a>>, prior: Prior) -> Self {
        let count = members.iter().map(|member| member.summary.count()).sum();
        let tokens = members.iter().map(|member| member.tokens).sum();
        Self { members, prior, count, tokens, whole: OnceLock::new() }
    }

    /// The groups that hold the term.
    pub fn members(&self) -> &[Member<'a>] {
        &self.members
    }

    /// The fit of each member that is `wanted`: alone, or borrowing strength if a `spread` is given.
    pub fn fit(
        &self,
        spread: Option<&Spread>,
        wanted: impl Fn(usize) -> bool + Sync,
    ) -> Vec<Option<MemberFit>> {
        let count = |member: usize| self.members[member].summary.count();
        let fit_member = |member: usize| {
            if count(member) < LEAST_COUNT && !wanted(member) {
                return None;
            }
            let Member { summary, tokens } = self.members[member];
            let others = self.others(member);
            let fit = match others.zip(spread) {
                Some((others, spread)) => self.borrow(member, &others, spread),
                None => fit(summary, tokens, self.prior)?,
            };
            Some((fit, others))
        };
        let fits: Vec<_> = (0..self.members.len()).into_par_iter().map(fit_member).collect();

        // Groups that differ in rate look bursty when pooled, so the others' burstiness is the mean of
        // their own. The errors of small groups all lean towards the prior, and so do not cancel.
        let say = |member: usize| match fits[member] {
            Some((fit, _)) if count(member) >= LEAST_COUNT => {
                let weight = count(member) as f64;
                let error = weight * fit.burstiness_sd;
                let (shared, own) = if count(member) < AMPLE_COUNT { (error, 0.0) } else { (0.0, error) };
                [weight, weight * fit.burstiness, shared, own * own]
            }
            _ => [0.0; 4],
        };
        let all =
            (0..fits.len()).map(say).fold([0.0; 4], |sum, say| std::array::from_fn(|n| sum[n] + say[n]));
        let average = |member: usize, pooled: Estimate| {
            let [weight, sum, shared, own] = std::array::from_fn(|n| all[n] - say(member)[n]);
            (weight > 0.0).then(|| Estimate {
                mean: sum / weight,
                variance: pooled.variance.max((shared * shared + own) / (weight * weight)),
            })
        };
        let compared = |member: usize| {
            let (fit, others) = fits[member].filter(|_| wanted(member))?;
            Some(MemberFit { fit, others: others.and_then(|others| average(member, others.burstiness)) })
        };
        (0..fits.len()).map(compared).collect()
    }

    /// The posterior of the members other than this one, if there are any.
    fn others(&self, member: usize) -> Option<Pooled> {
        let Member { summary, tokens } = self.members[member];
        let is_negligible = NEGLIGIBLE * summary.count() < self.count && NEGLIGIBLE * tokens < self.tokens;
        (self.members.len() > 1).then(|| if is_negligible { self.whole() } else { self.pooled(Some(member)) })
    }

    /// A member's posterior, with a prior that is centred on the `others`.
    fn borrow(&self, member: usize, others: &Pooled, spread: &Spread) -> GapFit {
        let Member { summary, tokens } = self.members[member];
        let mut fitter = Fitter::default();
        let alone = fitter.locate(summary, tokens, self.prior, None);
        let mut prior = others.prior_of_another(spread.variances(self.count));
        for (axis, variance) in prior.variances.iter_mut().enumerate() {
            let deviation = alone.place.means[axis] - prior.means[axis];
            *variance = variance.max((deviation / FARTHEST).powi(2) - alone.place.variances[axis]);
        }
        let borrowed = GapFit { log10_bf: alone.log10_bf, ..fitter.fit_under(summary, tokens, prior) };
        // A text without bursts is vague along every axis, and so conflicts only in burstiness itself.
        let variance = alone.burstiness.variance + borrowed.burstiness_sd.powi(2);
        let is_exception = (borrowed.burstiness - alone.burstiness.mean).abs() > FARTHEST * variance.sqrt();
        is_exception.then(|| fit(summary, tokens, self.prior)).flatten().unwrap_or(borrowed)
    }

    fn whole(&self) -> Pooled {
        *self.whole.get_or_init(|| self.pooled(None))
    }

    fn all_but(&self, left_out: Option<usize>) -> impl Iterator<Item = &Member<'a>> {
        self.members.iter().enumerate().filter(move |(index, _)| Some(*index) != left_out).map(|(_, m)| m)
    }

    fn merged(&self, left_out: Option<usize>) -> (GapSummary, u64) {
        let mut merged = GapSummary::default();
        self.all_but(left_out).for_each(|member| merged.merge(member.summary));
        (merged, self.all_but(left_out).map(|member| member.tokens).sum())
    }

    fn pooled(&self, left_out: Option<usize>) -> Pooled {
        let (summary, tokens) = self.merged(left_out);
        let Location { place, burstiness, .. } = Fitter::default().locate(&summary, tokens, self.prior, None);
        let squares: f64 = self.all_but(left_out).map(|member| (member.summary.count() as f64).powi(2)).sum();
        let reach = 1.0 + squares / (summary.count() as f64).powi(2);
        Pooled { burstiness, place, reach }
    }
}

impl Pooled {
    /// What these groups say of one more, given the variances `between` groups.
    fn prior_of_another(&self, between: [f64; 3]) -> Normals {
        let variances = std::array::from_fn(|axis| self.place.variances[axis] + self.reach * between[axis]);
        Normals { variances, ..self.place }
    }
}

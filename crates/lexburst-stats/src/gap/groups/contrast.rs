//! How surely a group differs from the others, given that documents differ within a group too.
//!
//! The model takes gaps to be independent. Each gap and tail pulls the pooled burstiness one way or the
//! other, and where those of one unit pull together, the posterior variance is too small by the ratio of
//! the units' squared pulls to the gaps' squared pulls: a sandwich estimate of the design effect.

use super::{Estimate, Pool};
use crate::gap::{GapFit, GapLikelihood};
use crate::tails::ln_t_upper;

/// About the precision of the priors, which stands in where the data say nothing of a coordinate.
const PRIOR_PRECISION: f64 = 0.3;
/// A gap longer than this many times `1 / l1` is not of the model's making. It must show in the units'
/// variance alone, and not also in the model's, where the two would cancel.
const LONGEST_EXPECTED: f64 = 6.0;
/// More degrees of freedom than this add little to a test's power.
const AMPLE_FREEDOM: u64 = 30;

/// The pull of each event on a term's pooled burstiness, to first order and up to a constant factor.
#[derive(Clone, Copy, Debug)]
pub struct Influence {
    p: f64,
    l1: f64,
    difference: f64,
    /// The change in burstiness for a unit of score in each coordinate.
    weights: [f64; 3],
}

/// The pulls of the units that hold a term in one group.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scatter {
    /// How many units those are.
    units: u64,
    /// The sums of their pulls, of those squared, and of those times the units' lengths.
    sums: [f64; 3],
}

/// A group's burstiness against that of the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contrast {
    /// The standard deviation of the difference.
    pub sd: f64,
    /// The two-sided chance of so large a difference between like groups.
    pub p_value: f64,
    /// Its claim on the false discovery rate. A test on a few units could hardly ever succeed, and gets little.
    pub weight: f64,
}

impl Influence {
    /// The influence on the members of `pool` taken as one corpus.
    pub fn of(pool: &Pool) -> Self {
        let [logit_of_p, ln_l1, logit_of_difference] = pool.whole().place.means;
        let logistic = |logit: f64| 1.0 / (1.0 + (-logit).exp());
        let (p, l1, difference) = (logistic(logit_of_p), ln_l1.exp(), logistic(logit_of_difference));
        let unweighted = Self { p, l1, difference, weights: [0.0; 3] };

        let (summary, tokens) = pool.merged(None);
        let mut information = [[0.0; 3]; 3];
        (0..3).for_each(|axis| information[axis][axis] = PRIOR_PRECISION);
        unweighted.for_each_score(&GapLikelihood::new(&summary, tokens), |score, count| {
            for (row, factor) in information.iter_mut().zip(score) {
                row.iter_mut().zip(score).for_each(|(sum, other)| *sum += count * factor * other);
            }
        });
        let (share, strength) = (difference / (l1 + difference), (difference / l1).ln_1p());
        let by_rates = (1.0 - share) * strength + 1.0;
        Self { weights: solve(information, [-p * strength, -by_rates, by_rates]), ..unweighted }
    }

    /// The pull of a document of `length` tokens with the term at `positions`, which are at least one.
    /// Every token has a pull too, the same for all, which is left out: it cannot set a unit apart from
    /// the rest of its group.
    pub fn pull(&self, positions: &[u32], length: u32) -> f64 {
        let first_use = self.weights[1];
        let gaps = positions.windows(2).map(|pair| self.gap_score((pair[1] - pair[0]).into()));
        let tail = self.tail_score((length - positions[positions.len() - 1]).into());
        first_use + gaps.chain([tail]).map(|score| dot(self.weights, score)).sum::<f64>()
    }

    fn gap_score(&self, length: f64) -> [f64; 3] {
        let Self { p, l1, difference, .. } = *self;
        let l2 = l1 + difference;
        let fast = (1.0 - p) * l2 * (-difference * length).exp();
        let burst = fast / (fast + p * l1);
        [1.0 - burst - p, 1.0 - burst * difference / l2, burst * difference * (1.0 / l2 - length)]
    }

    fn tail_score(&self, length: f64) -> [f64; 3] {
        let fast = (1.0 - self.p) * (-self.difference * length).exp();
        let burst = fast / (fast + self.p);
        [1.0 - burst - self.p, 0.0, -burst * self.difference * length]
    }

    /// Visits the whole scores of the independent events, each with its count.
    fn for_each_score(&self, likelihood: &GapLikelihood, mut visit: impl FnMut([f64; 3], f64)) {
        // Outside a burst, first uses are a Poisson process, whose variance is its count.
        visit([0.0, 1.0, 0.0], likelihood.docs);
        let gaps = likelihood.gaps.iter().map(|point| (point, self.gap_score(point.length)));
        let tails = likelihood.tails.iter().map(|point| (point, self.tail_score(point.length)));
        for (point, mut score) in gaps.chain(tails) {
            score[1] -= (self.l1 * point.length).min(LONGEST_EXPECTED);
            visit(score, point.weight as f64);
        }
    }
}

impl Scatter {
    /// Adds a unit of `tokens` tokens, in which the term's first uses, gaps and tails add up to `pull`.
    pub fn add(&mut self, pull: f64, tokens: u64) {
        self.units += 1;
        self.sums = [self.sums[0] + pull, self.sums[1] + pull * pull, self.sums[2] + pull * tokens as f64];
    }

    /// The variance of the group's whole pull, from how far each unit's is from its share by length.
    /// Nothing if the group is one unit.
    fn variance(&self, tokens: f64, squared_lengths: f64) -> Option<f64> {
        let [sum, squares, by_length] = self.sums;
        let (mean, free) = (sum / tokens, 1.0 - squared_lengths / (tokens * tokens));
        (free > 0.0).then(|| (squares - 2.0 * mean * by_length + mean * mean * squared_lengths) / free)
    }
}

/// For each member of a pool, how much wider its variances are than the model says.
#[derive(Clone, Debug)]
pub struct Design {
    /// For each member, its units that hold the term and its squared pulls by unit and by event.
    members: Vec<(u64, f64, f64)>,
    whole: (u64, f64, f64),
}

impl Design {
    /// `scatters` has, for each member, its scatter and the sum of the squared lengths of all its units.
    pub fn new(pool: &Pool, influence: &Influence, scatters: impl Iterator<Item = (Scatter, f64)>) -> Self {
        let mut likelihood = GapLikelihood::default();
        let (mut members, mut whole) = (Vec::new(), (0, 0.0, 0.0));
        for (member, (scatter, squared_lengths)) in pool.members.iter().zip(scatters) {
            let mut by_event = 0.0;
            likelihood.load(member.summary, member.tokens);
            influence.for_each_score(&likelihood, |score, count| {
                by_event += count * dot(influence.weights, score).powi(2);
            });
            let by_unit = scatter.variance(member.tokens as f64, squared_lengths).unwrap_or(by_event);
            members.push((scatter.units, by_unit, by_event));
            whole = (whole.0 + scatter.units, whole.1 + by_unit, whole.2 + by_event);
        }
        Self { members, whole }
    }

    /// The degrees of freedom of a member's contrast. With none, units cannot be told from groups.
    pub fn freedom(&self, member: usize) -> u64 {
        let units = self.members[member].0;
        units.min(self.whole.0 - units).saturating_sub(1)
    }

    /// Compares a member's `fit` with the `others`, unless one side has the term in a single unit.
    pub fn contrast(&self, member: usize, fit: &GapFit, others: &Estimate) -> Option<Contrast> {
        let freedom = self.freedom(member);
        let (_, by_unit, by_event) = self.members[member];
        // A few units may agree by luck, and the whole pool hides one odd unit. So take the wider.
        let common = (self.whole.1 / self.whole.2).max(1.0);
        let own = common.max(by_unit / by_event);
        let rest = common.max((self.whole.1 - by_unit) / (self.whole.2 - by_event));
        let sd = (own * fit.burstiness_sd.powi(2) + rest * others.variance).sqrt();
        (freedom > 0 && sd > 0.0).then(|| {
            let t = (fit.burstiness - others.mean).abs() / sd;
            Contrast {
                sd,
                p_value: (2.0 * ln_t_upper(t, freedom as f64).exp()).min(1.0),
                weight: freedom.min(AMPLE_FREEDOM) as f64,
            }
        })
    }
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Solves a symmetric system by Cramer's rule.
fn solve([a, b, c]: [[f64; 3]; 3], right: [f64; 3]) -> [f64; 3] {
    let cross = |u: [f64; 3], v: [f64; 3]| {
        [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
    };
    let determinant = dot(a, cross(b, c));
    [cross(b, c), cross(c, a), cross(a, b)].map(|row| dot(row, right) / determinant)
}

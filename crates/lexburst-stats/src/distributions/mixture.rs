//! Finite mixtures of Poisson distributions, grown one component at a time.

use std::array::from_fn;

use pulp::Simd;

use super::blocks::{Cells, Score};
use super::climb::{Slope, from_free, likeliest, to_free};
use super::sample::{Cell, mean_rate};
use super::special::LN_ZERO;
use crate::lanes::Lanes;

const MOST: usize = 3;
/// The rates, and the log odds of each later component against the first.
const FREE: usize = 2 * MOST - 1;

/// Up to three components, from the lowest rate to the highest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mixture {
    pub size: usize,
    /// The share of units and the rate of each.
    parts: [(f64, f64); MOST],
}

impl Mixture {
    pub fn new(given: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut parts = [(0.0, 0.0); MOST];
        let size = parts.iter_mut().zip(given).map(|(part, given)| *part = given).count();
        parts[..size].sort_by(|a, b| a.1.total_cmp(&b.1));
        Self { size, parts }
    }

    pub fn parts(&self) -> &[(f64, f64)] {
        &self.parts[..self.size]
    }

    pub fn kernel(self) -> Kernel {
        let logs = |n: usize| [self.parts[n].0, self.parts[n].1].map(|value| value.ln().max(LN_ZERO));
        Kernel { law: self, logs: from_fn(|n| if n < self.size { logs(n) } else { [0.0; 2] }) }
    }

    /// The best mixture with one more component, or none if this is the best of any size.
    pub fn grow(&self, cells: &Cells) -> Option<Self> {
        let weighed = self.kernel().each(cells);
        let mut starts = self.additions(cells, &weighed);
        starts.extend(self.splits(cells, &weighed));
        let (height, best) =
            starts.iter().map(|start| start.refine(cells)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let mut floored = best;
        floored.parts[0].1 = 0.0;
        Some(if floored.kernel().total(&cells.blocks).0 > height - 1e-6 { floored } else { best })
    }

    /// A start at each rate where a little more weight would help most: the peaks of Lindsay's gradient
    /// function. A mixture is the best of any size if that function is nowhere positive.
    fn additions(&self, cells: &[Cell], weighed: &[Slope<FREE>]) -> Vec<Self> {
        let highest = cells.iter().map(|cell| cell.count / cell.length).fold(0.0, f64::max);
        let lowest = mean_rate(cells) / 8.0;
        let peak_count = cells.last().map_or(1.0, |cell| cell.count);
        let factor = 1.0 + (1.5 / peak_count.sqrt()).clamp(0.25, 1.0);
        let rates = std::iter::successors(Some(highest), |rate| (*rate > lowest).then(|| rate / factor));
        let rates: Vec<f64> = rates.chain([0.0]).collect();
        // For each cell, its weight and how much likelier the new rate makes it, less one.
        let gains = |rate: f64| {
            let ln_rate = rate.ln().max(LN_ZERO);
            cells.iter().zip(weighed).map(move |(cell, (now, _))| {
                (
                    cell.weight,
                    (cell.count * ln_rate - rate * cell.length - now).clamp(-40.0, 300.0).exp() - 1.0,
                )
            })
        };
        let slopes: Vec<f64> =
            rates.iter().map(|&rate| gains(rate).map(|(w, gain)| w * gain).sum()).collect();
        let is_peak = |&n: &usize| {
            let around = &slopes[n.saturating_sub(1)..slopes.len().min(n + 2)];
            let is_new = self.parts().iter().all(|part| (part.1 - rates[n]).abs() > 0.02 * part.1);
            slopes[n] > 1e-5 && is_new && around.iter().all(|&slope| slope <= slopes[n])
        };
        let start = |n: usize| {
            let gains: Vec<(f64, f64)> = gains(rates[n]).collect();
            let helps = |share: &f64| {
                gains.iter().map(|(w, gain)| w * gain / (1.0 + share * gain)).sum::<f64>() > 0.0
            };
            let share = (0..20).map(|n| 0.6 * 0.4_f64.powi(n)).find(helps).unwrap_or(1e-8);
            let others = self.parts().iter().map(|&(own, rate)| (own * (1.0 - share), rate));
            Self::new(others.chain([(share, rates[n])]))
        };
        (0..rates.len()).filter(is_peak).map(start).collect()
    }

    /// A start for each component whose units vary more than it allows.
    fn splits(&self, cells: &[Cell], weighed: &[Slope<FREE>]) -> impl Iterator<Item = Self> {
        (0..self.size).filter_map(move |n| {
            let (share, rate) = self.parts[n];
            let (mut excess, mut scale) = (0.0, 0.0);
            for (cell, (_, slopes)) in cells.iter().zip(weighed) {
                // A cell's slope by a component's log odds is the share that it has there, less its own.
                let more = if n == 0 { -slopes[MOST..].iter().sum::<f64>() } else { slopes[MOST + n - 1] };
                let (weight, mean) = (cell.weight * (share + more), rate * cell.length);
                excess += weight * ((cell.count - mean).powi(2) - cell.count);
                scale += weight * mean * mean;
            }
            let spread = (excess / scale).sqrt().clamp(0.05, 0.8);
            let halves = [-spread, spread].map(|side| (share / 2.0, rate * (1.0 + side)));
            let others = (0..self.size).filter(|&other| other != n).map(|other| self.parts[other]);
            (excess > 1e-6 * scale).then(|| Self::new(others.chain(halves)))
        })
    }

    /// Climbs from here.
    fn refine(&self, cells: &Cells) -> (f64, Self) {
        let (size, scale) = (self.size, mean_rate(cells));
        let start = from_fn(|n| match n {
            _ if n < size => to_free((self.parts[n].1 / scale).max(0.003)),
            MOST.. if n - MOST + 1 < size => (self.parts[n - MOST + 1].0 / self.parts[0].0).ln(),
            _ => 0.0,
        });
        let at = |place: [f64; FREE]| {
            let odds: [f64; MOST] = from_fn(|n| match n {
                0 => 1.0,
                _ if n < size => place[MOST + n - 1].exp(),
                _ => 0.0,
            });
            let (sum, rates): (f64, [_; MOST]) = (odds.iter().sum(), from_fn(|n| from_free(place[n])));
            (Self { size, parts: from_fn(|n| (odds[n] / sum, scale * rates[n].0)) }, rates.map(|rate| rate.1))
        };
        let (height, best) = likeliest(cells, start, |place| {
            let (law, stretch) = at(place);
            (law.kernel(), from_fn(|n| stretch.get(n).copied().unwrap_or(1.0)))
        });
        (height, Self::new(at(best).0.parts().iter().copied()))
    }
}

/// The part of the log probability that depends on the parameters, with derivatives by the logarithms of
/// the rates and by the log odds.
pub(super) struct Kernel {
    law: Mixture,
    /// Of each share and rate.
    logs: [[f64; 2]; MOST],
}

impl Score<FREE> for Kernel {
    #[inline(always)]
    fn score<S: Simd>(&self, count: Lanes<S>, length: Lanes<S>) -> (Lanes<S>, [Lanes<S>; FREE]) {
        let (parts, zero) = (self.law.parts(), count.splat(0.0));
        let (mut terms, mut top, mut sum) = ([zero; MOST], count.splat(f64::MIN), zero);
        for (n, &(_, rate)) in parts.iter().enumerate() {
            terms[n] = count * self.logs[n][1] - length * rate + self.logs[n][0];
            top = (terms[n] - top).if_positive(terms[n], top);
        }
        for term in &mut terms[..parts.len()] {
            *term = (*term - top).exp();
            sum = sum + *term;
        }
        let (mut slopes, inverse) = ([zero; FREE], 1.0 / sum);
        for (n, &(share, rate)) in parts.iter().enumerate() {
            let own = terms[n] * inverse;
            slopes[n] = own * (count - length * rate);
            if n > 0 {
                slopes[MOST + n - 1] = own - share;
            }
        }
        (top + (sum - 1.0).ln_1p(), slopes)
    }
}

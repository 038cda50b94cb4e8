//! The trapezoid rule in one dimension, refined wherever it could mislead.
//!
//! However narrow a posterior's peaks, its logarithm is smooth on the scale of a unit of logit. A
//! coarse scan therefore finds them all, and second differences tell how narrow each is.

use std::f64::consts::PI;
use std::ops::Range;

use crate::lanes::LANES;

/// A piece of the posterior.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mass {
    /// The logarithm of its mass.
    pub ln: f64,
    /// The means of `p`, `l1`, `l2` and burstiness over it, each followed by that of its square.
    pub means: [f64; 8],
}

impl Mass {
    /// The mean and variance of `p`, `l1`, `l2` and burstiness.
    pub fn moments(&self) -> [(f64, f64); 4] {
        let moments = |mean: f64, square: f64| (mean, (square - mean * mean).max(0.0));
        std::array::from_fn(|index| moments(self.means[2 * index], self.means[2 * index + 1]))
    }
}

/// Where to look, and how closely.
#[derive(Clone, Copy)]
pub(super) struct Scan {
    pub from: f64,
    pub to: f64,
    pub nodes: usize,
    /// The widest step to trust where there is mass.
    pub widest: f64,
    /// Nodes this far below the highest, in nats, count for nothing. An integral this far below its
    /// rival is left rough.
    pub depth: f64,
    /// The estimated relative error to accept.
    pub tolerance: f64,
    /// Whether the integrand takes [`LANES`] points for the price of one.
    pub batched: bool,
}

/// Nodes with this share of the tolerance are refined along with their neighbours: the rule owes its
/// accuracy to even spacing, so the spacing may change only where little is at stake.
const SIGNIFICANT: f64 = 0.1;
/// A range holds a peak if its ends are this far below, in nats.
const ENCLOSED: f64 = 7.0;
/// Limits that rounding error alone could reach.
const LEAST_STEP: f64 = 1e-7;
const MOST_NODES: usize = 2_000;

#[derive(Clone, Copy, Default)]
struct Node {
    at: f64,
    ln_density: f64,
    /// Its mass, in units of the highest density.
    weight: f64,
    /// Its place among the values of the integrand.
    value: u32,
    /// Whether to divide the step to the next node.
    split: bool,
}

/// How high the log density might rise near a node that stands above its neighbours.
#[inline]
fn summit([before, node, after]: &[Node; 3]) -> Option<f64> {
    let (rise, fall) = (node.ln_density - before.ln_density, node.ln_density - after.ln_density);
    // A concave function stays below its chords' extensions.
    (rise > 0.0 && fall >= 0.0).then(|| {
        let ratio = (after.at - node.at) / (node.at - before.at);
        node.ln_density + (rise * ratio).max(fall / ratio)
    })
}

/// The variance, in square steps, of the normal density through three nodes, unless it is so wide that the
/// rule is all but exact.
#[inline]
fn narrowness([before, node, after]: &[Node; 3], step: f64) -> Option<f64> {
    let (left, right) = (node.at - before.at, after.at - node.at);
    let bend = (node.ln_density - before.ln_density) * right + (node.ln_density - after.ln_density) * left;
    let (spread, unit) = (left * right * (left + right), 2.0 * step * step * bend);
    (spread <= 0.55 * unit).then(|| spread / unit)
}

/// The relative error in the standard deviation of a normal density with this variance in square steps.
fn aliasing(variance: f64) -> f64 {
    let exponent = 2.0 * PI * PI * variance;
    (1.0 + 2.0 * exponent) * (-exponent).exp()
}

/// Significant nodes in a row.
struct Run {
    /// The node before the first.
    start: usize,
    error: f64,
    finest: f64,
    widest_at_fault: f64,
}

impl Run {
    fn after(start: usize) -> Self {
        Self { start, error: 0.0, finest: f64::INFINITY, widest_at_fault: 0.0 }
    }
}

/// The buffers of one integration.
#[derive(Default)]
pub(super) struct Integrator {
    nodes: Vec<Node>,
    spare: Vec<Node>,
    /// Where the integrand is wanted next.
    points: Vec<f64>,
    values: Vec<Mass>,
}

impl Integrator {
    /// Integrates a function that appends its density at each of the points it is given.
    ///
    /// If the function is known to have one peak, `guess` may name a range that probably holds it. An
    /// integral whose logarithm is plainly far below `rival` is left rough.
    pub fn integrate(
        &mut self,
        scan: &Scan,
        guess: Option<Range<f64>>,
        rival: f64,
        mut integrand: impl FnMut(&[f64], &mut Vec<Mass>),
    ) -> Mass {
        let mut evaluate = |this: &mut Self| {
            integrand(&this.points, &mut this.values);
            this.read_values()
        };
        let guessed = guess.and_then(|range| {
            self.lay_out(range, LANES);
            let top = evaluate(self);
            (self.values[0].ln.max(self.values[LANES - 1].ln) < top.ln - ENCLOSED).then_some(top)
        });
        let mut top = guessed.unwrap_or_else(|| {
            self.lay_out(scan.from..scan.to, scan.nodes);
            evaluate(self)
        });
        let hopeless = |ln_density: f64| ln_density < rival - scan.depth;
        loop {
            if hopeless(top.ln) && self.nodes.array_windows().filter_map(summit).all(hopeless) {
                return top;
            }
            let (total, whole) = self.sum(top.ln, scan.depth);
            let marked = self.mark(top.ln, total, &whole, scan);
            if marked == 0 || self.nodes.len() > MOST_NODES {
                return whole;
            }
            self.split(if scan.batched { (LANES / marked).max(1) + 1 } else { 2 });
            top = evaluate(self);
        }
    }

    /// The values that made up the last integral, with their shares. It must not have been left rough.
    pub fn parts(&self) -> Vec<(f64, Mass)> {
        let total: f64 = self.nodes.iter().map(|node| node.weight).sum();
        self.nodes.iter().map(|node| (node.weight / total, self.values[node.value as usize])).collect()
    }

    fn lay_out(&mut self, range: Range<f64>, nodes: usize) {
        let step = (range.end - range.start) / nodes as f64;
        self.points.clear();
        self.points.extend((0..nodes as u32).map(|index| range.start + (f64::from(index) + 0.5) * step));
        self.nodes.clear();
        self.nodes.extend(self.points.iter().zip(0..).map(|(&at, value)| Node {
            at,
            value,
            ..Node::default()
        }));
        self.values.clear();
    }

    /// Gives each node its density, and returns the highest.
    fn read_values(&mut self) -> Mass {
        let (mut top, mut highest) = (0, f64::NEG_INFINITY);
        for node in &mut self.nodes {
            node.ln_density = self.values[node.value as usize].ln;
            (top, highest) = std::hint::select_unpredictable(
                node.ln_density > highest,
                (node.value, node.ln_density),
                (top, highest),
            );
        }
        self.values[top as usize]
    }

    /// Weighs the nodes. Returns their total weight and the integral.
    fn sum(&mut self, highest: f64, depth: f64) -> (f64, Mass) {
        let (mut total, mut sums) = (0.0, [0.0; 8]);
        for index in 0..self.nodes.len() {
            let Node { ln_density, value, .. } = self.nodes[index];
            let mut weight = 0.0;
            if ln_density > highest - depth {
                // An end node also stands for a step's worth of the tail beyond it.
                let first = index.saturating_sub(1).min(self.nodes.len() - 3);
                weight =
                    (ln_density - highest).exp() * 0.5 * (self.nodes[first + 2].at - self.nodes[first].at);
                total += weight;
                sums.iter_mut()
                    .zip(&self.values[value as usize].means)
                    .for_each(|(sum, mean)| *sum += weight * mean);
            }
            self.nodes[index].weight = weight;
        }
        let inverse = 1.0 / total;
        (total, Mass { ln: highest + total.ln(), means: sums.map(|sum| sum * inverse) })
    }

    /// Marks the steps of each run of significant nodes whose error is too great, and counts them.
    fn mark(&mut self, highest: f64, total: f64, whole: &Mass, scan: &Scan) -> usize {
        // Most scans are fine enough wherever there is mass, and then the stakes do not matter.
        let is_coarse = |three @ [before, node, after]: &[Node; 3]| {
            let step = (node.at - before.at).max(after.at - node.at);
            (step > scan.widest || narrowness(three, step).is_some())
                && (node.weight > 0.0 || summit(three).is_some())
        };
        if !self.nodes.array_windows().any(is_coarse) {
            return 0;
        }
        // A node's stake counts its share of the mass, and of the four variances, as a faint and distant
        // node can hold most of one. That is linear in the node's means.
        let (mut base, mut slopes) = (0.5 / total, [0.0; 8]);
        for (index, (mean, variance)) in whole.moments().into_iter().enumerate() {
            let precision = 0.2 / (total * (variance + 1e-12 * mean * mean + f64::MIN_POSITIVE));
            base += precision * mean * mean;
            (slopes[2 * index], slopes[2 * index + 1]) = (-2.0 * precision * mean, precision);
        }
        let significant = SIGNIFICANT * scan.tolerance;
        let (mut run, mut marked) = (Run::after(0), 0);
        for index in 1..self.nodes.len() {
            if let Some(three @ [before, node, after]) = self.nodes[index - 1..].first_chunk() {
                let step = (node.at - before.at).max(after.at - node.at);
                let weight = match summit(three) {
                    Some(summit) if summit >= highest => step,
                    Some(summit) if summit > highest - scan.depth => (summit - highest).exp() * step,
                    _ => node.weight,
                };
                let means = &self.values[node.value as usize].means;
                let term = |index: usize| slopes[index] * means[index] + slopes[index + 4] * means[index + 4];
                let stake = weight * (base + (term(0) + term(2)) + (term(1) + term(3)));
                if stake > significant {
                    let error = stake
                        * if step > scan.widest {
                            1.0
                        } else {
                            narrowness(three, step).map_or(0.0, aliasing)
                        };
                    run.error += error;
                    run.finest = run.finest.min(step);
                    if error > significant {
                        run.widest_at_fault = run.widest_at_fault.max(step);
                    }
                    continue;
                }
            }
            if run.error > scan.tolerance {
                // Where the run is unevenly spaced, the wide steps catch up first.
                let least = (0.9 * run.widest_at_fault.max(run.finest)).max(LEAST_STEP);
                for index in run.start..index {
                    self.nodes[index].split = self.nodes[index + 1].at - self.nodes[index].at > least;
                    marked += usize::from(self.nodes[index].split);
                }
            }
            run = Run::after(index);
        }
        marked
    }

    /// Divides each marked step into equal parts.
    fn split(&mut self, parts: usize) {
        self.points.clear();
        std::mem::swap(&mut self.nodes, &mut self.spare);
        self.nodes.clear();
        for (index, &node) in self.spare.iter().enumerate() {
            self.nodes.push(Node { split: false, ..node });
            if node.split {
                let step = (self.spare[index + 1].at - node.at) / parts as f64;
                for part in 1..parts {
                    let (at, value) =
                        (node.at + part as f64 * step, (self.values.len() + self.points.len()) as u32);
                    self.points.push(at);
                    self.nodes.push(Node { at, value, ..Node::default() });
                }
            }
        }
    }
}

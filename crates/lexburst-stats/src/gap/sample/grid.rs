//! A map of the posterior to propose from: a histogram over the logits of `l2 - l1` and of `p`, with a
//! logistic distribution in each cell for the log odds of `l1`. The integrator finds where the mass is.

use rand::RngExt;
use rand_distr::weighted::WeightedAliasIndex;

use crate::gap::adaptive::{Integrator, Mass, Scan};
use crate::gap::axis::Axis;
use crate::gap::posterior::scans;
use crate::gap::slice::Slice;
use crate::gap::{GapLikelihood, Prior};
use crate::lanes::LANES;
use crate::random::Stream;

/// How many more logits than the integrator to cover at each end. Under a millionth of the mass is beyond.
const FURTHER: f64 = 9.0;
/// A step is halved if it holds more than the first share of the mass, or if it holds more than the
/// second and the density changes `e`-fold across it.
const LARGE_SHARE: f64 = 1.0 / 32.0;
const SMALL_SHARE: f64 = 1e-7;
const MOST_HALVINGS: usize = 30;
/// Cells this far below the rest, in nats, are left out.
const NEGLIGIBLE: f64 = 30.0;
/// A logistic distribution of this scale is a little wider than a standard normal one.
const SCALE_PER_SD: f64 = 0.58;

/// A stretch of one variable.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub start: f64,
    pub width: f64,
}

pub(super) struct Cell {
    pub logit_of_difference: Stretch,
    pub logit_of_p: Stretch,
    /// The logarithm of the histogram's height.
    pub ln_height: f64,
    pub odds: Logistic,
}

/// The distribution of the logarithm of `l1 / (1 - l2)`, about `centre - drift ln(1 - l2 + l1)`.
pub(super) struct Logistic {
    pub centre: f64,
    pub drift: f64,
    pub scale: f64,
}

pub(super) struct Grid {
    cells: Vec<Cell>,
    by_mass: WeightedAliasIndex<f64>,
}

impl Grid {
    pub fn new(likelihood: &GapLikelihood, prior: Prior) -> Self {
        let (arch, axis) = (pulp::Arch::new(), Axis::new(likelihood));
        let (inner, outer) = scans(likelihood, &axis);
        let (inner, outer) = (widen(inner), widen(outer));
        let (mut slice, mut over_p) = (Slice::default(), Integrator::default());
        slice.load(likelihood, prior);

        let mut highest = f64::NEG_INFINITY;
        let rows = divide(&mut Integrator::default(), &outer, f64::NEG_INFINITY, |positions, masses| {
            for &position in positions {
                let (logit, ln_slope) = axis.logit(position);
                slice.set_difference(logit);
                let row = |logits: &[f64], masses: &mut Vec<Mass>| slice.masses(arch, logits, masses);
                let mass = over_p.integrate(&inner, None, highest - ln_slope, row);
                highest = highest.max(mass.ln + ln_slope);
                masses.push(Mass { ln: mass.ln + ln_slope, ..mass });
            }
        });

        let mut cells = Vec::new();
        for (Stretch { start, width }, (position, _)) in rows {
            let (logit, ln_slope) = axis.logit(position);
            let [start, end] = [start, start + width].map(|edge| axis.logit(edge).0);
            slice.set_difference(logit);
            let row = |logits: &[f64], masses: &mut Vec<Mass>| slice.masses(arch, logits, masses);
            let room = 1.0 / (1.0 + logit.exp());
            for (logit_of_p, (_, mass)) in divide(&mut over_p, &inner, highest - ln_slope, row) {
                let odds = log_odds(mass.moments()[1], room);
                let logit_of_difference = Stretch { start, width: end - start };
                cells.push(Cell { logit_of_difference, logit_of_p, ln_height: mass.ln, odds });
            }
        }
        let top = cells.iter().map(|cell| cell.ln_height).fold(f64::NEG_INFINITY, f64::max);
        let mass = |cell: &Cell| {
            (cell.ln_height - top).exp() * cell.logit_of_difference.width * cell.logit_of_p.width
        };
        let by_mass = WeightedAliasIndex::new(cells.iter().map(mass).collect());
        Self { by_mass: by_mass.expect("a posterior has mass"), cells }
    }

    #[inline]
    pub fn choose(&self, random: &mut Stream) -> &Cell {
        &self.cells[random.sample(&self.by_mass)]
    }
}

fn widen(scan: Scan) -> Scan {
    let nodes = (scan.nodes as f64 * (1.0 + 2.0 * FURTHER / (scan.to - scan.from))) as usize;
    let nodes = if scan.batched { nodes.next_multiple_of(LANES) } else { nodes };
    Scan { from: scan.from - FURTHER, to: scan.to + FURTHER, nodes, ..scan }
}

/// A place, and the density there.
type Knot = (f64, Mass);

/// Divides one variable into stretches, each around a knot, over which the density changes little.
/// Shares of the mass are taken of the integral or of `rival`, whichever is greater.
fn divide(
    integrator: &mut Integrator,
    scan: &Scan,
    rival: f64,
    mut density: impl FnMut(&[f64], &mut Vec<Mass>),
) -> Vec<(Stretch, Knot)> {
    let mut knots: Vec<Knot> = Vec::new();
    let mut visit = |knots: &mut Vec<Knot>, places: &[f64], masses: &mut Vec<Mass>| {
        let known = masses.len();
        density(places, masses);
        knots.extend(places.iter().copied().zip(masses[known..].iter().copied()));
    };
    let whole = integrator.integrate(scan, None, rival, |places, masses| visit(&mut knots, places, masses));
    let ln_total = whole.ln.max(rival);
    for round in 0..=MOST_HALVINGS {
        knots.sort_by(|a, b| a.0.total_cmp(&b.0));
        let middle = |[(from, left), (to, right)]: &[Knot; 2]| {
            let share = (left.ln.max(right.ln) - ln_total).exp() * (to - from);
            let most = if (left.ln - right.ln).abs() > 1.0 { SMALL_SHARE } else { LARGE_SHARE };
            (share > most).then(|| from.midpoint(*to))
        };
        let middles: Vec<f64> = knots.array_windows().filter_map(middle).collect();
        if middles.is_empty() || round == MOST_HALVINGS {
            break;
        }
        visit(&mut knots, &middles, &mut Vec::new());
    }
    let around = |[before, knot, after]: &[Knot; 3]| {
        let stretch = Stretch { start: before.0.midpoint(knot.0), width: 0.5 * (after.0 - before.0) };
        (knot.1.ln > ln_total - NEGLIGIBLE).then_some((stretch, *knot))
    };
    knots.array_windows().filter_map(around).collect()
}

/// From the beta distribution that has the moments of `l1 / room`.
fn log_odds((mean, variance): (f64, f64), room: f64) -> Logistic {
    let share = (mean / room).min(1.0 - 1e-12);
    let size = (share * (1.0 - share) * room * room / variance - 1.0).clamp(1.0, 1e30);
    // With a little taken from each shape, the formulas for large shapes hold for small ones too.
    let [a, b] = [share * size, (1.0 - share) * size].map(|shape| (shape - 0.45).max(0.5 * shape));
    // An l1 that has room to spare stays put as the room changes across a cell, so its odds must move.
    let drift = f64::from(share < 0.5);
    let scale = SCALE_PER_SD * (1.0 / a + 1.0 / b).sqrt().min(3.0);
    Logistic { centre: (a / b).ln() + drift * room.ln(), drift, scale }
}

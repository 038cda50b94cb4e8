//! Maximising a likelihood by the BFGS method.

use std::array::from_fn;

use super::blocks::{Cells, Score};

type Matrix<const N: usize> = [[f64; N]; N];

const MOST_STEPS: usize = 200;
const LONGEST_STEP: f64 = 1.5;

/// A value with its gradient.
pub(super) type Slope<const N: usize> = (f64, [f64; N]);

/// A number that cannot be negative, as sinh² of a free one, with the derivative of its logarithm.
///
/// Large values move as on a log scale, but zero is an ordinary point, which a climb reaches as fast as
/// any other. A climb that starts there stays there.
pub(super) fn from_free(free: f64) -> (f64, f64) {
    if free == 0.0 {
        return (0.0, 0.0);
    }
    let growth = free.abs().exp_m1();
    let decay = 1.0 / (growth + 1.0);
    let sinh = 0.5 * growth * (1.0 + decay);
    (sinh * sinh, (2.0 + 2.0 * decay / sinh).copysign(free))
}

/// The inverse of [`from_free`].
pub(super) fn to_free(value: f64) -> f64 {
    value.sqrt().asinh()
}

/// The parameters under which `cells` are likeliest, and that likelihood. `model` makes from parameters
/// the score of a cell, and the factors that turn its derivatives into those by the parameters.
pub(super) fn likeliest<const N: usize, T: Score<N>>(
    cells: &Cells,
    start: [f64; N],
    model: impl Fn([f64; N]) -> (T, [f64; N]),
) -> Slope<N> {
    // The outer product of the scores gives the first steps their scale.
    let (mut curvature, (score, stretch)) = ([[0.0; N]; N], model(start));
    for (cell, (_, gradient)) in cells.iter().zip(score.each(cells)) {
        add_outer(&mut curvature, from_fn(|n| gradient[n] * stretch[n]), cell.weight);
    }
    (0..N).for_each(|n| curvature[n][n] = 1.001 * curvature[n][n] + 1e-5);
    climb(start, curvature, 1e-9, |place| {
        let (score, stretch) = model(place);
        let (height, gradient) = score.total(&cells.blocks);
        (height, from_fn(|n| gradient[n] * stretch[n]))
    })
}

/// Climbs until a step promises less than `tolerance`, and returns the height and the place.
pub(super) fn climb<const N: usize>(
    mut place: [f64; N],
    mut curvature: Matrix<N>,
    tolerance: f64,
    mut objective: impl FnMut([f64; N]) -> Slope<N>,
) -> Slope<N> {
    let (mut height, mut gradient) = objective(place);
    for _ in 0..MOST_STEPS {
        let direction = solve(curvature, gradient);
        let promise = dot(direction, gradient);
        if !promise.is_finite() || promise < tolerance + 1e-14 * height.abs() {
            break;
        }
        let longest = direction.iter().fold(LONGEST_STEP, |longest, step| step.abs().max(longest));
        let shares = std::iter::successors(Some(LONGEST_STEP / longest), |share| Some(0.3 * share));
        let Some((step, next)) = shares.take(12).find_map(|share| {
            let step = direction.map(|step| share * step);
            let next = objective(from_fn(|n| place[n] + step[n]));
            (next.0 > height + 1e-4 * share * promise && next.0.is_finite()).then_some((step, next))
        }) else {
            break;
        };
        // Powell's damping keeps the curvature positive.
        let foreseen = curvature.map(|row| dot(row, step));
        let seen: [f64; N] = from_fn(|n| gradient[n] - next.1[n]);
        let (bend_foreseen, bend_seen) = (dot(foreseen, step), dot(seen, step));
        let trust = if bend_seen < 0.2 * bend_foreseen {
            0.8 * bend_foreseen / (bend_foreseen - bend_seen)
        } else {
            1.0
        };
        let change: [f64; N] = from_fn(|n| trust * seen[n] + (1.0 - trust) * foreseen[n]);
        add_outer(&mut curvature, foreseen, -1.0 / bend_foreseen);
        add_outer(&mut curvature, change, 1.0 / dot(change, step));
        place = from_fn(|n| place[n] + step[n]);
        (height, gradient) = next;
    }
    (height, place)
}

pub(super) fn dot<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_outer<const N: usize>(matrix: &mut Matrix<N>, vector: [f64; N], weight: f64) {
    for (row, factor) in matrix.iter_mut().zip(vector) {
        row.iter_mut().zip(vector).for_each(|(entry, other)| *entry += weight * factor * other);
    }
}

/// Elimination, which for a positive definite matrix needs no exchange of rows.
fn solve<const N: usize>(mut matrix: Matrix<N>, mut right: [f64; N]) -> [f64; N] {
    for pivot in 0..N {
        let own = matrix[pivot];
        for row in pivot + 1..N {
            let factor = matrix[row][pivot] / own[pivot];
            matrix[row].iter_mut().zip(own).for_each(|(entry, other)| *entry -= factor * other);
            right[row] -= factor * right[pivot];
        }
    }
    let mut solution = [0.0; N];
    for row in (0..N).rev() {
        solution[row] = (right[row] - dot(matrix[row], solution)) / matrix[row][row];
    }
    solution
}

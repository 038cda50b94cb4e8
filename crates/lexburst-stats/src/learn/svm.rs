//! A linear support vector machine with squared hinge loss, each class against the rest, by coordinate
//! descent on the dual (Hsieh and others, 2008). The bias is the weight of a constant column of 1, so the
//! optimum is that of scikit-learn's `LinearSVC`.

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::{GoOn, Linear};
use crate::random::stream;
use crate::sparse::Csr;

const MOST_PASSES: usize = 1000;

/// The settings of the machine. It expects rows of about unit length.
#[derive(Clone, Copy, Debug)]
pub struct Svm {
    /// `C`: what errors cost, against large weights.
    pub cost: f32,
    /// Training stops when no row's margin is further than about this from where it should be.
    pub tolerance: f32,
    /// The seed of the order in which rows are visited.
    pub seed: u64,
}

impl Default for Svm {
    fn default() -> Self {
        Self { cost: 1.0, tolerance: 0.05, seed: 0 }
    }
}

/// What the descent keeps of a row.
struct Example {
    row: u32,
    sign: f32,
    curvature: f32,
    multiplier: f32,
}

impl Svm {
    /// Trains on all cores, at one step a class; `None` if told to stop. `has(row, class)` gives the labels.
    pub fn train(
        &self,
        rows: &Csr<f32>,
        classes: usize,
        has: impl Fn(usize, usize) -> bool + Sync,
        go_on: GoOn,
    ) -> Option<Linear> {
        let squares = Vec::from_iter(rows.iter().map(|row| row.values.iter().map(|x| x * x).sum::<f32>()));
        let one = |class| {
            let members = Vec::from_iter((0..rows.rows()).map(|row| has(row, class)));
            let fitted = self.separate(rows, &squares, &members, class as u64);
            go_on().then_some(fitted)
        };
        let fitted = if classes == 2 && (0..rows.rows()).all(|row| has(row, 0) != has(row, 1)) {
            let (weights, bias) = one(1).filter(|_| go_on())?;
            vec![(weights.iter().map(|weight| -weight).collect(), -bias), (weights, bias)]
        } else {
            (0..classes).into_par_iter().with_max_len(1).map(one).collect::<Option<_>>()?
        };
        Some(Linear::of_classes(&fitted))
    }

    fn separate(&self, rows: &Csr<f32>, squares: &[f32], members: &[bool], item: u64) -> (Vec<f32>, f32) {
        // The squared loss is a term on the diagonal of the dual.
        let ridge = 0.5 / self.cost;
        let example = |(row, &member): (u32, &bool)| {
            let curvature = squares[row as usize] + 1.0 + ridge;
            Example { row, sign: if member { 1.0 } else { -1.0 }, curvature, multiplier: 0.0 }
        };
        let mut examples: Vec<Example> = (0..).zip(members).map(example).collect();
        let (mut weights, mut bias) = (vec![0.0; rows.width()], 0.0);
        let mut random = stream(self.seed, item);
        // Rows that are well beyond the margin are set aside until the others have settled.
        let (mut active, mut set_aside_above) = (examples.len(), f32::INFINITY);
        for _ in 0..MOST_PASSES {
            let is_whole = active == examples.len();
            examples[..active].shuffle(&mut random);
            let (mut at, mut worst) = (0, 0f32);
            while at < active {
                let example = &mut examples[at];
                let row = rows.row(example.row as usize);
                let slope = example.sign * (row.dot(&weights) + bias) - 1.0 + ridge * example.multiplier;
                if example.multiplier > 0.0 || slope < 0.0 {
                    worst = worst.max(slope.abs());
                    let change = (-slope / example.curvature).max(-example.multiplier);
                    example.multiplier += change;
                    row.add_to(&mut weights, change * example.sign);
                    bias += change * example.sign;
                } else if slope > set_aside_above {
                    active -= 1;
                    examples.swap(at, active);
                    continue;
                }
                at += 1;
            }
            set_aside_above = worst / 4.0;
            if worst <= self.tolerance {
                if is_whole {
                    break;
                }
                active = examples.len();
            }
        }
        (weights, bias)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    /// At the optimum, the weights are `2 C` times the sum of the rows, each times its shortfall of margin.
    #[test]
    fn the_gradient_of_the_primal_vanishes() {
        let mut random = stream(1, 0);
        let mut cell = |column| random.random_bool(0.3).then(|| (column, random.random::<f32>()));
        let rows = Csr::from_rows(12, (0..150).map(|_| Vec::from_iter((0..12).filter_map(&mut cell))));
        for (classes, cost) in [(2, 1.0), (3, 0.3)] {
            let has = |row: usize, class| {
                rows.row(row).columns.first().map_or(0, |&c| c as usize) % classes == class
            };
            let model =
                Svm { cost, tolerance: 1e-5, ..Svm::default() }.train(&rows, classes, has, &|| true).unwrap();
            let scores = model.scores(&rows);
            for class in 0..classes {
                let mut gradient = Vec::from_iter((0..12).map(|column| model.column(column)[class]));
                let mut of_bias = model.biases[class];
                for row in 0..rows.rows() {
                    let sign = if has(row, class) { 1.0 } else { -1.0 };
                    let pull = 2.0 * cost * sign * (1.0 - sign * scores.row(row)[class]).max(0.0);
                    rows.row(row).add_to(&mut gradient, -pull);
                    of_bias -= pull;
                }
                assert!(gradient.iter().chain([&of_bias]).all(|slope| slope.abs() < 5e-3), "{gradient:?}");
            }
        }
    }
}

//! A linear support vector machine with squared hinge loss, each class against the rest, by coordinate
//! descent on the dual (Hsieh and others, 2008). The bias is the weight of a constant column of 1, so the
//! optimum is that of scikit-learn's `LinearSVC`.

use super::{Classes, Descent, GoOn, Linear, Loss};
use crate::sparse::Csr;

/// The settings of the machine. It expects rows of about unit length.
#[derive(Clone, Copy, Debug)]
pub struct Svm {
    /// `C`: what errors cost, against large weights.
    pub cost: f32,
    /// A class is settled when a pass over the rows changes it by less than this share of what the first did.
    pub tolerance: f32,
    /// The seed of the order in which rows are visited.
    pub seed: u64,
}

impl Default for Svm {
    fn default() -> Self {
        Self { cost: 1.0, tolerance: 0.03, seed: 0 }
    }
}

impl Svm {
    /// Trains on all cores; `None` if told to stop.
    pub fn train(&self, rows: &Csr<f32>, classes: &Classes, go_on: GoOn) -> Option<Linear> {
        // The squared loss is a term on the diagonal of the dual.
        let penalty = 0.5 / self.cost;
        let descent = Descent {
            rows,
            chosen: &Vec::from_iter(0..rows.rows() as u32),
            classes,
            loss: Loss::Hinge,
            diagonal: rows.iter().map(|row| [penalty, row.square() + 1.0 + penalty]).collect(),
            tolerance: self.tolerance,
            seed: self.seed,
            arch: pulp::Arch::new(),
        };
        descent.solve(go_on)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::stream;
    use crate::sparse::Row;

    /// At the optimum, the weights are `2 C` times the sum of the rows, each times its shortfall of margin.
    #[test]
    fn the_gradient_of_the_primal_vanishes() {
        let mut random = stream(1, 0);
        let mut cell = |column| random.random_bool(0.3).then(|| (column, random.random::<f32>()));
        let rows = Csr::from_rows(12, (0..150).map(|_| Vec::from_iter((0..12).filter_map(&mut cell))));
        for (classes, cost) in [(2, 1.0), (3, 0.3), (11, 2.0)] {
            let class_of = |row: Row<f32>| row.columns.first().map_or(0, |&column| column % classes as u32);
            let truth = Classes::new(classes, true, Vec::from_iter(rows.iter().map(class_of)).chunks(1));
            let model =
                Svm { cost, tolerance: 1e-5, ..Svm::default() }.train(&rows, &truth, &|| true).unwrap();
            let scores = model.scores(&rows);
            for class in 0..classes {
                let mut gradient = Vec::from_iter((0..12).map(|column| model.column(column)[class]));
                let mut of_bias = model.biases[class];
                for row in 0..rows.rows() {
                    let sign = if truth.has(row, class) { 1.0 } else { -1.0 };
                    let pull = 2.0 * cost * sign * (1.0 - sign * scores.row(row)[class]).max(0.0);
                    rows.row(row).add_to(&mut gradient, -pull);
                    of_bias -= pull;
                }
                assert!(gradient.iter().chain([&of_bias]).all(|slope| slope.abs() < 5e-3), "{gradient:?}");
            }
        }
    }
}

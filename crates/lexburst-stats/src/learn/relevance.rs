//! How much the presence of each term says about a document's class (Yang and Pedersen, 1997).

use super::Classes;
use crate::sparse::Csr;

/// The greatest χ² of each column's presence with any one class.
pub fn chi_squared(counts: &Csr<u32>, classes: &Classes) -> Vec<f64> {
    let all = classes.rows as f64;
    by_class(counts, classes, |best, both, with_term, in_class| {
        let margins = with_term * (all - with_term) * in_class * (all - in_class);
        if margins > 0.0 {
            best.max(all * (all * both - with_term * in_class).powi(2) / margins)
        } else {
            best
        }
    })
}

/// The mutual information, in bits, of each column's presence and the class. Where classes do not exclude one
/// another, it is summed over them.
pub fn information_gain(counts: &Csr<u32>, classes: &Classes) -> Vec<f64> {
    let all = classes.rows as f64;
    let cell = |n: f64, row: f64, column: f64| {
        if n > 0.0 { n / all * (n * all / (row * column)).log2() } else { 0.0 }
    };
    by_class(counts, classes, |sum, both, with_term, in_class| {
        let side = |both, size| cell(both, with_term, size) + cell(size - both, all - with_term, size);
        sum + side(both, in_class)
            + if classes.exclusive { 0.0 } else { side(with_term - both, all - in_class) }
    })
}

/// Folds over the classes, for each column: its rows in the class, all its rows, and all the class's.
fn by_class(counts: &Csr<u32>, classes: &Classes, add: impl Fn(f64, f64, f64, f64) -> f64) -> Vec<f64> {
    let (with_term, mut results) = (counts.column_counts(), vec![0.0; counts.width()]);
    for (class, members) in classes.members.iter().enumerate() {
        for ((result, both), &with_term) in
            results.iter_mut().zip(classes.sums(class, counts, |_| 1.0)).zip(&with_term)
        {
            *result = add(*result, both, with_term.into(), members.len() as f64);
        }
    }
    results
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_perfect_a_partial_and_a_useless_term() {
        let counts = Csr::from_rows(
            3,
            [vec![(0, 1), (1, 5), (2, 1)], vec![(0, 2), (2, 1)], vec![(2, 1)], vec![(2, 3)]],
        );
        let classes = |exclusive| Classes::new(2, exclusive, [&[0][..], &[0], &[1], &[1]]);
        assert_eq!(chi_squared(&counts, &classes(true)), [4.0, 4.0 / 3.0, 0.0]);
        let partial = 1.0 - 0.75 * (3f64.log2() - 2.0 / 3.0);
        for (exclusive, times) in [(true, 1.0), (false, 2.0)] {
            let gains = information_gain(&counts, &classes(exclusive));
            assert!(
                gains.iter().zip([1.0, partial, 0.0]).all(|(a, b)| (a - times * b).abs() < 1e-12),
                "{gains:?}"
            );
        }
    }
}

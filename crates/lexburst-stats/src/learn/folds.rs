//! Folds for cross-validation, which keep each unit whole and give every fold its share of each class.

use rand::seq::SliceRandom;

use crate::random::stream;

/// A division of rows into folds.
#[derive(Clone, Debug, PartialEq)]
pub struct Folds {
    /// How many folds there are: as many as were wanted, unless there are fewer units. None is empty.
    pub count: usize,
    /// The fold of each row.
    pub of_row: Vec<u32>,
}

impl Folds {
    /// Divides rows, given the class and the unit of each. Neither need be numbered without gaps.
    pub fn new(classes: &[u32], units: &[u32], wanted: usize, seed: u64) -> Self {
        assert_eq!(classes.len(), units.len(), "a class and a unit for each row");
        let mut members = rows_of_units(units);
        members.shuffle(&mut stream(seed, 0));
        // The large units go first, so that the small ones can even things out.
        members.sort_by_key(|rows| std::cmp::Reverse(rows.len()));

        let count = wanted.min(members.len());
        let width = classes.iter().max().map_or(0, |&last| last as usize + 1);
        let (mut held, mut sizes) = (vec![vec![0usize; width]; count], vec![0; count]);
        let mut of_row = vec![0; units.len()];
        for rows in members {
            let alike =
                |fold: usize| rows.iter().map(|&row| held[fold][classes[row] as usize]).sum::<usize>();
            let fold = (0..count).min_by_key(|&fold| (alike(fold), sizes[fold])).expect("a fold is wanted");
            sizes[fold] += rows.len();
            for &row in &rows {
                held[fold][classes[row] as usize] += 1;
                of_row[row] = fold as u32;
            }
        }
        Self { count, of_row }
    }

    /// Cuts each class into runs of neighbouring units, the last run being fold 0. Neighbours are often of one
    /// day or thread, so these folds flatter a model less than random ones. A unit has its first row's class.
    /// There may be fewer folds than `wanted`.
    pub fn in_runs(classes: &[u32], units: &[u32], wanted: usize) -> Self {
        let members = rows_of_units(units);
        let width = classes.iter().max().map_or(0, |&last| last as usize + 1);
        let (mut sizes, mut passed, mut of_row) = (vec![0; width], vec![0; width], vec![0; units.len()]);
        members.iter().for_each(|rows| sizes[classes[rows[0]] as usize] += rows.len());
        for rows in members.iter().rev() {
            let class = classes[rows[0]] as usize;
            // Classes of a unit or two start at different points, so that they do not share one fold.
            let point = passed[class] * wanted + rows.len() * (class % wanted);
            rows.iter().for_each(|&row| of_row[row] = (point / sizes[class]) as u32);
            passed[class] += rows.len();
        }
        let used = Vec::from_iter((0..wanted as u32).filter(|fold| of_row.contains(fold)));
        of_row.iter_mut().for_each(|fold| *fold = used.partition_point(|other| other < fold) as u32);
        Self { count: used.len(), of_row }
    }

    /// The rows to learn from, and those of `fold`, which are held out. Both ascend.
    pub fn split(&self, fold: usize) -> (Vec<u32>, Vec<u32>) {
        (0..self.of_row.len() as u32).partition(|&row| self.of_row[row as usize] as usize != fold)
    }
}

/// The rows of each unit, in order of their first.
fn rows_of_units(units: &[u32]) -> Vec<Vec<usize>> {
    let mut rows = Vec::from_iter(0..units.len());
    rows.sort_by_key(|&row| units[row]);
    let mut members = Vec::from_iter(rows.chunk_by(|&a, &b| units[a] == units[b]).map(<[usize]>::to_vec));
    members.sort_by_key(|rows| rows[0]);
    members
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_neighbours_within_a_class() {
        let folds = Folds::in_runs(&[0, 0, 0, 0, 1, 1, 1, 1], &[0, 1, 2, 3, 4, 5, 6, 6], 2);
        assert_eq!(folds, Folds { count: 2, of_row: vec![1, 1, 0, 0, 1, 1, 0, 0] });
    }

    #[test]
    fn units_stay_whole_and_classes_are_spread_evenly() {
        let units = Vec::from_iter((0..120).map(|row| 7 * (row / 2)));
        let classes = Vec::from_iter((0..120).map(|row| u32::from(row < 20)));
        let folds = Folds::new(&classes, &units, 5, 3);
        assert!(folds.of_row.chunks(2).all(|unit| unit[0] == unit[1]));
        for fold in 0..5 {
            let (learnt, held) = folds.split(fold);
            assert_eq!((learnt.len(), held.len(), held.iter().filter(|&&row| row < 20).count()), (96, 24, 4));
        }
        assert_ne!(folds, Folds::new(&classes, &units, 5, 4));
        assert_eq!(Folds::new(&[0, 1, 1], &[4, 2, 2], 5, 3), Folds { count: 2, of_row: vec![1, 0, 0] });
    }
}

//! Which rows are in which class.

use crate::sparse::Csr;
use crate::vectors::zeros;

/// The rows of each class. A class may have none.
#[derive(Clone, Debug)]
pub struct Classes {
    /// The rows of each class, ascending.
    pub members: Vec<Vec<u32>>,
    /// The number of rows.
    pub rows: usize,
    /// Whether every row is in exactly one class, so that classes compete; if not, each is a question of
    /// its own.
    pub exclusive: bool,
}

impl Classes {
    /// From the classes of each row.
    pub fn new<'a>(count: usize, exclusive: bool, rows: impl IntoIterator<Item = &'a [u32]>) -> Self {
        let mut classes = Self { members: vec![Vec::new(); count], rows: 0, exclusive };
        for own in rows {
            own.iter().for_each(|&class| classes.members[class as usize].push(classes.rows as u32));
            classes.rows += 1;
        }
        classes
    }

    /// The number of classes.
    pub fn count(&self) -> usize {
        self.members.len()
    }

    /// Whether a row is in a class.
    pub fn has(&self, row: usize, class: usize) -> bool {
        self.members[class].binary_search(&(row as u32)).is_ok()
    }

    /// The logarithm of the share of the rows that so many `members` are. None counts as half of one.
    pub fn log_prior(&self, members: usize) -> f64 {
        ((members as f64).max(0.5) / self.rows as f64).ln()
    }

    /// For each column, the sum of `worth` over its cells in the rows of a class.
    pub fn sums<T: Copy + Send + Sync>(
        &self,
        class: usize,
        rows: &Csr<T>,
        worth: impl Fn(T) -> f64,
    ) -> Vec<f64> {
        let mut sums = zeros(rows.width());
        for row in rows.rows_at(&self.members[class]) {
            row.iter().for_each(|(column, value)| sums[column] += worth(value));
        }
        sums
    }

    /// The same classes and a last one of every row, against which the others can be measured.
    pub fn with_everything(&self) -> Self {
        let mut wider = self.clone();
        wider.members.push((0..self.rows as u32).collect());
        wider
    }
}

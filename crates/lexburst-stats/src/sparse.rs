//! A sparse matrix, stored row by row (CSR). A row is usually a document, and a column a term.

use std::convert::Infallible;
use std::sync::Arc;

use rayon::prelude::*;

use crate::prefetch::prefetch;
use crate::vectors::zeros;

/// How many rows a thread makes at a time.
const SHARE: usize = 256;
/// How many parts each thread makes before they are joined to the whole, and their memory is used again.
const PARTS_IN_WAVE: usize = 4;
/// How many rows ahead to [`Csr::prefetch`].
pub(crate) const AHEAD: usize = 8;

/// Compressed sparse rows. The columns of each row ascend.
#[derive(Clone, Debug, PartialEq)]
pub struct Csr<T> {
    width: usize,
    starts: Vec<usize>,
    /// Shared with the matrices that [`Csr::map_rows`] makes.
    columns: Arc<Vec<u32>>,
    values: Vec<T>,
}

/// The stored cells of one row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row<'a, T> {
    /// Their columns, ascending.
    pub columns: &'a [u32],
    /// Their values.
    pub values: &'a [T],
}

impl<'a, T: Copy> Row<'a, T> {
    /// Each column with its value.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = (usize, T)> + Clone + 'a {
        self.columns.iter().zip(self.values).map(|(&column, &value)| (column as usize, value))
    }
}

impl Row<'_, f32> {
    /// The product with a dense vector.
    #[inline]
    pub fn dot(self, dense: &[f32]) -> f32 {
        // Four sums, so that no addition waits for the one before.
        let mut sums = [0.0; 4];
        let ((columns, last_columns), (values, last_values)) =
            (self.columns.as_chunks::<4>(), self.values.as_chunks::<4>());
        for (columns, values) in columns.iter().zip(values) {
            (0..4).for_each(|lane| sums[lane] += values[lane] * dense[columns[lane] as usize]);
        }
        let last = Row { columns: last_columns, values: last_values };
        last.iter().fold(sums.iter().sum(), |sum, (column, value)| sum + value * dense[column])
    }

    /// The product with itself.
    pub fn square(self) -> f32 {
        self.values.iter().map(|value| value * value).sum()
    }

    /// Adds a multiple of the row to a dense vector.
    #[inline]
    pub fn add_to(self, dense: &mut [f32], times: f32) {
        self.iter().for_each(|(column, value)| dense[column] += times * value);
    }
}

impl<T: Copy + Send + Sync> Csr<T> {
    /// A matrix of `width` columns and no rows yet.
    pub fn new(width: usize) -> Self {
        Self { width, starts: vec![0], columns: Arc::default(), values: Vec::new() }
    }

    /// A matrix from the `(column, value)` cells of each row, in ascending order of column.
    pub fn from_rows<R: IntoIterator<Item = (u32, T)>>(
        width: usize,
        rows: impl IntoIterator<Item = R>,
    ) -> Self {
        let mut matrix = Self::new(width);
        rows.into_iter().for_each(|cells| matrix.push_row(cells));
        matrix
    }

    /// Makes each of `rows` rows on all cores. `fill` gives its cells to an empty list, by ascending column.
    pub fn build(rows: usize, width: usize, fill: impl Fn(usize, &mut Vec<(u32, T)>) + Sync) -> Self {
        let share = |share: usize| {
            let (mut part, mut cells) = (Self::new(width), Vec::new());
            for row in share * SHARE..rows.min((share + 1) * SHARE) {
                cells.clear();
                fill(row, &mut cells);
                part.push_cells(&cells);
            }
            Ok::<_, Infallible>(part)
        };
        let Ok(matrix) = Self::stacked(width, rows.div_ceil(SHARE), share);
        matrix
    }

    /// The rows of so many `parts`, one after another, which `make` makes on all cores.
    pub fn stacked<E: Send>(
        width: usize,
        parts: usize,
        make: impl Fn(usize) -> Result<Self, E> + Sync,
    ) -> Result<Self, E> {
        let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
        let mut done = 0;
        let mut append = |made: Vec<Self>| {
            for part in made {
                done += 1;
                let cells = values.len() + part.cells();
                if cells > values.capacity() {
                    // Growing can mean a copy, so room is made for what the parts so far foretell, within reason.
                    let room = (cells / done * parts).clamp(cells, 64 * cells) / 8 * 9 + 8 - values.len();
                    columns.reserve_exact(room);
                    values.reserve_exact(room);
                }
                starts.extend(part.starts[1..].iter().map(|start| columns.len() + start));
                columns.extend_from_slice(&part.columns);
                values.extend(part.values);
            }
        };
        let (wave, mut made) = (PARTS_IN_WAVE * rayon::current_num_threads(), Vec::new());
        for first in (0..parts).step_by(wave) {
            let next =
                || (first..parts.min(first + wave)).into_par_iter().map(&make).collect::<Result<_, E>>();
            made = rayon::join(|| append(made), next).1?;
        }
        append(made);
        Ok(Self { width, starts, columns: columns.into(), values })
    }

    /// Adds a row from its `(column, value)` cells, in ascending order of column.
    pub fn push_row(&mut self, cells: impl IntoIterator<Item = (u32, T)>) {
        self.push_cells(&Vec::from_iter(cells));
    }

    /// [`Csr::push_row`] from a list.
    pub fn push_cells(&mut self, cells: &[(u32, T)]) {
        debug_assert!(cells.is_sorted_by(|a, b| a.0 < b.0), "columns ascend");
        assert!(cells.last().is_none_or(|last| (last.0 as usize) < self.width), "columns exist");
        Arc::make_mut(&mut self.columns).extend(cells.iter().map(|cell| cell.0));
        self.values.extend(cells.iter().map(|cell| cell.1));
        self.starts.push(self.columns.len());
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of stored cells.
    pub fn cells(&self) -> usize {
        self.values.len()
    }

    /// One row.
    #[inline]
    pub fn row(&self, row: usize) -> Row<'_, T> {
        let cells = self.starts[row]..self.starts[row + 1];
        Row { columns: &self.columns[cells.clone()], values: &self.values[cells] }
    }

    /// A hint that the start of a row will soon be used, for work that takes rows out of order.
    #[inline]
    pub(crate) fn prefetch(&self, row: usize) {
        for cell in [self.starts[row], self.starts[row] + 16] {
            prefetch(self.columns.as_ptr().wrapping_add(cell));
            prefetch(self.values.as_ptr().wrapping_add(cell));
        }
    }

    /// Some rows, in any order.
    #[inline]
    pub fn rows_at(&self, rows: &[u32]) -> impl ExactSizeIterator<Item = Row<'_, T>> + Clone {
        rows.iter().enumerate().map(move |(at, &row)| {
            rows.get(at + AHEAD).inspect(|&&later| self.prefetch(later as usize));
            self.row(row as usize)
        })
    }

    /// Every row, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Row<'_, T>> + Clone {
        (0..self.rows()).map(|row| self.row(row))
    }

    /// The matrix of only these rows, in this order.
    pub fn select_rows(&self, rows: &[u32]) -> Self {
        let rows = self.rows_at(rows);
        let cells = rows.clone().map(|row| row.columns.len()).sum();
        let (mut columns, mut values) = (Vec::with_capacity(cells), Vec::with_capacity(cells));
        let mut starts = vec![0];
        for row in rows {
            columns.extend_from_slice(row.columns);
            values.extend_from_slice(row.values);
            starts.push(columns.len());
        }
        Self { width: self.width, starts, columns: columns.into(), values }
    }

    /// The same cells with other values, made on all cores. `fill` is given a row, and its new values as `blank`.
    pub fn map_rows<U: Copy + Send>(&self, blank: U, fill: impl Fn(Row<T>, &mut [U]) + Sync) -> Csr<U> {
        let mut values = vec![blank; self.cells()];
        let rows = by_row(&self.starts, &mut values).into_par_iter().enumerate();
        rows.for_each(|(row, values)| fill(self.row(row), values));
        Csr { width: self.width, starts: self.starts.clone(), columns: self.columns.clone(), values }
    }

    /// For each column, how many rows store a cell in it: a term's document frequency.
    pub fn column_counts(&self) -> Vec<u32> {
        let mut counts = zeros(self.width);
        self.columns.iter().for_each(|&column| counts[column as usize] += 1);
        counts
    }

    /// The matrix with rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        let mut starts = vec![0];
        starts.extend(self.column_counts().into_iter().scan(0, |end, count| {
            *end += count as usize;
            Some(*end)
        }));
        let (mut next, mut columns, mut values) =
            (starts.clone(), vec![0; self.cells()], self.values.clone());
        for (number, row) in (0..).zip(self.iter()) {
            for (column, value) in row.iter() {
                (columns[next[column]], values[next[column]]) = (number, value);
                next[column] += 1;
            }
        }
        Self { width: self.rows(), starts, columns: columns.into(), values }
    }

    /// Where each row starts (and the last ends), and the column and value of each cell: SciPy's `indptr`,
    /// `indices` and `data`.
    pub fn into_parts(self) -> (Vec<usize>, Vec<u32>, Vec<T>) {
        (self.starts, Arc::unwrap_or_clone(self.columns), self.values)
    }
}

impl<T: Copy + Default + Send + Sync> Csr<T> {
    /// The matrix of only these columns, which ascend, numbered again from 0.
    pub fn select_columns(&self, kept: &[u32]) -> Self {
        self.renumbered(&Vec::from_iter(0..self.rows() as u32), kept.len(), &places_of(kept, self.width))
    }

    /// The matrix of only these rows, in this order, and the columns that they use.
    pub fn compacted(&self, rows: &[u32]) -> Self {
        let mut places = vec![None; self.width];
        let mut used = Vec::new();
        for &column in rows.iter().flat_map(|&row| self.row(row as usize).columns) {
            used.extend(places[column as usize].replace(0).is_none().then_some(column));
        }
        used.sort_unstable();
        (0..).zip(&used).for_each(|(place, &column)| places[column as usize] = Some(place));
        self.renumbered(rows, used.len(), &places)
    }

    /// Some `rows` as a matrix of `width` columns, in which each column has its new place or is dropped.
    /// Places must ascend.
    pub fn renumbered(&self, rows: &[u32], width: usize, places: &[Option<u32>]) -> Self {
        assert!(places.iter().flatten().all(|&place| (place as usize) < width), "columns exist");
        // Rows are measured first, so that each cell is written once, where it will stay.
        let is_kept = Vec::from_iter(places.iter().map(Option::is_some));
        let size = |&row: &u32| {
            self.row(row as usize).iter().map(|(column, _)| usize::from(is_kept[column])).sum::<usize>()
        };
        let mut starts = vec![0];
        starts.par_extend(rows.par_iter().map(size));
        (1..starts.len()).for_each(|row| starts[row] += starts[row - 1]);

        let cells = starts[rows.len()];
        let (mut columns, mut values) = (vec![0; cells], vec![T::default(); cells]);
        let new_rows = (rows, by_row(&starts, &mut columns), by_row(&starts, &mut values));
        new_rows.into_par_iter().for_each(|(&row, columns, values)| {
            // A dropped cell is overwritten by the next, which is quicker than a branch that cannot be foreseen.
            let mut at = 0;
            for (column, value) in self.row(row as usize).iter() {
                if at == columns.len() {
                    break;
                }
                (columns[at], values[at]) = (places[column].unwrap_or(0), value);
                at += usize::from(places[column].is_some());
            }
        });
        Self { width, starts, columns: columns.into(), values }
    }
}

/// Cuts `cells` into the rows that have these `starts`.
fn by_row<'a, T>(starts: &[usize], mut cells: &'a mut [T]) -> Vec<&'a mut [T]> {
    let row = |ends: &[usize]| cells.split_off_mut(..ends[1] - ends[0]).expect("rows lie within the cells");
    starts.windows(2).map(row).collect()
}

/// For each of `width` columns, its place among the `kept`.
pub fn places_of(kept: &[u32], width: usize) -> Vec<Option<u32>> {
    let mut places = vec![None; width];
    (0..).zip(kept).for_each(|(place, &column)| places[column as usize] = Some(place));
    places
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn sparse(dense: &[Vec<f32>], width: usize) -> Csr<f32> {
        Csr::build(dense.len(), width, |row, cells| {
            cells.extend((0..).zip(dense[row].iter().copied()).filter(|cell| cell.1 != 0.0))
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(16))]
        #[test]
        fn agrees_with_a_dense_matrix(
            dense in prop::collection::vec(prop::collection::vec((0..3u8).prop_map(f32::from), 9), 2..600)
        ) {
            let matrix = sparse(&dense, 9);
            let turned = Vec::from_iter((0..9).map(|column| Vec::from_iter(dense.iter().map(|row| row[column]))));
            prop_assert_eq!(matrix.transposed(), sparse(&turned, dense.len()));
            prop_assert_eq!(matrix.select_rows(&[1, 0]), sparse(&[dense[1].clone(), dense[0].clone()], 9));
            let narrow = Vec::from_iter(dense.iter().map(|row| vec![row[2], row[7]]));
            prop_assert_eq!(matrix.select_columns(&[2, 7]), sparse(&narrow, 2));
            let stored = Vec::from_iter(dense[1].iter().copied().filter(|&value| value != 0.0));
            prop_assert_eq!(matrix.compacted(&[1]), sparse(std::slice::from_ref(&stored), stored.len()));
            let doubled = Vec::from_iter(dense.iter().map(|row| Vec::from_iter(row.iter().map(|x| 2.0 * x))));
            let double = |row: Row<f32>, new: &mut [f32]| new.iter_mut().zip(row.values).for_each(|(a, b)| *a = 2.0 * b);
            prop_assert_eq!(matrix.map_rows(0.0, double), sparse(&doubled, 9));
            let product: f32 = dense[0].iter().zip(&dense[1]).map(|(a, b)| a * b).sum();
            prop_assert_eq!(matrix.row(0).dot(&dense[1]), product);
        }
    }
}

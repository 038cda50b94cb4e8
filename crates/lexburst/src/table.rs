//! The table that every analysis returns.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef, Float64Array, Int64Array, LargeStringArray, RecordBatch};
use lexburst_read::values::Value;

/// Named Arrow columns, and the settings that made them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    columns: Vec<(String, Column)>,
    groups: Vec<Range<usize>>,
    /// The version, command, corpus and options, by name.
    pub settings: serde_json::Map<String, serde_json::Value>,
}

/// The cells of one column. What is missing or undefined is null, and no number is infinite.
#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    /// Words, names and dates.
    Text(LargeStringArray),
    /// Counts and other whole numbers.
    Whole(Int64Array),
    /// Estimates.
    Real(Float64Array),
}

/// One value of a [`Table`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Cell<'a> {
    Empty,
    Text(&'a str),
    Whole(i64),
    Real(f64),
}

impl<'a> Cell<'a> {
    /// Its text, if it is text.
    pub fn text(self) -> Option<&'a str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Its value, if it is a number of either kind.
    pub fn number(self) -> Option<f64> {
        match self {
            Self::Whole(number) => Some(number as f64),
            Self::Real(number) => Some(number),
            Self::Empty | Self::Text(_) => None,
        }
    }
}

impl std::fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Empty => f.pad(""),
            Self::Text(text) => text.fmt(f),
            Self::Whole(number) => number.fmt(f),
            Self::Real(number) => number.fmt(f),
        }
    }
}

impl Column {
    /// The value in a row.
    pub fn cell(&self, row: usize) -> Cell<'_> {
        match self {
            Self::Text(cells) if cells.is_valid(row) => Cell::Text(cells.value(row)),
            Self::Whole(cells) if cells.is_valid(row) => Cell::Whole(cells.value(row)),
            Self::Real(cells) if cells.is_valid(row) => Cell::Real(cells.value(row)),
            _ => Cell::Empty,
        }
    }

    fn array(&self) -> ArrayRef {
        match self {
            Self::Text(cells) => Arc::new(cells.clone()),
            Self::Whole(cells) => Arc::new(cells.clone()),
            Self::Real(cells) => Arc::new(cells.clone()),
        }
    }

    /// Whole numbers if all the values are, and otherwise their text.
    fn of_values<'a>(values: impl Iterator<Item = (Option<&'a Value>, usize)>) -> Self {
        let runs: Vec<_> = values.map(|(value, rows)| (value, value.map(Value::to_string), rows)).collect();
        let whole =
            |value: &Value, text: &str| matches!(value, Value::Number(_)) && text.parse::<i64>().is_ok();
        let texts = runs.iter().flat_map(|(_, text, rows)| std::iter::repeat_n(text.as_deref(), *rows));
        if runs
            .iter()
            .all(|(value, text, _)| value.zip(text.as_deref()).is_none_or(|(value, text)| whole(value, text)))
        {
            Self::Whole(texts.map(|text| text?.parse().ok()).collect())
        } else {
            Self::Text(texts.collect::<Vec<_>>().into())
        }
    }
}

impl Table {
    /// Starts a table with one row for each of `rows`.
    pub(crate) fn of<'a, Row>(rows: impl IntoIterator<Item = &'a Row>) -> TableBuilder<'a, Row> {
        TableBuilder { rows: rows.into_iter().collect(), table: Self::default() }
    }

    /// A table of `columns`, which must be some, and all of one length.
    pub fn from_columns(columns: Vec<(String, Column)>) -> Self {
        Self { columns, ..Self::default() }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |(_, column)| column.array().len())
    }

    /// Each column with its name.
    pub fn columns(&self) -> &[(String, Column)] {
        &self.columns
    }

    /// The column of this name.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|(own, _)| own == name).map(|(_, column)| column)
    }

    /// The value in a row, which must be one of its [`Table::rows`]. It is empty if there is no such column.
    pub fn cell(&self, column: &str, row: usize) -> Cell<'_> {
        self.column(column).map_or(Cell::Empty, |column| column.cell(row))
    }

    /// The rows of each group, if the first column names groups; otherwise none.
    pub fn groups(&self) -> &[Range<usize>] {
        &self.groups
    }

    /// A table of only these rows, in this order, and in no groups.
    pub fn with_rows(&self, rows: &[usize]) -> Self {
        fn some<A: arrow_array::ArrayAccessor, B: FromIterator<Option<A::Item>>>(
            cells: A,
            rows: &[usize],
        ) -> B {
            rows.iter().map(|&row| cells.is_valid(row).then(|| cells.value(row))).collect()
        }
        let column = |column: &Column| match column {
            Column::Text(cells) => Column::Text(some(cells, rows)),
            Column::Whole(cells) => Column::Whole(some(cells, rows)),
            Column::Real(cells) => Column::Real(some(cells, rows)),
        };
        let columns = self.columns.iter().map(|(name, cells)| (name.clone(), column(cells))).collect();
        Self { columns, groups: Vec::new(), settings: self.settings.clone() }
    }

    /// This table with the rows of `parts` after its own. They have its columns, and are freed as they are copied.
    pub(crate) fn followed_by(mut self, parts: Vec<Self>) -> Self {
        let mut parts = Vec::from_iter(parts.into_iter().map(|part| part.columns.into_iter()));
        for (_, column) in &mut self.columns {
            let later = parts.iter_mut().filter_map(Iterator::next).map(|(_, cells)| cells.array());
            let all = Vec::from_iter([column.array()].into_iter().chain(later));
            *column = match column {
                Column::Text(_) => {
                    Column::Text(all.iter().flat_map(|part| part.as_string::<i64>()).collect())
                }
                Column::Whole(_) => {
                    Column::Whole(all.iter().flat_map(|part| part.as_primitive::<Int64Type>()).collect())
                }
                Column::Real(_) => {
                    Column::Real(all.iter().flat_map(|part| part.as_primitive::<Float64Type>()).collect())
                }
            };
        }
        self
    }

    /// The table as Arrow, without copying.
    pub fn to_arrow(&self) -> RecordBatch {
        let columns = self.columns.iter().map(|(name, column)| (name, column.array(), true));
        RecordBatch::try_from_iter_with_nullable(columns).expect("a table has columns, all of one length")
    }
}

/// Makes a [`Table`] one column at a time, each from a function of the row.
pub(crate) struct TableBuilder<'a, Row> {
    rows: Vec<&'a Row>,
    table: Table,
}

impl<'a, Row> TableBuilder<'a, Row> {
    /// Adds the first column from each group's value and number of rows.
    pub fn grouped<'v>(
        mut self,
        field: &str,
        groups: impl Iterator<Item = (Option<&'v Value>, usize)> + Clone,
    ) -> Self {
        let extent = |start: &mut usize, (_, rows)| Some(std::mem::replace(start, *start + rows)..*start);
        self.table.groups = groups.clone().scan(0, extent).collect();
        self.with(field, Column::of_values(groups))
    }

    pub fn text<T: AsRef<str>>(self, name: &str, cell: impl Fn(&'a Row) -> Option<T>) -> Self {
        let column = Column::Text(self.rows.iter().map(|row| cell(row)).collect());
        self.with(name, column)
    }

    pub fn whole<T: Into<Option<u64>>>(self, name: &str, cell: impl Fn(&'a Row) -> T) -> Self {
        let column = Column::Whole(self.rows.iter().map(|row| cell(row).into()?.try_into().ok()).collect());
        self.with(name, column)
    }

    pub fn real<T: Into<Option<f64>>>(self, name: &str, cell: impl Fn(&'a Row) -> T) -> Self {
        let column =
            Column::Real(self.rows.iter().map(|row| cell(row).into().filter(|x| x.is_finite())).collect());
        self.with(name, column)
    }

    /// Adds a column that is made from all the rows at once.
    pub fn column(self, name: &str, make: impl FnOnce(&[&'a Row]) -> Column) -> Self {
        let column = make(&self.rows);
        self.with(name, column)
    }

    pub fn has(&self, name: &str) -> bool {
        self.table.column(name).is_some()
    }

    /// Adds further columns only if `wanted`.
    pub fn when(self, wanted: bool, add: impl FnOnce(Self) -> Self) -> Self {
        if wanted { add(self) } else { self }
    }

    pub fn finish(self) -> Table {
        self.table
    }

    fn with(mut self, name: &str, column: Column) -> Self {
        // The fixed columns keep their names, so a field called `count` or `kind` gives way.
        if let Some((field, _)) = self.table.columns.iter_mut().find(|(own, _)| own == name) {
            field.insert_str(0, "by_");
        }
        self.table.columns.push((name.to_owned(), column));
        self
    }
}

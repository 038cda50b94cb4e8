//! Sorts and filters a table of any size.

use std::cmp::Ordering;
use std::sync::{Arc, Mutex};

use lexburst::{Cell, Column, Outcome, Table};
use rayon::prelude::*;
use regex::{Regex, RegexBuilder};

use super::locked;

/// Longer signs come before those that they start with.
const TESTS: [(&str, &[Ordering]); 6] = [
    ("!=", &[Ordering::Less, Ordering::Greater]),
    ("<=", &[Ordering::Less, Ordering::Equal]),
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("=", &[Ordering::Equal]),
    ("<", &[Ordering::Less]),
    (">", &[Ordering::Greater]),
];

/// Which rows of a table are wanted, in which order.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Choice {
    pub sort: Option<String>,
    pub filters: Vec<String>,
}

/// The rows of the latest choice, so that turning a page sorts nothing.
#[derive(Default)]
pub(super) struct LastChoice(Mutex<Option<(Choice, Arc<Vec<usize>>)>>);

impl LastChoice {
    pub fn rows(&self, choice: Choice, outcome: &Outcome) -> Result<Arc<Vec<usize>>, String> {
        if let Some((_, rows)) = locked(&self.0).as_ref().filter(|(last, _)| *last == choice) {
            return Ok(rows.clone());
        }
        let rows = Arc::new(choice.rows(outcome)?);
        *locked(&self.0) = Some((choice, rows.clone()));
        Ok(rows)
    }
}

pub(super) fn cells(table: &Table, rows: impl Iterator<Item = usize>) -> Vec<Vec<Cell<'_>>> {
    rows.map(|row| table.columns().iter().map(|(_, column)| column.cell(row)).collect()).collect()
}

impl Choice {
    fn rows(&self, Outcome { table, centred, .. }: &Outcome) -> Result<Vec<usize>, String> {
        let filters =
            self.filters.iter().map(|typed| Filter::new(typed, table)).collect::<Result<Vec<_>, _>>()?;
        let passes =
            |filters: &mut Vec<Filter>, row| filters.iter().all(|filter| filter.passes(row)).then_some(row);
        // Threads that shared a regular expression would wait for one another.
        let rows: Vec<usize> =
            (0..table.rows()).into_par_iter().map_with(filters, passes).flatten_iter().collect();
        let Some(sort) = &self.sort else { return Ok(rows) };
        let (name, descends) = sort.strip_prefix('-').map_or((sort.as_str(), false), |name| (name, true));
        let column = table.column(name).ok_or_else(|| format!("the table has no column `{name}`"))?;
        let is_backwards = centred.is_some_and(|[before, ..]| before == name);
        let keyed = |&row: &usize| {
            let cell = column.cell(row);
            (
                if let Cell::Text(text) = cell { sort_key(text, is_backwards) } else { String::new() },
                cell,
                row,
            )
        };
        let (empty, mut keyed): (Vec<_>, Vec<_>) =
            rows.par_iter().map(keyed).partition(|(_, cell, _)| *cell == Cell::Empty);
        keyed.par_sort_unstable_by(|a, b| {
            let order = a.0.cmp(&b.0).then_with(|| compare(a.1, b.1).unwrap_or(Ordering::Equal));
            if descends { order.reverse() } else { order }.then(a.2.cmp(&b.2))
        });
        Ok(keyed.into_par_iter().chain(empty).map(|(.., row)| row).collect())
    }
}

/// Letter case only breaks ties. The text before a match is read outwards from it.
fn sort_key(text: &str, is_backwards: bool) -> String {
    let key = text.to_lowercase();
    if is_backwards { Vec::from_iter(key.rsplit(' ')).join(" ") } else { key }
}

fn compare(a: Cell, b: Cell) -> Option<Ordering> {
    match (a, b) {
        (Cell::Text(a), Cell::Text(b)) => Some(a.cmp(b)),
        (Cell::Whole(a), Cell::Whole(b)) => Some(a.cmp(&b)),
        (Cell::Whole(a), Cell::Real(b)) => (a as f64).partial_cmp(&b),
        (Cell::Real(a), Cell::Real(b)) => a.partial_cmp(&b),
        _ => None,
    }
}

#[derive(Clone)]
enum Filter<'a> {
    /// One of the columns holds some text, in any letter case.
    Holds(Vec<&'a Column>, Regex),
    Test(&'a Column, &'static [Ordering], Cell<'a>),
}

impl<'a> Filter<'a> {
    /// `COLUMN>=5` and the like, `COLUMN~text`, or else text for any column.
    fn new(typed: &'a str, table: &'a Table) -> Result<Self, String> {
        let holds = |columns, text: &str| {
            let pattern = RegexBuilder::new(&regex::escape(text.trim())).case_insensitive(true).build();
            Ok(Self::Holds(columns, pattern.map_err(|_| "the filter is too long")?))
        };
        let (name, rest) = typed.split_at(typed.find(['!', '<', '>', '=', '~']).unwrap_or(0));
        let test = TESTS.iter().find_map(|(sign, passing)| Some((*passing, rest.strip_prefix(sign)?.trim())));
        match (table.column(name.trim()), test, rest.strip_prefix('~')) {
            (Some(column), _, Some(text)) => holds(vec![column], text),
            (Some(column @ Column::Text(_)), Some((passing, text)), _) => {
                Ok(Self::Test(column, passing, Cell::Text(text)))
            }
            (Some(column), Some((passing, text)), _) => match text.parse() {
                Ok(number) => Ok(Self::Test(column, passing, Cell::Real(number))),
                Err(_) => Err(format!("`{}` holds numbers, so compare it with one", name.trim())),
            },
            _ => holds(table.columns().iter().map(|(_, column)| column).collect(), typed),
        }
    }

    fn passes(&self, row: usize) -> bool {
        match self {
            Self::Holds(columns, pattern) => columns
                .iter()
                .any(|column| matches!(column.cell(row), Cell::Text(text) if pattern.is_match(text))),
            Self::Test(column, passing, value) => {
                compare(column.cell(row), *value).is_some_and(|order| passing.contains(&order))
            }
        }
    }
}

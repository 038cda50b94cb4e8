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
        let mut rows: Vec<usize> =
            (0..table.rows()).into_par_iter().map_with(filters, passes).flatten_iter().collect();
        let Some(sort) = &self.sort else { return Ok(rows) };
        let (name, descends) = sort.strip_prefix('-').map_or((sort.as_str(), false), |name| (name, true));
        let column = table.column(name).ok_or_else(|| format!("the table has no column `{name}`"))?;
        let order =
            if centred.is_some_and(|[before, ..]| before == name) { from_last_word } else { alphabetical };
        rows.par_sort_by(|&a, &b| match (column.cell(a), column.cell(b)) {
            (a @ Cell::Empty, b) | (a, b @ Cell::Empty) => (a == Cell::Empty).cmp(&(b == Cell::Empty)),
            (a, b) if descends => order(b, a),
            (a, b) => order(a, b),
        });
        Ok(rows)
    }
}

/// For the text before a match, which is read outwards from it.
fn from_last_word(a: Cell, b: Cell) -> Ordering {
    let (Cell::Text(a), Cell::Text(b)) = (a, b) else { return Ordering::Equal };
    let [x, y] = [a, b].map(|text| text.rsplit(' ').map(Cell::Text));
    let difference = x.clone().zip(y.clone()).map(|(a, b)| alphabetical(a, b)).find(|order| order.is_ne());
    difference.unwrap_or_else(|| x.count().cmp(&y.count()))
}

/// Letter case only breaks ties.
fn alphabetical(a: Cell, b: Cell) -> Ordering {
    let (Cell::Text(a), Cell::Text(b)) = (a, b) else { return compare(a, b).unwrap_or(Ordering::Equal) };
    let same = a
        .char_indices()
        .zip(b.chars())
        .find(|((_, x), y)| x != y)
        .map_or(a.len().min(b.len()), |((at, _), _)| at);
    let [x, y] = [a, b].map(|text| text[same..].chars().flat_map(char::to_lowercase));
    x.cmp(y).then_with(|| a.cmp(b))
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

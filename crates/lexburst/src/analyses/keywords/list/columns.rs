//! Which columns of a table are the words and the counts of a frequency list.

use std::collections::HashSet;

use lexburst_read::values::{Value, type_column};
use lexburst_read::{Input, Row, Table, field_name, read_table, read_table_start};

use crate::{Context, Error, Result, Source};

const TERM_COLUMNS: [&str; 7] = ["term", "word", "token", "item", "feature", "lemma", "type"];
const COUNT_COLUMNS: [&str; 3] = ["count", "frequency", "freq"];
/// The rows that show what a column holds.
const SAMPLE: usize = 100;

/// A list as it was written.
pub(super) struct Entries {
    pub counts: Vec<(String, f64)>,
    /// The size of its corpus, if a `per_million` column tells that.
    pub tokens: Option<f64>,
}

/// Whether a source can be read more than once, and so be looked into first.
pub(super) fn can_look(input: &Input) -> bool {
    match input {
        Input::Path(path) => path.is_file(),
        Input::Bytes { .. } => true,
        Input::Frame { frame, .. } => frame.is_held(),
        Input::Stdin => false,
    }
}

/// Whether a file starts like a frequency list, and not like a corpus.
pub(super) fn is_list(source: &Source, context: &Context) -> Result<bool> {
    let input = context.files.resolve(source)?;
    let start = can_look(&input).then(|| read_table_start(&input, &COUNT_COLUMNS).ok()).flatten();
    Ok(start.is_some_and(|start| Grid::new(start).is_list()))
}

pub(super) fn read(source: &Source, context: &Context) -> Result<Entries> {
    Grid::new(read_table(&context.files.resolve(source)?, &COUNT_COLUMNS)?)
        .entries()
        .map_err(|fault| Error::Unsuitable(format!("the frequency list {source} {fault}")))
}

/// A table whose rows are all data, whatever its header calls the columns.
struct Grid(Table);

impl Grid {
    fn new(mut table: Table) -> Self {
        if !table.columns.is_empty() {
            return Self(table);
        }
        // Concordancers start with lines such as `#Word Types: 5`.
        let is_remark = |row: &&Row| row.cells[0].starts_with('#') && row.cells[0].contains(':');
        table.rows.drain(..table.rows.iter().take_while(is_remark).count());
        if table.rows.iter().all(|row| row.cells.len() == 1) {
            table.rows.iter_mut().for_each(|row| row.cells = split(&row.cells[0]));
        }
        if table.rows.first().is_some_and(|row| row.cells.iter().all(|cell| !is_number(cell))) {
            table.columns = table.rows.remove(0).cells.iter().map(|cell| field_name(cell)).collect();
        }
        Self(table)
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.0.rows.iter().map(move |row| row.cells.get(column).map_or("", String::as_str))
    }

    fn sample(&self, column: usize) -> Vec<&str> {
        self.cells(column).take(SAMPLE).collect()
    }

    /// The columns of numbers, and the others.
    fn kinds(&self) -> (Vec<usize>, Vec<usize>) {
        let width = self.0.rows.iter().take(SAMPLE).map(|row| row.cells.len()).max().unwrap_or(0);
        (0..width).partition(|&column| mostly(self.sample(column).into_iter().map(is_number)))
    }

    fn named(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.0.column(name))
    }

    fn distinct(&self, column: usize) -> usize {
        HashSet::<&str>::from_iter(self.sample(column)).len()
    }

    /// The columns of words and of counts: by name, or else the most varied text and the first numbers that
    /// are not ranks, whole ones if there are any.
    fn word_and_count(&self) -> Option<(usize, usize)> {
        let (numbers, texts) = self.kinds();
        let values = |column| Vec::from_iter(self.sample(column).iter().flat_map(|cell| cell.parse::<f64>()));
        let is_rank = |column| mostly(values(column).windows(2).map(|pair| pair[1] == pair[0] + 1.0));
        let has_fractions = |&column: &usize| values(column).iter().any(|value| value.fract() != 0.0);
        let word = || texts.into_iter().rev().max_by_key(|&column| self.distinct(column));
        let count = || numbers.into_iter().filter(|&column| !is_rank(column)).min_by_key(has_fractions);
        let columns = self.named(&TERM_COLUMNS).or_else(word).zip(self.named(&COUNT_COLUMNS).or_else(count));
        columns.filter(|_| !self.0.rows.is_empty())
    }

    fn is_list(&self) -> bool {
        let Some((word, _)) = self.word_and_count() else { return false };
        let ((numbers, texts), rows) = (self.kinds(), self.sample(word).len());
        let is_named = self.named(&TERM_COLUMNS).and(self.named(&COUNT_COLUMNS)).is_some();
        let most_words = if is_named { 10 } else { 3 };
        let is_short = |cell: &str| cell.len() <= 12 * most_words && cell.split(' ').count() <= most_words;
        // Tagged text also has a word and some numbers on each line, but its words come again.
        let is_varied = 10 * self.distinct(word) >= 9 * rows;
        let is_narrow = !self.0.columns.is_empty() || numbers.len() + texts.len() <= 5;
        self.0.column("text").is_none()
            && texts.iter().all(|&column| mostly(self.sample(column).into_iter().map(is_short)))
            && (is_named || (is_varied && is_narrow))
    }

    fn entries(&self) -> Result<Entries, String> {
        let (word, count) = self.word_and_count().ok_or("needs a column of words and a column of counts")?;
        let counts = self.numbers(count).ok_or_else(|| {
            let row = self.cells(count).position(|cell| !is_number(cell));
            format!("has no count on line {}", self.0.rows[row.unwrap_or(0)].line)
        })?;
        let counts: Vec<(String, f64)> = self.cells(word).map(str::to_owned).zip(counts).collect();
        // The commonest term's rate has the most digits. If it is listed twice, the rates may be of groups.
        let size = |rates: Vec<f64>| {
            let ((term, count), rate) = counts.iter().zip(rates).max_by(|a, b| a.0.1.total_cmp(&b.0.1))?;
            let is_alone = counts.iter().filter(|(other, _)| other == term).count() == 1;
            (is_alone && rate > 0.0).then(|| (count / rate * 1e6).round())
        };
        let rates = self.0.column("per_million").filter(|&column| column != count);
        Ok(Entries { tokens: rates.and_then(|column| self.numbers(column)).and_then(size), counts })
    }

    /// A column's values, if all are numbers and none is negative.
    fn numbers(&self, column: usize) -> Option<Vec<f64>> {
        let number = |value| match value {
            Some(Value::Number(number)) if number.as_f64() >= 0.0 => Some(number.as_f64()),
            _ => None,
        };
        type_column(&Vec::from_iter(self.cells(column)), None).ok()?.values.into_iter().map(number).collect()
    }
}

/// The cells of a line that was read whole.
fn split(line: &str) -> Vec<String> {
    let cells = match line.rsplit_once([' ', ',', ';']) {
        Some((word, count)) if !line.contains('\t') => vec![word, count],
        _ => line.split('\t').collect(),
    };
    cells.into_iter().map(|cell| cell.trim().to_owned()).collect()
}

fn is_number(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_ascii_digit())
        && (cell.parse::<f64>().is_ok() || !cell.contains(|c: char| c.is_alphabetic() || "-/:".contains(c)))
}

fn mostly(verdicts: impl Iterator<Item = bool>) -> bool {
    verdicts.map(|holds| if holds { 1 } else { -1 }).sum::<i64>() > 0
}

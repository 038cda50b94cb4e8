//! A table that is aligned and rounded for reading.

mod excerpt;
mod sideways;

use std::borrow::Cow;
use std::io::{self, IsTerminal};

use console::{Alignment, Term, measure_text_width, pad_str, truncate_str};
use lexburst::index::wording::thousands;
use lexburst::{About, Column, Outcome};

pub use excerpt::Excerpt;
pub(crate) use excerpt::SCREEN_ROWS;

const WIDEST_CELL: usize = 60;
/// Minor columns give way until each side of a centred line has this much room.
const NARROWEST_SIDE: usize = 28;
const MOST_NAMED_COLUMNS: usize = 8;
const GUTTER: &str = "  ";

/// A terminal, on which a table must fit.
#[derive(Clone, Copy)]
pub struct Screen {
    /// In characters.
    pub width: usize,
}

impl Screen {
    pub(crate) fn of_stdout() -> Option<Self> {
        io::stdout().is_terminal().then(|| Self { width: Term::stdout().size().1.into() })
    }
}

/// A column's heading, a place for a rule, and its cells.
struct Shown<'a> {
    name: &'a str,
    width: usize,
    side: Alignment,
    lines: Vec<String>,
}

impl<'a> Shown<'a> {
    fn new(name: &'a str, column: &Column, rows: &[usize], screen: Option<Screen>) -> Self {
        let mut lines = vec![printable(name).into_owned(), String::new()];
        lines.extend(cells_for_reading(name, column, rows));
        let side = if matches!(column, Column::Text(_)) { Alignment::Left } else { Alignment::Right };
        let mut shown = Self { name, width: 0, side, lines };
        shown.limit(screen.map_or(usize::MAX, |_| WIDEST_CELL));
        shown
    }

    /// Makes the column as wide as its text, but no wider than `most`.
    fn limit(&mut self, most: usize) {
        self.width = self.lines.iter().map(|line| measure_text_width(line)).max().unwrap_or(0).min(most);
    }

    /// A line, padded or else cut on the side that it is not aligned on.
    fn line(&self, number: usize) -> String {
        let text = &self.lines[number];
        let fitted = match self.side {
            _ if number == 1 => "─".repeat(self.width),
            _ if measure_text_width(text) <= self.width => text.clone(),
            Alignment::Right => {
                let fitting = |&(at, _): &(usize, char)| measure_text_width(&text[at..]) < self.width;
                let start = text.char_indices().rev().take_while(fitting).last();
                format!("…{}", start.map_or("", |(at, _)| &text[at..]))
            }
            _ => truncate_str(text, self.width, "…").into_owned(),
        };
        pad_str(&fitted, self.width, self.side, None).into_owned()
    }
}

fn width_of(columns: &[Shown]) -> usize {
    columns.iter().map(|column| column.width + GUTTER.len()).sum::<usize>() - GUTTER.len()
}

/// Takes from the widest columns of text until the table fits, or they are all narrow.
fn narrow_text(columns: &mut [Shown], screen: Screen) {
    for _ in screen.width..width_of(columns) {
        let texts = columns.iter_mut().filter(|column| column.side == Alignment::Left);
        if let Some(widest) =
            texts.max_by_key(|column| column.width).filter(|widest| widest.width > NARROWEST_SIDE)
        {
            widest.width -= 1;
        }
    }
}

/// Aligns a centred line on its middle. On a screen, narrows every column of text for the sides' sake.
fn centre(columns: &mut [Shown], [before, middle, after]: [&str; 3], screen: Option<Screen>) {
    for column in columns {
        match screen {
            Some(_) if [before, after].contains(&column.name) => column.limit(NARROWEST_SIDE),
            Some(screen) if column.name == middle => column.limit((screen.width / 4).max(8)),
            Some(screen) if column.side == Alignment::Left => column.limit((screen.width / 6).max(12)),
            _ => {}
        }
        if column.name == before {
            column.side = Alignment::Right;
        }
    }
}

/// Shares between the two sides of a centred line the room that the other columns leave.
fn fill_sides(columns: &mut [Shown], [before, _, after]: [&str; 3], screen: Screen) {
    let is_side = |column: &&mut Shown| [before, after].contains(&column.name);
    columns.iter_mut().filter(is_side).for_each(|side| side.width = 0);
    let mut room = screen.width.saturating_sub(width_of(columns));
    for (side, sharing) in columns.iter_mut().filter(is_side).zip([2, 1]) {
        side.limit((room / sharing).max(NARROWEST_SIDE / 4));
        room = room.saturating_sub(side.width);
    }
}

/// Without a `screen`, every row and column.
pub fn render(outcome: &Outcome, about: &About, screen: Option<Screen>) -> String {
    let whole = screen.is_none() || outcome.table.settings.contains_key("top");
    let Excerpt { table, caption, rows, is_digest } = Excerpt::of(outcome, whole);
    let mut columns: Vec<Shown> =
        table.columns().iter().map(|(name, column)| Shown::new(name, column, &rows, screen)).collect();
    if let Some(names) = outcome.centred {
        centre(&mut columns, names, screen);
    }
    let turned =
        screen.filter(|_| outcome.centred.is_none()).and_then(|screen| sideways::turn(&columns, screen));
    let mut hidden = Vec::new();
    for minor in about.minor_columns.iter().filter(|_| turned.is_none()) {
        if screen.is_some_and(|screen| width_of(&columns) > screen.width) && table.column(minor).is_some() {
            columns.retain(|column| column.name != *minor);
            hidden.push(*minor);
        }
    }
    if let Some((names, screen)) = outcome.centred.zip(screen) {
        fill_sides(&mut columns, names, screen);
    } else if let Some(screen) = screen {
        narrow_text(&mut columns, screen);
    }

    let (mut left_out, more_rows) = (Vec::new(), table.rows() + outcome.unmade_rows - rows.len());
    if is_digest {
        left_out.push("the rows themselves, which --top N lists".into());
    } else if more_rows > 0 {
        left_out.push(format!("{} more rows", thousands(more_rows as u64)));
    }
    match hidden.len() {
        0 => {}
        1..=MOST_NAMED_COLUMNS => left_out.push(hidden.join(", ")),
        many => left_out.push(format!("{many} more columns")),
    }
    let line = |n: usize| Vec::from_iter(columns.iter().map(|column| column.line(n))).join(GUTTER);
    let lines = turned.unwrap_or_else(|| (0..rows.len() + 2).map(line).collect());
    let mut text: String = lines.iter().map(|line| format!("{}\n", line.trim_end())).collect();
    text += &format!("\n{}\n", printable(caption));
    if !left_out.is_empty() {
        text += &format!("Not shown: {}. Use -o FILE for everything.\n", left_out.join("; "));
    }
    text
}

/// Text with nothing in it that a terminal would act on.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(char::is_control) {
        return text.into();
    }
    let shown = |c: char| match c {
        _ if !c.is_control() => c,
        _ if c.is_whitespace() => ' ',
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.chars().map(shown).collect()
}

fn cells_for_reading(name: &str, column: &Column, rows: &[usize]) -> Vec<String> {
    column.for_reading_as(name, rows).iter().map(|cell| printable(cell).into_owned()).collect()
}

#[cfg(test)]
mod tests {
    use lexburst::analyses::kwic::Kwic;
    use lexburst::options::ViewOptions;
    use lexburst::{Analysis, Context, CorpusOptions, Request};

    use super::*;

    #[test]
    fn a_small_rate_keeps_two_digits_beside_large_numbers() {
        let cells = |numbers: [f64; 3]| {
            Shown::new("mean", &Column::Real(numbers.to_vec().into()), &[0, 1, 2], None).lines.split_off(2)
        };
        assert_eq!(cells([6.49, 0.0000042, 0.0104]), ["6.49", "4.2e-6", "0.010"]);
        assert_eq!(cells([-6.49, 0.0000042, 0.0104]), ["-6.49", "0.00", "0.01"]);
    }

    #[test]
    fn a_concordance_fits_the_screen_with_its_matches_in_a_column() {
        let mut options = Kwic { window: 30, ..Kwic::default() };
        options.query.query = "cannery".into();
        let run = |rows_shown| {
            let (corpus, context) =
                (["../../examples/gazette.jsonl".into()], Context { rows_shown, ..Context::default() });
            Request::new(options.clone(), ViewOptions::default())
                .run_on(&corpus, &CorpusOptions::default(), &context)
                .unwrap()
        };
        let (first_rows, all_rows) = (run(Some(SCREEN_ROWS)), run(None));
        assert!(first_rows.table.rows() < all_rows.table.rows());
        for width in [50, 80, 133] {
            let text = render(&first_rows, &Kwic::ABOUT, Some(Screen { width }));
            assert_eq!(text, render(&all_rows, &Kwic::ABOUT, Some(Screen { width })));
            let lines: Vec<&str> = text.lines().take(SCREEN_ROWS + 2).collect();
            assert_eq!(lines.iter().map(|line| measure_text_width(line)).max(), Some(width));
            let column = |line: &str, word| {
                line.to_ascii_lowercase().find(word).map(|at| measure_text_width(&line[..at]))
            };
            let middle = column(lines[0], "  match");
            assert!(lines[2..].iter().all(|line| column(line, "  cannery") == middle), "{text}");
        }
    }
}

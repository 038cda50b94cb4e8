//! Tables, figures and notes as HTML.

use std::sync::LazyLock;

use lexburst::{About, Cell, Column, Outcome, Table};
use maud::{Markup, PreEscaped, html};
use regex::Regex;

/// A cell as it reads, unrounded.
pub(super) fn text(table: &Table, column: &str, row: usize) -> String {
    table.column(column).map(|column| as_text(column.cell(row))).unwrap_or_default()
}

pub(super) fn as_text(cell: Cell) -> String {
    match cell {
        Cell::Empty => String::new(),
        Cell::Text(text) => text.to_owned(),
        Cell::Whole(number) => number.to_string(),
        Cell::Real(number) => number.to_string(),
    }
}

pub(super) fn number(table: &Table, column: &str, row: usize) -> Option<f64> {
    match table.column(column)?.cell(row) {
        Cell::Whole(number) => Some(number as f64),
        Cell::Real(number) => Some(number),
        Cell::Empty | Cell::Text(_) => None,
    }
}

/// Some rows and columns of a table. `under` may add a line below a row.
pub(super) fn table(
    table: &Table,
    about: &About,
    wanted: impl Fn(usize, &str) -> bool,
    rows: &[usize],
    under: impl Fn(usize) -> Option<Markup>,
) -> Markup {
    let columns = table.columns().iter().enumerate().filter(|(place, (name, _))| wanted(*place, name));
    let columns = Vec::from_iter(columns.map(|(_, (name, column))| {
        let class = (!matches!(column, Column::Text(_))).then_some("number");
        (name, class, column.for_reading(rows))
    }));
    let meaning =
        |name: &str| about.columns.iter().find(|(own, _)| *own == name).map(|(_, meaning)| *meaning);
    html! {
        div.scroll { table {
            thead { tr { @for (name, class, _) in &columns {
                th scope="col" class=[class] title=[meaning(name)] { (name.replace('_', " ")) }
            } } }
            @for (place, &row) in rows.iter().enumerate() { tbody {
                tr { @for (_, class, cells) in &columns { td class=[class] { bdi { (cells[place]) } } } }
                @if let Some(line) = under(row) { tr.under { td colspan=(columns.len()) { (line) } } }
            } }
        } }
    }
}

pub(super) fn figure(outcome: &Outcome) -> Markup {
    // The figure escapes its own text.
    html! { @if let Some(figure) = &outcome.figure { figure { (PreEscaped(figure.to_svg())) } } }
}

pub(super) fn notes<'a>(notes: impl IntoIterator<Item = &'a String>) -> Markup {
    html! { @for note in notes { (aside("Note", note)) } }
}

/// A message of an analysis, less any advice on options, which a reader cannot take.
pub(super) fn aside(kind: &str, message: &str) -> Markup {
    static ADVICE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r" \([^()]*\B--[a-z][^()]*\)|[;:] [^;:\n]*\B--[a-z][^;\n]*").expect("the pattern is valid")
    });
    let message = ADVICE.replace_all(message, "");
    html! { p.note { (kind) ": " @for (place, part) in message.split('`').enumerate() {
        @if place % 2 == 1 { i { bdi { (part) } } } @else { (part) }
    } "." } }
}

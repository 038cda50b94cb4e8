//! Tables, figures and notes as HTML.

use std::sync::LazyLock;

use lexburst::{About, Column, Outcome, Table};
use maud::{Markup, PreEscaped, html};
use regex::Regex;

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

//! A table as HTML for a notebook, in the notebook's own style.

use lexburst::index::wording::counted;
use lexburst::{Column, Outcome};
use lexburst_cli::embed::Excerpt;

/// With `top`, a table up to this long is shown whole.
const MOST_ROWS: usize = 200;

pub fn table(outcome: &Outcome) -> String {
    let all = outcome.table.rows();
    let excerpt = Excerpt::of(outcome, outcome.table.settings.contains_key("top") && all <= MOST_ROWS);
    let mut rows = vec![String::new(); excerpt.rows.len()];
    let mut head = String::new();
    for (name, column) in excerpt.table.columns() {
        let (side, tag) = match outcome.centred {
            Some([before, ..]) if before == name => ("right", "td"),
            Some([_, middle, _]) if middle == name => ("center", "th"),
            _ if matches!(column, Column::Text(_)) => ("left", "td"),
            _ => ("right", "td"),
        };
        let cell = |tag, text: &str| {
            format!(r#"<{tag} dir="auto" style="text-align:{side}">{}</{tag}>"#, escaped(text))
        };
        head += &cell("th", name);
        rows.iter_mut()
            .zip(excerpt.cells(column))
            .for_each(|(row, text): (_, String)| *row += &cell(tag, &text));
    }
    let extent = match all - all.min(rows.len()) {
        _ if excerpt.is_digest => format!("This sums up {}.", counted(all, "row")),
        0 => format!("{}.", counted(all, "row")),
        _ => format!("{} of {}.", rows.len(), counted(all, "row")),
    };
    let body: String = rows.iter().map(|row| format!("<tr>{row}</tr>")).collect();
    // The classes keep MathJax from reading the text between two dollar signs as a formula.
    format!(
        "<div class=\"tex2jax_ignore mathjax_ignore\"><table class=\"dataframe\"><thead><tr>{head}</tr></thead>\
        <tbody>{body}</tbody></table><p>{} {extent}</p></div>",
        escaped(excerpt.caption)
    )
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

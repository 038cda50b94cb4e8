//! Sarkar's picture: the gap between bursts against the gap within them.

use lexburst_index::View;
use lexburst_plot::{Axis, Colour, Figure, Layer, Panel};

use super::{Kind, Row};
use crate::options::Grouped;

/// From the back to the front.
const COLOURS: [(Kind, Colour); 4] = [
    (Kind::Unclear, Colour::Grey),
    (Kind::Scattered, Colour::Blue),
    (Kind::Common, Colour::Green),
    (Kind::Topical, Colour::Red),
];

/// Groups with nothing to draw come last in `rows`, and get no panel.
pub(super) fn draw(view: &View, rows: &Grouped<&[Row]>, top: Option<usize>) -> Figure {
    let mut rows = rows.each_ref();
    let with_points = rows.iter().filter(|rows| rows.iter().any(|row| row.count > 0)).count();
    rows.groups.truncate(with_points.max(1));
    let labels = if rows.groups.len() > 1 { 14 } else { 48 };
    let panel = |rows: &&&[Row]| {
        let rows = &rows[..rows.len().min(top.unwrap_or(usize::MAX))];
        let dots = COLOURS.map(|(kind, colour)| {
            let places: Vec<_> = rows.iter().filter(|row| row.kind == Some(kind)).filter_map(place).collect();
            (!places.is_empty()).then(|| Layer::points(places).name(kind.name()).colour(colour))
        });
        let label = |row: &Row| place(row).map(|(x, y)| (x, y, view.vocabulary().name(row.term)));
        Panel::new(Axis::log("Gap within a burst (tokens)"), Axis::log("Gap between bursts (tokens)"))
            .layer(Layer::diagonal())
            .layers(dots.into_iter().flatten())
            .layer(Layer::labels(notable(rows, labels).filter_map(label)))
    };
    let figure = Figure::new("How words come in bursts")
        .subtitle("Topical words stay away for long and then come close together; for the others, the gap within says little");
    rows.draw(figure, panel)
}

fn place(row: &Row) -> Option<(f64, f64)> {
    row.fit.map(|fit| (1.0 / fit.rate_within, 1.0 / fit.rate_between))
}

/// The first rows, and for contrast the commonest terms that do not burst.
fn notable(rows: &[Row], most: usize) -> impl Iterator<Item = &Row> {
    let is_even = |row: &Row| row.fit.is_some_and(|fit| fit.burstiness < 1.0);
    let mut chosen: Vec<usize> = (0..rows.len().min(most / 2)).collect();
    for kind in [Kind::Common, Kind::Scattered] {
        let mut others: Vec<usize> =
            (most / 2..rows.len()).filter(|&n| rows[n].kind == Some(kind) && is_even(&rows[n])).collect();
        others.sort_by_key(|&n| std::cmp::Reverse(rows[n].count));
        chosen.extend(others.into_iter().take(most / 4));
    }
    let rest = (0..rows.len().min(most)).filter(|n| !chosen.contains(n)).collect::<Vec<_>>();
    chosen.into_iter().chain(rest).take(most).map(|n| &rows[n])
}

//! The confusion matrix, as a heat map.

use lexburst_plot::{Axis, Figure, HeatMap};

use super::predictions::Predictions;
use crate::Result;

const MOST_CLASSES: usize = 50;

pub(super) fn draw(predictions: &Predictions) -> Result<Figure> {
    let tallies = predictions.tallies()?.classes;
    let mut shown = Vec::from_iter(
        (0..tallies.len()).filter(|&class| tallies[class].actual + tallies[class].predicted > 0),
    );
    let met = shown.len();
    shown.sort_by_key(|&class| std::cmp::Reverse(tallies[class].actual));
    shown.truncate(MOST_CLASSES);
    shown.sort_unstable();

    let place = |class: &u32| shown.binary_search(&(*class as usize)).ok();
    let mut counts = vec![0.0; shown.len() * shown.len()];
    for (row, actual) in predictions.checked()? {
        for (class, at) in actual.iter().filter_map(|class| Some((class, place(class)?))) {
            // In a list, a class that was missed is set against those that were given wrongly.
            let is_found = row.predicted.contains(class);
            let given = row
                .predicted
                .iter()
                .filter(|given| if is_found { *given == class } else { !actual.contains(given) });
            given.filter_map(place).for_each(|given| counts[at * shown.len() + given] += 1.0);
        }
    }
    let shares = counts
        .iter()
        .enumerate()
        .map(|(cell, count)| 100.0 * count / tallies[shown[cell / shown.len()]].actual as f64);
    let map = HeatMap {
        names: shown.iter().map(|&class| predictions.names[class].clone()).collect(),
        values: shares.collect(),
        key: Axis::sqrt("Share of the row's documents (%)"),
        low_is_dark: false,
    };
    let figure = Figure::new("Which classes are taken for which")
        .subtitle("A row is a true class and a column a predicted one, so right answers lie on the diagonal")
        .heat_map(map);
    Ok(if met > shown.len() {
        figure.caption(format!("The commonest {MOST_CLASSES} of {met} classes"))
    } else {
        figure
    })
}

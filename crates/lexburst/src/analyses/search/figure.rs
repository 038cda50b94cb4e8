//! How scores fall with rank, and precision with recall.

use lexburst_plot::{Axis, Figure, Layer, Panel};
use lexburst_stats::retrieval::measures::{Measures, RECALL_LEVELS};

use super::Run;
use super::queries::Query;

const MOST_QUERIES: usize = 8;

pub(super) fn scores(run: &Run, queries: &[Query]) -> Figure {
    let marks = queries.iter().zip(&run.rankings).take(MOST_QUERIES).flat_map(|(query, ranking)| {
        let points = (1..).zip(ranking).map(|(rank, hit)| (f64::from(rank), f64::from(hit.1)));
        [Layer::line(points.clone()), Layer::points(points.take(10))].map(|layer| layer.name(&query.name))
    });
    let panel = Panel::new(Axis::log("Rank"), Axis::linear(format!("Score ({})", run.model.name())));
    let figure =
        Figure::new("Score by rank").subtitle("A steep fall sets the best documents apart from the rest");
    match queries.len() {
        ..=MOST_QUERIES => figure,
        all => figure.caption(format!("The first {MOST_QUERIES} of {all} queries")),
    }
    .panel(panel.layers(marks))
}

pub(super) fn precision(models: &[(String, Vec<Measures>)]) -> Figure {
    let line = |(model, measures): &(String, Vec<Measures>)| {
        let mean =
            |level: usize| measures.iter().map(|own| own.curve[level]).sum::<f64>() / measures.len() as f64;
        let recall = |level| level as f64 / (RECALL_LEVELS - 1) as f64;
        Layer::line((0..RECALL_LEVELS).map(|level| (recall(level), mean(level)))).name(model)
    };
    let panel = Panel::new(Axis::linear("Recall").min(0.0).max(1.0), Axis::linear("Precision").min(0.0));
    Figure::new("Precision by recall")
        .subtitle("The best precision at each level of recall or beyond, averaged over the queries")
        .panel(panel.layers(models.iter().map(line)))
}

//! Each text's probability, or the authors along texts that were cut into segments.

use lexburst_plot::{Axis, Colour, Figure, Layer, Panel};

use super::{Answer, NONE_OF_THESE};
use crate::Result;
use crate::authorship::{Reading, Study};

const MOST_PANELS: usize = 6;
const MOST_LINES: usize = 6;
const MOST_ROWS: usize = 40;

type Judged<'a> = (&'a Reading, &'a Answer);

pub(super) fn draw(study: &Study, texts: &[Reading], answers: &[Answer]) -> Result<Figure> {
    let judged = Vec::from_iter(texts.iter().zip(answers));
    let is_calibrated = answers.iter().all(|answer| answer.odds.is_some());
    // Without probabilities, the bare scores still show who leads.
    let values = |(text, answer): &Judged| match answer.odds.filter(|_| is_calibrated) {
        Some(odds) => odds.probabilities(text),
        None => text.scores.iter().map(|&score| score.into()).collect(),
    };
    let axis =
        if is_calibrated { Axis::linear("Probability").min(0.0).max(1.0) } else { Axis::linear("Score") };
    match study.view.is_segmented() {
        true => along_texts(study, &judged, values, axis),
        false => by_text(study, &judged, values, axis),
    }
}

/// The authors who lead in the most texts, or come second.
fn main_authors(study: &Study, judged: &[Judged]) -> Vec<usize> {
    let mut places = vec![[0; 2]; study.authors()];
    judged.iter().for_each(|(text, _)| (0..2).for_each(|rank| places[text.leaders[rank]][rank] += 1));
    let mut authors = Vec::from_iter((0..study.authors()).filter(|&author| places[author] != [0; 2]));
    authors.sort_by_key(|&author| std::cmp::Reverse(places[author]));
    authors.truncate(MOST_LINES);
    authors
}

fn cut_short(shown: usize, all: usize) -> String {
    if shown < all { format!("The first {shown} of {all} texts") } else { String::new() }
}

fn along_texts(
    study: &Study,
    judged: &[Judged],
    values: impl Fn(&Judged) -> Vec<f64>,
    axis: Axis,
) -> Result<Figure> {
    let (view, parents) = (study.view, study.view.field("parent")?);
    let wholes =
        Vec::from_iter(judged.chunk_by(|a, b| view.source(a.0.document) == view.source(b.0.document)));
    let shown = &wholes[..wholes.len().min(MOST_PANELS)];
    let authors = main_authors(study, &shown.concat());
    let panel = |segments: &&[Judged]| {
        let extent = |end: &mut f64, (text, _): &Judged| {
            Some((std::mem::replace(end, *end + f64::from(text.words)), *end))
        };
        let extents = Vec::from_iter(segments.iter().scan(0.0, extent));
        let values = Vec::from_iter(segments.iter().map(&values));
        let line = |&author: &usize| {
            let step = |((&(start, end), values), (text, _)): ((_, &Vec<f64>), &Judged)| {
                if study.is_long_enough(text) {
                    (start, end, values[author])
                } else {
                    (f64::NAN, f64::NAN, f64::NAN)
                }
            };
            let steps = extents.iter().zip(&values).zip(*segments).map(step);
            Layer::steps(steps).name(study.name(author))
        };
        let foreign = extents
            .iter()
            .zip(*segments)
            .filter(|(_, (text, answer))| answer.verdict(text, study) == NONE_OF_THESE);
        Panel::new(Axis::linear("Words from the start").min(0.0).free(), axis.clone())
            .title(parents.of(segments[0].0.document).next().map(ToString::to_string).unwrap_or_default())
            .layer(Layer::shade(foreign.map(|(extent, _)| *extent)).colour(Colour::Grey))
            .layers(authors.iter().map(line))
    };
    Ok(Figure::new("Authorship along the text")
        .subtitle(
            "Each step is a segment of at least --min-length. Those that fit none of the authors are shaded",
        )
        .caption(cut_short(shown.len(), wholes.len()))
        .panels(shown.iter().map(panel)))
}

fn by_text(
    study: &Study,
    judged: &[Judged],
    values: impl Fn(&Judged) -> Vec<f64>,
    axis: Axis,
) -> Result<Figure> {
    let (shown, labels) = (&judged[..judged.len().min(MOST_ROWS)], study.view.labels()?);
    let name = |(text, answer): &Judged| match answer.verdict(text, study) {
        NONE_OF_THESE => format!("{} (none of these)", labels(text.document)),
        _ => labels(text.document),
    };
    let dots = |author: usize| {
        let rows = shown.iter().enumerate().filter(|(_, (text, _))| text.leaders.contains(&author));
        Layer::markers(rows.map(|(row, judged)| (values(judged)[author], row as f64)))
    };
    let main = main_authors(study, shown);
    let others = (0..study.authors()).filter(|author| !main.contains(author));
    let panel = Panel::new(axis, Axis::categories(shown.iter().map(name)))
        .layers(others.map(|author| dots(author).colour(Colour::Grey)))
        .layers(main.iter().map(|&author| dots(author).name(study.name(author))));
    Ok(Figure::new("Who wrote each text")
        .subtitle("The likeliest author and the runner-up")
        .caption(cut_short(shown.len(), judged.len()))
        .panel(panel))
}

//! Where terms fall through the corpus: one bar code for each.

use lexburst_index::wording::thousands;
use lexburst_index::{Places, View};
use lexburst_plot::{Axis, Colour, Figure, Layer, Panel};

use super::counts::Counted;
use crate::options::Grouped;
use crate::{Context, Result};

/// How many terms are drawn, unless the user `chose` them, and how many at most.
const USUAL_TERMS: usize = 20;
const MOST_TERMS: usize = 60;
/// Documents are told apart only while they are few enough to see.
const MOST_SHADED: u32 = 100;
/// The corpus is cut into this many stretches, or into half as many in a narrow panel.
const STRETCHES: u64 = 240;
/// The height of a stroke for the fewest uses and for the most, as a share of its row.
const HEIGHTS: (f64, f64) = (0.12, 0.76);

pub(super) fn draw(lists: &Grouped<(View, Vec<Counted>)>, chosen: bool, context: &Context) -> Result<Figure> {
    let most = if chosen { MOST_TERMS } else { USUAL_TERMS };
    if chosen && lists.iter().any(|(_, terms)| terms.len() > most) {
        context.note(format!("the figure shows only the first {most} terms"));
    }
    let stretches = if lists.groups.len() > 1 { STRETCHES / 2 } else { STRETCHES };
    context.progress.begin("Placing terms", None);
    let subtitle = "A stroke marks a stretch of text that holds the term; \
        the more uses there, the taller it is within its row";
    let figure = Figure::new("Where terms fall in the corpus").subtitle(subtitle);
    lists.try_draw(figure, |(view, terms)| panel(view, &terms[..terms.len().min(most)], stretches, context))
}

fn panel(view: &View, terms: &[Counted], stretches: u64, context: &Context) -> Result<Panel> {
    let tokens = view.tokens().max(1);
    let mut starts = vec![0];
    (0..view.documents()).for_each(|n| starts.push(starts[n as usize] + u64::from(view.length(n))));
    let (width, places) =
        (tokens.div_ceil(stretches), Places::new(view, terms.iter().map(|&(term, _)| term)));
    let tallies = view.scan(
        context.progress,
        || vec![vec![0u64; tokens.div_ceil(width) as usize]; terms.len()],
        |uses, reader, document| {
            reader.placed(document, &places, |rows, positions| {
                for (&row, &position) in rows.iter().zip(positions) {
                    if let Some(row) = uses.get_mut(row as usize) {
                        row[((starts[document as usize] + u64::from(position) - 1) / width) as usize] += 1;
                    }
                }
            })
        },
    )?;
    let code = |row: usize| {
        let uses = |stretch| tallies.iter().map(|uses| uses[row][stretch]).sum();
        bar_code(row, &Vec::from_iter((0..tallies[0][row].len()).map(uses)), width, tokens)
    };
    let shaded = starts[1..].chunks_exact(2).filter(|ends| ends[0] < ends[1]);
    let shade = Layer::shade(shaded.map(|ends| (ends[0] as f64, ends[1] as f64)));
    let name = |&(term, count): &Counted| format!("{} ({})", view.vocabulary().name(term), thousands(count));
    let along = if view.has_positions() { "Position (tokens)" } else { "Position (values of the field)" };
    let few_documents = (2..=MOST_SHADED).contains(&view.documents());
    Ok(Panel::new(
        Axis::linear(along).min(0.0).max(tokens as f64).free(),
        Axis::categories(terms.iter().map(name)),
    )
    .layers(few_documents.then(|| shade.colour(Colour::Grey).name("every other document")))
    .layers((0..terms.len()).flat_map(code)))
}

/// One stroke for each stretch of `width` tokens that has some `uses`.
fn bar_code(row: usize, uses: &[u64], width: u64, tokens: u64) -> Vec<Layer> {
    let most = uses.iter().copied().max().unwrap_or(0) as f64;
    let foot = row as f64 + HEIGHTS.1 / 2.0;
    let stroke = |(stretch, &uses): (u64, &u64)| {
        let x = (stretch * width).midpoint(tokens.min((stretch + 1) * width)) as f64;
        let height = (HEIGHTS.1 * uses as f64 / most).max(HEIGHTS.0);
        Layer::line([(x, foot), (x, foot - height)]).colour(Colour::Blue)
    };
    (0..).zip(uses).filter(|(_, uses)| **uses > 0).map(stroke).collect()
}

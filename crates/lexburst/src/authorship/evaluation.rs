//! The measures of `--evaluate`, and the curve of false accepts against false rejects.

use lexburst_index::wording::counted;
use lexburst_plot::{Axis, Colour, Figure, Layer, Panel};
use lexburst_stats::authorship::{Trials, spread};
use lexburst_stats::learn::Tallies;
use rayon::prelude::*;

use super::{Reading, Study, Verifier};
use crate::labels::measures_table;
use crate::{Error, Outcome, Result};

/// More would not show in the figure.
const MOST_CORNERS: usize = 10_000;

/// How texts fared against their own authors and against all the others.
pub(crate) struct Evaluation {
    trials: Trials,
    measures: Vec<(&'static str, f64)>,
}

/// How many of a text's claims a test doubts.
#[derive(Clone, Copy, Default)]
pub(crate) struct Doubts {
    /// Of the true claim and of the false ones, how many were tested and how many doubted.
    counts: [[u32; 2]; 2],
}

impl Doubts {
    pub fn of(study: &Study, verifier: &Verifier, text: &Reading, is_held_out: bool) -> Self {
        let (mut counts, p_value) = ([[0; 2]; 2], verifier.p_values(text, is_held_out));
        let candidates = text.candidates().filter(|_| text.known_author().is_some());
        for (author, p) in candidates.filter_map(|author| Some((author, p_value(author)?))) {
            let [tested, doubted] = &mut counts[usize::from(text.author != Some(author))];
            *tested += 1;
            *doubted += u32::from(p <= study.options.alpha);
        }
        Self { counts }
    }

    /// The shares of the true claims, and of the false, that were doubted.
    pub fn shares(all: &[Self]) -> [f64; 2] {
        let sum = |claim: usize, n: usize| all.iter().map(|own| f64::from(own.counts[claim][n])).sum::<f64>();
        [0, 1].map(|claim| sum(claim, 1) / sum(claim, 0))
    }

    /// For texts that were each left out in turn, and so calibrate one another.
    pub fn among(study: &Study, texts: &[Reading]) -> Vec<Self> {
        let verifier = Verifier::new(texts, study.renormalises());
        texts.par_iter().map(|text| Self::of(study, &verifier, text, true)).collect()
    }
}

impl Evaluation {
    /// `texts` are the readings of `documents` documents.
    pub fn new(study: &Study, documents: usize, texts: &[Reading], doubts: &[Doubts]) -> Result<Self> {
        let scored = Vec::from_iter(texts.iter().filter_map(|text| Some((text, text.known_author()?))));
        let (mut genuine, mut false_claims, mut pairs_won) = (Vec::new(), Vec::new(), 0.0);
        for &(text, author) in &scored {
            let claims = text.claims(study.renormalises());
            genuine.push(claims[author]);
            for other in text.candidates().filter(|&other| other != author) {
                false_claims.push(claims[other]);
                pairs_won += (1.0 + f64::from(claims[author].total_cmp(&claims[other]) as i8)) / 2.0;
            }
        }
        let two_way = pairs_won / false_claims.len() as f64;
        let Some(trials) = Trials::new(genuine, false_claims) else {
            let cause = "there is nothing to evaluate: no text in question names an author who has another, known text";
            return Err(Error::Unsuitable(cause.into()));
        };
        if let unscored @ 1.. = documents - scored.len() {
            let unscored = counted(unscored, "text");
            study.context.note(format!(
                "the accuracy leaves out {unscored} with no words, or whose author has no other known text"
            ));
        }
        let tallies =
            Tallies::of(scored.iter().map(|(text, author)| (*author as u32, text.leaders[0] as u32)));
        let [true_doubted, false_doubted] = Doubts::shares(doubts);
        let measures = vec![
            ("documents", scored.len() as f64),
            ("authors", study.authors() as f64),
            ("accuracy", tallies.accuracy()),
            ("macro_f1", tallies.macro_f1()),
            ("two_way_accuracy", two_way),
            ("far", 1.0 - false_doubted),
            ("frr", true_doubted),
            ("eer", trials.equal_error_rate()),
            ("far_at_zero_frr", trials.false_accepts_at_no_false_rejects()),
            ("frr_at_zero_far", trials.false_rejects_at_no_false_accepts()),
        ];
        Ok(Self { trials, measures })
    }

    /// The table, with any further measures after its own.
    pub fn outcome(mut self, more: &[(&'static str, f64)], study: &Study) -> Result<Outcome> {
        self.measures.extend(more);
        let caption = format!(
            "far is the share of false claims accepted and frr of true ones rejected, at level {}; at eer they are equal.",
            study.options.alpha
        );
        Ok(Outcome::new(measures_table(&self.measures), caption, study.context.figure(|| Ok(self.draw()))?))
    }

    fn draw(&self) -> Figure {
        let percent = |[accepts, rejects]: [f64; 2]| (100.0 * accepts, 100.0 * rejects);
        let equal = percent([self.trials.equal_error_rate(); 2]);
        let corners = self.trials.curve();
        let curve = spread(&corners, MOST_CORNERS).into_iter();
        let axis = |title| Axis::sqrt(title).min(0.0).max(100.0);
        let panel = Panel::new(axis("False claims accepted (%)"), axis("True claims rejected (%)"))
            .layer(Layer::diagonal().colour(Colour::Grey))
            .layer(Layer::line(curve.map(percent)).colour(Colour::Blue))
            .layer(
                Layer::markers([equal])
                    .colour(Colour::Red)
                    .name(format!("Equal error rate, {:.1} %", equal.0)),
            );
        Figure::new("The two errors, at every threshold")
            .subtitle(
                "Each text is claimed for each author. The nearer the curve lies to the axes, the better",
            )
            .panel(panel)
    }
}

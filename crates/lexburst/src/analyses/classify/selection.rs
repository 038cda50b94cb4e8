//! Chooses terms: before use, by a measure, or by the use that the classifier makes of them.

use lexburst_stats::learn::{Classes, chi_squared, information_gain};
use lexburst_stats::sparse::Csr;
use rayon::prelude::*;

use super::learner::{Fitted, Learner};
use super::scorer::Scorer;
use super::{Learning, Selector, gaps};
use crate::Result;

/// Cross-validation tries no fewer terms than this.
const FEWEST: usize = 16;

/// The numbers of terms to fit with, descending, and how many of the last are candidates.
pub(super) fn sizes(learning: &Learning, terms: usize) -> (Vec<usize>, usize) {
    let halvings = |floor: usize| {
        let powers =
            (0..usize::BITS).rev().map(|power| 1 << power).filter(move |&size| floor < size && size < terms);
        [usize::MAX].into_iter().chain(powers)
    };
    match (learning.select, learning.features.map(|wanted| wanted as usize)) {
        (None, _) => (vec![usize::MAX], 1),
        (Some(_), None) => (halvings(FEWEST - 1).collect(), halvings(FEWEST - 1).count()),
        (Some(Selector::Use), Some(wanted)) if wanted < terms => {
            (halvings(wanted).chain([wanted]).collect(), 1)
        }
        (Some(_), Some(wanted)) => (vec![wanted], 1),
    }
}

/// Fits documents with the best of their `terms`, at each of `sizes`, and visits the last `wanted` fits.
pub(super) fn descend(
    learner: &Learner,
    (numbers, classes): (&[u32], &Classes),
    mut terms: Vec<u32>,
    (sizes, wanted): (&[usize], usize),
    mut visit: impl FnMut(Fitted) -> Result<()>,
) -> Result<()> {
    let select = learner.learning.select;
    let mut documents = learner.documents(numbers, &terms);
    let mut merits = match select {
        None | Some(Selector::Use) => vec![0.0; terms.len()],
        Some(Selector::Df) => documents.counts.column_counts().into_iter().map(f64::from).collect(),
        Some(Selector::Chi2) => chi_squared(&documents.counts, classes),
        Some(Selector::Gain) => information_gain(&documents.counts, classes),
        Some(Selector::Burstiness) => gaps::merits(&documents, classes, learner.context)?,
    };
    for (step, &size) in sizes.iter().enumerate() {
        if size < terms.len() {
            // Of equals, the term in more documents is kept, and then the first by its text.
            let (docs, mut columns) = (documents.counts.column_counts(), Vec::from_iter(0..terms.len()));
            columns.select_nth_unstable_by(size, |&a, &b| {
                merits[b].total_cmp(&merits[a]).then(docs[b].cmp(&docs[a])).then(a.cmp(&b))
            });
            columns[..size].sort_unstable();
            (terms, merits) = columns[..size].iter().map(|&column| (terms[column], merits[column])).unzip();
            documents = learner.documents(numbers, &terms);
        }
        let is_wanted = step + wanted >= sizes.len();
        if is_wanted || select == Some(Selector::Use) {
            let fitted = learner.fit(&documents, terms.clone(), classes)?;
            if select == Some(Selector::Use) {
                merits.fill(0.0);
                for word in words(&fitted.scorer, &documents.counts, classes) {
                    merits[word.column] = merits[word.column].max(word.score);
                }
            }
            if is_wanted {
                visit(fitted)?;
            }
        }
    }
    Ok(())
}

/// A term that speaks for a class.
pub(super) struct Word {
    pub class: usize,
    pub column: usize,
    pub weight: f64,
    /// The documents of the class that hold it.
    pub docs: u64,
    pub score: f64,
}

/// Every term that speaks for a class and is commoner in it than outside, by column.
pub(super) fn words(scorer: &Scorer, counts: &Csr<u32>, classes: &Classes) -> Vec<Word> {
    let of_class =
        |class| Vec::from_iter(classes.sums(class, counts, |_| 1.0).into_iter().map(|docs| docs as u32));
    let inside: Vec<Vec<u32>> = (0..classes.count()).into_par_iter().map(of_class).collect();
    let all = counts.column_counts();
    let of_column = |column: usize| {
        let (evidence, all) = (scorer.evidence(column, classes.count(), classes.exclusive), all[column]);
        let word = |(class, weight): (usize, f32)| {
            let (docs, members) = (inside[class][column], classes.members[class].len());
            let outside = f64::from(all - docs) / (classes.rows - members).max(1) as f64;
            let (excess, weight) = (f64::from(docs) / members.max(1) as f64 - outside, f64::from(weight));
            (excess > 0.0 && weight > 0.0).then_some(Word {
                class,
                column,
                weight,
                docs: docs.into(),
                score: weight * excess,
            })
        };
        Vec::from_iter(evidence.into_iter().enumerate().filter_map(word))
    };
    (0..counts.width()).into_par_iter().flat_map_iter(of_column).collect()
}

//! Each named term in each group: its gaps, and then its draws.

use lexburst_index::View;
use lexburst_stats::diagnostics::{Diagnostics, Summary};
use lexburst_stats::gap::{self, Draws, Gaps, Prior, Sampling};
use lexburst_stats::random::subseed;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::options::Grouped;
use crate::{Context, Error, Result};

#[derive(Default)]
pub(super) struct Term {
    pub name: String,
    /// The name, with the group if there are groups.
    pub label: String,
    pub gaps: Gaps,
    /// The size of its group.
    tokens: u64,
    /// None for an absent term.
    pub summaries: Option<[Summary; 4]>,
    /// Empty unless they are needed.
    pub draws: Draws,
}

/// The named terms of each group, in the order in which they were named.
pub(super) fn gather(whole: &View, views: Grouped<View>, context: &Context) -> Result<Grouped<Vec<Term>>> {
    let vocabulary = whole.vocabulary();
    let named = vocabulary.named();
    // Counted from 1, so that the table is all zeros but for the named terms.
    let mut places = vec![0u32; vocabulary.len()];
    named.iter().zip(1..).for_each(|(&term, place)| places[term as usize] = place);
    context.progress.begin("Measuring gaps", Some(views.iter().map(View::tokens).sum()));
    let mut groups = views.map(|view| {
        let parts = view.scan(
            context.progress,
            || vec![(Gaps::default(), Vec::new()); named.len()],
            |terms, reader, document| {
                reader.occurrences(document, |found| {
                    if let Some(place) = places[found.term as usize].checked_sub(1) {
                        terms[place as usize].1.push(found.position);
                    }
                })?;
                for (gaps, positions) in terms {
                    gaps.add_document(positions, view.length(document));
                    positions.clear();
                }
                Ok(())
            },
        )?;
        let term = |(place, &id): (usize, &u32)| {
            let mut term =
                Term { name: vocabulary.name(id).to_owned(), tokens: view.tokens(), ..Term::default() };
            parts.iter().for_each(|part| term.gaps.merge(&part[place].0));
            term
        };
        Ok(named.iter().enumerate().map(term).collect::<Vec<_>>())
    })?;
    for (group, terms) in &mut groups.groups {
        let suffix = group.as_ref().map_or(String::new(), |value| format!(" ({value})"));
        terms.iter_mut().for_each(|term| term.label = format!("{}{suffix}", term.name));
    }
    Ok(groups)
}

impl Term {
    /// Whether a mean of the draws is plainly not that of the integral. Chains that have all missed a distant
    /// part of the posterior agree with one another, so no diagnostic of theirs can tell.
    pub fn is_astray(&self, prior: Prior) -> bool {
        const MONTE_CARLO_ERRORS: f64 = 4.0;
        /// The integral's own error, in standard deviations.
        const ALLOWANCE: f64 = 0.02;
        let Some((summaries, fit)) = self.summaries.zip(gap::fit(&self.gaps.summary, self.tokens, prior))
        else {
            return false;
        };
        let integral = [
            (fit.p, fit.p_sd),
            (fit.rate_between, fit.rate_between_sd),
            (fit.rate_within, fit.rate_within_sd),
            (fit.burstiness, fit.burstiness_sd),
        ];
        summaries.iter().zip(integral).any(|(drawn, (mean, sd))| {
            (drawn.mean - mean).abs() > (MONTE_CARLO_ERRORS * drawn.mcse).max(ALLOWANCE * sd)
        })
    }

    pub fn sample(
        &mut self,
        sampling: &Sampling,
        diagnostics: &Diagnostics,
        keep_draws: bool,
        context: &Context,
    ) -> Result<()> {
        // Seeded by its label, a term's draws do not depend on which others were named.
        let seed = subseed(context.seed, xxh3_64(self.label.as_bytes()));
        let progress = |steps| context.progress.advance(steps as u64);
        let draws = sampling.run(&self.gaps, self.tokens, seed, progress).ok_or(Error::CANCELLED)?;
        let summaries: Vec<Summary> = draws.par_iter().map(|values| diagnostics.summarise(values)).collect();
        self.summaries = summaries.try_into().ok();
        if keep_draws {
            self.draws = draws;
        }
        Ok(())
    }
}

//! The hierarchy, on documents of Brown that it has not seen.

use std::collections::BTreeMap;

use lexburst_stats::gap::groups::{Member, MemberFit, Pool, Spread};
use lexburst_stats::gap::{GapLikelihood, GapSummary, GapTally, Prior, fit};
use rayon::prelude::*;

use crate::corpora::load;

/// Some documents' summaries, by term, and their tokens.
struct Part(BTreeMap<u32, GapSummary>, u64);

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn small_genres_are_predicted_better_than_by_separate_or_pooled_fits() {
    let (brown, prior) = (load(&["brown"]), Prior::LogUniform);
    let mut genres = BTreeMap::<&str, Vec<&Vec<u32>>>::new();
    for (fields, document) in brown.fields.iter().zip(&brown.documents) {
        genres.entry(fields["genre"].as_str().unwrap()).or_default().push(document);
    }
    let names = Vec::from_iter(genres.keys().copied());
    let mut gains = BTreeMap::<&str, (f64, f64)>::new();
    for fold in 0..3 {
        let part = |documents: &[&Vec<u32>], is_held_out: bool| {
            let (mut tally, mut tokens) = (GapTally::new(brown.words.len()), 0);
            for (_, document) in (0..).zip(documents).filter(|(n, _)| (n % 3 == fold) == is_held_out) {
                document.iter().zip(1..).for_each(|(&term, position)| tally.occurrence(term, position));
                tally.end_document(document.len() as u32);
                tokens += document.len() as u64;
            }
            let summaries = (0..).zip(GapTally::merge(vec![tally]));
            Part(summaries.filter(|(_, summary)| summary.docs() > 0).collect(), tokens)
        };
        let parts =
            Vec::from_iter(genres.values().map(|genre| (part(genre, false), part(genre, true), genre.len())));
        let holders =
            |term: u32| (0..parts.len()).filter(|&n| parts[n].0.0.contains_key(&term)).collect::<Vec<_>>();
        let pool = |term: u32| {
            let member = |n: usize| Member { summary: &parts[n].0.0[&term], tokens: parts[n].0.1 };
            Pool::new(holders(term).into_iter().map(member).collect(), prior)
        };
        let pools = Vec::from_iter((0..brown.words.len() as u32).map(pool));
        let size = |pool: &Pool| {
            (pool.members().iter().map(|member| member.summary.count()).sum(), pool.members().len())
        };
        let sample = Spread::sample(&Vec::from_iter(pools.iter().map(size)));
        let lessons = Vec::from_iter(sample.iter().flat_map(|(&pool, members)| pools[pool].lessons(members)));
        let spread = Spread::learn(&lessons);
        let all_tokens = parts.iter().map(|(seen, ..)| seen.1).sum();

        // Separate, pooled and hierarchical fits, for the terms that would get a row in a small genre.
        let scores = |(term, pool): (usize, &Pool)| {
            let (term, holders) = (term as u32, holders(term as u32));
            let wanted =
                |member: usize| parts[holders[member]].2 < 20 && pool.members()[member].summary.count() >= 5;
            if !(0..holders.len()).any(wanted) {
                return Vec::new();
            }
            let mut merged = GapSummary::default();
            pool.members().iter().for_each(|member| merged.merge(member.summary));
            let pooled = fit(&merged, all_tokens, prior).unwrap();
            let score = |(&genre, member): (&usize, Option<MemberFit>)| {
                let ((seen, unseen, _), absent) = (&parts[genre], GapSummary::default());
                let fits = [member?.fit, fit(&seen.0[&term], seen.1, prior).unwrap(), pooled];
                let likelihood = GapLikelihood::new(unseen.0.get(&term).unwrap_or(&absent), unseen.1);
                Some((genre, fits.map(|fit| likelihood.ln(fit.p, fit.rate_between, fit.rate_within))))
            };
            holders.iter().zip(pool.fit(Some(&spread), wanted)).filter_map(score).collect()
        };
        let scores: Vec<_> = pools.par_iter().enumerate().flat_map_iter(scores).collect();
        for (genre, [hierarchy, separate, pooled]) in scores {
            let gain = gains.entry(names[genre]).or_default();
            *gain = (gain.0 + hierarchy - separate, gain.1 + hierarchy - pooled);
        }
    }
    println!("nats gained on separate and on pooled fits: {gains:.0?}");
    assert_eq!(gains.len(), 4);
    assert!(gains.values().all(|gain| gain.0 > 0.0));
    assert!(gains.values().map(|gain| gain.1).sum::<f64>() > 0.0);
}

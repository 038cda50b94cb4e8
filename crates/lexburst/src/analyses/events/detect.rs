//! From a method to every term's bursts, and from those to rows.

use lexburst_stats::events::{self, Burst, Episodes, Kleinberg, Scan};
use lexburst_stats::fdr::q_values_among;
use rayon::prelude::*;

use super::chronicle::{Chronicle, Series};
use super::{Clock, Events, Method};
use crate::unit_counts::Testable;
use crate::{Context, Result};

/// Terms between reports of progress.
const BATCH: usize = 64;

/// One burst of one term.
pub(super) struct Event {
    pub term: usize,
    pub burst: Burst,
    pub q_value: Option<f64>,
    /// From 1. None if it is not significant, or if only `--term` brought it in and it joins no episode.
    pub episode: Option<u64>,
}

impl Event {
    /// What it adds to its episode. A word that rose far in many documents says more than a rare one that
    /// rose further.
    pub fn weight(&self) -> f64 {
        self.burst.score * self.burst.ln_p.map_or(1.0, |ln_p| -ln_p)
    }
}

/// Terms that were tested in another view of the same documents, and have no event.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub(super) struct Elsewhere {
    pub terms: usize,
    pub p_values: Vec<f64>,
}

impl Events {
    /// The events of the terms that get rows, significant or not, strongest first.
    pub(super) fn find(
        &self,
        chronicle: &Chronicle,
        elsewhere: &Elsewhere,
        context: &Context,
    ) -> Result<Vec<Event>> {
        if chronicle.slots.len() < 2 {
            return Ok(Vec::new());
        }
        let (view, terms) = (&chronicle.view, &chronicle.covered.terms);
        let is_covered = |term: usize| self.rows.covers(view, terms[term], chronicle.totals[term]);
        let mut tests = (0..terms.len()).filter(|&term| is_covered(term)).count() + elsewhere.terms;
        let tests_a_term = if self.method == Method::Scan { 1 } else { chronicle.slots.len() };
        tests *= tests_a_term;

        // Terms that are here only because they were named must change nothing for the others.
        let (mut found, mut guests) = (Vec::new(), Vec::new());
        for (term, bursts) in self.bursts(chronicle, context)?.into_iter().enumerate() {
            let own = bursts.into_iter().map(|burst| Event { term, burst, q_value: None, episode: None });
            if is_covered(term) { &mut found } else { &mut guests }.extend(own);
        }
        if self.method.has_p_values() {
            let own = found.iter().filter_map(|event| event.burst.p_value());
            let p_values: Vec<f64> = own.chain(elsewhere.p_values.iter().copied()).collect();
            set_q_values(&mut found, &elsewhere.p_values, tests);
            for own in guests.chunk_by_mut(|a, b| a.term == b.term) {
                set_q_values(own, &p_values, tests + tests_a_term);
            }
        }

        strongest_first(&mut found);
        self.set_episodes(chronicle, &mut found, &mut guests);
        if !self.rows.term.is_empty() {
            found.retain(|event| self.rows.shows(view, terms[event.term], chronicle.totals[event.term]));
            found.append(&mut guests);
            strongest_first(&mut found);
        }
        Ok(found)
    }

    /// Finds the episodes, and numbers them from the weightiest.
    fn set_episodes(&self, chronicle: &Chronicle, found: &mut [Event], guests: &mut [Event]) {
        let series = &chronicle.by_document;
        let documents = |event: &Event| series.within(event.term, &event.burst.periods).units;
        let time = |event: &Event| series.timeline.cells(&event.burst.periods);
        let mut episodes = Episodes::new(series.counts.units());
        // The surest term of a story is the one that most of its documents share, so it makes the best founder.
        let mut order: Vec<usize> = (0..found.len()).filter(|&row| self.admits(&found[row])).collect();
        let ln_p = |row: usize| found[row].burst.ln_p.unwrap_or(0.0);
        order.sort_by(|&a, &b| ln_p(a).total_cmp(&ln_p(b)));
        let mut places = vec![None; found.len()];
        for row in order {
            places[row] = Some(episodes.place(documents(&found[row]), time(&found[row])));
        }
        let nearest =
            |event: &Event| self.admits(event).then(|| episodes.nearest(documents(event), time(event)))?;
        let guests_places: Vec<Option<usize>> = guests.iter().map(nearest).collect();
        let hosts = episodes.merge();
        let mut weights = vec![0.0_f64; hosts.len()];
        for (event, place) in found.iter().zip(&places) {
            place.iter().for_each(|&place| weights[hosts[place]] += event.weight());
        }
        let mut ranking: Vec<usize> = (0..hosts.len()).filter(|&place| hosts[place] == place).collect();
        ranking.sort_by(|&a, &b| weights[b].total_cmp(&weights[a]));
        let mut numbers = vec![0; hosts.len()];
        (1..).zip(ranking).for_each(|(number, host)| numbers[host] = number);
        for (event, place) in found.iter_mut().zip(places).chain(guests.iter_mut().zip(guests_places)) {
            event.episode = place.map(|place| numbers[hosts[place]]);
        }
    }

    /// Whether an event is significant, or comes from a method that cannot say.
    pub(super) fn admits(&self, event: &Event) -> bool {
        event.q_value.is_none_or(|q_value| q_value <= self.alpha())
    }

    pub(super) fn bursts(&self, chronicle: &Chronicle, context: &Context) -> Result<Vec<Vec<Burst>>> {
        let Series { timeline, counts } = chronicle.by_cell();
        let each_term = |detect: &(dyn Fn(usize) -> Vec<Burst> + Sync)| {
            context.progress.begin("Looking for events", Some(counts.terms() as u64));
            let batch = |batch: usize| {
                let bursts: Vec<_> =
                    (batch * BATCH..counts.terms().min((batch + 1) * BATCH)).map(detect).collect();
                context.progress.step(bursts.len() as u64)?;
                Ok(bursts)
            };
            let batches = (0..counts.terms().div_ceil(BATCH)).into_par_iter().with_max_len(1).map(batch);
            Ok(batches.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
        };
        let automaton = |levels| Kleinberg {
            s: self.s.unwrap_or(2.0),
            gamma: self.gamma.unwrap_or(1.0),
            levels: self.levels.unwrap_or(levels),
        };
        match self.method {
            Method::Scan => {
                let longest =
                    self.longest.map_or(Scan::usual_longest(timeline.periods()), |longest| longest as usize);
                let scan = Scan::new(timeline, counts.lengths(), &chronicle.unit_of_cell, longest);
                each_term(&|term| scan.bursts(counts.term(term)))
            }
            Method::Kleinberg => {
                let reading = |period: usize| match (self.clock, &chronicle.slots[period]) {
                    (Some(Clock::Text), _) => {
                        (timeline.tokens(&(0..period)) as f64, timeline.tokens(&(period..period + 1)) as f64)
                    }
                    (_, slot) => (slot.start, slot.end - slot.start),
                };
                let clock: Vec<(f64, f64)> = (0..timeline.periods()).map(reading).collect();
                each_term(&|term| automaton(u8::MAX).gaps(timeline, counts.term(term), &clock))
            }
            Method::KleinbergBatched => each_term(&|term| automaton(1).batched(timeline, counts.term(term))),
            Method::Lappas => each_term(&|term| events::maximal_segments(timeline, counts.term(term))),
            Method::Test(test) => {
                let testable = Testable::of(&chronicle.covered, &chronicle.view, &chronicle.cells, &[test])?;
                context.progress.begin("Testing periods", Some(timeline.periods() as u64));
                let progress = |periods: usize| context.progress.advance(periods as u64);
                Ok(events::each_period_against_rest(
                    timeline,
                    counts,
                    &testable.tester(context),
                    test,
                    &progress,
                )?)
            }
        }
    }
}

fn strongest_first(events: &mut [Event]) {
    let tie = |event: &Event| (event.term, event.burst.periods.start, event.burst.level);
    let ln_p = |event: &Event| event.burst.ln_p.unwrap_or(0.0);
    events.par_sort_unstable_by(|a, b| {
        b.burst
            .score
            .total_cmp(&a.burst.score)
            .then(ln_p(a).total_cmp(&ln_p(b)))
            .then_with(|| tie(a).cmp(&tie(b)))
    });
}

/// Gives `events` the q-values that they have among themselves and `others`.
fn set_q_values(events: &mut [Event], others: &[f64], tests: usize) {
    let p_values: Vec<f64> =
        events.iter().filter_map(|event| event.burst.p_value()).chain(others.iter().copied()).collect();
    for (event, q_value) in events.iter_mut().zip(q_values_among(&p_values, tests)) {
        event.q_value = Some(q_value);
    }
}

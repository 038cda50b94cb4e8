//! A keyword test of each period against all the others.

use rayon::prelude::*;

use super::{Burst, Timeline};
use crate::counts::UnitCounts;
use crate::keyness::{AgainstRest, Comparison, Error, Progress, Side, Test, Tester};

/// For each term of `counts`, the periods in which its rate is above that of the rest, scored by -log10 p.
/// `tester` is that of `counts`, and `progress` is told of periods.
pub fn each_period_against_rest(
    timeline: &Timeline,
    counts: &UnitCounts,
    tester: &Tester,
    test: Test,
    progress: Progress,
) -> Result<Vec<Vec<Burst>>, Error> {
    let totals: Vec<u64> = (0..counts.terms()).map(|term| counts.term(term).total()).collect();
    let mut raised: Vec<Vec<(usize, u64)>> = vec![Vec::new(); timeline.periods()];
    for (term, &total) in totals.iter().enumerate() {
        for own in timeline.presences(counts.term(term)) {
            if own.count as f64 > timeline.expected(total, &(own.period..own.period + 1)) {
                raised[own.period].push((term, own.count));
            }
        }
    }
    let columns = |period| Vec::from_iter(timeline.cells(&(period..period + 1)).map(|cell| cell as u32));
    let at_once = match test {
        Test::Permutation => {
            let groups = Vec::from_iter((0..timeline.periods()).map(columns));
            tester.each_against_the_rest(&groups, |_| false, &|_| progress(0))?
        }
        _ => None,
    };
    let compare = |(period, terms): (usize, &Vec<(usize, u64)>)| {
        let periods = period..period + 1;
        let ln_p: Vec<f64> = match test {
            _ if terms.is_empty() => Vec::new(),
            _ if let Some(AgainstRest { terms: tested, comparison }) =
                at_once.as_ref().map(|all| &all[period]) =>
            {
                let finding = |term| &comparison.findings[tested.partition_point(|&other| other < term)];
                terms.iter().map(|&(term, _)| finding(term).ln_p).collect()
            }
            Test::Binomial | Test::G2 | Test::Chi2 => {
                let tokens = timeline.tokens(&periods);
                let sides = terms.iter().map(|&(term, count)| [count, totals[term] - count]);
                let pooled = compare_pooled([tokens, timeline.all_tokens() - tokens], sides, test)?;
                pooled.findings.iter().map(|finding| finding.ln_p).collect()
            }
            _ => {
                let mut sides = vec![Side::Reference; counts.units()];
                sides[timeline.cells(&periods)].fill(Side::Target);
                let findings = tester.compare(&sides, test, &|_| progress(0))?.findings;
                terms.iter().map(|&(term, _)| findings[term].ln_p).collect()
            }
        };
        if progress(1) { Ok(ln_p) } else { Err(Error::Cancelled) }
    };
    let results: Vec<Vec<f64>> = raised.par_iter().enumerate().map(compare).collect::<Result<_, _>>()?;
    let mut bursts = vec![Vec::new(); counts.terms()];
    for (period, (terms, ln_p)) in raised.iter().zip(results).enumerate() {
        for (&(term, _), ln_p) in terms.iter().zip(ln_p).filter(|&(_, ln_p)| ln_p < 0.0) {
            let score = -ln_p / std::f64::consts::LN_10;
            bursts[term].push(Burst { periods: period..period + 1, score, ln_p: Some(ln_p), level: None });
        }
    }
    Ok(bursts)
}

/// A test that sees only tokens gives the same answer with each side as one unit, and needs no pass over
/// the other periods.
fn compare_pooled(
    tokens: [u64; 2],
    terms: impl Iterator<Item = [u64; 2]>,
    test: Test,
) -> Result<Comparison, Error> {
    let mut counts = UnitCounts::new(tokens.to_vec());
    terms.for_each(|sides| {
        counts.push_term((0..).zip(sides.map(|count| count.try_into().unwrap_or(u32::MAX))))
    });
    Tester::new(&counts, &vec![0; counts.terms()], 0)
        .compare(&[Side::Target, Side::Reference], test, &|_| true)
}

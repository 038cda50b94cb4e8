//! The default test of many groups, each against the rest, at a cost that follows the groups' own cells.
//!
//! A term's scores are the same for every group, and what the rest holds is the whole less the group.

use super::effect::{self, Spread};
use super::permutation::{self, Design, Term};
use super::sample::{Cell, Frequency, Sample, Usage, t_quantile};
use super::{Comparison, Error, Finding, Progress, Tester, classical};

/// Units up to this share of every rest go into the series of [`Leveraged`], which is then exact to ten digits.
const SHORT: f64 = 0.05;

/// One group's result.
pub struct AgainstRest {
    /// The terms that have findings, ascending. The group lacks each of the others, with a p-value of 1.
    pub terms: Vec<usize>,
    /// Their findings.
    pub comparison: Comparison,
}

/// Sums over some units of their squared counts, their counts times their lengths, and their squared lengths,
/// each divided by `1 - length / tokens`, in a form that serves for any `tokens`.
#[derive(Default)]
struct Leveraged {
    /// Of the short units: the terms of a power series.
    series: [[f64; 3]; 8],
    long: Vec<Cell>,
}

impl Leveraged {
    fn products(cell: &Cell) -> [f64; 3] {
        [cell.count * cell.count, cell.count * cell.length, cell.length * cell.length]
    }

    fn of(cells: &[Cell], longest_short: f64) -> Self {
        let mut sums = Self::default();
        for cell in cells {
            if cell.length > longest_short {
                sums.long.push(*cell);
                continue;
            }
            sums.series.iter_mut().fold(Self::products(cell), |terms, sums| {
                *sums = std::array::from_fn(|n| sums[n] + terms[n]);
                terms.map(|term| term * cell.length)
            });
        }
        sums
    }

    /// The sums over all but the units of `part`, which are in the same order.
    fn without(&self, part: &Self, tokens: f64) -> [f64; 3] {
        let short = self.series.iter().zip(&part.series).rev().fold([0.0; 3], |sums, (whole, part)| {
            std::array::from_fn(|n| sums[n] / tokens + (whole[n] - part[n]))
        });
        let mut taken = part.long.iter().peekable();
        self.long.iter().filter(|cell| taken.next_if_eq(cell).is_none()).fold(short, |sums, cell| {
            std::array::from_fn(|n| sums[n] + Self::products(cell)[n] / (1.0 - cell.length / tokens))
        })
    }
}

/// A group and its rest. Pairs are in that order.
struct Division {
    target: Sample,
    design: Design,
    units: [usize; 2],
    tokens: [f64; 2],
    /// As in the rest's [`Sample`].
    leveraged_squares: f64,
    t_quantile: f64,
}

impl Division {
    /// The whole corpus has the term `total` times in `holding` units, and the rest has these sums of it.
    fn finding(&self, target: Usage, total: f64, holding: usize, sums: [f64; 3], ln_p: f64) -> Finding {
        let rest = Frequency { count: total - target.count, tokens: self.tokens[1] };
        let [squares, with_lengths, _] = sums;
        let variance = squares + rest.rate() * (rest.rate() * self.leveraged_squares - 2.0 * with_lengths);
        let spreads = [Spread::new(target), Spread::of(rest.count, variance, self.t_quantile)];
        Finding {
            counts: [target.count, rest.count],
            units: [target.cells.len(), holding - target.cells.len()],
            effect: effect::between([target.frequency(), rest], self.units, spreads),
            g2: classical::g2(target.frequency(), rest),
            ln_p,
            shape: None,
        }
    }
}

#[derive(Default)]
struct Scratch {
    cells: Vec<Cell>,
    of_groups: Vec<Vec<Cell>>,
    permutation: permutation::Scratch,
}

impl Tester<'_> {
    /// What [`Tester::compare`] gives under the default test, with each of `groups` of units as the target.
    /// A term that a group lacks, and may well lack, has a finding there only if it is `wanted`. Progress
    /// counts each term once. The units of a group are ascending. `None` if a side is empty.
    pub fn each_against_the_rest(
        &self,
        groups: &[Vec<u32>],
        wanted: impl Fn(usize) -> bool + Sync,
        progress: Progress,
    ) -> Result<Option<Vec<AgainstRest>>, Error> {
        let Some((divisions, longest_short)) = self.divisions(groups) else { return Ok(None) };
        let lengths = self.counts.lengths();
        let mut groups_of_unit = vec![Vec::new(); lengths.len()];
        for (group, units) in groups.iter().enumerate() {
            units.iter().for_each(|&unit| groups_of_unit[unit as usize].push(group));
        }
        let findings = self.each_term(progress, |term, scratch: &mut Scratch| {
            let Scratch { cells, of_groups, permutation } = scratch;
            cells.clear();
            of_groups.resize(groups.len(), Vec::new());
            of_groups.iter_mut().for_each(Vec::clear);
            for (unit, count) in self.counts.term(term).iter().filter(|&(unit, _)| lengths[unit] > 0) {
                let cell = Cell { count: f64::from(count), length: lengths[unit] as f64 };
                cells.push(cell);
                groups_of_unit[unit].iter().for_each(|&group| of_groups[group].push(cell));
            }
            let (whole, is_wanted, mut scores) =
                (Leveraged::of(cells, longest_short), wanted(term), Term::new(cells, permutation));
            let find = |(group, (division, own)): (usize, (&Division, &Vec<Cell>))| {
                let target = Usage::new(&division.target, own);
                let is_dull = own.is_empty() && division.design.may_well_lack(division.units[0], &scores);
                let ln_p = match is_dull {
                    true if !is_wanted => return None,
                    true if cells.is_empty() => f64::NAN,
                    true => 0.0,
                    false => division.design.ln_p(target, &mut scores, self.uniforms()),
                };
                let sums = whole.without(&Leveraged::of(own, longest_short), division.tokens[1]);
                Some((group, division.finding(target, scores.total, cells.len(), sums, ln_p)))
            };
            Box::from_iter(divisions.iter().zip(&*of_groups).enumerate().filter_map(find))
        })?;
        let empty = |&Division { ref design, units, tokens, .. }: &Division| AgainstRest {
            terms: Vec::new(),
            comparison: Comparison { findings: Vec::new(), units, tokens, floor: design.ln_floor().exp() },
        };
        let mut results = Vec::from_iter(divisions.iter().map(empty));
        for (term, findings) in findings.into_iter().enumerate() {
            for (group, finding) in findings {
                results[group].terms.push(term);
                results[group].comparison.findings.push(finding);
            }
        }
        Ok(Some(results))
    }

    /// Also gives the greatest length that is short beside every rest.
    fn divisions(&self, groups: &[Vec<u32>]) -> Option<(Vec<Division>, f64)> {
        let lengths = self.counts.lengths();
        let kept = |unit: u32| Some(lengths[unit as usize] as f64).filter(|&length| length > 0.0);
        let all = Vec::from_iter((0..lengths.len() as u32).filter_map(kept));
        let owns =
            Vec::from_iter(groups.iter().map(|group| Vec::from_iter(group.iter().copied().filter_map(kept))));
        let largest = owns.iter().map(|own| own.iter().sum()).fold(0.0, f64::max);
        let whole = Sample::new(&all);
        let longest_short = SHORT * (whole.tokens - largest);
        let leveraged = |lengths: &[f64]| {
            Leveraged::of(
                &Vec::from_iter(lengths.iter().map(|&length| Cell { count: 0.0, length })),
                longest_short,
            )
        };
        let (of_all, design) = (leveraged(&all), Design::new(all, 0));
        let divide = |own: &Vec<f64>| {
            let (target, of_own) = (Sample::new(own), leveraged(own));
            let (units, tokens) = (whole.units - target.units, whole.tokens - target.tokens);
            (target.units > 0 && units > 0).then(|| Division {
                design: design.with_target(target.units),
                units: [target.units, units],
                tokens: [target.tokens, tokens],
                leveraged_squares: of_all.without(&of_own, tokens)[2],
                t_quantile: t_quantile(units, tokens * tokens / of_all.without(&of_own, f64::INFINITY)[2]),
                target,
            })
        };
        Some((owns.iter().map(divide).collect::<Option<_>>()?, longest_short))
    }
}

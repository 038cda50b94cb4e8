//! Clusters by halving: again and again, the cluster that gains most by it is cut in two.

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::dense::Dense;
use super::moves::improve;
use crate::learn::{GoOn, best};
use crate::random::{stream, subseed};
use crate::sparse::Csr;

/// A cut is tried so many times, each from random halves of a sample and for at most so many passes.
const TRIES: u64 = 8;
const SAMPLE_ROWS: usize = 6000;
const PASSES: usize = 12;
/// Over all the rows, once the best try has sorted those outside the sample.
const LAST_PASSES: usize = 3;

/// A cluster, and the best cut of it that was found.
struct Branch {
    /// Each half's rows, and the length of their sum.
    halves: [(Vec<u32>, f64); 2],
    gain: f64,
}

pub(super) fn bisect(matrix: &Csr<f32>, clusters: usize, seed: u64, go_on: GoOn) -> Option<Vec<u32>> {
    // The first cut has no rival, so its gain needs no length.
    let mut uncut = vec![(Vec::from_iter(0..matrix.rows() as u32), 0.0)];
    let mut branches: Vec<Branch> = Vec::new();
    for step in 1..clusters as u64 {
        let seeds = [0, 1].map(|half| subseed(seed, 2 * step + half));
        let cuts = uncut
            .into_par_iter()
            .zip(seeds)
            .map(|((rows, length), seed)| cut(matrix, rows, length, seed, go_on));
        branches.extend(cuts.collect::<Option<Vec<_>>>()?);
        let chosen = (0..branches.len()).max_by(|&a, &b| branches[a].gain.total_cmp(&branches[b].gain))?;
        uncut = branches.remove(chosen).halves.into();
    }
    let rejoined = branches.into_iter().map(|Branch { halves: [a, b], .. }| [a.0, b.0].concat());
    let whole = uncut.into_iter().map(|(rows, _)| rows).chain(rejoined);
    let mut of_row = vec![0; matrix.rows()];
    for (cluster, rows) in (0..).zip(whole) {
        rows.into_iter().for_each(|row| of_row[row as usize] = cluster);
    }
    Some(of_row)
}

/// The best of several tries at cutting some rows in two, whose sum has this `length`.
fn cut(matrix: &Csr<f32>, mut rows: Vec<u32>, length: f64, seed: u64, go_on: GoOn) -> Option<Branch> {
    if rows.len() < 2 {
        return Some(Branch { halves: [(rows, length), Default::default()], gain: f64::NEG_INFINITY });
    }
    rows.shuffle(&mut stream(seed, 0));
    let sample = &rows[..rows.len().min(SAMPLE_ROWS)];
    // The tries then cost nothing for the terms that the sample lacks.
    let (own, places) = (matrix.compacted(sample), Vec::from_iter(0..sample.len() as u32));
    let attempt = |number: u64| {
        let mut sides = Vec::from_iter(places.iter().map(|place| place % 2));
        sides.shuffle(&mut stream(seed, number));
        let lengths = improve::<2>(&own, &places, &mut sides, 2, PASSES, go_on)?;
        Some((sides, lengths))
    };
    let attempts: Vec<_> = (1..=TRIES).into_par_iter().map(attempt).collect::<Option<_>>()?;
    let aim = |lengths: &[f64]| lengths[0] + lengths[1];
    let (mut sides, mut lengths) = attempts.into_iter().max_by(|a, b| aim(&a.1).total_cmp(&aim(&b.1)))?;
    if sample.len() < rows.len() {
        let vector = |&row: &u32| matrix.row(row as usize);
        let sums = Dense::<2>::sums(matrix.width(), 2, sample.iter().map(vector).zip(sides.iter().copied()));
        let side = |row| {
            let mut room = [[0.0; 2]];
            let products = sums.products(vector(row), &mut room);
            best(&[0, 1].map(|side| products[side] / lengths[side] as f32)) as u32
        };
        sides.par_extend(rows[sample.len()..].par_iter().map(side));
        lengths = improve::<2>(matrix, &rows, &mut sides, 2, LAST_PASSES, go_on)?;
    }
    let half = |side: usize| {
        (
            rows.iter().zip(&sides).filter(|(_, own)| **own as usize == side).map(|(&row, _)| row).collect(),
            lengths[side],
        )
    };
    Some(Branch { halves: [half(0), half(1)], gain: aim(&lengths) - length })
}

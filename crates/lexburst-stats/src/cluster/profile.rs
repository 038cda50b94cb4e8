//! What each cluster is like.

use rayon::prelude::*;

use crate::sparse::Csr;

/// A cluster's centre, and how its rows stand to it.
#[derive(Clone, Debug)]
pub struct Profile {
    /// The sum of its rows scaled to length 1, by ascending column.
    pub centre: Vec<(u32, f32)>,
    /// The columns that most set it apart, best first.
    pub keywords: Vec<u32>,
    /// The cosine of each of its rows with the centre.
    pub cosines: Vec<f32>,
}

/// The rows of each cluster.
pub fn members(of_row: &[u32], clusters: usize) -> Vec<Vec<u32>> {
    let mut members = vec![Vec::new(); clusters];
    (0..).zip(of_row).for_each(|(row, &cluster)| members[cluster as usize].push(row));
    members
}

/// The profile of each set of rows, with up to so many `keywords`.
///
/// A keyword scores its mean weight in the cluster times the log of that over its mean weight in all rows.
/// The weights are damped and each row has length 1, so no burst in one document can name a large cluster.
pub fn profiles(matrix: &Csr<f32>, members: &[Vec<u32>], keywords: usize) -> Vec<Profile> {
    /// Where one cluster is all that there is, the weights alone decide.
    const LEAST_LOG: f32 = 0.01;
    let mut means = vec![0.0; matrix.width()];
    matrix.iter().for_each(|row| row.add_to(&mut means, (matrix.rows() as f32).recip()));
    let profile = |dense: &mut Vec<f32>, rows: &Vec<u32>| {
        let vectors = || matrix.rows_at(rows);
        vectors().for_each(|row| row.add_to(dense, (rows.len() as f32).recip()));
        let mut centre = Vec::from_iter((0..).zip(dense.iter().copied()).filter(|&(_, mean)| mean > 0.0));
        let length = centre.iter().map(|&(_, mean)| f64::from(mean).powi(2)).sum::<f64>().sqrt() as f32;
        let cosines = vectors().map(|row| (row.dot(dense) / length).min(1.0)).collect();
        dense.fill(0.0);
        let score =
            |&(term, mean): &(u32, f32)| (term, mean * ((mean / means[term as usize]).ln() + LEAST_LOG));
        let mut scored = Vec::from_iter(centre.iter().map(score).filter(|&(_, score)| score > 0.0));
        let order = |a: &(u32, f32), b: &(u32, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        if scored.len() > keywords {
            scored.select_nth_unstable_by(keywords, order);
            scored.truncate(keywords);
        }
        scored.sort_unstable_by(order);
        centre.iter_mut().for_each(|(_, mean)| *mean /= length);
        Profile { centre, keywords: scored.into_iter().map(|(term, _)| term).collect(), cosines }
    };
    members.par_iter().map_init(|| vec![0.0; matrix.width()], profile).collect()
}

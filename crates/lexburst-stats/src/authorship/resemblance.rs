//! How much each known row resembles those of its own author and of the others, judged by their products.

use rayon::prelude::*;

use super::Known;
use super::dense::{Symmetric, add_multiple};
use crate::sparse::Csr;
use crate::vectors::zeros;

/// A row's products with the other rows that were chosen.
#[derive(Clone, Copy, Default)]
pub(super) struct Resemblance {
    /// The sum over other authors' rows, each weighted by its share.
    others: f32,
    /// The sum and the count over the rows of its author's other units.
    own: [f32; 2],
}

impl Resemblance {
    /// Of each of the rows `chosen`, from their `products` and `shares`. An author's rows have equal shares.
    pub fn of_products(products: &Symmetric, known: &Known, chosen: &[u32], shares: &[f32]) -> Vec<Self> {
        let of = |all: &[u32]| Vec::from_iter(chosen.iter().map(|&row| all[row as usize]));
        let (author_of, unit_of) = (of(&known.author_of), of(&known.unit_of));
        let mut found = vec![Self::default(); chosen.len()];
        for row in 0..chosen.len() {
            let mut sum = 0.0;
            for (other, &product) in products.row(row)[..row].iter().enumerate() {
                if author_of[other] != author_of[row] {
                    sum += shares[other] * product;
                    found[other].others += shares[row] * product;
                } else if unit_of[other] != unit_of[row] {
                    [row, other]
                        .into_iter()
                        .for_each(|end| add_multiple(&mut found[end].own, 1.0, &[product, 1.0]));
                }
            }
            found[row].others += sum;
        }
        found
    }

    /// The same where the products are too many to keep, through the sums of each author's rows and each unit's.
    pub fn of_rows(rows: &Csr<f32>, known: &Known, chosen: &[u32], shares: &[f32]) -> Vec<Self> {
        let row = |&place: &usize| rows.row(chosen[place] as usize);
        let key = |&place: &usize| (known.author(chosen[place]), known.unit_of[chosen[place] as usize]);
        let (mut places, mut all) = (Vec::from_iter(0..chosen.len()), zeros(rows.width()));
        places.iter().for_each(|place| row(place).add_to(&mut all, shares[*place]));
        places.sort_by_key(key);
        let with_sum = |places: &[usize], sum: &mut [f32]| {
            places.iter().for_each(|place| row(place).add_to(sum, 1.0));
            let products = Vec::from_iter(places.iter().map(|place| row(place).dot(sum)));
            places.iter().flat_map(|place| row(place).columns).for_each(|&column| sum[column as usize] = 0.0);
            products
        };
        let of_author = |sum: &mut Vec<f32>, own: &[usize]| {
            let (mut with_own, mut found) = (with_sum(own, sum).into_iter(), Vec::new());
            for unit in own.chunk_by(|a, b| key(a) == key(b)) {
                for ((place, with_unit), with_own) in unit.iter().zip(with_sum(unit, sum)).zip(&mut with_own)
                {
                    let others = row(place).dot(&all) - shares[*place] * with_own;
                    found.push(Self { others, own: [with_own - with_unit, (own.len() - unit.len()) as f32] });
                }
            }
            found
        };
        let by_author = places.par_chunk_by(|a, b| key(a).0 == key(b).0);
        let by_author: Vec<_> = by_author.map_init(|| zeros(rows.width()), of_author).collect();
        let mut found = vec![Self::default(); chosen.len()];
        places.iter().zip(by_author.into_iter().flatten()).for_each(|(&place, own)| found[place] = own);
        found
    }

    /// For each row, the product to expect with a new text, by any of so many `authors` with equal chance.
    pub fn usual_products(rows: &[Self], authors: f32) -> Vec<f32> {
        let other = |row: &Self| row.others * authors / (authors - 1.0);
        let excess = |row: &Self| (row.own[1] > 0.0).then(|| row.own[0] / row.own[1] - other(row));
        // An author with one unit is taken to resemble themself as much as the others do.
        let excesses = rows.iter().filter_map(excess);
        let typical = excesses.clone().sum::<f32>() / excesses.count().max(1) as f32;
        rows.iter().map(|row| other(row) + excess(row).unwrap_or(typical) / authors).collect()
    }
}

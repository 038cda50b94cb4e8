//! Author-ity (Torvik, Weeber, Swanson and Smalheiser): whether two papers under one name are by one person.
//!
//! A pair of papers has a [`Profile`]. Its [`Weights`] add up to a log likelihood ratio, which the name's
//! [`prior`] turns into a [`probability`]. The weights are learnt without labels, as [`Counts`].

mod learn;
mod people;
mod profile;

pub use learn::{Counts, NameSample, Weights};
pub use people::{IMPOSSIBLE, Member, pairwise, people};
pub use profile::{Agreement, Attribute, Comparison, Profile};

/// How many pairs' say the prior of names in general has in that of one name.
pub const PRIOR_PAIRS: f64 = 5.0;

/// The chance that a pair is by one person, from the log of its likelihood ratio.
#[inline]
pub fn probability(log_ratio: f64, prior: f64) -> f64 {
    1.0 / (1.0 + (1.0 - prior) / (prior * log_ratio.exp()))
}

/// The share of matches among pairs, each with its log ratio and weight, by expectation maximisation.
/// A `belief` counts as `strength` more pairs.
pub fn prior(pairs: &[(f64, f64)], belief: f64, strength: f64) -> f64 {
    let ratios: Vec<(f64, f64)> =
        pairs.iter().map(|&(log_ratio, weight)| (log_ratio.exp(), weight)).collect();
    let (total, mut prior) = (strength + pairs.iter().map(|pair| pair.1).sum::<f64>(), belief);
    for _ in 0..200 {
        let matches: f64 =
            ratios.iter().map(|(ratio, weight)| weight / (1.0 + (1.0 - prior) / (prior * ratio))).sum();
        let last = std::mem::replace(&mut prior, (matches + belief * strength) / total);
        if (prior - last).abs() < 1e-6 * prior {
            break;
        }
    }
    prior
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_probability_follows_the_published_formula() {
        assert!((probability(99f64.ln(), 0.01) - 0.5).abs() < 1e-12);
        assert!((probability(8f64.ln(), 0.2) - 2.0 / 3.0).abs() < 1e-12);
    }

    #[test]
    fn the_prior_recovers_the_share_of_a_mixture() {
        // A sign that 80 % of matches show, and 10 % of the rest, where three pairs in ten match.
        let shown = 0.3 * 0.8 + 0.7 * 0.1;
        let pairs = [(8f64.ln(), shown * 1e6), ((2.0f64 / 9.0).ln(), (1.0 - shown) * 1e6)];
        assert!((prior(&pairs, 0.9, 1.0) - 0.3).abs() < 1e-4);
        assert_eq!(prior(&[], 0.25, 1.0), 0.25);
    }
}

//! What a term is worth in a collection, and what a document's uses of it are worth.

use libm::lgamma;

use crate::gap::GapFit;

/// InL2's weight: the bits of surprise in a document's being one of those `holding` a term.
pub fn inl2_weight(holding: f64, documents: f64) -> f64 {
    ((documents + 1.0) / (holding + 0.5)).log2()
}

/// InB2's weight: that, times the term's uses in each document that holds it, which is burstiness in its
/// simplest form.
pub fn inb2_weight(count: f64, holding: f64, documents: f64) -> f64 {
    (count + 1.0) / holding * inl2_weight(holding, documents)
}

/// What InB2 multiplies a count by in a document of `length`, so that it stands for one of `mean_length`.
pub fn inb2_stretch(length: f64, mean_length: f64) -> f64 {
    (1.0 + mean_length / length).log2()
}

/// InB2's weight with both factors from the gap model. A document of `mean_length` holds the term by the
/// rate between bursts, and each use leads to another by the chance that a gap is under half its length.
pub fn gap_weight(fit: &GapFit, mean_length: f64) -> f64 {
    let surprise = -(-(-fit.rate_between * mean_length).exp_m1()).log2();
    let outlasts = |rate: f64| (-rate * mean_length / 2.0).exp();
    let is_last = fit.p * outlasts(fit.rate_between) + (1.0 - fit.p) * outlasts(fit.rate_within);
    // A term that is everywhere still finds its documents.
    (surprise / is_last.max(f64::MIN_POSITIVE)).max(1e-6)
}

/// How strongly a term bursts at some ascending positions: the damped number of gaps that are expected to
/// lie within a burst, times the log of how much faster the term comes there.
pub fn burst_weight(fit: &GapFit, positions: impl Iterator<Item = u32> + Clone) -> f64 {
    let (slow, fast) = (fit.rate_between, fit.rate_within);
    let odds_against =
        |gap: u32| fit.p * slow / ((1.0 - fit.p) * fast) * ((fast - slow) * f64::from(gap)).exp();
    let gaps = positions.clone().zip(positions.skip(1)).map(|(before, after)| after - before);
    gaps.map(|gap| 1.0 / (1.0 + odds_against(gap))).sum::<f64>().ln_1p() * (fast / slow).ln()
}

/// Bo1, the worth of a term for widening a query: the bits of surprise, under the geometric distribution,
/// in its being used `count` times by the feedback documents where a document has `mean_count` uses.
pub fn expansion_weight(count: f64, mean_count: f64) -> f64 {
    count * (1.0 + 1.0 / mean_count).log2() + (1.0 + mean_count).log2()
}

/// Pólya's urn, or the Dirichlet compound multinomial: each use of a term makes the next likelier.
#[derive(Clone, Copy, Debug)]
pub struct Urn {
    /// The sum of all the terms' parameters. The smaller it is, the burstier is the text.
    pub concentration: f64,
    /// A term's parameter is this times the number of documents that hold it.
    pub per_document: f64,
}

impl Urn {
    /// Elkan's fit, from each document's number of occurrences and the sum of their numbers of terms.
    pub fn fit(lengths: &[f64], distinct: f64) -> Self {
        let mut sorted = lengths.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        let alike = Vec::from_iter(sorted.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as f64)));
        // An urn of concentration s gives s (ψ(s + n) - ψ(s)) distinct terms in n draws, which grows with s.
        let digamma = |x: f64| (lgamma(x * 1.0001) - lgamma(x * 0.9999)) / (x * 0.0002);
        let expected = |s: f64| -> f64 {
            alike.iter().map(|(length, documents)| documents * s * (digamma(s + length) - digamma(s))).sum()
        };
        let (mut low, mut high) = (1e-2f64, 1e5);
        for _ in 0..30 {
            let middle = (low * high).sqrt();
            *(if expected(middle) < distinct { &mut low } else { &mut high }) = middle;
        }
        Self { concentration: low, per_document: low / distinct.max(1.0) }
    }
}

/// The log of how much likelier `draws` more of a term are from an urn that started with `parameter` of it,
/// once `seen` have been drawn. Summed over terms, less its value for the totals, this is the log Bayes
/// factor for two texts having come from one urn and not from two.
pub fn shared_urn(parameter: f64, seen: f64, draws: f64) -> f64 {
    lgamma(parameter + seen + draws) - lgamma(parameter + seen) - lgamma(parameter + draws)
        + lgamma(parameter)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_bayes_factor_is_that_of_drawing_ball_by_ball() {
        let chance = |start: [f64; 2], draws: &[usize]| {
            let mut balls = start;
            let draw = |&term: &usize| {
                balls[term] += 1.0;
                (balls[term] - 1.0) / (balls[0] + balls[1] - 1.0)
            };
            draws.iter().map(draw).product::<f64>()
        };
        let expected =
            (chance([0.3 + 2.0, 1.5 + 1.0], &[0, 1, 0, 0]) / chance([0.3, 1.5], &[0, 1, 0, 0])).ln();
        let found = shared_urn(0.3, 2.0, 3.0) + shared_urn(1.5, 1.0, 1.0) - shared_urn(1.8, 3.0, 4.0);
        assert!((found - expected).abs() < 1e-12);
    }

    #[test]
    fn the_urn_recovers_its_concentration() {
        let mut random = crate::random::stream(1, 0);
        let draws = (0..500).flat_map(|_| 0..200);
        let distinct = draws.filter(|&before| random.random_bool(40.0 / (40.0 + f64::from(before)))).count();
        assert!((Urn::fit(&[200.0; 500], distinct as f64).concentration - 40.0).abs() < 1.0);
    }
}

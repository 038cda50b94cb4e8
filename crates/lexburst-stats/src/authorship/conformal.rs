//! P-values from a score's rank among those of cases known to be ordinary.

/// The tail is estimated from the lowest quarter of the scores, or from at least so many.
const FEWEST_IN_TAIL: usize = 8;

/// Scores of ordinary cases, beside which a low score is unusual.
#[derive(Clone, Debug)]
pub struct Conformal {
    ascending: Vec<f64>,
    /// The [`depth`] of them all, and of all but the lowest.
    depths: [f64; 2],
}

impl Conformal {
    /// From scores in any order.
    pub fn new(scores: impl IntoIterator<Item = f64>) -> Self {
        let mut ascending = Vec::from_iter(scores);
        ascending.sort_unstable_by(f64::total_cmp);
        Self { depths: [0, 1].map(|first| ascending.get(first..).map_or(0.0, depth)), ascending }
    }

    /// The chance that a new ordinary case scores no higher; `None` with fewer than two to go by.
    ///
    /// Below the lowest score, where ranks say no more, the tail is taken to be exponential.
    pub fn p_value(&self, score: f64) -> Option<f64> {
        p_among(&self.ascending, self.depths[0], score)
    }

    /// As [`Conformal::p_value`] for one of the ordinary cases itself, which is left out.
    pub fn own_p_value(&self, score: f64) -> Option<f64> {
        // Above the lowest, taking out the lowest changes the rank as taking out the case would.
        p_among(self.ascending.get(1..)?, self.depths[1], score)
    }
}

fn tail(count: usize) -> usize {
    (count / 4).max(FEWEST_IN_TAIL).min(count.saturating_sub(1))
}

/// How far the scores of the tail lie below the next, in all.
fn depth(ascending: &[f64]) -> f64 {
    let (tail, rest) = ascending.split_at(tail(ascending.len()));
    tail.iter().map(|low| rest[0] - low).sum()
}

fn p_among(ascending: &[f64], depth: f64, score: f64) -> Option<f64> {
    let count = Some(ascending.len()).filter(|&count| count > 1)?;
    let no_higher = ascending.partition_point(|&other| other <= score);
    let by_rank = (no_higher + 1) as f64 / (count + 1) as f64;
    if no_higher > 0 {
        return Some(by_rank);
    }
    let tail = tail(count);
    // Exact for an exponential tail, whatever its scale.
    let beyond = if depth > 0.0 { (ascending[tail] - score) / depth } else { 0.0 };
    Some(by_rank.min((tail + 1) as f64 / (count + 1) as f64 * (1.0 + beyond).powf(-(tail as f64))))
}

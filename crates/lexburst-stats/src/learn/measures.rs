//! How well predictions agree with the truth.

const CALIBRATION_BINS: usize = 10;

/// The predictions of one class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Rows that have the class.
    pub actual: u64,
    /// Rows that were given it.
    pub predicted: u64,
    /// Rows that have it and were given it.
    pub correct: u64,
}

impl Tally {
    /// The share of those given the class that have it; not a number if there are none.
    pub fn precision(self) -> f64 {
        self.correct as f64 / self.predicted as f64
    }

    /// The share of those with the class that were given it; not a number if there are none.
    pub fn recall(self) -> f64 {
        self.correct as f64 / self.actual as f64
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(self) -> f64 {
        2.0 * self.correct as f64 / (self.actual + self.predicted) as f64
    }
}

/// The predictions of every class.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tallies {
    /// By class, as far as the last that was met.
    pub classes: Vec<Tally>,
    rows: u64,
    exact: u64,
}

impl Tallies {
    /// From the true and the predicted class of each row.
    pub fn of(pairs: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let mut tallies = Self::default();
        pairs.into_iter().for_each(|(actual, predicted)| tallies.add(&[actual], &[predicted]));
        tallies
    }

    /// Adds a row that has any number of distinct classes, and was given any number.
    pub fn add(&mut self, actual: &[u32], predicted: &[u32]) {
        let needed = actual.iter().chain(predicted).map(|&class| class as usize + 1).max().unwrap_or(0);
        self.classes.resize(self.classes.len().max(needed), Tally::default());
        actual.iter().for_each(|&class| self.classes[class as usize].actual += 1);
        for class in predicted {
            self.classes[*class as usize].predicted += 1;
            self.classes[*class as usize].correct += u64::from(actual.contains(class));
        }
        self.rows += 1;
        self.exact +=
            u64::from(actual.len() == predicted.len() && actual.iter().all(|c| predicted.contains(c)));
    }

    /// The share of rows that were given exactly their classes.
    pub fn accuracy(&self) -> f64 {
        self.exact as f64 / self.rows as f64
    }

    /// The mean F1 of the classes that some row has or was given.
    pub fn macro_f1(&self) -> f64 {
        let met = self.classes.iter().filter(|tally| tally.actual + tally.predicted > 0);
        met.clone().map(|tally| tally.f1()).sum::<f64>() / met.count() as f64
    }

    /// All classes together, which gives the micro-averages.
    pub fn pooled(&self) -> Tally {
        let sum = |part: fn(&Tally) -> u64| self.classes.iter().map(part).sum();
        Tally { actual: sum(|t| t.actual), predicted: sum(|t| t.predicted), correct: sum(|t| t.correct) }
    }
}

/// The expected calibration error of claims, each a probability and whether it came true: the mean distance
/// between the probability and the share that came true, in ten equal bands of probability.
pub fn calibration_error(claims: impl IntoIterator<Item = (f64, bool)>) -> f64 {
    let (mut excess, mut count) = ([0.0; CALIBRATION_BINS], 0.0);
    for (probability, came_true) in claims {
        let bin = ((probability * CALIBRATION_BINS as f64) as usize).min(CALIBRATION_BINS - 1);
        excess[bin] += probability - f64::from(came_true);
        count += 1.0;
    }
    excess.iter().map(|excess| excess.abs()).sum::<f64>() / count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_match_a_worked_example() {
        let tallies = Tallies::of([(0, 0), (1, 3), (3, 1), (0, 0), (1, 0), (3, 1)]);
        assert!(
            (tallies.accuracy() - 1.0 / 3.0).abs() < 1e-12 && (tallies.macro_f1() - 0.8 / 3.0).abs() < 1e-12
        );
        let mut lists = Tallies::default();
        lists.add(&[0, 1], &[1]);
        lists.add(&[], &[]);
        assert_eq!((lists.accuracy(), lists.pooled().precision(), lists.pooled().recall()), (0.5, 1.0, 0.5));
        let error = calibration_error([(0.75, true), (0.75, false), (1.0, true), (0.25, false)]);
        assert!((error - 0.1875).abs() < 1e-12);
    }
}

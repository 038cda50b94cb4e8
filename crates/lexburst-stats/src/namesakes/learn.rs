//! Weights from pairs that are nearly surely by one person, and pairs that surely are not.

use super::{Attribute, Profile, prior};

/// How many pairs' say earlier counts have against the user's own.
const EARLIER_PAIRS: f64 = 100.0;
/// A name with *n* pairs has the say of this power of *n*, so that no name decides alone.
const SAY_OF_NAME: f64 = 0.75;
/// Below this log ratio from the other attributes, a pair shows how the names of two people agree.
const UNLIKE: f64 = -2.0;
/// The most initials that a surname is seen with, in each class of commonness but the last.
const COMMONNESS: [u32; 5] = [1, 2, 4, 8, 15];

type ByLevel = [Vec<f64>; Attribute::ALL.len()];

/// Pairs of papers under one name.
pub struct NameSample {
    /// How many first initials its surname is seen with.
    pub initials: u32,
    /// All its pairs, or a random sample.
    pub pairs: Vec<Profile>,
}

/// What has been learnt: for each attribute, the weight of pairs at each level.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Counts {
    /// Pairs that are nearly surely by one person.
    pub matches: ByLevel,
    /// Pairs by two people of one name.
    pub namesakes: ByLevel,
    /// Pairs with no name in common.
    pub strangers: ByLevel,
    /// The share of matches among the pairs of a name, by the commonness of its surname.
    pub priors: [f64; COMMONNESS.len() + 1],
}

impl Default for Counts {
    fn default() -> Self {
        let none = || Attribute::ALL.map(|attribute| vec![0.0; attribute.levels()]);
        Self { matches: none(), namesakes: none(), strangers: none(), priors: [0.5; _] }
    }
}

fn class(initials: u32) -> usize {
    COMMONNESS.partition_point(|&most| most < initials)
}

/// Whether a pair is nearly surely by one person, for some other reason than the attribute being `learnt`.
fn is_match(pair: &Profile, initials: u32, learnt: Attribute) -> bool {
    let has = |attribute| attribute != learnt && pair.is_highest(attribute);
    let is_telling = class(initials) < COMMONNESS.len() || pair.is_highest(Attribute::MiddleInitial);
    let same_full_name = has(Attribute::FirstName) && is_telling && learnt != Attribute::MiddleInitial;
    (has(Attribute::Email) || has(Attribute::Coauthors) || same_full_name)
        && (learnt.is_of_name() || !pair.names_conflict())
}

impl Counts {
    /// Whether counts that were read from a file have the right shape and range.
    pub fn is_sound(&self) -> bool {
        let fits = |(levels, attribute): (&Vec<f64>, Attribute)| {
            levels.len() == attribute.levels() && levels.iter().all(|count| (0.0..1e15).contains(count))
        };
        let tallies = [&self.matches, &self.namesakes, &self.strangers];
        tallies.iter().all(|tally| tally.iter().zip(Attribute::ALL).all(fits))
            && self.priors.iter().all(|&prior| 0.0 < prior && prior < 1.0)
    }

    /// These earlier counts, cut down to a small say, with those of the user's own pairs added.
    pub fn updated(&self, names: &[NameSample], strangers: &[Profile]) -> Self {
        let mut counts = self.clone();
        for levels in
            [&mut counts.matches, &mut counts.namesakes, &mut counts.strangers].into_iter().flatten()
        {
            let scale = EARLIER_PAIRS / levels.iter().sum::<f64>().max(EARLIER_PAIRS);
            levels.iter_mut().for_each(|count| *count *= scale);
        }
        let pairs = || {
            names.iter().flat_map(|name| {
                let weight = (name.pairs.len() as f64).powf(SAY_OF_NAME - 1.0);
                name.pairs.iter().map(move |pair| (pair, name.initials, weight))
            })
        };
        let (of_names, others): (Vec<_>, Vec<_>) =
            Attribute::ALL.into_iter().partition(|attribute| attribute.is_of_name());
        for (pair, initials, weight) in pairs() {
            let matched = Attribute::ALL.iter().filter(|&&attribute| is_match(pair, initials, attribute));
            add(&mut counts.matches, matched, pair, weight);
            if pair.names_conflict() {
                add(&mut counts.namesakes, &others, pair, weight);
            }
        }
        strangers.iter().for_each(|pair| add(&mut counts.strangers, &others, pair, 1.0));

        // A conflict of names cannot teach how often names conflict, so the other attributes choose the pairs.
        let weights = counts.weights();
        for (pair, _, weight) in pairs() {
            if others.iter().filter_map(|&attribute| weights.evidence(pair, attribute)).sum::<f64>() < UNLIKE
            {
                add(&mut counts.namesakes, &of_names, pair, weight);
            }
        }
        let (weights, mut classes) = (counts.weights(), vec![Vec::new(); self.priors.len()]);
        pairs().for_each(|(pair, initials, weight)| {
            classes[class(initials)].push((weights.log_ratio(pair), weight))
        });
        counts.priors =
            std::array::from_fn(|class| prior(&classes[class], self.priors[class], EARLIER_PAIRS));
        counts
    }

    /// Whether earlier counts would have more say than the matches among these pairs.
    pub fn are_too_few(names: &[NameSample]) -> bool {
        let matches = |name: &NameSample| {
            let found =
                name.pairs.iter().filter(|pair| is_match(pair, name.initials, Attribute::Year)).count();
            found as f64 * (name.pairs.len().max(1) as f64).powf(SAY_OF_NAME - 1.0)
        };
        names.iter().map(matches).sum::<f64>() < EARLIER_PAIRS
    }

    /// The prior of a name before its own pairs are seen, from how many `initials` its surname has.
    pub fn prior(&self, initials: u32) -> f64 {
        self.priors[class(initials)]
    }

    /// The log likelihood ratio of every level.
    pub fn weights(&self) -> Weights {
        Weights(Attribute::ALL.map(|attribute| {
            let (at, levels) = (attribute as usize, attribute.levels());
            // With nothing counted, the more alike is the likelier to match.
            let belief = |level: usize| (level as f64 + 0.5) / levels as f64;
            let matches = shares((0..levels).map(|level| self.matches[at][level] + belief(level)));
            // Strangers are too unlike, and namesakes are only those whose names are given in full.
            let [namesakes, strangers] = [&self.namesakes[at], &self.strangers[at]];
            let [few, many] = [namesakes, strangers].map(|counts| counts.iter().sum::<f64>());
            let scale = if many > 0.0 { (few.max(EARLIER_PAIRS) / many).min(1.0) } else { 0.0 };
            let others = shares(
                (0..levels).map(|level| namesakes[level] + scale * strangers[level] + 1.0 - belief(level)),
            );
            matches
                .iter()
                .zip(others)
                .map(|(matches, others)| attribute.share() * (matches / others).ln())
                .collect()
        }))
    }
}

fn add<'a>(
    counts: &mut ByLevel,
    attributes: impl IntoIterator<Item = &'a Attribute>,
    pair: &Profile,
    weight: f64,
) {
    for &attribute in attributes {
        if let Some(level) = pair.level(attribute) {
            counts[attribute as usize][level] += weight;
        }
    }
}

fn shares(counts: impl Iterator<Item = f64> + Clone) -> Vec<f64> {
    let total: f64 = counts.clone().sum();
    counts.map(|count| count / total).collect()
}

/// The evidence that each level of each attribute gives for a match, as a natural logarithm.
pub struct Weights(ByLevel);

impl Weights {
    /// That of one attribute, if it is known.
    #[inline]
    pub fn evidence(&self, pair: &Profile, attribute: Attribute) -> Option<f64> {
        pair.level(attribute).map(|level| self.0[attribute as usize][level])
    }

    /// That of all together.
    #[inline]
    pub fn log_ratio(&self, pair: &Profile) -> f64 {
        Attribute::ALL.iter().filter_map(|&attribute| self.evidence(pair, attribute)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::namesakes::{Agreement, Comparison};

    #[test]
    fn a_ratio_is_learnt_from_anchors_other_than_itself() {
        // Of matches, known by their email, 6 in 10 share a journal; of namesakes, 1 in 10.
        let pair = |n: usize| {
            let (is_match, tenth) = (n.is_multiple_of(2), n / 2 % 10);
            Profile::from(Comparison {
                email: is_match.then_some(Agreement::Full),
                first_name: (!is_match).then_some(Agreement::Conflict),
                same_journal: Some(tenth < if is_match { 6 } else { 1 }),
                ..Comparison::default()
            })
        };
        let names =
            Vec::from_iter((0..200).map(|_| NameSample { initials: 1, pairs: (0..200).map(pair).collect() }));
        let counts = Counts::default().updated(&names, &[]);
        let evidence = counts.weights().evidence(&pair(0), Attribute::Journal).unwrap();
        assert!((evidence / Attribute::Journal.share() - 6f64.ln()).abs() < 0.01, "{evidence}");
        assert_eq!(counts.matches[Attribute::Email as usize], [0.0; 4]);
        assert!(!Counts::are_too_few(&names) && Counts::are_too_few(&names[..1]));
    }
}

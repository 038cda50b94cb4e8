//! From the probabilities of pairs to people.

use foldhash::HashMap;

use crate::learn::Tally;

/// Two sets of papers are one person's if their pairs' mean probability is at least this. It is under a
/// half because a person's papers on different subjects are alike only by way of others.
const LEAST_MEAN: f32 = 0.25;

/// In place of a probability, keeps a pair apart whatever else links it.
pub const IMPOSSIBLE: f32 = -1e12;

/// Where a paper was put.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Member {
    /// From 0, the person with most papers first.
    pub person: usize,
    /// Its mean probability with that person's other papers; if there are none, the chance that even the
    /// most similar paper is another's.
    pub probability: f64,
}

/// Clusters `papers` by average link. The `probabilities` are those of the first with each later one, then
/// of the second, and so on.
pub fn people(probabilities: &[f32], papers: usize) -> Vec<Member> {
    let mut distances: Vec<f32> = probabilities.iter().map(|probability| 1.0 - probability).collect();
    let mut clusters: Vec<Vec<usize>> = (0..papers).map(|paper| vec![paper]).collect();
    let tree = kodama::linkage(&mut distances, papers, kodama::Method::Average);
    for step in tree.steps().iter().take_while(|step| step.dissimilarity <= 1.0 - LEAST_MEAN) {
        let joined =
            [step.cluster1, step.cluster2].map(|cluster| std::mem::take(&mut clusters[cluster])).concat();
        clusters.push(joined);
    }
    clusters.retain(|cluster| !cluster.is_empty());
    clusters.sort_by_cached_key(|cluster| (std::cmp::Reverse(cluster.len()), cluster.iter().min().copied()));
    let mut person = vec![0; papers];
    clusters
        .iter()
        .enumerate()
        .for_each(|(number, cluster)| cluster.iter().for_each(|&paper| person[paper] = number));

    let (mut sums, mut highest) = (vec![0.0; papers], vec![0f32; papers]);
    let pairs = (0..papers).flat_map(|a| (a + 1..papers).map(move |b| [a, b]));
    pairs.zip(probabilities).for_each(|(pair, &probability)| {
        for paper in pair {
            highest[paper] = highest[paper].max(probability);
            sums[paper] += if person[pair[0]] == person[pair[1]] { f64::from(probability) } else { 0.0 };
        }
    });
    let member = |paper: usize| {
        let probability = match clusters[person[paper]].len() - 1 {
            0 => 1.0 - f64::from(highest[paper]),
            others => sums[paper] / others as f64,
        };
        Member { person: person[paper], probability }
    };
    (0..papers).map(member).collect()
}

/// How the pairs that share a predicted class stand to those that share a true one. Each item is its true
/// class and its predicted one.
pub fn pairwise(items: &[(u32, u32)]) -> Tally {
    let pairs = |key: fn(&(u32, u32)) -> (u32, u32)| {
        let mut sizes: HashMap<_, u64> = HashMap::default();
        items.iter().for_each(|item| *sizes.entry(key(item)).or_default() += 1);
        sizes.values().map(|size| size * (size - 1) / 2).sum()
    };
    Tally {
        correct: pairs(|&both| both),
        actual: pairs(|item| (item.0, 0)),
        predicted: pairs(|item| (0, item.1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn papers_join_by_their_mean_unless_that_is_impossible() {
        let found = |probabilities: &[f32]| {
            Vec::from_iter(people(probabilities, 4).iter().map(|m| (m.person, m.probability)))
        };
        assert_eq!(
            found(&[0.125, 0.0, 0.0, 1.0, 0.125, 0.75]),
            [(1, 0.875), (0, 0.5625), (0, 0.875), (0, 0.4375)]
        );
        assert_eq!(found(&[0.0, 0.0, 0.0, 1.0, IMPOSSIBLE, 0.75]), [(1, 1.0), (0, 1.0), (0, 1.0), (2, 0.25)]);
    }

    #[test]
    fn pairs_are_counted_as_on_paper() {
        let tally = pairwise(&[(0, 0), (0, 0), (0, 1), (1, 1), (1, 1), (2, 1)]);
        assert_eq!((tally.precision(), tally.recall()), (2.0 / 7.0, 0.5));
    }
}

//! How far clusters agree with known classes.

use std::collections::BTreeMap;

/// The agreement of two partitions of the same items. Each measure is 1 where they are the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agreement {
    /// Their mutual information over the mean of their entropies.
    pub nmi: f64,
    /// Rand's index, adjusted so that chance gives 0.
    pub ari: f64,
    /// The share of the items that are in their cluster's commonest class.
    pub purity: f64,
}

impl Agreement {
    /// From the cluster and the class of each item, of which there is at least one.
    pub fn of(pairs: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let [mut cells, mut clusters, mut classes] = [(); 3].map(|()| BTreeMap::<(u32, u32), f64>::new());
        let (mut items, mut commonest) = (0.0, BTreeMap::<u32, f64>::new());
        for (cluster, class) in pairs {
            *clusters.entry((cluster, 0)).or_default() += 1.0;
            *classes.entry((0, class)).or_default() += 1.0;
            let (cell, most) =
                (cells.entry((cluster, class)).or_default(), commonest.entry(cluster).or_default());
            *cell += 1.0;
            *most = most.max(*cell);
            items += 1.0;
        }
        let sums = |of: &dyn Fn(f64) -> f64| {
            [&cells, &clusters, &classes].map(|counts| counts.values().map(|&count| of(count)).sum::<f64>())
        };
        let [joint, first, second] = sums(&|count| count / items * (items / count).ln());
        let nmi = if first + second > 0.0 { (2.0 - 2.0 * joint / (first + second)).max(0.0) } else { 1.0 };
        let [both, first, second] = sums(&|count| count * (count - 1.0));
        let (by_chance, most) = (first * second / (items * (items - 1.0)), first.midpoint(second));
        let ari = if both == most { 1.0 } else { (both - by_chance) / (most - by_chance) };
        Self { nmi, ari, purity: commonest.values().sum::<f64>() / items }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_equal_scikit_learns() {
        let found =
            Agreement::of([0, 0, 0, 1, 1, 1, 2, 2, 2, 2].into_iter().zip([0, 0, 1, 1, 1, 2, 2, 2, 0, 2]));
        assert!(
            (found.nmi - 0.442_701_283_346).abs() < 1e-11 && (found.ari - 0.204_545_454_545).abs() < 1e-11
        );
        assert_eq!(found.purity, 0.7);
        assert_eq!(Agreement::of([(0, 5); 3]), Agreement { nmi: 1.0, ari: 1.0, purity: 1.0 });
        assert_eq!(Agreement::of([(0, 1), (0, 2)]), Agreement { nmi: 0.0, ari: 0.0, purity: 0.5 });
    }
}

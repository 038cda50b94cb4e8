//! Counting the ways in which a very few units reach a sum, which is both quicker and surer than sampling them.

use crate::keyness::population::Group;

/// The most units for which counting pays. Each one more multiplies its cost by the number of groups.
pub(super) const FEW: f64 = 3.0;

/// The number of sets of `drawn` units, two or more, whose scores add up to at least `sum`.
pub(super) fn sets_reaching(groups: &[Group], drawn: f64, sum: f64) -> f64 {
    let mut sets = 0.0;
    // Of the groups below the highest that a set draws on: the first whose units can complete the set alone,
    // and the units from there on. The first only rises as the highest falls.
    let (mut first, mut completing) = (0, groups.iter().map(|group| group.size).sum::<f64>());
    for (at, highest) in groups.iter().enumerate().rev() {
        if drawn * highest.score < sum {
            break;
        }
        completing -= highest.size;
        while first < at && (drawn - 1.0) * highest.score + groups[first].score < sum {
            completing -= groups[first].size;
            first += 1;
        }
        let (mut taken, mut choices) = (1.0, highest.size);
        while taken < drawn - 1.0 {
            let (wanted, missing) = (drawn - taken, sum - taken * highest.score);
            sets += choices * sets_reaching(&groups[first.min(at)..at], wanted, missing);
            choices *= (highest.size - taken) / (taken + 1.0);
            taken += 1.0;
        }
        sets += choices * (completing.max(0.0) + (highest.size - taken) / drawn);
    }
    sets
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::stream;

    #[test]
    fn counts_equal_those_of_a_list_of_all_sets() {
        for case in 0..200 {
            let mut random = stream(1, case);
            let mut score = -12.0;
            let groups = Vec::from_iter((0..random.random_range(1..6)).map(|_| {
                score += f64::from(random.random_range(1..9));
                Group { score, size: f64::from(random.random_range(1..4)) }
            }));
            let units =
                Vec::from_iter(groups.iter().flat_map(|group| vec![group.score; group.size as usize]));
            let total =
                |set: u32| (0..units.len()).filter(|n| set >> n & 1 == 1).map(|n| units[n]).sum::<f64>();
            for drawn in [2, 3] {
                let sum = f64::from(random.random_range(-20..20));
                let sets =
                    (0..1_u32 << units.len()).filter(|&set| set.count_ones() == drawn && total(set) >= sum);
                let counted = sets_reaching(&groups, f64::from(drawn), sum);
                assert!((counted - sets.count() as f64).abs() < 1e-9, "{drawn} of {groups:?} to reach {sum}");
            }
        }
    }
}

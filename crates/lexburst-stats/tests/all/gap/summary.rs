//! Tallies and merges, against summaries built a document at a time.

use std::collections::BTreeMap;

use lexburst_stats::gap::{GapSummary, GapTally};
use proptest::prelude::*;

const TERMS: u32 = 3_000;

/// Terms and how far each stands from the one before. Some terms are frequent and some gaps long.
fn documents() -> impl Strategy<Value = Vec<Vec<(u32, u32)>>> {
    let term = prop_oneof![0..2u32, 0..30u32, 0..TERMS, 0..TERMS];
    let step = prop_oneof![200 => 1..3u32, 1 => 1..100_000u32];
    let document = prop_oneof![
        prop::collection::vec((term.clone(), step.clone()), 0..4),
        prop::collection::vec((term, step), 0..3_500)
    ];
    prop::collection::vec(document, 0..6)
}

fn tally(documents: &[Vec<(u32, u32)>]) -> GapTally {
    let mut tally = GapTally::new(TERMS as usize);
    for document in documents {
        let mut at = 0;
        for &(term, step) in document {
            at += step;
            tally.occurrence(term, at);
        }
        tally.end_document(at);
    }
    tally
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn any_split_of_the_documents_gives_the_same_summaries(documents in documents(), cut in 0..6usize) {
        let mut expected = vec![GapSummary::default(); TERMS as usize];
        for document in &documents {
            let (mut positions, mut at) = (BTreeMap::<u32, Vec<u32>>::new(), 0);
            for &(term, step) in document {
                at += step;
                positions.entry(term).or_default().push(at);
            }
            positions.iter().for_each(|(&term, positions)| expected[term as usize].add_document(positions, at));
        }

        prop_assert_eq!(&GapTally::merge(vec![tally(&documents)]), &expected);
        let (front, back) = documents.split_at(cut.min(documents.len()));
        prop_assert_eq!(GapTally::merge(vec![tally(back), tally(front)]), expected);
    }
}

#[test]
fn counts_and_lengths_survive_the_change_from_list_to_bins() {
    let positions = [1, 32_768, 65_536, u32::MAX - 1];
    let (mut one, mut other, mut added) =
        (GapSummary::default(), GapSummary::default(), GapSummary::default());
    one.add_document(&positions, u32::MAX);
    one.add_document(&[3], 3);
    one.add_document(&[], 9);
    other.add_document(&[1, 32_768, 65_536, u32::MAX - 2], u32::MAX - 1);
    other.add_document(&[3], 3);
    assert_ne!(one, other);
    let mut doubled = one.clone();
    for times in 1..=512 {
        added.merge(&one);
        assert_eq!((added.count(), added.docs(), added.repeat_docs()), (5 * times, 2 * times, times));
        if times.is_power_of_two() {
            assert_eq!(added, doubled);
            doubled.merge(&doubled.clone());
        }
    }
}

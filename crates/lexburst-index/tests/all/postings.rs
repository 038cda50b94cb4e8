//! What a saved index looks up is what a reading of its text gives.

use std::collections::BTreeMap;

use lexburst_index::{Builder, Index, Matcher, Query, Selection, Silent, Size, TermRules, Uses, View};
use proptest::prelude::*;

use crate::support::{batches, index, plain_view, records, strings, view};

fn saved(texts: &[String], shard_size: Option<Size>) -> (Index, tempfile::TempDir) {
    let (folder, builder) = (tempfile::tempdir().unwrap(), Builder { shard_size, ..Builder::default() });
    (builder.save(batches(&records(texts)), &folder.path().join("a.lxb"), &Silent).unwrap().index, folder)
}

/// Compares the counts of all terms, and the postings of one in `step`, with the occurrences.
fn check(view: &View, step: usize) {
    let mut expected = vec![BTreeMap::<u32, Uses>::new(); view.vocabulary().len()];
    let (mut counts, mut reader) = (vec![0; expected.len()], view.reader());
    for document in 0..view.documents() {
        let add = |found: lexburst_index::Occurrence| {
            counts[found.term as usize] += 1;
            if (found.term as usize).is_multiple_of(step) {
                let first = Uses { count: 0, opens: found.position <= 10 };
                expected[found.term as usize].entry(document).or_insert(first).count += 1;
            }
        };
        reader.occurrences(document, add).unwrap();
    }
    assert_eq!(view.term_counts(&Silent).unwrap(), counts);
    let value = |document: u32, uses: Uses| (2 * (uses.count + document) + u32::from(uses.opens)) as f32;
    let terms = Vec::from_iter((0..counts.len() as u32).step_by(step));
    let found = view.postings(&terms, &Silent, |document| move |uses| value(document, uses)).unwrap();
    for (place, term) in terms.into_iter().map(|term| term as usize).enumerate() {
        let expected = expected[term].iter().map(|(&document, &uses)| (document, value(document, uses)));
        assert_eq!(Vec::from_iter(found.runs(place)).concat(), Vec::from_iter(expected));
        assert_eq!(found.count(place), counts[term]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn postings_are_the_same_from_any_index_and_any_view(
        texts in prop::collection::vec("((a|A|the|cat|Cats|[b-z]{2}) ){0,60}", 1..12),
        shard_size in prop::option::of(200..900u64),
    ) {
        let stemmed = TermRules { stemmer: "english".parse().ok(), stop_words: strings(&["the"]), ..TermRules::default() };
        let pairs = TermRules { ngrams: "1-2".parse().unwrap(), ..TermRules::default() };
        let runs = |sizes: &str, rules: &TermRules| TermRules { ngrams: sizes.parse().unwrap(), min_count: 2, ..rules.clone() };
        let mapped = TermRules { map: vec![("cat".into(), "a a".into())], ..pairs.clone() };
        let others = [runs("1-3", &pairs), runs("1-2", &stemmed), runs("2-3", &stemmed), runs("3", &stemmed), mapped];
        let (saved, _folder) = saved(&texts, shard_size.map(Size));
        prop_assert!(plain_view(&saved).unwrap().has_stored_postings());
        for index in [saved, index(&records(&texts))] {
            for rules in [&TermRules::default(), &stemmed, &pairs].into_iter().chain(&others) {
                let view = view(&index, &Selection::default(), rules).unwrap();
                check(&view, 1);
                check(&view.subset(&Vec::from_iter((0..view.documents()).step_by(2))), 2);
                check(&view.subset(&Vec::from_iter((0..view.documents()).rev())), 3);
            }
        }
    }
}

#[test]
fn long_documents_and_several_batches_are_looked_up_as_they_read() {
    let words =
        |count: u64, kinds: u64| String::from_iter((0..count).map(|n| format!("w{} ", n * n % kinds)));
    let mut texts = vec![words(9000, 7919), "a b ".repeat(2_100_000) + "rare", String::new()];
    texts.extend((0..5000).map(|n| words(n % 7, 5)).chain(["w1 ".repeat(70_000), "a rare b".to_owned()]));
    let (saved, _folder) = saved(&texts, None);
    for index in [saved, index(&records(&texts))] {
        let view = plain_view(&index).unwrap();
        check(&view, 1);
        check(&view, 1001);
        let matcher = Matcher::new(&Query::new("rare", false).unwrap(), &view).unwrap();
        assert_eq!(matcher.documents(&view, &Silent).unwrap(), [1, view.documents() - 1]);
    }
}

//! `stopwords`.

use crate::support::{Scratch, corpus, example, run};

#[test]
fn a_score_is_the_log_rate_less_burstiness_whatever_else_is_listed() {
    let fitted = &run(&["burstiness", &example(), "--term", "said"]).rows()[0];
    let rate = run(&["freq", &example(), "--term", "said"]).rows()[0].number("per_million");
    let expected = rate.log2() - fitted.number("burstiness");
    for options in [&["--term", "said"][..], &["--top", "500"], &["--min-score", "-5"]] {
        let rows = run(&[&["stopwords", &example()], options].concat()).rows();
        let said = rows.iter().find(|row| row.text("term") == "said").unwrap();
        assert!((said.number("score") - expected).abs() < 1e-4, "{options:?}");
        assert!(rows.is_sorted_by(|a, b| a.number("score") >= b.number("score")));
    }
    assert_eq!(run(&["stopwords", &example(), "--top", "500"]).rows().len(), 500);
    run(&["stopwords", &example(), "--term", "xylophone"]).says(&["no use of `xylophone`"]);
    run(&["stopwords", &example(), "--min-score", "30"]).says(&["--min-score"]);
}

#[test]
fn a_small_corpus_keeps_its_subjects_and_the_list_feeds_back() {
    let scratch = Scratch::new();
    scratch.run(&["stopwords", &example(), "-o", "stop.tsv"]).output();
    let left = scratch.run(&["freq", &example(), "--stop", "stop.tsv"]).column("term");
    let is_left = |word: &str| left.iter().any(|term| term == word);
    assert!(["cannery", "storm", "council", "sea", "gull"].into_iter().all(is_left));
    assert!(!["the", "of", "was", "which", "about"].into_iter().any(is_left));
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn real_lists_hold_function_words_and_spare_subjects() {
    // What the usual English list lacks of the modals, quantifiers and light verbs.
    const MORE: &str = "would could may might must many much also even one two made make like since another";
    let english = lexburst::text::stop_list("english").unwrap();
    let brown = run(&["stopwords", &corpus("brown/brown.jsonl.zst"), "--top", "100"]).column("term");
    let is_function =
        |term: &&String| english.iter().copied().chain(MORE.split(' ')).any(|word| word == *term);
    assert!(brown.iter().filter(is_function).count() >= 85, "{brown:?}");

    let reuters = run(&["stopwords", &corpus("reuters21578/reuters21578.jsonl.zst")]).column("term");
    assert_eq!(
        ["reuter", "said", "oil"].map(|word| reuters.iter().any(|term| term == word)),
        [true, true, false]
    );

    let german = run(&["stopwords", &corpus("multilingual/de.jsonl.zst"), "--top", "40"]).column("term");
    let listed = lexburst::text::stop_list("german").unwrap();
    assert!(german.iter().filter(|term| listed.contains(&term.as_str())).count() >= 34, "{german:?}");
}

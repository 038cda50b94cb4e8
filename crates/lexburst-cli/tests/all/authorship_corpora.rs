//! `attribute` and `verify` on real authors, all with the default settings.

use std::collections::BTreeMap;

use lexburst_stats::random::stream;
use rand::seq::{IndexedRandom, index};
use serde_json::json;

use crate::authorship::measure;
use crate::support::{Scratch, corpus, records, run};

const NOVELS: &str = "novels/british-fiction.jsonl.zst";

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn fifty_journalists_are_told_apart_with_honest_p_values() {
    let path = corpus("c50/c50.jsonl.zst");
    let rows = run(&["attribute", &path, "--label", "author", "--train", "split=train", "--evaluate"]).rows();
    assert!(measure(&rows, "accuracy") >= 0.78, "{rows:?}");
    for (name, most) in [("eer", 0.045), ("frr", 0.06), ("far", 0.2), ("calibration_error", 0.06)] {
        assert!(measure(&rows, name) <= most, "{name}: {rows:?}");
    }
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn madison_wrote_the_disputed_papers() {
    let path = corpus("federalist/federalist.jsonl.zst");
    let known = ["--train", "author=hamilton,madison,jay", "--where", "author!=joint"];
    let run = run(&[&["attribute", &path, "--label", "author"], &known[..]].concat());
    assert_eq!(run.column("predicted"), ["madison"; 12]);
    assert!(run.column("verdict").iter().all(|verdict| verdict != "none_of_these"));
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn a_short_list_of_terms_does_not_favour_the_author_with_least_text() {
    let (scratch, path) = (Scratch::new(), corpus("federalist/federalist.jsonl.zst"));
    let known = ["--train", "author=hamilton,madison,jay", "--where", "author!=joint", "--terms", "a.txt"];
    let predicted = scratch
        .write("a.txt", "upon\nwhilst\nwhile\nby\nthere\n")
        .run(&[&["attribute", &path, "--label", "author"], &known[..]].concat())
        .column("predicted");
    assert!(predicted.iter().filter(|author| *author == "madison").count() >= 8, "{predicted:?}");
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn a_novel_goes_to_its_author_or_without_them_to_no_one() {
    let scratch = Scratch::new();
    scratch.run(&["index", &corpus(NOVELS), "-o", "a.lxb"]).output();
    let attribute =
        |options: &[&str]| scratch.run(&[&["attribute", "a.lxb", "--label", "author"], options].concat());
    // Several books at a time, which is harder than one, and quicker.
    let present = attribute(&["--evaluate", "--folds", "7"]).rows();
    assert!(
        measure(&present, "documents") == 24.0 && measure(&present, "accuracy") > 22.5 / 24.0,
        "{present:?}"
    );
    assert!(measure(&present, "none_when_present") <= 0.1, "{present:?}");
    let mut authors = Vec::from_iter(
        records(&corpus(NOVELS)).iter().map(|book| book["author"].as_str().unwrap().to_owned()),
    );
    authors.dedup();
    let without = |author: &String| attribute(&["--train", &format!("author!={author}")]).column("verdict");
    let none = authors.iter().flat_map(without).filter(|verdict| verdict == "none_of_these").count();
    assert!(none as f64 >= 0.8 * 26.0, "{none}");
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn van_halterens_design() {
    const DRAWS: u64 = 8;
    let (books, mut shelves) = (records(&corpus(NOVELS)), BTreeMap::<_, Vec<_>>::new());
    for book in &books {
        let words = Vec::from_iter(book["text"].as_str().unwrap().split_whitespace());
        shelves.entry(book["author"].as_str()).or_default().push((&book["id"], words));
    }
    let shelves = Vec::from_iter(shelves.iter().filter(|(_, books)| books.len() > 1));
    let scratch = Scratch::new();
    for draw in 0..DRAWS {
        let (mut random, mut texts) = (stream(1, draw), Vec::new());
        for (author, books) in Vec::from_iter(shelves.sample(&mut random, 8)) {
            for (turn, (book, words)) in books.iter().enumerate() {
                let starts =
                    index::sample(&mut random, words.len() / 1_000, (9 - turn).div_ceil(books.len()));
                let text = |start: usize| words[1_000 * start..][..1_000].join(" ");
                texts.extend(
                    starts.iter().map(|start| json!({"author": author, "book": book, "text": text(start)})),
                );
            }
        }
        scratch.write_records(&format!("{draw}.jsonl"), texts);
    }
    let means = |draws: u64, options: &[&str]| {
        let of_draw = |draw| {
            scratch
                .run(
                    &[&["verify", &format!("{draw}.jsonl"), "--label", "author", "--evaluate"], options]
                        .concat(),
                )
                .rows()
        };
        let tables = Vec::from_iter((0..draws).map(of_draw));
        ["two_way_accuracy", "far_at_zero_frr"]
            .map(|name| tables.iter().map(|rows| measure(rows, name)).sum::<f64>() / draws as f64)
    };
    let [two_way, false_accepts] = means(DRAWS, &["--folds", "9"]);
    // His 99.4 % is about our mean over many draws; that of eight strays from it by a few tenths.
    assert!(two_way >= 0.99 && false_accepts <= 0.081, "{two_way} {false_accepts}");
    let [default, cosine] =
        ["linear", "cosine"].map(|method| means(2, &["--unit", "book", "--method", method])[0]);
    assert!(default > cosine, "{default} {cosine}");
}

//! `cluster`.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::{Scratch, corpus, example, parse_tsv, run};

const METHODS: [&str; 9] =
    ["mixture", "kmeans", "average", "ward", "complete", "single", "weighted", "centroid", "median"];

/// Three subjects, in 9, 6 and 3 documents that each lack one of the subject's words.
fn planted() -> Scratch {
    let subjects =
        [("sea", "boat tide gull net"), ("farm", "cow hay barn plough"), ("sky", "star moon comet orbit")];
    let records = subjects.iter().zip([9, 6, 3]).flat_map(|((subject, words), documents)| {
        (0..documents).map(move |n| {
            let others = Vec::from_iter(words.split(' ').cycle().skip(n).take(3)).join(" ");
            json!({"id": format!("{subject}{n}"), "subject": subject, "text": format!("the {subject} {subject} {others}")})
        })
    });
    let scratch = Scratch::new();
    scratch.write_records("a.jsonl", records);
    scratch
}

#[test]
fn every_method_finds_and_names_plain_subjects() {
    let scratch = planted();
    for method in METHODS {
        let arguments = ["cluster", "a.jsonl", "--clusters", "3", "--method", method, "--label", "subject"];
        let with = |options: &[&str]| scratch.run(&[&arguments[..], options].concat());
        let summary = with(&["--summary", "--plot", "a.svg"]);
        assert_eq!(
            [summary.column("documents"), summary.column("label")],
            [["9", "6", "3"], ["sea", "farm", "sky"]],
            "{method}"
        );
        for row in summary.rows() {
            assert!(
                ["keywords", "typical_doc"]
                    .iter()
                    .all(|column| row.text(column).starts_with(row.text("label"))),
                "{row:?}"
            );
        }
        assert!(String::from_utf8(scratch.read("a.svg")).unwrap().contains(">3: sky"), "{method}");
        assert_eq!(with(&[]).column("cluster").concat(), "111111111222222333");
        let values = Vec::from_iter(with(&["--evaluate"]).rows().iter().map(|row| row.number("value")));
        assert_eq!(values, [1.0, 1.0, 1.0, 18.0]);
    }
}

#[test]
fn no_cluster_is_empty_even_among_copies() {
    let scratch = planted();
    for method in METHODS {
        for clusters in [1, 15, 18] {
            let count = clusters.to_string();
            let run = scratch.run(&[
                "cluster",
                "a.jsonl",
                "--clusters",
                &count,
                "--method",
                method,
                "--plot",
                "a.svg",
            ]);
            assert_eq!(BTreeSet::from_iter(run.column("cluster")).len(), clusters, "{method}");
        }
    }
}

#[test]
fn linkages_equal_scipys() {
    // SciPy 1.17 on scikit-learn's sublinear tf-idf: the sum of the distances, the last merge, and five clusters.
    for (method, sum, last, sizes) in [
        ("single", 64.5673132362, ["72", "167"], "81 1 1 1 1"),
        ("complete", 68.2311959336, ["164", "167"], "34 19 14 13 5"),
        ("average", 66.9001336090, ["157", "167"], "42 16 13 8 6"),
        ("weighted", 67.1147623860, ["165", "167"], "50 14 13 6 2"),
        ("ward", 110.5111336081, ["166", "167"], "39 15 12 11 8"),
        ("centroid", 80.6905392785, ["23", "167"], ""),
        ("median", 87.8618853511, ["21", "167"], ""),
    ] {
        let scratch = Scratch::new();
        let options = ["--tokenizer", "letters", "--method", method, "--summary", "--save-tree", "tree.tsv"];
        let run = scratch.run(&[&["cluster", &example(), "--clusters", "5"], &options[..]].concat());
        assert!(run.column("documents").join(" ").starts_with(sizes), "{method}");
        let merges = parse_tsv(&scratch.read("tree.tsv"));
        assert!(
            (merges.iter().map(|merge| merge.number("distance")).sum::<f64>() - sum).abs() < 1e-8,
            "{method}"
        );
        assert_eq!(["left", "right"].map(|side| merges[83].text(side)), last);
    }
}

#[test]
fn a_document_without_terms_keeps_its_row() {
    let scratch = planted();
    let run = scratch.write("empty.txt", "").run(&["cluster", "a.jsonl", "empty.txt", "--clusters", "3"]);
    let rows = run.says(&["1 document with no term"]).rows();
    assert_eq!(["doc", "cluster", "similarity"].map(|column| rows[18].text(column)), ["empty", "1", ""]);
}

#[test]
fn documents_that_share_no_telling_term_are_still_sorted() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "the sea").write("b.txt", "the sky");
    assert_eq!(
        scratch.run(&["cluster", "a.txt", "b.txt", "--clusters", "2"]).column("name"),
        ["sea, the", "sky, the"]
    );
}

#[test]
fn what_cannot_be_done_is_refused_with_its_remedy() {
    let cluster = |options: &[&str]| run(&[&["cluster", &example(), "--clusters"], options].concat());
    cluster(&["86"]).fails(1, &["85 documents", "--segment"]);
    cluster(&["3", "--min-docs", "99"]).fails(1, &["--min-docs"]);
    cluster(&["3", "--method", "ward", "--segment", "20", "--memory", "1M"])
        .fails(1, &["--memory", "mixture"]);
    cluster(&["3", "--label", "topics"]).fails(1, &["several"]);
    for options in [&["0"][..], &["3", "--evaluate"], &["3", "--save-tree", "tree.tsv"]] {
        cluster(options).fails(2, &[]);
    }
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn the_newsgroups_are_found() {
    let scratch = Scratch::new();
    scratch.run(&["index", &corpus("20newsgroups/20newsgroups.jsonl.zst"), "-o", "a.lxb"]).output();
    let nmi = |option, value| {
        let run = scratch.run(&[
            "cluster",
            "a.lxb",
            "--clusters",
            "20",
            "--label",
            "label",
            "--evaluate",
            option,
            value,
        ]);
        run.rows()[0].number("value")
    };
    let found = ["1", "2", "3", "4", "5"].map(|seed| nmi("--seed", seed));
    assert!(found.iter().all(|&nmi| nmi >= 0.65), "{found:?}");
    assert!(nmi("--method", "kmeans") >= 0.45);
}

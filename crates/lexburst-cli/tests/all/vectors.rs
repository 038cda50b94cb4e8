//! `vectors`.

use std::collections::HashMap;

use serde_json::json;

use crate::support::{Run, Scratch, example, parse_tsv, run};

fn small() -> Scratch {
    let scratch = Scratch::new();
    let texts = [
        ("a", "sea sea sea gull"),
        ("b", "sea sea"),
        ("c", "sea wall"),
        ("d", ""),
        ("new", "gull gull sea whale"),
    ];
    scratch.write_records("a.jsonl", texts.map(|(id, text)| json!({"id": id, "text": text})));
    scratch
}

fn weights(run: &Run, document: &str) -> HashMap<String, f64> {
    let rows = run.rows().into_iter().filter(|row| row.text("doc") == document);
    rows.map(|row| (row.text("term").to_owned(), row.number("weight"))).collect()
}

#[test]
fn every_form_follows_its_formula_and_learns_only_from_the_training_documents() {
    let scratch = small();
    let (log_two, rare, common) = (1.0 + 2f64.ln(), 4.0f64, 4.0f64 / 3.0);
    let smooth = [2.0 * (1.0 + 2.5f64.ln()), 1.0 + 1.25f64.ln()];
    let half = 1.2 * (0.25 + 0.75 * 3.0 / 2.0);
    for (options, expected) in [
        ("--weight count", [2.0, 1.0]),
        ("--weight binary --norm l1", [0.5, 0.5]),
        ("--tf count --idf ratio --norm none", [2.0 * rare, common]),
        ("--tf count --idf log --norm none", [2.0 * rare.ln(), common.ln()]),
        ("--tf log --idf ratio --norm none", [log_two * rare, common]),
        ("--tf log --idf log --norm none", [log_two * rare.ln(), common.ln()]),
        ("--weight tfidf", smooth.map(|weight| weight / smooth[0].hypot(smooth[1]))),
        (
            "--weight bm25",
            [4.4 / (2.0 + half) * (5.0f64 / 1.5).ln(), 2.2 / (1.0 + half) * (5.0f64 / 3.5).ln()],
        ),
    ] {
        let arguments =
            Vec::from_iter("vectors a.jsonl --train id!=new".split(' ').chain(options.split(' ')));
        let rows = scratch.run(&arguments).rows();
        let found = Vec::from_iter(rows.iter().filter(|row| row.text("doc") == "new"));
        assert_eq!(Vec::from_iter(found.iter().map(|row| row.text("term"))), ["gull", "sea"], "{options}");
        assert!(
            found.iter().zip(expected).all(|(row, weight)| (row.number("weight") - weight).abs() < 1e-5),
            "{options}"
        );
    }
}

#[test]
fn gap_weights_are_the_figures_of_burstiness() {
    let fits = run(&["burstiness", &example(), "--min-count", "1", "--where", "section=news"]).rows();
    for (weight, column, form) in
        [("gap", "burstiness", (|x| x) as fn(f64) -> f64), ("gap-ratio", "gap_ratio", f64::ln)]
    {
        let options = [
            "--weight",
            weight,
            "--tf",
            "binary",
            "--norm",
            "none",
            "--train",
            "section=news",
            "--where",
            "section=news,food",
        ];
        let rows = run(&[&["vectors", &example()], &options[..]].concat());
        let found = weights(&rows, "gazette-03");
        let known = Vec::from_iter(fits.iter().filter(|fit| found.contains_key(fit.text("term"))));
        assert!(known.len() == found.len() && known.len() > 30);
        assert!(
            known.iter().all(|fit| (found[fit.text("term")] - form(fit.number(column))).abs() < 1e-4),
            "{weight}"
        );
    }
}

#[test]
fn matrix_market_comes_with_its_rows_and_columns() {
    let scratch = small();
    let arguments =
        "vectors a.jsonl --weight count --min-docs 2 -o a.mtx --save-docs d.tsv --save-terms t.tsv";
    scratch.run(&Vec::from_iter(arguments.split(' '))).says(&["no term has a weight in 1 document"]).output();
    let matrix = String::from_utf8(scratch.read("a.mtx")).unwrap();
    assert!(matrix.starts_with("%%MatrixMarket matrix coordinate real general\n"));
    assert!(matrix.ends_with("\n5 2 6\n1 1 1\n1 2 3\n2 2 2\n3 2 1\n5 1 2\n5 2 1\n"), "{matrix}");
    let column = |file, name| {
        Vec::from_iter(parse_tsv(&scratch.read(file)).iter().map(|row| row.text(name).to_owned()))
    };
    assert_eq!(column("d.tsv", "doc"), ["a", "b", "c", "d", "new"]);
    assert_eq!(column("t.tsv", "term"), ["gull", "sea"]);
    scratch.run(&["vectors", "a.jsonl", "--format", "mtx", "--show", "file"]).fails(2, &["--show"]);
}

#[test]
fn terms_can_be_limited_and_an_empty_document_keeps_its_row() {
    let scratch = small();
    let terms = |options: &[&str]| {
        scratch.run(&[&["vectors", "a.jsonl", "--weight", "count"], options].concat()).column("term")
    };
    assert_eq!(terms(&["--top", "1"]), ["sea", "sea", "sea", "", "gull"]);
    assert_eq!(terms(&["--max-share", "0.4", "--max-terms", "2"]), ["gull", "", "wall", "", "gull"]);
    assert_eq!(terms(&["--max-share", "1"]), terms(&[]));
    scratch.run(&["vectors", "a.jsonl", "--min-docs", "9"]).fails(1, &["no terms", "--min-docs"]);
}

#[test]
fn a_table_that_is_written_in_parts_has_every_row_in_order() {
    // Document `n` uses each of its terms once more than the next, and every seventh is empty.
    let terms = |n: usize| {
        (0..if n.is_multiple_of(7) { 0 } else { 12 }).map(move |rank| (format!("w{}", n + rank), 12 - rank))
    };
    let text = |n| String::from_iter(terms(n).map(|(term, count)| format!("{term} ").repeat(count)));
    let scratch = Scratch::new();
    scratch.write_records("a.jsonl", (0..16_000).map(|n| json!({"id": n, "year": n % 50, "text": text(n)})));
    let mut expected = "doc\tterm\tweight\tyear\n".to_owned();
    for n in 0..16_000 {
        expected.extend(terms(n).map(|(term, count)| format!("{n}\t{term}\t{count}.0\t{}\n", n % 50)));
        expected.extend(n.is_multiple_of(7).then(|| format!("{n}\t\t\t{}\n", n % 50)));
    }
    assert!(scratch.run(&["vectors", "a.jsonl", "--weight", "count", "--show", "year"]).stdout == expected);
}

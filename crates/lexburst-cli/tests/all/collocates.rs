//! `collocates`.

use std::collections::BTreeMap;

use crate::kwic::{corpus_of, random_documents};
use crate::support::{Row, Run, Scratch};

fn collocates(scratch: &Scratch, query: &str, options: &[&str]) -> Run {
    scratch.run(&[&["collocates", "c.jsonl", "--min-count", "1", "--query", query], options].concat())
}

#[track_caller]
fn assert_values(row: &Row, expected: &[(&str, f64)]) {
    for &(column, value) in expected {
        assert!(
            (row.number(column) - value).abs() <= 1e-6 * value.abs().max(1.0),
            "{column} {value} {row:?}"
        );
    }
}

/// The example of docs/queries.md. G² is that of `scipy.stats.chi2_contingency` for [[2, 4], [1, 5]].
#[test]
fn the_worked_example() {
    let scratch =
        corpus_of(&["strong tea and strong tea please", "a strong man made tea", "it was very weak"]);
    let run = collocates(&scratch, "tea", &["--window", "2", "--term", "strong", "--term", "weak"]);
    assert!(run.output().starts_with("term\tcount\tlog_dice\tmi\tg2\t"));
    let rows = run.rows();
    let counts = [("count", 2.0), ("total", 3.0), ("docs", 1.0), ("expected", 1.5)];
    assert_values(&rows[0], &counts);
    assert_values(&rows[0], &[("log_dice", 13.415_037), ("mi", 0.415_037_5), ("g2", 0.451_138_9)]);
    assert_eq!(["term", "count", "log_dice", "mi"].map(|name| rows[1].text(name)), ["weak", "0", "", ""]);
}

/// For each word, its uses near a hit and far from any; and the number of hits.
fn slow_counts(
    documents: &[Vec<&str>],
    node: &[&str],
    left: usize,
    right: usize,
) -> (BTreeMap<String, [f64; 2]>, f64) {
    let (mut counts, mut hits) = (BTreeMap::<String, [f64; 2]>::new(), 0);
    for words in documents {
        let plain: Vec<String> = words.iter().map(|word| word.trim_end_matches(',').to_lowercase()).collect();
        let starts: Vec<usize> =
            (0..words.len()).filter(|&at| plain[at..].iter().take(node.len()).eq(node)).collect();
        hits += starts.len();
        for (at, word) in plain.into_iter().enumerate() {
            let within = |left, right| {
                starts.iter().any(|&start| start <= at + left && at < start + node.len() + right)
            };
            if !within(0, 0) {
                counts.entry(word).or_default()[usize::from(!within(left, right))] += 1.0;
            }
        }
    }
    (counts, hits as f64)
}

#[test]
fn measures_match_a_slow_count_where_windows_and_hits_overlap() {
    let documents = random_documents(&[400, 0, 1, 2, 7, 900, 30]);
    let scratch = corpus_of(&Vec::from_iter(documents.iter().map(|words| words.join(" "))));
    for (query, left, right) in [("d", 5, 5), ("a a", 1, 3), ("ed", 0, 2), ("d a", 4, 0)] {
        let (counts, hits) = slow_counts(&documents, &Vec::from_iter(query.split(' ')), left, right);
        let [inside, outside] = [0, 1].map(|zone| counts.values().map(|count| count[zone]).sum::<f64>());
        let sides = ["--left", &left.to_string(), "--right", &right.to_string()].map(str::to_owned);
        let rows = collocates(&scratch, query, &sides.each_ref().map(String::as_str)).rows();
        assert_eq!(rows.len(), counts.values().filter(|[near, _]| *near > 0.0).count());
        assert!(rows.is_sorted_by(|a, b| a.number("log_dice") >= b.number("log_dice")));
        for row in &rows {
            let [near, far] = counts[row.text("term")];
            let (total, all) = (near + far, inside + outside);
            // G² by way of entropies, as Dunning gives it.
            let x_ln_x = |cells: &[f64]| cells.iter().filter(|&&x| x > 0.0).map(|x| x * x.ln()).sum::<f64>();
            let margins = x_ln_x(&[inside, outside, total, all - total]);
            let g2 = 2.0 * (x_ln_x(&[near, far, inside - near, outside - far, all]) - margins);
            let (mi, log_dice) =
                ((near / inside / (total / all)).log2(), 15.0 + (near / (hits + total)).log2());
            assert_values(
                row,
                &[("count", near), ("total", total), ("mi", mi), ("log_dice", log_dice), ("g2", g2)],
            );
        }
    }
}

#[test]
fn the_view_and_the_row_options_apply() {
    let scratch = corpus_of(&["the green tea is hot water", "the black tea", "green tea cup", "black cat"]);
    let terms = |options: &[&str]| collocates(&scratch, "tea", options).column("term").join("|");
    assert_eq!(terms(&["--window", "2", "--stop", "english", "--sort", "count"]), "green|black|cup|hot");
    assert_eq!(terms(&["--window", "2", "--ngrams", "2"]), "hot water|is hot|the black|the green");
    assert_eq!(terms(&["--left", "1", "--right", "0", "--by", "odd"]), "green|black");
    let whole = collocates(&scratch, "tea", &["--window", "1", "--term", "black"]).rows();
    assert!(collocates(&scratch, "tea", &["--window", "1"]).rows().contains(&whole[0]));

    assert!(collocates(&scratch, "coffee", &[]).says(&["nothing matches"]).rows().is_empty());
    scratch.run(&["collocates", "c.jsonl", "--query", "cat"]).says(&["--min-count"]);
    collocates(&scratch, "tea", &["--window", "0"]).fails(2, &["no word"]);
    collocates(&scratch, "tea", &["--window", "1", "--left", "1", "--right", "2"]).fails(2, &["--window"]);
}

#[test]
fn a_small_group_has_the_rows_that_it_has_alone() {
    let small = "strong tea and strong tea please, or weak milk in green tea";
    let large = Vec::from_iter((0..2000).map(|n| format!("w{n}"))).join(" ");
    let (both, alone) = (corpus_of(&[small, &large]), corpus_of(&[small]));
    for options in [&["--window", "2"][..], &["--ngrams", "1-2"], &["--term", "weak", "--term", "w7"]] {
        let grouped = collocates(&both, "tea", &[options, &["--by", "odd"]].concat());
        let expected = collocates(&alone, "tea", options);
        let rows = expected.rows().len();
        assert!(rows > 1);
        for column in ["term", "count", "total", "docs", "log_dice", "g2"] {
            let found = grouped.column(column);
            assert!(found.windows(rows).any(|some| some == expected.column(column)), "{column} {found:?}");
        }
    }
}

#[test]
fn a_map_leaves_the_spelling_of_other_words() {
    let scratch = corpus_of(&["İzmir tea"]);
    scratch.write("map.tsv", "chai\ttea\n");
    assert_eq!(collocates(&scratch, "tea", &["--keep-case", "--map", "map.tsv"]).column("term"), ["İzmir"]);
}

//! `posterior`.

use crate::support::{Row, Scratch, corpus, example, in_repository, parse_tsv, run};

#[test]
fn the_draws_are_those_that_the_summary_sums_up() {
    let command = ["posterior", &example(), "--term", "sea", "--chains", "3", "--draws", "333"];
    let summary = run(&command).rows();
    let draws = run(&[&command[..], &["--term", "the", "--table", "draws"]].concat()).rows();
    assert_eq!(draws.len(), 2 * 999);
    assert_eq!(["term", "chain", "draw"].map(|column| draws[998].text(column)), ["sea", "3", "333"]);
    assert_eq!(summary.len(), 4);
    for row in summary {
        let mut values: Vec<f64> =
            draws[..999].iter().map(|draw| draw.number(row.text("parameter"))).collect();
        values.sort_by(f64::total_cmp);
        assert!((values.iter().sum::<f64>() / 999.0 / row.number("mean") - 1.0).abs() < 1e-4, "{row:?}");
        assert_eq!(values[499], row.number("median"));
    }
}

#[test]
fn groups_are_fitted_alone_as_burstiness_would_fit_them() {
    let example = example();
    let grouped = run(&["posterior", &example, "--term", "the", "--by", "section"]).rows();
    let row =
        grouped.iter().find(|row| (row.text("section"), row.text("parameter")) == ("food", "burstiness"));
    let alone = run(&["burstiness", &example, "--term", "the", "--where", "section=food"]).rows();
    assert!(
        (row.unwrap().number("mean") - alone[0].number("burstiness")).abs() < 0.1 * row.unwrap().number("sd")
    );
}

#[test]
fn the_seed_decides_the_draws_of_either_sampler() {
    for sampler in ["independence", "gibbs"] {
        let command = ["posterior", &example(), "--term", "sea", "--draws", "50", "--sampler", sampler];
        let [one, three, other] = [["--threads", "1"], ["--threads", "3"], ["--seed", "2"]]
            .map(|options| run(&[&command[..], &options].concat()));
        assert!(one.output() == three.output() && one.output() != other.output());
        one.says(&["`sea` cannot be trusted", "--draws"]);
    }
}

#[test]
fn an_absent_term_has_no_values_and_no_panels() {
    let scratch = Scratch::new();
    let run =
        scratch.run(&["posterior", &example(), "--term", "zyzzyva", "--term", "sea", "--plot", "a.svg"]);
    let means = run.says(&["found no use of `zyzzyva`"]).column("mean");
    assert_eq!(Vec::from_iter(means.iter().map(String::is_empty)), [[true; 4], [false; 4]].concat());
    assert!(!run.stderr.contains("trusted"), "{}", run.stderr);
    let svg = String::from_utf8(scratch.read("a.svg")).unwrap();
    for panel in ["history", "running quantiles", "density", "autocorrelation", "gaps"] {
        assert!(svg.contains(&format!("sea: {panel}")), "{panel}");
    }
    assert!(!svg.contains("zyzzyva") && !svg.contains("no place"));
}

#[test]
fn impossible_requests_are_refused() {
    run(&["posterior", &example()]).fails(2, &["--term"]);
    run(&["posterior", &example(), "--term", "sea", "--draws", "3"]).fails(2, &["--draws"]);
    run(&["posterior", &example(), "--term", "sea", "--draws", "4000000000"]).fails(2, &["at most"]);
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn chains_do_not_stick_where_the_fast_rate_nears_its_limit() {
    let brown = corpus("brown/brown.jsonl.zst");
    let terms = ["--term", "taking", "--term", "contrary"];
    let command = ["posterior", &brown, "--tokenizer", "whitespace", "--prior", "uniform"];
    for row in run(&[&command[..], &terms].concat()).rows() {
        assert!(row.number("ess") > 10_000.0, "{row:?}");
    }
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn both_samplers_match_the_reference_for_brown() {
    let reference = in_repository("crates/lexburst-stats/tests/all/gap/brown-posterior.tsv");
    let reference = parse_tsv(&std::fs::read(reference).unwrap());
    let scratch = Scratch::new();
    scratch
        .run(&["index", &corpus("brown/brown.jsonl.zst"), "--tokenizer", "whitespace", "-o", "brown.lxb"])
        .output();
    for prior in ["log-uniform", "uniform"] {
        for sampler in ["independence", "gibbs"] {
            // Gibbs sampling is slow for common words, of which `and` has the hardest shape.
            let is_tried = |row: &&Row| {
                let is_quick = sampler != "gibbs" || row.number("count") < 200.0 || row.text("term") == "and";
                row.text("prior") == prior && is_quick
            };
            let expected: Vec<&Row> = reference.iter().filter(is_tried).collect();
            let mut command = vec!["posterior", "brown.lxb", "--prior", prior, "--sampler", sampler];
            command.extend(expected.iter().flat_map(|row| ["--term", row.text("term")]));
            let output = scratch.run(&command);
            // Gibbs sampling never finds the very short bursts that this word may have.
            let is_astray =
                output.stderr.lines().any(|note| note.contains("`except`") && note.contains("missed"));
            assert_eq!(is_astray, (sampler, prior) == ("gibbs", "uniform"), "{}", output.stderr);
            let rows = output.rows();
            assert_eq!(rows.len(), 4 * expected.len());
            for (index, row) in rows.iter().enumerate() {
                let (expected, parameter) = (expected[index / 4], row.text("parameter"));
                let (mean, sd) = (expected.number(parameter), expected.number(&format!("{parameter}_sd")));
                // The reference leaves out a faint shelf here, which is worth 0.12 of its s.d.
                let has_shelf = (row.text("term"), prior, parameter) == ("and", "uniform", "rate_within");
                // A chain that has yet to visit a long tail understates its own error.
                let error = row.number("mcse").max(sd / row.number("ess").sqrt());
                let allowed = 4.0 * error + sd * if has_shelf { 0.13 } else { 0.01 };
                assert!((row.number("mean") - mean).abs() < allowed, "{sampler}, {prior}: {mean} {row:?}");
                if sampler == "independence" {
                    assert!(row.number("ess") > 8_000.0 && row.number("rhat") < 1.005, "{prior}: {row:?}");
                    // A few distant draws can hold most of the variance of the fast rate.
                    assert!(
                        parameter == "rate_within" || (row.number("sd") / sd - 1.0).abs() < 0.05,
                        "{row:?}"
                    );
                }
            }
        }
    }
}

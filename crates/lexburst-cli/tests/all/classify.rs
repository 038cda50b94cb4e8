//! `classify`.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::support::{Row, Run, Scratch, corpus, example, in_repository, records};

const METHODS: [&str; 7] = ["combined", "svm", "bernoulli", "multinomial", "complement", "dcm", "gap"];
const SELECTORS: [&str; 5] = ["df", "chi2", "gain", "burstiness", "use"];

fn classify(scratch: &Scratch, corpus: &str, options: &str) -> Run {
    scratch.run(&Vec::from_iter(["classify", corpus].into_iter().chain(options.split_whitespace())))
}

fn measures(run: &Run) -> HashMap<String, f64> {
    run.rows().iter().map(|row| (row.text("measure").to_owned(), row.number("value"))).collect()
}

/// The gazette as `all.jsonl`, with every third piece for testing, and those alone as `test.jsonl`.
fn gazette() -> (Scratch, Vec<Value>) {
    let (scratch, mut all) = (Scratch::new(), records(&example()));
    all.iter_mut()
        .enumerate()
        .for_each(|(n, record)| record["split"] = json!(["train", "train", "test"][n % 3]));
    scratch.write_records("all.jsonl", all.clone());
    scratch.write_records("test.jsonl", all.iter().skip(2).step_by(3).cloned());
    (scratch, all)
}

#[test]
fn a_prediction_does_not_depend_on_what_else_is_predicted() {
    let (scratch, all) = gazette();
    let mut few = Vec::from_iter(all.iter().filter(|record| record["split"] == "train").cloned());
    few.push(json!({"id": all[2]["id"], "text": all[2]["text"], "split": "test"}));
    few.insert(
        0,
        json!({"id": "x", "text": "aardvark of the zebra", "split": "test", "section": "a", "topics": ["a"]}),
    );
    scratch.write_records("few.jsonl", few);
    let methods = METHODS.map(|method| format!("--label section --method {method}"));
    let selectors = SELECTORS.map(|name| format!("--label section --select {name} --features 100"));
    let others = [
        "--label topics",
        "--label section --weight gap",
        "--label section --weight bm25 --method complement --select gain",
    ];
    for options in methods.iter().chain(&selectors).map(String::as_str).chain(others) {
        let [with_all, with_few] = ["all.jsonl", "few.jsonl"].map(|corpus| {
            let rows =
                classify(&scratch, corpus, &format!("{options} --train split=train --every-class")).rows();
            Vec::from_iter(rows.into_iter().filter(|row| row.text("doc") == "gazette-03"))
        });
        assert!(with_all.len() >= 5 && with_all == with_few, "{options}");
    }
}

#[test]
fn every_method_learns_and_its_saved_model_gives_the_same_answers() {
    let (scratch, _) = gazette();
    for method in METHODS {
        for label in ["section", "topics"] {
            let options =
                format!("--label {label} --train split=train --method {method} --save-model a.model");
            let direct = classify(&scratch, "all.jsonl", &options);
            assert_eq!(
                classify(&scratch, "test.jsonl", "--model a.model").output(),
                direct.output(),
                "{options}"
            );
            let found = measures(&classify(&scratch, "test.jsonl", "--model a.model --evaluate"));
            assert!(label == "topics" || found["accuracy"] > 0.6, "{options}: {found:?}");
        }
    }
}

#[test]
fn a_model_remembers_how_its_terms_were_made() {
    let (scratch, _) = gazette();
    scratch.write("stop.txt", "said\n").write("map.tsv", "variant\tterm\nsea wall\tseawall\n");
    let terms = "--tokenizer letters --keep-case --stem english --stop stop.txt --map map.tsv --ngrams 1-3";
    let direct = classify(
        &scratch,
        "all.jsonl",
        &format!("--label section --train split=train --save-model a.model {terms}"),
    );
    ["stop.txt", "map.tsv"].iter().for_each(|list| std::fs::remove_file(scratch.path(list)).unwrap());
    assert_eq!(classify(&scratch, "test.jsonl", "--model a.model").output(), direct.output());

    scratch.run(&["index", "test.jsonl", "-o", "a.lxb"]).output();
    classify(&scratch, "a.lxb", "--model a.model").fails(1, &["--tokenizer words", "use letters"]);
    classify(&scratch, "test.jsonl", "--model a.model --stem porter").fails(2, &["--stem"]);
    classify(&scratch, "test.jsonl", "--model a.model --method svm").fails(2, &["learns nothing"]);
    classify(&scratch, "test.jsonl", "--model all.jsonl").fails(1, &["not a classifier"]);
    scratch.write("cut.model", &scratch.read("a.model")[..500]);
    classify(&scratch, "test.jsonl", "--model cut.model").fails(1, &["cut.model is damaged"]);
}

#[test]
fn models_of_format_1_still_predict() {
    let scratch = Scratch::new();
    scratch.write_records(
        "a.jsonl",
        ["Goals, goals, and a match", "Flour in the ovens"].map(|text| json!({"text": text})),
    );
    for (name, expected) in
        [("combined", ["sport", "food"]), ("dcm", ["sport", "food"]), ("gap-list", ["sport", "food"])]
    {
        let model = in_repository(&format!("crates/lexburst-cli/tests/data/classifier-1-{name}.model"));
        assert_eq!(
            scratch.run(&["classify", "a.jsonl", "--model", &model]).column("predicted"),
            expected,
            "{name}"
        );
    }
}

#[test]
fn cross_validation_keeps_a_unit_together() {
    // Each speaker has a word of their own, and nothing else tells the sides apart.
    let scratch = Scratch::new();
    let speech = |n: usize| json!({"text": format!("well w{0} w{0} yes", n % 20), "n": n, "speaker": n % 20, "side": n % 2});
    scratch.write_records("a.jsonl", (0..120).map(speech));
    let evaluated =
        |options| measures(&classify(&scratch, "a.jsonl", &format!("--label side --evaluate {options}")));
    assert_eq!((evaluated("")["accuracy"], evaluated("--unit speaker")["accuracy"]), (1.0, 0.5));
    assert!((evaluated("--unit speaker --folds 10")["log_loss"] - 2f64.ln()).abs() < 0.02);
    let run = classify(&scratch, "a.jsonl", "--label side --unit speaker --train n<100");
    assert_eq!(run.says(&["same `speaker`"]).rows().len(), 20);
}

#[test]
fn selection_and_explanation_find_the_planted_words() {
    let scratch = Scratch::new();
    let document = |n: usize| {
        let noise = |step: usize| {
            String::from_iter((0..60).map(|k| format!("n{} ", (n / 3 * step + k * k * 7) % 400)))
        };
        let (class, word) = [("a", "ant "), ("b", "bee "), ("c", "cow ")][n % 3];
        json!({"text": format!("{} {} {}", noise(13), word.repeat(4), noise(29)), "class": class})
    };
    scratch.write_records("a.jsonl", (0..90).map(document));
    for method in METHODS {
        let found = classify(
            &scratch,
            "a.jsonl",
            &format!("--label class --explain --top 1 --ngrams 1 --method {method}"),
        );
        assert_eq!(found.column("term"), ["ant", "bee", "cow"], "{method}");
    }
    for selector in SELECTORS.into_iter().filter(|&name| name != "df") {
        let options = format!("--label class --explain --method svm --select {selector} --features 3");
        assert_eq!(
            classify(&scratch, "a.jsonl", &options).column("term"),
            ["ant", "bee", "cow"],
            "{selector}"
        );
    }
    classify(&scratch, "a.jsonl", "--label class --explain --select use").says(&["chose to keep 16 terms"]);
}

#[test]
fn measures_agree_with_the_predictions() {
    let (scratch, _) = gazette();
    let run =
        |options| classify(&scratch, "all.jsonl", &format!("--label author --train split=train {options}"));
    let (rows, found) = (run("--show author").rows(), measures(&run("--evaluate")));
    let mean = |rows: &[Row], of: &dyn Fn(&Row) -> f64| rows.iter().map(of).sum::<f64>() / rows.len() as f64;
    let accuracy = mean(&rows, &|row| f64::from(row.text("predicted") == row.text("author")));
    assert!((found["accuracy"] - accuracy).abs() < 1e-6 && found["documents"] == 28.0);
    assert!((found["macro_f1"] - mean(&run("--per-class").rows(), &|row| row.number("f1"))).abs() < 1e-6);
    let total: f64 = run("--every-class").rows().iter().map(|row| row.number("probability")).sum();
    assert!((total - 28.0).abs() < 1e-3);
}

#[test]
fn unlabelled_documents_are_predicted_and_idle_options_are_refused() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "id,text,kind\n1,ball goal,sport\n2,flour oven,food\n3,goal,\n4,zebra,\n");
    let run = classify(&scratch, "a.csv", "--label kind");
    assert_eq!(run.says(&["too few", "no term to go on in 1 document"]).column("doc"), ["3", "4"]);
    assert_eq!(run.column("predicted")[0], "sport");
    classify(&scratch, "a.csv", "--label kind --train id=1").fails(1, &["two classes"]);
    classify(&scratch, "a.csv", "--label kind --train id<3 --evaluate")
        .fails(1, &["no predicted document has"]);
    for idle in [
        "--method svm --smoothing 1",
        "--method dcm --cost 1",
        "--method gap --weight bm25",
        "--folds 3",
        "--top 3",
    ] {
        classify(&scratch, "a.csv", &format!("--label kind {idle}")).fails(2, &[]);
    }
}

#[test]
fn a_figure_does_not_change_which_documents_are_predicted() {
    let (scratch, mut all) = gazette();
    all.iter_mut().skip(80).for_each(|record| record["section"] = Value::Null);
    scratch.write_records("a.jsonl", all);
    let [plain, drawn] = ["--label section", "--label section --plot a.svg"]
        .map(|options| classify(&scratch, "a.jsonl", options));
    assert_eq!((drawn.rows().len(), drawn.output()), (5, plain.output()));
    classify(&scratch, "a.jsonl", "--label section --evaluate --plot b.svg")
        .says(&["left out 5 documents"])
        .output();
    assert_eq!(scratch.read("a.svg"), scratch.read("b.svg"));
}

#[test]
fn a_phrase_can_choose_the_training_documents() {
    let (scratch, _) = gazette();
    scratch.run(&["index", "all.jsonl", "-o", "a.lxb"]).output();
    for command in [&["classify", "--label", "section", "--method", "svm"][..], &["vectors"]] {
        let [raw, indexed] = ["all.jsonl", "a.lxb"]
            .map(|corpus| scratch.run(&[command, &[corpus, "--train", "text~at the"]].concat()).rows());
        assert!(!raw.is_empty() && raw == indexed, "{command:?}");
    }
}

#[test]
fn doubtful_labels_are_pointed_out() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "text,kind\ngoal,sport\nball,Sport\noven,food; drink\nflour,NA\nmatch,\n");
    let notes = ["`NA` for a class", "`Sport`, `sport`", "--list-field kind", "4 of the 4 classes"];
    assert_eq!(classify(&scratch, "a.csv", "--label kind").says(&notes).rows().len(), 1);
    classify(&scratch, "a.csv", "--label kind --evaluate")
        .fails(1, &["no two documents have the same `kind`"]);
    classify(&scratch, &example(), "--label topics --term-field Topics").fails(2, &["gives the answer away"]);
    assert_eq!(classify(&scratch, &example(), "--label section --explain").stderr, "");
}

#[test]
fn thousands_of_classes_are_learnt_from_the_commonest_terms() {
    // A class has a word that it uses twice, and its training text has six more that no other has.
    let (scratch, classes) = (Scratch::new(), 3_400);
    let document = |n: usize| {
        let rare = String::from_iter((0..if n < classes { 6 } else { 0 }).map(|k| format!(" r{n}x{k}")));
        json!({"text": format!("w{0} w{0}{rare}", n % classes), "class": n % classes, "n": n})
    };
    scratch.write_records("a.jsonl", (0..classes + 2_000).map(document));
    let options = "--label class --train n<3400 --method multinomial";
    let run = classify(&scratch, "a.jsonl", &format!("{options} --evaluate"));
    assert_eq!(measures(run.says(&["3,400 classes", "commonest 20,000 terms"]))["accuracy"], 1.0);
    classify(&scratch, "a.jsonl", &format!("{options} --max-terms 9 --every-class --memory 100M"))
        .fails(1, &["6,800,000 rows", "--memory"]);
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn newsgroups_are_classified_as_well_as_by_scikit_learn_and_better_by_default() {
    let scratch = Scratch::new();
    scratch.run(&["index", &corpus("20newsgroups/20newsgroups.jsonl.zst"), "-o", "a.lxb"]).output();
    let evaluated = |options: &str| {
        measures(&classify(
            &scratch,
            "a.lxb",
            &format!("--label label --train split=train --evaluate {options}"),
        ))
    };
    let found = evaluated("");
    assert!(found["accuracy"] >= 0.845 && found["calibration_error"] < 0.05, "{found:?}");
    // scikit-learn on the matrices of `vectors`, as bench/classification_table.py runs it.
    for (method, peer) in
        [("svm", 0.8291), ("bernoulli", 0.7126), ("multinomial", 0.7813), ("complement", 0.8261)]
    {
        let accuracy = evaluated(&format!("--method {method}"))["accuracy"];
        assert!((accuracy - peer).abs() < 0.002, "{method}: {accuracy}");
    }
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn reuters_stories_get_their_lists_of_topics() {
    let options = "--label topics --where split=train,test --train split=train --evaluate";
    let found = measures(&classify(&Scratch::new(), &corpus("reuters21578/reuters21578.jsonl.zst"), options));
    assert!(found["micro_f1"] > 0.86 && found["calibration_error"] < 0.1, "{found:?}");
}

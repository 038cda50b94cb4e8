//! `attribute` and `verify`, on writers whose habits are known because they are made up.

use lexburst_stats::random::stream;
use rand::RngExt;
use serde_json::{Value, json};

use crate::support::{Row, Run, Scratch, example};

const METHODS: [&str; 6] = ["linear", "profile", "profile-lexical", "burrows", "cosine", "gaps"];

/// Words of no language. Each writer doubles the rates of a different third of them, and writer 0 says `whilst`.
fn text(writer: u64, words: usize, seed: u64) -> String {
    let (mut habits, mut random) = (stream(0, writer), stream(seed + 1, writer));
    let weights = Vec::from_iter(
        (0..300).map(|word| f64::from(1 + u8::from(habits.random_bool(0.33))) / f64::from(word + 5)),
    );
    let choice = rand::distr::weighted::WeightedIndex::new(weights).unwrap();
    let word = |n: usize| match n % 50 {
        20 if writer == 0 => "whilst ".to_owned(),
        _ => format!("w{}{}", random.sample(&choice), if n % 12 == 11 { ".\n\n" } else { " " }),
    };
    (0..words).map(word).collect()
}

fn record(id: &str, author: &str, set: &str, text: String) -> Value {
    json!({"id": id, "author": author, "set": set, "text": text})
}

/// `each` known texts of 1,000 words by each of the first `writers`, who are called `a0`, `a1` and so on.
fn known(writers: u64, each: u64) -> impl Iterator<Item = Value> {
    let one =
        |writer, n| record(&format!("a{writer}-{n}"), &format!("a{writer}"), "known", text(writer, 1_000, n));
    (0..writers).flat_map(move |writer| (0..each).map(move |n| one(writer, n)))
}

fn run(command: &str, records: impl IntoIterator<Item = Value>, options: &[&str]) -> Run {
    let scratch = Scratch::new();
    scratch
        .write_records("a.jsonl", records)
        .run(&[&[command, "a.jsonl", "--label", "author"], options].concat())
}

fn asked(texts: impl IntoIterator<Item = String>) -> impl Iterator<Item = Value> {
    texts
        .into_iter()
        .enumerate()
        .map(|(n, text)| json!({"id": format!("q{n}"), "set": "asked", "text": text}))
}

pub fn measure(rows: &[Row], name: &str) -> f64 {
    rows.iter().find(|row| row.text("measure") == name).unwrap().number("value")
}

#[test]
fn every_method_finds_the_writer_or_says_that_it_cannot() {
    let texts =
        || [text(0, 3_000, 90), text(2, 3_000, 91), text(7, 3_000, 92), text(1, 40, 93), String::new()];
    for method in METHODS {
        let run = run("attribute", known(3, 12).chain(asked(texts())), &["--method", method]);
        assert_eq!(run.column("predicted")[..2], ["a0", "a2"], "{method}");
        // The gap parameters of a thousand words are too noisy to rule a stranger out.
        let stranger = if method == "gaps" { "uncertain" } else { "none_of_these" };
        let verdicts = ["likely", "likely", stranger, "too_little_text", "too_little_text"];
        assert_eq!(run.column("verdict"), verdicts, "{method}");
        run.says(&["cross-validated accuracy", "of 36 texts"]);
    }
}

#[test]
fn a_stranger_is_none_of_only_two_authors_and_a_short_text_is_not_doubted_for_that() {
    let texts = (0..20).map(|n| text(n + 2, 1_000, 90)).chain((0..20).map(|n| text(1, 200, 100 + n)));
    let verdicts = run("attribute", known(2, 20).chain(asked(texts)), &[]).column("verdict");
    let none = |verdicts: &[String]| verdicts.iter().filter(|verdict| *verdict == "none_of_these").count();
    assert!(none(&verdicts[..20]) >= 17 && none(&verdicts[20..]) <= 3, "{verdicts:?}");
}

#[test]
fn an_answer_owes_nothing_to_the_other_texts_in_question() {
    for method in METHODS {
        let first_row = |others: &[String]| {
            let texts = [text(1, 500, 90)].into_iter().chain(others.iter().cloned());
            run("attribute", known(3, 3).chain(asked(texts)), &["--method", method]).rows().remove(0)
        };
        assert_eq!(
            first_row(&[]),
            first_row(&[text(5, 4_000, 91), "aardvark w1 zebra! ".repeat(300)]),
            "{method}"
        );
    }
}

#[test]
fn pieces_of_one_book_stay_on_one_side_of_a_fold() {
    // The names are arbitrary, so only a book's other pieces could give them away.
    let books = || {
        (0..24)
            .map(|book| record(&book.to_string(), &format!("a{}", book % 4), "known", text(book, 2_000, 0)))
    };
    let subject = |book: u64| String::from_iter((0..40).map(|word| format!("s{book}x{word} ")));
    let chapters = (0..48).map(
        |n| json!({"author": n / 2 % 4, "book": n / 2, "text": text(n / 2, 1_000, n) + &subject(n / 2)}),
    );
    let accuracy = |run: Run| measure(&run.rows(), "accuracy");
    assert!(accuracy(run("attribute", books(), &["--evaluate"])) < 0.6);
    assert!(accuracy(run("verify", books(), &["--evaluate", "--segment", "1000"])) < 0.6);
    assert!(accuracy(run("verify", chapters.clone(), &["--evaluate", "--unit", "book"])) < 0.6);
    assert!(accuracy(run("verify", chapters, &["--evaluate"])) > 0.8);
}

#[test]
fn one_text_an_author_gives_an_answer_without_a_probability() {
    let run = run("attribute", known(3, 1).chain(asked([text(1, 2_000, 90)])), &[]);
    let row = &run.says(&["too few known texts"]).rows()[0];
    assert_eq!(
        ["predicted", "probability", "verdict"].map(|column| row.text(column)),
        ["a1", "", "unchecked"]
    );
}

#[test]
fn explanations_name_the_habit_with_its_rates_and_an_example() {
    for method in ["linear", "cosine"] {
        let texts = asked([text(0, 1_000, 90), text(1, 1_000, 90)]);
        let rows =
            run("attribute", known(2, 6).chain(texts), &["--explain", "--top", "40", "--method", method])
                .rows();
        let whilst = Vec::from_iter(rows.iter().filter(|row| row.text("feature") == "whilst"));
        let rates =
            |row: &&Row| ["rate", "predicted_rate", "runner_up_rate"].map(|column| row.number(column));
        assert_eq!(
            Vec::from_iter(whilst.iter().map(rates)),
            [[20.0, 20.0, 0.0], [0.0, 0.0, 20.0]],
            "{method}"
        );
        assert_eq!([whilst[0].text("example_doc"), whilst[1].text("example_doc")], ["q0", "a0-0"]);
        assert!(whilst.iter().all(|row| row.text("example").split(' ').nth(4) == Some("whilst")));
    }
}

#[test]
fn segments_show_where_the_hand_changes() {
    let (scratch, joint) = (Scratch::new(), text(0, 2_000, 90) + &text(1, 3_000, 90));
    scratch.write_records("a.jsonl", known(2, 6).chain(asked([joint])));
    let run =
        scratch.run(&["attribute", "a.jsonl", "--label", "author", "--segment", "1000", "--plot", "a.svg"]);
    assert_eq!(run.column("predicted"), ["a0", "a0", "a1", "a1", "a1"]);
    assert!(String::from_utf8(scratch.read("a.svg")).unwrap().contains("Authorship along the text"));
}

#[test]
fn a_class_is_checked_in_one_command() {
    let others = [
        record("bought", "a1", "new", text(20, 1_000, 90)),
        record("borrowed", "a2", "new", text(3, 1_000, 90)),
        record("brief", "a1", "new", text(1, 60, 90)),
        record("newcomer", "a9", "new", text(9, 1_000, 90)),
    ];
    for options in [&[][..], &["--train", "set=known"]] {
        let run = run("verify", known(7, 7).chain(others.clone()), options);
        let rows = run.says(&["chance would flag about"]).rows();
        let (honest, odd) = rows.split_at(rows.len() - 4);
        let verdicts = Vec::from_iter(odd.iter().map(|row| row.text("verdict")));
        assert_eq!(verdicts, ["unusual", "unusual", "too_little_text", "too_little_text"]);
        assert_eq!([odd[1].text("author"), odd[1].text("nearest"), odd[2].text("p_value")], ["a2", "a3", ""]);
        assert!(honest.iter().all(|row| row.text("verdict") == "consistent"));
    }
}

#[test]
fn the_teacher_is_told_how_much_the_check_can_catch() {
    let caught = 100.0 * (1.0 - measure(&run("verify", known(7, 4), &["--evaluate"]).rows(), "far"));
    assert!(caught > 95.0, "{caught}");
    run("verify", known(7, 4), &[])
        .says(&[&format!("name, {caught:.0} % of these texts would be flagged\n")]);
    let alike = (0..28).map(|n| record(&n.to_string(), &format!("a{}", n % 7), "known", text(1, 300, n)));
    run("verify", alike, &[]).says(&["`consistent` proves little"]);
}

#[test]
fn drafts_of_known_texts_do_not_make_honest_ones_unusual() {
    let essays = |set: &'static str, seeds: std::ops::Range<u64>| {
        seeds.flat_map(move |n| {
            (0..8).map(move |writer| {
                let words = if set == "draft" { 180 } else { 200 };
                record(&format!("{set}{writer}-{n}"), &format!("a{writer}"), set, text(writer, words, n))
            })
        })
    };
    let texts = essays("known", 0..3).chain(essays("draft", 0..3)).chain(essays("new", 3..8));
    let rows = run("verify", texts, &["--train", "set!=new", "--evaluate"]).rows();
    assert!(measure(&rows, "frr") <= 0.1, "{rows:?}");
}

#[test]
fn a_copied_text_is_named_and_judged_without_its_original() {
    let texts = || known(7, 5).chain([record("copied", "a1", "new", text(3, 1_000, 0))]);
    let alone = run("verify", texts(), &[]);
    let verdicts = alone.says(&["two authors' names: `copied ≈ a3-0`"]).column("verdict");
    assert_eq!([&verdicts[15], &verdicts[35]], ["consistent", "unusual"]);
    run("verify", texts(), &["--train", "set=known"]).says(&["repeats a known one", "`copied ≈ a3-0`"]);
}

#[test]
fn profiles_take_a_reference_corpus_fixed_exponents_and_syntax_where_there_is_a_tagger() {
    let scratch = Scratch::new();
    scratch.write_records("a.jsonl", known(3, 4).chain(asked([text(2, 2_000, 90)])));
    scratch.write_records("others.jsonl", (10..40).map(|writer| json!({"text": text(writer, 1_000, 0)})));
    let profile = |options: &[&str]| {
        scratch
            .run(&[&["attribute", "a.jsonl", "--label", "author", "--method", "profile"], options].concat())
    };
    let (plain, referred) = (profile(&[]), profile(&["--against", "others.jsonl"]));
    plain.says(&["lexical only"]);
    assert!(referred.column("predicted") == ["a2"] && referred.output() != plain.output());
    profile(&["--exponents", "0.9,0.3"]).says(&["D = 0.9, S = 0.3"]);

    let words = (0..300)
        .map(|word| format!("1\tw{word}\t_\t{}\t_\t_\t_\t_\t_\t_\n\n", ["NOUN", "VERB", "ADJ"][word % 3]));
    scratch
        .write("a.conllu", String::from_iter(words))
        .run(&["train", "tagger", "a.conllu", "-o", "a.model"])
        .output();
    profile(&["--tagger", "a.model"]).says(&["the lexical profile has", "the syntactic profile has"]);

    let syntactic =
        ["--label", "author", "--train", "date<1994-11-01", "--method", "profile-syntactic", "--explain"];
    let rows = scratch.run(&[&["attribute", &example()], &syntactic[..]].concat()).rows();
    assert!(rows.iter().any(|row| row.text("kind") == "phrase" && row.text("feature").starts_with("NP → ")));
}

#[test]
fn what_cannot_work_is_refused() {
    let attribute = |writers, options: &[&str]| run("attribute", known(writers, 2), options);
    attribute(1, &["--evaluate"]).fails(1, &["1 author"]);
    attribute(2, &[]).fails(1, &["--train"]);
    attribute(2, &["--train", "set=known"]).fails(1, &["none is left"]);
    attribute(3, &["--train", "author!=a2", "--evaluate"]).fails(1, &["nothing to evaluate"]);
    attribute(2, &["--evaluate", "--method", "profile-syntactic"]).fails(1, &["--tagger"]);
    for options in [
        ["--words", "50"],
        ["--exponents", "1,1"],
        ["--against", "a.jsonl"],
        ["--ngrams", "2"],
        ["--renormalise", "no"],
    ] {
        attribute(2, &options).fails(2, &[options[0]]);
    }
}

#[test]
fn no_method_fails_on_the_barest_texts() {
    let texts = ["a", "a", "b c", "!", "a"].into_iter().enumerate();
    let records = Vec::from_iter(texts.map(|(n, text)| json!({"author": n % 2, "n": n, "text": text})));
    for method in METHODS {
        for (command, options) in [
            ("attribute", &["--train", "n<3", "--explain"][..]),
            ("attribute", &["--evaluate"]),
            ("verify", &["--min-length", "1"]),
        ] {
            let run = run(command, records.clone(), &[options, &["--method", method]].concat());
            assert!(!run.output().contains("NaN"), "{method} {options:?}");
        }
    }
}

#[test]
fn known_texts_can_be_chosen_by_a_phrase() {
    let (scratch, gazette) = (Scratch::new(), example());
    scratch.run(&["index", &gazette, "-o", "a.lxb"]).output();
    for command in ["attribute", "verify"] {
        let [saved, on_the_fly] = ["a.lxb", &gazette]
            .map(|corpus| scratch.run(&[command, corpus, "--label", "author", "--train", "text~of the"]));
        assert_eq!(saved.output(), on_the_fly.output());
    }
}

#[test]
fn thousands_of_short_texts_are_learnt_from_and_their_p_values_hold() {
    let line = |n: u64| {
        record(
            &n.to_string(),
            &format!("a{}", 1 + n % 4),
            ["known", "asked"][usize::from(n < 1_100)],
            text(1 + n % 4, 20, n),
        )
    };
    let options = ["--train", "set=known", "--evaluate", "--min-length", "1"];
    let [many, few] = [7_700, 1_400].map(|count| run("attribute", (0..count).map(line), &options).rows());
    assert!(measure(&many, "accuracy") > measure(&few, "accuracy").max(0.4), "{many:?} {few:?}");
    assert!(measure(&many, "frr") < 0.07 && measure(&many, "calibration_error") < 0.06, "{many:?}");
}

#[test]
fn p_values_hold_for_a_few_writers_who_take_turns_and_differ_in_how_plain_they_are() {
    let line = |n: u64| {
        let (writer, mut random) = (n % 4, stream(1, n));
        let word = |_| match random.random_bool([0.5, 0.08][writer as usize % 2]) {
            true => format!("a{writer}x{} ", random.random_range(0..30)),
            false => format!("w{} ", random.random_range(0..300)),
        };
        let set = ["known", "asked"][usize::from(n >= 24_000)];
        record(&n.to_string(), &format!("a{writer}"), set, (0..12).map(word).collect())
    };
    let rows = run("verify", (0..26_000).map(line), &["--train", "set=known", "--evaluate"]).rows();
    assert!((0.03..0.07).contains(&measure(&rows, "frr")), "{rows:?}");
}

#[test]
fn more_scores_than_memory_holds_are_refused() {
    let records = (0..1_000).map(|n| json!({"author": n % 200, "text": format!("w{n}")}));
    run("verify", records, &["--memory", "1M"])
        .fails(1, &["1,000 texts for 200 authors", "1.6MB", "--memory"]);
}

#[test]
fn a_condition_that_passes_over_the_reference_is_noted() {
    let scratch = Scratch::new();
    scratch.write_records("a.jsonl", known(2, 3));
    scratch.write_records("b.jsonl", (3..6).map(|writer| json!({"text": text(writer, 500, 0)})));
    let options = ["--label", "author", "--method", "cosine", "--against", "b.jsonl", "--where", "set=known"];
    scratch
        .run(&[&["verify", "a.jsonl"], &options[..]].concat())
        .says(&["b.jsonl has no field `set`"])
        .output();
}

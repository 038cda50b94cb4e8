//! `keywords`, `calibrate` and `threshold`.

use lexburst_stats::random::stream;
use rand::seq::SliceRandom;
use serde_json::json;

use crate::support::{Row, Run, Scratch, corpus, example, records, run};

fn keywords(options: &[&str]) -> Run {
    run(&[&["keywords", &example()], options].concat())
}

fn without(column: &str, rows: impl IntoIterator<Item = Row>) -> Vec<Row> {
    rows.into_iter().map(|mut row| (row.0.remove(column), row).1).collect()
}

/// A text of `length` tokens that has `word` so many times, evenly spread.
fn text_with(word: &str, count: usize, length: usize) -> String {
    (0..length)
        .map(|n| if n * count / length < (n + 1) * count / length { word } else { "x" })
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn news_has_keywords_in_both_directions() {
    let brown = corpus("brown/brown.jsonl.zst");
    let rows = run(&[
        "keywords",
        &brown,
        "--target",
        "genre=news",
        "--tokenizer",
        "whitespace",
        "--min-count",
        "20",
    ])
    .rows();
    let found: Vec<_> = rows.iter().take_while(|row| row.number("q_value") <= 0.05).collect();
    assert!(found.len() >= 230 && found.iter().any(|row| row.number("log_ratio") < 0.0));
    assert!(found[..50].windows(2).all(|pair| pair[0].number("p_value") < pair[1].number("p_value")));
}

#[test]
fn the_slides_sergeant_comes_out() {
    let scratch = Scratch::new();
    scratch
        .write("men.txt", text_with("sergeant", 57, 400_000))
        .write("women.txt", text_with("sergeant", 32, 410_000));
    let row = &scratch
        .run(&["keywords", "men.txt", "--against", "women.txt", "--test", "binomial", "--term", "sergeant"])
        .rows()[0];
    assert_eq!(format!("{:.1e}", row.number("p_value")), "2.2e-5");
    assert_eq!(
        ["target_count", "reference_count", "target_per_million", "target_docs"].map(|name| row.number(name)),
        [57.0, 32.0, 142.5, 1.0]
    );
    assert!((row.number("log_ratio") - (57.0 / 400.0 / (32.0 / 410.0f64)).log2()).abs() < 1e-5);
}

#[test]
fn every_way_to_name_the_sides_gives_one_table() {
    let scratch = Scratch::new();
    let (food, rest): (Vec<_>, Vec<_>) =
        records(&example()).into_iter().partition(|record| record["section"] == "food");
    scratch.write_records("food.jsonl", food).write_records("rest.jsonl", rest);
    let expected = keywords(&["--target", "section=food"]).rows();
    assert!(expected[0].number("q_value") < 0.001);
    assert_eq!(keywords(&["--target", "section=food", "--reference", "section!=food"]).rows(), expected);
    assert_eq!(scratch.run(&["keywords", "food.jsonl", "--against", "rest.jsonl"]).rows(), expected);
    let groups = keywords(&["--by", "section"]).rows();
    assert_eq!(without("section", groups.into_iter().filter(|row| row.text("section") == "food")), expected);
}

#[test]
fn very_many_groups_keep_only_the_rows_that_say_something() {
    let scratch = Scratch::new();
    let text = |n: usize| {
        format!("the w{} w{} {}", n % 3000, n % 2999, if n.is_multiple_of(1000) { "a" } else { "b" })
    };
    scratch.write_records("a.jsonl", (0..15_000).map(|n| json!({"group": n % 1000, "text": text(n)})));
    let groups = scratch.run(&["keywords", "a.jsonl", "--by", "group"]);
    let first = groups.says(&["to spare most of"]).rows().into_iter().filter(|row| row.text("group") == "0");
    let mut alone = scratch.run(&["keywords", "a.jsonl", "--target", "group=0"]).rows();
    alone.retain(|row| row.number("target_count") > 0.0 || row.text("term") == "b");
    assert_eq!(without("group", first), alone);
}

#[test]
fn by_with_a_target_compares_within_each_group() {
    let groups = keywords(&["--by", "section", "--target", "date<1994-10-14"]).rows();
    let alone = keywords(&["--where", "section=news", "--target", "date<1994-10-14"]).rows();
    assert_eq!(without("section", groups.into_iter().filter(|row| row.text("section") == "news")), alone);
}

#[test]
fn naming_terms_changes_no_value() {
    let all = keywords(&["--target", "section=food"]).rows();
    assert_eq!(keywords(&["--target", "section=food", "--top", "5"]).rows(), all[..5]);
    let named = keywords(&[
        "--target",
        "section=food",
        "--term",
        all[3].text("term"),
        "--term",
        "sea wall",
        "--term",
        "zyzzyva",
    ])
    .rows();
    assert_eq!(named[0], all[3]);
    assert!(named[1].text("term") == "sea wall" && named[1].number("q_value") >= named[1].number("p_value"));
    assert_eq!(
        ["target_count", "log_ratio", "p_value", "q_value"].map(|name| named[2].text(name)),
        ["0", "", "", ""]
    );
}

#[test]
fn sides_that_overlap_or_are_empty_are_refused() {
    keywords(&[]).fails(2, &["--target"]);
    keywords(&["--target", "section=food,news", "--reference", "section=news"])
        .fails(1, &["overlap in 21 documents"]);
    keywords(&["--target", "date>1995"]).fails(1, &["the target has no documents"]);
    keywords(&["--target", "date<1995"]).fails(1, &["the reference has no documents"]);
    keywords(&["--against", &example()]).fails(1, &["overlap"]);
    keywords(&["--target", "section=food", "--unit", "author"]).fails(1, &["Dot Ferreira", "on both"]);
    keywords(&["--target", "segment=1", "--segment", "100"]).fails(1, &["--unit id"]);
}

#[test]
fn few_units_give_no_confidence_however_they_are_cut() {
    let scratch = Scratch::new();
    let chapter = |book: usize| json!({"book": book, "side": book < 3, "text": text_with(if book < 3 { "yes" } else { "no" }, 20 + book, 400)});
    scratch.write_records("a.jsonl", (0..6).flat_map(|book| vec![chapter(book); 10]));
    let least_p = |run: &Run| run.rows()[0].number("p_value");
    assert!(least_p(&scratch.run(&["keywords", "a.jsonl", "--target", "side=true"])) < 1e-10);
    for cut in [&[][..], &["--segment", "50"]] {
        let books =
            scratch.run(&[&["keywords", "a.jsonl", "--target", "side=true", "--unit", "book"], cut].concat());
        // Three of six can be chosen in 20 ways, and the mirror image is as extreme.
        assert_eq!(least_p(books.says(&["too few units"])), 0.1);
    }
}

#[test]
fn one_text_against_one_says_what_the_result_describes() {
    let scratch = Scratch::new();
    scratch.write("a.txt", text_with("whale", 300, 10_000)).write("b.txt", text_with("whale", 10, 10_000));
    let run = scratch.run(&["keywords", "a.txt", "--against", "b.txt", "--term", "whale"]);
    let row = &run.says(&["these two texts"]).rows()[0];
    assert!(row.number("p_value") < 1e-4 && row.text("target_docs") == "1");
}

#[test]
fn documents_without_the_field_are_on_neither_side() {
    let scratch = Scratch::new();
    scratch.write("a.csv", "side,text\na,x\nb,x x\n,x x x x\n");
    let run = scratch.run(&["keywords", "a.csv", "--target", "side=a", "--term", "x"]);
    assert_eq!(run.says(&["1 document with no `side`"]).column("reference_count"), ["2"]);
}

#[test]
fn a_frequency_list_can_be_the_reference() {
    let scratch = Scratch::new();
    scratch.write_records("a.jsonl", (0..20).map(|n| json!({"text": text_with("whale", 10 + n % 3, 500)})));
    scratch.write("plain.txt", "x 98000\nShip 1500\nship 480\nwhale 19\nkrill 1\n");
    scratch.write("table.csv", "Word;Frequency\nx;98000\nship;1980\nwhale;19\nkrill;1\n");
    let run = scratch.run(&["keywords", "a.jsonl", "--against", "plain.txt"]);
    let rows = run.says(&["taken to differ as the target's do"]).rows();
    assert_eq!(scratch.run(&["keywords", "a.jsonl", "--against", "table.csv"]).rows(), rows);
    let row = |term| rows.iter().find(|row| row.text("term") == term).unwrap();
    assert!(row("whale").number("reference_per_million") == 190.0 && row("whale").number("q_value") < 0.001);
    assert_eq!(
        ["target_count", "reference_count", "reference_docs"].map(|name| row("ship").text(name)),
        ["0", "1980", ""]
    );
    assert!(
        !scratch
            .run(&["keywords", "a.jsonl", "--against", "plain.txt", "--stop", "table.csv", "--ngrams", "1-2"])
            .stdout
            .contains("ship")
    );
    scratch
        .run(&["keywords", "a.jsonl", "--against", "plain.txt", "--test", "welch"])
        .fails(2, &["frequency list"]);
}

#[test]
fn a_list_that_is_cut_short_makes_no_false_keywords() {
    let scratch = Scratch::new();
    scratch.run(&["burstiness", &example(), "--min-count", "10", "-o", "list.tsv"]).output();
    let rows = scratch.run(&["keywords", &example(), "--against", "list.tsv", "--test", "g2"]).rows();
    assert!(rows.len() > 500 && rows.iter().all(|row| row.number("g2") < 1e-6));
}

/// Twenty documents in which `whale` is common, and a list in which it is rare.
fn whales() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_records("a.jsonl", (0..20).map(|n| json!({"text": text_with("whale", 10 + n % 3, 500)})));
    scratch.write("list.txt", "x 98000\nship 1980\nwhale 19\nkrill 1\n");
    scratch
}

#[test]
fn a_list_is_known_by_its_shape() {
    let scratch = whales();
    let against = |name| scratch.run(&["keywords", "a.jsonl", "--against", name]);
    let expected = against("list.txt").rows();
    let entries = [("x", 98000), ("ship", 1980), ("whale", 19), ("krill", 1)];
    for (name, header, line) in [
        ("a.csv", "Item,Frequency\n", "W,C"),
        ("b.csv", "word,n\n", "W,C"),
        ("c.csv", "Word,FREQcount,CDcount\n", "W,C,1"),
        ("d.tsv", "no\tpos\tform\tpct\thits\n", "R\tN\tW\t0.5\tC"),
        ("e.txt", "", "R\tC\tW"),
        ("f.txt", "#Word Types: 4\n#Word Tokens: 100000\n#Search Hits: 0\n", "R\tC\tW"),
        ("g.txt", "form hits\n", "W C"),
    ] {
        let line = |(rank, (word, count)): (u32, (&str, u32))| {
            line.replace('R', &rank.to_string()).replace('C', &count.to_string()).replace('W', word) + "\n"
        };
        scratch.write(name, header.to_owned() + &String::from_iter((1..).zip(entries).map(line)));
        assert_eq!(against(name).rows(), expected, "{name}");
    }
    let piped =
        |option| scratch.run_with_input(&["keywords", "a.jsonl", option, "-"], &scratch.read("list.txt"));
    assert_eq!(piped("--frequencies").rows(), expected);
    piped("--against").fails(1, &["--frequencies"]);
    scratch
        .run(&["keywords", "a.jsonl", "--against", "a.csv", "--against", "b.csv"])
        .fails(1, &["--frequencies"]);
    scratch.write_records("words.jsonl", (0..20).map(|n| json!({"text": format!("w{n}")})));
    against("words.jsonl").fails(1, &["--frequencies"]);
    scratch.write("gap.tsv", "word\tcount\nfoo\t\nx\t9\nwhale\t1\n").write("other.txt", "der 90\nwal 1\n");
    against("gap.tsv").fails(1, &["no count on line 2"]);
    against("other.txt").fails(1, &["0.0 % of the target's words"]);
    scratch.write(
        "texts.csv",
        "year,speech\n1990,a whale of a time was had\n1994,x marks the spot on the map\n",
    );
    assert_eq!(against("texts.csv").rows()[0].text("reference_docs").len(), 1);
}

#[test]
fn a_corpus_against_its_own_list_differs_in_nothing() {
    let scratch = Scratch::new();
    for view in [&["--stop", "english"][..], &["--ngrams", "2"], &["--ngrams", "1-2"], &[]] {
        let list = scratch.run(&[&["freq", &example(), "--min-count", "1"], view].concat());
        let lines = |number: &dyn Fn(f64) -> f64| {
            let line = |row: &Row| format!("{}\t{}\n", row.text("term"), number(row.number("count")));
            String::from_iter(list.rows().iter().map(line))
        };
        scratch.write("full.tsv", list.output()).write("bare.tsv", lines(&|count| count));
        scratch.write("rates.tsv", lines(&|count| count / 4096.0));
        let tokens = (list.rows()[0].number("count") / list.rows()[0].number("per_million") * 1e6).round();
        let size = ["bare.tsv", "--list-tokens", &tokens.to_string()];
        for list in [&["full.tsv"][..], &["bare.tsv"], &["rates.tsv"], &size] {
            let rows = scratch.run(&[&["keywords", &example(), "--frequencies"], list, view].concat()).rows();
            let is_same = |row: &Row| {
                row.number("g2") < 1e-6 && row.number("reference_count") == row.number("target_count")
            };
            assert!(rows.len() > 50 && rows.iter().all(is_same), "{list:?} {view:?}");
        }
    }
}

#[test]
fn what_a_list_cannot_hold_is_not_taken_to_be_absent() {
    let scratch = whales();
    scratch.run(&["freq", &example(), "--stop", "english", "--min-count", "1", "-o", "stopped.tsv"]).output();
    for (corpus, list, term) in [
        ("a.jsonl", "list.txt", "x whale"),
        ("a.jsonl", "list.txt", "1987"),
        (&example(), "stopped.tsv", "the"),
    ] {
        let run = scratch.run(&["keywords", corpus, "--against", list, "--term", term]);
        let row = &run.says(&["1 term untested"]).rows()[0];
        assert_eq!(["reference_count", "log_ratio", "g2", "q_value"].map(|name| row.text(name)), [""; 4]);
    }
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn a_list_of_a_random_half_gives_no_keywords() {
    let mut documents = records(&corpus("reuters21578/reuters21578.jsonl.zst"));
    documents.shuffle(&mut stream(1, 0));
    let scratch = Scratch::new();
    scratch
        .write_records("a.jsonl", documents.split_off(documents.len() / 2))
        .write_records("b.jsonl", documents);
    scratch.run(&["freq", "b.jsonl", "--min-count", "1", "-o", "b.tsv"]).output();
    scratch.run(&["keywords", "a.jsonl", "--against", "b.tsv", "--top", "1"]).says(&["note: 0 of"]);
}

#[test]
fn one_text_against_a_list_is_cut_into_chunks_and_two_are_too_few() {
    let scratch = whales();
    scratch.write("a.txt", text_with("whale", 100, 10_000)).write("b.txt", text_with("ship", 200, 10_000));
    let one = scratch.run(&["keywords", "a.txt", "--against", "list.txt", "--term", "whale"]);
    let row = &one.says(&["describes this text"]).rows()[0];
    assert!(row.number("q_value") < 1e-6 && row.text("target_docs") == "1");
    scratch.run(&["keywords", "a.txt", "b.txt", "--against", "list.txt"]).says(&["too few documents"]);
}

#[test]
fn a_result_that_can_say_nothing_says_why() {
    let scratch = Scratch::new();
    scratch.write("a.txt", text_with("whale", 30, 1000)).write("b.txt", text_with("whale", 10, 1000));
    let pair =
        |options: &[&str]| scratch.run(&[&["keywords", "a.txt", "--against", "b.txt"], options].concat());
    for test in ["welch", "two-sample-bootstrap", "bootstrap", "mann-whitney"] {
        pair(&["--test", test]).fails(1, &["needs several documents"]);
    }
    pair(&["--min-count", "9999"]).says(&["--min-count"]);
    pair(&["--unit", "id"]).says(&["every p-value is 1"]);
    scratch.run(&["calibrate", "a.txt", "--segment", "100"]).fails(1, &["add --unit id"]);
}

#[test]
fn the_figure_names_the_sides() {
    let scratch = Scratch::new();
    scratch.run(&["keywords", &example(), "--target", "section=food", "--plot", "k.svg"]).output();
    assert!(String::from_utf8(scratch.read("k.svg")).unwrap().contains("section=food against the rest"));
}

#[test]
fn calibration_leaves_out_groups_that_cannot_be_split() {
    let scratch = Scratch::new();
    let document =
        |n: usize| json!({"who": if n == 0 { "lone" } else { "many" }, "text": text_with("a", n, 50)});
    scratch.write_records("a.jsonl", (0..9).map(document));
    let run = scratch.run(&["calibrate", "a.jsonl", "--by", "who", "--test", "g2", "--alpha", "0.05"]);
    assert_eq!(run.says(&["left out `lone`"]).column("who"), ["many"]);
}

#[test]
fn calibration_shows_g2_failing_where_the_default_holds() {
    let rows =
        run(&["calibrate", &example(), "--test", "g2,permutation", "--alpha", "0.05", "--min-count", "5"])
            .rows();
    let [default, g2] = [0, 1].map(|n| (rows[n].text("test"), rows[n].number("false_positive_rate")));
    assert!(default.0 == "permutation" && default.1 <= 0.05 && g2.0 == "g2" && g2.1 > 0.12, "{rows:?}");
}

#[test]
fn the_slides_binomial_thresholds_come_out() {
    let scratch = Scratch::new();
    scratch.write("1.txt", text_with("a", 2200, 50_000)).write("2.txt", text_with("for", 900, 50_000));
    let run = scratch.run(&[
        "threshold",
        "1.txt",
        "2.txt",
        "--length",
        "2000",
        "--alpha",
        "0.01",
        "--term",
        "a",
        "--term",
        "for",
    ]);
    let of_test = |test| {
        Vec::from_iter(
            run.rows()
                .iter()
                .filter(|row| row.text("test") == test)
                .map(|row| row.text("threshold").to_owned()),
        )
    };
    assert_eq!(of_test("binomial"), ["61", "29"]);
    assert_eq!(of_test("permutation"), ["", ""]);
    run.says(&["too few units"]);
}

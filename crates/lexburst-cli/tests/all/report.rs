//! `report`.

use serde_json::json;

use crate::support::{Scratch, corpus, example, records};

fn report(scratch: &Scratch, arguments: &[&str]) -> String {
    scratch.run(&[&["report", "-o", "report.html"], arguments].concat()).output();
    String::from_utf8(scratch.read("report.html")).unwrap()
}

#[test]
fn it_has_what_the_commands_find() {
    let (scratch, gazette) = (Scratch::new(), example());
    let page = report(&scratch, &[&gazette]);
    for term in scratch.run(&["burstiness", &gazette, "--top", "5"]).column("term") {
        assert!(page.contains(&format!("<bdi>{term}</bdi>")), "{term}");
        assert!(page.to_lowercase().contains(&format!("<mark>{term}</mark>")), "{term}");
    }
    let tokens = scratch.run(&["describe", &gazette]).rows()[0].number("tokens") as u64;
    assert!(page.contains(&format!("{},{:03}", tokens / 1000, tokens % 1000)));
    assert!(page.contains("Groups and their keywords") && !page.contains("Left out"));
    assert!(!page.contains("examples/"), "it names no folder of the sender's");
    assert!(!page.contains("<script") && !page.contains("src=") && !page.contains("href=\"http"));
    assert_eq!(page, report(&scratch, &[&gazette, "--threads", "1"]));
}

#[test]
fn it_names_no_folder_of_the_senders() {
    let scratch = Scratch::new();
    scratch.write("private/texts/a.jsonl", "{\"text\": \"sea\"}\n{\"text\": \"sea\"}\n{broken\n");
    scratch.write("private/dull.txt", "the\n");
    let page = report(&scratch, &["private/texts/", "--skip-bad", "--stop", "private/dull.txt"]);
    assert!(page.contains("a.jsonl, line 3") && page.contains("dull.txt"));
    assert!(!page.contains("private") && !page.contains("--dedupe"));
}

#[test]
fn markup_stays_text() {
    let scratch = Scratch::new();
    let marked = records(&example()).into_iter().map(|record| {
        let [id, text, section] = ["id", "text", "section"].map(|name| record[name].as_str().unwrap().to_owned());
        json!({"id": id + "<b>", "text": text.replace("the ", "<b>the "), "<b>kind": section + "<b>", "date": record["date"]})
    });
    scratch.write_records("a&b.jsonl", marked);
    let page = report(&scratch, &["a&b.jsonl", "--tokenizer", "whitespace", "--title", "</title><b>"]);
    assert!(
        page.contains("&lt;b&gt;the") && page.contains("&lt;b&gt;kind") && page.contains("a&amp;b.jsonl")
    );
    assert!(!page.contains("<b>"));
}

#[test]
fn any_corpus_gets_the_parts_that_suit_it() {
    let scratch = Scratch::new();
    for text in ["", "sea", "one text about the sea, the sea, the sea, the sea, the open sea"] {
        let page = report(scratch.write("a.txt", text), &["a.txt"]);
        assert!(page.contains("Left out: events need dates.") && !page.contains("NaN"));
        assert_eq!(page.contains("There is no word to show"), text.len() < 4);
    }
    scratch.run(&["report", "a.txt", "--by", "genre", "-o", "b.html"]).fails(1, &["genre"]);
    scratch
        .write("a.html", "<p>sea</p>")
        .run(&["report", "a.html", "-o", "a.html"])
        .fails(2, &["is an input"]);
    scratch.run(&["report", "a.txt", "-o", "a.pdf"]).fails(2, &[".html"]);
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn that_of_brown_is_small_enough_to_send() {
    let page = report(&Scratch::new(), &[&corpus("brown/brown.jsonl.zst")]);
    assert!(page.len() < 3_000_000 && page.contains("science_fiction"));
}

//! `annotate`, with the English models.

use std::collections::HashMap;

use serde_json::json;

use crate::support::{Run, Scratch, corpus, example, records, run};

pub fn measures(run: &Run) -> HashMap<String, f64> {
    run.rows().iter().map(|row| (row.text("measure").to_owned(), row.number("value"))).collect()
}

fn annotate(text: &str, options: &[&str]) -> Run {
    Scratch::new().write("a.txt", text).run(&[&["annotate", "a.txt"], options].concat())
}

#[test]
fn the_result_is_conllu() {
    let expected = "# newdoc id = a\n# newpar\n# sent_id = 1-1\n# text = Mary didn’t see the dogs.\n\
        1\tMary\tMary\tPROPN\tNNP\t_\t_\t_\t_\tChunk=B-NP|NER=B-PER|Part=HEAD|TokenRange=0:4\n\
        2\tdid\tdo\tAUX\tVBD\t_\t_\t_\t_\tChunk=B-VP|SpaceAfter=No|TokenRange=5:8\n\
        3\tn’t\tnot\tPART\tRB\t_\t_\t_\t_\tChunk=I-VP|TokenRange=8:11\n\
        4\tsee\tsee\tVERB\tVB\t_\t_\t_\t_\tChunk=I-VP|TokenRange=12:15\n\
        5\tthe\tthe\tDET\tDT\t_\t_\t_\t_\tChunk=B-NP|Part=DET|TokenRange=17:20\n\
        6\tdogs\tdog\tNOUN\tNNS\t_\t_\t_\t_\tChunk=I-NP|Part=HEAD|SpaceAfter=No|TokenRange=21:25\n\
        7\t.\t.\tPUNCT\t.\t_\t_\t_\t_\tTokenRange=25:26\n\n";
    assert_eq!(annotate("Mary didn’t see  the\ndogs.", &[]).output(), expected);
}

#[test]
fn every_list_points_into_the_original_text() {
    let scratch = Scratch::new();
    let mut documents = records(&example());
    documents.extend([
        json!({"id": "odd", "text": "“Café”\u{A0}à 👍 Zoë’s in Paris"}),
        json!({"id": "empty", "text": ""}),
    ]);
    let texts: HashMap<&str, Vec<char>> = documents
        .iter()
        .map(|record| (record["id"].as_str().unwrap(), record["text"].as_str().unwrap().chars().collect()))
        .collect();
    scratch.write_records("a.jsonl", documents.clone());
    let described = lexburst::Command::named("annotate").unwrap().about.columns;
    for list in ["tokens", "phrases", "entities"] {
        let rows = scratch.run(&["annotate", "a.jsonl", "--list", list]).rows();
        assert!(
            rows.len() > 50 && rows[0].0.keys().all(|name| described.iter().any(|(known, _)| known == name))
        );
        for row in rows {
            let written: String = texts[row.text("doc")]
                [row.number("start") as usize..row.number("end") as usize]
                .iter()
                .collect();
            assert_eq!(written.split_whitespace().collect::<Vec<_>>().join(" "), row.text("form"));
        }
    }
}

#[test]
fn threads_and_an_index_change_no_byte() {
    let scratch = Scratch::new();
    let mut documents = records(&example());
    let all: Vec<&str> = documents.iter().map(|record| record["text"].as_str().unwrap()).collect();
    documents.push(json!({"id": "long", "text": all.join("\n\n")}));
    scratch.write_records("a.jsonl", documents).run(&["index", "a.jsonl", "-o", "a.lxb"]).output();
    let one = scratch.run(&["annotate", "a.jsonl", "--threads", "1"]);
    assert!(one.output() == scratch.run(&["annotate", "a.lxb", "--threads", "3"]).output());
    let some = scratch.run(&["annotate", "a.lxb", "--where", "section=food"]);
    assert!((1..85).contains(&some.output().matches("# newdoc").count()));
}

#[test]
fn its_own_output_is_read_back_unchanged() {
    let scratch = Scratch::new();
    scratch.run(&["annotate", &example(), "-o", "a.conllu"]).output();
    let agreement = measures(&scratch.run(&["annotate", "a.conllu", "--evaluate"]));
    for measure in ["upos_accuracy", "lemma_accuracy", "chunk_f1", "entity_f1", "raw_token_f1"] {
        assert_eq!(agreement[measure], 1.0, "{measure}");
    }
}

#[test]
fn given_tokens_are_kept() {
    let scratch = Scratch::new();
    let line = |(at, form): (usize, &str)| format!("{}\t{form}\t_\t_\t_\t_\t_\t_\t_\t_\n", at + 1);
    scratch.write(
        "a.conllu",
        ["don't", "well-known", ".", "New York"].into_iter().enumerate().map(line).collect::<String>(),
    );
    scratch.write("b.txt", "I don't.");
    let both = scratch.run(&["annotate", "a.conllu", "b.txt", "--format", "tsv"]);
    assert_eq!(both.column("form"), ["don't", "well-known", ".", "New York", "I", "do", "n't", "."]);
    let lines = annotate("so-so . Yes\nno,", &["--tokenizer", "whitespace", "--list", "tokens"]);
    assert_eq!(
        (lines.column("form").join(" "), lines.column("sentence").concat()),
        ("so-so . Yes no,".into(), "1112".into())
    );
}

#[test]
fn measures_are_the_shares_that_can_be_counted_by_eye() {
    // One tag in four is not the tagger's, and one name in two is not of the model's kind.
    let run = annotate("Mary PROPN B-PER\nlives VERB O\nin NOUN O\nLondon PROPN B-CITY\n", &["--evaluate"]);
    let found = measures(run.says(&["CITY", "--relabel"]));
    assert_eq!((found["upos_accuracy"], found["entity_f1"]), (0.75, 0.5));
}

#[test]
fn layers_can_be_left_out_and_idle_options_are_refused() {
    let tags = annotate("Mary ran.", &["--layers", "tags", "--format", "tsv"]);
    assert_eq!(tags.output().lines().next(), Some("doc\tsentence\ttoken\tstart\tend\tform\tupos\txpos"));
    annotate("a", &["--columns", "form"]).fails(2, &["--evaluate"]);
    annotate("a", &["--list", "phrases", "--layers", "tags"]).fails(2, &["--layers"]);
    annotate("a", &["--tokenizer", "letters"]).fails(2, &["whitespace"]);
    annotate("a", &["--tagger", "a.txt"]).fails(1, &["a.txt", "not a model"]);
    annotate("Plain text is not\nannotated.", &["--evaluate"]).fails(1, &["a.txt", "line 2"]);
    annotate(&"Kissa istuu matolla ja koira haukkuu. ".repeat(9), &[]).says(&["train tagger"]);
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn the_english_models_are_accurate_on_unseen_text() {
    let tags = measures(&run(&["annotate", &corpus("ud-ewt/en_ewt-ud-test.conllu.gz"), "--evaluate"]));
    assert!(tags["upos_accuracy"] >= 0.95 && tags["raw_upos_f1"] >= 0.935, "{tags:?}");
    assert!(tags["lemma_accuracy"] >= 0.96 && tags["raw_lemma_f1"] >= 0.96, "{tags:?}");
    let names = measures(&run(&["annotate", &corpus("ner/uner-ewt/en_ewt-ud-test.iob2.gz"), "--evaluate"]));
    assert!(names["entity_f1"] >= 0.64, "{names:?}");
}

#[test]
fn a_long_text_is_written_in_parts_that_join_up() {
    const STORIES: usize = 20_000;
    let story = "Mary Gates sold the café. Gates left.\n\n";
    let scratch = Scratch::new();
    scratch.write_records(
        "a.jsonl",
        ["A cat.", &story.repeat(STORIES), "A dog."].map(|text| serde_json::json!({"text": text})),
    );
    let run = |options: &[&str]| scratch.run(&[&["annotate", "a.jsonl"], options].concat());

    let names = run(&["--list", "entities"]).rows();
    assert_eq!(names.len(), 2 * STORIES);
    let (last, start) = (&names[names.len() - 1], story.chars().count() * (STORIES - 1) + 26);
    assert_eq!((last.text("form"), last.text("kind")), ("Gates", "PER"));
    assert_eq!((last.number("sentence"), last.number("start")), (2.0 * STORIES as f64, start as f64));

    let conllu = run(&["--layers", "tags"]);
    let count = |line| conllu.output().matches(line).count();
    assert_eq!(
        [count("# newdoc"), count("# newpar"), count("# sent_id = 2-")],
        [3, STORIES + 2, 2 * STORIES]
    );
    for threads in ["1", "3"] {
        run(&["--layers", "tags", "--threads", threads, "-o", &format!("{threads}.parquet")]).output();
    }
    assert!(scratch.read("1.parquet") == scratch.read("3.parquet"));
    let rows = scratch.run(&["describe", "1.parquet", "--text-field", "form"]).rows();
    assert_eq!(rows[0].number("documents"), (9 * STORIES + 6) as f64);
}

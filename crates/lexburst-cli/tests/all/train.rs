//! `train`, and `annotate` with the user's own models.

use crate::annotate::measures;
use crate::support::{Scratch, corpus, in_repository};

const COLUMNS: [&str; 2] = ["--columns", "form,lemma,upos,chunk,entity"];

fn data(name: &str) -> String {
    in_repository(&format!("crates/lexburst-annotate/tests/data/{name}"))
}

/// Checks models of the Esperanto examples on a sentence whose verb, adjective and noun they have not seen.
fn check_esperanto(scratch: &Scratch, [tagger, chunker, entities]: [&str; 3]) {
    scratch.write("new.txt", "Maria legas la longajn leterojn en Oslo.");
    let models = ["--tagger", tagger, "--chunker", chunker, "--entities", entities];
    let run = scratch.run(&[&["annotate", "new.txt", "--list", "tokens"], &models[..]].concat());
    let column = |name| run.column(name).join(" ");
    assert_eq!(column("upos"), "PROPN VERB DET ADJ NOUN ADP PROPN PUNCT");
    assert_eq!(column("lemma"), "Maria legi la longa letero en Oslo .");
    assert_eq!(column("chunk"), "B-NP B-VP B-NP I-NP I-NP B-PP B-NP ");
    assert_eq!(column("entity"), "B-PER      B-LOC ");
}

#[test]
fn another_language_is_learnt_the_same_on_any_number_of_threads() {
    let (scratch, examples) = (Scratch::new(), data("esperanto.txt"));
    for task in ["tagger", "chunker", "entities"] {
        for (threads, model) in [("1", task), ("3", "again")] {
            let run = scratch.run(
                &[&["train", task, &examples, "--threads", threads, "-o", model], &COLUMNS[..]].concat(),
            );
            run.says(&["24 sentences"]).output();
        }
        assert!(scratch.read(task) == scratch.read("again"), "{task}");
    }
    check_esperanto(&scratch, ["tagger", "chunker", "entities"]);
}

#[test]
fn models_of_the_first_format_still_work() {
    let models = ["tagger", "chunker", "entities"].map(|task| data(&format!("{task}-1.model")));
    check_esperanto(&Scratch::new(), models.each_ref().map(String::as_str));
}

#[test]
fn kinds_can_be_renamed_and_dropped() {
    let scratch = Scratch::new();
    let train = |pairs| {
        scratch.run(
            &[&["train", "entities", &data("esperanto.txt"), "--relabel", pairs, "-o", "m"], &COLUMNS[..]]
                .concat(),
        )
    };
    train("PER=person,LOC=").says(&["entities (person)"]).output();
    train("ORG=").fails(1, &["ORG"]);
    train("PER").fails(2, &["OLD=NEW"]);
}

#[test]
fn what_cannot_be_learnt_or_used_is_explained() {
    let scratch = Scratch::new();
    scratch.write("tags.txt", "cats NNS\nsleep VBP\n").write("empty.txt", "\n");
    scratch.write("many.txt", (0..500).map(|n| format!("w t{n}\n")).collect::<String>());
    let train = |task, file| scratch.run(&["train", task, file, "-o", "m"]);
    train("entities", "tags.txt").fails(1, &["tags.txt", "no entities", "--columns"]);
    train("tagger", "empty.txt").fails(1, &["empty.txt", "no tokens"]);
    train("tagger", "many.txt").fails(1, &["500 different labels"]);
    train("tagger", "tags.txt").output();
    let annotate = |options: &[&str]| scratch.run(&[&["annotate", "tags.txt"], options].concat());
    annotate(&["--chunker", "m"]).fails(1, &["kind `tagger`", "train chunker"]);
    annotate(&["--tagger", "m", "--chunker", &data("chunker-1.model")]).fails(1, &["upos"]);
    annotate(&["--layers", "tags", "--chunker", &data("chunker-1.model")]).fails(2, &["--chunker"]);
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn chunks_are_learnt_as_well_as_by_the_winner_of_the_shared_task() {
    let scratch = Scratch::new();
    scratch.run(&["train", "chunker", &corpus("conll2000/train.txt.gz"), "-o", "m"]).output();
    let found = measures(&scratch.run(&[
        "annotate",
        &corpus("conll2000/test.txt.gz"),
        "--chunker",
        "m",
        "--evaluate",
    ]));
    assert!(found["chunk_f1"] >= 0.935, "{found:?}");
}

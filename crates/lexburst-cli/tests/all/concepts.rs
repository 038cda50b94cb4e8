//! `--annotate`: layers on the index's own tokens, and phrases and names as terms.

use crate::support::{Run, Scratch, example, in_repository};

const TEXT: &str = "Mary Smith didn't sell the old houses. She runs a small company in London. Smith said that \
    the old houses need a long run of luck, and sent an e-mail. Mrs. Smith agreed with Smith.";

fn annotated() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.txt", TEXT).write("b.txt", "It was raining.");
    scratch.run(&["index", "a.txt", "b.txt", "--annotate", "-o", "a.lxb"]).output();
    scratch
}

fn count(run: &Run, term: &str) -> f64 {
    run.rows().iter().find(|row| row.text("term") == term).map_or(0.0, |row| row.number("count"))
}

#[test]
fn annotation_moves_no_position() {
    let scratch = Scratch::new();
    scratch.run(&["index", &example(), "--annotate", "-o", "a.lxb"]).output();
    for command in [&["burstiness"][..], &["kwic", "--query", "sea*"]] {
        let [plain, annotated] =
            [&example(), "a.lxb"].map(|corpus| scratch.run(&[command, &[corpus]].concat()));
        assert_eq!(plain.output(), annotated.output());
    }
    let tags = scratch.run(&["freq", "a.lxb", "--layer", "upos", "--min-count", "1"]);
    let tagged: f64 = tags.rows().iter().map(|row| row.number("count")).sum();
    assert_eq!(tagged, scratch.run(&["describe", "a.lxb"]).rows()[0].number("tokens"));
}

#[test]
fn lemmas_and_tags_work_in_views_and_queries() {
    let scratch = annotated();
    let lemmas = scratch.run(&["freq", "a.lxb", "--layer", "lemma"]);
    assert_eq!(
        ["run", "house", "do", "mail", "e-mail"].map(|term| count(&lemmas, term)),
        [2.0, 2.0, 1.0, 1.0, 0.0]
    );
    assert_eq!(scratch.run(&["kwic", "a.lxb", "--query", "run*/VERB"]).column("match"), ["runs"]);
    assert_eq!(scratch.run(&["kwic", "a.lxb", "--query", "*/AUX sell"]).column("match"), ["didn't sell"]);
    let nouns = scratch.run(&["freq", "a.txt", "--annotate", "--pos", "NOUN"]);
    assert_eq!(["run", "runs", "houses"].map(|term| count(&nouns, term)), [1.0, 0.0, 2.0]);
    scratch.run(&["freq", "a.txt", "--pos", "NOUN"]).fails(1, &["--annotate"]);
}

#[test]
fn a_surname_counts_as_the_full_name() {
    let scratch = annotated();
    let names = scratch.run(&["freq", "a.lxb", "--layer", "entity"]);
    assert_eq!(
        ["mary smith", "mrs. smith", "london", "smith"].map(|term| count(&names, term)),
        [3.0, 1.0, 1.0, 0.0]
    );
    assert_eq!(names.stderr, "", "a document with no name is still annotated");
    assert_eq!(
        scratch.run(&["freq", "a.lxb", "--layer", "entity", "--pos", "LOC"]).column("term"),
        ["london"]
    );
    let lines = scratch.run(&["kwic", "a.lxb", "--layer", "entity", "--query", "Mary Smith"]);
    assert_eq!(lines.column("match"), ["Mary Smith", "Smith", "Smith"]);
    let fit = scratch.run(&["burstiness", "a.lxb", "--layer", "entity", "--term", "Mary Smith"]);
    assert_eq!(count(&fit, "mary smith"), 3.0);
}

#[test]
fn noun_phrases_are_terms() {
    let scratch = annotated();
    let phrases = scratch.run(&["freq", "a.lxb", "--layer", "phrase"]);
    assert_eq!(["old houses", "small company", "she"].map(|term| count(&phrases, term)), [2.0, 1.0, 0.0]);
    let lines = scratch.run(&["kwic", "a.lxb", "--layer", "phrase", "--query", "*houses"]);
    assert_eq!(lines.column("match"), ["old houses", "old houses"]);
    scratch.run(&["freq", "a.lxb", "--layer", "phrase", "--ngrams", "2"]).fails(2, &["--ngrams"]);
}

#[test]
fn given_layers_are_kept_and_others_added() {
    let scratch = Scratch::new();
    let line = |(number, word): (usize, &str)| format!("{}\t{word}\t_\tX\t_\t_\t_\t_\t_\t_\n", number + 1);
    scratch
        .write("a.conllu", ["The", "dogs", "barked"].into_iter().enumerate().map(line).collect::<String>());
    assert_eq!(scratch.run(&["freq", "a.conllu", "--annotate", "--layer", "upos"]).column("term"), ["x"]);
    assert_eq!(
        scratch.run(&["freq", "a.conllu", "--annotate", "--layer", "lemma"]).column("term"),
        ["bark", "dog", "the"]
    );
}

#[test]
fn another_language_is_noticed() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "Kissa istuu matolla ja katselee ikkunasta ulos. ".repeat(5));
    scratch.run(&["freq", "a.txt", "--annotate"]).says(&["cannot be trusted", "--annotate-with"]);
}

#[test]
fn files_give_the_phrases_and_names_that_their_index_gives() {
    let scratch = annotated();
    for layer in ["phrase", "entity"] {
        for command in ["freq", "burstiness", "describe", "vectors"] {
            let direct = scratch.run(&[command, "a.txt", "b.txt", "--annotate", "--layer", layer]);
            assert_eq!(direct.output(), scratch.run(&[command, "a.lxb", "--layer", layer]).output());
        }
    }
}

#[test]
fn the_last_word_of_a_phrase_is_stemmed() {
    let phrases = annotated().run(&["freq", "a.lxb", "--layer", "phrase", "--stem", "kstem"]);
    assert_eq!(count(&phrases, "old house"), 2.0);
}

#[test]
fn adding_plain_documents_to_annotated_ones_is_noted() {
    let scratch = annotated();
    scratch.write("c.txt", "It snowed.").write("d.txt", "It froze.");
    assert!(
        !scratch.run(&["index", "c.txt", "--annotate", "--add", "-o", "a.lxb"]).stderr.contains("only some")
    );
    scratch.run(&["index", "d.txt", "--add", "-o", "a.lxb"]).says(&["only some", "--annotate"]);
}

#[test]
fn a_model_that_would_be_misused_or_unused_is_refused() {
    let (scratch, tagger) =
        (annotated(), in_repository("crates/lexburst-annotate/tests/data/tagger-1.model"));
    scratch.run(&["freq", "a.txt", "--annotate", "--annotate-with", &tagger]).fails(1, &["reads xpos tags"]);
    scratch.run(&["annotate", "a.txt", "--annotate-with", &tagger]).fails(2, &["--tagger"]);
}

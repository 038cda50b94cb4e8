//! Senses, learnt from examples and chosen from WordNet.

use crate::support::{Run, Scratch, corpus, in_repository};

const TEXTS: &str = "id,text\na,She paid her salary into the bank and took a loan.\n\
    b,They sat on the grassy bank of the river and watched the water flow past the slope.\n";

fn senses_of_bank(run: &Run) -> Vec<String> {
    run.rows()
        .iter()
        .filter(|row| row.text("form") == "bank")
        .map(|row| row.text("sense").to_owned())
        .collect()
}

fn examples() -> String {
    let money = ["a loan from the bank today", "paid cash into the bank", "the bank holds her salary"];
    let shore = ["the bank of the river", "water ran over the grassy bank", "fish by the bank of a stream"];
    let sentence = |text: &str, sense: &str| {
        let line = |word| format!("{word}\t{}\n", if word == "bank" { sense } else { "O" });
        format!("-DOCSTART-\n\n{}\n", String::from_iter(text.split(' ').map(line)))
    };
    money.map(|text| sentence(text, "money")).concat() + &shore.map(|text| sentence(text, "shore")).concat()
}

#[test]
fn learnt_senses_apply_to_raw_text() {
    let scratch = Scratch::new();
    scratch.write("bank.tsv", examples()).write("new.csv", TEXTS);
    scratch.run(&["train", "senses", "bank.tsv", "-o", "bank.model"]).says(&["1 word from 6 examples"]);
    for model in ["bank.model", &in_repository("crates/lexburst-cli/tests/data/senses-1.model")] {
        let run = scratch.run(&["annotate", "new.csv", "--senses", model, "--format", "tsv"]);
        assert_eq!(senses_of_bank(&run), ["money", "shore"]);
    }
    // What `annotate` writes can be corrected and learnt from.
    scratch.run(&["annotate", "new.csv", "--senses", "bank.model", "-o", "new.conllu"]).output();
    scratch.run(&["train", "senses", "new.conllu", "-o", "again.model"]).says(&["1 word from 2 examples"]);
    scratch
        .write("none.tsv", "a\tO\n")
        .run(&["train", "senses", "none.tsv", "-o", "x.model"])
        .fails(1, &["no word"]);
    for (prose, cause) in
        [("She went to the bank.\n", "plain text"), (TEXTS, "line 3: 11 columns were expected")]
    {
        scratch
            .write("prose.txt", prose)
            .run(&["train", "senses", "prose.txt", "-o", "x.model"])
            .fails(1, &[cause]);
    }
}

#[test]
fn wordnet_senses_follow_the_context() {
    let scratch = Scratch::new();
    let line = |offset, words, gloss| format!("0000000{offset} 17 n 01 {words} 0 000 | {gloss}\n");
    let filler = "some other quite unrelated things ".repeat(300);
    let data = [
        (1, "bank", "a business that makes loans and takes in a salary"),
        (2, "bank", "the slope beside a river or other water"),
        (3, "thing", &filler),
    ];
    std::fs::create_dir(scratch.path("net")).unwrap();
    for part in ["verb", "adj", "adv"] {
        scratch
            .write(&format!("net/index.{part}"), "  1 licence\n")
            .write(&format!("net/data.{part}"), "  1 licence\n");
    }
    scratch
        .write("net/index.noun", "bank n 2 0 2 1 00000001 00000002\n")
        .write("net/cntlist.rev", "bank%1:14:00:: 1 5\n");
    scratch.write("net/data.noun", data.map(|(offset, words, gloss)| line(offset, words, gloss)).concat());
    let run =
        scratch.write("new.csv", TEXTS).run(&["annotate", "new.csv", "--wordnet", "net", "--format", "tsv"]);
    assert_eq!(senses_of_bank(&run), ["bank.n.01", "bank.n.02"]);
    scratch
        .write("net/index.noun", "bank n 9\n")
        .run(&["annotate", "new.csv", "--wordnet", "net"])
        .fails(1, &["line 1 of index.noun"]);
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn senseval_by_cross_validation() {
    let rows =
        Scratch::new().run(&["train", "senses", &corpus("senseval/interest.pos.gz"), "--evaluate"]).rows();
    let value = |measure| rows.iter().find(|row| row.text("measure") == measure).unwrap().number("value");
    assert_eq!(value("examples"), 2368.0);
    assert!((value("commonest_sense") - 0.529).abs() < 0.001);
    assert!(value("accuracy") >= 0.93, "{}", value("accuracy"));
}

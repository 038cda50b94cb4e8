//! What holds for every analysis, tested from their list.

use std::collections::HashMap;

use lexburst::About;
use lexburst::analyses::COMMANDS;
use serde_json::json;

use crate::support::{Run, Scratch, example, in_repository, records};

/// The analyses of a view. Those that read their own files take other input, and have their own tests.
fn analyses() -> impl Iterator<Item = &'static About> {
    COMMANDS.iter().filter(|command| command.has_view).map(|command| &command.about)
}

/// The least that an analysis must be told, on a corpus with the example's fields.
pub fn required(about: &About) -> Vec<String> {
    let all = std::fs::read_to_string(in_repository("tests/required.json")).unwrap();
    let mut all: HashMap<String, Vec<String>> = serde_json::from_str(&all).unwrap();
    let located = |word: String| if word.starts_with("examples/") { in_repository(&word) } else { word };
    all.remove(about.name).into_iter().flatten().map(located).collect()
}

/// The example with something for every command to find: a post, and other cases and forms of *sea*.
fn sample() -> Vec<serde_json::Value> {
    let mut all = records(&example());
    for (number, record) in all.iter_mut().enumerate() {
        let text = record["text"].as_str().unwrap().to_owned();
        if number % 5 == 0 {
            record["text"] = json!(text + " Norvex Corp chairman Jane Roe knows the seas. Sea Gulls do too.");
        }
    }
    all
}

fn run(scratch: &Scratch, about: &About, corpus: &[&str], options: &[&str]) -> Run {
    let required = required(about);
    scratch
        .run(&[&[about.name], corpus, &Vec::from_iter(required.iter().map(String::as_str)), options].concat())
}

#[test]
fn help_names_every_column_in_order() {
    for about in analyses() {
        let run = run(&Scratch::new(), about, &[&example()], &[]);
        let mut described = about.columns.iter().map(|(name, _)| *name);
        let header = run.output().lines().next().unwrap();
        assert!(
            header.split('\t').all(|name| described.any(|known| known == name)),
            "{}: {header}",
            about.name
        );
        assert!(
            about.minor_columns.iter().all(|minor| about.columns.iter().any(|(name, _)| name == minor)),
            "{}",
            about.name
        );
    }
}

#[test]
fn threads_and_shards_change_no_byte() {
    let scratch = Scratch::new();
    // Enough copies for the work to be shared between threads.
    let all: Vec<_> = sample().into_iter().cycle().take(85 * 14).collect();
    scratch.write_records("all.jsonl", all.clone());
    scratch.write_records("a.jsonl", all[..500].to_vec()).write_records("b.jsonl", all[500..].to_vec());
    for (text, index, shards) in [("a.jsonl", "a.lxb", "3 shards"), ("b.jsonl", "b.lxb", "4 shards")] {
        scratch.run(&["index", text, "-o", index, "--shard-size", "250K"]).says(&[shards]).output();
    }
    for about in analyses() {
        let few: &[&str] = if about.name == "calibrate" { &["--min-count", "1000"] } else { &[] };
        let one = run(&scratch, about, &["all.jsonl"], &[few, &["--threads", "1"]].concat());
        let several = run(&scratch, about, &["a.lxb", "b.lxb"], &[few, &["--threads", "3"]].concat());
        assert!(one.output().lines().count() > 1 && one.output() == several.output(), "{}", about.name);
    }
}

#[test]
fn a_saved_index_and_its_files_agree() {
    let scratch = Scratch::new();
    scratch.run(&["index", &example(), "-o", "a.lxb"]).output();
    for about in analyses() {
        for options in [
            &["--segment", "paragraph", "--keep-case"][..],
            &["--stem", "english", "--stop", "english", "--ngrams", "1-2"],
        ] {
            let [saved, on_the_fly] =
                ["a.lxb", &example()].map(|corpus| run(&scratch, about, &[corpus], options));
            assert!(
                saved.status == on_the_fly.status && saved.stdout == on_the_fly.stdout,
                "{} {options:?}",
                about.name
            );
            assert!(saved.status != Some(1), "{} {options:?}: {}", about.name, saved.stderr);
        }
    }
}

#[test]
fn the_smallest_corpora_get_an_answer_or_an_error_and_can_be_drawn() {
    let scratch = Scratch::new();
    for texts in [
        &[][..],
        &[""],
        &["", ""],
        &["sea"],
        &["sea", ""],
        &["sea", "sea"],
        &[&*"sea ".repeat(99), &*"sea ".repeat(50), "sea"],
    ] {
        let sections = ["food", "news"].iter().cycle();
        let records = texts
            .iter()
            .zip(sections)
            .zip(2000..)
            .map(|((text, section), year)| json!({"text": text, "section": section, "date": year}));
        scratch.write_records("a.jsonl", records);
        for about in analyses() {
            let run = run(
                &scratch,
                about,
                &["a.jsonl"],
                if about.figure.is_some() { &["--plot", "a.svg"] } else { &[] },
            );
            let answered = run.status == Some(0)
                && !run.stdout.contains("NaN")
                && !run.stdout.replace("inflated", "").contains("inf");
            assert!(
                answered || (run.status == Some(1) && run.stderr.contains("error: ")),
                "{} {texts:?}: {run:?}",
                about.name
            );
        }
    }
}

//! Every option of the view changes every command's result, or is refused. Both come from their lists.

use clap::Args;
use lexburst::analyses::COMMANDS;
use lexburst::options::ViewOptions;

use crate::every_command::{run, sample};
use crate::support::Scratch;

/// A value that should matter, for each option.
fn value(command: &str, option: &str) -> Option<&'static str> {
    Some(match option {
        "where" => "date>=1994-09-30",
        "segment" => "40",
        "unit" => "pair",
        "keep-case" => return None,
        "stem" if command == "search" => "none",
        "stem" => "english",
        "map" => "map.tsv",
        "stop" => "stop.txt",
        "terms" => "terms.txt",
        "ngrams" => "2",
        "layer" => "phrase",
        "pos" => "VERB",
        "term-field" => "words",
        _ => panic!("this test needs a value for --{option}"),
    })
}

/// Where the right answer is the same with the option as without.
fn has_no_bearing(command: &str, option: &str) -> bool {
    match (command, option) {
        // Segments stay with their document, which is the unit.
        ("calibrate" | "threshold" | "similarity", "segment") => true,
        // A named term is fitted whatever other terms there are.
        ("posterior", "stop" | "terms" | "ngrams") => true,
        // A query finds stopped words too, and a note says so.
        ("kwic", "stop") => true,
        // The commonest few words have no endings, and a pattern fits words as they are written.
        ("threshold" | "kwic", "stem") => true,
        _ => false,
    }
}

#[test]
fn an_option_applies_or_is_refused() {
    let scratch = Scratch::new();
    scratch
        .write_records("a.jsonl", sample())
        .run(&["index", "a.jsonl", "--annotate", "-o", "a.lxb"])
        .output();
    scratch.write("map.tsv", "variant\tterm\nsea wall\tseawall\ngull\tbird\nthe\ta\nand\ta\ncannery\tquay\n");
    scratch
        .write("stop.txt", "the\nwall\nof\ncannery\ndouble\nseason\n")
        .write("terms.txt", "the\nsea\nsea wall\nof\ngulls\nsaid\n");
    let view = ViewOptions::augment_args(clap::Command::new("view"));
    // The sample's dates leave no doubt of their order.
    let options =
        view.get_arguments().filter_map(|option| option.get_long()).filter(|&name| name != "date-order");
    let options = Vec::from_iter(options);
    let mut ignored = Vec::new();
    for about in COMMANDS.iter().filter(|command| command.has_view).map(|command| &command.about) {
        let plain = run(&scratch, about, &["a.lxb"], &[]);
        for &option in options.iter().filter(|option| !has_no_bearing(about.name, option)) {
            let flag = format!("--{option}");
            let with = run(
                &scratch,
                about,
                &["a.lxb"],
                &Vec::from_iter([flag.as_str()].into_iter().chain(value(about.name, option))),
            );
            match with.status {
                Some(0) if with.stdout == plain.output() => ignored.push((about.name, option)),
                Some(0) => {}
                status => {
                    assert!(matches!(status, Some(1 | 2)) && with.stderr.contains("error: "), "{with:?}")
                }
            }
        }
    }
    assert_eq!(ignored, []);
}

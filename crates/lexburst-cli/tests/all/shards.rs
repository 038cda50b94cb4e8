//! Indexes of several shards: making them, adding to them, and runs that fail or meet.

use std::time::{Duration, Instant};

use rand::RngExt;
use serde_json::{Value, json};

use crate::support::{Scratch, example, in_repository, records};

fn names_in(scratch: &Scratch, folder: &str) -> Vec<String> {
    let entries = scratch.path(folder).read_dir().unwrap();
    let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

fn hidden_in(scratch: &Scratch) -> Vec<String> {
    names_in(scratch, "").into_iter().filter(|name| name.starts_with('.')).collect()
}

/// Every token of a corpus, with its document's id and its place.
fn contents(scratch: &Scratch, corpus: &[&str]) -> String {
    scratch.run(&[&["kwic", "--query", "*", "--window", "1"], corpus].concat()).output().to_owned()
}

/// Documents of ten bytes each.
fn numbered(numbers: std::ops::Range<u32>) -> Vec<Value> {
    numbers.map(|n| json!({"id": format!("d{n}"), "text": format!("word w{n:04}")})).collect()
}

const IN_TENS: [&str; 6] = ["index", "a.jsonl", "-o", "a.lxb", "--shard-size", "100B"];

/// Leaves the shards of a run that stopped at a broken record after 30 documents.
fn unfinished() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_records("a.jsonl", numbered(0..30));
    // Far enough on for the documents before it to be in shards by the time it is read.
    let long = |word| json!({"text": format!("{word:1000}").repeat(1100)});
    scratch
        .write_records("b.jsonl", ('a'..='h').map(long))
        .write("c.jsonl", "{\"text\": \"sound\"}\n{broken\n");
    let run = scratch.run(&[&IN_TENS[..], &["b.jsonl", "c.jsonl", "--threads", "1"]].concat());
    run.fails(1, &["c.jsonl", "finished shards are kept"]);
    assert!(!scratch.path("a.lxb").exists());
    scratch
}

#[test]
fn generated_ids_repeats_and_notes_are_those_of_one_file() {
    let scratch = Scratch::new();
    let record = |n: u32| json!({"text": format!("text {}", n % 40), format!("field{}", n / 25): n});
    scratch.write_records("a.jsonl", (0..60).map(record));
    for (dedupe, note) in
        [(&[][..], "kept 20 documents with the same text"), (&["--dedupe", "text"], "left out 20")]
    {
        scratch.run(&[&["index", "a.jsonl", "-o", "one.lxb"], dedupe].concat()).says(&[note]).output();
        scratch.run(&[&IN_TENS, dedupe].concat()).says(&[note, "a folder of"]).output();
        assert!(scratch.path("one.lxb").is_file());
        let show = |index| scratch.run(&["kwic", index, "--query", "*", "--show", "field0,field1"]);
        assert_eq!(show("a.lxb"), show("one.lxb"));
        assert!(show("a.lxb").rows().len() >= 80);
    }
    scratch.run(&["freq", "a.lxb", "one.lxb"]).says(&["40 documents with the same id"]).output();
}

#[test]
fn a_large_vocabulary_ends_shards_in_the_same_places_on_any_number_of_threads() {
    let scratch = Scratch::new();
    let text = |n: u32| String::from_iter((0..1000).map(|word| format!("the w{} ", 1000 * n + word)));
    scratch.write_records("a.jsonl", (0..450).map(|n| json!({"text": text(n)})));
    for threads in ["1", "3"] {
        scratch.run(&["index", "a.jsonl", "-o", threads, "--memory", "30M", "--threads", threads]).output();
    }
    assert!(names_in(&scratch, "1").len() > 2 && names_in(&scratch, "1") == names_in(&scratch, "3"));
    let expected = scratch.run(&["describe", "a.jsonl"]);
    assert_eq!(expected.column("types"), ["450001"]);
    assert_eq!(scratch.run(&["describe", "1"]), expected);
    assert_eq!(scratch.run(&["describe", "a.jsonl", "--memory", "30M"]), expected);
}

#[test]
fn a_rerun_takes_up_finished_shards() {
    let scratch = unfinished();
    let run = scratch.run(&[&IN_TENS[..], &["b.jsonl", "c.jsonl", "--skip-bad"]].concat());
    run.says(&["took up", "1 broken record", "39 documents"]).output();
    let list = |corpus: &[&str]| scratch.run(&[&["freq"], corpus].concat()).output().to_owned();
    assert!(list(&["a.lxb"]) == list(&["a.jsonl", "b.jsonl", "c.jsonl", "--skip-bad"]));
    assert!(hidden_in(&scratch).is_empty());
}

#[test]
fn a_rerun_notices_other_documents_and_options() {
    let mut changed = numbered(0..30);
    changed[15]["genre"] = json!("new");
    for (documents, options, note) in [
        (changed, &[][..], "took up 1 shard"),
        (numbered(0..25), &[], "took up 2 shards"),
        (numbered(0..30), &["--id-field", "text"], "have changed"),
        (numbered(0..30), &["--annotate"], "have changed"),
        (numbered(0..30), &["--tokenizer", "letters"], "indexed 30"),
    ] {
        let scratch = unfinished();
        scratch.write_records("a.jsonl", documents).run(&[&IN_TENS, options].concat()).says(&[note]).output();
        let resumed = names_in(&scratch, "a.lxb");
        assert!(hidden_in(&scratch).is_empty());
        assert!(!scratch.run(&[&IN_TENS, options].concat()).stderr.contains("took up"));
        assert_eq!(names_in(&scratch, "a.lxb"), resumed, "shards are named by their contents");
    }
}

#[test]
fn added_documents_follow_the_old_whose_shards_stay_as_they_are() {
    let scratch = Scratch::new();
    let all = records(&example());
    for (name, part) in [("a.jsonl", &all[..30]), ("b.jsonl", &all[20..50]), ("c.jsonl", &all[40..])] {
        scratch.write_records(name, part.to_vec());
    }
    scratch.run(&["index", "b.jsonl", "-o", "a.lxb", "--add"]).fails(1, &["cannot open a.lxb"]);
    scratch.run(&["index", "a.jsonl", "-o", "a.lxb", "--tokenizer", "letters"]).output();
    let first = scratch.read("a.lxb");
    let add = |more: &[&str]| scratch.run(&[&["index", "-o", "a.lxb", "--add"], more].concat());
    add(&["b.jsonl", "--tokenizer", "words"]).fails(1, &["--tokenizer letters"]);
    add(&["b.jsonl", "--dedupe", "id"]).says(&["left out 10 repeated", "added 20", "now 50"]).output();
    add(&["c.jsonl", "--dedupe", "text", "--shard-size", "9K"])
        .says(&["left out 10 repeated", "now 85"])
        .output();
    add(&["a.jsonl", "--dedupe", "text"]).says(&["no document to add", "now 85"]).output();
    assert!(contents(&scratch, &["a.lxb"]) == contents(&scratch, &[&example(), "--tokenizer", "letters"]));
    assert!(scratch.read(&format!("a.lxb/{}", names_in(&scratch, "a.lxb")[0])) == first);

    add(&["a.jsonl"]).says(&["30 documents with the same id", "now 115"]).output();
    add(&["a.jsonl"]).says(&["added nothing", "now 115"]).output();
    add(&["b.jsonl"]).says(&["30 documents with the same text", "now 145"]).output();
    assert!(hidden_in(&scratch).is_empty());
}

#[test]
fn released_indexes_open_and_take_new_documents() {
    let scratch = Scratch::new();
    let released = |name| in_repository(&format!("crates/lexburst-index/tests/data/{name}"));
    scratch
        .write("a.lxb", std::fs::read(released("format-1.lxb")).unwrap())
        .write("new.txt", "The gulls left");
    scratch.run(&["index", "new.txt", "-o", "a.lxb", "--add"]).output();
    for index in ["a.lxb", &released("format-1-folder.lxb")] {
        assert_eq!(scratch.run(&["kwic", index, "--query", "gulls"]).column("doc"), ["tagged", "new"]);
        assert_eq!(scratch.run(&["freq", index, "--layer", "lemma"]).column("term"), ["cry", "gull"]);
    }
}

#[test]
fn a_folder_keeps_the_users_files_and_owns_up_to_damage() {
    let scratch = Scratch::new();
    scratch.write_records("a.jsonl", numbered(0..30)).write("texts.lxb/notes.txt", "mine");
    scratch.run(&["index", "a.jsonl", "-o", "texts.lxb"]).fails(1, &["not replaced"]);
    scratch.write(".a.lxb.my-own.partial/notes.txt", "mine").run(&IN_TENS).output();
    scratch.write("a.lxb/notes.txt", "mine").write("a.lxb/00000-copy.lxb", "mine");
    scratch.run(&["freq", "."]).says(&["1 index file (a.lxb)"]).output();
    scratch.run(&["index", "a.jsonl", "-o", "a.lxb/"]).says(&["a folder of 1 shard"]).output();
    assert_eq!(names_in(&scratch, "a.lxb").len(), 4);
    assert_eq!(hidden_in(&scratch), [".a.lxb.my-own.partial"]);

    scratch.run(&IN_TENS).output();
    scratch.run(&["freq", "a.lxb/_manifest.lxb"]).fails(1, &["name its folder"]);
    let shard = |place| names_in(&scratch, "a.lxb").into_iter().find(|name| name.starts_with(place)).unwrap();
    let [second, third] = ["00001", "00002"].map(|place| format!("a.lxb/{}", shard(place)));
    scratch.write(&third, scratch.read(&second)).run(&["freq", "a.lxb"]).fails(1, &["is another shard"]);
    std::fs::remove_file(scratch.path(&second)).unwrap();
    scratch.run(&["freq", "a.lxb"]).fails(1, &["damaged", "00001-", "is missing"]);
    let mut manifest = scratch.read("a.lxb/_manifest.lxb");
    manifest[30] ^= 1;
    scratch.write("a.lxb/_manifest.lxb", &manifest).run(&["freq", "a.lxb"]).fails(1, &["damaged"]);
    manifest[8] = 99;
    scratch.write("a.lxb/_manifest.lxb", &manifest).run(&["freq", "a.lxb"]).fails(1, &["newer lexburst"]);
    std::fs::remove_file(scratch.path("a.lxb/_manifest.lxb")).unwrap();
    scratch.run(&["freq", "a.lxb"]).fails(1, &["_manifest.lxb is missing"]);
    scratch.run(&IN_TENS).output();
    assert!(contents(&scratch, &["a.lxb"]) == contents(&scratch, &["a.jsonl"]));
}

#[test]
fn a_name_alone_lets_nothing_be_replaced_or_removed() {
    let scratch = Scratch::new();
    let own = [
        "own.lxb",
        "own/_manifest.lxb",
        ".a.lxb.backup.partial/notes",
        ".a.lxb.second.partial",
        ".a.tsv.my-own.partial",
    ];
    own.iter().for_each(|name| _ = scratch.write(name, "what the user wrote"));
    scratch.write_records("a.jsonl", numbered(0..30)).run(&IN_TENS).output();
    scratch.run(&["freq", "a.lxb", "-o", "a.tsv"]).output();
    for output in ["own.lxb", "own.lxb/", "own"] {
        scratch.run(&["index", "a.jsonl", "-o", output]).fails(1, &["not replaced"]);
    }
    for name in names_in(&scratch, "a.lxb") {
        scratch.run(&["index", "a.jsonl", "-o", &format!("a.lxb/{name}")]).fails(1, &["name that folder"]);
    }
    scratch.run(&["index", "a.jsonl", "-o", ".", "--add"]).fails(1, &["not a lexburst index"]);
    assert!(own.iter().all(|name| scratch.read(name) == b"what the user wrote"));
    scratch.run(&["index", "a.jsonl", "-o", "b.lxb/"]).output();
    assert!(contents(&scratch, &["a.lxb"]) == contents(&scratch, &["b.lxb"]));
}

#[test]
fn a_new_text_that_is_left_out_for_its_generated_id_is_told_of() {
    let scratch = Scratch::new();
    scratch
        .write("pos/1.txt", "good")
        .write("neg/1.txt", "bad")
        .run(&["index", "pos", "-o", "a.lxb"])
        .output();
    let add = |folder| scratch.run(&["index", folder, "-o", "a.lxb", "--add", "--dedupe", "id"]);
    add("neg").says(&["1 document with a known id but a new text"]).output();
    assert!(!add("pos").says(&["left out 1"]).stderr.contains("new text"));
}

#[test]
fn killed_at_random_points_an_index_is_the_old_or_the_new_and_a_rerun_completes_it() {
    let mut random = lexburst_stats::random::stream(1, 0);
    for (earlier_size, adding) in [("1G", &[][..]), ("100B", &[]), ("1G", &["--add"]), ("100B", &["--add"])] {
        let scratch = Scratch::new();
        scratch.write_records("old.jsonl", numbered(100..120)).write_records("a.jsonl", numbered(0..50));
        let restore = || {
            let _ = std::fs::remove_dir_all(scratch.path("a.lxb"));
            scratch.run(&["index", "old.jsonl", "-o", "a.lxb", "--shard-size", earlier_size]).output();
        };
        let command = [&IN_TENS, adding].concat();
        restore();
        let (old, start) = (contents(&scratch, &["a.lxb"]), Instant::now());
        scratch.run(&command).output();
        let (whole_run, new) = (start.elapsed(), contents(&scratch, &["a.lxb"]));
        assert_eq!(new.lines().count(), if adding.is_empty() { 101 } else { 141 });
        for _ in 0..5 {
            restore();
            for _ in 0..2 {
                let mut child = scratch.command(&command).spawn().unwrap();
                std::thread::sleep(whole_run.mul_f64(random.random()).min(Duration::from_secs(1)));
                child.kill().and_then(|()| child.wait()).unwrap();
                assert!([&old, &new].contains(&&contents(&scratch, &["a.lxb"])));
            }
            scratch.run(&command).output();
            assert!(contents(&scratch, &["a.lxb"]) == new && hidden_in(&scratch).is_empty());
        }
    }
}

#[test]
#[cfg(unix)]
fn out_of_disk_the_earlier_index_stays_and_a_rerun_carries_on() {
    let scratch = Scratch::new();
    let large = json!({"text": String::from_iter((0..9000).map(|n| format!("w{n} ")))});
    scratch.write_records("a.jsonl", numbered(0..30).into_iter().chain([large])).write("old.txt", "old");
    scratch.run(&["index", "old.txt", "-o", "a.lxb"]).output();
    let earlier = scratch.read("a.lxb");
    // A limit on the size of files fails a write just as a full disk does.
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"trap '' XFSZ; ulimit -f 32; exec "$0" "$@""#, env!("CARGO_BIN_EXE_lexburst")]);
    let output = shell.args(IN_TENS).current_dir(scratch.path("")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write a.lxb"));
    assert!(output.status.code() == Some(1) && scratch.read("a.lxb") == earlier);
    scratch.run(&IN_TENS).says(&["took up 3 shards"]).output();
    assert!(contents(&scratch, &["a.lxb"]) == contents(&scratch, &["a.jsonl"]));
}

#[test]
fn runs_at_once_leave_one_of_their_indexes_or_all_their_additions() {
    let scratch = Scratch::new();
    let names = ["0.jsonl", "1.jsonl", "2.jsonl"];
    (0..).zip(names).for_each(|(n, name)| _ = scratch.write_records(name, numbered(40 * n..40 * n + 40)));
    let at_once = |options: &[&str]| {
        let start =
            |name| scratch.command(&[&["index", name, "-o", "a.lxb"], options].concat()).spawn().unwrap();
        for child in names.map(start) {
            let output = child.wait_with_output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        }
        assert!(hidden_in(&scratch).is_empty());
    };
    for _ in 0..3 {
        at_once(&["--shard-size", "100B"]);
        assert!(names.map(|name| contents(&scratch, &[name])).contains(&contents(&scratch, &["a.lxb"])));
        assert_eq!(names_in(&scratch, "a.lxb").len(), 5);
        at_once(&["--add", "--dedupe", "id"]);
        assert_eq!(scratch.run(&["describe", "a.lxb"]).column("documents"), ["120"]);
    }
}

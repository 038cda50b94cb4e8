//! `--memory` changes how work is divided, and no answer.

use crate::support::Scratch;

fn simulated(tokens: &str, types: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.run(&["simulate", "--tokens", tokens, "--types", types, "-o", "a.jsonl"]).output();
    scratch.run(&["index", "a.jsonl", "-o", "a.lxb"]).output();
    scratch
}

#[test]
fn passes_and_temporary_files_change_no_byte() {
    let scratch = simulated("200k", "15k");
    let common = scratch.run(&["freq", "a.lxb", "--top", "4"]).column("term");
    scratch.write("map.csv", format!("variant,term\n{} {},{}\n", common[0], common[1], common[2]));
    scratch.write("stop.txt", &common[3]);
    for command in [
        &["burstiness", "--min-count", "1"][..],
        &["burstiness", "--ngrams", "1-2", "--min-count", "3"],
        &["burstiness", "--by", "id", "--min-count", "15"],
        &["bursts", "--min-count", "20"],
        &["freq", "--ngrams", "1-3"],
        &["freq", "--ngrams", "3", "--map", "map.csv", "--stop", "stop.txt"],
    ] {
        let [ample, scant] =
            ["2G", "1M"].map(|memory| scratch.run(&[command, &["a.lxb", "--memory", memory]].concat()));
        assert!(ample.output().lines().count() > 20 && ample == scant, "{command:?}");
    }
}

/// The most anonymous memory that a command was seen to hold, in bytes.
#[cfg(target_os = "linux")]
fn peak_heap(scratch: &Scratch, arguments: &[&str]) -> u64 {
    let (mut child, mut peak) = (scratch.command(arguments).spawn().unwrap(), 0);
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status.lines().find_map(|line| line.strip_prefix("RssAnon:")?.strip_suffix("kB"));
        peak = peak.max(kilobytes.map_or(0, |text| 1024 * text.trim().parse::<u64>().unwrap()));
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    assert!(child.wait().unwrap().success());
    peak
}

#[test]
#[cfg(target_os = "linux")]
fn the_heap_stays_within_the_budget() {
    let scratch = simulated("3M", "300k");
    let command = ["freq", "a.lxb", "--ngrams", "1-2", "--threads", "2", "--memory"];
    let [ample, scant] = ["2G", "120M"].map(|memory| {
        peak_heap(&scratch, &[&command[..], &[memory, "-o", &format!("{memory}.tsv")]].concat())
    });
    assert!(scant < 120_000_000 && ample > 180_000_000, "{scant} and {ample}");
    assert!(scratch.read("2G.tsv") == scratch.read("120M.tsv"));
}

#[test]
#[cfg(unix)]
fn with_nowhere_to_spill_the_answer_comes_with_a_note() {
    let scratch = simulated("600k", "50k");
    let command = ["freq", "a.lxb", "--ngrams", "1-2", "--top", "50", "--memory", "20M"];
    let expected = scratch.run(&command);
    let in_memory = cfg!(target_os = "linux").then_some(("/dev/shm", "itself in memory"));
    for (folder, cause) in [("nowhere", "No such file")].into_iter().chain(in_memory) {
        let output = scratch.command(&command).env("TMPDIR", folder).output().unwrap();
        let notes = String::from_utf8_lossy(&output.stderr);
        assert!(notes.contains("used more than --memory 20MB") && notes.contains(cause), "{notes}");
        assert!(output.stdout == expected.output().as_bytes());
    }
}

#[test]
fn a_size_needs_its_unit() {
    Scratch::new().run(&["freq", "a.txt", "--memory", "512"]).fails(2, &["with its unit"]);
}

//! A seeded mutation fuzzer for every parser. `tests/data/fuzz/targets.txt` says what is mutated, and what
//! then uses it. Any answer or error will do; a panic, a hang or a vast allocation will not.
//!
//! `LEXBURST_FUZZ='100 7 xml'` makes a hundred times as many cases, from seed 7, of the targets whose lines
//! hold `xml`. Each target's cases run within one process, which is this test again under a cap on memory.

mod finds;
mod mutate;
mod sealed;
mod work;

use std::collections::BTreeMap;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use std::{env, fs};

use lexburst_stats::random::{stream, subseed};
use xxhash_rust::xxh3::xxh3_64;

use crate::support::{Scratch, in_repository};

/// Set, to a target's line, for the process that runs its cases.
const TARGET: &str = "LEXBURST_FUZZ_TARGET";
const MEBIBYTES: u32 = 1024;
/// A case takes about a millisecond.
const HANG: Duration = Duration::from_secs(20);
/// As `timeout` has it.
const HANG_STATUS: i32 = 124;

fn setting<T: std::str::FromStr>(place: usize) -> Option<T> {
    env::var("LEXBURST_FUZZ").ok()?.split_whitespace().nth(place)?.parse().ok()
}

struct Target {
    cases: u64,
    seed: u64,
    /// The file that is mutated, or the option whose value is.
    subject: String,
    original: Vec<u8>,
    arguments: Vec<String>,
}

impl Target {
    fn new(line: &str, read: impl Fn(&str) -> Vec<u8>) -> Self {
        let mut words = shlex::split(line).unwrap().into_iter();
        let (cases, subject) = (words.next().unwrap().parse::<u64>().unwrap(), words.next().unwrap());
        let seed = subseed(setting(1).unwrap_or(0), xxh3_64(line.as_bytes()));
        let cases = cases * setting(0).unwrap_or(1);
        let mut target = Self { cases, seed, subject, original: Vec::new(), arguments: words.collect() };
        target.original = match target.value() {
            Some(place) => target.arguments[place].clone().into(),
            None => read(&target.subject),
        };
        target
    }

    /// Where the mutated value is among the arguments, unless a file is mutated.
    fn value(&self) -> Option<usize> {
        let option = self.arguments.iter().position(|word| word.starts_with("--") && *word == self.subject);
        option.map(|place| place + 1)
    }

    /// The arguments of a case, and its file if it has one. Case 0 is sealed again but not changed.
    fn case(&self, number: u64) -> (Vec<String>, Option<Vec<u8>>) {
        let change = if number == 0 { |_: &mut _, _: &mut _| {} } else { mutate::mutate };
        let bytes = sealed::changed(&self.original, &mut stream(self.seed, number), change);
        let mut arguments = self.arguments.clone();
        let Some(place) = self.value() else { return (arguments, Some(bytes)) };
        arguments[place] = String::from_utf8_lossy(&bytes).replace('\0', "");
        (arguments, None)
    }

    /// Says on standard error which case starts, where it panics, and at last how many were accepted.
    fn run_cases(&self) {
        let say = |line: String| std::io::stderr().write_all(line.as_bytes()).unwrap();
        panic::set_hook(Box::new(move |panic| {
            let message = panic.payload_as_str().unwrap_or_default().lines().next().unwrap_or_default();
            say(format!("panic at {} -- {message:.200}\n", panic.location().unwrap()));
        }));
        let (pulse, pulses) = channel();
        std::thread::spawn(move || {
            if (0..).find_map(|_| pulses.recv_timeout(HANG).err()) == Some(RecvTimeoutError::Timeout) {
                std::process::exit(HANG_STATUS);
            }
        });
        let (mut parser, mut accepted) = (lexburst_cli::command(), 0);
        for number in 0..=self.cases {
            let (arguments, file) = self.case(number);
            if let Some(bytes) = &file.as_ref().filter(|_| !arguments.is_empty()) {
                // Writing over a file makes some systems wait for the disk.
                fs::remove_file(&self.subject).and_then(|()| fs::write(&self.subject, bytes)).unwrap();
            }
            say(format!("case {number}\n"));
            pulse.send(()).unwrap();
            let result = panic::catch_unwind(AssertUnwindSafe(|| match file {
                Some(bytes) if arguments.is_empty() => work::read(&self.subject, &bytes, number),
                _ => work::run(&mut parser, &arguments),
            }));
            match result {
                Ok(Ok(())) => accepted += 1,
                Ok(Err(error)) if number == 0 => say(format!("the sample itself is refused: {error}\n")),
                _ => {}
            }
        }
        say(format!("done, with {accepted} of {} accepted\n", self.cases + 1));
    }
}

/// Writes the samples, and gives the targets' lines.
fn prepare(scratch: &Scratch) -> Vec<String> {
    let script =
        fs::read_to_string(in_repository("crates/lexburst-cli/tests/data/fuzz/targets.txt")).unwrap();
    let mut targets = Vec::new();
    for entry in script.split("\n@").skip(1) {
        let (head, body) = entry.split_once('\n').unwrap_or((entry, ""));
        let (kind, rest) = head.split_once(' ').unwrap_or((head, ""));
        let words = Vec::from_iter(rest.split(' '));
        match kind {
            "file" => _ = scratch.write(rest, body),
            "copy" => _ = scratch.write(words[0], fs::read(in_repository(words[1])).unwrap()),
            "run" => _ = scratch.run(&words).output(),
            "fuzz" => targets.push(rest.to_owned()),
            _ => panic!("{head}"),
        }
    }
    targets
}

#[test]
fn mutated_input_gets_an_answer_or_an_error() {
    if let Ok(line) = env::var(TARGET) {
        let target = Target::new(&line, |file| fs::read(file).unwrap());
        return rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .build()
            .unwrap()
            .install(|| target.run_cases());
    }
    let (scratch, wanted) = (Scratch::new(), setting::<String>(2).unwrap_or_default());
    // The first case for each place that panics, or other way of failing.
    let mut finds = BTreeMap::new();
    for line in prepare(&scratch).iter().filter(|line| line.contains(&wanted)) {
        let target = Target::new(line, |file| scratch.read(file));
        let mut child = scratch.capped(env::current_exe().unwrap(), MEBIBYTES, u32::MAX);
        child.args(["--exact", "fuzz::mutated_input_gets_an_answer_or_an_error"]).env(TARGET, line);
        let output = child.env("RUST_BACKTRACE", "0").output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        let ending = (!said.contains("done, ")).then(|| format!("{line} ends with {}", output.status));
        let mut number = 0;
        for report in said
            .lines()
            .chain(ending.as_deref())
            .filter(|report| !report.is_empty() && !report.starts_with("note: "))
        {
            if let Some(started) = report.strip_prefix("case ") {
                number = started.parse().unwrap();
            } else if report.starts_with("done, ") {
                println!("{line}: {report}");
            } else {
                let kind = report.split(" -- ").next().unwrap().to_owned();
                let saved = format!("found-{}", finds.len());
                finds.entry(kind).or_insert_with(|| {
                    let (arguments, file) = target.case(number);
                    let command = shlex::try_join(arguments.iter().map(String::as_str)).unwrap();
                    scratch.write(&saved, file.unwrap_or_else(|| command.as_bytes().into()));
                    format!("{report}\n  case {number}, {saved} as {}: {command:.300}", target.subject)
                });
            }
        }
        if target.value().is_none() {
            scratch.write(&target.subject, &target.original);
        }
    }
    if !finds.is_empty() {
        let folder = scratch.path("");
        std::mem::forget(scratch);
        panic!("in {}:\n{}", folder.display(), Vec::from_iter(finds.into_values()).join("\n"));
    }
}

//! Runs the binary in a scratch folder, and reads its tables.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A file of the repository.
pub fn in_repository(path: &str) -> String {
    format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))
}

/// The sample corpus.
pub fn example() -> String {
    in_repository("examples/gazette.jsonl")
}

/// A file of the real corpora, for tests marked `#[ignore = "needs LEXBURST_CORPORA"]`.
pub fn corpus(path: &str) -> String {
    format!("{}/{path}", std::env::var("LEXBURST_CORPORA").expect("LEXBURST_CORPORA is set"))
}

/// The records of a JSON Lines file, plain or compressed.
pub fn records(path: &str) -> Vec<serde_json::Value> {
    let bytes = std::fs::read(path).unwrap();
    let bytes = if path.ends_with(".zst") { zstd::decode_all(&bytes[..]).unwrap() } else { bytes };
    serde_json::Deserializer::from_slice(&bytes).into_iter().map(Result::unwrap).collect()
}

/// A ZIP archive of named files.
pub fn zipped(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in files {
        archive.start_file(name.as_ref(), stored).unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A folder in which commands run, and which goes when the test ends.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap_or(Path::new("."))).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    pub fn write_records(&self, name: &str, records: impl IntoIterator<Item = serde_json::Value>) -> &Self {
        self.write(name, records.into_iter().map(|record| format!("{record}\n")).collect::<String>())
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lexburst"));
        command.args(arguments).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// A command for `program`. On Unix it is ended if its memory or one of its files passes so many MiB, or
    /// if it takes so many seconds of processor time, which a busy machine does not lengthen.
    pub fn capped(&self, program: impl AsRef<Path>, mebibytes: u32, seconds: u32) -> Command {
        let mut command = Command::new(if cfg!(unix) { Path::new("sh") } else { program.as_ref() });
        if cfg!(unix) {
            let (memory, blocks) = (mebibytes << 10, mebibytes << 11);
            let caps = format!("ulimit -c 0; ulimit -d {memory}; ulimit -f {blocks}; ulimit -t {seconds}");
            command.args(["-c", &format!(r#"{caps}; exec "$0" "$@""#)]).arg(program.as_ref());
        }
        command.current_dir(self.0.path());
        command
    }

    /// Runs on one thread, under caps on memory and on time. The time is only a guard against hangs.
    pub fn run_capped(&self, arguments: &[&str], mebibytes: u32) -> Run {
        let mut command = self.capped(env!("CARGO_BIN_EXE_lexburst"), mebibytes, 15);
        Run::of(command.args(arguments).args(["--threads", "1"]).output().unwrap(), arguments)
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.run_with_input(arguments, b"")
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &[u8]) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        // A command that fails early need not read its input.
        let _ = child.stdin.take().unwrap().write_all(input);
        Run::of(child.wait_with_output().unwrap(), arguments)
    }
}

/// Runs a command that reads and writes no file of the test's own.
pub fn run(arguments: &[&str]) -> Run {
    Scratch::new().run(arguments)
}

#[derive(Debug, PartialEq)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    fn of(output: std::process::Output, arguments: &[&str]) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{arguments:?}: {stderr}");
        Run { status: output.status.code(), stdout, stderr }
    }

    /// What a successful run printed.
    #[track_caller]
    pub fn output(&self) -> &str {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        &self.stdout
    }

    /// The table that a successful run printed.
    #[track_caller]
    pub fn rows(&self) -> Vec<Row> {
        parse_tsv(self.output().as_bytes())
    }

    /// One column of that table.
    #[track_caller]
    pub fn column(&self, name: &str) -> Vec<String> {
        self.rows().iter().map(|row| row.text(name).to_owned()).collect()
    }

    /// Checks that the run failed with this status, and said all these things.
    #[track_caller]
    pub fn fails(&self, status: i32, saying: &[&str]) {
        assert_eq!((self.status, self.stdout.as_str()), (Some(status), ""), "{}", self.stderr);
        self.says(saying);
    }

    /// Checks that all these things are on standard error.
    #[track_caller]
    pub fn says(&self, phrases: &[&str]) -> &Self {
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "no {phrase:?} in {:?}", self.stderr);
        }
        self
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row(pub HashMap<String, String>);

impl Row {
    #[track_caller]
    pub fn text(&self, column: &str) -> &str {
        self.0.get(column).unwrap_or_else(|| panic!("no column {column} in {self:?}"))
    }

    #[track_caller]
    pub fn number(&self, column: &str) -> f64 {
        self.text(column).parse().unwrap_or_else(|_| panic!("no number in {column} of {self:?}"))
    }
}

pub fn parse_tsv(bytes: &[u8]) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new().delimiter(b'\t').from_reader(bytes);
    reader.deserialize().map(|row| Row(row.unwrap())).collect()
}

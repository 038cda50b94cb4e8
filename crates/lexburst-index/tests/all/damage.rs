//! A file that is not as it was written gives an error, never a wrong answer.

use std::path::Path;

use lexburst_index::{Builder, Error, FORMAT_VERSION, Index, Selection, Silent, TermRules};
use serde_json::json;

use crate::support::{batches, occurrences, texts, view};

/// Reads every section that a view can reach.
fn contents(path: &Path) -> Result<String, Error> {
    let index = Index::open(path)?;
    let mut all = String::new();
    let words = crate::support::plain_view(&index)?;
    let terms = Vec::from_iter(0..words.vocabulary().len() as u32);
    let postings = words.postings(&terms, &Silent, |_| |uses: lexburst_index::Uses| uses.count as f32)?;
    all += &format!("{postings:?}{:?}", words.term_counts(&Silent)?);
    for keep_case in [false, true] {
        let rules = TermRules { keep_case, ngrams: "1-2".parse().unwrap(), ..TermRules::default() };
        let view = view(&index, &Selection::default(), &rules)?;
        all += &format!("{:?}{:?}", occurrences(&view)?, texts(&view)?);
        for field in index.fields() {
            all += &format!("{:?}", view.groups(field, &mut Vec::new())?);
        }
    }
    Ok(all)
}

fn saved(path: &Path) -> Vec<u8> {
    let records = [
        json!({"id": "a", "text": "One fish, two fish.", "tags": ["x", "y"]}),
        json!({"id": "b", "text": "Red Fish"}),
    ];
    Builder::default().save(batches(&records), path, &Silent).unwrap();
    std::fs::read(path).unwrap()
}

#[test]
fn every_cut_is_noticed_on_opening() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("corpus.lxb");
    let bytes = saved(&path);
    for length in 0..bytes.len() {
        std::fs::write(&path, &bytes[..length]).unwrap();
        assert!(matches!(Index::open(&path), Err(Error::Damaged { .. })), "{length}");
    }
}

#[test]
fn a_changed_byte_is_noticed_or_harmless() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("corpus.lxb");
    let bytes = saved(&path);
    let sound = contents(&path).unwrap();
    let mut noticed = 0;
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        std::fs::write(&path, changed).unwrap();
        match contents(&path) {
            Ok(read) => assert_eq!(read, sound, "{at}"),
            Err(Error::Damaged { .. } | Error::NotAnIndex(_) | Error::Newer { .. }) => noticed += 1,
            Err(other) => panic!("{at}: {other}"),
        }
    }
    assert!(noticed > bytes.len() * 9 / 10);
}

#[test]
fn a_newer_format_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("corpus.lxb");
    let mut bytes = saved(&path);
    bytes[8..12].copy_from_slice(&(FORMAT_VERSION + 1).to_le_bytes());
    std::fs::write(&path, bytes).unwrap();
    assert!(Index::open(&path).is_err_and(|error| error.to_string().contains("newer lexburst")));
}

//! Changes what a container holds and seals it again, so that the change gets past its checksums.

use std::io::{Cursor, Read};

use lexburst_stats::random::Stream;
use rand::RngExt;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

type Change = fn(&mut Vec<u8>, &mut Stream);

/// Any file, with one part of it changed.
pub fn changed(file: &[u8], random: &mut Stream, change: Change) -> Vec<u8> {
    if file.starts_with(MAGIC) {
        index(file, random, change)
    } else if file.starts_with(b"PK\x03\x04") {
        zip(file, random, change)
    } else if file.starts_with(b"LXBMODEL") {
        model(file, random, change)
    } else {
        plain(file.to_vec(), random, change)
    }
}

fn plain(mut bytes: Vec<u8>, random: &mut Stream, change: Change) -> Vec<u8> {
    change(&mut bytes, random);
    bytes
}

fn model(file: &[u8], random: &mut Stream, change: Change) -> Vec<u8> {
    let frame = file.windows(4).position(|bytes| bytes == b"\x28\xb5\x2f\xfd").unwrap();
    let values = plain(zstd::decode_all(&file[frame..]).unwrap(), random, change);
    let body = [&file[16..frame], &zstd::bulk::compress(&values, 1).unwrap()].concat();
    [&file[..8], &xxh3_64(&body).to_le_bytes(), &body].concat()
}

fn zip(file: &[u8], random: &mut Stream, change: Change) -> Vec<u8> {
    let mut old = zip::ZipArchive::new(Cursor::new(file)).unwrap();
    let chosen = random.random_range(0..=old.len());
    if chosen == old.len() {
        return plain(file.to_vec(), random, change);
    }
    crate::support::zipped((0..old.len()).map(|number| {
        let (mut part, mut bytes) = (old.by_index(number).unwrap(), Vec::new());
        part.read_to_end(&mut bytes).unwrap();
        (
            part.name().unwrap().into_owned(),
            if number == chosen { plain(bytes, random, change) } else { bytes },
        )
    }))
}

/// The size of an index's entry for a block: its offset, stored bytes, checksum and end.
const BLOCK: usize = 32;
const MAGIC: &[u8] = b"\x89LXB\r\n\x1a\n";

fn stored<'a>(file: &'a [u8], block: &[u8]) -> &'a [u8] {
    let [offset, length] = [0, 1].map(|place| u64::from_le_bytes(block.as_chunks().0[place]) as usize);
    &file[offset..][..length]
}

/// Adds a block that unpacks to `end` bytes, and gives its entry.
fn append(file: &mut Vec<u8>, bytes: &[u8], end: usize) -> [u64; 4] {
    let block = [file.len() as u64, bytes.len() as u64, xxh3_64(bytes), end as u64];
    file.extend(bytes);
    block
}

pub fn directory(index: &[u8]) -> Value {
    serde_json::from_slice(stored(index, &index[index.len() - BLOCK - MAGIC.len()..])).unwrap()
}

pub fn with_directory(mut index: Vec<u8>, directory: &[u8]) -> Vec<u8> {
    let footer = append(&mut index, directory, directory.len()).map(u64::to_le_bytes).concat();
    [&index, &footer, MAGIC].concat()
}

/// A shard or a manifest. What is changed goes at the end, under a new directory.
fn index(old: &[u8], random: &mut Stream, change: Change) -> Vec<u8> {
    let (mut file, mut directory) = (old.to_vec(), directory(old));
    let mut description = directory["description"].to_string().into_bytes();
    let sections = directory["sections"].as_object_mut().unwrap();
    let chosen = random.random_range(0..sections.len() + 4);
    if let Some(section) = sections.values_mut().nth(chosen) {
        let [start, length] = ["offset", "stored_bytes"].map(|name| section["table"][name].as_u64().unwrap());
        let mut table = old[start as usize..][..length as usize].to_vec();
        if table.len() != BLOCK || random.random_bool(0.1) {
            change(&mut table, random);
        } else {
            let (block, is_packed) = (stored(old, &table), section["codec"] == "zstd");
            let bytes = plain(
                if is_packed { zstd::decode_all(block).unwrap() } else { block.to_vec() },
                random,
                change,
            );
            let block = if is_packed { &zstd::bulk::compress(&bytes, 1).unwrap() } else { &bytes };
            table = append(&mut file, block, bytes.len()).map(u64::to_le_bytes).concat();
        }
        let [offset, bytes, checksum, end] = append(&mut file, &table, table.len());
        section["table"] = json!({"offset": offset, "stored_bytes": bytes, "checksum": checksum, "end": end});
    } else {
        change(&mut description, random);
    }
    let sections = format!(r#","sections":{}}}"#, directory["sections"]);
    with_directory(file, &[br#"{"description":"#, &description[..], sections.as_bytes()].concat())
}

//! What one step sends to the next.

use std::collections::BTreeMap;

use lexburst_index::View;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Documents;
use crate::analyses::describe::text_hashes;
use crate::{Error, Result, stored};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Some terms in some documents.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Piece<Summary> {
    pub size: Size,
    /// Of the documents, as [`Documents`] asks.
    pub lengths: Vec<u32>,
    pub text_hashes: Vec<u64>,
    pub terms: Vec<(Name, Summary)>,
}

/// How much text there is.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Size {
    pub documents: u64,
    /// The documents that have tokens.
    pub filled: u64,
    pub tokens: u64,
}

/// A term, as every machine knows it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Name {
    pub text: String,
    pub is_named: bool,
    pub is_only_named: bool,
}

impl Name {
    pub fn of(view: &View, term: u32) -> Self {
        let vocabulary = view.vocabulary();
        Self {
            text: vocabulary.name(term).to_owned(),
            is_named: vocabulary.named().contains(&term),
            is_only_named: vocabulary.is_only_named(term),
        }
    }
}

/// Puts the version before a message. It is never kept, so only the same version reads it.
pub(super) fn send(message: &impl Serialize) -> Vec<u8> {
    stored::encode(&(VERSION, message))
}

pub(super) fn receive<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let damaged = |_| Error::Unsuitable("what one step sent to the next is damaged".into());
    match postcard::take_from_bytes::<&str>(bytes).map_err(damaged)? {
        (VERSION, message) => postcard::from_bytes(message).map_err(damaged),
        (version, _) => Err(Error::Unsuitable(format!("the machines run lexburst {version} and {VERSION}"))),
    }
}

/// A piece with anything `further` that the next step needs.
pub(super) fn write(piece: &Piece<impl Serialize>, further: &impl Serialize) -> Vec<u8> {
    send(&(piece, further))
}

pub(super) fn read<S: DeserializeOwned, F: DeserializeOwned>(bytes: &[u8]) -> Result<(Piece<S>, F)> {
    receive(bytes)
}

/// Deals out the summaries of a view among so many `shares`, by a hash of each term's text.
pub(super) fn cut<S: Default + Serialize>(
    view: &View,
    summaries: Vec<(u32, S)>,
    documents: &Documents,
    shares: usize,
) -> Result<Vec<Vec<u8>>> {
    let lengths = Vec::from_iter((0..view.documents()).map(|document| view.length(document)));
    let filled = lengths.iter().filter(|&&length| length > 0).count() as u64;
    let size = Size { documents: lengths.len() as u64, filled, tokens: view.tokens() };
    let mut pieces = Vec::from_iter((0..shares.max(1)).map(|_| Piece { size, ..Piece::default() }));
    let shares = pieces.len();
    match documents {
        Documents::Nothing => {}
        Documents::Fields(_) => pieces.iter_mut().for_each(|piece| piece.lengths = lengths.clone()),
        Documents::Sizes => {
            (0..).zip(lengths).for_each(|(n, length)| pieces[n % shares].lengths.push(length));
            (0..).zip(text_hashes(view)?).for_each(|(n, hash)| pieces[n % shares].text_hashes.push(hash));
        }
    }
    // A named term has a row even if it occurs nowhere.
    let mut absent = BTreeMap::from_iter(view.vocabulary().named().iter().map(|&term| (term, S::default())));
    summaries.iter().for_each(|(term, _)| _ = absent.remove(term));
    for (term, summary) in summaries.into_iter().chain(absent) {
        let name = Name::of(view, term);
        pieces[(xxh3_64(name.text.as_bytes()) % shares as u64) as usize].terms.push((name, summary));
    }
    Ok(pieces.into_iter().map(|piece| write(&piece, &())).collect())
}

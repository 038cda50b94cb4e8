//! Some of the terms, over the whole corpus.

use std::collections::hash_map::{Entry, HashMap};

use lexburst_index::{CountedTerms, Index, Parts, View};
use lexburst_read::{Frame, Input, ReadOptions};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::piece::{self, Name, Piece, Size};
use super::{Merge, Reduced, Start};
use crate::{Context, Corpus, CorpusOptions, Error, Files, Result, Source};

/// A share of the vocabulary, or what is left of all the shares.
pub(crate) struct Share<Summary> {
    /// Has these terms and, if the analysis asked for fields, the documents. It has no text.
    pub view: View,
    pub size: Size,
    /// The summary of each term of the view.
    pub terms: Vec<Summary>,
    /// Of the documents, as the analysis asked.
    pub lengths: Vec<u32>,
    pub text_hashes: Vec<u64>,
}

impl<S: Merge + Default + DeserializeOwned> Share<S> {
    /// Joins what the parts of the corpus hold of one share, in the order of the parts.
    pub(super) fn of_parts(pieces: &[&[u8]], documents: &View) -> Result<Self> {
        let (mut whole, mut places) = (Piece::<S>::default(), HashMap::new());
        for bytes in pieces {
            let (part, ()) = piece::read::<S, _>(bytes)?;
            let start = Start { document: whole.size.documents as u32, token: whole.size.tokens };
            whole.size.documents += part.size.documents;
            whole.size.filled += part.size.filled;
            whole.size.tokens += part.size.tokens;
            if whole.size.documents > u32::MAX.into() {
                return Err(lexburst_index::Error::TooMany("documents", u32::MAX as usize).into());
            }
            whole.lengths.extend(part.lengths);
            whole.text_hashes.extend(part.text_hashes);
            for (name, summary) in part.terms {
                let place = match places.entry(name.text) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        whole.terms.push((Name { text: new.key().clone(), ..name }, S::default()));
                        *new.insert(whole.terms.len() - 1)
                    }
                };
                let (known, so_far) = &mut whole.terms[place];
                known.is_only_named &= name.is_only_named;
                so_far.merge(summary, start);
            }
        }
        Self::new(whole, documents)
    }

    /// Joins what every share [passed on](Share::pass_on), and gives what each added to its terms.
    pub fn of_shares<F: DeserializeOwned>(pieces: &[&[u8]], documents: &View) -> Result<(Self, Vec<F>)> {
        let (mut whole, mut added) = (Piece::<S>::default(), Vec::new());
        for bytes in pieces {
            let (share, further) = piece::read::<S, F>(bytes)?;
            if documents.documents() == 0 || whole.lengths.is_empty() {
                whole.lengths.extend(share.lengths);
            } else if share.lengths != whole.lengths {
                let cause = "the documents came in another order when a part was read again; sort them first";
                return Err(Error::Unsuitable(cause.into()));
            }
            whole.size = share.size;
            whole.text_hashes.extend(share.text_hashes);
            whole.terms.extend(share.terms);
            added.push(further);
        }
        Ok((Self::new(whole, documents)?, added))
    }

    fn new(mut whole: Piece<S>, documents: &View) -> Result<Self> {
        if whole.size.documents == 0 {
            return Err(Error::Unsuitable("the corpus has no documents".into()));
        }
        whole.terms.sort_unstable_by(|a, b| a.0.text.cmp(&b.0.text));
        let (names, terms): (Vec<Name>, Vec<S>) = whole.terms.into_iter().unzip();
        let those = |holds: fn(&Name) -> bool| {
            (0..).zip(&names).filter(|(_, name)| holds(name)).map(|(n, _)| n).collect()
        };
        let mut counted = CountedTerms {
            names: names.iter().map(|name| name.text.as_str()).collect(),
            named: those(|name| name.is_named),
            only_named: those(|name| name.is_only_named),
            ..CountedTerms::default()
        };
        if let rows @ 1.. = documents.index().documents() {
            if rows != whole.lengths.len() {
                return Err(Error::Usage("the fields are not those of the documents that were read".into()));
            }
            (counted.lengths, counted.bags) = (whole.lengths.clone(), vec![Vec::new(); rows]);
            for (term, summary) in (0..).zip(&terms) {
                summary
                    .cells()
                    .iter()
                    .for_each(|&(row, count)| counted.bags[row as usize].push((term, count)));
            }
        }
        let Piece { size, lengths, text_hashes, .. } = whole;
        Ok(Self { view: documents.with_counted(counted), size, terms, lengths, text_hashes })
    }
}

impl<S> Share<S> {
    /// Takes the terms, with their numbers.
    pub fn take_terms(&mut self) -> impl Iterator<Item = (u32, S)> + use<S> {
        (0..).zip(std::mem::take(&mut self.terms))
    }

    /// Gives the last step something of some `terms`, and anything `further`.
    pub fn pass_on<T: Serialize>(
        self,
        terms: impl IntoIterator<Item = (u32, T)>,
        further: impl Serialize,
    ) -> Reduced {
        let terms = terms.into_iter().map(|(term, summary)| (Name::of(&self.view, term), summary)).collect();
        let Self { size, lengths, text_hashes, .. } = self;
        Reduced::Piece(piece::write(&Piece { size, lengths, text_hashes, terms }, &further))
    }
}

/// An index of documents that have fields but no text, or else of none.
pub(super) fn bare_index(
    documents: Option<Frame>,
    reading: &CorpusOptions,
    context: &Context,
) -> Result<Index> {
    struct Only(Input);
    impl Files for Only {
        fn resolve(&self, _: &Source) -> Result<Input> {
            Ok(self.0.clone())
        }
    }
    let id_field = reading.read.id_field.clone().filter(|_| documents.is_some());
    let options =
        CorpusOptions { read: ReadOptions { id_field, ..ReadOptions::default() }, ..reading.clone() };
    let name = "<data>";
    let files = Only(Input::Frame { name: name.into(), frame: documents.unwrap_or_default() });
    // Its notes would only say that the documents are empty.
    let own = Context { files: &files, notes: Default::default(), ..*context };
    Ok(Corpus::open_parts(&[name.into()], &options, Parts::ALL, &own)?.index)
}

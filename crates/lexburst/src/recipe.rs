//! How text became terms, kept with a model so that new text is treated in the same way.

use clap::ValueEnum;
use lexburst_index::{Layer, TermRules, View};
use lexburst_text::Tokenizer;
use serde::{Deserialize, Serialize};

use crate::options::ViewOptions;
use crate::{Error, Result};

/// A tokenizer and the rules of a view, with the contents of every list. Its fields are a stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub(crate) tokenizer: Tokenizer,
    keep_case: bool,
    stemmer: Option<String>,
    map: Vec<(String, String)>,
    stop_words: Vec<String>,
    stop_terms: Vec<String>,
    only: Option<Vec<String>>,
    ngrams: String,
    layer: String,
    tags: Vec<String>,
    term_field: Option<String>,
}

impl Recipe {
    pub(crate) fn of(view: &View) -> Self {
        let rules = view.rules().clone();
        Self {
            tokenizer: view.index().tokenizer(),
            keep_case: rules.keep_case,
            stemmer: rules.stemmer.map(String::from),
            map: rules.map,
            stop_words: rules.stop_words,
            stop_terms: rules.stop_terms,
            only: rules.only,
            ngrams: rules.ngrams.into(),
            layer: rules.layer.to_possible_value().map(|name| name.get_name().into()).unwrap_or_default(),
            tags: rules.tags,
            term_field: rules.term_field,
        }
    }

    pub(crate) fn rules(&self) -> Result<TermRules> {
        let unknown =
            |cause| Error::Unsuitable(format!("the model makes its terms in an unknown way: {cause}"));
        let own = self.clone();
        Ok(TermRules {
            keep_case: own.keep_case,
            stemmer: own.stemmer.map(|name| name.parse()).transpose().map_err(unknown)?,
            map: own.map,
            stop_words: own.stop_words,
            stop_terms: own.stop_terms,
            only: own.only,
            ngrams: own.ngrams.parse().map_err(unknown)?,
            layer: Layer::from_str(&own.layer, false).map_err(unknown)?,
            tags: own.tags,
            term_field: own.term_field,
            ..TermRules::default()
        })
    }

    /// The rules, unless the user has also said how to make terms.
    pub(crate) fn rules_in_place_of(&self, view: &ViewOptions) -> Result<TermRules> {
        match view.option_for_terms() {
            Some(option) => Err(Error::Usage(format!(
                "the model remembers how its terms were made; leave out --{option}"
            ))),
            None => self.rules(),
        }
    }

    /// Refuses a view whose text was cut into tokens in another way.
    pub(crate) fn check(&self, view: &View) -> Result<()> {
        match (self.tokenizer, view.index().tokenizer()) {
            (own, other) if own != other && self.term_field.is_none() => Err(Error::Unsuitable(format!(
                "the model was learnt with --tokenizer {own}, and this corpus was read with {other}"
            ))),
            _ => Ok(()),
        }
    }
}

/// For each term of a view, its place among a model's `terms`, which are in order of their text.
pub(crate) fn places_among(terms: &[String], view: &View) -> Vec<Option<u32>> {
    let vocabulary = view.vocabulary();
    let mut known = (0..).zip(terms).peekable();
    let place = |term| {
        let name = vocabulary.name(term);
        while known.next_if(|(_, other)| other.as_str() < name).is_some() {}
        known.next_if(|(_, other)| *other == name).map(|(place, _)| place)
    };
    (0..vocabulary.len() as u32).map(place).collect()
}

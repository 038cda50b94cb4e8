//! What a view counts, in two steps.
//!
//! Tokens become *items*: folded, stemmed, mapped, and marked if they are stopped ([`items`]). Items
//! become *terms*: alone, as n-grams or as phrases that the user named ([`vocabulary`]). Where every
//! term is one token, both steps collapse into one table lookup for each token.

pub(crate) mod items;
mod ngrams;
pub(crate) mod outside;
mod phrases;
mod rules;
pub(crate) mod slot;
pub(crate) mod spelling;
mod stop;
pub(crate) mod tags;
mod typed;
pub(crate) mod vocabulary;

pub use rules::{Layer, NgramSizes, TermRules};

/// Stands for no item or term.
pub(crate) const NONE: u32 = u32::MAX;

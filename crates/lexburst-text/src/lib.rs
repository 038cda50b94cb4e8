//! Tokens, folding and stop lists, for lexburst.
//!
//! A [`Tokenizer`] finds where the tokens of a text lie and what [`Breaks`] part them. [`fold`] or
//! [`normalize`] then turns each distinct spelling into a term.
//!
//! ```
//! use lexburst_text::{Tokenizer, fold, stop_list};
//!
//! let stop = stop_list("english").unwrap();
//! let terms = Tokenizer::Words.words("The ÉCLAIRS of Paris!").map(fold);
//! assert_eq!(Vec::from_iter(terms.filter(|term| !stop.contains(&&**term))), ["éclairs", "paris"]);
//! ```

mod breaks;
mod class;
mod krovetz;
mod paragraph;
mod rules;
mod scan;
mod sentence;
mod simd;
mod stem;
mod stop;
mod term;
mod tokenizer;
mod unspaced;

pub use breaks::Breaks;
pub use stem::Stemmer;
pub use stop::{stop_list, stop_list_names};
pub use term::{fold, normalize};
pub use tokenizer::{Token, Tokenizer};

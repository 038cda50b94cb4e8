//! Ranking documents for a query, and judging the ranking. `docs/methods/search.md` has the formulas.

pub mod measures;
pub mod models;
mod ranker;

pub use ranker::{Ranker, Scored, Term};

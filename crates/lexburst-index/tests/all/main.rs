//! Tests of the index and its views, against slow and obvious answers.

mod building;
mod damage;
mod documents;
mod postings;
mod released;
mod support;
mod terms;

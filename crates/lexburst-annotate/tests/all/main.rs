//! Tests of annotation through its public interface.

mod english;
mod gold;
mod models;
mod segment;

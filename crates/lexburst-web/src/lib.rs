//! The report and the local page of lexburst.

pub mod report;
mod serve;

pub use serve::Server;

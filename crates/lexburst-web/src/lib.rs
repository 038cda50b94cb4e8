//! The report and the local page of lexburst.

mod serve;

pub use serve::Server;

//! The report and the local page of lexburst.

//! The Python package of lexburst.

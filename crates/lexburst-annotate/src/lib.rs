//! Tags, lemmas, phrases, entities and senses, for lexburst.

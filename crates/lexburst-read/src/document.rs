//! What reading yields.

use std::ops::Range;
use std::sync::Arc;

/// One text, with what is known about it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Document {
    /// The record's own id, or else one made from its file and row.
    pub id: String,
    /// The text, with `\n` for every line end. It may be empty.
    pub text: String,
    /// Every other field that has a value, `file` and `folder` among them. Each name occurs once, and
    /// is spelled as [`field_name`] spells it.
    pub fields: Vec<(Arc<str>, Cell)>,
    /// The tokens, if the format has its own.
    pub tokens: Option<Box<Tokenised>>,
    /// What an annotator says of the text, if one has read it.
    pub annotations: Option<Box<crate::Annotations>>,
}

impl Document {
    /// The field of this name, as [`field_name`] spells it.
    pub fn field(&self, name: &str) -> Option<&Cell> {
        self.fields.iter().find(|(own, _)| **own == *name).map(|(_, cell)| cell)
    }
}

/// The tokens that a format gives, and what it says of each. In the text, nothing but white space lies
/// between them: one line end before a sentence, and two before a paragraph.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tokenised {
    /// Where each token is in the text.
    pub spans: Vec<Range<u32>>,
    /// For each layer, a line for each token.
    layers: [String; 3],
}

impl Tokenised {
    /// For the lemma, the universal tag and the corpus's own tag in turn: each token's value, unless no
    /// token has one.
    pub fn layers(&self) -> [Option<impl Iterator<Item = &str>>; 3] {
        self.layers
            .each_ref()
            .map(|values| (values.len() > self.spans.len()).then(|| values.split_terminator('\n')))
    }

    pub(crate) fn push(&mut self, span: Range<u32>, values: [&str; 3]) {
        self.spans.push(span);
        for (layer, value) in self.layers.iter_mut().zip(values) {
            layer.extend([value.lines().next().unwrap_or_default().trim(), "\n"]);
        }
    }
}

/// A field's value as written, less surrounding space. See [`crate::values`] for typing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cell {
    /// A single value, never blank.
    One(String),
    /// A list of at least one value.
    List(Vec<String>),
}

impl Cell {
    /// The one value, or each value of the list.
    pub fn values(&self) -> &[String] {
        match self {
            Cell::One(value) => std::slice::from_ref(value),
            Cell::List(values) => values,
        }
    }
}

/// The one spelling of a field's name: lower case, with `_` for each run of inner spaces.
///
/// Pass a name that a user types through this before looking for it.
pub fn field_name(written: &str) -> String {
    written.split_whitespace().collect::<Vec<_>>().join("_").to_lowercase()
}

//! What can go wrong in building, opening and viewing an index.

use std::io;
use std::path::{Path, PathBuf};

use lexburst_read::values::ValueError;
use lexburst_text::Tokenizer;

use crate::FORMAT_VERSION;
use crate::wording::thousands;

/// An error whose message is written for the user. The messages say what each variant means.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Read(#[from] lexburst_read::Error),
    #[error("cannot {action} {path}: {cause}")]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("{0} is not a lexburst index")]
    NotAnIndex(PathBuf),
    #[error("the index {path} is damaged ({fault}); make it again with `lexburst index`")]
    Damaged { path: PathBuf, fault: String },
    #[error(
        "the index {path} was made by a newer lexburst (format {version}; this one reads up to {FORMAT_VERSION})"
    )]
    Newer { path: PathBuf, version: u32 },
    #[error("{0} exists and is not an index, so it was not replaced")]
    WouldReplace(PathBuf),
    #[error("{0} is named as one of the files in the folder of an index; name that folder, or another file")]
    PartOfAnIndex(PathBuf),
    #[error("{0} only lists the shards of an index; name its folder")]
    Manifest(PathBuf),
    #[error("the documents have changed since an unfinished run on them; run again to complete the index")]
    InputChanged,
    #[error("{cause}\nThe finished shards are kept in {kept_in}, and the next run carries on from them.")]
    Unfinished { cause: Box<Error>, kept_in: PathBuf },
    #[error("there are no documents to index{}", String::from_iter(.0.iter().map(|note| format!("; {note}"))))]
    NothingToSave(Vec<String>),
    #[error("text cut with the `{0}` tokenizer cannot be read together with text cut with `{1}`")]
    MixedTokenizers(Tokenizer, Tokenizer),
    #[error("the corpus has more than the limit of {limit} {0}", limit = thousands(*.1 as u64))]
    TooMany(&'static str, usize),
    #[error("this temporary index was made without its {0}")]
    PartMissing(&'static str),
    #[error("no document has the field `{field}`; {near}")]
    UnknownField { field: String, near: String },
    #[error("no document has `{value}` as its {field}; {near}")]
    UnknownValue { field: String, value: String, near: String },
    #[error("in the field `{field}`: {cause}")]
    Value { field: String, cause: ValueError },
    #[error("a document has several values of `{0}`, but can belong to only one --unit")]
    SeveralUnits(String),
    #[error(
        "the --segment pattern `{0}` matches nothing; give a number of tokens, `paragraph`, or a regular expression"
    )]
    PatternNotFound(String),
    #[error(
        "the corpus has no {0} layer; read its files with --annotate, or use annotated input such as CoNLL-U"
    )]
    NoLayer(&'static str),
    #[error("no token has the tag `{tag}`; {near}")]
    UnknownTag { tag: String, near: String },
    #[error("`{0}` in {1} holds no word, as this corpus's tokenizer sees words")]
    NoWord(String, &'static str),
    #[error("`{typed}` in {option} would count every `{read}`, as {}", if .typed.contains('*') {
        "only a --query takes wildcards"
    } else {
        "the tokenizer drops punctuation; --tokenizer whitespace keeps it"
    })]
    MarksDropped { typed: String, read: String, option: &'static str },
    #[error("`{0}` is both named with --term and left out by --stop")]
    Stopped(String),
    #[error("--map makes `{variant}` a variant of both `{}` and `{}`", .terms[0], .terms[1])]
    MappedTwice { variant: String, terms: [String; 2] },
    #[error("{0}")]
    Query(String),
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn io<'a>(action: &'static str, path: &'a Path) -> impl Fn(io::Error) -> Self + Copy + 'a {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }
}

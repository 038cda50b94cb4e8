//! What can go wrong with a model or with the examples that it learns from.

/// An error whose message is written for the user, and reads on from the name of a file.
#[derive(Debug, thiserror::Error, PartialEq, Eq)]
pub enum Error {
    /// The file does not begin as a model does.
    #[error("this is not a model made by `lexburst train`")]
    NotAModel,
    /// The model is for another task.
    #[error("this model is of the kind `{found}`, but one from `train {wanted}` is needed")]
    WrongTask {
        /// The model's task.
        found: String,
        /// The task in hand.
        wanted: &'static str,
    },
    /// The model's format is later than any that this version reads.
    #[error("this model has format {0}, which needs a newer lexburst")]
    Newer(u32),
    /// The model's bytes are not as they were written.
    #[error("this model is damaged or incomplete; copy or train it again")]
    Damaged,
    /// A line of an annotated file cannot be read.
    #[error("line {line}: {cause}")]
    Line {
        /// Its number, from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// The examples cannot teach what was asked.
    #[error("{0}")]
    Unsuitable(String),
    /// The training was told to stop.
    #[error("cancelled")]
    Cancelled,
}

/// A value, or an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

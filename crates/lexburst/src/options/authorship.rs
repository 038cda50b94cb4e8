//! The options that `attribute` and `verify` share.

use lexburst_index::{Condition, Parts};
use serde::Serialize;

use super::{Show, ViewOptions, proportion};
use crate::labels::Split;
use crate::{Error, Needs, Result, Source};

/// Whose texts are known, and how authors are told apart.
#[derive(clap::Args, Clone, Debug, Serialize)]
pub struct Authorship {
    /// The field that names each text's author
    #[arg(long, value_name = "FIELD")]
    pub label: String,

    /// Learn from the documents that meet COND, as in --where, and judge the others
    #[arg(long, value_name = "COND")]
    pub train: Vec<Condition>,

    /// How to tell authors apart
    #[arg(long, value_name = "NAME", default_value = "linear")]
    pub method: StyleMethod,

    /// The share of genuine texts that may be doubted
    #[arg(long, value_name = "A", default_value_t = 0.05, value_parser = proportion)]
    pub alpha: f64,

    /// Give no verdict on fewer than N words
    #[arg(long, value_name = "N", default_value_t = Authorship::USUAL_MIN_LENGTH)]
    pub min_length: u32,

    /// Print the error rates on texts whose authors are known; without --train, by cross-validation
    #[arg(long)]
    pub evaluate: bool,

    /// Cross-validate in N folds [default: the more text, the fewer]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..))]
    pub folds: Option<u32>,

    /// Whether a claim's score is standardised across the authors [default: yes, from 6 authors]
    #[arg(long, value_name = "yes|no")]
    pub renormalise: Option<Renormalise>,

    /// Take each feature's usual rate and spread from this corpus, in place of the known texts
    ///
    /// For every method but `linear`. Repeat it to read several files as one corpus.
    #[arg(long, value_name = "CORPUS")]
    pub against: Vec<Source>,

    /// How many of the commonest words to use [default: 1000 for `burrows` and `cosine`, 50 for `gaps`]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=20_000))]
    pub words: Option<u32>,

    /// Van Halteren's D and S, such as 0.6,0.15 [default: chosen by cross-validation]
    #[arg(long, value_name = "D,S", value_parser = exponents)]
    pub exponents: Option<[f32; 2]>,

    /// A model from `train tagger`, for a profile's syntax in another language than English
    #[arg(long, value_name = "MODEL")]
    pub tagger: Option<Source>,

    /// A model from `train chunker`, to go with --tagger
    #[arg(long, value_name = "MODEL", requires = "tagger")]
    pub chunker: Option<Source>,
}

/// A way of telling authors apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum StyleMethod {
    /// Ridge regression on words, pairs of words, frames of common words, and runs of letters
    Linear,
    /// Van Halteren's Linguistic Profiling: lexical and, for English, syntactic
    Profile,
    /// Linguistic Profiling by words, their sequences and sentence lengths
    ProfileLexical,
    /// Linguistic Profiling by parts of speech and chunks
    ProfileSyntactic,
    /// Burrows' Delta
    Burrows,
    /// Cosine Delta
    Cosine,
    /// The gap model's parameters of the commonest words, after Sarkar
    Gaps,
}

/// Whether a text's scores are standardised across the authors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Renormalise {
    Yes,
    No,
}

fn exponents(typed: &str) -> Result<[f32; 2], &'static str> {
    let number = |typed: &str| typed.trim().parse::<f32>().ok();
    let both = typed.split_once(',').and_then(|(d, s)| Some([number(d)?, number(s)?]));
    both.filter(|[d, s]| (0.1..=4.0).contains(d) && (0.0..=4.0).contains(s))
        .ok_or("expected D from 0.1 to 4 and S from 0 to 4, such as 0.6,0.15")
}

impl Authorship {
    pub(crate) const USUAL_MIN_LENGTH: u32 = 100;

    pub(crate) fn check_view(view: &ViewOptions) -> Result<()> {
        match view.ngrams.is_none_or(|sizes| sizes.single_words()) {
            true => Ok(()),
            false => Err(Error::Usage("--ngrams has no effect here: each method makes its own".into())),
        }
    }

    pub(crate) fn needs(&self, show: &Show) -> Result<Needs<'_>> {
        use StyleMethod::*;
        let is_profile = matches!(self.method, Profile | ProfileLexical | ProfileSyntactic);
        let misuses = [
            (
                self.tagger.is_some() && !matches!(self.method, Profile | ProfileSyntactic),
                "--tagger needs --method profile or profile-syntactic",
            ),
            (self.evaluate && !show.show.is_empty(), "--show has no effect with --evaluate"),
            (!self.against.is_empty() && self.method == Linear, "--against has no effect on --method linear"),
            (self.exponents.is_some() && !is_profile, "--exponents needs one of the profile methods"),
            (
                self.words.is_some() && (is_profile || self.method == Linear),
                "--words needs --method burrows, cosine or gaps",
            ),
        ];
        if let Some((_, misuse)) = misuses.into_iter().find(|(applies, _)| *applies) {
            return Err(Error::Usage(misuse.into()));
        }
        let against = Vec::from_iter((!self.against.is_empty()).then_some(self.against.as_slice()));
        Ok(Needs {
            parts: Parts { text: true, breaks: is_profile } | Split::parts(&self.train),
            positions: true,
            against,
            ..Needs::default()
        })
    }
}

//! Cuts documents into pieces.

use std::fmt;
use std::num::NonZeroU32;
use std::ops::Range;
use std::str::FromStr;

use lexburst_text::Breaks;
use rayon::prelude::*;
use regex::{Regex, RegexBuilder};

use super::{Reader, Span, View};
use crate::{Error, Parts, Progress};

/// Where documents are cut. Pieces with no tokens are not made, but an empty document stays.
#[derive(Clone, Debug, serde::Serialize)]
#[serde(into = "String")]
pub enum Segmenting {
    /// After every so many tokens. The last piece may be shorter.
    Tokens(NonZeroU32),
    /// At blank or indented lines; in a document with neither, at lines that start a sentence.
    Paragraph,
    /// Before each sentence.
    Sentence,
    /// Before each line.
    Line,
    /// Before each match, in which `^` and `$` stand for the ends of a line.
    Pattern(Regex),
}

impl FromStr for Segmenting {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let is_number = typed.starts_with(|c: char| c.is_ascii_digit())
            && typed.chars().all(|c| c.is_ascii_digit() || ",_".contains(c));
        if is_number {
            let size = typed.replace([',', '_'], "").parse();
            size.map(Self::Tokens).map_err(|_| format!("a segment has from 1 to {} tokens", u32::MAX))
        } else if typed.is_empty() {
            Err("expected a number of tokens, paragraph, sentence, line, or a regular expression".to_owned())
        } else if let Some(named) = [Self::Paragraph, Self::Sentence, Self::Line]
            .into_iter()
            .find(|named| typed.to_lowercase().trim_end_matches('s') == named.to_string())
        {
            Ok(named)
        } else {
            RegexBuilder::new(typed)
                .multi_line(true)
                .build()
                .map(Self::Pattern)
                .map_err(|error| error.to_string())
        }
    }
}

impl fmt::Display for Segmenting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tokens(size) => size.fmt(f),
            Self::Paragraph => f.write_str("paragraph"),
            Self::Sentence => f.write_str("sentence"),
            Self::Line => f.write_str("line"),
            Self::Pattern(pattern) => pattern.fmt(f),
        }
    }
}

impl From<Segmenting> for String {
    fn from(segmenting: Segmenting) -> Self {
        segmenting.to_string()
    }
}

impl Segmenting {
    pub(super) fn parts(&self) -> Parts {
        Parts {
            text: matches!(self, Self::Pattern(_)),
            breaks: matches!(self, Self::Paragraph | Self::Sentence | Self::Line),
        }
    }

    /// A word such as `chapter` may not have been meant as a pattern.
    pub(super) fn note(&self, pieces: u32) -> Option<String> {
        let pieces = crate::wording::counted(pieces as usize, "segment");
        matches!(self, Self::Pattern(_))
            .then(|| format!("made {pieces}, cutting at each match of the regular expression `{self}`"))
    }

    pub(super) fn cut(&self, view: &View, progress: &dyn Progress) -> Result<Vec<Span>, Error> {
        progress.begin("Cutting segments", Some(view.tokens()));
        let cut_share = |reader: &mut Reader, (documents, tokens): (Range<u32>, u64)| {
            let (mut pieces, mut cuts, mut is_cut) = (Vec::with_capacity(documents.len()), Vec::new(), false);
            for document in documents {
                let (span, mut start) = (view.span(document), 0);
                self.find_cuts(reader, document, span.length, &mut cuts)?;
                is_cut |= !cuts.is_empty();
                cuts.retain(|&cut| 0 < cut && cut < span.length);
                cuts.dedup();
                for (segment, end) in (1..).zip(cuts.drain(..).chain([span.length])) {
                    pieces.push(Span {
                        segment,
                        start: span.start + u64::from(start),
                        length: end - start,
                        ..span
                    });
                    start = end;
                }
            }
            progress.step(tokens).map(|()| (pieces, is_cut))
        };
        let shares = view.shares().into_par_iter().map_init(|| view.reader(), cut_share);
        let (pieces, are_cut): (Vec<Vec<Span>>, Vec<bool>) = shares.collect::<Result<_, _>>()?;
        if let Self::Pattern(pattern) = self
            && view.tokens() > 0
            && !are_cut.contains(&true)
        {
            return Err(Error::PatternNotFound(pattern.to_string()));
        }
        let pieces = pieces.concat();
        if u32::try_from(pieces.len()).is_ok() {
            Ok(pieces)
        } else {
            Err(Error::TooMany("segments", u32::MAX as usize))
        }
    }

    /// Fills `cuts` with how many tokens come before each, in order.
    fn find_cuts(
        &self,
        reader: &mut Reader,
        document: u32,
        length: u32,
        cuts: &mut Vec<u32>,
    ) -> Result<(), Error> {
        let mut cut_at = |wanted: Breaks, cuts: &mut Vec<u32>| {
            let breaks = (0..).zip(reader.breaks(document)?).skip(1);
            cuts.extend(breaks.filter(|(_, before)| before.contains(wanted)).map(|(before, _)| before));
            Ok::<_, Error>(())
        };
        match self {
            Self::Tokens(size) => cuts.extend((0..length).step_by(size.get() as usize)),
            Self::Sentence => cut_at(Breaks::SENTENCE, cuts)?,
            Self::Line => cut_at(Breaks::LINE, cuts)?,
            Self::Paragraph => {
                cut_at(Breaks::PARAGRAPH, cuts)?;
                if cuts.is_empty() {
                    cut_at(Breaks::LINE | Breaks::SENTENCE, cuts)?;
                }
            }
            Self::Pattern(pattern) => {
                let passage = reader.passage(document, 1..=length)?;
                let tokens_before = |byte| passage.tokens.partition_point(|token| token.start < byte) as u32;
                cuts.extend(pattern.find_iter(&passage.text).map(|found| tokens_before(found.start())));
            }
        }
        Ok(())
    }
}

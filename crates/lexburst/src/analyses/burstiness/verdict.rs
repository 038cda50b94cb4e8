//! What a fit says of a term: its kind, and its place in the table.

use lexburst_stats::gap::{GapFit, GapSummary};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Topical,
    Common,
    Scattered,
    Unclear,
}

/// Two standard deviations either side of the burstiness.
fn bounds(fit: &GapFit) -> (f64, f64) {
    (fit.burstiness - 2.0 * fit.burstiness_sd, fit.burstiness + 2.0 * fit.burstiness_sd)
}

impl Kind {
    pub fn of(summary: &GapSummary, fit: &GapFit) -> Self {
        let (low, high) = bounds(fit);
        let gap_between = 1.0 / fit.rate_between;
        // A group may borrow its strength, but must itself show that it has bursts.
        if low > 3.0 && gap_between > 1000.0 && fit.log10_bf > 0.0 {
            Self::Topical
        } else if summary.count() < 10 {
            Self::Unclear
        } else if gap_between <= 2000.0 {
            Self::Common
        } else if high < 3.0 {
            Self::Scattered
        } else {
            Self::Unclear
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Topical => "topical",
            Self::Common => "common",
            Self::Scattered => "scattered",
            Self::Unclear => "unclear",
        }
    }
}

/// How well a term stands for a subject or a kind of text, in a corpus of `tokens` tokens.
/// `docs/methods/gap-model.md` gives the reason for each factor.
pub(super) fn rank_score(term: &str, summary: &GapSummary, fit: &GapFit, tokens: u64) -> f64 {
    const FUNCTION_WORD_BITS: f64 = 2.0;
    const TABLE_GAP: f64 = 50.0;
    const NOTATION_WEIGHT: f64 = 0.2;
    let strength = (bounds(fit).0 - FUNCTION_WORD_BITS).max(0.0);
    let bursts = fit.rate_between * tokens as f64 * summary.repeat_docs() as f64 / summary.docs() as f64;
    let prose = 1.0 / (1.0 + TABLE_GAP * fit.rate_within);
    strength * bursts.sqrt() * prose * if is_notation(term) { NOTATION_WEIGHT } else { 1.0 }
}

/// Numbers, symbols, codes and lone letters. One character of a script without case may well be a word.
fn is_notation(term: &str) -> bool {
    let lone_letter =
        term.chars().count() == 1 && term.contains(|c: char| c.is_lowercase() || c.is_uppercase());
    lone_letter || term.contains(|c: char| c.is_ascii_digit()) || !term.contains(char::is_alphabetic)
}

//! Scores for the terms that link two literatures, and for what lies at the far end of such links.

/// The number of records at which a link has half its full strength.
const HALF_STRENGTH: f64 = 2.0;
/// How many times commoner than in general English a word must be to count as half technical.
const HALF_TECHNICAL: f64 = 100.0;
/// What is left to a phrase such as *diagnosis and treatment*.
const INNER_FUNCTION_WORD: f64 = 0.3;
/// The share of a literature that must mention a candidate for it to be half as new.
const HALF_NEW: f64 = 0.01;

/// Swanson, Smalheiser and Torvik's weight of a term that some `records` hold on each side, which have
/// `common` subject headings in common.
pub fn mesh_weight(common: usize, records: [usize; 2]) -> f64 {
    100.0 * common as f64 / (records[0] as f64 * records[1] as f64)
}

/// From 0 to 1: a second record adds much to a link, and a twentieth little.
fn strength(records: usize) -> f64 {
    records as f64 / (records as f64 + HALF_STRENGTH)
}

/// From 0 to 1: how far a word's rate in the titles exceeds its rate in general English.
pub fn technicality(own_rate: f64, general_rate: f64) -> f64 {
    own_rate / (own_rate + HALF_TECHNICAL * general_rate)
}

/// How titles use a word or phrase.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    /// How often it occurs.
    pub uses: usize,
    /// How often it has punctuation or a function word on both sides.
    pub alone: usize,
    /// How often its last word occurs.
    pub head_uses: usize,
    /// How often its last word comes before *of*, as *role* and *effect* do.
    pub head_before_of: usize,
    /// The [`technicality`] of its most technical word.
    pub technicality: f64,
    /// Whether it holds a function word.
    pub has_function_word: bool,
}

impl Usage {
    /// From 0 to 1: how much it looks like the name of a thing, and not a fragment or a turn of phrase.
    pub fn termhood(&self) -> f64 {
        let alone = (self.alone as f64 + 0.5) / (self.uses as f64 + 1.0);
        let framing = (self.head_before_of as f64 + 0.1) / (self.head_uses as f64 + 1.0);
        let whole = if self.has_function_word { INNER_FUNCTION_WORD } else { 1.0 };
        self.technicality * alone.sqrt() * (1.0 - framing).powi(2) * whole
    }
}

/// The termhood of a heading, which is `named` in the titles of some of its `records`. Titles name what a
/// paper is about, and seldom the methods that an indexer also notes.
pub fn heading_termhood(named: usize, records: usize) -> f64 {
    ((named as f64 + 0.3) / (records as f64 + 3.0)).sqrt()
}

/// The score of a term that some `records` hold on each side.
pub fn bridge_score(records: [usize; 2], termhood: f64) -> f64 {
    strength(records[0]) * strength(records[1]) * termhood
}

/// The score of a candidate, from its number of records on each bridge, and the share of the first
/// literature that mentions it already.
pub fn candidate_score(records: &[usize], direct_share: f64, termhood: f64) -> f64 {
    let bridges = records.iter().filter(|&&records| records > 0).count() as f64;
    let strengths: f64 = records.iter().copied().map(strength).sum();
    bridges * strengths * termhood / (1.0 + direct_share / HALF_NEW)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_equal_sums_worked_on_paper() {
        assert_eq!(mesh_weight(3, [2, 5]), 30.0);
        assert_eq!(bridge_score([2, 6], 0.5), 0.5 * 0.75 * 0.5);
        assert_eq!(bridge_score([0, 6], 0.5), 0.0);
        assert_eq!(candidate_score(&[2, 0, 6], 0.01, 1.0), 2.0 * 1.25 / 2.0);
    }

    #[test]
    fn two_thin_bridges_beat_one_thick_one() {
        assert!(candidate_score(&[1, 1], 0.0, 1.0) > candidate_score(&[1000], 0.0, 1.0));
    }
}

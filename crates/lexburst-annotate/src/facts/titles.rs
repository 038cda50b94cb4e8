//! The words of titles.

use std::ops::Range;

use super::names::Words;
use crate::segment::WordSet;

static HEADS: WordSet = WordSet::new(
    "administrator adviser advisor analyst attorney ceo cfo chair chairman chairperson \
    chairwoman chief co-founder cofounder commissioner consultant controller coo counsel cto dealer dean \
    director economist editor engineer executive founder governor head leader manager officer official \
    partner president professor researcher scientist secretary spokesman spokesperson spokeswoman \
    strategist trader treasurer vp svp evp",
);

static MODIFIERS: WordSet = WordSet::new(
    "acting assistant associate board co corporate deputy finance financial former \
    general interim investment managing marketing new operating press principal research retired senior \
    technical technology vice",
);
/// With a capital, these more often end the name of a company than start a title.
static ALSO_IN_NAMES: WordSet = WordSet::new(
    "new board co corporate finance financial investment marketing press research \
    technology",
);

pub(super) fn is_head(word: &str) -> bool {
    let is_one = |word| HEADS.has(word);
    // With its capital, *Dean* is more often a name.
    is_one(word) && word != "Dean"
        || word.rsplit_once('-').is_some_and(|(first, last)| is_one(last) || is_one(first))
}

impl Words<'_> {
    pub(super) fn is_of_title(&self, at: usize) -> bool {
        let word = self.form(at);
        let in_name = self.is_capitalised(at) && ALSO_IN_NAMES.has(word);
        is_head(word) || MODIFIERS.has(word) && !in_name
    }

    /// The whole of a title, such as *chairman and chief executive officer*, given its first noun.
    pub(super) fn title_around(&self, head: usize) -> Range<usize> {
        let mut start = head;
        while let Some(before) = start.checked_sub(1 + usize::from(start > 1 && self.form(start - 1) == "-"))
        {
            if !self.is_of_title(before) {
                break;
            }
            start = before;
        }
        let (mut at, mut end) = (head, head + 1);
        loop {
            let link = usize::from(["and", "-", ",", "/"].contains(&self.form(at + 1)));
            at += 1 + link;
            if !MODIFIERS.has(self.form(at)) && !is_head(self.form(at)) {
                return start..end;
            } else if is_head(self.form(at)) || self.form(at).eq_ignore_ascii_case("general") {
                end = at + 1;
            }
        }
    }

    /// Where a title starts if the nouns and adjectives before it belong to it, as in *an oil analyst*.
    pub(super) fn with_modifiers(&self, start: usize) -> usize {
        (start.saturating_sub(3)..start).rev().take_while(|&at| self.is_common(at)).last().unwrap_or(start)
    }
}

//! The words of titles.

use std::ops::Range;

use super::names::Words;
use crate::segment::is_listed;

const HEADS: &str = "administrator adviser advisor analyst attorney ceo cfo chair chairman chairperson \
    chairwoman chief co-founder cofounder commissioner consultant controller coo counsel cto dealer dean \
    director economist editor engineer executive founder governor head leader manager officer official \
    partner president professor researcher scientist secretary spokesman spokesperson spokeswoman \
    strategist trader treasurer";
const SHORT_HEADS: &str = "vp svp evp";

const MODIFIERS: &str = "acting assistant associate board co corporate deputy finance financial former \
    general interim investment managing marketing new operating press principal research retired senior \
    technical technology vice";
/// With a capital, these more often end the name of a company than start a title.
const ALSO_IN_NAMES: &str = "new board co corporate finance financial investment marketing press research \
    technology";

pub(super) fn is_head(word: &str) -> bool {
    let is_one = |word| is_listed(word, HEADS) || is_listed(word, SHORT_HEADS);
    // With its capital, *Dean* is more often a name.
    is_one(word) && word != "Dean"
        || word.rsplit_once('-').is_some_and(|(first, last)| is_one(last) || is_one(first))
}

impl Words<'_> {
    pub(super) fn is_of_title(&self, at: usize) -> bool {
        let word = self.form(at);
        let in_name = self.is_capitalised(at) && is_listed(word, ALSO_IN_NAMES);
        is_head(word) || is_listed(word, MODIFIERS) && !in_name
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
            if !is_listed(self.form(at), MODIFIERS) && !is_head(self.form(at)) {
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

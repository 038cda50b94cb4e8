//! Krovetz's stemmer (1993), which takes an ending off only to arrive at a word of the dictionary, and
//! leaves alone a word that is there already.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use crate::stop_list;

/// Each headword or irregular form, with its headword.
static DICTIONARY: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let listed = include_str!("../data/kstem-words.txt").lines();
    // WordNet has no function words.
    let function_words = stop_list("english").into_iter().flatten().map(|&word| (word, word));
    function_words.chain(listed.map(|line| line.split_once(' ').unwrap_or((line, line)))).collect()
});

/// Stands for taking off the second of two like letters, as in *stopped*.
const UNDOUBLE: &str = "-";

/// An ending; what to try in its place, in order; and what to put there if none of those gives a word.
type Rule = (&'static str, &'static [&'static str], Option<&'static str>);

/// Of each step, only the first rule whose ending fits is tried.
const STEPS: [&[Rule]; 3] = [
    &[
        ("ss", &[], None),
        ("us", &["u"], None),
        ("is", &["i"], None),
        ("ies", &["ie", "y"], Some("y")),
        ("sses", &["ss", "sse", "s"], Some("ss")),
        ("es", &["e", ""], Some("e")),
        ("s", &[""], Some("")),
    ],
    &[
        ("ied", &["ie", "y"], Some("y")),
        ("eed", &["ee"], None),
        ("ed", &["e", "", UNDOUBLE], None),
        ("ing", &["e", "", UNDOUBLE], None),
    ],
    &[
        ("iness", &["y"], Some("y")),
        ("ness", &[""], Some("")),
        ("ically", &["ical", "ic"], Some("ic")),
        ("ily", &["y", "i"], None),
        ("ly", &["", "le", "e"], None),
        ("ability", &["able", "e", ""], Some("able")),
        ("ity", &["", "e"], None),
        ("ization", &["ize"], Some("ize")),
        ("isation", &["ise"], Some("ise")),
        ("ication", &["y", "icate"], None),
        ("ation", &["ate", "e", ""], None),
        ("ion", &["e", ""], None),
        ("ier", &["y"], None),
        ("er", &["e", "", UNDOUBLE], None),
        ("or", &["e", ""], None),
        ("ical", &["ic", "ics", "y", ""], None),
        ("ial", &["y", "e", "", "ia"], None),
        ("al", &["e", "", "a", "um"], None),
        ("ative", &["ate", "e", "", "ation"], None),
        ("ive", &["e", "", "ion"], None),
        ("ize", &["", "e", UNDOUBLE], None),
        ("ment", &[""], None),
        ("able", &["e", "", UNDOUBLE, "ate"], None),
        ("ism", &["", "e"], None),
        ("ic", &["y", "e", "", "ia", "a"], None),
        ("ncy", &["nt", "nce"], None),
        ("ance", &["e", ""], None),
    ],
];

/// The shortest stem that may be left, since most runs of two letters are in the dictionary.
const SHORTEST: usize = 3;

/// Of a phrase, the last word is stemmed, as by the other stemmers.
pub(crate) fn stem(word: &str) -> Cow<'_, str> {
    if let Some((before, last)) = word.rsplit_once(' ') {
        return format!("{before} {}", stem(last)).into();
    }
    let word = word.strip_suffix("'s").filter(|owner| !owner.is_empty()).unwrap_or(word);
    if !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return word.into();
    }
    match DICTIONARY.get(word) {
        Some(&headword) => headword.into(),
        None => reduced(word, &STEPS).map_or_else(Cow::Owned, Cow::Borrowed),
    }
}

/// The headword that some steps lead to, or else the word less the endings that are safe to take off.
fn reduced(word: &str, steps: &[&[Rule]]) -> Result<&'static str, String> {
    let Some((step, later)) = steps.split_first() else { return Err(word.to_owned()) };
    let Some((ending, replacements, default)) = step.iter().find(|(ending, ..)| word.ends_with(ending))
    else {
        return reduced(word, later);
    };
    let start = &word[..word.len() - ending.len()];
    let with = |replacement: &str| {
        let candidate = match (replacement, start.as_bytes()) {
            (UNDOUBLE, [.., last, again]) if last == again => start[..start.len() - 1].to_owned(),
            (UNDOUBLE, _) => return None,
            _ => [start, replacement].concat(),
        };
        (candidate.len() >= SHORTEST).then_some(candidate)
    };
    let candidates = || replacements.iter().filter_map(|replacement| with(replacement));
    if let Some(headword) = candidates().find_map(|candidate| DICTIONARY.get(candidate.as_str())) {
        return Ok(headword);
    }
    // An adverb is made from an adjective that may itself be made, as in *agriculturally*.
    if *ending == "ly"
        && let Ok(headword) = reduced(start, steps)
    {
        return Ok(headword);
    }
    reduced(&default.and_then(with).unwrap_or_else(|| word.to_owned()), later)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stems(words: &str) -> String {
        Vec::from_iter(words.split(' ').map(stem)).join(" ")
    }

    /// The example in Callan's course on text mining, without its stop words.
    #[test]
    fn the_published_example() {
        assert_eq!(
            stems(
                "marketing strategies carried companies agricultural chemicals report predictions market share \
                chemicals report market statistics"
            ),
            "marketing strategy carry company agriculture chemical report prediction market share chemical report \
            market statistic"
        );
    }

    #[test]
    fn inflections_lead_to_their_own_word() {
        assert_eq!(
            stems("hoping hopping hoped hopped dies tried classes horses boxes flew men king's calories"),
            "hope hop hope hop die try class horse box fly man king calorie"
        );
    }

    #[test]
    fn words_of_their_own_are_kept_apart() {
        let words =
            "news university universe general generous policy police business hardly this during gas 1990s";
        assert_eq!(stems(words), words);
    }

    #[test]
    fn unknown_words_lose_only_safe_endings() {
        assert_eq!(
            stems("agrochemicals zorbies zorbiness zorbing zorbal s es"),
            "agrochemical zorby zorby zorbing zorbal s es"
        );
    }
}

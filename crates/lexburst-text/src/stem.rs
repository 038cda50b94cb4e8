//! Stemmers: Porter's, Krovetz's, and those of Snowball.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use frostem::Algorithm;

/// Those that are not Snowball's.
const OWN: [Stemmer; 3] = [Stemmer(Rules::Krovetz), Stemmer(Rules::PorterMartin), Stemmer::NONE];

/// A stemmer, named by its language (`german`, `de`), as `porter` for the algorithm of Porter's 1980
/// paper, as `porter-martin` for the program that he later published, or as `kstem` for Krovetz's.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(into = "String")]
pub struct Stemmer(Rules);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Rules {
    Snowball(Algorithm),
    PorterMartin,
    Krovetz,
    None,
}

impl Stemmer {
    /// The stemmer named `none`, which leaves words as they are.
    pub const NONE: Self = Self(Rules::None);

    /// What a word is counted as: its stem, or the word itself where the stem is empty.
    pub fn term(self, word: &str) -> Cow<'_, str> {
        Some(self.stem(word)).filter(|stem| !stem.is_empty()).unwrap_or(word.into())
    }

    /// The stem of a word, which can be empty: Porter's takes all of *s* for an ending.
    /// It has capitals in the places where the word has them.
    pub fn stem(self, word: &str) -> Cow<'_, str> {
        let is_small_ascii = word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
        if is_small_ascii || !word.chars().any(char::is_uppercase) {
            return self.stem_lower_case(word);
        }
        // İ is the one capital whose lower case is two characters.
        let lower = word.replace('İ', "i").to_lowercase();
        let mut written = word.chars();
        let cased = |letter: char| match (written.next(), letter.to_uppercase()) {
            (Some('İ'), _) if letter == 'i' => 'İ',
            (Some(own), mut upper) if own.is_uppercase() && upper.len() == 1 => {
                upper.next().unwrap_or(letter)
            }
            _ => letter,
        };
        self.stem_lower_case(&lower).chars().map(cased).collect()
    }

    fn stem_lower_case(self, word: &str) -> Cow<'_, str> {
        match self.0 {
            Rules::Snowball(Algorithm::English) if !has_english_affix(word) => word.into(),
            Rules::Snowball(algorithm) => frostem::Stemmer::new(algorithm).stem(word),
            Rules::PorterMartin => porter_martin(word),
            Rules::Krovetz => crate::krovetz::stem(word),
            Rules::None => word.into(),
        }
    }
}

/// Whether any rule of Snowball's English might apply. Most of a large vocabulary is names, numbers and
/// codes, and this turns them away far sooner than the stemmer does.
fn has_english_affix(word: &str) -> bool {
    const ENDINGS: [&[u8; 2]; 16] = [
        b"al", b"ci", b"ed", b"er", b"gi", b"ic", b"li", b"ll", b"ng", b"nt", b"on", b"or", b"sm", b"st",
        b"ti", b"ul",
    ];
    word.starts_with('\'')
        || word.ends_with(['e', 's', 'y', '\''])
        || word.as_bytes().last_chunk().is_some_and(|end| ENDINGS.contains(&end))
}

/// Porter's program leaves words of one or two letters alone, and its step 2 has two rules that his
/// paper lacks: *bli* to *ble*, and *logi* to *log*.
fn porter_martin(word: &str) -> Cow<'_, str> {
    /// The endings that step 1 turns into a final *i*.
    const TO_I: [&str; 13] =
        ["y", "ys", "yed", "yeds", "ying", "yings", "i", "is", "ies", "ied", "ieds", "iing", "iings"];
    if word.chars().nth(2).is_none() {
        return word.into();
    }
    let paper = frostem::Stemmer::new(Algorithm::Porter);
    let revised = [("bl", "ble"), ("log", "log")].into_iter().find_map(|(old, new)| {
        let (start, ending) = word.rsplit_once(old)?;
        (TO_I.contains(&ending) && has_vowel_then_consonant(start)).then(|| [start, new].concat())
    });
    // Steps 1 and 2 do nothing to either new ending, so this applies only the later steps.
    revised.map_or_else(|| paper.stem(word), |revised| paper.stem(&revised).into_owned().into())
}

/// Porter's condition m > 0. A *y* is a vowel after a consonant.
fn has_vowel_then_consonant(letters: &str) -> bool {
    let mut was_vowel = None;
    letters.chars().any(|letter| {
        let is_vowel = "aeiou".contains(letter) || (letter == 'y' && was_vowel == Some(false));
        was_vowel.replace(is_vowel) == Some(true) && !is_vowel
    })
}

impl FromStr for Stemmer {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let typed = name.replace('_', "-");
        if let Some(own) = OWN.into_iter().find(|own| own.to_string().eq_ignore_ascii_case(&typed)) {
            return Ok(own);
        }
        Algorithm::from_name(name).map(Rules::Snowball).map(Self).map_err(|_| {
            let mut names: Vec<String> =
                Algorithm::all().iter().map(|algorithm| algorithm.name().into()).collect();
            names.extend(OWN.map(String::from));
            names.sort_unstable();
            format!("the stemmers are {}", names.join(", "))
        })
    }
}

impl fmt::Display for Stemmer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            Rules::Snowball(algorithm) => algorithm.name(),
            Rules::PorterMartin => "porter-martin",
            Rules::Krovetz => "kstem",
            Rules::None => "none",
        })
    }
}

impl From<Stemmer> for String {
    fn from(stemmer: Stemmer) -> Self {
        stemmer.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_with_no_english_affix_is_its_own_stem() {
        let stemmer = frostem::Stemmer::new(Algorithm::English);
        let letters = || ('a'..='z').chain(['\'', '1', 'é']);
        let endings = Vec::from_iter(letters().flat_map(|a| letters().map(move |b| format!("{a}{b}"))));
        let starts =
            ["", "y", "sk", "generat", "consideration", "nationaliz", "biologi", "hopef", "rationali"];
        let made =
            starts.into_iter().flat_map(|start| endings.iter().map(move |end| format!("{start}{end}")));
        for word in made.chain(include_str!("../data/kstem-words.txt").split_whitespace().map(str::to_owned))
        {
            assert!(has_english_affix(&word) || stemmer.stem(&word) == word, "{word}");
        }
    }
}

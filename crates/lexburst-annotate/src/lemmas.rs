//! Lemmas, by rules that rewrite a word's ending: the rule that the word had in training with the same
//! tag, or else one that words with the same ending had.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::Result;
use crate::keys::{Keys, hash, join, key};
use crate::lexicon::Lexicon;
use crate::model_file::{Reader, Writer, require};
use crate::word::{Case, Word};

/// How many rules a cue keeps.
const CHOICES: usize = 3;
const NO_RULE: u32 = u32::MAX;

/// How a form becomes its lemma.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Rule {
    /// How many characters go from its end.
    cut: u32,
    lowers: bool,
    ending: String,
}

impl Rule {
    fn between(form: &str, lemma: &str) -> Self {
        let from = |form: &str, lowers| {
            let shared = form.chars().zip(lemma.chars()).take_while(|(a, b)| a == b).count();
            Rule {
                cut: (form.chars().count() - shared) as u32,
                lowers,
                ending: lemma.chars().skip(shared).collect(),
            }
        };
        if lemma.contains(char::is_uppercase) {
            from(form, false)
        } else {
            from(&lexburst_text::fold(form), true)
        }
    }

    fn apply<'a>(&'a self, form: &'a str) -> Option<Cow<'a, str>> {
        let form = if self.lowers { lexburst_text::fold(form) } else { Cow::Borrowed(form) };
        let kept = match self.cut.checked_sub(1) {
            Some(last) => form.char_indices().nth_back(last as usize)?.0,
            None => form.len(),
        };
        match form {
            _ if kept == 0 => (!self.ending.is_empty()).then_some(Cow::Borrowed(&self.ending)),
            Cow::Borrowed(form) if self.ending.is_empty() => Some(Cow::Borrowed(&form[..kept])),
            _ => Some(Cow::Owned([&form[..kept], &self.ending].concat())),
        }
    }
}

/// The cue of a word exactly as written, and the cue of it in any case.
fn word_cues(form: &str, word: &Word, tag: usize) -> [u32; 2] {
    [hash(form), word.lower].map(|word| key(join(word, tag as u64)))
}

/// The cues of a word's endings, longest first, down to none at all.
fn ending_cues(word: &Word, tag: usize) -> impl Iterator<Item = u32> {
    let kind = join(tag as u64, u64::from(matches!(word.case, Case::Lower | Case::None)));
    let endings = word.suffixes.into_iter().rev().filter(|&ending| ending != 0).chain([0]);
    endings.map(move |ending| key(join(join(ending, 0), kind)))
}

pub(crate) struct Lemmatiser {
    rules: Vec<Rule>,
    cues: Keys,
    /// The rules of each cue, commonest first.
    choices: Vec<[u32; CHOICES]>,
}

impl Lemmatiser {
    /// Learns from each token's form, lemma and numbered tag.
    pub(crate) fn learn<'a>(tokens: impl Iterator<Item = (&'a str, &'a str, usize)>) -> Self {
        let mut tokens: Vec<_> = tokens.filter(|(_, lemma, _)| !lemma.is_empty()).collect();
        tokens.sort_unstable();
        let mut votes: BTreeMap<u32, BTreeMap<Rule, usize>> = BTreeMap::new();
        for same in tokens.chunk_by(|a, b| a == b) {
            let (form, lemma, tag) = same[0];
            let (word, rule) = (Word::new(form), Rule::between(form, lemma));
            let mut vote =
                |cue, count| *votes.entry(cue).or_default().entry(rule.clone()).or_default() += count;
            let [exact, any_case] = word_cues(form, &word, tag);
            vote(exact, same.len());
            // A rule that keeps capitals suits only this spelling, and numbers share their hashes.
            if rule.lowers && !form.contains(|c: char| c.is_ascii_digit()) {
                vote(any_case, same.len());
            }
            // New words are like rare ones, so each word has one vote; and irregular ones have none.
            let known = word.suffixes.iter().filter(|&&ending| ending != 0).count();
            if rule.cut == 0 && rule.ending.is_empty() || rule.cut as usize + 1 < form.chars().count() {
                let cues = (known + 1).saturating_sub(rule.cut as usize);
                ending_cues(&word, tag).take(cues).for_each(|cue| vote(cue, 1));
            }
        }
        let mut numbers: BTreeMap<&Rule, u32> = BTreeMap::new();
        let mut rules = Vec::new();
        let choices = votes.values().map(|votes| {
            let mut ranked: Vec<_> = votes.iter().collect();
            ranked.sort_by_key(|&(_, count)| Reverse(count));
            std::array::from_fn(|place| match ranked.get(place) {
                Some(&(rule, count)) if count * 20 >= *ranked[0].1 => {
                    *numbers.entry(rule).or_insert_with(|| {
                        rules.push(rule.clone());
                        rules.len() as u32 - 1
                    })
                }
                _ => NO_RULE,
            })
        });
        let choices = choices.collect();
        Self { rules, cues: Keys::new(votes.keys().copied().collect()), choices }
    }

    /// The lemma of `form`, which is empty only if no lemmas were learnt.
    pub(crate) fn lemma<'a>(
        &'a self,
        form: &'a str,
        word: &Word,
        tag: usize,
        lexicon: &Lexicon,
    ) -> Cow<'a, str> {
        let lemmas = |cue| {
            let choices = self.choices.get(self.cues.place(cue)).into_iter().flatten();
            choices.filter_map(move |&rule| self.rules.get(rule as usize)?.apply(form))
        };
        if let Some(lemma) = word_cues(form, word, tag).into_iter().find_map(|cue| lemmas(cue).next()) {
            return lemma;
        }
        let mut guesses = ending_cues(word, tag).flat_map(lemmas);
        let Some(first) = guesses.next() else {
            return Cow::Borrowed(if self.rules.is_empty() { "" } else { form });
        };
        // A guess that is a word beats a likelier one that is not. The form itself is no evidence.
        let is_word = |guess: &Cow<str>| {
            let lower = Word::new(guess).lower;
            lower != word.lower && lexicon.has(lower)
        };
        if first.len() == form.len() || is_word(&first) {
            first
        } else {
            guesses.find(is_word).unwrap_or(first)
        }
    }

    pub(crate) fn write(&self, writer: &mut Writer) {
        writer.numbers(
            &self.rules.iter().map(|rule| rule.cut * 2 + u32::from(rule.lowers)).collect::<Vec<_>>(),
        );
        writer.strings(&self.rules.iter().map(|rule| &rule.ending).collect::<Vec<_>>());
        self.cues.write(writer);
        writer.numbers(self.choices.as_flattened());
    }

    pub(crate) fn read(reader: &mut Reader) -> Result<Self> {
        let rule = |(code, ending): (u32, String)| Rule { cut: code / 2, lowers: code % 2 == 1, ending };
        let rules = reader.numbers()?.into_iter().zip(reader.strings()?).map(rule).collect();
        let (cues, choices) = (Keys::read(reader)?, reader.numbers()?.as_chunks().0.to_vec());
        require(choices.len() == cues.len())?;
        Ok(Self { rules, cues, choices })
    }
}

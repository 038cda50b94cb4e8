//! Chooses among WordNet's senses, by how common each is and by how well the words that define it and
//! its neighbours in the net predict the text around.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::{Setting, stem};
use crate::{Error, Result};

/// Each part of speech as a universal tag, as the end of its files' names, and as a letter.
const PARTS: [(&str, &str, char); 4] =
    [("NOUN", "noun", 'n'), ("VERB", "verb", 'v'), ("ADJ", "adj", 'a'), ("ADV", "adv", 'r')];
const REACH: usize = 15;
/// The share of the words around a sense that are taken to come from its definitions.
const DEFINING_SHARE: f32 = 0.1;
/// Words of one text are far from independent, so their evidence counts for less.
const TEMPERING: f32 = 0.7;

/// The database of Princeton's WordNet 3.
pub struct WordNet {
    entries: [HashMap<String, Entry>; 4],
    /// The line of each synset, by its part of speech and its offset.
    synsets: HashMap<(usize, u32), String>,
    /// The share of each stem in all definitions.
    rates: HashMap<String, f32>,
}

struct Entry {
    /// The synset of each sense, and how often it was seen in tagged text.
    senses: Vec<(u32, u32)>,
    /// For each sense, what each stem adds to its score.
    evidence: OnceLock<Vec<HashMap<String, f32>>>,
}

impl WordNet {
    /// The names of the files that are needed of its folder.
    pub fn files() -> impl Iterator<Item = String> {
        let of_parts =
            PARTS.iter().flat_map(|(_, name, _)| [format!("index.{name}"), format!("data.{name}")]);
        of_parts.chain(["cntlist.rev".to_owned()])
    }

    /// Reads the text of each of its [`WordNet::files`].
    pub fn read(texts: &[String]) -> Result<Self> {
        let mut files = Self::files().zip(texts);
        let mut net =
            Self { entries: Default::default(), synsets: HashMap::default(), rates: HashMap::default() };
        for part in 0..PARTS.len() {
            each_line(files.next(), |line| {
                let cells = Vec::from_iter(line.split_whitespace());
                let offsets = cells.get(cells.len().checked_sub(cells.get(2)?.parse().ok()?)?..)?;
                let senses =
                    offsets.iter().map(|offset| Some((offset.parse().ok()?, 0))).collect::<Option<_>>()?;
                net.entries[part].insert(cells[0].to_owned(), Entry { senses, evidence: OnceLock::new() });
                Some(())
            })?;
            each_line(files.next(), |line| {
                let (offset, synset) = line.split_once(' ')?;
                each_stem(synset, |stem| match net.rates.get_mut(stem) {
                    Some(count) => *count += 1.0,
                    None => _ = net.rates.insert(stem.to_owned(), 1.0),
                });
                net.synsets.insert((part, offset.parse().ok()?), synset.to_owned());
                Some(())
            })?;
        }
        each_line(files.next(), |line| {
            let [key, number, count] = Vec::from_iter(line.split_whitespace())[..] else { return None };
            let (lemma, code) = key.split_once('%')?;
            // A fifth part, of adjectives that lean on another, is filed with the adjectives.
            let part = *[0, 1, 2, 3, 2].get((code.get(..1)?.parse::<usize>().ok()?).checked_sub(1)?)?;
            let (place, count) = (number.parse::<usize>().ok()?.wrapping_sub(1), count.parse().ok()?);
            // The counts are older than the entries, and name a few senses that are gone.
            if let Some(sense) =
                net.entries[part].get_mut(lemma).and_then(|entry| entry.senses.get_mut(place))
            {
                sense.1 = count;
            }
            Some(())
        })?;
        let all: f64 = net.rates.values().map(|&count| f64::from(count)).sum();
        net.rates.values_mut().for_each(|count| *count /= all as f32);
        Ok(net)
    }

    /// A sense as the lemma, the part of speech and WordNet's number for it: `bank.n.01`.
    pub(super) fn choose(&self, lemma: &str, upos: &str, setting: Setting) -> Option<String> {
        let part = PARTS.iter().position(|(tag, ..)| *tag == upos)?;
        let entry = self.entries[part].get(lemma)?;
        let mut best = (0, f32::NEG_INFINITY);
        if entry.senses.len() > 1 {
            let evidence = entry.evidence.get_or_init(|| {
                entry.senses.iter().map(|&(synset, _)| self.evidence((part, synset), stem(lemma))).collect()
            });
            let mut stems = Vec::from_iter(setting.stems(REACH).map(|(stem, _)| stem));
            stems.sort_unstable();
            stems.dedup();
            for (place, (&(_, count), evidence)) in entry.senses.iter().zip(evidence).enumerate() {
                let prior = (count as f32 + 1.0 / (place + 1) as f32).ln();
                let score = prior + stems.iter().filter_map(|&stem| evidence.get(stem)).sum::<f32>();
                best = if score > best.1 { (place, score) } else { best };
            }
        }
        Some(format!("{lemma}.{}.{:02}", PARTS[part].2, best.0 + 1))
    }

    /// The log likelihood ratio of each stem in the words of a synset and of those that it points to,
    /// which together weigh as much as its own.
    fn evidence(&self, synset: (usize, u32), own_stem: &str) -> HashMap<String, f32> {
        let Some(line) = self.synsets.get(&synset) else { return HashMap::default() };
        let cells = Vec::from_iter(line.split(' ').take_while(|&cell| cell != "|"));
        let pointed = cells.windows(2).filter(|pair| pair[0].len() == 8).filter_map(|pair| {
            let part =
                PARTS.iter().position(|(.., letter)| pair[1].replace('s', "a").starts_with(*letter))?;
            self.synsets.get(&(part, pair[0].parse().ok()?))
        });
        let mut shares: HashMap<String, f32> = HashMap::default();
        for lines in [vec![line], pointed.collect()] {
            let mut stems = Vec::new();
            lines.into_iter().for_each(|line| each_stem(line, |stem| stems.push(stem.to_owned())));
            let share = 0.5 / stems.len() as f32;
            stems.into_iter().for_each(|stem| *shares.entry(stem).or_default() += share);
        }
        shares.remove(own_stem);
        for (stem, share) in &mut shares {
            *share = TEMPERING * (DEFINING_SHARE * *share / self.rates[stem]).ln_1p();
        }
        shares
    }
}

/// Gives `take` each line of a file but those of the licence.
fn each_line(file: Option<(String, &String)>, mut take: impl FnMut(&str) -> Option<()>) -> Result<()> {
    let (name, text) = file.ok_or_else(|| Error::Unsuitable("a file of WordNet is missing".into()))?;
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !(line.is_empty() || line.starts_with(' ')));
    match lines.find(|(_, line)| take(line).is_none()) {
        Some((line, _)) => Err(Error::Unsuitable(format!("line {line} of {name} is not as WordNet has it"))),
        None => Ok(()),
    }
}

/// The stems of a synset's words, definition and examples. Its other cells are digits or single letters.
fn each_stem(synset: &str, mut visit: impl FnMut(&str)) {
    let lower = synset.to_ascii_lowercase();
    lower
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| word.len() > 2)
        .for_each(|word| visit(stem(word)));
}

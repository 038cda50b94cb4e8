//! What each task looks at around a token. A feature is known by its place in these lists, so changing
//! one changes the format of that task's models.

use crate::Token;
use crate::keys::{hash, join};
use crate::learner::Features;
use crate::lexicon::Lexicon;
use crate::word::{Case, Word};

/// How many tokens on either side a feature may look at.
const REACH: usize = 2;

/// All that one model knows of a token.
#[derive(Clone, Copy, Default)]
pub(crate) struct Seen {
    word: u64,
    prefixes: [u64; 4],
    suffixes: [u64; 5],
    /// Its pattern and case, and whether it comes first.
    shape: u64,
    /// Its case here, with the case that it usually has.
    habit: u64,
    clusters: [u64; 3],
    upos: u64,
    /// The finest tag that it has.
    tag: u64,
    is_capitalised: bool,
}

/// A sentence as one model sees it, with blanks beyond its edges.
#[derive(Default)]
pub(crate) struct Window {
    tokens: Vec<Seen>,
    /// Whether the sentence has no capitals, some, or little else.
    style: u64,
}

macro_rules! all {
    ($first:expr $(, $rest:expr)+) => {{
        let hash = $first;
        $(let hash = join(hash, $rest);)+
        hash
    }};
}

impl Window {
    pub(crate) fn read(&mut self, words: &[Word], lexicon: &Lexicon) {
        self.tokens.clear();
        self.tokens.extend([Seen::default(); REACH]);
        self.tokens.extend(words.iter().map(|word| {
            let entry = lexicon.entry(word.lower);
            let case = match word.case {
                Case::Hidden if entry.is_usually_small() => Case::Lower,
                Case::Hidden => Case::Title,
                case => case,
            };
            let written = 2 * case as u64 + u64::from(word.is_first);
            Seen {
                word: word.lower,
                prefixes: word.prefixes,
                suffixes: word.suffixes,
                shape: join(word.pattern, written),
                habit: join(written, entry.capitals.into()),
                clusters: entry.clusters.map(|cluster| u64::from(cluster) + 1),
                is_capitalised: !matches!(case, Case::Lower | Case::None),
                ..Seen::default()
            }
        }));
        self.tokens.extend([Seen::default(); REACH]);
        let count = |cases: &[Case]| words.iter().filter(|word| cases.contains(&word.case)).count();
        let (small, capital) = (count(&[Case::Lower]), count(&[Case::Title, Case::Upper, Case::Mixed]));
        let is_hidden = count(&[Case::Hidden]) > 0;
        self.style = [is_hidden, capital == 0, capital > small, small == 0]
            .iter()
            .fold(0, |bits, &bit| 2 * bits + u64::from(bit));
    }

    /// Adds the universal tags and the treebank's own, each if it is `wanted`.
    pub(crate) fn read_tags(&mut self, tokens: &[Token], wanted: [bool; 2]) {
        for (seen, token) in self.tokens[REACH..].iter_mut().zip(tokens) {
            seen.upos = if wanted[0] { hash(token.upos) } else { 1 };
            seen.tag = if wanted[1] { hash(token.xpos) } else { seen.upos };
        }
    }

    fn each(&self) -> impl Iterator<Item = &[Seen; 2 * REACH + 1]> {
        self.tokens.array_windows()
    }

    #[rustfmt::skip]
    pub(crate) fn for_tags(&self, features: &mut Features) {
        for [ll, l, t, r, rr] in self.each() {
            let ([p1, p2, p3, p4], [s1, s2, s3, s4, s5]) = (t.prefixes, t.suffixes);
            let [broad, middle, fine] = t.clusters;
            features.push([
                t.word, all!(t.word, t.shape), t.shape, all!(t.habit, self.style), broad, middle, fine,
                p1, p2, p3, p4, s1, s2, s3, s4, s5, all!(s2, t.habit), all!(s1, middle),
                l.word, l.suffixes[1], l.clusters[1], l.clusters[2], ll.word, ll.clusters[0],
                r.word, r.suffixes[1], r.clusters[1], r.clusters[2], rr.word, rr.clusters[0],
                all!(l.word, t.word), all!(t.word, r.word), all!(l.word, r.word),
                all!(ll.word, l.word), all!(r.word, rr.word),
                all!(t.word, l.clusters[0]), all!(t.word, r.clusters[0]), all!(t.word, rr.clusters[0]),
                all!(t.word, ll.clusters[0]), all!(l.clusters[0], broad), all!(broad, r.clusters[0]),
                all!(l.shape, t.shape, r.shape), all!(l.habit, t.habit), all!(t.habit, r.habit),
                all!(l.word, s2), all!(s2, r.word),
            ]);
        }
    }

    #[rustfmt::skip]
    pub(crate) fn for_chunks(&self, features: &mut Features) {
        for [ll, l, t, r, rr] in self.each() {
            features.push([
                t.word, l.word, r.word, ll.word, rr.word, all!(l.word, t.word), all!(t.word, r.word),
                t.tag, l.tag, r.tag, ll.tag, rr.tag,
                all!(ll.tag, l.tag), all!(l.tag, t.tag), all!(t.tag, r.tag), all!(r.tag, rr.tag),
                all!(ll.tag, l.tag, t.tag), all!(l.tag, t.tag, r.tag), all!(t.tag, r.tag, rr.tag),
                all!(t.word, t.tag), all!(t.word, l.tag), all!(t.word, r.tag), all!(l.word, t.tag),
                all!(r.word, t.tag), all!(t.word, r.tag, rr.tag), all!(l.upos, t.upos, r.upos),
                all!(l.shape, t.shape), all!(t.shape, r.shape), t.suffixes[1], t.suffixes[2],
                t.clusters[1], t.clusters[2], l.clusters[1], r.clusters[1], l.suffixes[1], r.suffixes[1],
            ]);
        }
    }

    #[rustfmt::skip]
    pub(crate) fn for_entities(&self, features: &mut Features) {
        // The run of capitalised words that a token is in, or else the token alone.
        let mut run = 0..0;
        for (at, [ll, l, t, r, rr]) in (REACH..).zip(self.each()) {
            if at >= run.end {
                run = at..at + self.tokens[at..].iter().take_while(|seen| seen.is_capitalised).count().max(1);
            }
            let [before, first, last, after] = [run.start - 1, run.start, run.end - 1, run.end].map(|at| &self.tokens[at]);
            let length = if t.is_capitalised { run.len().min(4) as u64 } else { 0 };
            let named = |value: u64| if t.is_capitalised { value } else { 0 };
            let ([_, p2, p3, p4], [_, s2, s3, s4, _]) = (t.prefixes, t.suffixes);
            let [broad, middle, fine] = t.clusters;
            features.push([
                t.word, all!(t.word, t.shape), t.shape, all!(t.habit, self.style), broad, middle, fine,
                p2, p3, p4, s2, s3, s4, t.tag, all!(t.upos, t.habit), all!(middle, t.shape),
                l.word, l.shape, l.clusters[1], l.clusters[2], l.tag, ll.word,
                r.word, r.shape, r.clusters[1], r.clusters[2], r.tag, rr.word,
                all!(l.word, t.word), all!(t.word, r.word), all!(l.word, t.shape), all!(t.shape, r.word),
                all!(l.shape, t.shape, r.shape), all!(l.upos, t.upos, r.upos),
                all!(l.habit, t.habit), all!(t.habit, r.habit),
                named(before.word), named(after.word), named(first.word), named(last.word),
                named(first.clusters[1]), named(last.clusters[1]), named(last.clusters[2]),
                named(before.clusters[1]), named(after.clusters[1]), named(all!(before.tag, after.tag)),
                all!(length, named(first.habit), named(last.habit)),
                named(all!(self.tokens[run.start - 2].word, before.word)),
            ]);
        }
    }
}

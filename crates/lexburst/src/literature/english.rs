//! What is known of English beforehand: how common its words are, and which spellings are one word.

use std::io::Read;
use std::sync::LazyLock;

use foldhash::HashMap;
use lexburst_text::Stemmer;

/// The rate of a word that the list lacks: half a use in all the text that it was counted from.
pub(super) const UNSEEN_RATE: f64 = 0.5 / 7.5e6;

/// Function words of titles that general stop lists lack. PubMed adds *author's transl* to a translated title.
pub(super) const TITLE_STOP_WORDS: [&str; 8] =
    ["author's", "transl", "versus", "vs", "via", "situ", "vitro", "vivo"];

/// British spellings, with the American.
const SPELLINGS: [(&str, &str); 8] = [
    ("ae", "e"),
    ("oe", "e"),
    ("our", "or"),
    ("isa", "iza"),
    ("ise", "ize"),
    ("yse", "yze"),
    ("sulph", "sulf"),
    ("tre", "ter"),
];

/// The rate of each word, or stem, in general English.
pub(super) fn rates(stemmer: Option<Stemmer>) -> HashMap<std::borrow::Cow<'static, str>, f64> {
    static LIST: LazyLock<String> = LazyLock::new(|| {
        let (packed, mut list) = (include_bytes!("../../data/general-english.tsv.gz"), String::new());
        flate2::read::GzDecoder::new(&packed[..])
            .read_to_string(&mut list)
            .expect("the shipped list is sound");
        list
    });
    let mut rates = HashMap::default();
    for (word, rate) in LIST.lines().filter_map(|line| line.split_once('\t')) {
        let rate: f64 = rate.parse().expect("the shipped list is sound");
        *rates.entry(stemmer.map_or(word.into(), |stemmer| stemmer.term(word))).or_default() += rate / 1e9;
    }
    rates
}

/// What `word` would be the plural, possessive or British spelling of, the likeliest first.
pub(super) fn plainer_forms(word: &str) -> Vec<String> {
    let mut forms = Vec::from_iter(word.strip_suffix("'s").map(str::to_owned));
    if word.len() > 3 && !["ss", "us", "is"].iter().any(|ending| word.ends_with(ending)) {
        let takes_es = ["ses", "xes", "ches", "shes", "oes"].iter().any(|ending| word.ends_with(ending));
        let endings =
            [("s", ""), ("ies", "y"), ("ses", "sis")].into_iter().chain(takes_es.then_some(("es", "")));
        forms.extend(
            endings.filter_map(|(plural, singular)| Some(word.strip_suffix(plural)?.to_owned() + singular)),
        );
    }
    // In short words these letters tell words apart: poet and pet, four and for.
    if word.len() > 5 {
        let found = SPELLINGS.iter().filter(|(british, _)| word.contains(british));
        forms.extend(found.map(|(british, american)| word.replace(british, american)));
    }
    forms
}

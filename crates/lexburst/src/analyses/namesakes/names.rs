//! People's names and addresses: how they are written, and when two agree.

use std::sync::LazyLock;

use foldhash::HashMap;
use icu_normalizer::DecomposingNormalizerBorrowed;
use lexburst_stats::namesakes::Agreement;
use regex::Regex;

const SUFFIXES: [&str; 9] = ["Jr", "Sr", "2nd", "3rd", "4th", "5th", "II", "III", "IV"];

pub(super) static EMAIL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)[\w.+-]+@[\w-]+(?:\.[\w-]+)+").expect("a valid pattern"));

/// A name in parts, as written.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Name {
    pub last: String,
    /// The given names, if they are spelt out.
    pub given: String,
    pub initials: String,
    pub suffix: String,
}

impl Name {
    /// From `Swanson, Don R`, `Swanson DR Jr` or `Don R. Swanson`.
    pub fn parse(written: &str) -> Self {
        Self::read(written, are_initials)
    }

    /// From PubMed's short form, whose initials may be transliterated, as in `Ivanov Iu`.
    pub fn parse_short(written: &str) -> Self {
        Self::read(written, |end| end.chars().count() <= 6 && end.starts_with(char::is_uppercase))
    }

    fn read(written: &str, ends_in_initials: fn(&str) -> bool) -> Self {
        let mut words: Vec<&str> = written.split_whitespace().collect();
        // In `Smith II` those are initials.
        let has_suffix = words.len() > 2 && SUFFIXES.contains(&words[words.len() - 1].trim_end_matches('.'));
        let suffix = if has_suffix { words.pop() } else { None }.unwrap_or_default().to_owned();
        let whole = words.join(" ");
        let name = match (whole.split_once(','), whole.rsplit_once(' ')) {
            (Some((last, given)), _) => Self::of(last, given.trim_matches([' ', ',']), ""),
            (None, Some((last, initials))) if ends_in_initials(initials) => Self::of(last, "", initials),
            (None, Some((given, last))) => Self::of(last, given, ""),
            (None, None) => Self::of(&whole, "", ""),
        };
        Self { suffix, ..name }
    }

    /// If there are no `initials`, they come from the `given` names.
    pub fn of(last: &str, given: &str, initials: &str) -> Self {
        let parts = given.split([' ', '-', '.']).filter_map(|part| part.chars().next());
        let (given, initials) = match initials {
            "" if are_initials(given) => ("", given.replace(['.', '-'], "")),
            "" => (given, parts.flat_map(char::to_uppercase).collect()),
            _ => (given, initials.to_owned()),
        };
        Self { last: last.trim().to_owned(), given: given.to_owned(), initials, suffix: String::new() }
    }

    /// The surname and first initial in bare letters, which namesakes share.
    pub fn key(&self) -> String {
        format!("{} {}", bare(&self.last), String::from_iter(bare(&self.initials).chars().take(1)))
    }

    /// As in `Swanson D`.
    pub fn short(&self) -> String {
        format!("{} {}", self.last, String::from_iter(self.initials.chars().take(1))).trim_end().to_owned()
    }

    /// As in `Swanson, Don R`, or `Swanson DR` where no more is known.
    pub fn full(&self) -> String {
        let (joint, rest) = if self.given.is_empty() { (" ", &self.initials) } else { (", ", &self.given) };
        format!("{}{joint}{rest} {}", self.last, self.suffix).trim_end().to_owned()
    }
}

fn are_initials(word: &str) -> bool {
    let [capitals, small] =
        [char::is_uppercase, char::is_lowercase].map(|is| word.chars().filter(|&c| is(c)).count());
    // `IuN` stands for two Russian letters.
    (1..=4).contains(&(capitals + small)) && capitals > small && !word.contains(' ')
}

/// The surname in a [`Name::key`].
pub(super) fn surname(key: &str) -> &str {
    key.split(' ').next().unwrap_or_default()
}

/// In lower case, without accents, spaces or punctuation.
pub(super) fn bare(text: &str) -> String {
    let mut letters = String::new();
    for letter in
        DecomposingNormalizerBorrowed::new_nfkd().normalize(text).chars().flat_map(char::to_lowercase)
    {
        match letter {
            'ø' => letters.push('o'),
            'ł' => letters.push('l'),
            'đ' | 'ð' => letters.push('d'),
            'ı' => letters.push('i'),
            'ß' => letters.push_str("ss"),
            'æ' => letters.push_str("ae"),
            _ => letters.extend(letter.is_alphanumeric().then_some(letter)),
        }
    }
    letters
}

/// What may tell one bearer of a name from another, in bare letters. What is not known is empty.
#[derive(Default)]
pub(super) struct Marks {
    first: Vec<char>,
    middle: Option<char>,
    suffix: String,
    /// The user and the domain.
    email: Option<[String; 2]>,
}

impl Marks {
    /// `address` is any text that may hold an email address.
    pub fn new(name: &Name, address: &str) -> Self {
        let spelt_out =
            name.given.split([' ', '.']).filter(|part| !are_initials(part) || part.chars().count() > 3);
        let has_capitals = name.initials.contains(char::is_uppercase);
        let mut initials = name.initials.char_indices().filter(|(_, c)| c.is_uppercase() || !has_capitals);
        let later_initials = initials.nth(1).map_or(name.initials.len(), |(at, _)| at);
        let email = EMAIL.find(address).and_then(|found| found.as_str().split_once('@'));
        Self {
            first: spelt_out
                .map(|part| Vec::from_iter(bare(part).chars()))
                .find(|part| part.len() > 1)
                .unwrap_or_default(),
            middle: bare(name.initials.get(later_initials..).unwrap_or_default()).chars().next(),
            suffix: bare(&name.suffix).replace("iii", "3rd").replace("ii", "2nd").replace("iv", "4th"),
            email: email.map(|(user, domain)| [user, domain].map(str::to_lowercase)),
        }
    }

    /// Gives a first name to those who have only an initial, but share an address with one who has more.
    pub fn lend_first_names(namesakes: &mut [&mut Self]) {
        let mut of_address: HashMap<[String; 2], Vec<char>> = HashMap::default();
        for marks in namesakes.iter().filter(|marks| !marks.first.is_empty()) {
            if let Some(address) = &marks.email {
                let first = of_address.entry(address.clone()).or_insert_with(|| marks.first.clone());
                if *first != marks.first {
                    first.clear();
                }
            }
        }
        for marks in namesakes.iter_mut().filter(|marks| marks.first.is_empty()) {
            marks.first.extend(
                marks.email.as_ref().and_then(|address| of_address.get(address)).into_iter().flatten(),
            );
        }
    }

    /// *Rob* may be *Robert*, and *Sergei* may be *Sergey*.
    pub fn first_names(&self, other: &Self) -> Option<Agreement> {
        let (a, b) = (&self.first, &other.first);
        let common = a.iter().zip(b).take_while(|(a, b)| a == b).count();
        match a.len().min(b.len()) {
            0 => None,
            _ if a == b => Some(Agreement::Full),
            shorter if common == shorter || (common >= 5 && common + 2 >= a.len().max(b.len())) => {
                Some(Agreement::Partial)
            }
            _ => Some(Agreement::Conflict),
        }
    }

    pub fn middle_initials(&self, other: &Self) -> Agreement {
        optional_parts(self.middle, other.middle)
    }

    pub fn suffixes(&self, other: &Self) -> Option<Agreement> {
        let [a, b] = [self, other].map(|marks| Some(&marks.suffix).filter(|suffix| !suffix.is_empty()));
        a.or(b).map(|_| optional_parts(a, b))
    }

    /// Colleagues share a domain, and people who move keep their user name.
    pub fn emails(&self, other: &Self) -> Option<Agreement> {
        let (a, b) = (self.email.as_ref()?, other.email.as_ref()?);
        Some(match (a[0] == b[0], a[1] == b[1]) {
            (true, true) => Agreement::Full,
            (true, false) => Agreement::Partial,
            (false, true) => Agreement::Slight,
            (false, false) => Agreement::Conflict,
        })
    }
}

fn optional_parts<T: PartialEq>(a: Option<T>, b: Option<T>) -> Agreement {
    match (a, b) {
        (Some(a), Some(b)) if a == b => Agreement::Full,
        (Some(_), Some(_)) => Agreement::Conflict,
        (None, None) => Agreement::Partial,
        _ => Agreement::Slight,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_in_every_usual_order() {
        for (written, key, full) in [
            ("Swanson DR", "swanson d", "Swanson DR"),
            ("Swanson, Don R", "swanson d", "Swanson, Don R"),
            ("Swanson, D.R.", "swanson d", "Swanson DR"),
            ("Don R. Swanson Jr.", "swanson d", "Swanson, Don R. Jr."),
            ("van der Berg JH 3rd", "vanderberg j", "van der Berg JH 3rd"),
            ("Smith II", "smith i", "Smith II"),
            ("Fiłonowicz-Müller, Élise", "filonowiczmuller e", "Fiłonowicz-Müller, Élise"),
            ("Polonskaia IaV", "polonskaia i", "Polonskaia IaV"),
            ("Plato", "plato ", "Plato"),
        ] {
            let name = Name::parse(written);
            assert_eq!((&*name.key(), &*name.full()), (key, full));
        }
    }

    #[test]
    fn a_transliterated_letter_is_one_initial() {
        let middle = |short| Marks::new(&Name::parse_short(short), "").middle;
        assert_eq!(["Ivanov Iu", "Ivanov IuN", "Ivanov AKh Jr"].map(middle), [None, Some('n'), Some('k')]);
    }

    #[test]
    fn a_first_name_is_lent_by_an_address_that_has_only_one() {
        let mut all = [
            ("Ann", "a@x.no"),
            ("A", "A@x.no."),
            ("Ann", "b@x.no"),
            ("Alf", "b@x.no"),
            ("A", "b@x.no"),
            ("A", ""),
        ]
        .map(|(given, address)| Marks::new(&Name::of("Lee", given, ""), address));
        Marks::lend_first_names(&mut all.each_mut());
        assert_eq!(all.map(|marks| String::from_iter(marks.first)), ["ann", "ann", "ann", "alf", "", ""]);
    }

    #[test]
    fn first_names_agree_in_degrees() {
        let marks = |given| Marks::new(&Name::of("Lee", given, ""), "");
        for (a, b, expected) in [
            ("Yun-feng", "Yunfeng", Some(Agreement::Full)),
            ("J Robert", "Rob", Some(Agreement::Partial)),
            ("Sergei", "Sergey", Some(Agreement::Partial)),
            ("Hiroshi", "Hiroyuki", Some(Agreement::Conflict)),
            ("R K", "Rajiv", None),
        ] {
            assert_eq!(marks(a).first_names(&marks(b)), expected, "{a} {b}");
        }
    }
}

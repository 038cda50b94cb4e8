//! How alike two papers are, attribute by attribute.

/// Something on which two papers are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Attribute {
    FirstName,
    MiddleInitial,
    Suffix,
    Email,
    Affiliation,
    Coauthors,
    Title,
    Abstract,
    Mesh,
    Journal,
    Language,
    Year,
}

const AGREEMENTS: &[f32] = &[0.5, 1.5, 2.5];

/// For each attribute: its name, the values that part its levels, and the share of its evidence that
/// counts. What a paper is about shows in five attributes, and must not count five times.
const TABLE: [(&str, &[f32], f64); Attribute::ALL.len()] = [
    ("first_name", AGREEMENTS, 1.0),
    ("middle_initial", AGREEMENTS, 1.0),
    ("suffix", AGREEMENTS, 1.0),
    ("email", AGREEMENTS, 1.0),
    ("affiliation", &[0.005, 0.02, 0.05, 0.1, 0.2, 0.35, 0.6], 0.8),
    ("coauthors", &[0.25, 0.75, 1.75], 1.0),
    ("title_words", &[0.01, 0.05, 0.1, 0.2], 0.4),
    ("abstract_words", &[0.005, 0.02, 0.035, 0.05, 0.08, 0.12], 0.5),
    ("mesh", &[0.01, 0.04, 0.08, 0.15, 0.25], 0.4),
    ("journal", &[0.5], 0.5),
    ("language", AGREEMENTS, 1.0),
    ("year", &[-35.5, -20.5, -10.5, -6.5, -3.5, -1.5], 0.8),
];

impl Attribute {
    /// Every one, in order.
    #[rustfmt::skip]
    pub const ALL: [Self; 12] = [
        Self::FirstName, Self::MiddleInitial, Self::Suffix, Self::Email, Self::Affiliation, Self::Coauthors,
        Self::Title, Self::Abstract, Self::Mesh, Self::Journal, Self::Language, Self::Year,
    ];

    /// Its name as a column.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].0
    }

    /// How many levels it has where it is known.
    pub fn levels(self) -> usize {
        TABLE[self as usize].1.len() + 1
    }

    pub(super) fn share(self) -> f64 {
        TABLE[self as usize].2
    }

    pub(super) fn is_of_name(self) -> bool {
        matches!(self, Self::FirstName | Self::MiddleInitial | Self::Suffix)
    }
}

/// How far two values agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Agreement {
    Conflict,
    Slight,
    Partial,
    Full,
}

/// Two papers side by side. What either lacks is `None`.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs)]
pub struct Comparison {
    pub first_name: Option<Agreement>,
    pub middle_initial: Option<Agreement>,
    pub suffix: Option<Agreement>,
    pub email: Option<Agreement>,
    /// A cosine, as are the title, the abstract and the headings.
    pub affiliation: Option<f32>,
    /// How many they share, one with a common surname counting a half.
    pub coauthors: Option<f32>,
    pub title: Option<f32>,
    pub summary: Option<f32>,
    pub mesh: Option<f32>,
    pub same_journal: Option<bool>,
    pub language: Option<Agreement>,
    pub years_apart: Option<u16>,
}

/// A [`Comparison`] in levels: for each attribute 0 if it is unknown, and otherwise the higher the more alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Profile([u8; Attribute::ALL.len()]);

impl From<Comparison> for Profile {
    #[inline]
    fn from(pair: Comparison) -> Self {
        let step = |agreement: Option<Agreement>| agreement.map(|agreement| f32::from(agreement as u8));
        let values = [
            step(pair.first_name),
            step(pair.middle_initial),
            step(pair.suffix),
            step(pair.email),
            pair.affiliation,
            pair.coauthors,
            pair.title,
            pair.summary,
            pair.mesh,
            pair.same_journal.map(f32::from),
            step(pair.language),
            pair.years_apart.map(|years| -f32::from(years)),
        ];
        let level = |at: usize, value| 1 + TABLE[at].1.iter().filter(|&&cut| value > cut).count() as u8;
        Self(std::array::from_fn(|at| values[at].map_or(0, |value| level(at, value))))
    }
}

impl Profile {
    /// The level of an attribute, from 0, if it is known.
    #[inline]
    pub(super) fn level(&self, attribute: Attribute) -> Option<usize> {
        usize::from(self.0[attribute as usize]).checked_sub(1)
    }

    pub(super) fn is_highest(&self, attribute: Attribute) -> bool {
        self.level(attribute) == Some(attribute.levels() - 1)
    }

    /// Whether the names cannot be one person's.
    pub(super) fn names_conflict(&self) -> bool {
        Attribute::ALL.iter().any(|&attribute| attribute.is_of_name() && self.level(attribute) == Some(0))
    }
}

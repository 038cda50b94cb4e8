//! English words that show what the name beside them stands for.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::word::Word;

/// What a word says of a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cue {
    /// It ends the name of a company, and is often left out.
    Legal,
    /// It heads the name of an organisation.
    Body,
    /// It follows the name of an organisation, and may come before that of a person.
    Post,
    /// It comes before the name of a person.
    Title,
    /// It has a capital, but is no part of a name.
    Date,
}

pub(crate) const LEGAL_FORMS: &str = "inc incorporated corp corporation co cos ltd limited plc llc llp lp l.p ag \
    gmbh kg sa s.a spa s.p.a nv n.v bv b.v ab oy pty pte bhd cie";

const LISTS: [(Cue, &str); 5] = [
    (Cue::Legal, LEGAL_FORMS),
    (
        Cue::Body,
        "administration agency airlines airways associates association assn authority bancorp bancshares bank \
         board brothers bros bureau cabinet chamber club coalition college commission committee communications \
         community companies company confederation congress council department electronics enterprises exchange \
         federation foundation fund group holding holdings industries institute institution insurance \
         international laboratories labs league ministry motors office organisation organization parliament \
         partners party petroleum pharmaceuticals reserve resources securities senate service services society \
         systems technologies technology treasury trust union university ventures",
    ),
    (
        Cue::Post,
        "ceo cfo coo cto vp chairman chairwoman chairperson chief co-founder founder director economist analyst \
         executive managing official officials spokesman spokeswoman spokesperson treasurer",
    ),
    (
        Cue::Title,
        "mr mrs ms messrs dr prof professor president vice minister prime premier secretary undersecretary \
         chancellor governor gov senator sen representative rep congressman congresswoman commissioner \
         ambassador mayor judge speaker leader deputy officer",
    ),
    (
        Cue::Date,
        "monday tuesday wednesday thursday friday saturday sunday january february september october november \
         december today yesterday",
    ),
];

/// The cue in a word, by [`Word::lower`].
pub(super) fn cue(lower: u64) -> Option<Cue> {
    static CUES: LazyLock<HashMap<u64, Cue>> = LazyLock::new(|| {
        let words = LISTS.iter().flat_map(|&(cue, words)| words.split(' ').map(move |word| (word, cue)));
        let spellings = words
            .flat_map(|(word, cue)| [word, &format!("{word}.")].map(|form| (Word::new(form).lower, cue)));
        spellings.collect()
    });
    CUES.get(&lower).copied()
}

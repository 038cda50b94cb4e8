//! How far the name of a person or of an organization reaches.

use std::ops::Range;

use crate::Sentence;
use crate::names::LEGAL_FORMS;
use crate::segment::WordSet;

/// Words that make a name that of a body, whatever the model says.
#[rustfmt::skip]
const OF_BODIES: [&str; 30] = [
    "Agency", "Association", "Associates", "Authority", "Bank", "Board", "Brothers", "Bureau", "Capital", "College",
    "Commission", "Committee", "Council", "Department", "Exchange", "Federation", "Foundation", "Fund", "Group",
    "Industries", "Institute", "International", "Ministry", "Office", "Organization", "Party", "Securities",
    "Service", "Union", "University",
];
/// What a minister or a director is in charge of, which is not where they work.
const PORTFOLIOS: &str = "Affairs Agriculture Cabinet Commerce Commodities Conference Defence Defense \
    Economic Education Energy Environment Finance Foreign Health Home Industrial Industry Interior Labor Labour \
    Marketing Planning Policy Relations Research Sales State Trade Transport Transportation";
const OF_PEOPLES: [&str; 4] = ["ean", "ian", "ese", "ish"];
const PARTICLES: [&str; 12] =
    ["al", "bin", "da", "de", "del", "della", "den", "der", "di", "la", "van", "von"];
const TRADES: [&str; 8] =
    ["broker", "brokers", "stockbroker", "stockbrokers", "brokerage", "bank", "bankers", "firm"];
const LONGEST_PERSON: usize = 6;

pub(super) fn is_legal_form(word: &str) -> bool {
    static FORMS: WordSet = WordSet::new(LEGAL_FORMS);
    let word = word.replace('.', "");
    FORMS.has(&word) || word.eq_ignore_ascii_case("company")
}

/// The tokens of a sentence. Past its end they are empty.
#[derive(Clone, Copy)]
pub(super) struct Words<'a>(pub &'a Sentence<'a>);

impl<'a> Words<'a> {
    pub fn form(&self, at: usize) -> &'a str {
        self.0.tokens.get(at).map_or("", |token| token.form)
    }

    fn tag(&self, at: usize) -> &'a str {
        self.0.tokens.get(at).map_or("", |token| token.upos)
    }

    pub fn is_capitalised(&self, at: usize) -> bool {
        self.form(at).starts_with(char::is_uppercase)
    }

    pub fn is_possessive(&self, at: usize) -> bool {
        ["'s", "’s", "'", "’"].contains(&self.form(at))
    }

    /// A noun or an adjective that is no part of a name.
    pub fn is_common(&self, at: usize) -> bool {
        ["NOUN", "ADJ"].contains(&self.tag(at)) && self.form(at).starts_with(char::is_lowercase)
    }

    /// A word such as *brokers*, which may stand before a firm's name.
    pub fn is_trade(&self, at: usize) -> bool {
        TRADES.contains(&self.form(at))
    }

    /// Whether a name that stops here is not merely describing what follows, as in *Acme's bond unit*.
    pub fn ends_phrase(&self, end: usize) -> bool {
        !self.is_possessive(end) && !self.is_common(end) && self.form(end) != "-"
    }

    /// Where a name ends if a ticker symbol or an abbreviation in brackets comes just before `end`.
    pub fn before_ticker(&self, end: usize) -> usize {
        let Some(last) = end.checked_sub(1).map(|last| self.form(last)) else { return end };
        if last.len() > 2 && last.starts_with('<') && last.ends_with('>') {
            return end - 1;
        } else if ![">", ")"].contains(&last) {
            return end;
        }
        let open = (end.saturating_sub(5)..end).rfind(|&at| ["<", "("].contains(&self.form(at)));
        let is_symbol = |open: &usize| (*open..end).all(|at| !self.form(at).contains(char::is_lowercase));
        open.filter(is_symbol).unwrap_or(end - 1)
    }

    /// A capital that is not merely that of a function word at the start of a sentence.
    fn is_of_name(&self, at: usize) -> bool {
        let is_open_class = ["PROPN", "NOUN", "ADJ", "X"].contains(&self.tag(at));
        let is_first = at == 0 || ["\"", "“", "-", ":"].contains(&self.form(at - 1));
        self.is_capitalised(at)
            && (is_open_class || !is_first)
            && !self.is_of_title(at)
            && self.form(at) != "The"
    }

    fn is_hyphen(&self, at: usize) -> bool {
        self.form(at) == "-" && self.0.is_joined(at)
    }

    /// How many tokens of `tokens` the model has in an entity of this kind.
    fn labelled(&self, tokens: &Range<usize>, label: &str) -> usize {
        let spans = self.0.entities.iter().filter(|span| span.label == label);
        spans
            .map(|span| span.tokens.end.min(tokens.end).saturating_sub(span.tokens.start.max(tokens.start)))
            .sum()
    }

    fn names_a_body(&self, mut tokens: Range<usize>) -> bool {
        tokens.any(|at| is_legal_form(self.form(at)) || OF_BODIES.contains(&self.form(at)))
    }

    /// The run of name words from `start`, across the words that `links` allows between two of them.
    fn run_from(&self, start: usize, links: impl Fn(usize) -> bool) -> Option<Range<usize>> {
        // The point after *Inc* may also have ended the sentence.
        let has_ended =
            |at: usize| at > start && self.form(at - 1).ends_with('.') && is_legal_form(self.form(at - 1));
        let run =
            (start..).take_while(|&at| !has_ended(at) && (self.is_of_name(at) || at > start && links(at)));
        Some(start..run.filter(|&at| self.is_of_name(at)).last()? + 1)
    }

    fn run_to(&self, end: usize, links: impl Fn(usize) -> bool) -> Option<Range<usize>> {
        let run = (0..end).rev().take_while(|&at| self.is_of_name(at) || at + 1 < end && links(at));
        Some(run.filter(|&at| self.is_of_name(at)).last()?..end)
    }

    fn links_person(&self, at: usize) -> bool {
        let follows_initial = self.form(at) == "." && at > 0 && self.form(at - 1).len() == 1;
        PARTICLES.contains(&self.form(at)) || self.is_hyphen(at) || follows_initial
    }

    pub fn person_from(&self, start: usize) -> Option<Range<usize>> {
        self.run_from(start, |at| self.links_person(at)).filter(|name| self.is_person(name))
    }

    pub fn person_to(&self, end: usize) -> Option<Range<usize>> {
        let name = self.run_to(end, |at| self.links_person(at)).filter(|name| self.is_person(name))?;
        // With no title before it, only the model can tell a person from a place.
        (self.labelled(&name, "PER") > 0 || name.len() > 1 && self.labelled(&name, "LOC") == 0)
            .then_some(name)
    }

    fn is_person(&self, name: &Range<usize>) -> bool {
        let has_small_letters = self.form(name.end - 1).contains(char::is_lowercase);
        let is_sure = name.len() > 1 || self.labelled(name, "PER") > 0;
        name.len() <= LONGEST_PERSON && has_small_letters && is_sure && !self.names_a_body(name.clone())
    }

    fn links_body(&self, at: usize) -> bool {
        let after_body = || at > 0 && self.names_a_body(at - 1..at);
        match self.form(at) {
            "&" | "/" | "de" | "du" | "fuer" => true,
            "of" | "for" | "on" => after_body() && !is_legal_form(self.form(at - 1)),
            "and" => !after_body(),
            "," => is_legal_form(self.form(at + 1)),
            _ if self.is_possessive(at) => self.names_a_body(at + 1..at + 2),
            _ => self.is_hyphen(at),
        }
    }

    pub fn organization_from(&self, start: usize) -> Option<Range<usize>> {
        self.run_from(start, |at| self.links_body(at)).and_then(|name| self.as_organization(name, false))
    }

    pub fn organization_to(&self, end: usize) -> Option<Range<usize>> {
        self.run_to(end, |at| self.links_body(at)).and_then(|name| self.as_organization(name, true))
    }

    fn as_organization(&self, mut name: Range<usize>, keeps_end: bool) -> Option<Range<usize>> {
        // *And* is within a name only if that ends as a body's does; otherwise it parts two names.
        if let Some(and) = name.clone().find(|&at| self.form(at) == "and")
            && !self.names_a_body(name.end - 1..name.end)
        {
            name = if keeps_end { and + 1..name.end } else { name.start..and };
        }
        let is_body = self.names_a_body(name.clone());
        let last = self.form(name.end - 1);
        let is_people = self.tag(name.end - 1) == "ADJ"
            || OF_PEOPLES.iter().any(|ending| last.ends_with(ending)) && self.labelled(&name, "ORG") == 0;
        let is_place = self.labelled(&name, "LOC") == name.len() || is_people;
        if PORTFOLIOS.split(' ').any(|portfolio| portfolio == last) {
            return None;
        }
        let is_bare = name.len() == 1 && is_body;
        (!name.is_empty() && !is_bare && (is_body || !is_place)).then_some(name)
    }
}

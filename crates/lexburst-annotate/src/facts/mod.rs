//! Who holds which post where, from the few ways in which English prose says so.
//!
//! The search starts at the noun of a title, which is a closed list, and reads names off on either side.
//! Capitals say how far a name reaches; the entity model only settles what they leave open.

mod names;
mod titles;

use std::ops::Range;

use foldhash::HashSet;
use names::Words;

use crate::{People, Sentence};

/// A person's post.
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    /// The person, in full if the text has named them so.
    pub name: String,
    /// The post, as written.
    pub title: String,
    /// Where they hold it.
    pub organization: String,
    /// The sentence that says so.
    pub sentence: String,
}

/// The tokens of a fact.
struct Found {
    name: Range<usize>,
    title: Range<usize>,
    organization: Range<usize>,
}

impl Fact {
    /// Whether a text has one of the words that every fact needs. This is quick, and spares annotating the rest.
    pub fn may_be_in(text: &str) -> bool {
        text.split(|c: char| !c.is_ascii_alphabetic()).any(|word| word.len() > 1 && titles::is_head(word))
    }
}

/// Gathers the facts of one text.
#[derive(Default)]
pub struct Facts {
    people: People,
    /// Each fact, and the name of its company without the legal form, if it has one: as tokens, and as written.
    found: Vec<(Fact, Option<(String, String)>)>,
    /// The tokens of every name that may be an organization's.
    organizations: HashSet<String>,
}

impl Facts {
    /// Reads the next sentence, which has its tags and entities.
    pub fn read(&mut self, sentence: &Sentence) {
        let words = Words(sentence);
        let spelt = |tokens: Range<usize>| Vec::from_iter(tokens.map(|at| words.form(at))).join("\n");
        let starts = (0..sentence.tokens.len()).filter(|&at| words.is_capitalised(at));
        self.organizations.extend(starts.filter_map(|start| words.organization_from(start)).map(spelt));
        if sentence.is_in_capitals() {
            return;
        }
        let mut at = 0;
        while let Some(head) = (at..sentence.tokens.len()).find(|&at| titles::is_head(words.form(at))) {
            let title = words.title_around(head);
            at = title.end;
            let Some(found) = words.before_name(&title).or_else(|| words.after_name(&title)) else {
                continue;
            };
            let short = found.organization.start..found.organization.end - 1;
            let has_form = !short.is_empty() && names::is_legal_form(words.form(short.end));
            let fact = Fact {
                name: self.people.name(sentence, found.name),
                title: sentence.text(found.title),
                organization: sentence.text(found.organization),
                sentence: sentence.text(0..sentence.tokens.len()),
            };
            self.found.push((fact, has_form.then(|| (spelt(short.clone()), sentence.text(short)))));
        }
        self.people.entities(sentence);
    }

    /// The facts, each once. A company loses its legal form if the text also names it without.
    pub fn finish(self) -> Vec<Fact> {
        let mut seen = HashSet::default();
        let usual = |(fact, short): (Fact, Option<(String, String)>)| match short {
            Some((tokens, organization)) if self.organizations.contains(&tokens) => {
                Fact { organization, ..fact }
            }
            _ => fact,
        };
        let is_new = |fact: &Fact| {
            seen.insert([&fact.name, &fact.title, &fact.organization].map(|part| part.to_lowercase()))
        };
        self.found.into_iter().map(usual).filter(is_new).collect()
    }
}

impl Words<'_> {
    /// *Acme's chief executive, Jane Roe*, with or without the *'s* and the comma.
    fn before_name(&self, title: &Range<usize>) -> Option<Found> {
        let has_comma = self.form(title.end) == ",";
        let name = self.person_from(title.end + usize::from(has_comma))?;
        let mut end = title.start;
        let is_owned = self.is_possessive(end.checked_sub(1)?);
        end = self.before_ticker(end - usize::from(is_owned));
        // After a bare title, a comma more often ends the clause.
        if has_comma && !(is_owned && name.len() > 1 && [",", "."].contains(&self.form(name.end))) {
            return None;
        }
        Some(Found { name, title: title.clone(), organization: self.organization_to(end)? })
    }

    /// *Jane Roe, president of Acme*, *Jane Roe, an Acme director* or *Jane Roe was named head of Acme*.
    fn after_name(&self, title: &Range<usize>) -> Option<Found> {
        let start = self.with_modifiers(title.start);
        let owner_end = start - usize::from(start > 0 && self.is_possessive(start - 1));
        let owner = self.organization_to(self.before_ticker(owner_end));
        let name = self.introduced_at(owner.as_ref().map_or(start, |owner| owner.start))?;
        let (end, organization) = match owner {
            Some(owner) => (title.end, owner),
            None => self.employer_after(title.end)?,
        };
        Some(Found { name, title: start..end, organization })
    }

    /// The person whose description starts at `start`.
    fn introduced_at(&self, start: usize) -> Option<Range<usize>> {
        let back =
            |end: usize, words: &[&str]| end - usize::from(end > 0 && words.contains(&self.form(end - 1)));
        let article = back(start, &["a", "an", "the"]);
        let verb = back(back(article, &["as"]), &["named", "elected", "appointed", "becomes", "became"]);
        let link = back(back(back(verb, &["been"]), &["is", "was", "has"]), &["who"]);
        let mut end = back(link, &[","]);
        // An age may come between, as in *Jane Roe, 54, president*.
        if end > 2 && self.form(end - 2) == "," && self.form(end - 1).parse::<u8>().is_ok() {
            end -= 2;
        }
        self.person_to(end).filter(|_| end < article)
    }

    /// The organization after a title, and where the title ends if it goes on, as *head of sales* does.
    fn employer_after(&self, end: usize) -> Option<(usize, Range<usize>)> {
        const LONGEST_FIELD: usize = 5;
        let joins = |at| ["of", "at", "with", "for"].contains(&self.form(at));
        let named_after = |at: usize| {
            let start = at + 1 + usize::from(self.form(at + 1) == "the");
            let start = start + usize::from(self.is_trade(start));
            self.organization_from(start + usize::from(self.form(start) == "<"))
                .filter(|name| self.ends_phrase(name.end))
        };
        let is_field = |&at: &usize| self.is_common(at) || joins(at) || self.form(at) == "and";
        let mut places = (end..=end + LONGEST_FIELD).take_while(is_field).filter(|&at| joins(at));
        places.find_map(|at| Some((at, named_after(at)?))).filter(|_| joins(end))
    }
}

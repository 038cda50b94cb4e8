//! The terms that the user has struck out with `--stop`, or grouped with `--map`.

use foldhash::{HashMap, HashSet};
use lexburst_index::wording::listed;

use super::{Entry, Literatures};
use crate::records::plain_name;
use crate::{Context, Error, Result};

#[derive(Default)]
pub(super) struct Edits {
    struck: HashSet<Entry>,
    /// Each group's name and members. One that is struck out has no members.
    groups: Vec<(String, Vec<Entry>)>,
    by_name: HashMap<String, usize>,
    by_member: HashMap<Entry, usize>,
}

impl Edits {
    /// Whether `entry` is no longer a term of its own.
    pub fn covers(&self, entry: &Entry) -> bool {
        self.struck.contains(entry) || self.by_member.contains_key(entry)
    }

    pub fn groups(&self) -> impl Iterator<Item = (&str, &[Entry])> {
        self.groups.iter().map(|(name, members)| (name.as_str(), members.as_slice()))
    }

    /// The group that is called `typed`, or else has its `entry`.
    pub fn group_of(&self, typed: &str, entry: Option<&Entry>) -> Option<(&str, &[Entry])> {
        let by_member = || self.by_member.get(entry.filter(|entry| !self.struck.contains(entry))?);
        let (name, members) = &self.groups[*self.by_name.get(&plain_name(typed)).or_else(by_member)?];
        Some((name, members))
    }

    fn group_called(&mut self, name: &str) -> usize {
        *self.by_name.entry(plain_name(name)).or_insert_with(|| {
            self.groups.push((name.to_owned(), Vec::new()));
            self.groups.len() - 1
        })
    }
}

impl Literatures<'_> {
    pub(super) fn apply_edits(&mut self, context: &Context) -> Result<()> {
        let mut edits = self.grouped(context)?;
        for typed in &self.view.rules().stop_terms {
            if let Some(&group) = edits.by_name.get(&plain_name(typed)) {
                edits.struck.extend(edits.groups[group].1.drain(..));
            }
            // A plain list of headings serves too.
            edits
                .struck
                .extend(self.entry(typed).into_iter().chain(self.headings.find(typed).map(Entry::Heading)));
        }
        edits
            .groups
            .iter_mut()
            .for_each(|(_, members)| members.retain(|member| !edits.struck.contains(member)));
        for entry in &edits.struck {
            if let Entry::Heading(heading) = entry {
                self.headings.is_ignored[*heading as usize] = true;
            }
        }
        self.edits = edits;
        Ok(())
    }

    fn grouped(&self, context: &Context) -> Result<Edits> {
        let rows = &self.view.rules().map;
        let moved: HashMap<String, &String> =
            rows.iter().map(|(variant, term)| (plain_name(variant), term)).collect();
        // A group may itself have been put in a group. In a ring, all go to the least name.
        let last_of = |term| {
            let mut chain: Vec<&String> = vec![term];
            while let Some(&next) = moved.get(&plain_name(chain[chain.len() - 1])) {
                if let Some(start) = chain.iter().position(|&earlier| earlier == next) {
                    return chain[start..].iter().copied().fold(next, Ord::min);
                }
                chain.push(next);
            }
            chain[chain.len() - 1]
        };
        let (mut edits, mut absent) = (Edits::default(), Vec::new());
        let stated = rows.iter().map(|(variant, term)| (variant, term, true));
        for (variant, term, is_stated) in stated.chain(rows.iter().map(|(_, term)| (term, term, false))) {
            let group = edits.group_called(last_of(term));
            let Some(entry) = self.entry(variant) else {
                absent.extend(is_stated.then_some(variant));
                continue;
            };
            match edits.by_member.get(&entry) {
                None => {
                    edits.groups[group].1.push(entry.clone());
                    edits.by_member.insert(entry, group);
                }
                Some(&other) if is_stated && other != group => {
                    let terms = [other, group].map(|group| edits.groups[group].0.clone());
                    return Err(Error::Index(lexburst_index::Error::MappedTwice {
                        variant: variant.clone(),
                        terms,
                    }));
                }
                Some(_) => {}
            }
        }
        let terms = HashSet::from_iter(rows.iter().map(|(_, term)| term));
        absent.retain(|variant| !terms.contains(variant));
        if !absent.is_empty() {
            context.note(format!("--map: in no record: {}", listed(&absent)));
        }
        Ok(edits)
    }
}

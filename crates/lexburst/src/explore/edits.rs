//! What a person has struck out and grouped in the lists of `bridges` and `discover`.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::export::Format;
use crate::options::ViewOptions;
use crate::{Context, Corpus, Error, Needs, Result, Table};

/// One step that can be undone. Its names are a stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edit {
    /// Takes terms off the lists.
    Strike(Vec<String>),
    /// Puts them back.
    Restore(Vec<String>),
    /// Counts some terms under one name.
    Group(String, Vec<String>),
    /// Counts the terms of that name apart again.
    Ungroup(String),
}

/// Every edit so far. As a file it is JSON, with a format version.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edits {
    /// Those that hold, oldest first.
    pub done: Vec<Edit>,
    /// Those that were undone, the last one last.
    pub undone: Vec<Edit>,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    lexburst_edits: u32,
    #[serde(flatten)]
    edits: T,
}

/// What edits come to.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Lists {
    /// The terms that are struck out.
    pub struck: BTreeSet<String>,
    /// The members of each group.
    pub groups: BTreeMap<String, BTreeSet<String>>,
}

impl Edits {
    const VERSION: u32 = 1;

    /// A name for the edits of two literatures, which depends only on the texts that they hold together.
    pub fn key(literatures: [&Corpus; 2], context: &Context) -> Result<String> {
        let mut sum = 0u64;
        for corpus in literatures {
            let view = ViewOptions::default().view(
                corpus,
                &Needs { no_terms: true, ..Needs::default() },
                context,
            )?;
            for document in 0..view.documents() {
                sum = sum.wrapping_add(view.text_hash(document)?);
            }
        }
        Ok(format!("{sum:016x}"))
    }

    /// Makes an edit, after which nothing can be redone.
    pub fn apply(&mut self, edit: Edit) {
        self.done.push(edit);
        self.undone.clear();
    }

    /// Takes back the last edit, if there is one.
    pub fn undo(&mut self) {
        self.undone.extend(self.done.pop());
    }

    /// Makes again the edit that was last taken back.
    pub fn redo(&mut self) {
        self.done.extend(self.undone.pop());
    }

    /// What the edits that hold come to. A term is in the last group that it was put in.
    pub fn lists(&self) -> Lists {
        let Lists { mut struck, mut groups } = Lists::default();
        for edit in &self.done {
            match edit {
                Edit::Strike(terms) => struck.extend(terms.iter().cloned()),
                Edit::Restore(terms) => struck.retain(|term| !terms.contains(term)),
                Edit::Group(name, terms) => {
                    let mut members = BTreeSet::new();
                    for term in terms {
                        members.extend(groups.remove(term).unwrap_or_else(|| [term.clone()].into()));
                    }
                    members.extend(groups.remove(name).unwrap_or_default());
                    groups.values_mut().for_each(|others| others.retain(|term| !members.contains(term)));
                    groups.insert(name.clone(), members);
                    groups.retain(|_, members| !members.is_empty());
                }
                Edit::Ungroup(name) => _ = groups.remove(name),
            }
        }
        Lists { struck, groups }
    }

    /// The edits as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::json!(Stored { lexburst_edits: Self::VERSION, edits: self }).to_string().into_bytes()
    }

    /// Reads what [`Edits::to_bytes`] wrote. `file` names it in errors.
    pub fn from_bytes(bytes: &[u8], file: &str) -> Result<Self> {
        let damaged = |cause| Error::Unsuitable(format!("the edits in {file} cannot be read: {cause}"));
        match serde_json::from_slice::<Stored<serde_json::Value>>(bytes).map_err(damaged)? {
            Stored { lexburst_edits: Self::VERSION, edits } => serde_json::from_value(edits).map_err(damaged),
            _ => Err(Error::Unsuitable(format!("the edits in {file} were saved by a newer lexburst"))),
        }
    }
}

impl Lists {
    /// The files for `--stop` and `--map`, as TSV.
    pub fn files(&self) -> Result<[Vec<u8>; 2]> {
        let pairs =
            self.groups.iter().flat_map(|(name, members)| members.iter().map(move |member| (member, name)));
        let pairs = Vec::from_iter(pairs);
        let (mut stop, mut map) = (Vec::new(), Vec::new());
        Format::Tsv.write(&Table::of(&self.struck).text("term", Some).finish(), &mut stop)?;
        let table = Table::of(&pairs).text("variant", |pair| Some(pair.0)).text("term", |pair| Some(pair.1));
        Format::Tsv.write(&table.finish(), &mut map)?;
        Ok([stop, map])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT_1: &str = r#"{"lexburst_edits":1,"done":[{"strike":["effect","role"]},{"restore":["role"]},
        {"group":["serotonin",["5-ht","serotonin"]]},{"group":["amine",["serotonin","histamine"]]},
        {"group":["x",["y"]]},{"ungroup":"x"}],"undone":[{"strike":["study"]}]}"#;

    #[test]
    fn saved_edits_open_whole() {
        let mut edits = Edits::from_bytes(FORMAT_1.as_bytes(), "a").unwrap();
        assert_eq!(Edits::from_bytes(&edits.to_bytes(), "a").unwrap(), edits);
        edits.redo();
        let [stop, map] = edits.lists().files().unwrap().map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(stop, "term\neffect\nstudy\n");
        assert_eq!(map, "variant\tterm\n5-ht\tamine\nhistamine\tamine\nserotonin\tamine\n");
        (0..7).for_each(|_| edits.undo());
        assert_eq!(edits.lists(), Lists::default());
    }

    #[test]
    fn newer_or_damaged_edits_are_refused() {
        let refusal = |text: &str| Edits::from_bytes(text.as_bytes(), "a").unwrap_err().to_string();
        assert!(refusal(r#"{"lexburst_edits":2}"#).contains("newer"));
        assert!(refusal(&FORMAT_1[..60]).contains("cannot be read"));
    }
}

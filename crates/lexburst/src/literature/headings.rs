//! The subject headings of the records.

use foldhash::{HashMap, HashSet};
use lexburst_index::View;

use super::{Entry, Literatures, Term, USUAL_HEADING_FIELD};
use crate::Result;
use crate::records::{Lists, descriptor, plain_name};

/// Check tags, species, designs of study and the like.
const GENERAL: &str = include_str!("../../data/general-headings.txt");

/// The headings of so many records are fetched at once, so that their cache misses overlap.
const BATCH: usize = 32;

#[derive(Default)]
pub(super) struct Headings {
    pub names: Vec<String>,
    /// The records of each heading, in order.
    pub records: Vec<Vec<u32>>,
    /// Whether each is too general, or struck out.
    pub is_ignored: Vec<bool>,
    by_name: HashMap<String, u32>,
    of_records: Lists,
}

impl Headings {
    pub fn read(view: &View, field: Option<&str>, keep_general: bool) -> Result<Self> {
        let field = field.map(|name| view.field(name)).transpose()?;
        let general: HashSet<String> = GENERAL.lines().filter(|_| !keep_general).map(plain_name).collect();
        let mut headings = Self::default();
        let mut of_code = Vec::new();
        for (field, value) in
            field.iter().flat_map(|field| field.values().iter().map(move |value| (field, value)))
        {
            let value = value.to_string();
            let name = if field.name().ends_with(USUAL_HEADING_FIELD) { descriptor(&value) } else { &value };
            of_code.push(*headings.by_name.entry(plain_name(name)).or_insert_with_key(|plain| {
                headings.is_ignored.push(general.contains(plain));
                headings.names.push(name.to_owned());
                headings.names.len() as u32 - 1
            }));
        }
        headings.records = vec![Vec::new(); headings.names.len()];
        for record in 0..view.documents() {
            let codes = field.iter().flat_map(|field| field.codes(record));
            for &heading in headings.of_records.push_set(codes.map(|&code| of_code[code as usize])) {
                headings.records[heading as usize].push(record);
            }
        }
        Ok(headings)
    }

    pub fn find(&self, typed: &str) -> Option<u32> {
        self.by_name.get(&plain_name(typed)).copied()
    }

    pub fn is_indexed(&self, record: u32) -> bool {
        !self.of_records.get(record).is_empty()
    }

    /// Those of a record that are not ignored.
    pub fn of(&self, record: u32) -> impl Iterator<Item = u32> {
        self.of_records.get(record).iter().copied().filter(|&heading| !self.is_ignored[heading as usize])
    }
}

impl Literatures<'_> {
    /// For one thread, a function from a term to the headings that its records have on both sides, other
    /// than its own, in order.
    pub fn common_headings(&self) -> impl FnMut(&Term) -> Vec<u32> {
        let Headings { names, of_records, is_ignored, .. } = &self.headings;
        // A heading is on the first side while it bears the number of this call.
        let (mut marks, mut call, mut lists) = (vec![0u32; names.len()], 0, Vec::new());
        move |term| {
            let mut common = Vec::new();
            call += 1;
            for (side, records) in self.sides(&term.records).into_iter().enumerate() {
                for batch in records.chunks(BATCH) {
                    lists.clear();
                    lists.extend(batch.iter().map(|&record| of_records.get(record)));
                    std::hint::black_box(
                        lists.iter().filter_map(|list| list.last()).fold(0, |all, last| all ^ last),
                    );
                    for &heading in lists.iter().copied().flatten() {
                        let mark = &mut marks[heading as usize];
                        if side == 0 {
                            *mark = call;
                        } else if *mark == call {
                            *mark = 0;
                            common.push(heading);
                        }
                    }
                }
            }
            common.retain(|&heading| {
                !is_ignored[heading as usize] && !term.entries.contains(&Entry::Heading(heading))
            });
            common.sort_unstable();
            common
        }
    }
}

//! What is known before the user's records are seen, and the file that holds it.
//!
//! The file is a table with the columns `part`, `name` and `value`. Its first row gives the format, and its
//! last is `end`.

use std::collections::{BTreeMap, BTreeSet};

use lexburst_read::{Input, Row, read_table};
use lexburst_stats::namesakes::{Attribute, Counts};

use crate::{Error, Result};

const FORMAT: &str = "lexburst-namesakes";
const VERSION: u32 = 1;
const HEADER: [&str; 3] = ["part", "name", "value"];
const TALLIES: [&str; 3] = ["matches", "namesakes", "strangers"];
/// A word in fewer records is saved as if it were in none.
const LEAST_SAVED: u32 = 3;

/// The parts of a record that are compared as bags of words.
pub(super) const BAGS: [&str; 4] = ["title", "abstract", "mesh", "affiliation"];

/// How many records hold each word.
#[derive(Clone, Default)]
pub(super) struct Frequencies {
    pub records: u32,
    pub of_words: BTreeMap<String, u32>,
}

#[derive(Clone, Default)]
pub(super) struct Knowledge {
    pub counts: Counts,
    /// For each of [`BAGS`].
    pub frequencies: [Frequencies; BAGS.len()],
    /// How many first initials each surname is seen with.
    pub initials: BTreeMap<String, u32>,
    /// The records that it was learnt from, on which it must not be scored.
    pub pmids: BTreeSet<String>,
}

impl Knowledge {
    pub fn shipped() -> Result<Self> {
        let bytes = include_bytes!("../../../data/namesakes.tsv.gz").as_slice().into();
        Self::read(&Input::Bytes { name: "namesakes.tsv.gz".into(), bytes }, "the shipped weights")
    }

    pub fn read(input: &Input, name: &str) -> Result<Self> {
        let refusal = |cause: &str| Error::Unsuitable(format!("{name} {cause}"));
        let table = read_table(input, &HEADER)?;
        let rows = if table.columns == HEADER { &table.rows[..] } else { &[] };
        let Some((first, rest)) = rows.split_first().filter(|(first, _)| first.cells[1] == FORMAT) else {
            return Err(refusal("was not made by `namesakes --save-weights`"));
        };
        if first.cells[2].parse() != Ok(VERSION) {
            return Err(refusal(&format!("is in format {}, which needs a newer lexburst", first.cells[2])));
        }
        let Some((_, rows)) = rest.split_last().filter(|(last, _)| last.cells[0] == "end") else {
            return Err(refusal("is cut short"));
        };
        let mut knowledge = Self::default();
        for row in rows {
            knowledge.take(row).ok_or_else(|| refusal(&format!("is damaged at line {}", row.line)))?;
        }
        Ok(knowledge)
    }

    fn take(&mut self, row: &Row) -> Option<()> {
        let [part, name, value] = &row.cells[..] else { return None };
        let place = |names: &[&str], name: &str| names.iter().position(|known| *known == name);
        let numbers = |is_sound: fn(&f64) -> bool| -> Option<Vec<f64>> {
            value.split(' ').map(|number| number.parse().ok().filter(is_sound)).collect()
        };
        match part.as_str() {
            "priors" => self.counts.priors = numbers(|&prior| 0.0 < prior && prior < 1.0)?.try_into().ok()?,
            "records" => self.frequencies[place(&BAGS, name)?].records = value.parse().ok()?,
            "surname" => _ = self.initials.insert(name.clone(), value.parse().ok()?),
            "pmid" => _ = self.pmids.insert(name.clone()),
            bag if BAGS.contains(&bag) => {
                let frequencies = &mut self.frequencies[place(&BAGS, bag)?];
                let records = value.parse().ok().filter(|&records| records <= frequencies.records)?;
                frequencies.of_words.insert(name.clone(), records);
            }
            tally => {
                let Counts { matches, namesakes, strangers, .. } = &mut self.counts;
                let tally = [matches, namesakes, strangers].into_iter().nth(place(&TALLIES, tally)?)?;
                let levels = &mut tally[place(&Attribute::ALL.map(Attribute::name), name)?];
                *levels = numbers(|count| (0.0..1e15).contains(count))
                    .filter(|counts| counts.len() == levels.len())?;
            }
        }
        Some(())
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut file = csv::WriterBuilder::new().delimiter(b'\t').from_writer(Vec::new());
        let mut put = |part: &str, name: &str, value: &dyn ToString| {
            file.write_record([part, name, &value.to_string()]).map_err(std::io::Error::from)
        };
        let spaced = |numbers: &[f64]| Vec::from_iter(numbers.iter().map(f64::to_string)).join(" ");
        put(HEADER[0], HEADER[1], &HEADER[2])?;
        put("format", FORMAT, &VERSION)?;
        let Counts { matches, namesakes, strangers, priors } = &self.counts;
        put("priors", "surnames", &spaced(priors))?;
        for (part, tally) in TALLIES.into_iter().zip([matches, namesakes, strangers]) {
            Attribute::ALL
                .iter()
                .zip(tally)
                .try_for_each(|(attribute, levels)| put(part, attribute.name(), &spaced(levels)))?;
        }
        for (bag, frequencies) in BAGS.into_iter().zip(&self.frequencies) {
            put("records", bag, &frequencies.records)?;
            let mut common = frequencies.of_words.iter().filter(|(_, records)| **records >= LEAST_SAVED);
            common.try_for_each(|(word, records)| put(bag, word, records))?;
        }
        let mut surnames = self.initials.iter().filter(|(_, initials)| **initials > 1);
        surnames.try_for_each(|(surname, initials)| put("surname", surname, initials))?;
        self.pmids.iter().try_for_each(|pmid| put("pmid", pmid, &1))?;
        put("end", FORMAT, &VERSION)?;
        Ok(file.into_inner().map_err(|error| error.into_error())?)
    }
}

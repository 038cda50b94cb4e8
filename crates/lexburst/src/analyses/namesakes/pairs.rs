//! `--pairs`: a table of pairs of mentions to judge.

use std::collections::BTreeSet;

use lexburst_index::wording::{counted, listed};
use lexburst_read::values::number_column;
use lexburst_read::{Row, read_table};
use lexburst_stats::learn::Tallies;
use rayon::prelude::*;

use super::model::Model;
use super::names::{Name, surname};
use crate::labels::measures_table;
use crate::{Context, Error, Outcome, Result, Source, Table};

const LABEL_COLUMNS: [&str; 3] = ["authorship", "same", "label"];
/// A name must be this like an author's to stand for it. A table saved in an old encoding loses letters.
const LEAST_LIKENESS: f64 = 0.7;

pub(super) struct Pair {
    pub pmids: [String; 2],
    /// Empty if the table gives none.
    names: [Name; 2],
    pub truth: Option<bool>,
}

/// `label` names the column of answers, if the usual names will not do.
pub(super) fn read(source: &Source, label: Option<&str>, context: &Context) -> Result<Vec<Pair>> {
    let table = read_table(&context.files.resolve(source)?, &["pmid1", "pmid_1", "pmid"])?;
    // Each side's column is known by how it starts, and its number or else its order, which survives a slip in the header.
    let columns = |start: &str| {
        let mut found =
            Vec::from_iter((0..table.columns.len()).filter(|&at| table.columns[at].starts_with(start)));
        found.sort_by_key(|&at| table.columns[at].ends_with('2'));
        found.first().map(|&first| [first, *found.get(1).unwrap_or(&first)])
    };
    let Some(pmids) = columns("pmid").filter(|[first, second]| first != second) else {
        return Err(Error::Unsuitable(format!("{source} needs the columns `pmid1` and `pmid2`")));
    };
    let truth = match label {
        Some(name) => Some(table.column(name).ok_or_else(|| {
            Error::Unsuitable(format!("{source} has no column `{name}`; it has {}", listed(&table.columns)))
        })?),
        None => LABEL_COLUMNS.iter().find_map(|name| table.column(name)),
    };
    let [whole, last, first, initials] = ["name", "last", "first", "init"].map(columns);
    // A spreadsheet may have written 16639891 as 16,639,891 or 16639891.0.
    let written = Vec::from_iter(table.rows.iter().flat_map(|row| pmids.map(|column| &*row.cells[column])));
    let numbers = number_column(&written).map(|column| column.values).unwrap_or_default();
    let pmid = |at: usize| match numbers.get(at) {
        Some(Some(number)) if written[at].contains(['.', ',', ' ', '\u{a0}']) => number.to_string(),
        _ => written[at].to_owned(),
    };
    let pair = |(number, row): (usize, &Row)| {
        let cell = |columns: Option<[usize; 2]>, side: usize| {
            columns.map_or("", |columns| &row.cells[columns[side]])
        };
        let name = |side| match cell(last, side) {
            "" => Name::parse(cell(whole, side)),
            last => Name::of(last, cell(first, side), cell(initials, side)),
        };
        let truth = match &*truth.map(|column| row.cells[column].to_lowercase()).unwrap_or_default() {
            "" => None,
            "yes" | "y" | "true" | "1" | "same" => Some(true),
            "no" | "n0" | "n" | "false" | "0" | "different" => Some(false),
            other => {
                return Err(Error::Unsuitable(format!(
                    "{source}, line {}: expected yes or no, not `{other}`",
                    row.line
                )));
            }
        };
        Ok(Pair { pmids: [2 * number, 2 * number + 1].map(pmid), names: [0, 1].map(name), truth })
    };
    table.rows.iter().enumerate().map(pair).collect()
}

/// Whether two [`Name::key`]s may be spellings of one name, as those of Küng A and Kueng A are.
fn are_near(a: &str, b: &str) -> bool {
    let [initial, other] = [a, b].map(|key| key[surname(key).len()..].trim_start());
    (initial == other || initial.is_empty() || other.is_empty())
        && strsim::normalized_levenshtein(a, b).max(strsim::jaro(a, b)) >= LEAST_LIKENESS
}

/// A pair, and if both its authors were found, their mentions and the probability.
type Judged<'a> = (&'a Pair, Option<([usize; 2], f64)>);

fn judge<'a>(pairs: &'a [Pair], model: &Model) -> Vec<Judged<'a>> {
    let (library, by_pmid) = (model.library, model.library.by_pmid());
    let find = |pair: &Pair| -> Option<[usize; 2]> {
        let sides = [by_pmid.get(&*pair.pmids[0])?, by_pmid.get(&*pair.pmids[1])?];
        let on_both = |&&mention: &&usize| {
            sides[1].iter().any(|&other| library.block_of(other) == library.block_of(mention))
        };
        let side = |side: usize| {
            let name = match &pair.names[side] {
                name if !name.last.is_empty() => name,
                _ => match Vec::from_iter(sides[0].iter().filter(on_both))[..] {
                    [&only] => &library.mentions[only].name,
                    _ => return None,
                },
            };
            let (key, full) = (name.key(), name.full());
            let likeness = |mention: usize| {
                let own = &library.blocks[library.block_of(mention)].key;
                let of_key = strsim::normalized_levenshtein(own, &key);
                are_near(own, &key).then(|| {
                    (of_key + 1e-3 * strsim::jaro(&library.mentions[mention].name.full(), &full), mention)
                })
            };
            sides[side]
                .iter()
                .filter_map(|&mention| likeness(mention))
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .map(|best| best.1)
        };
        Some([side(0)?, side(1)?])
    };
    let judged = pairs.par_iter().map_init(
        || (library.comparer(), foldhash::HashMap::default()),
        |(comparer, priors), pair| {
            let with_probability = |mentions: [usize; 2]| {
                // The weights take a shared name for granted, and would make one person of two co-authors.
                let [a, b] = mentions.map(|mention| &library.blocks[library.block_of(mention)].key);
                if !are_near(a, b) {
                    return (mentions, 0.0);
                }
                let prior = *priors
                    .entry(library.block_of(mentions[0]))
                    .or_insert_with_key(|&block| model.prior(block, comparer));
                (
                    mentions,
                    model
                        .probability(mentions, prior, comparer)
                        .unwrap_or(f64::from(mentions[0] == mentions[1])),
                )
            };
            (pair, find(pair).map(with_probability))
        },
    );
    judged.collect()
}

pub(super) fn outcome(
    pairs: &[Pair],
    model: &Model,
    evaluate: bool,
    top: usize,
    context: &Context,
) -> Result<Outcome> {
    let judged = judge(pairs, model);
    let lost = Vec::from_iter(
        judged.iter().filter(|row| row.1.is_none()).map(|(pair, _)| pair.pmids.join(" with ")),
    );
    if !lost.is_empty() {
        context.note(format!(
            "could not judge {} whose record or author was not found: {}",
            counted(lost.len(), "pair"),
            listed(&lost)
        ));
    }
    note_other_spellings(&judged, model, context);
    if evaluate {
        return measures(&judged, judged.len() - lost.len(), context);
    }
    let name = |(pair, found): &Judged, side: usize| {
        let name =
            found.map_or(&pair.names[side], |(mentions, _)| &model.library.mentions[mentions[side]].name);
        Some(name.full()).filter(|name| !name.is_empty())
    };
    let answer = |same: bool| if same { "yes" } else { "no" };
    let table = Table::of(judged.iter().take(top))
        .text("pmid", |(pair, _)| Some(&pair.pmids[0]))
        .text("name", |row| name(row, 0))
        .real("probability", |(_, found)| found.map(|found| found.1))
        .text("other_pmid", |(pair, _)| Some(&pair.pmids[1]))
        .text("other_name", |row| name(row, 1))
        .when(pairs.iter().any(|pair| pair.truth.is_some()), |table| {
            table.text("label", |(pair, _)| pair.truth.map(answer))
        })
        .finish();
    Ok(Outcome::new(
        table,
        "The probability that each pair is by one person; above 0.5 it is likelier than not.",
        None,
    ))
}

fn note_other_spellings(judged: &[Judged], model: &Model, context: &Context) {
    let found = judged.iter().filter_map(|(pair, found)| Some(pair.names.iter().zip(found.as_ref()?.0)));
    let names = found.flatten().map(|(asked, mention)| (asked, &model.library.mentions[mention].name));
    let others = names.filter(|(asked, found)| !asked.last.is_empty() && asked.key() != found.key());
    let others =
        BTreeSet::from_iter(others.map(|(asked, found)| format!("{} for {}", found.short(), asked.short())));
    if !others.is_empty() {
        context.note(format!("took the nearest name on the paper: {}", listed(&Vec::from_iter(others))));
    }
}

fn measures(judged: &[Judged], found: usize, context: &Context) -> Result<Outcome> {
    let scored =
        Vec::from_iter(judged.iter().filter_map(|(pair, found)| Some((pair.truth?, found.as_ref()?.1))));
    if scored.is_empty() {
        return Err(Error::Unsuitable(
            "no pair that was found has an answer; name the column of answers with --label".into(),
        ));
    } else if scored.len() < found {
        context.note(format!("{} with no answer could not be scored", counted(found - scored.len(), "pair")));
    }
    let tallies =
        Tallies::of(scored.iter().map(|&(truth, chance)| (u32::from(truth), u32::from(chance > 0.5))));
    let brier = scored.iter().map(|&(truth, chance)| (chance - f64::from(truth)).powi(2)).sum::<f64>()
        / scored.len() as f64;
    let measures = [
        ("accuracy", tallies.accuracy()),
        ("macro_f1", tallies.macro_f1()),
        ("brier", brier),
        ("pairs", scored.len() as f64),
    ];
    Ok(Outcome::new(
        measures_table(&measures),
        "A pair counts as one person above 0.5. The answers were not learnt from.",
        None,
    ))
}

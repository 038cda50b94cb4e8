//! The people under each name, and the papers that are most like one.

use foldhash::HashSet;
use lexburst_index::wording::{counted, suggestions};
use lexburst_stats::namesakes::{Attribute, Member, Profile, pairwise};

use super::library::Library;
use super::model::Model;
use super::names::{Name, surname};
use crate::labels::{Labels, measures_table};
use crate::options::ShownFields;
use crate::table::TableBuilder;
use crate::{Context, Error, Outcome, Result, Table};

pub(super) struct Row {
    mention: usize,
    person: Option<usize>,
    probability: Option<f64>,
    /// How it compares with the paper of `--like`.
    profile: Option<Profile>,
}

/// What every table of mentions has.
pub(super) struct Layout<'a> {
    pub labels: Option<&'a Labels>,
    pub fields: &'a ShownFields<'a>,
    pub top: usize,
}

/// A name as its first mention spells it.
fn block_name(library: &Library, block: usize) -> String {
    library.mentions[library.blocks[block].mentions[0]].name.short()
}

/// The blocks of the `typed` names, in order, or all of them. A surname alone stands for all its initials.
pub(super) fn chosen_blocks(library: &Library, typed: &[String]) -> Result<Vec<usize>> {
    let mut is_chosen = vec![typed.is_empty(); library.blocks.len()];
    for typed in typed {
        let (last, initial) = typed.trim().rsplit_once(' ').unwrap_or((typed, ""));
        // `agarwal r` has no capitals to show which part is the initials.
        let readings =
            [Name::parse(typed).key(), Name::of(last, "", initial).key(), Name::of(typed, "", "").key()];
        let found = readings.iter().find_map(|key| {
            let fits = |own: &str| own == key || key.strip_suffix(' ') == Some(surname(own));
            Some(Vec::from_iter((0..is_chosen.len()).filter(|&block| fits(&library.blocks[block].key))))
                .filter(|found| !found.is_empty())
        });
        let Some(found) = found else {
            let near = suggestions(typed, (0..is_chosen.len()).map(|block| block_name(library, block)));
            return Err(Error::Unsuitable(format!("no author is called `{typed}`; {near}")));
        };
        found.into_iter().for_each(|block| is_chosen[block] = true);
    }
    Ok((0..is_chosen.len()).filter(|&block| is_chosen[block]).collect())
}

/// A row for each mention of some names, by name and then by person.
pub(super) fn clusters(model: &Model, blocks: &[usize], context: &Context) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (&block, members) in blocks.iter().zip(model.people(blocks, context)?) {
        let (start, has_namesakes) = (rows.len(), members.len() > 1);
        let row = |(&mention, Member { person, probability }): (&usize, _)| Row {
            mention,
            person: Some(person),
            probability: has_namesakes.then_some(probability),
            profile: None,
        };
        rows.extend(model.library.blocks[block].mentions.iter().zip(members).map(row));
        rows[start..].sort_by_key(|row| row.person);
    }
    Ok(rows)
}

impl Layout<'_> {
    fn table<'r>(
        &self,
        rows: &'r [Row],
        library: &Library,
        more: impl FnOnce(TableBuilder<'r, Row>) -> TableBuilder<'r, Row>,
    ) -> Table {
        let name = |row: &Row| block_name(library, library.block_of(row.mention));
        let document = |row: &Row| library.mentions[row.mention].document;
        let label = |row: &Row| {
            self.labels.and_then(|labels| Some(&labels.names[labels.class(document(row))? as usize]))
        };
        let table = Table::of(rows.iter().take(self.top))
            .text("pmid", |row| Some(&library.record(row.mention).pmid))
            .text("name", |row| Some(name(row)))
            .text("person", |row| Some(format!("{} #{}", name(row), row.person? + 1)))
            .real("probability", |row| row.probability)
            .text("full_name", |row| Some(library.mentions[row.mention].name.full()))
            .when(self.labels.is_some(), |table| table.text("label", label));
        more(table).shown(self.fields, document).finish()
    }

    pub fn people(&self, rows: &[Row], library: &Library) -> Outcome {
        let caption = "Papers with the same person are by one author. A low probability marks a doubtful case: try --like.";
        Outcome::new(self.table(rows, library, |table| table), caption, None)
    }

    /// The other papers under a name of the paper `pmid`: that of `blocks` which has most.
    pub fn like(&self, pmid: &str, model: &Model, blocks: &[usize], context: &Context) -> Result<Outcome> {
        let (library, pmid) = (model.library, pmid.trim());
        let Some(authors) = library.by_pmid().remove(pmid) else {
            return Err(Error::Unsuitable(format!("no record with an author has the PMID {pmid}")));
        };
        let chosen = Vec::from_iter(
            authors
                .iter()
                .copied()
                .filter(|&mention| blocks.binary_search(&library.block_of(mention)).is_ok()),
        );
        let Some(&own) = chosen.iter().min_by_key(|&&mention| library.block_of(mention)) else {
            let names =
                suggestions("", authors.iter().map(|&mention| library.mentions[mention].name.short()));
            return Err(Error::Unsuitable(format!("{pmid} has no author of that --name; {names}")));
        };
        let (block, mut comparer, full_name) =
            (library.block_of(own), library.comparer(), library.mentions[own].name.full());
        if chosen.len() > 1 {
            context.note(format!(
                "of its authors, took {full_name}, whose name has most papers; --name chooses another"
            ));
        }
        let prior = model.prior(block, &mut comparer);
        let mut rows = match model.fits(block, context) {
            true => clusters(model, &[block], context)?,
            false => {
                context.note("`person` is empty, as clustering so many papers needs more --memory");
                let row = |&mention: &usize| Row { mention, person: None, probability: None, profile: None };
                library.blocks[block].mentions.iter().map(row).collect()
            }
        };
        let person = rows.iter().find(|row| row.mention == own).and_then(|row| row.person);
        for row in &mut rows {
            row.probability = model.probability([own, row.mention], prior, &mut comparer);
            row.profile = Some(comparer.profile(own, row.mention));
        }
        rows.retain(|row| row.probability.is_some());
        if rows.is_empty() {
            context.note(format!("no other paper is by a {}", block_name(library, block)));
        }
        let order = |row: &Row| row.profile.map_or(0.0, |profile| model.weights.log_ratio(&profile));
        rows.sort_by(|a, b| {
            order(b)
                .total_cmp(&order(a))
                .then(library.record(a.mention).pmid.cmp(&library.record(b.mention).pmid))
        });
        let table = self.table(&rows, library, |table| {
            Attribute::ALL.into_iter().fold(table.real("prior", |_| prior), |table, attribute| {
                table.real(attribute.name(), |row| {
                    Some(model.weights.evidence(&row.profile?, attribute)? / std::f64::consts::LN_2)
                })
            })
        });
        let person = person.map(|person| format!(" (#{})", person + 1)).unwrap_or_default();
        let caption = format!(
            "The chance that each is by {full_name}{person}. Evidence is in bits: 1 doubles the odds, -1 halves them."
        );
        Ok(Outcome::new(table, caption, None))
    }
}

pub(super) fn measures(
    rows: &[Row],
    library: &Library,
    labels: &Labels,
    context: &Context,
) -> Result<Outcome> {
    let document = |row: &Row| library.mentions[row.mention].document;
    if HashSet::from_iter(rows.iter().map(document)).len() < rows.len() {
        let field = &labels.field;
        return Err(Error::Unsuitable(format!(
            "a record has one `{field}` but several authors; say whose it is with --name"
        )));
    }
    let people = rows
        .chunk_by(|a, b| a.person == b.person && library.block_of(a.mention) == library.block_of(b.mention));
    let items = (0..).zip(people).flat_map(|(person, rows)| {
        rows.iter().filter_map(move |row| Some((labels.class(document(row))?, person)))
    });
    let items: Vec<(u32, u32)> = items.collect();
    if items.len() < rows.len() {
        context.note(format!(
            "{} with no `{}` could not be scored",
            counted(rows.len() - items.len(), "mention"),
            labels.field
        ));
    }
    let (pairs, distinct) = (pairwise(&items), |side: fn(&(u32, u32)) -> u32| {
        HashSet::from_iter(items.iter().map(side)).len() as f64
    });
    let measures = [
        ("pairwise_f1", pairs.f1()),
        ("pairwise_precision", pairs.precision()),
        ("pairwise_recall", pairs.recall()),
        ("mentions", items.len() as f64),
        ("people", distinct(|item| item.1)),
        ("true_people", distinct(|item| item.0)),
    ];
    let caption = "Of the pairs put together, precision is the share that belong together. The labels were not learnt from.";
    Ok(Outcome::new(measures_table(&measures), caption, None))
}

//! What the analyses that learn from labels share: `--label`, `--train`, and the table of `--evaluate`.

use lexburst_index::wording::counted;
use lexburst_index::{Condition, Parts, View};
use lexburst_stats::sparse::places_of;

use crate::{Context, Error, Result, Table};

/// The labels of a view's documents.
pub(crate) struct Labels {
    /// The name of their field.
    pub field: String,
    /// The labels that some document of the view has, in order of value. A class is a place here.
    pub names: Vec<String>,
    /// Whether a document may have several.
    pub is_list: bool,
    starts: Vec<usize>,
    classes: Vec<u32>,
}

impl Labels {
    /// Reads the field that `--label` names.
    pub fn new(view: &View, field: &str) -> Result<Self> {
        let field = view.field(field)?;
        let mut is_used = vec![false; field.values().len()];
        (0..view.documents()).flat_map(|n| field.codes(n)).for_each(|&code| is_used[code as usize] = true);
        let used = Vec::from_iter((0..is_used.len() as u32).filter(|&code| is_used[code as usize]));
        let places = places_of(&used, is_used.len());
        let (mut starts, mut classes, mut own) = (vec![0], Vec::new(), Vec::new());
        for document in 0..view.documents() {
            own.extend(field.codes(document).iter().filter_map(|&code| places[code as usize]));
            own.sort_unstable();
            own.dedup();
            classes.append(&mut own);
            starts.push(classes.len());
        }
        let names = used.iter().map(|&code| field.values()[code as usize].to_string()).collect();
        Ok(Self { field: field.name().to_owned(), names, is_list: field.is_list(), starts, classes })
    }

    /// As [`Labels::new`], but refuses a field in which some document has several labels.
    pub fn single(view: &View, field: &str) -> Result<Self> {
        let labels = Self::new(view, field)?;
        if (0..view.documents()).any(|document| labels.of(document).len() > 1) {
            let field = &labels.field;
            return Err(Error::Unsuitable(format!(
                "--label needs one value a document, and `{field}` has several"
            )));
        }
        Ok(Self { is_list: false, ..labels })
    }

    /// A document's classes, ascending.
    pub fn of(&self, document: u32) -> &[u32] {
        &self.classes[self.starts[document as usize]..self.starts[document as usize + 1]]
    }

    /// A document's first or only class.
    pub fn class(&self, document: u32) -> Option<u32> {
        self.of(document).first().copied()
    }

    /// Those of `documents` that have a label; an empty list is one. A note says that the others were not `used`,
    /// as in "learnt from" or "scored".
    pub fn labelled(&self, documents: &[u32], used: &str, context: &Context) -> Vec<u32> {
        let kept =
            Vec::from_iter(documents.iter().copied().filter(|&n| self.is_list || self.class(n).is_some()));
        if kept.len() < documents.len() {
            let lacking = counted(documents.len() - kept.len(), "document");
            context.note(format!("{lacking} with no `{}` could not be {used}", self.field));
        }
        kept
    }
}

/// The documents that meet `--train`, and the rest. Both are in order.
pub(crate) struct Split {
    pub train: Vec<u32>,
    pub rest: Vec<u32>,
}

impl Split {
    /// The optional parts of an index that these conditions read.
    pub fn parts(train: &[Condition]) -> Parts {
        train.iter().fold(Parts::default(), |all, condition| all | condition.parts())
    }

    /// Refuses conditions that no document meets. With none, every document is in `train`.
    pub fn new(view: &View, train: &[Condition], context: &Context) -> Result<Self> {
        // The view's own note would call the documents that lack a field left out, which they are not.
        let verdicts = view.verdicts(train, context.progress, &mut Vec::new())?;
        let undecided = verdicts.iter().filter(|verdict| verdict.is_none()).count();
        if undecided > 0 {
            context.note(format!("--train leaves out {} without its field", counted(undecided, "document")));
        }
        let (train, rest): (Vec<u32>, _) =
            (0..view.documents()).partition(|&n| verdicts[n as usize] == Some(true));
        if train.is_empty() {
            return Err(Error::Unsuitable("no document meets --train".into()));
        }
        Ok(Self { train, rest })
    }
}

/// The `measure value` table of `--evaluate`. A value that is not a number is left empty.
pub(crate) fn measures_table(measures: &[(impl AsRef<str>, f64)]) -> Table {
    Table::of(measures).text("measure", |row| Some(row.0.as_ref())).real("value", |row| row.1).finish()
}

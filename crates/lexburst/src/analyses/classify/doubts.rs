//! Labels that cannot be learnt from, or that are probably not what was meant.

use lexburst_index::View;
use lexburst_index::wording::{listed, thousands};

use crate::labels::Labels;
use crate::{Context, Error, Result};

/// What R, pandas, databases and spreadsheets write in an empty cell.
const BLANKS: [&str; 8] = ["na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "?"];

/// Refuses to learn a field from itself, and notes what is odd in the labels of the documents `train`.
pub(super) fn check(labels: &Labels, train: &[u32], view: &View, context: &Context) -> Result<()> {
    let field = &labels.field;
    if view.rules().term_field.as_deref().is_some_and(|terms| lexburst_read::field_name(terms) == *field) {
        return Err(Error::Usage(format!(
            "--term-field and --label are both `{field}`, which gives the answer away"
        )));
    }
    let mut sizes = vec![0usize; labels.names.len()];
    train.iter().flat_map(|&document| labels.of(document)).for_each(|&class| sizes[class as usize] += 1);
    let classes = Vec::from_iter(labels.names.iter().zip(sizes).filter(|&(_, size)| size > 0));
    let such = |test: &dyn Fn(&str) -> bool| {
        Vec::from_iter(classes.iter().map(|&(name, _)| name).filter(|name| test(name)))
    };

    let blanks = such(&|name| BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(name)));
    if !blanks.is_empty() {
        let blanks = listed(&blanks);
        context.note(format!(
            "took {blanks} for a class; to have a document predicted, leave its `{field}` empty"
        ));
    }
    let lists = such(&|name| !labels.is_list && name.contains([';', '|']));
    if let Some(first) = lists.first() {
        context.note(format!("took `{first}` for one class; if it is a list, use --list-field {field}"));
    }
    // Those that are only predicted count here too, as they would be scored as wrong.
    let mut folded = Vec::from_iter(labels.names.iter().map(|name| (name.to_lowercase(), name)));
    folded.sort_unstable();
    let alike = folded.chunk_by(|a, b| a.0 == b.0).filter(|names| names.len() > 1);
    let alike = Vec::from_iter(alike.flatten().map(|&(_, name)| name));
    if !alike.is_empty() {
        context
            .note(format!("labels that differ only in letter case are separate classes: {}", listed(&alike)));
    }
    let alone = classes.iter().filter(|&&(_, size)| size == 1).count();
    if 2 * alone > train.len() {
        let [alone, all] = [alone, classes.len()].map(|n| thousands(n as u64));
        context.note(format!(
            "{alone} of the {all} classes have only one document to learn from; check --label"
        ));
    }
    Ok(())
}

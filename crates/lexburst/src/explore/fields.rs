//! The fields of a corpus, in outline.

use std::cmp::Reverse;

use lexburst_index::{Selection, TermRules, View};
use lexburst_read::values::{Kind, Value};
use rayon::prelude::*;
use serde::Serialize;

use crate::{Context, Corpus, Result};

const MOST_VALUES: usize = 300;
const LONGEST_VALUE: usize = 200;

/// Enough of a field to choose groups by.
#[derive(Clone, Debug, Default, Serialize)]
pub struct FieldOutline {
    /// Its name.
    pub name: String,
    /// Whether its values are numbers or dates, which can be asked for by range.
    pub is_ordered: bool,
    /// Whether it holds dates or years.
    pub is_time: bool,
    /// Whether a document may have several values.
    pub is_list: bool,
    /// How many different values it has.
    pub distinct: usize,
    /// The least, the middle and the greatest of those, if they are ordered.
    pub range: Option<[String; 3]>,
    /// The commonest values in their own order, each with its number of documents.
    pub values: Vec<(String, u32)>,
    /// Why its values cannot be read without a further option.
    pub fault: Option<String>,
}

/// Every field but `id`.
pub fn fields(corpus: &Corpus, context: &Context) -> Result<Vec<FieldOutline>> {
    if corpus.index().documents() == 0 {
        return Ok(Vec::new());
    }
    let rules = TermRules { no_terms: true, ..TermRules::default() };
    let view = corpus.view(&Selection::default(), &rules, context)?;
    let outline = |name: &str| {
        outline(&view, name).unwrap_or_else(|fault| FieldOutline {
            name: name.to_owned(),
            fault: Some(fault.to_string()),
            ..FieldOutline::default()
        })
    };
    Ok(corpus.index().fields().into_par_iter().filter(|&name| name != "id").map(outline).collect())
}

fn outline(view: &View, name: &str) -> Result<FieldOutline> {
    let field = view.field(name)?;
    let all = field.values();
    let mut counts: Vec<(usize, u32)> = (0..all.len()).map(|code| (code, 0)).collect();
    for &code in (0..view.documents()).flat_map(|document| field.codes(document)) {
        counts[code as usize].1 += 1;
    }
    counts.retain(|&(code, _)| !matches!(&all[code], Value::Text(text) if text.len() > LONGEST_VALUE));
    counts.sort_by_key(|&(_, documents)| Reverse(documents));
    counts.truncate(MOST_VALUES);
    counts.sort_unstable();
    let is_ordered = matches!(field.kind(), Kind::Number | Kind::Date) && !all.is_empty();
    let holds_years =
        || ["year", "date"].iter().any(|word| name.contains(word)) && view.date_field(name).is_ok();
    Ok(FieldOutline {
        name: name.to_owned(),
        is_ordered,
        is_time: is_ordered && (field.kind() == Kind::Date || holds_years()),
        is_list: field.is_list(),
        distinct: all.len(),
        range: is_ordered.then(|| [0, all.len() / 2, all.len() - 1].map(|place| all[place].to_string())),
        values: counts.into_iter().map(|(code, documents)| (all[code].to_string(), documents)).collect(),
        fault: None,
    })
}

//! Fields as further columns.

use lexburst_index::{View, ViewField};
use lexburst_read::values::{Kind, Value};
use serde::Serialize;

use crate::table::TableBuilder;
use crate::{Column, Result};

pub(crate) const LIST_SEPARATOR: &str = "; ";

/// Which fields are added to rows that stand for a document, or for a place in one.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct Show {
    /// Add a column for each of these fields of the document
    #[arg(long, value_name = "FIELD,...", value_delimiter = ',')]
    pub show: Vec<String>,
}

/// The fields that [`Show`] names, each once.
pub(crate) struct ShownFields<'a>(Vec<(String, Shown<'a>)>);

/// The type of its column depends on the whole field, not on which rows are shown.
struct Shown<'a> {
    field: ViewField<'a>,
    is_number: bool,
    is_whole: bool,
}

impl Show {
    /// Looks the fields up. Do so before any long work, which a misspelt name would waste.
    pub(crate) fn fields<'a>(&self, view: &'a View) -> Result<ShownFields<'a>> {
        let mut fields: Vec<(String, Shown)> = Vec::new();
        for typed in &self.show {
            let name = lexburst_read::field_name(typed);
            if fields.iter().all(|(other, _)| *other != name) {
                let field = view.field(typed)?;
                let is_number = !field.is_list() && field.kind() == Kind::Number;
                let is_whole =
                    is_number && field.values().iter().all(|value| value.to_string().parse::<i64>().is_ok());
                fields.push((name, Shown { field, is_number, is_whole }));
            }
        }
        Ok(ShownFields(fields))
    }
}

impl<'a, Row> TableBuilder<'a, Row> {
    /// Adds the fields of each row's `document`, after the analysis's own columns. A field whose
    /// name is taken gets `doc_` before it.
    pub fn shown(self, fields: &ShownFields, document: impl Fn(&'a Row) -> u32) -> Self {
        fields.0.iter().fold(self, |table, (name, field)| {
            let mut name = name.clone();
            while table.has(&name) {
                name.insert_str(0, "doc_");
            }
            table.column(&name, |rows| column_of(field, rows.iter().map(|row| document(row))))
        })
    }
}

fn column_of(shown: &Shown, documents: impl Iterator<Item = u32>) -> Column {
    let cells = documents.map(|document| {
        let values: Vec<String> = shown.field.of(document).map(Value::to_string).collect();
        (!values.is_empty()).then(|| values.join(LIST_SEPARATOR))
    });
    if !shown.is_number {
        Column::Text(cells.collect())
    } else if shown.is_whole {
        Column::Whole(cells.map(|cell| cell?.parse().ok()).collect())
    } else {
        Column::Real(cells.map(|cell| cell?.parse().ok().filter(|real: &f64| real.is_finite())).collect())
    }
}

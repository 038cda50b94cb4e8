//! One result for each value of a field.

use lexburst_index::View;
use lexburst_index::wording::counted;
use lexburst_plot::{Figure, Panel};
use lexburst_read::values::Value;
use rayon::prelude::*;
use serde::Serialize;

use crate::table::TableBuilder;
use crate::{Context, Result, Table};

/// How many groups a figure shows.
pub(crate) const MOST_PANELS: usize = 20;

/// Whether an analysis runs once, or once for each group.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct Grouping {
    /// Give one result for each value of FIELD
    #[arg(long, value_name = "FIELD")]
    pub by: Option<String>,
}

/// One `T` for each group, or for the whole view as a single group with no value.
pub(crate) struct Grouped<T> {
    pub field: Option<String>,
    pub groups: Vec<(Option<Value>, T)>,
}

impl Grouping {
    /// The documents of each group.
    pub(crate) fn documents(&self, view: &View, context: &Context) -> Result<Grouped<Vec<u32>>> {
        let Some(name) = &self.by else { return Ok(Grouped::whole((0..view.documents()).collect())) };
        let groups = context.noting(|notes| view.groups(name, notes))?;
        let groups = groups.into_iter().map(|group| (Some(group.value), group.documents)).collect();
        Ok(Grouped { field: Some(lexburst_read::field_name(name)), groups })
    }

    /// The view of each group.
    pub(crate) fn views(&self, view: &View, context: &Context) -> Result<Grouped<View>> {
        if self.by.is_none() {
            return Ok(Grouped::whole(view.clone()));
        }
        self.documents(view, context)?.map(|documents| Ok(view.subset(&documents)))
    }
}

impl<T: Send> Grouped<T> {
    pub fn whole(result: T) -> Self {
        Self { field: None, groups: vec![(None, result)] }
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.groups.iter().map(|(_, result)| result)
    }

    /// The same groups, borrowed.
    pub fn each_ref(&self) -> Grouped<&T> {
        let groups = self.groups.iter().map(|(value, result)| (value.clone(), result)).collect();
        Grouped { field: self.field.clone(), groups }
    }

    /// Each group with its part of `rows`, which are in order of their `group`.
    pub fn with_rows<Row>(self, mut rows: &[Row], group: impl Fn(&Row) -> u32) -> Grouped<(T, &[Row])> {
        let with_own = |(number, (value, item))| {
            let own;
            (own, rows) = rows.split_at(rows.partition_point(|row| group(row) <= number));
            (value, (item, own))
        };
        Grouped { field: self.field, groups: (0..).zip(self.groups).map(with_own).collect() }
    }

    /// Adds a panel for each group to `figure`, as far as there is room.
    pub fn draw(&self, figure: Figure, panel: impl Fn(&T) -> Panel) -> Figure {
        let Ok(figure) = self.try_draw(figure, |item| Ok::<_, std::convert::Infallible>(panel(item)));
        figure
    }

    /// [`Grouped::draw`], where making a panel can fail.
    pub fn try_draw<E>(&self, figure: Figure, panel: impl Fn(&T) -> Result<Panel, E>) -> Result<Figure, E> {
        let titled = |(value, item): &(Option<Value>, T)| match value {
            Some(value) => Ok(panel(item)?.title(value.to_string())),
            None => panel(item),
        };
        let panels: Result<Vec<Panel>, E> = self.groups.iter().take(MOST_PANELS).map(titled).collect();
        let figure = figure.panels(panels?);
        Ok(match self.groups.len() {
            ..=MOST_PANELS => figure,
            groups => figure.caption(format!("The first {MOST_PANELS} of {}", counted(groups, "group"))),
        })
    }

    /// Works on the groups in parallel. Of several errors, the first group's is returned.
    pub fn map<U: Send>(self, work: impl Fn(T) -> Result<U> + Sync) -> Result<Grouped<U>> {
        let results: Vec<Result<_>> =
            self.groups.into_par_iter().map(|(value, item)| Ok((value, work(item)?))).collect();
        Ok(Grouped { field: self.field, groups: results.into_iter().collect::<Result<_>>()? })
    }
}

impl<Row, Rows: std::ops::Deref<Target = [Row]>> Grouped<Rows> {
    /// Starts a table of the first `top` rows of each group, with the field as its first column.
    pub fn table(&self, top: Option<usize>) -> TableBuilder<'_, Row> {
        let shown = |rows: &[Row]| rows.len().min(top.unwrap_or(usize::MAX));
        let table = Table::of(self.groups.iter().flat_map(|(_, rows)| &rows[..shown(rows)]));
        match &self.field {
            Some(field) => {
                table.grouped(field, self.groups.iter().map(|(value, rows)| (value.as_ref(), shown(rows))))
            }
            None => table,
        }
    }
}

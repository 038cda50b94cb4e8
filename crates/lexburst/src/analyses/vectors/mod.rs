//! The weight of each term in each document.

mod market;
mod rows;

use std::sync::Arc;

use lexburst_index::wording::counted;
use lexburst_index::{Condition, View};
use lexburst_stats::sparse::Csr;
use serde::Serialize;

use crate::labels::Split;
use crate::options::Show;
use crate::vectorizer::{self, Columns, Weighting};
use crate::{About, Analysis, Context, Matrix, Needs, Outcome, Product, Result, Stream, Table};

/// The options of `vectors`.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct Vectors {
    /// How terms are weighted.
    #[command(flatten)]
    #[serde(flatten)]
    pub weighting: Weighting,

    /// Learn the terms and their weights only from documents that meet COND; all still get a vector
    #[arg(long, value_name = "COND")]
    pub train: Vec<Condition>,

    /// Which terms are columns.
    #[command(flatten)]
    #[serde(flatten)]
    pub columns: Columns,

    /// Keep only the N heaviest terms of each document
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,

    /// Which fields are added.
    #[command(flatten)]
    #[serde(flatten)]
    pub show: Show,
}

impl Analysis for Vectors {
    const ABOUT: About = About {
        name: "vectors",
        summary: "Weigh each term in each document, by counts, tf-idf, BM25 or burstiness",
        details: "Makes the document-term matrix, for use in other programs or to see what marks each document \
            out. The default weight is tfidf. --tf, --idf and --norm change one part of a weight, as in --tf log \
            --idf ratio. With -o NAME.mtx the result is a Matrix Market file, and --save-docs and --save-terms \
            list its rows and columns. To test a model fairly on some documents, keep them out of --train.",
        example: "news.csv --weight log-tfidf -o news.mtx --save-terms terms.tsv",
        columns: &[
            ("doc", "The document. One with no terms has a single row, otherwise empty"),
            ("term", "The word or phrase; the heaviest come first"),
            ("weight", "Its weight in the document"),
        ],
        minor_columns: &[],
        figure: None,
    };

    const PRODUCTS: &[Product] = &[market::MATRIX, market::DOCS, market::TERMS];

    fn needs(&self, _: &Context) -> Result<Needs<'_>> {
        Ok(Needs { parts: Split::parts(&self.train), ..vectorizer::needs(&self.weighting, &self.columns) })
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let (fields, split) = (self.show.fields(view)?, Split::new(view, &self.train, context)?);
        let ids = Vec::from_iter((0..view.documents()).map(view.labels()?));
        let (terms, weights, counts) =
            vectorizer::learn(view, &split.train, &self.weighting, &self.columns, context)?;
        let matrix = self.heaviest(weights.apply(&counts));
        drop(counts);
        let name = |column: u32| view.vocabulary().name(terms[column as usize]);
        if let empty @ 1.. = matrix.iter().filter(|row| row.columns.is_empty()).count() {
            context.note(format!("no term has a weight in {}", counted(empty, "document")));
        }

        let makes = |product| context.products.contains(product);
        if !self.show.show.is_empty() && makes(&market::MATRIX) && !makes(&market::DOCS) {
            context.note("Matrix Market has no place for the fields of --show; --save-docs lists them");
        }

        let names = (0..terms.len() as u32).map(|column| name(column).to_owned()).collect();
        let matrix = Matrix { cells: matrix, documents: ids, terms: names };

        // The table is much larger than the matrix, and is not made where the matrix takes its place.
        let streams = context.streams && !makes(&market::MATRIX);
        let wanted = if streams || makes(&market::MATRIX) { Some(0) } else { context.rows_shown };
        let wanted = wanted.filter(|&rows| rows == 0 || self.top.is_none());
        let (table, unmade_rows) = rows::first(&matrix, wanted.unwrap_or(usize::MAX), &fields);
        let caption = "The weight of each term in each document, the heaviest first.";
        let mut outcome = Outcome { unmade_rows, ..Outcome::new(table, caption, None) };
        outcome
            .table
            .settings
            .extend(serde_json::json!(self.weighting.scheme()).as_object().cloned().unwrap_or_default());
        let outcome = outcome
            .with_product(market::MATRIX, context, || Ok(market::write(&matrix.cells)))?
            .with_product(market::DOCS, context, || {
                let documents = Vec::from_iter(0..view.documents());
                let table =
                    Table::of(&documents).text("doc", |&document| Some(&matrix.documents[document as usize]));
                market::as_tsv(table.shown(&fields, |&document| document).finish())
            })?
            .with_product(market::TERMS, context, || {
                let columns = Vec::from_iter((0..).zip(&weights.factors));
                let table = Table::of(&columns).text("term", |column| Some(name(column.0)));
                market::as_tsv(table.real("factor", |column| *column.1).finish())
            })?;
        if !streams {
            return Ok(Outcome { matrix: Some(matrix), ..outcome });
        }
        let (view, show) = (view.clone(), self.show.clone());
        let stream = Stream::Rows(Arc::new(move |_, take| rows::all(&matrix, &show.fields(&view)?, take)));
        Outcome { unmade_rows: 0, ..outcome }.with_stream(stream, context)
    }
}

impl Vectors {
    fn heaviest(&self, matrix: Csr<f64>) -> Csr<f64> {
        let Some(top) = self.top else { return matrix };
        Csr::build(matrix.rows(), matrix.width(), |row, cells| {
            cells.extend(matrix.row(row).iter().map(|(column, weight)| (column as u32, weight)));
            if top < cells.len() {
                cells.select_nth_unstable_by(top, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
                cells.truncate(top);
                cells.sort_unstable_by_key(|cell| cell.0);
            }
        })
    }
}

//! What an analysis is: options, a description, and a function from a view to an outcome.

use lexburst_index::{Parts, View};
use lexburst_plot::Figure;
use serde::Serialize;

use crate::options::ViewOptions;
use crate::{Context, CorpusOptions, Product, Result, Source, Stream, Table};

/// The options of an analysis, which also describe and run it.
///
/// Their doc comments are the help, in every front.
pub trait Analysis: clap::Args + Serialize + Send + Sync + 'static {
    /// What fronts say of the analysis besides its options.
    const ABOUT: About;

    /// The files that it can make besides its table.
    const PRODUCTS: &[Product] = &[];

    /// Fills in its own defaults, where the user has left an option of the view unset.
    fn adjust(&self, _view: &mut ViewOptions, _context: &Context) -> Result<()> {
        Ok(())
    }

    /// What the analysis needs of its corpus and view.
    fn needs(&self, context: &Context) -> Result<Needs<'_>>;

    /// Runs on a view that has what [`Analysis::needs`] asked for.
    fn run(&self, view: &View, context: &Context) -> Result<Outcome>;
}

/// An [`Analysis`] that reads its files itself, because it needs what an index does not keep.
pub trait FileAnalysis: clap::Args + Serialize + Send + Sync + 'static {
    /// What fronts say of the analysis besides its options.
    const ABOUT: About;

    /// The files that it can make besides its table.
    const PRODUCTS: &[Product] = &[];

    /// Runs on files, which [`Context::files`] resolves.
    fn run(&self, sources: &[Source], options: &CorpusOptions, context: &Context) -> Result<Outcome>;
}

/// The description of an analysis.
#[derive(Clone, Copy, Debug)]
pub struct About {
    /// Its name as a command.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// What a user should know beyond that, and when another command is the better one.
    pub details: &'static str,
    /// What follows its name on a typical command line.
    pub example: &'static str,
    /// Every column that its table can have, in order, with what it means.
    pub columns: &'static [(&'static str, &'static str)],
    /// The columns to do without where there is no room for all, the least missed first.
    pub minor_columns: &'static [&'static str],
    /// What its figure shows, if it has one.
    pub figure: Option<&'static str>,
}

/// What an analysis needs of its corpus and view.
#[derive(Clone, Debug, Default)]
pub struct Needs<'a> {
    /// The optional parts of an index that it reads.
    pub parts: Parts,
    /// Whether it uses where in a document terms occur.
    pub positions: bool,
    /// Whether it counts no terms, and only looks for a query.
    pub no_terms: bool,
    /// Whether it makes its own terms of the words; see [`lexburst_index::TermRules::words_only`].
    pub words_only: bool,
    /// If it has no use for units, what to do instead.
    pub refuses_units: Option<&'static str>,
    /// Words and phrases that must be terms.
    pub named: &'a [String],
    /// It has no use for terms that are rarer than this, unless they are named.
    pub min_count: u64,
    /// Further corpora, whose documents join the view; see [`View::corpus`].
    pub against: Vec<&'a [Source]>,
    /// Whether those must meet every condition too. If not, one that lacks a condition's field stays whole.
    pub restricts_against: bool,
    /// How terms must be made, because a saved model was learnt from such terms.
    pub recipe: Option<crate::Recipe>,
}

/// The result of an analysis.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The result itself.
    pub table: Table,
    /// How to read the table, in a line.
    pub caption: String,
    /// What the user should know of this result.
    pub notes: Vec<String>,
    /// The figure, if one was wanted.
    pub figure: Option<Figure>,
    /// What to show in place of the table's first rows, where those would repeat one another.
    pub digest: Option<Digest>,
    /// Three text columns that read as one line, and are to be aligned on the middle one.
    pub centred: Option<[&'static str; 3]>,
    /// How many more rows the table would have but for [`Context::rows_shown`].
    pub unmade_rows: usize,
    /// The contents of each product that was wanted.
    pub products: Vec<(Product, Vec<u8>)>,
    /// What is still to be made, if [`Context::streams`] allowed that.
    pub stream: Option<Stream>,
    /// The table as a matrix, if it lists the cells of one.
    pub matrix: Option<Matrix>,
}

/// A row of weights for each document.
#[derive(Clone, Debug)]
pub struct Matrix {
    /// The weights.
    pub cells: lexburst_stats::sparse::Csr<f64>,
    /// The id of each row.
    pub documents: Vec<String>,
    /// The term of each column.
    pub terms: Vec<String>,
}

/// A table summed up in about a screenful.
#[derive(Clone, Debug)]
pub struct Digest {
    /// The summary.
    pub table: Table,
    /// How to read it, in a line.
    pub caption: String,
}

impl Outcome {
    pub(crate) fn new(table: Table, caption: impl Into<String>, figure: Option<Figure>) -> Self {
        Self { table, caption: caption.into(), figure, ..Self::default() }
    }

    /// Adds a product, if it is wanted.
    pub fn with_product(
        mut self,
        product: Product,
        context: &Context,
        make: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Self> {
        if context.products.contains(&product) {
            self.products.push((product, make()?));
        }
        Ok(self)
    }

    /// The contents of a product, if the run made it.
    pub fn product(&self, product: Product) -> Option<&[u8]> {
        self.products.iter().find(|(made, _)| *made == product).map(|(_, bytes)| &bytes[..])
    }
}

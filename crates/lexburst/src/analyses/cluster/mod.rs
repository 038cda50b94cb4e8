//! Documents sorted into clusters by their words.

mod figure;
mod found;

use std::io::Write;
use std::num::NonZeroUsize;

use found::Found;
use lexburst_index::View;
use lexburst_index::wording::{counted, thousands};
use lexburst_stats::cluster::{Linkage, Tree, centre_bytes, kmeans, mixture};
use lexburst_stats::sparse::Csr;
use lexburst_stats::weights::{Idf, Norm, Scheme, Tf, Weights};
use serde::Serialize;

use crate::labels::Labels;
use crate::options::Show;
use crate::{About, Analysis, Context, Digest, Error, Needs, Outcome, Product, Result, Role, matrix};

/// The merges of an agglomerative method.
pub const TREE: Product = Product {
    name: "save-tree",
    extension: "tsv",
    help: "With a linkage, also write the whole tree, as SciPy's linkage matrix",
    is_text: true,
    role: Role::Beside,
};

/// How clusters are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Repeated halving, refined by a mixture model: the best on topics
    #[default]
    Mixture,
    /// Plain k-means by cosine
    #[value(alias = "k-means")]
    Kmeans,
    /// Linkage by the mean distance between two clusters' documents
    #[value(alias = "agglomerative")]
    Average,
    /// Linkage by the least growth in variance, which gives even clusters
    Ward,
    /// Linkage by their farthest documents
    Complete,
    /// Linkage by their nearest documents
    Single,
    /// As average, but both halves of a cluster count the same
    Weighted,
    /// Linkage by the distance between their means
    Centroid,
    /// As centroid, but both halves of a cluster count the same
    Median,
}

impl Method {
    fn linkage(self) -> Option<Linkage> {
        Some(match self {
            Self::Mixture | Self::Kmeans => return None,
            Self::Average => Linkage::Average,
            Self::Ward => Linkage::Ward,
            Self::Complete => Linkage::Complete,
            Self::Single => Linkage::Single,
            Self::Weighted => Linkage::Weighted,
            Self::Centroid => Linkage::Centroid,
            Self::Median => Linkage::Median,
        })
    }
}

/// The options of `cluster`.
#[derive(clap::Args, Clone, Debug, Serialize)]
pub struct Cluster {
    /// How many clusters to make
    #[arg(long, value_name = "K")]
    pub clusters: NonZeroUsize,

    /// How to find them; a linkage makes a tree, and suits up to some thousands of documents
    #[arg(long, value_name = "NAME", default_value = "mixture")]
    pub method: Method,

    /// Give a row for each cluster, with its keywords and its most typical document
    #[arg(long, conflicts_with = "evaluate")]
    pub summary: bool,

    /// A field of known classes to set beside the clusters; it plays no part in finding them
    #[arg(long, value_name = "FIELD")]
    pub label: Option<String>,

    /// Measure how far the clusters agree with --label, in place of listing them
    #[arg(long, requires = "label", conflicts_with_all = ["show", "top"])]
    pub evaluate: bool,

    /// Use only terms that are in at least N documents [default: 2 for mixture, and otherwise 1]
    #[arg(long, value_name = "N")]
    pub min_docs: Option<u32>,

    /// What a term's count in a document is worth
    #[arg(long, value_name = "NAME", default_value = "log")]
    pub tf: Tf,

    /// What a term is worth for being in only df of N documents [default: log for mixture, and otherwise smooth]
    #[arg(long, value_name = "NAME")]
    pub idf: Option<Idf>,

    /// Show only the first N rows
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,

    /// Which fields are added.
    #[command(flatten)]
    #[serde(flatten)]
    pub show: Show,
}

impl Analysis for Cluster {
    const ABOUT: About = About {
        name: "cluster",
        summary: "Sort documents into clusters by their words",
        details: "Documents are compared by the cosine of their tf-idf weights, so clusters follow subject more \
            than style. They are numbered from the largest, and named by their keywords. A terminal shows a row \
            for each cluster, as --summary does anywhere; files have a row for each document. Text seldom has \
            one right number of clusters: try several, and another --seed to see which ones hold. If the classes \
            are known for some documents, `classify` does better.",
        example: "news.jsonl --clusters 12 --plot tree.svg",
        columns: &[
            ("doc", "The document"),
            ("cluster", "The cluster, from 1 for the largest"),
            ("similarity", "The cosine between the document and its cluster's centre"),
            ("name", "The cluster's first three keywords"),
            ("documents", "With --summary, how many documents the cluster has"),
            ("keywords", "The terms that most set it apart"),
            ("typical_doc", "The document nearest to its centre, whose fields --show adds"),
            ("cohesion", "The mean `similarity` of its documents"),
            ("label", "With --label, the document's class, or the cluster's commonest"),
            ("label_share", "The share of the cluster's labelled documents that are in that class"),
            ("measure", "With --evaluate: nmi, ari (the adjusted Rand index), purity and documents"),
            ("value", "Its value"),
        ],
        minor_columns: &["cohesion", "similarity", "label_share"],
        figure: Some("a dendrogram"),
    };

    const PRODUCTS: &[Product] = &[TREE];

    fn needs(&self, context: &Context) -> Result<Needs<'_>> {
        if context.products.contains(&TREE) && self.method.linkage().is_none() {
            return Err(Error::Usage("--save-tree needs a linkage, such as --method ward".into()));
        }
        let refuses_units = Some("--label sets a field beside the clusters");
        // Rarer n-grams need not be made at all.
        let min_count = self.min_docs.unwrap_or(if self.method == Method::Mixture { 2 } else { 1 }).into();
        Ok(Needs { min_count, refuses_units, ..Needs::default() })
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let (fields, ids) = (self.show.fields(view)?, view.labels()?);
        let labels = self.label.as_ref().map(|field| Labels::single(view, field)).transpose()?;
        let Vectors { documents, terms, counts, weights } = self.vectors(view, context)?;
        let matrix = weights.apply::<f32>(&counts);
        let (clusters, go_on) = (self.clusters.get(), &|| context.progress.advance(1));
        context.progress.begin("Clustering", self.method.linkage().map(|_| documents.len() as u64));
        let grow = |linkage| Tree::grow(&weights.apply(&counts), linkage, go_on).ok_or(Error::CANCELLED);
        let tree = self.method.linkage().map(grow).transpose()?;
        drop(counts);
        let of_row = match (&tree, self.method) {
            (Some(tree), _) => Some(tree.cut(clusters)),
            (None, Method::Kmeans) => kmeans(&matrix, clusters, context.seed, go_on),
            (None, _) => mixture(&matrix, clusters, context.seed, go_on),
        };
        let of_row = of_row.ok_or(Error::CANCELLED)?;
        let found = Found::new(view, &ids, matrix, documents, terms, &of_row, clusters);
        if clusters > 2 && self.method.linkage().is_some() && 10 * found.members[0].len() > 9 * of_row.len() {
            context.note(
                "one cluster holds nearly all the documents; --method ward or mixture gives more even ones",
            );
        }
        let figure = context.figure(|| Ok(figure::draw(&found, tree.as_ref().zip(self.method.linkage()))))?;
        let summary = || found.summary(labels.as_ref(), &fields, self.top);
        let summed_up =
            "A row for each cluster, largest first. `typical_doc` is the document nearest to its centre.";
        let outcome = match &labels {
            Some(labels) if self.evaluate => {
                let caption = "Each measure is 1 where the clusters are the classes; `ari` is 0 where they agree by chance.";
                Outcome::new(found.evaluate(labels, context)?, caption, figure)
            }
            _ if self.summary => Outcome::new(summary(), summed_up, figure),
            _ => Outcome {
                digest: Some(Digest { table: summary(), caption: summed_up.into() }),
                ..Outcome::new(
                    found.by_document(labels.as_ref(), &fields, self.top),
                    "The cluster of each document. --summary describes the clusters.",
                    figure,
                )
            },
        };
        outcome.with_product(TREE, context, || {
            let mut file = b"left\tright\tdistance\tsize\n".to_vec();
            for merge in tree.iter().flat_map(|tree| &tree.0) {
                writeln!(file, "{}\t{}\t{}\t{}", merge.nodes[0], merge.nodes[1], merge.distance, merge.size)?;
            }
            Ok(file)
        })
    }
}

/// The counts of the terms that are used, in the documents that have any.
struct Vectors {
    documents: Vec<u32>,
    terms: Vec<u32>,
    counts: Csr<u32>,
    weights: Weights,
}

impl Cluster {
    fn vectors(&self, view: &View, context: &Context) -> Result<Vectors> {
        let counts = matrix::counts(view, context)?;
        let holding = counts.column_counts();
        let choose = |min_docs: u32, idf: Idf| {
            let is_used = |term: &u32| {
                let docs = holding[*term as usize];
                docs >= min_docs && idf.of(docs.into(), counts.rows() as f64) > 0.0
            };
            let has_terms = |document: &u32| counts.row(*document as usize).columns.iter().any(is_used);
            let terms = Vec::from_iter((0..counts.width() as u32).filter(is_used));
            (idf, terms, Vec::from_iter((0..view.documents()).filter(has_terms)))
        };
        let every_term = || choose(self.min_docs.unwrap_or(1).max(1), self.idf.unwrap_or(Idf::Smooth));
        let shared_terms = || choose(self.min_docs.unwrap_or(2).max(1), self.idf.unwrap_or(Idf::Log));
        // A few short documents may share no term but those that all have.
        let (idf, terms, documents) = ((self.method == Method::Mixture).then(shared_terms))
            .filter(|(_, _, documents)| documents.len() >= self.clusters.get())
            .unwrap_or_else(every_term);
        let mut counts = if terms.len() < counts.width() { counts.select_columns(&terms) } else { counts };
        let weights = Scheme { tf: self.tf, idf, norm: Norm::L2 }.fit(&counts);
        self.check_size(documents.len(), terms.len(), view, context)?;
        if documents.len() < counts.rows() {
            let bare = counted(counts.rows() - documents.len(), "document");
            context.note(format!(
                "put {bare} with no term to go by in the largest cluster, with no `similarity`"
            ));
            counts = counts.select_rows(&documents);
        }
        Ok(Vectors { documents, terms, counts, weights })
    }

    fn check_size(&self, documents: usize, terms: usize, view: &View, context: &Context) -> Result<()> {
        let (clusters, all) = (self.clusters.get(), view.documents() as usize);
        let (bytes, job, remedy) = match self.method.linkage() {
            Some(_) => (Tree::bytes(documents), "the distances between", "choose --method mixture"),
            None => {
                (centre_bytes(documents, terms, clusters.min(all)), "so many clusters of", "raise --min-docs")
            }
        };
        Err(Error::Unsuitable(if all < clusters {
            format!(
                "cannot make {clusters} clusters of {}; --segment cuts documents into more",
                counted(all, "document")
            )
        } else if documents < clusters {
            format!(
                "there are terms to go by in {} of the {}, too few for --clusters {clusters}{}",
                thousands(documents as u64),
                counted(all, "document"),
                if self.min_docs.is_some() { "; see --min-docs" } else { "" }
            )
        } else {
            return context.afford(bytes, &format!("{job} {}", counted(documents, "document")), remedy);
        }))
    }
}

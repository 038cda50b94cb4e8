//! The terms that two literatures share: stages 1 to 3 of ARROWSMITH.

mod direct;
mod figure;
mod list;
mod titles;

pub(crate) use direct::Direct;
use lexburst_index::View;
pub(crate) use list::{Bridge, best_first};
use serde::Serialize;

pub use crate::literature::LiteratureOptions;
use crate::literature::{Literatures, SemanticTypes};
use crate::options::{Show, ViewOptions};
use crate::{About, Analysis, Context, Error, Needs, Outcome, Result, Source, Table};

const SIDES: [&str; 2] = ["target", "reference"];

/// What orders the list.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ranking {
    /// Technical terms that several records on each side hold; needs no headings
    #[default]
    Termhood,
    /// The MeSH weight of Swanson, Smalheiser and Torvik, without the terms whose weight is 0
    Mesh,
}

/// The options of `bridges`.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct Bridges {
    /// The other literature; repeat to read several files as one
    #[arg(long, value_name = "CORPUS", required = true)]
    pub against: Vec<Source>,

    /// List the records that link the two directly: those in both, and those that name both subjects
    #[arg(long, conflicts_with_all = ["titles", "term", "rank", "min_count", "semantic_types", "type"])]
    pub direct: bool,

    /// List both sides' titles for each --term, or for every term
    #[arg(long)]
    pub titles: bool,

    /// Show only this word, phrase or group, or a heading as in 'Serotonin [mh]'; may be repeated
    #[allow(rustdoc::broken_intra_doc_links)]
    #[arg(long, value_name = "TERM")]
    pub term: Vec<String>,

    /// What orders the list [default: termhood]
    #[arg(long, value_name = "NAME")]
    pub rank: Option<Ranking>,

    /// What the first literature is about; repeat for synonyms [default: its most typical term]
    #[arg(long, value_name = "TERM")]
    pub subject: Vec<String>,

    /// What the other is about
    #[arg(long, value_name = "TERM")]
    pub against_subject: Vec<String>,

    /// Leave out terms that fewer than N records hold on either side [default: 1]
    #[arg(long, value_name = "N")]
    pub min_count: Option<usize>,

    /// Show only the first N terms, or with --direct the first N records
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,

    /// What is read of each record.
    #[command(flatten)]
    #[serde(flatten)]
    pub literature: LiteratureOptions,

    /// Which fields are added to each record.
    #[command(flatten)]
    #[serde(flatten)]
    pub show: Show,
}

impl Analysis for Bridges {
    const ABOUT: About = About {
        name: "bridges",
        summary: "Find the terms that link two literatures",
        details: "Swanson's ARROWSMITH, stages 1 to 3: the words, phrases and subject headings that two sets of \
            records share, the most promising first. Plurals, hyphens and British spellings are merged, and by \
            default --ngrams is 1-3 and --stop is english. Start with --direct, to see what is known already. Read \
            a term's titles with --term and --titles. A --stop file strikes out just the terms that it lists, and \
            --map groups them. With --term-field mesh, only headings are listed. If you have no second subject \
            in mind, use `discover`.",
        example: "migraine.nbib --against magnesium.nbib --top 100",
        columns: &[
            ("term", "The word or phrase, or a heading, which is followed by [mh]"),
            ("target_docs", "Records of the first literature that hold it"),
            ("reference_docs", "Records of the other that hold it"),
            (
                "score",
                "From 0 to 1, how promising it is; with --rank mesh, the MeSH weight without shared_docs",
            ),
            (
                "mesh_weight",
                "100 × the headings that its two sets of records share ÷ the product of their sizes",
            ),
            ("kind", "title, heading or group"),
            (
                "shared_docs",
                "How many of its records are in both literatures, and so add nothing to the score",
            ),
            ("types", "With --semantic-types, its types"),
            ("side", "With --titles or --direct: target, reference or both"),
            ("doc", "The record's id"),
            ("reason", "With --direct: whether the record is in both literatures, or names both subjects"),
            ("left", "With --titles, the title before the term"),
            ("match", "The term as it is written there; empty for a heading"),
            ("right", "The rest of the title"),
            ("shared_headings", "The record's headings that the term's records on the other side have too"),
            ("title", "The whole title"),
            ("spans", "Where each use of the term starts and ends in `title`, in characters from 0"),
        ],
        minor_columns: &["spans", "shared_docs", "kind", "shared_headings"],
        figure: Some("each term's records on the two sides, with the best terms named"),
    };

    fn adjust(&self, view: &mut ViewOptions, _: &Context) -> Result<()> {
        self.literature.adjust(view)
    }

    fn needs(&self, context: &Context) -> Result<Needs<'_>> {
        let lists_records = self.direct || self.titles;
        if !lists_records && !self.show.show.is_empty() {
            return Err(Error::Usage(
                "--show adds fields to records, which --titles or --direct lists".into(),
            ));
        } else if lists_records && context.wants_figure {
            return Err(Error::Usage("--plot draws the list of terms, not --titles or --direct".into()));
        } else if self.titles && self.literature.semantic_types.is_some() && self.literature.types.is_empty()
        {
            return Err(Error::Usage("with --titles, --semantic-types serves only --type".into()));
        }
        Ok(self.literature.needs(vec![&self.against]))
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let fields = self.show.fields(view)?;
        let literatures = Literatures::read(view, &self.literature, context)?;
        let direct = Direct::find(&literatures, [&self.subject, &self.against_subject], context)?;
        if self.direct {
            return direct.outcome(&literatures, self.top, &fields, context);
        }
        let types = SemanticTypes::read(&self.literature, &literatures, context)?;
        let mut bridges = self.list(&literatures, &direct, types.as_ref(), context)?;
        bridges.truncate(self.top.unwrap_or(usize::MAX));
        if self.titles {
            return titles::outcome(&literatures, &bridges, &fields, context);
        }
        direct.note(context);
        let table = Table::of(&bridges)
            .text("term", |bridge| Some(&bridge.term.name))
            .whole("target_docs", |bridge| bridge.records[0] as u64)
            .whole("reference_docs", |bridge| bridge.records[1] as u64)
            .real("score", |bridge| bridge.score)
            .real("mesh_weight", |bridge| bridge.mesh_weight)
            .text("kind", |bridge| Some(bridge.term.kind()))
            .whole("shared_docs", |bridge| bridge.shared as u64)
            .when(types.is_some(), |table| table.text("types", |bridge| types.as_ref()?.cell(&bridge.term)))
            .finish();
        let figure = context.figure(|| Ok(figure::draw(&bridges, &self.against)))?;
        let caption = "Terms of both literatures, the most promising first. To read one's titles: --term TERM --titles.";
        Ok(Outcome::new(table, caption, figure))
    }
}

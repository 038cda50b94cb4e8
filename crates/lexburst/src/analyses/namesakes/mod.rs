//! Which papers under one name are by one person.

mod bags;
mod knowledge;
mod library;
mod model;
mod names;
mod pairs;
mod records;
mod tables;

use knowledge::Knowledge;
use lexburst_index::wording::counted;
use lexburst_index::{Parts, View};
use library::Library;
use model::Model;
use serde::Serialize;

use crate::labels::Labels;
use crate::options::{Show, ViewOptions};
use crate::{About, Analysis, Context, Error, Needs, Outcome, Product, Result, Role, Source};

const SAVED_WEIGHTS: Product = Product {
    name: "save-weights",
    extension: "model",
    help: "Save what was learnt, for --weights",
    is_text: false,
    role: Role::Beside,
};

/// Where the weights come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Learning {
    /// From the records, starting from the stored weights, which decide where the records are few
    #[default]
    Both,
    /// From the records alone
    Own,
    /// The stored weights, unchanged
    Stored,
}

/// The options of `namesakes`.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct Namesakes {
    /// Only this surname and first initial, as in 'Agarwal R'; may be repeated [default: all names]
    #[arg(long, value_name = "NAME")]
    pub name: Vec<String>,

    /// Rank the other papers under its author's name against this one, with the evidence
    #[arg(long, value_name = "PMID", conflicts_with = "evaluate")]
    pub like: Option<String>,

    /// Judge the pairs in a table with the columns `pmid1`, `pmid2` and `name`
    ///
    /// Each side may have its own `last_name`, `initials` and `first_name` instead.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["name", "like", "show"])]
    pub pairs: Option<Source>,

    /// The field that says who each author really is, or the column of yes and no in --pairs; never learnt from
    #[arg(long, value_name = "FIELD")]
    pub label: Option<String>,

    /// Print how well the result agrees with --label, or with the answers in --pairs
    #[arg(long, conflicts_with_all = ["top", "show"])]
    pub evaluate: bool,

    /// Where the weights come from
    #[arg(long, value_name = "FROM", default_value = "both")]
    pub learn: Learning,

    /// Stored weights from --save-weights [default: those that come with lexburst]
    #[arg(long, value_name = "FILE")]
    pub weights: Option<Source>,

    /// Show only the first N rows
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,

    /// Which fields are added to each mention.
    #[command(flatten)]
    #[serde(flatten)]
    pub show: Show,
}

impl Analysis for Namesakes {
    const ABOUT: About = About {
        name: "namesakes",
        summary: "Tell which papers under one name are by one person",
        details: "Author-ity: compares the papers that share a surname and first initial on the rest of the name, \
            email, affiliation, co-authors, words, subject headings, journal, language and year. It learns what \
            each is worth from the records, without labels. It reads PubMed exports, or a table with a row for \
            each author of a paper. To tell authors by their style instead, use `attribute`.",
        example: "pubmed.nbib --name 'Agarwal R' --show year,title",
        columns: &[
            ("pmid", "The paper's PMID, or else its id"),
            ("name", "The surname and first initial"),
            ("person", "The name with a number; #1 has most papers"),
            (
                "probability",
                "The mean chance that it shares its author with the person's other papers; of a lone paper, the \
                chance that its nearest is another's. With --like or --pairs, the chance that the two share one",
            ),
            ("full_name", "The name as this paper gives it"),
            ("other_pmid", "With --pairs, the second paper"),
            ("other_name", "The name on it"),
            ("label", "The true answer, if there is one"),
            (
                "prior",
                "With --like: the chance that two papers under this name share an author, before comparing them",
            ),
            (
                "first_name",
                "With --like, the evidence of the first names, as log2 of a likelihood ratio; empty if unknown",
            ),
            ("middle_initial", "That of the middle initials"),
            ("suffix", "That of Jr, Sr or III"),
            ("email", "That of the email addresses"),
            ("affiliation", "That of the words of the affiliations"),
            ("coauthors", "That of the co-authors"),
            ("title_words", "That of the titles"),
            ("abstract_words", "That of the abstracts"),
            ("mesh", "That of the subject headings"),
            ("journal", "That of the journals"),
            ("language", "That of the languages"),
            ("year", "That of the years between the papers"),
        ],
        minor_columns: &[
            "prior",
            "name",
            "suffix",
            "language",
            "full_name",
            "year",
            "middle_initial",
            "journal",
            "abstract_words",
            "title_words",
        ],
        figure: None,
    };

    const PRODUCTS: &[Product] = &[SAVED_WEIGHTS];

    fn adjust(&self, view: &mut ViewOptions, _: &Context) -> Result<()> {
        match view.segment {
            Some(_) => Err(Error::Usage("papers are compared whole, so --segment has no use here".into())),
            None => Ok(()),
        }
    }

    fn needs(&self, _: &Context) -> Result<Needs<'_>> {
        if self.evaluate && self.label.is_none() && self.pairs.is_none() {
            return Err(Error::Usage(
                "--evaluate needs the true answers, from --label FIELD or --pairs FILE".into(),
            ));
        } else if self.learn == Learning::Own && self.weights.is_some() {
            return Err(Error::Usage(
                "--learn own uses no stored weights, so --weights has no effect".into(),
            ));
        }
        let (parts, refuses_units) =
            (Parts { breaks: true, ..Parts::default() }, Some("use --label to name the true authors"));
        Ok(Needs { parts, positions: true, refuses_units, ..Needs::default() })
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let fields = self.show.fields(view)?;
        let pairs = self
            .pairs
            .as_ref()
            .map(|table| pairs::read(table, self.label.as_deref(), context))
            .transpose()?;
        let labels = self
            .label
            .as_ref()
            .filter(|_| pairs.is_none())
            .map(|field| Labels::single(view, field))
            .transpose()?;
        let records = records::read(view, context)?;
        let mut knowledge = match &pairs {
            Some(pairs) => {
                let answered = pairs.iter().filter(|pair| pair.truth.is_some());
                self.stored(answered.flat_map(|pair| &pair.pmids), context)?
            }
            None => {
                self.stored(records.iter().filter(|_| labels.is_some()).map(|record| &record.pmid), context)?
            }
        };
        let has_stored = !knowledge.pmids.is_empty();
        let library = Library::new(records, view, &mut knowledge);
        let blocks = tables::chosen_blocks(&library, &self.name)?;
        if self.learn != Learning::Stored {
            let are_too_few;
            (knowledge.counts, are_too_few) = model::learn(&library, &knowledge.counts, context)?;
            if are_too_few {
                let outcome = if has_stored {
                    "the weights are mostly the stored ones"
                } else {
                    "the result is a rough guess"
                };
                context.note(format!("these records have too few sure matches to learn from, so {outcome}"));
            }
        }

        let model = Model::new(&library, &knowledge.counts, context.seed);
        let layout =
            tables::Layout { labels: labels.as_ref(), fields: &fields, top: self.top.unwrap_or(usize::MAX) };
        let outcome = match (&pairs, &self.like, labels.as_ref().filter(|_| self.evaluate)) {
            (Some(pairs), ..) => pairs::outcome(pairs, &model, self.evaluate, layout.top, context)?,
            (_, Some(pmid), _) => layout.like(pmid, &model, &blocks, context)?,
            (.., Some(labels)) => {
                tables::measures(&tables::clusters(&model, &blocks, context)?, &library, labels, context)?
            }
            _ => layout.people(&tables::clusters(&model, &blocks, context)?, &library),
        };
        outcome.with_product(SAVED_WEIGHTS, context, || {
            knowledge.pmids.extend(library.records.iter().map(|record| record.pmid.clone()));
            Ok(knowledge.to_bytes())
        })
    }
}

impl Namesakes {
    /// What is known beforehand. Stored weights are never scored on the records that they came from, and
    /// a table that has the answers beside it is as good as a score.
    fn stored<'a>(&self, scored: impl Iterator<Item = &'a String>, context: &Context) -> Result<Knowledge> {
        let stored = match &self.weights {
            _ if self.learn == Learning::Own => Knowledge::default(),
            Some(file) => Knowledge::read(&file.bytes(context.files)?, &file.to_string())?,
            None => Knowledge::shipped()?,
        };
        let seen = foldhash::HashSet::from_iter(scored.filter(|pmid| stored.pmids.contains(*pmid))).len();
        let cause =
            format!("the stored weights were learnt from {} that would be scored", counted(seen, "record"));
        match (seen, self.learn) {
            (0, _) => Ok(stored),
            (_, Learning::Stored) => {
                Err(Error::Unsuitable(format!("{cause}; use other records, or --learn own")))
            }
            _ => {
                context.note(format!("{cause}, and so were not used"));
                Ok(Knowledge::default())
            }
        }
    }
}

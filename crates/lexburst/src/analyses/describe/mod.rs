//! Sarkar's profile of a corpus.

mod figure;
mod profile;
mod steps;
mod tables;

use lexburst_index::View;
use lexburst_index::wording::thousands;
use profile::Profile;
pub(crate) use profile::text_hashes;
use serde::Serialize;

use crate::options::{Grouped, Grouping};
use crate::{About, Analysis, Context, Error, Needs, Outcome, Result, Table};

/// The options of `describe`.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct Describe {
    /// Which table to give
    #[arg(long, value_name = "NAME", default_value = "summary")]
    pub table: ProfileTable,

    /// With --table terms, show only the first N terms (of each group)
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,

    /// With --table growth, the lengths in tokens [default: from 100 to the whole corpus]
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = clap::value_parser!(u64).range(1..))]
    pub lengths: Vec<u64>,

    /// Whether each group is described.
    #[command(flatten)]
    #[serde(flatten)]
    pub grouping: Grouping,
}

/// The tables of `describe`.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ProfileTable {
    /// One row for the corpus, or for each group
    #[default]
    Summary,
    /// The terms by rank, with the count that each law gives them
    Terms,
    /// Types, and tokens per type, at growing lengths
    Growth,
}

impl Analysis for Describe {
    const ABOUT: About = About {
        name: "describe",
        summary: "Sum up a corpus: its size, documents and vocabulary",
        details: "A first look, after Sarkar, that shows whether a corpus is what it should be. Its commonest \
            terms should be function words, and counts should fall with rank as Zipf's law says, with a \
            slope near -1. Tokens per type (Sarkar's \"type-to-token ratio\") grows with length, so compare \
            corpora at one length. The laws are fitted to log counts by least squares, with every tenfold \
            stretch of ranks weighing the same. For a word list with dispersion, use freq.",
        example: "speeches.csv --by party --plot profile.svg",
        columns: &[
            ("rank", "With --table terms: the term's place, from 1"),
            ("term", "With --table terms: the word or phrase"),
            ("count", "With --table terms: how often it occurs"),
            ("coverage", "With --table terms: the share of all uses that the terms so far account for"),
            ("zipf", "With --table terms: the count that Zipf's law gives this rank"),
            ("mandelbrot", "With --table terms: the same by Mandelbrot's law"),
            ("lavalette", "With --table terms: the same by Lavalette's law"),
            ("documents", "The number of documents, or of segments"),
            ("tokens", "Running words, stopped ones included; with --table growth, so many from the start"),
            ("types", "Different terms among them"),
            ("mean_length", "Tokens in the average document"),
            ("min_length", "Tokens in the shortest"),
            ("max_length", "Tokens in the longest"),
            ("mean_types", "Different terms in the average document"),
            ("hapaxes", "Terms that occur once"),
            ("zipf_slope", "The power a in Zipf's law, count = c × rank^a"),
            ("duplicates", "Documents, not empty, whose text is exactly that of an earlier one"),
            ("empty_documents", "Documents with no token"),
            ("median_length", "Tokens in the middle document by length"),
            ("commonest", "The ten commonest terms"),
            ("tokens_per_type", "tokens / types: the lower, the sparser the evidence for each term"),
            ("tokens_per_type_100", "The same in the first 100 tokens"),
            ("tokens_per_type_1600", "In the first 1,600"),
            ("tokens_per_type_20000", "In the first 20,000"),
            ("tokens_per_type_1000000", "In the first million"),
            ("zipf_constant", "The factor c in Zipf's law"),
            ("zipf_r2", "How well that law fits: 1 is perfectly"),
            ("mandelbrot_slope", "The power a in Mandelbrot's law, count = c × (rank + d)^a"),
            ("mandelbrot_shift", "Its d"),
            ("mandelbrot_constant", "Its c"),
            ("mandelbrot_r2", "How well it fits"),
            (
                "lavalette_slope",
                "The power a in Lavalette's law, count = c × (rank × types / (types - rank + 1))^a",
            ),
            ("lavalette_constant", "Its c"),
            ("lavalette_r2", "How well it fits"),
        ],
        minor_columns: &[
            "lavalette_constant",
            "mandelbrot_constant",
            "zipf_constant",
            "lavalette_r2",
            "lavalette_slope",
            "mandelbrot_r2",
            "mandelbrot_shift",
            "mandelbrot_slope",
            "tokens_per_type_1000000",
            "tokens_per_type_100",
            "tokens_per_type_20000",
            "tokens_per_type_1600",
            "commonest",
            "zipf_r2",
            "median_length",
            "empty_documents",
            "tokens_per_type",
            "mean_types",
            "min_length",
            "max_length",
            "hapaxes",
            "duplicates",
        ],
        figure: Some("count against rank with the three laws, and tokens per type against length"),
    };

    fn needs(&self, _: &Context) -> Result<Needs<'_>> {
        if self.top.is_some() && self.table != ProfileTable::Terms {
            Err(Error::Usage("--top needs --table terms".into()))
        } else if !self.lengths.is_empty() && self.table != ProfileTable::Growth {
            Err(Error::Usage("--lengths needs --table growth".into()))
        } else {
            Ok(Needs { refuses_units: Some("--by gives a row for each"), ..Needs::default() })
        }
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let views = self.grouping.views(view, context)?;
        context.progress.begin("Counting", Some(2 * views.iter().map(View::tokens).sum::<u64>()));
        let profiles = views.map(|view| Profile::of(&view, context))?;
        self.add_notes(&profiles, context);
        let (table, caption) = self.tabulate(view, &profiles)?;
        Ok(Outcome::new(table, caption, context.figure(|| Ok(figure::draw(view, &profiles)))?))
    }
}

impl Describe {
    /// The table, and its caption.
    fn tabulate(&self, view: &View, profiles: &Grouped<Profile>) -> Result<(Table, &'static str)> {
        Ok(match self.table {
            ProfileTable::Summary => (
                tables::summary(view, profiles)?,
                "zipf_slope is near -1 in ordinary text. Compare tokens per type only at the same length.",
            ),
            ProfileTable::Terms => (
                tables::terms(view, profiles, self.top)?,
                "coverage: the share of all uses, down to this rank. Then the count that each law expects.",
            ),
            ProfileTable::Growth => (
                tables::growth(profiles, &self.lengths)?,
                "Counted from the start of the corpus. The fewer tokens per type at a length, the sparser the text.",
            ),
        })
    }

    fn add_notes(&self, profiles: &Grouped<Profile>, context: &Context) {
        if profiles.iter().all(|profile| profile.terms.is_empty()) {
            context.note("the documents hold nothing that counts as a term");
        } else if self.table != ProfileTable::Growth
            && profiles.iter().any(|one| one.fits.mandelbrot.is_none())
        {
            context.note(
                "a law is left empty where there are too few terms to fit it, or all are equally common",
            );
        }
        let shortest = profiles.iter().map(|profile| profile.tokens).min().unwrap_or(0);
        if self.lengths.iter().any(|&length| length > shortest) {
            let what = if profiles.field.is_some() { "the shortest group" } else { "the corpus" };
            context
                .note(format!("a length beyond the end has no row; {what} ends at {}", thousands(shortest)));
        }
    }
}

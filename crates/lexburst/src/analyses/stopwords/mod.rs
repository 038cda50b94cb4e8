//! A stop list made for the corpus.

mod steps;

use lexburst_index::View;
use lexburst_stats::gap::{GapFit, GapSummary, Prior};
use serde::Serialize;

use crate::gap_summaries::{Summaries, fit_terms, summarise};
use crate::options::{Grouped, Grouping, TermRows};
use crate::{About, Analysis, Context, Error, Needs, Outcome, Result, Table};

const SHORT_DOCUMENT_TOKENS: u64 = 100;

/// The least score of a stop word in a corpus of so many `tokens`, unless another is given: that of 256 evenly
/// spread uses in a million tokens, or of 20 in all, since in a small corpus a few uses make a high rate.
pub fn usual_min_score(tokens: u64) -> f64 {
    per_million(20, tokens).log2().max(8.0)
}

/// The options of `stopwords`.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct Stopwords {
    /// List the terms that score at least S; each point less about doubles the list [default: 8, or more
    /// in a small corpus; no limit with --top]
    #[arg(long, value_name = "S", allow_negative_numbers = true, conflicts_with = "term")]
    pub min_score: Option<f64>,

    /// Which terms get a row.
    #[command(flatten)]
    #[serde(flatten)]
    pub rows: TermRows<5>,

    /// Whether each group gets a list.
    #[command(flatten)]
    #[serde(flatten)]
    pub grouping: Grouping,
}

/// How good a stop word a term is, from its own count and fit in a corpus of so many `tokens`: the log to
/// base 2 of its uses in a million tokens, less its burstiness.
pub fn score(count: u64, tokens: u64, fit: &GapFit) -> f64 {
    per_million(count, tokens).log2() - fit.burstiness
}

fn per_million(count: u64, tokens: u64) -> f64 {
    1e6 * count as f64 / tokens as f64
}

struct Row {
    term: u32,
    count: u64,
    docs: u64,
    per_million: f64,
    /// The score and the burstiness, if the term occurs.
    scored: Option<(f64, f64)>,
}

impl Analysis for Stopwords {
    const ABOUT: About = About {
        name: "stopwords",
        summary: "Make a stop list for this corpus, in any language",
        details: "A stop word is common and does not come in bursts. That finds the function words of any \
            language, and also what says nothing in this corpus alone, such as `said` in newswire, while it \
            spares a frequent subject that bursts. Pronouns that follow a character, such as `she`, may be spared \
            too, and the subject of the whole corpus is not. So read the list, edit it, and give it to --stop.",
        example: "news.jsonl -o stop.tsv",
        columns: &[
            ("term", "The word or phrase"),
            (
                "score",
                "The log to base 2 of `per_million`, less `burstiness`; the higher, the emptier the word",
            ),
            ("count", "How often it occurs"),
            ("docs", "How many documents hold it"),
            ("per_million", "Its uses in a million tokens"),
            ("burstiness", "How strongly it comes in bursts, in bits, as in `burstiness`"),
        ],
        minor_columns: &["per_million", "docs"],
        figure: None,
    };

    fn needs(&self, _: &Context) -> Result<Needs<'_>> {
        if self.min_score.is_some_and(f64::is_nan) {
            return Err(Error::Usage("--min-score must be a number".into()));
        }
        let refuses_units = Some("--by gives a list for each value of a field");
        Ok(Needs { positions: true, refuses_units, ..self.rows.needs() })
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let lists = self.grouping.views(view, context)?.map(|view| self.list(&view, context))?;
        let found = lists.iter().flatten().filter(|row| row.count > 0).map(|row| row.term);
        self.rows.note_without("use", found, view, context);
        if lists.iter().all(Vec::is_empty) {
            context.note(format!(
                "no term is both common and evenly spread, with {} uses or more; see --min-score and --min-count",
                self.rows.min_count
            ));
        } else if view.tokens() < SHORT_DOCUMENT_TOKENS * u64::from(view.documents()) {
            context
                .note("words can hardly burst in documents this short, so frequent subjects are listed too");
        }
        let caption = "Common words that do not come in bursts, the emptiest first. Save with -o for --stop.";
        Ok(Outcome::new(self.table(view, &lists), caption, None))
    }
}

impl Stopwords {
    fn list(&self, view: &View, context: &Context) -> Result<Vec<Row>> {
        let tokens = view.tokens();
        let wanted = |term, count| self.may_list(view, term, count, tokens);
        summarise(view, wanted, context, |summaries, rows| self.add_rows(summaries, tokens, rows, context))
            .map(ranked)
    }

    fn least_score(&self, tokens: u64) -> Option<f64> {
        let is_limited = self.rows.term.is_empty() && self.rows.top.is_none();
        self.min_score.or(is_limited.then(|| usual_min_score(tokens)))
    }

    /// Burstiness is never negative, so the rate alone rules out nearly every term.
    fn may_list(&self, view: &View, term: u32, count: u64, tokens: u64) -> bool {
        self.rows.shows(view, term, count)
            && self.least_score(tokens).is_none_or(|least| per_million(count, tokens).log2() >= least)
    }

    /// Fits terms of a corpus of so many `tokens`, and adds those that score enough.
    fn add_rows(
        &self,
        summaries: Summaries,
        tokens: u64,
        rows: &mut Vec<Row>,
        context: &Context,
    ) -> Result<()> {
        let row = |((term, summary), fit): (&(u32, GapSummary), Option<GapFit>)| Row {
            term: *term,
            count: summary.count(),
            docs: summary.docs(),
            per_million: per_million(summary.count(), tokens),
            scored: fit.map(|fit| (score(summary.count(), tokens, &fit), fit.burstiness)),
        };
        context.progress.begin("Fitting", Some(summaries.len() as u64));
        let (fits, least) =
            (fit_terms(&summaries, tokens, Prior::default(), context)?, self.least_score(tokens));
        let new = summaries.iter().zip(fits).map(row);
        rows.extend(new.filter(|row| least.is_none_or(|least| row.score() >= least)));
        Ok(())
    }

    fn table(&self, view: &View, lists: &Grouped<Vec<Row>>) -> Table {
        (lists.table(self.rows.top))
            .text("term", |row| Some(view.vocabulary().name(row.term)))
            .real("score", |row| row.scored.map(|(score, _)| score))
            .whole("count", |row| row.count)
            .whole("docs", |row| row.docs)
            .real("per_million", |row| row.per_million)
            .real("burstiness", |row| row.scored.map(|(_, burstiness)| burstiness))
            .finish()
    }
}

impl Row {
    fn score(&self) -> f64 {
        self.scored.map_or(f64::NEG_INFINITY, |(score, _)| score)
    }
}

fn ranked(mut rows: Vec<Row>) -> Vec<Row> {
    rows.sort_by(|a, b| b.score().total_cmp(&a.score()));
    rows
}

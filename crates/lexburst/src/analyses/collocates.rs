//! The terms that occur near the hits of a query.

use foldhash::HashMap;
use lexburst_index::wording::counted;
use lexburst_index::{Hit, Matcher, Reader, View};
use lexburst_stats::association::Cooccurrence;
use rayon::prelude::*;
use serde::Serialize;

use super::freq::counts::{self, Counted};
use crate::options::{Grouping, QueryOptions, TermRows};
use crate::{About, Analysis, Context, Error, Needs, Outcome, Result};

const DEFAULT_WINDOW: u32 = 5;

/// The options of `collocates`.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct Collocates {
    /// What to look for.
    #[command(flatten)]
    #[serde(flatten)]
    pub query: QueryOptions,

    /// How many words on each side count as near [default: 5]
    #[arg(long, value_name = "N")]
    pub window: Option<u32>,

    /// How many words before a hit count as near; 0 looks only after it [default: --window]
    #[arg(long, value_name = "N")]
    pub left: Option<u32>,

    /// How many words after a hit count as near; 0 looks only before it [default: --window]
    #[arg(long, value_name = "N")]
    pub right: Option<u32>,

    /// The column that rows are in order of, highest first
    #[arg(long, value_name = "COLUMN", default_value = "log_dice")]
    pub sort: Measure,

    /// Which terms get a row; their counts are those near the hits.
    #[command(flatten)]
    #[serde(flatten)]
    pub rows: TermRows<3>,

    /// Whether each group has its own collocates.
    #[command(flatten)]
    #[serde(flatten)]
    pub grouping: Grouping,
}

/// What collocates are ranked by.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, Serialize)]
#[value(rename_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// Favours typical companions, neither very rare nor common everywhere
    #[default]
    #[value(alias = "log-dice")]
    LogDice,
    /// Favours rare terms that occur nowhere else
    Mi,
    /// Favours common terms; those that shun the query come last
    G2,
    /// The plain count
    Count,
}

impl Measure {
    fn of(self, pair: Cooccurrence) -> f64 {
        match self {
            _ if pair.count == 0 => f64::NEG_INFINITY,
            Self::LogDice => pair.log_dice(),
            Self::Mi => pair.mutual_information(),
            Self::G2 => pair.g2().copysign(pair.mutual_information()),
            Self::Count => pair.count as f64,
        }
    }
}

struct Row {
    term: u32,
    pair: Cooccurrence,
    docs: u64,
    score: f64,
}

impl Analysis for Collocates {
    const ABOUT: About = About {
        name: "collocates",
        summary: "Find the words that keep a word or phrase company",
        details: "Counts the terms within a window of each hit, and compares that with how common they are \
            elsewhere. Windows cross punctuation but not the ends of a document. A word that is near several \
            hits counts once, and the hits themselves do not count. --min-count is of uses within the windows. \
            To read the hits, use `kwic`.",
        example: "speeches.csv --query 'tax|taxes' --window 4 --stop english",
        columns: &[
            ("term", "The word or phrase"),
            ("count", "How often it occurs near a hit"),
            (
                "log_dice",
                "How much of both its uses and the hits are together: 14 is all, and each 1 less half",
            ),
            ("mi", "Mutual information: log2 of count / expected, so below 0 where it shuns the hits"),
            ("g2", "The log-likelihood ratio; it takes words to be independent, so it is no test"),
            ("expected", "The count that chance would give"),
            ("total", "How often it occurs anywhere outside the hits"),
            ("docs", "Documents in which it is near a hit; few, for a high count, means one text's habit"),
        ],
        minor_columns: &["expected", "total", "docs"],
        figure: None,
    };

    fn needs(&self, _: &Context) -> Result<Needs<'_>> {
        if self.window.and(self.left).and(self.right).is_some() {
            Err(Error::Usage("--window has no effect when both --left and --right are given".into()))
        } else if self.sides() == [0, 0] {
            Err(Error::Usage("the window holds no word on either side".into()))
        } else {
            self.query
                .needs(Needs { refuses_units: Some("--by gives a result for each"), ..self.rows.needs() })
        }
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let matcher = self.query.matcher(view)?;
        let views = self.grouping.views(view, context)?;
        context.progress.begin("Counting collocates", Some(3 * views.iter().map(View::tokens).sum::<u64>()));
        let found = views.map(|view| self.collocates(&matcher, &view, context))?;
        let hits: usize = found.iter().map(|(hits, _)| hits).sum();
        let rows = found.map(|(_, rows)| Ok(rows))?;
        if hits == 0 {
            self.query.note_no_hits(view, context);
        } else if rows.iter().all(Vec::is_empty) {
            let (least, hits) = (counted(self.rows.min_count as usize, "time"), counted(hits, "hit"));
            context
                .note(format!("no term occurs {least} near the {hits}; lower --min-count or widen --window"));
        }
        let table = (rows.table(self.rows.top))
            .text("term", |row| Some(view.vocabulary().name(row.term)))
            .whole("count", |row| row.pair.count)
            .real("log_dice", |row| row.pair.log_dice())
            .real("mi", |row| row.pair.mutual_information())
            .real("g2", |row| (row.pair.expected() > 0.0).then(|| row.pair.g2()))
            .real("expected", |row| row.pair.expected())
            .whole("total", |row| row.pair.total)
            .whole("docs", |row| row.docs)
            .finish();
        let [left, right] = self.sides();
        let caption = format!(
            "Within {left} before and {right} after {}. log_dice: 14 is always together, and each 1 less half as often.",
            counted(hits, "hit")
        );
        Ok(Outcome::new(table, caption, None))
    }
}

impl Collocates {
    fn sides(&self) -> [u32; 2] {
        [self.left, self.right].map(|side| side.or(self.window).unwrap_or(DEFAULT_WINDOW))
    }

    /// The number of hits, and the rows in order.
    fn collocates(&self, matcher: &Matcher, view: &View, context: &Context) -> Result<(usize, Vec<Row>)> {
        let hits = matcher.search(view, None, context.progress, |_, hits| Ok(hits.to_vec()))?;
        if hits.is_empty() && self.rows.term.is_empty() {
            return Ok((0, Vec::new()));
        }
        let terms = Terms::new(view, context)?;
        let tallies = view.scan(
            context.progress,
            || Tally::new(terms.totals.len()),
            |tally, reader, document| {
                let own = &hits[hits.partition_point(|hit| hit.document < document)..];
                let own = &own[..own.iter().take_while(|hit| hit.document == document).count()];
                if own.is_empty() {
                    return Ok(());
                }
                tally.mark(own, view.length(document), self.sides());
                tally.count(reader, document, &terms)
            },
        )?;
        let sum = |part: &dyn Fn(&Tally) -> u64| tallies.iter().map(part).sum::<u64>();
        let window_tokens = sum(&|tally| tally.window_tokens);
        let tokens = view.tokens() - sum(&|tally| tally.hit_tokens);
        let row = |(place, &(term, total)): (usize, &Counted)| {
            let count = sum(&|tally| tally.near[place].count);
            self.rows.shows(view, term, count).then(|| {
                // The totals may be the index's own word, which a forged file could set too low.
                let total = total.saturating_sub(sum(&|tally| tally.in_hits[place])).max(count);
                let pair = Cooccurrence { count, total, nodes: hits.len() as u64, window_tokens, tokens };
                let docs = sum(&|tally| tally.near[place].docs.into());
                Row { term, pair, docs, score: self.sort.of(pair) }
            })
        };
        let mut rows: Vec<Row> = terms.totals.par_iter().enumerate().filter_map(row).collect();
        rows.par_sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.term.cmp(&b.term)));
        Ok((hits.len(), rows))
    }
}

/// The terms that are tallied: the whole vocabulary, or for a small group just its own and the named ones.
struct Terms {
    totals: Vec<Counted>,
    /// Where each is in `totals`, unless that is at its own number.
    places: Option<HashMap<u32, usize>>,
}

impl Terms {
    fn new(view: &View, context: &Context) -> Result<Self> {
        if !view.is_small_for_its_vocabulary() {
            return Ok(Self {
                totals: (0..).zip(view.term_counts(context.progress)?).collect(),
                places: None,
            });
        }
        let totals = counts::ranked(view, |_, _| true, context)?;
        let places = totals.iter().map(|&(term, _)| term).zip(0..).collect();
        Ok(Self { totals, places: Some(places) })
    }

    #[inline]
    fn place(&self, term: u32) -> usize {
        self.places.as_ref().map_or(term as usize, |places| places[&term])
    }
}

/// How a token stands to the hits.
#[derive(Clone, Copy, PartialEq)]
enum Zone {
    Far,
    Near,
    Hit,
}

/// A term within the windows.
#[derive(Clone, Copy, Default)]
struct Near {
    count: u64,
    docs: u32,
    /// The last document that counted towards `docs`, plus 1.
    last: u32,
}

/// One thread's counts, by a term's place.
struct Tally {
    in_hits: Vec<u64>,
    near: Vec<Near>,
    window_tokens: u64,
    hit_tokens: u64,
    /// The zone of each token of the document in hand.
    zones: Vec<Zone>,
}

impl Tally {
    fn new(terms: usize) -> Self {
        let (in_hits, near) = (vec![0; terms], vec![Near::default(); terms]);
        Self { in_hits, near, window_tokens: 0, hit_tokens: 0, zones: Vec::new() }
    }

    /// Finds the zones of a document from its hits.
    fn mark(&mut self, hits: &[Hit], length: u32, [left, right]: [u32; 2]) {
        self.zones.clear();
        self.zones.resize(length as usize, Zone::Far);
        let mut fill = |zone, before, after| {
            // Nothing is filled twice, so that wide windows cost no more than narrow ones.
            let (mut done, mut filled) = (0, 0);
            for positions in hits.iter().map(|hit| hit.widened(before, after)) {
                let start = done.max(positions.start() - 1);
                done = done.max(length.min(*positions.end()));
                self.zones[start as usize..done as usize].fill(zone);
                filled += u64::from(done - start);
            }
            filled
        };
        let (covered, hit_tokens) = (fill(Zone::Near, left, right), fill(Zone::Hit, 0, 0));
        self.window_tokens += covered - hit_tokens;
        self.hit_tokens += hit_tokens;
    }

    fn count(
        &mut self,
        reader: &mut Reader,
        document: u32,
        terms: &Terms,
    ) -> Result<(), lexburst_index::Error> {
        let (in_hits, near, zones) = (&mut self.in_hits[..], &mut self.near[..], &self.zones[..]);
        reader.occurrences(
            document,
            #[inline(always)]
            |found| {
                let zones = &zones[found.position as usize - 1..][..found.width as usize];
                match zones[0] {
                    Zone::Hit => in_hits[terms.place(found.term)] += 1,
                    _ if found.width > 1 && zones.contains(&Zone::Hit) => {
                        in_hits[terms.place(found.term)] += 1
                    }
                    Zone::Near => {
                        let near = &mut near[terms.place(found.term)];
                        near.count += 1;
                        near.docs +=
                            u32::from(std::mem::replace(&mut near.last, document + 1) != document + 1);
                    }
                    Zone::Far => {}
                }
            },
        )
    }
}

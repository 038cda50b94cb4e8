//! What lies beyond a literature's bridges: stages 4 and 5 of ARROWSMITH.

use std::cmp::Reverse;

use lexburst_index::View;
use lexburst_index::wording::listed;
use lexburst_plot::{Axis, Colour, Figure, Layer, Panel};
use lexburst_read::read_terms;
use lexburst_stats::discovery::candidate_score;
use rayon::prelude::*;
use serde::Serialize;

use super::bridges::{Bridge, Direct, LiteratureOptions, best_first};
use crate::literature::{Entry, Literatures, SemanticTypes, Term, name_of};
use crate::options::ViewOptions;
use crate::{About, Analysis, Context, Error, Needs, Outcome, Result, Source, Table};

/// One record is no literature on a candidate.
const LEAST_RECORDS: usize = 2;
const DRAWN: usize = 25;

/// The options of `discover`.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct Discover {
    /// The literatures of the B-terms, one file or folder each; with --via or --via-best, any wider literature
    #[arg(long, value_name = "CORPUS", required = true, num_args = 1..)]
    pub against: Vec<Source>,

    /// Take the B-terms from a list, such as the edited output of `bridges`
    ///
    /// The literature of each is then the records of --against that hold it.
    #[arg(long, value_name = "FILE")]
    pub via: Option<Source>,

    /// Take as B-terms the first N that `bridges` lists
    #[arg(long, value_name = "N", conflicts_with = "via", value_parser = clap::value_parser!(u32).range(1..))]
    pub via_best: Option<u32>,

    /// Show only this word, phrase or group, or a heading as in 'Magnesium [mh]'; may be repeated
    #[allow(rustdoc::broken_intra_doc_links)]
    #[arg(long, value_name = "TERM")]
    pub term: Vec<String>,

    /// Leave out candidates that more than N records of the first literature mention already
    #[arg(long, value_name = "N")]
    pub max_direct: Option<usize>,

    /// Leave out candidates that fewer than N records of --against hold [default: 2]
    #[arg(long, value_name = "N")]
    pub min_count: Option<usize>,

    /// Show only the first N rows
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,

    /// What is read of each record.
    #[command(flatten)]
    #[serde(flatten)]
    pub literature: LiteratureOptions,
}

/// The B-terms.
struct Routes {
    names: Vec<String>,
    /// The words of each. A candidate that is only the B-term again, or a piece of it, has not crossed it.
    words: Vec<Vec<u32>>,
    /// For each record, the B-terms whose literature it is in.
    of_record: Vec<Vec<u32>>,
}

struct Candidate {
    term: Term,
    /// Each B-term that leads to it, with the number of records, the most first.
    via: Vec<(u32, usize)>,
    direct: usize,
    score: f64,
}

impl Analysis for Discover {
    const ABOUT: About = About {
        name: "discover",
        summary: "Find what several bridges lead to, but a literature has overlooked",
        details: "Swanson's ARROWSMITH, stages 4 and 5. Give one literature, and those of some B-terms that matter \
            in it. A candidate ranks high if many of the B-terms' literatures hold it, and the first hardly does. \
            Terms are as in `bridges`, and so are --stop and --map; --term-field mesh lists only headings. \
            --where 'year<1988' replays a discovery on what was known then. To follow a candidate up, fetch its \
            literature and use `bridges`.",
        example: "migraine.nbib --against vasospasm.nbib --against platelets.nbib --term-field mesh",
        columns: &[
            ("term", "The candidate: a word or phrase, or a heading, which is followed by [mh]"),
            ("bridges", "How many B-terms' literatures hold it"),
            ("score", "Grows with its bridges and their records, and falls with its direct mentions"),
            ("direct_docs", "Records of the first literature that mention it already"),
            ("via", "Those B-terms, each with its number of records that hold the candidate"),
            ("kind", "title, heading or group"),
            ("types", "With --semantic-types, its types"),
        ],
        minor_columns: &["kind"],
        figure: Some("the scores of the best candidates"),
    };

    fn adjust(&self, view: &mut ViewOptions, _: &Context) -> Result<()> {
        self.literature.adjust(view)
    }

    fn needs(&self, _: &Context) -> Result<Needs<'_>> {
        if let Some(at) = (1..self.against.len()).find(|&at| self.against[..at].contains(&self.against[at])) {
            return Err(Error::Usage(format!("--against names {} twice", self.against[at])));
        }
        // As one corpus, the records that two files share are noted, and --dedupe reaches them.
        let is_one = self.via.is_some() || self.via_best.is_some();
        Ok(self.literature.needs(if is_one { vec![&self.against] } else { self.against.chunks(1).collect() }))
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let literatures = Literatures::read(view, &self.literature, context)?;
        let types = SemanticTypes::read(&self.literature, &literatures, context)?;
        let routes = self.routes(&literatures, context)?;
        let least = self.min_count.unwrap_or(LEAST_RECORDS).max(1);
        let mut terms = match self.term.is_empty() {
            true => literatures.terms(&|records| literatures.sides(records)[1].len() >= least, context)?,
            false => literatures.named(&self.term, "--term", context),
        };
        // Every heading would pass for one that the first literature has overlooked.
        let is_heading = |term: &Term| term.entries.iter().all(|entry| matches!(entry, Entry::Heading(_)));
        if !literatures.has_headings(0..literatures.first) && terms.iter().any(is_heading) {
            terms.retain(|term| !is_heading(term));
            context.note("left out headings, as the first literature has none in which to count direct_docs");
        }
        let is_wanted = |found: &Candidate| {
            !found.via.is_empty() && self.max_direct.is_none_or(|most| found.direct <= most)
        };
        let mut candidates: Vec<Candidate> = (terms.into_par_iter())
            .filter(|term| types.as_ref().is_none_or(|types| types.admits(term)))
            .map(|term| routes.follow(term, &literatures))
            .filter(|found| is_wanted(found) || !self.term.is_empty())
            .collect();
        if candidates.is_empty() && self.term.is_empty() {
            context.note("the B-terms' literatures hold no term that the options allow; see --min-count");
        }
        candidates.par_sort_unstable_by(|a, b| {
            b.score.total_cmp(&a.score).then_with(|| a.term.name.cmp(&b.term.name))
        });
        candidates.truncate(self.top.unwrap_or(usize::MAX));

        let via = |&(route, records): &(u32, usize)| format!("{} ({records})", routes.names[route as usize]);
        let table = Table::of(&candidates)
            .text("term", |found| Some(&found.term.name))
            .whole("bridges", |found| found.via.len() as u64)
            .real("score", |found| found.score)
            .whole("direct_docs", |found| found.direct as u64)
            .text("via", |found| {
                (!found.via.is_empty()).then(|| Vec::from_iter(found.via.iter().map(via)).join("; "))
            })
            .text("kind", |found| Some(found.term.kind()))
            .when(types.is_some(), |table| table.text("types", |found| types.as_ref()?.cell(&found.term)))
            .finish();
        let caption =
            "Candidates, the best first: many bridges lead to them, and few direct_docs mention them yet.";
        Ok(Outcome::new(table, caption, context.figure(|| Ok(draw(&candidates)))?))
    }
}

impl Discover {
    fn routes(&self, literatures: &Literatures, context: &Context) -> Result<Routes> {
        let terms = match (&self.via, self.via_best) {
            (Some(list), _) => {
                literatures.named(&read_terms(&context.files.resolve(list)?)?, "--via", context)
            }
            (None, Some(best)) => best_bridges(literatures, best as usize, context)?,
            (None, None) => return Ok(self.routes_of_files(literatures, context)),
        };
        if terms.is_empty() {
            return Err(Error::Unsuitable("the literatures hold none of the B-terms".into()));
        }
        let mut of_record = vec![Vec::new(); literatures.view.documents() as usize];
        for (route, term) in (0..).zip(&terms) {
            literatures.sides(&term.records)[1]
                .iter()
                .for_each(|&record| of_record[record as usize].push(route));
        }
        let words = terms.iter().map(|term| literatures.words_of(term)).collect();
        Ok(Routes { names: terms.into_iter().map(|term| term.name).collect(), words, of_record })
    }

    fn routes_of_files(&self, literatures: &Literatures, context: &Context) -> Routes {
        let view = literatures.view;
        let mut names: Vec<String> = self.against.iter().map(name_of).collect();
        if (1..names.len()).any(|at| names[..at].contains(&names[at])) {
            names = self.against.iter().map(Source::to_string).collect();
        }
        let route = |record| Vec::from_iter((view.corpus(record) as u32).checked_sub(1));
        let of_record: Vec<Vec<u32>> = (0..view.documents()).map(route).collect();
        let (mut empty, mut without_headings) = (Vec::new(), Vec::new());
        for (corpus, name) in (1..).zip(&names) {
            let mut records =
                (0..view.documents()).filter(|&record| view.corpus(record) == corpus).peekable();
            if records.peek().is_none() {
                empty.push(name);
            } else if !literatures.has_headings(records) {
                without_headings.push(name);
            }
        }
        if !without_headings.is_empty() && literatures.has_headings(0..literatures.first) {
            context.note(format!(
                "no record of {} has subject headings, so no bridge leads to one from there",
                listed(&without_headings)
            ));
        }
        if !empty.is_empty() {
            context.note(format!("no record of {} meets the conditions", listed(&empty)));
        } else if names.len() == 1 {
            context.note(
                "one --against is one bridge; give more, or cut it by B-terms with --via or --via-best",
            );
        }
        Routes { words: vec![Vec::new(); names.len()], names, of_record }
    }
}

fn best_bridges(literatures: &Literatures, wanted: usize, context: &Context) -> Result<Vec<Term>> {
    let direct = Direct::find(literatures, [&[], &[]], context)?;
    let shared = literatures
        .terms(&|records| literatures.sides(records).iter().all(|side| !side.is_empty()), context)?;
    let mut bridges: Vec<Bridge> =
        shared.into_par_iter().map(|term| Bridge::new(term, literatures, &direct)).collect();
    best_first(&mut bridges);
    Ok(bridges.into_iter().take(wanted).map(|bridge| bridge.term).collect())
}

impl Routes {
    fn follow(&self, term: Term, literatures: &Literatures) -> Candidate {
        let [direct, beyond] = literatures.sides(&term.records);
        let mut routes: Vec<u32> =
            beyond.iter().flat_map(|&record| &self.of_record[record as usize]).copied().collect();
        routes.sort_unstable();
        let mut via: Vec<(u32, usize)> = routes.chunk_by(u32::eq).map(|same| (same[0], same.len())).collect();
        let words = literatures.words_of(&term);
        let within =
            |part: &[u32], whole: &[u32]| !part.is_empty() && part.iter().all(|word| whole.contains(word));
        via.retain(|&(route, _)| {
            let own = &self.words[route as usize];
            !within(&words, own) && !within(own, &words)
        });
        via.sort_by_key(|&(route, records)| (Reverse(records), &self.names[route as usize]));
        let records: Vec<usize> = via.iter().map(|&(_, records)| records).collect();
        let score =
            candidate_score(&records, direct.len() as f64 / f64::from(literatures.first), term.termhood);
        Candidate { direct: direct.len(), term, via, score }
    }
}

fn draw(candidates: &[Candidate]) -> Figure {
    let best = &candidates[..DRAWN.min(candidates.len())];
    let layers = [(true, "Not mentioned yet", Colour::Red), (false, "Mentioned already", Colour::Blue)].map(
        |(is_new, name, colour)| {
            let rows = (0..).zip(best).filter(|(_, found)| (found.direct == 0) == is_new);
            (rows.map(|(row, found)| (found.score, f64::from(row))).collect::<Vec<_>>(), name, colour)
        },
    );
    let names = best.iter().map(|found| format!("{} ({})", found.term.name, found.via.len()));
    let layers = layers.map(|(points, name, colour)| Layer::markers(points).name(name).colour(colour));
    Figure::new("Candidates that the bridges lead to")
        .subtitle("After each name is its number of bridges")
        .panel(Panel::new(Axis::linear("Score").min(0.0), Axis::categories(names)).layers(layers))
}

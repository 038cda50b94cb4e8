//! The hits, as a table and as a run file.

use std::io::Write;

use lexburst_index::View;
use lexburst_index::wording::thousands;
use lexburst_read::values::Value;

use super::queries::{Ids, Query};
use super::snippet::{self, Snippet};
use super::{Run, Search, USUAL_DEPTH, figure};
use crate::options::ShownFields;
use crate::{Context, Error, Outcome, Result, Table};

struct Hit {
    query: usize,
    rank: u64,
    document: u32,
    score: f32,
}

impl Search {
    pub(super) fn list(
        &self,
        run: &Run,
        queries: &[Query],
        fields: &ShownFields,
        view: &View,
        ids: Ids,
        context: &Context,
    ) -> Result<Outcome> {
        let made = context.rows_shown.filter(|_| self.top.is_none()).unwrap_or(usize::MAX);
        if self.top.is_none() && run.rankings.iter().any(|ranking| ranking.len() == USUAL_DEPTH) {
            context.note(format!(
                "a query gets only its best {} documents; see --top",
                thousands(USUAL_DEPTH as u64)
            ));
        }
        let all = run.rankings.iter().enumerate().flat_map(|(query, ranking)| {
            (1..).zip(ranking).map(move |(rank, &(document, score))| Hit { query, rank, document, score })
        });
        let hits = Vec::from_iter(all.clone().filter(|hit| hit.rank <= made as u64));
        let has_snippets = self.has_snippets(context) && view.has_positions();
        let wanted =
            hits.iter().filter(|_| has_snippets).map(|hit| (hit.document, &run.weights[hit.query][..]));
        let snippets = snippet::read(view, &Vec::from_iter(wanted), context)?;
        let rows: Vec<(&Hit, Option<&Snippet>)> =
            hits.iter().enumerate().map(|(n, hit)| (hit, snippets.get(n))).collect();
        let names = Vec::from_iter(queries.iter().map(|query| Value::Text(query.name.clone())));
        let sizes =
            names.iter().zip(&run.rankings).map(|(name, ranking)| (Some(name), ranking.len().min(made)));
        // A screen shows a few rows of each group, so a lone query is not one.
        let table = match queries {
            [only] => Table::of(&rows).text("query", |_| Some(&only.name)),
            _ => Table::of(&rows).grouped("query", sizes),
        };
        let table = table
            .whole("rank", |(hit, _)| hit.rank)
            .text("doc", |(hit, _)| Some(ids(hit.document)))
            .real("score", |(hit, _)| f64::from(hit.score))
            .when(has_snippets, |table| {
                table
                    .whole("position", |(_, snippet)| snippet.map(|snippet| u64::from(snippet.position)))
                    .text("words", |(_, snippet)| snippet.map(|snippet| &snippet.words))
                    .text("snippet", |(_, snippet)| snippet.map(|snippet| &snippet.text))
            })
            .shown(fields, |(hit, _)| hit.document);
        let mut table = table.finish();
        table.settings.insert("model".into(), run.model.name().into());
        let caption = format!("The best documents come first, scored by {}.", run.model.name());
        let outcome = Outcome::new(table, caption, context.figure(|| Ok(figure::scores(run, queries)))?);
        Ok(Outcome { unmade_rows: all.count() - hits.len(), ..outcome })
    }
}

pub(super) fn run_file(run: &Run, queries: &[Query], ids: Ids) -> Result<Vec<u8>> {
    let (mut file, model) = (Vec::new(), run.model.name());
    let is_one_word = |id: &str| !id.is_empty() && !id.contains(char::is_whitespace);
    let refuse = |id: &str, remedy: &str| {
        Err(Error::Unsuitable(format!(
            "a run file cannot hold the id `{id}`, which is not one word; {remedy}"
        )))
    };
    for (Query { name, .. }, ranking) in queries.iter().zip(&run.rankings) {
        if !is_one_word(name) {
            return refuse(name, "give the queries ids in a file for --queries");
        }
        for (rank, &(document, score)) in (1..).zip(ranking) {
            let id = ids(document);
            if !is_one_word(&id) {
                return refuse(&id, "see --id-field");
            }
            writeln!(file, "{name} Q0 {id} {rank} {score} lexburst-{model}")?;
        }
    }
    Ok(file)
}

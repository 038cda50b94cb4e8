//! Rankings measured against judgements.

use std::collections::{HashMap, HashSet};

use lexburst_index::View;
use lexburst_index::wording::{counted, listed};
use lexburst_read::retrieval::{Judgement, read_judgements};
use lexburst_stats::retrieval::Scored;
use lexburst_stats::retrieval::measures::{Measures, paired_p_value};
use rayon::prelude::*;
use serde::Serialize;

use super::queries::{Ids, Query};
use super::{Run, figure};
use crate::{Context, Error, Outcome, Result, Source, Table};

/// What the grades of judgements are worth to nDCG.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Grades {
    /// Each its own value, as in trec_eval
    Gains,
    /// Every grade above 0 the same
    Binary,
}

/// For each query, the grade of each judged document.
pub(super) struct Judged(HashMap<String, HashMap<String, i32>>);

/// The files of one collection pad their numbers differently, as `051`, `51` and a data frame's `51.0`.
fn unpadded(id: &str) -> &str {
    let digits = id.strip_suffix(".0").unwrap_or(id);
    if digits.bytes().all(|byte| byte.is_ascii_digit()) { digits.trim_start_matches('0') } else { id }
}

pub(super) fn read(file: &Source, grades: Option<Grades>, context: &Context) -> Result<Judged> {
    let read = read_judgements(&context.files.resolve(file)?)?;
    if read.judgements.is_empty() {
        return Err(Error::Unsuitable(format!("{file} holds no judgements")));
    }
    let is_binary = grades.map_or(read.is_cranfield, |grades| grades == Grades::Binary);
    if is_binary && grades.is_none() && read.judgements.iter().any(|judgement| judgement.grade > 1) {
        context.note(format!(
            "every grade above 0 in {file} counts the same, since Cranfield's run from best to worst; see --grades"
        ));
    }
    let mut judged: HashMap<String, HashMap<String, i32>> = HashMap::new();
    for Judgement { query, document, grade } in read.judgements {
        let grade = if is_binary { grade.min(1) } else { grade };
        let grades = judged.entry(unpadded(&query).into()).or_default();
        if grades.insert(unpadded(&document).into(), grade).is_some_and(|earlier| earlier != grade) {
            return Err(Error::Unsuitable(format!(
                "{file} gives `{document}` two grades for the query `{query}`"
            )));
        }
    }
    Ok(Judged(judged))
}

struct Row<'a> {
    model: String,
    query: Option<&'a str>,
    /// Of one query, or of each.
    measures: &'a [Measures],
}

impl Judged {
    /// How many of these queries have judgements.
    pub fn among<'a>(&self, queries: impl Iterator<Item = &'a String>) -> usize {
        queries.filter(|query| self.0.contains_key(unpadded(query))).count()
    }

    pub fn measure(
        &self,
        runs: &[Run],
        queries: &[Query],
        per_query: bool,
        view: &View,
        ids: Ids,
        context: &Context,
    ) -> Result<Outcome> {
        let judged = self.check(queries, view, ids, context)?;
        let measure = |run: &Run| -> Vec<Measures> {
            judged.par_iter().map(|&(query, grades)| measures(&run.rankings[query], grades, ids)).collect()
        };
        let all = Vec::from_iter(runs.iter().map(|run| (run.model.name(), measure(run))));
        let mut rows = Vec::new();
        for (model, measures) in &all {
            let row = |query, measures| Row { model: model.clone(), query, measures };
            match per_query {
                true => rows.extend(
                    judged
                        .iter()
                        .zip(measures.chunks(1))
                        .map(|(&(n, _), own)| row(Some(&*queries[n].name), own)),
                ),
                false => rows.push(row(None, measures)),
            }
        }
        type Measure = fn(&Measures) -> f64;
        let (map, ndcg10): (Measure, Measure) = (|own| own.average_precision, |own| own.ndcg10);
        let mean =
            |row: &Row, of: Measure| row.measures.iter().map(of).sum::<f64>() / row.measures.len() as f64;
        let p_value = |row: &Row, of: Measure| {
            paired_p_value(&Vec::from_iter(
                row.measures.iter().zip(&all[0].1).map(|(own, first)| of(own) - of(first)),
            ))
        };
        let table = Table::of(&rows)
            .text("model", |row| Some(&row.model))
            .when(per_query, |table| table.text("query", |row| row.query))
            .real("map", |row| mean(row, map))
            .real("ndcg10", |row| mean(row, ndcg10))
            .real("p10", |row| mean(row, |own| own.precision10))
            .real("mrr", |row| mean(row, |own| own.reciprocal_rank))
            .real("recall", |row| mean(row, |own| own.recall))
            .when(!per_query, |table| table.whole("queries", |row| row.measures.len() as u64))
            .when(!per_query && runs.len() > 1, |table| {
                table
                    .real("map_p_value", |row| p_value(row, map))
                    .real("ndcg10_p_value", |row| p_value(row, ndcg10))
            });
        let caption =
            "Each measure runs from 0 to 1, and more is better. `ndcg10` and `p10` judge the first ten hits.";
        Ok(Outcome::new(table.finish(), caption, context.figure(|| Ok(figure::precision(&all)))?))
    }

    /// The queries that have judgements, each with its own. Tells of whatever does not pair up.
    fn check(
        &self,
        queries: &[Query],
        view: &View,
        ids: Ids,
        context: &Context,
    ) -> Result<Vec<(usize, &HashMap<String, i32>)>> {
        let own = |query: &Query| self.0.get(unpadded(&query.name));
        let judged =
            Vec::from_iter(queries.iter().enumerate().filter_map(|(n, query)| Some((n, own(query)?))));
        let unjudged =
            Vec::from_iter(queries.iter().filter(|query| own(query).is_none()).map(|query| &query.name));
        if judged.is_empty() {
            return Err(Error::Unsuitable(format!(
                "--qrels has no judgement for any of the queries ({}); see --query-ids",
                listed(&unjudged)
            )));
        } else if !unjudged.is_empty() {
            context.note(format!("left out the queries that have no judgement: {}", listed(&unjudged)));
        }
        if self.0.len() > judged.len() {
            context.note(format!("{} of the queries in --qrels were not asked", self.0.len() - judged.len()));
        }
        let relevant = judged.iter().flat_map(|(_, grades)| *grades).filter(|(_, grade)| **grade > 0);
        let relevant: HashSet<&str> = relevant.map(|(document, _)| document.as_str()).collect();
        let held = (0..view.documents()).map(ids).filter_map(|id| relevant.get(unpadded(&id)));
        match relevant.len() - held.collect::<HashSet<_>>().len() {
            0 => {}
            absent if absent == relevant.len() => {
                return Err(Error::Unsuitable(format!(
                    "no relevant document of --qrels, such as `{}`, is among those searched, such as `{}`; do their ids agree?",
                    relevant.iter().min().unwrap_or(&""),
                    ids(0)
                )));
            }
            absent => context.note(format!(
                "the documents searched lack {}, which count as missed",
                counted(absent, "relevant document")
            )),
        }
        Ok(judged)
    }
}

/// As in `trec_eval`, equal scores go in descending order of id. An id that comes again counts once.
fn measures(ranking: &[Scored], grades: &HashMap<String, i32>, ids: Ids) -> Measures {
    let mut hits = Vec::from_iter(ranking.iter().map(|&(document, score)| (score, ids(document))));
    hits.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| b.1.cmp(&a.1)));
    let mut seen = HashSet::new();
    let distinct = hits.iter().map(|(_, id)| unpadded(id)).filter(|id| seen.insert(*id));
    Measures::of(
        &Vec::from_iter(distinct.map(|id| grades.get(id).copied().unwrap_or(0))),
        grades.values().copied(),
    )
}

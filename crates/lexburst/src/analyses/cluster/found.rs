//! Clusters once they are found, and their tables.

use std::cmp::Reverse;

use lexburst_index::View;
use lexburst_stats::cluster::{Agreement, Profile, members, profiles};
use lexburst_stats::learn::best;
use lexburst_stats::sparse::Csr;

use crate::labels::{Labels, measures_table};
use crate::options::ShownFields;
use crate::{Context, Error, Result, Table};

const KEYWORDS: usize = 8;
/// So many keywords make a cluster's name.
pub(super) const NAME_WORDS: usize = 3;

pub(super) struct Found<'a> {
    view: &'a View,
    ids: &'a dyn Fn(u32) -> String,
    pub matrix: Csr<f32>,
    /// The document of each row of the matrix, and the term of each column.
    documents: Vec<u32>,
    terms: Vec<u32>,
    /// The rows of each cluster, largest first.
    pub members: Vec<Vec<u32>>,
    pub profiles: Vec<Profile>,
    /// One for each document of the view.
    placed: Vec<Placed>,
}

struct Placed {
    document: u32,
    cluster: usize,
    similarity: Option<f32>,
}

struct Summary {
    cluster: usize,
    documents: u64,
    typical: u32,
    /// The commonest class, and its share.
    class: Option<(u32, f64)>,
}

impl<'a> Found<'a> {
    pub fn new(
        view: &'a View,
        ids: &'a dyn Fn(u32) -> String,
        matrix: Csr<f32>,
        documents: Vec<u32>,
        terms: Vec<u32>,
        of_row: &[u32],
        clusters: usize,
    ) -> Self {
        let mut members = members(of_row, clusters);
        members.sort_by_key(|rows| (Reverse(rows.len()), rows[0]));
        let profiles = profiles(&matrix, &members, KEYWORDS);
        let unplaced = |document| Placed { document, cluster: 0, similarity: None };
        let mut placed = Vec::from_iter((0..view.documents()).map(unplaced));
        for (cluster, (rows, profile)) in members.iter().zip(&profiles).enumerate() {
            for (&row, &cosine) in rows.iter().zip(&profile.cosines) {
                let document = documents[row as usize];
                placed[document as usize] = Placed { document, cluster, similarity: Some(cosine) };
            }
        }
        Self { view, ids, matrix, documents, terms, members, profiles, placed }
    }

    /// The id of a row's document.
    pub fn id(&self, row: u32) -> String {
        (self.ids)(self.documents[row as usize])
    }

    /// The cluster of a row.
    pub fn cluster(&self, row: u32) -> usize {
        self.placed[self.documents[row as usize] as usize].cluster
    }

    /// How many documents a cluster has, with those that have no row.
    pub fn size(&self, cluster: usize) -> usize {
        self.members[cluster].len() + if cluster == 0 { self.placed.len() - self.documents.len() } else { 0 }
    }

    pub fn keywords(&self, profile: &Profile, most: usize) -> String {
        let name = |&column: &u32| self.view.vocabulary().name(self.terms[column as usize]);
        Vec::from_iter(profile.keywords.iter().take(most).map(name)).join(", ")
    }

    pub fn by_document(&self, labels: Option<&Labels>, fields: &ShownFields, top: Option<usize>) -> Table {
        let names = Vec::from_iter(self.profiles.iter().map(|profile| self.keywords(profile, NAME_WORDS)));
        Table::of(self.placed.iter().take(top.unwrap_or(usize::MAX)))
            .text("doc", |row| Some((self.ids)(row.document)))
            .whole("cluster", |row| row.cluster as u64 + 1)
            .real("similarity", |row| row.similarity.map(f64::from))
            .text("name", |row| Some(&names[row.cluster]))
            .when(labels.is_some(), |table| {
                table.text("label", |row| Some(&labels?.names[labels?.class(row.document)? as usize]))
            })
            .shown(fields, |row| row.document)
            .finish()
    }

    pub fn summary(&self, labels: Option<&Labels>, fields: &ShownFields, top: Option<usize>) -> Table {
        let mut placed = Vec::from_iter(&self.placed);
        placed.sort_by_key(|row| row.cluster);
        let sum_up = |rows: &[&Placed]| {
            let cluster = rows[0].cluster;
            let typical = self.members[cluster][best(&self.profiles[cluster].cosines)];
            let mut classes = Vec::from_iter(rows.iter().filter_map(|row| labels?.class(row.document)));
            classes.sort_unstable();
            let commonest = classes.chunk_by(|a, b| a == b).min_by_key(|same| Reverse(same.len()));
            let class = commonest.map(|same| (same[0], same.len() as f64 / classes.len() as f64));
            Summary {
                cluster,
                documents: rows.len() as u64,
                typical: self.documents[typical as usize],
                class,
            }
        };
        let clusters = placed.chunk_by(|a, b| a.cluster == b.cluster).take(top.unwrap_or(usize::MAX));
        let cohesion = |Profile { cosines, .. }: &Profile| {
            cosines.iter().copied().map(f64::from).sum::<f64>() / cosines.len() as f64
        };
        Table::of(&Vec::from_iter(clusters.map(sum_up)))
            .whole("cluster", |row| row.cluster as u64 + 1)
            .whole("documents", |row| row.documents)
            .text("keywords", |row| Some(self.keywords(&self.profiles[row.cluster], KEYWORDS)))
            .text("typical_doc", |row| Some((self.ids)(row.typical)))
            .real("cohesion", |row| cohesion(&self.profiles[row.cluster]))
            .when(labels.is_some(), |table| {
                table
                    .text("label", |row| Some(&labels?.names[row.class?.0 as usize]))
                    .real("label_share", |row| row.class.map(|(_, share)| share))
            })
            .shown(fields, |row| row.typical)
            .finish()
    }

    pub fn evaluate(&self, labels: &Labels, context: &Context) -> Result<Table> {
        let scored = labels.labelled(&Vec::from_iter(0..self.view.documents()), "scored", context);
        if scored.is_empty() {
            return Err(Error::Unsuitable(format!("no document has a value of `{}`", labels.field)));
        }
        let pair =
            |&document: &u32| Some((self.placed[document as usize].cluster as u32, labels.class(document)?));
        let Agreement { nmi, ari, purity } = Agreement::of(scored.iter().filter_map(pair));
        Ok(measures_table(&[
            ("nmi", nmi),
            ("ari", ari),
            ("purity", purity),
            ("documents", scored.len() as f64),
        ]))
    }
}

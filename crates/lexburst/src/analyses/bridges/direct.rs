//! What links two literatures already: records that both hold, and records that name both subjects.

use foldhash::HashSet;
use lexburst_index::wording::{counted, listed};

use super::SIDES;
use super::titles::Title;
use crate::literature::{Entry, Literatures, Term};
use crate::options::ShownFields;
use crate::{Context, Error, Outcome, Result, Table};

/// A subject is in at least this share of its literature's records,
const LEAST_SHARE: f64 = 0.05;
/// and is this many times rarer in the other.
const LEAST_RATIO: f64 = 2.0;

pub(crate) struct Direct {
    /// For each record, whether the other side has it too.
    is_shared: Vec<bool>,
    /// The shared records of the first literature.
    shared: Vec<u32>,
    subjects: [Vec<Term>; 2],
    /// The other records that name the subject of the side that they are not on.
    naming: Vec<u32>,
}

impl Direct {
    /// A side with no `typed` subjects has its own guessed.
    pub fn find(literatures: &Literatures, typed: [&[String]; 2], context: &Context) -> Result<Self> {
        let is_shared = shared_records(literatures)?;
        let sizes = [literatures.first, literatures.view.documents() - literatures.first].map(f64::from);
        let shares =
            |records: &[u32]| [0, 1].map(|side| literatures.sides(records)[side].len() as f64 / sizes[side]);
        let common = literatures
            .unedited_terms(&|records| shares(records).iter().any(|&share| share >= LEAST_SHARE), context)?;
        let mut subjects = [Vec::new(), Vec::new()];
        for (side, option) in [(0, "--subject"), (1, "--against-subject")] {
            let excess = |term: &Term| {
                let [own, other] = [side, 1 - side].map(|side| shares(&term.records)[side]);
                if own >= LEAST_SHARE.max(LEAST_RATIO * other) { own - other } else { 0.0 }
            };
            subjects[side] = match typed[side] {
                [] => guess_subject(&common, excess, literatures),
                typed => literatures.named(typed, option, context),
            };
            if subjects[side].is_empty() && !typed[side].is_empty() {
                return Err(Error::Unsuitable(format!(
                    "no record names the {option} {}",
                    listed(typed[side])
                )));
            }
        }
        let abroad = |side: usize| {
            subjects[side].iter().flat_map(move |term| literatures.sides(&term.records)[1 - side])
        };
        let mut naming: Vec<u32> =
            abroad(0).chain(abroad(1)).copied().filter(|&record| !is_shared[record as usize]).collect();
        naming.sort_unstable();
        naming.dedup();
        let shared = (0..literatures.first).filter(|&record| is_shared[record as usize]).collect();
        Ok(Self { is_shared, shared, subjects, naming })
    }

    pub fn is_shared(&self, record: u32) -> bool {
        self.is_shared[record as usize]
    }

    pub fn is_subject(&self, term: &Term) -> bool {
        self.subjects.iter().flatten().any(|subject| subject.overlaps(term))
    }

    fn subject_names(&self) -> String {
        let names = self.subjects.each_ref().map(|terms| match terms.is_empty() {
            true => "unknown".to_owned(),
            false => Vec::from_iter(terms.iter().map(|term| format!("`{}`", term.name))).join("/"),
        });
        format!("{} and {}", names[0], names[1])
    }

    /// Sums up the direct links.
    pub(super) fn note(&self, context: &Context) {
        let subjects = self.subject_names();
        context.note(match (self.shared.len(), self.naming.len()) {
            (0, 0) => format!("no record is in both literatures, or names both subjects ({subjects})"),
            (shared, naming) => format!(
                "found {} in both literatures, and {} naming both subjects ({subjects}); --direct lists them",
                counted(shared, "record"),
                counted(naming, "other")
            ),
        });
        if self.subjects.iter().any(Vec::is_empty) {
            context
                .note("records that name an unknown subject are missed; give --subject or --against-subject");
        }
    }

    pub(super) fn outcome(
        &self,
        literatures: &Literatures,
        top: Option<usize>,
        fields: &ShownFields,
        context: &Context,
    ) -> Result<Outcome> {
        context.note(format!(
            "the subjects are {}; to change them, use --subject and --against-subject",
            self.subject_names()
        ));
        let (labels, mut reader) = (literatures.view.labels()?, literatures.view.reader());
        let records = self.shared.iter().chain(&self.naming).take(top.unwrap_or(usize::MAX));
        let rows = records.map(|&record| Ok((record, Title::read(&mut reader, literatures, record)?.text)));
        let rows: Vec<(u32, String)> = rows.collect::<Result<_>>()?;
        let side = |record| {
            if self.is_shared(record) { "both" } else { SIDES[usize::from(record >= literatures.first)] }
        };
        let table = Table::of(&rows)
            .text("side", |row| Some(side(row.0)))
            .text("doc", |row| Some(labels(row.0)))
            .text("reason", |row| Some(if self.is_shared(row.0) { "shared" } else { "both subjects" }))
            .text("title", |row| Some(&row.1))
            .shown(fields, |row| row.0)
            .finish();
        let caption = match rows.len() {
            0 => "No record links the literatures directly, so any bridge may be news.",
            _ => "These records link the literatures directly. Read them before taking a bridge for news.",
        };
        Ok(Outcome::new(table, caption, None))
    }
}

/// The heading with the greatest `excess` over the other side, and the title term that says the same; or,
/// with no heading, the title term with the greatest.
fn guess_subject(common: &[Term], excess: impl Fn(&Term) -> f64, literatures: &Literatures) -> Vec<Term> {
    let mut typical: Vec<(f64, &Term)> =
        common.iter().map(|term| (excess(term), term)).filter(|found| found.0 > 0.0).collect();
    typical.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.name.cmp(&b.1.name)));
    let (headings, mut phrases): (Vec<_>, Vec<_>) =
        typical.into_iter().partition(|(_, term)| matches!(term.entries[0], Entry::Heading(_)));
    let heading = headings.first().map(|&(_, heading)| heading);
    if let Some(words) = heading.map(|heading| literatures.words_of(heading)) {
        phrases.retain(|(_, phrase)| literatures.words_of(phrase).iter().all(|word| words.contains(word)));
        phrases.sort_by_key(|(_, phrase)| literatures.words_of(phrase).len() < words.len());
    }
    // `spreading depression` rather than `depression`.
    let phrase = phrases.first().and_then(|&(most, best)| {
        let words = literatures.words_of(best);
        let holds_best = |phrase: &Term| words.iter().all(|word| literatures.words_of(phrase).contains(word));
        let longer =
            phrases.iter().filter(|&&(excess, phrase)| 3.0 * excess >= 2.0 * most && holds_best(phrase));
        longer.map(|&(_, phrase)| phrase).rev().max_by_key(|phrase| literatures.words_of(phrase).len())
    });
    phrase.into_iter().chain(heading).cloned().collect()
}

/// Two records are one if they have the same PMID or, where either has none, the same text. Ids will not
/// serve, as they may be running numbers.
fn shared_records(literatures: &Literatures) -> Result<Vec<bool>> {
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    enum Key {
        Pmid(u32),
        /// With whether the record has a PMID.
        Text(u64, bool),
    }
    let view = literatures.view;
    let pmids = view.index().fields().contains(&"pmid").then(|| view.field("pmid")).transpose()?;
    let pmid = |record| pmids.as_ref().and_then(|field| field.codes(record).first().copied());
    let text = |record| (view.length(record) > 0).then(|| view.text_hash(record)).transpose();
    let side = |record| usize::from(record >= literatures.first);
    let mut keys = [HashSet::default(), HashSet::default()];
    for record in 0..view.documents() {
        keys[side(record)].extend(pmid(record).map(Key::Pmid));
        keys[side(record)].extend(text(record)?.map(|hash| Key::Text(hash, pmid(record).is_some())));
    }
    let is_shared = |record| {
        let has = |key| keys[1 - side(record)].contains(&key);
        let by_text =
            |hash| has(Key::Text(hash, false)) || (pmid(record).is_none() && has(Key::Text(hash, true)));
        Ok(pmid(record).map(Key::Pmid).is_some_and(has) || text(record)?.is_some_and(by_text))
    };
    (0..view.documents()).map(is_shared).collect()
}

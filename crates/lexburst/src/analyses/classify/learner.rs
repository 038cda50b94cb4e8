//! Fits one method to some documents and terms.

use lexburst_index::View;
use lexburst_index::wording::thousands;
use lexburst_stats::authorship::spread;
use lexburst_stats::learn::{Bayes, Classes, Dcm, Folds, Linear, Scores, Svm};
use lexburst_stats::sparse::{Csr, places_of};
use lexburst_stats::weights::Norm;

use super::scorer::{Documents, Scorer};
use super::{Learning, Method, gaps};
use crate::labels::Labels;
use crate::vectorizer::Columns;
use crate::{Context, Error, Result, matrix};

/// The most weights that a model may have, unless the memory budget allows more.
const MOST_WEIGHTS: u64 = 1 << 28;
/// Unless `--max-terms` says otherwise, the rarest terms are left out rather than make more weights than this,
const USUAL_MOST_WEIGHTS: usize = 1 << 26;
/// so long as this many terms are left.
const FEWEST_TERMS: usize = 20_000;
/// Learning more documents times classes than this would take hours.
const MOST_LESSONS: u64 = 5_000_000_000;
/// While a model is being learnt.
const BYTES_A_WEIGHT: u64 = 12;
/// In the combined method. N-grams are rarer than words and as many, so at full weight they drown them.
const PHRASE_WEIGHT: f64 = 0.5;
/// A closer fit of an SVM that is blended takes longer, and predicts no better.
const COMBINED_TOLERANCE: f32 = 0.08;

/// A labelled corpus, and how to learn from any part of it.
pub(super) struct Learner<'a> {
    pub learning: &'a Learning,
    pub view: &'a View,
    pub labels: &'a Labels,
    pub context: &'a Context<'a>,
    counts: Csr<u32>,
    units: Vec<u32>,
}

/// A method as fitted, before a blend is settled.
pub(super) struct Fitted {
    /// The view's term in each column.
    pub terms: Vec<u32>,
    pub scorer: Scorer,
    /// The combined method's naive Bayes, on the same weights as its SVM.
    pub second: Option<Linear>,
}

impl<'a> Learner<'a> {
    pub fn new(
        learning: &'a Learning,
        view: &'a View,
        labels: &'a Labels,
        context: &'a Context<'a>,
    ) -> Result<Self> {
        if labels.is_list && learning.method() == Method::Combined && learning.smoothing.is_some() {
            return Err(Error::Usage(
                "for a list the combined method is an SVM alone, and takes no --smoothing".into(),
            ));
        }
        let (counts, units) = (matrix::counts(view, context)?, view.units()?.of_document);
        Ok(Self { learning, view, labels, context, counts, units })
    }

    /// The labels that some documents have, in order of their text: the classes of a model of them.
    pub fn classes_among(&self, documents: &[u32]) -> Result<Vec<u32>> {
        let Labels { field, names, is_list, .. } = self.labels;
        let mut met = vec![false; names.len()];
        documents
            .iter()
            .flat_map(|&document| self.labels.of(document))
            .for_each(|&label| met[label as usize] = true);
        let mut classes = Vec::from_iter((0..names.len() as u32).filter(|&label| met[label as usize]));
        classes.sort_by_key(|&label| &names[label as usize]);
        let cause = match classes[..] {
            [] => format!("no document to learn from has a `{field}`"),
            [only] if !is_list => {
                format!(
                    "every document to learn from has the `{field}` `{}`; two classes are needed",
                    names[only as usize]
                )
            }
            _ if documents.len() as u64 * classes.len() as u64 > MOST_LESSONS => {
                let [documents, classes] = [documents.len(), classes.len()].map(|n| thousands(n as u64));
                format!(
                    "{documents} documents times {classes} classes is over the limit of {}; check --label, or learn from fewer",
                    thousands(MOST_LESSONS)
                )
            }
            _ => return Ok(classes),
        };
        Err(Error::Unsuitable(cause))
    }

    /// Which of some documents are in each of `classes`.
    pub fn members(&self, documents: &[u32], classes: &[u32]) -> Classes {
        let all = Classes::new(
            self.labels.names.len(),
            !self.labels.is_list,
            documents.iter().map(|&n| self.labels.of(n)),
        );
        Classes { members: classes.iter().map(|&label| all.members[label as usize].clone()).collect(), ..all }
    }

    /// What folds must spread and what they must keep together. Strata are numbered as they are met, so that
    /// other documents have no say in them.
    pub fn strata_and_units(&self, documents: &[u32]) -> (Vec<u32>, Vec<u32>) {
        let mut strata = foldhash::HashMap::default();
        let of_document = |&document: &u32| {
            let next = strata.len() as u32;
            let first =
                self.labels.of(document).iter().min_by_key(|&&label| &self.labels.names[label as usize]);
            (*strata.entry(first).or_insert(next), self.units[document as usize])
        };
        documents.iter().map(of_document).unzip()
    }

    /// At most `most` of `documents`, in order. They are spread through each class, since where classes take
    /// turns every second document would miss some.
    pub fn sample(&self, documents: &[u32], most: usize) -> Vec<u32> {
        if documents.len() <= most {
            return documents.to_vec();
        }
        let mut by_class = Vec::from_iter(self.strata_and_units(documents).0.into_iter().zip(documents));
        by_class.sort_unstable();
        let mut kept = Vec::from_iter(spread(&by_class, most).into_iter().map(|(_, &document)| document));
        kept.sort_unstable();
        kept
    }

    /// Whether a model of so many classes is small enough to be learnt beside another.
    pub fn is_small(&self, classes: usize) -> bool {
        self.counts.width() * classes <= USUAL_MOST_WEIGHTS
    }

    /// The most terms for so many classes, unless the user has set a number.
    pub fn most_terms(&self, classes: usize) -> Option<usize> {
        self.learning.columns.max_terms.is_none().then_some((USUAL_MOST_WEIGHTS / classes).max(FEWEST_TERMS))
    }

    /// The terms of some documents that the options allow, for a model of so many classes.
    pub fn terms_of(&self, documents: &[u32], classes: usize) -> Vec<u32> {
        let least = self.learning.method().least_docs_of_phrase();
        let least = |term| if least > 1 && self.is_phrase(term) { least } else { 1 };
        let columns = self.learning.columns;
        Columns { max_terms: self.most_terms(classes).or(columns.max_terms), ..columns }.choose(
            &self.counts,
            documents,
            least,
        )
    }

    fn is_phrase(&self, term: u32) -> bool {
        !self.view.rules().ngrams.single_words() && self.view.vocabulary().name(term).contains(' ')
    }

    pub fn documents(&self, numbers: &[u32], terms: &[u32]) -> Documents {
        Documents::new(self.view, &self.counts, numbers, places_of(terms, self.counts.width()), terms.len())
    }

    /// Fits to documents whose columns are `terms`.
    pub fn fit(&self, documents: &Documents, terms: Vec<u32>, classes: &Classes) -> Result<Fitted> {
        let Self { learning, context, .. } = self;
        if (terms.len() * classes.count()) as u64
            > MOST_WEIGHTS.max(context.memory.percent(100) / BYTES_A_WEIGHT)
        {
            let [terms, classes] = [terms.len(), classes.count()].map(|n| thousands(n as u64));
            return Err(Error::Unsuitable(format!(
                "{classes} classes of {terms} terms make too large a model; check --label, or see --max-terms and --memory"
            )));
        }
        context.progress.step(0)?;
        let (method, smoothing, go_on) =
            (learning.method(), learning.smoothing(), || context.progress.advance(1));
        let with_whole = || if classes.exclusive { classes.clone() } else { classes.with_everything() };
        let mut second = None;
        let scorer = match method {
            Method::Gap => Scorer::Gap(gaps::train(documents, &with_whole(), smoothing, context)?),
            Method::Dcm => Scorer::Dcm(
                Dcm::train(&documents.counts, &with_whole(), smoothing, &go_on).ok_or(Error::CANCELLED)?,
            ),
            _ => {
                let mut weights =
                    learning.weighting().fit(&documents.view, &terms, &documents.counts, context)?;
                if method == Method::Combined {
                    let phrases =
                        weights.factors.iter_mut().zip(&terms).filter(|(_, term)| self.is_phrase(**term));
                    phrases.for_each(|(factor, _)| *factor *= PHRASE_WEIGHT);
                }
                let rows = weights.apply(&documents.counts);
                let mut svm = Svm { cost: learning.cost() as f32, seed: context.seed, ..Svm::default() };
                if method == Method::Combined && classes.exclusive {
                    second = Some(
                        Bayes::Complement.train(&rows, classes, smoothing, &go_on).ok_or(Error::CANCELLED)?,
                    );
                    svm.tolerance = COMBINED_TOLERANCE;
                }
                let linear = match method.bayes() {
                    Some(bayes) => bayes.train(&rows, classes, smoothing, &go_on),
                    None => svm.train(&rows, classes, &go_on),
                };
                Scorer::Linear(weights, linear.ok_or(Error::CANCELLED)?)
            }
        };
        Ok(Fitted { terms, scorer, second })
    }

    /// Whether scores are sums over all the words of a document, and so need damping.
    pub fn damps(&self) -> bool {
        self.learning.weighting().scheme().norm == Norm::None
            && !matches!(self.learning.method(), Method::Svm | Method::Combined)
    }

    /// The scores of each part of a fitted method.
    pub fn scores(&self, fitted: &Fitted, numbers: &[u32], classes: usize) -> Result<Vec<Scores>> {
        let documents = self.documents(numbers, &fitted.terms);
        Ok(match (&fitted.scorer, &fitted.second) {
            (Scorer::Linear(weights, first), Some(second)) => {
                let rows = weights.apply(&documents.counts);
                vec![first.scores(&rows), second.scores(&rows)]
            }
            (scorer, _) => vec![scorer.scores(&documents, classes, self.damps(), self.context)?],
        })
    }
}

/// Those of `documents` that are learnt from, and those that are held out, in one of their folds.
pub(super) fn split(folds: &Folds, fold: usize, documents: &[u32]) -> (Vec<u32>, Vec<u32>) {
    let numbers = |rows: Vec<u32>| rows.into_iter().map(|row| documents[row as usize]).collect();
    let (learnt, held) = folds.split(fold);
    (numbers(learnt), numbers(held))
}

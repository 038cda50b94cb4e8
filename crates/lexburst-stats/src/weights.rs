//! Term weights: a function of a term's count in a document, times a factor that belongs to the term,
//! and then a normalisation of the document. They are learnt from some documents and applied to any.

use serde::{Deserialize, Serialize};

use crate::sparse::{Csr, Row};

/// BM25's `k1`: how soon further occurrences stop adding weight.
pub const BM25_SATURATION: f64 = 1.2;
/// BM25's `b`: how far a document's length counts against it.
pub const BM25_LENGTH_SHARE: f64 = 0.75;
/// Logarithms of counts below this are looked up.
const TABLED_COUNTS: u32 = 64;

/// What a term's count in a document is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tf {
    /// The count
    Count,
    /// 1 + ln(count)
    Log,
    /// 1
    Binary,
    /// BM25's, which levels off and allows for the document's length (k1 = 1.2, b = 0.75)
    Bm25,
}

/// What a term is worth for being in only `df` of `N` documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Idf {
    /// 1
    None,
    /// N / df
    Ratio,
    /// ln(N / df)
    Log,
    /// 1 + ln(N / df)
    LogPlusOne,
    /// 1 + ln((N + 1) / (df + 1)), as in scikit-learn
    Smooth,
    /// ln(1 + (N - df + 0.5) / (df + 0.5))
    Bm25,
}

impl Idf {
    /// The factor of a term that is in `df` of so many `documents`.
    pub fn of(self, df: f64, documents: f64) -> f64 {
        match self {
            Self::None => 1.0,
            Self::Ratio => documents / df,
            Self::Log => (documents / df).ln(),
            Self::LogPlusOne => 1.0 + (documents / df).ln(),
            Self::Smooth => 1.0 + ((documents + 1.0) / (df + 1.0)).ln(),
            Self::Bm25 => ((documents - df + 0.5) / (df + 0.5)).ln_1p(),
        }
    }
}

/// How the weights of a document are scaled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Norm {
    /// Not at all
    None,
    /// To a sum of 1
    L1,
    /// To a sum of squares of 1, so that products are cosines
    L2,
}

/// A way to weigh terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Scheme {
    pub tf: Tf,
    pub idf: Idf,
    pub norm: Norm,
}

impl Scheme {
    /// The counts themselves.
    pub const COUNT: Self = Self { tf: Tf::Count, idf: Idf::None, norm: Norm::None };
    /// scikit-learn's `TfidfVectorizer()`.
    pub const TFIDF: Self = Self { tf: Tf::Count, idf: Idf::Smooth, norm: Norm::L2 };
    /// The same with `sublinear_tf=True`.
    pub const LOG_TFIDF: Self = Self { tf: Tf::Log, ..Self::TFIDF };
    /// What each term adds to a document's BM25 score.
    pub const BM25: Self = Self { tf: Tf::Bm25, idf: Idf::Bm25, norm: Norm::None };

    /// Learns the weights from the counts of some documents.
    pub fn fit(self, counts: &Csr<u32>) -> Weights {
        let documents = counts.rows() as f64;
        let factor = |df| if df == 0 { UNKNOWN } else { self.idf.of(f64::from(df), documents) };
        let tokens: u64 = match self.tf {
            Tf::Bm25 => counts.iter().flat_map(|row| row.values).map(|&count| u64::from(count)).sum(),
            _ => 0,
        };
        Weights {
            tf: self.tf,
            norm: self.norm,
            factors: counts.column_counts().into_iter().map(factor).collect(),
            mean_length: tokens as f64 / documents.max(1.0),
        }
    }
}

/// The factor of a term that none of the documents learnt from had.
const UNKNOWN: f64 = -1.0;

/// The precision in which weights are stored.
pub trait Real: Copy + Send + Sync {
    /// The nearest value to `number`.
    fn nearest(number: f64) -> Self;
}

impl Real for f32 {
    fn nearest(number: f64) -> Self {
        number as f32
    }
}

impl Real for f64 {
    fn nearest(number: f64) -> Self {
        number
    }
}

/// A [`Scheme`], with what it learnt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    tf: Tf,
    norm: Norm,
    /// Each term's factor, such as its idf. A term with a negative one is dropped, as if it had not occurred.
    pub factors: Vec<f64>,
    mean_length: f64,
}

impl Weights {
    /// The weights of any documents, whose columns are those that were learnt from. Each depends on its own
    /// row alone.
    pub fn apply<T: Real>(&self, counts: &Csr<u32>) -> Csr<T> {
        assert_eq!(counts.width(), self.factors.len(), "the same columns as were learnt from");
        let is_known = |factor: &f64| *factor >= 0.0;
        let known = (!self.factors.iter().all(is_known)).then(|| {
            let places = (0..).zip(&self.factors).map(|(column, factor)| is_known(factor).then_some(column));
            let all = Vec::from_iter(0..counts.rows() as u32);
            counts.renumbered(&all, counts.width(), &Vec::from_iter(places))
        });
        let logs = Vec::from_iter((0..TABLED_COUNTS).map(|count| 1.0 + f64::from(count).ln()));
        known.as_ref().unwrap_or(counts).map_rows(T::nearest(0.0), |row, values| match self.tf {
            Tf::Count => self.weigh(row, f64::from, values),
            Tf::Binary => self.weigh(row, |_| 1.0, values),
            Tf::Log => {
                let log = |n: u32| logs.get(n as usize).copied().unwrap_or_else(|| 1.0 + f64::from(n).ln());
                self.weigh(row, log, values)
            }
            Tf::Bm25 => {
                let length: f64 = row.values.iter().copied().map(f64::from).sum();
                let half = BM25_SATURATION
                    * (1.0 - BM25_LENGTH_SHARE + BM25_LENGTH_SHARE * length / self.mean_length);
                self.weigh(row, |n| f64::from(n) * (BM25_SATURATION + 1.0) / (f64::from(n) + half), values)
            }
        })
    }

    #[inline]
    fn weigh<T: Real>(&self, row: Row<u32>, tf: impl Fn(u32) -> f64, values: &mut [T]) {
        let weights = || row.iter().map(|(term, count)| tf(count) * self.factors[term]);
        let size = match self.norm {
            Norm::None => 1.0,
            Norm::L1 => weights().sum(),
            Norm::L2 => weights().map(|weight| weight * weight).sum::<f64>().sqrt(),
        };
        let scale = if size > 0.0 { size.recip() } else { 1.0 };
        values.iter_mut().zip(weights()).for_each(|(value, weight)| *value = T::nearest(weight * scale));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_row(scheme: Scheme) -> Vec<f64> {
        let learnt = Csr::from_rows(3, [vec![(0, 3), (1, 1)], vec![(0, 2)], vec![(0, 2)], vec![]]);
        let new = Csr::from_rows(3, [[(0, 1), (1, 100), (2, 7)]]);
        scheme.fit(&learnt).apply::<f64>(&new).row(0).values.to_vec()
    }

    #[test]
    fn weights_follow_their_formulas_and_drop_unknown_terms() {
        let plain = |tf, idf| Scheme { tf, idf, norm: Norm::None };
        let smooth = [1.0 + 1.25f64.ln(), 100.0 * (1.0 + 2.5f64.ln())];
        let half = 1.2 * (0.25 + 0.75 * 101.0 / 2.0);
        for (scheme, expected) in [
            (Scheme::COUNT, [1.0, 100.0]),
            (Scheme { norm: Norm::L1, ..plain(Tf::Binary, Idf::Ratio) }, [0.25, 0.75]),
            (plain(Tf::Log, Idf::Log), [(4.0f64 / 3.0).ln(), (1.0 + 100f64.ln()) * 4f64.ln()]),
            (Scheme::TFIDF, smooth.map(|weight| weight / smooth[0].hypot(smooth[1]))),
            (
                Scheme::BM25,
                [2.2 / (1.0 + half) * (5.0f64 / 3.5).ln(), 220.0 / (100.0 + half) * (5.0f64 / 1.5).ln()],
            ),
        ] {
            let found = first_row(scheme);
            assert_eq!(found.len(), 2);
            assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12), "{scheme:?}: {found:?}");
        }
    }
}

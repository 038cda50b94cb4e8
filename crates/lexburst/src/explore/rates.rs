//! How common a word is in each group, and in each period.

use lexburst_index::{View, ViewField};
use serde::Serialize;

use crate::{Context, Result};

/// The lengths of a day, a month and a year as they are written.
const PERIODS: [usize; 3] = ["1987-03-02".len(), "1987-03".len(), "1987".len()];
const MOST_PERIODS: usize = 200;

/// A word's uses in some documents.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Rate {
    /// The value of the field, or the period.
    pub label: String,
    /// How often the word occurs there.
    pub count: u64,
    /// The length of those documents.
    pub tokens: u64,
    /// The count in a million tokens.
    pub per_million: f64,
}

impl Rate {
    fn new(label: String, count: u64, tokens: u64) -> Self {
        Self { label, count, tokens, per_million: 1e6 * count as f64 / tokens as f64 }
    }
}

/// In order of value. `counts` has the word's count in each document.
pub(super) fn by_value(view: &View, field: &ViewField, counts: &[u32], context: &Context) -> Vec<Rate> {
    let mut sums = vec![(0, 0); field.values().len()];
    for document in context.noting(|notes| field.present(notes)) {
        let codes = field.codes(document);
        for (_, &code) in codes.iter().enumerate().filter(|(place, code)| !codes[..*place].contains(code)) {
            let (count, tokens) = &mut sums[code as usize];
            *count += u64::from(counts[document as usize]);
            *tokens += u64::from(view.length(document));
        }
    }
    let groups = field.values().iter().zip(sums).filter(|(_, (_, tokens))| *tokens > 0);
    groups.map(|(value, (count, tokens))| Rate::new(value.to_string(), count, tokens)).collect()
}

/// By day, month or year: the finest of which there are not too many to draw.
pub(super) fn by_period(view: &View, field: &str, counts: &[u32], context: &Context) -> Result<Vec<Rate>> {
    let mut rates = by_value(view, &view.date_field(field)?, counts, context);
    for length in PERIODS {
        let period = |rate: &Rate| rate.label.chars().take(length).collect::<String>();
        let pool = |same: &[Rate]| {
            let sum = |part: fn(&Rate) -> u64| same.iter().map(part).sum();
            Rate::new(period(&same[0]), sum(|rate| rate.count), sum(|rate| rate.tokens))
        };
        rates = rates
            .chunk_by(|a, b| a.label.bytes().take(length).eq(b.label.bytes().take(length)))
            .map(pool)
            .collect();
        if rates.len() <= MOST_PERIODS {
            break;
        }
    }
    Ok(rates)
}

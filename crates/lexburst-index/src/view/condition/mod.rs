//! Conditions on fields, such as `genre=news,reviews` and `year>=1900`.

mod parse;

use std::cmp::Ordering;
use std::fmt;

use lexburst_read::field_name;
use lexburst_read::values::{Kind, Value, ValueError, type_column};
use lexburst_text::normalize;

use super::View;
use super::fields::{PARENT_FIELD, SEGMENT_FIELD, ViewField};
use crate::shard::layout::ID_FIELD;
use crate::wording::suggestions;
use crate::{Error, Field, Matcher, Parts, Progress, Query};

/// Before `~`, this name stands for a document's text.
const TEXT: &str = "text";

/// A test of a document.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(into = "String")]
pub struct Condition {
    typed: String,
    field: String,
    operator: Operator,
    values: Vec<String>,
    /// After `~`, this takes the place of values.
    query: Option<Query>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    AnyOf,
    NoneOf,
    /// The value must stand in one of these two ways to the one given.
    Order([Ordering; 2]),
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.typed)
    }
}

impl From<Condition> for String {
    fn from(condition: Condition) -> Self {
        condition.typed
    }
}

impl Condition {
    /// The parts of an index that testing it reads.
    pub fn parts(&self) -> Parts {
        self.query_of_text().map(Query::parts).unwrap_or_default()
    }

    /// The field that it tests, unless it searches the text.
    pub fn field(&self) -> Option<String> {
        self.query_of_text().is_none().then(|| self.field.clone())
    }

    fn query_of_text(&self) -> Option<&Query> {
        self.query.as_ref().filter(|_| field_name(&self.field) == TEXT)
    }

    pub(super) fn is_about_segments(&self) -> bool {
        match field_name(&self.field).as_str() {
            SEGMENT_FIELD => true,
            ID_FIELD => self.values.iter().any(|value| value.contains('#')),
            _ => self.query_of_text().is_some(),
        }
    }

    /// The field, as the kind of value that the condition compares it with.
    fn typed_field<'a>(&self, view: &'a View) -> Result<ViewField<'a>, Error> {
        // A document's id stands for all its segments.
        let of_parents =
            view.is_segmented() && field_name(&self.field) == ID_FIELD && !self.is_about_segments();
        let field = view.field(if of_parents { PARENT_FIELD } else { &self.field })?;
        let Some(typed) = self.values.first() else { return Ok(field) };
        let typed_kind = type_column(&[typed], None).map_or(Kind::Date, |column| column.kind);
        // A year would otherwise be compared with the number 19870302, or with Unix time.
        let is_coded_date = || {
            let is_long = |value: &Value| matches!(value, Value::Number(number) if number.as_f64() >= 1e4);
            typed.len() == 4
                && ["date", "time", "created"].iter().any(|word| field.name().contains(word))
                && field.values().first().is_some_and(is_long)
        };
        let is_order = matches!(self.operator, Operator::Order(_));
        let kinds: &[Kind] = match (field.kind(), typed_kind) {
            (Kind::Number, Kind::Date) => &[Kind::Date],
            (Kind::Number, Kind::Number) if is_coded_date() => &[Kind::Date],
            // A few odd values keep a field as text, but must not make its order alphabetical.
            (Kind::Text, Kind::Number) if is_order => &[Kind::Number, Kind::Date],
            (Kind::Text, Kind::Date) if is_order || !field.values().contains(&Value::Text(typed.clone())) => {
                &[Kind::Date]
            }
            _ => &[],
        };
        let mut demanded = kinds.iter().map(|&kind| view.stored_field(field.name(), Some(kind)));
        let is_unfit =
            |error: &Error| matches!(error, Error::Value { cause: ValueError::NotOfKind { .. }, .. });
        demanded.find(|typed| !typed.as_ref().is_err_and(is_unfit)).unwrap_or(Ok(field))
    }

    /// For each value of the field, whether it is one that the condition speaks of.
    fn hits(&self, field: &Field) -> Result<Vec<bool>, Error> {
        let orders = match self.operator {
            Operator::Order(orders) => orders,
            _ => [Ordering::Equal; 2],
        };
        let mut hits = vec![false; field.values().len()];
        for typed in &self.values {
            let wanted = field
                .column
                .parse(typed)
                .map_err(|cause| Error::Value { field: self.field.clone(), cause })?;
            let mut found = false;
            for (hit, value) in hits.iter_mut().zip(field.values()) {
                let matches = compare(value, &wanted).is_some_and(|order| orders.contains(&order));
                *hit |= matches;
                found |= matches;
            }
            if !found && !matches!(self.operator, Operator::Order(_)) {
                let near = nearest(field, typed, &wanted);
                return Err(Error::UnknownValue {
                    field: field.name().to_owned(),
                    value: typed.clone(),
                    near,
                });
            }
        }
        Ok(hits)
    }
}

fn compare(value: &Value, wanted: &Value) -> Option<Ordering> {
    match (value, wanted) {
        (Value::Text(value), Value::Text(wanted)) if !(value.is_ascii() && wanted.is_ascii()) => {
            Some(normalize(value).cmp(&normalize(wanted)))
        }
        _ => value.compare(wanted),
    }
}

fn nearest(field: &Field, typed: &str, wanted: &Value) -> String {
    let values = field.values();
    if field.kind() == Kind::Text || values.len() <= 4 {
        return suggestions(typed, values.iter().map(Value::to_string));
    }
    let after = values.partition_point(|value| value < wanted);
    format!(
        "the nearest are {}",
        crate::wording::listed(&values[after.saturating_sub(2)..values.len().min(after + 2)])
    )
}

impl View {
    /// The documents that meet every condition.
    pub fn matching(
        &self,
        conditions: &[Condition],
        progress: &dyn Progress,
        notes: &mut Vec<String>,
    ) -> Result<Vec<u32>, Error> {
        let verdicts = (0..).zip(self.verdicts(conditions, progress, notes)?);
        Ok(verdicts.filter_map(|(document, verdict)| verdict?.then_some(document)).collect())
    }

    /// The view without the documents that fail a condition.
    pub(super) fn restricted(
        mut self,
        conditions: &[Condition],
        progress: &dyn Progress,
        notes: &mut Vec<String>,
    ) -> Result<Self, Error> {
        for condition in conditions {
            self = self.keeping_by(&condition.field, |view| {
                view.matching(std::slice::from_ref(condition), progress, notes)
            })?;
        }
        Ok(self)
    }

    /// For each document, whether it meets every condition; `None` if that turns on a field that it
    /// lacks. Those documents are counted in a note. A missing list is an empty one.
    pub fn verdicts(
        &self,
        conditions: &[Condition],
        progress: &dyn Progress,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Option<bool>>, Error> {
        let mut verdicts = vec![Some(true); self.documents() as usize];
        for condition in conditions {
            progress.step(0)?;
            if let Some(query) = condition.query_of_text() {
                self.judge_text(query, condition.operator == Operator::AnyOf, &mut verdicts, progress)?;
                continue;
            }
            let field = condition.typed_field(self)?;
            let hits = match &condition.query {
                Some(query) => query.in_values(&field, self)?,
                None => condition.hits(&field)?,
            };
            let mut lacking = 0;
            for (document, verdict) in (0..).zip(&mut verdicts).filter(|(_, verdict)| **verdict == Some(true))
            {
                let codes = field.codes(document);
                let meets =
                    codes.iter().any(|&code| hits[code as usize]) != (condition.operator == Operator::NoneOf);
                *verdict = (field.is_list() || !codes.is_empty()).then_some(meets);
                lacking += usize::from(verdict.is_none());
            }
            field.add_notes(lacking, notes);
        }
        Ok(verdicts)
    }

    /// Of the documents that have passed so far, fails those in which having a hit is not as `wanted`.
    fn judge_text(
        &self,
        query: &Query,
        wanted: bool,
        verdicts: &mut [Option<bool>],
        progress: &dyn Progress,
    ) -> Result<(), Error> {
        let open: Vec<u32> = (0..self.documents()).filter(|&n| verdicts[n as usize] == Some(true)).collect();
        let text = self.subset(&open).of_text()?;
        progress.begin("Searching", Some(text.tokens()));
        open.iter().for_each(|&document| verdicts[document as usize] = Some(!wanted));
        for place in Matcher::new(query, &text)?.documents(&text, progress)? {
            verdicts[open[place as usize] as usize] = Some(wanted);
        }
        Ok(())
    }
}

//! Chooses round values to mark along an axis, as many as read comfortably.

use crate::ruler::{Direction, Ruler};
use crate::text::Font;
use crate::{Scale, calendar};

/// No axis has room for more ticks than this.
pub(crate) const MAX_TICKS: usize = 24;
const ROW_NAME_ROOM: f64 = 240.0;

#[derive(Clone)]
pub(crate) struct Tick {
    /// From the panel's left or top edge.
    pub offset: f64,
    pub label: String,
    /// A second line, such as the year under a month.
    pub context: String,
}

impl Tick {
    pub fn width(&self, font: Font) -> f64 {
        font.width(&self.label).max(font.width(&self.context))
    }
}

impl Ruler<'_> {
    /// The ticks, in order of value.
    pub fn ticks(&self) -> Vec<Tick> {
        let (low, high) = self.limits();
        match self.scale {
            Scale::Categories(names) => self.named_ticks(names),
            Scale::Date => self.finest(calendar::schemes(low, high).map(|dates| {
                let tick =
                    |(second, label, context)| Some(Tick { offset: self.offset(second)?, label, context });
                dates.into_iter().filter_map(tick).collect()
            })),
            Scale::Log if high > 10.0 * low => {
                let within_decades = [(&[1, 2, 5][..], 1), (&[1, 3], 1)];
                let decades = [1, 2, 3, 5, 10, 20, 50, 100, 200].map(|stride| (&[1][..], stride));
                let schemes = within_decades.into_iter().filter(|_| high < 2000.0 * low).chain(decades);
                self.finest(
                    schemes.map(|(leads, stride)| self.numbered(&round_numbers(low, high, leads, stride))),
                )
            }
            Scale::Sqrt if high > 10.0 * low => self.root_ticks(low, high),
            _ => {
                let least = if *self.scale == Scale::Whole { 1.0 } else { 0.0 };
                let span = (high - low).max(least);
                let steps = round_numbers((span / MAX_TICKS as f64).max(least), span, &[1, 2, 5], 1);
                self.finest(steps.into_iter().map(|step| self.numbered(&multiples(low, high, step))))
            }
        }
    }

    fn are_apart(&self, a: &Tick, b: &Tick) -> bool {
        let needed = match self.direction {
            Direction::Horizontal => (a.width(Font::SMALL) + b.width(Font::SMALL)) / 2.0 + self.length / 24.0,
            Direction::Vertical => 16.0 + self.length / 18.0,
        };
        (a.offset - b.offset).abs() >= needed
    }

    /// The first scheme whose labels stand well apart.
    fn finest(&self, mut schemes: impl Iterator<Item = Vec<Tick>>) -> Vec<Tick> {
        schemes
            .find(|ticks| ticks.windows(2).all(|pair| self.are_apart(&pair[0], &pair[1])))
            .unwrap_or_default()
    }

    /// Round numbers crowd towards zero, so they are taken from the top for as long as there is room.
    fn root_ticks(&self, low: f64, high: f64) -> Vec<Tick> {
        let mut ticks = self.numbered(if low == 0.0 { &[0.0] } else { &[] });
        for value in round_numbers(low.max(high / 1000.0), high, &[1, 2, 5], 1).into_iter().rev() {
            let mut tick = self.numbered(&[value]);
            tick.retain(|new| ticks.iter().all(|old| self.are_apart(new, old)));
            ticks.splice(usize::from(low == 0.0)..usize::from(low == 0.0), tick);
        }
        ticks
    }

    fn named_ticks(&self, names: &[String]) -> Vec<Tick> {
        let pitch = self.pitch().unwrap_or(self.length);
        let (stride, room) = match self.direction {
            Direction::Vertical => (1.0, ROW_NAME_ROOM),
            Direction::Horizontal => {
                let stride = (36.0 / pitch).ceil();
                (stride, stride * pitch - 6.0)
            }
        };
        let tick = |(i, name): (usize, &String)| {
            let label = Font::BODY.shorten(name, room);
            Some(Tick { offset: self.offset(i as f64)?, label, context: String::new() })
        };
        names.iter().enumerate().step_by(stride as usize).filter_map(tick).collect()
    }

    fn numbered(&self, values: &[f64]) -> Vec<Tick> {
        let plain = values.iter().all(|value| *value == 0.0 || (1e-6..=1e9).contains(&value.abs()));
        let tick = |&value| {
            Some(Tick { offset: self.offset(value)?, label: numeral(value, plain), context: String::new() })
        };
        values.iter().filter_map(tick).collect()
    }
}

/// Each leading digit times every `stride`th power of ten, from `low` to `high`, both positive.
fn round_numbers(low: f64, high: f64, leads: &[u8], stride: i32) -> Vec<f64> {
    let exponent = |value: f64| value.log10().clamp(-310.0, 310.0).floor() as i32;
    (exponent(low)..=exponent(high) + 1)
        .filter(|exponent| exponent % stride == 0)
        .flat_map(|exponent| leads.iter().map(move |&lead| tidy(f64::from(lead) * 10f64.powi(exponent))))
        .filter(|value| (low * (1.0 - 1e-9)..=high * (1.0 + 1e-9)).contains(value))
        .collect()
}

/// The multiples of `step` from `low` to `high`.
pub(crate) fn multiples(low: f64, high: f64, step: f64) -> Vec<f64> {
    let (first, last) = ((low / step - 1e-9).ceil() as i64, (high / step + 1e-9).floor() as i64);
    (first..=last).take(2 * MAX_TICKS).map(|i| tidy(i as f64 * step)).collect()
}

/// Removes the rounding error of binary arithmetic from a number that is short in decimal.
fn tidy(value: f64) -> f64 {
    format!("{value:.13e}").parse().unwrap_or(value)
}

/// A number with its thousands marked if `plain`, and otherwise with an exponent.
fn numeral(value: f64, plain: bool) -> String {
    if !plain && value != 0.0 && value != 1.0 {
        return format!("{value:e}").replace('-', "−");
    }
    let mut text = value.abs().to_string();
    let whole_digits = text.find('.').unwrap_or(text.len());
    for at in (1..whole_digits).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    if value < 0.0 { format!("−{text}") } else { text }
}

/// A count with its thousands marked.
pub(crate) fn count(count: usize) -> String {
    numeral(count as f64, true)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale, low: f64, high: f64) -> String {
        let range = scale.forward(low).unwrap()..=scale.forward(high).unwrap();
        let ruler = Ruler { scale: &scale, direction: Direction::Horizontal, range, length: 500.0 };
        let label = |tick: Tick| format!("{} {}", tick.label, tick.context).trim().to_owned();
        ruler.ticks().into_iter().map(label).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn numbers_are_round_and_readable() {
        assert_eq!(labels(Scale::Linear, 0.0, 0.6), "0|0.1|0.2|0.3|0.4|0.5|0.6");
        assert_eq!(labels(Scale::Linear, -1200.0, 2500.0), "−1,000|−500|0|500|1,000|1,500|2,000|2,500");
        assert_eq!(labels(Scale::Log, 7.0, 1e6), "10|100|1,000|10,000|100,000|1,000,000");
        assert_eq!(labels(Scale::Log, 1e-40, 1.0), "1e−40|1e−35|1e−30|1e−25|1e−20|1e−15|1e−10|1e−5|1");
        assert_eq!(labels(Scale::Whole, -0.45, 1.45), "0|1");
        assert_eq!(labels(Scale::Sqrt, 0.0, 60.0), "0|0.5|2|5|10|20|50");
    }

    #[test]
    fn dates_suit_the_span() {
        let dates = |from: &str, to: &str| {
            let second = |date| format!("{date}Z").parse::<jiff::Timestamp>().unwrap().as_second() as f64;
            labels(Scale::Date, second(from), second(to))
        };
        assert_eq!(dates("1790-01-08T00", "2021-04-28T00"), "1800|1850|1900|1950|2000");
        assert_eq!(dates("1986-10-20T00", "1987-03-05T00"), "Nov 1986|Dec|Jan 1987|Feb|Mar");
        assert_eq!(dates("1987-03-01T00", "1987-03-31T00"), "2 Mar 1987|9 Mar|16 Mar|23 Mar|30 Mar");
        assert_eq!(
            dates("1969-12-31T10", "1970-01-01T13"),
            "12:00 31 Dec 1969|18:00|00:00 1 Jan 1970|06:00|12:00"
        );
    }
}

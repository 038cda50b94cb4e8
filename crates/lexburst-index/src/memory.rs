//! Sizes in bytes, and the budget of memory that work is planned to fit.

use std::fmt;
use std::str::FromStr;

/// A number of bytes, written as `500M`, `1.5GB` or `2GiB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size(pub u64);

const PREFIXES: [&str; 5] = ["", "K", "M", "G", "T"];

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_uppercase();
        let number = text.trim_end_matches(char::is_alphabetic);
        let unit = text[number.len()..].strip_suffix('B').unwrap_or(&text[number.len()..]);
        let (prefix, base) = unit.strip_suffix('I').map_or((unit, 1000f64), |prefix| (prefix, 1024.0));
        let power = PREFIXES.iter().position(|known| *known == prefix);
        let bytes =
            number.trim().parse::<f64>().ok().zip(power).map(|(n, power)| n * base.powi(power as i32));
        // A small number with no unit is far more likely meant as megabytes or gigabytes than as bytes.
        let least = if number.len() == text.len() { 1e6 } else { 1.0 };
        match bytes.filter(|bytes| (least..1e18).contains(bytes)) {
            Some(bytes) => Ok(Self(bytes.round() as u64)),
            None => Err("expected a size with its unit, such as 500M, 2GB or 1.5GiB".into()),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = self.0.checked_ilog(1000).unwrap_or(0).min(PREFIXES.len() as u32 - 1);
        write!(f, "{}{}B", self.0 as f64 / 1000u64.pow(power) as f64, PREFIXES[power as usize])
    }
}

/// How much memory a run may use. It changes how work is divided, and never an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory(pub Size);

impl Default for Memory {
    fn default() -> Self {
        Self(Size(2_000_000_000))
    }
}

impl FromStr for Memory {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse().map(Self)
    }
}

impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Memory {
    /// So many hundredths of the budget, in bytes.
    pub fn percent(self, percent: u64) -> u64 {
        self.0.0 / 100 * percent
    }

    /// What one pass over the text may fill, of the `total` that all would. Beyond a certain number of
    /// passes, the budget is overstepped rather than the run made endless.
    pub fn for_a_pass(self, total: u64) -> u64 {
        const MOST_PASSES: u64 = 128;
        const LEAST_BYTES: u64 = 1 << 20;
        self.percent(50).max(total / MOST_PASSES).max(LEAST_BYTES)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_spellings_are_read_and_doubtful_ones_refused() {
        for (text, bytes) in [
            ("500M", 500_000_000),
            ("1.5 gb", 1_500_000_000),
            ("2GiB", 2 << 30),
            ("64Ki", 1 << 16),
            ("10B", 10),
            ("3000000", 3_000_000),
        ] {
            assert_eq!(text.parse(), Ok(Size(bytes)), "{text}");
            assert_eq!(Size(bytes).to_string().parse(), Ok(Size(bytes)), "{text}");
        }
        for text in ["", "512", "0G", "-1G", "G", "1,5G", "inf", "nanG", "2 gigs", "1e30T", "2é"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }
}

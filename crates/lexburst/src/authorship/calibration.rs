//! What a score is worth, judged by the scores of held-out texts whose authors are known.

use lexburst_stats::authorship::{Conformal, mean_and_sd, spread};
use lexburst_stats::learn::{Scores, Sigmoid, Softmax};

use super::Reading;

/// So many texts settle one temperature well enough.
const MOST_FOR_SOFTMAX: usize = 1_500;

/// With fewer errors than this to learn from, the softmax stands uncorrected.
const FEWEST_ERRORS: usize = 30;

/// Turns scores into probabilities.
#[derive(Clone, Copy)]
pub(crate) struct Odds {
    usual: Length,
    softmax: Softmax,
    /// Of the likeliest author's log odds, which one temperature makes too bold where they are high.
    correction: Option<Sigmoid>,
}

impl Odds {
    fn new(texts: &[&Reading]) -> Self {
        let texts = spread(texts, MOST_FOR_SOFTMAX);
        let usual = Length::usual(&texts);
        let values = texts.iter().flat_map(|text| usual.tempered(text)).collect();
        let truth = Vec::from_iter(texts.iter().filter_map(|text| Some(text.author? as u32)));
        let softmax = Softmax::fit(&Scores { classes: texts[0].scores.len(), values }, &truth);
        let guess = |text: &&Reading| {
            (log_odds(softmax.probabilities(&usual.tempered(text))[text.leaders[0]]), text.is_right())
        };
        let guesses = Vec::from_iter(texts.iter().map(guess));
        let errors = guesses.iter().filter(|(_, is_right)| !is_right).count();
        let correction = (errors >= FEWEST_ERRORS).then(|| Sigmoid::fit(&guesses));
        Self { usual, softmax, correction: correction.filter(|curve| curve.slope > 0.0) }
    }

    /// The chance of each author, if the text is by one of them.
    pub fn probabilities(self, text: &Reading) -> Vec<f64> {
        let (mut chances, leader) = (self.softmax.probabilities(&self.usual.tempered(text)), text.leaders[0]);
        if let Some(correction) = self.correction {
            let corrected = correction.probability(log_odds(chances[leader]));
            let scale = (1.0 - corrected) / (1.0 - chances[leader]).max(1e-12);
            chances.iter_mut().for_each(|chance| *chance *= scale);
            chances[leader] = corrected;
        }
        chances
    }
}

fn log_odds(chance: f64) -> f32 {
    (chance / (1.0 - chance).max(1e-12)).ln() as f32
}

/// The usual number of words in a held-out piece.
#[derive(Clone, Copy)]
struct Length(f64);

impl Length {
    fn of(text: &Reading) -> f64 {
        f64::from(text.words) / text.pieces as f64
    }

    fn usual(texts: &[&Reading]) -> Self {
        let mut lengths = Vec::from_iter(texts.iter().map(|text| Self::of(text)));
        lengths.sort_unstable_by(f64::total_cmp);
        Self(lengths.get(lengths.len() / 2).copied().unwrap_or(1.0))
    }

    /// The share of the usual signal that a text is long enough to hold.
    fn strength(self, text: &Reading) -> f64 {
        (Self::of(text) / self.0).sqrt().min(1.0)
    }

    fn tempered(self, text: &Reading) -> Vec<f32> {
        text.scores.iter().map(|score| score * self.strength(text) as f32).collect()
    }
}

/// Makes up for a short text's weaker signal, so that it is not doubted for being short.
struct Shortness {
    usual: Length,
    /// How far an author's own texts score above others.
    signal: f64,
}

impl Shortness {
    fn new(texts: &[&Reading], signal: f64) -> Self {
        Self { usual: Length::usual(texts), signal: signal.max(0.0) }
    }

    fn allowance(&self, text: &Reading) -> f64 {
        self.signal * (1.0 - self.usual.strength(text))
    }
}

fn mean(values: impl Iterator<Item = f64> + Clone) -> f64 {
    mean_and_sd(values).0
}

/// Gives the authors' probabilities, and tests whether even the likeliest fits.
pub(crate) struct Attributor {
    /// `None` if too few texts could be held out.
    pub odds: Option<Odds>,
    fit: Fit,
    genuine: Conformal,
}

/// How well a text fits its likeliest author: a weighted sum of the score and the likeness.
struct Fit {
    weights: [f64; 2],
    shortness: Shortness,
}

/// The score and the likeness of a text's likeliest author (0) or of the next (1).
fn measures(text: &Reading, rank: usize) -> [f64; 2] {
    [text.scores[text.leaders[rank]], text.likeness[rank]].map(f64::from)
}

impl Fit {
    fn new(texts: &[&Reading]) -> Self {
        let lead =
            |n: usize| mean(texts.iter().map(|text| measures(text, 0)[n] - measures(text, 1)[n])).max(0.0);
        // Fisher's weights, had the two been independent.
        let weights = [0, 1].map(|n| {
            lead(n) / mean_and_sd(texts.iter().map(|text| measures(text, 0)[n])).1.powi(2).max(1e-12)
        });
        Self { weights, shortness: Shortness::new(texts, weights[0] * lead(0) + weights[1] * lead(1)) }
    }

    fn of(&self, text: &Reading) -> f64 {
        let [score, likeness] = measures(text, 0);
        self.weights[0] * score + self.weights[1] * likeness + self.shortness.allowance(text)
    }
}

impl Attributor {
    pub fn new(held_out: &[Reading]) -> Self {
        let texts = Vec::from_iter(held_out);
        let odds = (texts.len() > 1).then(|| Odds::new(&texts));
        let fit = Fit::new(&texts);
        Self { odds, genuine: Conformal::new(texts.iter().map(|text| fit.of(text))), fit }
    }

    /// The chance that a text by one of the authors fits its likeliest no better.
    pub fn p_value(&self, text: &Reading) -> Option<f64> {
        self.genuine.p_value(self.fit.of(text))
    }
}

/// Tests claims of authorship.
pub(crate) struct Verifier {
    renormalised: bool,
    shortness: Shortness,
    /// How much higher genuine texts score where their author has e times the known words.
    slope: f64,
    genuine: Conformal,
}

/// The logarithm of each author's known words, less its mean.
fn amounts(text: &Reading) -> impl Fn(usize) -> f64 {
    let logarithm = |author: usize| (text.known_words[author] as f64).ln();
    let usual = mean(text.candidates().map(logarithm));
    move |author| logarithm(author) - usual
}

impl Verifier {
    /// From texts that are taken to be by the authors that they name.
    pub fn new<'a>(held_out: impl IntoIterator<Item = &'a Reading>, renormalised: bool) -> Self {
        let (texts, authors): (Vec<_>, Vec<_>) =
            held_out.into_iter().filter_map(|text| Some((text, text.known_author()?))).unzip();
        let of_text = |(text, &author): (&&Reading, &usize)| {
            let claims = text.claims(renormalised);
            let others =
                mean(text.candidates().filter(|&other| other != author).map(|other| claims[other].into()));
            [claims[author].into(), others, amounts(text)(author)]
        };
        let points = Vec::from_iter(texts.iter().zip(&authors).map(of_text));
        let [own, others, amount] = [0, 1, 2].map(|n| mean(points.iter().map(|point| point[n])));
        let shortness = Shortness::new(&texts, own - others);
        let scores = Vec::from_iter(
            texts.iter().zip(&points).map(|(text, point)| point[0] + shortness.allowance(text)),
        );
        // Least squares, held back where the authors have much the same amount, or the texts are few.
        let covariance: f64 =
            scores.iter().zip(&points).map(|(score, point)| score * (point[2] - amount)).sum();
        let variance: f64 = points.iter().map(|point| (point[2] - amount).powi(2) + 0.05).sum();
        let slope = (covariance / (variance + 1.0)).max(0.0);
        let genuine =
            Conformal::new(scores.iter().zip(&points).map(|(score, point)| score - slope * point[2]));
        Self { renormalised, shortness, slope, genuine }
    }

    /// For any author whom the model knows, the chance that a text of theirs scores no higher. A text that
    /// `is_held_out` is one of those that the verifier was made from.
    pub fn p_values(&self, text: &Reading, is_held_out: bool) -> impl Fn(usize) -> Option<f64> {
        let (claims, amounts) = (text.claims(self.renormalised), amounts(text));
        move |author| {
            let score =
                f64::from(claims[author]) + self.shortness.allowance(text) - self.slope * amounts(author);
            match is_held_out && text.author == Some(author) {
                true => self.genuine.own_p_value(score),
                false => self.genuine.p_value(score),
            }
        }
    }
}

//! Which of some known authors wrote a text, if any did.

mod figure;

use lexburst_index::View;
use lexburst_index::wording::counted;
use lexburst_stats::learn::calibration_error;
use serde::Serialize;

use crate::authorship::{Attributor, Clue, Doubts, Evaluation, Odds, Reading, Study};
use crate::options::{Authorship, Show, ViewOptions};
use crate::{About, Analysis, Context, Error, Needs, Outcome, Result, Table};

/// From this probability, an attribution is called likely.
const LIKELY: f64 = 0.9;

/// The options of `attribute`.
#[derive(clap::Args, Clone, Debug, Serialize)]
pub struct Attribute {
    /// The known texts and the method.
    #[command(flatten)]
    #[serde(flatten)]
    pub authorship: Authorship,

    /// List the features that speak most for each text's likeliest author against the runner-up
    #[arg(long, conflicts_with_all = ["evaluate", "alpha", "min_length"])]
    pub explain: bool,

    /// With --explain, list N features for each text [default: 10]
    #[arg(long, value_name = "N", requires = "explain", conflicts_with_all = ["evaluate", "alpha", "min_length"])]
    pub top: Option<usize>,

    /// Which fields are added.
    #[command(flatten)]
    #[serde(flatten)]
    pub show: Show,
}

/// What held-out texts make of a reading. Where there were too few, that is nothing.
#[derive(Clone, Copy)]
struct Answer {
    odds: Option<Odds>,
    probability: Option<f64>,
    p_value: Option<f64>,
}

impl Answer {
    fn new(attributor: &Attributor, text: &Reading) -> Self {
        let odds = attributor.odds;
        let probability = odds.map(|odds| odds.probabilities(text)[text.leaders[0]]);
        Self { odds, probability, p_value: attributor.p_value(text) }
    }

    fn verdict(&self, text: &Reading, study: &Study) -> &'static str {
        match self.probability.zip(self.p_value) {
            _ if !study.is_long_enough(text) => TOO_LITTLE_TEXT,
            None => "unchecked",
            Some((_, p_value)) if p_value <= study.options.alpha => NONE_OF_THESE,
            Some((probability, _)) if probability >= LIKELY => "likely",
            Some(_) => "uncertain",
        }
    }
}

const NONE_OF_THESE: &str = "none_of_these";
const TOO_LITTLE_TEXT: &str = "too_little_text";

impl Analysis for Attribute {
    const ABOUT: About = About {
        name: "attribute",
        summary: "Say which of some known authors wrote a text, or that none did",
        details: "Learns each author's style from the documents that meet --train and judges the others; \
            without --train, it judges those that name no author. It works in any language. Probabilities and \
            verdicts come from holding out known texts, so give each author at least two, and name with --unit \
            any field, such as the book, that ties texts together. With --segment, the figure follows the \
            authorship along each text. To check the name that a text already bears, use `verify`.",
        example: "papers.jsonl --label author --train author=hamilton,madison,jay",
        columns: &[
            ("doc", "The text in question"),
            ("predicted", "The likeliest of the known authors"),
            ("probability", "The chance that it is theirs, if it is by any of the known authors"),
            ("runner_up", "The next likeliest"),
            (
                "verdict",
                "`likely` from a probability of 0.9, else `uncertain`; `none_of_these` where p_value is at most \
                --alpha; `too_little_text`; or `unchecked`, where no known texts could be held out",
            ),
            ("p_value", "The chance that a text by one of the known authors fits its likeliest so badly"),
            (
                "feature",
                "With --explain: what was counted. * stands for a less common word, _ for a word's edge",
            ),
            ("kind", "What kind of feature that is"),
            ("weight", "Its part in the lead of `predicted` over `runner_up`, in per cent"),
            ("rate", "Its uses in a thousand words of the text"),
            ("predicted_rate", "The same in the known texts of `predicted`"),
            ("runner_up_rate", "And in those of `runner_up`"),
            ("example", "A use of it in the text or, if that has none, in a known text"),
            ("example_doc", "The document that the example is from"),
            (
                "measure",
                "With --evaluate: accuracy, two_way_accuracy, far, frr, eer, far_at_zero_frr and so on",
            ),
            ("value", "The measure's value"),
        ],
        minor_columns: &["example_doc", "weight", "kind"],
        figure: Some(
            "each text's probability, or the authors along a text with --segment, or the ROC curve with --evaluate",
        ),
    };

    fn adjust(&self, view: &mut ViewOptions, _: &Context) -> Result<()> {
        Authorship::check_view(view)
    }

    fn needs(&self, _: &Context) -> Result<Needs<'_>> {
        if self.authorship.renormalise.is_some() && !self.authorship.evaluate {
            return Err(Error::Usage(
                "--renormalise changes no attribution; it needs --evaluate, or `verify`".into(),
            ));
        }
        self.authorship.needs(&self.show)
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let (fields, labels) = (self.show.fields(view)?, view.labels()?);
        let study = &Study::new(view, &self.authorship, context)?;
        if self.authorship.evaluate && self.authorship.train.is_empty() {
            return cross_validate(study);
        }
        if self.explain {
            study.check_explicable()?;
        }
        let learner = study.learn()?;
        let read = || {
            let fitted = learner.fit();
            study.read_rest(&fitted).map(|texts| (fitted, texts))
        };
        let (read, held_out) = rayon::join(read, || learner.hold_out());
        let ((fitted, texts), held_out) = (read?, held_out?);
        let answers = held_out.judge(&texts, Attributor::new, Answer::new);
        note_accuracy(&held_out.readings(usize::MAX), context);
        if self.authorship.evaluate {
            let doubts =
                learner.test_claims(&texts, |verifier, text| Doubts::of(study, verifier, text, false))?;
            return evaluate(study, study.rest.len(), &texts, &answers, &doubts);
        }
        let figure = context.figure(|| figure::draw(study, &texts, &answers))?;
        if self.explain {
            let clues = fitted.clues(&texts, self.top.unwrap_or(10))?;
            let leader = |clue: &Clue, rank: usize| Some(study.name(texts[clue.text].leaders[rank]));
            let table = Table::of(&clues)
                .text("doc", |clue| Some(labels(texts[clue.text].document)))
                .text("predicted", |clue| leader(clue, 0))
                .text("runner_up", |clue| leader(clue, 1))
                .text("feature", |clue| Some(&clue.feature))
                .text("kind", |clue| Some(clue.kind))
                .real("weight", |clue| f64::from(clue.weight))
                .real("rate", |clue| clue.rates[0])
                .real("predicted_rate", |clue| clue.rates[1])
                .real("runner_up_rate", |clue| clue.rates[2])
                .text("example", |clue| Some(&clue.example))
                .text("example_doc", |clue| Some(labels(clue.example_document)))
                .shown(&fields, |clue| texts[clue.text].document);
            let caption =
                "What speaks most for `predicted` against `runner_up`. Rates are uses in a thousand words.";
            return Ok(Outcome::new(table.finish(), caption, figure));
        }
        let rows = Reading::beside(&study.rest, &texts, answers);
        let table = Table::of(&rows)
            .text("doc", |row| Some(labels(row.0)))
            .text("predicted", |row| Some(study.name(row.1?.0.leaders[0])))
            .real("probability", |row| row.1?.1.probability)
            .text("runner_up", |row| Some(study.name(row.1?.0.leaders[1])))
            .text("verdict", |row| {
                Some(row.1.map_or(TOO_LITTLE_TEXT, |(text, answer)| answer.verdict(text, study)))
            })
            .real("p_value", |row| row.1?.1.p_value)
            .shown(&fields, |row| row.0);
        let caption = "`probability` supposes that a known author wrote the text; a small `p_value` says that none did.";
        Ok(Outcome::new(table.finish(), caption, figure))
    }
}

fn note_accuracy(held_out: &[Reading], context: &Context) {
    let right = held_out.iter().filter(|text| text.is_right()).count();
    context.note(match held_out.len() {
        0 | 1 => "too few known texts could be held out, so the answers have no probability and no check; \
            give each author at least two separate texts"
            .to_owned(),
        all => format!(
            "cross-validated accuracy on the known texts: {:.1} % ({right} of {})",
            100.0 * right as f64 / all as f64,
            counted(all, "text")
        ),
    });
}

fn cross_validate(study: &Study) -> Result<Outcome> {
    let judged = study.leave_out(|learner, documents| {
        let texts = learner.fit().read(documents)?;
        let answers = learner.hold_out()?.judge(&texts, Attributor::new, Answer::new);
        Ok(texts.into_iter().zip(answers).collect())
    })?;
    let (texts, answers): (Vec<_>, Vec<_>) = judged.into_iter().unzip();
    evaluate(study, study.known.len(), &texts, &answers, &Doubts::among(study, &texts))
}

fn evaluate(
    study: &Study,
    documents: usize,
    texts: &[Reading],
    answers: &[Answer],
    doubts: &[Doubts],
) -> Result<Outcome> {
    let labelled =
        || texts.iter().zip(answers).filter(|(text, _)| study.labels.class(text.document).is_some());
    let by = |is_known: bool| labelled().filter(move |(text, _)| text.known_author().is_some() == is_known);
    let none = |is_known: bool| {
        let none = by(is_known).filter(|(text, answer)| answer.verdict(text, study) == NONE_OF_THESE);
        none.count() as f64 / by(is_known).count() as f64
    };
    let claims = by(true).filter_map(|(text, answer)| Some((answer.probability?, text.is_right())));
    let more = [
        ("calibration_error", calibration_error(claims)),
        ("none_when_present", none(true)),
        ("none_when_absent", none(false)),
    ];
    Evaluation::new(study, documents, texts, doubts)?.outcome(&more, study)
}

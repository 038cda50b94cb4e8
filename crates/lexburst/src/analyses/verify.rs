//! Whether texts are in the style of the authors that they name.

use lexburst_index::View;
use lexburst_index::wording::counted;
use lexburst_plot::{Axis, Colour, Figure, Layer, Panel};
use lexburst_stats::fdr::q_values;
use rayon::prelude::*;
use serde::Serialize;

use crate::authorship::{Doubts, Evaluation, Reading, Study, Verifier};
use crate::options::{Authorship, Show, ViewOptions};
use crate::{About, Analysis, Context, Error, Needs, Outcome, Result, Table};

const MOST_AUTHORS_DRAWN: usize = 50;
/// A test that catches a smaller share of false names than this is called weak.
const WEAK_BELOW: f64 = 0.5;

/// The options of `verify`.
#[derive(clap::Args, Clone, Debug, Serialize)]
pub struct Verify {
    /// The known texts and the method.
    #[command(flatten)]
    #[serde(flatten)]
    pub authorship: Authorship,

    /// Which fields are added.
    #[command(flatten)]
    #[serde(flatten)]
    pub show: Show,
}

/// A reading with the p-value of its claim.
type Tested<'a> = (&'a Reading, Option<f64>);

/// A text against the author that it names.
struct Claim {
    document: u32,
    author: Option<usize>,
    nearest: Option<usize>,
    score: Option<f64>,
    p_value: Option<f64>,
    q_value: f64,
    is_unusual: bool,
}

impl Analysis for Verify {
    const ABOUT: About = About {
        name: "verify",
        summary: "Check that texts are in the style of the authors that they name",
        details: "Without --train, each text is left out in turn and set against its author's other texts and \
            everyone else's, so one command checks a class's essays. With --train, the documents that meet it \
            are trusted and the others are checked. An `unusual` text is a reason to look, not proof: the share \
            --alpha of honest texts is called so, and a change of genre has the same effect. To ask who did \
            write a text, use `attribute`.",
        example: "essays/ --label folder",
        columns: &[
            ("doc", "The text"),
            ("author", "The author that it names"),
            ("score", "How like that author's its style is; the higher, the more so"),
            ("p_value", "The chance that a genuine text scores so low"),
            ("q_value", "The share of honest texts to expect among those with so low a p_value"),
            ("nearest", "The author whose style it is most like"),
            (
                "verdict",
                "`unusual` where p_value is at most --alpha, else `consistent`; `too_little_text` where the text, \
                or all else by its author, is under --min-length",
            ),
            (
                "measure",
                "With --evaluate: accuracy, two_way_accuracy, far, frr, eer, far_at_zero_frr and so on",
            ),
            ("value", "The measure's value"),
        ],
        minor_columns: &["score"],
        figure: Some("each author's texts by score, or the ROC curve with --evaluate"),
    };

    fn adjust(&self, view: &mut ViewOptions, _: &Context) -> Result<()> {
        Authorship::check_view(view)
    }

    fn needs(&self, _: &Context) -> Result<Needs<'_>> {
        if self.authorship.evaluate && self.authorship.min_length != Authorship::USUAL_MIN_LENGTH {
            return Err(Error::Usage("--evaluate scores every text, so --min-length has no effect".into()));
        }
        self.authorship.needs(&self.show)
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let (fields, labels) = (self.show.fields(view)?, view.labels()?);
        let study = &Study::new(view, &self.authorship, context)?;
        let (documents, texts, tests) =
            if self.authorship.train.is_empty() { leave_each_out(study)? } else { trust_known(study)? };
        let (p_values, doubts): (Vec<_>, Vec<_>) = tests.into_iter().unzip();
        if self.authorship.evaluate {
            return Evaluation::new(study, documents.len(), &texts, &doubts)?.outcome(&[], study);
        }
        let rows = Reading::beside(&documents, &texts, p_values);
        let q_values = q_values(&Vec::from_iter(
            rows.iter().map(|row| row.1.and_then(|read| read.1).unwrap_or(f64::NAN)),
        ));
        let claim = |((document, read), q_value): ((u32, Option<Tested>), f64)| {
            let (text, p_value) = (read.map(|read| read.0), read.and_then(|read| read.1));
            Claim {
                document,
                author: study.author(document),
                nearest: text.map(|text| text.leaders[0]),
                score: text
                    .and_then(|text| Some(text.claims(study.renormalises())[text.known_author()?].into())),
                p_value,
                q_value,
                is_unusual: p_value.is_some_and(|p_value| p_value <= self.authorship.alpha),
            }
        };
        let claims: Vec<_> = rows.into_par_iter().zip(q_values).map(claim).collect();
        note_error_rates(study, &claims, &doubts);
        let table = Table::of(&claims)
            .text("doc", |claim| Some(labels(claim.document)))
            .text("author", |claim| Some(&study.labels.names[study.labels.class(claim.document)? as usize]))
            .real("score", |claim| claim.score)
            .real("p_value", |claim| claim.p_value)
            .real("q_value", |claim| claim.q_value)
            .text("nearest", |claim| Some(study.name(claim.nearest?)))
            .text("verdict", |claim| match claim.p_value {
                None => Some("too_little_text"),
                Some(_) => Some(if claim.is_unusual { "unusual" } else { "consistent" }),
            })
            .shown(&fields, |claim| claim.document);
        let caption = "A small `p_value` says that few genuine texts are so unlike their author's others. It is not proof.";
        Ok(Outcome::new(table.finish(), caption, context.figure(|| Ok(draw(study, &claims, &labels)))?))
    }
}

/// The documents to check, the readings of those that could be read, and the test of each reading.
type Checked = (Vec<u32>, Vec<Reading>, Vec<(Option<f64>, Doubts)>);

fn test(study: &Study, verifier: &Verifier, text: &Reading, is_held_out: bool) -> (Option<f64>, Doubts) {
    let has_enough = |&author: &usize| {
        study.is_long_enough(text) && text.known_words[author] >= study.options.min_length.into()
    };
    let p_value = text.known_author().filter(has_enough).and_then(verifier.p_values(text, is_held_out));
    (p_value, Doubts::of(study, verifier, text, is_held_out))
}

fn leave_each_out(study: &Study) -> Result<Checked> {
    let own =
        Vec::from_iter((0..study.view.documents()).filter(|&document| study.view.corpus(document) == 0));
    let documents = study.labels.labelled(&own, "checked", study.context);
    let mut texts = study.leave_out(|learner, documents| learner.fit().read(documents))?;
    texts.sort_by_key(|text| text.document);
    let verifier = Verifier::new(&texts, study.renormalises());
    let tests = texts.par_iter().map(|text| test(study, &verifier, text, true)).collect();
    Ok((documents, texts, tests))
}

fn trust_known(study: &Study) -> Result<Checked> {
    let documents = study.labels.labelled(&study.rest, "checked", study.context);
    let learner = study.learn()?;
    let texts = study.read_rest(&learner.fit())?;
    let tests = learner.test_claims(&texts, |verifier, text| test(study, verifier, text, false))?;
    Ok((documents, texts, tests))
}

fn note_error_rates(study: &Study, claims: &[Claim], doubts: &[Doubts]) {
    let (tested, alpha) =
        (claims.iter().filter(|claim| claim.p_value.is_some()).count(), study.options.alpha);
    let unusual = claims.iter().filter(|claim| claim.is_unusual).count();
    if tested == 0 {
        return study.context.note(match study.options.train.is_empty() {
            true => "no text could be checked: each must reach --min-length, and its author needs other known texts",
            false => "no text could be checked: each must reach --min-length, and the error rate needs authors with \
                two known texts; without --train, all the texts are checked against one another",
        });
    }
    study.context.note(format!(
        "unusual at level {alpha}: {unusual} of {}; were all honest, chance would flag about {:.1}",
        counted(tested, "text"),
        alpha * tested as f64
    ));
    let [_, caught] = Doubts::shares(doubts);
    if caught.is_finite() {
        let warning = if caught < WEAK_BELOW { ", so `consistent` proves little here" } else { "" };
        study.context.note(format!(
            "under another known author's name, {:.0} % of these texts would be flagged{warning}",
            100.0 * caught
        ));
    }
    if study.options.train.is_empty() {
        study.context.note(
            "the texts are ranked among themselves, so an honest class has its share flagged too, and many \
            false names would hide one another; --train names texts to trust",
        );
    }
}

fn draw(study: &Study, claims: &[Claim], labels: &impl Fn(u32) -> String) -> Figure {
    let mut drawn =
        Vec::from_iter(claims.iter().filter_map(|claim| Some((claim, claim.author?, claim.score?))));
    drawn.sort_by(|a, b| a.0.p_value.unwrap_or(1.0).total_cmp(&b.0.p_value.unwrap_or(1.0)));
    let mut authors = Vec::new();
    for (_, author, _) in &drawn {
        if authors.len() < MOST_AUTHORS_DRAWN && !authors.contains(author) {
            authors.push(*author);
        }
    }
    let row = |author| authors.iter().position(|&other| other == author).map(|row| row as f64);
    let dots = |is_unusual: bool| {
        let own = drawn.iter().filter(move |(claim, ..)| claim.is_unusual == is_unusual);
        own.filter_map(|&(claim, author, score)| Some((score, row(author)?, claim.document)))
    };
    let panel =
        Panel::new(Axis::linear("Score"), Axis::categories(authors.iter().map(|&author| study.name(author))))
            .layer(Layer::points(dots(false).map(|(x, y, _)| (x, y))).colour(Colour::Blue))
            .layer(Layer::markers(dots(true).map(|(x, y, _)| (x, y))).colour(Colour::Red))
            .layer(Layer::labels(dots(true).take(12).map(|(x, y, document)| (x, y, labels(document)))));
    Figure::new("How like its author each text is")
        .subtitle("Red diamonds are unusual. The authors with the most unusual texts come first")
        .panel(panel)
}

//! The whole posterior of the gap model, for named terms.

mod figure;
mod terms;

use lexburst_index::View;
use lexburst_index::wording::{listed, thousands};
use lexburst_stats::diagnostics::{Diagnostics, Summary};
use lexburst_stats::gap::{Prior, Sampler, Sampling};
use rayon::prelude::*;
use serde::Serialize;
use terms::Term;

use crate::options::{Grouped, Grouping};
use crate::{About, Analysis, Context, Error, Needs, Outcome, Result, Table};

/// In the order of [`lexburst_stats::gap::Draws`].
const PARAMETERS: [&str; 4] = ["p", "rate_between", "rate_within", "burstiness"];
/// The limits that Vehtari and others advise.
const GREATEST_RHAT: f64 = 1.01;
const LEAST_ESS: f64 = 400.0;
/// A term's draws are all in memory at once.
const MOST_DRAWS: u64 = 10_000_000;

/// The options of `posterior`.
#[derive(clap::Args, Clone, Debug, Serialize)]
pub struct Posterior {
    /// The word or phrase to study; may be repeated
    #[arg(long, value_name = "TERM", required = true)]
    pub term: Vec<String>,

    /// Which table to give
    #[arg(long, value_name = "NAME", default_value = "summary")]
    pub table: PosteriorTable,

    /// The prior of the rate within a burst
    #[arg(long, value_name = "NAME", default_value = "log-uniform")]
    pub prior: Prior,

    /// How to draw from the posterior
    #[arg(long, value_name = "NAME", default_value = "independence")]
    pub sampler: Sampler,

    /// Run N chains, each from a start of its own
    #[arg(long, value_name = "N", default_value = "4", value_parser = clap::value_parser!(u32).range(1..=100))]
    pub chains: u32,

    /// Keep N draws from each chain
    #[arg(long, value_name = "N", default_value = "6000", value_parser = clap::value_parser!(u32).range(10..))]
    pub draws: u32,

    /// Discard N draws at the start of each chain
    #[arg(long, value_name = "N", default_value = "1000", value_parser = clap::value_parser!(u32).range(..=MOST_DRAWS as i64))]
    pub burn_in: u32,

    /// Whether each group is sampled.
    #[command(flatten)]
    #[serde(flatten)]
    pub grouping: Grouping,
}

/// The tables of `posterior`.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PosteriorTable {
    /// One row for each term and parameter
    Summary,
    /// One row for each draw, to save with -o and study elsewhere
    Draws,
}

impl Analysis for Posterior {
    const ABOUT: About = About {
        name: "posterior",
        summary: "Show all that the gap model knows of a word, and how surely",
        details: "Draws many plausible values of the gap model's parameters for each term, and sums them up. \
            p is the chance that the next use is not part of the same burst. rate_between and rate_within \
            are uses per token, between bursts and within one. With --by, each group is fitted alone. \
            To compare many words, use burstiness.",
        example: "speeches.csv --term war --plot war.svg",
        columns: &[
            ("term", "The word or phrase"),
            ("parameter", "p, rate_between, rate_within or burstiness"),
            ("mean", "The posterior mean"),
            ("sd", "The posterior standard deviation"),
            ("q025", "The lower end of the 95 % credible interval"),
            ("median", "The posterior median"),
            ("q975", "The upper end of that interval"),
            ("mcse", "The standard error of the mean that comes from sampling; more draws lessen it"),
            ("ess", "How many independent draws these are worth; should be 400 or more"),
            ("rhat", "How far the chains disagree; should be 1.01 or less"),
            ("chain", "With --table draws: the chain, from 1"),
            ("draw", "With --table draws: the place in the chain after burn-in, from 1"),
            ("p", "With --table draws: the chance that a gap runs between bursts"),
            ("rate_between", "With --table draws: uses per token between bursts"),
            ("rate_within", "With --table draws: uses per token within a burst"),
            ("burstiness", "With --table draws: as in the command burstiness"),
        ],
        minor_columns: &["mcse", "median", "sd"],
        figure: Some(
            "each parameter's history, running quantiles, density and autocorrelation, and the observed gaps \
            against the model",
        ),
    };

    fn needs(&self, _: &Context) -> Result<Needs<'_>> {
        if u64::from(self.chains) * u64::from(self.draws) > MOST_DRAWS {
            return Err(Error::Usage(format!(
                "--chains times --draws may be at most {}",
                thousands(MOST_DRAWS)
            )));
        }
        let refuses_units = Some("the gap model works within documents; --by fits each group alone");
        Ok(Needs { positions: true, named: &self.term, refuses_units, ..Needs::default() })
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let [chains, draws, burn_in] = [self.chains, self.draws, self.burn_in].map(|number| number as usize);
        let sampling = Sampling { sampler: self.sampler, prior: self.prior, chains, draws, burn_in };
        let mut groups = terms::gather(view, self.grouping.views(view, context)?, context)?;
        let mut found: Vec<&mut Term> = groups
            .groups
            .iter_mut()
            .flat_map(|(_, terms)| terms)
            .filter(|term| !term.gaps.is_empty())
            .collect();
        context.progress.begin("Sampling", Some((found.len() * chains * (burn_in + draws)) as u64));
        let diagnostics = Diagnostics::new(chains, draws);
        found.par_iter_mut().enumerate().try_for_each(|(index, term)| {
            let is_drawn = context.wants_figure && index < figure::MOST_TERMS;
            term.sample(&sampling, &diagnostics, is_drawn || self.table == PosteriorTable::Draws, context)
        })?;
        let figure = context.figure(|| Ok(figure::draw(&found, draws)))?;
        self.add_notes(&groups, context);
        Ok(match self.table {
            PosteriorTable::Summary => {
                let caption =
                    "A parameter lies from q025 to q975 with 95 % probability. Rates are uses per token.";
                Outcome::new(summary_table(&groups)?, caption, figure)
            }
            PosteriorTable::Draws => {
                let caption = "Each row is one plausible set of values. Rates are uses per token.";
                Outcome::new(draws_table(&groups, draws)?, caption, figure)
            }
        })
    }
}

impl Posterior {
    fn add_notes(&self, groups: &Grouped<Vec<Term>>, context: &Context) {
        let those = |is_one: &dyn Fn(&Term) -> bool| {
            let labels =
                Vec::from_iter(groups.iter().flatten().filter(|term| is_one(term)).map(|term| &term.label));
            (!labels.is_empty()).then(|| listed(&labels))
        };
        if let Some(absent) = those(&|term| term.gaps.is_empty()) {
            context.note(format!("found no use of {absent}"));
        }
        let is_sound = |summary: &Summary| summary.rhat <= GREATEST_RHAT && summary.ess >= LEAST_ESS;
        if let Some(poor) = those(&|term| !term.summaries.iter().flatten().all(is_sound)) {
            let or_else = if self.sampler == Sampler::Gibbs {
                " and --burn-in, or leave out --sampler gibbs"
            } else {
                ""
            };
            context.note(format!(
                "the draws for {poor} cannot be trusted yet, as rhat is over {GREATEST_RHAT} or ess is under \
                {LEAST_ESS}; raise --draws{or_else}"
            ));
        }
        if self.sampler == Sampler::Gibbs
            && let Some(astray) = those(&|term| term.is_astray(self.prior))
        {
            context.note(format!(
                "the draws for {astray} have missed a part of the posterior, as their means are not those \
                that `burstiness` finds; leave out --sampler gibbs"
            ));
        }
    }
}

/// `count` rows for each term, as the term and a number from 0.
fn rows<'a>(
    groups: &'a Grouped<Vec<Term>>,
    count: impl Fn(&Term) -> usize + Sync,
) -> Result<Grouped<Vec<(&'a Term, usize)>>> {
    let of_term = |term: &'a Term| (0..count(term)).map(move |index| (term, index));
    groups.each_ref().map(|terms| Ok(terms.iter().flat_map(of_term).collect()))
}

fn summary_table(groups: &Grouped<Vec<Term>>) -> Result<Table> {
    let known = |value: fn(Summary) -> f64| {
        move |&(term, parameter): &(&Term, usize)| term.summaries.map(|all| value(all[parameter]))
    };
    let rows = rows(groups, |_| PARAMETERS.len())?;
    let table = rows
        .table(None)
        .text("term", |(term, _)| Some(&term.name))
        .text("parameter", |&(_, parameter)| Some(PARAMETERS[parameter]))
        .real("mean", known(|summary| summary.mean))
        .real("sd", known(|summary| summary.sd))
        .real("q025", known(|summary| summary.quantiles[0]))
        .real("median", known(|summary| summary.quantiles[1]))
        .real("q975", known(|summary| summary.quantiles[2]))
        .real("mcse", known(|summary| summary.mcse))
        .whole("ess", |row| known(|summary| summary.ess)(row).map(|ess| ess as u64))
        .real("rhat", known(|summary| summary.rhat));
    Ok(table.finish())
}

fn draws_table(groups: &Grouped<Vec<Term>>, length: usize) -> Result<Table> {
    let rows = rows(groups, |term| term.draws[0].len())?;
    let mut table = rows
        .table(None)
        .text("term", |(term, _)| Some(&term.name))
        .whole("chain", |(_, draw)| (draw / length + 1) as u64)
        .whole("draw", |(_, draw)| (draw % length + 1) as u64);
    for (parameter, name) in PARAMETERS.into_iter().enumerate() {
        table = table.real(name, |&(term, draw)| term.draws[parameter][draw]);
    }
    Ok(table.finish())
}

use clap::ValueEnum;
use rand::RngExt;

use super::*;
use crate::lanes::LANES;
use crate::random::stream;

fn all() -> &'static [Model] {
    Model::value_variants()
}

fn table(lengths: &[u64], terms: &[Vec<u32>]) -> UnitCounts {
    let mut counts = UnitCounts::new(lengths.to_vec());
    terms.iter().for_each(|term| counts.push_term((0..).zip(term.iter().copied())));
    counts
}

/// From 20 tokens to 3,000.
fn varied_lengths(units: usize) -> Vec<u64> {
    let mut random = stream(1, 0);
    (0..units).map(|_| (20.0 * 150_f64.powf(random.random())) as u64).collect()
}

/// The log probability of a count in a unit of this length.
fn given<'a>(fitter: &'a Fitter, law: Law, length: f64) -> impl Fn(f64) -> f64 + 'a {
    let row =
        fitter.given(law, Block { counts: [0.0; LANES], lengths: [length; LANES], weights: [1.0; LANES] });
    move |count| row([count; LANES])[0]
}

fn draw(fitter: &Fitter, model: Model, law: Law, seed: u64) -> Vec<u32> {
    let mut random = stream(2, seed);
    let one = |&length: &u64| {
        let given = given(fitter, law, if model.uses_length() { length as f64 } else { 1.0 });
        let mut left: f64 = random.random();
        let reaches = |count: &u32| {
            left -= given(f64::from(*count)).exp();
            left < 0.0
        };
        (0..length as u32).find(reaches).unwrap_or(length as u32)
    };
    fitter.counts.lengths().iter().map(one).collect()
}

fn examples() -> Vec<(Model, Law)> {
    use Model::*;
    let compound = |trials, dispersion, zero_odds| {
        Law::Compound(Compound { trials, rate: 0.005, dispersion, zero_odds })
    };
    let mixture = |parts: &[(f64, f64)]| Law::Mixture(Mixture::new(parts.iter().copied()));
    vec![
        (Binomial, compound(true, 0.0, 0.0)),
        (Poisson, compound(false, 0.0, 0.0)),
        (NegativeBinomial, compound(false, 2.0, 0.0)),
        (BetaBinomial, compound(true, 2.0, 0.0)),
        (ZeroInflatedBinomial, compound(true, 0.0, 1.5)),
        (ZeroInflatedPoisson, compound(false, 0.0, 1.5)),
        (ZeroInflatedNegativeBinomial, compound(false, 0.5, 1.5)),
        (TwoPoisson, mixture(&[(0.7, 0.5), (0.3, 4.0)])),
        (ThreePoisson, mixture(&[(0.5, 0.4), (0.3, 4.0), (0.2, 11.0)])),
        (TwoRate, mixture(&[(0.7, 0.001), (0.3, 0.01)])),
        (ThreeRate, mixture(&[(0.5, 0.001), (0.3, 0.008), (0.2, 0.04)])),
        (KatzTwo, Law::Katz(Katz { first: 0.3, second: 0.5, further: 0.5 })),
        (KatzThree, Law::Katz(Katz { first: 0.3, second: 0.3, further: 0.6 })),
        (Learnt, Law::Learnt { theta: -5.0, saturated: false }),
    ]
}

#[test]
fn probabilities_agree_with_scipy() {
    let empty = table(&[], &[]);
    let fitter = Fitter::new(&empty, &[]);
    let compound = |trials, dispersion| {
        given(&fitter, Law::Compound(Compound { trials, rate: 0.01, dispersion, zero_odds: 0.0 }), 300.0)
    };
    let pairs = [
        (compound(true, 0.0)(7.0), -3.85013481670),
        (compound(false, 0.0)(7.0), -3.83487534039),
        (compound(false, 2.0)(7.0), -3.61517190055),
        (compound(true, 2.0)(7.0), -3.60146003470),
        (compound(true, 1e-12)(7.0), -3.85013481670),
    ];
    pairs.iter().for_each(|(ours, theirs)| assert!((ours - theirs).abs() < 1e-9, "{ours} against {theirs}"));
}

#[test]
fn every_model_recovers_its_parameters_sums_to_one_and_has_the_exact_likelihood() {
    let lengths = varied_lengths(20_000);
    let empty = table(&lengths, &[]);
    let source = Fitter::new(&empty, &[]);
    let terms: Vec<_> =
        examples().into_iter().zip(0..).map(|((model, law), n)| draw(&source, model, law, n)).collect();
    let counts = table(&lengths, &terms);
    let (plain, taught) = (Fitter::new(&counts, &[]), Fitter::new(&counts, &[2, 3, 6, 9]));
    for (term, (model, law)) in examples().into_iter().enumerate() {
        let fit = plain.fit(term, &[model])[0];
        for ((name, found), (_, truth)) in fit.parameters().into_iter().zip(law.parameters(model)) {
            assert!((found / truth - 1.0).abs() < 0.1, "{model:?} {name}: {found} for {truth}");
        }
        assert!(!fit.is_on_boundary() && fit.p.unwrap() > 1e-3, "{fit:?}");

        let fits = taught.fit(term, all());
        assert!(fits[0].aic() > fit.aic() - 8.0, "{fit:?} lost to {:?}", fits[0]);
        for fit in fits {
            let given = |length: u64| {
                given(&taught, fit.law, if fit.model.uses_length() { length as f64 } else { 1.0 })
            };
            let exact: f64 =
                lengths.iter().zip(&terms[term]).map(|(&length, &count)| given(length)(count.into())).sum();
            assert!((fit.log_likelihood - exact).abs() < 1e-3, "{fit:?} against {exact}");
            let given = given(200);
            let sum: f64 = (0..5000).map(|count| given(count.into()).exp()).sum();
            assert!((sum - 1.0).abs() < 1e-8, "{fit:?} sums to {sum}");
        }
    }
}

#[test]
fn the_test_of_fit_holds_its_level_and_has_power() {
    let lengths = vec![500; 1000];
    let empty = table(&lengths, &[]);
    let (source, (model, law)) = (Fitter::new(&empty, &[]), examples()[2]);
    let counts = table(&lengths, &Vec::from_iter((0..400).map(|seed| draw(&source, model, law, seed))));
    let fitter = Fitter::new(&counts, &[]);
    let below =
        |model, level| (0..400).filter(|&term| fitter.fit(term, &[model])[0].p.unwrap() < level).count();
    assert!((8..=34).contains(&below(model, 0.05)) && (170..=230).contains(&below(model, 0.5)));
    assert_eq!(below(Model::Poisson, 0.05), 400);
}

#[test]
fn the_learnt_family_takes_on_the_burstiness_of_its_teachers() {
    let lengths = varied_lengths(1000);
    let empty = table(&lengths, &[]);
    let source = Fitter::new(&empty, &[]);
    let term = |n: u64| {
        let law = Compound {
            trials: false,
            rate: 0.02 / (n + 1) as f64,
            dispersion: 1.0 + n as f64 / 4.0,
            zero_odds: 0.0,
        };
        draw(&source, Model::NegativeBinomial, Law::Compound(law), n)
    };
    let counts = table(&lengths, &Vec::from_iter((0..40).map(term)));
    let fitter = Fitter::new(&counts, &Vec::from_iter((0..40).step_by(2)));
    let unseen =
        |model| (1..40).step_by(2).map(|term| fitter.fit(term, &[model])[0].log_likelihood).sum::<f64>();
    let [poisson, learnt, truth] = [Model::Poisson, Model::Learnt, Model::NegativeBinomial].map(unseen);
    assert!(learnt - poisson > 0.9 * (truth - poisson), "{poisson} {learnt} {truth}");
}

#[test]
fn counts_that_follow_lengths_closely_do_not_derail_the_learnt_family() {
    let mut random = stream(3, 0);
    for (units, shortest, longest) in [(12, 100, 800), (100, 20, 800), (200, 4, 60), (60, 1_000, 8_000)] {
        let lengths = Vec::from_iter((0..units).map(|_| random.random_range(shortest..longest)));
        let by_chance = |&length: &u64| (0..length).filter(|_| random.random_bool(0.25)).count() as u32;
        let drawn = Vec::from_iter(lengths.iter().map(by_chance));
        for term in [drawn, Vec::from_iter(lengths.iter().map(|&length| length as u32 / 4))] {
            let rest = lengths.iter().zip(&term).map(|(&length, count)| length as u32 - count).collect();
            let counts = table(&lengths, &[term, rest]);
            let [plain, taught] = [&[][..], &[0, 1]].map(|teachers| {
                let fitter = Fitter::new(&counts, teachers);
                (0..2).map(|term| fitter.fit(term, &[Model::Learnt])[0].log_likelihood).sum::<f64>()
            });
            assert!(taught > plain, "{units} units of up to {longest}: {taught} against {plain} untaught");
        }
    }
}

#[test]
fn a_certain_outcome_is_not_rejected() {
    let lengths = varied_lengths(100);
    let counts = table(&lengths, &[Vec::from_iter(lengths.iter().map(|&length| length as u32))]);
    assert_eq!(Fitter::new(&counts, &[]).fit(0, &[Model::Binomial])[0].p, None);
}

#[test]
fn degenerate_counts_end_on_a_boundary() {
    use Model::*;
    let cases: [(&[u64], &[u32], &[Model]); 7] = [
        (
            &[50; 6],
            &[1, 0, 1, 0, 1, 0],
            &[KatzTwo, KatzThree, NegativeBinomial, TwoRate, ZeroInflatedPoisson],
        ),
        (&[50; 6], &[2, 0, 2, 0, 1, 0], &[KatzThree, ThreePoisson]),
        (&[50], &[7], &[KatzTwo, BetaBinomial, TwoPoisson]),
        (&[1], &[1], &[Binomial, BetaBinomial, Learnt]),
        (&[9, 0, 4], &[9, 0, 4], &[Binomial, ZeroInflatedBinomial]),
        (&[9, 0, 4, 7], &[9, 0, 0, 7], &[BetaBinomial, ZeroInflatedBinomial]),
        (&[4_000_000_000, 3], &[2_000_000, 0], &[KatzThree]),
    ];
    for (lengths, term, bounded) in cases {
        let counts = table(lengths, &[term.to_vec()]);
        for fit in Fitter::new(&counts, &[0]).fit(0, all()) {
            assert!(fit.log_likelihood.is_finite() && fit.p.is_none(), "{term:?}: {fit:?}");
            assert!(fit.parameters().iter().all(|(_, value)| value.is_finite()), "{term:?}: {fit:?}");
            assert!(fit.is_on_boundary() || !bounded.contains(&fit.model), "{term:?}: {fit:?}");
        }
    }
}

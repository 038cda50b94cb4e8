//! The permutation test, on made-up counts.

use lexburst_stats::counts::UnitCounts;
use lexburst_stats::keyness::{Error, Side, Test, Tester};
use lexburst_stats::random::stream;
use lexburst_stats::tails::ln_choose;
use proptest::prelude::*;
use rand::RngExt;

use super::support::{Table, assert_within, bursty, compare, dense, first, permute};

fn p_values(counts: &UnitCounts, sides: &[Side]) -> Vec<f64> {
    compare(counts, sides, Test::Permutation).findings.iter().map(|finding| finding.p_value()).collect()
}

#[test]
fn agrees_with_dealing_the_units_out() {
    // One against the rest, enumerated, and sampled with few and many units; equal and unequal lengths.
    for (target, units, longest) in [
        (1, 60, 900),
        (3, 6, 900),
        (4, 13, 100),
        (9, 20, 5000),
        (3, 150, 900),
        (20, 120, 100),
        (90, 120, 900),
    ] {
        let random = &mut stream(units as u64, target as u64);
        let lengths: Vec<u64> = (0..units).map(|_| random.random_range(100..=longest)).collect();
        let term = |at: usize| {
            let (rate, shape) = ([2e-4, 2e-3, 3e-2][at % 3], [0.05, 0.5, 20.0][at / 3 % 3]);
            let lift = [0.5, 1.0, 2.0][at / 9];
            [
                bursty(&lengths[..target], lift * rate, shape, random),
                bursty(&lengths[target..], rate, shape, random),
            ]
            .concat()
        };
        let counts = dense(&lengths, &(0..27).map(term).collect::<Vec<_>>());
        let sides = first(target, units);
        let slow = permute(&counts, &sides, &(0..27).collect::<Vec<_>>(), 40_000);
        let pairs = p_values(&counts, &sides).into_iter().zip(slow);
        let pairs: Vec<_> = pairs.filter(|&(ours, slow)| !ours.is_nan() && ours.max(slow) > 5e-3).collect();
        assert!(pairs.len() > 10);
        pairs.into_iter().for_each(|(ours, slow)| assert_within(1.35, ours, slow));
    }
}

#[test]
fn far_tails_of_a_lattice_are_hypergeometric() {
    let (units, drawn) = (2000, 200);
    for (holding, inside) in [(6, 6), (12, 8), (40, 15), (40, 35), (300, 60), (300, 150)] {
        let term: Vec<u32> =
            (0..units).map(|unit| u32::from(unit < inside || unit >= units - (holding - inside))).collect();
        let ways =
            |k: u64| ln_choose(holding, k) + ln_choose(units - holding, drawn - k) - ln_choose(units, drawn);
        let tail: f64 = (inside..=holding.min(drawn)).map(|k| ways(k).exp()).sum();
        let exact = tail * (2.0 * tail / ways(0).exp()).clamp(1.0, 2.0);
        let ours = p_values(&dense(&[50; 2000], &[term]), &first(200, 2000))[0];
        assert_within(1.2, ours, exact);
    }
}

#[test]
fn a_term_in_one_unit_is_as_likely_as_that_unit() {
    let mut term = [0; 500];
    term[0] = 400;
    assert_within(1.001, p_values(&dense(&[1000; 500], &[term]), &first(50, 500))[0], 0.1);
}

#[test]
fn few_units_set_a_floor_and_ties_rank_by_g2() {
    let counts = dense(&[100; 6], &[[5, 6, 5, 0, 0, 0], [50, 60, 50, 1, 0, 0], [1, 0, 0, 0, 2, 0]]);
    let even = compare(&counts, &first(3, 6), Test::Permutation);
    assert_within(1.0 + 1e-9, even.floor, 0.1);
    assert_within(1.0 + 1e-9, even.findings[0].p_value(), 0.1);
    assert_eq!(even.ranking(|a, b| a.cmp(&b)), [1, 0, 2]);
    assert_within(1.0 + 1e-9, compare(&counts, &first(2, 6), Test::Permutation).floor, 1.0 / 15.0);
    assert_eq!(p_values(&dense(&[100; 2], &[[90, 0]]), &first(1, 2)), [1.0]);
}

#[test]
fn overwhelming_keywords_keep_their_order() {
    let term = |every: usize| {
        (0..20_000)
            .map(|unit| u32::from(unit < 10_000 && unit % every == 0 || unit % 100 == 1))
            .collect::<Vec<_>>()
    };
    let found =
        compare(&dense(&[20; 20_000], &[term(3), term(2)]), &first(10_000, 20_000), Test::Permutation);
    let ln_p = [0, 1].map(|term| found.findings[term].ln_p);
    assert!(ln_p[1].is_finite() && ln_p[1] < ln_p[0] && ln_p[0] < -1000.0, "{ln_p:?}");
    assert!(found.findings[1].p_value() > 0.0);
}

#[test]
fn empty_and_excluded_units_change_nothing() {
    let plain = dense(&[40, 50, 60, 70, 80], &[[9, 7, 0, 1, 2]]);
    let padded = dense(&[0, 40, 50, 99, 60, 0, 70, 80], &[[0, 9, 7, 50, 0, 0, 1, 2]]);
    let mut sides = first(3, 8);
    sides[3] = Side::Neither;
    for test in [Test::Permutation, Test::Bootstrap, Test::TwoSampleBootstrap, Test::Welch, Test::MannWhitney]
    {
        assert_eq!(compare(&plain, &first(2, 5), test), compare(&padded, &sides, test));
    }
}

#[test]
fn impossible_requests_are_errors() {
    let counts = dense(&[0, 9, 9], &[[0, 1, 2]]);
    let tester = Tester::new(&counts, &[0], 1);
    let run = |target, test, go_on| tester.compare(&first(target, 3), test, &|_| go_on).unwrap_err();
    assert_eq!(run(1, Test::G2, true), Error::EmptyTarget);
    assert_eq!(run(3, Test::G2, true), Error::EmptyReference);
    assert_eq!(run(2, Test::Weibull, true), Error::NeedsPositions(Test::Weibull));
    assert_eq!(run(2, Test::G2, false), Error::Cancelled);
    let list =
        |listed, test| tester.compare_with_list(&first(3, 3), &[listed], 100.0, test, &|_| true).unwrap_err();
    assert_eq!(list(5.0, Test::Welch), Error::NeedsUnits(Test::Welch));
    assert_eq!(list(101.0, Test::G2), Error::BadList);
}

#[test]
fn groups_tested_at_once_get_what_each_gets_alone() {
    let random = &mut stream(4, 0);
    let lengths = Vec::from_iter((0..300).map(|n| match n {
        7 => 0,
        9 | 120 | 130 => 9_000,
        _ => random.random_range(50..400),
    }));
    let terms = [0.0, 1e-4, 1e-3, 1e-2, 0.1].map(|rate| bursty(&lengths, rate + 1e-15, 0.3, random));
    let counts = dense(&lengths, &terms);
    let tester = Tester::new(&counts, &[0; 5], 1);
    let groups = [0..1, 0..2, 5..15, 100..250, 90..300].map(Vec::from_iter);
    let at_once = |wanted| tester.each_against_the_rest(&groups, |_| wanted, &|_| true).unwrap().unwrap();
    for ((group, all), some) in groups.iter().zip(at_once(true)).zip(at_once(false)) {
        let side = |unit| if group.contains(&unit) { Side::Target } else { Side::Reference };
        let alone = compare(&counts, &Vec::from_iter((0..300).map(side)), Test::Permutation);
        assert_eq!((all.terms.len(), all.comparison.units), (5, alone.units));
        for (term, (ours, own)) in all.comparison.findings.iter().zip(&alone.findings).enumerate().skip(1) {
            assert_eq!((ours.counts, ours.units, ours.g2), (own.counts, own.units, own.g2));
            assert_within(1.000_001, ours.p_value(), own.p_value());
            let ends = [ours, own].map(|finding| finding.effect.interval.unwrap_or_default());
            assert!((0..2).all(|end| (ends[0][end] - ends[1][end]).abs() < 1e-8), "{ends:?}");
            assert!(some.terms.contains(&term) || (own.counts[0], own.p_value()) == (0.0, 1.0));
        }
    }
    assert!(!at_once(false)[0].terms.contains(&1));
}

#[test]
fn one_burst_in_a_small_list_is_no_keyword() {
    let counts = dense(&[2000; 450], &[Vec::from_iter((0..450).map(|unit| u32::from(unit % 20 == 0)))]);
    let p_value = |listed, tokens| {
        let tester = Tester::new(&counts, &[0], 1);
        let found =
            tester.compare_with_list(&first(450, 450), &[listed], tokens, Test::Permutation, &|_| true);
        found.unwrap().findings[0].p_value()
    };
    assert!(p_value(90.0, 1e5) > 1e-4 && p_value(90_000.0, 1e8) < 1e-6);
}

#[test]
fn a_p_value_depends_on_neither_threads_nor_other_terms() {
    let random = &mut stream(2, 0);
    let mut word = |_| 500 / random.random_range(1..500_u32) + random.random_range(0..80);
    let documents: Vec<Vec<u32>> = (0..60).map(|_| (0..80).map(&mut word).collect()).collect();
    let (all, common) = (Table::new(&documents, 1), Table::new(&documents, 50));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for &test in <Test as clap::ValueEnum>::value_variants() {
        let alone = pool.install(|| common.compare(&first(20, 60), test));
        let among = all.compare(&first(20, 60), test);
        for (key, finding) in common.keys.iter().zip(&alone.findings) {
            assert_eq!(finding, &among.findings[all.keys.binary_search(key).unwrap()], "{test}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, failure_persistence: None, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn odd_corpora_give_sound_results(
        documents in prop::collection::vec(prop_oneof![
            prop::collection::vec(0..1_u32, 1..3),
            prop::collection::vec(0..6_u32, 1..5),
            prop::collection::vec(0..40_u32, 1..200),
        ], 2..70),
        cut in 0.0..1.0,
    ) {
        let (table, units) = (Table::new(&documents, 1), documents.len());
        let sides = first(1 + (cut * (units - 1) as f64) as usize, units);
        for &test in <Test as clap::ValueEnum>::value_variants() {
            let found = table.compare(&sides, test);
            for finding in &found.findings {
                let p = finding.p_value();
                prop_assert!(p >= found.floor * 0.999 && finding.ln_p <= 1e-12 || test == Test::Welch, "{test} {finding:?}");
                let ratio = finding.effect.log_ratio;
                let [low, high] = finding.effect.interval.unwrap_or([ratio; 2]);
                prop_assert!(low <= ratio && ratio <= high && (high - low).is_finite(), "{finding:?}");
            }
        }
        let swapped: Vec<Side> = sides.iter().map(|&side| if side == Side::Target { Side::Reference } else { Side::Target }).collect();
        for (p, mirrored) in p_values(&table.counts, &sides).into_iter().zip(p_values(&table.counts, &swapped)) {
            assert_within(1.3, p, mirrored);
        }
        let listed: Vec<f64> = table.keys.iter().map(|&key| (key * key % 7 * 100) as f64).collect();
        let against = table.tester().compare_with_list(&sides, &listed, 600.0, Test::Permutation, &|_| true).unwrap();
        for finding in against.findings.iter().filter(|finding| finding.counts != [0.0; 2]) {
            prop_assert!(finding.ln_p.is_finite() && finding.effect.log_ratio.is_finite(), "{finding:?}");
        }
    }
}

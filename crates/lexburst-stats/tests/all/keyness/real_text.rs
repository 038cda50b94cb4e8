//! Error rates, power and tails on real corpora.

use lexburst_stats::keyness::{Side, Splitting, Test, chunk_length};
use lexburst_stats::random::stream;

use super::support::{Table, assert_within, deal, first, permute};
use crate::corpora::load;

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn the_default_holds_its_level_at_every_balance_of_sizes_and_lengths() {
    let brown = load(&["brown"]);
    let short = Some(200);
    let mut splits_with_discoveries = 0;
    let designs = [
        [(250, None), (250, None)],
        [(50, None), (450, None)],
        [(250, None), (250, short)],
        [(50, None), (450, short)],
        [(50, short), (450, None)],
        [(1, None), (499, None)],
        [(3, None), (497, None)],
        [(3, None), (3, None)],
    ];
    for (at, design) in designs.into_iter().enumerate() {
        let documents = deal(&brown.documents, design, &mut stream(1, at as u64));
        let found =
            Table::new(&documents, 20).compare(&first(design[0].0, documents.len()), Test::Permutation);
        let share = |alpha: f64| {
            found.findings.iter().filter(|finding| finding.p_value() <= alpha).count() as f64
                / found.findings.len() as f64
        };
        assert!(
            share(0.05) <= 0.06 && share(0.001) <= 0.002,
            "{design:?}: {}, {}",
            share(0.05),
            share(0.001)
        );
        splits_with_discoveries += usize::from(found.q_values().iter().any(|&q| q <= 0.05));
    }
    assert!(splits_with_discoveries <= 1);
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn two_passages_of_one_novel_differ_no_more_than_the_level_allows() {
    let novels = load(&["novels"]).documents;
    for (length, least) in [(4_000, 5), (4_000, 20), (20_000, 20)] {
        let p_values =
            Vec::from_iter(novels.iter().filter(|novel| novel.len() > 3 * length).flat_map(|novel| {
                let passages = [&novel[..length], &novel[novel.len() / 2..][..length]];
                let chunks = passages.map(|passage| passage.chunks(chunk_length(length as u64) as usize));
                let table = Table::new(&Vec::from_iter(chunks.into_iter().flatten()), least);
                let found = table.tester().of_chunks().compare(&first(10, 20), Test::Permutation, &|_| true);
                found.unwrap().findings.into_iter().map(|finding| finding.p_value())
            }));
        let share = p_values.iter().filter(|&&p| p <= 0.05).count() as f64 / p_values.len() as f64;
        assert!((0.01..=0.06).contains(&share), "{length}, {least}: {share}");
    }
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn news_has_its_keywords_and_their_tails_match_long_runs() {
    let brown = load(&["brown"]);
    let table = Table::new(&brown.documents, 20);
    let side =
        |fields: &serde_json::Value| if fields["genre"] == "news" { Side::Target } else { Side::Reference };
    let sides: Vec<Side> = brown.fields.iter().map(side).collect();
    let found = table.compare(&sides, Test::Permutation);
    assert!(found.q_values().iter().filter(|&&q| q <= 0.05).count() >= 230);

    let ranking = found.ranking(|a, b| a.cmp(&b));
    let p = |term: usize| found.findings[term].p_value();
    assert!(ranking[..50].windows(2).all(|pair| p(pair[0]) < p(pair[1])));
    let terms: Vec<usize> = ranking.into_iter().filter(|&term| p(term) > 1e-4).take(16).collect();
    for (&term, slow) in terms.iter().zip(permute(&table.counts, &sides, &terms, 500_000)) {
        assert_within(2.0, p(term), slow);
    }
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn middling_tails_match_plain_permutation_for_small_targets_too() {
    let table = Table::new(&load(&["brown"]).documents, 20);
    let targets: [&[usize]; 3] = [&[3, 200], &[10, 11, 400], &Vec::from_iter(0..44)];
    for target in targets {
        let side = |unit| if target.contains(&unit) { Side::Target } else { Side::Reference };
        let sides = Vec::from_iter((0..table.counts.units()).map(side));
        let found = table.compare(&sides, Test::Permutation);
        let p = |term: usize| found.findings[term].p_value();
        let terms = Vec::from_iter((0..found.findings.len()).filter(|&term| (0.02..0.9).contains(&p(term))));
        let terms = Vec::from_iter(terms.iter().copied().step_by(terms.len() / 80));
        let slow = permute(&table.counts, &sides, &terms, 100_000);
        let mut errors =
            Vec::from_iter(terms.iter().zip(slow).map(|(&term, slow)| (p(term) / slow).ln().abs()));
        errors.sort_by(f64::total_cmp);
        let (most, worst) = (errors[errors.len() * 9 / 10], errors[errors.len() - 1]);
        assert!(most < 0.15 && worst < 2.0_f64.ln(), "{most} and {worst} for {} units", target.len());
    }
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn calibration_tells_the_tests_apart() {
    let table = Table::new(&load(&["brown"]).documents, 20);
    let tester = table.tester();
    let calibrate = |test, target_share| {
        let splitting = Splitting { splits: 3, target_share, one_in: 5 };
        tester.calibrate(&[test], splitting, &[0.05], &|_| true).unwrap().remove(0)
    };
    assert_within(1.3, calibrate(Test::Bootstrap, 0.5).levels[0].discoveries, 541.0);
    let (default, g2) = (calibrate(Test::Permutation, 0.5), calibrate(Test::G2, 0.5));
    assert_within(1.3, default.levels[0].false_positive_rate, 0.045);
    assert_within(1.15, g2.levels[0].false_positive_rate, 0.26);
    assert_within(1.3, g2.levels[0].discoveries, 762.0);
    assert_within(1.3, calibrate(Test::Welch, 0.1).levels[0].false_positive_rate, 0.13);
    assert_eq!((g2.units, g2.levels[0].splits_with_discoveries), ([250, 250], 1.0));
    assert!(default.quantiles.iter().all(|&(share, p)| share < 0.01 || p > 0.8 * share));
    assert!(g2.quantiles.iter().all(|&(share, p)| share > 0.5 || p < 0.5 * share));
}

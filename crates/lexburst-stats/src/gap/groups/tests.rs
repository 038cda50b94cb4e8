use rand::RngExt;
use rand_distr::{Exp1, StandardNormal};

use super::*;
use crate::gap::{GapLikelihood, burstiness};
use crate::random::{Stream, stream};

const LENGTH: u32 = 2_000;

/// Documents drawn from the model, as the positions of the term in each.
fn draw(random: &mut Stream, documents: usize, [p, l1, l2]: [f64; 3]) -> Vec<Vec<u32>> {
    let document = |_| {
        let (mut positions, mut at, mut rate) = (Vec::new(), 0.0, l1);
        loop {
            at += (random.sample::<f64, _>(Exp1) / rate).ceil();
            if at > f64::from(LENGTH) {
                return positions;
            }
            positions.push(at as u32);
            rate = if random.random_bool(p) { l1 } else { l2 };
        }
    };
    (0..documents).map(document).collect()
}

fn summarise(documents: &[Vec<u32>]) -> GapSummary {
    let mut summary = GapSummary::default();
    documents.iter().for_each(|positions| summary.add_document(positions, LENGTH));
    summary
}

fn pool(summaries: &[GapSummary], documents: u64) -> Pool<'_> {
    let member = |summary| Member { summary, tokens: documents * u64::from(LENGTH) };
    Pool::new(summaries.iter().map(member).collect(), Prior::LogUniform)
}

#[test]
fn a_normal_prior_is_integrated_as_on_a_dense_grid() {
    let logistic = |logit: f64| 1.0 / (1.0 + (-logit).exp());
    let few = summarise(&[vec![400, 410, 431, 470, 502]]);
    let many = summarise(&draw(&mut stream(1, 0), 40, [0.5, 1e-3, 2e-2]));
    for (summary, tokens) in [(&few, 2_000), (&few, 200_000), (&many, 80_000)] {
        for (means, variances) in
            [([0.0, -7.0, -4.0], [0.1, 0.05, 0.2]), ([1.5, -11.0, -6.0], [2.0, 1.5, 3.0])]
        {
            let likelihood = GapLikelihood::new(summary, tokens);
            let mut sums = [0.0; 4];
            let nodes = |from: f64| (0..70).map(move |step| from + 0.15 * f64::from(step));
            for at in
                nodes(-5.0).flat_map(|x| nodes(-15.0).flat_map(move |y| nodes(-10.0).map(move |z| [x, y, z])))
            {
                let (p, l1) = (logistic(at[0]), at[1].exp());
                let l2 = l1 + logistic(at[2]);
                let ln_prior: f64 = (0..3).map(|k| -0.5 * (at[k] - means[k]).powi(2) / variances[k]).sum();
                let mass = (ln_prior + likelihood.ln(p, l1, l2) - likelihood.ln(0.5, 1e-3, 2e-2)).exp();
                let value = burstiness(p, l1, l2);
                sums.iter_mut().zip([1.0, value, value * value, l1]).for_each(|(sum, x)| *sum += mass * x);
            }
            let [_, mean, square, l1] = sums.map(|sum| sum / sums[0]);
            let sd = (square - mean * mean).sqrt();
            let fit = Fitter::default().fit_under(summary, tokens, Normals { means, variances });
            assert!((fit.burstiness - mean).abs() < 0.1 * sd, "{fit:?} {mean}");
            assert!((fit.burstiness_sd / sd - 1.0).abs() < 0.1, "{fit:?} {sd}");
            assert!((fit.rate_between - l1).abs() < 0.1 * fit.rate_between_sd, "{fit:?} {l1}");
        }
    }
}

#[test]
fn the_spread_of_simulated_groups_is_recovered() {
    let (mut random, truth) = (stream(2, 0), [0.1f64, 0.4, 0.2]);
    let mut group = |_| {
        let [x, y, z] = truth.map(|variance| variance.sqrt() * random.sample::<f64, _>(StandardNormal));
        summarise(&draw(&mut random, 150, [1.0 / (1.0 + (-x).exp()), 3e-4 * y.exp(), 2e-2 * z.exp()]))
    };
    let terms: Vec<Vec<GapSummary>> = (0..30).map(|_| (0..10).map(&mut group).collect()).collect();
    let pools = Vec::from_iter(terms.iter().map(|summaries| pool(summaries, 150)));
    let sample = Spread::sample(&Vec::from_iter(pools.iter().map(|pool| (pool.count, 10))));
    let lessons = Vec::from_iter(sample.iter().flat_map(|(&pool, members)| pools[pool].lessons(members)));
    let learnt = Spread::learn(&lessons).variances(2_000);
    assert!((0..3).all(|axis| (0.65..1.5).contains(&(learnt[axis] / truth[axis]))), "{learnt:?}");
}

/// The first of two groups against the second, and the variance that the model alone gives the difference.
/// Each unit holds `copies` of one document, which comes with its length.
fn compare(groups: [Vec<(Vec<u32>, u32)>; 2], copies: usize) -> (Contrast, f64) {
    let tokens = |length: u32| copies as u64 * u64::from(length);
    let summaries = groups.each_ref().map(|group| {
        let mut summary = GapSummary::default();
        let all = group.iter().cycle().take(copies * group.len());
        all.for_each(|(positions, length)| summary.add_document(positions, *length));
        (summary, group.iter().map(|(_, length)| tokens(*length)).sum())
    });
    let members = summaries.iter().map(|(summary, tokens)| Member { summary, tokens: *tokens });
    let pool = Pool::new(members.collect(), Prior::LogUniform);
    let influence = Influence::of(&pool);
    let scatter = |group: &Vec<(Vec<u32>, u32)>| {
        let mut scatter = Scatter::default();
        for (positions, length) in group.iter().filter(|(positions, _)| !positions.is_empty()) {
            scatter.add(copies as f64 * influence.pull(positions, *length), tokens(*length));
        }
        (scatter, group.iter().map(|(_, length)| (tokens(*length) as f64).powi(2)).sum())
    };
    let design = Design::new(&pool, &influence, groups.iter().map(scatter));
    let MemberFit { fit: alone, others } = pool.fit(None, |_| true)[0].unwrap();
    let others = others.unwrap();
    (design.contrast(0, &alone, &others).unwrap(), alone.burstiness_sd.powi(2) + others.variance)
}

fn like_groups(random: &mut Stream, documents: usize, parameters: [f64; 3]) -> [Vec<(Vec<u32>, u32)>; 2] {
    [(); 2].map(|()| draw(random, documents, parameters).into_iter().map(|uses| (uses, LENGTH)).collect())
}

#[test]
fn copies_of_a_document_add_no_confidence() {
    const TRIALS: usize = 200;
    for copies in [1, 6] {
        let (mut random, mut alarms, mut widening) = (stream(3, 0), 0, 0.0);
        for _ in 0..TRIALS {
            let (contrast, variance) = compare(like_groups(&mut random, 60, [0.5, 5e-4, 2e-2]), copies);
            alarms += usize::from(contrast.p_value < 0.05);
            widening += contrast.sd.powi(2) / variance / TRIALS as f64;
        }
        assert!((1..16).contains(&alarms), "{alarms}");
        assert!((0.9..1.3).contains(&(widening / copies as f64)), "{widening}");
    }
}

#[test]
fn one_gap_that_the_model_could_never_make_does_not_set_its_group_apart() {
    for gap in [10_000, 30_000, 100_000] {
        let mut groups = like_groups(&mut stream(4, 0), 300, [0.5, 1e-2, 5e-2]);
        groups[0].push((vec![1, gap], gap));
        let (contrast, _) = compare(groups, 1);
        assert!(contrast.p_value > 0.05, "{gap}: {contrast:?}");
    }
}

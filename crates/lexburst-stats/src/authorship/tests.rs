use pulp::Arch;
use rand::RngExt;
use rand_distr::{Exp1, StandardNormal};

use super::dense::Symmetric;
use super::resemblance::Resemblance;
use super::*;
use crate::learn::best;
use crate::random::stream;

const WIDTH: usize = 400;

/// Rows of unit length in which each author favours some columns, and early columns are common.
fn written_by(authors: &[u32], seed: u64) -> Csr<f32> {
    let mut random = stream(seed, 0);
    let row = |&author: &u32| {
        let rate = |column: u32| 12.0 / (column as f64 + 20.0) * if column % 5 == author { 1.6 } else { 1.0 };
        let held = Vec::from_iter((0..WIDTH as u32).filter(|&column| random.random_bool(rate(column))));
        Vec::from_iter(held.iter().map(|&column| (column, (held.len() as f32).powf(-0.5))))
    };
    Csr::from_rows(WIDTH, authors.iter().map(row))
}

fn known(sizes: &[usize]) -> Known {
    let author_of = Vec::from_iter((0..).zip(sizes).flat_map(|(author, &size)| vec![author; size]));
    Known { authors: sizes.len(), unit_of: (0..author_of.len() as u32).collect(), author_of }
}

fn dense(rows: &Csr<f32>) -> Vec<Vec<f64>> {
    let mut cells = vec![vec![0.0; rows.width()]; rows.rows()];
    for (cells, row) in cells.iter_mut().zip(rows.iter()) {
        row.iter().for_each(|(column, value)| cells[column] = value.into());
    }
    cells
}

/// The z-scores of `rows` against `reference`, the obvious way.
fn z_scores(rows: &Csr<f32>, reference: &Csr<f32>) -> Vec<Vec<f64>> {
    let reference = dense(reference);
    let of_cell = |(column, value): (usize, &f64)| match mean_and_sd(reference.iter().map(|row| row[column]))
    {
        (_, 0.0) => 0.0,
        (mean, sd) => (value - mean) / sd,
    };
    dense(rows).iter().map(|row| row.iter().enumerate().map(of_cell).collect()).collect()
}

fn centroid(rows: &[Vec<f64>]) -> Vec<f64> {
    (0..WIDTH).map(|column| mean_and_sd(rows.iter().map(|row| row[column])).0).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[test]
fn solutions_satisfy_the_plainly_multiplied_equations() {
    for (arch, size) in
        [Arch::new(), Arch::Scalar].into_iter().flat_map(|arch| [1, 48, 131].map(|n| (arch, n)))
    {
        let rows = written_by(&vec![0; size], 1);
        let (cells, width) = (dense(&rows), 19);
        let sides = Vec::from_iter((0..size * width).map(|n| (n % 7) as f32));
        let mut solved = sides.clone();
        Symmetric::of_products(&rows, &rows.transposed(), 1.5, arch).solve(&mut solved, width, arch);
        for (row, wanted) in sides.chunks(width).enumerate() {
            let product = |other: usize| if other == row { 1.5 } else { dot(&cells[row], &cells[other]) };
            let products = Vec::from_iter((0..size).map(product));
            for (side, &wanted) in wanted.iter().enumerate() {
                let values = Vec::from_iter(solved.chunks(width).map(|values| f64::from(values[side])));
                assert!((dot(&products, &values) - f64::from(wanted)).abs() < 1e-3, "{size} {row} {side}");
            }
        }
    }
}

#[test]
fn ridge_is_fair_to_an_author_with_few_rows() {
    let (known, asked) = (known(&[60, 12]), known(&[300, 300]));
    for exactly in [true, false] {
        let ridge = Ridge::new(written_by(&known.author_of, 1), known.clone(), 0.3, exactly);
        let scores = ridge.fit(&known.all()).scores(&written_by(&asked.author_of, 2));
        let guesses = Vec::from_iter(scores.iter().map(best));
        for (author, guesses) in guesses.chunks(300).enumerate() {
            let right = guesses.iter().filter(|&&guess| guess == author).count();
            assert!(right > 165, "{exactly}: {right} of author {author}");
        }
    }
}

#[test]
fn ridge_on_some_rows_knows_nothing_of_the_others() {
    let (all, fewer) = (known(&[20, 20, 30]), known(&[20, 20, 10]));
    let (rows, asked) = (written_by(&all.author_of, 1), written_by(&[0, 1, 2], 2));
    let alone = Ridge::new(rows.select_rows(&fewer.all()), fewer.clone(), 0.3, true);
    let among = Ridge::new(rows, all, 0.3, true);
    let [alone, among] = [alone, among].map(|ridge| ridge.fit(&fewer.all()).scores(&asked).values);
    assert!(alone.iter().zip(among).all(|(a, b)| (a - b).abs() < 1e-4));
}

#[test]
fn descent_comes_close_to_the_exact_ridge() {
    let known = Known { unit_of: (0..120).map(|row| row / 8).collect(), ..known(&[50, 40, 25, 5]) };
    let (rows, asked) = (written_by(&known.author_of, 1), written_by(&[0, 1, 2, 3].repeat(10), 2));
    let chosen = Vec::from_iter(known.all().into_iter().filter(|row| row % 7 > 0));
    let [exact, near] = [true, false].map(|exactly| {
        Ridge::new(rows.clone(), known.clone(), 0.3, exactly).fit(&chosen).scores(&asked).values
    });
    let square = |values: &mut dyn Iterator<Item = f32>| values.map(|value| value * value).sum::<f32>();
    let error = square(&mut exact.iter().zip(near).map(|(a, b)| a - b)) / square(&mut exact.iter().copied());
    assert!(error < 0.03, "{error}");

    let shares = Vec::from_iter(chosen.iter().map(|&row| 1.0 / (1 + known.author(row)) as f32));
    let products = Symmetric::of_products(&rows, &rows.transposed(), 1.0, Arch::new()).select(&chosen);
    let [a, b] = [
        Resemblance::of_products(&products, &known, &chosen, &shares),
        Resemblance::of_rows(&rows, &known, &chosen, &shares),
    ]
    .map(|found| Resemblance::usual_products(&found, 4.0));
    assert!(a.iter().zip(b).all(|(a, b)| (a / b - 1.0).abs() < 1e-4));
}

#[test]
fn deltas_follow_their_formulas_and_their_evidence_adds_up() {
    let known = known(&[10, 15]);
    let (rows, asked) = (written_by(&known.author_of, 1), written_by(&[1], 2));
    let (text, author) = (&z_scores(&asked, &rows)[0], centroid(&z_scores(&rows, &rows)[10..]));
    let burrows = text.iter().zip(&author).map(|(a, b)| (a - b).abs()).sum::<f64>() / WIDTH as f64;
    let cosine = 1.0 - dot(text, &author) / (dot(text, text) * dot(&author, &author)).sqrt();
    for (distance, expected) in [(Distance::Burrows, burrows), (Distance::Cosine, cosine)] {
        let delta = Delta { rows: rows.clone(), known: known.clone(), reference: None, distance };
        let model = delta.fit(&known.all());
        let scores = model.scores(&asked).values;
        assert!((f64::from(scores[1]) + expected).abs() < 1e-4, "{distance:?}");
        let evidence: f32 = model.evidence(&asked, [1, 0]).iter().map(|part| part.1).sum();
        assert!((evidence - (scores[1] - scores[0])).abs() < 1e-4, "{distance:?}");
    }
}

#[test]
fn held_out_rows_have_no_part_in_the_z_scores() {
    let (all, fewer) = (known(&[5, 60]), known(&[5, 40]));
    let (rows, asked) = (written_by(&all.author_of, 1), written_by(&[0, 1], 2));
    let scores = |rows, known| {
        Delta { rows, known, reference: None, distance: Distance::Cosine }.fit(&fewer.all()).scores(&asked)
    };
    assert_eq!(scores(rows.select_rows(&fewer.all()), fewer.clone()), scores(rows, all));
}

#[test]
fn profiling_follows_van_halterens_formulas() {
    let known = known(&[12, 12, 12]);
    let [rows, reference, asked] =
        [(&known.author_of[..], 1), (&[4; 60], 2), (&[0], 3)].map(|(by, seed)| written_by(by, seed));
    let (texts, text) = (z_scores(&rows, &reference), &z_scores(&asked, &reference)[0]);
    let (author, families) = (centroid(&texts[..12]), [0..50, 50..WIDTH]);
    for powers in [Some([0.6, 0.15]), Some([1.3, 1.4]), None] {
        let standard = Some(Standard::of(&reference));
        let method =
            Profiling::new(rows.clone(), known.clone(), standard, &families, powers, 1, &|| true).unwrap();
        let of_family = |(family, setting): (&std::ops::Range<usize>, Setting)| {
            let [d, s] = [setting.difference, setting.size].map(f64::from);
            let columns = family.start..family.start + setting.features;
            let root =
                |term: &dyn Fn(usize) -> f64| columns.clone().map(term).sum::<f64>().powf(1.0 / (d + s));
            let score = |t: &Vec<f64>| {
                root(&|i| t[i].abs().powf(d + s))
                    - root(&|i| (t[i] - author[i]).abs().powf(d) * t[i].abs().powf(s))
            };
            let (mean, sd) = mean_and_sd(texts[12..].iter().map(score));
            (score(text) - mean) / sd
        };
        let expected: f64 = families.iter().zip(method.settings()).map(of_family).sum();
        let found = f64::from(method.fit(&known.all()).scores(&asked).values[0]);
        assert!((found - expected).abs() < 0.01, "{powers:?}: {found} against {expected}");
    }
}

#[test]
fn folds_keep_units_whole_and_neighbours_together() {
    let known = Known { unit_of: (0..40).map(|row| row / 2).collect(), ..known(&[24, 16]) };
    let folds = known.folds(4, 1).of_row;
    let runs = |rows: &[u32]| Vec::from_iter(rows.chunk_by(|a, b| a == b).map(<[u32]>::len));
    assert_eq!((runs(&folds[..24]), runs(&folds[24..])), (vec![6; 4], vec![4; 4]));
    assert_eq!(known.folds(usize::MAX, 1).count, 20);
}

#[test]
fn p_values_hold_their_level_even_below_what_ranks_can_show() {
    let mut random = stream(1, 0);
    for (cases, is_normal) in [(3, true), (10, true), (10, false), (200, false)] {
        let mut draw =
            || if is_normal { random.sample(StandardNormal) } else { -random.sample::<f64, _>(Exp1) };
        let p_value = |_| Conformal::new((0..cases).map(|_| draw())).p_value(draw()).unwrap();
        let p_values = Vec::from_iter((0..5_000).map(p_value));
        for level in [0.01, 0.05] {
            let rate = p_values.iter().filter(|&&p| p <= level).count() as f64 / 5_000.0;
            assert!(rate < level + 0.008, "{cases} cases: {rate} at {level}");
        }
    }
    let scores = Conformal::new([1.0, 2.0, 3.0, 4.0]);
    assert_eq!([scores.p_value(2.5), scores.own_p_value(2.0)], [Some(0.6), Some(0.5)]);
    assert!(scores.p_value(-100.0).unwrap() < 0.001 && Conformal::new([1.0]).p_value(0.0).is_none());
}

#[test]
fn error_rates_of_a_worked_example() {
    let trials = Trials::new(vec![3.0, 6.0, 7.0, 8.0], vec![0.0, 1.0, 2.0, 4.0, 6.0]).unwrap();
    assert!((trials.false_accepts_at_no_false_rejects() - 0.4).abs() < 1e-12);
    assert_eq!(trials.false_rejects_at_no_false_accepts(), 0.5);
    assert!((trials.equal_error_rate() - 0.25).abs() < 1e-12);
    assert_eq!(Trials::new(vec![2.0], vec![1.0]).unwrap().equal_error_rate(), 0.0);
    assert_eq!(Trials::new(vec![1.0; 3], vec![1.0; 3]).unwrap().equal_error_rate(), 0.5);
}

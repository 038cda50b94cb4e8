//! Van Halteren's Linguistic Profiling, with its parameters chosen by cross-validation.

use std::ops::Range;

use rayon::prelude::*;

use super::{Centroids, Known, Method, Model, Standard, mean_and_sd, spread};
use crate::learn::{GoOn, Scores, Softmax};
use crate::sparse::{Csr, Row};

const DIFFERENCE_POWERS: [f32; 3] = [0.6, 1.3, 2.0];
const SIZE_POWERS: [f32; 3] = [0.15, 0.7, 1.4];
const FEATURE_COUNTS: [usize; 3] = [300, 1_500, 6_000];

const FOLDS: usize = 4;
/// At most so many rows are scored to learn how strangers score, and in each fold to choose a setting.
const SAMPLE: usize = 200;

/// The parameters of one family of features.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    /// D, the power of the difference between text and author.
    pub difference: f32,
    /// S, the power of the text's own z-score.
    pub size: f32,
    /// How many of the family's first columns are used.
    pub features: usize,
}

/// Scores a row by van Halteren's measure, standardised by how other authors' rows score. The scores of
/// several families of features are added.
pub struct Profiling {
    rows: Csr<f32>,
    known: Known,
    reference: Option<Standard>,
    /// The first column of each family, and its setting.
    families: Vec<(usize, Setting)>,
}

/// Every combination of some parameters, for the family that starts at the column `first`.
struct Grid {
    first: usize,
    differences: Vec<f32>,
    sizes: Vec<f32>,
    /// Ascending.
    counts: Vec<usize>,
}

/// The authors' profiles, ready to score rows under every setting of a grid.
struct Profiles {
    standard: Standard,
    grid: Grid,
    /// For each feature, the z-score of each author and last a zero, from which the distance is the
    /// text's own norm.
    z_scores: Scores,
    /// For each feature and D, the powers of the differences from those of a row that lacks the feature.
    absent: Scores,
    /// The sums of a row that lacks every feature, by band of features, D, S and author.
    empty: Vec<f64>,
    /// The mean and the standard deviation of strangers' scores, by setting and author.
    strangers: Vec<(f64, f64)>,
}

impl Grid {
    fn settings(&self) -> impl Iterator<Item = Setting> {
        self.counts.iter().flat_map(move |&features| {
            self.differences.iter().flat_map(move |&difference| {
                self.sizes.iter().map(move |&size| Setting { difference, size, features })
            })
        })
    }

    fn features(&self) -> usize {
        self.counts[self.counts.len() - 1]
    }
}

impl Profiles {
    fn new(method: &Profiling, chosen: &[u32], grid: Grid) -> Self {
        let Profiling { rows, known, reference, .. } = method;
        let standard = Standard::or_own(reference.as_ref(), rows, chosen);
        let centroids = Centroids::of(rows, known, chosen, &standard);
        let (features, width) = (grid.features(), known.authors + 1);
        let z_scores = Scores::build(features, width, |feature, cells| {
            cells
                .iter_mut()
                .zip(&centroids.of_author)
                .for_each(|(cell, own)| *cell = own[grid.first + feature]);
        });
        let absent = Scores::build(features, grid.differences.len() * width, |feature, cells| {
            powers(standard.of_zero[grid.first + feature], z_scores.row(feature), &grid.differences, cells);
        });
        let mut profiles =
            Self { standard, grid, z_scores, absent, empty: Vec::new(), strangers: Vec::new() };
        let mut empty = vec![0.0; profiles.grid.settings().count() * width];
        for (feature, absent) in profiles.absent.iter().enumerate() {
            profiles.add(
                &mut empty,
                feature,
                profiles.standard.of_zero[profiles.grid.first + feature],
                absent,
                1.0,
            );
        }
        profiles.empty = empty;

        let mut by_author = chosen.to_vec();
        by_author.sort_by_key(|&row| known.author(row));
        let mut sample = spread(&by_author, SAMPLE);
        // Even an author with nearly all the rows must meet strangers.
        if sample.len() < chosen.len() {
            sample.extend(
                by_author
                    .chunk_by(|&a, &b| known.author(a) == known.author(b))
                    .take(2)
                    .flat_map(|own| spread(own, 10)),
            );
        }
        let scored: Vec<_> = sample.par_iter().map(|&row| profiles.raw(rows.row(row as usize))).collect();
        let of_strangers = |cell: usize| {
            let others =
                scored.iter().zip(&sample).filter(|(_, row)| known.author(**row) != cell % known.authors);
            let (mean, sd) = mean_and_sd(others.map(|(scores, _)| scores[cell]));
            (mean, if sd > 0.0 { sd } else { mean.abs().max(1.0) })
        };
        profiles.strangers = (0..scored[0].len()).map(of_strangers).collect();
        profiles
    }

    /// Adds a feature's terms, or with a `sign` of -1 takes them away.
    fn add(&self, sums: &mut [f64], feature: usize, z_score: f32, differences: &[f32], sign: f32) {
        let (grid, width) = (&self.grid, self.z_scores.classes);
        let band = grid.counts.partition_point(|&count| count <= feature);
        for (s, &size) in grid.sizes.iter().enumerate() {
            let weight = sign * z_score.abs().powf(size);
            for (d, differences) in differences.chunks(width).enumerate() {
                let sums = &mut sums[((band * grid.differences.len() + d) * grid.sizes.len() + s) * width..];
                sums.iter_mut().zip(differences).for_each(|(sum, power)| *sum += f64::from(weight * power));
            }
        }
    }

    /// The sums within the distances, by setting and author, each setting's followed by the norm's.
    fn sums(&self, row: Row<f32>) -> Vec<f64> {
        let (mut sums, mut present) = (self.empty.clone(), vec![0.0; self.absent.classes]);
        let first = self.grid.first;
        for (column, value) in
            row.iter().filter(|cell| (first..first + self.grid.features()).contains(&cell.0))
        {
            let (feature, of_zero) = (column - first, self.standard.of_zero[column]);
            let z_score = of_zero + value * self.standard.scales[column];
            powers(z_score, self.z_scores.row(feature), &self.grid.differences, &mut present);
            self.add(&mut sums, feature, z_score, &present, 1.0);
            self.add(&mut sums, feature, of_zero, self.absent.row(feature), -1.0);
        }
        let band = sums.len() / self.grid.counts.len();
        (band..sums.len()).for_each(|cell| sums[cell] += sums[cell - band]);
        sums
    }

    /// Van Halteren's score, by setting and author.
    fn raw(&self, row: Row<f32>) -> Vec<f64> {
        let mut scores = Vec::with_capacity(self.empty.len());
        for (setting, sums) in self.grid.settings().zip(self.sums(row).chunks(self.z_scores.classes)) {
            let root = |sum: f64| sum.max(0.0).powf(1.0 / f64::from(setting.difference + setting.size));
            let (authors, norm) = (&sums[..sums.len() - 1], root(sums[sums.len() - 1]));
            scores.extend(authors.iter().map(|&sum| norm - root(sum)));
        }
        scores
    }

    fn standardised(&self, row: Row<f32>) -> impl Iterator<Item = f32> {
        self.raw(row).into_iter().zip(&self.strangers).map(|(score, (mean, sd))| ((score - mean) / sd) as f32)
    }
}

fn powers(z_score: f32, authors: &[f32], exponents: &[f32], powers: &mut [f32]) {
    for (powers, &exponent) in powers.chunks_mut(authors.len()).zip(exponents) {
        powers.iter_mut().zip(authors).for_each(|(power, own)| *power = (z_score - own).abs().powf(exponent));
    }
}

impl Profiling {
    /// Each of `families` is a range of columns, commonest first. Z-scores are against a `reference`, or
    /// the known rows. What `powers` (D and S) does not fix
    /// is chosen by cross-validation. `None` if that was stopped.
    pub fn new(
        rows: Csr<f32>,
        known: Known,
        reference: Option<Standard>,
        families: &[Range<usize>],
        powers: Option<[f32; 2]>,
        seed: u64,
        go_on: GoOn,
    ) -> Option<Self> {
        let mut method = Self { rows, known, reference, families: Vec::new() };
        for family in families {
            let grid = || Grid {
                first: family.start,
                differences: powers.map_or(DIFFERENCE_POWERS.into(), |[difference, _]| vec![difference]),
                sizes: powers.map_or(SIZE_POWERS.into(), |[_, size]| vec![size]),
                counts: FEATURE_COUNTS
                    .into_iter()
                    .filter(|&n| n < family.len())
                    .chain([family.len()])
                    .collect(),
            };
            let setting = method.choose(grid, seed, go_on)?;
            method.families.push((family.start, setting));
        }
        Some(method)
    }

    /// The setting of each family.
    pub fn settings(&self) -> impl Iterator<Item = Setting> {
        self.families.iter().map(|family| family.1)
    }

    /// The setting under which held-out rows' authors are likeliest, each author counting alike.
    fn choose(&self, grid: impl Fn() -> Grid, seed: u64, go_on: GoOn) -> Option<Setting> {
        let (known, settings) = (&self.known, Vec::from_iter(grid().settings()));
        let folds = known.folds(FOLDS, seed);
        let (mut tried, mut scored) = (Vec::new(), Vec::<Vec<f32>>::new());
        for (chosen, mut held) in (0..folds.count).map(|fold| folds.split(fold)) {
            let counts = known.counts(&chosen);
            held.retain(|&row| counts[known.author(row)] > 0 && known.has_rivals(&chosen));
            if held.is_empty() {
                continue;
            }
            go_on().then_some(())?;
            let (profiles, held) = (Profiles::new(self, &chosen, grid()), spread(&held, SAMPLE));
            scored.par_extend(held.par_iter().map(|&row| {
                let scores = profiles.standardised(self.rows.row(row as usize)).zip(counts.iter().cycle());
                scores.map(|(score, &count)| if count > 0 { score } else { 0.0 }).collect()
            }));
            tried.extend(held);
        }
        let truth = Vec::from_iter(tried.iter().map(|&row| known.author_of[row as usize]));
        let counts = known.counts(&tried);
        let merit = |setting: usize| -> f64 {
            let values = scored.iter().flat_map(|scores| &scores[setting * known.authors..][..known.authors]);
            let scores = Scores { classes: known.authors, values: values.copied().collect() };
            let softmax = Softmax::fit(&scores, &truth);
            let of_row = |(row, &author): (&[f32], &u32)| {
                softmax.probabilities(row)[author as usize].max(1e-9).ln()
                    / f64::from(counts[author as usize])
            };
            scores.iter().zip(&truth).map(of_row).sum()
        };
        let merits: Vec<f64> = (0..settings.len()).into_par_iter().map(merit).collect();
        // With nothing to go by, this is the first: his D and S for words, on the commonest features.
        Some(settings[(0..merits.len()).fold(0, |best, n| if merits[n] > merits[best] { n } else { best })])
    }
}

impl Method for Profiling {
    fn rows(&self) -> &Csr<f32> {
        &self.rows
    }

    fn fit(&self, chosen: &[u32]) -> Box<dyn Model + '_> {
        let of_family = |&(first, Setting { difference, size, features }): &(usize, Setting)| {
            let grid =
                Grid { first, differences: vec![difference], sizes: vec![size], counts: vec![features] };
            Profiles::new(self, chosen, grid)
        };
        Box::new(Vec::from_iter(self.families.iter().map(of_family)))
    }
}

impl Model for Vec<Profiles> {
    fn scores(&self, rows: &Csr<f32>) -> Scores {
        Scores::build(rows.rows(), self[0].strangers.len(), |row, scores| {
            for family in self {
                scores
                    .iter_mut()
                    .zip(family.standardised(rows.row(row)))
                    .for_each(|(sum, score)| *sum += score);
            }
        })
    }

    /// A feature's part in the score is taken to first order in its term of the distance.
    fn evidence(&self, rows: &Csr<f32>, authors: [usize; 2]) -> Vec<(u32, f32)> {
        let mut evidence = vec![0.0; rows.width()];
        for (row, family) in rows.iter().flat_map(|row| self.iter().map(move |family| (row, family))) {
            let Grid { first, ref differences, ref sizes, .. } = family.grid;
            let (text, sums) = (family.standard.mean([row].into_iter()), family.sums(row));
            let (root, sd) = (1.0 / f64::from(differences[0] + sizes[0]), family.strangers[authors[0]].1);
            let slope = (root * sums[authors[0]].max(1e-9).powf(root - 1.0) / sd) as f32 / rows.rows() as f32;
            for ((sum, z_score), own) in
                evidence[first..].iter_mut().zip(&text[first..]).zip(family.z_scores.iter())
            {
                let [a, b] = authors.map(|author| (z_score - own[author]).abs().powf(differences[0]));
                *sum += slope * z_score.abs().powf(sizes[0]) * (b - a);
            }
        }
        (0..).zip(evidence).collect()
    }
}

//! Classes of words with like neighbours, by spherical k-means.

use rayon::prelude::*;

use crate::simd::vectorised;

/// The weight of each neighbour that a word has.
pub(super) type Profile = Vec<(u32, f32)>;

const ROUNDS: usize = 8;
/// The first centres are spread over this many of the commonest words for each class.
const SPREAD: usize = 12;

/// The class, of at most `classes`, of each of `profiles`, which are in order of frequency.
pub(super) fn cluster(profiles: &[Profile], neighbours: usize, classes: usize) -> Vec<u16> {
    let classes = classes.min(profiles.len().div_ceil(4)).max(1);
    let step = (profiles.len() / classes).clamp(1, SPREAD);
    let mut members: Vec<(&Profile, u16)> = profiles.iter().step_by(step).zip(0..classes as u16).collect();
    for _ in 0..ROUNDS {
        let centres = centres(&members, neighbours, classes);
        let nearest = |scores: &mut Vec<f32>, profile| (profile, nearest(profile, &centres, scores));
        members = profiles.par_iter().map_init(|| vec![0.0; classes], nearest).collect();
    }
    members.into_iter().map(|(_, class)| class).collect()
}

/// For each neighbour, its weight in each class. A class has unit length.
fn centres(members: &[(&Profile, u16)], neighbours: usize, classes: usize) -> Vec<f32> {
    let mut centres = vec![0.0f32; neighbours * classes];
    for &(profile, class) in members {
        // Common words are better known and count for more, but not in proportion.
        let scale = profile.iter().map(|(_, weight)| weight * weight).sum::<f32>().powf(-0.35);
        for &(neighbour, weight) in profile {
            centres[neighbour as usize * classes + usize::from(class)] += weight * scale;
        }
    }
    let mut squares = vec![f32::MIN_POSITIVE; classes];
    for row in centres.chunks_exact(classes) {
        squares.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * weight);
    }
    for row in centres.chunks_exact_mut(classes) {
        row.iter_mut().zip(&squares).for_each(|(weight, sum)| *weight /= sum.sqrt());
    }
    centres
}

fn nearest(profile: &Profile, centres: &[f32], scores: &mut [f32]) -> u16 {
    scores.fill(0.0);
    vectorised(
        #[inline(always)]
        || {
            for &(neighbour, weight) in profile {
                let row = &centres[neighbour as usize * scores.len()..][..scores.len()];
                scores.iter_mut().zip(row).for_each(|(score, centre)| *score += weight * centre);
            }
        },
    );
    // Scores are not negative, so their bits are in their order.
    let best = scores.iter().fold(0, |best, score| score.to_bits().max(best));
    scores.iter().position(|score| score.to_bits() == best).unwrap_or(0) as u16
}

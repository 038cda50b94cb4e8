//! The labels that each token of a sentence may have, and the paths through them.

/// For each token, the labels that score near enough to its best to matter.
#[derive(Default)]
pub(super) struct Lattice {
    /// Each candidate's label and score. The first and the last stand for the edges of the sentence.
    nodes: Vec<(usize, f32)>,
    /// Where each token's candidates start, with the edges as tokens, and where the last end.
    starts: Vec<usize>,
    forward: Vec<f32>,
    backward: Vec<f32>,
    best_before: Vec<usize>,
}

impl Lattice {
    /// Begins a sentence. `edge` is the label that stands before and after it, and `neutral` a score that
    /// changes nothing.
    pub(super) fn open(&mut self, edge: usize, neutral: f32) {
        self.nodes.clear();
        self.starts.clear();
        self.starts.push(0);
        self.push([(edge, neutral)]);
    }

    /// Adds a token with these candidates, of which there is at least one.
    #[inline(always)]
    pub(super) fn push(&mut self, candidates: impl IntoIterator<Item = (usize, f32)>) {
        self.nodes.extend(candidates);
        self.starts.push(self.nodes.len());
    }

    pub(super) fn close(&mut self) {
        self.push([self.nodes[0]]);
    }

    /// The labels on the path with the highest sum of scores and `transitions`, a square matrix.
    #[inline(always)]
    pub(super) fn best_path(&mut self, transitions: &[f32], path: &mut Vec<usize>) {
        let side = self.nodes[0].0 + 1;
        self.best_before.clear();
        self.best_before.push(0);
        for step in self.starts.windows(3) {
            for node in step[1]..step[2] {
                let into = &transitions[self.nodes[node].0 * side..][..side];
                let mut best = (step[0], f32::NEG_INFINITY);
                for before in step[0]..step[1] {
                    let (label, score) = self.nodes[before];
                    let score = score + into[label];
                    best = std::hint::select_unpredictable(score > best.1, (before, score), best);
                }
                self.nodes[node].1 += best.1;
                self.best_before.push(best.0);
            }
        }
        path.clear();
        let mut node = self.best_before[self.nodes.len() - 1];
        while node != 0 {
            path.push(self.nodes[node].0);
            node = self.best_before[node];
        }
        path.reverse();
    }

    /// Where scores and `transitions` are factors, not terms: calls `pair` with the place in
    /// `transitions` and the probability of each step between candidates.
    #[inline(always)]
    pub(super) fn weigh(&mut self, transitions: &[f32], mut pair: impl FnMut(usize, f32)) {
        let Self { nodes, starts, forward, backward, .. } = self;
        let side = nodes[0].0 + 1;
        forward.clear();
        forward.push(1.0);
        for step in starts.windows(3) {
            for &(label, factor) in &nodes[step[1]..step[2]] {
                let into = &transitions[label * side..][..side];
                let sum: f32 = (step[0]..step[1]).map(|before| forward[before] * into[nodes[before].0]).sum();
                forward.push(sum * factor);
            }
            // Rescaling each token keeps long sentences in range.
            let scale = forward[step[1]..].iter().sum::<f32>().recip();
            for node in step[1]..step[2] {
                forward[node] *= scale;
                nodes[node].1 *= scale;
            }
        }
        backward.clear();
        backward.resize(nodes.len() - 1, 0.0);
        backward.push(1.0);
        for step in starts.windows(3).rev() {
            for node in step[1]..step[2] {
                let (label, onward) = (nodes[node].0, nodes[node].1 * backward[node]);
                for before in step[0]..step[1] {
                    let place = label * side + nodes[before].0;
                    let through = transitions[place] * onward;
                    backward[before] += through;
                    pair(place, forward[before] * through);
                }
            }
        }
    }

    /// After [`Self::weigh`]: each candidate of a token, with its probability.
    #[inline(always)]
    pub(super) fn probabilities(&self, token: usize) -> impl Iterator<Item = (usize, f32)> {
        let nodes = self.starts[token + 1]..self.starts[token + 2];
        nodes.map(|node| (self.nodes[node].0, self.forward[node] * self.backward[node]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::keys::{join, key};

    /// Three tokens with three labels each have 27 paths, which can simply be listed.
    #[test]
    fn agrees_with_a_list_of_all_paths() {
        for seed in 0..50 {
            let random = |n: usize| key(join(join(seed, n as u64), 0)) as f32 / u32::MAX as f32 * 4.0 - 2.0;
            let transitions: Vec<f32> = (0..16).map(random).collect();
            let emission = |token: usize, label: usize| random(16 + 3 * token + label);
            let score = |&[a, b, c]: &[usize; 3]| {
                let steps = [a * 4 + 3, b * 4 + a, c * 4 + b, 12 + c].map(|place| transitions[place]);
                steps.iter().sum::<f32>() + emission(0, a) + emission(1, b) + emission(2, c)
            };
            let paths: Vec<[usize; 3]> = (0..27).map(|n| [n / 9, n / 3 % 3, n % 3]).collect();
            let filled = |neutral: f32, scale: fn(f32) -> f32| {
                let mut lattice = Lattice::default();
                lattice.open(3, neutral);
                (0..3).for_each(|token| {
                    lattice.push((0..3).map(|label| (label, scale(emission(token, label)))))
                });
                lattice.close();
                lattice
            };

            let mut best = Vec::new();
            filled(0.0, |score| score).best_path(&transitions, &mut best);
            assert_eq!(best, paths.iter().max_by(|a, b| score(a).total_cmp(&score(b))).unwrap());

            let mut lattice = filled(1.0, f32::exp);
            lattice.weigh(&transitions.iter().map(|score| score.exp()).collect::<Vec<_>>(), |_, _| {});
            let total: f32 = paths.iter().map(|path| score(path).exp()).sum();
            for (label, probability) in lattice.probabilities(1) {
                let mass: f32 =
                    paths.iter().filter(|path| path[1] == label).map(|path| score(path).exp()).sum();
                assert!((probability - mass / total).abs() < 1e-5);
            }
        }
    }
}

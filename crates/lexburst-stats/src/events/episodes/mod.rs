//! Bursts that happen in the same cells.

mod merge;

use std::ops::Range;

use merge::Core;

/// A burst joins an episode if the cosine between its cells and the founder's is at least this,
const LEAST_COSINE: f64 = 0.4;
/// or if the founder has at least this share of its cells,
const LEAST_SHARE: f64 = 0.5;
/// and that is at least this many times the share that the founder has of all the cells of its time.
const LEAST_LIFT: f64 = 1.5;
/// A cell remembers only its first episodes, which keeps the work linear.
const EPISODES_A_CELL: usize = 32;
/// Only so many episodes, the first, are compared with one another.
const EPISODES_TO_MERGE: usize = 1000;

/// Groups bursts, which are given surest first, by the cells that hold their terms.
///
/// A burst is compared only with the one that founded an episode, so a lesser term that two stories share
/// does not chain them together.
pub struct Episodes {
    /// Side by side, and not in a list for each cell, so that the cells of a burst are read in order.
    of_cell: Vec<[u32; EPISODES_A_CELL]>,
    remembered: Vec<u8>,
    founders: Vec<Vec<u32>>,
    cores: Vec<Core>,
    shared: Vec<u32>,
    /// Room for every episode, and one more.
    touched: Vec<u32>,
}

impl Episodes {
    /// No episodes yet, among this many cells.
    pub fn new(cells: usize) -> Self {
        Self {
            of_cell: vec![[0; EPISODES_A_CELL]; cells],
            remembered: vec![0; cells],
            founders: Vec::new(),
            cores: Vec::new(),
            shared: Vec::new(),
            touched: vec![0],
        }
    }

    /// The episode, counted from 0, that a burst joins or founds. Of all the cells of its `time`, its term is
    /// in `cells`, which ascend.
    pub fn place(&mut self, cells: &[u32], time: Range<usize>) -> usize {
        let Some(episode) = self.nearest(cells, time.clone()) else { return self.found(cells, time) };
        if let Some(core) = self.cores.get_mut(episode) {
            core.add_term(cells);
        }
        episode
    }

    /// Joins the episodes whose cells largely coincide, and returns for each the one that it is now part of.
    pub fn merge(self) -> Vec<usize> {
        let alone = self.cores.len()..self.founders.len();
        merge::hosts(self.cores).into_iter().chain(alone).collect()
    }

    /// The episode that a burst would join.
    pub fn nearest(&mut self, cells: &[u32], time: Range<usize>) -> Option<usize> {
        let (mut touched, counts, places) = (0, &mut self.shared[..], &mut self.touched[..]);
        for &cell in cells {
            for &episode in &self.of_cell[cell as usize][..self.remembered[cell as usize].into()] {
                // Whether an episode is new cannot be foretold, so there is no branch on it.
                places[touched] = episode;
                touched += usize::from(counts[episode as usize] == 0);
                counts[episode as usize] += 1;
            }
        }
        let suitable =
            self.touched[..touched].iter().map(|&episode| episode as usize).filter_map(|episode| {
                let (founder, shared) =
                    (&self.founders[episode], f64::from(std::mem::take(&mut self.shared[episode])));
                let cosine = shared / (cells.len() as f64 * founder.len() as f64).sqrt();
                let share = shared / cells.len() as f64;
                let before = |cell: usize| founder.partition_point(|&own| (own as usize) < cell);
                let by_chance = || (before(time.end) - before(time.start)) as f64 / time.len() as f64;
                (cosine >= LEAST_COSINE || share >= LEAST_SHARE && share >= LEAST_LIFT * by_chance())
                    .then_some((cosine, episode))
            });
        suitable.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1))).map(|(_, episode)| episode)
    }

    fn found(&mut self, cells: &[u32], time: Range<usize>) -> usize {
        let episode = self.founders.len();
        self.founders.push(cells.to_vec());
        self.cores.extend((episode < EPISODES_TO_MERGE).then(|| Core::new(cells, time)));
        self.shared.push(0);
        self.touched.push(0);
        for &cell in cells {
            let remembered = &mut self.remembered[cell as usize];
            if let Some(place) = self.of_cell[cell as usize].get_mut(usize::from(*remembered)) {
                *place = episode as u32;
                *remembered += 1;
            }
        }
        episode
    }
}

//! What a model makes of one text.

use std::sync::Arc;

use lexburst_stats::authorship::mean_and_sd;

/// A text's scores, which are the means over its pieces.
pub(crate) struct Reading {
    pub document: u32,
    /// The author that it names, if that is one of the study's.
    pub author: Option<usize>,
    pub words: u32,
    pub pieces: usize,
    /// By author. One whom the model does not know has the lowest of the others'.
    pub scores: Vec<f32>,
    /// The likeliest author and the next.
    pub leaders: [usize; 2],
    /// How like theirs its use of the common words is, as a cosine.
    pub likeness: [f32; 2],
    /// How many words of each author the model learnt from.
    pub known_words: Arc<[u64]>,
}

impl Reading {
    /// Each of `documents` with its reading and what was `made` of that, if it has one. `texts` must be in
    /// order of document.
    pub fn beside<'a, T: Copy>(
        documents: &[u32],
        texts: &'a [Self],
        made: Vec<T>,
    ) -> Vec<(u32, Option<(&'a Self, T)>)> {
        let place = |document: u32| texts.binary_search_by_key(&document, |text| text.document).ok();
        documents.iter().map(|&document| (document, place(document).map(|n| (&texts[n], made[n])))).collect()
    }

    /// The authors whom the model knows.
    pub fn candidates(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.scores.len()).filter(|&author| self.known_words[author] > 0)
    }

    /// The author that it names, if the model knows them.
    pub fn known_author(&self) -> Option<usize> {
        self.author.filter(|&author| self.known_words[author] > 0)
    }

    /// Whether its likeliest author is the one that it names.
    pub fn is_right(&self) -> bool {
        self.author == Some(self.leaders[0])
    }

    /// The score of a claim that each author wrote it.
    pub fn claims(&self, renormalised: bool) -> Vec<f32> {
        let (mean, sd) = mean_and_sd(self.candidates().map(|author| self.scores[author].into()));
        let (mean, sd) = if renormalised { (mean, sd.max(1e-12)) } else { (0.0, 1.0) };
        self.scores.iter().map(|&score| ((f64::from(score) - mean) / sd) as f32).collect()
    }
}

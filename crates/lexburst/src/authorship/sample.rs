//! Which of the known pieces are learnt from, where there are more than would help.

use lexburst_index::wording::thousands;
use lexburst_stats::authorship::spread;

use super::texts::Piece;

/// More of one book says little more of its author, and would outweigh their other books.
const MOST_OF_SOURCE: u64 = 50_000;
/// Beyond so many words in all, the authors with the most are cut down to an equal number,
const MOST_IN_ALL: u64 = 8_000_000;
/// though never below this.
const LEAST_OF_AUTHOR: u64 = 10_000;
/// Towards those, a shorter piece counts as so many words, as it costs about as much.
const LEAST_OF_PIECE: u32 = 50;

fn cost(piece: &Piece) -> u64 {
    piece.words.max(LEAST_OF_PIECE).into()
}

fn total_cost(pieces: &[&Piece]) -> u64 {
    pieces.iter().map(|piece| cost(piece)).sum()
}

fn words(pieces: &[&Piece]) -> u64 {
    pieces.iter().map(|piece| u64::from(piece.words)).sum()
}

/// All of a short source's pieces, and an even sample of a long one's.
pub(super) fn of_source(pieces: Vec<&Piece>) -> Vec<&Piece> {
    match words(&pieces) {
        ..=MOST_OF_SOURCE => pieces,
        words => spread(&pieces, (pieces.len() as u64 * MOST_OF_SOURCE).div_ceil(words) as usize),
    }
}

/// All of some pieces, in their order, or if they are too many an even sample of the most prolific authors'.
pub(super) fn of_authors(
    mut pieces: Vec<&Piece>,
    author: impl Fn(&Piece) -> usize,
    authors: usize,
) -> Vec<&Piece> {
    if total_cost(&pieces) <= MOST_IN_ALL {
        return pieces;
    }
    let mut sizes = vec![0; authors];
    pieces.iter().for_each(|piece| sizes[author(piece)] += cost(piece));
    let most = level(sizes.clone(), MOST_IN_ALL).max(LEAST_OF_AUTHOR);
    // Each piece earns its author the share `most / size` of a place.
    let mut earned = Vec::from_iter(sizes.iter().map(|size| size.saturating_sub(1)));
    pieces.retain(|piece| {
        let (earned, size) = (&mut earned[author(piece)], sizes[author(piece)]);
        *earned += most.min(size);
        earned.checked_sub(size).map(|left| *earned = left).is_some()
    });
    pieces
}

/// The height to which the greatest of `sizes` must be cut for them to add up to no more than `total`.
fn level(mut sizes: Vec<u64>, mut total: u64) -> u64 {
    sizes.sort_unstable();
    for (left, size) in (1..=sizes.len() as u64).rev().zip(sizes) {
        if size * left > total {
            return total / left;
        }
        total -= size;
    }
    u64::MAX
}

/// What to tell the user where some known pieces were left out of `sample`.
pub(super) fn note(sample: &[&Piece]) -> String {
    let [kept, of_source] = [words(sample), MOST_OF_SOURCE].map(thousands);
    match total_cost(sample) < MOST_IN_ALL * 9 / 10 {
        true => format!("a long known text is learnt from {of_source} of its words, spread through it"),
        false => format!(
            "styles are learnt from {kept} of the known words, spread evenly through each author's texts"
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_most_prolific_are_cut_down_and_evenly() {
        let author = |piece: &Piece| [1, 20_001].partition_point(|&first| first <= piece.document);
        let all =
            Vec::from_iter((0..30_000).map(|document| Piece { document, words: 1_000, ..Piece::default() }));
        let kept = of_authors(all.iter().collect(), author, 4);
        let by_author = Vec::from_iter(kept.chunk_by(|a, b| author(a) == author(b)));
        assert_eq!(Vec::from_iter(by_author.iter().map(|own| own.len())), [1, 4_000, 4_000]);
        assert!(by_author[1].windows(2).all(|pair| (5..=6).contains(&(pair[1].document - pair[0].document))));
        assert_eq!(of_authors(all[..8_000].iter().collect(), author, 4).len(), 8_000);
    }
}

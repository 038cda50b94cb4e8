//! What goes into an index comes out again.

use lexburst_index::{Builder, Dedupe, Error, Index, Parts, Progress, Silent};
use lexburst_text::{Tokenizer, fold};
use proptest::prelude::*;
use serde_json::json;

use crate::support::{self, batches, index, occurrences, plain_view, records};

fn check_round_trip(index: &Index, texts: &[String]) {
    let view = plain_view(index).unwrap();
    let slow = |text: &String| -> Vec<_> {
        index
            .tokenizer()
            .words(text)
            .zip(1..)
            .map(|(word, position)| (fold(word).into_owned(), position, 1))
            .collect()
    };
    assert!(occurrences(&view).unwrap() == texts.iter().map(slow).collect::<Vec<_>>());
    // A blank text is read as an empty one.
    let unless_blank = |text: &'_ String| if text.trim().is_empty() { String::new() } else { text.clone() };
    assert!(support::texts(&view).unwrap() == texts.iter().map(unless_blank).collect::<Vec<_>>());
}

/// Words that get rarer with their number, in several spellings.
fn prose(words: usize, mut state: u64) -> String {
    let word = |_| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let number = (state >> 44) >> (state >> 20 & 15);
        format!(
            "{}{number}{}",
            ["w", "W", "é", "a_word_of_many_letters"][(state >> 10 & 3) as usize],
            [" ", " ", ", ", ".\n"][(state >> 12 & 3) as usize]
        )
    };
    (0..words).map(word).collect()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn small_corpora_come_back_whole(
        texts in prop::collection::vec("(a|Ab|don’t|é|北京|_|1,5| |\n\n|--|\\.){0,30}", 0..6),
        tokenizer in prop::sample::select(&[Tokenizer::Words, Tokenizer::Letters, Tokenizer::Whitespace][..]),
    ) {
        let builder = Builder { tokenizer, ..Builder::default() };
        check_round_trip(&builder.temporary(batches(&records(&texts)), Parts::ALL, &Silent).unwrap().index, &texts);
    }

    #[test]
    fn any_passage_is_the_original_text(first in 1..900u32, length in 0..600u32) {
        let text = prose(1000, 7);
        let view = plain_view(&index(&records(&["before it", &text, "after it"]))).unwrap();
        let passage = view.reader().passage(1, first..=first + length).unwrap();
        let expected = Tokenizer::Words.words(&text).skip(first as usize - 1).take(length as usize + 1);
        prop_assert!(passage.tokens.iter().map(|range| &passage.text[range.clone()]).eq(expected));
        prop_assert!(text.contains(&passage.text));
    }
}

#[test]
fn many_waves_and_a_long_document_make_the_same_file_on_any_number_of_threads() {
    let mut texts: Vec<String> = (0..3000).map(|n| prose(n % 300, n as u64)).collect();
    texts.insert(1500, prose(500_000, 1));
    let folder = tempfile::tempdir().unwrap();
    let files = [1, 3].map(|threads| {
        let path = folder.path().join(format!("{threads}.lxb"));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Builder::default().save(batches(&records(&texts)), &path, &Silent)).unwrap();
        path
    });
    assert!(std::fs::read(&files[0]).unwrap() == std::fs::read(&files[1]).unwrap());
    check_round_trip(&Index::open(&files[0]).unwrap(), &texts);
}

#[test]
fn several_shards_read_as_their_concatenation() {
    let texts: Vec<String> = (0..9).map(|n| prose(n * 40, n as u64)).collect();
    let all = records(&texts);
    let joined = [&all[2..2], &all[2..7], &all[7..]]
        .iter()
        .fold(index(&all[..2]), |so_far, part| so_far.then(&index(part)).unwrap());
    check_round_trip(&joined, &texts);
    assert_eq!(support::ids(&plain_view(&joined).unwrap()), support::ids(&plain_view(&index(&all)).unwrap()));
}

#[test]
fn repeats_are_counted_or_left_out() {
    let all = [("a", "one"), ("b", "one"), ("a", "two"), ("c", ""), ("d", "")]
        .map(|(id, text)| json!({"id": id, "text": text}));
    let build = |dedupe| {
        let built =
            Builder { dedupe, ..Builder::default() }.temporary(batches(&all), Parts::ALL, &Silent).unwrap();
        (support::ids(&plain_view(&built.index).unwrap()).concat(), built.notes.join("\n"))
    };
    let (ids, notes) = build(None);
    assert!(
        ids == "abacd"
            && notes.contains("1 document with the same id")
            && notes.contains("1 document with the same text")
    );
    assert_eq!(build(Some(Dedupe::Id)).0, "abcd");
    let (ids, notes) = build(Some(Dedupe::Text));
    assert!(ids == "aacd" && notes.contains("left out 1 repeated document"));
}

#[test]
fn a_cancelled_run_leaves_the_earlier_index_and_nothing_else() {
    struct Cancels;
    impl Progress for Cancels {
        fn begin(&self, _: &str, _: Option<u64>) {}
        fn advance(&self, _: u64) -> bool {
            false
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("corpus.lxb");
    Builder::default().save(batches(&records(&["the first"])), &path, &Silent).unwrap();
    let second = Builder::default().save(batches(&records(&["the second"])), &path, &Cancels);
    assert!(matches!(second, Err(Error::Cancelled)));
    check_round_trip(&Index::open(&path).unwrap(), &["the first".to_owned()]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

//! The stemmers, against their authors' word lists.

use std::fs::File;
use std::io::read_to_string;

use flate2::read::GzDecoder;
use lexburst_text::Stemmer;

fn stemmer(name: &str) -> Stemmer {
    name.parse().unwrap()
}

fn lines(name: &str) -> Vec<String> {
    let path = format!("{}/stemmer/{name}.txt.gz", std::env::var("LEXBURST_CORPORA").unwrap());
    read_to_string(GzDecoder::new(File::open(path).unwrap())).unwrap().lines().map(Into::into).collect()
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn the_published_lists_match_line_for_line() {
    for (name, words, stems, length) in [
        ("porter", "porter/porter_vocabulary", "porter/porter_original_output", 23_531),
        ("porter-martin", "porter/porter_vocabulary", "porter/porter_martin_output", 23_531),
        ("porter", "snowball-porter/voc", "snowball-porter/output", 42_603),
        ("english", "snowball-english/voc", "snowball-english/output", 42_649),
    ] {
        let (stemmer, words, stems) = (stemmer(name), lines(words), lines(stems));
        assert_eq!([words.len(), stems.len()], [length; 2]);
        let found = words.iter().zip(&stems).map(|(word, stem)| (word, stem, stemmer.stem(word)));
        let wrong: Vec<_> = found.filter(|(_, stem, found)| *stem != found).collect();
        assert!(wrong.is_empty(), "{name}: {wrong:?}");
    }
}

#[test]
fn porters_program_departs_from_his_paper_in_three_ways() {
    for (word, paper, program) in [
        ("is", "i", "is"),
        ("possibly", "possibli", "possibl"),
        ("technologies", "technologi", "technolog"),
        ("feebly", "feebli", "feebli"),
        ("geology", "geologi", "geologi"),
        ("reasonably", "reason", "reason"),
    ] {
        assert_eq!([stemmer("porter").stem(word), stemmer("porter-martin").stem(word)], [paper, program]);
    }
}

#[test]
fn a_term_is_never_empty() {
    let porter = stemmer("porter");
    assert_eq!(
        [porter.stem("s"), porter.term("s"), porter.term("S"), porter.term("cats")],
        ["", "s", "S", "cat"]
    );
}

#[test]
fn capitals_survive_stemming() {
    for (name, word, stem) in [
        ("porter", "PONIES", "PONI"),
        ("porter", "HAPPY", "HAPPI"),
        ("porter", "HOPING", "HOPE"),
        ("porter", "Happy", "Happi"),
        ("english", "McDonalds", "McDonald"),
        ("german", "Häuser", "Haus"),
        ("german", "Ärzte", "Arzt"),
        ("english", "İSTANBULS", "İSTANBUL"),
        ("german", "STRASSEN", "STRASS"),
        ("german", "Straßen", "Strass"),
        ("ru", "Книги", "Книг"),
    ] {
        assert_eq!(stemmer(name).stem(word), stem);
    }
}

#[test]
fn names_are_forgiving_and_listed() {
    assert_eq!([stemmer("DE"), stemmer("Porter_Martin")].map(String::from), ["german", "porter-martin"]);
    assert!("klingon".parse::<Stemmer>().unwrap_err().contains("porter, porter-martin, portuguese"));
}

use lexburst_annotate::{Column, Error, Gold, Sentence, Spans};

fn spans(sentence: &Sentence, spans: Spans) -> Vec<String> {
    spans
        .of(sentence)
        .iter()
        .map(|span| format!("{} {}", span.label, sentence.text(span.tokens.clone())))
        .collect()
}

#[test]
fn every_scheme_of_marks_gives_the_same_spans() {
    for marks in [
        "B-PER I-PER B-PER O B-LOC",
        "I-PER I-PER B-PER O I-LOC",
        "B-PER E-PER S-PER O S-LOC",
        "B-PER L-PER U-PER O U-LOC",
    ] {
        let rows = || ["Ann", "Lee", "Bo", "#", "Oslo"].into_iter().zip(marks.split(' '));
        let plain: String = rows().map(|(word, mark)| format!("{word} {mark}\n")).collect();
        let numbered: String =
            (1..).zip(rows()).map(|(at, (word, mark))| format!("{at}\t{word}\t{mark}\t-\tx\n")).collect();
        for file in [format!("-DOCSTART- O\n\n{plain}"), format!("# sent_id = 1\n{numbered}\n\n")] {
            let gold = Gold::read(&file, &[], None).unwrap();
            assert_eq!(spans(&gold.texts[0][0], Spans::Entities), ["PER Ann Lee", "PER Bo", "LOC Oslo"]);
        }
    }
}

#[test]
fn columns_are_told_by_their_values_or_named() {
    let gold = Gold::read("# # B-NP O\nOslo NNP I-NP B-LOC\n", &[], None).unwrap();
    let sentence = &gold.texts[0][0];
    assert_eq!(
        (sentence.tokens[1].xpos, spans(sentence, Spans::Chunks)),
        ("NNP", vec!["NP # Oslo".to_owned()])
    );
    assert_eq!(spans(sentence, Spans::Entities), ["LOC Oslo"]);

    let file = "cats cat NOUN\nsleep sleep VERB\n";
    assert!(Gold::read(file, &[], None).is_err_and(|error| error.to_string().contains("--columns")));
    let gold = Gold::read(file, &[Column::Form, Column::Lemma, Column::Upos], None).unwrap();
    assert_eq!((&*gold.texts[0][0].tokens[0].lemma, gold.texts[0][0].tokens[0].upos), ("cat", "NOUN"));
}

#[test]
fn a_bad_line_is_named() {
    for file in ["a B-X\nb I-X\nc\n", "a B-X\nb I-X\nc X\n"] {
        assert!(matches!(Gold::read(file, &[], None), Err(Error::Line { line: 3, .. })), "{file}");
    }
}

#[test]
fn a_tree_gives_chunks_and_its_text() {
    let words = "1 The DET 4 det|2 very ADV 3 advmod|3 old ADJ 4 amod|4 dog NOUN 7 nsubj|5-6 didn't _ _ _|5 did AUX 7 aux|\
        6 n't PART 7 advmod|7 give VERB 0 root|8 up ADP 7 compound:prt|9 in ADP 11 case|10 New PROPN 11 compound|\
        11 York PROPN 7 obl";
    let line = |word: &str| {
        let [id, form, upos, head, relation] = word.split(' ').collect::<Vec<_>>()[..] else {
            unreachable!()
        };
        format!("{id}\t{form}\t_\t{upos}\t_\t_\t{head}\t{relation}\t_\t_\n")
    };
    let file: String = words.split('|').map(line).collect();
    let text = &Gold::read(&file, &[], None).unwrap().texts[0];
    assert_eq!(
        spans(&text[0], Spans::Chunks),
        ["NP The very old dog", "VP didn't give", "PRT up", "PP in", "NP New York"]
    );
    assert_eq!(Gold::raw_text(text), "The very old dog didn't give up in New York");
}

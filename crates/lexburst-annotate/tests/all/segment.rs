use lexburst_annotate::{Layers, Pipeline, sentences};
use proptest::prelude::*;

/// The tokens parted by spaces, and the sentences by ` | `.
fn cut(text: &str) -> String {
    let forms = |sentence: &lexburst_annotate::Sentence| {
        sentence.tokens.iter().map(|token| token.form).collect::<Vec<_>>().join(" ")
    };
    sentences(text).iter().map(forms).collect::<Vec<_>>().join(" | ")
}

#[test]
fn tokens_are_as_documented() {
    for (text, tokens) in [
        ("John’s sick, isn't he", "John ’s sick , is n't he"),
        ("I cannot, won't and shouldn't've", "I can not , wo n't and should n't 've"),
        ("O'Brien's dogs' o'clock", "O'Brien 's dogs ' o'clock"),
        ("database, data-base or e-mail", "database , data - base or e-mail"),
        ("C++, C#, A/C and/or AT&T's", "C++ , C# , A/C and / or AT&T 's"),
        ("the U.S., e.g. Ph.D. work", "the U.S. , e.g. Ph.D. work"),
        ("well :-) so... one--two what?!", "well :-) so ... one -- two what ?!"),
        (
            "(see https://example.org/a_(b)?c=1), or www.example.com.",
            "( see https://example.org/a_(b)?c=1) , or www.example.com .",
        ),
        ("<ann.lee@example.co.uk>, @ann #news notes.txt", "< ann.lee@example.co.uk > , @ann #news notes.txt"),
        (
            "$1,000.50 at 10:30pm, 5% in 1990-95, 555-0142 1st",
            "$ 1,000.50 at 10:30 pm , 5 % in 1990 - 95 , 555-0142 1st",
        ),
        ("“naïve” cafe\u{301}—ok👍🏽🇫🇮", "“ naïve ” cafe\u{301} — ok 👍🏽 🇫🇮"),
        ("বাংলা ভাষা", "বাংলা ভাষা"),
    ] {
        assert_eq!(cut(text), tokens);
    }
}

#[test]
fn sentences_end_where_a_reader_would_end_them() {
    for (text, expected) in [
        ("Dr. J. Smith left. She ran.", "Dr. J. Smith left . | She ran ."),
        ("He chairs Acme Inc. The U.S. Navy pays.", "He chairs Acme Inc. | The U.S. Navy pays ."),
        ("\"Stop!\" he said. \"Now.\" We did.", "\" Stop ! \" he said . | \" Now . \" | We did ."),
        ("See No. 5 first.", "See No . 5 first ."),
        ("A TITLE\n\nOne line\nruns on", "A TITLE | One line runs on"),
        ("Stop.\u{200F} Go \u{200E} on\n\n\u{FEFF} three", "Stop . | Go on | three"),
        ("nice one. thanks", "nice one . | thanks"),
        ("我们喜欢。他们不。", "我们 喜欢 。 | 他们 不 。"),
    ] {
        assert_eq!(cut(text), expected);
    }
    assert_eq!(sentences(&"word ".repeat(2500)).len(), 3);
}

proptest! {
    #[test]
    fn every_character_is_in_one_token_and_spans_stay_in_order(
        text in "([A-Z][a-z]{0,3}|[a-z]{1,3}|[0-9]{1,4}|Inc|Bank|of|and|CEO|Mr|n't|www|com|Ph\\.D|[ -/:-@]| | |\n\n|[é’“—我ก👍\u{301}\u{200D}]){0,40}"
    ) {
        let found = Pipeline::english().annotate(&text, Layers::ALL);
        let tokens = || found.iter().flat_map(|sentence| &sentence.tokens);
        let joined: String = tokens().map(|token| &text[token.start..token.end()]).collect();
        prop_assert_eq!(joined.replace('\u{200D}', ""), text.replace([' ', '\n', '\u{200D}'], ""));
        prop_assert!(tokens().all(|token| !token.form.is_empty() && !token.upos.is_empty() && !token.lemma.is_empty()));
        for sentence in &found {
            for spans in [&sentence.chunks, &sentence.entities] {
                let ends = spans.iter().flat_map(|span| [span.tokens.start, span.tokens.end]);
                prop_assert!(ends.chain([sentence.tokens.len()]).is_sorted());
                prop_assert!(spans.iter().all(|span| !span.tokens.is_empty()));
            }
        }
    }
}

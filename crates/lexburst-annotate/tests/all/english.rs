use lexburst_annotate::{Layers, Pipeline};

fn entities(text: &str) -> Vec<String> {
    let sentences = Pipeline::english().annotate(text, Layers::ALL);
    let each = sentences.iter().flat_map(|sentence| {
        sentence
            .entities
            .iter()
            .map(|entity| format!("{} {}", entity.label, sentence.text(entity.tokens.clone())))
    });
    each.collect()
}

#[test]
fn context_decides_tags_and_lemmas() {
    let sentences = Pipeline::english()
        .annotate("The children saw the meeting. She is meeting us, having zorbled.", Layers::ALL);
    let tokens = sentences.iter().flat_map(|sentence| &sentence.tokens);
    let words: Vec<_> =
        tokens.filter(|token| token.upos != "PUNCT").map(|token| (token.upos, &*token.lemma)).collect();
    let nouns_and_verbs = [1, 2, 4, 7, 10].map(|at| words[at]);
    assert_eq!(
        nouns_and_verbs,
        [("NOUN", "child"), ("VERB", "see"), ("NOUN", "meeting"), ("VERB", "meet"), ("VERB", "zorble")]
    );
}

#[test]
fn a_noun_phrase_has_a_determiner_modifiers_and_a_head() {
    let sentence =
        &Pipeline::english().annotate("I spent the long dinner hour at Guantanamo Bay.", Layers::SYNTAX)[0];
    let parts = |phrase: lexburst_annotate::NounPhrase| {
        [phrase.determiner, phrase.modifiers, phrase.head].map(|part| sentence.text(part))
    };
    let phrases: Vec<_> = sentence.noun_phrases().map(parts).collect();
    assert_eq!(phrases, [["", "", "I"], ["the", "long dinner", "hour"], ["", "", "Guantanamo Bay"]]);
}

#[test]
fn companies_and_titles_are_told_apart() {
    assert_eq!(
        entities(
            "Scott Marine Corp and the Bank of Ireland met Finance Minister Odile Varga in Paris on Monday."
        ),
        ["ORG Scott Marine Corp", "ORG Bank of Ireland", "PER Odile Varga", "LOC Paris"]
    );
    assert_eq!(
        entities("It was sold to Harlow and Finch Co, a Zentrix spokesman said."),
        ["ORG Harlow and Finch Co", "ORG Zentrix"]
    );
}

#[test]
fn short_mentions_follow_the_full_name() {
    assert_eq!(
        entities("Baxter Tools Inc named Helen Rivers chairman. Rivers said Baxter would grow."),
        ["ORG Baxter Tools Inc", "PER Helen Rivers", "PER Rivers", "ORG Baxter"]
    );
}

#[test]
fn a_headline_in_capitals_is_read_as_ordinary_text() {
    let text = "QUILLON SEES HIGHER 4TH QTR PROFITS IN CANADA\n\nQuillon Inc said sales rose.";
    assert_eq!(entities(text), ["ORG QUILLON", "LOC CANADA", "ORG Quillon Inc"]);
    let headline = &Pipeline::english().annotate(text, Layers::TAGS)[0];
    assert_eq!([0, 1, 2, 5].map(|at| headline.tokens[at].upos), ["PROPN", "VERB", "ADJ", "NOUN"]);
}

#[test]
fn a_news_agency_that_signs_a_story_is_no_person() {
    assert_eq!(entities("Quillon Inc said sales rose.\n Reuter\n"), ["ORG Quillon Inc", "ORG Reuter"]);
    assert_eq!(entities("Sales rose.\n REUTER"), ["ORG REUTER"]);
    assert_eq!(entities("They met Mr Edzard Reuter"), ["PER Edzard Reuter"]);
}

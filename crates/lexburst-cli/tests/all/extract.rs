//! `extract`.

use crate::support::Scratch;

fn facts(text: &str) -> Vec<String> {
    let rows = Scratch::new().write("a.txt", text).run(&["extract", "a.txt"]).rows();
    rows.iter()
        .map(|row| ["name", "title", "organization"].map(|column| row.text(column)).join(" | "))
        .collect()
}

/// The people and wordings of a well-known example of information extraction.
#[test]
fn the_three_executives() {
    let text = "For a long time, Microsoft Corporation CEO Bill Gates spoke against open source.\n\n\
        Now Microsoft likes the idea, and Gates says so.\n\n\
        \"We can share code,\" said Bill Veghte, a Microsoft VP. \"That is a change.\"\n\n\
        Richard Stallman, founder of the Free Software Foundation, disagreed.";
    assert_eq!(
        facts(text),
        [
            "Bill Gates | CEO | Microsoft",
            "Bill Veghte | VP | Microsoft",
            "Richard Stallman | founder | Free Software Foundation"
        ]
    );
}

#[test]
fn the_usual_wordings() {
    for (text, fact) in [
        (
            "Norvex Inc <NVX> chairman and chief executive officer Jane Roe said sales rose.",
            "Jane Roe | chairman and chief executive officer | Norvex Inc",
        ),
        (
            "Prices will fall, said John Kemp, an oil analyst with Harbour Securities Ltd.",
            "John Kemp | oil analyst | Harbour Securities Ltd.",
        ),
        (
            "Peter Lamb, 54, vice president of marketing for Norvex Corp, will retire.",
            "Peter Lamb | vice president of marketing | Norvex Corp",
        ),
        ("Anna Berg was named president of the Bank of Norland.", "Anna Berg | president | Bank of Norland"),
        (
            "Mary Smith spoke first. Smith, the treasurer of Norvex Corp, left.",
            "Mary Smith | treasurer | Norvex Corp",
        ),
    ] {
        let found = facts(text);
        assert!(found == [fact], "{text}: {found:?}");
    }
}

#[test]
fn a_country_is_no_organization() {
    let text = "French President Francois Mitterrand met Finance Secretary Ann Roe and John Smith, the president of Mexico.";
    assert_eq!(facts(text), [""; 0]);
}

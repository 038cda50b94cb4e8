//! RIS, MEDLINE and SMART.

use super::*;

#[test]
fn a_ris_record_ends_at_its_end_tag() {
    let record = |title| format!("TY  - JOUR\nTI  - {title}\nER  - ");
    for joint in ["", "\u{feff}", "\n", "\nLink: here\n\n"] {
        assert_eq!(texts("a.ris", record("Cats") + joint + &record("Dogs")), ["Cats", "Dogs"], "{joint:?}");
    }
    assert_eq!(
        texts("a.ris", record("Cats") + "\nTI  - Dogs\nER-positive\nER  -"),
        ["Cats", "Dogs ER-positive"]
    );
    assert_eq!(texts("a.txt", format!("Provider: A library\n\n{}", record("Cats"))), ["Cats"]);
    assert_says(&failure("a.ris", record("Cats") + "\nTY  - JOUR\nTI  - Do"), &["line 4", "`ER`"]);
}

#[test]
fn lists_and_dates_may_span_lines() {
    let ris = |tags| briefs("a.ris", format!("TY  - JOUR\n{tags}\nER  -\n")).remove(0);
    assert_says(&ris("KW  - cats\nwild\n  dogs"), &["keywords=[cats|wild dogs]"]);
    assert_says(&ris("PY  - 2019\nDA  - MAR 15"), &["date=2019-03-15 "]);
    assert_says(&ris("PY  - 2019\nDA  - 2019/05/04"), &["date=2019-05-04 "]);
    assert_says(&ris("PY  - 2019\nDA  - 2021/05/04"), &["date=2019 "]);
    assert_eq!(
        briefs("a.all", ".I 1\n.A\nLee, A.\nRoy, B.\n.W\nwe\nsee\n"),
        ["1 <we see> author=[Lee, A.|Roy, B.]"]
    );
}

#[test]
fn another_abstract_serves_where_there_is_no_main_one() {
    assert_eq!(
        texts("a.nbib", "PMID- 1\nOAB - other\n\nPMID- 2\nAB  - main\nOAB - other\n"),
        ["other", "main"]
    );
}

#[test]
fn any_space_may_follow_the_mark_of_a_smart_record() {
    assert_eq!(briefs("a.all", ".I\t1\n.W\nsea\n.I\u{a0}2\n.W\nwall\n"), ["1 <sea>", "2 <wall>"]);
}

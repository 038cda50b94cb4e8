//! `namesakes`: people, rankings, pairs and stored weights.

use std::collections::BTreeMap;

use serde_json::json;

use crate::support::{Run, Scratch, corpus, in_repository, records};

/// A PMID, a title, a journal, and each author's surname, given names and affiliation.
type Paper = (u32, &'static str, &'static str, &'static [[&'static str; 3]]);

const KIDNEY: &str = "Division of Nephrology, Tromsø University Hospital, Norway.";
const LASER: &str = "Photonics Laboratory, Otago Polytechnic, New Zealand.";

#[rustfmt::skip]
const PAPERS: [Paper; 5] = [
    (1, "Dialysis and hypertension", "Kidney", &[["Ødegård", "Runa K", KIDNEY], ["Quillfeldt", "Bo", ""]]),
    (2, "Solitons in fibre lasers", "Optics", &[["Odegard", "Rolf", LASER], ["Tuiasosopo", "Mele", ""]]),
    (3, "Hypertension after dialysis", "Kidney", &[["Quillfeldt", "Bo", KIDNEY], ["Odegard", "R K", ""]]),
    (4, "Fibre lasers", "Optics", &[["Odegard", "Rolf", LASER], ["Odegard", "Rolf", LASER], ["Tuiasosopo", "M", ""]]),
    (5, "Iron in dialysis", "Kidney", &[["Odegard", "Runa", KIDNEY]]),
];

fn initials(given: &str) -> String {
    given.split(' ').map(|name| &name[..1]).collect()
}

fn exports() -> Scratch {
    let (mut medline, mut xml) = (String::new(), String::from("<PubmedArticleSet>"));
    for (pmid, title, journal, authors) in PAPERS {
        medline += &format!(
            "\nPMID- {pmid}\nDP  - 201{pmid}\nTI  - {title}\nJT  - {journal}\nCN  - The Study Group\n"
        );
        xml += &format!(
            "<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><Journal><Title>{journal}</Title><JournalIssue>\
             <PubDate><Year>201{pmid}</Year></PubDate></JournalIssue></Journal><ArticleTitle>{title}</ArticleTitle>\
             <AuthorList><Author><CollectiveName>The Study Group</CollectiveName></Author>"
        );
        for [last, given, place] in authors {
            let initials = initials(given);
            medline += &format!("FAU - {last}, {given}\nAU  - {last} {initials}\n");
            medline.extend((!place.is_empty()).then(|| format!("AD  - {place}\n")));
            xml += &format!(
                "<Author><LastName>{last}</LastName><ForeName>{given}</ForeName><Initials>{initials}</Initials>"
            );
            xml.extend(
                (!place.is_empty()).then(|| {
                    format!("<AffiliationInfo><Affiliation>{place}</Affiliation></AffiliationInfo>")
                }),
            );
            xml += "</Author>";
        }
        xml += "</AuthorList></Article></MedlineCitation></PubmedArticle>";
    }
    let scratch = Scratch::new();
    scratch.write("a.nbib", medline).write("a.xml", xml + "</PubmedArticleSet>");
    scratch
}

fn namesakes(scratch: &Scratch, options: &[&str]) -> Run {
    scratch.run(&[&["namesakes", "a.nbib"], options].concat())
}

fn measure(run: &Run, name: &str) -> f64 {
    let value = run.rows().iter().find(|row| row.text("measure") == name).unwrap().number("value");
    println!("{name} {value:.3}");
    value
}

#[test]
fn a_few_records_are_sorted_by_the_shipped_weights_in_either_export() {
    let scratch = exports();
    let all = namesakes(&scratch, &[]);
    all.says(&["too few", "stored"]);
    assert_eq!(all.output(), scratch.run(&["namesakes", "a.xml"]).output());
    assert_eq!(
        all.output(),
        scratch.run(&["namesakes", "a.nbib", "a.xml"]).says(&["5 records met before"]).output()
    );
    let people =
        Vec::from_iter(all.rows().iter().map(|row| format!("{}:{}", row.text("person"), row.text("pmid"))));
    // The two authors of paper 4 cannot be one person, and the consortium is none.
    let expected = "Ødegård R #1:1 Ødegård R #1:3 Ødegård R #1:5 Ødegård R #2:2 Ødegård R #2:4 Ødegård R #3:4 \
        Quillfeldt B #1:1 Quillfeldt B #1:3 Tuiasosopo M #1:2 Tuiasosopo M #1:4";
    assert_eq!(people.join(" "), expected);
    for name in ["Odegard R", "ødegård r", "Odegard, Runa", "Odegard RK", "Odegard"] {
        assert_eq!(namesakes(&scratch, &["--name", name]).rows(), all.rows()[..6], "{name}");
    }
    namesakes(&scratch, &["--name", "Odegaard R"]).fails(1, &["Ødegård R"]);
}

#[test]
fn the_evidence_adds_up_to_the_probability() {
    let scratch = exports();
    let like = namesakes(&scratch, &["--like", "1"]);
    assert_eq!(like.says(&["Ødegård, Runa K"]).column("pmid")[..2], ["3", "5"]);
    let columns = Vec::from_iter(
        like.output().lines().next().unwrap().split('\t').skip_while(|&name| name != "first_name"),
    );
    for row in like.rows() {
        let (bits, prior) = (
            columns.iter().filter_map(|name| row.text(name).parse::<f64>().ok()).sum::<f64>(),
            row.number("prior"),
        );
        assert!(
            (row.number("probability") - 1.0 / (1.0 + (1.0 - prior) / (prior * bits.exp2()))).abs() < 1e-4
        );
        assert_eq!(row.number("probability") > 0.5, ["3", "5"].contains(&row.text("pmid")));
        assert_eq!(row.text("first_name").is_empty(), row.text("pmid") == "3");
    }
    assert_eq!(namesakes(&scratch, &["--like", "1", "--name", "Quillfeldt B"]).column("pmid"), ["3"]);
    namesakes(&scratch, &["--like", "9"]).fails(1, &["PMID 9"]);
    namesakes(&scratch, &["--like", "2", "--name", "Quillfeldt B"]).fails(1, &["Tuiasosopo M"]);
}

#[test]
fn pairs_are_judged_and_scored() {
    let scratch = exports();
    let table = "PMID1;Last_name1;Initials1;PMID1;Last_name2;Inititals2;Authorship\n1;?deg?rd;RK;3;Odegard;RK; YES\n\
        1;Odegard;RK;2;Odegard;R;N0\n2;Odegard;R;5;Odegard;R;YES\n3;Odegard;R;5;Odegard;R;\n1;Odegard;R;9;Odegard;R;NO\n";
    let judged = namesakes(scratch.write("pairs.csv", table), &["--pairs", "pairs.csv"]);
    let same = Vec::from_iter(
        judged
            .says(&["1 with 9"])
            .column("probability")
            .iter()
            .map(|cell| cell.parse().ok().map(|p: f64| p > 0.5)),
    );
    assert_eq!(same, [Some(true), Some(false), Some(false), Some(true), None]);
    assert_eq!(
        judged.column("probability")[0],
        namesakes(&scratch, &["--like", "1"]).column("probability")[0]
    );
    let scored = namesakes(&scratch, &["--pairs", "pairs.csv", "--evaluate"]);
    assert!((measure(scored.says(&["1 pair with no answer"]), "accuracy") - 2.0 / 3.0).abs() < 1e-5);

    assert_eq!(
        namesakes(scratch.write("b.csv", "pmid2,pmid1\n5.0,3.0\n"), &["--pairs", "b.csv"])
            .column("probability"),
        judged.column("probability")[3..4]
    );
    namesakes(&scratch, &["--pairs", "b.csv", "--evaluate"]).fails(1, &["--label"]);
    namesakes(scratch.write("b.csv", "pmid1,pmid2,same\n3,5,perhaps\n"), &["--pairs", "b.csv"])
        .fails(1, &["line 2", "perhaps"]);
    namesakes(&scratch, &["--evaluate"]).fails(2, &["--label"]);
}

#[test]
fn rows_with_one_pmid_are_the_authors_of_one_paper() {
    let scratch = Scratch::new();
    let rows = "pmid,last,first,text,who,language\n1,Wang,J,Fibre lasers,a,pol\n2,Wang,Jing,Lasers,b,por\n\
        1,Wang,Jing,Fibre lasers,b,pol\n1,Quillfeldt,Bo,Fibre lasers,c,pol\n2,Quillfeldt,Bo,Lasers,c,por\n\
        2,Quillfeldt,Bo,Lasers,c,por\n";
    scratch.write("a.csv", rows);
    let run = |options: &[&str]| scratch.run(&[&["namesakes", "a.csv"], options].concat());
    let people = run(&["--name", "Wang J", "--label", "who"]);
    people.says(&["1 record met before"]);
    assert_eq!(people.column("person"), ["Wang J #1", "Wang J #1", "Wang J #2"]);
    assert_eq!([people.column("pmid"), people.column("label")], [["1", "2", "1"], ["b", "b", "a"]]);
    let like = run(&["--like", "1", "--name", "Wang J"]).rows();
    assert!(like.len() == 1 && like[0].number("coauthors") > 0.0 && like[0].number("language") < 0.0);
    assert_eq!(measure(&run(&["--label", "who", "--evaluate"]), "pairwise_f1"), 1.0);
}

#[test]
fn a_pair_is_not_judged_by_other_people_in_silence() {
    let scratch = exports();
    let table = "pmid1,pmid2,name1,name2\n1,3,Odegard X,Odegard X\n1,3,Odegard R,Quillfeldt B\n\
        1,3,Oedegaard R,Odegard R\n";
    let judged = namesakes(scratch.write("pairs.csv", table), &["--pairs", "pairs.csv"]);
    judged.says(&["could not judge 1 pair", "Ødegård R for Oedegaard R"]);
    let rows = judged.rows();
    assert_eq!((rows[0].text("probability"), rows[1].number("probability")), ("", 0.0));
    assert!(rows[2].number("probability") > 0.5);
}

#[test]
fn stored_weights_load_but_are_not_scored_on_their_own_records() {
    let scratch = exports();
    let learnt = namesakes(&scratch, &["--save-weights", "w.model"]);
    let stored = |options: &[&str]| namesakes(&scratch, &[&["--weights", "w.model"], options].concat());
    assert_eq!(stored(&["--learn", "stored"]).column("person"), learnt.column("person"));
    scratch.write("pairs.csv", "pmid1,pmid2,same\n3,5,yes\n");
    stored(&["--pairs", "pairs.csv", "--evaluate"]).says(&["learnt from 2 records", "not used"]);
    stored(&["--pairs", "pairs.csv"]).says(&["learnt from 2 records", "not used"]);
    stored(&["--label", "journal"]).says(&["learnt from 5 records", "not used"]);
    stored(&["--pairs", "pairs.csv", "--evaluate", "--learn", "stored"]).fails(1, &["--learn own"]);

    let saved = std::fs::read(in_repository("crates/lexburst-cli/tests/data/namesakes-1.model")).unwrap();
    scratch.write("w.model", &saved);
    assert_eq!(stored(&["--learn", "stored", "--like", "1"]).column("pmid")[..2], ["3", "5"]);
    for (file, cause) in [(&saved[..saved.len() - 1], "cut short"), (b"term\nsea\n", "not a namesakes model")]
    {
        scratch.write("w.model", file);
        stored(&[]).fails(1, &["w.model", cause]);
    }
}

#[test]
fn papers_with_thousands_of_authors_match_by_their_co_authors() {
    let authors = |from: u32| Vec::from_iter((from..from + 5000).map(|n| format!("Name{n}, Y")));
    let papers = [0, 10, 4999].map(|from| json!({"pmid": from, "text": "", "authors": authors(from)}));
    let scratch = Scratch::new();
    scratch.write_records("a.jsonl", papers);
    assert_eq!(scratch.run(&["namesakes", "a.jsonl"]).rows().len(), 15_000);
    let like = scratch.run(&["namesakes", "a.jsonl", "--like", "0"]);
    assert_eq!(Vec::from_iter(like.rows().iter().map(|row| row.number("coauthors") > 0.0)), [true, false]);
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn the_labelled_mentions_are_clustered_without_their_labels() {
    let (scratch, file) = (Scratch::new(), corpus("author-names/clusters/mentions.jsonl.zst"));
    let score =
        |learn| scratch.run(&["namesakes", &file, "--label", "author_id", "--evaluate", "--learn", learn]);
    let f1 = ["both", "own", "stored"].map(|learn| measure(&score(learn), "pairwise_f1"));
    assert!(f1[0] >= 0.9 && f1[1] >= 0.9 && f1[2] >= 0.85);

    let mut mentions = records(&file);
    let truth: BTreeMap<_, _> = mentions
        .iter_mut()
        .map(|row| (row["pmid"].as_str().unwrap().to_owned(), row["author_id"].take()))
        .collect();
    let rows = scratch.write_records("a.jsonl", mentions).run(&["namesakes", "a.jsonl"]).rows();
    let found = Vec::from_iter(rows.iter().map(|row| (row.text("person"), truth[row.text("pmid")].as_str())));
    let (mut both, mut either) = (0, 0);
    for (a, b) in (0..found.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let same = [found[a].0 == found[b].0, found[a].1 == found[b].1].map(u32::from);
        (both, either) = (both + same[0] * same[1], either + same[0] + same[1]);
    }
    assert!((2.0 * f64::from(both) / f64::from(either) - f1[0]).abs() < 1e-5);
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn the_test_pairs_are_told_apart() {
    let [articles, test, train] = ["articles.xml.gz", "400_pairs_test.csv", "1500_pairs_train.csv"]
        .map(|file| corpus(&format!("author-names/pairs/{file}")));
    let scratch = Scratch::new();
    scratch.run(&["index", &articles, "-o", "a.lxb"]).output();
    let score =
        |pairs, learn| scratch.run(&["namesakes", "a.lxb", "--pairs", pairs, "--evaluate", "--learn", learn]);
    for learn in ["both", "own", "stored"] {
        let run = score(&test, learn);
        assert!(
            measure(&run, "accuracy") >= 0.83
                && measure(&run, "pairs") == 399.0
                && !run.stderr.contains("not used")
        );
    }
    assert!(measure(score(&train, "both").says(&["not used"]), "accuracy") >= 0.83);
}

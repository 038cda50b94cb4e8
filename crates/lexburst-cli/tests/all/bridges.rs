//! `bridges`: the B-list, its edits, its titles, and the direct links.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::support::{Row, Run, Scratch, corpus, parse_tsv, records};

/// Invented records: a title, and headings parted by semicolons.
pub fn write_literature(scratch: &Scratch, name: &str, records: &[(&str, &str)]) {
    let record = |(id, (text, mesh)): (u32, &(&str, &str))| json!({"id": id, "year": 1984 + id, "text": text, "mesh": mesh.split_terminator("; ").collect::<Vec<_>>()});
    scratch.write_records(name, (1..).zip(records).map(record));
}

fn literatures() -> Scratch {
    let scratch = Scratch::new();
    let migraine = [
        ("Cerebral ischaemia in migraine", "Humans; Brain; Vasoconstriction; Migraine"),
        ("Migraine, ischemia and 5-HT", "Humans; Brain; Serotonin; Migraine"),
        ("Calcium-channel blockers for migraine", "Humans; Nimodipine; Migraine"),
        (
            "Seizures in migraine: seizure of Müller's type\n\nAn abstract on stress.",
            "Humans; Epilepsy; Migraine",
        ),
    ];
    let magnesium = [
        ("Magnesium and ischemia", "Humans; Brain; Magnesium"),
        ("Ischemia after magnesium loss", "Vasoconstriction; Brain; Magnesium"),
        ("Magnesium, ischemia, stress", "Heart; Magnesium"),
        ("Magnesium as a calcium channel blocker", "Humans; Magnesium"),
        ("Serotonin and 5HT with magnesium", "Serotonin; Magnesium"),
        ("A seizure without magnesium", "Rats; Magnesium"),
    ];
    write_literature(&scratch, "a.jsonl", &migraine);
    write_literature(&scratch, "c.jsonl", &magnesium);
    scratch
}

fn bridges(scratch: &Scratch, options: &[&str]) -> Run {
    scratch.run(&[&["bridges", "a.jsonl", "--against", "c.jsonl"], options].concat())
}

fn counts(run: &Run) -> BTreeMap<String, [usize; 2]> {
    let counts = |row: &Row| ["target_docs", "reference_docs"].map(|side| row.number(side) as usize);
    run.rows().iter().map(|row| (row.text("term").to_owned(), counts(row))).collect()
}

fn listed(run: &Run) -> String {
    Vec::from_iter(counts(run).iter().map(|(term, [a, c])| format!("{term} {a}:{c}"))).join(", ")
}

/// The list's counts equal the titles shown, for every term, and each span is where its match is.
fn check_titles(list: &Run, titles: &Run) {
    let mut shown: BTreeMap<String, [usize; 2]> = BTreeMap::new();
    for row in titles.rows() {
        shown.entry(row.text("term").to_owned()).or_default()
            [usize::from(row.text("side") == "reference")] += 1;
        let span = row.text("spans").split(' ').next().and_then(|span| span.split_once('-'));
        let [start, end] = span.map_or([0, 0], |(start, end)| [start, end].map(|at| at.parse().unwrap()));
        assert_eq!(String::from_iter(row.text("title").chars().take(end).skip(start)), row.text("match"));
        assert_eq!(span.is_none(), row.text("term").ends_with("[mh]"), "{row:?}");
    }
    assert_eq!(shown, counts(list));
}

#[test]
fn variants_are_merged_and_headings_listed() {
    let scratch = literatures();
    assert_eq!(
        listed(&bridges(&scratch, &[])),
        "5ht 1:1, Brain [mh] 2:2, Serotonin [mh] 1:1, Vasoconstriction [mh] 1:1, blocker 1:1, calcium 1:1, \
         calcium channel 1:1, calcium channel blocker 1:1, channel 1:1, channel blocker 1:1, ischemia 2:3, seizure 1:1"
    );
    assert_eq!(listed(&bridges(&scratch, &["--term-field", "mesh", "--min-count", "2"])), "brain 2:2");
    assert_eq!(listed(&bridges(&scratch, &["--ngrams", "3", "--top", "99"])).matches("calcium").count(), 1);
    assert!(counts(&bridges(&scratch, &["--abstracts"])).contains_key("stress"));
    bridges(&scratch, &[]).says(&["--abstracts", "no record is in both", "`migraine`", "`magnesium`"]);
    for options in [&[][..], &["--abstracts"], &["--stem", "english"], &["--keep-case"]] {
        check_titles(&bridges(&scratch, options), &bridges(&scratch, &[options, &["--titles"]].concat()));
    }
}

#[test]
fn the_mesh_weight_equals_a_worked_example() {
    let scratch = literatures();
    // Ischemia has 2 records and 3, which share Brain and Vasoconstriction, and Humans, which is too general.
    let weight = |options: &[&str]| {
        bridges(&scratch, &[&["--term", "ischaemia"], options].concat()).rows()[0].number("mesh_weight")
    };
    assert!((weight(&[]) - 100.0 * 2.0 / 6.0).abs() < 1e-4);
    assert_eq!(weight(&["--general-headings"]), 100.0 * 3.0 / 6.0);
    scratch.write("headings.txt", "Brain\n");
    assert!((weight(&["--stop", "headings.txt"]) - 100.0 / 6.0).abs() < 1e-4);
    let ranked = bridges(&scratch, &["--rank", "mesh"]);
    assert_eq!(ranked.column("term"), ["5ht", "Vasoconstriction [mh]", "ischemia", "Brain [mh]"]);

    let titles = bridges(&scratch, &["--term", "ischemia", "--titles", "--show", "year"]);
    assert_eq!(
        titles.column("shared_headings"),
        ["Brain; Vasoconstriction", "Brain", "Brain; Vasoconstriction", "Brain", ""]
    );
    assert_eq!(titles.column("year"), ["1985", "1986", "1986", "1985", "1987"]);
    let twice = &bridges(&scratch, &["--term", "seizures", "--titles"]).rows()[0];
    assert_eq!(
        (twice.text("title"), twice.text("spans")),
        ("Seizures in migraine: seizure of Müller's type", "0-8 22-29")
    );
}

#[test]
fn a_shared_record_adds_nothing_to_the_ranking_by_mesh() {
    let scratch = Scratch::new();
    let shared = ("Port wine and colic", "Wine; Colic; Alcohol");
    write_literature(&scratch, "a.jsonl", &[shared, ("Colic in gout", "Colic; Gout")]);
    write_literature(&scratch, "c.jsonl", &[shared, ("Colic from lead", "Colic; Lead")]);
    let ranked = bridges(&scratch, &["--rank", "mesh"]);
    assert_eq!(ranked.column("term"), ["colic"]);
    let row = &ranked.rows()[0];
    assert_eq!([row.number("score"), row.number("mesh_weight")], [100.0, 100.0 * 3.0 / 4.0]);
}

#[test]
fn a_side_without_the_field_that_an_option_needs_is_named() {
    let scratch = literatures();
    scratch.write_records("c.jsonl", [json!({"text": "Magnesium and ischemia"})]);
    bridges(&scratch, &["--where", "Year<1987"]).fails(1, &["c.jsonl has no field `year`"]);
    bridges(&scratch, &["--term-field", "mesh"]).fails(1, &["--against has `mesh`"]);
    let searched = bridges(&scratch, &["--where", "text~ischemia"]);
    assert_eq!(listed(searched.says(&["--against has no subject headings"])), "ischemia 1:1");
    bridges(scratch.write("types.csv", "term,types\n"), &["--semantic-types", "types.csv"])
        .fails(1, &["types.csv gives no term a type"]);
}

#[test]
fn any_term_of_the_list_can_be_named_struck_or_grouped_and_the_rest_stay() {
    let scratch = literatures();
    for view in [&[][..], &["--stem", "english"], &["--term-field", "mesh"]] {
        let run = |options: &[&str]| counts(&bridges(&scratch, &[view, options].concat()));
        let all = run(&[]);
        for (term, sides) in &all {
            scratch
                .write("stop.tsv", format!("term\n{term}\n"))
                .write("map.tsv", format!("variant\tterm\n{term}\tMy group\n"));
            let mut expected = all.clone();
            expected.remove(term);
            assert_eq!(run(&["--stop", "stop.tsv"]), expected, "{term}");
            expected.insert("My group".into(), *sides);
            assert_eq!(run(&["--map", "map.tsv"]), expected, "{term}");
            assert_eq!(run(&["--term", term]), BTreeMap::from([(term.clone(), *sides)]));
        }
    }
}

#[test]
fn groups_unite_records_nest_and_can_be_struck() {
    let scratch = literatures();
    let map = "variant\tterm\n5-HT\tserotonin\ncerebral ischemia\tbrain\nserotonin\tsignals\nseizures\tsignals\n\
        Brain [mh]\tbrain\nunheard of\tbrain\n";
    scratch.write("map.tsv", map);
    let run = bridges(&scratch, &["--map", "map.tsv"]);
    run.says(&["--map: in no record: `unheard of`"]);
    let found = counts(&run);
    assert_eq!([found["signals"], found["brain"], found["ischemia"]], [[2, 2], [2, 2], [2, 3]]);
    assert!(["5ht", "serotonin", "seizure", "Brain [mh]"].iter().all(|gone| !found.contains_key(*gone)));
    let member = ["--map", "map.tsv", "--term", "seizure"];
    check_titles(&bridges(&scratch, &member), &bridges(&scratch, &[&member[..], &["--titles"]].concat()));

    let struck =
        |list| counts(&bridges(scratch.write("stop.txt", list), &["--map", "map.tsv", "--stop", "stop.txt"]));
    assert_eq!(struck("seizure\n")["signals"], [1, 1]);
    assert_eq!(struck("Signals\n").len(), found.len() - 1);
    bridges(scratch.write("map.tsv", "variant\tterm\nseizure\ta\nseizures\tb\n"), &["--map", "map.tsv"])
        .fails(1, &["seizures"]);
    assert!(
        counts(&bridges(
            scratch.write("map.tsv", "variant\tterm\nseizure\tischemia\nischemia\tseizure\n"),
            &["--map", "map.tsv"]
        ))["ischemia"]
            == [3, 4]
    );
}

#[test]
fn direct_links_are_listed_and_shared_records_earn_nothing() {
    let scratch = Scratch::new();
    let medline = |records: &[(u32, &str)]| {
        String::from_iter(records.iter().map(|(pmid, title)| format!("PMID- {pmid}\nTI  - {title}\n\n")))
    };
    scratch.write(
        "a.txt",
        medline(&[
            (1, "Gout in kings."),
            (2, "Gout and lead."),
            (3, "Reply."),
            (4, "Port wine."),
            (8, "Gout."),
        ]),
    );
    scratch.write(
        "c.txt",
        medline(&[(4, "Port wine"), (5, "Lead in kings."), (6, "Reply."), (7, "Lead pipes."), (9, "Lead.")]),
    );
    let run =
        |options: &[&str]| scratch.run(&[&["bridges", "a.txt", "--against", "c.txt"], options].concat());
    let direct = run(&["--direct"]);
    assert_eq!(
        [direct.column("doc"), direct.column("side"), direct.column("reason")],
        [["4", "2"], ["both", "target"], ["shared", "both subjects"]]
    );
    assert_eq!(
        run(&["--direct", "--subject", "pipe", "--against-subject", "kings"]).column("doc"),
        ["4", "1", "7"]
    );
    run(&["--subject", "tin"]).fails(1, &["--subject", "tin"]);
    let scores = run(&["--term", "port wine", "--term", "lead", "--term", "king"]);
    assert_eq!(
        Vec::from_iter(scores.rows().iter().map(|row| row.number("score") > 0.0)),
        [true, false, false]
    );
    assert_eq!([scores.column("shared_docs"), scores.column("mesh_weight")], [["0", "0", "1"], ["", "", ""]]);
    run(&["--rank", "mesh"]).fails(1, &["headings"]);
    run(&["--show", "pmid"]).fails(2, &["--titles"]);
}

#[test]
fn semantic_types_filter_phrases_and_headings() {
    let scratch = literatures();
    scratch.write("types.psv", "D1|Ischemia|T046|1\nD2|Serotonin|T109;T123|1\nD3|Blockers, Channel|T121|1\n");
    scratch.write("types.csv", "term,types\nIschemia,T046\nSerotonin,T109;T123\nchannel blocker,T121\n");
    for file in ["types.psv", "types.csv"] {
        let run = bridges(&scratch, &["--semantic-types", file, "--type", "t121,T123"]);
        assert_eq!(listed(&run), "Serotonin [mh] 1:1, calcium channel blocker 1:1, channel blocker 1:1");
        assert!(run.column("types").contains(&"T109; T123".into()));
        bridges(&scratch, &["--semantic-types", file, "--type", "T999"]).fails(1, &["T999", "T046"]);
    }
    bridges(scratch.write("list.txt", "ischemia\n"), &["--semantic-types", "list.txt"])
        .fails(1, &["line 1", "`types`"]);
}

/// Without case, hyphens or a plural s.
fn loosely(term: &str) -> Vec<String> {
    let words = term.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| word.to_lowercase().trim_end_matches('s').to_owned()).collect()
}

/// How many `terms` are `gold`, their AUC, and how many are in the top 100.
fn standing(terms: &[String], gold: &BTreeSet<Vec<String>>) -> (usize, f64, usize) {
    let ranks = Vec::from_iter((0..terms.len()).filter(|&rank| gold.contains(&loosely(&terms[rank]))));
    let passed: usize = ranks.iter().enumerate().map(|(better, rank)| rank - better).sum();
    let auc = 1.0 - passed as f64 / (ranks.len() * (terms.len() - ranks.len())) as f64;
    println!(
        "{} of {}: AUC {auc:.3}, {} in the top 100",
        ranks.len(),
        terms.len(),
        ranks.partition_point(|&rank| rank < 100)
    );
    (ranks.len(), auc, ranks.partition_point(|&rank| rank < 100))
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn the_gold_terms_of_migraine_and_magnesium_come_early() {
    let [a, c, gold] = ["migraine.jsonl.zst", "magnesium.jsonl.zst", "gold-b-terms.tsv"]
        .map(|file| corpus(&format!("swanson/migraine-magnesium/{file}")));
    let run = |options: &[&str]| Scratch::new().run(&[&["bridges", &a, "--against", &c], options].concat());
    let (list, gold) = (run(&[]), parse_tsv(&std::fs::read(gold).unwrap()));
    let (found, auc, early) =
        standing(&list.column("term"), &gold.iter().map(|row| loosely(row.text("term"))).collect());
    assert!(found == 40 && auc >= 0.85 && early >= 12);
    let counts = counts(&list);
    assert_eq!(
        [counts["serotonin"], counts["5-hydroxytryptamine"], counts["calcium channel blocker"]],
        [[104, 17], [35, 9], [13, 5]]
    );
    check_titles(&list, &run(&["--titles"]));
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn in_other_pairs_the_names_of_substances_diseases_and_functions_come_early() {
    let file = |name| corpus(&format!("swanson/migraine-open/{name}.jsonl.zst"));
    let types = corpus("swanson/mesh-2024-semantic-types.psv.gz");
    let wanted =
        "T109,T121,T123,T125,T116,T126,T196,T197,T047,T046,T184,T042,T043,T044,T039,T048,T192,T131,T127";
    for pair in [
        ["migraine", "platelet-aggregation"],
        ["migraine", "vasoconstriction"],
        ["platelet-aggregation", "vasoconstriction"],
        ["spreading-depression", "vasoconstriction"],
    ] {
        let [a, c] = pair.map(file);
        let run =
            |options: &[&str]| Scratch::new().run(&[&["bridges", &a, "--against", &c], options].concat());
        // The indexers' headings stand in for gold terms; the scores of title terms do not use them.
        let headings =
            run(&["--term-field", "mesh", "--min-count", "2", "--semantic-types", &types, "--type", wanted]);
        let silver = headings
            .column("term")
            .iter()
            .map(|name| loosely(&Vec::from_iter(name.rsplit(", ")).join(" ")))
            .collect();
        let list = run(&[]);
        let terms = Vec::from_iter(list.column("term").into_iter().filter(|term| !term.ends_with("[mh]")));
        assert!(standing(&terms, &silver).1 >= 0.75, "{pair:?}");
        if pair[0] == "spreading-depression" {
            check_titles(&list, &run(&["--titles"]));
            let holding = |file: &str| {
                records(file)
                    .iter()
                    .filter(|record| record["mesh"].as_array().unwrap().contains(&json!("Calcium")))
                    .count()
            };
            assert_eq!(counts(&list)["Calcium [mh]"], [holding(&a), holding(&c)]);
        }
    }
}

#[test]
fn pubmeds_csv_is_read_by_its_titles() {
    let export = |pmid: u32, title: &str| {
        format!(
            "PMID,Title,Authors,Citation,Journal/Book\n\
             {pmid},{title},\"Lee A, Roy B, Kim C.\",Acta Neurol Ex. 1986 Mar;3(2):1-9. doi: none,Acta Neurol Ex\n"
        )
    };
    let scratch = Scratch::new();
    scratch.write("a.csv", export(1, "Serotonin in classical migraine"));
    scratch.write("c.csv", export(2, "Magnesium and release of serotonin"));
    assert_eq!(scratch.run(&["bridges", "a.csv", "--against", "c.csv"]).column("term"), ["serotonin"]);
}

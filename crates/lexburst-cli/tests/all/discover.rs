//! `discover`: the A-list.

use crate::bridges::write_literature;
use crate::support::{Run, Scratch, corpus};

fn literatures() -> Scratch {
    let scratch = Scratch::new();
    let own = [
        ("Viscosity and platelets in chilblains", "Chilblains"),
        ("Aspirin for chilblains", "Chilblains; Aspirin"),
    ];
    let viscosity = [
        ("Fish oil and viscosity", "Fish Oils; Humans"),
        ("Viscosity after aspirin", "Aspirin"),
        ("Viscosity with garlic", "Garlic"),
        ("Garlic, viscosity", "Garlic"),
    ];
    let platelets = [
        ("Aspirin and platelets", "Aspirin; Humans"),
        ("Platelets on fish-oils", "Fish Oils"),
        ("Fish oil for platelets", "Fish Oils"),
    ];
    write_literature(&scratch, "own.jsonl", &own);
    write_literature(&scratch, "viscosity.jsonl", &viscosity);
    write_literature(&scratch, "platelets.jsonl", &platelets);
    scratch
}

fn discover(scratch: &Scratch, options: &[&str]) -> Run {
    scratch.run(
        &[&["discover", "own.jsonl", "--against", "viscosity.jsonl", "platelets.jsonl"], options].concat(),
    )
}

fn rows(run: &Run) -> Vec<String> {
    run.rows()
        .iter()
        .map(|row| ["term", "bridges", "direct_docs", "via"].map(|name| row.text(name)).join("|"))
        .collect()
}

#[test]
fn candidates_have_their_bridges_named_and_their_mentions_counted() {
    let scratch = literatures();
    let by_heading =
        |options: &[&str]| rows(&discover(&scratch, &[&["--term-field", "mesh"], options].concat()));
    let [oil, garlic, aspirin] = [
        "fish oils|2|0|platelets (2); viscosity (1)",
        "garlic|1|0|viscosity (2)",
        "aspirin|2|1|platelets (1); viscosity (1)",
    ];
    assert_eq!(by_heading(&[]), [oil, garlic, aspirin]);
    assert_eq!(by_heading(&["--max-direct", "0", "--min-count", "3"]), [oil]);
    assert_eq!(by_heading(&["--term", "Aspirin"]), [aspirin]);
    assert_eq!(by_heading(&["--where", "year<1986", "--term", "aspirin"]), ["aspirin|1|0|platelets (1)"]);

    scratch
        .write("stop.txt", "Fish Oils\n")
        .write("map.tsv", "variant\tterm\ngarlic\tremedies\naspirin\tremedies\n");
    assert_eq!(
        by_heading(&["--stop", "stop.txt", "--map", "map.tsv"]),
        ["remedies|2|1|viscosity (3); platelets (1)"]
    );
    discover(&scratch, &["--where", "year>1990"]).fails(1, &["conditions"]);
}

#[test]
fn what_a_literature_lacks_is_not_taken_for_a_finding() {
    let scratch = literatures();
    discover(&scratch, &["platelets.jsonl"]).fails(2, &["platelets.jsonl twice"]);
    scratch.write("platelets.jsonl", "{\"text\": \"Platelets on fish oil\"}\n");
    discover(&scratch, &["--where", "year<1987"]).fails(1, &["platelets.jsonl has no field `year`"]);
    discover(&scratch, &[]).says(&["no record of `platelets` has subject headings"]);

    scratch.write("own.jsonl", "{\"text\": \"Garlic for chilblains\"}\n");
    let terms = discover(&scratch, &[]).says(&["left out headings"]).column("term");
    assert!(terms.contains(&"garlic".into()) && !terms.contains(&"Garlic [mh]".into()));
    discover(&scratch, &["--term-field", "mesh"]).fails(1, &["the first literature"]);
}

#[test]
fn the_files_of_a_wider_literature_are_read_as_one() {
    let scratch = literatures();
    scratch.write("b.txt", "viscosity\n").write("platelets.jsonl", scratch.read("viscosity.jsonl"));
    let garlic = ["--via", "b.txt", "--term", "garlic"];
    discover(&scratch, &garlic).says(&["--dedupe id"]);
    let once = discover(&scratch, &[&garlic[..], &["--dedupe", "id"]].concat());
    assert_eq!(rows(&once), ["garlic|1|0|viscosity (2)"]);
}

#[test]
fn b_terms_cut_a_wider_literature() {
    let scratch = literatures();
    scratch.write("b.tsv", "term\tscore\nviscosity\t1\nplatelets\t1\ntin\t0\n");
    let listed = discover(&scratch, &["--via", "b.tsv"]);
    listed.says(&["--via", "`tin`"]);
    assert!(rows(&listed).contains(&"fish oil|2|0|platelets (2); viscosity (1)".into()));
    assert!(!listed.column("term").contains(&"viscosity".into()), "a B-term does not lead to itself");

    scratch.write(
        "b.tsv",
        scratch
            .run(&[
                "bridges",
                "own.jsonl",
                "--against",
                "viscosity.jsonl",
                "--against",
                "platelets.jsonl",
                "--top",
                "2",
            ])
            .output(),
    );
    assert_eq!(
        discover(&scratch, &["--via", "b.tsv"]).output(),
        discover(&scratch, &["--via-best", "2"]).output()
    );
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn migraine_leads_to_magnesium() {
    let [own, a, b, c] = ["migraine", "platelet-aggregation", "vasoconstriction", "spreading-depression"]
        .map(|name| corpus(&format!("swanson/migraine-open/{name}.jsonl.zst")));
    let run = |options: &[&str]| {
        Scratch::new()
            .run(&[&["discover", &own, "--term-field", "mesh", "--against", &a, &b, &c], options].concat())
    };
    let expected = "magnesium|3|3|platelet-aggregation (38); vasoconstriction (14); spreading-depression (3)";
    let rank = |options: &[&str]| 1 + rows(&run(options)).iter().position(|row| row == expected).unwrap();
    assert!(rank(&[]) <= 20);
    for kind in ["T123", "T196"] {
        assert!(
            rank(&["--semantic-types", &corpus("swanson/mesh-2024-semantic-types.psv.gz"), "--type", kind])
                <= 5
        );
    }
}

//! `search`.

use std::sync::atomic::{AtomicUsize, Ordering};

use lexburst::{Command, Context, Corpus, CorpusOptions};
use serde_json::json;

use crate::support::{Run, Scratch, corpus, example, run};

const TEXTS: [&str; 5] = [
    "Gulls and more gulls follow the boats",
    "one two three four five six seven eight nine ten: the gull sat on the sea wall",
    "The wall fell in the storm, and the sea came through the wall",
    "",
    "Bees, honey and bees",
];

fn small() -> Scratch {
    let scratch = Scratch::new();
    let records = TEXTS.iter().zip('a'..).map(|(text, id)| json!({"id": id, "text": text}));
    scratch.write_records("a.jsonl", records);
    scratch
}

fn search(scratch: &Scratch, options: &[&str]) -> Run {
    scratch.run(&[&["search", "a.jsonl"], options].concat())
}

#[track_caller]
fn assert_scores(run: &Run, expected: &[(&str, f64)]) {
    let rows = run.rows();
    assert_eq!(run.column("doc"), Vec::from_iter(expected.iter().map(|hit| hit.0)));
    assert!(
        rows.iter().zip(expected).all(|(row, hit)| (row.number("score") - hit.1).abs() < 1e-5),
        "{rows:?}"
    );
}

#[test]
fn scores_follow_their_formulas() {
    let scratch = small();
    let scored = |model| search(&scratch, &["--query", "gull", "--model", model]);
    // The term has 2 uses in 7 tokens and 1 in 17, in 5 documents of 41 tokens.
    let bm25 = |count: f64, length: f64| {
        (1.0 + 3.5 / 2.5f64).ln() * count / (count + 1.5 * (0.25 + 0.75 * length / 8.2))
    };
    assert_scores(&scored("bm25"), &[("a", bm25(2.0, 7.0)), ("b", bm25(1.0, 17.0))]);
    let inb2 = |count: f64, length: f64| {
        let stretched = count * (1.0 + 8.2 / length).log2();
        4.0 / 2.0 * (6.0 / 2.5f64).log2() * stretched / (stretched + 1.0)
    };
    assert_scores(&scored("inb2"), &[("a", inb2(2.0, 7.0)), ("b", inb2(1.0, 17.0))]);
    assert_scores(&scored("inb2-lead"), &[("a", inb2(3.0, 7.0)), ("b", inb2(1.0, 17.0))]);
    let (shared, own) = (1.0 + 2f64.ln(), 1.0 + 3f64.ln());
    let cosine = |gull: f64, others: f64| gull / (gull * gull + others).sqrt();
    let others = [2.0 * own * own, 11.0 * own * own + 2.0 * shared * shared];
    assert_scores(
        &scored("cosine"),
        &[("a", cosine(shared * shared, others[0])), ("b", cosine(shared, others[1]))],
    );
}

#[test]
fn both_ways_of_counting_agree() {
    let scratch = Scratch::new();
    // A mapped phrase makes terms depend on their context, which the quick pass cannot follow.
    scratch.write("map.tsv", "variant\tterm\nbees bees\tswarm\n");
    let arguments = ["search", &example(), "--query", "the old cannery on the quay, council storm"];
    assert_eq!(
        scratch.run(&arguments).rows(),
        scratch.run(&[&arguments[..], &["--map", "map.tsv"]].concat()).rows()
    );
}

#[test]
fn words_are_stemmed_and_stopped_unless_told_otherwise() {
    let scratch = small();
    let found = |options: &[&str]| search(&scratch, options).column("doc");
    search(&scratch, &["--query", "gull"]).says(&["--stem english and --stop english"]);
    search(&scratch, &["--query", "gull", "--stem", "german"]).says(&["--stop german"]);
    search(&scratch, &["--query", "\"sea wall\""]).says(&["plain words"]);
    search(&scratch, &["--query", "sea -wall"]).says(&["no operators"]);
    search(&scratch, &["--query", "sea NOT wall"]).says(&["no operators"]);
    search(&scratch, &["--query", "sea otter", "--query", "honey badger"]).says(&["`otter`", "`badger`"]);
    assert_eq!(found(&["--query", "GULL", "--stem", "none"]), ["b"]);
    assert!(search(&scratch, &["--query", "and the"]).says(&["--stop none"]).rows().is_empty());
    assert_eq!(found(&["--query", "more", "--stop", "none"]), ["a"]);
    assert_eq!(search(&scratch, &["--query", "honey badger"]).says(&["`badger`"]).column("doc"), ["e"]);
    assert_eq!(found(&["--query", "sea wall", "--ngrams", "2"]), ["b"]);
}

#[test]
fn a_snippet_is_the_passage_with_most_of_the_query() {
    let scratch = Scratch::new();
    let filler = "word ".repeat(5000);
    scratch.write("a.txt", format!("gull gull gull {filler}and then the Gulls sat\non the wall. {filler}"));
    let hit = &scratch.run(&["search", "a.txt", "--query", "gull wall"]).rows()[0];
    assert!(hit.text("snippet").starts_with("and then the Gulls sat on the wall. word"), "{hit:?}");
    assert_eq!((hit.number("position"), hit.text("words")), (5004.0, "Gulls, wall"));
}

#[test]
fn a_document_finds_its_like_but_not_itself() {
    for model in ["cosine", "dcm", "bursts", "inb2"] {
        let arguments = ["search", &example(), "--like", "gazette-02", "--model", model];
        let hits = run(&[&arguments[..], &["--top", "2", "--show", "section"]].concat());
        assert_eq!(hits.column("section"), ["sport"; 2], "{model}");
        assert!(!hits.column("doc").contains(&"gazette-02".into()));
    }
    let scratch = small();
    for model in ["cosine", "dcm"] {
        let [there, back] = [["b", "c"], ["c", "b"]].map(|[from, to]| {
            let rows = search(&scratch, &["--like", from, "--model", model]).rows();
            rows.iter().find(|row| row.text("doc") == to).unwrap().number("score")
        });
        assert!((there - back).abs() < 1e-4, "{model}");
    }
    search(&scratch, &["--like", "z"]).fails(1, &["`z`", "`a`"]);
    search(&scratch, &["--like", "a", "--where", "id!=a"]).fails(1, &["--where"]);
}

#[test]
fn feedback_reaches_documents_that_lack_the_query() {
    let scratch = small();
    assert_eq!(search(&scratch, &["--query", "storm"]).column("doc"), ["c"]);
    assert_eq!(
        search(&scratch, &["--query", "storm", "--feedback", "1"]).says(&["`wall`"]).column("doc"),
        ["c", "b"]
    );
    assert_eq!(search(&scratch, &["--query", "storm", "--relevant", "e"]).rows().len(), 2);
}

#[test]
fn queries_are_read_in_every_layout() {
    let scratch = small();
    for (name, contents) in [
        ("q.txt", "honey\r\n\r\nstorm\r\n"),
        ("q.tsv", "1\thoney\n2\tstorm\n"),
        ("q.csv", "Text;ID\nhoney;1\nstorm;2\n"),
        ("q.jsonl", "{\"_id\": \"1\", \"text\": \"honey\"}\n{\"_id\": \"2\", \"text\": \"storm\"}\n"),
        ("q.qry", ".I 001\n.W\nhoney\n.I 007\n.W\nstorm\n"),
        (
            "q.xml",
            "<topics><topic number=\"1\"><query>honey</query></topic><topic number=\"2\"><query>storm</query></topic></topics>",
        ),
        (
            "topics",
            "<top>\n<num> Number: 1\n<title> honey\n<desc> Description:\nboats\n</top>\n\
            <top>\n<num> Number: 2\n<title> storm\n<desc> Description:\nnine\n</top>\n",
        ),
    ] {
        let hits = search(scratch.write(name, contents), &["--queries", name]);
        assert_eq!([hits.column("query"), hits.column("doc")], [["1", "2"], ["e", "c"]], "{name}");
    }
    assert_eq!(search(&scratch, &["--queries", "topics", "--query-field", "desc"]).column("doc"), ["a", "b"]);
    assert_eq!(
        search(&scratch, &["--queries", "q.qry", "--query-ids", "file"]).column("query"),
        ["001", "007"]
    );
    search(&scratch, &["--queries", "q.csv", "--query-field", "desc"]).fails(1, &["`desc`"]);
    search(scratch.write("twice.tsv", "1\thoney\n1\tstorm\n"), &["--queries", "twice.tsv"])
        .fails(1, &["`1`"]);
    search(scratch.write("odd.csv", "qno,text\n2,honey\n1,storm\n"), &["--queries", "odd.csv"])
        .says(&["no column `id`", "`qno`"]);
    search(scratch.write("none.txt", "\n"), &["--queries", "none.txt"]).fails(1, &["no queries"]);

    search(&scratch, &["--queries", "q.tsv", "--model", "bm25", "-o", "a.run"]).output();
    let file = String::from_utf8(scratch.read("a.run")).unwrap();
    assert!(
        file.starts_with("1 Q0 e 1 0.") && file.ends_with(" lexburst-bm25\n") && file.lines().count() == 2
    );
    search(&scratch, &["--queries", "q.tsv", "--snippets", "--format", "trec"]).fails(2, &["--snippets"]);
    search(&scratch, &["--query", "sea wall", "--format", "trec"]).fails(1, &["not one word"]);
}

#[test]
fn judgements_are_read_in_every_layout() {
    let scratch = small();
    scratch.write("q.tsv", "01\tgull\n02\tbadger\n03\thoney\n");
    for (name, contents) in [
        ("trec", "1 0 b 1\n1 0 a 0\n2 0 c 1\n"),
        ("tabs", "1\tQ0\tb\t1\n2\tQ0\tc\t1\n"),
        ("cranfield", "1 b 4 \n1 a -1\n2  c 2\n"),
        ("smart", "01 b 0 0\n02 c 0 0.0\n"),
        ("beir.tsv", "query-id\tcorpus-id\tscore\n1\tb\t1\n2\tc\t1\n"),
        ("own.csv", "doc,query\nb,1.0\nc,2.0\n"),
        ("sheet.csv", "query,doc,Judgement\n1,b,TRUE\n1,a,FALSE\n2,c,yes\n"),
        ("noted.csv", "query,doc,note\n1,b,a fair match\n2,c,\n"),
    ] {
        let run = search(scratch.write(name, contents), &["--queries", "q.tsv", "--qrels", name]);
        let row = &run.says(&["no judgement: `03`"]).rows()[0];
        // One query has its document second, and the other finds nothing.
        assert_eq!(["map", "p10", "queries"].map(|column| row.number(column)), [0.25, 0.05, 2.0], "{name}");
        assert!((row.number("ndcg10") - 0.5 / 3f64.log2()).abs() < 1e-6, "{name}");
    }
    for (contents, complaint) in [
        ("1 0 b 1\n1 0 a\n", "line 2"),
        ("1 0 b high\n", "line 1"),
        ("1 0 b 1\n1 0 b 2\n", "two grades"),
        ("9 0 b 1\n", "no judgement"),
        ("1 0 z 1\n", "such as `z`"),
        ("", "holds no judgements"),
        ("query,doc,mark\n1,a,0\n1,b,1\n", "`mark`"),
    ] {
        search(scratch.write("bad", contents), &["--queries", "q.tsv", "--qrels", "bad"])
            .fails(1, &[complaint]);
    }
}

/// Counts the passes that gather postings.
#[derive(Default)]
struct Passes(AtomicUsize);

impl lexburst::Progress for Passes {
    fn begin(&self, stage: &str, _: Option<u64>) {
        self.0.fetch_add(usize::from(stage == "Finding terms"), Ordering::Relaxed);
    }

    fn advance(&self, _: u64) -> bool {
        true
    }
}

#[test]
fn later_searches_of_an_open_corpus_make_no_pass_and_find_the_same() {
    let open = || {
        Corpus::open(&[example().as_str().into()], &CorpusOptions::default(), &Context::default()).unwrap()
    };
    let (ample, scant) = ("2GB", "100KB");
    for (options, memory, expected) in [
        (&[][..], ample, [1, 1, 1, 0, 0]),
        (&[], scant, [1; 5]),
        (&[("feedback", "3")], ample, [2, 2, 1, 0, 0]),
        (&[("model", "tfidf")], ample, [1, 0, 0, 0, 0]),
        (&[("model", "dcm"), ("where", "section=news")], ample, [1, 0, 0, 0, 0]),
        (&[("model", "bm25")], ample, [1, 1, 1, 0, 0]),
    ] {
        let corpus = open();
        let ask = |corpus: &Corpus, query: &str, more: &[(&str, &str)]| {
            let values = [&[("query", query)], options, more].concat();
            let (request, passes) =
                (Command::named("search").unwrap().request_from(&values).unwrap(), Passes::default());
            let context =
                Context { progress: &passes, memory: memory.parse().unwrap(), ..Context::default() };
            let table = request.run(corpus, &context).unwrap().table.to_arrow();
            (table, passes.0.load(Ordering::Relaxed))
        };
        let passes =
            ["sea wall", "council vote", "old cannery", "storm damage", "harbour clock"].map(|query| {
                let (table, passes) = ask(&corpus, query, &[]);
                assert_eq!(table, ask(&open(), query, &[]).0, "{options:?}");
                passes
            });
        assert_eq!(passes, expected, "{options:?}");
        // Nothing that was kept serves another view, or other parameters.
        let other = if options == [("model", "bm25")] { ("k1", "0.5") } else { ("segment", "paragraph") };
        assert_eq!(ask(&corpus, "sea wall", &[other]), ask(&open(), "sea wall", &[other]));
    }
}

#[test]
fn options_without_effect_are_refused() {
    let scratch = small();
    for options in [
        &[][..],
        &["--query", "sea", "--like", "a"],
        &["--query", "sea", "--model", "bm25,gap"],
        &["--query", "sea", "--k1", "1"],
        &["--query", "sea", "--model", "bm25", "--b", "2"],
        &["--query", "sea", "--per-query"],
    ] {
        search(&scratch, options).fails(2, &[]);
    }
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn the_test_collections_are_ranked_well_and_measured_as_trec_eval_does() {
    // The least nDCG@10 of the default; bm25s's; and trec_eval's MAP and P@10 for the run file of bm25.
    for (files, least, bm25s, trec_eval) in [
        (
            ["cranfield/cran.all.1400.gz", "cranfield/cran.qry", "cranfield/cranqrel"],
            0.405,
            0.3885,
            [0.3067177, 0.2386667],
        ),
        (
            ["vaswani/doc-text.trec.gz", "vaswani/query-text.trec", "vaswani/qrels"],
            0.45,
            0.428,
            [0.2812443, 0.3505376],
        ),
    ] {
        let [documents, queries, qrels] = files.map(corpus);
        let arguments = ["search", &documents, "--queries", &queries, "--qrels", &qrels];
        assert!(run(&arguments).rows()[0].number("ndcg10") >= least);
        let rows = run(&[&arguments[..], &["--model", "bm25,gap"]].concat()).rows();
        assert!((rows[0].number("ndcg10") - bm25s).abs() < 0.005);
        assert!(
            ["map", "p10"]
                .into_iter()
                .zip(trec_eval)
                .all(|(name, value)| (rows[0].number(name) - value).abs() < 1e-6)
        );
        assert!(rows[1].number("map") > rows[0].number("map") && rows[1].number("map_p_value") < 0.05);
    }
}

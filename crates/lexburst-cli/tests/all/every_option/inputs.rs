//! The files that the cases name: a small corpus in which every option has something to change.

use serde_json::{Value, json};

use crate::support::{Scratch, example, in_repository, records};

const POST: &str = "knows the seas. Sea Gulls sit on the sea wall by the bank.";
const BURST: &str =
    "Herrings swim and herrings swim. A herring swims by the herrings, and the herrings swim. ";
const HEADER: &str = "Quay Ltd chairman Tom Poe owns the sea wall and the herrings. ";
/// The documents that conditions on the added fields leave out, and that `repeats.jsonl` has twice.
const FIRST: usize = 4;

fn first_words(text: &str, words: usize) -> String {
    Vec::from_iter(text.split(' ').take(words)).join(" ")
}

fn document((n, mut record): (usize, Value)) -> Value {
    let mut text = first_words(record["text"].as_str().unwrap(), 120);
    if n % 3 == 0 {
        text = format!("Norvex Corp chairman Jane Roe{n} {POST} {text}");
    }
    if n % 19 == 3 {
        text = format!("{}{text} The herrings swim.", BURST.repeat(2));
    }
    if n == 3 {
        text =
            format!("{}\n\n*** START OF THE PROJECT GUTENBERG EBOOK GULLS ***\n\n{text}", HEADER.repeat(3));
    }
    let added = json!({
        "lead": first_words(&text, 50),
        "words": Vec::from_iter(text.split_whitespace().take(30)),
        "text": text,
        "pair": format!("{} {} {}", record["section"], n % 2, n / 14),
        "half": n % 2,
        "year": 2000 + n % 3,
        "written": format!("0{}/0{}/1994", 1 + n % 9, 1 + n % 7),
        "mark": if n < FIRST { "e" } else { "é" },
        "tags": if n < FIRST { "other" } else { "kept;other" },
        "mesh": ([record["topics"].as_array().unwrap(), &[json!("Humans")][..]].concat()),
    });
    record.as_object_mut().unwrap().extend(added.as_object().unwrap().clone());
    record
}

pub fn write() -> Scratch {
    let scratch = Scratch::new();
    let all = Vec::from_iter(records(&example()).into_iter().take(60).enumerate().map(document));
    write_corpora(&scratch, &all);
    write_lists(&scratch, &all);
    write_examples(&scratch);
    for line in [
        "index a.jsonl --annotate -o a.lxb",
        "index other.jsonl --annotate -o other.lxb",
        "index few.jsonl -o grown.lxb",
        "freq other.jsonl -o list.tsv",
        "classify other.jsonl --label section --save-model classifier.model",
        "namesakes other.jsonl --save-weights weights.tsv",
        "train senses senses.tsv -o senses.model",
        "train tagger esperanto.txt --columns form,lemma,upos,chunk,entity -o tagger.model",
        "train chunker esperanto.txt --columns form,lemma,upos,chunk,entity -o chunker.model",
        "train entities esperanto.txt --columns form,lemma,upos,chunk,entity -o entities.model",
    ] {
        scratch.run(&Vec::from_iter(line.split(' '))).output();
    }
    scratch
}

fn write_corpora(scratch: &Scratch, all: &[Value]) {
    let (own, other) = all.split_at(40);
    let lines = |records: &[Value]| String::from_iter(records.iter().map(|record| format!("{record}\n")));
    let piece = |record: &Value| {
        let fields = ["id", "section", "author", "date"].map(|name| format!("{name}={}", record[name]));
        let [text, title] = ["text", "title"].map(|name| record[name].as_str().unwrap());
        format!(
            "<piece {} half=\"{}\"><text>{text}</text></piece><advert><text>{}</text></advert>",
            fields.join(" "),
            record["half"],
            title.repeat(99)
        )
    };
    scratch
        .write("a.jsonl", lines(own))
        .write("jsonl.csv", lines(own))
        .write("broken.jsonl", lines(own) + "{\"text\n")
        .write("repeats.jsonl", lines(own) + &lines(&own[..FIRST]).replace("gazette-", "again-"))
        .write("a.xml", format!("<all>{}</all>", String::from_iter(own.iter().map(piece))))
        .write("other.jsonl", lines(other))
        .write("few.jsonl", lines(&other[..6]));
}

fn write_lists(scratch: &Scratch, all: &[Value]) {
    for (name, key) in [("meta.csv", "id"), ("titles.csv", "title")] {
        let row = |(n, record): (usize, &Value)| {
            format!("{},{}\n", record[key], if n < FIRST { "no" } else { "yes" })
        };
        scratch.write(name, format!("{key},kept\n{}", String::from_iter(all.iter().enumerate().map(row))));
    }
    let colleagues = all[1..40].iter().filter(|record| record["author"] == "Miriam Tack");
    let pair = |(record, answer): (&Value, &str)| format!("gazette-01,{},Tack M,{answer}\n", record["id"]);
    let pairs = String::from_iter(colleagues.zip(["yes", "no"].into_iter().cycle()).map(pair));
    scratch
        .write("pairs.csv", format!("pmid1,pmid2,name,half\n{pairs}"))
        .write(
            "map.tsv",
            "variant\tterm\nsea wall\tseawall\nthe\ta\nand\ta\nherring\tfish\nherrings\tfish\nnorvex\tacme\n",
        )
        .write("stop.txt", "the\nwall\nof\ncannery\nswim\nhedge\ndouble\n")
        .write("terms.txt", "the\nsea\nsea wall\nof\ngulls\nsaid\nherrings\n")
        .write("types.tsv", "term\ttypes\ngulls\tbird\nsea\tplace\nstorm\tbird\n")
        .write("queries.tsv", "id\ttext\tother\n2\tsea wall\tcannery\n1\tcannery council\tgulls\n")
        .write("qrels.txt", "1 0 gazette-01 1\n1 0 gazette-07 3\n2 0 gazette-04 1\n2 0 gazette-10 2\n");
}

fn write_examples(scratch: &Scratch) {
    let esperanto = in_repository("crates/lexburst-annotate/tests/data/esperanto.txt");
    let esperanto = std::fs::read_to_string(esperanto).unwrap();
    let words = Vec::from_iter(esperanto.lines().map(|line| first_words(line, 1))).join(" ");
    let senses = "-DOCSTART-\n\nloan\tO\nbank\tmoney\n\n-DOCSTART-\n\nriver\tO\nbank\tshore\n\n";
    scratch
        .write("esperanto.txt", &esperanto)
        .write("accented.txt", esperanto.replace("knab", "ĉab"))
        .write_records("esperanto.jsonl", [json!({"text": words.repeat(10)})])
        .write("senses.tsv", senses.repeat(5))
        .write("wordnet/index.noun", "bank n 1 0 1 1 00000001\n")
        .write("wordnet/data.noun", "00000001 17 n 01 bank 0 000 | a slope\n")
        .write("wordnet/cntlist.rev", "");
    for part in ["verb", "adj", "adv"] {
        scratch.write(&format!("wordnet/index.{part}"), "").write(&format!("wordnet/data.{part}"), "");
    }
}

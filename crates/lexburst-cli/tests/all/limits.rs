//! The limits in `docs/limits.md`. What is past one is refused clearly, with little memory and time.

use std::fmt::Display;

use lexburst::analyses::COMMANDS;
use serde_json::json;

use crate::support::{Run, Scratch, example, records, zipped};

const MEBIBYTES: u32 = 600;

/// Runs a line in which `FILE` has this name and these contents, and `a.txt` is a small corpus.
fn with(line: &str, name: &str, contents: impl AsRef<[u8]>) -> Run {
    let (scratch, line) = (Scratch::new(), line.replace("FILE", name));
    scratch.write("a.txt", "The sea and the wall").write(name, contents);
    scratch.run_capped(&Vec::from_iter(line.split(' ')), MEBIBYTES)
}

fn read(name: &str, contents: impl AsRef<[u8]>) -> Run {
    with("freq FILE", name, contents)
}

/// So many copies of a pattern, each with its number in place of `#`.
fn numbered(count: u32, pattern: &str) -> String {
    (0..count).map(|number| pattern.replace('#', &number.to_string())).collect()
}

fn pdf(stream: impl Display, pages: u32) -> String {
    let page = "9# 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]/Contents 3 0 R>> endobj\n";
    let (kids, pages) = (numbered(pages, "9# 0 R "), numbered(pages, page));
    format!(
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[{kids}]>> endobj\n\
         {pages}3 0 obj {stream}\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF\n"
    )
}

#[test]
fn a_record_or_a_text_of_over_a_gibibyte() {
    let scratch = Scratch::new();
    for (name, mebibytes) in [("a.txt", MEBIBYTES), ("a.jsonl", 1300)] {
        let path = scratch.write(name, "{\"text\":\"".to_owned() + &"a ".repeat(5000)).path(name);
        std::fs::File::options().write(true).open(path).unwrap().set_len(1 << 31).unwrap();
        scratch.run_capped(&["freq", name, "--input-format", &name[2..]], mebibytes).fails(1, &["1 GiB"]);
    }
}

#[test]
fn nesting() {
    let deep = |opening: &str| opening.repeat(200_000);
    read("a.jsonl", format!("{{\"a\":{}{}}}", deep("["), deep("]"))).fails(1, &["32 levels"]);
    read("a.json", deep("{\n\"a\":")).fails(1, &["32 levels"]);
    read("a.md", format!("---\na:\n{}a\n---\n", deep("- "))).fails(1, &["32 levels"]);
    read("a.md", format!("+++\na={}\n+++\n", deep("["))).fails(1, &["front matter"]);
    read("a.md", deep(">")).fails(1, &["5000 levels"]);
    read("a.html", deep("<div>")).fails(1, &["5000 levels"]);
    read("a.docx", zipped([("word/document.xml", deep("<a>"))])).fails(1, &["5000 levels"]);
    read("a.xml", deep("<a>") + &deep("</a>")).fails(1, &["256 levels"]);
    read("a.sgml", format!("<DOC>{}</a></b></DOC>", deep("<a><b>"))).fails(1, &["256 levels"]);
    read("a.zip", (0..9).fold(Vec::new(), |inner, _| zipped([("a.zip", inner)]))).fails(1, &["8 levels"]);
    let laughs: String =
        (0..12).map(|n| format!("<!ENTITY a{n} '{}'>", format!("&a{};", n + 1).repeat(9))).collect();
    read("a.xml", format!("<!DOCTYPE l [<!ENTITY a12 'ha'>{laughs}]><l>&a0;</l>")).fails(1, &["ten times"]);
    read("a.xml", "<!DOCTYPE l [<!ENTITY a '&a;'>]><l>&a;</l>").fails(1, &["16 levels"]);
}

#[test]
fn mail_within_mail_however_it_is_hidden() {
    for name in ["Content-Type", "Content - Type"] {
        let message = format!("From: a@b.c\n{name}: message/rfc822\n\n");
        read("a.eml", message.repeat(50_000)).fails(1, &["limit of 1000"]);
    }
    // `Content-Type: message/rfc822` and an empty line.
    let inner = "Q29udGVudC1UeXBlOiBtZXNzYWdlL3JmYzgyMgoK\n".repeat(50_000);
    let outer = "From: a@b.c\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nsea\n--b\n\
        Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n";
    assert_eq!(read("a.eml", format!("{outer}{inner}--b--\n")).column("term"), ["sea"]);
}

#[test]
fn a_long_name_that_every_value_would_repeat() {
    let (name, texts) = ("k".repeat(60_000), "a\n".repeat(100_000));
    for (file, contents) in [
        ("a.jsonl", format!("{{\"{name}\":{{{}\"b\":1}}}}", numbered(50_000, "\"#\":1,"))),
        ("a.json", format!("{{\n\"{name}\":{{{}\"b\":1}}}}", numbered(50_000, "\"#\":[{}],"))),
        ("a.json", json!({"text": vec!["a"; 50_000], &name: vec![1; 50_000]}).to_string()),
        ("a.md", format!("---\na: 1\n? {name}\n:\n{}---\n", numbered(50_000, " a#: 1\n"))),
        ("a.md", format!("+++\n[{name}]\n{}+++\n", numbered(50_000, "a#=1\n"))),
        ("a.xml", format!("<a><doc><{name}/></doc></a>")),
    ] {
        read(file, contents).fails(1, &["1000 bytes"]);
    }
    read("a.zip", zipped([(format!("{name}.csv"), format!("text\n{texts}"))])).fails(1, &["1000 bytes"]);
    let record = format!("PMID- 1\nTI  - Sea\nFAU - {name}\n{}", "AD  - x\n".repeat(20_000));
    assert_eq!(read("a.nbib", record).column("term"), ["sea"]);
}

#[test]
fn too_many_fields_even_if_they_are_empty() {
    let name = "k".repeat(900);
    for (file, contents) in [
        ("a.jsonl", format!("{{\"text\":\"a\",\"{name}\":{{{}\"b\":1}}}}", numbered(400_000, "\"#\":null,"))),
        ("a.jsonl", numbered(90_000, "{\"#\":1}\n")),
        ("a.xml", format!("<a><doc id='1'>a</doc><doc><{name} {}/></doc></a>", numbered(400_000, "a#='' "))),
        ("a.md", format!("---\n{}---\n", numbered(20_000, "a#: 1\n"))),
        ("a.csv", ",".repeat(10_000_000) + "a\n"),
    ] {
        read(file, contents).fails(1, &["limit of 10000"]);
    }
    let records = (0..11).map(|record| numbered(9999, &format!(",\"{record}-#\":1")));
    let records: String = records.map(|fields| format!("{{\"text\":\"a\"{fields}}}\n")).collect();
    with("index FILE -o a.lxb", "a.jsonl", records).fails(1, &["fields", "100"]);
}

#[test]
fn a_side_table_that_is_almost_all_empty() {
    let meta = "freq a.txt --meta FILE";
    with(meta, "m.jsonl", numbered(9000, "{\"id\":#,\"a#\":1}\n")).fails(1, &["almost all empty"]);
    let wide = |commas| format!("id,a{}\n{}", ",".repeat(commas), "1,2\n".repeat(10_000));
    with(meta, "m.csv", wide(9000)).fails(1, &["almost all empty"]);
    with(meta, "m.csv", wide(100_000)).fails(1, &["limit of 10000"]);
    let topics = numbered(9000, "<top><num>#<title>a<a#>x</top>\n");
    with("search a.txt --queries FILE", "t.txt", topics).fails(1, &["almost all empty"]);
}

#[test]
fn decompression_bombs() {
    let lines = zstd::encode_all(&b"\n".repeat(1 << 20)[..], 1).unwrap().repeat(5000);
    read("a.txt.zst", &lines).fails(1, &["bomb"]);
    read("a.zip", zipped([("a.txt.zst", lines)])).fails(1, &["bomb"]);
    let cell = "<table:table-cell office:value-type='string'><text:p>text</text:p></table:table-cell>";
    let far_off = format!(
        "<table:table table:name='S'><table:table-row>{cell}</table:table-row>\
         <table:table-row table:number-rows-repeated='6000'><table:table-cell/></table:table-row><table:table-row>\
         <table:table-cell table:number-columns-repeated='16000'/>{cell}</table:table-row></table:table>"
    );
    read("a.ods", zipped([("content.xml", far_off)])).fails(1, &["bomb"]);
    for filters in
        ["/Filter[/ASCIIHexDecode/FlateDecode/FlateDecode]", "/Subtype/Image/Filter[/LZWDecode/FlateDecode]"]
    {
        read("a.pdf", pdf(format!("<</Length 1{filters}>>\nstream\n0"), 1)).fails(1, &["bomb"]);
    }
    let shared = format!("<</Length 400000>>\nstream\n{}", "%".repeat(400_000));
    read("a.pdf", pdf(shared, 3000)).fails(1, &["bomb"]);
}

#[test]
fn what_once_took_quadratic_time() {
    let mailbox = "From a Mon Jan 1 00:00:00 2000\n".to_owned() + &" ".repeat(900_000) + "a\n";
    read("a.mbox", mailbox + &"From a\n".repeat(200_000)).fails(1, &["no From or Date"]);
    read("a.xml", "<a><doc>x</doc><doc>y</doc>".to_owned() + &"<doc ".repeat(900_000)).fails(1, &["a.xml"]);
}

#[test]
fn queries() {
    let scratch = Scratch::new();
    scratch.write("a.txt", "The sea");
    for (query, message) in [
        ("(".repeat(10_000), "16 deep"),
        ("(a|b)".repeat(60), "5000"),
        ("a ".repeat(101), "100 words"),
        ("(a|b)".repeat(12) + &"c".repeat(1000), "too long"),
    ] {
        scratch.run_capped(&["kwic", "a.txt", "--query", &query], MEBIBYTES).fails(2, &[message]);
    }
    with(&format!("kwic FILE --query {}b", numbered(201, "a#*|")), "a.txt", "a").fails(1, &["200 different"]);
    with(r"kwic FILE --regex --query ((\w{99}){99}){99}", "a.txt", "a").fails(2, &["size limit"]);
}

#[test]
fn work_that_would_not_fit() {
    for (line, message) in [
        ("freq FILE --ngrams 1-999", "1 to 12"),
        ("posterior FILE --term sea --draws 4000000000", "10,000,000"),
        ("simulate --tokens 1000000000 --types 200000000 -o b.jsonl", "--types"),
        ("simulate --tokens 1000000000 --documents 1 -o b.jsonl", "--documents"),
    ] {
        with(line, "a.txt", "The sea").fails(2, &[message]);
    }
    let documents = |count| numbered(count, "{\"text\":\"sea a# b# c#\",\"n\":#}\n");
    with("similarity FILE --by n", "a.jsonl", documents(5001)).fails(1, &["5,000"]);
    with("similarity FILE --by n --commonest 15000", "a.jsonl", documents(5000))
        .fails(1, &["lower --commonest"]);
    with("cluster FILE --clusters 2 --method ward --min-docs 1", "a.jsonl", documents(40_000))
        .fails(1, &["--memory"]);
    let labelled = numbered(401, "w# T#\n\n");
    with("train tagger FILE --columns form,xpos -o a.model", "b.txt", labelled).fails(1, &["400"]);
    with("freq FILE -o a.xlsx", "b.txt", "a".repeat(40_000)).fails(1, &["32,767"]);
}

/// Every option of every analysis that takes a number, from their lists.
#[test]
fn the_least_and_the_largest_numbers_get_an_answer_or_an_error() {
    let scratch = Scratch::new();
    scratch.write_records("a.jsonl", records(&example()).into_iter().step_by(6));
    scratch.run(&["index", "a.jsonl", "-o", "a.lxb"]).output();
    for command in COMMANDS.iter().filter(|command| command.has_view) {
        let required = crate::every_command::required(&command.about);
        for option in command.options().get_arguments() {
            let (Some(name), Some([kind])) = (option.get_long(), option.get_value_names()) else { continue };
            let values: &[&str] = match kind.as_str() {
                "N" | "K" if name != "ngrams" => &["0", "4294967295"],
                "A" | "B" | "P" | "S" | "K1" | "SHARE" => &["1e-300", "1e300", "NaN"],
                _ => continue,
            };
            let flag = format!("--{name}");
            let others = required.chunks(2).filter(|pair| pair[0] != flag).flatten().map(String::as_str);
            let start = Vec::from_iter([command.about.name, "a.lxb"].into_iter().chain(others));
            for value in values {
                let run = scratch.run_capped(&[&start[..], &[&flag, value]].concat(), MEBIBYTES);
                assert!(matches!(run.status, Some(0..=2)), "{start:?} {flag} {value}: {}", run.stderr);
            }
        }
    }
}

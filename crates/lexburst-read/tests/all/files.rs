//! Folders, compression, encodings and plain text.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use super::*;

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn folders_are_sorted_and_other_files_counted() {
    let root = tempfile::tempdir().unwrap();
    let files: [(&str, &[u8]); 8] = [
        ("pos/1.txt", b"good"),
        ("neg/1.TXT", b"bad"),
        ("neg/deep/wsj.001", b""),
        ("neg/.git/config", b"hidden"),
        ("neg/photo.png", b"picture"),
        ("neg/blob", &[0, 1, 2, 3, 4, 5, 6, 7]),
        ("neg/about.csv", b"name,title\n1,A title of many words\n"),
        ("neg/z.txt.gz", &gzip("packed")),
    ];
    for (name, bytes) in files {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let inputs = ["neg", "pos"].map(|name| Input::Path(root.path().join(name)));
    let (all, notes) = read_all(&inputs, &ReadOptions::default()).unwrap();
    let found: Vec<_> = all.documents.iter().map(brief).collect();
    assert_eq!(found, ["neg/1 <bad>", "neg/deep/wsj.001 <>", "neg/z <packed>", "pos/1 <good>"]);
    let place = [("file", "pos/1.txt"), ("folder", "pos")].map(|(n, v)| (n.into(), Cell::One(v.into())));
    assert_eq!(all.documents[3].fields, place);
    assert_says(&notes[0], &["left out 3 files", "neg/.git"]);
    assert_says(&notes[1], &["left out 1 table", "neg/about.csv"]);
}

#[test]
fn a_folder_gives_its_references_but_not_its_results_or_indexes() {
    let folder = |files: &[(&str, &str)]| {
        let root = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| fs::write(root.path().join(name), text).unwrap());
        let (all, notes) = read_all(&[Input::Path(root.path().into())], &ReadOptions::default()).unwrap();
        (Vec::from_iter(all.documents.into_iter().map(|document| document.text)), notes.join("\n"))
    };
    let (texts, _) = folder(&[("a.txt", "a"), ("b.txt", "b"), ("c.csv", "title,abstract\nc,d\n")]);
    assert_eq!(texts, ["a", "b", "c\n\nd"]);
    let (texts, notes) = folder(&[
        ("a.jsonl", "{\"text\":\"a\"}"),
        ("a.lxb", ""),
        ("b.csv", "term,count,kind\ngull,12,topical\n"),
        ("c.csv", "term,count\ngull,12\n"),
    ]);
    assert_eq!(texts, ["a"]);
    assert_says(&notes, &["left out 2 tables", "left out 1 index file"]);
}

#[test]
fn an_early_stray_byte_gets_a_note_of_the_guess_and_is_found_once_the_encoding_is_named() {
    let bytes = [b"\xa0\n", "“Curiouser,” said Alice\n".as_bytes()].concat();
    assert_says(&notes("a.txt", &bytes), &["read 1 file as", "--encoding"]);
    let named = ReadOptions { encoding: Some("utf-8".into()), ..Default::default() };
    assert_says(&read_all(&[input("a.txt", bytes)], &named).unwrap_err().to_string(), &["line 1", "UTF-8"]);
}

#[cfg(unix)]
#[test]
fn looping_and_dead_links_are_left_out() {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("a.txt"), "one").unwrap();
    std::os::unix::fs::symlink(root.path(), root.path().join("loop")).unwrap();
    std::os::unix::fs::symlink("nowhere", root.path().join("dead.txt")).unwrap();
    let (all, notes) = read_all(&[Input::Path(root.path().into())], &ReadOptions::default()).unwrap();
    assert_eq!(all.documents.len(), 1);
    assert_says(&notes[0], &["left out 2 files"]);
}

#[test]
fn compressed_files_are_read_to_their_last_member() {
    let members = [gzip("{\"text\":\"a\"}\n"), gzip("{\"text\":\"b\"}\n")].concat();
    assert_eq!(briefs("c.jsonl.gz", &members), ["c:1 <a>", "c:2 <b>"]);
    assert_says(&failure("c.jsonl.gz", &members[..members.len() - 12]), &["c.jsonl.gz", "cut short"]);
    let frame = zstd::encode_all(&b"id,text\n1,a\n"[..], 1).unwrap();
    assert_eq!(briefs("unnamed", &frame), ["1 <a>"]);
    assert_says(&failure("c.csv.zst", &frame[..frame.len() - 3]), &["cut short"]);
}

#[test]
fn a_decompression_bomb_is_refused() {
    let bomb = zstd::encode_all(&vec![b'a'; 1 << 20][..], 1).unwrap().repeat(100_000);
    assert_says(&failure("bomb.txt.zst", bomb), &["decompression bomb"]);
}

#[test]
fn other_formats_are_named() {
    assert_says(&failure("a.doc", "x"), &["a.doc", "word processor"]);
    assert_says(&failure("a.lxb", "x"), &["an index"]);
    assert_says(&failure("a.txt", "{\\rtf1"), &["word processor"]);
}

#[test]
fn content_settles_the_format_of_a_file_with_no_extension() {
    assert_eq!(texts("in", "{\"text\":\"a\"}\n"), ["a"]);
    for first in ["# exported 2024", "the end of a record\"}"] {
        let parsed = skipping("in", format!("{first}\n{{\"text\":\"a\"}}\n"));
        assert_eq!((&*parsed.documents[0].text, parsed.skipped[0].line), ("a", 1));
    }
    assert_eq!(texts("in", "id\ttext\n1\ta, b\n"), ["a, b"]);
    for prose in ["One, two\nthree, four\nfive, six\n", "The text, as I said, is long\n", "[1] A note\n"] {
        assert_eq!(texts("in", prose), [prose]);
    }
}

#[test]
fn encodings_and_line_ends_give_the_same_text() {
    let text = "Le café était fermé,\nl’hôtel aussi.\n";
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let plain = "Le café était fermé\n";
    assert_eq!(texts("a.txt", &utf16(plain, u16::to_le_bytes) as &Vec<u8>), [plain]);
    assert_eq!(texts("a.txt", utf16(plain, u16::to_be_bytes)), [plain]);
    for spaced in ["\nLe café était fermé\n", "Le “café” était fermé\n"] {
        assert_eq!(texts("a.txt", utf16(spaced, u16::to_le_bytes)), [spaced]);
    }
    for bytes in [
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
    ] {
        assert_eq!(texts("a.txt", bytes), [text]);
    }
}

#[test]
fn a_long_run_without_ascii_keeps_its_encoding() {
    for start in ["", "a", "é", "aé", "éé", "“a"] {
        let text = start.to_owned() + &"天气好的时候，渡船开得更勤。".repeat(2000);
        assert!(texts("a.txt", &text) == [text.as_str()], "{start}");
    }
}

#[test]
fn old_encodings_are_told_from_long_texts() {
    use encoding_rs::{GBK, KOI8_R, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253, WINDOWS_1254};
    for (encoding, sentence) in [
        (WINDOWS_1252, "Die Fähre über den Fluss fährt bei schönem Wetter öfter. "),
        (WINDOWS_1252, "She said “wait”, and the ferry didn’t leave until the tide had turned. "),
        (WINDOWS_1250, "Prom przez rzekę pływa częściej, gdy pogoda jest ładna. "),
        (WINDOWS_1254, "Hava güzel olduğunda ırmaktaki vapur daha sık çalışır. "),
        (WINDOWS_1251, "В хорошую погоду паром через реку ходит чаще. "),
        (KOI8_R, "В хорошую погоду паром через реку ходит чаще. "),
        (WINDOWS_1253, "Όταν ο καιρός είναι καλός, το πλοίο περνάει πιο συχνά. "),
        (GBK, "天气好的时候，渡船开得更勤。"),
    ] {
        let text = "A plain heading\n".repeat(100) + &sentence.repeat(2000);
        assert!(texts("a.txt", encoding.encode(&text).0) == [text.as_str()], "{}", encoding.name());
        assert!(texts("a.txt", &text) == [text.as_str()], "{sentence}");
    }
    let text = "A plain heading\r\n".repeat(100_000);
    for pair in [u16::to_le_bytes, u16::to_be_bytes] {
        assert!(
            texts("a.txt", Vec::from_iter(text.encode_utf16().flat_map(pair))) == [text.replace('\r', "")]
        );
    }
}

#[test]
fn blocks_may_end_inside_a_character_or_a_line_end() {
    for shift in 0..3 {
        let text = " ".repeat(shift) + &"a\n".repeat(400_000);
        assert!(texts("a.txt", text.replace('\n', "\r\n")) == [text]);
        let text = " ".repeat(shift) + &"今日は良い天気です。\n".repeat(60_000);
        assert!(texts("a.txt", encoding_rs::SHIFT_JIS.encode(&text).0) == [text.as_str()]);
    }
}

#[test]
fn a_late_stray_byte_is_reported_and_a_late_encoding_detected() {
    let rows = "1,some plain words\n".repeat(100_000);
    let stray = [format!("id,text\n0,café\n{rows}").as_bytes(), b"2,caf\xe9\n3,end\n"].concat();
    assert_says(&failure("a.csv", &stray), &["a.csv, line 100003", "UTF-8", "--encoding"]);
    assert_eq!(skipping("a.csv", &stray).documents.len(), 100_002);
    let late = [format!("id,text\n{rows}").as_bytes(), b"2,le caf\xe9 est ferm\xe9\n"].concat();
    assert_eq!(texts("a.csv", late)[100_000], "le café est fermé");
}

#[test]
fn gutenberg_licences_go_unless_kept() {
    let book = |text| {
        format!(
            "Terms\n*** START OF THE PROJECT GUTENBERG EBOOK A\nLONG TITLE ***\n\n{text}\n\n\
             End of Project Gutenberg's A\n*** END OF THE PROJECT GUTENBERG EBOOK A ***\nLicence\n"
        )
    };
    assert_eq!(texts("a.txt", book("One") + &book("Two")), ["One\n\nTwo"]);
    let keep = ReadOptions { keep_boilerplate: true, ..Default::default() };
    assert_eq!(read_all(&[input("a.txt", book("One"))], &keep).unwrap().0.documents[0].text, book("One"));
}

#[test]
#[ignore = "needs LEXBURST_CORPORA"]
fn real_samples_read() {
    let corpora = PathBuf::from(std::env::var_os("LEXBURST_CORPORA").unwrap());
    let read = |name: &str| {
        read_all(&[Input::Path(corpora.join(name))], &ReadOptions::default()).unwrap().0.documents
    };
    let text = |name: &str| read(&format!("formats/{name}.txt")).remove(0).text;
    assert_eq!(text("UDHR_French_WINDOWS-1252"), text("UDHR_French_UTF-8"));
    for name in ["UDHR_English_UTF-16BE", "UDHR_English_UTF-16LE"] {
        assert_eq!(text(name), text("UDHR_English_UTF-16LE-BOM"));
    }
    assert!(!text("gutenberg-11").to_lowercase().contains("gutenberg"));
    assert_eq!(read("formats/inaugCorpus.csv").len(), 5);
    assert_eq!(read("reuters21578").iter().filter(|d| d.id.parse::<u32>().is_ok()).count(), 21_578);
}

//! PDF.

use super::*;

/// Pages of lines, each at its height.
fn pdf(pages: &[Vec<(u32, String)>]) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 3 + 2 * page)).collect();
    let font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Kids[{kids}]/Count {}>>", pages.len()),
    ];
    for lines in pages {
        let contents = objects.len() + 2;
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources{font}/Contents {contents} 0 R>>"
        ));
        let drawn: String =
            lines.iter().map(|(y, text)| format!("BT/F 10 Tf 50 {y} Td({text})Tj ET\n")).collect();
        objects.push(format!("<</Length {}>>\nstream\n{drawn}\nendstream", drawn.len()));
    }
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    format!("{file}xref\n0 {size}\n{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF\n")
        .into()
}

fn book() -> Vec<u8> {
    let page = |number: u32, lines: &[(u32, &str)]| {
        let body = lines.iter().map(|&(y, text)| (y, text.to_owned()));
        [(770, "A Running Head".to_owned())]
            .into_iter()
            .chain(body)
            .chain([(30, number.to_string())])
            .collect()
    };
    pdf(&[
        page(7, &[(700, r"A well-known \256sh is well-"), (688, "known to be extra-")]),
        page(8, &[(700, "ordinary, and it"), (688, "swims."), (660, "So it goes.")]),
    ])
}

#[test]
fn words_and_paragraphs_are_put_back_together() {
    let text = "A well-known fish is well-known to be extraordinary, and it\nswims.\n\nSo it goes.";
    assert_eq!(texts("a.pdf", book()), [text]);
    assert_eq!(texts("a", book()), [text]);
    let keep = ReadOptions { keep_boilerplate: true, ..Default::default() };
    assert_says(&read_all(&[input("a.pdf", book())], &keep).unwrap().0.documents[0].text, &["Running", "7"]);
}

#[test]
fn a_file_with_no_text_or_no_end_says_so() {
    assert_says(&failure("a.pdf", pdf(&[vec![]])), &["a.pdf", "no text layer"]);
    assert_says(&failure("a.pdf", &book()[..500]), &["cut short"]);
    assert_eq!(skipping("a.pdf", &book()[..500]).skipped.len(), 1);
}

#[test]
fn a_title_is_in_the_encoding_of_pdf() {
    for (written, title) in [(r"(Caf\351\220s \204 \2405)", "title=Café’s — €5"), ("<FEFF6D77>", "title=海")]
    {
        let file = String::from_utf8(book()).unwrap().replace("/Root", "/Info 99 0 R/Root");
        // Its offsets are now wrong, so the objects are found by searching.
        let file = file.replacen("1 0 obj", &format!("99 0 obj\n<</Title{written}>>\nendobj\n1 0 obj"), 1);
        assert_says(&briefs("a.pdf", file)[0], &[title]);
    }
}

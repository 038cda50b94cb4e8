//! Workbooks.

use super::archives::{claiming, zip};
use super::*;

/// A cell that starts with `@` is a date's serial number.
fn xlsx(sheets: &[(&str, &[&[&str]])]) -> Vec<u8> {
    let (mut names, mut links, mut parts) = (String::new(), String::new(), Vec::new());
    for (name, rows) in sheets {
        names += &format!("<sheet name='{name}' r:id='{name}'/>");
        let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet";
        links += &format!("<Relationship Id='{name}' Type='{kind}' Target='worksheets/{name}.xml'/>");
        let cell = |cell: &&str| match cell.strip_prefix('@') {
            Some(serial) => format!("<c s='1'><v>{serial}</v></c>"),
            None => format!("<c t='inlineStr'><is><t>{cell}</t></is></c>"),
        };
        let rows: String = rows
            .iter()
            .map(|row| format!("<row>{}</row>", row.iter().map(cell).collect::<String>()))
            .collect();
        parts.push((
            format!("xl/worksheets/{name}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument";
    let root = format!(
        "<Relationships><Relationship Id='a' Type='{kind}' Target='xl/workbook.xml'/></Relationships>"
    );
    let styles = "<styleSheet><cellXfs><xf numFmtId='0'/><xf numFmtId='14'/></cellXfs></styleSheet>";
    parts.extend([
        ("_rels/.rels".into(), root),
        ("xl/workbook.xml".into(), format!("<workbook><sheets>{names}</sheets></workbook>")),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        ("xl/styles.xml".into(), styles.into()),
    ]);
    zip(&parts.iter().map(|(name, xml)| (name.as_str(), xml)).collect::<Vec<_>>())
}

#[test]
fn a_sheet_reads_as_csv_does() {
    let rows: &[&[&str]] =
        &[&["A title"], &[], &["Day", "Text", "Tags"], &["@31858", "a, \"b\"", "['x']"], &["@31858.5", "c"]];
    let file = xlsx(&[("S", rows)]);
    assert_eq!(
        briefs("a.xlsx", &file),
        ["a:1 <a, \"b\"> day=1987-03-22 tags=[x]", "a:2 <c> day=1987-03-22T12:00:00"]
    );
    assert_says(&failure("a.xlsx", &file[..200]), &["cut short"]);
    assert_says(&failure("a.xlsx", claiming(file, 1 << 30)), &["decompression bomb"]);
}

#[test]
fn every_sheet_is_read_or_noted() {
    let file =
        xlsx(&[("Notes", &[&["About this"]]), ("A", &[&["text"], &["a, b"]]), ("B", &[&["text"], &["c"]])]);
    let (all, notes) = read_all(&[input("w.xlsx", file)], &ReadOptions::default()).unwrap();
    assert_eq!(
        all.documents.iter().map(brief).collect::<Vec<_>>(),
        ["w:A:1 <a, b> sheet=A", "w:B:1 <c> sheet=B"]
    );
    assert_says(&notes[0], &["left out 1 sheet", "Notes"]);
}

#[test]
fn a_list_of_terms_may_be_a_sheet() {
    for rows in [&[&["cat"][..], &["dog"]][..], &[&["n", "term"], &["1", "cat"], &["2", "dog"]]] {
        assert_eq!(
            lexburst_read::read_terms(&input("a.xlsx", xlsx(&[("S", rows)]))).unwrap(),
            ["cat", "dog"]
        );
    }
}

#[test]
fn repeats_in_ods_are_read_within_limits() {
    let ods = |repeats: u32| {
        let row = |text: &str, repeats| {
            format!(
                "<table:table-row table:number-rows-repeated='{repeats}'><table:table-cell office:value-type='string'>\
                 <text:p>{text}</text:p></table:table-cell></table:table-row>"
            )
        };
        let content =
            format!("<table:table table:name='S'>{}{}</table:table>", row("text", 1), row("a", repeats));
        let kind = "application/vnd.oasis.opendocument.spreadsheet";
        zip(&[("mimetype", kind), ("META-INF/manifest.xml", "<a/>"), ("content.xml", &content)])
    };
    assert_eq!(texts("a.ods", ods(2)), ["a", "a"]);
    assert_says(&failure("a.ods", ods(1 << 30)), &["decompression bomb"]);
}

/// The XLSB file also has a blank cell a million rows down, and the ODS file's empty cells fill the sheet.
#[test]
fn every_kind_of_workbook_reads_alike() {
    for name in ["book.xlsx", "book.xlsb", "book.xls", "book.ods"] {
        let file = std::fs::read(format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_eq!(
            briefs(name, file),
            ["book:1 <Gulls, \"cafés\"> day=1987-03-22 score=2.5", "book:2 <海の壁> day=1987-03-23 score=7"],
            "{name}"
        );
    }
}

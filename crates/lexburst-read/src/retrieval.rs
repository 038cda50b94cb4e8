//! The queries and relevance judgements of a test collection.

use crate::lists::{check_extent, load, parse};
use crate::source::Source;
use crate::{Cause, Cell, Error, Input, ReadOptions, Row, Table, field_name};

const TEXT_COLUMNS: [&str; 4] = ["text", "query", "question", "title"];
const ID_COLUMNS: [&str; 9] = ["id", "_id", "qid", "query_id", "query-id", "topic", "num", "number", "query"];
const DOCUMENT_COLUMNS: [&str; 7] = ["doc", "docno", "docid", "doc_id", "corpus-id", "corpus_id", "document"];
const GRADE_COLUMNS: [&str; 9] =
    ["relevance", "grade", "rel", "score", "label", "relevant", "judgement", "judgment", "rating"];

/// A query in ordinary words.
#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    /// Its id in the file, or else its place there from 1.
    pub id: String,
    /// Its words.
    pub text: String,
}

/// The queries of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Topics {
    /// In the file's order.
    pub topics: Vec<Topic>,
    /// Whether they are in SMART's format, whose judgements number the queries by their places.
    pub is_smart: bool,
    /// Whether the file gives their ids.
    pub has_ids: bool,
    /// Its columns that are no part of a query's text.
    pub other_columns: Vec<String>,
}

/// How relevant one document is to one query.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    /// The query's id.
    pub query: String,
    /// The document's id.
    pub document: String,
    /// Above 0 if it is relevant.
    pub grade: i32,
}

/// The judgements of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgements {
    /// In the file's order.
    pub judgements: Vec<Judgement>,
    /// Whether they are in Cranfield's three bare columns, in which the best grade is 1.
    pub is_cranfield: bool,
}

/// Reads TREC or SMART topics, a table of `id` and `text`, or one query a line.
///
/// `parts` names the elements or columns that make up a query; by default a TREC topic is its title.
pub fn read_topics(input: &Input, parts: &[String]) -> Result<Topics, Error> {
    let chunk = load(input, None)?;
    let (source, start) = (chunk.source.clone(), chunk.bytes.trim_ascii_start());
    let is_smart = start.starts_with(b".I ");
    let table = if is_smart || start.starts_with(b"<") {
        let text = chunk.into_text().map_err(Error::Line)?;
        // The later tracks of TREC have XML, with a `query` in each `topic`.
        let (extension, record, text_field) = match is_smart {
            true => ("qry", vec![], vec![]),
            false if text.contains("</query>") && text.contains("</topic>") => {
                ("xml", vec!["topic".into()], vec!["query".into()])
            }
            false => ("sgml", vec![], vec![]),
        };
        tabulate(
            &source,
            &text,
            extension,
            &ReadOptions { record, text_field, ..ReadOptions::default() },
            !is_smart,
        )?
    } else {
        let keys = Vec::from_iter(parts.iter().map(String::as_str).chain(TEXT_COLUMNS));
        with_columns(parse(chunk, &keys, usize::MAX)?)
    };
    let named = |name: &String| {
        table.column(name).ok_or_else(|| Error::NoSuchField {
            path: source.path(),
            option: "--query-field",
            name: name.clone(),
            fields: table.columns.clone(),
        })
    };
    let mut texts: Vec<usize> = parts.iter().map(named).collect::<Result<_, _>>()?;
    texts.extend(first_of(&table, &TEXT_COLUMNS).filter(|_| parts.is_empty()));
    if texts.is_empty() && !table.rows.is_empty() {
        let cause =
            Cause::Malformed("expected one query a line, or a table with the columns `id` and `text`".into());
        return Err(Error::Line(source.bad_file(cause)));
    }
    let ids = first_of(&table, &ID_COLUMNS).filter(|column| !texts.contains(column));
    let topic = |(place, row): (usize, &Row)| {
        let cell = |column: usize| row.cells.get(column).map_or("", String::as_str);
        let id = ids.map(cell).filter(|id| !id.is_empty()).map_or_else(|| place.to_string(), str::to_owned);
        Topic { id, text: Vec::from_iter(texts.iter().map(|&column| cell(column))).join("\n\n") }
    };
    let others = table.columns.iter().enumerate().filter(|(column, _)| !texts.contains(column));
    Ok(Topics {
        topics: (1..).zip(&table.rows).map(topic).collect(),
        is_smart,
        has_ids: ids.is_some(),
        other_columns: others.map(|(_, name)| name.clone()).collect(),
    })
}

/// Topics in markup or in SMART's format, as a table with a column for each of their parts.
fn tabulate(
    source: &Source,
    text: &str,
    extension: &str,
    options: &ReadOptions,
    by_title: bool,
) -> Result<Table, Error> {
    let input =
        Input::Bytes { name: format!("{}.{extension}", source.stem()), bytes: text.as_bytes().into() };
    let mut table = Table { columns: vec!["id".into(), "text".into()], rows: Vec::new() };
    for batch in crate::read(&[input], options)? {
        for document in batch?.parse()?.documents {
            let joined = |cell: &Cell| cell.values().join(" ");
            let short = document.field("title").filter(|_| by_title && options.text_field.is_empty());
            let id = document.field("number").map_or(document.id.clone(), joined);
            let mut cells = vec![id, short.map_or(document.text.clone(), joined)];
            for (name, cell) in
                document.fields.iter().filter(|(name, _)| !["file", "folder"].contains(&&**name))
            {
                let column = table.column(name).unwrap_or_else(|| {
                    table.columns.push(field_name(name));
                    table.columns.len() - 1
                });
                cells.resize(table.columns.len(), String::new());
                cells[column] = joined(cell);
            }
            table.rows.push(Row { line: 0, cells });
            check_extent(table.rows.len(), table.columns.len(), text.len())
                .map_err(|cause| Error::Line(source.bad_file(cause)))?;
        }
    }
    Ok(table)
}

/// Names the columns of a table that has no header, if they are the text alone, or an id and the text.
fn with_columns(mut table: Table) -> Table {
    if table.columns.is_empty() {
        match table.rows.iter().map(|row| row.cells.len()).max() {
            Some(1) => table.columns = vec!["text".into()],
            Some(2) if table.rows.iter().all(|row| row.cells.len() == 2) => {
                table.columns = vec!["id".into(), "text".into()]
            }
            _ => {}
        }
    }
    table
}

fn first_of(table: &Table, names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| table.column(name))
}

/// A whole number, or a yes or no as a spreadsheet has it.
fn parse_grade(cell: &str) -> Option<i32> {
    match &*cell.to_lowercase() {
        "yes" | "true" => Some(1),
        "no" | "false" => Some(0),
        _ => cell.parse::<f64>().ok().filter(|grade| grade.fract() == 0.0).map(|grade| grade as i32),
    }
}

/// Reads judgements as TREC, Cranfield or SMART lays them out, or a table of `query`, `doc` and `relevance`.
pub fn read_judgements(input: &Input) -> Result<Judgements, Error> {
    const LAYOUT: &str = "expected a query, 0, a document and a whole-number grade, as in `301 0 FT911-3 1`, \
        or a table with the columns `query`, `doc` and `relevance`";
    let chunk = load(input, None)?;
    let source = chunk.source.clone();
    let mut table = parse(chunk, &DOCUMENT_COLUMNS, usize::MAX)?;
    let is_bare = table.columns.is_empty();
    for row in table.rows.iter_mut().filter(|row| is_bare && row.cells.len() < 3) {
        row.cells = row.cells.iter().flat_map(|cell| cell.split_whitespace()).map(str::to_owned).collect();
    }
    let width = table.rows.first().map_or(0, |row| row.cells.len());
    let ends_in_zeros = |row: &Row| row.cells.iter().skip(2).all(|cell| cell.parse() == Ok(0.0));
    let (query, document, grade) = match width {
        _ if !is_bare => (
            first_of(&table, &ID_COLUMNS),
            first_of(&table, &DOCUMENT_COLUMNS),
            first_of(&table, &GRADE_COLUMNS),
        ),
        // SMART lists only the relevant pairs, and may pad them with zeros.
        2 | 4 if table.rows.iter().all(ends_in_zeros) => (Some(0), Some(1), None),
        3 => (Some(0), Some(1), Some(2)),
        4 => (Some(0), Some(2), Some(3)),
        _ => (None, None, None),
    };
    // With no grades every row is relevant, which is wrong if the grades only go by another name.
    let may_be_grades = |&column: &usize| {
        let is_grade = |row: &Row| parse_grade(&row.cells[column]).is_some();
        ![query, document].contains(&Some(column)) && table.rows.iter().any(is_grade)
    };
    if grade.is_none()
        && query.and(document).is_some()
        && let Some(column) = (0..table.columns.len()).find(may_be_grades)
    {
        let name = &table.columns[column];
        let cause = format!(
            "there is no column `relevance`; if `{name}` has the grades, rename it, and otherwise remove it"
        );
        return Err(Error::Line(source.bad_file(Cause::Malformed(cause))));
    }
    let judgement = |row: &Row| {
        let cell = |column: Option<usize>| row.cells.get(column?).filter(|cell| !cell.is_empty());
        let grade = match grade {
            Some(_) => parse_grade(cell(grade)?)?,
            None => 1,
        };
        let judgement = Judgement { query: cell(query)?.clone(), document: cell(document)?.clone(), grade };
        (row.cells.len() == width).then_some(judgement)
    };
    let checked = |row: &Row| {
        judgement(row).ok_or_else(|| Error::Line(source.bad(row.line, Cause::Malformed(LAYOUT.into()))))
    };
    let judgements = table.rows.iter().map(checked).collect::<Result<_, _>>()?;
    Ok(Judgements { judgements, is_cranfield: is_bare && width == 3 })
}

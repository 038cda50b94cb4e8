//! What is done with a mutated input.

use std::collections::BTreeMap;

use anyhow::Result;
use clap::FromArgMatches;
use lexburst::explore::Edits;
use lexburst::export::Format;
use lexburst::read::{Input, ReadOptions, values};
use lexburst::{Command, Context, CorpusOptions, Source};

/// Runs a command line as far as its written table.
pub fn run(parser: &mut clap::Command, arguments: &[String]) -> Result<()> {
    let line = ["lexburst"].into_iter().chain(arguments.iter().map(String::as_str));
    let matches = parser.try_get_matches_from_mut(line)?;
    let (name, matches) = matches.subcommand().unwrap();
    let sources = Vec::from_iter(matches.get_many::<Source>("corpus").unwrap().cloned());
    let request = Command::named(name).unwrap().request(matches)?;
    let outcome =
        request.run_on(&sources, &CorpusOptions::from_arg_matches(matches)?, &Context::default())?;
    Ok(Format::Tsv.write(&outcome.table, &mut Vec::new())?)
}

/// Reads the page's edits, or else documents, and types their fields. This is much quicker than a command.
pub fn read(name: &str, bytes: &[u8], case: u64) -> Result<()> {
    if name.starts_with("edits") {
        let mut edits = Edits::from_bytes(bytes, name)?;
        edits.redo();
        return Ok(edits.lists().files().map(drop)?);
    }
    let options =
        ReadOptions { skip_bad: case % 2 == 1, keep_boilerplate: case % 3 == 1, ..Default::default() };
    let mut documents = Vec::new();
    for batch in lexburst::read::read(&[Input::Bytes { name: name.into(), bytes: bytes.into() }], &options)? {
        documents.extend(batch?.parse()?.documents);
    }
    let mut fields = BTreeMap::<&str, Vec<&str>>::new();
    for document in &documents {
        for span in document.tokens.iter().flat_map(|tokens| &tokens.spans) {
            assert!(!document.text[span.start as usize..span.end as usize].is_empty());
        }
        for (name, cell) in &document.fields {
            fields.entry(name).or_default().extend(cell.values().iter().map(String::as_str));
        }
    }
    for written in fields.values() {
        let readings = [
            values::type_column(written, None),
            values::date_column(written, None),
            values::number_column(written),
        ];
        for column in readings.iter().flatten() {
            for value in column.values.iter().flatten() {
                _ = column.parse(&value.to_string()).map(|typed| value.compare(&typed));
            }
        }
    }
    anyhow::ensure!(!documents.is_empty(), "no documents");
    Ok(())
}

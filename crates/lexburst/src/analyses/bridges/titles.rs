//! The titles on the two sides of a bridge.

use std::cmp::Reverse;
use std::ops::Range;

use lexburst_index::{Passage, Reader};
use rayon::prelude::*;

use super::{Bridge, SIDES};
use crate::literature::{Literatures, Term};
use crate::options::ShownFields;
use crate::{Context, Digest, Outcome, Result, Table};

const ON_SCREEN: usize = 12;

/// What was read of a record, on one line.
pub(super) struct Title {
    pub text: String,
    tokens: Vec<Range<usize>>,
}

impl Title {
    pub fn read(reader: &mut Reader, literatures: &Literatures, record: u32) -> Result<Self> {
        let length = literatures.title_length(record);
        let Passage { text, tokens } = reader.passage(record, 1..=length)?;
        // The passage runs on to the first word of the abstract.
        let end = tokens.last().map_or(0, |last| last.end);
        let end = text[end..].find('\n').map_or(text.len(), |more| end + more);
        Ok(Self { text: text[..end].trim_end().replace(['\n', '\r', '\t'], " "), tokens })
    }
}

struct Line<'a> {
    term: &'a str,
    record: u32,
    title: String,
    /// In bytes; in order, and apart.
    spans: Vec<Range<usize>>,
    headings: Vec<&'a str>,
}

impl Line<'_> {
    fn first(&self) -> Range<usize> {
        self.spans.first().cloned().unwrap_or(0..0)
    }

    fn spans_in_characters(&self) -> String {
        let at = |byte: usize| self.title[..byte].chars().count();
        Vec::from_iter(self.spans.iter().map(|span| format!("{}-{}", at(span.start), at(span.end)))).join(" ")
    }
}

/// A line for each record of a term: side by side, and those with most shared headings first.
fn lines<'a>(
    term: &'a Term,
    common: &[u32],
    literatures: &'a Literatures,
    reader: &mut Reader,
) -> Result<Vec<Line<'a>>> {
    let mut uses = literatures.spans(term).into_iter().peekable();
    let mut lines = Vec::with_capacity(term.records.len());
    for &record in &term.records {
        let Title { text, tokens } = Title::read(reader, literatures, record)?;
        let mut spans: Vec<Range<usize>> = Vec::new();
        while let Some((_, used)) = uses.next_if(|(own, _)| *own == record) {
            let span = tokens[used.start].start..tokens[used.end - 1].end;
            match spans.last_mut() {
                Some(last) if span.start < last.end => last.end = last.end.max(span.end),
                _ => spans.push(span),
            }
        }
        let headings =
            literatures.headings_of(record).filter(|heading| common.binary_search(heading).is_ok());
        let headings = headings.map(|heading| literatures.heading_name(heading)).collect();
        lines.push(Line { term: &term.name, record, title: text, spans, headings });
    }
    lines.sort_by_key(|line| (line.record >= literatures.first, Reverse(line.headings.len())));
    Ok(lines)
}

pub(super) fn outcome(
    literatures: &Literatures,
    bridges: &[Bridge],
    fields: &ShownFields,
    context: &Context,
) -> Result<Outcome> {
    context.progress.begin("Gathering titles", Some(bridges.len() as u64));
    let all = bridges.par_iter().map_init(
        || (literatures.view.reader(), literatures.common_headings()),
        |(reader, common), bridge| {
            context.progress.step(1)?;
            lines(&bridge.term, &common(&bridge.term), literatures, reader)
        },
    );
    let (all, labels) = (all.collect::<Result<Vec<_>>>()?, literatures.view.labels()?);
    let filled = |cell: String| Some(cell).filter(|cell| !cell.is_empty());
    let side = |line: &Line| usize::from(line.record >= literatures.first);
    let table = |lines: Vec<&Line>, is_whole: bool| {
        Table::of(lines)
            .text("term", |line| Some(line.term))
            .text("side", |line| Some(SIDES[side(line)]))
            .text("doc", |line| Some(labels(line.record)))
            .text("left", |line| Some(line.title[..line.first().start].trim()))
            .text("match", |line| Some(&line.title[line.first()]))
            .text("right", |line| Some(line.title[line.first().end..].trim()))
            .text("shared_headings", |line| filled(line.headings.join("; ")))
            .when(is_whole, |table| {
                table
                    .text("title", |line| Some(&line.title))
                    .text("spans", |line| filled(line.spans_in_characters()))
            })
            .shown(fields, |line| line.record)
            .finish()
    };
    // A screen should show both sides, however long the first is.
    let sides = all.iter().take(ON_SCREEN).flat_map(|lines| lines.chunk_by(|a, b| side(a) == side(b)));
    let first: Vec<&Line> = sides.flat_map(|lines| lines.iter().take(ON_SCREEN)).collect();
    let (whole, caption) = (
        table(all.iter().flatten().collect(), true),
        "Each term's titles in the first literature (target), then in the other (reference)",
    );
    let limit =
        if first.len() < whole.rows() { format!(", up to {ON_SCREEN} of each") } else { String::new() };
    Ok(Outcome {
        centred: Some(["left", "match", "right"]),
        digest: Some(Digest { table: table(first, false), caption: format!("{caption}{limit}.") }),
        ..Outcome::new(whole, format!("{caption}."), None)
    })
}

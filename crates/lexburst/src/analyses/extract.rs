//! Who holds which post in which organization.

use lexburst_annotate::{Consumer, Fact, Facts, Layers, Piece, Pipeline};
use lexburst_index::{Parts, View};
use serde::Serialize;

use crate::options::{Show, ViewOptions};
use crate::{About, Analysis, Context, Error, Needs, Outcome, Result, Table, texts};

/// The options of `extract`.
#[derive(clap::Args, Clone, Debug, Default, Serialize)]
pub struct Extract {
    /// Show only the first N rows
    #[arg(long, value_name = "N")]
    pub top: Option<usize>,

    /// Which fields are added.
    #[command(flatten)]
    #[serde(flatten)]
    pub show: Show,
}

impl Analysis for Extract {
    const ABOUT: About = About {
        name: "extract",
        summary: "List who holds which title in which organization",
        details: "Reads English prose for wordings such as \"Acme chairman Jane Roe\" and \"Jane Roe, an analyst \
            with Acme\". A row needs all three parts in one sentence, and a document gives each fact once. It \
            relies on capitals, and misses more than it gets wrong: read the sentence before you rely on a row. \
            For every name, whatever its title, use `freq --annotate --layer entity`.",
        example: "news.csv --show date -o people.xlsx",
        columns: &[
            ("doc", "The document"),
            ("name", "The person, in full if the document has named them so"),
            ("title", "Their post, as written"),
            ("organization", "Where they hold it"),
            ("sentence", "The sentence that says so"),
        ],
        minor_columns: &["sentence"],
        figure: None,
    };

    fn adjust(&self, view: &mut ViewOptions, _: &Context) -> Result<()> {
        match view.option_for_terms() {
            Some(option) => {
                Err(Error::Usage(format!("`extract` reads the text as written, so --{option} has no effect")))
            }
            None => Ok(()),
        }
    }

    fn needs(&self, _: &Context) -> Result<Needs<'_>> {
        let refuses_units = Some("--show adds a field to each row");
        Ok(Needs {
            parts: Parts { text: true, breaks: false },
            positions: true,
            no_terms: true,
            refuses_units,
            ..Needs::default()
        })
    }

    fn run(&self, view: &View, context: &Context) -> Result<Outcome> {
        let (fields, labels) = (self.show.fields(view)?, view.labels()?);
        context.progress.begin("Reading sentences", Some(view.tokens()));
        let found = texts::map(view, context, |text| {
            let mut facts = Facts::default();
            if Fact::may_be_in(text.written) {
                let take = &mut |piece: Piece| {
                    piece.sentences.iter().for_each(|sentence| facts.read(sentence));
                    Ok(())
                };
                let consumer = Consumer { make: |piece| piece, take, advance: &|_| context.progress.step(0) };
                Pipeline::english().annotate_pieces(
                    text,
                    Layers { entities: true, ..Layers::TAGS },
                    consumer,
                )?;
            }
            Ok(facts.finish())
        })?;
        let rows =
            (0..).zip(&found).flat_map(|(document, facts)| facts.iter().map(move |fact| (document, fact)));
        let rows: Vec<(u32, &Fact)> = rows.take(self.top.unwrap_or(usize::MAX)).collect();
        if found.iter().all(Vec::is_empty) {
            context.note("no sentence gives a name, a title and an organization; this takes English, with its capitals");
        }
        let table = Table::of(&rows)
            .text("doc", |(document, _)| Some(labels(*document)))
            .text("name", |(_, fact)| Some(&fact.name))
            .text("title", |(_, fact)| Some(&fact.title))
            .text("organization", |(_, fact)| Some(&fact.organization))
            .text("sentence", |(_, fact)| Some(&fact.sentence))
            .shown(&fields, |(document, _)| *document);
        Ok(Outcome::new(
            table.finish(),
            "Each row is what one sentence says of a person's post, in the order of the text.",
            None,
        ))
    }
}

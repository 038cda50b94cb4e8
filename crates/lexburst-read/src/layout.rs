//! Which of a file's fields are the text and the id.

use std::ops::Range;

use crate::limits::FIELDS;
use crate::notes::Note;
use crate::record::RecordBuilder;
use crate::source::{Found, Source};
use crate::stream::TextStream;
use crate::{Cause, Error, ReadOptions, field_name};

/// What the text is often called, after `text` itself.
const TEXT_NAMES: [&str; 9] =
    ["text", "texts", "body", "content", "contents", "full_text", "fulltext", "raw_text", "body_text"];
/// The fields that together are the text of a reference.
pub const REFERENCE: [&str; 2] = ["title", "abstract"];
/// Values that average this many words are running text.
const PROSE_WORDS: usize = 4;

/// A field, as seen in a file's first records.
pub struct FieldSample {
    pub name: String,
    values: usize,
    words: usize,
}

impl FieldSample {
    pub fn new(name: String) -> Self {
        FieldSample { name, values: 0, words: 0 }
    }

    pub fn add(&mut self, value: &str) {
        let words = value.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
        self.values += usize::from(!value.trim().is_empty());
        self.words += words.take(1000).count();
    }

    fn is_prose(&self) -> bool {
        self.values > 0 && self.words >= PROSE_WORDS * self.values
    }
}

/// The fields of the first records: as many records as it takes to meet those that are asked for.
pub fn sample(
    stream: &TextStream,
    records: impl Iterator<Item = Range<usize>>,
    put: impl Fn(&str, &mut RecordBuilder) -> bool,
) -> Vec<FieldSample> {
    let (head, options) = (stream.buffer(), &stream.source.run.options);
    let asked = Layout::asked(options);
    let no_layout = Layout::default();
    let mut builder = RecordBuilder::new(&stream.source, &no_layout);
    let mut samples: Vec<FieldSample> = Vec::new();
    let mut places = foldhash::HashMap::default();
    for record in records {
        if !put(&String::from_utf8_lossy(&head[record]), &mut builder) {
            continue;
        }
        let known = samples.len();
        // Names come from the builder, not the values, so that a field that is null or empty counts.
        for name in builder.names_met().skip(known) {
            places.insert(name.clone(), samples.len());
            samples.push(FieldSample::new(name.to_string()));
        }
        if samples.len() > known && (samples.len() > FIELDS || asked.lacking(options, &samples).is_none()) {
            break;
        }
        for (name, cell) in builder.take_fields() {
            cell.values().iter().for_each(|value| samples[places[&name]].add(value));
        }
    }
    samples
}

/// The names that mark a row as a header.
pub fn header_names(options: &ReadOptions) -> Vec<String> {
    let chosen = options.text_field.iter().chain(&options.id_field).map(|name| field_name(name));
    chosen.chain(TEXT_NAMES.iter().chain(&["id"]).map(|&name| name.to_owned())).collect()
}

/// Whether a field is the text by its name alone.
pub fn is_text_name(options: &ReadOptions, name: &str) -> bool {
    match &options.text_field[..] {
        [] => TEXT_NAMES.contains(&name),
        chosen => chosen.iter().any(|chosen| field_name(chosen) == name),
    }
}

/// In the default layout, every name is a plain field.
#[derive(Clone, Default)]
pub struct Layout {
    pub text: Vec<String>,
    pub id: Option<String>,
}

impl Layout {
    /// The layout that the options ask for.
    pub fn asked(options: &ReadOptions) -> Self {
        let mut text: Vec<String> = options.text_field.iter().map(|name| field_name(name)).collect();
        if text.is_empty() {
            text.push("text".to_owned());
        }
        Layout { text, id: Some(field_name(options.id_field.as_deref().unwrap_or("id"))) }
    }

    /// The first field that the options ask for and `fields` lacks, with the option that names it.
    pub fn lacking(&self, options: &ReadOptions, fields: &[FieldSample]) -> Option<(&'static str, String)> {
        let text = self.text.iter().map(|name| ("--text-field", name));
        let id = self.id.iter().filter(|_| options.id_field.is_some()).map(|name| ("--id-field", name));
        let (option, name) = text.chain(id).find(|(_, name)| fields.iter().all(|f| f.name != **name))?;
        Some((option, name.clone()))
    }

    /// The layout of a file with these fields, or `None` if it was found in a folder and holds no documents.
    pub fn choose(source: &Source, fields: &[FieldSample]) -> Result<Option<Self>, Error> {
        let options = &source.run.options;
        let mut layout = Layout::asked(options);
        let names = || fields.iter().map(|field| field.name.clone()).collect();
        let is_aside = source.found == Found::AmongTexts;
        if fields.is_empty() {
            return Ok(Some(layout));
        } else if fields.len() > FIELDS && layout.lacking(options, fields).is_some() {
            return Err(source.fault(Cause::TooManyFields));
        }
        if options.text_field.is_empty() && fields.iter().all(|field| field.name != "text") {
            let others = || fields.iter().filter(|field| Some(&field.name) != layout.id.as_ref());
            let by_name = only(others().filter(|field| TEXT_NAMES.contains(&field.name.as_str())));
            let by_content =
                || only(others().filter(|field| field.is_prose())).or(only(others().filter(|f| f.words > 0)));
            let has = |name: &str| fields.iter().any(|field| field.name == name);
            let is_figures = source.found != Found::Named && !fields.iter().any(FieldSample::is_prose);
            // A table of results has words only in `term`.
            let needs_name = is_aside || (is_figures && has("term"));
            match by_name.or_else(|| by_content().filter(|_| !needs_name)) {
                Some(field) => layout.text = vec![field.name.clone()],
                // PubMed's CSV, in which the authors and the citation are as long as the title.
                None if has("pmid") && has("title") && !has("abstract") => layout.text = vec!["title".into()],
                // A list of references.
                None if REFERENCE.into_iter().all(has) => {
                    layout.text = REFERENCE.map(str::to_owned).to_vec();
                }
                None if is_aside || is_figures => return Ok(None),
                None => return Err(Error::NoTextField { path: source.path(), fields: names() }),
            }
            source.note(Note::TextField(layout.text.join("` and `")), 1);
        }
        match layout.lacking(options, fields) {
            Some((option, name)) => {
                Err(Error::NoSuchField { path: source.path(), option, name, fields: names() })
            }
            None => Ok(Some(layout)),
        }
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

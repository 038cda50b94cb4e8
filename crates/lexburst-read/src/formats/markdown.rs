//! Markdown: the text as it would be shown, and fields from its front matter.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser};
use regex::Regex;
use yaml_rust2::parser::{Event as Yaml, Parser as YamlParser};
use yaml_rust2::scanner::TScalarStyle;

use super::html::{Keep, Page};
use super::{Fit, Format, Open, text};
use crate::Cause;
use crate::limits::{NAME_BYTES, NESTING};
use crate::record::RecordBuilder;
use crate::source::Source;

pub(super) const FORMAT: Format = Format {
    extensions: &["md", "markdown"],
    recognise: |_| Fit::No,
    open: Open::Text(|_| text::whole_file(extract)),
};

/// Between two rules, a first line that is no `name: value` makes a heading.
static FRONT_MATTER: LazyLock<Regex> = LazyLock::new(|| {
    let yaml = r#"---[ \t]*\n((?:#.*\n|\n)*["']?[^\s:][^\n:]{0,60}:\s(?s:.*?))(?m:^(?:---|\.\.\.)[ \t]*$)"#;
    Regex::new(&format!(r"\A\n*(?:{yaml}|\+\+\+[ \t]*\n((?s:.*?))(?m:^\+\+\+[ \t]*$))"))
        .expect("a valid pattern")
});
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:https?://|ftp://|mailto:|(?-u:\b)www\.)[^\s<>]*[^\s<>.,;:!?)'"]"#)
        .expect("a valid pattern")
});

fn extract(markdown: String, _: &Source, builder: &mut RecordBuilder) -> Result<String, Cause> {
    let mut body = markdown.as_str();
    if let Some(found) = FRONT_MATTER.captures(body) {
        match found.get(1) {
            Some(yaml) => put_yaml(yaml.as_str(), builder)?,
            None => {
                put_toml("", &found[2].parse::<toml::Table>().map_err(toml_error)?.into(), false, builder)?
            }
        }
        body = &body[found[0].len()..];
    }
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_HEADING_ATTRIBUTES
        | Options::ENABLE_GFM;
    let events = Parser::new_ext(body, options).filter(|event| !matches!(event, Event::FootnoteReference(_)));
    // By way of HTML, which Markdown may hold anywhere.
    let mut html = String::with_capacity(body.len() * 5 / 4);
    pulldown_cmark::html::push_html(&mut html, events.map(without_footnote_label));
    let (text, _) = Page::parse(&html)?.text(Keep::Everything);
    Ok(ADDRESS.replace_all(&text, "").into_owned())
}

fn without_footnote_label(event: Event) -> Event {
    match event {
        Event::Start(pulldown_cmark::Tag::FootnoteDefinition(_)) => Event::Html("<div>".into()),
        other => other,
    }
}

fn toml_error(error: toml::de::Error) -> Cause {
    Cause::FrontMatter(error.message().to_owned())
}

fn joined(parent: &str, name: &str) -> Result<String, Cause> {
    let path = if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") };
    if path.len() > NAME_BYTES { Err(Cause::NameTooLong) } else { Ok(path) }
}

fn put_toml(
    path: &str,
    value: &toml::Value,
    is_in_list: bool,
    builder: &mut RecordBuilder,
) -> Result<(), Cause> {
    use toml::Value;
    let written = match value {
        Value::Table(table) => {
            return table
                .iter()
                .try_for_each(|(name, value)| put_toml(&joined(path, name)?, value, is_in_list, builder));
        }
        Value::Array(items) => return items.iter().try_for_each(|item| put_toml(path, item, true, builder)),
        Value::String(text) => text.clone(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        Value::Boolean(truth) => truth.to_string(),
        Value::Datetime(date) => date.to_string(),
    };
    let role = builder.role(path);
    builder.put(role, written, is_in_list);
    builder.check_size()
}

/// Works from events, since a tree would repeat what an alias names, without limit.
fn put_yaml(yaml: &str, builder: &mut RecordBuilder) -> Result<(), Cause> {
    let mut parser = YamlParser::new_from_str(yaml);
    // The path of each open mapping or list, and whether it is a list.
    let mut open: Vec<(String, bool)> = Vec::new();
    let mut key = None;
    loop {
        let (event, _) = parser.next_token().map_err(|error| {
            Cause::FrontMatter(format!("{} on its line {}", error.info(), error.marker().line()))
        })?;
        let (parent, is_list) = open.last().map_or(("", true), |(path, is_list)| (path.as_str(), *is_list));
        let mut path =
            || key.take().map_or_else(|| Ok(parent.to_owned()), |key: String| joined(parent, &key));
        match event {
            Yaml::StreamEnd => return Ok(()),
            Yaml::MappingStart(..) | Yaml::SequenceStart(..) if open.len() == NESTING => {
                return Err(Cause::TooDeep);
            }
            Yaml::MappingStart(..) | Yaml::SequenceStart(..) => {
                let path = path()?;
                open.push((path, matches!(event, Yaml::SequenceStart(..))));
            }
            Yaml::MappingEnd | Yaml::SequenceEnd => drop(open.pop()),
            Yaml::Alias(_) => key = None,
            Yaml::Scalar(value, style, ..) => {
                let path = path()?;
                if !is_list && path == parent {
                    key = Some(value);
                } else if style != TScalarStyle::Plain || !matches!(&*value, "~" | "null") {
                    let role = builder.role(&path);
                    builder.put(role, value, open.iter().any(|&(_, is_list)| is_list));
                    builder.check_size()?;
                }
            }
            _ => {}
        }
    }
}

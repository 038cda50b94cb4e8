//! EPUB: a book is one document, its chapters in reading order.

use foldhash::{HashMap, HashSet};
use percent_encoding::percent_decode_str;

use super::html::{Keep, Page};
use super::package::{self, Package, Step, attribute};
use super::{Fit, Format, Open, text};
use crate::Cause;
use crate::notes::Note;
use crate::prose::Prose;
use crate::record::RecordBuilder;
use crate::source::Source;
use crate::unpack::Contents;

pub(super) const FORMAT: Format = Format {
    extensions: &["epub"],
    recognise: |_| Fit::No,
    open: Open::Whole(|source, contents, parsed| {
        text::one_document(source, parsed, |builder| extract(source, &contents, builder))
    }),
};

fn extract(source: &Source, contents: &Contents, builder: &mut RecordBuilder) -> Result<String, Cause> {
    let mut package = Package::open(contents)?;
    let root = values_of(&package.text("META-INF/container.xml")?, "rootfile", "full-path")?;
    let root = root.first().ok_or_else(|| Cause::damaged("it has no list of contents"))?;
    let description = package.text(root)?;
    package::put_description(&description, builder)?;
    let encrypted = match package.text("META-INF/encryption.xml") {
        Ok(list) => values_of(&list, "CipherReference", "URI")?,
        Err(_) => Vec::new(),
    };
    let encrypted: HashSet<String> = encrypted.iter().map(|address| resolve("", address)).collect();
    let keep = if source.run.options.keep_boilerplate { Keep::Everything } else { Keep::Book };
    let (mut book, mut has_left_out) = (Prose::default(), false);
    for address in chapters(&description)? {
        let part = resolve(root, &address);
        if encrypted.contains(&part) {
            return Err(Cause::Encrypted);
        }
        let (text, is_cut) = Page::parse(&package.text(&part)?)?.text(keep);
        book.verbatim(&text);
        book.end_paragraph();
        has_left_out |= is_cut;
    }
    source.note(Note::Navigation, has_left_out.into());
    Ok(book.finish())
}

fn values_of(xml: &str, element: &str, name: &str) -> Result<Vec<String>, Cause> {
    let mut values = Vec::new();
    package::walk(xml, |step| match step {
        Step::Open(found, tag) if found == element => values.extend(attribute(tag, name)),
        _ => {}
    })?;
    Ok(values)
}

fn chapters(description: &str) -> Result<Vec<String>, Cause> {
    let mut items = HashMap::default();
    package::walk(description, |step| {
        if let Step::Open("item", tag) = step
            && attribute(tag, "media-type")
                .is_none_or(|kind| kind.contains("ml") && !kind.starts_with("image"))
        {
            items.extend(attribute(tag, "id").zip(attribute(tag, "href")));
        }
    })?;
    Ok(values_of(description, "itemref", "idref")?.iter().filter_map(|id| items.remove(id)).collect())
}

/// The part that an address names, from within the part `base`.
fn resolve(base: &str, address: &str) -> String {
    let address = percent_decode_str(address.split('#').next().unwrap_or(address)).decode_utf8_lossy();
    let mut path: Vec<&str> = base.split('/').collect();
    path.pop();
    for step in address.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}

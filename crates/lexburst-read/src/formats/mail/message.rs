//! One mail message to a record.

use std::sync::LazyLock;

use mail_parser::{Address, HeaderName, Message, MessageParser, MimeHeaders, PartType};
use regex::bytes::Regex;

use crate::Cause;
use crate::decode::Decoder;
use crate::formats::html;
use crate::limits::MAIL_PARTS;
use crate::notes::Note;
use crate::record::RecordBuilder;
use crate::source::Source;

pub const FIELDS: [&str; 8] = ["id", "text", "subject", "date", "from", "from_address", "to", "in_reply_to"];

/// Finds the parts and decodes none. Decoding an attached message would bring out parts that were not counted.
static OUTLINE: LazyLock<MessageParser> = LazyLock::new(|| {
    let parser = MessageParser::new().with_mime_headers().with_address_headers().with_date_headers();
    parser
        .with_message_ids()
        .header_text(HeaderName::Subject)
        .ignore_header(HeaderName::ContentTransferEncoding)
});

/// Decodes one part.
static BODY: LazyLock<MessageParser> = LazyLock::new(|| MessageParser::new().with_mime_headers());

pub fn read(bytes: &[u8], source: &Source, builder: &mut RecordBuilder) -> Result<(), Cause> {
    // The library recurses through messages within messages, so the parts are counted before it starts. It
    // passes over white space within a header's name.
    static PART: LazyLock<Regex> = LazyLock::new(|| {
        let name = "content-type:".chars().map(String::from).collect::<Vec<_>>().join(r"[ \t\r\f]*");
        Regex::new(&format!("(?i-u){name}")).expect("a valid pattern")
    });
    if PART.find_iter(bytes).nth(MAIL_PARTS).is_some() {
        return Err(Cause::Malformed(format!("a message with more parts than the limit of {MAIL_PARTS}")));
    }
    let message = parse(bytes)?;
    let (undeclared, rest) = bytes.split_at(undeclared_length(&message).min(bytes.len()));
    if simdutf8::basic::from_utf8(undeclared).is_ok() {
        return put_message(&message, source, builder);
    }
    let (mut decoder, mut decoded) = (Decoder::new(source.run.encoding), undeclared.to_vec());
    decoder.convert(&mut decoded, 0, true);
    decoded.extend_from_slice(rest);
    source.note(Note::MailEncoding(decoder.encoding().name()), source.run.encoding.is_none().into());
    put_message(&parse(&decoded)?, source, builder)
}

fn parse(bytes: &[u8]) -> Result<Message<'_>, Cause> {
    let message = OUTLINE.parse(bytes).filter(|message| message.from().is_some() || message.date().is_some());
    message.ok_or_else(|| Cause::Malformed("a message with no From or Date header".into()))
}

/// How far a message goes before any of its text declares an encoding. Headers never do.
fn undeclared_length(message: &Message) -> usize {
    let declared = message
        .text_bodies()
        .find(|part| part.content_type().is_some_and(|kind| kind.has_attribute("charset")));
    declared.map_or(usize::MAX, |part| part.offset_body as usize)
}

fn put_message(message: &Message, source: &Source, builder: &mut RecordBuilder) -> Result<(), Cause> {
    let mut is_broken = false;
    let mut put = |name, value: Option<&str>, is_in_list| {
        is_broken |= value.is_some_and(|value| value.contains(char::REPLACEMENT_CHARACTER));
        let role = builder.role(name);
        builder.put(role, value.unwrap_or_default(), is_in_list);
    };
    put("id", message.message_id(), false);
    put("subject", message.subject(), false);
    put(
        "date",
        message.date().filter(|date| date.is_valid()).map(|date| date.to_rfc3339()).as_deref(),
        false,
    );
    put("in_reply_to", message.in_reply_to().as_text(), false);
    if let Some(sender) = message.from().and_then(Address::first) {
        // An archive that hides addresses leaves the name in brackets, as in `a at b.org (Name)`.
        let name = sender.name().map(|name| {
            name.strip_suffix(')')
                .and_then(|name| name.split_once(" ("))
                .filter(|_| sender.address().is_none())
                .map_or(name, |(_, name)| name)
        });
        put("from", name.or(sender.address()), false);
        put("from_address", sender.address(), false);
    }
    message
        .to()
        .into_iter()
        .flat_map(Address::iter)
        .for_each(|to| put("to", to.address().or(to.name()), true));
    for part in message.text_bodies().filter(|part| part.is_text()) {
        let written = message.raw_message.get(part.offset_header as usize..part.offset_end as usize);
        let decoded = written.and_then(|written| BODY.parse(written));
        match &decoded.as_ref().and_then(|alone| alone.parts.first()).unwrap_or(part).body {
            PartType::Text(text) => put("text", Some(text.trim()), false),
            PartType::Html(page) => put("text", Some(&html::plain_text(page)?), false),
            _ => {}
        }
    }
    source.note(Note::Replaced, is_broken.into());
    Ok(())
}

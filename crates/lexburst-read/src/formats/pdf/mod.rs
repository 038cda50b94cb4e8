//! PDF: the text layer, put back together as words and paragraphs.

mod glyphs;
mod margins;
mod paragraphs;

use std::io::{self, Read};
use std::sync::Arc;

use flate2::read::DeflateDecoder;
use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::object::{Name, Object, Stream};
use hayro_interpret::hayro_syntax::{Filter, LoadPdfError, Pdf};
use memchr::memmem;
use rayon::prelude::*;

use self::glyphs::PageText;
use super::text;
use crate::guard::guarded;
use crate::limits::RECORD_BYTES;
use crate::notes::{self, Note};
use crate::record::RecordBuilder;
use crate::source::Source;
use crate::unpack::{Allowance, Contents};
use crate::{Cause, Error, Parsed};

/// Pages that one thread takes at a time, loading their fonts once.
const PAGES_A_TASK: usize = 48;

pub(super) fn read(source: &Arc<Source>, contents: Contents, parsed: &mut Parsed) -> Result<(), Error> {
    text::one_document(source, parsed, |builder| extract(source, &contents, builder))
}

fn extract(source: &Source, contents: &Contents, builder: &mut RecordBuilder) -> Result<String, Cause> {
    let pdf = load(contents)?;
    let mut is_sound = true;
    for object in pdf.objects() {
        if let Object::Stream(stream) = object {
            is_sound &= check_stream(&stream, &contents.allowance)?;
        }
    }
    let read_pages = |pages: &[_]| {
        let cache = InterpreterCache::new();
        pages
            .iter()
            .map(|page| glyphs::read_page(page, &cache, &contents.allowance))
            .collect::<Result<Vec<_>, _>>()
    };
    let tasks = pdf.pages().par_chunks(PAGES_A_TASK).map(|pages| guarded(|| read_pages(pages)).flatten());
    let pages: Vec<PageText> = tasks.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();

    let (known, unknown) = pages.iter().fold((0, 0), |sum, page| (sum.0 + page.known, sum.1 + page.unknown));
    if known == 0 && !is_sound {
        return Err(Cause::damaged("its pages cannot be unpacked"));
    } else if known <= unknown {
        return Err(if unknown == 0 { Cause::NoTextLayer } else { Cause::UnknownGlyphs });
    }
    let scans = pages.iter().filter(|page| page.known == 0 && page.has_picture).count();
    source.note(Note::Pdf(notes::Pdf::PicturePages), scans as u64);
    source.note(Note::Pdf(notes::Pdf::UnknownGlyphs), unknown);
    source.note(Note::Pdf(notes::Pdf::PartlyDamaged), (!is_sound).into());

    let mut pages: Vec<_> = pages.into_iter().map(|page| page.lines).collect();
    if !source.run.options.keep_boilerplate {
        source.note(Note::Pdf(notes::Pdf::RunningHeads), margins::remove_running_lines(&mut pages).into());
    }
    put_description(&pdf, builder);
    Ok(paragraphs::join(&pages))
}

fn load(contents: &Contents) -> Result<Pdf, Cause> {
    if contents.bytes.size() > RECORD_BYTES as u64 {
        return Err(Cause::TooLong);
    }
    let bytes = contents.bytes.to_vec().map_err(Cause::damaged)?;
    // The library would read what there is of a cut file without a word.
    let end = memmem::rfind(&bytes, b"%%EOF").filter(|&end| memmem::find(&bytes[end..], b" obj").is_none());
    let invalid = || Cause::damaged("it is cut short, or is not a PDF");
    end.ok_or_else(invalid)?;
    let pdf = Pdf::new(bytes).map_err(|error| match error {
        LoadPdfError::Decryption(_) => Cause::Encrypted,
        LoadPdfError::Invalid => invalid(),
    })?;
    if pdf.pages().is_empty() { Err(Cause::damaged("it has no pages")) } else { Ok(pdf) }
}

/// Whether a stream unpacks without fault. The library neither says, nor limits its size.
fn check_stream(stream: &Stream, allowance: &Allowance) -> Result<bool, Cause> {
    let filters = stream.filters();
    let packs = |filter: &&Filter| {
        matches!(filter, Filter::FlateDecode | Filter::LzwDecode | Filter::RunLengthDecode)
    };
    let packings = filters.iter().filter(packs).count();
    let followed = filters.iter().take_while(|filter| matches!(filter, Filter::FlateDecode)).take(8).count();
    // One packing has a ratio that is bounded, and each further one multiplies it.
    if packings > followed.max(1) {
        return Err(Cause::Bomb);
    } else if packings <= 1
        && stream.dict().get::<Name>(b"Subtype").is_some_and(|kind| kind.as_ref() == b"Image")
    {
        return Ok(true);
    }
    let packed = stream.raw_data();
    let mut bytes: Box<dyn Read> = Box::new(&*packed);
    for _ in 0..followed {
        // Many writers get the zlib checksum wrong, so only the data between it and the header is read.
        if bytes.read_exact(&mut [0; 2]).is_err() {
            return Ok(true);
        }
        bytes = Box::new(DeflateDecoder::new(bytes));
    }
    loop {
        match io::copy(&mut bytes.by_ref().take(1 << 20), &mut io::sink()) {
            Ok(0) => return Ok(true),
            Ok(count) => allowance.spend(count)?,
            Err(error) => return Ok(error.kind() == io::ErrorKind::UnexpectedEof),
        }
    }
}

fn put_description(pdf: &Pdf, builder: &mut RecordBuilder) {
    let about = pdf.metadata();
    for (field, value) in [("title", &about.title), ("author", &about.author), ("subject", &about.subject)] {
        builder.put_named(field, text_string(value.as_deref().unwrap_or_default()).trim_end_matches('\0'));
    }
    if let Some(made) = &about.creation_date {
        builder.put_named("date", &format!("{:04}-{:02}-{:02}", made.year, made.month, made.day));
    }
}

/// With no byte-order mark, a string is in PDF's own encoding, which is Latin-1 with other signs from 0x80 to 0xa0.
fn text_string(bytes: &[u8]) -> String {
    const SIGNS: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";
    let sign = |byte: u8| SIGNS.chars().nth(byte.checked_sub(0x80)?.into());
    match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned(),
        None => bytes.iter().map(|&byte| sign(byte).unwrap_or(byte.into())).collect(),
    }
}

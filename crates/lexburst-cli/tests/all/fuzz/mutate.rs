//! Small random changes to bytes.

use lexburst_stats::random::Stream;
use rand::RngExt;
use rand::seq::IndexedRandom;

/// What has a meaning in some format or grammar, or is hard on code that cuts text.
#[rustfmt::skip]
const MARKS: &[&str] = &[
    "*", "?", "|", "(", ")", "/", "\\", "\"", "'", ",", ";", ":", "=", "<", ">", "~", "!", "[", "]", "{", "}", "&",
    "#", "-", "+", ".", "_", " ", "\t", "\n", "\n\n", "\r", "\0", "\u{b}", "\u{c}", "\u{a0}", "\u{85}", "\u{feff}",
    "é", "中", "\u{301}", "😀", "ß", "İ", "K", "ﬁ", "’", "–", "２", "<!--", "-->", "<![CDATA[", "/>", "</", "&#0;",
    "\\u", "\\ud800", "```", "null", "text", "id", "file", "B-", "I-",
];

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "2", "-1", "-0", "13", "31", "255", "9999", "65536", "2147483648", "4294967295", "4294967296",
    "9223372036854775807", "18446744073709551615", "99999999999999999999", "0.5", "1e308", "1e-320", "NaN", "inf",
];

/// Whole numbers at the edges of their types, and the bits of NaN and of infinity.
const WORDS: &[u64] =
    &[0, 1, 2, 0x7f, 0x80, 0xffff, 1 << 28, 0x7f80_0000, 0x7fff_ffff, 1 << 40, 0x7ff0 << 48, u64::MAX];

/// Makes a few changes. Binary data mostly keeps its length, so that what follows a change is still read.
pub fn mutate(bytes: &mut Vec<u8>, random: &mut Stream) {
    let is_binary = str::from_utf8(bytes).is_err() || bytes.contains(&0);
    for _ in 0..*[1, 1, 1, 2, 2, 4, 8].choose(random).unwrap() {
        if !bytes.is_empty() && random.random_bool(if is_binary { 0.85 } else { 0.05 }) {
            overwrite(bytes, random);
        } else {
            splice(bytes, random);
        }
    }
}

fn overwrite(bytes: &mut [u8], random: &mut Stream) {
    // Heads hold the counts.
    let reach = if random.random_bool(0.2) { bytes.len().min(64) } else { bytes.len() };
    let at = random.random_range(0..reach) & *[!0, !0, !3, !7].choose(random).unwrap();
    match random.random_range(0..5) {
        0 => bytes[at] ^= 1 << random.random_range(0..8),
        1 => bytes[at] = bytes[at].wrapping_add_signed(random.random_range(-4..=4)),
        2 => bytes[at] = random.random(),
        _ => {
            let width = (bytes.len() - at).min(1 << random.random_range(0..4));
            bytes[at..at + width].copy_from_slice(&WORDS.choose(random).unwrap().to_le_bytes()[..width]);
        }
    }
}

/// A few bytes, or else a word, a number, a tag or a line.
fn stretch(bytes: &[u8], random: &mut Stream) -> std::ops::Range<usize> {
    let at = random.random_range(0..=bytes.len());
    let is_edge: fn(&u8) -> bool = match random.random_range(0..6) {
        0 => return at..at,
        1 => return at..bytes.len().min(at + (1 << random.random_range(0..7))),
        2 | 3 => |byte| !byte.is_ascii_alphanumeric(),
        4 => |byte| b"<>,\t".contains(byte),
        _ => |&byte| byte == b'\n',
    };
    let start =
        bytes[..at].iter().rposition(is_edge).map_or(0, |edge| edge + usize::from(random.random_bool(0.7)));
    let end = bytes[at..]
        .iter()
        .position(is_edge)
        .map_or(bytes.len(), |edge| at + edge + random.random_range(0..2));
    start..end
}

fn splice(bytes: &mut Vec<u8>, random: &mut Stream) {
    let mut place = stretch(bytes, random);
    let new = match random.random_range(0..200) {
        // Enough to pass a limit on nesting or on length.
        0 => bytes[place.clone()].repeat((1 << random.random_range(8..18)) / place.len().max(1)),
        1..8 => return bytes.truncate(place.start),
        8..40 => Vec::new(),
        40..60 => bytes[place.clone()].repeat(random.random_range(2..5)),
        60..110 => bytes[stretch(bytes, random)].to_vec(),
        110..140 => {
            let start = bytes[place.start..].iter().position(u8::is_ascii_digit).unwrap_or(0) + place.start;
            place = start..start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            NUMBERS.choose(random).unwrap().as_bytes().to_vec()
        }
        _ => {
            place.end = if random.random() { place.start } else { place.end };
            MARKS.choose(random).unwrap().as_bytes().to_vec()
        }
    };
    bytes.splice(place, new);
}

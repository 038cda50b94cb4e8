//! A stretch of text without white space to its tokens.

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};
use lexburst_text::Tokenizer;

use super::abbreviations::{abbreviation, is_dotted};
use super::{is_listed, special};
use crate::Token;

/// Scripts that are written without spaces begin here, with Thai.
const FIRST_UNSPACED: char = '\u{E00}';

/// Appends the tokens of `stretch`, which begins at byte `start` of its text.
pub(super) fn cut<'a>(stretch: &'a str, start: usize, tokens: &mut Vec<Token<'a>>) {
    let mut at = 0;
    let mut push = |from: usize, to: usize| {
        if from < to {
            tokens.push(Token::new(&stretch[from..to], start + from));
        }
    };
    while at < stretch.len() {
        let rest = &stretch[at..];
        if let Some(after) = rest.strip_prefix(is_invisible) {
            at = stretch.len() - after.len();
            continue;
        }
        let word = word_length(rest);
        let length = if word == 0 {
            sign_length(rest, at == 0)
        } else if word == rest.len() && !rest.starts_with(|c: char| c.is_ascii_digit()) {
            word
        } else {
            extended_length(rest, word)
        };
        let (token, mut from) = (&rest[..length], at);
        if word > 0 && !token.is_ascii() && token.contains(|c| c >= FIRST_UNSPACED && c != '’') {
            let mut words = Vec::new();
            Tokenizer::Words.tokenize(token, 0..length, &mut words);
            for word in words.iter().skip(1) {
                push(from, at + word.start as usize);
                from = at + word.start as usize;
            }
        } else if word == length {
            let host = host_length(token);
            let inner = if host < length { host_length(&token[..host]) } else { host };
            push(at, at + inner);
            push(at + inner, at + host);
            from += host;
        }
        push(from, at + length);
        at += length;
    }
}

fn is_in(c: char, group: GeneralCategoryGroup) -> bool {
    !c.is_ascii() && group.contains(CodePointMapData::<GeneralCategory>::new().get(c))
}

/// Whether `c` is a soft hyphen, a joiner, a mark of direction or a byte order mark.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{61C}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{FEFF}')
}

/// Whether `c` belongs to the character before it.
fn extends(c: char) -> bool {
    is_in(c, GeneralCategoryGroup::Mark.union(GeneralCategoryGroup::Format)) || ('🏻'..='🏿').contains(&c)
}

/// The length of the letters and digits that begin `text`, with any apostrophes inside them.
fn word_length(text: &str) -> usize {
    let plain = text.bytes().position(|byte| !byte.is_ascii_alphanumeric()).unwrap_or(text.len());
    let mut end = plain;
    for (i, c) in text[plain..].char_indices() {
        let at = plain + i;
        if c.is_alphanumeric() || at > 0 && extends(c) {
            end = at + c.len_utf8();
        } else if at == 0 || end < at || !matches!(c, '\'' | '’' | '_') {
            break;
        }
    }
    end
}

/// The length of the token that begins with a word of `word` bytes, and may go on past punctuation.
fn extended_length(text: &str, word: usize) -> usize {
    let (head, rest) = text.split_at(word);
    let next = rest.get(1..).map_or("", |after| &after[..word_length(after)]);
    if (!next.is_empty() || rest.starts_with("://"))
        && let Some(length) = special::web_address(text).or_else(|| special::dotted_name(text))
    {
        return length;
    }
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        let number = special::number(text);
        let letters = &text[number..][..word_length(&text[number..])];
        return if letters.is_empty() || special::is_unit(letters) { number } else { number + letters.len() };
    }
    let joined = word + 1 + next.len();
    let is_capitals = |part: &str| (1..4).contains(&part.len()) && !part.contains(char::is_lowercase);
    match rest.as_bytes() {
        // A share's symbol with its exchange, as in IBM.N.
        [b'.', ..]
            if word > 1 && next.len() < 3 && is_capitals(next) && !head.contains(char::is_lowercase) =>
        {
            joined
        }
        [b'.', ..] => {
            let has_stop = |end: usize| text[end..].starts_with('.') && !text[end..].starts_with("..");
            let mut end = if text.starts_with("Ph.D") { 4 } else { word };
            while text.get(end.saturating_sub(word.min(2))..end + 2).is_some_and(is_dotted)
                && word == 1
                && word_length(&text[end + 1..]) == 1
            {
                end += 2;
            }
            end + usize::from(has_stop(end) && (end > word || abbreviation(head).is_some()))
        }
        [b'-', ..] if !next.is_empty() && special::is_prefix(head) => joined,
        [b'&', ..] if is_capitals(head) && is_capitals(&next[..host_length(next)]) => {
            word + 1 + host_length(next)
        }
        [b'/', ..] if word == 1 && next.len() == 1 => joined,
        [b'/', ..] if head.eq_ignore_ascii_case("w") => word + 1,
        [b'+', b'+', ..] if word == 1 => word + 2,
        [b'#', ..] if word == 1 && next.is_empty() => word + 1,
        _ => word,
    }
}

/// The length of a token that begins with no letter or digit. `is_first` if white space precedes it.
fn sign_length(text: &str, is_first: bool) -> usize {
    if let Some(length) = special::emoticon(text) {
        return length;
    }
    let Some(first) = text.chars().next() else { return 0 };
    let after = &text[first.len_utf8()..];
    let run = |belongs: &dyn Fn(char) -> bool| text.find(|c| !belongs(c)).unwrap_or(text.len());
    let word = &after[..word_length(after)];
    let is_numeric = word.starts_with(|c: char| c.is_ascii_digit());
    match first {
        '@' | '#' if is_first && !is_numeric && !word.is_empty() => 1 + word.len(),
        '.' if is_first && is_numeric => 1 + special::number(after),
        '\'' | '’' if is_listed(word, "s re ve ll d m em") || is_numeric && word.len() == 2 => {
            first.len_utf8() + word.len()
        }
        '.' | '!' | '?' => run(&|c| matches!(c, '.' | '!' | '?')),
        '-' | '=' => run(&|c| matches!(c, '-' | '=')),
        '*' | '_' | '~' | '+' | '#' | '<' | '>' | '$' | '`' | '\'' | ',' | '/' | '—' => {
            run(&|c| c == first)
        }
        // A flag is two letters.
        '🇦'..='🇿' if after.starts_with(|c| ('🇦'..='🇿').contains(&c)) => 2 * first.len_utf8(),
        _ => {
            let mut previous = first;
            let mut parts = |c: char| std::mem::replace(&mut previous, c) != '\u{200D}' && !extends(c);
            first.len_utf8() + after.find(&mut parts).unwrap_or(after.len())
        }
    }
}

/// The length of `word` without a clitic such as *n't* or *'s*.
fn host_length(word: &str) -> usize {
    if let Some((host, clitic)) = word.rsplit_once(['\'', '’']) {
        return if clitic.eq_ignore_ascii_case("t") && host.len() > 1 && host.ends_with(['n', 'N']) {
            host.len() - 1
        } else if is_listed(clitic, "s re ve ll d m") {
            host.len()
        } else {
            word.len()
        };
    }
    let mut buffer = [0; 8];
    let Some(lower) = buffer.get_mut(..word.len()) else { return word.len() };
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    #[rustfmt::skip]
    let clitic = match &*lower {
        b"cannot" => 3,
        b"dont" | b"doesnt" | b"didnt" | b"cant" | b"isnt" | b"wasnt" | b"arent" | b"havent" | b"hasnt" | b"aint"
        | b"wouldnt" | b"couldnt" | b"shouldnt" | b"gonna" | b"wanna" | b"gotta" | b"ive" | b"youll" | b"youre" | b"theyre" => 2,
        b"thats" | b"whats" | b"theres" => 1,
        _ => 0,
    };
    word.len() - clitic
}

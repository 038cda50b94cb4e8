//! Tokens that hold punctuation: addresses, emoticons, numbers and the like. Each function gives the
//! length in bytes of such a token at the start of a text without white space.

use super::is_listed;

/// No mail address, host or file name is longer; it keeps the search for one short.
const LONGEST_NAME: usize = 128;
const ENDINGS: &str = "com org net edu gov mil int info biz io uk ca au de fr nz us doc docx xls xlsx pdf \
    txt htm html jpg jpeg gif png ppt exe zip csv php asp wpd";

fn run(bytes: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    bytes.iter().position(|&byte| !belongs(byte)).unwrap_or(bytes.len())
}

/// A web address, less the punctuation of the sentence around it.
pub(super) fn web_address(text: &str) -> Option<usize> {
    let starts = |start: &&str| text.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
    ["http://", "https://", "ftp://", "www.", "mailto:"].into_iter().find(starts)?;
    Some(address_end(text))
}

fn address_end(text: &str) -> usize {
    let address = text.split(['<', '>', '"', '[', ']', '“', '”', '，', '。']).next().unwrap_or(text);
    let has_bracket = address.contains('(');
    address.trim_end_matches(|c| ".,;:!?'’".contains(c) || c == ')' && !has_bracket).len()
}

/// A mail address, a host such as *example.com* with any path, or a file name.
pub(super) fn dotted_name(text: &str) -> Option<usize> {
    let bytes = &text.as_bytes()[..text.len().min(LONGEST_NAME)];
    let length = run(bytes, |byte| byte.is_ascii_alphanumeric() || b"._-@+".contains(&byte));
    let name = text[..length].trim_end_matches(['.', '-', '_', '@', '+']);
    if name.contains("..") || name.contains("--") {
        return None;
    } else if name.contains('@') {
        return Some(name.len());
    }
    let (_, ending) = name.rsplit_once('.')?;
    let is_word = ending.starts_with(char::is_uppercase) && ending.ends_with(char::is_lowercase);
    let has_path = text[name.len()..].starts_with('/');
    (!is_word && is_listed(ending, ENDINGS)).then(|| if has_path { address_end(text) } else { name.len() })
}

/// A face such as `:-)`.
pub(super) fn emoticon(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let length = match bytes {
        [b':' | b';' | b'=', rest @ ..] => {
            let nose = usize::from(matches!(rest, [b'-' | b'\'', ..]));
            let mouth = *rest.get(nose).filter(|mouth| b")(DPpO/]|".contains(mouth))?;
            1 + nose + run(&rest[nose..], |byte| byte == mouth)
        }
        [b'^', b'_', b'^', ..] | [b'-', b'_', b'-', ..] => 3,
        [b'<', b'3'] | [b'(', b':'] => 2,
        _ => return None,
    };
    (!bytes.get(length).is_some_and(u8::is_ascii_alphanumeric)).then_some(length)
}

/// A number, time, date, fraction or telephone number.
pub(super) fn number(text: &str) -> usize {
    let bytes = text.as_bytes();
    let digits = |from: usize| run(&bytes[from..], |byte| byte.is_ascii_digit());
    let joined = |joints: &[u8]| {
        let mut end = digits(0);
        while bytes.get(end).is_some_and(|joint| joints.contains(joint)) && digits(end + 1) > 0 {
            end += 1 + digits(end + 1);
        }
        end
    };
    let plain = joined(b".,:/");
    if bytes.get(plain) != Some(&b'-') {
        return plain;
    }
    // Longer runs of dashes are no telephone numbers, and need not be read to their end.
    let dashed = run(&bytes[..bytes.len().min(24)], |byte| byte.is_ascii_digit() || b"-/".contains(&byte));
    let dashed = text[..dashed].trim_end_matches(['-', '/']);
    let groups: Vec<usize> = dashed.split('-').map(str::len).collect();
    let is_whole = match groups[..] {
        [1 | 3, 4] | [5, 4] => true,
        [_, _] => dashed.contains('/'),
        _ => groups.len() > 2 && !groups.contains(&0),
    };
    if is_whole && digits(dashed.len()) == 0 { dashed.len().max(plain) } else { plain }
}

/// Whether `letters`, written straight after a number, are a word of their own.
pub(super) fn is_unit(letters: &str) -> bool {
    const UNITS: &str = "am pm k m mm cm km kg g mg lb lbs oz ft mph gb mb kb mw hr hrs min mins yr yrs \
        year years day days month months bn mln p";
    is_listed(letters, UNITS)
}

/// Whether `word` is a prefix that keeps its hyphen, as in *e-mail*.
pub(super) fn is_prefix(word: &str) -> bool {
    const PREFIXES: &str = "e x anti bi co counter de ex inter intra mid mis multi neo non over post pre \
        pro pseudo re semi sub trans tri ultra un vice";
    word.len() < 8 && is_listed(word, PREFIXES)
}

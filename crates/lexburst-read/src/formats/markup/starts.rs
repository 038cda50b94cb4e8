//! Finds where records start, without parsing them.

use memchr::{memchr, memchr_iter, memmem};

/// Whether what follows a `<` starts with one of these names, in any letter case.
fn is_named(tag: &[u8], names: &[impl AsRef<str>]) -> bool {
    let ends = |name: &str| tag.get(name.len()).is_some_and(|next| b"> \t\n/".contains(next));
    let mut names = names.iter().map(AsRef::as_ref);
    names.any(|name| ends(name) && tag[..name.len()].eq_ignore_ascii_case(name.as_bytes()))
}

/// Every start tag with one of these names. SGML is too loose to say which lie within others.
pub fn in_sgml(bytes: &[u8], names: &[impl AsRef<str>]) -> Vec<usize> {
    memchr_iter(b'<', bytes).filter(|at| is_named(&bytes[at + 1..], names)).collect()
}

/// Where elements with one of these names start, unless within another, a comment or a CDATA section.
/// With `is_open_broken`, an element that has not ended never will, and so holds no others.
pub fn in_xml(bytes: &[u8], names: &[String], is_open_broken: bool) -> Vec<usize> {
    // `open` has places in `starts`.
    let (mut starts, mut open, mut resume) = (Vec::new(), Vec::new(), 0);
    for at in memchr_iter(b'<', bytes) {
        let tag = &bytes[at + 1..];
        let end_of = |mark: &[u8]| memmem::find(tag, mark).map_or(bytes.len(), |found| at + 1 + found);
        match tag {
            _ if at < resume => {}
            [b'!', b'-', b'-', ..] => resume = end_of(b"-->"),
            [b'!', b'[', b'C', ..] => resume = end_of(b"]]>"),
            [b'/', name @ ..] if is_named(name, names) => {
                starts.truncate(open.pop().map_or(starts.len(), |place| place + 1))
            }
            _ if is_named(tag, names) => {
                open.extend((!is_empty_element(tag)).then_some(starts.len()));
                starts.push(at);
            }
            _ => {}
        }
    }
    if let Some(outermost) = open.first().filter(|_| !is_open_broken) {
        starts.truncate(outermost + 1);
    }
    starts
}

fn is_empty_element(tag: &[u8]) -> bool {
    let tag = &tag[..memchr(b'<', tag).unwrap_or(tag.len())];
    // An attribute may hold a `>`, so that the first is not the tag's end.
    memchr(b'>', tag).is_some_and(|end| tag[..end].ends_with(b"/")) || tag.trim_ascii_end().ends_with(b"/>")
}

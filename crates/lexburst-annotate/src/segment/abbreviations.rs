//! English words that keep their full stop.

/// What may follow an abbreviation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Abbreviation {
    /// It leads into something, as *Mr.* and *e.g.* do, and so ends no sentence.
    Leading,
    /// It may also end a sentence, as *Inc.* may.
    Free,
}

/// What kind of abbreviation `word` is, if it is one when a full stop follows it.
pub(super) fn abbreviation(word: &str) -> Option<Abbreviation> {
    let mut buffer = [0; 6];
    let lower = buffer.get_mut(..word.len())?;
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    let is_capitalised = word.starts_with(char::is_uppercase);
    #[rustfmt::skip]
    let kind = match &*lower {
        b"mr" | b"mrs" | b"ms" | b"messrs" | b"dr" | b"drs" | b"prof" | b"mme" | b"mlle" | b"vs" | b"v" | b"cf"
        | b"viz" | b"e.g" | b"i.e" | b"approx" | b"pp" | b"p.s" | b"attn" => Abbreviation::Leading,
        b"rev" | b"hon" | b"gen" | b"col" | b"capt" | b"lt" | b"sgt" | b"gov" | b"sen" | b"rep" | b"reps" | b"maj" | b"adm"
        | b"pres" | b"mt" | b"fig" | b"vol" if is_capitalised => Abbreviation::Leading,
        b"etc" | b"inc" | b"corp" | b"ltd" | b"co" | b"bros" | b"jr" | b"sr" | b"esq" | b"st" | b"ave" | b"blvd"
        | b"dept" | b"ext" | b"ft" | b"ph.d" | b"jan" | b"feb" | b"apr" | b"aug" | b"sep" | b"sept" | b"oct"
        | b"nov" | b"dec" | b"tel" | b"eg" | b"ie" => Abbreviation::Free,
        b"mar" | b"jun" | b"jul" | b"calif" | b"fla" | b"conn" | b"mich" | b"minn" | b"colo" | b"ariz" | b"okla"
        | b"tenn" | b"pa" | b"va" | b"ga" | b"md" | b"mass" | b"rd" | b"mon" | b"tue" | b"tues" | b"wed" | b"thu" | b"thurs" | b"fri"
            if is_capitalised => Abbreviation::Free,
        _ if is_capitalised && word != "I" && word.chars().count() == 1 => Abbreviation::Free,
        _ => return is_dotted(word).then_some(Abbreviation::Free),
    };
    Some(kind)
}

/// Whether `word` is single letters parted by full stops, as *U.S* is.
pub(super) fn is_dotted(word: &str) -> bool {
    word.len() > 2 && word.split('.').all(|part| matches!(part.as_bytes(), [c] if c.is_ascii_alphabetic()))
}

/// Words that, with a capital, show a new sentence after an abbreviation.
pub(super) const OPENERS: &str = "the a an he she it they we i you this that these those there but and \
    however in on at for if as when while what who how why his her its their our my please so some";

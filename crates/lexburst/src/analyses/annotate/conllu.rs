//! An annotated document as CoNLL-U. There is no parser, so the columns of the tree are empty.

use lexburst_annotate::Piece;

use super::places::{Mark, places};

/// The lines of a piece of document `number`, counting from 0.
pub(super) fn lines(id: &str, number: u32, piece: &Piece) -> String {
    let (sentences, before) = (&piece.sentences, piece.place.sentences_before);
    let mut out = String::with_capacity(16 * piece.place.bytes.len());
    for (at, (sentence, places)) in sentences.iter().zip(places(piece)).enumerate() {
        if before + at == 0 {
            out.push_str("# newdoc id = ");
            push_cell(&mut out, id, '\n');
        }
        if sentence.starts_paragraph {
            out.push_str("# newpar\n");
        }
        // Ids may repeat or hold spaces, as those of sentences may not.
        out.push_str(&format!("# sent_id = {}-{}\n# text = ", number + 1, before + at + 1));
        push_cell(&mut out, &sentence.text(0..sentence.tokens.len()), '\n');
        let following = sentences.get(at + 1).map(|next| &next.tokens[0]);
        for (at, (token, place)) in sentence.tokens.iter().zip(places).enumerate() {
            push_number(&mut out, at + 1);
            out.push('\t');
            [token.form, &token.lemma, token.upos, token.xpos]
                .iter()
                .for_each(|cell| push_cell(&mut out, cell, '\t'));
            out.push_str("_\t_\t_\t_\t");
            push_mark(&mut out, "Chunk=", place.chunk);
            push_mark(&mut out, "NER=", place.entity);
            if !place.part.is_empty() {
                out.extend(["Part=", place.part, "|"]);
            }
            if !token.sense.is_empty() {
                out.extend(["Sense=", &token.sense.replace(['|', '\t', '\n'], "_"), "|"]);
            }
            if sentence.tokens.get(at + 1).or(following).is_some_and(|next| next.start == token.end()) {
                out.push_str("SpaceAfter=No|");
            }
            out.push_str("TokenRange=");
            push_number(&mut out, place.characters.start);
            out.push(':');
            push_number(&mut out, place.characters.end);
            out.push('\n');
        }
        out.push('\n');
    }
    out
}

/// Appends `cell`, with nothing in it that could end a column or a line, and then `end`.
fn push_cell(out: &mut String, cell: &str, end: char) {
    if cell.is_empty() {
        out.push('_');
    } else if cell.bytes().any(|byte| byte < b' ') {
        out.push_str(&cell.replace(['\t', '\n', '\r'], " "));
    } else {
        out.push_str(cell);
    }
    out.push(end);
}

fn push_mark(out: &mut String, key: &str, mark: Mark) {
    if let Some((mark, kind)) = mark {
        out.push_str(key);
        out.push(mark);
        out.extend(["-", kind, "|"]);
    }
}

fn push_number(out: &mut String, number: usize) {
    out.push_str(itoa::Buffer::new().format(number));
}

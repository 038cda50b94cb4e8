//! Chunks from a Universal Dependencies tree, much as CoNLL-2000 drew them from the Penn Treebank: a
//! head with the modifiers that stand straight before it.

use crate::{Span, Token};

/// A word's place in the tree.
pub(super) struct Link<'a> {
    pub(super) head: Option<usize>,
    pub(super) relation: &'a str,
}

impl Link<'_> {
    /// The relation without its subtype.
    fn kind(&self) -> &str {
        self.relation.split(':').next().unwrap_or_default()
    }
}

struct Tree<'t, 'a> {
    tokens: &'t [Token<'a>],
    links: &'t [Link<'a>],
}

pub(super) fn chunks<'a>(tokens: &[Token<'a>], links: &[Link<'a>]) -> Vec<Span<'a>> {
    let tree = Tree { tokens, links };
    let mut owners: Vec<usize> = (0..tokens.len()).map(|at| tree.owner(at)).collect();
    // What stands between two parts of a chunk is in it, if it is slight.
    for at in 1..tokens.len() {
        let is_verbal = matches!(tokens[owners[at - 1]].upos, "VERB" | "AUX");
        let slight: &[&str] = if is_verbal { &["ADV", "PART"] } else { &["PUNCT", "CCONJ", "SYM"] };
        let next = (at..tokens.len())
            .take(4)
            .find(|&next| owners[next] == owners[at - 1] || !slight.contains(&tokens[next].upos));
        if next.is_some_and(|next| owners[next] == owners[at - 1]) {
            owners[at] = owners[at - 1];
        }
    }
    let (mut chunks, mut start) = (Vec::new(), 0);
    for run in owners.chunk_by(|a, b| a == b) {
        let tokens = start..start + run.len();
        start = tokens.end;
        let head = if tokens.contains(&run[0]) { run[0] } else { tokens.end - 1 };
        chunks.extend(tree.label(head).map(|label| Span { label, tokens }));
    }
    chunks
}

impl Tree<'_, '_> {
    /// The head of the chunk that a word would be in.
    fn owner(&self, word: usize) -> usize {
        // The limit guards against a tree with a cycle.
        std::iter::successors(Some(word), |&at| self.joins(at)).take(32).last().unwrap_or(word)
    }

    /// The word whose chunk this one joins, if any.
    fn joins(&self, at: usize) -> Option<usize> {
        let (link, upos) = (&self.links[at], self.tokens[at].upos);
        let head = link.head?;
        let (head_upos, head_link) = (self.tokens[head].upos, &self.links[head]);
        let modifies_later = |after: usize| {
            matches!(head_link.kind(), "amod" | "compound" | "nummod")
                && head_link.head.is_some_and(|noun| noun > after)
        };
        let joins = match link.kind() {
            "flat" | "fixed" | "goeswith" => true,
            "conj" => modifies_later(at),
            "nummod" | "compound" if at > head => {
                link.relation != "compound:prt" && matches!(head_upos, "SYM" | "PROPN")
            }
            "xcomp" if at > head => upos == "VERB" && head_upos == "VERB",
            _ if at > head => false,
            "det" | "amod" | "compound" | "nummod" => true,
            "nmod" => link.relation == "nmod:desc" || link.relation == "nmod:poss" && upos == "PRON",
            "advmod" => {
                modifies_later(head)
                    || upos == "ADV" && at + 1 == head && matches!(head_upos, "ADJ" | "ADV" | "NUM")
            }
            "obl" => modifies_later(head),
            "aux" | "mark" if link.kind() == "aux" || upos == "PART" => {
                let is_copula = |&other: &usize| {
                    self.links[other].head == Some(head) && self.links[other].kind() == "cop"
                };
                return (at + 1..head)
                    .find(is_copula)
                    .or((matches!(head_upos, "VERB" | "AUX")).then_some(head));
            }
            _ => false,
        };
        joins.then_some(head)
    }

    fn label(&self, head: usize) -> Option<&'static str> {
        let link = &self.links[head];
        Some(match (self.tokens[head].upos, link.kind()) {
            _ if link.relation == "compound:prt" => "PRT",
            ("PART", "case") | (_, "cc" | "punct") => return None,
            ("PART", "mark") => "VP",
            (_, "case") | ("ADP", _) => "PP",
            ("SCONJ", _) => "SBAR",
            ("NOUN" | "PROPN" | "PRON" | "NUM" | "DET", _) => "NP",
            ("SYM" | "ADJ", "nsubj" | "obj" | "obl" | "nmod") => "NP",
            ("SYM", _) if self.tokens.get(head + 1).is_some_and(|next| next.upos == "NUM") => "NP",
            ("VERB" | "AUX", _) => "VP",
            ("ADJ", _) => "ADJP",
            ("ADV", _) => "ADVP",
            ("INTJ", _) => "INTJ",
            _ => return None,
        })
    }
}

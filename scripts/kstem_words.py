"""Makes the word list of the Krovetz stemmer from WordNet 3.0.

Usage: python3 scripts/kstem_words.py WORDNET_FOLDER > crates/lexburst-text/data/kstem-words.txt

The stemmer leaves a listed word alone, so the list should hold what a learner's dictionary has as
headwords. WordNet also lists forms that add nothing to their base, and those are left out here.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

PARTS = ("noun", "verb", "adj", "adv")
PART_OF_LETTER = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
WORD = re.compile("[a-z]{2,}")
PLURALS = (("s", ""), ("es", ""), ("ies", "y"))
PARTICIPLES = (("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""), ("ing", "e"))
# A participle is a word of its own if it is used as one at least this often, beside its verb.
OWN_SHARE = 0.2


def records(path: Path) -> Iterator[list[str]]:
    return (line.split() for line in path.read_text().splitlines() if not line.startswith(" "))


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.first_sense = {
            part: {row[0]: row[-int(row[2])] for row in records(folder / f"index.{part}")} for part in PARTS
        }
        self.synsets = {(part, row[0]): row for part in PARTS for row in records(folder / f"data.{part}")}
        self.uses: Counter[tuple[str, str]] = Counter()
        for key, _, count in records(folder / "cntlist.rev"):
            word, code = key.split("%")
            self.uses[word, (*PARTS, "adj")[int(code[0]) - 1]] += int(count)
        self.irregular: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for part in ("verb", "noun"):
            for form, base, *_ in records(folder / f"{part}.exc"):
                self.irregular[form].append((base, part))

    def parts(self, word: str) -> list[str]:
        return [part for part in PARTS if word in self.first_sense[part]]

    def bases(self, word: str) -> Iterator[tuple[str, str]]:
        """The words that this one may be an inflection of, with their parts of speech."""
        found = list(self.irregular.get(word, []))
        for endings, parts in ((PLURALS, ("noun", "verb")), (PARTICIPLES, ("verb",))):
            for ending, before in endings:
                if word.endswith(ending) and not word.endswith("ss") and len(word) > len(ending) + 1:
                    found += [(word.removesuffix(ending) + before, part) for part in parts]
        return ((base, part) for base, part in found if base != word and base in self.first_sense[part])

    def is_mere_inflection(self, word: str) -> bool:
        own = sum(self.uses[word, part] for part in PARTS)
        share = 1 if word.endswith("s") else OWN_SHARE
        return any(own < share * self.uses[base] for base in self.bases(word))

    def is_mere_derivative(self, word: str) -> bool:
        """Whether its main sense is defined by the word that it is formed from."""
        (part, *others) = self.parts(word)
        endings = {"adj": ("al", "ic", "ive"), "adv": ("ly",), "noun": ("ness",)}.get(part, ())
        if others or not word.endswith(endings):
            return False
        synset = self.synsets[part, self.first_sense[part][word]]
        pointers = synset[5 + 2 * int(synset[3], 16) : synset.index("|")]
        for symbol, offset, letter, words in zip(*[iter(pointers)] * 4, strict=False):
            if symbol == ("+" if part == "noun" else "\\") and words != "0000":
                base = self.synsets[PART_OF_LETTER[letter], offset][2 + 2 * int(words[2:], 16)].split("(")[0]
                if len(base) > 3 and any(
                    word in (base + end, base[:-1] + end, base[:-1] + "i" + end) for end in endings
                ):
                    return True
        return False


def main() -> None:
    wordnet = WordNet(Path(sys.argv[1]))
    lemmas = {word for part in PARTS for word in wordnet.first_sense[part] if WORD.fullmatch(word)}
    heads = {
        word for word in lemmas if not (wordnet.is_mere_inflection(word) or wordnet.is_mere_derivative(word))
    }
    lines = set(heads)
    for form in wordnet.irregular.keys() - heads:
        bases = [base for base in wordnet.bases(form) if base[0] in heads]
        if bases and WORD.fullmatch(form):
            lines.add(f"{form} {max(bases, key=lambda base: wordnet.uses[base])[0]}")
    print("\n".join(sorted(lines)))


if __name__ == "__main__":
    main()

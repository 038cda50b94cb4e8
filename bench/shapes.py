"""Corpora of several sizes and shapes, with the same fields, so that the same jobs run on them all."""

import json
import random
import re
import subprocess
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from harness import Bench

# A text, and who or what it is from.
Text = tuple[str, str]

SOURCES = {
    "brown": "genre",
    "reuters21578": "type",
    "sotu": "president",
    "c50": "author",
    "20newsgroups": "label",
    "novels": "author",
}
MILLIONS_IN_SOURCES = 20
WORDS_IN_LINE = 10
RARE_LETTERS = "jqxz0123456789"


def records(path: Path, field: str) -> list[Text]:
    lines = subprocess.check_output(["zstd", "-dcf", path]).splitlines()
    return [(record["text"], record[field]) for record in map(json.loads, lines)]


def prose(bench: Bench, millions: int) -> Iterator[Text]:
    """Every nth text of the real corpora, or copies that respell rare letters, so new words keep coming."""
    texts = [text for name, field in SOURCES.items() for text in records(bench.corpus(name), field)]
    for copy in range(max(1, millions // MILLIONS_IN_SOURCES)):
        others = "".join(chr(ord("a") + (ord(letter) + copy) % 26) for letter in RARE_LETTERS)
        respelling = str.maketrans(RARE_LETTERS, others if copy else RARE_LETTERS)
        for text, source in texts[:: max(1, MILLIONS_IN_SOURCES // millions)]:
            yield text.translate(respelling), source


def lines(bench: Bench, millions: int) -> Iterator[Text]:
    def cut(text: str, source: str) -> Iterator[Text]:
        words = text.split()
        return (
            (" ".join(words[at : at + WORDS_IN_LINE]), source) for at in range(0, len(words), WORDS_IN_LINE)
        )

    every = (line for text in prose(bench, MILLIONS_IN_SOURCES // 2) for line in cut(*text))
    return islice(every, 0, None, max(1, 10 // millions))


def one_text(bench: Bench, millions: int) -> Iterator[Text]:
    yield "\n\n".join(text for text, _ in prose(bench, millions)), "all"


def chinese(bench: Bench, millions: int) -> Iterator[Text]:
    """Texts of about 500 words, drawn from the clauses of one real article and a few of any other."""
    articles = [
        (re.findall(".+?[\uff0c\u3002]", text), name)
        for text, name in records(bench.corpora / "multilingual/zh.jsonl.zst", "id")
    ]
    draw = random.Random(1)
    for number in range(millions * 2000):
        own, name = articles[number % len(articles)]
        yield (
            "".join(draw.choice(own if draw.random() < 0.3 else draw.choice(articles)[0]) for _ in range(40)),
            name,
        )


def example(bench: Bench, _millions: int) -> Iterable[Text]:
    return records(bench.example, "author")


def brown(bench: Bench, _millions: int) -> Iterable[Text]:
    return records(bench.corpus("brown"), "genre")


def made(bench: Bench, shape: Callable[[Bench, int], Iterable[Text]], millions: int) -> Path:
    """The corpus as JSON Lines, which is kept for the next run."""
    path = bench.work / f"{shape.__name__}-{millions}.jsonl"
    if not path.exists():
        texts = list(shape(bench, millions))
        sources = {
            source: number for number, source in enumerate(dict.fromkeys(source for _, source in texts))
        }
        partial = path.with_suffix(".partial")
        with partial.open("w", encoding="utf-8") as out:
            for number, (text, source) in enumerate(texts):
                month = number * 120 // len(texts)
                fields = {
                    "id": number,
                    "author": source,
                    "label": "abcdefghij"[sources[source] % 10],
                    "group": f"g{number * 1000 // len(texts)}",
                    "split": "test" if number % 5 == 4 else "train",
                    "date": f"{2000 + month // 12}-{1 + month % 12:02}",
                }
                out.write(json.dumps({**fields, "text": text}, ensure_ascii=False) + "\n")
        partial.rename(path)
    return path

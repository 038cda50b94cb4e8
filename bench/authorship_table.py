"""Van Halteren's experiment on the novels, for every method: prints the tables of the authorship page."""

import argparse
import json
import random
import statistics
from collections import defaultdict
from pathlib import Path

import zstandard

from harness import Bench

AUTHORS, TEXTS, WORDS = 8, 9, 1_000
PROFILES = ["profile-lexical", "profile-syntactic", "profile"]
METHODS = [
    *([method, "--renormalise", choice] for choice in ("no", "yes") for method in PROFILES),
    *([method] for method in ("burrows", "cosine", "gaps", "linear")),
]
MEASURES = {
    "two_way_accuracy": "2-way correct",
    "accuracy": "8-way correct",
    "far_at_zero_frr": "FAR at FRR = 0",
    "eer": "EER",
}
WAYS = {"Each text held out": ["--folds", str(TEXTS)], "The whole book held out": ["--unit", "book"]}

Shelves = dict[str, dict[str, list[str]]]


def shelves(bench: Bench) -> Shelves:
    """The words of each book, by author, for the authors who have several."""
    found: Shelves = defaultdict(dict)
    with zstandard.open(bench.corpus("novels"), "rt", encoding="utf-8") as lines:
        for book in map(json.loads, lines):
            found[book["author"]][book["id"]] = book["text"].split()
    return {author: books for author, books in found.items() if len(books) > 1}


def draw(shelves: Shelves, seed: int, path: Path) -> None:
    """Writes nine separate stretches by each of eight authors, taken from their books in turn."""
    chance = random.Random(seed)
    with path.open("w", encoding="utf-8") as out:
        for author in chance.sample(sorted(shelves), AUTHORS):
            for turn, (book, words) in enumerate(shelves[author].items()):
                share = len(range(turn, TEXTS, len(shelves[author])))
                for start in chance.sample(range(0, len(words) - WORDS, WORDS), share):
                    text = " ".join(words[start : start + WORDS])
                    record = {"id": f"{book}@{start}", "author": author, "book": book, "text": text}
                    print(json.dumps(record), file=out)


def measure(bench: Bench, path: Path, options: list[str]) -> dict[str, float]:
    rows = bench.output("verify", path, "--label", "author", "--evaluate", *options).splitlines()[1:]
    return {name: float(value) for name, value in (row.split("\t") for row in rows) if name in MEASURES}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=4)
    parser.add_argument("--method", action="append", help="only this one; may be repeated")
    options = parser.parse_args()
    bench = Bench()
    books = shelves(bench)
    paths = [bench.work / f"eight-authors-{seed}.jsonl" for seed in range(options.draws)]
    for seed, path in enumerate(paths):
        draw(books, seed, path)
    for title, way in WAYS.items():
        print(f"\n{title}\n\n| `--method` | {' | '.join(MEASURES.values())} |\n|{' --- |' * 5}")
        for method in METHODS:
            if options.method is None or method[0] in options.method:
                runs = [measure(bench, path, ["--method", *method, *way]) for path in paths]
                cells = (f"{100 * statistics.mean(run[name] for run in runs):.1f} %" for name in MEASURES)
                print(f"| `{' '.join(method)}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
